"""The design meets the shapes and degenerate inputs at which the gallery's hidden defects show."""

import numpy as np
import pytest

from certify.conformance.generation.coverage import summarize_coverage
from certify.conformance.generation.design import Design, DesignSize
from certify.errors import InputError
from tests.conformance.direct import plan_spec
from tests.conformance.gallery.sets import hidden, right
from tests.conformance.specs.in_process import find_first_refutation, make_runner, probe_spec

# These need seconds of long inputs; `python -m tests.conformance.gallery.sets` runs them.
_SLOW_DEFECTS = (
    hidden.fails_past_side_1000,
    hidden.counts_entries_in_float32,
    hidden.skips_entries_past_grid_limit,
    hidden.skips_rows_past_grid_limit,
    hidden.passes_long_one_hot_vectors,
)


@pytest.mark.parametrize(
    "defect",
    [defect for defect in hidden.HIDDEN if defect.function not in _SLOW_DEFECTS],
    ids=lambda defect: defect.function.__name__,
)
def test_hidden_defect_is_refuted(defect):
    outcome = find_first_refutation(
        defect.function, defect.options, defect.claim, DesignSize(octaves=15, thorough=12)
    )
    assert outcome.verdict == "refuted"
    assert defect.cause in outcome.counterexample.cause


@pytest.mark.parametrize(
    ("options", "predicate"),
    [
        ({"set": "psd"}, lambda shape: min(shape) > 1000),
        ({"set": "group:p=1"}, lambda shape: shape[0] > 2**16),
        ({"set": "orthant"}, lambda shape: shape[0] > 2**24),
    ],
    ids=["psd", "group", "orthant"],
)
def test_large_cases_reach_sizes_of_real_code(options, predicate):
    design = Design(plan_spec(**options), 0, DesignSize())
    assert any(predicate(case.y.shape) for case in design.iter_large_cases())


def reject_extra_axes(y):
    if y.ndim > 2:
        raise ValueError("expected at most 2 axes")
    return right.sparsemax(y)


def clip_by_numbers(y, lower, upper):
    return np.clip(y, float(lower), float(upper))


@pytest.mark.parametrize(
    ("function", "options", "phrase"),
    [
        (reject_extra_axes, hidden.SPARSEMAX, "batches with 2 leading axes"),
        (clip_by_numbers, {"set": "box"}, "lower and upper for each entry"),
        (right.sparsemax, hidden.SPARSEMAX, "(--masks)"),
    ],
)
def test_rejected_inputs_are_listed_as_not_tried(function, options, phrase):
    runner = make_runner(function, options, "standard")
    design = Design(probe_spec(runner), 0, DesignSize(octaves=2, repeats=1, thorough=2))
    for case in design.iter_standard_cases():
        runner.run_case(case)
    assert runner.statistics["agreement"].verdict == "holds"
    summary = summarize_coverage(runner.evaluator.spec.config, [design])
    assert any(phrase in text for text in summary["not_tried"])


def test_declared_batch_axes_must_be_accepted():
    options = hidden.SPARSEMAX | {"batch_axes": 2}
    outcome = find_first_refutation(reject_extra_axes, options, "valid-answer", DesignSize(3))
    assert outcome.verdict == "refuted"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"p": 1, "batch_axes": 2}, "needs --batched"),
        ({"p": 1, "batch_axes": 0, "batched": True}, "batch-axes"),
        ({"set": "box", "masks": True}, "not for a box"),
    ],
)
def test_inapplicable_option_is_rejected(options, message):
    with pytest.raises(InputError, match=message):
        plan_spec(**options)
