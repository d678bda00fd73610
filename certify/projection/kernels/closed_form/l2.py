"""p = 2: scale the vector back to the sphere."""

import math

from certify.arguments import Array
from certify.projection.kernels.chunking import CHUNK_SIZE, ChunkMapper
from certify.projection.kernels.shared.rows import (
    BLOCK_SIZE,
    INSIDE_INFO,
    bound_sum_error,
    copy_inside_vector,
    find_max_magnitude,
    write_solver_info,
)
from certify.projection.kernels.shared.templates import make_vector_kernels
from certify.simd.compiling import helper, inlined, kernel
from certify.simd.elementary import SMALLEST_NORMAL, get_binade, log_ratio, muladd, two_sum, where
from certify.simd.lanes import WIDTH
from certify.simd.memory import lane_sum, load, splat, store

MIN_LONG_LENGTH = 2 * CHUNK_SIZE
# Between these limits on a sum of squares or a radius, no significant term under- or overflows.
_MIN_UNSCALED = 1e-200
_MAX_UNSCALED = 1e200
_NEAR_SPHERE = 1e-13  # Within this relative distance, `project_rows` decides whether y is inside.


@helper
def _sum_squares(y: Array, scale: float) -> float:
    """Return Σ (scale·y_i)², summed in blocks with compensation."""
    total = error = splat(0.0)
    for start in range(0, len(y), BLOCK_SIZE):
        block_sum = splat(0.0)
        for i in range(start, min(start + BLOCK_SIZE, len(y)), WIDTH):
            entries = load(y, i) * scale
            block_sum = muladd(entries, entries, block_sum)
        total, carry = two_sum(total, block_sum)
        error = error + carry
    result: float = lane_sum(total + error)
    return result


@helper
def _compute_rescaled_norm(y: Array) -> tuple[float, float]:
    """Return the same as `compute_scaled_norm`, with a scale that puts max |y_i| in [1, 2)."""
    largest = find_max_magnitude(y)
    scale = 1 / max(get_binade(largest), SMALLEST_NORMAL)
    return math.sqrt(_sum_squares(y, scale)) + 0 * largest, scale


@inlined
def compute_scaled_norm(y: Array) -> tuple[float, float]:
    """Return (‖y‖₂·scale, scale), for a scale that keeps it in range; NaN unless `y` is finite."""
    if len(y) <= BLOCK_SIZE:  # One block needs no compensation, and a call would cost more than it.
        total = splat(0.0)
        for i in range(0, len(y), WIDTH):
            total = muladd(load(y, i), load(y, i), total)
        squares = lane_sum(total)
    else:
        squares = _sum_squares(y, 1.0)
    return (
        (math.sqrt(squares), 1.0)
        if _MIN_UNSCALED < squares < _MAX_UNSCALED
        else _compute_rescaled_norm(y)
    )


@inlined
def _project_onto_l2_ball(
    y: Array, _: None, radius: float, x: Array, solver_info: Array, row: int
) -> bool:
    """Write x = y·min(1, radius/‖y‖₂) and `solver_info[row]`; return whether `y` is finite."""
    norm, scale = compute_scaled_norm(y)
    scaled_radius = radius * scale
    inside = norm <= scaled_radius * (1 + bound_sum_error(len(y)) / 2)
    # With no branch on `inside`, which short rows would mispredict.
    if scaled_radius > _MIN_UNSCALED:
        factor = where(inside, 1.0, scaled_radius / norm)
        for i in range(0, len(y), WIDTH):
            store(x, i, load(y, i) * factor)
    elif not inside:  # Far from the ball, radius/‖y‖ underflows although x does not.
        for i in range(0, len(y), WIDTH):
            store(x, i, load(y, i) * scale * (1 / norm) * radius if radius else splat(0.0))
    if (len(solver_info) or scaled_radius <= _MIN_UNSCALED) and inside:
        copy_inside_vector(y, x, solver_info, row)
    elif len(solver_info):
        multiplier = (norm - scaled_radius) / scaled_radius
        log_multiplier = math.log(multiplier)
        if radius and scaled_radius <= _MIN_UNSCALED:
            log_multiplier = log_ratio(norm - scaled_radius, radius) - math.log(scale)
        write_solver_info(solver_info, row, False, multiplier, log_multiplier, 0.0)
    return not math.isnan(norm)


project_vector, project_rows = make_vector_kernels(_project_onto_l2_ball)


@kernel
def _sum_chunk_squares(y: Array) -> float:
    """Return Σ y_i² for one chunk `y`."""
    total: float = _sum_squares(y, 1.0)
    return total


@kernel
def _scale_chunk(y: Array, factor: float, x: Array) -> None:
    """Write x = factor·y for one chunk."""
    for i in range(0, len(y), WIDTH):
        store(x, i, load(y, i) * factor)


def project_long(
    y: Array, p: float, radius: float, x: Array, solver_info: Array, chunk_mapper: ChunkMapper
) -> bool:
    """Project one long vector in two passes over its chunks: one to sum squares, one to scale.

    Args:
        y: The input vector.
        p: The exponent of the norm.
        radius: The radius of the ball.
        x: Output: the projection, with the shape of `y`.
        solver_info: Output: one row of named columns for each vector, or no rows to skip them.
        chunk_mapper: Applies a function to each chunk of its arrays, possibly on several threads.

    Returns:
        False, with `x` unwritten, at an extreme scale or within rounding of the sphere.
    """
    squares = chunk_mapper(_sum_chunk_squares, y)
    if not (_MIN_UNSCALED < sum(squares) < _MAX_UNSCALED and radius > _MIN_UNSCALED):
        return False
    norm = math.sqrt(math.fsum(squares))
    if abs(multiplier := norm / radius - 1) < _NEAR_SPHERE:
        return False
    chunk_mapper(
        lambda y_chunk, x_chunk: _scale_chunk(y_chunk, min(radius / norm, 1.0), x_chunk), y, x
    )
    solver_info[:] = (False, multiplier, math.log(multiplier), 0) if norm > radius else INSIDE_INFO
    return True
