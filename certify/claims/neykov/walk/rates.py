"""Algorithm 1 on lattices against the minimax risk, in high dimensions, with and without σ."""

import math
from collections.abc import Iterator

import numpy as np
from flint import arb

from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.claims.neykov import controls
from certify.claims.neykov.named_sets import parse_body
from certify.claims.neykov.walk.risks import (
    BOUNDED_FACTOR,
    NOISE_SWEEP_DESCRIPTION,
    RiskSummary,
    make_control_sweep_check,
    make_noise_sweep_check,
    measure_max_risk,
)
from certify.estimators.packing import PackingTree, algorithm_1, set_mle
from certify.record import Cell
from certify.risk.interval import Interval, enclose, map_monotone
from certify.risk.model import EUCLIDEAN_P
from certify.risk.set_measure import means_at_the_noise
from certify.risk.set_minimax import set_minimax
from certify.sets import Body

SOBOLEV_1 = "sobolev:smoothness=1,d=1000"
SOBOLEV_2 = "sobolev:smoothness=2,d=1000"
LP_BALL = "ball:p=1.5,d=10000"
# Tuned: powers of two with a margin at every cell of the full profile.
NO_SIGMA_MEASURED_FACTOR = 8.0
NO_SIGMA_PROVED_FACTOR = 128.0
_MLE_DRAWS = 100  # The MLE is measured only for comparison in a figure.
_MEANS_DESCRIPTION = (
    "The means are the centre, the tip, and boundary points with as many entries of about σ, or "
    "3σ, as fit"
)
_P_AT_MOST_2 = Condition(
    "K is a weighted l_{p} ball with p ≤ 2", lambda region: parse_body(region).p <= EUCLIDEAN_P
)


def _make_sweep_cell(region: str, noise_level_count: int) -> Cell:
    """Return the cell that sweeps σ over three decades for the set named `region`."""
    min_sigma = 1e-3 if region.startswith(("ball", "weighted")) else 1e-4
    return {"region": region, "sigma": min_sigma, "decades": 3, "levels": noise_level_count}


def _iter_proved_cells(profile: Profile) -> Iterator[Cell]:
    """Yield a sweep of σ for each set on which the risk is bounded without sampling."""
    regions = [SOBOLEV_1, LP_BALL, SOBOLEV_2, "sobolev:smoothness=1,d=100000", "ball:p=1,d=100000"]
    for region in regions[: per_profile(profile, 1, 3, 5)]:
        yield _make_sweep_cell(region, per_profile(profile, 4, 7, 25))


def _bound_stopped_risk(_context: Context, body: Body, sigma: float, _alpha: float) -> RiskSummary:
    """Return a proved upper bound on the worst-case risk of the walk that is stopped at `sigma`."""
    tree = PackingTree(body, sigma=sigma, packings="lattice")
    return RiskSummary(Interval(0.0, enclose(tree.bounds(sigma).ceiling()).high))


STOPPED_PROVED = Claim(
    id="stopped-walk-near-minimax-everywhere",
    title="Stopped at a known σ, Algorithm 1 is within 4 times minimax at every mean",
    source="Neykov, Theorems 2.9 and 2.10, on lattice packings",
    covers=("Theorem 2.9", "Theorem 2.10"),
    statement="The worst-case risk of Algorithm 1 on lattice packings, stopped at a known σ, is at "
    f"most {BOUNDED_FACTOR:g} times the minimax risk.",
    conditions=(_P_AT_MOST_2,),
    evidence="proof",
    quantity="worst-case risk over the minimax risk",
    method="A step whose ball holds the mean obeys an oracle inequality, and Gaussian tails bound "
    "the cost of losing it (docs/proofs/lattice-risk.md). That bound and the minimax bracket are "
    f"evaluated in ball arithmetic. c is 8. {NOISE_SWEEP_DESCRIPTION}",
    cells=_iter_proved_cells,
    check=make_noise_sweep_check(_bound_stopped_risk),
    constant=Constant(ours=BOUNDED_FACTOR),
    control=Control(
        controls.BETTER_OF_ZERO_AND_RAW_DATA,
        make_control_sweep_check(controls.compute_better_control_risk),
    ),
)


