"""Row locks. Each is taken inside a transaction, and lasts until its end.

They are taken in this order: the project, then sets or word pairs, then the term base.
"""

from collections.abc import Collection

from curation.models import CandidateSet, Item, ReviewPolicy
from lexicon.models import Project


def lock_set(candidate_set: CandidateSet) -> CandidateSet:
    """Lock the set, refresh it, and return it or, if merged, the locked set that it went into."""
    candidate_set.refresh_from_db(from_queryset=CandidateSet.objects.select_for_update(no_key=True))
    return lock_set(candidate_set.merged_into) if candidate_set.merged_into else candidate_set


def lock_sets(set_ids: Collection[int]) -> None:
    list(CandidateSet.objects.filter(pk__in=set_ids).select_for_update(no_key=True).order_by("pk").values_list("pk"))


def lock_items(item_ids: Collection[int]) -> None:
    list(Item.objects.filter(pk__in=item_ids).select_for_update(no_key=True).order_by("pk").values_list("pk"))


def lock_project(project: Project) -> None:
    """For choosing something that has no row to lock yet, such as a new set. Answers do not wait for it."""
    locked = ReviewPolicy.objects.select_for_update(no_key=True)
    project.policy = locked.get_or_create(project=project)[0]
