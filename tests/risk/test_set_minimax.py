import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from scipy.special import ive, softmax

from certify.errors import InputError
from certify.risk.geometry.axes import AxisRuns
from certify.risk.set_measure import hard_mean
from certify.risk.set_minimax import monotone, set_minimax
from certify.risk.set_minimax.body import _compute_gaussian_lower_bound
from certify.risk.set_minimax.one_sided import compute_risk_line
from certify.risk.set_minimax.simplex import _compute_dirichlet_lower_bound
from certify.risk.set_rates import box_index, closed_form_rate, width_index
from certify.sets import Box, Ellipsoid, WeightedLpBall, parse_set
from tests.sets.samples import Disc


def test_box_risk_is_sum_of_bounded_mean_risks():
    expected = 4 * (0.449600 + 2 * 0.198986)
    assert set_minimax(Box([2, 1, 1]), 2.0).interval == pytest.approx((expected,) * 2, rel=1e-5)


def test_interpolated_box_bounds_contain_exact_sum():
    sides = [0.2, 0.3, 0.45, 0.6, 0.9, 1.05]
    expected = sum(set_minimax(Box([side]), 1.0).interval.low for side in sides)
    low, high = set_minimax(Box(sides), 1.0).interval
    assert 0.85 * expected < low < expected < high < 1.15 * expected


def test_ellipsoid_upper_bound_equals_pinsker_risk():
    # With semi-axes 2 and 1 and σ = 1, Pinsker's weights are 1 - 1/(μa) for μ = 2.25/1.5.
    low, high = set_minimax(Ellipsoid([2, 1]), 1.0).interval
    assert high == pytest.approx((1 - 1 / 3) + (1 - 1 / 1.5))
    assert 0.8 * high < low < high


@pytest.mark.parametrize("p", [1, 1.5, 2, 4])
@pytest.mark.parametrize("sigma", [1e-9, 0.1, 1e9])
def test_nearly_equal_axes_agree_with_the_ball(p, sigma):
    low, high = set_minimax(WeightedLpBall(p, [1 + 1e-12] + [1] * 49), sigma).interval
    ball = set_minimax(WeightedLpBall(p, [1] * 50), sigma).interval
    assert low <= ball.high * (1 + 1e-9)
    assert ball.low <= high <= 1.6 * low


def test_cones_are_exact_and_a_user_set_is_bracketed():
    assert set_minimax(parse_set("monotone:d=7"), 0.5).interval == (1.75, 1.75)
    user_bracket, disc = (
        set_minimax(k, 3.0).interval for k in (Disc(), parse_set("ball:p=2,d=2,radius=2"))
    )
    assert 0 < user_bracket.low <= disc.high
    assert disc.low <= user_bracket.high


def test_many_distinct_axes_are_rounded_to_each_side():
    body = Box(1 / np.arange(1, 1001))
    inner, outer = (AxisRuns.from_body(body, side) for side in ("inside", "outside"))
    assert np.all(np.repeat(inner.lengths, inner.counts) <= body.semi_axes)
    assert np.all(np.repeat(outer.lengths, outer.counts) >= body.semi_axes)
    assert body.radius_bound < outer.compute_radius() < 1.02 * inner.compute_radius()


@pytest.mark.parametrize("sigma", [0.013, 0.3, 1.1])
def test_indices_meet_the_papers_two_inequalities(sigma):
    sides = np.sort(10 ** np.random.default_rng(0).uniform(-2, 0.5, 30))
    k = box_index(Box(sides / 2), sigma)
    assert (k + 1) * sigma**2 <= np.sum(sides[: 30 - k] ** 2)
    assert (k + 2) * sigma**2 > np.sum(sides[: 30 - k - 1] ** 2)
    assert closed_form_rate(Box(sides / 2), sigma) == (k + 2) * sigma**2
    k = width_index(Ellipsoid(sides), sigma)
    a = np.append(0, sides**2)
    assert a[30 - k] <= (k + 1) * sigma**2
    assert a[30 - k + 1] > k * sigma**2
    assert closed_form_rate(Ellipsoid(sides), sigma) == (k + 1) * sigma**2


def test_rate_at_high_noise_is_set_size_and_invalid_input_is_rejected():
    assert closed_form_rate(Box([3, 4]), 100.0) == pytest.approx(100)
    assert closed_form_rate(Ellipsoid([3, 4]), 100.0) == 64
    with pytest.raises(InputError, match="quadratically convex"):
        closed_form_rate(parse_set("ball:p=1,d=3"), 1.0)
    with pytest.raises(InputError, match="sigma"):
        set_minimax(Box([1]), math.inf)


