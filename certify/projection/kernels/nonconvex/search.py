"""The global search, once only the marginal entry is left to decide.

As that entry grows from 0 to its threshold, the local minima are the point where it is 0 and the
points where the excess budget h rises through 0. The search goes from left to right, and skips
an interval only when a tangent or a chord of S shows that it holds none.
"""

import math
from typing import NamedTuple

from certify.arguments import Array
from certify.projection.kernels.nonconvex.bound import (
    NO_ROOT,
    Line,
    evaluate_bound,
    find_rising_root,
)
from certify.projection.kernels.nonconvex.curve import Curve, ScaledProblem, compute_log_lambda
from certify.projection.kernels.nonconvex.heads import Heads, compute_lambda_difference, solve_heads
from certify.projection.kernels.shared.constants import NO_MULTIPLIER
from certify.simd.compiling import helper
from certify.simd.elementary import EPSILON, exp

_ROUNDING_ERROR = 2 * EPSILON
_NEGLIGIBLE_GAP = 1e-17  # A tenth of the rounding of the cost.


class Candidate(NamedTuple):
    """A stationary point on the sphere."""

    cost: float
    log_lambda: float
    log_z: float  # Of the open entry; -inf if it is dropped, and NO_ROOT if there is no point.


@helper
def _compute_max_passes(y: Array) -> int:
    """Return a limit on the passes over `y` that only coinciding stationary points can reach."""
    return 200 + 10**7 // (len(y) + 10)


@helper
def _make_tangent(heads: Heads) -> Line:
    """Return the tangent line of the heads' budget S(λ) - 1 at the λ of `heads`."""
    return Line(heads.excess, heads.slope, heads.multiplier, math.expm1(heads.log_lambda))


@helper
def _compute_lambda_tolerance(heads: Heads) -> float:
    """Compute how far from a root, in λ, the search may stop if all entries are on large roots.

    Writing the result is then one more Newton step, and the cost, whose error is cubic, is already
    exact. The factors are tuned.

    Returns:
        The tolerance, in units of the pivot.
    """
    return max(heads.linear_range, min(300 * heads.linear_range, 1e-3 * heads.multiplier))


@helper
def _make_candidate(
    heads: Heads, problem: ScaledProblem, log_lambda: float, log_z: float
) -> Candidate:
    """Return the point at `log_lambda` and `log_z`, its cost extrapolated from nearby `heads`."""
    z = exp(log_z)
    budget = problem.weight * exp(problem.p * log_z)
    # The heads' cost changes by λ/p for each unit of budget.
    cost_per_budget = 0.5 * (heads.multiplier + exp(log_lambda)) / (problem.p * problem.weight)
    return Candidate(
        heads.cost + cost_per_budget * (heads.excess + budget) + z * (0.5 * z - 1),
        log_lambda,
        log_z,
    )


@helper
def solve_without_pivot(
    y: Array, z: Array, problem: ScaledProblem, heads: Heads
) -> tuple[Candidate, Heads]:
    """Find the λ at which the heads alone use the whole budget, by Newton's method.

    Their budget S is concave, so the iterates descend. They stop within rounding of S = 1, or
    within `_compute_lambda_tolerance`. See docs/nonconvex.md.

    Args:
        y: The magnitudes of the heads, in descending order.
        z: Each head's x_i/y_i, which is updated.
        problem: The problem in units of its pivot.
        heads: Their state at a λ where S ≤ 1.

    Returns:
        The candidate, whose cost is inf if S cannot reach 1; and the last state of the heads.
    """
    log_lambda = heads.log_lambda
    for _ in range(_compute_max_passes(y)):
        linear_budget = heads.slope * heads.multiplier
        if heads.excess + linear_budget < -_ROUNDING_ERROR:
            return Candidate(math.inf, -math.inf, -math.inf), heads
        log_lambda = (
            heads.log_lambda + math.log1p(max(heads.excess / linear_budget, -1.0))
            if linear_budget
            else -math.inf
        )
        if heads.excess > -max(_ROUNDING_ERROR, heads.slope * _compute_lambda_tolerance(heads)):
            break
        heads = solve_heads(y, z, problem, log_lambda)
    return _make_candidate(heads, problem, log_lambda, -math.inf), heads


@helper
def _find_next_root(
    y: Array,
    z: Array,
    curve: Curve,
    problem: ScaledProblem,
    heads: Heads,
    left: float,
    best_cost: float,
) -> tuple[Candidate, Heads, bool]:
    """Find the next root after `left` at which h rises through 0, on one side of the inflection.

    Each step goes to the root of the tangent's bound on h, which is negative before it, so no root
    is skipped. The search ends within the tolerance on λ, or when a large root cannot beat
    `best_cost`.

    Args:
        y: The magnitudes of the heads, in descending order.
        z: Each head's x_i/y_i, which is updated.
        curve: The characteristic points for p.
        problem: The problem in units of its pivot.
        heads: Their latest state.
        left: The log z of the open entry to start from.
        best_cost: The lowest cost so far.

    Returns:
        The candidate, whose log z is NO_ROOT if there is none; the last state of the heads; and
        False if the passes ran out.
    """
    candidate = no_candidate = Candidate(math.inf, NO_MULTIPLIER, NO_ROOT)
    for _ in range(_compute_max_passes(y)):
        if left < curve.inflection:
            log_z = find_rising_root(_make_tangent(heads), problem, left, curve.inflection)
            candidate = no_candidate
        else:  # After one step h is negative at `left`, so only rounding could hide the root.
            log_z = find_rising_root(_make_tangent(heads), problem, curve.threshold, left)
        if math.isnan(log_z):
            return candidate, heads, True
        log_lambda = compute_log_lambda(problem.q, log_z)
        is_large = log_z >= curve.fold
        tolerance = _compute_lambda_tolerance(heads) if is_large else heads.linear_range
        converged = abs(compute_lambda_difference(heads, log_lambda)) <= tolerance
        if not converged:
            heads = solve_heads(y, z, problem, log_lambda)
            left = log_z
            converged = heads.excess + problem.weight * exp(problem.p * log_z) > -_ROUNDING_ERROR
        candidate = _make_candidate(heads, problem, log_lambda, log_z)
        # On large roots the cost at any λ is a value of the dual, and so a lower bound.
        if converged or (is_large and candidate.cost > best_cost):
            return candidate, heads, True
    return candidate, heads, False


