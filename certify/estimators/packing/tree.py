"""Neykov's Algorithm 1: walk down a tree of packings, always to the point nearest the data."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from certify.arguments import Array, require_choice, validate_real
from certify.errors import InputError
from certify.estimators.packing.lattice.bounds import WalkBounds, plan_steps_for_noise
from certify.estimators.packing.lattice.plan import LatticePlanner, LatticeStepPlan
from certify.estimators.packing.lattice.step import make_lattice_steps
from certify.estimators.packing.listed.cache import PackingCache
from certify.estimators.packing.listed.plan import plan_listed_steps
from certify.estimators.packing.listed.step import ListedStep
from certify.estimators.packing.scales import (
    DepthRange,
    compute_depth_for_tolerance,
    compute_depths_for_noise,
    validate_covering_radius,
)
from certify.estimators.packing.step import Axes, PackingStep, WalkCache
from certify.sets import ConvexSet
from certify.sets.probing import require_convex_set
from certify.sets.protocol import MAX_COORDINATE, as_rows, as_vector

CACHE_BYTES = 2**26
PackingKind = Literal["auto", "listed", "lattice"]

_BLOCK_ENTRIES = 2**16  # A block's few arrays stay in the processor's cache from step to step.
_C_LOWER_BOUND = 2  # The error bounds divide by c - 2.
_MIN_SEPARATION = 0.5
_MAX_SEPARATION = 0.99


@dataclass(frozen=True)
class _StoppingRule:
    """When the walk stops. Exactly one field is not None; `PackingTree` describes them."""

    tolerance: float | None
    sigma: float | None
    depth: int | None

    def __post_init__(self) -> None:
        for name, value in {"sigma": self.sigma, "tolerance": self.tolerance}.items():
            if value is not None:
                validate_real(name, value, 1 / MAX_COORDINATE, MAX_COORDINATE)
        depth = self.depth
        is_valid_depth = depth is None or (isinstance(depth, int | Integral) and depth >= 1)
        rule_count = sum(value is not None for value in (self.tolerance, self.sigma, depth))
        if rule_count != 1 or not is_valid_depth:
            raise InputError(
                "pass exactly one of tolerance, sigma and an integer depth of 1 or more, got "
                f"tolerance={self.tolerance}, sigma={self.sigma}, depth={depth!r}"
            )


class PackingTree:
    """Neykov's Algorithm 1, for a bounded convex set.

    Each step covers the part of the set in a ball about the current point, at the covering radius
    δ = radius/c, and moves to the packing point nearest to the observation. The first radius is the
    diameter, and each later one is half the previous one. Exactly one of `tolerance`, `sigma` and
    `depth` says when to stop.

    Args:
        region: The convex set that contains the mean.
        tolerance: Stop within this distance of the limit of the paper's infinite walk, using no σ.
        sigma: Stop at the depth that suits this noise level.
        depth: Stop after this number of steps.
        c: The ratio of a ball's radius to its covering radius. It must exceed 2.
        packings: "listed" builds packings point by point, and "lattice" uses the sites of a
            lattice without listing them. "auto" lists them where that is affordable.
        separation: The least distance between the points of a listed packing, in units of δ, from
            0.5 to 0.99.
        within: If given, only means within this distance of the set's anchor are supported.
        cache_bytes: The memory limit for cached listed packings.

    Attributes:
        origin: The centre of a box or a ball, and otherwise 0. The steps work relative to it.
        start: Υ_1, the first point of the walk.
        steps: The steps of the walk, in order.
        axes: The indices of the coordinates that the estimate depends on. In the others, the
            estimate equals `origin`.

    Raises:
        InputError: If an argument is invalid, the diameter is 0 or infinite, float64 cannot resolve
            the last δ, or listed packings would be too large.

    >>> from certify.sets import parse_set
    >>> tree = PackingTree(parse_set("sobolev:smoothness=1,d=1000"), sigma=0.01)
    >>> tree.packings, len(tree.axes)
    ('lattice', 28)
    """

    def __init__(
        self,
        region: ConvexSet,
        *,
        tolerance: float | None = None,
        sigma: float | None = None,
        depth: int | None = None,
        c: float = 8.0,
        packings: PackingKind = "auto",
        separation: float = 0.5,
        within: float | None = None,
        cache_bytes: int = CACHE_BYTES,
    ) -> None:
        _validate_options(c, separation, packings, within)
        stopping_rule = _StoppingRule(tolerance, sigma, depth)
        self.region = require_convex_set(region)
        self.c = float(c)
        self.separation = float(separation)
        self.within = math.inf if within is None else float(within)
        self.diameter = min(self.region.diameter, 2 * self.within)
        if not 0 < self.diameter < math.inf:
            raise InputError(
                f"Algorithm 1 needs a finite diameter above 0, got {self.diameter}; "
                "SplitSample takes any"
            )

        self.origin = np.zeros(self.region.dimension)
        self._centred_set = self.region
        if within is None and self.region.centered:
            self.origin, self._centred_set = self.region.centered
        self._centred_start = self._centred_set.anchor
        self.start = self.origin + self._centred_start
        # Lattice moves add up to less than four first radii, whatever c is.
        max_norm = float(np.linalg.norm(self.start)) + 4 * self.diameter
        self.radius_bound = min(self.region.radius_bound, max_norm)

        self.packings: PackingKind
        self.steps: Sequence[PackingStep]
        self._lattice_plans: list[LatticeStepPlan] = []
        if listed_steps := self._try_listed_steps(packings, stopping_rule, cache_bytes):
            self.packings = "listed"
            self.steps = listed_steps
        else:
            planner = LatticePlanner(self._centred_set, self.c, self._is_confined)
            self._lattice_plans = self._plan_lattice_steps(planner, stopping_rule)
            self.packings = "lattice"
            self.steps = make_lattice_steps(planner, self._lattice_plans)

        self.axes = self.steps[-1].axes
        column_of_axis = np.empty(self.region.dimension, np.intp)
        column_of_axis[self.axes] = np.arange(len(self.axes))
        self._step_columns = [_make_indexer(column_of_axis[step.axes]) for step in self.steps]

    def estimate(self, y: ArrayLike) -> Array:
        """Run Algorithm 1.

        Args:
            y: Observations along the last axis.

        Returns:
            The estimates, in the shape of `y`.

        Raises:
            InputError: If `y` is not an array of finite vectors of the set's dimension.
        """
        rows = as_rows(y, self.region.dimension)
        axes = _make_indexer(self.axes)
        estimates = np.tile(self.origin, (len(rows), 1))
        estimates[:, axes] += self.estimate_on_axes(rows[:, axes] - self.origin[axes])
        return estimates.reshape(np.shape(y))

    def estimate_on_axes(self, rows: Array) -> Array:
        """Run Algorithm 1 on only the coordinates that it depends on.

        Args:
            rows: (y - origin)[axes] for each observation y.

        Returns:
            (estimate - origin)[axes] for each row.
        """
        estimates = np.empty(rows.shape)
        block_size = max(1, _BLOCK_ENTRIES // len(self.axes))
        for start in range(0, len(rows), block_size):
            block = slice(start, start + block_size)
            *_, final_points = self._iter_walk(rows[block])
            estimates[block] = final_points
        return estimates

    def path(self, y: ArrayLike) -> Array:
        """Run Algorithm 1, and record every point of the walk.

        Args:
            y: Observations along the last axis.

        Returns:
            The start Υ_1 and the point after each step, stacked along a new first axis.

        Raises:
            InputError: If `y` is not an array of finite vectors of the set's dimension.
        """
        rows = as_rows(y, self.region.dimension) - self.origin
        points = np.tile(self.origin, (len(self.steps) + 1, len(rows), 1))
        if len(rows):
            for index, current in enumerate(self._iter_walk(rows[:, self.axes])):
                points[index][:, self.axes] += current
        return points.reshape(len(points), *np.shape(y))

    def packing(self, number: int, centre: ArrayLike) -> Array:
        """List the points among which one step chooses.

        Args:
            number: The step, counted from 1.
            centre: The point of the walk before that step.

        Returns:
            The packing, one point a row.

        Raises:
            InputError: If an argument is invalid, or the packings are lattices.
        """
        if not (isinstance(number, int | Integral) and 1 <= number <= len(self.steps)):
            raise InputError(f"number must be a step from 1 to {len(self.steps)}, got {number}")
        step = self.steps[number - 1]
        relative_centre = as_vector("centre", centre, self.region.dimension) - self.origin
        if len(invalid_axes := np.setdiff1d(np.flatnonzero(relative_centre), step.axes)):
            index = invalid_axes[0]
            raise InputError(
                f"centre[{index}] must be {self.origin[index]}, since step {number} does not move "
                f"along that axis, got {self.origin[index] + relative_centre[index]}"
            )
        relative_points = step.list_points(relative_centre[step.axes])
        points = np.tile(self.origin, (len(relative_points), 1))
        points[:, step.axes] += relative_points
        return points

    def bounds(self, sigma: float, endless: bool = False) -> WalkBounds:
        """Bound the error of a walk on lattices, by proof and at every mean.

        Args:
            sigma: The standard deviation of the noise.
            endless: Whether to bound the limit of the infinite walk, rather than its last step.

        Returns:
            The bounds, whose `ceiling()` is an upper bound on the risk.

        Raises:
            InputError: If `sigma` is invalid, or the packings are listed.
        """
        if not self._lattice_plans:
            raise InputError(
                f"bounds are proved only for packings='lattice', got {self.packings!r}"
            )
        sigma = validate_real("sigma", sigma)
        return WalkBounds(self._lattice_plans, sigma, endless, self._is_confined)

    @property
    def _is_confined(self) -> bool:
        """Whether `within` restricts the walk to a ball that need not contain the whole set."""
        return self.within < math.inf

    def _iter_walk(self, rows: Array) -> Iterator[Array]:
        """Yield Υ_1, Υ_2, … for the observations `rows`, in one array that each step overwrites.

        Both are relative to `origin` and restricted to `axes`.
        """
        current = np.tile(self._centred_start[self.axes], (len(rows), 1))
        walk_cache = WalkCache()
        yield current
        for step, columns in zip(self.steps, self._step_columns, strict=True):
            centres = np.ascontiguousarray(current[:, columns])
            y = np.ascontiguousarray(rows[:, columns])
            current[:, columns] = step.choose_points(centres, y, walk_cache)
            yield current

    def _try_listed_steps(
        self, packings: PackingKind, stopping_rule: _StoppingRule, cache_bytes: int
    ) -> list[ListedStep] | None:
        """Return steps on listed packings, or None if lattices are requested or are necessary."""
        if packings == "lattice":
            return None
        depths = self._compute_depths(stopping_rule, first_move=self.diameter)
        plans = plan_listed_steps(self._centred_set, self.diameter, self.c, self.separation, depths)
        if packings == "auto" and not plans[-1].net.is_within_size_limit:
            return None
        cache = PackingCache(len(plans), cache_bytes)
        return [
            ListedStep(self._centred_set, plan, self._centred_start, self.within, cache)
            for plan in plans
        ]

    def _plan_lattice_steps(
        self, planner: LatticePlanner, stopping_rule: _StoppingRule
    ) -> list[LatticeStepPlan]:
        """Return the plans of the lattice steps up to where `stopping_rule` ends the walk."""
        depths = self._compute_depths(stopping_rule, first_move=self.diameter * (1 + 2 / self.c))
        if stopping_rule.sigma and not self._is_confined:
            return plan_steps_for_noise(planner, self.diameter, stopping_rule.sigma)
        return planner.plan_steps(self.diameter, depths.preferred)

    def _compute_depths(self, stopping_rule: _StoppingRule, first_move: float) -> DepthRange:
        """Return the required and the preferred number of steps under `stopping_rule`.

        The two differ only for a rule with `sigma`. `first_move` bounds the length of step 1's
        move, and is used only for a rule with `tolerance`.

        Raises:
            InputError: If float64 cannot resolve the δ of the last step.
        """
        if stopping_rule.sigma:
            depths = compute_depths_for_noise(self.diameter, stopping_rule.sigma, self.c)
        else:
            tolerance = stopping_rule.tolerance or 0
            depth = stopping_rule.depth or compute_depth_for_tolerance(first_move, tolerance)
            depths = DepthRange(required=depth, preferred=depth)
        last_covering_radius = self.diameter * 0.5 ** (depths.preferred - 1) / self.c
        max_norm = float(np.linalg.norm(self._centred_start)) + self.diameter
        validate_covering_radius(
            last_covering_radius, min(self._centred_set.radius_bound, max_norm)
        )
        return depths


def _validate_options(c: float, separation: float, packings: str, within: float | None) -> None:
    """Raise InputError if one of these arguments of `PackingTree` is outside its range."""
    if not _C_LOWER_BOUND < c < math.inf:
        raise InputError(f"c must be finite and above {_C_LOWER_BOUND}, got {c}")
    if not _MIN_SEPARATION <= separation <= _MAX_SEPARATION:
        raise InputError(
            f"separation must be from {_MIN_SEPARATION} to {_MAX_SEPARATION}, got {separation}"
        )
    require_choice("packings", packings, get_args(PackingKind))
    if within is not None:
        validate_real("within", within, 1 / MAX_COORDINATE, MAX_COORDINATE)


def _make_indexer(columns: Axes) -> Axes | slice:
    """Return `columns`, or if they are 0, 1, 2, … the equal slice, which copies much faster."""
    return slice(len(columns)) if np.array_equal(columns, np.arange(len(columns))) else columns
