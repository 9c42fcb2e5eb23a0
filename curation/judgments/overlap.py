"""How many people are to judge a set or a word pair."""

from django.db.models import Case, F, Value, When
from django.db.models.lookups import LessThan

from curation.models import ReviewPolicy

# Steps of about the golden ratio spread any run of ids evenly, so even a small project gets its share.
STEP, PLACES = 6181, 10_000


def judges_wanted(policy: ReviewPolicy, number: int) -> int:
    """For the set or item with this id. Raising the share judged twice keeps whatever was already in it."""
    overlaps = number * STEP % PLACES < round(policy.overlap_share * PLACES)
    return max(policy.judges_required, 2 if overlaps else 1)


def judges_wanted_in_query(policy: ReviewPolicy, field: str = "pk") -> Case:
    """`judges_wanted` as an expression, for the id in `field`."""
    overlaps: LessThan[int] = LessThan(F(field) * STEP % PLACES, round(policy.overlap_share * PLACES))
    return Case(When(overlaps, Value(max(policy.judges_required, 2))), default=Value(policy.judges_required))