def simulate_bayes_risk(atoms, sigma, draws=20_000):
    """Return the simulated Bayes risk of the uniform prior on the rows of `atoms`."""
    generator = np.random.default_rng(0)
    means = atoms[generator.integers(len(atoms), size=draws)]
    y = means + sigma * generator.standard_normal(means.shape)
    weights = softmax((y @ atoms.T - np.sum(atoms**2, axis=1) / 2) / sigma**2, axis=1)
    return np.sum((weights @ atoms - means) ** 2, axis=1).mean()


@pytest.mark.parametrize("sigma", [1e-4, 0.007, 0.015, 0.05, 0.3, 10.0])
def test_simplex_bracket_is_within_factor_3_and_below_mle_risk(sigma):
    constraint_set = parse_set("simplex:d=100")
    low, high = set_minimax(constraint_set, sigma).interval
    mean = hard_mean(constraint_set, sigma)
    noise = np.random.default_rng(0).standard_normal((500, 100))
    assert low <= high < 3 * low
    assert (
        low
        < 1.03 * np.sum((constraint_set.project(mean + sigma * noise) - mean) ** 2, axis=1).mean()
    )


@pytest.mark.parametrize(("n", "sigma"), [(3, 1.0), (10, 0.5), (30, 0.4)])
def test_spikes_lower_bound_is_below_simulated_bayes_risk(n, sigma):
    bracket = set_minimax(parse_set(f"simplex:d={n}"), sigma)
    assert bracket.prior == "hidden spikes"
    assert bracket.interval.low < simulate_bayes_risk(np.eye(n), sigma) < bracket.interval.high


def test_dirichlet_information_matches_simulated_score():
    x = np.random.default_rng(0).dirichlet([4] * 5, 10**6)
    information = np.sum((3 / x - np.mean(3 / x, axis=1, keepdims=True)) ** 2, axis=1).mean()
    assert float(_compute_dirichlet_lower_bound(5, arb(9))) == pytest.approx(
        16 / (4 + information / 81), rel=0.02
    )


def test_two_dimensional_simplices_match_interval_risk():
    expected = set_minimax(Box([0.5**0.5]), 0.3).interval
    for name in ("simplex:d=2", "simplex:d=2,total=3,cap=2", "simplex:d=2,total=2,cap=[1,2]"):
        low, high = set_minimax(parse_set(name), 0.3).interval
        assert 0.99 * expected.low < low <= expected.high <= 1.001 * high
    with pytest.raises(InputError, match="caps"):
        set_minimax(parse_set("simplex:d=2,cap=0.1"), 1.0)


@pytest.mark.parametrize("sigma", [1e-3, 0.02, 0.3])
@pytest.mark.parametrize(
    "caps", ["0.1,0.5,1,1", "1e-9,1x99", "0,0.02x60,0.03x40", "0.009x50,0.012x50", "1,0.01x30"]
)
def test_lower_bound_with_unequal_caps_is_near_and_below_mle_risk(caps, sigma):
    constraint_set = parse_set(f"simplex:cap=[{caps}]")
    low, high = set_minimax(constraint_set, sigma).interval
    starts, noise = np.random.default_rng(0).standard_normal((2, 400, constraint_set.dimension))
    means = constraint_set.project(np.geomspace(1e-4, 10, 12)[:, None] * starts[:12])
    mle = max(
        np.sum((constraint_set.project(m + sigma * noise) - m) ** 2, axis=1).mean() for m in means
    )
    assert 0.1 * min(high, mle) < low < 1.1 * mle


@pytest.mark.parametrize("weight", [3, 5, 7, 11, 13])
def test_bracket_allows_for_rounding_of_semi_axis(weight):
    """At this noise level the risk is 1/weight², less 1e-24 of that."""
    for name in (f"ball:p=2,weights=[{weight}]", f"ball:p=3,weights=[{weight},1e20]"):
        low, high = set_minimax(parse_set(name), 1e12).interval
        assert low < Fraction(1, weight**2) < high


@pytest.mark.parametrize(("count", "max_mean"), [(1e6, 0.01), (500, 0.7), (30, 3.0), (20, 15.0)])
def test_some_threshold_has_its_risk_below_the_line(count, max_mean):
    intercept, slope = compute_risk_line(count, max_mean, arb(max_mean))
    z = np.linspace(-12, 12, 4801)
    means = np.linspace(0, max_mean, 60)[:, None]
    weights = softmax(-(z**2) / 2)
    excess = [
        ((np.maximum(means + z - threshold, 0) - means) ** 2 @ weights - slope * means[:, 0]).max()
        for threshold in np.linspace(0, 8, 81)
    ]
    assert min(excess) <= float(intercept) * 1.001 + 1e-15 < 1


