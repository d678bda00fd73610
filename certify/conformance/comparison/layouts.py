"""Whether the output stays the same when y is a row of a batch, or in another memory layout."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from certify.conformance.case import RADII, TestCase
from certify.conformance.comparison.evaluator import Evaluator, OutOfScopeError, extend_to_batches
from certify.conformance.fast_solution import change_layout
from certify.conformance.properties.pairs import measure_disagreement
from certify.conformance.properties.relations import Property, Solver
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.statements import contract

# The rows of the batch that detects an array of radii. It is not square.
_ROW_SCALES = (3.0, 0.02, 4.0)
_ROW_RADII = (1.0, 1.5, 0.5)
_ROW_L0_RADII = (1, 5, 2)


def bind_properties(evaluator: Evaluator) -> dict[str, Property]:
    """Map each claim to its property: the spec's, and row and layout independence.

    Returns:
        The mapping, in which the spec's properties are extended to batches.
    """
    properties = evaluator.spec.properties
    return {claim: extend_to_batches(measure) for claim, measure in properties.items()} | {
        contract.BATCH_ROWS: partial(_measure_row_independence, evaluator),
        contract.STRIDED_INPUT: partial(_measure_layout_independence, evaluator),
    }


def _measure_row_independence(evaluator: Evaluator, solve: Solver, case: TestCase) -> float | None:
    """Compare the worst row of the output for a batch with the output for that row alone."""
    if not case.batch_shape:
        return None
    if evaluator.evaluate(case).call.fault:
        indices = {0, len(case.y) - 1, int(case.row_max.argmin())}
        rows_succeed = all(evaluator.evaluate(case.select_row(i)).answer for i in indices)
        return math.inf if rows_succeed else None
    row_in_batch = solve(case)
    return measure_disagreement(solve(row_in_batch.case), row_in_batch)


def _measure_layout_independence(
    evaluator: Evaluator, solve: Solver, case: TestCase
) -> float | None:
    """Compare the output for a view with the output for a copy of it in C order."""
    if case.layout == "C":
        return None
    view = evaluator.evaluate(case)
    copy = change_layout(case, "C")
    if view.call.fault:
        return math.inf if evaluator.evaluate(copy).answer else None
    view_answer = solve(case)
    copy_answer = solve(copy)
    if case.batch_shape:
        copy_answer = evaluator.evaluate(copy).make_row_answer(view.worst_row)
    return measure_disagreement(copy_answer, view_answer)


def detect_radii_ndim(evaluator: Evaluator) -> int:
    """Find out by calling the subject whether it takes an array of radii; no option says so.

    Returns:
        0 if it has a fault on such an array. Otherwise the number of axes of the shape for which
        its output is more accurate.
    """
    config = evaluator.spec.config
    takes_radius = config.traits.is_projection and "radius" in config.variable_parameters
    if not (takes_radius and config.capabilities.accepts_batches):
        return 0
    if RADII in config.variable_parameters:
        return 1
    error_ratios = {}
    for ndim in (1, 1 + max(config.constraint_set.ndim, config.capabilities.vector_axes)):
        try:
            comparison = evaluator.evaluate(_make_radii_case(evaluator.spec, ndim))
        except OutOfScopeError:
            return 0
        if comparison.answer:
            error_ratios[ndim] = comparison.screening_ratio or 0
    return min(error_ratios, key=error_ratios.__getitem__, default=0)


def _make_radii_case(spec: OperatorSpec, ndim: int) -> TestCase:
    """Return a batch of three rows, whose radii are an array with `ndim` axes."""
    low, high = spec.scale_range
    unit = min(max(1, 50 * low), high / 4)
    y = spec.generator.shape_entries(np.array([1, -0.8, 0.6, 0.3, -0.1] * 4))
    rows = np.multiply.outer(unit * np.array(_ROW_SCALES), y)
    batch = replace(spec.generator.build_case(y), y=rows)
    radii = np.array(_ROW_L0_RADII) if batch.is_l0 else unit * np.array(_ROW_RADII)
    return batch.with_values(batch.y, radius=radii.reshape(-1, *[1] * (ndim - 1)))
