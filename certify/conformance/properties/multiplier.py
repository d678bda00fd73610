"""Error measures on the multiplier λ of the KKT equation (17): |y_i| = |x_i| + λ|x_i|^(p-1).

They return the least t as those of `ball` do. λ overflows long before x does, so it is held as
ℓ = log(λ·s^(p-1) / ‖y‖∞), where s = min(‖y‖∞, radius) > 0.
"""

import math

import numpy as np

from certify.arguments import Array
from certify.conformance.tolerance.answer import ROUNDING, Answer
from certify.conformance.tolerance.arithmetic import (
    find_least_multiple,
    floor_power_of_two,
    log_quotient,
    norm,
)
from certify.projection.operators.lp import compute_conjugate_exponent

type Range = tuple[float, float]


def measure_kkt_error(answer: Answer) -> float:
    """Measure whether one λ ≥ 0 solves the KKT equation in every entry, with the signs of y.

    If the subject reports its multiplier, λ must be that one. For p < 1 the equation is required
    on the support alone.

    Returns:
        The least t for which that holds at a point within t·e of x.
    """
    reported_low, reported_high = _bound_reported_multiplier(answer) or (-math.inf, math.inf)
    aligned_x = answer.aligned_x
    y_magnitudes = np.abs(answer.y)

    def holds_within(error: float) -> bool:
        if (aligned_x + error < 0).any() or (aligned_x - error > y_magnitudes).any():
            return False
        low, high = _bound_multiplier(answer, aligned_x, y_magnitudes, error)
        return max(low, reported_low) <= min(high, reported_high)

    return find_least_multiple(holds_within, answer.allowed_error)


def measure_multiplier_norm_error(answer: Answer) -> float:
    """Measure whether λ = ‖y - x‖_q / radius^(p-1).

    λ is the one that the subject reports, or else the one that (17) gives at the largest entry,
    where it is best conditioned. Neither comes from the norm.

    Returns:
        The least t for which that holds with x and the radius each moved by at most t·e.
    """
    case = answer.case
    aligned_x = answer.aligned_x
    y_magnitudes = np.abs(answer.y)
    reported = _bound_reported_multiplier(answer)
    top = [int(y_magnitudes.argmax())]
    q = compute_conjugate_exponent(case.p)
    y_unit = floor_power_of_two(case.y_max)

    def holds_within(error: float) -> bool:
        low, high = reported or _bound_multiplier(answer, aligned_x[top], y_magnitudes[top], error)
        steps = np.abs(y_magnitudes - aligned_x) / y_unit
        step_bounds = (np.maximum(steps - error / y_unit, 0), steps + error / y_unit)
        norms = np.array([norm(bound, q) for bound in step_bounds]) / (case.y_max / y_unit)
        radii = np.array([case.radius + error, max(case.radius - error, 0)])
        (norm_low, _), (_, norm_high) = _bound_difference(np.log(norms), _log_power(answer, radii))
        return bool(max(low, norm_low) <= min(high, norm_high))

    return find_least_multiple(holds_within, answer.allowed_error)


def _bound_multiplier(answer: Answer, aligned_x: Array, y_magnitudes: Array, error: float) -> Range:
    """Bound the scaled log multiplier ℓ that fits every entry, each moved by up to `error`."""
    p = answer.case.p
    low = np.clip(aligned_x - error, 0, y_magnitudes)
    high = np.clip(aligned_x + error, 0, y_magnitudes)
    # (|y| - u)·u^(1-p) falls with u if p ≥ 1. Otherwise it rises to one peak first.
    peak = np.clip(y_magnitudes * (max(0, 1 - p) / max(1, 2 - p)), low, high)
    points = np.stack([low, high, peak])
    log_steps = log_quotient(y_magnitudes - points, answer.case.y_max)
    (at_low, at_high, _), (_, _, at_peak) = _bound_difference(log_steps, _log_power(answer, points))
    lower_bounds = np.where(y_magnitudes == 0, -math.inf, np.minimum(at_low, at_high))
    # An entry that may be 0 admits any larger λ.
    upper_bounds = np.where(low == 0, math.inf, at_peak)
    return float(lower_bounds.max()), float(upper_bounds.min())


def _bound_reported_multiplier(answer: Answer) -> Range | None:
    """Convert `answer.log_multiplier` to an interval for the scaled log multiplier ℓ.

    Returns:
        The interval, widened for rounding, or None if the subject reports no multiplier.
    """
    if answer.log_multiplier is None:
        return None
    p = answer.case.p
    log_y = math.log(answer.case.y_max)
    log_x = math.log(answer.solution_bound)
    low, high = _bound_difference(
        np.array(answer.log_multiplier), np.array(log_y - (p - 1) * log_x)
    )
    rounding = ROUNDING / 4 * (abs(log_y) + max(1, p) * abs(log_x))
    return float(low) - rounding, float(high) + rounding


def _bound_difference(first: Array, second: Array) -> tuple[Array, Array]:
    """Return lower and upper bounds on first - second that allow for the rounding of both."""
    difference = first - second
    rounding = np.where(np.isfinite(difference), ROUNDING / 4 * (1 + abs(first) + abs(second)), 0)
    return difference - rounding, difference + rounding


def _log_power(answer: Answer, magnitudes: Array) -> Array:
    """Return log((magnitudes / s)^(p-1)), with s = `answer.solution_bound`."""
    if answer.case.p == 1:
        return np.zeros_like(magnitudes)
    return (answer.case.p - 1) * log_quotient(magnitudes, answer.solution_bound)
