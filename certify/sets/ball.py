"""The l_p ball, and the weighted balls that are defined by their semi-axes."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from certify.arguments import Array
from certify.projection.operators.arrays import as_readonly
from certify.projection.operators.ball import (
    CENTER,
    WEIGHTS,
    BallOperator,
    require_convex_for_weights,
)
from certify.projection.operators.base import Operator
from certify.projection.operators.lp import (
    DEFAULT_RADIUS,
    EUCLIDEAN_P,
    LiftedOperator,
    LpProjection,
    LpProx,
)
from certify.projection.operators.schema import Parameter, Schema
from certify.sets.base import Set
from certify.sets.base.geometry import ENTRY_TOLERANCE, MAX_WIDTH_FRACTION
from certify.sets.base.parameters import format_run_lengths, validate_dimension
from certify.sets.body import Body, CoordinateIndex, validate_semi_axes

_SMOOTHNESS = Parameter("smoothness", 0, 100, example=1)


class NormBall(Set):
    """A set in which the l_p norm of the entries, row norms or singular values is at most `radius`.

    A subclass chooses among these by its `operator_type`.
    """

    schema: ClassVar[Schema] = LpProjection.schema
    has_prox = True
    operator_type: ClassVar[type[LiftedOperator]]

    p: float
    radius: float

    def _build_operator(self) -> Operator:
        return self.operator_type(LpProjection(self.p))

    def _build_prox_operator(self) -> Operator:
        return self.operator_type(LpProx(self.p))


@dataclass(frozen=True, eq=False, repr=False)
class LpBall(NormBall, Body):
    """The set ‖weights·(x − center)‖_p ≤ radius.

    >>> LpBall(1).project([2, 1.5])
    array([0.75, 0.25])

    Args:
        p: Any value in [0, inf].
        d: The length of its vectors, or None for any length.
        radius: A non-negative number. At p = 0, the number of non-zeros allowed.
        center: One number, one for each entry, or None for 0.
        weights: One positive number, one for each entry, or None for 1. They need p ≥ 1.

    Raises:
        InputError: A parameter is out of range, or `d` and the lists differ in length.
    """

    kind = "ball"
    schema = (*NormBall.schema, CENTER, WEIGHTS)
    operator_type = BallOperator

    p: float
    _: KW_ONLY
    d: int | None = None
    radius: float = DEFAULT_RADIUS
    center: ArrayLike | None = None
    weights: ArrayLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.weights is not None:
            require_convex_for_weights(self.p)

    @property
    def body(self) -> Body | None:
        """The ball itself if p ≥ 1, `d` is set and `center` is None; otherwise None."""
        return self if self.is_convex and self.d and self.center is None else None

    @cached_property
    def centered(self) -> tuple[Array, Body] | None:
        body = self.body or self.replace(center=None, d=self.d).body
        if body is None:
            return None
        center = self.parameters.get("center", 0.0)
        return as_readonly(np.full(body.dimension, center)), body

    @cached_property
    def semi_axes(self) -> Array:
        """radius / weights for each coordinate."""
        weights = self.parameters.get("weights", 1)
        return validate_semi_axes(np.full(self.dimension, self.radius / weights))

    def contains(self, point: Array) -> bool:
        """Return whether `point` is in the ball, allowing for rounding in `point - center`."""
        if self.body or not self.centered:
            return super().contains(point)
        center, body = self.centered
        magnitudes = np.abs(point)

        def compute_gauge(entry_errors: Array) -> float:
            """Return the least gauge of a point within `entry_errors` of `point`."""
            return float(body.gauge(np.maximum(np.abs(point - center) - entry_errors, 0)))

        # The second test keeps a large center from widening a small ball.
        return (
            compute_gauge(ENTRY_TOLERANCE * magnitudes) <= 1 + ENTRY_TOLERANCE
            and compute_gauge(np.spacing(magnitudes) / 2) <= 1 + MAX_WIDTH_FRACTION
        )

    def section(self, coordinates: CoordinateIndex) -> Body:
        return WeightedLpBall(self.p, self.semi_axes[coordinates])


class WeightedLpBall(LpBall):
    """The set Σ |x_i / semi_axes_i|^p ≤ 1. It is quadratically convex if p ≥ 2.

    >>> WeightedLpBall(1, [2, 1]).project([2, 1])
    array([1.6, 0.2])

    Args:
        p: Any value in [1, inf].
        semi_axes: The half-width along each coordinate, from 1e-50 to 1e50.

    Raises:
        InputError: `p` or a semi-axis is out of range.
    """

    def __init__(self, p: float, semi_axes: ArrayLike) -> None:
        vector = validate_semi_axes(semi_axes)
        object.__setattr__(self, "semi_axes", vector)  # The reciprocal of a weight may differ.
        super().__init__(p, weights=1 / vector)

    @cached_property
    def name(self) -> str:
        semi_axes = format_run_lengths(self.semi_axes)
        if self.p == EUCLIDEAN_P:
            return f"ellipsoid:{semi_axes}"
        return f"weighted:p={format_run_lengths(self.p)},{semi_axes}"

    def replace(self, **parameters: object) -> LpBall:  # type: ignore[override]
        """Return the equal plain `LpBall`, which has weights, with `parameters` changed."""
        return LpBall(self.p, radius=self.radius, weights=self.weights).replace(**parameters)


class Ellipsoid(WeightedLpBall):
    """The ellipsoid Σ (x_i / semi_axes_i)² ≤ 1.

    >>> Ellipsoid([2, 1]).project([4, 0])
    array([2., 0.])

    Args:
        semi_axes: The half-width along each coordinate, from 1e-50 to 1e50.

    Raises:
        InputError: A semi-axis is out of range.
    """

    def __init__(self, semi_axes: ArrayLike) -> None:
        super().__init__(EUCLIDEAN_P, semi_axes)


def build_sobolev_ellipsoid(smoothness: float, *, d: int) -> Ellipsoid:
    """Return the ellipsoid whose k-th semi-axis is k^(-smoothness), for k from 1 to `d`."""
    exponent = _SMOOTHNESS.validate_constant(smoothness)
    return Ellipsoid(np.arange(1.0, validate_dimension(d) + 1) ** -exponent)
