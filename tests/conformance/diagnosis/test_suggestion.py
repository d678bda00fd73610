import numpy as np
import pytest

from certify.conformance.diagnosis.suggestion import rerun_at_other_scales, suggest_declaration
from certify.conformance.generation.design import Design, DesignSize
from tests.conformance.direct import plan_spec, run_standard_cases
from tests.conformance.gallery import right, wrong


def project_in_limited_range(y, p, radius):
    return right.euclidean(np.clip(y, -3e4, 3e4), p, max(radius, 2e-5))


def project_inaccurately_in_limited_range(y, p, radius):
    return project_in_limited_range(y, p, radius) * (1 - 1e-6)


def run_design(function, seed, tolerance=None, **declared):
    spec = plan_spec(p=2, **declared)
    cases = Design(spec, seed, DesignSize(octaves=3, repeats=1)).iter_standard_cases()
    return run_standard_cases(function, spec, cases, tolerance)


@pytest.mark.parametrize(
    ("function", "expected", "declared"),
    [
        (wrong.guards_the_division_with_epsilon, "--atol 1e-11", {"atol": 1e-11}),
        (wrong.stays_just_inside, "--tolerance 1e-08", {"tolerance": 1e-8}),
        (project_in_limited_range, "--scale 1e-3:1e3", {"scale": (1e-3, 1e3)}),
        (
            project_inaccurately_in_limited_range,
            "--scale 1e-3:1e3 --tolerance 1e-05",
            {"scale": (1e-3, 1e3), "tolerance": 1e-5},
        ),
    ],
)
def test_subject_passes_under_suggested_declaration(function, expected, declared):
    runner = run_design(function, 0)
    assert expected in suggest_declaration(
        [
            *runner.wrong_answers,
            *rerun_at_other_scales(runner.evaluator, runner.statistics["agreement"]),
        ]
    )
    assert not any(
        statistics.failure_count
        for statistics in run_design(function, 1, **declared).statistics.values()
    )


def test_no_suggestion_for_wrong_formula_seen_at_one_scale():
    spec = plan_spec(p=1)
    runner = run_standard_cases(
        wrong.rescales, spec, [spec.generator.build_case([2e6, 1e6], radius=1e6)]
    )
    assert suggest_declaration(runner.wrong_answers)
    assert (
        suggest_declaration(
            [
                *runner.wrong_answers,
                *rerun_at_other_scales(runner.evaluator, runner.statistics["agreement"]),
            ]
        )
        is None
    )
