"""Finding concepts."""

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from lexicon.models import Concept, ConceptChange, ConceptPair, ConceptTerm, Origin, Project
from lexicon.models.terms import MAX_TERM_LENGTH
from lexicon.termbase.entries import SIDES
from lexicon.termbase.published import surviving
from mlcore.errors import InputError

AUTOMATIC_ACTIONS = (ConceptChange.Action.IMPORT, ConceptChange.Action.MERGE_SETS)
ORDERS = {"frequency": "-frequency", "alphabetical": "sort_key", "changed": "-changed_at"}
VIEWS = {
    "undefined": "Without a definition",
    "awaiting": "Awaiting a translation",
    "unillustrated": "Without an example",
    "synonyms": "With synonyms",
    "shared": "Sharing a term with another",
    "edited": "Edited by a person",
    "deleted": "Deleted",
}


def _check(value: str, choices: list[str], name: str) -> None:
    if value and value not in choices:
        raise InputError(f"There is no {name} “{value[:40]}”. Choose from {', '.join(choices)}.")


def _holding(project: Project, text: str, side: str, lookup: str) -> Q:
    wanted = Q()
    for each in SIDES:
        if side in ("", each):
            wanted |= Q(side=each, **{f"key__{lookup}": project.language(each).key(text)})
    return Q(pk__in=ConceptTerm.objects.filter(term__in=project.terms.filter(wanted), removed=False).values("concept"))


def _view(name: str) -> Q | Exists:
    rows = ConceptTerm.objects.filter(removed=False)
    own = rows.filter(concept=OuterRef("pk"))
    if name == "synonyms":
        siblings = rows.filter(concept=OuterRef("concept"), term__side=OuterRef("term__side"), base=None)
        return Exists(own.filter(Exists(siblings.exclude(pk=OuterRef("pk"))), base=None))
    if name == "shared":
        elsewhere = rows.filter(term=OuterRef("term"), concept__listed=True).exclude(concept=OuterRef("concept"))
        return Exists(own.filter(Exists(elsewhere)))
    if name == "edited":
        return Exists(ConceptChange.objects.filter(concept=OuterRef("pk")).exclude(action__in=AUTOMATIC_ACTIONS))
    if name == "awaiting":
        is_whole = Q(Exists(own.filter(term__side="source")), Exists(own.filter(term__side="target")))
        return Q(~is_whole, ~Exists(own.filter(do_not_translate=True)))
    if name == "unillustrated":
        return Q(~Exists(own.exclude(example="")), example="")
    return Q(definition="", source_definition="", target_definition="") if name == "undefined" else Q()


def concept_named(project: Project, identifier: str) -> Concept | None:
    """An id is permanent: that of a merged concept leads to the one that it went into."""
    concept = project.concepts.filter(identifier=identifier, arriving=False).first()
    return surviving(concept) if concept else None


def find_concepts(
    project: Project,
    text: str = "",
    *,
    side: str = "",
    exact: bool = False,
    status: str = "",
    origin: str = "",
    subject: str = "",
    part_of_speech: str = "",
    only: str = "",
    order: str = "frequency",
) -> QuerySet[Concept]:
    """Concepts with a term that contains `text`, those that have exactly that term first. Empty filters choose all.

    `exact` wants the whole term. Without it or a `side`, ids and definitions are searched too. `only` is one of VIEWS.
    """
    if len(text) > MAX_TERM_LENGTH or "\0" in text + subject + part_of_speech:
        raise InputError(f"A search can have {MAX_TERM_LENGTH} characters at most, and no null character.")
    _check(side, list(SIDES), "side")
    _check(status, ConceptTerm.Status.values, "status")
    _check(origin, Origin.values, "origin")
    _check(only, list(VIEWS), "filter")
    _check(order, list(ORDERS), "order")
    concepts = project.concepts.filter(deleted=True) if only == "deleted" else project.concepts.listed()
    concepts = concepts.filter(_view(only))
    ordering = [ORDERS[order or "frequency"], "pk"]
    if status:
        concepts = concepts.filter(
            Exists(ConceptTerm.objects.filter(concept=OuterRef("pk"), status=status, removed=False))
        )
    if origin:
        concepts = concepts.filter(
            Exists(ConceptPair.objects.filter(concept=OuterRef("pk"), origin=origin, removed=False))
        )
    if subject:
        concepts = concepts.filter(subject=subject)
    if part_of_speech:
        described = ConceptTerm.objects.filter(concept=OuterRef("pk"), part_of_speech=part_of_speech, removed=False)
        concepts = concepts.filter(Q(part_of_speech=part_of_speech) | Exists(described))
    if not (text := text.strip()):
        return concepts.order_by(*ordering)
    whole = _holding(project, text, side, "exact")
    if exact:
        return concepts.filter(whole).order_by(*ordering)
    wanted = _holding(project, text, side, "contains")
    if not side:
        named = concept_named(project, text)
        wanted |= Q(pk=named.pk if named else None)
        for name in ("definition", "source_definition", "target_definition"):
            wanted |= Q(**{f"{name}__icontains": text})
    return concepts.filter(wanted).order_by(Case(When(whole, then=0), default=1), *ordering)
