"""Error measures that apply to every closed set. `docs/proofs/set-errors.md` derives them.

Each is the ratio of an error to the error allowed. e is the allowed error of the answer, and ρ ≤ e
the allowed distance from the set. Both bound each entry of a vector, and the whole of a matrix.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.properties import pairs
from certify.conformance.properties.relations import Solver, skip_expensive_cases
from certify.conformance.tolerance.answer import PROMISED_ACCURACY, Answer
from certify.conformance.tolerance.arithmetic import (
    compute_error_norm,
    compute_error_ratio,
    floor_power_of_two,
    norm,
)
from lpref import tolerance


def bound_euclidean_error(answer: Answer, error: float) -> float:
    """Return the greatest Euclidean norm of an error whose `compute_error_norm` is `error`."""
    return error * (math.sqrt(answer.d) if answer.x.ndim == 1 else 1)


def measure_distance_excess(answer: Answer, exact: Array, e: float, rho: float) -> float:
    """Return the error ratio of the claim that x is as near to y as the exact solution is.

    It is (‖x - y‖² - ‖exact - y‖²) / (2e(‖x - exact‖ + ρ) + 2ρ‖x - y‖), in Euclidean norms.
    """
    x, y = answer.x, answer.case.unmasked_y
    x_unit = floor_power_of_two(max(compute_error_norm(x), compute_error_norm(exact), rho))
    y_unit = max(x_unit, floor_power_of_two(answer.case.y_max))
    error = x / x_unit - exact / x_unit
    step = x / y_unit - y / y_unit
    e = bound_euclidean_error(answer, e / y_unit)
    rho = bound_euclidean_error(answer, rho / x_unit)
    allowed = 2 * e * (norm(error, 2) + rho) + 2 * rho * norm(step, 2)
    return compute_error_ratio(float(np.vdot(error, step + (exact / y_unit - y / y_unit))), allowed)


def measure_residual(
    answer: Answer, start: Array, allowed: float, solve_exactly: Callable[[TestCase], Array]
) -> float:
    """Measure ‖Π(start) - x‖₂, for `start` on the segment from x to y.

    From x itself this is the distance to the set. From the midpoint it is a lower bound on the
    distance to every nearest point of y, whether or not the set is convex.

    Returns:
        Its ratio to the Euclidean bound of `allowed`. `solve_exactly` confirms a ratio above 1.
    """
    case = replace(answer.case, y=start, is_integer=False)
    allowed = bound_euclidean_error(answer, allowed)
    error_ratio = compute_error_ratio(norm(solve_fast(case) - answer.x, 2), allowed)
    if error_ratio <= 1:
        return error_ratio
    return compute_error_ratio(norm(solve_exactly(case) - answer.x, 2), allowed)


@skip_expensive_cases
def measure_firm_non_expansiveness(solve: Solver, case: TestCase) -> float | None:
    """Return the error ratio of ‖Δx‖² ≤ ⟨Δx, Δy⟩, for y and a mixture of it with its reversal."""
    if not np.isfinite(case.y).all():
        return None
    return pairs.measure_expansion(solve(case), solve(_make_neighbor(case)))


@skip_expensive_cases
def measure_variational_inequality(solve: Solver, case: TestCase) -> float:
    """Return ⟨y - x, z - x⟩ / ((2‖y - x‖ + ‖z - x‖ + 2E)·E), for other answers z and E = √d·e."""
    first = solve(case)
    other_cases = (_make_neighbor(case), case.with_values(first.x - np.flip(case.y - first.x)))
    error_ratios = []
    for other in map(solve, other_cases):
        normal = first.y - first.x
        chord = other.x - first.x
        e = bound_euclidean_error(first, max(first.allowed_error, other.allowed_error))
        allowed = (2 * norm(normal, 2) + norm(chord, 2) + 2 * e) * e
        error_ratios.append(compute_error_ratio(float(normal @ chord), allowed))
    return max(error_ratios)


@skip_expensive_cases
def measure_pathwise_monotonicity(solve: Solver, case: TestCase) -> float | None:
    """Return ‖Π(θ + ξ) - θ‖₂ - ‖Π(θ + 2ξ) - θ‖₂, over the errors of both answers, θ and θ + ξ."""
    if not np.isfinite(case.y).all():
        return None
    far = solve(case)
    theta = solve_fast(replace(case, y=-np.flip(case.y)))
    near = solve(case.with_values(theta / 2 + case.y / 2))
    theta_tolerance = PROMISED_ACCURACY["float64"].tolerance
    assert theta_tolerance is not None
    # θ's error counts once in each loss, and once more in θ + 2ξ.
    slack = 3 * theta_tolerance + tolerance.FORMATS[case.dtype].eps
    scale = max(compute_error_norm(theta), compute_error_norm(case.y), far.x_max)
    allowed = near.allowed_error + far.allowed_error + slack * scale
    decrease = norm(near.x - theta, 2) - norm(far.x - theta, 2)
    return compute_error_ratio(decrease, bound_euclidean_error(near, allowed))


def _make_neighbor(case: TestCase) -> TestCase:
    """Mix y with its reversal along every axis, which keeps a matrix symmetric."""
    return case.with_values(0.875 * case.y - 0.125 * np.flip(case.unmasked_y))
