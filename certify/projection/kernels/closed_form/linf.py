"""p = inf: clip each entry."""

import math

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.chunking import CHUNK_SIZE, ChunkMapper
from certify.projection.kernels.shared.constants import NO_MULTIPLIER
from certify.projection.kernels.shared.rows import write_solver_info
from certify.projection.kernels.shared.templates import make_vector_kernels
from certify.projection.kernels.solver_info import INSIDE, allocate_solver_info
from certify.simd.compiling import inlined
from certify.simd.elementary import maximum, minimum
from certify.simd.lanes import WIDTH
from certify.simd.memory import lane_max, lane_sum, load, load_filled, splat, store

MIN_LONG_LENGTH = 2 * CHUNK_SIZE


@inlined
def _project_onto_linf_ball(
    y: Array, weights: Array | None, radius: float, x: Array, solver_info: Array, row: int
) -> bool:
    """Clip y_i to ±radius/w_i, write `x` and `solver_info[row]`; return whether `y` is finite."""
    max_excess = nan_accumulator = splat(0.0)
    for i in range(0, len(y), WIDTH):
        entries = load(y, i)
        bound = radius / load_filled(weights, i, 1.0)
        store(x, i, maximum(-bound, minimum(bound, entries)))
        max_excess = maximum(abs(entries) - bound, max_excess)
        nan_accumulator = nan_accumulator + entries * 0.0
    if math.isnan(lane_sum(nan_accumulator)):
        return False
    write_solver_info(
        solver_info, row, lane_max(max_excess) == 0, NO_MULTIPLIER, NO_MULTIPLIER, 0.0
    )
    return True


project_vector, project_rows = make_vector_kernels(_project_onto_linf_ball)


def project_long(
    y: Array, p: float, radius: float, x: Array, solver_info: Array, chunk_mapper: ChunkMapper
) -> bool:
    """Clip each chunk of the long vector `y` into `x`; return whether `y` is finite."""

    def clip_chunk(y_chunk: Array, x_chunk: Array) -> tuple[bool, bool]:
        """Return whether `y_chunk` is finite, and whether it is inside the ball."""
        chunk_info = allocate_solver_info(1)
        is_finite = project_rows(
            y_chunk[None], p, np.array([radius]), x_chunk[None], chunk_info, None
        )
        return is_finite, bool(chunk_info[0, INSIDE])

    are_finite, are_inside = zip(*chunk_mapper(clip_chunk, y, x), strict=True)
    solver_info[:] = all(are_inside), NO_MULTIPLIER, NO_MULTIPLIER, 0.0
    return all(are_finite)
