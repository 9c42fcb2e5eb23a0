"""Which word pair a person is asked next."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from curation.judgments.counting import count_of
from curation.judgments.locks import lock_project
from curation.judgments.overlap import judges_wanted_in_query
from curation.judgments.places import claim_word_pair
from curation.models import Answer, CurrentAnswer, Item, ReviewPolicy, WordPairClaim
from curation.word_pairs.ranked import PairKey, Selection, open_selection
from curation.word_pairs.variants import item_for, items_among
from lexicon.models import LanguagePair, User

CLAIM_LASTS = timedelta(minutes=30)
LOOK_AHEAD = 50


def _live_claims(pair: LanguagePair) -> QuerySet[WordPairClaim]:
    return pair.word_pair_claims.filter(claimed_at__gt=timezone.now() - CLAIM_LASTS)


def _not_for(pair: LanguagePair, user: User, items: QuerySet[Item]) -> set[PairKey]:
    """Those of the pairs that the person has answered, that are ruled on, or that have all the judges they need.

    A pass leaves the pair to others, and so does the answer of someone who is set aside.
    """
    answers = CurrentAnswer.objects.filter(item=OuterRef("pk"))
    decided = answers.exclude(answer=Answer.UNSURE).exclude(user__in=pair.project.set_aside.values("user"))
    answered = CurrentAnswer.objects.filter(item=OuterRef("item"), user=OuterRef("user"))
    looking = _live_claims(pair).exclude(user=user).filter(~Exists(answered), item=OuterRef("pk"))
    closed = items.alias(judges=count_of(decided) + count_of(looking)).filter(
        Exists(answers.filter(user=user))
        | Q(judges__gte=judges_wanted_in_query(ReviewPolicy.of(pair.project)))
        | Exists(answers.filter(judgment__is_ruling=True))
    )
    return set(closed.values_list("source__key", "target__key"))


def _next_position(pair: LanguagePair, user: User, selection: Selection) -> int | None:
    """Just past the person's last pair or, in a new sitting or when nothing is free there, from the top."""
    claim = _live_claims(pair).filter(user=user).select_related("item__source", "item__target").first()
    start = 0
    if claim:
        start = (selection.position_of(claim.item.pair_key) or 0) if claim.position is None else claim.position
    ahead = selection.entries(start, start + LOOK_AHEAD)
    closed = set(
        map(selection.ranked.head_of, _not_for(pair, user, items_among(pair, selection.with_inflections(ahead))))
    )
    for position, entry in enumerate(ahead, start):
        if entry[:2] not in closed:
            return position
    closed = set(map(selection.ranked.head_of, _not_for(pair, user, pair.items.filter(candidate_set=None))))
    return next((position for position, entry in enumerate(selection.entries()) if entry[:2] not in closed), None)


def _selection_for(pair: LanguagePair, user: User) -> Selection | None:
    return open_selection(pair) if pair.target in pair.project.languages_of(user) else None


def has_word_pairs_waiting(pair: LanguagePair, user: User) -> bool:
    selection = _selection_for(pair, user)
    return selection is not None and _next_position(pair, user, selection) is not None


def next_word_pair(pair: LanguagePair, user: User) -> Item | None:
    """Hand the person the most specific pair that needs them. Until they answer, it is the same one again."""
    selection = _selection_for(pair, user)
    if selection is None:
        return None
    with transaction.atomic():
        # One person at a time, or two who ask together would be handed the same pair.
        lock_project(pair.project)
        position = _next_position(pair, user, selection)
        if position is None:
            return None
        item = item_for(pair, *selection.entries(position, position + 1)[0][:2])
        claim_word_pair(pair, user, item, position)
    return item
