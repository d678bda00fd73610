"""Error measures on two answers x and x', whose allowed errors are e and e'.

Without convexity the nearest point can jump, so two correct answers to one problem need only be
equally near: there the objective ‖x‖² - 2⟨x, y⟩ is compared instead of the point.
"""

import math

import numpy as np

from certify.arguments import Array
from certify.conformance.tolerance.answer import Answer
from certify.conformance.tolerance.arithmetic import compute_error_ratio, floor_power_of_two, norm


def measure_disagreement(first: Answer, second: Answer) -> float:
    """Return ‖x - x'‖∞ / (e + e') for answers to one case; if not convex, compare objectives."""
    if first.case.constraint_set.is_convex:
        allowed = first.allowed_error + second.allowed_error
        return compute_error_ratio(norm(first.x - second.x, math.inf), allowed)
    first_value, first_allowed = _compute_objective(first)
    second_value, second_allowed = _compute_objective(second)
    return compute_error_ratio(abs(first_value - second_value), first_allowed + second_allowed)


def measure_drift(first: Answer, second: Answer) -> float:
    """Return the error ratio of idempotence, for x = Π(y) and x' = Π(x).

    It is ‖x' - x‖₂ / (√d·(e + e')).
    """
    x_unit = floor_power_of_two(first.solution_bound)
    allowed = math.sqrt(first.d) * ((first.allowed_error + second.allowed_error) / x_unit)
    return compute_error_ratio(norm(second.x / x_unit - first.x / x_unit, 2), allowed)


def measure_expansion(first: Answer, second: Answer) -> float:
    """Return the error ratio of firm non-expansiveness, ‖Δx‖² ≤ ⟨Δx, Δy⟩.

    It is ⟨Δx, Δx - Δy⟩ / (E·(‖Δx‖₁ + ‖Δx - Δy‖₁ + 3dE)), with E = e + e'.
    """
    x_unit = floor_power_of_two(max(first.solution_bound, second.solution_bound))
    y_unit = floor_power_of_two(max(first.case.y_max, second.case.y_max, first.solution_bound))
    x_change = first.x / x_unit - second.x / x_unit
    step_change = (first.x / y_unit - second.x / y_unit) - (first.y / y_unit - second.y / y_unit)
    error = first.allowed_error + second.allowed_error
    allowed = error / y_unit * (norm(x_change, 1) + 3 * first.d * (error / x_unit))
    allowed += error / x_unit * norm(step_change, 1)
    return compute_error_ratio(float(np.vdot(x_change, step_change)), allowed)


def measure_loss_decrease(near: Answer, far: Answer, theta: Array) -> float:
    """Measure how much nearer to `theta` the answer to θ + 2ξ is than the answer to θ + ξ.

    For 0 < p < 1, objectives that exceed the optimum by δ and δ' allow 2δ + δ' more in the squares.

    Returns:
        (‖x - θ‖₂ - ‖x' - θ‖₂) / (√d·(e + e')).
    """
    x_unit = floor_power_of_two(max(near.solution_bound, far.solution_bound))
    near_loss = norm(near.x / x_unit - theta / x_unit, 2)
    far_loss = norm(far.x / x_unit - theta / x_unit, 2)
    allowed = math.sqrt(near.d) * ((near.allowed_error + far.allowed_error) / x_unit)
    if (
        not near.case.constraint_set.is_convex
        and near.case.scale_parameters
        and near_loss > far_loss
    ):
        # Far from the ball this overflows, correctly: the objective then decides nothing.
        gap = 2 * _bound_objective_gap(near, x_unit) + _bound_objective_gap(far, x_unit)
        allowed += gap / (near_loss + far_loss) if math.isfinite(gap) else math.inf
    return compute_error_ratio(near_loss - far_loss, allowed)


def _bound_objective_gap(answer: Answer, unit: float) -> float:
    """Return 2T·⟨2|y|, |x|⟩ / unit², which bounds the allowed excess of the objective."""
    inner_product = float(np.vdot(abs(2 * answer.y / unit), abs(answer.x / unit)))
    return 2 * answer.relative_tolerance * inner_product


def _compute_objective(answer: Answer) -> tuple[float, float]:
    """Return ‖x‖² - 2⟨x, y⟩ and its allowed error 2T·|objective| + e·(2‖y - x‖₁ + 3de), scaled."""
    y_unit = floor_power_of_two(max(answer.case.y_max, answer.solution_bound))
    x_unit = floor_power_of_two(answer.solution_bound)
    y = answer.y / y_unit
    x = answer.x / y_unit
    value = float(np.vdot(answer.x / x_unit, x - 2 * y))
    sensitivity = 2 * norm(y - x, 1) + 3 * answer.d * (answer.allowed_error / y_unit)
    allowed = 2 * answer.relative_tolerance * abs(value)
    return value, allowed + answer.allowed_error / x_unit * sensitivity
