"""Theorem 2.9: the risk of Algorithm 1 against local entropy."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from flint import arb

from certify.claims.claim import Claim, Condition, Context, Profile, at_most, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.claims.neykov import controls
from certify.claims.neykov.named_sets import PLANE_DIMENSION, parse_body
from certify.claims.neykov.walk.risks import (
    BOUNDED_FACTOR,
    NOISE_SWEEP_DESCRIPTION,
    make_control_sweep_check,
    make_noise_sweep_check,
    measure_escape_probability,
    measure_max_risk,
    measure_packing_risk,
)
from certify.estimators.packing import PackingTree, algorithm_1
from certify.record import Cell, Outcome
from certify.risk.entropy import LocalEntropy
from certify.risk.interval import Interval, map_monotone

_C_ABOVE_6 = Condition("c > 6", lambda c: c > 6)  # noqa: PLR2004
# ε_J tends to 0 as c falls to 6, so no multiple of ε_J² bounds the risk for every c > 6.
C_AT_LEAST_8 = Condition("c ≥ 8", lambda c: c >= 8)  # noqa: PLR2004
STEP_RADIUS_FORMULA = "ε_{J} = diam(K)·(c/2 − 3)/(2^{J−2}c)"


def compute_step_radius(diameter: float, j: int, c: float) -> float:
    """Return the paper's ε_J = diameter·(c/2 - 3)/(2^(J-2)·c), at J = `j`."""
    return diameter * (c / 2 - 3) / (2.0 ** (j - 2) * c)


def compute_final_radius(
    diameter: float, sigma: float, c: float, entropy: Callable[[float], float]
) -> float:
    """Return ε_J at the last J that meets condition (2.1), or at J = 1 if none does.

    The condition is ε_J²/σ² > 16·max(entropy(ε_J·c/(c/2 - 3)), log 2).
    """

    def compute_signal_to_noise(j: int) -> float:
        """Return ε_J²/σ² at J = `j`."""
        return (compute_step_radius(diameter, j, c) / sigma) ** 2

    j = 1
    while compute_signal_to_noise(j + 1) > 16 * math.log(2):
        j += 1
    while j > 1 and compute_signal_to_noise(j) <= 16 * entropy(diameter / 2.0 ** (j - 2)):
        j -= 1
    return compute_step_radius(diameter, j, c)


def bound_squared_final_radius(
    diameter: float, sigma: float, c: float, entropy: Callable[[float], Interval]
) -> Interval:
    """Return bounds on ε_J² at the last J that meets (2.1), from bounds on the `entropy`."""
    low = compute_final_radius(diameter, sigma, c, lambda epsilon: entropy(epsilon).low)
    high = compute_final_radius(diameter, sigma, c, lambda epsilon: entropy(epsilon).high)
    return Interval(low**2, high**2)


def _iter_escape_cells(profile: Profile) -> Iterator[Cell]:
    """Yield sets and steps J, each with a σ at which the bound of (2.2) is below 1."""
    for region, j, sigma in [("ellipsoid:3,1", 4, 0.022), ("box:1", 3, 0.018)]:
        draws = per_profile(profile, 4000, 10**5, 10**6)
        yield {"region": region, "j": j, "sigma": sigma, "c": 8.0, "draws": draws}


def _check_escape_probability(
    context: Context,
    region: str,
    j: int,
    sigma: float,
    c: float,
    draws: int,
    is_control: bool = False,
) -> Outcome:
    """Check inequality (2.2), on the probability that the mean is outside the ball of step `j`."""
    body = parse_body(region)
    tree = PackingTree(body, c=c, depth=j - 1)
    radius = body.diameter / 2 ** (j - 1)
    probability = measure_escape_probability(
        context, tree, body.farthest_point(), sigma, radius, draws, is_control
    )
    a = (-((arb(compute_step_radius(body.diameter, j, c)) / sigma) ** 2) / 8).exp()
    entropy = LocalEntropy(body, c).bracket(2 * radius)
    bound = map_monotone(entropy, lambda log_count: log_count.exp() * a / (1 - a))
    return at_most(probability, bound)


