"""Writes the nearest point in the order of y, once its support and λ are known."""

import math

from certify.arguments import Array
from certify.projection.kernels.nonconvex.curve import ScaledProblem
from certify.projection.kernels.nonconvex.heads import MIN_DERIVATIVE, solve_heads
from certify.simd.compiling import helper
from certify.simd.elementary import (
    EPSILON,
    SMALLEST_NORMAL,
    SMALLEST_SUBNORMAL,
    exp,
    maximum,
    minimum,
    where,
)
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import load, store

_EXCESS_TOLERANCE = 2 * EPSILON
_MAX_CORRECTION = 1e-7  # The step is linear, so its square must be within 1e-14.
ON_LARGE_ROOT = math.nan  # As the `log_z` of the last entry: it is on its large root.


@formula
def _compute_sensitivity(z: Real, q: Real) -> Real:
    """Return |d log x / d log λ| for an entry with x/y = `z`, where q = 1 - p."""
    return (1.0 - z) / maximum(abs(z - q * (1.0 - z)), MIN_DERIVATIVE * z)


@formula
def _scale_entries(y: Real, z: Real) -> Real:
    """Return y·z, rounded down if it is subnormal, so that it stays in the ball."""
    x = y * z
    return where((x < SMALLEST_NORMAL) & (x / y > z), x - SMALLEST_SUBNORMAL, x)


@helper
def _gather_support(y: Array, x: Array, cutoff: float, tie_count: int) -> int:
    """Copy into `x` the |y_i| above `cutoff`, and all but the last of `tie_count` equal to it.

    Returns:
        The index in `y` of that last entry.
    """
    count = 0
    last = -1
    for i in range(len(y)):
        magnitude = abs(y[i])
        x[count] = magnitude
        count += magnitude > cutoff
        if magnitude == cutoff and tie_count:
            tie_count -= 1
            count += tie_count > 0
            last = i
    return last


@helper
def write_projection(
    y: Array,
    x: Array,
    z: Array,
    support_size: int,
    problem: ScaledProblem,
    log_lambda: float,
    log_z: float,
) -> float:
    """Write the projection with a given support into `x`, after a last Newton step to the sphere.

    Args:
        y: The input vector.
        x: On entry |y| in descending order, and on return the projection.
        z: Scratch space with the length of `y`.
        support_size: The number of non-zero entries. Among equal |y_i| the lowest indices are kept.
        problem: The problem in units of its pivot.
        log_lambda: log λ in those units.
        log_z: log(x/y) of the last entry if it is on its small root, or else ON_LARGE_ROOT.

    Returns:
        log λ after that step.
    """
    p = problem.p
    q = problem.q
    cutoff = x[support_size - 1]
    first = support_size - 1
    while first and x[first - 1] == cutoff:
        first -= 1
    last = _gather_support(y, x, cutoff, support_size - first)
    x[support_size - 1] = cutoff
    on_small_root = not math.isnan(log_z)
    count = support_size - on_small_root
    magnitudes = x[:count]
    ratios = z[:count]
    ratios[:] = 1.0
    heads = solve_heads(magnitudes, ratios, problem, log_lambda)

    # Near the fold an entry is sensitive to rounding in λ. Moving each in proportion to its
    # sensitivity lands on the sphere, and disturbs stationarity by rounding only.
    excess = heads.excess
    response = heads.slope * heads.multiplier
    sensitivity = 0.0
    if on_small_root:
        budget = problem.weight * exp(p * log_z)
        sensitivity = _compute_sensitivity(exp(log_z), q)
        excess = excess + budget
        response = response + p * budget * sensitivity
    correction = 0.0
    if abs(excess) > _EXCESS_TOLERANCE:
        correction = min(max(-excess / response, -_MAX_CORRECTION), _MAX_CORRECTION)
    for i in range(0, count, WIDTH):
        ratio = load(ratios, i)
        ratio = minimum(
            ratio + ratio * maximum(correction * _compute_sensitivity(ratio, q), -0.5), 1.0
        )
        store(ratios, i, _scale_entries(load(magnitudes, i), ratio))
    if on_small_root:
        half = math.exp((log_z + min(correction * sensitivity, 0.5)) / 2)
        small = cutoff * half * half
        z[count] = max(small - SMALLEST_SUBNORMAL, 0.0) if small < SMALLEST_NORMAL else small

    written_count = 0
    for i in range(len(y)):
        magnitude = abs(y[i])
        is_kept = (magnitude > cutoff) | ((magnitude == cutoff) & (i < last))
        x[i] = where(is_kept, math.copysign(z[written_count], y[i]), 0.0)
        written_count += is_kept
    x[last] = math.copysign(z[support_size - 1], y[last])
    return log_lambda + correction if on_small_root else log_lambda - correction


@helper
def write_single_entry(y: Array, x: Array, largest: float, radius: float) -> None:
    """Set `x` to 0, except for the first y_i of magnitude `largest`, clipped to `radius`."""
    x[:] = 0.0
    for i in range(len(y)):
        if abs(y[i]) == largest:
            x[i] = math.copysign(min(largest, radius), y[i])
            return
