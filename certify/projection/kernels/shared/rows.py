"""The calling convention of the ball kernels, and helpers that act on one row.

Each ball has `project_rows(y, p, radii, x, solver_info, weights) -> bool`. It projects each row of
the contiguous 2-D array y into the same row of x, and returns False if an entry is not finite.
`solver_info` has a row for each vector, or no rows if the caller needs only x. `weights` is None,
or for p ≥ 1 one positive float64 for each column. numba compiles the two cases separately, so None
costs nothing.

For p > 0 there is also `project_vector(y, p, radius, x) -> bool`, which saves a short call the cost
of building a batch. It may return False for any vector, which then goes to `project_rows`.

A `nan_accumulator` sums 0·y_i, so it is NaN exactly if an entry is not finite, with no branch.

A constant marked "tuned" was found by experiment. Where it bears on accuracy, the tests in
tests/projection guard it; where it is "tuned for speed", the tables of `python -m benchmarks` do.
"""

import math

from certify.arguments import Array
from certify.projection.kernels.solver_info import GAP, INSIDE, LOG_MULTIPLIER, MULTIPLIER
from certify.simd.compiling import helper
from certify.simd.elementary import EPSILON, maximum
from certify.simd.lanes import WIDTH, Real
from certify.simd.memory import lane_max, lane_sum, load, splat, store

# Terms are summed in blocks and the blocks with compensation, so the error does not grow with d.
BLOCK_SIZE = 16 * WIDTH

# The `solver_info` row of a vector inside the ball: inside, λ, log λ and the gap.
INSIDE_INFO = True, 0.0, -math.inf, 0.0


@helper
def bound_sum_error(d: int) -> float:
    """Return a bound on the relative error of a blocked sum of `d` rounded, non-negative terms."""
    return EPSILON / 2 * (min(d - 1, 3) + min((d + WIDTH - 1) // WIDTH, BLOCK_SIZE // WIDTH + 1))


@helper
def sum_lane_pairs(high: Real, low: Real) -> tuple[float, float]:
    """Sum `high` + `low` over the lanes, and return the total as a (high, low) pair of floats."""
    # The lanes add up exactly once they are rounded to a common grid.
    grid = 4 * lane_sum(abs(high))
    coarse = (high + grid) - grid
    return lane_sum(coarse), lane_sum((high - coarse) + low)


@helper
def write_solver_info(
    solver_info: Array, row: int, inside: bool, multiplier: float, log_multiplier: float, gap: float
) -> None:
    """Write the four columns of `solver_info[row]`, unless `solver_info` has no rows."""
    if len(solver_info):
        solver_info[row, INSIDE] = 1.0 if inside else 0.0
        solver_info[row, MULTIPLIER] = multiplier
        solver_info[row, LOG_MULTIPLIER] = log_multiplier
        solver_info[row, GAP] = gap


@helper
def copy_inside_vector(y: Array, x: Array, solver_info: Array, row: int) -> None:
    """Copy the vector `y`, which lies in the ball, to `x`, and record that for `row`."""
    for i in range(0, len(y), WIDTH):
        store(x, i, load(y, i))
    write_solver_info(solver_info, row, *INSIDE_INFO)


@helper
def fill_zeros(x: Array, solver_info: Array, row: int) -> None:
    """Set `x` to 0, the projection of a non-zero vector at radius 0, and record that for `row`."""
    for i in range(0, len(x), WIDTH):
        store(x, i, splat(0.0))
    write_solver_info(solver_info, row, False, math.inf, math.inf, 0.0)


@helper
def find_max_magnitude(y: Array) -> float:
    """Return max |y_i|, or NaN if an entry of `y` is not finite."""
    largest = nan_accumulator = splat(0.0)
    for i in range(0, len(y), WIDTH):
        magnitude = abs(load(y, i))
        largest = maximum(magnitude, largest)
        nan_accumulator = nan_accumulator + magnitude * 0.0
    result: float = lane_max(largest) + lane_sum(nan_accumulator)
    return result
