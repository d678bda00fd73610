"""One step of the walk: project onto the relaxed set within the ball, and round to the lattice."""

from functools import cache

import numpy as np

from certify.arguments import Array
from certify.errors import InputError
from certify.estimators.packing.lattice.plan import LatticePlanner, LatticeStepPlan
from certify.estimators.packing.norms import compute_norms
from certify.estimators.packing.step import Axes, WalkCache
from certify.sets import LpBall, Set
lazy from certify.estimators.packing.lattice.rounding import round_towards_data

# Each iteration removes a tenth or more of the bracket on log t. Its width starts below 700, and
# 1/c² suffices.
_MAX_ITERATIONS = 200


class LatticeStep:
    """A `PackingStep` whose packings are the sites of a lattice.

    Args:
        plan: The radii, the relaxed set and the lattice.
        axes: The coordinates that the step reads and writes, the dense ones first.
        section: The section of the constraint set on `axes`.
        dense_section: Its section on the dense axes.
    """

    def __init__(self, plan: LatticeStepPlan, axes: Axes, section: Set, dense_section: Set) -> None:
        self.plan = plan
        self.radius = plan.radius
        self.covering_radius = plan.covering_radius
        self.axes = axes
        self._section = section
        self._dense_section = dense_section

    def choose_points(self, centres: Array, y: Array, walk_cache: WalkCache) -> Array:
        """Return the next point of each walk: its chosen site, projected onto the set."""
        return self._section.project(self.choose_sites(centres, y, walk_cache))

    def list_points(self, centre: Array) -> Array:
        """Raise InputError: a lattice packing is too large to list."""
        raise InputError("lattice packings are never listed; pass packings='listed'")

    def choose_sites(self, centres: Array, y: Array, walk_cache: WalkCache) -> Array:
        """Return for each row of `y` a lattice site that is approximately nearest to it.

        The site is within r + 2δ of its row of `centres`. Its squared distance to y is within ρ² of
        the minimum over the points of the relaxed set within r + δ of that centre.
        """
        key = (self.plan.relaxation, len(self.axes))
        if key not in walk_cache.projections:
            walk_cache.projections[key] = self.project_relaxed(y)
        points = walk_cache.projections[key]
        distances = compute_norms(points - centres)
        is_too_far = distances > self.plan.max_move - self.plan.rounding_error
        if is_too_far.any():
            if walk_cache.search_scales is None:
                walk_cache.search_scales = np.ones(len(y))
            scales = walk_cache.search_scales
            points = points.copy()
            points[is_too_far], scales[is_too_far] = self._project_into_shell(
                centres[is_too_far], y[is_too_far], distances[is_too_far], scales[is_too_far]
            )
        return self.round_to_lattice(points, y)

    def project_relaxed(self, rows: Array) -> Array:
        """Project `rows` onto the relaxed set of this step."""
        relaxation = self.plan.relaxation
        if not relaxation.approximation_error:
            return self._section.project(rows)
        dense_count = relaxation.dense_count
        projections = np.zeros_like(rows)
        if dense_count:
            projections[:, :dense_count] = self._dense_section.project(rows[:, :dense_count])
        if relaxation.sparse_count:
            l1_ball = LpBall(1, radius=relaxation.l1_radius)
            projections[:, dense_count:] = l1_ball.project(rows[:, dense_count:])
        return projections

    def round_to_lattice(self, points: Array, y: Array) -> Array:
        """Round the `points` of the relaxed set towards `y`, to sites within ρ of them."""
        spacings = self.plan.spacings
        sites: Array = round_towards_data(
            points,
            np.ascontiguousarray(y),
            self.plan.relaxation.dense_count,
            spacings.dense,
            spacings.sparse,
        )
        return sites

    def _project_into_shell(
        self, centres: Array, y: Array, distances: Array, scales: Array
    ) -> tuple[Array, Array]:
        """Find t in (0, 1] that puts the relaxed projection of centre + t·(y - centre) in a shell.

        The shell about each centre has the radii r + δ and r + 2δ - ρ. Such a projection is the
        nearest to y of all points of the relaxed set that are as near to the centre
        (docs/proofs/lattice-packings.md). The method is safeguarded regula falsi on log t, which
        terminates for each row once its projection is in the shell.

        Args:
            centres: The current points, one a row.
            y: The observations, one a row.
            distances: The distances from the centres at t = 1, which are beyond the shell.
            scales: Starting values for t·‖y - centre‖ over the shell's mean radius. That ratio
                changes little from step to step.

        Returns:
            The projections, and the final `scales`.

        Raises:
            InputError: If the search does not converge, which means an inaccurate projection.
        """
        inner_radius = self.radius + self.covering_radius
        outer_radius = self.plan.max_move - self.plan.rounding_error
        target_radius = (inner_radius + outer_radius) / 2
        directions = y - centres
        log_t_at_unit_scale = np.log(target_radius / compute_norms(directions))
        # A bracket on log t, and log(distance / target_radius) at each end, or an estimate of it.
        lower = log_t_at_unit_scale + np.log(self.radius / target_radius)
        upper = np.zeros(len(y))
        lower_residuals = lower - log_t_at_unit_scale
        upper_residuals = np.log(distances / target_radius)
        log_t = np.minimum(log_t_at_unit_scale + np.log(scales), 0)
        active = np.arange(len(y))
        projections = np.empty_like(y)
        for _ in range(_MAX_ITERATIONS):
            points = self.project_relaxed(centres + np.exp(log_t[active])[:, None] * directions)
            projections[active] = points
            distances = compute_norms(points - centres)
            is_outside = (distances < inner_radius) | (distances > outer_radius)
            if not is_outside.any():
                return projections, np.exp(log_t - log_t_at_unit_scale)
            active = active[is_outside]
            centres = centres[is_outside]
            directions = directions[is_outside]
            residuals = np.log(np.maximum(distances[is_outside] / target_radius, 1e-3))
            too_near = active[residuals < 0]
            lower[too_near] = log_t[too_near]
            lower_residuals[too_near] = residuals[residuals < 0]
            too_far = active[residuals > 0]
            upper[too_far] = log_t[too_far]
            upper_residuals[too_far] = residuals[residuals > 0]
            fraction = lower_residuals[active] / (lower_residuals[active] - upper_residuals[active])
            fraction = np.clip(fraction, 0.1, 0.9)
            log_t[active] = lower[active] + fraction * (upper[active] - lower[active])
        raise InputError(f"region.project is not accurate to δ = {self.covering_radius:.3g}")


def make_lattice_steps(planner: LatticePlanner, plans: list[LatticeStepPlan]) -> list[LatticeStep]:
    """Return the steps of `plans`, each on as many longest axes as it or an earlier one needs."""
    constraint_set = planner.constraint_set
    body = planner.body
    all_axes = np.arange(constraint_set.dimension)
    sorted_axes = body.longest_first if body else all_axes

    @cache
    def get_section(axis_count: int) -> Set:
        """Return the set's section on its `axis_count` longest axes, or else the set itself."""
        axes = sorted_axes[:axis_count]
        if not body or not axis_count or np.array_equal(axes, all_axes):
            return constraint_set
        section: Set = body.section(axes)
        return section

    steps = []
    axis_count = 1
    for plan in plans:
        dense_count = plan.relaxation.dense_count
        axis_count = max(axis_count, dense_count + plan.relaxation.sparse_count)
        axes = sorted_axes[:axis_count]
        steps.append(LatticeStep(plan, axes, get_section(axis_count), get_section(dense_count)))
    return steps
