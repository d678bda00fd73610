"""The convex sets on which the general claims run, and the cells that name them."""

from collections.abc import Callable, Iterator

import numpy as np

from certify.arguments import Array
from certify.claims.claim import Condition, Context, Profile, per_profile
from certify.estimators.packing import set_mle
from certify.record import Cell
from certify.risk.geometry.widths import Projection
from certify.risk.interval import Interval, enclose
from certify.risk.measure import measure_risk
from certify.risk.set_measure import spread_of_means
from certify.sets import WeightedLpBall, parse_set

# Called as (context, region, mean, sigma, draws).
type MeanRiskFunction = Callable[[Context, str, str, float, int], Interval]


def _is_cone_or_body(region: str) -> bool:
    """Return whether `region` names a cone or symmetric body of vectors, with a dimension."""
    constraint_set = parse_set(region)
    if constraint_set.ndim != 1 or not constraint_set.dimension:
        return False
    return bool(constraint_set.is_cone or constraint_set.body)


# The paper's claims hold for every closed convex set. These are the sets whose widths are known.
SET_CONDITIONS = (
    Condition("Θ is a convex cone or a symmetric convex body, with its d", _is_cone_or_body),
)
SET_AND_MEAN_CONDITIONS = (
    *SET_CONDITIONS,
    Condition(
        "θ is the cell's mean: a tip has the greatest norm, and deep inside is 10σ from the edge",
        lambda region, mean: mean in spread_of_means(parse_set(region), 1.0),
    ),
)

_QUICK_SET_NAMES = (
    "ball:p=1.5,d=20",
    "box:2,1,0.25x10",
    "ellipsoid:3,0.5x15",
    "weighted:p=4,2,0.5x5",
    "orthant:d=8",
    "monotone:d=12",
)
_EXTRA_SET_NAMES = (
    "box:1",
    "ball:p=1,d=60",
    "ball:p=1.1,d=50",
    "ball:p=2,d=2",
    "ball:p=6,d=20",
    "weighted:p=1,3,1x9",
    "weighted:p=1.5,2,1,0.1x4",
    "monotone:d=60",
)


def iter_pathwise_cells(profile: Profile) -> Iterator[Cell]:
    """Yield one cell for each set, for a claim that draws its own means and noise levels."""
    for set_name in _get_set_names(profile):
        yield {"region": set_name, "draws": per_profile(profile, 3000, 10_000, 100_000)}


def iter_risk_cells(profile: Profile) -> Iterator[Cell]:
    """Yield each set at a mean of high risk, and in the full profile at one of low risk too."""
    draws = per_profile(profile, 2000, 6000, 20_000)
    for set_name in _get_set_names(profile):
        is_cone = parse_set(set_name).is_cone
        hard_mean, easy_mean = ("deep inside", "apex") if is_cone else ("tip", "centre")
        means_and_sigmas = [(hard_mean, 0.25)]
        if profile == "full":
            means_and_sigmas += [(hard_mean, 0.01), (hard_mean, 2.0), (easy_mean, 0.25)]
        for mean, sigma in means_and_sigmas:
            yield {"region": set_name, "mean": mean, "sigma": sigma, "draws": draws}


def get_named_mean(region: str, mean: str, sigma: float) -> Array:
    """Return the point called `mean`, such as "tip", of the set named `region` at noise `sigma`."""
    return spread_of_means(parse_set(region), sigma)[mean]


def measure_mle_risk(
    context: Context, region: str, mean: str, sigma: float, draws: int
) -> Interval:
    """Return confidence limits, at `context.alpha / 2`, for the MLE's risk at a named mean."""
    theta = get_named_mean(region, mean, sigma)
    simulation = context.simulation(draws, "risk")
    estimator = set_mle(parse_set(region))
    return measure_risk(estimator, theta, sigma, simulation, context.alpha / 2).interval


def compute_naive_risk(
    context: Context, region: str, mean: str, sigma: float, draws: int
) -> Interval:
    """Return the larger of the risks of the raw data and of zero at a named mean.

    `context` and `draws` are unused: they make this a `MeanRiskFunction`.
    """
    theta = get_named_mean(region, mean, sigma)
    return enclose(max(len(theta) * sigma**2, float(theta @ theta)))


def make_difference_projection(set_name: str, scale: float = 1.0) -> Projection:
    """Return the projection onto scale·(Θ - Θ), where Θ is the set named `set_name`.

    That is the whole space for a cone, and 2·scale·Θ for a symmetric body.
    """
    constraint_set = parse_set(set_name)
    if constraint_set.is_cone:
        return np.copy
    body = constraint_set.body
    return WeightedLpBall(body.p, 2 * scale * body.semi_axes).project


def _get_set_names(profile: Profile) -> tuple[str, ...]:
    """Return one set of each kind for the quick `profile`, and more for the others."""
    return _QUICK_SET_NAMES + per_profile(profile, (), _EXTRA_SET_NAMES, _EXTRA_SET_NAMES)