def _bound_infinite_walk_risk(
    _context: Context, body: Body, sigma: float, _alpha: float
) -> RiskSummary:
    """Return a proved upper bound on the worst-case risk at `sigma` of the infinite walk."""
    tree = PackingTree(body, tolerance=sigma / 8, packings="lattice")
    upper_bound = tree.bounds(sigma, endless=True).ceiling().min(arb(body.diameter) ** 2)
    return RiskSummary(Interval(0.0, enclose(upper_bound).high))


NO_SIGMA_PROVED = Claim(
    id="packing-admissible",
    title="With no σ, Algorithm 1 is minimax and admissible up to a constant",
    source="Neykov, Theorem 2.9 and Section 4, on lattice packings",
    covers=("Theorem 2.9", "Section 4"),
    statement="The worst-case risk of Algorithm 1 on lattice packings, with no σ and no stop, is "
    f"at most {NO_SIGMA_PROVED_FACTOR:g} times the minimax risk. So no estimator is better than "
    "it by more than that factor at every mean.",
    conditions=(_P_AT_MOST_2,),
    evidence="proof",
    quantity="worst-case risk over the minimax risk",
    method="As for the stopped walk, with every later move added to the error "
    "(docs/proofs/lattice-risk.md); the measured factor is far smaller. Any estimator has at least "
    "the minimax risk at some mean, which gives the second sentence. c is 8. "
    + NOISE_SWEEP_DESCRIPTION,
    cells=lambda profile: (
        cell | {"sigma": cell["sigma"] / 10, "decades": 4} for cell in _iter_proved_cells(profile)
    ),
    check=make_noise_sweep_check(_bound_infinite_walk_risk),
    constant=Constant(ours=NO_SIGMA_PROVED_FACTOR),
    control=Control(
        controls.ZERO_ESTIMATOR, make_control_sweep_check(controls.compute_max_zero_risk)
    ),
)


def _iter_measured_cells(profile: Profile, draws_by_region: dict[str, int]) -> Iterator[Cell]:
    """Yield a sweep of σ for each set in `draws_by_region`, with its draws scaled to `profile`."""
    for region in list(draws_by_region)[: per_profile(profile, 1, 3, 3)]:
        cell = _make_sweep_cell(region, per_profile(profile, 4, 4, 7))
        yield cell | {"draws": draws_by_region[region] * per_profile(profile, 1, 1, 4)}


