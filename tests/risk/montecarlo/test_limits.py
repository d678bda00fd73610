import math
from dataclasses import replace
from fractions import Fraction
from functools import cache
from unittest.mock import Mock

import mpmath
import numpy as np
import pytest
import scipy
from flint import arb
from scipy.stats import binom

from certify.arguments import require_alpha
from certify.errors import InputError
from certify.risk.montecarlo import Sample, limits


def make_indicator_sample(successes, draws):
    return Sample(
        draws,
        successes,
        successes * (1 - successes / draws),
        float(successes == draws),
        float(successes > 0),
    )


def test_lipschitz_limits_match_independent_values():
    # log(2/alpha) = 8 and N = 400 make t = 3·√(16/400) = 0.6.
    sample = Sample.from_values(np.full(400, 4.0))
    alpha = 2 * math.exp(-8)
    assert limits.compute_lipschitz_mean_limits(sample, 3, alpha) == pytest.approx(
        (3.4, 4.6), rel=1e-14
    )
    assert limits.compute_lipschitz_square_limits(sample, 3, alpha) == pytest.approx(
        (1.96, 6.7825), rel=1e-14
    )
    assert limits.compute_lipschitz_square_limits(sample, 30, alpha).low == 0


def test_bernstein_limits_match_independent_value():
    # V = 1, N = 901 and log(4/alpha) = 4.5 make the margin 3/√901 + 7·6·4.5/2700.
    sample = Sample.from_values(np.array([1.0] * 450 + [2.0] + [3.0] * 450))
    margin = 3 / math.sqrt(901) + 0.07
    interval = limits.compute_bernstein_limits(sample, -1, 5, 4 * math.exp(-4.5))
    assert interval == pytest.approx((2 - margin, 2 + margin), rel=1e-14)


@pytest.mark.parametrize("draws", [1, 2])
def test_bernstein_with_almost_no_draws_gives_the_range(draws):
    assert limits.compute_bernstein_limits(Sample.from_values(np.full(draws, 2.0)), 1, 5, 0.05) == (
        1,
        5,
    )


@pytest.mark.parametrize(("low", "high"), [(0, 100), (-100, 0), (-100, -99)])
@pytest.mark.parametrize("side", [-1, 1])
def test_bernstein_accepts_draw_outside_range_by_rounding_only(low, high, side):
    def compute_limits_with_outlier(excess):
        outlier = high + excess if side > 0 else low - excess
        return limits.compute_bernstein_limits(
            Sample.from_values(np.array([low, high, outlier], float)), low, high, 0.05
        )

    assert compute_limits_with_outlier(0.995e-10) == (low, high)
    with pytest.raises(ArithmeticError, match="outside the range"):
        compute_limits_with_outlier(1.1e-10)


def test_bernstein_limits_are_exact_for_constant():
    assert limits.compute_bernstein_limits(Sample.from_values(np.zeros(5)), 0, 0, 0.05) == (0, 0)


@pytest.mark.parametrize(("successes", "draws"), [(1, 10), (37, 200), (5, 10**9)])
def test_binomial_limits_leave_half_of_alpha_in_each_exact_tail(successes, draws):
    def compute_cdf(count, probability):
        probability = mpmath.mpf(probability)
        terms = (
            mpmath.binomial(draws, j) * probability**j * (1 - probability) ** (draws - j)
            for j in range(count + 1)
        )
        return mpmath.fsum(terms)

    low, high = limits.compute_binomial_limits(make_indicator_sample(successes, draws), 1e-9)
    with mpmath.workdps(50):
        assert float(1 - compute_cdf(successes - 1, low)) == pytest.approx(5e-10, rel=1e-6, abs=0)
        assert float(compute_cdf(successes, high)) == pytest.approx(5e-10, rel=1e-6, abs=0)


def test_binomial_limits_at_the_extremes():
    edge = 0.025 ** (1 / 50)
    assert limits.compute_binomial_limits(make_indicator_sample(0, 50), 0.05) == pytest.approx(
        (0, 1 - edge)
    )
    assert limits.compute_binomial_limits(make_indicator_sample(50, 50), 0.05) == pytest.approx(
        (edge, 1)
    )


@pytest.mark.parametrize(
    "values", [[0, 0.5, 1], [-1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0.5], [0, 2], [0, 2] + [0.5] * 8]
)
def test_binomial_limits_reject_non_indicator_sample(values):
    with pytest.raises(ArithmeticError, match="zeros and ones"):
        limits.compute_binomial_limits(Sample.from_values(np.array(values, dtype=float)), 0.05)


