from django.utils import timezone

from curation.approvals.approvers import find_approver, invite_approver, revoke_link
from curation.approvals.questions import questions_named, term_name
from curation.models import Approver, Comment
from lexicon.models import ConceptTerm
from lexicon.termbase.edits import create_concept
from lexicon.termbase.snapshots import take_snapshot
from tests.termloom.routes.table import ADMIN, ANYONE, BLIND, READER, REVIEWER, Row


def link(world):
    return invite_approver(world.project, world.admin, "Greta", ["en"], 30)


def revoked(world):
    revoke_link(find_approver(token := link(world)))
    return token


def expired(world):
    token = link(world)
    Approver.objects.update(expires_at=timezone.now())
    return token


def approver(world):
    return find_approver(link(world))


def approval_of(project, text):
    name = term_name(ConceptTerm.objects.live(project).get(term__text=text).pk)
    return {"question": questions_named(project, [name])[name].stamp, "action": "approve"}


def foreign_approval(world):
    create_concept(world.other_project, world.admin, {"fr": "souris", "en": "mouse"})
    return approval_of(world.other_project, "mouse")


def comment(world):
    return Comment.objects.create(concept=world.concept, user=world.people["reader"], text="Why?")


def release(world):
    return take_snapshot(world.project, "First")


ROWS = [
    Row("approve", ANYONE, "GET 200, POST 302", (link,), lambda world: approval_of(world.project, "folder")),
    Row("approve", ANYONE, "POST 404", (link,), lambda world: approval_of(world.project, "dossier")),
    Row("approve", ANYONE, "POST 404", (link,), foreign_approval),
    Row("approve-by-workbook", ANYONE, "GET 200", (link,)),
    Row("approve-by-workbook", ANYONE, "POST 302 refused", (link,), lambda world: {"file": world.upload}),
    *(
        Row(name, ANYONE, "GET 410, POST 410", (ended,), lambda world: approval_of(world.project, "folder"))
        for name in ("approve", "approve-by-workbook")
        for ended in (revoked, expired)
    ),
    Row("approvers", REVIEWER),
    Row("approvers", ADMIN, "POST 200", data={"name": "Greta", "languages": "en"}),
    Row("approval-rule", ADMIN, "POST 302"),
    Row("approver-link", ADMIN, "POST 302", (approver,), {"action": "revoke"}),
    Row("approver-workbook", ADMIN, "GET 200, POST 302 refused", (approver,)),
    Row("inbox", REVIEWER, "GET 200, POST 302", data=lambda world: approval_of(world.project, "folder")),
    Row("answer-comment", REVIEWER, "POST 302", (comment,), {"text": "Because."}),
    Row("look-up", READER, data={"q": "folders"}, but=BLIND),
    Row("ask-for-change", READER, "POST 302", ("concept",), {"text": "drawer"}, but=BLIND),
    Row("comment-on-concept", READER, "POST 302", ("concept",), {"text": "Why?"}, but=BLIND),
    Row("requests", READER, "GET 200, POST 302", data={"source": "souris"}, but=BLIND),
    Row("snapshots", READER, but=BLIND),
    Row("snapshots", REVIEWER, "POST 302", data={"name": "Second"}),
    Row("release", READER, "GET 200", (release,), but=BLIND),
    Row("release-workbook", READER, "GET 200", (release,), but=BLIND),
    Row("snapshot", REVIEWER, "GET 200", (release,)),
]
