from tests.termloom.routes.table import ADMIN, ANNOTATOR, REVIEWER, Row


def yes_to_a_member(world):
    return {"item": world.member.pk, "answer": "yes"}


ROWS = [
    Row("home", ANNOTATOR),
    Row("seeds", ANNOTATOR),
    Row("start-set", ANNOTATOR, "POST", data={"term": "dossier"}),
    Row("term-suggestions", ANNOTATOR, data={"term": "dos"}),
    Row("undo-seed", ANNOTATOR, "POST", ("seed_decision",)),
    Row("decide-seed", ANNOTATOR, "POST", ("proposal",), {"decision": "keep"}),
    Row("review", ANNOTATOR),
    Row("undo-answer", ANNOTATOR, "POST", ("judgment",)),
    Row("review-set", ANNOTATOR, "GET", ("set",)),
    Row("answer", ANNOTATOR, "POST", ("set",), yes_to_a_member),
    Row("split", ANNOTATOR, "POST", ("set",), yes_to_a_member),
    Row("go-on", ANNOTATOR, "POST", ("set",)),
    Row("add-pair", ANNOTATOR, "POST", ("set",), {"source": "classeur", "target": "folder"}),
    Row("answers", ANNOTATOR),
    Row("sets", ANNOTATOR),
    Row("set", ANNOTATOR, "GET", ("set",)),
    Row("bulk", ANNOTATOR, "POST", ("set",), yes_to_a_member),
    Row("set-state", REVIEWER, "POST", ("set",), {"action": "discard"}),
    Row("merge", REVIEWER, "POST", ("set",), lambda world: {"into": world.other_set.pk}),
    Row("unmerge", REVIEWER, "POST", ("set",)),
    Row("quality", REVIEWER),
    Row("evaluate", REVIEWER, "POST"),
    Row("train", ADMIN, "POST"),
    Row("choose-model", ADMIN, "POST"),
]
