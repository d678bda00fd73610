"""Proposition 4: three bounds on the MLE's risk over a convex set."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from certify.arguments import Array
from certify.claims.aolaritei import controls
from certify.claims.aolaritei.lemmas import convex_sets, pathwise
from certify.claims.aolaritei.lemmas.pathwise import (
    ProblemBatch,
    check_every_draw,
    compute_squared_norms,
)
from certify.claims.aolaritei.notation import WorstCaseRiskFunction, bound_mle_worst_case_risk
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.record import Cell, Outcome
from certify.risk.geometry.widths import Projection, estimate_variational_bound
from certify.risk.interval import Interval, divide_intervals
from certify.risk.model import EUCLIDEAN_P, Model
from certify.risk.montecarlo import Simulation
from certify.sets import parse_set

# For p ≥ 2, the sharpened claim uses only the cells below this σ.
_LOW_SIGMA = 0.1
_VARIATIONAL_DEFINITION = "ε_{*}² = inf_{ε} [ε² + σ² w(εB₂ ∩ S)²/ε²], where S = (Θ − Θ)/2."
_GRID_METHOD = (
    "Widths get confidence limits on a grid of ε, and w/ε falls, which bounds the infimum "
    "between the grid's points."
)


def _check_noise_and_diameter_bounds(
    context: Context, region: str, draws: int, estimator: Projection | None = None
) -> Outcome:
    """Check ‖Π(θ + σξ) - θ‖² ≤ min(σ²‖ξ‖², diameter²) on every draw, in the set `region`."""
    constraint_set = parse_set(region)

    def compute_ratio(batch: ProblemBatch) -> Array:
        """Return ‖Δ‖² over min(σ²‖ξ‖², diameter²), for each problem in `batch`."""
        squared_error = compute_squared_norms(batch.compute_error())
        squared_noise = batch.sigma**2 * compute_squared_norms(batch.noise)
        bound = np.minimum(squared_noise, constraint_set.diameter**2)
        return batch.compute_ratio(squared_error, bound)

    return check_every_draw(
        context, constraint_set.project, constraint_set.dimension, draws, compute_ratio, estimator
    )


@lru_cache(1)  # The control needs the same limits again.
def _estimate_width_bound(
    region: str, sigma: float, simulation: Simulation, alpha: float
) -> Interval:
    """Return confidence limits for ε*² = inf [ε² + σ² w(εB₂ ∩ S)²/ε²], with S = (Θ - Θ)/2."""
    project = convex_sets.make_difference_projection(region, scale=0.5)
    d = parse_set(region).dimension
    return estimate_variational_bound(project, d, sigma, simulation, alpha)


def _compare_with_width_bound(
    context: Context, risk: Interval, region: str, sigma: float, draws: int, alpha: float
) -> Outcome:
    """Check `risk` ≤ constant·ε*², with the local width bound ε*² estimated at `alpha`."""
    width_bound = _estimate_width_bound(region, sigma, context.simulation(draws), alpha)
    return context.at_most(divide_intervals(risk, width_bound), infimum=list(width_bound))


def _check_risk_at_mean(
    context: Context,
    region: str,
    mean: str,
    sigma: float,
    draws: int,
    risk_function: convex_sets.MeanRiskFunction = convex_sets.measure_mle_risk,
) -> Outcome:
    """Check that the risk at the named `mean` is at most constant·ε*², the local width bound."""
    risk = risk_function(context, region, mean, sigma, draws)
    # Each width costs about ten projections a draw, at each ε of a grid.
    return _compare_with_width_bound(context, risk, region, sigma, draws // 4, context.alpha / 2)


def _iter_ball_cells(profile: Profile) -> Iterator[Cell]:
    """Yield convex l_p balls in 100 dimensions, at several noise levels."""
    exponents = [1.0, 1.1, 1.5, 2.0, 4.0, math.inf]
    for p in per_profile(profile, [1.0, 1.5, math.inf], exponents, exponents):
        for sigma in per_profile(profile, [0.2], [0.02, 0.2, 2.0], [0.002, 0.02, 0.2, 2.0, 20.0]):
            yield {"p": p, "d": 100, "sigma": sigma, "draws": per_profile(profile, 150, 300, 3000)}


def _iter_sharpened_cells(profile: Profile) -> Iterator[Cell]:
    """Return the ball cells in which the raw data or zero is well above the bound."""
    return (
        cell
        for cell in _iter_ball_cells(profile)
        if cell["p"] < EUCLIDEAN_P or cell["sigma"] < _LOW_SIGMA
    )


def _check_worst_case_risk(
    context: Context,
    p: float,
    d: int,
    sigma: float,
    draws: int,
    risk_function: WorstCaseRiskFunction = bound_mle_worst_case_risk,
) -> Outcome:
    """Check that the worst-case risk over the unit l_p ball is at most constant·ε*²."""
    risk = risk_function(Model(p, d, sigma))
    return _compare_with_width_bound(
        context, risk, f"ball:p={p},d={d}", sigma, draws, context.alpha
    )


SHARPENED_ID = "ball-worst-risk-below-local-width-sharp"

CLAIMS = (
    Claim(
        id="set-error-below-noise-and-diameter",
        title="The error is at most the noise, and at most the diameter",
        source="Aolaritei et al., Proposition 4",
        statement=(
            "‖Π(θ + σξ) − θ‖² ≤ min(σ²‖ξ‖², 4 rad(S)²) for every ξ, where S = (Θ − Θ)/2. "
            "Hence the worst-case risk is at most min(σ²d, 4 rad(S)²)."
        ),
        hypotheses=("θ lies in Θ",),
        conditions=convex_sets.SET_CONDITIONS,
        evidence="tested",
        quantity=pathwise.QUANTITY,
        method=pathwise.METHOD,
        cells=convex_sets.iter_pathwise_cells,
        check=_check_noise_and_diameter_bounds,
        control=pathwise.make_zero_control(_check_noise_and_diameter_bounds),
    ),
    Claim(
        id="set-risk-below-local-width",
        title="The local Gaussian width bounds the MLE's risk",
        source="Aolaritei et al., Proposition 4",
        statement=f"E‖Π(θ + σξ) − θ‖² ≤ 4ε_{{*}}². {_VARIATIONAL_DEFINITION}",
        conditions=convex_sets.SET_AND_MEAN_CONDITIONS,
        evidence="statistical",
        quantity="risk at θ over ε_{*}²",
        method=f"{_GRID_METHOD} One θ could refute a bound on the worst-case risk, "
        f"and cannot prove it.",
        cells=convex_sets.iter_risk_cells,
        check=_check_risk_at_mean,
        constant=Constant(paper=4),
        control=Control(
            controls.NAIVE_ESTIMATOR,
            partial(_check_risk_at_mean, risk_function=convex_sets.compute_naive_risk),
            SHARPENED_ID,
        ),
    ),
    *Claim(
        id="ball-worst-risk-below-local-width",
        title="The local Gaussian width bounds the worst-case risk over an ℓ_{p} ball",
        source="Aolaritei et al., Proposition 4",
        statement=f"The worst-case risk over the unit ball Θ is at most 4ε_{{*}}². "
        f"{_VARIATIONAL_DEFINITION}",
        conditions=(Condition("p ≥ 1", lambda p: p >= 1),),
        evidence="statistical",
        quantity="worst-case risk over ε_{*}²",
        method=(
            "A closed form, which does not use the proposition, bounds the risk at every θ. "
            f"{_GRID_METHOD}"
        ),
        cells=_iter_ball_cells,
        check=_check_worst_case_risk,
        constant=Constant(paper=4),
        control=Control(
            controls.NAIVE_ESTIMATOR,
            partial(_check_worst_case_risk, risk_function=controls.compute_naive_worst_case_risk),
            SHARPENED_ID,
        ),
    ).with_sharpened(
        1.25,
        title="Over an ℓ_{p} ball, the local width bounds the risk with 5/4 in place of 4",
        statement="In high dimension, the worst-case risk over the unit ball Θ is at most "
        f"(5/4)ε_{{*}}². {_VARIATIONAL_DEFINITION}",
        conditions=(Condition("p ≥ 1", lambda p: p >= 1), Condition("d ≥ 100", lambda d: d >= 100)),  # noqa: PLR2004
        cells=_iter_sharpened_cells,
    ),
)
