"""Isotonic regression of many rows at once, and its derivative. SciPy's takes one row a call."""

import math

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.shared.constants import OVERFLOW_THRESHOLD
from certify.projection.kernels.shared.rows import find_max_magnitude
from certify.simd.compiling import inlined, kernel
from certify.simd.elementary import two_sum, where

# Tuned for speed.
_CHUNK_SIZE = 1024
_MAX_UNMERGED_POOLS = 16


@inlined
def _merge_runs(sums: Array, errors: Array, sizes: Array, first: int, stop: int) -> int:
    """Merge in place each run of decreasing means among the pools `first` to `stop`.

    Pool k has `sizes[k]` entries, whose total is `sums[k] + errors[k]`. The loop has no branch.

    Returns:
        The index after the last merged pool.
    """
    last = np.uintp(first) - np.uintp(1)
    previous_sum = -math.inf
    previous_size = 1.0
    total = error = size = 0.0
    for k in range(np.uintp(first), np.uintp(stop)):
        value = sums[k] + errors[k]
        count = sizes[k]
        is_violator = previous_sum * count > value * previous_size
        previous_sum = value
        previous_size = count
        total, carry = two_sum(where(is_violator, total, 0.0), sums[k])
        error = where(is_violator, error, 0.0) + (carry + errors[k])
        size = where(is_violator, size, 0.0) + count
        last += np.uintp(not is_violator)
        sums[last] = total
        errors[last] = error
        sizes[last] = size
    return int(np.intp(last)) + 1


@kernel
def pool_adjacent_violators(y: Array, out: Array) -> bool:
    """Write the non-decreasing least-squares fit of each row of `y` into `out`.

    Adjacent pools are merged until their means increase; violators may merge in any order. Noise
    would defeat the branch predictor on the usual stack, so each chunk first merges whole runs for
    as long as that removes at least an eighth of its pools.

    Returns:
        Whether every entry is finite.
    """
    n = y.shape[1]
    sums = np.empty(n)
    errors = np.empty(n)
    sizes = np.empty(n)
    for row in range(len(y)):
        largest = find_max_magnitude(y[row])
        if math.isnan(largest):
            return False
        pool_count = 0
        scale = 2.0**-80 if largest > OVERFLOW_THRESHOLD else 1.0  # Room for a sum times a size.
        for start in range(0, n, _CHUNK_SIZE):
            count = min(_CHUNK_SIZE, n - start)
            for i in range(count):
                k = np.uintp(pool_count + i)
                sums[k] = y[row, np.uintp(start + i)] * scale
                errors[k] = 0.0
                sizes[k] = 1.0
            while count > _MAX_UNMERGED_POOLS:
                previous_count = count
                count = (
                    _merge_runs(sums, errors, sizes, pool_count, pool_count + count) - pool_count
                )
                if 8 * count > 7 * previous_count:
                    break
            for i in range(pool_count, pool_count + count):
                total = sums[i]
                error = errors[i]
                size = sizes[i]
                while pool_count and (
                    (sums[pool_count - 1] + errors[pool_count - 1]) * size
                    > (total + error) * sizes[pool_count - 1]
                ):
                    pool_count -= 1
                    total, carry = two_sum(total, sums[pool_count])
                    error = error + (carry + errors[pool_count])
                    size = size + sizes[pool_count]
                sums[pool_count] = total
                errors[pool_count] = error
                sizes[pool_count] = size
                pool_count += 1
        start = 0
        value = -math.inf
        for pool in range(pool_count):
            size = sizes[pool]
            mean = y[row, start] if size == 1 else (sums[pool] + errors[pool]) / (size * scale)
            value = max(value, mean)  # Rounding must not let two nearly equal means decrease.
            for i in range(start, start + int(size)):
                out[row, np.uintp(i)] = value
            start += int(size)
    return True


@kernel
def average_pools(
    y: Array, x: Array, v: Array, lower: float, upper: float, out: Array, traces: Array
) -> None:
    """Apply the Jacobian of isotonic regression: average `v` over each run of equal `x`.

    A run in which x = y passes `v` unchanged, and any other run at a bound gives 0.

    Args:
        y: The input vectors, one in each row.
        x: The projection of `y`.
        v: The tangent of `y`.
        lower: The lower bound on x.
        upper: The upper bound on x.
        out: Output: the tangent of x.
        traces: Each row's trace of the Jacobian is added to it.
    """
    for row in range(len(y)):
        start = 0
        total = 0.0
        has_changed = False
        for end in range(1, y.shape[1] + 1):
            value = x[row, end - 1]
            total = total + v[row, end - 1]
            has_changed = has_changed or value != y[row, end - 1]
            if end == y.shape[1] or x[row, end] != value:
                is_free = lower < value < upper
                mean = total / (end - start) if is_free else 0.0
                for i in range(start, end):
                    out[row, i] = mean if has_changed else v[row, i]
                traces[row] += is_free if has_changed else end - start
                start = end
                total = 0.0
                has_changed = False
