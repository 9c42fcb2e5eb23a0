"""How much waits for the reviewers."""

from django.db.models import Exists, OuterRef

from curation.approvals.comments import open_comments
from curation.approvals.desks import Desk
from curation.models import Approver, Comment
from lexicon.models import ChangeSet, Project


def has_inbox(project: Project) -> bool:
    """Whether anyone has ever been in a position to ask. Every page needs this, and it costs less than counting."""
    proposed = ChangeSet.objects.filter(project=OuterRef("pk"), action=ChangeSet.Action.PROPOSE)
    invited = Approver.objects.filter(project=OuterRef("pk"))
    said = Comment.objects.filter(concept__project=OuterRef("pk"), is_open=True)
    return Project.objects.filter(Exists(proposed) | Exists(invited) | Exists(said), pk=project.pk).exists()


def inbox_size(desk: Desk) -> int:
    return desk.count() + open_comments(desk.project, desk.languages).count()
