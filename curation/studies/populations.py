"""What a study can draw from."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import Exists, OuterRef

from curation.models import Assignment, Population, Verdict
from curation.synonyms.inference import verdict_standing
from curation.word_pairs.ranked import FILTERS, check_filter_names
from curation.word_pairs.variants import lexicon_variant
from lexicon.models import LanguagePair
from mlcore.progress import Progress

Kind = Population.Kind
Member = int | tuple[str, str]
"""An item's id, or the keys of an induced pair, which has no item until it is drawn."""
Recipe = Mapping[str, Any]
"""`kind` and, for word pairs, `plateau` and `filters`."""
TITLES = {Kind.INFERRED.value: "Inferred members", Kind.UNASKED.value: "Members never asked"}


def title_of(recipe: Recipe) -> str:
    if recipe["kind"] in TITLES:
        return TITLES[recipe["kind"]]
    check_filter_names(recipe["filters"])
    filters = ", ".join(name for name in FILTERS if name in recipe["filters"])
    return f"Word pairs, plateau {recipe['plateau']}, " + (f"filters: {filters}" if filters else "no filter")


def _set_members(pair: LanguagePair, kind: str, progress: Progress) -> Iterator[int]:
    """What is inferred anywhere, as in an export; or what was passed over in the sets that someone has finished."""
    sets = pair.sets.active().order_by("pk")
    if kind == Kind.UNASKED:
        sets = sets.filter(Exists(Assignment.objects.filter(candidate_set=OuterRef("pk"), finished_at__isnull=False)))
    count = sets.count()
    for done, candidate_set in enumerate(sets):
        progress(f"Listing the {TITLES[kind].lower()}", done / count)
        inferred = verdict_standing(pair.project, candidate_set).inferred()
        if kind == Kind.INFERRED:
            yield from inferred
        else:
            # A pending member that has any answer has a referral.
            unasked = candidate_set.members.filter(verdict=Verdict.PENDING, referral=None)
            yield from (pk for pk in unasked.values_list("pk", flat=True) if pk not in inferred)


def members_of(pair: LanguagePair, recipe: Recipe, progress: Progress) -> list[Member]:
    if recipe["kind"] == Kind.WORD_PAIRS:
        return [(entry.source, entry.target) for entry in lexicon_variant(pair, recipe["plateau"], recipe["filters"])]
    return list(_set_members(pair, recipe["kind"], progress))
