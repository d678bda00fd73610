"""The interface of a user's convex set, and the validation of the vectors passed to one."""

from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from certify.arguments import Array
from certify.errors import InputError
from certify.projection.inputs import as_real_array, require_entries

# Squares of coordinates, and their products with semi-axes, stay finite.
MAX_COORDINATE = 1e150


@runtime_checkable
class ConvexSet(Protocol):
    """A non-empty closed convex set. Any object with these three members is one.

    >>> class UnitCube:
    ...     dimension, diameter = 4, 2.0
    ...
    ...     def project(self, y):
    ...         return np.clip(y, 0, 1)
    >>> isinstance(UnitCube(), ConvexSet)
    True
    """

    @property
    def dimension(self) -> int:
        """The length of its vectors."""

    @property
    def diameter(self) -> float:
        """The diameter or an upper bound on it; infinite for an unbounded set."""

    def project(self, y: Array, /) -> Array:
        """Return a new array with the nearest point of the set to each row of the 2-D array `y`."""


def as_vector(name: str, value: ArrayLike, dimension: int) -> Array:
    """Convert the argument `name` to one finite float64 vector of length `dimension`."""
    try:
        (vector,) = as_rows(value, dimension)
    except ValueError:
        raise InputError(
            f"{name} must be one finite vector of length {dimension}, "
            f"got {_format_short_repr(value)}"
        ) from None
    return np.asarray(vector)


def as_rows(y: ArrayLike, dimension: int | None) -> Array:
    """Convert real vectors along the last axis of `y` to the rows of a contiguous float64 array.

    Returns:
        An array with `dimension` columns, or with any number if that is None.

    Raises:
        InputError: The length is wrong, or an entry is NaN or exceeds `MAX_COORDINATE`.
    """
    array = as_real_array(y, "y")
    dimension = dimension or max((1, *array.shape[-1:]))
    if array.shape[-1:] != (dimension,):
        raise InputError(f"y must hold vectors of length {dimension}, got shape {array.shape}")
    rows = np.ascontiguousarray(array, dtype=np.float64).reshape(-1, dimension)
    if not -MAX_COORDINATE <= rows.min(initial=0) <= rows.max(initial=0) <= MAX_COORDINATE:
        requirement = f"must be finite and at most {MAX_COORDINATE:.0e} in magnitude"
        require_entries(np.abs(array) <= MAX_COORDINATE, array, "y", requirement)
    return rows


def _format_short_repr(value: object) -> str:
    """Return the start of `repr(value)`, on one line."""
    return f"{' '.join(repr(value).split()):.60}"
