"""Balls and group balls: the choice of a method by p, the centre, and the prox."""

import math

from .arrays import (
    cast_array,
    compute_unit,
    count_rows,
    divide_by_unit,
    divide_or_zero,
    find_largest_float,
    get_namespace,
    is_double,
    max_rows,
    multiply_by_unit,
    prevent_hoisting,
    prevent_reassociation,
    promote_to_double,
    sum_rows,
)
from .problem import EUCLIDEAN_P, Array, Operands, Problem
from .smooth import project_onto_smooth_ball
from .threshold import project_by_threshold
from .weighted_l1 import project_onto_weighted_l1_ball

_LARGE_MAGNITUDE = 2.0**990  # Below it, neither a difference nor an l_2 norm overflows.
_LARGE_UNIT = 2.0**34


def solve_ball(problem: Problem, operands: Operands) -> list[Array]:
    """Return x, the projection of y - center onto the ball about 0, and its residual."""
    y, sizes, center, weights, _, _ = operands
    xp = get_namespace(y)
    needs_double = is_double(y)
    if weights is not None and problem.is_prox:
        weights = prevent_reassociation(1 / weights)
    if center is None:
        projection, residual = _project_about_zero(y, sizes, weights, problem.p, needs_double)
        return [residual if problem.is_prox else projection, projection, residual]

    y = promote_to_double(y)
    units = _compute_safe_unit(max_rows(abs(y - center)))
    center_in_units = divide_by_unit(center, units)
    offsets = divide_by_unit(y, units) - center_in_units
    radii = divide_by_unit(sizes, units) if problem.p else sizes
    projection, residual = _project_about_zero(offsets, radii, weights, problem.p, needs_double)
    kept, removed = (residual, projection) if problem.is_prox else (projection, residual)
    # A large unit would make a small centre or projection underflow.
    x = center + multiply_by_unit(kept, units)
    x = xp.where(xp.isfinite(x), x, multiply_by_unit(center_in_units + kept, units))
    x = xp.where(removed == 0, y, x)
    return [x, multiply_by_unit(projection, units), multiply_by_unit(residual, units)]


def solve_group_ball(problem: Problem, operands: Operands) -> list[Array]:
    """Return x, the projection and its residual, by projecting the norms of the matrix rows."""
    y = operands.y
    sizes = operands.size
    directions, scaled_norms, row_units = normalize_rows(y)
    units = _compute_safe_unit(max_rows(row_units[..., 0]))
    norms = scaled_norms[..., 0] * divide_by_unit(row_units[..., 0], units)
    radii = divide_by_unit(sizes, units) if problem.p else sizes
    parts = _project_about_zero(norms, radii, None, problem.p, is_double(y))
    projection, residual = (
        get_namespace(y).where(
            complement[..., None] == 0,
            promote_to_double(y),
            multiply_by_unit(directions * part[..., None], units[..., None]),
        )
        for part, complement in (parts, parts[::-1])
    )
    return [residual if problem.is_prox else projection, projection, residual]


def normalize_rows(y: Array) -> tuple[Array, Array, Array]:
    """Split the rows of `y` into three float64 factors, none of which overflows or underflows.

    Returns:
        The directions, of l_2 norm 1 or 0; the norms in units; and those units, powers of two.
    """
    xp = get_namespace(y)
    if is_double(y):
        units = compute_unit(max_rows(abs(y)))
        y = divide_by_unit(y, units)
    else:  # The square of any float32 is a normal float64.
        y = promote_to_double(y)
        units = xp.ones_like(y[..., :1])
    norms = xp.sqrt(sum_rows(y * y))
    return prevent_reassociation(y * divide_or_zero(1.0, norms)), norms, units


def _compute_safe_unit(magnitudes: Array) -> Array:
    """Return 1, or a larger power of two where a magnitude is close to overflow."""
    xp = get_namespace(magnitudes)
    return xp.where(magnitudes < _LARGE_MAGNITUDE, xp.ones_like(magnitudes), _LARGE_UNIT)


def _project_about_zero(
    y: Array, radii: Array, weights: Array, p: float, needs_double: bool
) -> tuple[Array, Array]:
    """Return the projection of each row onto ‖weights·x‖_p ≤ radius, and y minus it, in float64."""
    xp = get_namespace(y)
    entries = promote_to_double(y)
    if p == 0:
        x = xp.where(_select_largest(abs(y), radii), entries, 0.0)
    elif p == 1 and weights is not None:
        x = project_onto_weighted_l1_ball(entries, radii, weights)
    elif p == 1:
        x = project_by_threshold(y, radii, is_ball=True)
    elif p == math.inf:
        bounds = radii if weights is None else radii / weights
        x = xp.clip(entries, 0.0 - bounds, bounds)
    elif p == EUCLIDEAN_P and weights is None and not is_double(y):
        norms = xp.sqrt(sum_rows(entries * entries))
        factors = xp.where(norms <= radii, 1.0, radii / norms)
        x = promote_to_double(prevent_hoisting(y, factors)) * factors
    elif p == EUCLIDEAN_P and weights is None:
        directions, norms, units = normalize_rows(y)
        x = xp.where(norms <= divide_by_unit(radii, units), entries, directions * radii)
    else:
        return project_onto_smooth_ball(entries, radii, weights, p, needs_double)
    return x, entries - x


def _select_largest(magnitudes: Array, counts: Array) -> Array:
    """Return a mask of the `counts` largest entries of each row. Lower indices win a tie."""
    entries = promote_to_double(magnitudes)
    thresholds = find_largest_float(
        lambda candidates: count_rows(entries >= candidates, entries) >= counts, magnitudes
    )
    is_larger = entries > thresholds
    is_tied = entries == thresholds
    tie_ranks = cast_array(is_tied, entries.dtype).cumsum(-1)
    return is_larger | (is_tied & (tie_ranks <= counts - count_rows(is_larger, entries)))
