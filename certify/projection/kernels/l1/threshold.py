"""p = 1 and the simplex: soft thresholding, with Newton's method for the threshold.

Σ w_i(|y_i| - λw_i)₊ is convex and piecewise linear in λ, so Newton's method ends after a few passes
(Michelot). λ is held in two floats, because one cannot resolve a radius that is 1e17 times
smaller than y. The simplex is the same search over `signed` entries, where λ may be negative.
"""

import math
import sys

from certify.arguments import Array
from certify.projection.kernels.shared.constants import NO_MULTIPLIER
from certify.projection.kernels.shared.templates import (
    STATUS_INSIDE,
    STATUS_SOLVED,
    STATUS_UNSOLVED,
    TileResult,
    make_tile_kernels,
)
from certify.projection.kernels.shared.tiles import (
    MIN_SAMPLED_LENGTH,
    SAMPLE_STRIDE,
    TILE_BLOCK_SIZE,
    bound_tile_sum_error,
    find_tile_extremes,
    vector_max,
    vector_sum,
)
from certify.simd.compiling import helper, kernel
from certify.simd.elementary import (
    EPSILON,
    clip,
    copysign,
    get_binade,
    log_ratio,
    maximum,
    muladd,
    two_product,
    two_sum,
    where,
)
from certify.simd.lanes import Real
from certify.simd.memory import WIDE, any_lane, lane_max, load_wide_filled, store, to_wide

# Without weights each pass divides surplus·count by 4 or more, and that falls by under 2^160.
_MAX_PASSES = 100
_MIN_FLOAT = -sys.float_info.max
# With weights, no significant product under- or overflows within these limits.
_MIN_WEIGHTED = 1e-60
_MAX_WEIGHTED = 1e60
_MIN_UNSCALED_THRESHOLD = 1e-290  # Below it, log λ is computed from both floats, scaled up.
NEAR_SPHERE = 1e-13  # If λ removes less than this fraction of the radius, y may be inside.


@helper
def _load_excess(
    y: Array, weights: Array | None, i: int, signed: bool, high: Real, low: Real, scale: Real
) -> tuple[Real, Real, Real]:
    """Load WIDE entries of `y` from index `i` on, and subtract the threshold λ = high + low/scale.

    Returns:
        The entries, their weights w, and (|y| - λw)·scale; with y in place of |y| if `signed`.
    """
    entries = load_wide_filled(y, i, -math.inf if signed else 0.0)
    value = entries if signed else abs(entries)
    weight = load_wide_filled(weights, i, 1.0)
    if weights is None:
        return entries, weight, muladd(value - high, scale, -low)
    product, error = two_product(high, weight)
    return entries, weight, muladd((value - product) - error, scale, -low * weight)


@helper
def _sum_excess(
    y: Array,
    weights: Array | None,
    signed: bool,
    high: Real,
    low: Real,
    scale: Real,
    span: int,
    stride: int,
) -> tuple[Real, Real]:
    """Sum over each vector of the tile `y` at the threshold λ = high + low/scale.

    Only one group of WIDE entries in each `stride` is read. `signed` uses y in place of |y|.

    Returns:
        scale·Σ w(|y| - λw) and Σ w², over the entries with |y| > λw.
    """
    total = error = slope = to_wide(0.0)
    i = 0
    while i < len(y):
        block_sum = to_wide(0.0)
        stop = min(i + TILE_BLOCK_SIZE * stride, len(y))
        while i < stop:
            _, weight, excess = _load_excess(y, weights, i, signed, high, low, scale)
            block_sum = muladd(maximum(0.0, excess), weight, block_sum)
            slope = where(excess > 0.0, muladd(weight, weight, slope), slope)
            i += WIDE * stride
        total, carry = two_sum(total, block_sum)
        error = error + carry
    return vector_sum(total + error, span), vector_sum(slope, span)


