"""Solutions in float64 whose error is bounded afterwards, for inputs too large for the reference.

They share no code with the fast projector. `docs/proofs/set-errors.md` derives each bound, which is
on the largest entry of a vector's error and on the Frobenius norm of a matrix's.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import isotonic_regression

from certify.arguments import Array
from certify.conformance.case import Parameter, TestCase
from certify.conformance.oracles.ball import BallOracle
from certify.conformance.tolerance.arithmetic import norm
from certify.projection.operators.lp import compute_conjugate_exponent
from certify.sets import LpBall

_EPS = 2.0**-52
_ROUNDING = 16 * _EPS  # Of a formula of at most 30 operations without cancellation.
_EUCLIDEAN_P = 2
_BISECTION_STEPS = 64
# Within this range of ‖y‖∞, no square overflows, and underflow is far below `_ROUNDING`.
_MIN_SCALE = 1e-100
_MAX_SCALE = 1e100


class BoundedSolution(NamedTuple):
    """A point `x` within `error_bound` of the solution.

    If the set is not convex, that is the solution for an input within `error_bound` of y.
    """

    x: Array
    error_bound: float


def solve_bounded(case: TestCase) -> BoundedSolution | None:
    """Solve an unbatched `case`, or return None if no finite bound on the error is known."""
    if not _MIN_SCALE < case.y_max < _MAX_SCALE:
        return None
    with np.errstate(all="ignore"):
        solution = _SOLVERS[case.constraint_set.kind](case)
    is_bounded = solution and math.isfinite(solution.error_bound) and np.isfinite(solution.x).all()
    return solution if is_bounded else None


def _sum_exactly(values: Array) -> float:
    return math.fsum(values[values != 0].tolist())


def _bracket_multiplier(
    point_at: Callable[[float], Array],
    terms_at: Callable[[Array], Array],
    target: float,
    interval: tuple[float, float],
) -> BoundedSolution | None:
    """Enclose `point_at(t)` at the t in `interval` where its non-negative terms sum to `target`.

    Args:
        point_at: Maps t to a vector, every entry of which is non-increasing in t.
        terms_at: Maps that vector to terms, which are non-decreasing in its entries.
        target: The sum of the terms at the solution.
        interval: The least and the greatest t.

    Returns:
        The point at one end of a bracket that exact sums confirm, and its distance from the point
        at the other. None if they confirm none.
    """

    def bisect(level: float) -> tuple[float, float]:
        low, high = interval
        for _ in range(_BISECTION_STEPS):
            middle = low / 2 + high / 2
            if terms_at(point_at(middle)).sum() > level:
                low = middle
            else:
                high = middle
        return low, high

    # Pairwise sums of up to 2^32 terms err by less than the gap between these two margins.
    low, _ = bisect(target * (1 + 4 * _ROUNDING))
    _, high = bisect(target * (1 - 4 * _ROUNDING))
    above = point_at(low)
    below = point_at(high)
    is_above = _sum_exactly(terms_at(above)) >= target * (1 + _ROUNDING)
    is_below = _sum_exactly(terms_at(below)) <= target * (1 - _ROUNDING)
    return BoundedSolution(below, norm(above - below, math.inf)) if is_above and is_below else None


def _solve_capped_sum(y: Array, total: float, cap: Parameter) -> BoundedSolution | None:
    """Project `y` onto {0 ≤ x ≤ cap, Σx = total}."""
    interval = (float(y[y > -math.inf].min()) - 2 * total, float(y.max()))
    solution = _bracket_multiplier(lambda t: np.clip(y - t, 0, cap), np.asarray, total, interval)
    return solution and BoundedSolution(solution.x, solution.error_bound + _ROUNDING * total)


def _solve_simplex(case: TestCase) -> BoundedSolution | None:
    cap = case.arguments.get("cap", math.inf)
    return _solve_capped_sum(case.y, float(case.arguments["total"]), cap)


def _solve_sphere(case: TestCase) -> BoundedSolution | None:
    y = case.y
    if case.p == _EUCLIDEAN_P:
        x = y * (case.radius / math.sqrt(_sum_exactly(y * y)))
        return BoundedSolution(x, _ROUNDING * norm(x, math.inf))
    solution = _solve_capped_sum(np.abs(y), case.radius, math.inf)
    return solution and BoundedSolution(np.copysign(solution.x, y), solution.error_bound)


def _solve_box(case: TestCase) -> BoundedSolution:
    x = np.clip(case.y, case.arguments.get("lower", 0), case.arguments.get("upper", math.inf))
    return BoundedSolution(x, 0.0)


def _solve_halfspace(case: TestCase) -> BoundedSolution:
    y = case.y
    normal = np.resize(case.arguments["normal"], case.d)
    offset = float(case.arguments["offset"])
    excess = _sum_exactly(normal * y) - offset
    if case.constraint_set.kind == "halfspace":
        excess = max(excess, 0)
    direction = normal / _sum_exactly(normal * normal)
    term_total = float(np.abs(normal * y).sum()) + abs(offset)
    scale = case.y_max + term_total * norm(direction, math.inf)
    return BoundedSolution(y - excess * direction, _ROUNDING * scale)


def _solve_second_order_cone(case: TestCase) -> BoundedSolution:
    height = case.y[0]
    tail = case.y[1:]
    tail_norm = math.sqrt(_sum_exactly(tail * tail))
    if tail_norm <= abs(height):
        x = case.y if height > 0 else np.zeros(case.d)
    else:
        x = np.append(tail_norm, tail) * ((height + tail_norm) / (2 * tail_norm))
    return BoundedSolution(x, _ROUNDING * (abs(height) + tail_norm))


def _solve_monotone(case: TestCase) -> BoundedSolution:
    """Bound the error by the distance from y to an input for which x meets the KKT conditions."""
    x = np.maximum.accumulate(isotonic_regression(case.y).x)
    multipliers = np.maximum(np.cumsum(case.y - x), 0)
    multipliers[np.diff(x, append=math.inf) > 0] = 0
    residual = case.y - x - np.diff(multipliers, prepend=0)
    error_bound = norm(residual, math.inf) + _ROUNDING * (case.y_max + multipliers.max())
    lower = case.arguments.get("lower", -math.inf)
    return BoundedSolution(np.clip(x, lower, case.arguments.get("upper", math.inf)), error_bound)


def _project_magnitudes(
    magnitudes: Array, p: float, radius: float, weights: Parameter
) -> BoundedSolution | None:
    """Project non-negative `magnitudes` onto {‖weights·x‖_p ≤ radius}."""
    if p == math.inf:
        return BoundedSolution(np.minimum(magnitudes, np.divide(radius, weights)), 0.0)
    if p not in (1, _EUCLIDEAN_P):
        if np.any(np.not_equal(weights, 1)):
            return None
        case = TestCase(magnitudes, LpBall(p, radius=radius))
        reference = BallOracle().solve_reference(case, use_extended_budget=True)
        return BoundedSolution(reference.x, 0.0) if reference else None

    def point_at(t: float) -> Array:
        if p == 1:
            return np.maximum(magnitudes - t * weights, 0)
        return magnitudes / (1 + t * weights**2)

    def terms_at(x: Array) -> Array:
        return np.asarray((weights * x) ** p)

    target = radius**p
    unconstrained = _sum_exactly(terms_at(magnitudes))
    if unconstrained <= target * (1 + 8 * _ROUNDING):
        # Shrinking y by 9·_ROUNDING puts it inside, and moves the solution by no more than y.
        is_inside = unconstrained <= target * (1 - _ROUNDING)
        return BoundedSolution(magnitudes, 0 if is_inside else 18 * _ROUNDING * norm(magnitudes, 2))
    scaled = magnitudes / weights
    greatest = norm(scaled, math.inf) if p == 1 else norm(scaled, 2) / radius
    return _bracket_multiplier(point_at, terms_at, target, (0, 2 * greatest))


def _shrink_magnitudes(case: TestCase, magnitudes: Array) -> BoundedSolution | None:
    """Apply the case's ball, or by Moreau's identity its prox, to non-negative `magnitudes`."""
    weights = case.arguments.get("weights", 1.0)
    if case.step is None:
        solution = _project_magnitudes(magnitudes, case.p, case.radius, weights)
    else:
        q = compute_conjugate_exponent(case.p)
        if math.inf not in (case.p, q) and 1 / Fraction(case.p) + 1 / Fraction(q) != 1:
            return None
        dual = _project_magnitudes(magnitudes, q, case.step, np.reciprocal(weights, dtype=float))
        solution = dual and BoundedSolution(magnitudes - dual.x, dual.error_bound)
    rounding = _ROUNDING * norm(magnitudes, 2)
    return solution and BoundedSolution(solution.x, solution.error_bound + rounding)


def _solve_ball(case: TestCase) -> BoundedSolution | None:
    center = case.arguments.get("center", 0.0)
    offsets = case.y - center
    solution = _shrink_magnitudes(case, np.abs(offsets))
    if solution is None:
        return None
    error_bound = solution.error_bound + _ROUNDING * float(np.abs(center).max())
    return BoundedSolution(center + np.copysign(solution.x, offsets), error_bound)


def _solve_group_ball(case: TestCase) -> BoundedSolution | None:
    y = case.y
    row_count, column_count = y.shape
    norms = np.linalg.norm(y, axis=1)
    solution = _shrink_magnitudes(case, norms)
    if solution is None:
        return None
    x = y * (solution.x / np.where(norms > 0, norms, 1))[:, None]
    rounding = (_ROUNDING + 2 * column_count * _EPS) * norm(norms, 2)
    return BoundedSolution(x, math.sqrt(row_count) * solution.error_bound + rounding)


def _bound_orthogonality_error(factor: Array) -> float:
    """Bound ‖FᵀF - I‖₂ for F = `factor`, with the rounding of the product."""
    row_count, rank = factor.shape
    residual = norm(factor.T @ factor - np.eye(rank), 2)
    return float(residual + row_count * _EPS * norm(factor, 2) ** 2)


def _compose_matrix(
    y: Array, u: Array, spectrum: Array, v: Array, solution: BoundedSolution
) -> BoundedSolution:
    """Replace `spectrum` in y ≈ u·diag(spectrum)·vᵀ by `solution`, and bound the result's error."""
    rank = len(spectrum)
    alpha = _bound_orthogonality_error(u)
    beta = _bound_orthogonality_error(v)
    skew = alpha + beta + alpha * beta
    product_rounding = (rank + 2) * _EPS * math.sqrt(rank) * (1 + skew)
    size = norm(spectrum, 2) + norm(solution.x, 2)
    error_bound = norm(y - u * spectrum @ v.T, 2) + (skew + product_rounding + _ROUNDING) * size
    error_bound += math.sqrt(rank) * solution.error_bound
    return BoundedSolution(u * solution.x @ v.T, error_bound)


def _solve_schatten_ball(case: TestCase) -> BoundedSolution | None:
    u, singular_values, vt = np.linalg.svd(case.y, full_matrices=False)
    solution = _shrink_magnitudes(case, singular_values)
    return solution and _compose_matrix(case.y, u, singular_values, vt.T, solution)


def _solve_psd_cone(case: TestCase) -> BoundedSolution:
    symmetric = case.y / 2 + case.y.T / 2
    eigenvalues, eigenvectors = np.linalg.eigh(symmetric)
    solution = BoundedSolution(np.maximum(eigenvalues, 0), 0.0)
    return _compose_matrix(symmetric, eigenvectors, eigenvalues, eigenvectors, solution)


_SOLVERS: dict[str, Callable[[TestCase], BoundedSolution | None]] = {
    "ball": _solve_ball,
    "sphere": _solve_sphere,
    "simplex": _solve_simplex,
    "box": _solve_box,
    "orthant": _solve_box,
    "halfspace": _solve_halfspace,
    "hyperplane": _solve_halfspace,
    "soc": _solve_second_order_cone,
    "monotone": _solve_monotone,
    "group": _solve_group_ball,
    "schatten": _solve_schatten_ball,
    "psd": _solve_psd_cone,
}
