"""Risks on a convex set: means to measure at, and limits that stay narrow at small σ."""

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.stats import chi

from certify.arguments import Array, require_alpha, validate_real
from certify.estimators.base import Estimator
from certify.estimators.packing import PackingEstimator
from certify.risk.interval import Interval
from certify.risk.measure import (
    MeasuredRisk,
    capped_risk,
    greatest_loss,
    losses,
    measure_risk,
    require_resolved,
)
from certify.risk.montecarlo import Simulation
from certify.sets import Body, ConvexSet, Set
from certify.sets.probing import require_convex_set, require_member
from certify.sets.protocol import as_vector


def hard_mean(region: ConvexSet, sigma: float) -> Array:
    """Return a mean at which risks tend to be large; `named_hard_mean` also describes it.

    Args:
        region: A convex set of vectors.
        sigma: The noise level.

    Returns:
        A point of `region`.

    Raises:
        InputError: `region` is not a convex set of vectors.

    >>> from certify.sets import parse_set
    >>> hard_mean(parse_set("box:3,1"), sigma=1.0).tolist()
    [3.0, 1.0]
    """
    _, mean = named_hard_mean(require_convex_set(region), sigma)
    return mean


def named_hard_mean(region: Set, sigma: float) -> tuple[str, Array]:
    """Return `(description, mean)` with high risk at noise level `sigma`.

    Args:
        region: A convex set of vectors.
        sigma: The noise level.

    Returns:
        The description that reports print, and a point of `region`.

    >>> from certify.sets import parse_set
    >>> description, mean = named_hard_mean(parse_set("orthant:d=2"), sigma=1.0)
    >>> description
    'deep in the cone'
    """
    if region.centered:
        origin, body = region.centered
        # The sum can round to a point outside a bound that is much smaller than `origin`.
        return "the set's farthest point", region.project(origin + body.farthest_point())
    if region.is_cone:
        return "deep in the cone", region.inner_point(5 * sigma)
    return region.hard_point(sigma)


def spread_of_means(region: Set, sigma: float) -> dict[str, Array]:
    """Return means from the middle of a set to its extremes.

    Args:
        region: A cone, or a box or weighted ball about 0.
        sigma: The noise level, which scales the distances from the boundary.

    Returns:
        The means, by name.

    >>> from certify.sets import parse_set
    >>> list(spread_of_means(parse_set("orthant:d=2"), sigma=1.0))
    ['apex', 'near the apex', 'deep inside']
    """
    if region.is_cone:
        depths = {"apex": 0.0, "near the apex": 1.0, "deep inside": 10.0}
        return {name: region.inner_point(depth * sigma) for name, depth in depths.items()}
    body = region.body
    tip = body.farthest_point()
    side = body.semi_axes / body.gauge(body.semi_axes)
    return {
        "tip": tip,
        "near the tip": tip * max(0.8, 1 - sigma / region.radius_bound),
        "halfway": tip / 2,
        "centre": 0 * tip,
        "side": side,
        "shoulder": (tip + side) / body.gauge(tip + side),
    }


def means_at_the_noise(body: Body, sigma: float, dropped: int) -> dict[str, Array]:
    """Return the center, the tip, and boundary means that are hard to distinguish from noise.

    The boundary means fill the longest axes with entries of σ or 3σ, as far as the set allows, or
    lie on the first axis that an estimator drops.

    Args:
        body: A box or a weighted ball about 0.
        sigma: The noise level.
        dropped: The index of the first dropped axis, in order of decreasing length.

    Returns:
        The means, by name.

    >>> from certify.sets import Box
    >>> means_at_the_noise(Box([3, 1]), sigma=0.5, dropped=1)["first dropped axis"].tolist()
    [0.0, 1.0]
    """
    order = body.longest_first
    tip = body.farthest_point()
    means = {"centre": 0 * tip, "tip": tip}
    for height in (1, 3):
        entries = np.minimum(height * sigma, body.semi_axes[order])
        used_budget = (
            np.cumsum((entries / body.semi_axes[order]) ** body.p) if body.p < math.inf else 0
        )
        mean = np.zeros(body.dimension)
        mean[order] = np.where(used_budget <= 1, entries, 0.0)
        means[f"entries of {height}σ"] = mean / body.gauge(mean)
    if dropped < body.dimension:
        means["first dropped axis"] = body.semi_axes * (np.arange(len(tip)) == order[dropped])
    return means


