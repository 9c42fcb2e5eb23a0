from django.utils import timezone

from curation.judgments.policy import change_review_policy
from curation.judgments.undoing import undo
from curation.models import WordPairClaim
from curation.word_pairs import handing_out
from curation.word_pairs.handing_out import CLAIM_LASTS, has_word_pairs_waiting, next_word_pair
from curation.word_pairs.induction import choose_word_pairs
from curation.word_pairs.ranked import require_selection
from tests.fixtures.documents import validate


def answer_next(project, user, reply="invalid"):
    item = next_word_pair(project.pair(), user)
    return item, validate(project, user, *item.pair_key, reply)


def test_every_pair_is_asked_once_in_the_order_of_the_list(induced, annotator, monkeypatch):
    monkeypatch.setattr(handing_out, "LOOK_AHEAD", 2)
    listed = [entry[:2] for entry in require_selection(induced.pair()).entries()]
    for key in listed[3:8]:
        validate(induced, annotator, *key, "invalid")
    asked = [answer_next(induced, annotator)[0].pair_key for _ in range(len(listed) - 5)]
    assert asked == listed[:3] + listed[8:]
    assert next_word_pair(induced.pair(), annotator) is None
    assert not has_word_pairs_waiting(induced.pair(), annotator)


def test_two_people_get_different_pairs_and_each_keeps_theirs(induced, annotator, reviewer):
    first, second = next_word_pair(induced.pair(), annotator), next_word_pair(induced.pair(), reviewer)
    assert first != second
    assert (next_word_pair(induced.pair(), annotator), next_word_pair(induced.pair(), reviewer)) == (first, second)
    answer_next(induced, annotator)
    assert next_word_pair(induced.pair(), annotator) not in (first, second)


def test_overlap_hands_a_pair_to_two_people_and_no_more(induced, annotator, reviewer, admin):
    change_review_policy(induced, overlap_share=1)
    first, _ = answer_next(induced, annotator)
    assert next_word_pair(induced.pair(), reviewer) == first
    assert next_word_pair(induced.pair(), admin) != first


def test_a_passed_pair_goes_to_somebody_else(induced, annotator, reviewer):
    passed, _ = answer_next(induced, annotator, "pass")
    assert next_word_pair(induced.pair(), annotator) != passed
    assert next_word_pair(induced.pair(), reviewer) == passed


def test_an_abandoned_pair_is_handed_out_again(induced, annotator, reviewer):
    abandoned = next_word_pair(induced.pair(), annotator)
    WordPairClaim.objects.update(claimed_at=timezone.now() - CLAIM_LASTS)
    assert next_word_pair(induced.pair(), reviewer) == abandoned


def test_undone_pairs_come_back_in_order(induced, annotator):
    given = [answer_next(induced, annotator) for _ in range(3)]
    for _, judgment in reversed(given):
        undo(judgment)
    assert [answer_next(induced, annotator)[0] for _ in range(3)] == [item for item, _ in given]


def test_a_new_choice_is_asked_from_its_top(induced, annotator):
    choose_word_pairs(induced.pair(), plateau=3, recall=0.3, filter_names=[])
    answered = {answer_next(induced, annotator)[0].pair_key for _ in range(len(require_selection(induced.pair())) - 1)}
    choose_word_pairs(induced.pair(), plateau=1, recall=None, filter_names=[])
    top = next(entry[:2] for entry in require_selection(induced.pair()).entries() if entry[:2] not in answered)
    assert next_word_pair(induced.pair(), annotator).pair_key == top


def test_the_inflections_of_a_pair_are_asked_as_one_and_an_answer_on_any_counts(induced, annotator):
    selection = require_selection(induced.pair())
    listed = [entry[:2] for entry in selection.entries()]
    assert ("imprimantes", "printers") in selection.ranked.numbers
    assert ("imprimante", "printer") in listed and ("imprimantes", "printers") not in listed
    validate(induced, annotator, "imprimantes", "printers", "invalid")
    assert ("imprimante", "printer") not in [answer_next(induced, annotator)[0].pair_key for _ in listed[1:]]
