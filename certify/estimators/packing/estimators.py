"""The packing algorithms and a set's MLE as `Estimator`s, with their pathwise error bounds."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from certify.arguments import Array
from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.estimators.packing.lattice.bounds import WalkBounds
from certify.estimators.packing.scales import compute_required_covering_radius
from certify.estimators.packing.tree import PackingKind, PackingTree
from certify.estimators.packing.unbounded import SplitSample
from certify.sets import ConvexSet, Set
from certify.sets.probing import require_convex_set

# Each further axis makes a listed packing a hundred times more expensive.
_MAX_LISTED_DIMENSION = 2


@dataclass(frozen=True, kw_only=True)
class PackingEstimator(Estimator):
    """An `Estimator` that differs from `origin` only on `axes`, with a pathwise error bound.

    The error on those axes is at most slope·σ·χ + offset, or an average of such terms, where χ² has
    a chi-squared distribution.

    Attributes:
        origin: The point whose coordinates the estimate has outside `axes`.
        axes: The indices of the coordinates that the estimator reads and writes.
        on_axes: Maps rows of (y - origin)[axes] to rows of (estimate - origin)[axes].
        slope: The multiplier of σ·χ in the error bound.
        offset: The constant term of the error bound.
        freedom: The degrees of freedom of χ².
        is_bounded_at: Returns whether the error bound holds at a given mean and σ.
        bounds: For a walk on lattices, maps σ to sharper bounds; otherwise None.

    >>> from certify.sets import parse_set
    >>> estimator = packing_estimator(parse_set("ellipsoid:10,1x99"), sigma=1.0)
    >>> estimator.axes.tolist(), estimator.freedom
    ([0], 1)
    """

    origin: Array
    axes: NDArray[np.intp]
    on_axes: Callable[[Array], Array]
    slope: float
    offset: float
    freedom: int
    is_bounded_at: Callable[[Array, float], bool]
    bounds: Callable[[float], WalkBounds] | None = None


def set_mle(region: ConvexSet) -> Estimator:
    """Create the maximum likelihood estimator over a convex set: the projection onto it.

    Args:
        region: The convex set that contains the mean.

    Returns:
        The estimator, which is non-expansive.

    Raises:
        InputError: If `region` is not a convex set.

    >>> from certify.sets import parse_set
    >>> set_mle(parse_set("box:1,1")).apply(np.array([[3.0, -0.5]])).tolist()
    [[1.0, -0.5]]
    """
    constraint_set = require_convex_set(region)
    return Estimator(
        "mle", constraint_set.project, nonexpansive=True, reach=constraint_set.radius_bound
    )


def algorithm_1(tree: PackingTree) -> PackingEstimator:
    """Wrap Neykov's Algorithm 1 as an estimator whose risk can be measured.

    Args:
        tree: The packings and the stopping rule of the walk.

    Returns:
        The estimator. Its error bound holds at the means in the tree's set and within its
        `within` of the start.

    >>> from certify.sets import parse_set
    >>> estimator = algorithm_1(PackingTree(parse_set("box:1"), depth=3))
    >>> estimator.name, estimator.offset
    ('packing', 0.0625)
    """

    def is_bounded_at(mean: Array, _sigma: float) -> bool:
        """Return whether `mean` is in the part of the set that the tree covers."""
        return (
            tree.region.contains(mean) and float(np.linalg.norm(mean - tree.start)) <= tree.within
        )

    if tree.packings == "listed":
        slope = 1 + _compute_residual_factor(tree.c)
        bounds = None
    else:
        # On a lattice, the moves after the mean has left the ball add up to (c + 2)·δ.
        slope = (3 * tree.c + 4) / (tree.c - 2)
        bounds = tree.bounds
    return PackingEstimator(
        name="packing",
        apply=tree.estimate,
        reach=tree.radius_bound,
        origin=tree.origin,
        axes=tree.axes,
        on_axes=tree.estimate_on_axes,
        slope=slope,
        bounds=bounds,
        offset=tree.steps[-1].covering_radius,
        freedom=len(tree.axes),
        is_bounded_at=is_bounded_at,
    )


def algorithm_2(split: SplitSample) -> PackingEstimator:
    """Wrap Neykov's Algorithm 2, which aggregates walks on growing balls, as an estimator.

    Let A = (c + 6)/(c - 2), and let x₁ and x₂ be the errors of the two half samples. The largest
    ball contains the first half's projection, so the error of its walk is e ≤ (1 + A)·x₁ + δ. The
    error of the second walk is then at most (1 + A)·x₂ + A·e.

    Args:
        split: The set, the noise level and the options of the algorithm.

    Returns:
        The estimator. Its error bound holds at the means in the set, and only at the σ of `split`.

    >>> from certify.sets import parse_set
    >>> algorithm_2(SplitSample(parse_set("orthant:d=1"), sigma=1.0, splits=4)).name
    'packing-averaged'
    """
    factor = _compute_residual_factor(split.c)
    dimension = split.region.dimension
    return PackingEstimator(
        name="packing" if split.splits == 1 else "packing-averaged",
        apply=split.estimate,
        reach=split.region.radius_bound,
        origin=np.zeros(dimension),
        axes=np.arange(dimension),
        on_axes=split.estimate,
        slope=math.sqrt(2) * (1 + factor) * math.hypot(1, factor),
        offset=factor * compute_required_covering_radius(math.sqrt(2) * split.sigma, split.c),
        freedom=2 * dimension,
        is_bounded_at=lambda mean, sigma: sigma == split.sigma and split.region.contains(mean),
    )


def packing_estimator(region: ConvexSet, sigma: float, splits: int = 1) -> PackingEstimator:
    """Create the packing estimator for a known noise level.

    Args:
        region: The convex set that contains the mean.
        sigma: The standard deviation of the noise.
        splits: The number of sample splits over which Algorithm 2 is averaged.

    Returns:
        Algorithm 1, stopped at `sigma`, for a bounded set; Algorithm 2 for an unbounded one.

    Raises:
        InputError: If an argument is invalid, or `splits` is not 1 for a bounded set.

    >>> from certify.sets import parse_set
    >>> estimator = packing_estimator(parse_set("box:1"), sigma=0.01)
    >>> estimator.apply(np.array([[0.5]])).round(1).tolist()
    [[0.5]]
    """
    constraint_set = require_convex_set(region)
    packings = _select_fastest_packings(constraint_set)
    if math.isinf(constraint_set.diameter):
        return algorithm_2(SplitSample(constraint_set, sigma, splits=splits, packings=packings))
    if splits != 1:
        raise InputError(f"splits applies only to unbounded sets (Algorithm 2), got {splits}")
    return algorithm_1(PackingTree(constraint_set, sigma=sigma, packings=packings))


def packing_without_sigma(region: ConvexSet, tolerance: float) -> PackingEstimator:
    """Create Algorithm 1 as the paper states it, which does not use the noise level.

    Args:
        region: The bounded convex set that contains the mean.
        tolerance: The largest distance allowed from the estimate to the limit of the infinite walk.

    Returns:
        The estimator.

    Raises:
        InputError: If an argument is invalid, or `region` is unbounded.

    >>> from certify.sets import parse_set
    >>> estimator = packing_without_sigma(parse_set("box:1"), tolerance=1e-6)
    >>> estimator.apply(np.array([[0.3]])).round(5).tolist()
    [[0.3]]
    """
    constraint_set = require_convex_set(region)
    if math.isinf(constraint_set.diameter):
        raise InputError("without σ the packing estimator needs a bounded set, got diameter=inf")
    packings = _select_fastest_packings(constraint_set)
    tree = PackingTree(constraint_set, tolerance=tolerance, packings=packings)
    return replace(algorithm_1(tree), name="packing-no-sigma")


def _compute_residual_factor(c: float) -> float:
    """Return A = (c + 6)/(c - 2): the walk ends within A‖Y - μ‖ + δ of Y, for every μ in the set.

    While μ is in the ball, a step ends within ‖Y - μ‖ + δ of Y. The next ball excludes μ only if
    δ < 4‖Y - μ‖/(c - 2), and each later step adds at most its own δ, as it covers its centre.
    """
    return (c + 6) / (c - 2)


def _select_fastest_packings(constraint_set: Set) -> PackingKind:
    """Return the kind of packing that is faster in the dimension of `constraint_set`."""
    return "listed" if constraint_set.dimension <= _MAX_LISTED_DIMENSION else "lattice"
