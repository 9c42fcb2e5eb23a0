"""Finding concepts."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, When

from lexicon.models import ChangeSet, Concept, ConceptChange, ConceptPair, ConceptTerm, Origin, Project
from lexicon.models.terms import MAX_TERM_LENGTH
from lexicon.termbase.merge import surviving
from lexicon.termbase.rows import DEPRECATED
from lexicon.termbase.spellings import Spelling
from mlcore.errors import InputError
from mlcore.languages.keys import caseless_key

AUTOMATIC_ACTIONS = (ChangeSet.Action.IMPORT, ChangeSet.Action.MERGE_SETS, ChangeSet.Action.UNDO)
ORDERS = {"frequency": "-frequency", "alphabetical": "sort_key", "changed": "-changed_at"}
VIEWS = {
    "undefined": "Without a definition",
    "awaiting": "Awaiting a translation",
    "proposed": "With a proposed term",
    "unillustrated": "Without an example",
    "synonyms": "With synonyms",
    "shared": "Sharing a term with another",
    "edited": "Edited by a person",
    "deleted": "Deleted",
}


def check_choice(value: str, choices: Collection[str], name: str) -> None:
    if value and value not in choices:
        raise InputError(f"There is no {name} “{value[:40]}”. Choose from {', '.join(choices)}.")


def all_languages(project: Project) -> list[str]:
    """The source, the targets, and then those that came with a glossary or were retired."""
    codes, last = [project.source, *project.targets], ""
    # One step along the index for each language, where DISTINCT would read every term.
    stored = project.terms.order_by("language").values_list("language", flat=True)
    while last := stored.filter(language__gt=last).exclude(language__in=codes).first() or "":
        if ConceptTerm.objects.live(project).filter(term__language=last).exists():
            codes.append(last)
    return codes


def find_language(project: Project, code: str, known: Collection[str] = ()) -> str:
    """The term base's own code for a language, in whatever case it is given."""
    known = known or all_languages(project)
    found = code if code in known else {each.lower(): each for each in known}.get(code.replace("_", "-").lower())
    if not found:
        raise InputError(f"The term base has no language “{code[:35]}”. Choose from {', '.join(known)}.")
    return found


def _holding(project: Project, rows: QuerySet[ConceptTerm], text: str, codes: Collection[str], lookup: str) -> Q:
    by_key, wanted = defaultdict(list), Q()
    for code in codes:
        by_key[Spelling(code, text).key].append(code)
    for key, own in by_key.items():
        wanted |= Q(language__in=own, **{f"key__{lookup}": key})
    return Q(pk__in=rows.filter(term__in=project.terms.filter(wanted)).values("concept"))


def _lacking(rows: QuerySet[ConceptTerm], codes: Collection[str]) -> Q:
    """Without a term to use in one of these languages, though it is to be translated."""
    own = rows.filter(concept=OuterRef("pk"))
    usable = own.filter(term__language__in=codes).exclude(status=DEPRECATED).values("concept")
    whole = usable.annotate(found=Count("term__language", distinct=True)).filter(found=len(codes))
    return Q(~Exists(whole), ~Exists(own.filter(do_not_translate=True)))


def _view(project: Project, rows: QuerySet[ConceptTerm], name: str) -> Q | Exists:
    own = rows.filter(concept=OuterRef("pk"))
    if name == "synonyms":
        return Exists(own.filter(base=None).values("term__language").annotate(found=Count("pk")).filter(found__gt=1))
    if name == "shared":
        elsewhere = rows.filter(term=OuterRef("term"), concept__listed=True).exclude(concept=OuterRef("concept"))
        return Exists(own.filter(Exists(elsewhere)))
    if name == "edited":
        changes = ConceptChange.objects.filter(concept=OuterRef("pk"), change_set__undone_by=None)
        return Exists(changes.exclude(change_set__action__in=AUTOMATIC_ACTIONS))
    if name == "awaiting":
        return _lacking(rows, [project.source, *project.targets])
    if name == "proposed":
        return Exists(own.filter(Q(approved=False) | ~Q(proposed_status="")))
    if name == "unillustrated":
        return Q(~Exists(own.exclude(example="")), example="")
    return Q(searched="") if name == "undefined" else Q()


def concept_named(project: Project, identifier: str) -> Concept | None:
    """An id is permanent: that of a merged concept leads to the one that it went into."""
    concept = project.concepts.filter(identifier=identifier).first()
    return surviving(concept) if concept else None


def find_concepts(
    project: Project,
    text: str = "",
    *,
    language: str = "",
    exact: bool = False,
    lacking: str = "",
    status: str = "",
    origin: str = "",
    subject: str = "",
    part_of_speech: str = "",
    only: str = "",
    order: str = "frequency",
    proposed: bool = True,
) -> QuerySet[Concept]:
    """Concepts with a term that contains `text`, those that have exactly that term first. Empty filters choose all.

    `exact` wants the whole term. Without it or a `language`, ids and definitions are searched too. `lacking` is a
    language that they have no term to use in, and `only` one of VIEWS. Without `proposed`, only approved terms count.
    """
    if len(text) > MAX_TERM_LENGTH or "\0" in text + subject + part_of_speech + language + lacking:
        raise InputError(f"A search can have {MAX_TERM_LENGTH} characters at most, and no null character.")
    check_choice(status, ConceptTerm.Status.values, "status")
    check_choice(origin, Origin.values, "origin")
    check_choice(only, VIEWS, "filter")
    check_choice(order, ORDERS, "order")
    rows = ConceptTerm.objects.filter(removed=False, **({} if proposed else {"approved": True}))
    own, ordering = rows.filter(concept=OuterRef("pk")), [ORDERS[order or "frequency"], "pk"]
    listed = project.concepts.listed() if proposed else project.concepts.in_force()
    concepts = (project.concepts.filter(deleted=True) if only == "deleted" else listed).filter(
        _view(project, rows, only)
    )
    if lacking:
        concepts = concepts.filter(_lacking(rows, [lacking]))
    if status:
        concepts = concepts.filter(Exists(own.filter(status=status)))
    if origin:
        concepts = concepts.filter(
            Exists(ConceptPair.objects.filter(concept=OuterRef("pk"), origin=origin, removed=False))
        )
    if subject:
        concepts = concepts.filter(subject=subject)
    if part_of_speech:
        concepts = concepts.filter(Q(part_of_speech=part_of_speech) | Exists(own.filter(part_of_speech=part_of_speech)))
    if not (text := text.strip()):
        return concepts.order_by(*ordering)
    codes = [find_language(project, language)] if language else all_languages(project)
    whole = _holding(project, rows, text, codes, "exact")
    if exact:
        return concepts.filter(whole).order_by(*ordering)
    wanted = _holding(project, rows, text, codes, "contains")
    if not language:
        named = concept_named(project, text)
        wanted |= Q(pk=named.pk if named else None) | Q(searched__contains=caseless_key(text))
    return concepts.filter(wanted).order_by(Case(When(whole, then=0), default=1), *ordering)
