"""Changing how judgments become verdicts, and whose judgments count."""

from typing import Any

from django.core.exceptions import ValidationError

from curation.judgments.jobs import has_fewer_judgments, run_or_queue
from curation.judgments.places import reopen_work
from curation.judgments.settling import settle_project
from curation.models import ReviewPolicy
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, Project, User
from mlcore.errors import InputError
from mlcore.progress import Progress

SETTLED_AT_ONCE = 2000
"""Judgments."""


def settle_again(project: Project, admin: User | None, judged_by: User | None = None) -> None:
    arguments = {"judged_by": judged_by.pk} if judged_by else {}
    run_or_queue(project, "verdicts", arguments, user=admin, is_small=has_fewer_judgments(project, SETTLED_AT_ONCE))


def run_settling(job: Job, progress: Progress) -> None:
    judged_by = User.objects.filter(pk=job.arguments.get("judged_by")).first()
    settle_project(job.project, progress, judged_by=judged_by)
    if ReviewPolicy.of(job.project).retrain:
        for pair in job.project.pairs.filter(classifiers__in_use=True):
            enqueue(pair, "train")


def change_review_policy(project: Project, **values: Any) -> None:
    """Set how questions are chosen. Another procedure, or inferring less, may leave more to ask in finished sets."""
    policy = ReviewPolicy.of(project)
    infers_less = values.get("inferred_precision", 0) > policy.inferred_precision
    reopens = infers_less or values.get("procedure", policy.procedure) != policy.procedure
    for name, value in values.items():
        setattr(policy, name, value)
    policy.save(update_fields=list(values))
    if reopens:
        reopen_work(project, project.sets.all())


def change_team_policy(project: Project, admin: User | None = None, **values: Any) -> None:
    """Takes judges_required, overlap_share, rule and blind. Verdicts and the lexicon follow."""
    try:
        values = {name: getattr(ReviewPolicy, name).field.clean(value, None) for name, value in values.items()}
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    changed = {name for name, value in values.items() if value != getattr(ReviewPolicy.of(project), name)}
    change_review_policy(project, **values)
    if changed - {"blind"}:
        settle_again(project, admin)


def set_aside(project: Project, person: User, admin: User | None = None) -> None:
    """The person's judgments stay on record, but count toward no verdict, model or study."""
    project.set_aside.get_or_create(user=person)
    settle_again(project, admin, person)


def bring_back(project: Project, person: User, admin: User | None = None) -> None:
    project.set_aside.filter(user=person).delete()
    settle_again(project, admin, person)
