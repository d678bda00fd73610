"""p = 2 with weights, at ordinary scales: x = y/(1 + λw²), so no exp or log is needed.

1/‖w·x‖ is concave in λ, so every Newton iterate is a lower bound, which safeguards Halley's method.
"""

import math

from certify.arguments import Array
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
    vector_max,
    vector_sum,
)
from certify.projection.kernels.smooth.equations import MAX_CONDITION
from certify.simd.compiling import helper
from certify.simd.elementary import log, maximum, muladd, sqrt, two_sum, where
from certify.simd.lanes import Real
from certify.simd.memory import WIDE, any_lane, load_wide, store, to_wide

_MAX_PASSES = 40  # Tuned for speed.
_STEP_TOLERANCE = 5e-6  # Relative to λ. The error after such a step is about its cube.
# Nearer to the sphere, rounding in the norm would keep the steps longer than that.
_NEAR_SPHERE = 1e-8
# With the radius and λ within these limits, no significant term under- or overflows.
_MIN_ORDINARY = 1e-40
_MAX_ORDINARY = 1e40


@helper
def _compute_norm_and_moments(
    y: Array, weights: Array, multiplier: Real, span: int, stride: int
) -> tuple[Real, Real, Real]:
    """Evaluate x = y/(1 + multiplier·w²), reading one group of the tile `y` in each `stride`.

    Returns:
        ‖w·x‖, and the mean and variance of -d log x_i/dλ, weighted by the terms of that norm.
    """
    total = error = first = second = to_wide(0.0)
    i = 0
    has_moved = any_lane(multiplier > 0.0)
    while i < len(y):
        block_sum = to_wide(0.0)
        stop = min(i + TILE_BLOCK_SIZE * stride, len(y))
        while i < stop:
            weight = load_wide(weights, i)
            factor = weight / muladd(multiplier * weight, weight, 1.0) if has_moved else weight
            term = load_wide(y, i) * factor
            rate = weight * factor
            term = term * term
            block_sum = block_sum + term
            first = muladd(term, rate, first)
            second = muladd(term * rate, rate, second)
            i += WIDE * stride
        total, carry = two_sum(total, block_sum)
        error = error + carry
    total = vector_sum(total + error, span)
    mean = vector_sum(first, span) / total
    return sqrt(total), mean, vector_sum(second, span) / total - mean * mean


@helper
def _project_tile(
    y: Array, weights: Array, x: Array, _: None, __: float, radius: Real, span: int
) -> TileResult:
    """Project each vector of a tile onto ‖weights·x‖₂ ≤ radius, by Halley's method on λ.

    A lane stops when its Newton step is below _STEP_TOLERANCE·λ. A long vector starts from the λ of
    a sample. The method is described under "Weights" in docs/projection.md.

    Args:
        y: The tile.
        weights: The tile of weights.
        x: Output: the projection, with the shape of `y`.
        radius: The radius of the ball.
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        The status and λ. A vector that is extreme, near the sphere or ill-conditioned is unsolved.
    """
    ordinary = (radius > _MIN_ORDINARY) & (radius < _MAX_ORDINARY)
    multiplier = to_wide(0.0)
    stride = SAMPLE_STRIDE if len(y) >= MIN_SAMPLED_LENGTH else 1
    inside = radius < 0.0
    mean = radius
    while True:
        target = radius / math.sqrt(stride)
        lower_bound = to_wide(0.0)
        active = ordinary
        solved = inside = radius < 0.0
        for _pass in range(_MAX_PASSES):
            norm, slope, variance = _compute_norm_and_moments(y, weights, multiplier, span, stride)
            surplus = norm / target - 1.0
            at_zero = active & (multiplier <= 0.0)
            inside = inside | (at_zero & (surplus < -_NEAR_SPHERE))
            active = active & ~(at_zero & (surplus < _NEAR_SPHERE)) & (surplus < math.inf)
            newton = surplus / slope
            mean = where(active, slope, mean)
            step = newton / maximum(1.0 - 1.5 * newton * variance / slope, 0.25)
            lower_bound = maximum(multiplier + newton, lower_bound)
            step = where(
                abs(step) < _STEP_TOLERANCE * multiplier,
                step,
                maximum(step, lower_bound - multiplier),
            )
            multiplier = where(active, multiplier + step, multiplier)
            solved = solved | (active & (abs(newton) < _STEP_TOLERANCE * multiplier))
            active = active & ~solved
            if not any_lane(active):
                break
        if stride == 1:
            break
        stride = 1
        multiplier = where(solved, multiplier, 0.0)
    solved = (
        solved
        & (multiplier > _MIN_ORDINARY)
        & (multiplier < _MAX_ORDINARY)
        & (multiplier * mean > _NEAR_SPHERE)
    )
    response = max_x = to_wide(0.0)
    for i in range(0, len(y) if any_lane(solved) else 0, WIDE):
        weight = load_wide(weights, i)
        factor = 1 / muladd(multiplier * weight, weight, 1.0)
        projected = load_wide(y, i) * factor
        store(x, i, projected)
        response = maximum(abs(projected) * (1.0 - factor), response)
        max_x = maximum(abs(projected), max_x)
    max_response = MAX_CONDITION * multiplier * mean * vector_max(max_x, span)
    stable = vector_max(response, span) < max_response
    status = where(
        solved & stable, STATUS_SOLVED, where(inside, STATUS_INSIDE, to_wide(STATUS_UNSOLVED))
    )
    return TileResult(status, multiplier, log(multiplier))


project_ordinary_rows = make_tile_kernels(_project_tile).project_rows
