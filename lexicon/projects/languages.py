"""Adding a target language to a project, and retiring one."""

from collections.abc import Collection, Iterable, Sequence

from django.db import transaction
from django.utils import timezone

from lexicon.data.builds import close_build
from lexicon.data.resources import create_import
from lexicon.formats.language_codes import language_name, normalize_tag
from lexicon.formats.records import ReadOptions
from lexicon.formats.targets import sides_by_target, standard_tags, targets_among
from lexicon.jobs.queue import cancel_job, create_job
from lexicon.models import ConceptTerm, Job, LanguagePair, Project, Resource, User
from lexicon.projects.dependents import foreign_keys
from lexicon.projects.guard import begin_epoch, hold_alone
from lexicon.termbase.fold import adopt_languages
from mlcore.errors import InputError
from mlcore.languages import get_language
from mlcore.languages.support import missing_package

MAX_TARGETS = 60


def checked_languages(source: str, targets: Iterable[str]) -> tuple[str, list[str]]:
    """Their standard tags, each once. Two varieties of one language, such as en-GB and en-US, are a pair."""
    source, tags = normalize_tag(source), list(dict.fromkeys(map(normalize_tag, targets)))
    if source in tags:
        raise InputError(
            f"The source and the target are both {language_name(source)}. Choose two languages, "
            "or two varieties of one, such as en-GB and en-US."
        )
    if not tags:
        raise InputError("A project needs a target language.")
    if len(tags) > MAX_TARGETS:
        raise InputError(f"A project can have {MAX_TARGETS} target languages, and that would make {len(tags)}.")
    return source, tags


def package_warnings(languages: Iterable[str]) -> list[str]:
    return [warning for language in languages if (warning := missing_package(get_language(language)))]


def other_languages(project: Project, codes: Sequence[str]) -> list[str]:
    """Those of a file's languages that none of the project's takes."""
    tags = standard_tags(codes)
    sides = sides_by_target(tags, ReadOptions(project.source, ""), project.targets)
    taken = {at for positions in sides.values() for at in positions}
    return [tag for at, tag in enumerate(tags) if at not in taken and tag != project.source]


def languages_carried(project: Project) -> list[str]:
    """Those that the term base has terms in, though the project has never had them as targets."""
    own = [project.source, *(pair.target for pair in project.all_pairs())]
    terms = ConceptTerm.objects.live(project).exclude(term__language__in=own)
    return standard_tags(sorted(terms.values_list("term__language", flat=True).distinct()))


def find_pair(project: Project, language: str) -> LanguagePair:
    """By its code or its name."""
    return project.pair(normalize_tag(language))


@transaction.atomic
def add_languages(project: Project, languages: Sequence[str], user: User | None = None) -> list[Job]:
    """A retired one comes back with all its work. Returns the jobs that read them from the files already imported."""
    hold_alone(project)
    before = project.targets
    added = checked_languages(project.source, [*before, *languages])[1][len(before) :]
    for target in added:
        LanguagePair.objects.update_or_create(project=project, target=target, defaults={"retired_at": None})
    project.refresh_from_db()
    adopt_languages(project, user)
    jobs = []
    for resource in project.resources.ready().exclude(kind=Resource.Kind.GLOSSARY):
        held = targets_among(resource.report.get("languages", []), ReadOptions(project.source, ""), project.targets)
        if unread := [target for target in added if target in held and target not in resource.rows_by_language]:
            arguments = {"resource": resource.pk, "then_build": True, "targets": unread}
            jobs.append(create_job(project, "import", arguments, subject=str(resource), user=user))
    return jobs


@transaction.atomic
def import_with_languages(resource: Resource, user: User, *, declined: Collection[str]) -> list[Job]:
    """The jobs that import it, once the project has every language that was chosen for it.

    A project takes its languages from its first file, so it loses those that were declined there.
    """
    project = resource.project
    new = [target for target in resource.options.get("targets", ()) if target not in project.targets]
    jobs = add_languages(project, new, user) if new else []
    if declined and not project.resources.exclude(pk=resource.pk).exists() and not project.concepts.exists():
        for target in set(declined) & set(project.targets):
            retire_language(project, target)
    return [create_import(resource, user=user, then_build=True), *jobs]


def is_unused(pair: LanguagePair) -> bool:
    """Whether nothing was ever imported, built or decided in it."""
    keys = (key for key in foreign_keys() if key.related_model is LanguagePair)
    return not any(key.model._base_manager.filter(**{key.name: pair}).exists() for key in keys)


def retire_language(project: Project, language: str) -> None:
    """Nobody is asked about it any more. Its terms stay in the term base, and its work waits for its return."""
    with transaction.atomic():
        hold_alone(project)
        pair = find_pair(project, language)
        if len(project.targets) == 1:
            raise InputError(f"{language_name(pair.target)} is the only target language. Add another one first.")
        for job in pair.jobs.unfinished().filter(parent=None):
            cancel_job(job)
        close_build(pair)
        if is_unused(pair):
            pair.delete()
            begin_epoch(project)
        else:
            project.pairs.filter(pk=pair.pk).update(retired_at=timezone.now())
    project.refresh_from_db()
