"""The geometry that every set has, and the tolerance of its membership test."""

import math
from typing import Any

import numpy as np

from certify.arguments import Array
from certify.sets.base.projection import SetProjection

# The relative error that `contains` allows in each entry of a point.
ENTRY_TOLERANCE = 1e-12
# The largest fraction of a set's width that this error may be, for a narrow set far from 0.
MAX_WIDTH_FRACTION = 1e-6

# A `Body` or None. `Body` derives from `Set`, so naming it here would be a circular import.
type OptionalBody = Any


class SetGeometry(SetProjection):
    """The geometric members of `Set`. These defaults hold for any set; subclasses tighten them."""

    @property
    def is_cone(self) -> bool:
        """Whether it is a shifted cone with an interior, and so contains balls of any radius."""
        return False

    @property
    def diameter(self) -> float:
        """The diameter or an upper bound on it; infinite for an unbounded set."""
        return math.inf

    @property
    def body(self) -> OptionalBody:
        """The set as a `Body`, if it is one about 0 with known semi-axes; otherwise None."""
        return None

    @property
    def centered(self) -> tuple[Array, OptionalBody] | None:
        """The centre and the set translated to 0, if that is a `Body`; otherwise None."""
        return None

    @property
    def local_body(self) -> OptionalBody:
        """A `Body` with the same local entropy, or None. Infinite sides become MAX_AXIS."""
        if not self.centered:
            return None
        _, body = self.centered
        return body

    @property
    def l1_bound(self) -> float:
        """An upper bound on the l_1 norm of every point, if one defines the set; otherwise inf."""
        return math.inf

    @property
    def anchor(self) -> Array:
        """The point of the set nearest to the origin."""
        return self._project_point(np.zeros(self.dimension))

    @property
    def radius_bound(self) -> float:
        """An upper bound on the Euclidean norm of every point of the set."""
        return float(np.linalg.norm(self.anchor)) + self.diameter

    def contains(self, point: Array) -> bool:
        """Test membership, allowing each entry a relative error of about 1e-12.

        >>> from certify.sets import Simplex
        >>> Simplex(0.3).contains(np.array([0.1, 0.2]))
        True

        Args:
            point: One float64 vector.

        Returns:
            Whether `point` is in the set, up to that rounding error.
        """
        if self.body:  # The gauge keeps the rounding error of a long axis out of the short ones.
            return bool(self.body.gauge(point) <= 1 + ENTRY_TOLERANCE)
        nearest = self._project_point(point)
        width = self.diameter if self.is_convex and self.dimension else math.inf
        # A general projection mixes the entries, so each has the rounding error of the largest.
        projection_error = 4 * np.spacing(np.abs(nearest).max())
        tolerance = compute_entry_tolerance(nearest, width) + projection_error
        return bool(np.all(np.abs(nearest - point) <= tolerance))

    def inner_point(self, depth: float) -> Array:
        """Find a point in the interior of a cone.

        >>> from certify.sets import Orthant
        >>> Orthant(2).inner_point(3)
        array([3., 3.])

        Args:
            depth: The required distance from the boundary.

        Returns:
            The centre of a ball of radius `depth` in the set if `is_cone`, and otherwise `anchor`.
        """
        return self.anchor

    def hard_point(self, sigma: float) -> tuple[str, Array]:
        """Choose a mean with high risk, for a set that is neither a cone nor a shifted `Body`.

        >>> from certify.sets import MonotoneCone
        >>> MonotoneCone(3, lower=0, upper=1).hard_point(0.1)
        ('a straight ramp', array([0. , 0.5, 1. ]))

        Args:
            sigma: The standard deviation of the noise in each entry.

        Returns:
            `(description, mean)`, where `mean` is a point of the set.
        """
        return "the set's point nearest to 0", self.anchor

    def _project_point(self, point: Array) -> Array:
        """Project one vector as a batch of one row, the only shape that every set accepts."""
        nearest: Array = self.project(point[None])[0]
        return nearest


def compute_entry_tolerance(point: Array, width: float | Array = math.inf) -> Array:
    """Compute the error that a membership test allows in each entry of `point`.

    It is `ENTRY_TOLERANCE` times the entry's own magnitude. An entry near 0 may be the result of
    cancellation, so it is allowed `ENTRY_TOLERANCE * min(1, max|point|)`. Neither may exceed
    `MAX_WIDTH_FRACTION` of the set's `width` along that axis, apart from one ulp.

    Returns:
        One absolute tolerance for each entry.
    """
    magnitudes = np.abs(point)
    scales = np.maximum(magnitudes, min(1.0, magnitudes.max()))
    tolerance: Array = np.minimum(ENTRY_TOLERANCE * scales, MAX_WIDTH_FRACTION * width)
    return tolerance + np.spacing(magnitudes)


def is_within_bounds(point: Array, lower: float | Array, upper: float | Array) -> bool:
    """Return whether `lower <= point <= upper`, up to each entry's own tolerance."""
    nearest = np.clip(point, lower, upper)
    return bool(np.all(np.abs(point - nearest) <= compute_entry_tolerance(nearest, upper - lower)))
