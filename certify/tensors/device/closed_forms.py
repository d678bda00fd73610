"""Spheres, hyperplanes and the second-order cone. Each function returns x in float64."""

import math

from .arrays import (
    apply_exponent,
    cast_array,
    compute_unit,
    divide_by_unit,
    divide_or_zero,
    get_namespace,
    iterate_while_active,
    max_rows,
    multiply_by_unit,
    promote_to_double,
    split_exponent,
    sum_rows,
)
from .balls import normalize_rows
from .problem import Array
from .threshold import project_by_threshold

# A repetition gains about 48 bits, and the ratio of two float64 values has at most 2,098.
_MAX_PLANE_ITERATIONS = 48


def project_onto_sphere(y: Array, radii: Array, p: float) -> Array:
    """Project each row onto ‖x‖_p = radius, for p = 1 or 2. A zero of `y` counts as positive."""
    xp = get_namespace(y)
    if p == 1:
        magnitudes = project_by_threshold(abs(y), radii, is_ball=False)
        return xp.where(y < 0, 0.0 - magnitudes, magnitudes)
    directions, norms, _ = normalize_rows(y)
    return xp.where(norms == 0, make_first_axis(directions), directions) * radii


def make_first_axis(like: Array) -> Array:
    """Return rows (1, 0, …, 0) with the shape and dtype of `like`."""
    xp = get_namespace(like)
    return xp.concatenate([xp.ones_like(like[..., :1]), xp.zeros_like(like[..., 1:])], axis=-1)


def project_onto_cone(y: Array) -> Array:
    """Project each row onto ‖x[1:]‖₂ ≤ x[0]."""
    xp = get_namespace(y)
    y = promote_to_double(y)
    units = compute_unit(max_rows(abs(y)))
    scaled = divide_by_unit(y, units)
    first_axis = make_first_axis(y)
    heights = scaled[..., :1]
    tails = scaled * (1 - first_axis)
    norms = xp.sqrt(sum_rows(tails * tails))
    new_heights = xp.clip((heights + norms) / 2, 0.0, None)
    x = multiply_by_unit((first_axis + divide_or_zero(tails, norms)) * new_heights, units)
    return xp.where(norms <= heights, y, x)


def project_onto_plane(y: Array, offsets: Array, normals: Array, is_one_sided: bool) -> Array:
    """Project each row onto ⟨normal, x⟩ = offset, or ≤ offset if `is_one_sided`.

    The closed form leaves an error of ε·‖y‖, so it is repeated while it shrinks x.

    Returns:
        x, which lies on the plane at its own scale unless y is in the halfspace.
    """
    xp = get_namespace(y)
    y = promote_to_double(y)
    _, normal_exponents = split_exponent(max_rows(abs(normals)))
    normals = apply_exponent(normals + xp.zeros_like(y), -normal_exponents)
    squared_norms = sum_rows(normals * normals)
    _, offset_exponents = split_exponent(offsets)
    offset_exponents = xp.where(offsets == 0, -math.inf, offset_exponents - normal_exponents)

    def apply_closed_form(x: Array) -> tuple[Array, Array]:
        """Return the projection of `x` onto the plane, and whether `x` was beyond it."""
        _, exponents = split_exponent(max_rows(abs(x)))
        exponents = xp.maximum(exponents, offset_exponents)
        scaled = apply_exponent(x, -exponents)
        excess = sum_rows(normals * scaled) - apply_exponent(offsets, -exponents - normal_exponents)
        return apply_exponent(scaled - normals * (excess / squared_norms), exponents), excess > 0

    def refine_rows(state: tuple[Array, Array]) -> tuple[tuple[Array, Array], Array]:
        x, is_active = state
        refined, _ = apply_closed_form(x)
        has_shrunk = is_active & (max_rows(abs(refined)) < max_rows(abs(x)) / 2)
        return (xp.where(is_active, refined, x), has_shrunk), has_shrunk

    x, is_outside = apply_closed_form(y)
    is_active = is_outside if is_one_sided else cast_array(xp.ones_like(offsets), xp.bool)
    x, _ = iterate_while_active(refine_rows, (x, is_active), y, _MAX_PLANE_ITERATIONS)
    return xp.where(is_active, x, y)
