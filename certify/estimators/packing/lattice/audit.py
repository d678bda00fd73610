"""Tests the guarantees of a lattice step at random points."""

from typing import NamedTuple

import numpy as np

from certify.arguments import Array
from certify.estimators.packing.lattice.step import LatticeStep
from certify.estimators.packing.step import WalkCache
from certify.estimators.packing.tree import PackingTree


class LatticeAudit(NamedTuple):
    """Error ratios, each at most 1 for a correct step. Certificates store the field names.

    Attributes:
        gap: The largest distance from a sampled point of the set to its site, over δ.
        move: The longest move, over r + 2δ.
        slack: The largest amount by which a sampled point of the ball has a smaller squared
            distance to y than the chosen site, over ρ².
    """

    gap: float
    move: float
    slack: float


def audit_lattice_step(
    tree: PackingTree,
    step_number: int,
    centres: Array,
    y: Array,
    generator: np.random.Generator,
    move_fraction: float = 1.0,
) -> LatticeAudit:
    """Measure a lattice step's covering radius, move length and suboptimality at random points.

    Args:
        tree: The walk.
        step_number: The step, counted from 1.
        centres: The points of the walk before that step, one for each row of `y`.
        y: The observations, one a row.
        generator: The source of the sampled points.
        move_fraction: The factor on each move. A negative control passes a value other than 1.

    Returns:
        Each measured quantity over its proved bound, so at most 1 for a correct step.
    """
    step = tree.steps[step_number - 1]
    assert isinstance(step, LatticeStep)
    constraint_set = tree.region

    def restrict_to_axes(rows: Array) -> Array:
        """Return `rows` relative to the tree's origin, on the axes of the step."""
        return np.ascontiguousarray((rows - tree.origin)[:, step.axes])

    # Sample points of the set with from one to all of their entries large.
    densities = np.geomspace(1 / constraint_set.dimension, 1, len(y))[:, None]
    signs = np.sign(y - tree.origin) * (generator.random(y.shape) <= densities)
    samples = constraint_set.project(tree.origin + tree.diameter * signs)
    centres = restrict_to_axes(centres)
    y = restrict_to_axes(y)
    samples_on_axes = restrict_to_axes(samples)
    samples_off_axes = np.delete(samples - tree.origin, step.axes, axis=1)
    sample_sites = step.round_to_lattice(step.project_relaxed(samples_on_axes), y)
    squared_gaps = np.sum((sample_sites - samples_on_axes) ** 2, axis=1)
    squared_gaps += np.sum(samples_off_axes**2, axis=1)

    sites = centres + move_fraction * (step.choose_sites(centres, y, WalkCache()) - centres)
    return LatticeAudit(
        gap=float(squared_gaps.max() ** 0.5 / step.covering_radius),
        move=float(np.linalg.norm(sites - centres, axis=1).max() / step.plan.max_move),
        slack=float(_measure_suboptimality(step, centres, sites, y) / step.plan.rounding_error**2),
    )


def _measure_suboptimality(step: LatticeStep, centres: Array, sites: Array, y: Array) -> float:
    """Return the largest ‖site - y‖² - ‖x - y‖² over sampled x, or 0 if none is positive.

    Each x is in the relaxed set of `step`, and within r + δ of its row of `centres`.
    """
    max_improvement = 0.0
    for t in np.geomspace(1e-3, 1, 12):
        for start in (sites, centres):
            x = step.project_relaxed(start + t * (y - start))
            is_in_ball = np.linalg.norm(x - centres, axis=1) <= step.radius + step.covering_radius
            improvements = np.sum((x - sites) * (2 * y - sites - x), axis=1)
            max_improvement = max(max_improvement, improvements.max(initial=0, where=is_in_ball))
    return max_improvement
