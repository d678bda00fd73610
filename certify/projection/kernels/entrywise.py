"""Maps that treat each entry alone."""

import math

from certify.arguments import Array
from certify.simd.compiling import kernel
from certify.simd.elementary import maximum, minimum
from certify.simd.lanes import WIDTH
from certify.simd.memory import lane_sum, load_until, splat, store_until


@kernel
def clip_rows(y: Array, lower: Array, upper: Array, x: Array) -> bool:
    """Write x = clip(y, lower, upper).

    Args:
        y: The input vectors, one in each row.
        lower: One bound for all entries, or one for each column.
        upper: The upper bounds, with the shape of `lower`.
        x: Output: the projection, with the shape of `y`.

    Returns:
        Whether every entry is finite.
    """
    has_scalar_bounds = len(lower) == 1
    d = y.size if has_scalar_bounds else len(lower)
    nan_accumulator = splat(0.0)
    for start in range(0, y.size, max(d, 1)):
        for j in range(0, d, WIDTH):
            entries = load_until(y, start + j, 0.0, start + d)
            low = splat(lower[0]) if has_scalar_bounds else load_until(lower, j, 0.0, d)
            high = splat(upper[0]) if has_scalar_bounds else load_until(upper, j, 0.0, d)
            store_until(x, start + j, maximum(low, minimum(high, entries)), start + d)
            nan_accumulator = nan_accumulator + entries * 0.0
    return not math.isnan(lane_sum(nan_accumulator))


@kernel
def subtract_center(y: Array, center: Array, offsets: Array, unit: Array) -> bool:
    """Write offsets = (y - center)/unit, halving the rows that would overflow.

    Args:
        y: The input vectors, one in each row.
        center: One row, or one for each row of `y`.
        offsets: Output, with the shape of `y`.
        unit: Output: 2 for each row that was halved, and 1 for the others.

    Returns:
        Whether any row was halved.
    """
    any_halved = False
    center_stride = len(center) > 1
    for row in range(len(y)):
        for scale in (1.0, 0.5):
            is_finite = True
            unit[row] = 1 / scale
            for j in range(y.shape[1]):
                offsets[row, j] = offset = (
                    y[row, j] * scale - center[row * center_stride, j] * scale
                )
                is_finite &= offset - offset == 0
            if is_finite:
                break
            any_halved = True
    return any_halved


@kernel
def recenter(
    y: Array, center: Array, offsets: Array, projected_offsets: Array, unit: Array, x: Array
) -> None:
    """Undo `subtract_center`: write x = center + unit·projected_offsets.

    Where an entry of `projected_offsets` equals that of `offsets`, x gets the exact bits of `y`.
    """
    center_stride = len(center) > 1
    for row in range(len(y)):
        scale = unit[row]
        inverse = 1 / unit[row]
        for j in range(y.shape[1]):
            shifted = (center[row * center_stride, j] * inverse + projected_offsets[row, j]) * scale
            original = y[row, j]
            x[row, j] = original if projected_offsets[row, j] == offsets[row, j] else shifted
