"""Names the likely cause of a wrong output: what goes wrong, and under which conditions.

A cause contains no number and no p, so that one bug has one cause wherever it shows.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from certify.arguments import Array
from certify.conformance.case import Fault
from certify.conformance.comparison.comparison import Comparison
from certify.conformance.diagnosis.experiments import HINTS, Experiment, Experiments
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.tolerance.answer import SAME_FORMULA_TOLERANCE, Answer, ReferenceSolution
from certify.conformance.tolerance.arithmetic import norm
from certify.errors import InputError

_FAULT_CAUSES: dict[Fault, str] = {
    "exception": "raises an error",
    "hang": "never returns",
    "crash": "crashes",
    "garbled": "replies with something other than one line of JSON holding the id and x",
    "shape": "returns something other than one array shaped like y",
    "non-finite": "returns NaN or infinity",
}
_APPROXIMATE = "is only approximate; if it claims no more, pass its accuracy as --tolerance"
_UNCHANGED = "returns a point outside the set unchanged"
_TINY_NONZEROS = "leaves tiny values in place of zeros, and for p < 1 they add up to leave the ball"


def find_cause(
    comparison: Comparison, reference: ReferenceSolution | None, experiment: Experiment | None
) -> str:
    """Describe the defect behind a failed call.

    Args:
        comparison: The call.
        reference: The solution of its case. Without one, the fast solution is used.
        experiment: Reruns the subject. Without it, no feature of a standard case is blamed.

    Returns:
        A phrase whose subject is the implementation, such as "ignores the radius".
    """
    fault = comparison.call.fault
    answer = comparison.answer
    experiments = Experiments(comparison, experiment)
    if cause := next(experiments.iter_complete_causes(), None):
        return f"{_FAULT_CAUSES[fault]}: {cause}" if fault else cause
    expected = reference or (comparison.fast_solution if answer else None)
    formulas: list[str] = []
    if fault or not (answer and expected):
        symptom = _FAULT_CAUSES[fault or "exception"]
    elif formulas := _match_wrong_formulas(comparison.spec, answer, expected.x):
        symptom = ", or ".join(formulas[:2])
    else:
        symptom = next(_iter_symptoms(experiments, answer, expected.x), "")
    # A formula that mistakes the radius is correct at some scale, and that explains nothing.
    conditions = list(experiments.iter_conditions(vary_scale="the radius" not in symptom))
    if conditions:
        # Many formulas leave some input as it is, and so does any shortcut under a condition.
        if formulas and answer and np.array_equal(answer.x, answer.y):
            symptom = _UNCHANGED
        condition = " and ".join(conditions)
        hint = f", as with {HINTS[condition]}" if condition in HINTS else ""
        return f"{symptom or 'goes wrong'}, but only {condition}{hint}"
    if symptom or not (answer and expected):
        return symptom
    if norm(answer.x - expected.x, math.inf) < 1e-3 * expected.x_max:
        return _APPROXIMATE
    return comparison.spec.known_errors.describe_error(answer)


def _match_wrong_formulas(spec: OperatorSpec, answer: Answer, expected: Array) -> list[str]:
    """Return the spec's wrong formulas that reproduce `answer`. On a short input several may."""
    with suppress(InputError):  # A wrong formula may overflow.
        results = spec.known_errors.iter_wrong_results(answer.case)
        return [description for description, x in results if answer.resembles(x, expected)]
    return []


def _iter_symptoms(experiments: Experiments, answer: Answer, expected: Array) -> Iterator[str]:
    """Yield the recognizable defects of `answer`, generic ones and the spec's, likeliest first."""
    comparison = experiments.comparison
    spec = comparison.spec
    traits = spec.config.traits
    x, y = answer.x, answer.y
    is_only_infeasible = (comparison.screening_ratio or 0) <= 1 < comparison.max_error_ratio
    if traits.p is not None and 0 < traits.p < 1 and is_only_infeasible:
        yield _TINY_NONZEROS
    if _matches_last_axis_projection(spec, answer, expected) and experiments.passes_on_last_axis():
        yield "projects along the last axis only"
    if answer.case.dtype == "float64" and answer.resembles(expected.astype(np.float32), expected):
        yield "computes in single precision; if that is intended, pass --dtype float32"
    if answer.resembles(np.copysign(expected, x), expected):
        yield "gets signs wrong"
    reordered = expected
    if x.ndim == 1:
        reordered = np.sort(np.abs(expected))[np.argsort(np.argsort(np.abs(x)))]
    if traits.is_convex and answer.resembles(np.copysign(reordered, x), expected):
        yield "returns the entries in another order"
    min_movement = max(SAME_FORMULA_TOLERANCE * norm(expected, math.inf), answer.allowed_error)
    if np.array_equal(expected, y) and norm(x - y, math.inf) > min_movement:
        # A subject that ignores the radius moves such points too, and that says more.
        if "ignores the radius" in spec.known_errors.iter_symptoms(answer, expected):
            yield "ignores the radius"
        yield "moves a point that is already inside the set"
    yield from spec.known_errors.iter_symptoms(answer, expected)
    if np.array_equal(x, y):
        yield _UNCHANGED


def _matches_last_axis_projection(spec: OperatorSpec, answer: Answer, expected: Array) -> bool:
    """Return whether a vector that spans several axes was projected along the last one only."""
    case = answer.case
    if case.capabilities.vector_axes == 1 or any(map(np.ndim, case.arguments.values())):
        return False
    rows = replace(case, y=case.y.reshape(-1, case.input_shape[-1]))
    return spec.supports_case(rows) and answer.resembles(
        spec.oracle.solve_fast(rows).ravel(), expected
    )
