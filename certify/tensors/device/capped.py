"""The simplex with caps: a search for the support, and then Newton's method within it."""

import math

from .arrays import (
    EPSILON,
    compute_unit,
    count_rows,
    divide_by_unit,
    divide_or_zero,
    find_largest_float,
    get_namespace,
    iterate_while_active,
    max_rows,
    multiply_by_unit,
    promote_to_double,
    sum_rows,
)
from .problem import Array
from .threshold import get_iteration_limit

_GRID = 2.0**30  # Multiples of its reciprocal add exactly while their sum is below 2^23.
_MAX_SHORTFALL = 2 * EPSILON  # The fraction of the total by which rounded caps may fall short.


def project_onto_capped_simplex(y: Array, totals: Array, caps: Array) -> Array:
    """Project each row of `y` onto 0 ≤ x ≤ caps, Σx = total.

    Returns:
        x = clip(y - threshold, 0, caps) in float64, with NaN where the set is empty.
    """
    xp = get_namespace(y)
    entries = promote_to_double(y)
    units = compute_unit(totals)
    caps = xp.where(entries > -math.inf, xp.minimum(caps, totals), 0.0)
    unit_caps = divide_by_unit(caps, units)
    unit_totals = divide_by_unit(totals, units)

    def is_below_total(thresholds: Array) -> Array:
        gaps = xp.where(entries > thresholds, divide_by_unit(entries - thresholds, units), 0.0)
        return _compute_excess(xp.minimum(gaps, unit_caps), unit_totals) < 0

    is_negative = is_below_total(0 * totals)
    bounds = find_largest_float(
        lambda magnitudes: (
            is_below_total(xp.where(is_negative, -magnitudes, magnitudes)) == is_negative
        ),
        y,
    )
    is_in_support = xp.where(is_negative, entries >= -bounds, entries > bounds)
    # x = min(gap + shift, cap), where both terms are non-negative, so that nothing cancels.
    pivots = -max_rows(xp.where(is_in_support, -entries, -math.inf))
    gaps = xp.where(is_in_support, divide_by_unit(entries - pivots, units), 0.0)
    support_caps = xp.where(is_in_support, unit_caps, 0.0)

    def raise_shifts(shifts: Array) -> tuple[Array, Array]:
        uncapped = gaps + shifts
        excess = _compute_excess(xp.minimum(uncapped, support_caps), unit_totals)
        candidates = shifts - divide_or_zero(excess, count_rows(uncapped < support_caps, gaps))
        is_rising = candidates > shifts
        return xp.where(is_rising, candidates, shifts), is_rising

    shifts = iterate_while_active(raise_shifts, 0 * totals, y, get_iteration_limit(y.shape[-1]))
    x = xp.minimum(multiply_by_unit(gaps + shifts, units), xp.where(is_in_support, caps, 0.0))
    is_feasible = _compute_excess(unit_caps, unit_totals) >= -_MAX_SHORTFALL * unit_totals
    return xp.where(is_feasible, x, math.nan)


def _compute_excess(terms: Array, totals: Array) -> Array:
    """Return Σ terms - total in extended precision, since one free entry may absorb its error."""
    xp = get_namespace(terms)
    leading_parts = xp.round(terms * _GRID) / _GRID
    return (sum_rows(leading_parts) - totals) + sum_rows(terms - leading_parts)