def test_monotone_brackets_grow_as_cube_root_and_match_staircase_bayes_risk():
    small, large = (
        set_minimax(parse_set(f"monotone:d={n},lower=0,upper=1"), 1.0).interval
        for n in (10**3, 10**6)
    )
    assert small.high < 10 * small.low
    assert large.high < 10 * large.low
    assert np.divide(large, small) == pytest.approx((11, 11), rel=0.15)
    # Five blocks of 25, each at one end or the other of its fifth of the span.
    ends = np.array(list(itertools.product((0, 1), repeat=5)))
    low = set_minimax(parse_set("monotone:d=125,lower=0,upper=2"), 1.0).interval.low
    assert low == pytest.approx(simulate_bayes_risk(5 * 0.4 * (ends + np.arange(5)), 1.0), rel=0.05)


@pytest.mark.parametrize(("n", "span"), [(13, 2.0), (100, 1.0), (100, 30.0)])
def test_haar_upper_bound_is_maximum_of_line_sums_over_monotone_vectors(monkeypatch, n, span):
    by_length = {}

    def record_line(count, total_mean, max_mean):
        by_length[round(n / count)] = line = compute_risk_line(count, total_mean, max_mean)
        return line

    monkeypatch.setattr(monotone, "compute_risk_line", record_line)
    upper_bound = float(monotone._compute_haar_upper_bound(n, arb(span)))

    def sum_line_bounds(x):
        if len(x) == 1:
            return 0.0
        left, right = x[: len(x) // 2], x[len(x) // 2 :]
        contrast = (len(left) * len(right) / len(x)) ** 0.5 * (right.mean() - left.mean())
        intercept, slope = by_length[len(x)]
        return float(intercept) + slope * contrast + sum_line_bounds(left) + sum_line_bounds(right)

    steps = span * np.triu(np.ones((n, n)))
    mixtures = np.random.default_rng(0).dirichlet([0.1] * n, 20) @ steps
    average_risk = set_minimax(Box([n**0.5 * span / 2]), 1.0).interval.high
    assert max(map(sum_line_bounds, [*steps, *mixtures])) + average_risk == pytest.approx(
        upper_bound, rel=1e-3
    )


@pytest.mark.parametrize(("smoothness", "d"), [(1, 30_000), (2, 1000)])
def test_sobolev_ellipsoids_come_within_3_percent_of_pinskers_constant(smoothness, d):
    s = smoothness
    pinsker = (2 * s + 1) ** (1 / (2 * s + 1)) * (s * 1e-12 / (s + 1)) ** (2 * s / (2 * s + 1))
    low, high = set_minimax(parse_set(f"sobolev:smoothness={s},d={d}"), 1e-6).interval
    assert 0.97 * pinsker < low < high < 1.01 * pinsker


@pytest.mark.parametrize("n", [30, 300])
def test_gaussian_lower_bound_is_below_sphere_bayes_risk(n):
    # The Bayes rule of the uniform prior on a sphere is a ratio of Bessel functions.
    lower_bound = float(_compute_gaussian_lower_bound(AxisRuns(2, [n**0.5], [n]), 1.0))
    lengths = np.sqrt(np.random.default_rng(0).noncentral_chisquare(n, n, 10**5) * n)
    sphere_risk = n * (1 - np.mean((ive(n / 2, lengths) / ive(n / 2 - 1, lengths)) ** 2))
    assert lower_bound == pytest.approx(n / 2 - (n / 8) ** 0.5 - math.log(2))
    assert lower_bound < sphere_risk


def test_shifted_degenerate_and_unbounded_sets_reduce_to_known_sets():
    def compute_bracket(name):
        return set_minimax(parse_set(name), 0.5).interval

    assert compute_bracket("box:lower=[1,2],upper=[3,3]") == pytest.approx(
        compute_bracket("box:1,0.5")
    )
    assert compute_bracket("ball:p=1.5,center=[1x9]") == pytest.approx(
        compute_bracket("ball:p=1.5,d=9")
    )
    assert compute_bracket("box:lower=[0,1,-1],upper=[inf,1,1]") == pytest.approx(
        np.add(compute_bracket("box:1"), 0.25)
    )
    assert compute_bracket("hyperplane:normal=[1,2,3]") == (0.5, 0.5)
    assert compute_bracket("soc:d=4") == compute_bracket("monotone:d=4,lower=0") == (1, 1)
