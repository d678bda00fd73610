"""Each claim passes on its first cell, and fails once a fault is injected into its dependencies."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from flint import arb

from certify.claims import neykov
from certify.claims.catalogue import find_claims
from certify.claims.claim import within_factor
from certify.claims.neykov import (
    comparisons,
    entropy,
    examples,
    lower_bounds,
    nearest_point,
    sudakov,
)
from certify.claims.neykov.errata import constants, walk, widths
from certify.claims.neykov.walk.bounded import compute_final_radius
from certify.estimators.packing import PackingTree, SplitSample
from certify.estimators.packing.lattice.bounds import WalkBounds
from certify.estimators.packing.lattice.plan import LatticeStepPlan
from certify.estimators.packing.lattice.step import LatticeStep
from certify.report.figures.neykov import ILLUSTRATIONS
from certify.risk.entropy import LocalEntropy
from certify.risk.interval import Interval
from certify.sets import Body, parse_set

CLAIMS_BY_ID = {claim.id: claim for claim in find_claims(neykov)}


def examine_first_cell(claim_id):
    """Return the finding of the claim's first cell in the quick profile."""
    claim = CLAIMS_BY_ID[claim_id]
    return claim.examine(next(iter(claim.cells("quick"))), alpha=1e-9)


get_unpatched_finding = cache(examine_first_cell)


def make_result_patch(owner, name, transform):
    """Return `monkeypatch.setattr` arguments that apply `transform` to a function's result."""
    original = getattr(owner, name)
    return owner, name, lambda *args, **keywords: transform(original(*args, **keywords))


def make_interval_scaler(factor):
    """Return a function that multiplies both ends of an interval by `factor`."""
    return lambda interval: Interval(interval.low * factor, interval.high * factor)


ZERO_ESTIMATE = make_result_patch(PackingTree, "estimate_on_axes", np.zeros_like)
BIASED_SPLIT = make_result_patch(SplitSample, "from_halves", lambda x: x + 30)
TINY_BOUND = make_result_patch(
    nearest_point, "compute_error_probability_bound", lambda bound: bound / 1e4
)
HUGE_RATE = make_result_patch(LocalEntropy, "rate", make_interval_scaler(1e4))
WRONG_RISK = make_result_patch(examples, "bound_minimax_risk", make_interval_scaler(100))
LOOSE_RISK_BOUND = make_result_patch(WalkBounds, "ceiling", lambda bound: 4 * bound)
DUPLICATE_POINT = make_result_patch(
    entropy, "build_greedy_packing", lambda points: np.vstack([points, points[:1]])
)

