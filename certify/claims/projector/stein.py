"""Stein's unbiased risk estimate, as a check of the divergence and of the Monte Carlo engine."""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from certify.arguments import Array
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.estimators.base import Estimator
from certify.record import Cell, Outcome
from certify.risk.interval import Interval
from certify.risk.measure import measure_risk
from certify.risk.montecarlo import Simulation, limits
from certify.sets import parse_set

_SET_NAMES = (
    "ball:p=1.5",
    "simplex:total=1",
    "ball:p=1",
    "ball:p=2",
    "ball:p=4",
    "ball:p=inf",
    "monotone",
    "soc",
)


def _iter_cells(profile: Profile) -> Iterator[Cell]:
    draws = per_profile(profile, 150_000, 300_000, 3_000_000)
    for region in _SET_NAMES[: per_profile(profile, 2, 8, 8)]:
        yield {"region": region, "d": 6, "sigma": 0.1, "draws": draws}


@lru_cache(1)  # The control needs the same limits.
def _compute_limits(
    region: str, d: int, sigma: float, simulation: Simulation, alpha: float
) -> tuple[Interval, Interval, Interval]:
    """Return limits on the risk, and from other draws on the mean residual² and divergence."""
    constraint_set = parse_set(region)
    theta = constraint_set.project(np.linspace(0, 1.2, d))
    estimator = Estimator("mle", constraint_set.project, nonexpansive=True)
    independent_simulation = Simulation(simulation.stream.child("risk"), simulation.draws)

    def compute_terms(noise: Array) -> Array:
        """Return the squared residual and the divergence for each row of `noise`."""
        y = theta + sigma * noise
        solution = constraint_set.solve(y)
        return np.column_stack([np.square(y - solution.x).sum(axis=1), solution.divergence])

    residual, divergence = simulation.samples(compute_terms, d)
    return (
        measure_risk(estimator, theta, sigma, independent_simulation, alpha / 3).interval,
        limits.compute_lipschitz_square_limits(residual, sigma, alpha / 3),
        limits.compute_bernstein_limits(divergence, 0, d, alpha / 3),
    )


def _check_unbiasedness(
    context: Context, region: str, d: int, sigma: float, draws: int, excess: float = 0.0
) -> Outcome:
    """Compare Stein's estimate, with `excess` added to the divergence, with the sampled risk."""
    risk, residual, divergence = _compute_limits(
        region, d, sigma, context.simulation(draws), context.alpha
    )
    low, high = (
        square + sigma**2 * (2 * (trace + excess) - d)
        for square, trace in zip(residual, divergence, strict=True)
    )
    gap = Interval(
        max(0.0, low - risk.high, risk.low - high), max(high - risk.low, risk.high - low)
    )
    return context.at_most(gap, risk, risk=list(risk), estimate=[low, high])


UNBIASED = Claim(
    id="stein-estimate-unbiased",
    group="projector",
    title="The mean of Stein's risk estimate is the risk",
    source="Stein's identity for the normal law",
    statement="For Y = θ + σξ, E[‖Π(Y) − Y‖² + σ²(2 div Π(Y) − d)] = E‖Π(Y) − θ‖². Sampling cannot "
    "show an equality, so the two sides are held to within a tenth of the risk. That "
    "constant is ours.",
    hypotheses=("θ is the projection of d evenly spaced values from 0 to 1.2",),
    conditions=(Condition("the set is convex", lambda region: parse_set(region).is_convex),),
    evidence="statistical",
    quantity="distance between the two sides",
    method="The left side never sees θ, and takes the divergence from `solve`. The right side is "
    "the Monte Carlo engine's, on other draws. The distance to a convex set is 1-Lipschitz and the "
    "divergence lies in [0, d], so each term has finite-sample limits.",
    cells=_iter_cells,
    check=_check_unbiasedness,
    constant=Constant(ours=0.1),
    control=Control(
        "a divergence that is too large by 1", partial(_check_unbiasedness, excess=1.0)
    ),
)
