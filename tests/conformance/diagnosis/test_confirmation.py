"""A cause must hold on all of a check's failures, and not just on the shrunk one."""

import numpy as np
import pytest

from tests.conformance.diagnosis.subjects import project_psd_by_eig
from tests.conformance.diagnosis.suite import diagnose_all_claims, run_design
from tests.conformance.direct import diagnose_claim, plan_spec, run_standard_cases
from tests.conformance.gallery import wrong
from tests.conformance.gallery.right import l1_by_sorting
from tests.conformance.gallery.sets import right
from tests.conformance.gallery.sets import wrong as wrong_sets


def find_only_cause(function, **options):
    """Return the cause of the refuted checks, which must all have the same one."""
    outcomes = diagnose_all_claims(run_design(function, options, stride=4)).values()
    (cause,) = {outcome.counterexample.cause for outcome in outcomes if outcome.counterexample}
    return cause


def test_prox_that_fails_at_every_scale_is_not_blamed_on_scale():
    def apply_squared_norm_prox(y, p, step):
        return y / (1 + 2 * step)

    cause = find_only_cause(apply_squared_norm_prox, set="ball:p=2", prox=True)
    assert cause == "is not the minimiser"


def test_general_eigensolver_is_blamed_on_repeated_eigenvalues():
    assert find_only_cause(project_psd_by_eig, set="psd").startswith(
        "goes wrong, but only with repeated or nearly equal eigenvalues, as with"
    )


def test_asymmetry_from_rounding_is_not_blamed():
    spec = plan_spec(set="psd")
    case = spec.generator.build_case([[2, 1], [1 + 2e-16, -3]])
    runner = run_standard_cases(lambda y: 0.9 * right.psd(y), spec, [case])
    answer = runner.evaluator.evaluate(case).answer
    assert list(spec.known_errors.iter_symptoms(answer, right.psd(case.y))) == []


def test_result_that_is_round_by_chance_is_not_blamed_on_single_precision():
    def project(y, p, radius):
        x = l1_by_sorting(y, p, radius)
        return np.where(abs(x) > 0.99 * radius, np.sign(x) * radius, x * (1 - 1e-9))

    spec = plan_spec(p=1)
    inputs = [[1 - 1e-9], *np.random.default_rng(0).uniform(1, 1.1, (8, 3)).tolist()]
    cases = [spec.generator.build_case(y, radius=1) for y in inputs]
    cause = diagnose_claim(run_standard_cases(project, spec, cases)).counterexample.cause
    assert cause.startswith("is only approximate")


def test_formula_that_fits_only_shrunk_input_is_not_stated():
    def project(y, p, radius):
        return l1_by_sorting(y, p, radius * min(len(y), 2))

    assert find_only_cause(project, p=1) == "shrinks too little and ends outside the ball"


@pytest.mark.parametrize(
    ("function", "options", "expected"),
    [
        (wrong.ignores_the_radius, {"p": 2}, "ignores the radius"),
        (wrong_sets.total_ignored, {"set": "simplex"}, "ignores the total"),
        (
            wrong.compares_the_squared_norm_with_the_radius,
            {"p": 2},
            "on some of the failing inputs, returns a point outside the set unchanged",
        ),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_one_defect_has_one_cause(function, options, expected):
    assert find_only_cause(function, **options) == expected


def test_note_gives_first_failing_length():
    def project(y, p, radius):
        return np.clip(y, -radius, radius) * (0.9 if len(y) > 80 else 1)

    spec = plan_spec(p="inf")
    case = spec.generator.build_case(np.linspace(1, 2, 1000), radius=1)
    assert (
        "first fails at 81 entries"
        in diagnose_claim(run_standard_cases(project, spec, [case])).note
    )


def test_note_gives_first_failing_shape():
    def project(y, p, radius):
        return right.group(y, p, radius) * (0.9 if len(y) > 80 else 1)

    spec = plan_spec(set="group:p=1")
    case = spec.generator.build_case(np.random.default_rng(0).normal(size=(200, 5)), radius=1)
    outcome = diagnose_claim(run_standard_cases(project, spec, [case]))
    assert "first fails at 81 rows" in outcome.note
