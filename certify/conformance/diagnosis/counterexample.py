"""Formats the calls of a failed check as a counterexample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.comparison.comparison import Comparison
from certify.conformance.generation.complexity import MAX_READABLE_SIZE
from certify.conformance.marshalling import format_array
from certify.conformance.statements import contract
from certify.conformance.subjects.subject import Subject
from certify.conformance.tolerance.answer import ReferenceSolution
from certify.record import Counterexample

_MAX_LISTED_ENTRIES = 64


def build_counterexample(
    comparisons: Sequence[Comparison],
    references: Sequence[ReferenceSolution | None],
    subject: Subject,
    cause: str,
) -> Counterexample:
    """Return the inputs, outputs and solutions of consecutive calls, with a snippet."""
    cases = [comparison.case for comparison in comparisons]
    actual, expected = zip(*map(_format_outputs, comparisons, references, strict=True), strict=True)
    return Counterexample(
        inputs=serialize_inputs(cases),
        given=", then ".join(actual),
        right=", then ".join(expected) if all(expected) else "",
        cause=cause,
        snippet=subject.format_snippet(cases),
    )


def serialize_inputs(cases: Sequence[TestCase]) -> dict[str, object]:
    """Return the arguments of the first case as JSON values, and any later ones that differ."""
    inputs, *later_inputs = map(_serialize_arguments, cases)
    for number, arguments in enumerate(later_inputs, 2):
        inputs |= {
            f"{name} in call {number}": value
            for name, value in arguments.items()
            if value != inputs.get(name)
        }
    return inputs


def _serialize_arguments(case: TestCase) -> dict[str, object]:
    """Return y and the parameters as JSON values, with the dtype and layout unless default."""
    arguments: dict[str, object] = {}
    for name, value in {"y": case.input_array, **case.arguments}.items():
        array = np.asarray(value)
        is_abbreviated = array.size > _MAX_LISTED_ENTRIES or array.dtype.kind == "c"
        arguments[name] = format_array(array) if is_abbreviated else array.tolist()
    if case.input_dtype != "float64":
        arguments["dtype"] = case.input_dtype
    if case.layout != "C":
        arguments["layout"] = case.layout
    return arguments


def _format_outputs(comparison: Comparison, reference: ReferenceSolution | None) -> tuple[str, str]:
    """Format the actual and the expected output. If they are truncated, add the worst entry."""
    case = comparison.case
    call = comparison.call
    expected = case.marshal(_expand_to_batch(comparison, reference.x)) if reference else None
    expected_text = "" if expected is None else format_array(expected)
    if call.x is None:
        return call.reason, expected_text
    actual = call.complex_output
    if actual is None:
        actual = call.x.reshape(case.input_shape)
    if expected is None or actual.size <= MAX_READABLE_SIZE:
        return format_array(actual), expected_text
    worst = np.unravel_index(np.abs(actual - expected).argmax(), actual.shape)
    index = ", ".join(map(str, worst))
    return (
        f"{format_array(actual)}, with x[{index}] = {actual[worst].item()!r}",
        f"{expected_text}, with x[{index}] = {expected[worst].item()!r}",
    )


def _expand_to_batch(comparison: Comparison, row_solution: Array) -> Array:
    """Return the fast solution of a batch, with the reference's `row_solution` in its worst row."""
    if not comparison.case.batch_shape:
        return row_solution
    solution = comparison.spec.oracle.solve_fast(comparison.case).copy()
    solution[comparison.worst_row] = row_solution
    return solution


def reword_contract_violation(
    claim: str, comparison: Comparison, counterexample: Counterexample
) -> Counterexample:
    """Make `counterexample` show the violation of the contract check `claim`, not the numbers."""
    match claim:
        case contract.INPUT_UNCHANGED:
            return replace(
                counterexample,
                given="y is changed",
                right="y is kept",
                snippet=f"{counterexample.snippet}\nprint(y)",
                cause="overwrites its input",
            )
        case contract.NO_STRAY_OUTPUT:
            return replace(
                counterexample,
                given=f"prints such as: {comparison.call.stdout}",
                right="",
                cause="prints to stdout; send messages to stderr",
            )
        case contract.TYPE_PRESERVED:
            return replace(
                counterexample,
                given=f"an array of {comparison.call.dtype}",
                right=f"an array of {comparison.case.dtype}",
                cause="returns another type than it was given; cast the answer to the type of y",
            )
    return counterexample