def _measure_stopped_risk(
    context: Context, body: Body, sigma: float, alpha: float, draws: int
) -> RiskSummary:
    """Measure the largest risks over hard means of the walk stopped at `sigma`, and of the MLE."""
    estimator = algorithm_1(PackingTree(body, sigma=sigma, packings="lattice"))
    axis_count = len(estimator.axes)
    means = means_at_the_noise(body, sigma, axis_count)
    # The cost of a draw is proportional to its axes, and few axes need many draws.
    draws *= min(32, body.dimension // axis_count)
    summary = measure_max_risk(context, estimator, body, sigma, draws, alpha / 2, means)
    mle = measure_max_risk(context, set_mle(body), body, sigma, _MLE_DRAWS, alpha / 2, means)
    return summary._replace(mle_risk=mle.risk, mle_sample_mean=mle.sample_mean)


STOPPED_MEASURED = Claim(
    id="stopped-walk-near-minimax",
    title="Stopped at a known σ, Algorithm 1 is measured within 4 times minimax at real size",
    source="Neykov, Theorems 2.9 and 2.10, on lattice packings",
    covers=("Theorem 2.9", "Theorem 2.10"),
    statement="At each of a spread of means, the risk of Algorithm 1 on lattice packings, stopped "
    f"at a known σ, is at most {BOUNDED_FACTOR:g} times the minimax risk.",
    evidence="statistical",
    quantity="largest risk over the minimax risk",
    method=f"{_MEANS_DESCRIPTION}; and the tip of the first axis that the walk drops. A walk "
    "on few axes takes up to 32 times the draws. The MLE is measured beside it. c is 8. "
    + NOISE_SWEEP_DESCRIPTION,
    cells=lambda profile: _iter_measured_cells(
        profile, {SOBOLEV_2: 100, SOBOLEV_1: 300, LP_BALL: 300}
    ),
    check=make_noise_sweep_check(_measure_stopped_risk),
    constant=Constant(ours=BOUNDED_FACTOR),
    control=Control(
        controls.BETTER_OF_ZERO_AND_RAW_DATA,
        make_control_sweep_check(controls.compute_better_control_risk),
    ),
)


def _measure_infinite_walk_risk(
    context: Context, body: Body, sigma: float, alpha: float, draws: int
) -> RiskSummary:
    """Measure the largest risk over hard means, at `sigma`, of the walk that never stops."""
    # σ sets only how closely the limit is computed, and the confidence limits are widened by that.
    tolerance = math.sqrt(set_minimax(body, sigma).interval.low) / 10
    estimator = algorithm_1(PackingTree(body, tolerance=tolerance, packings="lattice"))
    means = means_at_the_noise(body, sigma, body.dimension)
    summary = measure_max_risk(context, estimator, body, sigma, draws, alpha, means)
    widened = map_monotone(summary.risk, lambda risk: (risk.sqrt() + arb(0, tolerance)) ** 2)
    return summary._replace(risk=Interval(max(0.0, widened.low), widened.high))


def _is_ball_or_sobolev(region: str) -> bool:
    """Return whether the semi-axes of `region` are equal, or are k^(-s) with p = 2 and s ≥ 1.

    With one long axis and many equal short ones, the measured risk exceeds the claimed factor
    times the minimax risk: 16 times on ellipsoid:10,1x9999 at σ = 1.
    """
    body = parse_body(region)
    if body.is_ball:
        return True
    smoothness = -math.log2(body.semi_axes[1])
    sobolev_axes = np.arange(1.0, body.dimension + 1) ** -smoothness
    return (
        body.p == EUCLIDEAN_P
        and smoothness >= 1
        and np.allclose(body.semi_axes, sobolev_axes, atol=0)
    )


NO_SIGMA_MEASURED = Claim(
    id="no-sigma-walk-follows-the-rate",
    title="With no σ, Algorithm 1 follows the minimax rate at real size",
    source="Neykov, Theorems 2.9 and 2.10, on lattice packings",
    covers=("Theorem 2.9", "Theorem 2.10"),
    statement="At each of a spread of means, the risk of Algorithm 1 on lattice packings, with no "
    f"σ and no stop, is at most {NO_SIGMA_MEASURED_FACTOR:g} times the minimax risk.",
    conditions=(
        Condition(
            "K is an l_{p} ball, or a Sobolev ellipsoid of smoothness 1 or more",
            _is_ball_or_sobolev,
        ),
    ),
    evidence="statistical",
    quantity="largest risk over the minimax risk",
    method=f"{_MEANS_DESCRIPTION}. The limits are widened by all the moves that were not "
    f"computed. c is 8. {NOISE_SWEEP_DESCRIPTION}",
    cells=lambda profile: _iter_measured_cells(
        profile, {SOBOLEV_2: 2000, SOBOLEV_1: 2000, LP_BALL: 500}
    ),
    check=make_noise_sweep_check(_measure_infinite_walk_risk),
    constant=Constant(ours=NO_SIGMA_MEASURED_FACTOR),
    control=Control(
        controls.ZERO_ESTIMATOR, make_control_sweep_check(controls.compute_max_zero_risk)
    ),
)
