"""Turns statistics into an outcome: a failure is shrunk, confirmed by the oracle and explained."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.comparison.comparison import Comparison
from certify.conformance.comparison.contract_checks import CONTRACT_CHECKS
from certify.conformance.comparison.evaluator import Evaluator, OutOfScopeError
from certify.conformance.comparison.layouts import bind_properties
from certify.conformance.comparison.statistics import CheckStatistics
from certify.conformance.diagnosis.causes import find_cause
from certify.conformance.diagnosis.counterexample import (
    build_counterexample,
    reword_contract_violation,
)
from certify.conformance.generation.complexity import MAX_READABLE_SIZE, select_simplest
from certify.conformance.properties.relations import Property
from certify.conformance.shrinking.passes import iter_quantized_cases
from certify.conformance.shrinking.shrinker import shrink_case
from certify.conformance.statements.mathematical import AGREEMENT
from certify.conformance.tolerance.answer import ReferenceSolution
from certify.record import Counterexample, Outcome

type _CasePredicate = Callable[[TestCase], bool]

_WRONG_MULTIPLIER = "the answer is right, but the multiplier reported with it is not"
_UNCONFIRMED = "The reference cannot solve so long an input in time, so this rests on float64."
_MAX_CANDIDATES = 4
_MAX_RESHRINK_DIMENSION = 64


def diagnose_checks(
    evaluator: Evaluator, statistics: Mapping[str, CheckStatistics], claims: Iterable[str]
) -> dict[str, Outcome]:
    """Return the outcome of each of the `claims`, from the attributes of a `SuiteRunner`."""
    diagnoser = Diagnoser(evaluator, uses_screening=True)
    properties = bind_properties(diagnoser.evaluator)
    outcomes = {}
    for claim in claims:
        if claim == AGREEMENT.id:
            outcomes[claim] = diagnoser.diagnose_agreement(statistics[claim])
        elif claim in properties:
            outcomes[claim] = diagnoser.diagnose_property(statistics[claim], properties[claim])
        else:
            outcomes[claim] = diagnoser.diagnose_contract(statistics[claim], claim)
    return outcomes


class Diagnoser:
    """Explains the failures of one evaluator. Checks that one bug breaks share a counterexample."""

    def __init__(
        self, evaluator: Evaluator, can_rerun: bool = True, uses_screening: bool = False
    ) -> None:
        """Fork the evaluator, so that no call of the diagnosis changes a count.

        Args:
            evaluator: The evaluator that found the failures.
            can_rerun: Whether the subject can be called on new cases.
            uses_screening: Whether the fast solution may guide the search. It may not if the
                subject is the fast projector itself.
        """
        self.evaluator = evaluator.fork()
        self._spec = evaluator.spec
        self._can_rerun = can_rerun
        self._uses_screening = uses_screening
        self._reported_cases: list[TestCase] = []
        self._causes: dict[TestCase, str] = {}
        self._references: dict[TestCase, ReferenceSolution | None] = {}

    @np.errstate(all="ignore")
    def diagnose_agreement(self, statistics: CheckStatistics) -> Outcome:
        """Refute agreement only by a fault, or by an output that the reference shows is wrong."""
        is_failing = partial(self._test_case, lambda call: self._estimate_error(call) > 1)
        for case in self._iter_failing_cases(statistics, is_failing):
            comparison = self.evaluator.evaluate(case)
            if self._measure_proved_error(comparison, use_extended_budget=True) > 1:
                return statistics.to_outcome(self._build_counterexample(case, [comparison]))
        return replace(statistics, is_unconfirmed=statistics.failure_count > 0).to_outcome()

    @np.errstate(all="ignore")
    def diagnose_property(self, statistics: CheckStatistics, measure: Property) -> Outcome:
        """Return the outcome of the property `measure`, with a counterexample if it failed."""

        def is_failing(case: TestCase) -> bool:
            error_ratio, _ = self.evaluator.evaluate_property(measure, case)
            return (error_ratio or 0) > 1

        case = next(self._iter_failing_cases(statistics, is_failing), None)
        if case is None:
            return statistics.to_outcome()
        _, comparisons = self.evaluator.evaluate_property(measure, case)
        comparisons = comparisons or [self.evaluator.evaluate(case)]
        outcome = statistics.to_outcome(self._build_counterexample(case, comparisons))
        if all(self._solve_reference(call) for call in comparisons if call.answer):
            return outcome
        return replace(outcome, note=f"{outcome.note} {_UNCONFIRMED}")

    @np.errstate(all="ignore")
    def diagnose_contract(self, statistics: CheckStatistics, claim: str) -> Outcome:
        """Return the outcome of the contract check `claim`, with a counterexample if it failed."""
        is_failing = partial(self._test_case, CONTRACT_CHECKS[claim])
        case = next(self._iter_failing_cases(statistics, is_failing), None)
        if case is None:
            return statistics.to_outcome()
        comparison = self.evaluator.evaluate(case)
        counterexample = self._build_counterexample(case, [comparison])
        return statistics.to_outcome(reword_contract_violation(claim, comparison, counterexample))

    def _iter_failing_cases(
        self, statistics: CheckStatistics, is_failing: _CasePredicate
    ) -> Iterator[TestCase]:
        """Yield counterexamples: those reported already, a shrunk one, and then the originals."""
        if not statistics.failed_cases:
            return
        candidates = select_simplest(statistics.failed_cases, _MAX_CANDIDATES)
        has_hang = statistics.has_hang
        if self._can_rerun:
            yield from filter(is_failing, self._reported_cases)
            simplest = candidates[0]
            if not (has_hang and self.evaluator.evaluate(simplest).call.fault == "hang"):
                shrunk = shrink_case(self._spec.generator, simplest, is_failing)
                yield self._make_solvable(shrunk, is_failing)
        for case in candidates:
            yield (
                self._make_solvable(case, is_failing) if self._can_rerun and not has_hang else case
            )

    def _make_solvable(self, case: TestCase, is_failing: _CasePredicate) -> TestCase:
        """Quantize a long failing `case`: the reference's cost follows its distinct magnitudes."""
        if case.d <= MAX_READABLE_SIZE or case.batch_shape or self.evaluator.solve_reference(case):
            return case
        return next(filter(is_failing, iter_quantized_cases(self._spec.generator, case)), case)

    def _test_case(self, predicate: Callable[[Comparison], bool], case: TestCase) -> bool:
        """Run `case` and apply `predicate` to the call; return False if it is out of scope."""
        try:
            return predicate(self.evaluator.evaluate(case))
        except OutOfScopeError:
            return False

    def _estimate_error(self, comparison: Comparison) -> float:
        """Return the error ratio by screening if that is allowed, and else by a cheap reference."""
        if self._uses_screening and comparison.screening_ratio is not None:
            return comparison.screening_ratio
        return self._measure_proved_error(comparison, use_extended_budget=False)

    def _estimate_max_error(self, comparison: Comparison) -> float:
        """Return the estimated error ratio; if that passes, include the infeasibility ratio too."""
        error_ratio = self._estimate_error(comparison)
        if error_ratio > 1 or not comparison.answer:
            return error_ratio
        return max(error_ratio, comparison.max_error_ratio)

    def _measure_proved_error(self, comparison: Comparison, use_extended_budget: bool) -> float:
        """Return the error ratio against the reference: infinite for a fault, 0 if unknown."""
        answer = comparison.answer
        if answer is None:
            return math.inf if comparison.call.fault else 0.0
        if use_extended_budget:
            reference = self._solve_reference(comparison)
        else:
            reference = self.evaluator.solve_reference(answer.case)
        return self._spec.oracle.measure_error(answer, reference) if reference else 0.0

    def _solve_reference(self, comparison: Comparison) -> ReferenceSolution | None:
        """Solve the measured row once, with the extended budget if there is an output to check."""
        if comparison.case not in self._references:
            row = comparison.answer.case if comparison.answer else comparison.case
            reference = None
            if not row.batch_shape:
                reference = self.evaluator.solve_reference(row)
                reference = reference or self._spec.oracle.solve_reference(
                    row, use_extended_budget=bool(comparison.answer)
                )
            self._references[comparison.case] = reference
        return self._references[comparison.case]

    def _build_counterexample(
        self, case: TestCase, comparisons: list[Comparison]
    ) -> Counterexample:
        """Describe the calls that a check made for `case`, with the cause of the worst one."""
        has_hang = any(comparison.call.fault == "hang" for comparison in comparisons)
        if case not in self._reported_cases and not has_hang:
            self._reported_cases.append(case)
        worst = max(comparisons, key=self._estimate_max_error)
        if worst.case not in self._causes:
            self._causes[worst.case] = self._find_cause(worst)
        references = [self._solve_reference(comparison) for comparison in comparisons]
        cause = self._causes[worst.case]
        return build_counterexample(comparisons, references, self.evaluator.subject, cause)

    def _find_cause(self, comparison: Comparison) -> str:
        """Return the cause of the simplest wrong output near this one, whichever check saw it."""
        call = comparison.call
        case = comparison.case
        if self._estimate_max_error(comparison) <= 1:
            return "is not consistent" if call.log_multiplier is None else _WRONG_MULTIPLIER
        if not self._can_rerun or call.fault == "hang":
            return find_cause(comparison, self._solve_reference(comparison), None)
        is_first = case in self._reported_cases[:1]
        if not call.fault and not is_first and case.d <= _MAX_RESHRINK_DIMENSION:
            is_failing = partial(self._test_case, self._has_wrong_output)
            case = shrink_case(self._spec.generator, case, is_failing)
            comparison = self.evaluator.evaluate(case)
        # An experiment may use cases of either level.
        experiment = partial(self._run_experiment, self.evaluator.fork(self._spec.supports_case))
        return find_cause(comparison, self._solve_reference(comparison), experiment)

    def _has_wrong_output(self, comparison: Comparison) -> bool:
        return comparison.answer is not None and self._estimate_max_error(comparison) > 1

    def _run_experiment(self, evaluator: Evaluator, case: TestCase) -> float | None:
        """Return the error ratio of `case`, or None if it is out of scope or skipped."""
        try:
            comparison = evaluator.evaluate(case)
        except OutOfScopeError:
            return None
        return None if comparison.call.is_skipped else self._estimate_max_error(comparison)
