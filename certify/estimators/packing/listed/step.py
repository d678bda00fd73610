"""One step of the walk, among packings that are built when a draw first reaches them."""

import math

import numpy as np

from certify.arguments import Array
from certify.errors import InputError
from certify.estimators.packing.listed.build import ConfiningBall, Packer, build_interior_packing
from certify.estimators.packing.listed.cache import PackingCache
from certify.estimators.packing.listed.plan import ROUNDING_FRACTION, ListedStepPlan
from certify.estimators.packing.step import WalkCache
from certify.sets import Set
lazy from certify.estimators.packing.listed.kernels import find_nearest_points


class ListedStep:
    """A `PackingStep` whose packings are built point by point.

    Args:
        constraint_set: The convex set.
        plan: The radius and the net of the step.
        start: The first point of the walk.
        within: Only the part of the set within this distance of `start` is packed.
        cache: The packings that the steps of this tree have built.

    Raises:
        InputError: If the net is too large.
    """

    def __init__(
        self,
        constraint_set: Set,
        plan: ListedStepPlan,
        start: Array,
        within: float,
        cache: PackingCache,
    ) -> None:
        plan.validate_size()
        self.radius = plan.radius
        self.covering_radius = plan.covering_radius
        self.axes = np.arange(constraint_set.dimension)
        section = constraint_set
        if body := constraint_set.body:
            self.axes = np.sort(body.longest_first[: plan.net.dimension])
            section = body.section(self.axes) if len(self.axes) < body.dimension else body
        confining_ball = ConfiningBall(start[self.axes], within) if within < math.inf else None
        self._plan = plan
        self._section = section
        self._packer = Packer(section, plan, confining_ball)
        self._cache = cache

    def choose_points(self, centres: Array, y: Array, walk_cache: WalkCache) -> Array:
        """Return for each row of `y` the nearest point of the packing around its centre.

        A tie goes to the lexicographically first point. `walk_cache` is not used.
        """
        offsets = self._find_nearest_offsets(centres, (y - centres) / self.covering_radius)
        # The projection only undoes rounding, which could leave the set by an ulp.
        return self._section.project(centres + self.covering_radius * offsets)

    def list_points(self, centre: Array) -> Array:
        """Return the packing around `centre`, or raise InputError if that is outside the set."""
        centres = np.ascontiguousarray(centre[None])
        violation = abs(self._section.project(centres) - centres).max()
        if violation > ROUNDING_FRACTION * self.covering_radius:
            raise InputError(f"centre must be a point of the set, but is {violation:.3g} outside")
        if self._packer.is_interior(centres)[0]:
            offsets = build_interior_packing(self._plan.net)
        else:
            offsets = next(self._packer.iter_packings(centres))
        return self._section.project(centres + self.covering_radius * offsets)

    def _find_nearest_offsets(self, centres: Array, targets: Array) -> Array:
        """Return for each row of `targets` the nearest point of the packing around its centre.

        The targets and the results are offsets from `centres`, in units of δ. Rows with equal
        centres form a group, whose packing is built or looked up once.
        """
        nearest = np.empty_like(targets)
        order = np.lexsort(centres.T)
        changes = np.flatnonzero(np.diff(centres[order], axis=0).any(axis=1)) + 1
        boundaries = np.concatenate([[0], changes, [len(order)]])
        group_centres = centres[order[boundaries[:-1]]]

        is_interior = self._packer.is_interior(group_centres)
        if is_interior.any():
            rows = order[np.repeat(is_interior, np.diff(boundaries))]
            find_nearest_points(build_interior_packing(self._plan.net), targets, rows, nearest)

        starts = boundaries.tolist()
        cached_packings = self._cache.packings_by_step[self._plan.number - 1]
        uncached_groups = []
        for group in np.flatnonzero(~is_interior).tolist():
            packing = cached_packings.get(group_centres[group].tobytes())
            if packing is None:
                uncached_groups.append(group)
            else:
                rows = order[starts[group] : starts[group + 1]]
                find_nearest_points(packing, targets, rows, nearest)

        cache_has_space = True
        new_packings = self._packer.iter_packings(group_centres[uncached_groups])
        for group, packing in zip(uncached_groups, new_packings, strict=True):
            find_nearest_points(packing, targets, order[starts[group] : starts[group + 1]], nearest)
            if cache_has_space:
                key = group_centres[group].tobytes()
                cache_has_space = self._cache.try_store(self._plan.number, key, packing)
        return nearest
