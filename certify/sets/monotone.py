"""The non-decreasing vectors."""

import math
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from certify.arguments import Array, NumericArray
from certify.projection import inputs, kernels
from certify.projection.operators.arrays import as_readonly, promote_to_double
from certify.projection.operators.base import Batch, Operator, PlainResult
from certify.sets.base import Set
from certify.sets.base.geometry import compute_entry_tolerance, is_within_bounds
from certify.sets.box import LOWER, UPPER, BoxProjection
from certify.tensors.protocol import JvpResult


@dataclass(frozen=True, eq=False, repr=False)
class MonotoneProjection(Operator[PlainResult]):
    """Isotonic regression, followed by `box`, the clipping to scalar bounds, unless it is None."""

    schema = tuple(replace(bound, is_optional=True, is_per_entry=False) for bound in (LOWER, UPPER))
    is_piecewise_linear = True

    box: BoxProjection | None

    def solve(self, batch: Batch) -> PlainResult:
        """Pool adjacent violators in each row until none is left, in double precision, and clip."""
        y = promote_to_double(batch.y)
        x = np.empty(y.shape)
        if not kernels.isotonic.pool_adjacent_violators(as_readonly(y), x):
            raise inputs.NonFiniteError
        x = x.astype(batch.y.dtype, copy=False)
        return PlainResult(self.box.clip_rows(x) if self.box else x)

    def compute_jvp(
        self, batch: Batch, result: PlainResult, tangent: NumericArray, size_tangents: NumericArray
    ) -> JvpResult:
        x_tangent, _ = self._average_pools(batch.y, result.x, tangent)
        return JvpResult(x_tangent, np.zeros(len(tangent)))

    def compute_divergence(self, batch: Batch, result: PlainResult) -> NumericArray:
        _, traces = self._average_pools(batch.y, result.x, result.x)
        return traces

    def _average_pools(
        self, y: NumericArray, x: NumericArray, tangent: NumericArray
    ) -> tuple[NumericArray, NumericArray]:
        """Return `tangent` averaged over each unclipped pool of `x`, and each row's pool count."""
        bounds = (self.box.lower, self.box.upper) if self.box else (-math.inf, math.inf)
        lower, upper = np.array(bounds, x.dtype).tolist()
        x_tangent = np.empty(tangent.shape)
        traces = np.zeros(len(tangent))
        arrays = (as_readonly(promote_to_double(array)) for array in (y, x, tangent))
        kernels.isotonic.average_pools(*arrays, lower, upper, x_tangent, traces)
        return x_tangent, traces


@dataclass(frozen=True, eq=False, repr=False)
class MonotoneCone(Set):
    """The set lower ≤ x_1 ≤ … ≤ x_d ≤ upper. Its projection is isotonic regression.

    >>> MonotoneCone(upper=3).project([2, 1, 4])
    array([1.5, 1.5, 3. ])

    Args:
        d: The length of its vectors, or None for any length.
        lower: One number, or None for no lower bound.
        upper: One number, or None for no upper bound.

    Raises:
        InputError: A bound is not a number, or no number lies between the bounds.
    """

    kind = "monotone"
    schema = MonotoneProjection.schema

    d: int | None = None
    _: KW_ONLY
    lower: float | None = None
    upper: float | None = None

    def _build_operator(self) -> MonotoneProjection:
        is_unbounded = self.lower is None and self.upper is None
        return MonotoneProjection(None if is_unbounded else BoxProjection(*self._bounds))

    @property
    def _bounds(self) -> tuple[float, float]:
        """`lower` and `upper`, with infinity for one that is absent."""
        lower = -math.inf if self.lower is None else self.lower
        upper = math.inf if self.upper is None else self.upper
        return lower, upper

    @property
    def is_cone(self) -> bool:
        """Whether at least one bound is infinite, which makes the set a shifted cone."""
        return not all(map(math.isfinite, self._bounds))

    @property
    def diameter(self) -> float:
        """The distance between the constant vectors `lower` and `upper`."""
        lower, upper = self._bounds
        return math.inf if self.is_cone else (upper - lower) * math.sqrt(self.dimension)

    def contains(self, point: Array) -> bool:
        """Return whether `point` is within the bounds and non-decreasing, up to rounding."""
        lower, upper = self._bounds
        if not is_within_bounds(point, lower, upper):
            return False
        tolerance = compute_entry_tolerance(point, upper - lower)
        # The running maximum keeps many small decreases from adding up unnoticed.
        return bool(np.all(np.maximum.accumulate(point - tolerance) <= point + tolerance))

    def inner_point(self, depth: float) -> Array:
        """Return a linear ramp at least `depth` from the boundary; `anchor` if bounded."""
        if not self.is_cone:
            return self.anchor
        ramp = math.sqrt(2) * depth * (np.arange(self.dimension) - (self.dimension - 1) / 2)
        lower, upper = self._bounds
        return np.asarray(ramp + np.clip(0, lower + depth + ramp[-1], upper - depth - ramp[-1]))

    def hard_point(self, sigma: float) -> tuple[str, Array]:
        """Return `(description, mean)` for evenly spaced entries from `lower` to `upper`."""
        return "a straight ramp", np.linspace(*self._bounds, self.dimension)