FAULTS = {
    "packing-beats-mle": ZERO_ESTIMATE,
    "packing-beats-mle-at-the-spike": ZERO_ESTIMATE,
    "projections-fail-on-the-l1-ball": make_result_patch(
        comparisons, "bound_minimax_risk", make_interval_scaler(2)
    ),
    "stopped-walk-near-minimax": ZERO_ESTIMATE,
    "no-sigma-walk-follows-the-rate": ZERO_ESTIMATE,
    "stopped-walk-near-minimax-everywhere": LOOSE_RISK_BOUND,
    "packing-admissible": LOOSE_RISK_BOUND,
    "lattice-packings-cover": make_result_patch(
        LatticeStep, "round_to_lattice", lambda sites: sites * 0.99
    ),
    "lattice-count-follows-entropy": make_result_patch(
        LatticeStepPlan, "bound_log_site_count", lambda count: 2 * count
    ),
    "lattice-walk-keeps-the-mean": ZERO_ESTIMATE,
    "packing-near-minimax": make_result_patch(PackingTree, "estimate_on_axes", lambda x: x + 0.003),
    "packing-walk-keeps-the-mean": ZERO_ESTIMATE,
    "packing-risk-bound": ZERO_ESTIMATE,
    "packing-risk-adapts": ZERO_ESTIMATE,
    "split-sample-near-minimax": BIASED_SPLIT,
    "split-sample-risk-bound": BIASED_SPLIT,
    "averaging-over-splits": (
        SplitSample,
        "from_halves",
        lambda _, first, second: (first + second) / 2,
    ),
    "packings-separate-and-cover": make_result_patch(
        PackingTree, "packing", lambda points: points[::3]
    ),
    "packing-error-follows-noise": ZERO_ESTIMATE,
    "remaining-movement": make_result_patch(PackingTree, "path", lambda path: 4 * path),
    "estimates-stay-near-the-projection": ZERO_ESTIMATE,
    "nearest-of-two-test": TINY_BOUND,
    "nearest-in-a-cover": TINY_BOUND,
    "nearest-after-splitting": TINY_BOUND,
    "fano-inequality": make_result_patch(
        lower_bounds, "compute_fano_bound", lambda bound: 8 * bound
    ),
    "entropy-lower-bound": make_result_patch(
        LocalEntropy, "critical_radius", make_interval_scaler(100)
    ),
    "entropy-rate-bounded": HUGE_RATE,
    "entropy-rate-unbounded": HUGE_RATE,
    "critical-radius-from-two-sides": make_result_patch(
        LocalEntropy, "critical_radius", make_interval_scaler(1.01)
    ),
    "local-entropy-decreases": DUPLICATE_POINT,
    "local-entropy-needs-convexity": (entropy, "compute_local_packing_number", lambda *_: 1),
    "local-from-global-entropy": make_result_patch(
        entropy, "compute_segment_packing_number", lambda count: count + 1
    ),
    "local-packing-recentred": DUPLICATE_POINT,
    "local-entropy-of-a-subset": make_result_patch(
        LocalEntropy, "bracket", lambda bounds: Interval(-bounds.high, -bounds.low)
    ),
    "unbounded-set-holds-a-ray": make_result_patch(
        LocalEntropy, "bracket", make_interval_scaler(0.9)
    ),
    "box-rate": WRONG_RISK,
    "box-rate-is-classical": make_result_patch(examples, "box_index", lambda k: k + 1),
    "cube-packing": make_result_patch(
        examples, "compute_log_unit_volume", lambda volume: volume + 1
    ),
    "ellipsoid-rate": WRONG_RISK,
    "quadratically-convex-rate": WRONG_RISK,
    "width-upper-bound": WRONG_RISK,
    "l1-ball-rate": WRONG_RISK,
    "convex-set-projections": make_result_patch(Body, "project", lambda x: x * (1 - 1e-11)),
    "sudakov-bound": make_result_patch(
        sudakov, "compute_local_width", lambda width: 0 * width - 0.01
    ),
    "box-separation": make_result_patch(
        constants, "compute_long_side_separation", lambda gap: gap / 2
    ),
    "box-separation-as-printed": make_result_patch(
        constants, "compute_long_side_separation", lambda gap: 10 * gap
    ),
    "width-relaxation": make_result_patch(widths, "compute_relaxed_width", lambda width: width / 3),
    "width-relaxation-as-printed": (widths, "compute_relaxed_width", widths.compute_squared_width),
    "width-index-as-printed": (widths, "find_rate_index", lambda *_: 1),
}

# These errata use no code into which a fault could be injected, so their inputs are changed.
NON_REFUTING_CELLS = {
    "walk-distance-as-printed": {"lures": ["0"] * 5, "y": [1, 1000], "j": 3, "c": 8},
    "walk-union-bound-as-printed": {"reached": 1, "sigma": 0.01, "c": 8},
    "ellipsoid-inner-ball-as-printed": {"region": "ellipsoid:1", "sigma": 0.5},
}


@pytest.mark.parametrize("claim_id", CLAIMS_BY_ID)
def test_first_cell_has_expected_verdict(claim_id):
    assert get_unpatched_finding(claim_id).standing == "passed"


@pytest.mark.parametrize("claim_id", FAULTS)
def test_claim_detects_injected_fault(monkeypatch, claim_id):
    monkeypatch.setattr(*FAULTS[claim_id])
    assert examine_first_cell(claim_id).standing != "passed"


@pytest.mark.parametrize("claim_id", NON_REFUTING_CELLS)
def test_erratum_holds_at_cell_that_is_no_counterexample(claim_id):
    assert CLAIMS_BY_ID[claim_id].examine(NON_REFUTING_CELLS[claim_id]).verdict == "holds"


def test_inner_ball_is_refuted_with_one_more_axis(monkeypatch):
    monkeypatch.setattr(*make_result_patch(constants, "width_index", lambda k: k + 1))
    cell = {"region": "ellipsoid:5,4,1", "sigma": 2.0}
    assert CLAIMS_BY_ID["ellipsoid-inner-ball"].examine(cell).verdict == "refuted"


def test_every_claim_has_negative_test():
    assert {*FAULTS, *NON_REFUTING_CELLS, "ellipsoid-inner-ball"} == set(CLAIMS_BY_ID)


