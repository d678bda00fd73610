import math
from dataclasses import replace

import numpy as np
import pytest

import certify
from certify.conformance.case import DESIGNED_FAMILY
from certify.conformance.comparison.layouts import detect_radii_ndim
from certify.conformance.generation.design import Design, DesignSize
from certify.conformance.oracles.ball import BallOracle
from certify.conformance.subjects import time_budget
from tests.conformance.direct import (
    DirectSubject,
    diagnose_claim,
    diagnose_claims,
    plan_spec,
    run_standard_cases,
)
from tests.conformance.gallery import right, wrong
from tests.conformance.gallery.conditional import CONDITIONAL
from tests.conformance.planted.faults import Setup, draw_planted_subjects

NOISE = np.random.default_rng(0).standard_normal(6000)
# The whole gallery has these, which need longer inputs or the subject's own process.
EXCLUDED_PREFIXES = (
    "sixteen_bit",
    "a_few_percent",
    "wrong_at_one",
    "partitions",
    "drops_the_small",
)


def run_until_failure(function, spec, claim, octaves):
    runner = run_standard_cases(function, spec)
    design = Design(
        spec, 0, DesignSize(octaves, repeats=1), detect_radii_ndim(runner.evaluator.fork())
    )
    for case in design.iter_standard_cases():
        runner.run_case(case)
        if runner.statistics[claim].failure_count:
            break
    return diagnose_claim(runner, claim)


@pytest.mark.parametrize(
    "defect",
    [
        defect
        for defect in CONDITIONAL
        if defect.level == "standard" and not defect.function.__name__.startswith(EXCLUDED_PREFIXES)
    ],
    ids=lambda defect: defect.function.__name__,
)
def test_conditional_defect_is_refuted_with_cause(defect):
    outcome = run_until_failure(defect.function, plan_spec(**defect.options), defect.claim, 11)
    assert outcome.verdict == "refuted"
    assert defect.cause in outcome.counterexample.cause
    assert outcome.details["failures"]


def test_planted_faults_are_refuted():
    setup = Setup(2, "float64", False)
    spec = plan_spec(p=2)
    subjects = [
        subject
        for subject in draw_planted_subjects(0, 12, [setup])
        if not any(condition.depends_only_on_length for condition in subject.conditions)
    ]
    assert len(subjects) > 3
    assert {run_until_failure(subject, spec, "agreement", 10).verdict for subject in subjects} == {
        "refuted"
    }


def test_hard_cases_include_long_small_root_inputs():
    (defect,) = (defect for defect in CONDITIONAL if "small_root" in defect.function.__name__)
    spec = plan_spec(p=0.5)
    runner = run_standard_cases(
        defect.function, spec, spec.generator.iter_hard_cases(np.random.default_rng(0))
    )
    assert runner.statistics["agreement"].failure_count == 4


def test_failed_screening_runs_every_property_with_shared_cause():
    def fail_on_long_vectors(y, p, radius):
        return wrong.rescales(y, p, radius) if len(y) > 5000 else certify.project(y, p, radius)

    spec = plan_spec(p=1.5)
    runner = run_standard_cases(
        fail_on_long_vectors, spec, [spec.generator.make_case(NOISE, 0.5, DESIGNED_FAMILY)]
    )
    outcomes = diagnose_claims(
        runner, ["agreement", "kkt", "variational-inequality", "feasibility"]
    )
    assert [outcome.verdict for outcome in outcomes.values()] == ["refuted"] * 3 + ["holds"]
    examples = [outcome.counterexample for outcome in outcomes.values() if outcome.counterexample]
    assert all(example.right and "with x[" in example.given for example in examples)
    assert len({example.cause for example in examples}) == 1


def test_wrong_fast_solution_refutes_nothing():
    class MisleadingOracle(BallOracle):
        def solve_fast(self, case):
            return 0.9 * super().solve_fast(case)

    spec = replace(plan_spec(p=2), oracle=MisleadingOracle())
    verdicts = [
        diagnose_claim(
            run_standard_cases(right.euclidean, spec, [spec.generator.make_case(NOISE[:d], 0.5)])
        ).verdict
        for d in (5, 6000)
    ]
    assert verdicts == ["holds", "inconclusive"]


def test_feature_is_blamed_only_if_removing_it_passes():
    def fail_on_long_vectors(y, p, radius):
        return right.euclidean(y, p, radius) * (0.9 if len(y) > 20 else 1)

    spec = plan_spec(p=2)
    runner = run_standard_cases(
        fail_on_long_vectors, spec, [spec.generator.build_case([0, -1e-4, 1e-4] * 9, radius=1e-5)]
    )
    cause = diagnose_claim(runner).counterexample.cause
    assert "long vectors" in cause
    assert not any(word in cause for word in ("zero", "equal", "negative", "scale"))


def test_cause_is_independent_of_p():
    def enlarge_radius(y, p, radius):
        return certify.project(y, p, radius + 1e-9)

    causes = set()
    for spec in (plan_spec(p=p) for p in (0.5, 1, 1.5, 2, math.inf)):
        runner = run_standard_cases(
            enlarge_radius, spec, [spec.generator.make_case(NOISE[:7] * 1e-5, 0.5)]
        )
        causes |= {
            outcome.counterexample.cause
            for outcome in diagnose_claims(runner, ["agreement", "feasibility"]).values()
        }
    (cause,) = causes
    assert "absolute tolerance" in cause


@pytest.mark.parametrize(
    ("function", "axes"),
    [
        (right.euclidean, 2),
        (certify.project, 1),
        (lambda y, p, radius: right.euclidean(y, p, float(radius)), 0),
    ],
)
def test_detect_radii_ndim(function, axes):
    assert (
        detect_radii_ndim(run_standard_cases(function, plan_spec(p=2, batched=True)).evaluator)
        == axes
    )


def test_flaky_failure_refutes():
    factors = iter([0.9])

    def fail_once(y, p, radius):
        return np.clip(y, -radius, radius) * next(factors, 1)

    spec = plan_spec(p=math.inf)
    runner = run_standard_cases(
        fail_once,
        spec,
        [spec.generator.make_case(NOISE, 0.5), spec.generator.make_case(-NOISE, 0.5)],
    )
    assert diagnose_claim(runner).verdict == "refuted"


def test_time_budget_rejects_slow_cases(monkeypatch):
    clock = iter([0.0, 0.0, 1.0, 1.0, 2.0])
    monkeypatch.setattr(time_budget, "monotonic", lambda: next(clock, 2.0))
    budget = time_budget.TimeBudget(DirectSubject(right.euclidean))
    budget.set_remaining_time(82)
    for d in (3, 100):
        budget.call(plan_spec(p=2).generator.build_case(NOISE[:d]))
    shapes = [(1, 1000), (1, 1001), (10, 10), (11, 10)]
    assert [budget.has_time_for(*shape) for shape in shapes] == [True, False, True, False]
