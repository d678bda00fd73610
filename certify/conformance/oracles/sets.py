"""The oracles of every other set and prox: the proved reference, or a solver taken on trust."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

import lpref.sets
from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.operator_config import Traits
from certify.conformance.properties.sets import (
    bound_euclidean_error,
    measure_distance_excess,
    measure_residual,
)
from certify.conformance.tolerance.answer import ROUNDING, Answer, ReferenceSolution
from certify.conformance.tolerance.arithmetic import (
    compute_error_norm,
    compute_error_ratio,
    is_representable,
    norm,
)
from certify.conformance.tolerance.rules import compute_center_max, has_sized_set
from certify.errors import IncompleteError
from certify.sets import Set
from lpref.sets import tolerance as set_tolerance
from lpref.tolerance import FORMATS

# Costs are the reference's time, in units of its time for one entry of a box.
_MAX_COST = 200
MAX_EXTENDED_COST = 2**17  # The reference then takes some ten seconds to confirm a failure.


@dataclass(frozen=True)
class SetOracle:
    """An `Oracle` that calls `lpref.sets`, unless `estimate_cost(case)` exceeds the budget."""

    traits: Traits
    estimate_cost: Callable[[TestCase], float]

    def solve_fast(self, case: TestCase) -> Array:
        return solve_fast(case)

    def solve_reference(
        self, case: TestCase, use_extended_budget: bool = False
    ) -> ReferenceSolution | None:
        if self.estimate_cost(case) > (MAX_EXTENDED_COST if use_extended_budget else _MAX_COST):
            return None
        return _solve_proved(case.constraint_set, case.y.tobytes(), case.y.shape, case.step)

    def measure_error(self, answer: Answer, reference: ReferenceSolution) -> float:
        """Measure ‖x - exact‖ / e. Far from the set, x must also lie on it and be as near to y.

        Returns:
            The largest of those ratios. If the set is not convex, a point elsewhere passes too if
            it passes the last two tests and is the nearest point from its midpoint with y.
        """
        e = answer.compute_allowed_error(reference.x_max)
        error_ratio = _measure_distance(answer, reference, e)
        rho = _compute_allowed_set_distance(answer, reference.x, e)
        is_close = error_ratio <= 1
        has_unique_solution = self.traits.is_convex or not self.traits.is_projection
        if is_close and rho == e:
            return error_ratio
        if not is_close and has_unique_solution:
            return error_ratio
        solution_norm = compute_error_norm(reference.x)
        slack = ROUNDING * max(solution_norm, compute_error_norm(answer.case.unmasked_y))
        excess = measure_distance_excess(
            answer, reference.x, e + slack, rho + ROUNDING * solution_norm
        )
        if excess > 1:
            return excess if is_close else error_ratio
        infeasibility = self.measure_infeasibility(answer)
        if is_close:
            return max(error_ratio, excess, infeasibility)
        residual = measure_residual(answer, answer.x / 2 + answer.y / 2, e, self._solve_best)
        return min(error_ratio, max(excess, infeasibility, residual))

    def measure_infeasibility(self, answer: Answer) -> float:
        """Return the Euclidean distance to the set, over the most that an error of ρ explains."""
        rho = _compute_allowed_set_distance(answer, solve_fast(answer.case), answer.allowed_error)
        return _measure_set_distance(answer, rho, self._solve_best)

    def _solve_best(self, case: TestCase) -> Array:
        """Return the reference solution, or the fast one if the reference exceeds its budget."""
        reference = self.solve_reference(case)
        return reference.x if reference else solve_fast(case)


@dataclass(frozen=True)
class TrustedOracle:
    """An `Oracle` that trusts the solver of the case's own convex set, which is called `name`."""

    name: str

    def solve_fast(self, case: TestCase) -> Array:
        return solve_fast(case)

    def solve_reference(
        self, case: TestCase, use_extended_budget: bool = False
    ) -> ReferenceSolution:
        return ReferenceSolution([solve_fast(case)])

    def measure_error(self, answer: Answer, reference: ReferenceSolution) -> float:
        """Measure the distance to the trusted solution.

        Returns:
            ‖x - exact‖ / e.

        Raises:
            IncompleteError: The ratio exceeds 1, but the trusted solver contradicts itself by e/4.
        """
        allowed = answer.compute_allowed_error(reference.x_max)
        error_ratio = _measure_distance(answer, reference, allowed)
        if error_ratio > 1:
            midpoint = replace(answer.case, y=reference.x / 2 + answer.y / 2)
            inconsistency = norm(solve_fast(midpoint) - reference.x, 2)
            if inconsistency > bound_euclidean_error(answer, answer.allowed_error) / 4:
                raise IncompleteError(
                    f"{self.name} has an error of at least {inconsistency:.1e}, too large for a "
                    "reference at this tolerance: make it more accurate, or raise --tolerance"
                )
        return error_ratio

    def measure_infeasibility(self, answer: Answer) -> float:
        """Return the Euclidean distance to the set, over the most that an error of e explains."""
        return _measure_set_distance(answer, answer.allowed_error, solve_fast)


def _measure_distance(answer: Answer, reference: ReferenceSolution, allowed: float) -> float:
    """Return the distance from x to the closest of the reference's points, over `allowed`."""
    distance = min(compute_error_norm(answer.x - point) for point in reference.points)
    return compute_error_ratio(distance, allowed)


def _measure_set_distance(
    answer: Answer, allowed: float, solve_exactly: Callable[[TestCase], Array]
) -> float:
    """Return the distance from x to the set over `allowed`; infinity if projecting x overflows."""
    if not is_representable(answer.x_max, answer.d, FORMATS[answer.case.dtype].largest):
        return math.inf
    return measure_residual(answer, answer.x, allowed, solve_exactly)


def _compute_allowed_set_distance(answer: Answer, exact: Array, e: float) -> float:
    """Return the allowed distance ρ of `answer` from the set, at most its allowed error.

    At the extreme level it is a fraction of ‖exact‖, however far away y is.
    """
    case = answer.case
    is_strict = answer.accuracy.is_promised or answer.rule.limits.classify(case) == "extreme"
    if not (is_strict and has_sized_set(case)):
        return e
    scale = max(compute_error_norm(exact), compute_center_max(case))
    kind = case.constraint_set.kind
    rho = set_tolerance.compute_allowed_error(
        kind, scale, scale, case.dtype, case.d, "extreme", answer.relative_tolerance
    )
    return min(e, rho + case.capabilities.atol)


@lru_cache(512)
def _solve_proved(
    constraint_set: Set, entries: bytes, shape: tuple[int, ...], step: float | None
) -> ReferenceSolution:
    """Solve with `lpref` for the y whose float64 `entries` are given as bytes, to be a key."""
    reference_set = lpref.sets.from_json(constraint_set.to_json())
    y = np.frombuffer(entries).reshape(shape).tolist()
    if step is None:
        solution = reference_set.project(y, digits=20)
    else:
        solution = reference_set.prox(y, step, digits=20)
    return ReferenceSolution([np.array(x, float) for x in (solution.x, *solution.ties)])