def test_build_strip_packing_rejects_points_that_do_not_cover():
    with pytest.raises(ArithmeticError):
        walk.build_strip_packing(walk.ORIGIN, Fraction(1), 8, Fraction(14, 100))


def test_relaxed_width_matches_grid_search():
    weights = np.linspace(0, 1, 1301)
    assert widths.compute_relaxed_width([9, 4], 1) == pytest.approx(
        np.maximum(9 * weights, 4 * (1 - weights)).min()
    )


def test_far_choice_probability_sums_tails_beyond_both_midpoints():
    probability = nearest_point.compute_far_choice_probability(
        [-5.0, -1.0, 1.0, 3.0], 0.0, 3.0, arb(1)
    )
    assert float(probability) == pytest.approx(0.0013499 + 0.0227501, rel=1e-4)


def test_final_radius_is_last_to_meet_condition():
    assert compute_final_radius(64.0, 0.1, 8.0, lambda _: 5.0) == 1
    assert compute_final_radius(64.0, 100.0, 8.0, lambda _: 5.0) == 16


@pytest.mark.parametrize(
    ("rate", "verdict"), [(1.0, "holds"), (7.0, "inconclusive"), (9.0, "refuted"), (0.2, "refuted")]
)
def test_within_factor_bounds_ratio_in_both_directions(rate, verdict):
    assert within_factor(rate, Interval(1.0, 2.0), 4).verdict == verdict


def test_fano_radius_bounds_contain_largest_admissible_radius():
    # This segment has 17 points up to ε = 1/2 and fewer after it, so ε* is below √2 times that.
    sigma = 0.422
    local_entropy = LocalEntropy(parse_set("box:0.5"), 8)
    assert local_entropy.bracket(0.5).low > 4 * max(0.5**2 / (2 * sigma**2), np.log(2))
    low, high = lower_bounds.bound_max_fano_radius(local_entropy, sigma)
    assert 0 < low <= 0.5 <= high < 0.5 * 2**0.5


@pytest.mark.parametrize("claim_id", ["packing-risk-bound", "split-sample-risk-bound"])
def test_loose_entropy_bounds_give_inconclusive_verdict(monkeypatch, claim_id):
    monkeypatch.setattr(LocalEntropy, "bracket", lambda *_: Interval(0.0, 1e9))
    monkeypatch.setattr(*make_result_patch(PackingTree, "estimate_on_axes", lambda x: x + 0.3))
    assert examine_first_cell(claim_id).verdict == "inconclusive"


def test_every_profile_includes_long_axis_cell():
    for profile in ("quick", "standard", "full"):
        assert 10**4 in [cell["n"] for cell in CLAIMS_BY_ID["packing-beats-mle"].cells(profile)]


@pytest.mark.parametrize("illustration", ILLUSTRATIONS, ids=lambda figure: figure.name)
def test_figures_are_drawn_from_their_findings(illustration):
    findings = [get_unpatched_finding(claim) for claim in illustration.claims]
    empty_findings = [replace(finding, details={}) for finding in findings]
    assert len(illustration.render_svg(findings)) > len(illustration.render_svg(empty_findings))
    assert "nan" not in illustration.format_caption(findings)


def test_adaptive_bounds_differ_and_refute_control():
    details = get_unpatched_finding("packing-risk-adapts").details
    assert details["squared_radius_at_centre"][0] > 10 * details["squared_radius_at_tip"][1]
    assert details["control"]["verdict"] == "refuted"


def test_conditional_far_choice_probability_matches_simulation():
    cell = {"reached": 4, "sigma": 0.3, "c": 8}
    for reached in (1, 2, 4):
        y = 0.3 * np.random.default_rng(0).standard_normal(200_000)
        second_points = np.round(16 * y[np.round(8 * y) == reached]) / 16
        finding = CLAIMS_BY_ID["walk-union-bound-as-printed"].examine(cell | {"reached": reached})
        assert finding.interval[0] == pytest.approx(np.mean(second_points >= 1 / 4), abs=0.02)


def test_projection_risk_lower_bound_holds_for_random_projections():
    generator = np.random.default_rng(0)
    for rank in range(7):
        basis = np.linalg.qr(generator.standard_normal((6, 6)))[0][:, :rank]
        for sigma in (0.1, 6**-0.5, 1.0):
            max_risk = rank * sigma**2 + 1 - np.sum(basis**2, axis=1).min()
            assert max_risk >= comparisons.compute_best_projection_risk(6, sigma).low - 1e-12
