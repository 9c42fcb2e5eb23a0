"""Correcting a project's languages. What may be corrected depends on what people have done in them."""

import shutil
from collections.abc import Mapping, Sequence
from functools import partial

from django.db import transaction
from django.utils import timezone

from curation.models import Approver, Assignment, CandidateSet, SetAside, StopTerm, WordPairClaim, WordPairList
from lexicon.data import seen_terms
from lexicon.data.builds import close_build
from lexicon.data.resources import read_again
from lexicon.formats.language_codes import base_language, language_name, normalize_tag
from lexicon.models import (
    Build,
    ChangeSet,
    Concept,
    ConceptTerm,
    Job,
    Membership,
    Project,
    Resource,
    SignInLink,
    Term,
    User,
)
from lexicon.projects.dependents import delete_rows, rows_of, with_dependents
from lexicon.projects.guard import begin_epoch, hold_alone
from lexicon.projects.languages import add_languages, checked_languages, retire_language
from lexicon.projects.varieties import relabel_language
from mlcore.errors import InputError

# Any other table that names a person holds their work.
NOT_WORK = (Membership, SignInLink, Job, Resource, Assignment, WordPairClaim, SetAside, StopTerm, ConceptTerm)
MADE_FROM_THE_DATA = (Term, Concept, ChangeSet, CandidateSet, WordPairList)
FOLDERS_MADE_FROM_THE_DATA = ("reports", "word-pairs", "texts", seen_terms.FOLDER)

Corrections = Mapping[str, str]
"""The right code for each wrong one."""


def holds_work(project: Project) -> bool:
    for table, rows in rows_of(project).items():
        if table not in NOT_WORK and any(field.related_model is User for field in table._meta.local_fields):
            own = rows.exclude(action=ChangeSet.Action.IMPORT) if table is ChangeSet else rows
            if own.exists():
                return True
    return False


@transaction.atomic
def change_languages(
    project: Project,
    source: str = "",
    target: str = "",
    user: User | None = None,
    *,
    correct: Corrections | None = None,
    add: Sequence[str] = (),
    retire: Sequence[str] = (),
) -> list[Job]:
    """All or nothing. `target` corrects the only one. Returns the jobs that read files again, to dispatch or run."""
    hold_alone(project)
    if target and len(project.targets) > 1:
        raise InputError(
            f"“{project}” has several target languages: {', '.join(project.targets)}. "
            "Say which one to add, to retire or to correct."
        )
    wanted = {normalize_tag(old): normalize_tag(new) for old, new in (correct or {}).items()}
    wanted |= {old: normalize_tag(new) for old, new in ((project.source, source), (project.targets[0], target)) if new}
    if (new_source := wanted.get(project.source)) in project.targets:
        wanted.setdefault(new_source, project.source)
    corrections = {old: new for old, new in wanted.items() if old != new}
    jobs = _correct(project, corrections, user) if corrections else []
    jobs += add_languages(project, add, user) if add else []
    for language in retire:
        retire_language(project, language)
    return jobs


def _correct(project: Project, corrections: Corrections, user: User | None) -> list[Job]:
    for old in corrections.keys() - {project.source}:
        project.pair(old)
    targets = [corrections.get(target, target) for target in project.targets]
    checked_languages(corrections.get(project.source, project.source), targets)
    retired = [pair.target for pair in project.all_pairs() if pair.retired_at]
    if twice := [code for code in corrections.values() if [*targets, *retired].count(code) > 1 or code in retired]:
        raise InputError(f"The project has {language_name(twice[0])} already, perhaps as a retired language.")
    if running := project.jobs.filter(state=Job.State.RUNNING, parent=None).first():
        raise InputError(f"A job is running ({running}). Wait for it or cancel it, then change the languages.")
    has_work, jobs = holds_work(project), []
    if has_work and _are_varieties(corrections):
        for old, new in corrections.items():
            relabel_language(project, old, new)
    elif _can_be_replaced(project, corrections):
        _correct_members(project, corrections)
        jobs = [job for old, new in corrections.items() for job in _replace(project, old, new, user)]
    elif not has_work:
        _correct_members(project, corrections)
        jobs = _start_afresh(project, corrections, user)
    else:
        raise InputError(
            "Once something has been judged or edited, a language can only become a variety of itself, such as pt-BR "
            "for pt. Add the right one and retire the wrong one, or create another project."
        )
    project.refresh_from_db()
    begin_epoch(project)
    return jobs


