from collections import Counter

import pytest
from scipy.stats import binomtest, hypergeom

from mlcore.measures.sampling import difference, draw_sample, estimate_share, paired_difference


@pytest.mark.parametrize(("hits", "size"), [(81, 263), (15, 148), (0, 20), (1, 29), (100, 100)])
def test_the_interval_is_clopper_and_pearsons(hits, size):
    expected = binomtest(hits, size).proportion_ci(method="exact")
    assert estimate_share(hits, size)[1:] == pytest.approx(tuple(expected))
    assert estimate_share(hits, size, 10**7)[1:] == pytest.approx(tuple(expected), abs=1e-4)


@pytest.mark.parametrize("population", [101, 300, 12_000])
def test_samples_of_100_cover_any_true_share_and_are_under_21_points_wide(population):
    intervals = [estimate_share(hits, 100, population) for hits in range(101)]
    assert max(each.high - each.low for each in intervals) <= 0.21
    for marked in range(0, population + 1, population // 101):
        share = marked / population
        covering = [hits for hits, each in enumerate(intervals) if each.low - 1e-9 <= share <= each.high + 1e-9]
        assert hypergeom.pmf(covering, population, marked, 100).sum() >= 0.95


def test_a_census_is_exact_and_an_empty_sample_undefined():
    assert estimate_share(7, 10, 10) == pytest.approx((0.7, 0.7, 0.7))
    assert estimate_share(0, 0, 10) is None
    with pytest.raises(ValueError):
        estimate_share(3, 11, 10)


def test_a_sample_depends_on_its_seed_alone_and_favours_nobody():
    assert draw_sample(range(50), 5, 1) == draw_sample(reversed(range(50)), 5, 1) != draw_sample(range(50), 5, 2)
    assert sorted(draw_sample(range(4), 9, 1)) == [0, 1, 2, 3]
    counts = Counter(member for seed in range(1000) for member in draw_sample(range(10), 3, seed))
    assert all(250 < counts[member] < 350 for member in range(10))


def test_differences_lie_within_their_intervals_and_change_sign_when_swapped():
    first, second = estimate_share(56, 70), estimate_share(48, 80)
    forth, back = difference(first, second), difference(second, first)
    assert 0 < forth.low < forth.value == pytest.approx(0.2) and forth.value < forth.high
    assert (back.low, back.high) == pytest.approx((-forth.high, -forth.low))
    assert paired_difference(15, 0, 100).low > 0 > paired_difference(3, 2, 100).low
    assert paired_difference(0, 0, 0) is None
