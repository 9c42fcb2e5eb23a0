from tests.termloom.routes.table import ADMIN, ANNOTATOR, READER, REVIEWER, Row


def yes_to_a_member(world):
    return {"item": world.member.pk, "answer": "yes"}


ROWS = [
    Row("home", READER, but={READER: "302"}),
    Row("seeds", ANNOTATOR),
    Row("start-set", ANNOTATOR, "POST 302", data={"term": "dossier"}),
    Row("term-suggestions", ANNOTATOR, data={"term": "dos"}),
    Row("undo-seed", ANNOTATOR, "POST 302", ("seed_decision",)),
    Row("decide-seed", ANNOTATOR, "POST 302", ("proposal",), {"decision": "keep"}),
    Row("review", ANNOTATOR),
    Row("undo-answer", ANNOTATOR, "POST 302", ("judgment",)),
    Row("review-set", ANNOTATOR, "GET 200", ("set",)),
    Row("answer", ANNOTATOR, "POST 302", ("set",), yes_to_a_member),
    Row("split", ANNOTATOR, "POST 302", ("set",), yes_to_a_member),
    Row("go-on", ANNOTATOR, "POST 302", ("set",)),
    Row("add-pair", ANNOTATOR, "POST 302", ("set",), {"source": "classeur", "target": "folder"}),
    Row("answers", ANNOTATOR),
    Row("sets", ANNOTATOR),
    Row("set", ANNOTATOR, "GET 200", ("set",)),
    Row("bulk", ANNOTATOR, "POST 302", ("set",), yes_to_a_member),
    Row("set-state", REVIEWER, "POST 302", ("set",), {"action": "discard"}),
    Row("merge", REVIEWER, "POST 302", ("set",), lambda world: {"into": world.other_set.pk}),
    Row("unmerge", REVIEWER, "POST 302", ("set",)),
    Row("quality", REVIEWER),
    Row("evaluate", REVIEWER, "POST 302"),
    Row("train", ADMIN, "POST 302"),
    Row("choose-model", ADMIN, "POST 302"),
]
