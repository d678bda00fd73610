"""A user's own convex set, and the validation of sets and points by sample projections."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np

from certify.arguments import Array, NumericArray
from certify.errors import InputError
from certify.projection import inputs
from certify.projection.operators.arrays import cast_checked, promote_to_double
from certify.projection.operators.base import VECTOR_NDIM, Batch, Operator, PlainResult
from certify.sets.base import Set
from certify.sets.base.parameters import validate_dimension
from certify.sets.protocol import ConvexSet
from certify.tensors.protocol import JvpResult

# Large enough for a projection that comes from an iterative solver.
_DEFAULT_RELATIVE_TOLERANCE = 1e-6
_FAR_DISTANCE_FACTOR = 30  # The distance of the far sample points, relative to the near ones.
_MAX_SAMPLED_AXES = 8
_NO_DERIVATIVE = "the derivative of your own set's projection is not known"


@dataclass(frozen=True, eq=False, repr=False)
class CustomProjection(Operator[PlainResult]):
    """The projection of a user's `constraint_set`, with its output validated."""

    constraint_set: ConvexSet

    def __repr__(self) -> str:
        """Identify the user's object by address, since its own repr may omit its parameters."""
        return f"CustomProjection(<set at {id(self.constraint_set):#x}>)"

    def solve(self, batch: Batch) -> PlainResult:
        inputs.require_finite(batch.y)
        rows = promote_to_double(batch.y)
        # The user's function may overwrite its argument.
        points = np.ascontiguousarray(self.constraint_set.project(rows.copy()), dtype=np.float64)
        requirement = "region.project must return one finite row for each row it is given"
        if points.shape != rows.shape:
            raise InputError(f"{requirement}, but returned shape {points.shape} for {rows.shape}")
        is_finite = np.isfinite(points)
        if not is_finite.all():
            row, column = np.unravel_index(is_finite.argmin(), points.shape)
            raise InputError(f"{requirement}, but x[{row}, {column}] is {points[row, column]}")
        return PlainResult(cast_checked(points, batch.y.dtype))

    def compute_jvp(
        self, batch: Batch, result: PlainResult, tangent: NumericArray, size_tangents: NumericArray
    ) -> JvpResult:
        raise InputError(_NO_DERIVATIVE)

    def compute_divergence(self, batch: Batch, result: PlainResult) -> NumericArray:
        raise InputError(_NO_DERIVATIVE)


class CustomSet(Set):
    """A user's `ConvexSet`, with the geometry that follows from its projection and diameter."""

    kind = "own"
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __init__(self, constraint_set: ConvexSet) -> None:
        self.constraint_set = constraint_set
        self.d = validate_dimension(constraint_set.dimension)
        self.operator = CustomProjection(constraint_set)

    @property
    def diameter(self) -> float:
        return self.constraint_set.diameter


def require_convex_set(
    constraint_set: ConvexSet, slack: float = _DEFAULT_RELATIVE_TOLERANCE
) -> Set:
    """Validate that `constraint_set` is a convex set of vectors with a dimension.

    A user's own set must pass tests of its diameter and of the variational inequality at a few
    sample points, to within the relative tolerance `slack`. Messages call it `region`, as the
    public signatures do.

    Returns:
        The set itself if it is a `Set`, and otherwise a `CustomSet` around it.

    Raises:
        InputError: The set is not of that type, or fails one of those tests.
    """
    if isinstance(constraint_set, Set):
        _validate_builtin_set(constraint_set)
        return constraint_set
    if not isinstance(constraint_set, ConvexSet):
        raise InputError(
            f"region must have dimension, diameter and project, got {constraint_set!r:.60}"
        )
    custom_set = CustomSet(constraint_set)
    _validate_custom_set(custom_set, slack)
    return custom_set


def _validate_builtin_set(constraint_set: Set) -> None:
    """Raise InputError unless `constraint_set` is a convex set of vectors with a dimension."""
    if constraint_set.ndim != VECTOR_NDIM:
        raise InputError(f"risks need a set of vectors, and a {constraint_set.kind} holds matrices")
    if not constraint_set.is_convex:
        raise InputError(
            f"risks on a named set need it to be convex, got {constraint_set.name:.60}"
        )
    if not constraint_set.dimension:
        raise InputError(f"set needs a dimension: add d=10, say, to {constraint_set.name:.60}")


def _validate_custom_set(custom_set: CustomSet, slack: float) -> None:
    """Raise InputError if sample projections contradict the set's diameter or its convexity."""
    diameter = custom_set.diameter
    if not (isinstance(diameter, float | Real) and diameter > 0):
        raise InputError(f"region.diameter must be a positive number, got {diameter!r:.60}")
    is_bounded = diameter < math.inf
    near_distance = diameter if is_bounded else 1 + float(np.linalg.norm(custom_set.anchor))
    far_distance = _FAR_DISTANCE_FACTOR * near_distance
    samples = np.vstack(
        [build_sample_points(custom_set, distance) for distance in (near_distance, far_distance)]
    )
    points = custom_set.project(samples)
    for sample, point in zip(samples, points, strict=True):
        chords = points - point
        max_length = np.linalg.norm(chords, axis=1).max()
        if max_length > diameter * (1 + slack):
            raise InputError(
                f"region.diameter is {diameter}, but two points are {max_length:.6g} apart"
            )
        # No point of a convex set lies beyond the plane that supports it at a projection.
        if (chords @ (sample - point)).max() > slack * far_distance**2:
            raise InputError(
                "region.project must return the nearest point of a convex set, and does not at "
                + np.array2string(sample, precision=6, threshold=6, max_line_width=200)
            )


def require_member(name: str, point: Array, constraint_set: Set) -> Array:
    """Validate that the argument `name`, whose value is `point`, lies in `constraint_set`.

    Returns:
        The projection of `point`. A risk at a mean outside the set says nothing about the minimax
        risk, so this removes the rounding error that `contains` allows.

    Raises:
        InputError: `point` is outside the set by more than rounding.
    """
    nearest: Array = constraint_set.project(point[None])[0]
    if not constraint_set.contains(point):
        index = int(np.abs(nearest - point).argmax())
        raise InputError(
            f"{name} must be in the set: {name}[{index}] is {float(point[index])!r}, and the "
            f"nearest point of the set has {float(nearest[index])!r}"
        )
    return nearest


def build_sample_points(constraint_set: Set, distance: float) -> Array:
    """Return the anchor minus, then plus, `distance` along the first axes and the diagonal."""
    d = constraint_set.dimension
    offsets = distance * np.vstack([np.eye(min(d, _MAX_SAMPLED_AXES), d), np.full(d, d**-0.5)])
    points: Array = constraint_set.anchor + np.vstack([-offsets, offsets])
    return points
