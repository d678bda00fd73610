"""A subject's output together with the error that it is allowed."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.tolerance.arithmetic import compute_error_ratio, norm
from certify.conformance.tolerance.rules import ToleranceRule
from lpref import tolerance

# The measures that need no reference compute in float64. They add this to the relative
# tolerance, so that their own rounding cannot refute a correct answer.
ROUNDING = 2.0**-48
# Two answers within this relative distance come from one formula, even in float32.
SAME_FORMULA_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Accuracy:
    """The accuracy that a subject claims.

    Attributes:
        tolerance: If present, it replaces the default relative tolerance T.
        is_promised: Whether this is the accuracy of `certify.project`: the extreme level's rule on
            every case, and a bound on the norm as well.
    """

    tolerance: float | None = None
    is_promised: bool = False


PROMISED_ACCURACY = {
    "float64": Accuracy(1e-14, is_promised=True),
    "float32": Accuracy(5e-7, is_promised=True),
}


@dataclass(frozen=True)
class ReferenceSolution:
    """An oracle's solution of one case.

    Attributes:
        points: The minimizers that it lists, in float64.
        objective: ‖x‖² - 2⟨x, y⟩ at the optimum, if answers are to be compared by it.
    """

    points: list[Array]
    objective: Fraction | None = None

    @property
    def x(self) -> Array:
        """The first minimizer."""
        return self.points[0]

    @cached_property
    def x_max(self) -> float:
        return norm(self.x, math.inf)


class Answer:
    """A finite output `x` of the correct shape, for an unbatched `case`.

    Attributes:
        x_max: ‖x‖∞.
        solution_bound: The rule's estimate of ‖exact‖∞.
        claimed_tolerance: T, which is that of `accuracy` or else the rule's.
        relative_tolerance: T, plus ROUNDING.
        allowed_error: e, the allowed error of each entry, for measures that use no reference.
    """

    def __init__(
        self,
        case: TestCase,
        x: Array,
        rule: ToleranceRule,
        accuracy: Accuracy,
        log_multiplier: float | None = None,
    ) -> None:
        self.case = case
        self.y = case.y
        self.d = case.d
        self.x = x
        self.rule = rule
        self.accuracy = accuracy
        self.log_multiplier = log_multiplier
        self.x_max = norm(x, math.inf)
        self.solution_bound = rule.estimate_solution_max(case)
        self.claimed_tolerance = accuracy.tolerance or rule.compute_relative_tolerance(
            case, self.solution_bound
        )
        self.relative_tolerance = self.claimed_tolerance + ROUNDING
        # Among subnormal numbers, rounding is absolute.
        subnormal = tolerance.FORMATS["float64"].smallest
        self.allowed_error = self.compute_allowed_error(self.solution_bound, ROUNDING) + subnormal

    @property
    def aligned_x(self) -> Array:
        """|x_i|, negated where x_i does not have the sign of y_i."""
        return np.where(self.y == 0, -np.abs(self.x), self.x * np.sign(self.y))

    @property
    def is_decisive(self) -> bool:
        """Whether x is not 0, and `allowed_error` is small enough for a pass to be evidence."""
        return self.x_max > 0 and tolerance.is_decisive(
            self.allowed_error, self.x_max, self.case.dtype
        )

    def compute_allowed_error(self, solution_max: float, rounding: float = 0.0) -> float:
        """Return the bound on ‖x - exact‖∞, given ‖exact‖∞ and a `rounding` to add to T."""
        case = self.case
        accuracy = self.accuracy
        level = "extreme" if accuracy.is_promised else self.rule.limits.classify(case)
        relative = accuracy.tolerance or self.rule.compute_relative_tolerance(case, solution_max)
        relative += rounding
        allowed = self.rule.compute_allowed_error(case, solution_max, level, relative)
        if accuracy.tolerance and not (accuracy.is_promised or case.y_max):
            # An iterative solver ends near 0, not at it, and the radius may be the only scale left.
            set_size = case.set_size or 0
            if set_size < math.inf:
                allowed = max(allowed, relative * set_size)
        return allowed + case.capabilities.atol

    def with_output(self, x: Array) -> Answer:
        """Return the answer `x` to the same case, at the same accuracy."""
        return Answer(self.case, x, self.rule, self.accuracy)

    def resembles(self, candidate: Array, expected: Array) -> bool:
        """Return whether x is close to `candidate`, and much closer to it than to `expected`."""
        candidate_distance = np.abs(self.x - candidate).max()
        expected_distance = np.abs(self.x - expected).max()
        scale = np.abs(expected).max() or expected_distance
        return bool(
            candidate_distance < min(SAME_FORMULA_TOLERANCE * scale, expected_distance / 100)
        )


def is_comparison_decisive(answer: Answer, reference: ReferenceSolution) -> bool:
    """Return whether the solution is not 0, and under 1% of it is allowed as error."""
    allowed = answer.compute_allowed_error(reference.x_max)
    return reference.x_max > 0 and tolerance.is_decisive(
        allowed, reference.x_max, answer.case.dtype
    )


def count_correct_digits(answer: Answer, reference: ReferenceSolution, error_ratio: float) -> float:
    """Return -log10(‖x - exact‖∞ / ‖exact‖∞), between 0 and 16, from the `error_ratio`."""
    error = error_ratio * answer.compute_allowed_error(reference.x_max)
    relative_error = compute_error_ratio(error, reference.x_max)
    return round(abs(math.log10(min(max(relative_error, 1e-16), 1))), 1)
