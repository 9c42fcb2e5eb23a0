import random

import numpy as np
import pytest

from mlcore.terms import Decision, candidates_of, combine, rerank
from tests.mlcore.build.samples import build_from
from tests.mlcore.terms.clinic import uses

ROOTS = [first + second for first in ("Ba", "Do", "Fi", "Gu", "Ke", "Lo") for second in ("mr", "nt", "pl", "rk", "st")]


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    words = [root + ending for root in ROOTS for ending in ("ektomie", "ographie")]
    corpus = [segment for word in words for segment in uses(word, word.lower()[:-2] + "y", 3)]
    return combine([candidates_of(build_from(tmp_path_factory.mktemp("fields"), corpus, source="de"))])


def test_without_decisions_the_order_is_the_fixed_one(terms):
    assert rerank(terms, []).order.tolist() == list(range(len(terms)))


@pytest.mark.parametrize(("kept", "rejected"), [("ektomie", "ographie"), ("ographie", "ektomie")])
def test_terms_like_the_kept_ones_come_next(terms, kept, rejected):
    decisions = [Decision(root + ending, ending == kept) for root in ROOTS[:8] for ending in (kept, rejected)]
    order = rerank(terms, decisions).order
    assert len(order) == len(terms) - 16
    assert all(terms.spelling(number).endswith(kept) for number in order[:20])


def test_a_few_rejections_move_the_list_a_little_and_many_move_it_far(tmp_path):
    generator = random.Random(1)
    roots = ["".join(generator.choices("bdfgklmnprst", k=6)).capitalize() for _ in range(120)]
    pairs = [(f"{root}ose", f"{root.lower()}osis") for root in roots[:60]]
    pairs += [(f"{a.lower()}ale {a[::-1].title()}itis", f"{a.lower()}al {a[::-1].lower()}itis") for a in roots[60:]]
    corpus = [segment for n, pair in enumerate(pairs) for segment in uses(*pair, 2 + n % 12)]
    terms = combine([candidates_of(build_from(tmp_path, corpus, source="de"))])

    phrases, words = np.flatnonzero(terms.word_counts > 1), np.flatnonzero(terms.word_counts == 1)

    def phrases_next(decided, rejected):
        numbers = [*phrases[: decided // 2], *words[: decided // 2]]
        decisions = [Decision(terms.spelling(number), number not in phrases[:rejected]) for number in numbers]
        return np.count_nonzero(terms.word_counts[rerank(terms, decisions).order[:40]] > 1)

    assert phrases_next(20, 3) >= 0.5 * phrases_next(20, 0) > 5
    assert phrases_next(40, 20) < 0.5 * phrases_next(40, 0)


def test_learning_can_be_switched_off(terms):
    decisions = [Decision(terms.spelling(number), "ektom" in terms.spelling(number)) for number in range(30)]
    assert rerank(terms, decisions, learn=False).order.tolist() == list(range(30, len(terms)))


def test_the_last_decision_on_a_term_holds_and_an_unknown_term_is_passed_over(terms):
    changed = [Decision("Bamrektomie", False), Decision("Unbekannt", True), Decision("bamrektomie", True)]
    assert rerank(terms, changed).chances.tolist() == rerank(terms, changed[2:]).chances.tolist()


@pytest.mark.parametrize(("count", "keep", "running_out"), [(10, False, False), (45, True, False), (45, False, True)])
def test_good_terms_run_out_after_a_long_run_of_rejections(terms, count, keep, running_out):
    decisions = [Decision(terms.spelling(number), keep) for number in range(count)]
    assert rerank(terms, decisions).outlook.running_out is running_out
