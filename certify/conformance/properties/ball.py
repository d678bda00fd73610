"""Error measures on one answer for an l_p ball about 0, which need no reference.

Each returns the ratio of an error to the error allowed. With e the allowed error of an entry, every
x within e of the exact projection has a ratio of at most 1; only `measure_infeasibility` requires
more. A residual would not do: it refutes correct answers when an entry underflows or p is large. So
these test whether the statement holds somewhere in the box of half-width t·e about x, and return
the least such t.
"""

import math

import numpy as np
from numpy.typing import NDArray

from certify.arguments import Array
from certify.conformance.tolerance.answer import ROUNDING, Answer
from certify.conformance.tolerance.arithmetic import (
    compute_error_ratio,
    find_least_multiple,
    floor_power_of_two,
    log_norm_excess,
    norm,
)
from certify.projection.operators.lp import compute_conjugate_exponent
from lpref import tolerance

_MAX_RELATIVE_SLACK = 0.01
_MAX_SHORT_DIMENSION = 1000


def measure_infeasibility(answer: Answer) -> float:
    """Measure how far x is outside the ball. At p = 0 the count must hold exactly.

    Returns:
        The least t with ‖(|x| - t·s)₊‖_p ≤ radius, where s ≤ e is from `compute_slack`.
    """
    magnitudes = np.abs(answer.x)
    p = answer.case.p
    radius = answer.case.radius
    if p == 0:
        nonzero_count = np.count_nonzero(magnitudes > answer.case.capabilities.atol)
        return compute_error_ratio(nonzero_count - radius, 0)
    if answer.accuracy.is_promised:
        return measure_promised_norm_error(answer)
    negligible_excess = _bound_root_rounding(p)
    # This spares most long answers the search: the slack is thousands of times as much.
    if answer.d > _MAX_SHORT_DIMENSION and not answer.accuracy.tolerance:
        negligible_excess += ROUNDING
    if log_norm_excess(magnitudes, p, radius) <= negligible_excess:
        return 0.0
    support = magnitudes > 0
    magnitudes = magnitudes[support]
    slack = compute_slack(answer, support)

    def holds_within(t: float) -> bool:
        shrunk = np.maximum(magnitudes - t * slack, 0)
        return log_norm_excess(shrunk, p, radius) <= _bound_root_rounding(p)

    return find_least_multiple(holds_within, 1.0)


def compute_slack(answer: Answer, mask: NDArray[np.bool_]) -> Array:
    """Compute how far each entry in `mask` may be moved towards 0 to bring x into the ball.

    Moving all by e would allow far too much, in two cases. The rounding of a long sum is that of a
    relative change in each y_i, so its part of e scales with |y_i| / ‖y‖∞. And for p < 1 entries
    that are smaller than e can outweigh the radius, so none may lose more than 1% of itself.

    Returns:
        One distance of at most e for each selected entry.
    """
    case = answer.case
    magnitudes = np.abs(answer.x[mask])
    absolute_error = case.capabilities.atol + tolerance.FORMATS[case.dtype].smallest
    without_sum = tolerance.compute_relative_tolerance(case.dtype, 0)
    uniform_part = min(1, without_sum / answer.relative_tolerance)
    slack = np.full_like(magnitudes, answer.allowed_error)
    if case.y_max and not answer.accuracy.tolerance:
        slack *= uniform_part + (1 - uniform_part) * (np.abs(answer.y[mask]) / case.y_max)
    if case.p < 1 and case.y_max:
        relative_slack = max(_MAX_RELATIVE_SLACK, answer.relative_tolerance / case.p)
        slack = np.minimum(slack, relative_slack * magnitudes)
    return np.maximum(slack, min(absolute_error, answer.allowed_error))


def measure_promised_norm_error(answer: Answer) -> float:
    """Return log(‖x‖_p / radius) / (T·max(1, 1/p)), with each |x_i| less the least subnormal."""
    case = answer.case
    magnitudes = np.maximum(np.abs(answer.x) - tolerance.FORMATS[case.dtype].smallest, 0)
    allowed = answer.claimed_tolerance * max(1, 1 / case.p)
    return compute_error_ratio(log_norm_excess(magnitudes, case.p, case.radius), allowed)


def measure_excess_shrinkage(answer: Answer) -> float:
    """Measure whether a smaller multiplier λ is feasible. The norm of Ψ_λ(|y|) falls as λ grows.

    Returns:
        The least t for which min(|x| + t·e, |y|) is |y| itself or reaches the sphere.
    """
    y_magnitudes, x_magnitudes = np.abs(answer.y), np.abs(answer.x)
    p = answer.case.p
    radius = answer.case.radius

    def holds_within(error: float) -> bool:
        corner = np.minimum(x_magnitudes + error, y_magnitudes)
        reaches_sphere = log_norm_excess(corner, p, radius) >= -_bound_root_rounding(p)
        return reaches_sphere or bool((corner == y_magnitudes).all())

    return find_least_multiple(holds_within, answer.allowed_error)


def measure_variational_gap(answer: Answer) -> float:
    """Measure max ⟨y - x, z - x⟩ over z in the ball, which is r·‖y - x‖_q - ⟨y - x, x⟩.

    Returns:
        That gap over e·(r·d^(1/q) + ‖x‖₁ + ‖y - x‖₁ + 3de), the most that errors of e can add.
    """
    case = answer.case
    d = answer.d
    q = compute_conjugate_exponent(case.p)
    y_unit = floor_power_of_two(case.y_max)
    x_unit = floor_power_of_two(answer.solution_bound)
    step = answer.y / y_unit - answer.x / y_unit
    x = answer.x / x_unit
    # A ball far larger than y holds one that is large enough, and whose radius cannot overflow.
    radius = min(case.radius / x_unit, d * (case.y_max / x_unit))
    gap = radius * norm(step, q) - float(step @ x)
    step_error = answer.allowed_error / y_unit
    x_error = answer.allowed_error / x_unit
    allowed = step_error * (radius * d ** (1 / q) + norm(x, 1) + 3 * d * x_error)
    return compute_error_ratio(gap, allowed + x_error * norm(step, 1))


def measure_top_s_error(answer: Answer) -> float:
    """Return ‖x - exact‖∞ / e, where exact keeps the s largest |y_i|; ties may go either way."""
    order = np.lexsort((answer.aligned_x, np.abs(answer.y)))[::-1]
    expected = np.abs(answer.y)[order]
    expected[int(answer.case.radius) :] = 0
    error = norm(answer.aligned_x[order] - expected, math.inf)
    return compute_error_ratio(error, answer.allowed_error)


def measure_clipping_error(answer: Answer) -> float:
    """Return ‖x - clip(y, -radius, radius)‖∞ / e."""
    expected = np.clip(answer.y, -answer.case.radius, answer.case.radius)
    return compute_error_ratio(norm(answer.x - expected, math.inf), answer.allowed_error)


def _bound_root_rounding(p: float) -> float:
    """Return the rounding that a p-th root adds for p < 1, beyond the allowed error."""
    return ROUNDING * max(0, 1 / p - 1)
