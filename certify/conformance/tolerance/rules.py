"""Tolerance rules: the error that an operator's conditioning allows on each case."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.tolerance.arithmetic import compute_error_norm, norm
from certify.conformance.tolerance.levels import StandardLimits, summarize_arguments
from certify.record import Level
from lpref import tolerance
from lpref.sets import tolerance as set_tolerance


@dataclass(frozen=True, kw_only=True)
class ToleranceRule:
    """The allowed error of one operator. `solution_max` is ‖exact‖∞, or `estimate_solution_max`.

    Attributes:
        limits: What decides the level of a case.
        estimate_solution_max: Maps a case to a magnitude that the entries of its solution do not
            much exceed.
        compute_relative_tolerance: Maps (case, solution_max) to the default relative tolerance T.
        compute_allowed_error: Maps (case, solution_max, level, T) to the bound on ‖x - exact‖.
    """

    limits: StandardLimits
    estimate_solution_max: Callable[[TestCase], float]
    compute_relative_tolerance: Callable[[TestCase, float], float]
    compute_allowed_error: Callable[[TestCase, float, Level, float], float]

    def estimate_relative_tolerance(self, case: TestCase) -> float:
        """Return the default T for `case`, without its exact solution."""
        return self.compute_relative_tolerance(case, self.estimate_solution_max(case))


def make_ball_rule(limits: StandardLimits) -> ToleranceRule:
    """Return the rule of `lpref.tolerance` for an l_p ball about 0, tightened for long sums."""
    return ToleranceRule(
        limits=limits,
        estimate_solution_max=bound_ball_solution,
        compute_relative_tolerance=partial(_compute_ball_tolerance, limits),
        compute_allowed_error=_compute_ball_allowed_error,
    )


def make_set_rule(limits: StandardLimits) -> ToleranceRule:
    """Return the rule of `lpref.sets.tolerance`, for any other set or prox."""
    return ToleranceRule(
        limits=limits,
        estimate_solution_max=_estimate_set_solution_max,
        compute_relative_tolerance=_compute_set_tolerance,
        compute_allowed_error=_compute_set_allowed_error,
    )


def bound_ball_solution(case: TestCase) -> float:
    """Return an upper bound on ‖exact‖∞ for an l_p ball about 0."""
    return min(case.y_max, case.radius) if case.p or not case.radius else case.y_max


def _compute_ball_tolerance(limits: StandardLimits, case: TestCase, solution_max: float) -> float:
    """Compute T, with its d·eps counted only where a sum's rounding can reach the solution.

    Zeros add no rounding, p = 0 and p = inf take no sum, and well inside the ball a sum is used in
    a comparison alone. At p = 1 only the entries about the threshold and above it count. For p > 1
    the rounding acts as a change of radius, which moves the solution by a fraction of its norm.

    Returns:
        A tolerance between that for no sum and that for a sum over all non-zero entries.
    """
    p = case.p
    without_sum = tolerance.compute_relative_tolerance(case.dtype, 0)
    if p in (0, math.inf) or not case.y_max:
        return without_sum
    with_sum = tolerance.compute_relative_tolerance(case.dtype, case.nonzero_count)
    # These two tests cost a pass over y, which pays only where the sum's part is the larger.
    if with_sum > 3 * without_sum and p >= 1:
        if solution_max == case.y_max and norm(case.y, p) * (1 + with_sum) < case.radius:
            return without_sum
        if p == 1:
            threshold = max(0, case.y_max * (1 - with_sum) - solution_max)
            term_count = int(np.count_nonzero(np.abs(case.y) > threshold))
            return tolerance.compute_relative_tolerance(case.dtype, term_count)
    if p > 1 and limits.classify(case) == "standard":
        sensitivity = min(1, tolerance.compute_kappa(p) * solution_max / case.y_max)
        return without_sum + (with_sum - without_sum) * sensitivity
    return with_sum


def _compute_ball_allowed_error(
    case: TestCase, solution_max: float, level: Level, relative_tolerance: float
) -> float:
    return tolerance.compute_allowed_error(
        case.y_max, solution_max, case.p, case.dtype, case.d, level, relative_tolerance
    )


def has_sized_set(case: TestCase) -> bool:
    """Return whether the solution lies in a set with a scale: False for a cone and for a prox."""
    return set_tolerance.has_size_parameter(summarize_arguments(case))


def compute_center_max(case: TestCase) -> float:
    """Return ‖center‖∞, or 0 if the set has no center."""
    return float(np.abs(case.arguments.get("center", 0)).max())


def _estimate_set_solution_max(case: TestCase) -> float:
    return norm(solve_fast(case), math.inf) if has_sized_set(case) else case.y_max


def _compute_set_tolerance(case: TestCase, solution_max: float) -> float:
    shape = case.y.shape[-case.constraint_set.ndim :]
    return set_tolerance.compute_relative_tolerance(case.constraint_set.kind, shape, case.dtype)


def _compute_set_allowed_error(
    case: TestCase, solution_max: float, level: Level, relative_tolerance: float
) -> float:
    return set_tolerance.compute_allowed_error(
        case.constraint_set.kind,
        compute_error_norm(case.unmasked_y),
        max(solution_max, compute_center_max(case)),
        case.dtype,
        case.d,
        level,
        relative_tolerance,
    )
