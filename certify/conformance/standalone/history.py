"""Whether outputs depend on earlier calls."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.comparison.comparison import Comparison
from certify.conformance.comparison.statistics import CheckStatistics
from certify.conformance.diagnosis.counterexample import build_counterexample
from certify.conformance.properties.pairs import measure_disagreement
from certify.conformance.result import Measurement
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.subjects.remote import AnyRemoteSubject
from certify.conformance.tolerance.answer import Accuracy
from certify.record import Counterexample, Outcome
from lpref.sets.tolerance import SIZE_PARAMETERS
from lpref.tolerance import is_decisive

type _Step = tuple[OperatorSpec, TestCase]

STATEFUL_CAUSE = "the answer depends on earlier calls, as with a cache or a warm start"
_REUSED_BUFFER_CAUSE = "overwrites the array that it returned from the call before"
# Pairs of y and the set's size. Neighbors share what a faulty cache may use as its key: the length,
# the first entry, the sum, or most digits.
_SEQUENCE = (
    ([2, 1.5, -0.5], 1),
    ([2, 1.5, -0.5], 2),
    ([2, -0.5, 1.5], 2),
    ([2, -0.5, 1.5], 1),
    ([2.0004, -0.5, 1.5], 1),
    ([2.0000004, -0.5, 1.5], 1),
    ([20, 19.5, 18], 1),
    ([0.01, 0.0, 0.0], 1),
    ([1.1, 0.9, 0.8, -0.7, 0.3], 1),
    ([0.9, -1.2], 1),
    ([2, 1.5, -0.5], 1),
)


def iter_history_cases(spec: OperatorSpec) -> Iterator[TestCase]:
    """Yield the same inputs at each p, so that the last of one p equals the first of the next."""
    config = spec.config
    generator = spec.generator
    low, high = spec.scale_range
    can_scale = config.has_variable_size or config.template_case.set_size is None
    unit = min(max(1, low), high / 2) if can_scale else 1
    for y, size in _SEQUENCE:
        case = generator.build_case(generator.shape_entries(unit * np.array(y)), "history")
        names = {*SIZE_PARAMETERS} & set(case.arguments) & config.variable_parameters
        yield case.with_values(case.y, **dict.fromkeys(names, size if case.is_l0 else unit * size))


@np.errstate(all="ignore")
def check_history(
    subject: AnyRemoteSubject, specs: Sequence[OperatorSpec], accuracy: Accuracy
) -> Outcome:
    """Run a sequence in the current process, then in reverse in a new one, and compare."""
    steps = [
        (spec, case)
        for spec in specs
        for case in iter_history_cases(spec)
        if spec.supports_case(case)
    ]
    forward = _run_steps(subject, steps, accuracy)
    subject.stop()
    backward = _run_steps(subject, steps[::-1], accuracy)[::-1]
    statistics = CheckStatistics(faults_reported=True)
    for first, second in zip(forward, backward, strict=True):
        error_ratio = _measure_difference(first, second)
        if error_ratio is None:
            statistics.add((first if first.call.x is None else second).to_unanswered())
            continue
        case = first.case
        tolerance = accuracy.tolerance or first.spec.tolerance_rule.estimate_relative_tolerance(
            case
        )
        failure = max(first, second, key=lambda comparison: comparison.absolute_error).failure
        statistics.add(
            Measurement(
                case,
                error_ratio,
                is_decisive(tolerance, 1, case.dtype),
                failure=failure if error_ratio > 1 else None,
            )
        )
    if not statistics.failed_cases:
        return statistics.to_outcome()
    index = [case for _, case in steps].index(statistics.failed_cases[0])
    neighbors = [steps[other] for other in (index - 1, index + 1) if 0 <= other < len(steps)]
    counterexample = _find_two_call_counterexample(subject, steps[index], neighbors, accuracy)
    if counterexample is None:
        counterexample = _describe_calls([forward[index]], subject)
        other_output = _describe_calls([backward[index]], subject).given
        outputs = f"{counterexample.given} in one process, and {other_output} in another"
        counterexample = replace(counterexample, given=outputs)
    return statistics.to_outcome(counterexample)


def _find_two_call_counterexample(
    subject: AnyRemoteSubject, step: _Step, neighbors: list[_Step], accuracy: Accuracy
) -> Counterexample | None:
    """Find one of `neighbors` that, run first in a new process, changes the output of `step`."""
    subject.stop()
    (alone,) = _run_steps(subject, [step], accuracy)
    for neighbor in neighbors:
        subject.stop()
        earlier, later = _run_steps(subject, [neighbor, step], accuracy)
        if (_measure_difference(alone, later) or 0) > 1:
            counterexample = _describe_calls([earlier, later], subject)
            if later.call.overwrote_earlier_answer:
                return replace(counterexample, given="one array, twice", cause=_REUSED_BUFFER_CAUSE)
            return counterexample
    return None


def _describe_calls(comparisons: list[Comparison], subject: AnyRemoteSubject) -> Counterexample:
    """Return the counterexample that shows these calls, with state as the cause."""
    references = [call.spec.oracle.solve_reference(call.case) for call in comparisons]
    return build_counterexample(comparisons, references, subject, STATEFUL_CAUSE)


def _run_steps(
    subject: AnyRemoteSubject, steps: list[_Step], accuracy: Accuracy
) -> list[Comparison]:
    """Call the subject on each step's case in order, with no cache."""
    return [Comparison(spec, accuracy, case, subject.call(case)) for spec, case in steps]


def _measure_difference(first: Comparison, second: Comparison) -> float | None:
    """Return the error ratio between two calls on one case, or None if they cannot be compared."""
    if first.call.overwrote_earlier_answer or second.call.overwrote_earlier_answer:
        return math.inf
    if first.answer and second.answer:
        return measure_disagreement(first.answer, second.answer)
    # An intermittent fault depends on something other than the input.
    has_output = first.answer or second.answer
    return math.inf if has_output and (first.call.fault or second.call.fault) else None
