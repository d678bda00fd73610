"""Theorem 4.3: Algorithm 1 adapts to the entropy around the true mean."""

import math
from functools import partial

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.claims.claim import Claim, Condition, Context, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.claims.intervals import enclose_maximum
from certify.claims.neykov import controls
from certify.claims.neykov.named_sets import parse_body
from certify.claims.neykov.walk.bounded import (
    C_AT_LEAST_8,
    STEP_RADIUS_FORMULA,
    bound_squared_final_radius,
)
from certify.estimators.packing import PackingTree, algorithm_1
from certify.record import Outcome
from certify.risk.entropy import LocalEntropy
from certify.risk.interval import Interval, divide_intervals, enclose
from certify.risk.set_measure import measure_set_risk


def bound_tip_entropy(length: float, local_entropy: LocalEntropy, radius: float) -> Interval:
    """Return bounds on the log size of the largest packing within `radius` of an ellipsoid's tip.

    One semi-axis has this `length` and the others are 1. `local_entropy` is that ellipsoid's, and
    its c sets the separation radius/c.

    The long axis contains a packing, which gives the lower bound. Near the tip the ellipsoid is at
    most √(2·radius/length) from that axis, so separated points are also separated along it.
    """
    separation = radius / arb(local_entropy.c)
    count_on_axis = math.floor(enclose(min(radius, 2 * length) / separation).low) + 1
    upper_bound = local_entropy.bracket(radius).high
    squared_axial_separation = separation**2 - 8 * arb(radius) / length
    if squared_axial_separation > 0:
        max_count = 1 + radius / squared_axial_separation.sqrt()
        upper_bound = min(upper_bound, enclose(max_count.log()).high)
    return Interval(enclose(arb(count_on_axis).log()).low, upper_bound)


def _check_adaptive_risk(
    context: Context,
    n: int,
    length: float,
    sigma: float,
    c: float,
    draws: int,
    is_control: bool = False,
) -> Outcome:
    """Check that the risk is at most a multiple of the local ε_J², at the tip and at the centre."""
    ellipsoid = parse_body(f"ellipsoid:{length},1x{n - 1}")
    tip = ellipsoid.farthest_point()
    local_entropy = LocalEntropy(ellipsoid, 2 * c)
    estimator = algorithm_1(PackingTree(ellipsoid, tolerance=sigma / 4, c=c, packings="lattice"))

    def measure_risk_at(mean: Array, draw_count: int, stream_name: str) -> Interval:
        if is_control:
            return controls.compute_raw_data_risk(ellipsoid, sigma)
        simulation = context.simulation(draw_count, stream_name)
        alpha = context.alpha / 2
        return measure_set_risk(estimator, ellipsoid, mean, sigma, simulation, alpha).interval

    risk_at_tip = measure_risk_at(tip, draws, "tip")
    rate_at_tip = bound_squared_final_radius(
        ellipsoid.diameter,
        sigma,
        c,
        lambda epsilon: bound_tip_entropy(length, local_entropy, 2 * epsilon),
    )
    risk_at_centre = measure_risk_at(np.zeros_like(tip), draws // 10, "centre")
    # The lower bound of `local_entropy` comes from packings about the centre.
    rate_at_centre = bound_squared_final_radius(
        ellipsoid.diameter, sigma, c, lambda epsilon: local_entropy.bracket(2 * epsilon)
    )
    ratios = [
        divide_intervals(risk_at_tip, rate_at_tip),
        divide_intervals(risk_at_centre, rate_at_centre),
    ]
    return context.at_most(
        enclose_maximum(ratios),
        risk_at_tip=list(risk_at_tip),
        squared_radius_at_tip=list(rate_at_tip),
        risk_at_centre=list(risk_at_centre),
        squared_radius_at_centre=list(rate_at_centre),
    )


ADAPTIVE_BOUND = Claim(
    id="packing-risk-adapts",
    title="With no σ, Algorithm 1's risk adapts to the entropy around the true mean",
    source="Neykov, Theorem 4.3",
    statement="K is the ellipsoid with one semi-axis of the given length and the others 1. At its "
    f"tip and at its centre, E‖ν* − μ‖² ≤ ε_{{J}}²/4, where {STEP_RADIUS_FORMULA} at the last J "
    "with ε_{J}²/σ² > 16·max(log M(μ, diam(K)/2^{J−3}, 2c), log 2).",
    conditions=(
        C_AT_LEAST_8,
        Condition(
            "σ√n ≤ 1/4 and σ·length ≥ n",
            lambda n, length, sigma: 16 * n * sigma**2 <= 1 and sigma * length >= n,
        ),
    ),
    evidence="statistical",
    quantity="larger risk over its ε_{J}²",
    method="The paper gives no constant. Near the tip the set is as thin as a segment, and at the "
    "centre it has all n dimensions, so the two bounds differ. The raw data are nearly minimax "
    "here, and do not adapt. The packings are lattices, the walk is followed to within σ/4 of its "
    "limit, and the centre takes a tenth of the draws.",
    cells=lambda profile: [
        {"n": n, "length": 1e4 * n / 50, "sigma": 0.01, "c": 8.0, "draws": 200 * n}
        for n in (64, 128)[: per_profile(profile, 1, 1, 2)]
    ],
    check=_check_adaptive_risk,
    constant=Constant(ours=1 / 4),
    control=Control(controls.RAW_DATA, partial(_check_adaptive_risk, is_control=True)),
)
