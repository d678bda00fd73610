"""The box, and the non-negative orthant."""

import math
from dataclasses import KW_ONLY, InitVar, dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from certify.arguments import Array, NumericArray
from certify.errors import InputError
from certify.projection import inputs, kernels
from certify.projection.operators.arrays import FLOAT32_SAFE_MAX, as_readonly, cast_checked
from certify.projection.operators.base import Batch, PlainResult, Symmetry
from certify.projection.operators.jacobian import JacobianOperator, ProjectionJacobian, Surface
from certify.projection.operators.schema import Parameter, ParameterValue, Schema
from certify.sets.base import Set
from certify.sets.base.geometry import OptionalBody, is_within_bounds
from certify.sets.body import MAX_AXIS, MIN_AXIS, Body, CoordinateIndex, validate_semi_axes
from certify.tensors.device.problem import Problem
from certify.tensors.protocol import DeviceForm

LOWER = Parameter("lower", -math.inf, math.inf, example=-1, is_per_entry=True, scales_with_y=True)
UPPER = Parameter("upper", -math.inf, math.inf, example=1, is_per_entry=True, scales_with_y=True)


@dataclass(frozen=True, eq=False, repr=False)
class BoxProjection(JacobianOperator[PlainResult]):
    """The projection onto lower ≤ x ≤ upper, which clips each entry."""

    schema: ClassVar[Schema] = (LOWER, UPPER)
    is_piecewise_linear = True

    lower: ParameterValue
    upper: ParameterValue

    def __post_init__(self) -> None:
        lower, upper = self._bound_vectors
        is_empty = (lower > upper) | (lower == math.inf) | (upper == -math.inf)
        if is_empty.any():
            index = is_empty.argmax()
            suffix = f" at index {index}" if len(lower) > 1 else ""
            raise InputError(
                f"no number lies between lower={lower[index]} and upper={upper[index]}{suffix}"
            )

    @property
    def symmetries(self) -> Symmetry:
        symmetries = Symmetry.NONE
        if np.ndim(self.lower) == np.ndim(self.upper) == 0:
            symmetries |= Symmetry.PERMUTATION
        if np.all(self.lower == -self.upper):
            symmetries |= Symmetry.SIGN_FLIP
        return symmetries

    @property
    def device_form(self) -> DeviceForm:
        return DeviceForm(Problem("box"), lower=self.lower, upper=self.upper)

    def solve(self, batch: Batch) -> PlainResult:
        return PlainResult(self.clip_rows(batch.y))

    def build_jacobian(self, batch: Batch, result: PlainResult) -> ProjectionJacobian:
        return ProjectionJacobian(Surface.BOX, batch, result.x)

    def clip_rows(self, y: NumericArray) -> NumericArray:
        """Return the rows of `y` clipped to the bounds, as those round to the dtype of `y`."""
        x = np.empty(y.shape, y.dtype)
        if not kernels.entrywise.clip_rows(as_readonly(y), *self._bound_vectors, x):
            raise inputs.NonFiniteError
        return cast_checked(x, x.dtype) if self._may_overflow_float32 else x

    @cached_property
    def _bound_vectors(self) -> list[Array]:
        """`lower` and `upper` as vectors of one length, which is 1 if both are numbers."""
        return [np.array(bound, ndmin=1) for bound in np.broadcast_arrays(self.lower, self.upper)]

    @cached_property
    def _may_overflow_float32(self) -> bool:
        """Whether some bound forces an entry of x beyond `FLOAT32_SAFE_MAX` in magnitude."""
        return bool(max(np.max(self.lower), -np.min(self.upper)) > FLOAT32_SAFE_MAX)


@dataclass(frozen=True, eq=False, repr=False)
class OrthantProjection(BoxProjection):
    """The projection onto x ≥ 0."""

    schema = ()

    lower: ParameterValue = 0.0
    upper: ParameterValue = math.inf


_ORTHANT_PROJECTION = OrthantProjection()


