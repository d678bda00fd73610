"""The simplex and the l_1 ball, by Newton's method on their threshold (Michelot, 1986)."""

import math

from .arrays import (
    EPSILON,
    MANTISSA_BITS,
    compute_unit,
    divide_by_unit,
    get_namespace,
    is_double,
    iterate_while_active,
    max_rows,
    multiply_by_unit,
    prevent_hoisting,
    promote_to_double,
    sum_row_pairs,
    sum_rows,
)
from .problem import Array

_COARSE_TOLERANCE = 2.0**-40  # An excess of this fraction of the total moves x by no more than it.
_BLOCK_LENGTH = 64  # This and the next are tuned for speed.
_MIN_BLOCKED_LENGTH = 2048


def project_by_threshold(
    y: Array, sizes: Array, is_ball: bool, overflow_threshold: float = math.inf
) -> Array:
    """Project each row of `y` onto a simplex or an l_1 ball.

    Args:
        y: Rows in float32 or float64. For a simplex, an entry of -inf is masked.
        sizes: A float64 column of totals or radii.
        is_ball: Whether the set is the l_1 ball.
        overflow_threshold: A row of a simplex is NaN if it has an entry this large.

    Returns:
        x in float64, accurate to the precision of `y`. A row of a simplex is NaN unless its largest
        entry is finite. Any other invalid row is arbitrary.
    """
    if not is_ball:
        return _project_onto_simplex(y, sizes, overflow_threshold)
    xp = get_namespace(y)
    entries = promote_to_double(y)
    is_inside = sum_rows(abs(entries)) <= sizes
    totals = xp.where(is_inside, 0.0, sizes)
    shrunk = xp.minimum(_project_onto_simplex(abs(y), totals, math.inf), abs(entries))
    return xp.where(is_inside, entries, xp.where(y < 0, 0.0 - shrunk, shrunk))


def get_iteration_limit(length: int) -> int:
    """Bound Newton's iterations on a convex or concave sum of `length` clipped linear terms.

    Each iteration divides the product of the residual and the slope by at least 4. That product
    starts below length²·total, and the iteration ends when it is below the square of the precision.

    Returns:
        The iteration limit.
    """
    return min(length + 2, math.ceil(math.log2(length)) + MANTISSA_BITS)


def _project_onto_simplex(y: Array, totals: Array, overflow_threshold: float) -> Array:
    """Return max(y - threshold, 0) in float64, where the threshold makes each sum its total."""
    xp = get_namespace(y)
    # In the support, the gap to the maximum is below ‖x‖∞, so its rounding error is ε·‖x‖∞.
    maxima = promote_to_double(max_rows(y))
    if is_double(y):
        units = compute_unit(totals)
        totals = divide_by_unit(totals, units)
        gaps = divide_by_unit(y - maxima, units)
        coarse = _find_coarse_threshold(gaps, xp.zeros_like(totals), totals)
        # Its rounding error enters the sum once for each entry, so a second search resolves the
        # remainder. One Newton step from any point gives a lower bound.
        lower_bounds, _ = _apply_newton_step(gaps, coarse, totals, xp.zeros_like(totals))
        fine = _find_threshold(gaps, coarse, totals, lower_bounds, EPSILON)
        x = multiply_by_unit(xp.clip(gaps - coarse - fine, 0.0, None), units)
        largest_entries = multiply_by_unit(-coarse - fine, units)
    else:  # float64 has both range and digits to spare.
        thresholds = _find_coarse_threshold(y, maxima, totals)
        x = xp.clip(promote_to_double(y) - maxima - thresholds, 0.0, None)
        largest_entries = -thresholds
    return xp.where(xp.isfinite(maxima) & (largest_entries < overflow_threshold), x, math.nan)


def _find_coarse_threshold(y: Array, maxima: Array, totals: Array) -> Array:
    """Return the root t of Σ max(y - maxima - t, 0) = total, to within `_COARSE_TOLERANCE`."""
    lower_bounds = -totals
    if y.shape[-1] >= _MIN_BLOCKED_LENGTH:
        # The root for a subset is a lower bound, and for the blocks' maxima it is usually exact.
        block_count = y.shape[-1] // _BLOCK_LENGTH
        blocks = y[..., : block_count * _BLOCK_LENGTH].reshape(*y.shape[:-1], -1, _BLOCK_LENGTH)
        lower_bounds = _find_coarse_threshold(max_rows(blocks)[..., 0], maxima, totals)
    return _find_threshold(y, maxima, totals, lower_bounds, _COARSE_TOLERANCE)


def _find_threshold(
    y: Array, origins: Array, totals: Array, lower_bounds: Array, tolerance: float
) -> Array:
    """Raise t from `lower_bounds` until Σ max(y - origins - t, 0) ≤ total·(1 + `tolerance`)."""
    xp = get_namespace(y)

    def raise_thresholds(state: tuple[Array, Array]) -> tuple[tuple[Array, Array], Array]:
        thresholds, is_active = state
        rows = prevent_hoisting(y, thresholds)
        candidates, excess = _apply_newton_step(rows, origins, totals, thresholds)
        is_rising = is_active & (candidates > thresholds)
        is_active = is_rising & (excess > tolerance * totals)
        return (xp.where(is_rising, candidates, thresholds), is_active), is_active

    state = lower_bounds, totals > 0
    limit = get_iteration_limit(y.shape[-1])
    thresholds, _ = iterate_while_active(raise_thresholds, state, y, limit)
    return thresholds


def _apply_newton_step(
    y: Array, origins: Array, totals: Array, thresholds: Array
) -> tuple[Array, Array]:
    """Return Newton's next t for Σ max(y - origins - t, 0) = total, and the current excess."""
    xp = get_namespace(y)
    x = xp.clip(promote_to_double(y) - origins - thresholds, 0.0, None)
    if is_double(y):
        sums, counts = sum_rows(x), sum_rows(xp.sign(x))
    else:
        sums, counts = sum_row_pairs(x, xp.sign(x))
    excess = sums - totals
    return thresholds + excess / xp.clip(counts, 1.0, None), excess
