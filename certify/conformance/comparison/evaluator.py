"""Executes cases on a subject, at most once each, and evaluates properties on the outputs."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace

import numpy as np

from certify.conformance.case import MAX_CACHED_SIZE, TestCase
from certify.conformance.comparison.comparison import Comparison
from certify.conformance.properties.relations import Property, Solver
from certify.conformance.result import Measurement, Unanswered
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.subjects.subject import Subject
from certify.conformance.tolerance.answer import Accuracy, Answer, ReferenceSolution

_MAX_DERIVED_LONG_CALLS = 3


class NoAnswerError(Exception):
    """The subject skipped a call that a property needs, or had a fault on it."""


class OutOfScopeError(Exception):
    """A case is not finite, or this evaluator may not pass it to the subject."""


@dataclass
class Evaluator:
    """Calls one subject, with a cache.

    Short cases are cached by value. Long ones are cached by identity, and only the latest few.

    Attributes:
        subject: The implementation under test.
        spec: Its operator.
        accuracy: The accuracy that it claims.
        solve_reference: Returns the reference solution of a case, where that is cheap.
        is_in_scope: Whether a case may be passed to the subject.
        new_calls: If it is a list, every call that was not in the cache is appended to it.
    """

    subject: Subject
    spec: OperatorSpec
    accuracy: Accuracy
    solve_reference: Callable[[TestCase], ReferenceSolution | None]
    is_in_scope: Callable[[TestCase], bool] = lambda case: True
    new_calls: list[Comparison] | None = None
    _short_calls: dict[object, Comparison] = field(default_factory=dict)
    _recent_long_calls: list[Comparison] = field(default_factory=list)
    _failed_long_calls: list[Comparison] = field(default_factory=list)

    def evaluate(self, case: TestCase) -> Comparison:
        """Call the subject on `case`, unless the call is cached.

        Returns:
            The call, compared with the fast solution.

        Raises:
            OutOfScopeError: `case` is not finite or not in scope.
        """
        is_long = case.y.size > MAX_CACHED_SIZE
        if is_long:
            long_calls = self._recent_long_calls + self._failed_long_calls
            cached = next((cached for cached in long_calls if cached.case is case), None)
        else:
            cached = self._short_calls.get(case.key)
        if cached:
            return cached
        if not (case.is_finite and self.is_in_scope(case)):
            raise OutOfScopeError
        comparison = Comparison(self.spec, self.accuracy, case, self.subject.call(case))
        if is_long:
            # The first is the case that is being run, and the others derive from it.
            self._recent_long_calls.append(comparison)
            del self._recent_long_calls[1:-_MAX_DERIVED_LONG_CALLS]
        else:
            self._short_calls[case.key] = comparison
        if self.new_calls is not None:
            self.new_calls.append(comparison)
        return comparison

    def clear_recent_calls(self) -> None:
        """Drop the cached long calls, except those that `retain_failures` keeps."""
        self._recent_long_calls.clear()

    def retain_failures(self, latest: Comparison, failed_cases: Container[TestCase]) -> None:
        """Keep the long calls of `failed_cases` cached: a rerun may pass, or be slow."""
        calls = (*self._failed_long_calls, latest)
        self._failed_long_calls = [call for call in calls if call.case in failed_cases]

    def fork(self, is_in_scope: Callable[[TestCase], bool] | None = None) -> Evaluator:
        """Return a copy, optionally with another scope, whose calls change no statistics."""
        return replace(
            self,
            is_in_scope=is_in_scope or self.is_in_scope,
            new_calls=None,
            _short_calls=dict(self._short_calls),
            _recent_long_calls=[],
        )

    def evaluate_property(
        self, measure: Property, case: TestCase
    ) -> tuple[float | None, list[Comparison]]:
        """Return the error ratio of a property on `case`, or None, and the calls that it made."""
        comparisons = []

        def solve(derived_case: TestCase) -> Answer:
            comparison = self.evaluate(derived_case)
            comparisons.append(comparison)
            if comparison.answer is None:
                raise NoAnswerError
            return comparison.answer

        try:
            with np.errstate(all="ignore"):
                return measure(solve, case), comparisons
        except NoAnswerError, OutOfScopeError:
            return None, comparisons

    @np.errstate(all="ignore")
    def measure_property(
        self, measure: Property, case: TestCase
    ) -> Measurement | Unanswered | None:
        """Return the result of a property on `case`, or None if the property does not apply."""
        error_ratio, comparisons = self.evaluate_property(measure, case)
        if error_ratio is None:
            if all(comparison.answer for comparison in comparisons):
                return None
            return comparisons[-1].to_unanswered()
        is_decisive = all(call.answer and call.answer.is_decisive for call in comparisons)
        if error_ratio <= 1:
            return Measurement(case, error_ratio, is_decisive)
        worst = max(comparisons or [self.evaluate(case)], key=lambda call: call.absolute_error)
        return Measurement(case, error_ratio, is_decisive, failure=worst.failure)

    def measure_agreement(self, case: TestCase) -> Measurement | Unanswered | None:
        """Return the agreement of the output for `case` with the reference, without screening."""
        return self.evaluate(case).measure_agreement(self.solve_reference(case))


def extend_to_batches(measure: Property) -> Property:
    """Wrap a property so that, on a batch, it measures the row with the largest error.

    Returns:
        The wrapper, which takes that row's answer from the output for the whole batch.
    """

    def measure_worst_row(solve: Solver, case: TestCase) -> float | None:
        if not case.batch_shape:
            return measure(solve, case)
        row = solve(case)
        return measure(lambda other: row if other is row.case else solve(other), row.case)

    return measure_worst_row
