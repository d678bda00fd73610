"""The paper's constants are loose, so the measured quantities are pinned to independent values."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

from certify.claims.aolaritei.lemmas import convex_sets, sparse_shrinkage, trimmed_mean
from certify.claims.aolaritei.lemmas.nonconvex import weak_width
from certify.claims.catalogue import CLAIMS_BY_ID
from certify.sets import parse_set


def examine_claim(claim_id, **cell):
    return CLAIMS_BY_ID[claim_id].examine(cell)


def test_trimmed_mean_is_minimum_of_display_55():
    noise = np.random.default_rng(0).standard_normal((5, 14))
    subsets = [list(subset) for subset in itertools.combinations(range(6, 12), 3)]
    expected = np.min(
        [np.mean(np.abs(noise[:, subset]) ** 3, axis=1) for subset in subsets], axis=0
    )
    assert trimmed_mean.compute_trimmed_mean(noise, 3.0) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("d", "entry_count", "rank"), [(4, 2, 2), (11, 4, 3), (12, 6, 5), (100, 50, 38)]
)
def test_trimmed_mean_probability_bound_is_a_binomial_tail_below_the_true_probability(
    d, entry_count, rank
):
    lower_bound, _ = examine_claim("quiet-half-probability", d=d, t=0.9).interval
    assert lower_bound == pytest.approx(
        stats.binom.sf(rank - 1, entry_count, 2 * stats.norm.sf(0.27))
    )
    noise = np.random.default_rng(0).standard_normal((5000, d))
    assert lower_bound < np.mean(trimmed_mean.compute_trimmed_mean(noise, 3.0) >= 0.27**3 / 2)


def test_order_statistic_of_display_62_matches_independent_value():
    low, high = examine_claim("order-statistic-chain", k=12).interval
    assert 0.3856 < low < 0.4021 < high < 0.42


def test_risk_at_the_origin_matches_the_chi_square_distribution():
    finding = examine_claim(
        "origin-risk-below-minimax", region="ball:p=2,d=10", mean="centre", sigma=0.4, draws=20_000
    )
    risk = stats.chi2(10).expect(lambda square: min(0.16 * square, 1))
    low, high = finding.interval
    minimax_low, minimax_high = finding.details["minimax"]
    assert risk - 0.03 < low * minimax_high < risk < high * minimax_low < risk + 0.03


def test_spike_event_lower_bound_is_below_chi_probability():
    # Beyond the hypotheses, where the probability is not yet 1/2.
    outcome = CLAIMS_BY_ID["spike-event-probability"].check(None, p=2.0, d=45, sigma=0.55)
    assert 0.25 < outcome.interval[0] < stats.chi.sf(2 / 0.55, 44) / 2


def test_best_constant_of_lemma_5_is_an_order_statistic():
    expected = math.sqrt(16) * stats.norm.isf(8 / 44) / math.sqrt(2 * 44)
    best = examine_claim("noise-norm-median", d=44, r=2.0).details["constant"]["ours"]
    assert 0.995 * expected <= best < stats.chi.median(44) / math.sqrt(2 * 44)


@pytest.mark.parametrize(("d", "ratio"), [(1, math.pi / 2), (2, 4 / math.pi), (3, 3 * math.pi / 8)])
def test_moment_ratio_of_ball_matches_closed_form(d, ratio):
    assert examine_claim("ball-supremum-moments", d=d).interval == pytest.approx((ratio, ratio))


def test_simulated_moment_ratio_of_a_segment_is_half_pi():
    low, high = examine_claim(
        "set-supremum-moments", region="box:1", epsilon=2.0, draws=10**5
    ).interval
    assert 1.4 < low < math.pi / 2 < high < 1.75


def test_error_at_s_equal_to_d_is_quarter_of_sparse_bound():
    assert examine_claim("hard-sparse-error", d=5, s=5, draws=100).interval[1] == pytest.approx(
        0.25
    )
    assert examine_claim("hard-sparse-risk", d=5, s=5).interval == (0, 4)


def test_sparsity_of_lemma_6_is_rounded_up():
    # λ₀ = 3σ/8 here, so λ₀⁻³ is 5.62, 1.78 and 0.70.
    sparsities = [
        sparse_shrinkage.compute_sparsity(1.5, 1000, 0.0016875, s) for s in (1.5, 2.2, 3.0)
    ]
    assert sparsities == [6, 2, 1]


def test_risk_and_bound_of_lemma_6_match_an_independent_simulation():
    finding = examine_claim(
        "sparse-witness-risk", p=1.5, d=1000, delta=0.0016875, sigma=1.51, draws=4000
    )
    assert finding.details["k"] == 6
    assert 0.6 < finding.interval[0] < 0.70299 < finding.interval[1] < 0.8
    assert finding.bound == pytest.approx(0.0016875 ** (1 / 3) / (8 * math.sqrt(32)))


def test_risk_and_bound_of_lemma_4_match_an_independent_simulation():
    sigma = 100 ** (-1 / 3)
    finding = examine_claim("dual-norm-risk-at-witness", p=1.5, d=100, sigma=sigma, k=1, draws=4000)
    assert 0.56 < finding.interval[0] < 0.5995 < finding.interval[1] < 0.64
    assert finding.bound == pytest.approx(stats.halfnorm.moment(3) ** (1 / 3))


def test_quantities_in_cone_interior_match_raw_noise():
    cell = {"region": "orthant:d=8", "mean": "deep inside", "sigma": 0.5, "draws": 20_000}
    low, high = examine_claim("set-variance-below-minimax", **cell).interval
    assert 0.95 < low < 1 < high < 1.05
    finding = examine_claim("set-risk-below-supremum", **cell, epsilon=1.0)
    assert finding.interval == pytest.approx((2, 2), rel=0.05)
    assert 2.9 < finding.bound < 3
    low, high = examine_claim("set-risk-below-local-width", **cell).details["infimum"]
    assert 1.7 < low < (0.5 * stats.chi.mean(8)) ** 2 < high <= 2


def test_variance_at_a_spike_matches_an_independent_simulation():
    finding = examine_claim("spike-bias-above-minimax", p=1.5, d=1000, sigma=0.1, draws=1000)
    assert finding.details["variance"][0] < 0.114 < finding.details["variance"][1] < 0.135
    assert finding.details["risk"][0] < 0.545 < finding.details["risk"][1] < 0.58


def test_difference_set_of_a_body_is_twice_the_body():
    y = np.array([[10.0, -10.0]])
    assert convex_sets.make_difference_projection("box:2,1")(y).tolist() == [[4, -2]]
    assert convex_sets.make_difference_projection("box:2,1", scale=0.5)(y).tolist() == [[2, -1]]
    assert convex_sets.make_difference_projection("monotone:d=2")(y).tolist() == y.tolist()


def test_quick_profile_has_every_kind_of_set():
    kinds = {
        type(parse_set(cell["region"])).__name__
        for cell in convex_sets.iter_pathwise_cells("quick")
    }
    assert kinds == {"LpBall", "Box", "Ellipsoid", "WeightedLpBall", "Orthant", "MonotoneCone"}


@pytest.mark.parametrize(("p", "epsilon", "s"), [(0.5, 0.1, 5), (0.5, 1.0, 1), (0.9, 0.999, 2)])
def test_random_points_are_sorted_and_on_the_boundary_of_the_localised_ball(p, epsilon, s):
    blocks = weak_width.make_boundary_blocks(
        p, epsilon, np.random.default_rng(0).standard_normal((200, 24))
    )
    x = blocks.reshape(200, -1)
    assert blocks.shape[2] == s
    assert np.all(np.diff(x, axis=1) <= 0)
    sizes = np.array([np.linalg.norm(x, axis=1) / epsilon, (x**p).sum(axis=1) / 2])
    assert sizes.max(axis=0) == pytest.approx(1)
    assert sizes.max(axis=1) == pytest.approx(1)
