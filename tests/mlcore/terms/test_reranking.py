import pytest

from mlcore.terms import Decision, candidates_of, rerank
from tests.mlcore.build.samples import build_from
from tests.mlcore.terms.clinic import uses

ROOTS = [first + second for first in ("Ba", "Do", "Fi", "Gu", "Ke", "Lo") for second in ("mr", "nt", "pl", "rk", "st")]


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    words = [root + ending for root in ROOTS for ending in ("ektomie", "ographie")]
    corpus = [segment for word in words for segment in uses(word, word.lower()[:-2] + "y", 3)]
    return candidates_of(build_from(tmp_path_factory.mktemp("fields"), corpus, source="de"))


def test_without_decisions_the_order_is_the_fixed_one(terms):
    assert rerank(terms, []).order.tolist() == list(range(len(terms)))


@pytest.mark.parametrize(("kept", "rejected"), [("ektomie", "ographie"), ("ographie", "ektomie")])
def test_terms_like_the_kept_ones_come_next(terms, kept, rejected):
    decisions = [Decision(root + ending, ending == kept) for root in ROOTS[:5] for ending in (kept, rejected)]
    order = rerank(terms, decisions).order
    assert len(order) == len(terms) - 10
    assert all(terms.spelling(number).endswith(kept) for number in order[:20])


def test_the_last_decision_on_a_term_holds_and_an_unknown_term_is_passed_over(terms):
    changed = [Decision("Bamrektomie", False), Decision("Unbekannt", True), Decision("bamrektomie", True)]
    assert rerank(terms, changed).chances.tolist() == rerank(terms, changed[2:]).chances.tolist()


@pytest.mark.parametrize(("count", "keep", "running_out"), [(10, False, False), (45, True, False), (45, False, True)])
def test_good_terms_run_out_after_a_long_run_of_rejections(terms, count, keep, running_out):
    decisions = [Decision(terms.spelling(number), keep) for number in range(count)]
    assert rerank(terms, decisions).outlook.running_out is running_out
