"""One call of the subject, compared with the fast solution."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.expected_failures.failure_summary import Failure
from certify.conformance.result import CallResult, Measurement, Unanswered, WrongAnswer
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.tolerance.answer import (
    Accuracy,
    Answer,
    ReferenceSolution,
    count_correct_digits,
    is_comparison_decisive,
)
from certify.conformance.tolerance.arithmetic import compute_error_ratio, norm
from certify.errors import InputError

_MAX_SUSPECT_ROWS = 8


@dataclass(frozen=True, eq=False)
class Comparison:
    """The errors of `call` on `case`, each computed on demand. A batch has its worst row's."""

    spec: OperatorSpec
    accuracy: Accuracy
    case: TestCase
    call: CallResult

    @cached_property
    def answer(self) -> Answer | None:
        """The output with its allowed error, or None if there is no output."""
        if self.call.x is None:
            return None
        if self.case.batch_shape:
            return self.make_row_answer(self.worst_row)
        rule = self.spec.tolerance_rule
        return Answer(self.case, self.call.x, rule, self.accuracy, self.call.log_multiplier)

    def make_row_answer(self, index: int) -> Answer:
        """Return row `index` of the output for a batch, as the answer to that row alone."""
        assert self.call.x is not None
        row = self.case.select_row(index)
        return Answer(row, self.call.x[index], self.spec.tolerance_rule, self.accuracy)

    @cached_property
    def worst_row(self) -> int:
        """The row with the largest error. Several are measured, as a tie can excuse a distance."""
        assert self.call.x is not None
        oracle = self.spec.oracle
        row_count = len(self.case.y)
        expected = oracle.solve_fast(self.case)
        distances = np.abs(self.call.x - expected).reshape(row_count, -1).max(axis=1)
        # Rows that repeat have one distance, and the last of them stands for all.
        relative_distances, reversed_indices = np.unique(
            (distances / (self.case.row_max + 1e-300))[::-1], return_index=True
        )
        rounding = self.spec.config.float_format.eps * 64
        count = min(max(np.count_nonzero(relative_distances > rounding), 1), _MAX_SUSPECT_ROWS)
        suspects: list[int] = (row_count - 1 - reversed_indices[::-1][:count]).tolist()
        if len(suspects) == 1:
            return suspects.pop()

        def measure_row(index: int) -> float:
            reference = ReferenceSolution([expected[index]])
            return oracle.measure_error(self.make_row_answer(index), reference)

        return max(suspects, key=measure_row)

    @cached_property
    def fast_solution(self) -> ReferenceSolution | None:
        """The fast solution of the row that is measured, or None if the solver rejects the case."""
        try:
            x = self.spec.oracle.solve_fast(self.case)
        except InputError:
            return None
        return ReferenceSolution([x[self.worst_row] if self.case.batch_shape else x])

    @cached_property
    def screening_ratio(self) -> float | None:
        """The error ratio against `fast_solution`: infinite for a fault, None if it is unknown."""
        if self.answer is None:
            return math.inf if self.call.fault else None
        if self.fast_solution is None:
            return None
        return self.spec.oracle.measure_error(self.answer, self.fast_solution)

    @cached_property
    def max_error_ratio(self) -> float:
        """The screening ratio, or 0 if unknown. A projection that passes must be feasible too."""
        ratio = self.screening_ratio
        if (
            self.answer
            and ratio is not None
            and ratio <= 1
            and self.spec.config.traits.is_projection
        ):
            return max(ratio, self.spec.oracle.measure_infeasibility(self.answer))
        return ratio or 0.0

    @property
    def failed_screening(self) -> bool:
        """Whether there is an output, and it is too far from the fast solution or from the set."""
        return self.answer is not None and self.max_error_ratio > 1

    @cached_property
    def absolute_error(self) -> float:
        """‖x - fast solution‖∞ if the output failed screening, 0 if it passed, else infinity."""
        if self.answer is None or self.fast_solution is None:
            return math.inf
        if not self.failed_screening:
            return 0.0
        return norm(self.answer.x - self.fast_solution.x, math.inf)

    @cached_property
    def failure(self) -> Failure:
        """The location and the relative error of this call, for when a check fails on it."""
        scale = 0.0
        if self.answer and self.fast_solution:
            scale = self.fast_solution.x_max or self.answer.case.y_max
        relative_error = compute_error_ratio(self.absolute_error, scale)
        return Failure.from_case(self.case, relative_error, self.call.fault)

    def to_unanswered(self) -> Unanswered:
        """Return the record of a call that has no output."""
        return Unanswered(self.call.is_skipped, self.call.reason)

    def to_wrong_answer(self) -> WrongAnswer:
        """Return the record of a call that failed screening or had a fault."""
        case = self.answer.case if self.answer else self.case
        scales = (case.y_max, case.set_size if self.spec.config.has_variable_size else None)
        # For p < 1 no tolerance excuses a point outside the ball.
        y_max = case.y_max if (self.screening_ratio or 0) > 1 else 0.0
        return WrongAnswer(self.absolute_error, y_max, tuple(filter(None, scales)))

    @np.errstate(all="ignore")
    def measure_agreement(
        self, reference: ReferenceSolution | None, error_ratio: float | None = None
    ) -> Measurement | Unanswered | None:
        """Measure the output against `reference`, unless its `error_ratio` is known already.

        Returns:
            The result, which for a fault is a failure; or None if there is no `reference`.
        """
        if self.call.is_skipped:
            return self.to_unanswered()
        if self.answer is None:
            return Measurement(self.case, math.inf, digits=0.0, failure=self.failure)
        if reference is None:
            return None
        if error_ratio is None:
            error_ratio = self.spec.oracle.measure_error(self.answer, reference)
        return Measurement(
            self.case,
            error_ratio,
            is_decisive=is_comparison_decisive(self.answer, reference),
            digits=count_correct_digits(self.answer, reference, error_ratio),
            failure=None if error_ratio <= 1 else self.failure,
        )
