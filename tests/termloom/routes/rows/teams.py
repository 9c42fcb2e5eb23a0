from curation.teams.people import invite, issue_password_link
from tests.termloom.routes.table import ADMIN, ANNOTATOR, ANYONE, REVIEWER, SIGNED_IN, Row


def invitation(world):
    return invite(world.project, world.admin, "annotator")


ROWS = [
    Row("account", SIGNED_IN, "GET 200, POST 200"),
    Row("join", ANYONE, "GET 200", (invitation,)),
    Row("join", ANYONE, "POST 200", (invitation,), but={"outsider": "302"}),
    Row("choose-password", ANYONE, "GET 200, POST 200", (lambda world: issue_password_link(world.colleague),)),
    Row("team", ADMIN, "GET 200, POST 200", data={"role": "admin"}),
    Row("team-policy", ADMIN, "POST 302", data={"judges_required": 2, "overlap_percent": 0, "rule": "agree"}),
    Row("record", ADMIN),
    Row("withdraw-invitation", ADMIN, "POST 302", ("invitation",)),
    Row("member-languages", ADMIN, "POST 302", ("colleague",), {"languages": "en"}),
    Row("change-role", ADMIN, "POST 302", ("colleague",), {"role": "admin"}),
    Row("remove-person", ADMIN, "POST 302", ("colleague",)),
    Row("reset-password", ADMIN, "POST 200", ("colleague",)),
    Row("set-aside", ADMIN, "POST 302", ("colleague",)),
    Row("guidelines", ANNOTATOR),
    Row("edit-guidelines", ADMIN, "GET 200, POST 302", data={"text": "Be strict."}),
    Row("adjudication", REVIEWER),
    Row("rule", REVIEWER, "POST 302", data=lambda world: {"item": world.member.pk, "answer": "no"}),
    Row("confirm-answers", REVIEWER, "POST 302", data=lambda world: {"item": world.member.pk}),
    Row("undo-ruling", REVIEWER, "POST 302", ("ruling",)),
    Row("item-history", REVIEWER, "GET 200", ("member",)),
    Row("agreement", REVIEWER, "GET 200, POST 302"),
    Row("studies", ANNOTATOR),
    Row("new-study", ADMIN, "GET 200, POST 200"),
    Row("study", REVIEWER, "GET 200", ("study",)),
    Row("download-study", REVIEWER, "GET 200", ("study",)),
    Row("study-state", ADMIN, "POST 302", ("study",), {"action": "close"}),
    Row(
        "judge-study",
        ANNOTATOR,
        "GET 200, POST 302",
        ("study",),
        lambda world: {"draw": world.draw.pk, "answer": "no", "with_context": 1},
    ),
    Row("undo-study-answer", ANNOTATOR, "POST 302", ("study", "study_answer")),
]