def measure_set_risk(
    estimator: Estimator,
    region: ConvexSet,
    mean: ArrayLike,
    sigma: float,
    simulation: Simulation,
    alpha: float,
) -> MeasuredRisk:
    """Estimate the risk at a mean in a set, using a packing estimator's pathwise bound.

    For a packing estimator the loss is capped at a value fixed beforehand, and the bound covers the
    excess. Only the coordinates that it reads are simulated: the loss in the others is constant.
    Any other estimator goes to `measure_risk`.

    Args:
        estimator: The estimator.
        region: A convex set of vectors.
        mean: A point of `region`.
        sigma: The noise level.
        simulation: The random stream and the number of draws.
        alpha: The greatest probability that the interval excludes the risk.

    Returns:
        The confidence interval and the sample mean.

    Raises:
        InputError: `mean` is not in `region`, or another argument is out of range.

    >>> from certify.estimators.packing import set_mle
    >>> from certify.risk.montecarlo import Stream
    >>> from certify.sets import parse_set
    >>> ray, simulation = parse_set("orthant:d=1"), Simulation(Stream(0), 1000)
    >>> low, high = measure_set_risk(set_mle(ray), ray, [0.0], 1.0, simulation, 1e-6).interval
    >>> low < 0.5 < high
    True
    """
    region = require_convex_set(region)
    mean = as_vector("mean", mean, region.dimension)
    sigma = validate_real("sigma", sigma)
    mean = require_member("mean", mean, region)
    if not (isinstance(estimator, PackingEstimator) and estimator.is_bounded_at(mean, sigma)):
        return measure_risk(estimator, mean, sigma, simulation, alpha)
    require_alpha(alpha)
    require_resolved(mean, sigma)
    reduced_estimator = Estimator(estimator.name, estimator.on_axes)
    offset = mean - estimator.origin
    reduced_mean = offset[estimator.axes]
    constant_loss = float(np.sum(np.delete(offset, estimator.axes) ** 2))
    margin_per_unit_cap = 7 * math.log(4 / alpha) / (3 * simulation.draws)
    choices = _list_pathwise_caps(estimator, sigma)
    if estimator.bounds:
        choices += estimator.bounds(sigma).list_loss_caps()
    if (max_loss := greatest_loss(estimator, mean)) < math.inf:
        choices.append((max_loss, 0.0))

    def compute_cap_cost(choice: tuple[float, float]) -> float:
        cap, excess_bound = choice
        return margin_per_unit_cap * cap + excess_bound

    cap, excess_bound = min(choices, key=compute_cap_cost)
    loss = partial(losses, reduced_estimator, reduced_mean, sigma)
    estimate, (low, high), excess = capped_risk(loss, len(reduced_mean), cap, simulation, alpha)
    # If the estimator violates its pathwise bound, the cap must not hide that.
    excess_bound = max(excess_bound, excess)
    return MeasuredRisk(
        Interval(constant_loss + low, constant_loss + high + excess_bound),
        constant_loss + estimate,
        "empirical Bernstein on the capped loss, with a pathwise bound beyond the cap",
    )


def _list_pathwise_caps(estimator: PackingEstimator, sigma: float) -> list[tuple[float, float]]:
    """Return pairs of a cap (aT + b)² and E((aχ + b)² - cap)₊, which bounds the mean excess loss.

    The error of `estimator` is at most aχ + b on every draw, and T runs over a grid.
    """
    a = estimator.slope * sigma
    b = estimator.offset
    degrees_of_freedom = estimator.freedom
    cutoffs = math.sqrt(degrees_of_freedom) + np.arange(0, 8, 0.125)
    caps = (a * cutoffs + b) ** 2
    # Weighting the distribution of χ by χ^j gives that of χ with j more degrees of freedom.
    excess_bounds = (
        a * a * degrees_of_freedom * chi.sf(cutoffs, degrees_of_freedom + 2)
        + 2 * a * b * chi.mean(degrees_of_freedom) * chi.sf(cutoffs, degrees_of_freedom + 1)
        + (b * b - caps) * chi.sf(cutoffs, degrees_of_freedom)
    )
    return list(zip(caps.tolist(), excess_bounds.tolist(), strict=True))
