"""The gradient of ⟨v, x⟩ by difference quotients: in y, in the center, or in the set's size.

Each function takes one unbatched case, whose `cotangent` is v and whose `gradient_role` names the
variable. The gradient in a size is a number, which is repeated in the shape of y.
"""

from dataclasses import replace

import numpy as np

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.oracles.oracle import Oracle
from lpref.sets.tolerance import SIZE_PARAMETERS

MAX_COORDINATES = 64  # Longer cases are differenced along v and one random direction alone.


def compute_gradient(case: TestCase, tolerance: float) -> Array | None:
    """Return the central quotient, or None if `case` is within its step of a kink."""
    assert case.cotangent is not None
    gradient = _differentiate_in_y(case, tolerance)
    if gradient is None or case.gradient_role == "y":
        return gradient
    if case.gradient_role == "center":  # x = center + P(y - center).
        return np.asarray(case.cotangent - gradient)
    h = _choose_step(case, tolerance)
    x = solve_fast(case)
    quotients = [(solve_fast(_move_variable(case, t)) - x) / t for t in (h, -h, h / 8, -h / 8)]
    closed_form = case.constraint_set.solve(case.y, step=case.step).jvp(level=1)
    spread = np.ptp([*quotients, closed_form], axis=0)
    forward, backward, *_ = quotients
    central = (forward + backward) / 2
    if spread.sum() > tolerance / 2 * _bound_terms(central):
        return None
    return _contract_tangent(case, central)


def confirm_error(case: TestCase, oracle: Oracle, actual: Array, tolerance: float) -> bool:
    """Return whether the oracle's central quotient is over `tolerance` from `actual` too."""
    h = _choose_step(case, tolerance)
    forward, backward = (
        oracle.solve_reference(_move_variable(case, t), use_extended_budget=True) for t in (h, -h)
    )
    if not (forward and backward):
        return False
    expected = _contract_tangent(case, (forward.x - backward.x) / (2 * h))
    uncertainty = (forward.error_bound + backward.error_bound) / (2 * h)
    if case.gradient_role in SIZE_PARAMETERS:
        uncertainty *= case.d
    return bool(measure_gradient_error(case, actual, expected) > tolerance + uncertainty)


def measure_gradient_error(case: TestCase, actual: Array, expected: Array) -> float:
    """Return ‖actual - expected‖∞, over the size that the gradient's terms can have."""
    # Onto a set that is not convex, the derivative has no bound.
    scale = max(1, np.abs(expected).max())
    if case.gradient_role in SIZE_PARAMETERS:
        tangent = case.constraint_set.solve(case.y, step=case.step).jvp(level=1)
        scale = _bound_terms(tangent)
    return float(np.abs(actual - expected).max() / scale)


def _bound_terms(tangent: Array) -> float:
    """Bound the sum of the magnitudes of the terms of ⟨v, tangent⟩, and return at least 1."""
    return max(1.0, float(np.abs(tangent).sum()))


def _choose_step(case: TestCase, tolerance: float) -> float:
    """Return T^(2/3) of the scale: beyond kinks that rounding could cross, and well below √T."""
    scale = case.y_max or case.set_size or 1
    if case.gradient_role in SIZE_PARAMETERS:
        scale = case.set_size or 1
    return float(min(tolerance ** (4 / 3), 0.5) * scale)


def _move_variable(case: TestCase, t: float) -> TestCase:
    """Add t·v to y or the center, or t to the size, without rounding to the dtype of `case`."""
    role = case.gradient_role
    assert case.cotangent is not None
    if role == "y":
        return replace(case, y=case.y + t * case.cotangent)
    shift = t if role in SIZE_PARAMETERS else t * case.cotangent
    moved = {role: case.arguments[role] + shift}
    return replace(case, dtype="float64").with_values(case.y, **moved)


def _contract_tangent(case: TestCase, tangent: Array) -> Array:
    """Return the gradient, given the `tangent` of x. The other two Jacobians are symmetric."""
    assert case.cotangent is not None
    if case.gradient_role in SIZE_PARAMETERS:
        return np.full(case.y.shape, np.vdot(case.cotangent, tangent))
    return tangent


def _differentiate_in_y(case: TestCase, tolerance: float) -> Array | None:
    """Differentiate along v. A projection's Jacobian is symmetric, so this is the gradient.

    Returns:
        The central quotient, or None if any quotient or the closed form disagrees with it.
    """
    v = case.cotangent
    assert v is not None
    is_short = case.d <= MAX_COORDINATES
    # By chance, v can be tangent to a kink.
    others = np.eye(case.d) if is_short else np.random.default_rng(0).uniform(-1, 1, (1, case.d))
    directions = np.concatenate([v[None], others.reshape(-1, *v.shape)])
    h = _choose_step(replace(case, gradient_role="y"), tolerance)
    x = solve_fast(case)
    quotients = np.array(
        [
            (solve_fast(replace(case, y=case.y + t * directions)) - x) / t
            for t in (h, -h, h / 8, -h / 8)
        ]
    )
    forward, backward, *_ = quotients
    central = (forward + backward) / 2
    along_v = central[0]
    # At a cone's apex, quotients can agree along every line and still not be linear.
    nonlinearity = np.tensordot(v.ravel(), central[1:], 1) - along_v if is_short else 0
    # Quotients miss curvature on a scale far below their step, as at a tiny entry when p < 2.
    closed_form = case.constraint_set.solve(case.y, step=case.step).jvp(v)
    discrepancies = (np.ptp(quotients, axis=0), nonlinearity, closed_form - along_v)
    is_smooth = all(np.abs(discrepancy).max() <= tolerance / 2 for discrepancy in discrepancies)
    return along_v if is_smooth else None
