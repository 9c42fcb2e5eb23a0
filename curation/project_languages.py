"""Correcting a project's languages, which is possible until someone has judged or edited anything."""

import shutil

from django.db import transaction
from django.utils import timezone

from curation.models import Assignment, CandidateSet, SetAside, StopTerm, WordPairClaim, WordPairList
from lexicon.data.builds import close_build
from lexicon.data.resources import read_again
from lexicon.models import Concept, ConceptChange, Job, Membership, Project, Resource, SignInLink, Term, User
from lexicon.projects.configuration import checked_languages
from lexicon.projects.dependents import delete_rows, rows_of, with_dependents
from lexicon.projects.guard import begin_epoch, hold_alone
from mlcore.errors import InputError

# Any other table that names a person holds their work.
NOT_WORK = (Membership, SignInLink, Job, Resource, Assignment, WordPairClaim, SetAside, StopTerm)
MADE_FROM_THE_DATA = (Term, Concept, CandidateSet, WordPairList)
FOLDERS_MADE_FROM_THE_DATA = ("reports", "word-pairs")


def holds_work(project: Project) -> bool:
    for table, rows in rows_of(project).items():
        if table not in NOT_WORK and any(field.related_model is User for field in table._meta.local_fields):
            own = rows.exclude(action=ConceptChange.Action.IMPORT) if table is ConceptChange else rows
            if own.exists():
                return True
    return False


def change_languages(project: Project, source: str, target: str, user: User | None = None) -> list[Job]:
    """Drop what was made in the old languages. Returns the jobs that import the files again, to dispatch or run."""
    source, target = checked_languages(source, target)
    with transaction.atomic():
        hold_alone(project)
        if (source, target) == (project.source, project.target):
            return []
        if holds_work(project):
            raise InputError(
                "The languages cannot change once something has been judged or edited. Create another project."
            )
        if running := project.jobs.filter(state=Job.State.RUNNING, parent=None).first():
            raise InputError(f"A job is running ({running}). Wait for it or cancel it, then change the languages.")
        are_swapped = source == project.target or target == project.source
        tried = project.resources.filter(
            state=Resource.State.STAGED, job__state__in=[Job.State.QUEUED, Job.State.FAILED]
        )
        wanted = [*project.resources.ready(), *tried]
        _drop_results(project)
        pair = project.pair()
        project.source, pair.target, pair.current_build = source, target, None
        project.save(update_fields=["source"])
        pair.save(update_fields=["target", "current_build"])
        jobs = [read_again(resource, swapped=are_swapped, user=user) for resource in wanted]
        begin_epoch(project)
    close_build(project.pair())
    for name in FOLDERS_MADE_FROM_THE_DATA:
        shutil.rmtree(project.folder / name, ignore_errors=True)
    return jobs


def _drop_results(project: Project) -> None:
    derived = with_dependents(MADE_FROM_THE_DATA)
    for table, rows in rows_of(project).items():
        if table in derived:
            delete_rows(rows)
    # A file with no job waits to be checked, and would hold back the build.
    project.jobs.exclude(kind="import", state=Job.State.CANCELLED).delete()
    # Old builds are cleared away after the next one. None of them must be taken up again.
    project.pair().builds.filter(finished_at=None).update(finished_at=timezone.now())
