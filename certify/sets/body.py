"""The geometry of the sets ‖x / semi_axes‖_p ≤ 1: balls, boxes and ellipsoids."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from certify.arguments import Array
from certify.errors import InputError
from certify.projection.operators.arrays import as_readonly
from certify.projection.operators.lp import EUCLIDEAN_P, compute_conjugate_exponent
from certify.projection.operators.schema import Parameter
from certify.sets.base import Set

# Squares and products of semi-axes within these bounds stay in range.
MIN_AXIS = 1e-50
MAX_AXIS = 1e50

_SEMI_AXES = Parameter(
    "semi_axes", MIN_AXIS, MAX_AXIS, example=1, is_per_entry=True, scales_with_y=True
)

type CoordinateIndex = NDArray[np.intp] | list[int] | slice


class Body(Set):
    """A set ‖x / semi_axes‖_p ≤ 1. Its members are valid only where `body` is not None.

    >>> from certify.sets import Ellipsoid
    >>> body = Ellipsoid([1, 2])
    >>> body.radius_bound, body.farthest_point()
    (2.0, array([0., 2.]))

    Attributes:
        p: The exponent, from 1 to inf.
        semi_axes: The half-width along each coordinate.
    """

    p: float

    @property
    def semi_axes(self) -> Array:
        raise NotImplementedError

    def section(self, coordinates: CoordinateIndex) -> Body:
        """Restrict the body to some coordinates.

        >>> from certify.sets import Ellipsoid
        >>> Ellipsoid([3, 2, 1]).section([0, 2])
        parse_set('ellipsoid:3,1')

        Args:
            coordinates: The indices of the coordinates to keep.

        Returns:
            Its intersection with their span, which is also its projection onto that span.
        """
        raise NotImplementedError

    @cached_property
    def radius_bound(self) -> float:
        """The largest Euclidean norm in the set, or an upper bound if the set is not about 0."""
        return self.diameter / 2 if self.body else super().radius_bound

    @cached_property
    def diameter(self) -> float:
        return 2 * float(_compute_lp_norms(self.semi_axes, _compute_radius_exponent(self.p)))

    @cached_property
    def is_ball(self) -> bool:
        """Whether all the semi-axes are equal."""
        return bool(self.semi_axes.min() == self.semi_axes.max())

    @cached_property
    def longest_first(self) -> np.ndarray[tuple[int], np.dtype[np.intp]]:
        """The coordinates by decreasing semi-axis, the lowest index first among equals."""
        return as_readonly(np.argsort(-self.semi_axes, kind="stable"))

    @cached_property
    def tail_radii(self) -> Array:
        """Entry k bounds the distance from the set to the span of its k longest axes, k = 0 … d."""
        radii = self.semi_axes[self.longest_first[::-1]]
        if self.p > EUCLIDEAN_P:
            exponent = _compute_radius_exponent(self.p)
            radii = np.exp(np.logaddexp.accumulate(exponent * np.log(radii)) / exponent)
        return as_readonly(np.append(radii[::-1], 0.0))

    def gauge(self, x: ArrayLike) -> Array:
        """Evaluate the gauge function, which is at most 1 exactly on the set.

        >>> from certify.sets import Box
        >>> Box([2, 1]).gauge([[1, 0], [1, 3]])
        array([0.5, 3. ])

        Args:
            x: Vectors along the last axis.

        Returns:
            ‖x / semi_axes‖_p for each vector.
        """
        return _compute_lp_norms(np.asarray(x) / self.semi_axes, self.p)

    def support(self, direction: ArrayLike) -> Array:
        """Evaluate the support function.

        >>> from certify.sets import Box
        >>> Box([2, 1]).support([[1, -1]])
        array([3.])

        Args:
            direction: Vectors along the last axis.

        Returns:
            The maximum of ⟨x, direction⟩ over x in the set, for each vector.
        """
        q = compute_conjugate_exponent(self.p)
        return _compute_lp_norms(np.asarray(direction) * self.semi_axes, q)

    def farthest_point(self) -> Array:
        """Return a point of greatest norm: the end of the longest axis if p ≤ 2, a box's corner."""
        if self.p <= EUCLIDEAN_P:
            return np.where(np.arange(self.dimension) == self.longest_first[0], self.semi_axes, 0.0)
        point = self.semi_axes * (self.semi_axes / self.semi_axes.max()) ** (2 / (self.p - 2))
        boundary_point: Array = point / self.gauge(point)
        return boundary_point


def validate_semi_axes(semi_axes: ArrayLike) -> Array:
    """Return `semi_axes` as a read-only vector in [MIN_AXIS, MAX_AXIS], or raise InputError."""
    vector = _SEMI_AXES.validate_constant(semi_axes)
    if not isinstance(vector, np.ndarray):
        raise InputError(f"semi_axes must be a list of numbers, got {semi_axes!r:.40}")
    return vector


def _compute_radius_exponent(p: float) -> float:
    """Return the r for which ‖semi_axes‖_r is the largest Euclidean norm in a weighted l_p ball."""
    return math.inf if p <= EUCLIDEAN_P else 2 + 4 / (p - 2)


def _compute_lp_norms(vectors: Array, p: float) -> Array:
    """Return the l_p norms along the last axis, scaled so that no power overflows."""
    magnitudes = np.abs(vectors)
    max_magnitudes: Array = magnitudes.max(axis=-1)
    if p == math.inf:
        return max_magnitudes
    scaled = magnitudes / np.where(max_magnitudes > 0, max_magnitudes, 1)[..., None]
    norms: Array = max_magnitudes * np.sum(scaled**p, axis=-1) ** (1 / p)
    return norms
