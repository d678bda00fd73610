"""Projections onto sets, and the prox of each norm, with proved error bounds.

Numbers are read as in `lpref.project`: as the exact values that they are.
"""

import inspect
from collections.abc import Iterable, Mapping

from lpref.problem import NumberLike, read_vector
from lpref.sets.ball import Ball
from lpref.sets.base import NearestPoint, Set
from lpref.sets.box import Box, Orthant
from lpref.sets.group import Group
from lpref.sets.halfspace import Halfspace, Hyperplane
from lpref.sets.monotone import Monotone
from lpref.sets.simplex import Simplex
from lpref.sets.soc import SecondOrderCone
from lpref.sets.spectral import PositiveSemidefinite, Schatten
from lpref.sets.sphere import Sphere

__all__ = ["KINDS", "NearestPoint", "Set", "from_json", "monotone_cone", "orthant", "weighted_ball"]

KINDS: dict[str, type[Set]] = {
    set_class.kind: set_class
    for set_class in (
        Ball,
        Sphere,
        Simplex,
        Box,
        Halfspace,
        Hyperplane,
        Orthant,
        SecondOrderCone,
        Monotone,
        Group,
        Schatten,
        PositiveSemidefinite,
    )
}
"""The registry of kinds. Everything else about a kind is declared in its class."""


def from_json(description: Mapping[str, object]) -> Set:
    """Build a set from its JSON form.

    Args:
        description: The `kind`, and that kind's parameters by name.

    Returns:
        The set.

    Raises:
        ValueError: The kind is unknown, or a parameter is missing, unknown or invalid.

    Examples:
        >>> simplex = from_json({"kind": "simplex", "total": 1, "cap": 0.75})
        >>> [float(value) for value in simplex.project([2, 1]).x]
        [0.75, 0.25]
    """
    if not isinstance(description, Mapping) or str(description.get("kind")) not in KINDS:
        raise ValueError(
            f"a set must be an object whose kind is one of {', '.join(KINDS)}, "
            f"got {description!r:.60}"
        )
    set_class = KINDS[str(description["kind"])]
    parameters = {
        name: value for name, value in description.items() if name != "kind" and value is not None
    }
    try:
        inspect.signature(set_class).bind(**parameters)
    except TypeError as error:
        raise ValueError(f"{set_class.kind}: {error}") from None
    return set_class(**parameters)


def orthant(y: Iterable[NumberLike], *, digits: int = 50) -> NearestPoint:
    """Project onto the vectors with no negative entry.

    Args:
        y: One vector. Each number is read exactly.
        digits: The error is at most 10^-digits of the largest entry of the answer.

    Returns:
        The nearest point, with its error bound.

    Raises:
        ValueError: `y` or `digits` is invalid.

    Examples:
        >>> [float(value) for value in orthant([-1, 2]).x]
        [0.0, 2.0]
    """
    return Orthant().project(y, digits)


def monotone_cone(y: Iterable[NumberLike], *, digits: int = 50) -> NearestPoint:
    """Project onto x_1 ≤ … ≤ x_d.

    Args:
        y: One vector. Each number is read exactly.
        digits: The error is at most 10^-digits of the largest entry of the answer.

    Returns:
        The nearest point, with its error bound.

    Raises:
        ValueError: `y` or `digits` is invalid.

    Examples:
        >>> [float(value) for value in monotone_cone([2, 1, 3]).x]
        [1.5, 1.5, 3.0]
    """
    return Monotone().project(y, digits)


def weighted_ball(
    y: Iterable[NumberLike], p: NumberLike, semi_axes: Iterable[NumberLike], *, digits: int = 50
) -> NearestPoint:
    """Project onto ‖x / semi_axes‖_p ≤ 1: an ellipsoid at p = 2, and a box at p = inf.

    Args:
        y: One vector. Each number is read exactly.
        p: Any value in [1, inf].
        semi_axes: One positive number for each entry of y.
        digits: The error is at most 10^-digits of the largest entry of the answer.

    Returns:
        The nearest point, with its error bound.

    Raises:
        ValueError: An argument is invalid.
        PrecisionError: No proof was found at the highest precision allowed.

    Examples:
        >>> [float(value) for value in weighted_ball([2, -1], 1, [2, 1]).x]
        [1.6, -0.2]
    """
    entries = read_vector(y, "y")
    exact_axes = read_vector(semi_axes, "semi_axes")
    if len(exact_axes) != len(entries):
        raise ValueError(f"semi_axes has {len(exact_axes)} entries, but y has {len(entries)}")
    for index, axis in enumerate(exact_axes):
        if axis <= 0:
            raise ValueError(f"semi_axes[{index}] must be positive, got {axis}")
    return Ball(p, weights=tuple(1 / axis for axis in exact_axes)).project(entries, digits)
