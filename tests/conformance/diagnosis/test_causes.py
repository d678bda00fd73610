"""Failures that an experiment could remove by accident, and so blame on the wrong feature."""

import numpy as np
import pytest

from certify.conformance.fast_solution import change_layout
from tests.conformance.direct import diagnose_claim, plan_spec, run_standard_cases
from tests.conformance.gallery.sets import right


def find_cause(function, spec, case):
    outcome = diagnose_claim(run_standard_cases(function, spec, [case]))
    assert outcome.verdict == "refuted"
    return outcome.counterexample.cause


def test_truncated_decomposition_is_blamed_on_size_not_signs():
    def project(y, p, radius):
        return right.map_singular_values(
            y, lambda s: right.project_ball(s * (np.arange(len(s)) < 3), p, radius)
        )

    spec = plan_spec(set="schatten:p=1")
    y = np.kron([[1.0, 1], [1, -1]], [[1, 1], [1, -1]])
    cause = find_cause(project, spec, spec.generator.build_case(y, radius=1))
    assert "large matrices" in cause
    assert "negative" not in cause


def test_shortcut_is_not_matched_to_identity_formula():
    def project(y):
        return y if len(y) > 3 and (y > 0).all() else right.psd(y)

    spec = plan_spec(set="psd")
    cause = find_cause(project, spec, spec.generator.build_case(2 - np.eye(4)))
    assert cause.startswith("returns a point outside the set unchanged, but only on large matrices")


def test_signs_are_not_blamed_if_shifted_input_fails():
    def project(y, total):
        return right.simplex_by_sorting(y, total) * (1.5 if np.ptp(y) > 1.5 * total else 1)

    spec = plan_spec(set="simplex")
    assert "negative" not in find_cause(
        project, spec, spec.generator.build_case([1.0, -0.9], total=1)
    )


def test_zeros_are_not_blamed_if_filling_only_raises_tolerance():
    def project(y, p, radius):
        return right.project_ball(y, p, radius * (1.001 if len(y) == 20_000 else 1)).astype(y.dtype)

    spec = plan_spec(p=2, dtype="float32")
    cause = find_cause(project, spec, spec.generator.build_case(np.arange(20_000) == 0, radius=0.9))
    assert "long vectors" in cause
    assert "zero" not in cause


def test_zeros_are_not_blamed_if_positive_entry_removes_failure():
    def project(y, p, radius):
        return right.project_ball(y, p, radius) * (-1 if len(y) == 40 and (y <= 0).all() else 1)

    spec = plan_spec(p=2)
    assert "zero" not in find_cause(
        project, spec, spec.generator.build_case(-np.eye(40)[0], radius=0.5)
    )


@pytest.mark.parametrize("by_line", [True, False])
def test_last_axis_is_blamed_only_if_single_row_passes(by_line):
    def project(y, p, radius):
        rows = y.reshape(-1, y.shape[-1] if by_line else y.size)
        projected = [right.project_ball(row, p, radius + (not by_line)) for row in rows]
        return np.reshape(projected, y.shape)

    spec = plan_spec(p=0, batch_only=True, vector_axes=3)
    case = spec.generator.build_case([4.0, 0, 3, 0, 0, 0, 0, 0], radius=1)
    assert ("last axis" in find_cause(project, spec, case)) == by_line


def rescale_unless_all_inside(y, p, radius):
    lengths = np.linalg.norm(y, axis=-1, keepdims=True)
    # Another order of summation, for a view.
    if (lengths * (1 if y.flags.c_contiguous else 1 + 1e-15) <= radius).all():
        return y
    with np.errstate(invalid="ignore"):
        return y / lengths * np.minimum(lengths, radius)


def test_zero_row_is_blamed():
    spec = plan_spec(p=2, batched=True)
    case = spec.generator.build_case([[0.0, 0], [3, 4]], radius=1)
    assert "a row of zeros" in find_cause(rescale_unless_all_inside, spec, case)


def test_layout_is_not_blamed_for_boundary_rounding():
    spec = plan_spec(p=2, batched=True)
    case = change_layout(spec.generator.build_case([[0.0, 0], [3, 4]], radius=5), "F")
    assert "C order" not in find_cause(rescale_unless_all_inside, spec, case)
