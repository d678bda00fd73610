import math

import numpy as np
import pytest
from flint import arb
from scipy import integrate, stats

from certify.risk.exact import gaussian


def make_exceedance_distribution(d, t):
    """Return the distribution of the number of |ξ_i| that reach `t`."""
    return stats.binom(d, 2 * stats.norm.sf(t))


def integrate_order_statistic_moment(d, rank, power):
    def evaluate_integrand(t):
        return power * t ** (power - 1) * make_exceedance_distribution(d, t).sf(rank - 1)

    return integrate.quad(evaluate_integrand, 0, 12, points=[0.3, 1, 2, 4], limit=200)[0]


@pytest.mark.parametrize("q", [1.0, 2.0, 3.0, 10.5])
def test_moment_norm_matches_quadrature(q):
    expected = stats.halfnorm.expect(lambda x: x**q) ** (1 / q)
    assert float(gaussian.compute_moment_norm(arb(q))) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("tail_probability", [1e-15, 1 / 44, 0.5, 1.0])
def test_magnitude_quantile_matches_scipy(tail_probability):
    expected = stats.norm.isf(tail_probability / 2)
    assert float(gaussian.compute_magnitude_quantile(tail_probability)) == pytest.approx(
        expected, rel=1e-12
    )


@pytest.mark.parametrize(
    ("trials", "probability", "count"),
    [
        (1, 0.25, 1),
        (44, 0.3, 1),
        (44, 0.3, 13),
        (44, 0.3, 14),
        (44, 0.3, 44),
        (2000, 0.764, 1500),
        (10**15, 1e-14, 7),
    ],
)
def test_binomial_tail_matches_scipy(trials, probability, count):
    low, high = gaussian.compute_binomial_tail(trials, arb(probability), count)
    expected = stats.binom.sf(count - 1, trials, probability)
    assert (low, high) == pytest.approx((expected, expected), rel=1e-12, abs=0)


@pytest.mark.parametrize("count", [299_000, 300_000, 300_001, 301_000])
def test_binomial_tail_encloses_truncated_sum(count):
    low, high = gaussian.compute_binomial_tail(10**6, arb(0.3), count)
    assert 0 < low < stats.binom.sf(count - 1, 10**6, 0.3) < high < 1


@pytest.mark.parametrize(("d", "rank"), [(1, 1), (2, 2), (12, 9), (100, 1), (100, 75)])
def test_order_statistic_bracket_contains_integral(d, rank):
    low, high = gaussian.bound_expected_order_statistic(d, rank)
    assert low < integrate_order_statistic_moment(d, rank, 1) < high < 1.35 * low


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize(("d", "k"), [(2, 1), (5, 4), (100, 1), (100, 6), (10**6, 2)])
def test_top_sum_bracket_contains_integral(d, k, power):
    low, high = gaussian.bound_expected_top_sum(d, k, power)
    expected = sum(integrate_order_statistic_moment(d, rank, power) for rank in range(1, k + 1))
    assert low < expected < high < 1.3 * low


def test_top_sum_of_all_entries_is_exact():
    assert gaussian.bound_expected_top_sum(7, 7) == (7, 7)
    assert gaussian.bound_expected_top_sum(7, 7, 1) == pytest.approx(
        [7 * math.sqrt(2 / math.pi)] * 2
    )


@pytest.mark.parametrize("d", [5, 44, 10**6])
def test_euclidean_norm_lower_bounds_are_below_chi_distribution(d):
    median = stats.chi.median(d)
    assert 0.5 * median < gaussian.compute_norm_median_lower_bound(d, 2.0) <= median
    for threshold in np.array([0.3, 0.55, 1.0]) * median:
        lower_bound = gaussian.compute_norm_tail_lower_bound(d, 2.0, arb(threshold))
        assert lower_bound <= stats.chi.sf(threshold, d) + 1e-12
    assert gaussian.compute_norm_tail_lower_bound(d, 2.0, arb(0.3 * median)) > 0.8


@pytest.mark.parametrize("r", [4.0, 7.5])
def test_higher_norm_lower_bounds_are_below_simulation(r):
    norms = np.linalg.norm(np.random.default_rng(0).standard_normal((20_000, 44)), r, axis=1)
    median = np.median(norms)
    assert 0.65 * median < gaussian.compute_norm_median_lower_bound(44, r) < median
    assert (
        0.1
        < gaussian.compute_norm_tail_lower_bound(44, r, arb(0.8 * median))
        < np.mean(norms > 0.8 * median)
    )