def _correct_members(project: Project, corrections: Corrections) -> None:
    people: list[Membership | Approver] = [*project.memberships.all(), *project.approvers.all()]
    for person in people:
        person.languages = [corrections.get(code, code) for code in person.languages]
        person.save(update_fields=["languages"])


def _are_varieties(corrections: Corrections) -> bool:
    is_exchange = not corrections.keys().isdisjoint(corrections.values())
    return not is_exchange and all(base_language(old) == base_language(new) for old, new in corrections.items())


def _can_be_replaced(project: Project, corrections: Corrections) -> bool:
    """One of several targets can, while the term base has nothing in it."""
    if len(project.targets) == 1 or project.source in corrections or corrections.keys() & set(corrections.values()):
        return False
    return not ConceptTerm.objects.filter(term__project=project, term__language__in=list(corrections)).exists()


def _read_or_tried(project: Project) -> list[Resource]:
    tried = project.resources.filter(state=Resource.State.STAGED, job__state__in=[Job.State.QUEUED, Job.State.FAILED])
    return [*project.resources.ready(), *tried]


def _given_targets(resource: Resource) -> list[str]:
    """The languages that a person, and not the file itself, said that it is in."""
    read = list(resource.rows_by_language)
    return read if len(read) == 1 and not resource.report["languages"] else resource.options.get("targets", [])


def _replace(project: Project, old: str, new: str, user: User | None) -> list[Job]:
    """The other languages keep their builds and their work."""
    own = [resource for resource in _read_or_tried(project) if _given_targets(resource) == [old]]
    jobs = [read_again(resource, [new], swapped=False, user=user) for resource in own]
    project.pairs.filter(target=old).update(retired_at=timezone.now())  # so that a full project has room
    jobs += add_languages(project, [new], user)
    project.pairs.filter(target=old).update(retired_at=None)
    retire_language(project, old)
    return jobs


def _start_afresh(project: Project, corrections: Corrections, user: User | None) -> list[Job]:
    """Drop all that was made in the old languages."""
    source, has_several = corrections.get(project.source, project.source), len(project.targets) > 1
    turned = {old for old in project.targets if old == source or corrections.get(old) == project.source}
    wanted = [(resource, _given_targets(resource)) for resource in _read_or_tried(project)]
    _drop_results(project)
    for pair in project.all_pairs():
        close_build(pair)
        project.pairs.filter(pk=pair.pk).update(target=f"-{pair.pk}", current_build=None)  # two may change places
    for pair in project.all_pairs():
        project.pairs.filter(pk=pair.pk).update(target=corrections.get(pair.target, pair.target))
    Project.objects.filter(pk=project.pk).update(source=source)
    project.refresh_from_db()
    for resource in project.resources.filter(state=Resource.State.STAGED, options__has_key="targets"):
        resource.options["targets"] = [corrections.get(code, code) for code in resource.options["targets"]]
        resource.save(update_fields=["options"])
    jobs = []
    for resource, given in wanted:
        targets = [corrections.get(code, code) for code in given if has_several]
        jobs.append(read_again(resource, targets, swapped=bool(turned & set(given or turned)), user=user))
    for name in FOLDERS_MADE_FROM_THE_DATA:
        transaction.on_commit(partial(shutil.rmtree, project.folder / name, ignore_errors=True))
    return jobs


def _drop_results(project: Project) -> None:
    derived = with_dependents(MADE_FROM_THE_DATA)
    for table, rows in rows_of(project).items():
        if table in derived:
            delete_rows(rows)
    # A file with no job waits to be checked, and would hold back the build.
    project.jobs.exclude(kind="import", state=Job.State.CANCELLED).delete()
    # Old builds are cleared away after the next one. None of them must be taken up again.
    Build.objects.filter(pair__project=project, finished_at=None).update(finished_at=timezone.now())
