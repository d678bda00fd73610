"""The weighted l_1 ball in single precision, by Michelot's iteration on the support.

On a support, x_i = |y_i| - λ·w_i. Far from the ball that difference cancels, so each entry is
measured from the heaviest entry k of the support instead:

    x_i = gap_i + (w_i/w_k)·x_k,    gap_i = (|y_i|·w_k - |y_k|·w_i)/w_k.

On the final support every term is at most 2·‖x‖∞. The sums can amplify rounding errors by √length,
which float64 absorbs only for a float32 result.
"""

import math

from .arrays import (
    all_rows,
    divide_or_zero,
    get_namespace,
    iterate_while_active,
    max_rows,
    prevent_reassociation,
    sum_rows,
)
from .problem import Array

_LEADING_BITS_MASK = -(1 << 27)  # It keeps 26 bits, so a product with either part is exact.
# The residual times the slope falls by 4 in each iteration, over a range of less than 2^2000.
_MAX_ITERATIONS = 1000


def project_onto_weighted_l1_ball(y: Array, radii: Array, weights: Array) -> Array:
    """Project each float64 row of `y`, within float32's range, onto Σ weights·|x| ≤ radius."""
    xp = get_namespace(y)
    magnitudes = abs(y)
    is_inside = sum_rows(weights * magnitudes) <= radii

    def shrink_support(state: tuple[Array, Array]) -> tuple[tuple[Array, Array], Array]:
        x, _ = state
        is_in_support = x > 0
        x = _solve_on_support(magnitudes, radii, weights, is_in_support)
        is_active = ~all_rows((x > 0) == is_in_support)
        return (x, is_active), is_active

    state = xp.where(is_inside | (radii == 0), 0.0, magnitudes), ~is_inside
    limit = min(y.shape[-1] + 1, _MAX_ITERATIONS)
    x, is_active = iterate_while_active(shrink_support, state, y, limit)
    x = xp.where(is_active, math.nan, xp.minimum(x, magnitudes))
    return xp.where(is_inside, y, xp.where(y < 0, 0.0 - x, x))


def _solve_on_support(
    magnitudes: Array, radii: Array, weights: Array, is_in_support: Array
) -> Array:
    """Return the projection onto Σ weights·x = radius within the support, and 0 outside it."""
    xp = get_namespace(magnitudes)
    weights = xp.where(is_in_support, weights, 0.0)
    pivot_weights = max_rows(weights)
    pivots = max_rows(xp.where(weights == pivot_weights, magnitudes, 0.0))
    cross_products = _subtract_products(magnitudes, pivot_weights, pivots, weights)
    gaps = divide_or_zero(cross_products, pivot_weights)
    multipliers = divide_or_zero(radii - sum_rows(weights * gaps), sum_rows(weights * weights))
    return xp.where(is_in_support, gaps + weights * multipliers, 0.0)


def _subtract_products(a: Array, b: Array, c: Array, d: Array) -> Array:
    """Return a·b - c·d. If `a` and `c` have at most 26 bits, no cancellation makes it inexact."""
    (a_high, a_low), (b_high, b_low), (c_high, c_low), (d_high, d_low) = map(
        _split_bits, (a, b, c, d)
    )
    leading = prevent_reassociation(a_high * b_high - c_high * d_high)
    return leading + (a_high * b_low - c_high * d_low) + (a_low * b_high - c_low * d_high)


def _split_bits(array: Array) -> tuple[Array, Array]:
    """Return the leading 26 bits of each float64 entry, and the exact remainder."""
    xp = get_namespace(array)
    leading = (array.view(xp.int64) & _LEADING_BITS_MASK).view(xp.float64)
    return leading, array - leading