ALPHA = 0.05
REPEATS = 2000
DRAWS = 1000
fair_coin_limits = cache(
    lambda hits: limits.compute_binomial_limits(make_indicator_sample(hits, DRAWS), ALPHA)
)
# Each case is near the worst for its limit: the identity in d = 1, or a fair coin.
COVERAGE_CASES = {
    "compute_lipschitz_mean_limits": (
        lambda z: z,
        0.0,
        lambda s: limits.compute_lipschitz_mean_limits(s, 1, ALPHA),
    ),
    "compute_lipschitz_square_limits": (
        lambda z: z**2,
        1.0,
        lambda s: limits.compute_lipschitz_square_limits(s, 1, ALPHA),
    ),
    "lipschitz_square far from 0": (
        lambda z: (z + 30) ** 2,
        901.0,
        lambda s: limits.compute_lipschitz_square_limits(s, 1, ALPHA),
    ),
    "compute_bernstein_limits": (
        lambda z: 1.0 * (z > 0),
        0.5,
        lambda s: limits.compute_bernstein_limits(s, 0, 1, ALPHA),
    ),
    "compute_binomial_limits": (lambda z: 1.0 * (z > 0), 0.5, lambda s: fair_coin_limits(s.total)),
}


@pytest.mark.parametrize("name", COVERAGE_CASES)
def test_coverage_meets_alpha_and_fails_when_five_times_narrower(name):
    statistic, true_mean, limit = COVERAGE_CASES[name]
    noise = np.random.default_rng(1).standard_normal((REPEATS, DRAWS))
    low, high = np.array([limit(Sample.from_values(statistic(row))) for row in noise]).T
    offset = abs((low + high) / 2 - true_mean)
    half_width = (high - low) / 2
    max_failures = binom.isf(1e-3, REPEATS, ALPHA)
    assert np.sum(offset > half_width) <= max_failures
    assert np.sum(offset > half_width / 5) > max_failures


@pytest.mark.parametrize("alpha", [0, 1, -0.1, 1e-101, math.nan])
def test_alpha_must_be_a_usable_probability(alpha):
    require_alpha(1e-100)
    with pytest.raises(InputError, match="alpha"):
        require_alpha(alpha)


@pytest.mark.parametrize("alpha", [1e-100, 1e-97, 1e-30, 0.9])
@pytest.mark.parametrize("draws", [3, 40, 1000])
def test_binomial_limits_hold_in_exact_arithmetic_at_any_alpha(draws, alpha):
    def sum_probabilities(counts, probability):
        numerator, denominator = probability.as_integer_ratio()
        terms = (
            math.comb(draws, j) * numerator**j * (denominator - numerator) ** (draws - j)
            for j in counts
        )
        return sum(terms) / denominator**draws

    for successes in (1, 2) if draws > 40 else range(1, draws, 3):
        low, high = limits.compute_binomial_limits(make_indicator_sample(successes, draws), alpha)
        assert (
            0.49 * alpha
            < sum_probabilities(range(successes, min(draws, successes + 39) + 1), low)
            <= alpha / 2
        )
        assert sum_probabilities(range(successes + 1), high) <= alpha / 2


@pytest.mark.parametrize("factor", [0, 0.5, 1.001, math.nan])
def test_binomial_limits_do_not_depend_on_scipy_proposal(monkeypatch, factor):
    expected = limits.compute_binomial_limits(make_indicator_sample(37, 200), 1e-9)
    inverse = scipy.special.betaincinv
    monkeypatch.setattr(
        scipy.special, "betaincinv", lambda *arguments: factor * inverse(*arguments)
    )
    assert limits.compute_binomial_limits(make_indicator_sample(37, 200), 1e-9) == pytest.approx(
        expected, rel=1e-8
    )


def test_correct_binomial_proposal_skips_bisection(monkeypatch):
    tail = Mock(wraps=limits.compute_binomial_tail)
    monkeypatch.setattr(limits, "compute_binomial_tail", tail)
    limits.compute_binomial_limits(make_indicator_sample(1, 200), 1e-9)
    assert tail.call_count == 4


def test_binomial_limit_uses_conservative_end_of_wide_enclosure():
    successes = 5 * 10**7
    draws = 10**8
    low, _ = limits.compute_binomial_limits(make_indicator_sample(successes, draws), 1e-6)
    assert 4e-7 < binom.sf(successes - 1, draws, low) <= 5e-7


def test_binomial_limits_are_rounded_outwards(monkeypatch):
    monkeypatch.setattr(limits, "_compute_odds_lower_limit", lambda *_: arb(1) / 2)
    low, high = limits.compute_binomial_limits(make_indicator_sample(1, 2), 0.5)
    assert low < Fraction(1, 3) < Fraction(2, 3) < high


def test_binomial_limits_tolerate_rounding_in_scatter():
    exact = make_indicator_sample(37, 200)
    rounded = replace(exact, scatter=exact.scatter * (1 + 1e-9))
    assert limits.compute_binomial_limits(rounded, 0.05) == limits.compute_binomial_limits(
        exact, 0.05
    )


def test_zero_successes_give_lower_limit_zero():
    assert limits.compute_binomial_limits(make_indicator_sample(0, 200), 0.05).low == 0
