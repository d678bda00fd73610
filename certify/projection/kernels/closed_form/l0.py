"""p = 0: keep the largest entries, and among equals those of lowest index."""

import math

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.shared.constants import NO_MULTIPLIER
from certify.projection.kernels.shared.rows import (
    copy_inside_vector,
    find_max_magnitude,
    write_solver_info,
)
from certify.simd.compiling import kernel
from certify.simd.elementary import where
from certify.simd.lanes import WIDTH
from certify.simd.memory import lane_sum, load, splat, store

MIN_LONG_LENGTH = math.inf  # NumPy's selection cannot be shared between threads.


def project_rows(y: Array, p: float, radii: Array, x: Array, solver_info: Array, _: None) -> bool:
    """Keep the `radii[row]` largest entries of each row of `y`, and set the others to 0.

    NumPy's selection finds the largest magnitude to drop. There is no iteration.

    Args:
        y: The input vectors, one in each row.
        p: Unused.
        radii: The number of entries to keep in each row.
        x: Output: the projection, with the shape of `y`.
        solver_info: Output: one row of named columns for each vector, or no rows to skip them.

    Returns:
        Whether every entry is finite.
    """
    d = y.shape[1]
    np.abs(y, out=x)
    if len(y) > 1 and radii.min() != radii.max():
        x.sort()
    elif len(y) and radii[0] < d:
        x.partition(d - 1 - int(radii[0]))
    is_finite: bool = _drop_smallest(y, radii, x, solver_info)
    return is_finite


@kernel
def _drop_smallest(y: Array, radii: Array, x: Array, solver_info: Array) -> bool:
    """Finish `project_rows`, given |y| in `x`, partitioned at the largest magnitude to drop."""
    d = y.shape[1]
    for row in range(len(y)):
        source = y[row]
        target = x[row]
        keep_count = int(min(radii[row], d))
        if math.isnan(find_max_magnitude(target[max(d - 1 - keep_count, 0) :])):
            return False
        cutoff = target[d - 1 - keep_count] if keep_count < d else 0.0
        if cutoff == 0:
            copy_inside_vector(source, target, solver_info, row)
            continue
        above_count = splat(0.0)
        for i in range(0, d, WIDTH):
            entries = load(source, i)
            store(target, i, where(abs(entries) > cutoff, entries, 0.0))
            above_count = above_count + where(abs(entries) > cutoff, 1.0, 0.0)
        tie_count = keep_count - int(lane_sum(above_count))
        i = 0
        while tie_count:
            if abs(source[i]) == cutoff:
                target[i] = source[i]
                tie_count -= 1
            i += 1
        write_solver_info(solver_info, row, False, NO_MULTIPLIER, NO_MULTIPLIER, 0.0)
    return True