ESCAPE_PROBABILITY = Claim(
    id="packing-walk-keeps-the-mean",
    title="With no σ, Algorithm 1 seldom loses the mean while its balls are large",
    source="Neykov, inequality (2.2)",
    covers=("Theorem 2.9",),
    statement="P(‖μ − Υ_{J}‖ > diam(K)/2^{J−1}) ≤ M^{loc}(diam(K)/2^{J−2})·a/(1 − a), where "
    f"a = exp(−ε_{{J}}²/(8σ²)) and {STEP_RADIUS_FORMULA}.",
    conditions=(_C_ABOVE_6, Condition("J ≥ 2", lambda j: j >= 2)),  # noqa: PLR2004
    evidence="statistical",
    quantity="probability of losing the mean",
    method="This looks for a counterexample on listed packings, for which the proof has a gap. μ "
    "is the set's farthest point, M^{loc} is bracketed by proof, and σ puts the bound below 1. The "
    "packings are δ/2 apart, so they may be larger than the paper's.",
    cells=_iter_escape_cells,
    check=_check_escape_probability,
    control=Control(controls.ZERO_ESTIMATOR, partial(_check_escape_probability, is_control=True)),
)


def _check_risk_bound(
    context: Context, region: str, sigma: float, c: float, draws: int, is_control: bool = False
) -> Outcome:
    """Check that the largest risk of Algorithm 1 without σ is at most a multiple of ε_J²."""
    body = parse_body(region)
    rate = bound_squared_final_radius(body.diameter, sigma, c, LocalEntropy(body, c).bracket)
    if is_control:
        return context.at_most(controls.compute_max_zero_risk(body, sigma), rate)
    estimator = algorithm_1(PackingTree(body, tolerance=sigma / 4, c=c))
    summary = measure_max_risk(context, estimator, body, sigma, draws, context.alpha)
    return context.at_most(summary.risk, rate, hardest_mean=summary.hardest_mean)


RISK_BOUND = Claim(
    id="packing-risk-bound",
    title="With no σ, Algorithm 1's risk is of the order that local entropy allows",
    source="Neykov, Theorem 2.9",
    statement=f"E‖ν* − μ‖² ≤ ε_{{J}}²/16 at each of six means, where {STEP_RADIUS_FORMULA} "
    "at the last J with ε_{J}²/σ² > 16·max(log M^{loc}(diam(K)/2^{J−2}), log 2).",
    conditions=(
        C_AT_LEAST_8,
        Condition("K is planar", lambda region: parse_body(region).dimension == PLANE_DIMENSION),
        Condition(
            "σ ≤ diam(K)/50", lambda region, sigma: 50 * sigma <= parse_body(region).diameter
        ),
    ),
    evidence="statistical",
    quantity="largest risk of Algorithm 1",
    method="The paper gives no constant; 1/16 cancels the 16 of (2.1). A bracket on the packing "
    "number brackets ε_{J}. The walk is followed to within σ/4 of its limit.",
    cells=lambda profile: [
        {
            "region": "ellipsoid:3,1",
            "sigma": sigma,
            "c": 8.0,
            "draws": per_profile(profile, 5000, 10000, 40000),
        }
        for sigma in per_profile(profile, [0.01], [0.001, 0.1], [0.001, 0.01, 0.03, 0.1])
    ],
    check=_check_risk_bound,
    constant=Constant(ours=1 / 16),
    control=Control(controls.ZERO_ESTIMATOR, partial(_check_risk_bound, is_control=True)),
)


def _iter_minimax_cells(profile: Profile) -> Iterator[Cell]:
    """Yield sets of one or two dimensions, each with a sweep of σ over four decades."""
    regions = ["ellipsoid:3,1", "box:1", "weighted:p=1,2,1", "weighted:p=4,3,2", "box:3,1"]
    for region in regions[: per_profile(profile, 1, 3, 5)]:
        yield {
            "region": region,
            "sigma": 0.001,
            "decades": 4,
            "levels": per_profile(profile, 3, 5, 9),
            "draws": per_profile(profile, 15000, 50000, 200000),
        }


NEAR_MINIMAX = Claim(
    id="packing-near-minimax",
    title="Stopped at a known σ, Algorithm 1 stays near the minimax risk on listed packings",
    source="Neykov, Theorems 2.9 and 2.10",
    covers=("Theorem 2.9", "Theorem 2.10"),
    statement="At each of six means, from the centre of the set to its tip, the risk of the "
    f"stopped Algorithm 1 is at most {BOUNDED_FACTOR:g} times the minimax risk.",
    evidence="statistical",
    quantity="largest risk over the minimax risk",
    method="The paper gives no constant. c is 8, and the walk stops once δ ≤ σ. The minimax risk "
    f"is bracketed by proof. Other means are not measured. {NOISE_SWEEP_DESCRIPTION}",
    cells=_iter_minimax_cells,
    check=make_noise_sweep_check(measure_packing_risk),
    constant=Constant(ours=BOUNDED_FACTOR),
    control=Control(
        controls.ZERO_ESTIMATOR, make_control_sweep_check(controls.compute_max_zero_risk)
    ),
)