@helper
def _bound_missed_improvement(
    problem: ScaledProblem, left_heads: Heads, right_heads: Heads, left: float, right: float
) -> float:
    """Bound how much a local minimum with log z between `left` and `right` could lower the cost.

    `left_heads` and `right_heads` are the heads' states near the two ends.

    Returns:
        An upper bound on the improvement over the minima found so far; 0 if there is no minimum.
    """
    lambda_change: float = compute_lambda_difference(left_heads, right_heads.log_lambda)
    if right <= left or lambda_change <= 0:
        return 0.0
    _, tangent_derivative = evaluate_bound(_make_tangent(left_heads), problem, right)
    if tangent_derivative <= 0:
        return 0.0
    slope = min(
        max((left_heads.excess - right_heads.excess) / lambda_change, left_heads.slope),
        right_heads.slope,
    )
    chord = Line(
        right_heads.excess + _ROUNDING_ERROR,
        slope,
        right_heads.multiplier,
        math.expm1(right_heads.log_lambda),
    )
    value, derivative = evaluate_bound(chord, problem, right)
    if value > 0 and math.isnan(find_rising_root(chord, problem, right, left)):
        return 0.0
    # The Lagrangian changes at the rate h/p in λ, and h is above this tangent of a convex bound.
    min_excess: float = value + max(derivative, 0.0) * math.expm1(problem.p * (left - right))
    return lambda_change * max(-min_excess, 0.0) / (problem.p * problem.weight)


@helper
def find_best_candidate(
    y: Array, z: Array, curve: Curve, problem: ScaledProblem, heads: Heads
) -> tuple[Candidate, float]:
    """Find the global minimum over all values of the open entry, from 0 to its threshold.

    The search ends when it passes the fold with h ≥ 0, or after `_compute_max_passes`. It is step 2
    of the safeguarded search in docs/nonconvex.md.

    Args:
        y: The magnitudes of the heads, in descending order.
        z: Each head's x_i/y_i, which is updated.
        curve: The characteristic points for p.
        problem: The problem in units of the open entry.
        heads: Their state at the open entry's threshold.

    Returns:
        The nearest point, and a relative bound on how much more it costs than the true minimum.
    """
    dual = _make_candidate(heads, problem, heads.log_lambda, -math.inf).cost
    best, heads = solve_without_pivot(y, z, problem, heads)
    finished = True
    if best.cost < math.inf:
        left = best.log_lambda / problem.q
    else:
        unused_budget = -(heads.excess + heads.slope * heads.multiplier)
        left = math.log(unused_budget / problem.weight) / problem.p
        if left < curve.inflection:
            best, heads, finished = _find_next_root(y, z, curve, problem, heads, left, best.cost)
    left = max(left, curve.inflection)

    cost_scale = len(y) * exp(curve.fold) / 2  # Each head contributes at least this.
    gap = 0.0
    right = curve.fold
    for _ in range(_compute_max_passes(y) if finished else 0):
        candidate, heads, finished = _find_next_root(y, z, curve, problem, heads, left, best.cost)
        if best.cost == math.inf and math.isnan(candidate.log_z):
            candidate = _make_candidate(heads, problem, compute_log_lambda(problem.q, left), left)
        # A tie goes to the earlier one.
        if candidate.cost + _ROUNDING_ERROR * abs(candidate.cost) < best.cost:
            best = candidate
        if not finished:
            break
        if candidate.log_z > left:
            left = candidate.log_z
            right = curve.fold
        # h is not negative at `left`. Past the fold it only grows; before it, halve the stride
        # until a chord proves that the interval has no better minimum.
        while left < curve.fold:
            right_heads = solve_heads(y, z, problem, compute_log_lambda(problem.q, right))
            start = exp(problem.p * left)
            end = exp(problem.p * right)
            improvement = _bound_missed_improvement(problem, heads, right_heads, left, right)
            if improvement <= _NEGLIGIBLE_GAP * cost_scale or end - start <= _ROUNDING_ERROR * end:
                gap += improvement
                next_right = math.log(end + 2 * (end - start)) / problem.p if right > left else 0.0
                heads = right_heads
                left = right
                right = min(next_right, curve.fold)
                break
            if (
                compute_lambda_difference(heads, compute_log_lambda(problem.q, left))
                > heads.linear_range
            ):
                right = left  # The chord starts far back, so move its start first.
            else:
                right = math.log(0.5 * (start + end)) / problem.p
        else:
            return best, gap / cost_scale
    return best, max(best.cost - dual, 0.0) / cost_scale
