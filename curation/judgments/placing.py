"""A set's state and seed. The seed of a set under review counts as confirmed, so verdicts depend on both."""

from curation.judgments.publishing import publish
from curation.judgments.settling import settle
from curation.models import CandidateSet, Item, SeedDecision
from lexicon.models import Project, User


def log_decision(
    candidate_set: CandidateSet, user: User, action: str, undoes: SeedDecision | None = None
) -> SeedDecision:
    """Call before the change, so that the row holds what to go back to."""
    return SeedDecision.objects.create(
        candidate_set=candidate_set,
        user=user,
        action=action,
        previous_state=candidate_set.state,
        previous_seed=candidate_set.seed_item,
        undoes=undoes,
    )


def set_state_and_seed(project: Project, candidate_set: CandidateSet, state: str, seed: Item) -> None:
    """The caller holds the set's lock."""
    former = candidate_set.seed_item
    candidate_set.state, candidate_set.seed = state, seed
    candidate_set.save(update_fields=["state", "seed"])
    if seed != former:
        candidate_set.note_change()
    settle(project, {former.pk, seed.pk})
    candidate_set.refresh_from_db(fields=["concept"])
    # A kept pair is its set's seed, so a corrected or changed seed takes its place in the concept.
    kept = project.term_items.filter(translations__candidate_set=candidate_set).located() if seed != former else ()
    publish(project, candidate_set, *kept)


def move_seed(project: Project, candidate_set: CandidateSet, user: User, seed: Item) -> None:
    """For a correction of the seed, and for its undo. The members stay."""
    log_decision(candidate_set, user, SeedDecision.Action.KEEP)
    set_state_and_seed(project, candidate_set, candidate_set.state, seed)
