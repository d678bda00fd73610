"""Runs the cases of one spec at one level. Each gives a `CaseResult`; only statistics are kept."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from certify.conformance.case import DESIGNED_FAMILY, MAX_CACHED_SIZE, TestCase
from certify.conformance.comparison.comparison import Comparison
from certify.conformance.comparison.contract_checks import CONTRACT_CHECKS, measure_contract
from certify.conformance.comparison.evaluator import Evaluator
from certify.conformance.comparison.layouts import bind_properties
from certify.conformance.comparison.statistics import CheckStatistics
from certify.conformance.properties.catalogue import FEASIBILITY
from certify.conformance.result import CaseResult, Measurement, Unanswered, WrongAnswer
from certify.conformance.statements import contract
from certify.conformance.statements.mathematical import AGREEMENT
from certify.conformance.tolerance.answer import ReferenceSolution

# Skip a property on designed cases that fail screening once it has failed this many times.
_MAX_PROPERTY_FAILURES = 10
# The reference solves this many failures of screening at once, in case the fast solution is wrong.
_EAGER_CONFIRMATION_COUNT = 3
_SHORT_CASES_PER_OCTAVE = 4  # For each property, among the designed cases that pass screening.
_MAX_OCTAVE = 17  # All longer cases count as this octave.
_FAST_SOLUTION_TOLERANCE = 1e-13  # Its own error, as a fraction of ‖y‖∞, with a margin.


class SuiteRunner:
    """Runs every check on each case, so that no finding depends on which checks were selected.

    Attributes:
        evaluator: Calls the subject, and caches the calls for the diagnosis.
        statistics: The accumulated results, by claim.
        wrong_answers: One for each case that failed screening or had a fault.
        has_output: Whether any call has returned an output.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        self._new_calls: list[Comparison] = []
        self.evaluator = replace(evaluator, new_calls=self._new_calls)
        self._properties = bind_properties(self.evaluator)
        self.statistics = {
            claim: CheckStatistics(faults_reported=True)
            for claim in (*self._properties, *CONTRACT_CHECKS)
        }
        self.statistics[AGREEMENT.id] = CheckStatistics()
        self.wrong_answers: list[WrongAnswer] = []
        self.has_output = False
        self._last_compared_case: TestCase | None = None
        self._run_counts: Counter[tuple[str, int]] = Counter()  # By claim and octave.
        self._failed_octaves: set[int] = set()

    def run_case(self, case: TestCase, use_reference: bool = False) -> CaseResult:
        """Execute `case`, compare its output, and add the result to the statistics.

        Args:
            case: A case that is in the evaluator's scope.
            use_reference: Whether to compare with the reference even if screening passes.

        Returns:
            The result that was added.
        """
        self.evaluator.clear_recent_calls()
        with np.errstate(all="ignore"):
            comparison = self.evaluator.evaluate(case)
            result = self._measure_case(case, comparison, use_reference)
        self._record_result(result)
        if case.y.size > MAX_CACHED_SIZE:
            failed_cases = {
                failed for check in self.statistics.values() for failed in check.failed_cases
            }
            self.evaluator.retain_failures(comparison, failed_cases)
        return result

    def was_compared(self, case: TestCase) -> bool:
        """Return whether `case` is the latest one whose output was compared with a solution."""
        return case is self._last_compared_case

    def _measure_case(
        self, case: TestCase, comparison: Comparison, use_reference: bool
    ) -> CaseResult:
        """Evaluate agreement, the selected properties, and the contract of every call."""
        measurements = list(self._measure_new_calls(case))
        reference = self._select_reference(comparison, use_reference)
        is_screened = reference is not None and reference is comparison.fast_solution
        known_ratio = comparison.screening_ratio if is_screened else None
        if agreement := comparison.measure_agreement(reference, known_ratio):
            measurements.append((AGREEMENT.id, agreement))
        is_wrong = comparison.failed_screening or comparison.call.fault
        wrong_answer = comparison.to_wrong_answer() if is_wrong else None
        is_designed = case.family == DESIGNED_FAMILY
        for claim in self._select_properties(comparison) if is_designed else self._properties:
            if measurement := self.evaluator.measure_property(self._properties[claim], case):
                measurements.append((claim, measurement))
            measurements += self._measure_new_calls(case)
        return CaseResult(case, tuple(measurements), reference is not None, wrong_answer)

    def _measure_new_calls(self, case: TestCase) -> Iterator[tuple[str, Measurement | Unanswered]]:
        """Yield the contract checks of the calls made for `case` since the last time."""
        for comparison in self._new_calls:
            self.has_output |= comparison.call.x is not None
            for claim in CONTRACT_CHECKS:
                result = measure_contract(claim, comparison)
                if isinstance(result, Measurement) and not result.is_failure:
                    result = Measurement(case, result.error_ratio)  # Frees a long derived case.
                yield claim, result
        self._new_calls.clear()

    def _record_result(self, result: CaseResult) -> None:
        for claim, measurement in result.measurements:
            self.statistics[claim].add(measurement)
        if result.wrong_answer:
            self.wrong_answers.append(result.wrong_answer)
        if result.was_compared:
            self._last_compared_case = result.case

    def _select_reference(
        self, comparison: Comparison, use_reference: bool
    ) -> ReferenceSolution | None:
        """Choose the solution to compare the output with.

        Returns:
            The reference solution if it is requested or the fast one may mislead, and otherwise
            the fast one. None if there is no output, or no solution that is accurate enough.
        """
        answer = comparison.answer
        if answer is None:
            return None
        is_suspect = comparison.screening_ratio is None or comparison.screening_ratio > 1
        is_marginal = (
            is_suspect and comparison.absolute_error <= _FAST_SOLUTION_TOLERANCE * answer.case.y_max
        )
        is_early_failure = (
            is_suspect
            and self.statistics[AGREEMENT.id].failure_count < _EAGER_CONFIRMATION_COUNT
            and answer.d <= MAX_CACHED_SIZE
        )
        needs_reference = use_reference or is_marginal or is_early_failure
        if needs_reference and (reference := self.evaluator.solve_reference(answer.case)):
            return reference
        return None if is_marginal else comparison.fast_solution

    def _select_properties(self, comparison: Comparison) -> list[str]:
        """Choose the properties to evaluate on a designed case.

        An output that passes screening satisfies every property on that case, except feasibility.
        So the others are evaluated in rotation, and all of them on an output that fails.

        Returns:
            Their claims.
        """
        case = comparison.case
        is_short = case.y.size <= MAX_CACHED_SIZE
        octave = math.ceil(math.log2(case.y.size))
        required = [FEASIBILITY] if FEASIBILITY in self._properties else []
        optional = [claim for claim in self.evaluator.spec.properties if claim != FEASIBILITY]
        layout_claims = _list_layout_claims(case)
        if comparison.failed_screening or comparison.call.fault:
            required += layout_claims
            layout_claims = []
        if comparison.failed_screening:
            if not is_short and octave in self._failed_octaves:
                return required
            self._failed_octaves.add(octave)
            return required + [
                claim
                for claim in optional
                if self.statistics[claim].failure_count < _MAX_PROPERTY_FAILURES
            ]
        if not case.y_max:
            return required
        octave = min(octave, _MAX_OCTAVE)
        max_runs = _SHORT_CASES_PER_OCTAVE if is_short else 1
        least_run = sorted(optional, key=lambda claim: self._run_counts[claim, octave])[:1]
        due = [
            claim
            for claim in (*layout_claims, *least_run)
            if self._run_counts[claim, octave] < max_runs
        ]
        self._run_counts.update((claim, octave) for claim in due)
        return required + due


def _list_layout_claims(case: TestCase) -> list[str]:
    """Return the claims about batches and memory layouts that apply to `case`."""
    claims = []
    if case.batch_shape:
        claims.append(contract.BATCH_ROWS)
    if case.layout != "C":
        claims.append(contract.STRIDED_INPUT)
    return claims
