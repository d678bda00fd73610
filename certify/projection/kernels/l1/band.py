"""The threshold of one long vector, for the l_1 ball or the simplex, in about two passes.

A sample locates the threshold in a narrow band of values. One pass sums what lies above the band
and copies what lies in it, so Newton's method then runs on the copy alone. A *value* is y_i for the
simplex (`signed`), and |y_i| for the ball.
"""

import math
from functools import partial

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.chunking import CHUNK_SIZE, ChunkMapper
from certify.projection.kernels.l1 import threshold
from certify.projection.kernels.shared.constants import NO_MULTIPLIER
from certify.projection.kernels.shared.rows import BLOCK_SIZE, bound_sum_error
from certify.projection.kernels.solver_info import MULTIPLIER, allocate_solver_info
from certify.simd.compiling import kernel
from certify.simd.elementary import maximum, two_sum, where
from certify.simd.lanes import WIDTH
from certify.simd.memory import any_lane, lane_sum, load_filled, splat, store

# These three are tuned for speed. A shorter vector stays in cache, where passes are cheap.
MIN_LONG_LENGTH = 4 * CHUNK_SIZE
_SAMPLE_STRIDE = 61
_MAX_STEPS = 40

# Within these limits no sum under- or overflows.
_MIN_RADIUS = 1e-200
_MAX_RADIUS = 1e200
_MAX_SUM = 1e300


@kernel
def _extract_band(
    signed: bool, lower: float, upper: float, y: Array, band: Array
) -> tuple[float, ...]:
    """Copy the values of `y` in (lower, upper] to `band`, and sum those above.

    A value is y_i if `signed`, and |y_i| otherwise. `band` receives each group of WIDTH entries
    that has a value in the interval, with -inf for its other entries.

    Returns:
        Σ (value - upper)₊, which is not finite unless `y` is; the number of values above `upper`;
        and the number of entries written to `band`.
    """
    total = error = count = splat(0.0)
    length = 0
    for start in range(0, len(y), BLOCK_SIZE):
        block_sum = splat(0.0)
        for i in range(start, min(start + BLOCK_SIZE, len(y)), WIDTH):
            entries = load_filled(y, i, -math.inf if signed else 0.0)
            value = entries if signed else abs(entries)
            block_sum = block_sum + maximum(0.0, value - upper)
            count = where(value > upper, count + 1.0, count)
            within = (value > lower) & (value <= upper)
            store(band, length, where(within, value, -math.inf))
            length += WIDTH * any_lane(within)
        total, carry = two_sum(total, block_sum)
        error = error + carry
    return lane_sum(total + error), lane_sum(count), length


def _choose_band(guess: float, sorted_sample: Array, min_threshold: float) -> tuple[float, float]:
    """Return (lower, upper) at five standard deviations of the rank of `guess` in the sample."""
    rank = int(np.searchsorted(sorted_sample, guess))
    margin = 5 * math.isqrt(len(sorted_sample) - rank) + 16
    lower = float(sorted_sample[rank - margin]) if rank >= margin else min_threshold
    return lower, float(sorted_sample[rank + margin]) if rank + margin < len(
        sorted_sample
    ) else math.inf


def project_long(
    signed: bool,
    y: Array,
    p: float,
    radius: float,
    x: Array,
    solver_info: Array,
    chunk_mapper: ChunkMapper,
) -> bool:
    """Project one long vector by Newton's method on its threshold, reading only a band of it.

    The iteration ends when Σ|x| equals `radius` within the rounding error of the sum. The step is
    Michelot's, as in `threshold`.

    Args:
        signed: Whether the set is the simplex, rather than the l_1 ball.
        y: The input vector.
        p: Always 1.
        radius: The radius of the ball, or the total of the simplex.
        x: Output: the projection. It is also scratch space for the band.
        solver_info: Output: one row of named columns, or no rows to skip them.
        chunk_mapper: Applies a function to each chunk of its arrays.

    Returns:
        Whether `x` is the projection. It is not at an extreme scale, or unless `y` is well
        outside the ball.
    """
    groups = y[: len(y) // WIDTH * WIDTH].reshape(-1, WIDTH)  # Whole cache lines are faster.
    sample = groups[::_SAMPLE_STRIDE].reshape(1, -1)
    sample.setflags(write=False)
    sample_info = allocate_solver_info(1)
    sample_radii = np.array([radius / _SAMPLE_STRIDE])
    solve = threshold.project_simplex_rows if signed else threshold.project_ordinary_rows
    solve(sample, p, sample_radii, x[None, : sample.size], sample_info, None)
    if not _MIN_RADIUS < radius < _MAX_RADIUS:
        return False
    sorted_sample = np.sort(sample[0] if signed else np.abs(sample[0]))
    min_threshold = -math.inf if signed else 0.0

    # The threshold is high + low. The band (lower, upper] starts empty.
    high = float(sample_info[0, MULTIPLIER])
    low = lower = upper = 0.0
    for _ in range(_MAX_STEPS):
        if not min_threshold < high:
            break
        if not lower < high <= upper:
            lower, upper = _choose_band(high, sorted_sample, min_threshold)
            lower = min(lower, math.nextafter(high, min_threshold))
            upper = max(upper, high)
            chunk_results = chunk_mapper(partial(_extract_band, signed, lower, upper), y, x)
            above_sums, above_counts, band_lengths = zip(*chunk_results, strict=True)
            above_count = sum(above_counts)
            bands = [
                x[k * CHUNK_SIZE :][: min(length, CHUNK_SIZE)]
                for k, length in enumerate(band_lengths)
            ]
        band_results = [threshold.sum_chunk_excess(band, high, low) for band in bands]
        band_sums, band_counts = zip(*band_results, strict=True)
        gap_sum = above_count * ((upper - high) - low) if above_count else 0.0
        terms = [*above_sums, *band_sums, gap_sum]
        if not 0 < sum(terms) < _MAX_SUM:
            break
        surplus = math.fsum([*terms, -radius])
        count = above_count + sum(band_counts)
        if abs(surplus) <= bound_sum_error.py_func(CHUNK_SIZE) * radius:
            if not (signed or high * count > threshold.NEAR_SPHERE * radius):
                break
            chunk_mapper(partial(threshold.soft_threshold_chunk, signed, high, low), y, x)
            solver_info[:] = False, high, NO_MULTIPLIER if signed else math.log(high), 0.0
            return True
        stepped = high, low + surplus / count
        high = sum(stepped)
        low = math.fsum([*stepped, -high])
    return False