@dataclass(frozen=True, eq=False, repr=False)
class Box(Body):
    """The set lower ≤ x ≤ upper, or |x| ≤ half_sides.

    >>> Box(lower=0, upper=[1, 2]).project([3, -1])
    array([1., 0.])

    Args:
        half_sides: The half-width along each coordinate. It replaces `lower` and `upper`.
        lower: One number, or one for each entry. It may be -inf.
        upper: One number, or one for each entry. It may be inf.
        d: The length of its vectors, or None for any length.

    Raises:
        InputError: A bound is missing, the box is empty, or `d` and the lists differ in length.
    """

    kind = "box"
    schema = BoxProjection.schema

    half_sides: InitVar[ArrayLike | None] = None
    _: KW_ONLY
    lower: Any = None  # Any array-like on input, and a `ParameterValue` once it is validated.
    upper: Any = None
    d: int | None = None
    p: float = field(default=math.inf, init=False)

    def __post_init__(self, half_sides: ArrayLike | None) -> None:
        if half_sides is not None:
            semi_axes = validate_semi_axes(half_sides)
            object.__setattr__(self, "lower", -semi_axes)
            object.__setattr__(self, "upper", semi_axes)
        super().__post_init__()

    def _build_operator(self) -> BoxProjection:
        return BoxProjection(self.lower, self.upper)

    @cached_property
    def body(self) -> Body | None:
        """The box itself if `d` is set and lower = -upper is in the axis range; else None."""
        is_symmetric = self.lower == -self.upper
        is_in_range = (self.upper >= MIN_AXIS) & (self.upper <= MAX_AXIS)
        return self if self.d and np.all(is_symmetric & is_in_range) else None

    @cached_property
    def centered(self) -> tuple[Array, Body] | None:
        half_sides = self.upper / 2 - self.lower / 2
        body = self.body or Box(lower=-half_sides, upper=half_sides, d=self.d).body
        if body is None:
            return None
        return as_readonly(np.full(body.dimension, self.lower / 2 + self.upper / 2)), body

    @cached_property
    def diameter(self) -> float:
        if self.body:
            return super().diameter
        return math.hypot(*np.full(self.dimension, self.upper - self.lower))

    @cached_property
    def semi_axes(self) -> Array:
        return validate_semi_axes(np.full(self.dimension, (self.upper - self.lower) / 2))

    @property
    def local_body(self) -> OptionalBody:
        """The box about 0. If it is unbounded, drop sides of length 0 and clip at `MAX_AXIS`."""
        if self.diameter < math.inf:
            return super().local_body
        half_sides = np.full(self.dimension, self.upper / 2 - self.lower / 2)
        return Box(np.minimum(half_sides[half_sides > 0], MAX_AXIS))

    def contains(self, point: Array) -> bool:
        if self.body:
            return super().contains(point)
        return is_within_bounds(point, self.lower, self.upper)

    def hard_point(self, sigma: float) -> tuple[str, Array]:
        """Return `(description, mean)`, with each entry up to 5·`sigma` inside its bounds."""
        entries = np.clip(0, self.lower + 5 * sigma, self.upper - 5 * sigma)
        return "a point up to 5σ inside each side", self.project(np.full(self.dimension, entries))

    def section(self, coordinates: CoordinateIndex) -> Body:
        return Box(self.semi_axes[coordinates])


@dataclass(frozen=True, eq=False, repr=False)
class Orthant(Set):
    """The vectors with no negative entry.

    >>> Orthant().project([3, -1])
    array([3., 0.])

    Args:
        d: The length of its vectors, or None for any length.

    Raises:
        InputError: `d` is not a positive integer.
    """

    kind = "orthant"
    is_cone = True

    d: int | None = None

    def _build_operator(self) -> OrthantProjection:
        return _ORTHANT_PROJECTION

    def contains(self, point: Array) -> bool:
        return is_within_bounds(point, 0.0, math.inf)

    def inner_point(self, depth: float) -> Array:
        return np.full(self.dimension, float(depth))