@helper
def _bound_threshold(
    y: Array, weights: Array | None, signed: bool, radius: Real, span: int, stride: int
) -> tuple[Real, Real, Real, Real]:
    """Bound the threshold λ of each vector of the tile `y`, reading one group in each `stride`.

    Returns:
        The high and low parts of a lower bound, an upper bound, and the lanes that are finite and
        in range for the search.
    """
    if weights is not None:
        largest, upper_bound, lower_bound, weight_ratio = find_tile_extremes(
            y, weights, radius, span, stride
        )
        ordinary = (
            (maximum(largest, upper_bound) < _MAX_WEIGHTED)
            & (weight_ratio < _MAX_WEIGHTED)
            & (radius > _MIN_WEIGHTED)
        )
        ordinary = ordinary & (largest > _MIN_WEIGHTED) & (upper_bound > _MIN_WEIGHTED)
        return (
            maximum(lower_bound - 4 * EPSILON * upper_bound, 0.0),
            to_wide(0.0),
            upper_bound,
            ordinary,
        )
    largest = to_wide(-math.inf)
    nan_accumulator = to_wide(0.0)
    i = 0
    while i < len(y):
        entries = load_wide_filled(y, i, -math.inf if signed else 0.0)
        value = entries if signed else abs(entries)
        largest = maximum(value, largest)
        nan_accumulator = muladd(maximum(0.0, value), 0.0, nan_accumulator)
        i += WIDE * stride
    min_threshold = _MIN_FLOAT if signed else 0.0
    largest = vector_max(largest if signed else maximum(largest, 0.0), span)
    lower_bound, low = two_sum(largest, -radius)
    clamped_low = (largest - min_threshold) - radius if signed else to_wide(0.0)
    low = where(lower_bound > min_threshold, low, clamped_low)
    is_finite = (largest + vector_sum(nan_accumulator, span) >= min_threshold) & (radius >= 0.0)
    return maximum(lower_bound, min_threshold), low, largest, is_finite


@helper
def _find_threshold(
    y: Array, weights: Array | None, signed: bool, radius: Real, unit: Real, span: int
) -> tuple[Real, Real, Real, Real, Real]:
    """Find the threshold λ of each vector of a tile by Newton's method (Michelot).

    A long vector starts from the threshold of a sample. A lane stops when Σ w|x| equals `radius`
    within the rounding error of the sum, when two successive iterates are within twice that, or at
    λ = 0 if y is inside the ball.

    Args:
        y: The tile.
        weights: A positive weight for each entry of a vector, or None.
        signed: Whether the set is the simplex, which thresholds y instead of |y|.
        radius: The radius of the ball.
        unit: A power of two near `radius`, in which sums are taken.
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        high and low, with λ = high + low·unit; radius - Σ w|x|; Σ w² over the support; and the
        lanes that converged.
    """
    scale = 1 / unit
    tolerance = bound_tile_sum_error(len(y), span)
    stride = SAMPLE_STRIDE if len(y) >= MIN_SAMPLED_LENGTH else 1
    high = to_wide(NO_MULTIPLIER)
    while True:
        sample_radius = radius / stride
        lower_bound, lower_bound_low, upper_bound, solved = _bound_threshold(
            y, weights, signed, sample_radius, span, stride
        )
        target = sample_radius * scale
        lower_bound_low = lower_bound_low * scale
        is_warm_start = (lower_bound < high) & (high < upper_bound)
        high = where(is_warm_start, high, lower_bound)
        low = where(is_warm_start, 0.0, lower_bound_low)
        active = solved
        was_close = target < 0.0
        surplus = target
        slope = target
        for _ in range(_MAX_PASSES):
            total, slope = _sum_excess(y, weights, signed, high, low, scale, span, stride)
            surplus = total - target
            # Rounding can make the steps oscillate around the root, but no further than this.
            close = abs(surplus) <= (2 * tolerance + 4 * EPSILON) * target
            active = active & ~((abs(surplus) <= tolerance * target) | (close & was_close))
            if not signed:
                active = active & ~((abs(high) + abs(low) <= 0.0) & (surplus < 0.0))
            if not any_lane(active):
                break
            stepped = low + surplus / slope
            was_close = close
            next_high = maximum(muladd(stepped, unit, high), _MIN_FLOAT)
            restart = next_high < lower_bound
            if not signed:  # Only a start from 0 can tell that y is inside.
                restart = restart | (
                    is_warm_start & (next_high * slope <= NEAR_SPHERE * sample_radius)
                )
            low = where(
                active, where(restart, lower_bound_low, stepped - (next_high - high) * scale), low
            )
            high = where(active, where(restart, lower_bound, next_high), high)
            is_warm_start = is_warm_start & ~restart
        if stride == 1:
            return high, low, -surplus * unit, slope, solved & ~active
        stride = 1


