"""Finds by bisection the size at which a subject starts to fail."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.diagnosis import variants
from certify.conformance.diagnosis.evidence import Evidence
from certify.conformance.shrinking.passes import broadcast_like
from certify.report.formatting import format_count

_MAX_BISECTED_ENTRIES = 2**18


def describe_size_threshold(evidence: Evidence) -> str:
    """Return a sentence with the smallest failing length or shape, or "" if none is confirmed."""
    case = evidence.comparison.case
    if case.y.size > _MAX_BISECTED_ENTRIES:
        return ""
    shape = list(variants.get_row_shape(case))
    axis_groups = (
        [(0, 1)] if variants.requires_symmetry(case) else [(i,) for i in range(len(shape))]
    )

    def run_resized(axes: tuple[int, ...], length: int) -> bool | None:
        resized = [length if axis in axes else side for axis, side in enumerate(shape)]
        return _run_cases(evidence, _iter_resized_cases(evidence, resized))

    for axes in axis_groups:
        length = _bisect_size(partial(run_resized, axes), shape[axes[0]])
        if length is None:
            return ""
        for axis in axes:
            shape[axis] = length
    if np.prod(shape) > min(failure.coordinates["length"] for failure in evidence.failures):
        return ""
    if len(shape) == 1:
        return f"Of the lengths tried, it first fails at {shape[0]:,} entries."
    row_count, column_count = shape
    rows = format_count(row_count, "row")
    columns = format_count(column_count, "column")
    return f"Of the shapes tried, it first fails at {rows} and {columns}."


def describe_batch_threshold(evidence: Evidence) -> str:
    """Return a sentence with the smallest failing number of rows, or "" if none is confirmed."""
    case = evidence.comparison.case
    if case.y.size > _MAX_BISECTED_ENTRIES or len(case.batch_shape) != 1:
        return ""
    row_index = evidence.comparison.worst_row if evidence.comparison.answer else -1

    def run_batch(row_count: int) -> bool | None:
        batches = map(case.select_rows, (range(row_count), [row_index] * row_count))
        return _run_cases(evidence, batches)

    row_count = _bisect_size(run_batch, len(case.y))
    return f"Of the batches tried, it first fails at {row_count:,} rows." if row_count else ""


def _bisect_size(is_failing: Callable[[int], bool | None], failing_size: int) -> int | None:
    """Return a failing size whose predecessor passes, or None if some size cannot be run."""
    passing_size = 0
    size = failing_size - 1  # Tried first, since the shrinker has often found the threshold.
    while failing_size - passing_size > 1:
        result = is_failing(size)
        if result is None:
            return None
        if result:
            failing_size = size
        else:
            passing_size = size
        size = (passing_size + failing_size) // 2
    return failing_size


def _iter_resized_cases(evidence: Evidence, row_shape: list[int]) -> Iterator[TestCase]:
    """Yield the failed case at `row_shape`, and new entries: in its set, and in refitted ones."""
    case = evidence.comparison.case
    row = evidence.comparison.answer.case if evidence.comparison.answer else case
    resized = variants.resize_case(row, row_shape)
    redrawn = variants.redraw_entries(resized, np.random.default_rng(0))
    for variant in (resized, variants.keep_largest_entries(row, row_shape), redrawn):
        if row.batch_shape:
            yield variant
        else:
            refitted = evidence.comparison.spec.generator.iter_refitted_cases(row, variant.y)
            yield from (broadcast_like(other, case) for other in (variant, *refitted))


def _run_cases(evidence: Evidence, cases: Iterator[TestCase]) -> bool | None:
    """Return whether any of `cases` fails as the evidence does, or None if none can be run."""
    spec = evidence.comparison.spec
    level = spec.classify_level(evidence.comparison.case)
    result = None
    for call in filter(None, map(evidence.rerun, cases)):
        if not evidence.is_similar_failure(call):
            result = False
        elif level in ("extreme", spec.classify_level(call.case)):
            return True
    return result
