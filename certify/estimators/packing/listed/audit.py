"""Tests the guarantees of a listed packing, with code independent of its construction."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.spatial import KDTree

from certify.arguments import Array
from certify.estimators.packing.listed.plan import ROUNDING_FRACTION
from certify.estimators.packing.tree import PackingTree


@dataclass(frozen=True)
class PackingAudit:
    """The size of a packing and its error ratios, each at most 1 for a correct packing.

    Attributes:
        point_count: The number of points.
        separation_ratio: The guaranteed separation over the least distance between two points.
        covering_ratio: The largest distance from a sampled point of the set to the packing, over δ.
        feasibility_ratio: The largest distance by which a point is outside the set or the ball,
            over the fraction of δ that is reserved for rounding.
    """

    point_count: int
    separation_ratio: float
    covering_ratio: float
    feasibility_ratio: float

    @property
    def max_ratio(self) -> float:
        """The largest of the three error ratios."""
        return max(self.separation_ratio, self.covering_ratio, self.feasibility_ratio)


def audit_packing(
    tree: PackingTree,
    step_number: int,
    centre: Array,
    generator: np.random.Generator,
    sample_count: int = 2000,
    omitted_fraction: float = 0.0,
) -> PackingAudit:
    """Check every point and pair of a listed packing, and its covering radius at random points.

    Args:
        tree: The walk.
        step_number: The step, counted from 1.
        centre: The centre of the packing.
        generator: The source of the random points.
        sample_count: The number of random points.
        omitted_fraction: The fraction of the packing that is removed first, as a negative control.

    Returns:
        The number of points, and the separation, covering and feasibility error ratios.
    """
    step = tree.steps[step_number - 1]
    points = tree.packing(step_number, centre)
    points = points[int(omitted_fraction * len(points)) :]
    search_tree = KDTree(points)

    # The samples fill the ball along the packed axes, and are dense at its boundary and the set's.
    offsets = generator.standard_normal((sample_count, len(centre)))
    offsets *= step.radius * generator.uniform(0, 1, (sample_count, 1))
    offsets[:, np.ptp(points, axis=0) == 0] /= np.sqrt(len(centre))
    offsets = tree.region.project(centre + offsets) - centre
    offsets *= step.radius / np.maximum(step.radius, np.linalg.norm(offsets, axis=1, keepdims=True))
    sample_distances, _ = search_tree.query(centre + offsets)

    max_violation = max(
        np.linalg.norm(tree.region.project(points) - points, axis=1).max(),
        np.linalg.norm(points - centre, axis=1).max() - step.radius,
    )
    rounding_tolerance = ROUNDING_FRACTION * step.covering_radius
    # The nearest neighbour of each point is itself, so take the second nearest.
    neighbour_distances, _ = search_tree.query(points, k=[2])
    min_distance = neighbour_distances.min() + ROUNDING_FRACTION * rounding_tolerance
    return PackingAudit(
        point_count=len(points),
        separation_ratio=float(tree.separation * step.covering_radius / min_distance),
        covering_ratio=float(sample_distances.max() / step.covering_radius),
        feasibility_ratio=float(max_violation / rounding_tolerance),
    )