@helper
def _project_tile(
    y: Array, weights: Array | None, signed: bool, x: Array, radius: Real, span: int
) -> TileResult:
    """Soft-threshold each vector of the tile `y` into `x`: onto the simplex if `signed`.

    Returns:
        The status and the threshold. With weights, an ill-conditioned vector is left unsolved.
    """
    # Sums are taken in units near the radius, clear of overflow and of subnormals.
    unit = clip(get_binade(radius), 2.0**-900, 2.0**900)
    high, low, slack, slope, solved = _find_threshold(y, weights, signed, radius, unit, span)
    inside = abs(high) + abs(low) <= (-1.0 if signed else 0.0)
    scale = 1 / unit
    rounding_error = 4 * bound_tile_sum_error(len(y), span) * radius  # Of Σ|x|.
    well_inside = inside & (slack >= rounding_error)
    max_weight = max_x = to_wide(0.0)
    for i in range(0, len(y) if any_lane(solved & ~well_inside) else 0, WIDE):
        entries, weight, excess = _load_excess(y, weights, i, signed, high, low, scale)
        excess = excess * unit
        store(x, i, where(excess > 0.0, excess if signed else copysign(excess, entries), 0.0))
        if weights is not None:
            near = (muladd(weight, rounding_error, excess * slope) > 0.0) & (abs(entries) > 0.0)
            max_weight = maximum(where(near, weight, 0.0), max_weight)
            max_x = maximum(excess, max_x)
    if weights is not None:
        # A relative error e in the sum moves x_i by e·radius·w_i/slope, and e < 5e-15.
        stable = vector_max(max_weight, span) * radius <= 2 * slope * vector_max(max_x, span)
        solved = solved & (well_inside | (stable & (high * slope * EPSILON <= radius)))
    tiny = high < _MIN_UNSCALED_THRESHOLD
    log_multiplier = log_ratio(where(tiny, high * scale + low, high), where(tiny, scale, 1.0))
    status = where(solved, where(inside, STATUS_INSIDE, to_wide(STATUS_SOLVED)), STATUS_UNSOLVED)
    return TileResult(status, high, to_wide(NO_MULTIPLIER) if signed else log_multiplier)


@helper
def _project_ball_tile(
    y: Array, weights: Array | None, x: Array, _: None, __: float, radius: Real, span: int
) -> TileResult:
    """Project each vector of the tile `y` onto its weighted l_1 ball, into `x`."""
    result: TileResult = _project_tile(y, weights, False, x, radius, span)
    return result


@helper
def _project_simplex_tile(
    y: Array, weights: None, x: Array, _: None, __: float, total: Real, span: int
) -> TileResult:
    """Project each vector of the tile `y` onto {x ≥ 0, Σx = total}, into `x`."""
    result: TileResult = _project_tile(y, weights, True, x, total, span)
    return result


project_vector, project_ordinary_rows = make_tile_kernels(_project_ball_tile)
project_simplex_rows = make_tile_kernels(_project_simplex_tile, padding=-math.inf).project_rows


@kernel
def sum_chunk_excess(values: Array, high: float, low: float) -> tuple[float, float]:
    """Return the sum and the number of the positive entries of `values` - high - low."""
    total, count = _sum_excess(
        values, None, True, to_wide(high), to_wide(low), to_wide(1.0), WIDE, 1
    )
    return lane_max(total), lane_max(count)


@kernel
def soft_threshold_chunk(signed: bool, high: float, low: float, y: Array, x: Array) -> None:
    """Write x = sign(y)·(|y| - λ)₊, or (y - λ)₊ if `signed`, where λ = high + low."""
    for i in range(0, len(y), WIDE):
        entries, _, excess = _load_excess(
            y, None, i, signed, to_wide(high), to_wide(low), to_wide(1.0)
        )
        store(x, i, where(excess > 0.0, excess if signed else copysign(excess, entries), 0.0))
