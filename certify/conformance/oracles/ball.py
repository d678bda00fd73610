"""The proved reference as the oracle of an l_p ball about 0."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import lpref
from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.properties.ball import measure_excess_shrinkage, measure_infeasibility
from certify.conformance.properties.multiplier import measure_kkt_error
from certify.conformance.tolerance.answer import Answer, ReferenceSolution
from certify.conformance.tolerance.arithmetic import compute_error_ratio, floor_power_of_two, norm
from lpref import vectors


class _Budget(NamedTuple):
    """The most distinct magnitudes that the reference solves: routinely, and for a failure."""

    default: int
    extended: int


_CLOSED_FORM_BUDGET = _Budget(2000, 2**18)
_CONVEX_BUDGET = _Budget(40, 5000)
_NONCONVEX_BUDGET = _Budget(40, 300)
_MAX_RATIONAL_TERMS = 1000


class BallOracle:
    """An `Oracle` that calls `lpref.project` on the distinct magnitudes of y."""

    def solve_fast(self, case: TestCase) -> Array:
        return solve_fast(case)

    def solve_reference(
        self, case: TestCase, use_extended_budget: bool = False
    ) -> ReferenceSolution | None:
        """Return the proved solution, or None if y has too many distinct magnitudes."""
        if case.radius == math.inf:
            return ReferenceSolution([case.y])
        magnitudes = np.abs(case.y)
        distinct, counts = np.unique(magnitudes, return_counts=True)
        budget = _get_budget(case.p)
        if len(distinct) > (budget.extended if use_extended_budget else budget.default):
            return None
        ordered = _solve_sorted(
            distinct[::-1].tobytes(), counts[::-1].tobytes(), case.p, case.radius
        )
        ranks = np.empty(case.d, np.intp)
        ranks[np.argsort(-magnitudes, kind="stable")] = np.arange(case.d)
        points = [np.copysign(x[ranks], case.y) + 0.0 for x in ordered.points]
        return ReferenceSolution(points, ordered.objective)

    def measure_error(self, answer: Answer, reference: ReferenceSolution) -> float:
        """Measure the distance to the closest of the reference's points.

        For 0 < p < 1 a point elsewhere is correct too if it is on the sphere, stationary on its
        support, and as near to y: rounding may decide between two supports.

        Returns:
            ‖x - exact‖∞ / e, or the ratio of those conditions if it is smaller.
        """
        allowed = answer.compute_allowed_error(reference.x_max)
        distance = min(compute_distance(answer, point, allowed) for point in reference.points)
        error_ratio = compute_error_ratio(distance, allowed)
        if error_ratio > 1 and 0 < answer.case.p < 1:
            optimum = reference.objective or compute_objective(reference.x, answer.y)
            if optimum and (gap := measure_objective_error(answer, optimum)) < error_ratio:
                return min(error_ratio, max(gap, measure_stationarity(answer)))
        return error_ratio

    def measure_infeasibility(self, answer: Answer) -> float:
        return measure_infeasibility(answer)


def read_stored_solution(vector: vectors.Case) -> ReferenceSolution:
    """Return the solution that the golden `vector` stores, with its repeats expanded."""
    points = [
        np.array(x, float).repeat(vector.counts or 1) for x in (vector.x, *(vector.ties or ()))
    ]
    objective = Fraction(vector.objective) if vector.p and vector.objective else None
    return ReferenceSolution(points, objective)


def compute_distance(answer: Answer, point: Array, threshold: float = 0.0) -> float:
    """Compute ‖x - point‖∞; for p < 1, after the best permutation among equal |y_i|.

    Returns:
        That distance, or any that is at most `threshold`, since sorting is slow.
    """
    differences = answer.x - point
    distance = norm(differences, math.inf)
    if answer.case.constraint_set.is_convex or distance <= threshold:
        return distance

    def compute_sorted_distance(mask: NDArray[np.bool_]) -> float:
        y_magnitudes = np.abs(answer.y[mask])
        actual, expected = (
            v[np.lexsort((v, y_magnitudes))] for v in (answer.aligned_x[mask], np.abs(point[mask]))
        )
        return max(norm(actual - expected, math.inf), np.abs(differences[~mask]).max(initial=0))

    distance = compute_sorted_distance(np.abs(differences) > threshold / 4)
    if distance <= threshold:
        return distance
    return compute_sorted_distance(np.ones(answer.d, bool))


def compute_objective(x: Array, y: Array) -> Fraction:
    """Return ‖x‖² - 2⟨x, y⟩: exact if x has few non-zeros, and else a sum of terms of one sign."""
    x, y = x[x != 0], y[x != 0]
    if len(x) <= _MAX_RATIONAL_TERMS:
        pairs = zip(map(Fraction, x.tolist()), map(Fraction, y.tolist()), strict=True)
        return sum((a * (a - 2 * b) for a, b in pairs), Fraction(0))
    unit = floor_power_of_two(max(norm(x, math.inf), norm(y, math.inf)))
    x, y = x / unit, y / unit
    return Fraction(float(np.sum(x * (x - 2 * y)))) * Fraction(unit) ** 2


def measure_objective_error(answer: Answer, optimum: Fraction) -> float:
    """Return the error ratio of the objective: |‖x‖² - 2⟨x, y⟩ - optimum| / (2T·|optimum|)."""
    error = abs(compute_objective(answer.x, answer.y) / optimum - 1)
    return compute_error_ratio(float(min(error, Fraction(2**100))), 2 * answer.claimed_tolerance)


def measure_stationarity(answer: Answer) -> float:
    """Return the largest error ratio among the conditions that a local minimizer satisfies."""
    return max(
        measure_infeasibility(answer), measure_excess_shrinkage(answer), measure_kkt_error(answer)
    )


def _get_budget(p: float) -> _Budget:
    if p in (0, 1, math.inf):
        return _CLOSED_FORM_BUDGET
    return _CONVEX_BUDGET if p > 1 else _NONCONVEX_BUDGET


@lru_cache(16)
def _solve_sorted(magnitudes: bytes, counts: bytes, p: float, radius: float) -> ReferenceSolution:
    """Solve for decreasing `magnitudes` that repeat `counts` times; both are bytes, to be keys."""
    solution = lpref.project(
        np.frombuffer(magnitudes).tolist(),
        p,
        radius,
        digits=20,
        counts=np.frombuffer(counts, np.intp).tolist(),
    )
    points = [np.array(x, float).repeat(solution.counts or 1) for x in (solution.x, *solution.ties)]
    return ReferenceSolution(points, Fraction(str(solution.objective)) if 0 < p < 1 else None)
