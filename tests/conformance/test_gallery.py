"""A quick sample of the gallery. `python -m tests.conformance.gallery` runs all of it."""

from functools import cache

import pytest

from certify.conformance.comparison.evaluator import Evaluator
from certify.conformance.comparison.statistics import collect_statistics
from certify.conformance.diagnosis.diagnoser import Diagnoser
from certify.conformance.generation.corpus import Corpus, CorpusSize
from certify.conformance.generation.design import Design, DesignSize
from certify.conformance.specs.lp_ball import build_ball_spec
from certify.conformance.subjects.in_process import InProcessSubject
from certify.conformance.tolerance.answer import Accuracy
from tests.conformance.answers import classify_level
from tests.conformance.direct import plan_spec, run_standard_cases
from tests.conformance.gallery.right import RIGHT, l1_by_counting, l1_by_rows
from tests.conformance.gallery.wrong import WRONG


@cache
def build_corpus(p, dtype):
    return Corpus(build_ball_spec(p, dtype), 0, CorpusSize(1, 0, 1))


def check_agreement(function, level, options, max_length):
    corpus = build_corpus(options["p"], options.get("dtype", "float64"))
    evaluator = Evaluator(
        InProcessSubject(function),
        corpus.spec,
        Accuracy(),
        corpus.solve_reference,
        lambda case: level in (classify_level(case), "extreme"),
    )
    cases = [
        case
        for case in corpus.reference_cases
        if classify_level(case) == level and case.d <= max_length
    ]
    statistics = collect_statistics(map(evaluator.measure_agreement, cases))
    return Diagnoser(evaluator).diagnose_agreement(statistics)


def test_gallery_has_minimum_size():
    assert len(WRONG) >= 25
    assert len({function for function, _ in RIGHT}) >= 6


@pytest.mark.parametrize(
    "defect",
    [defect for defect in WRONG if defect.claim == "agreement" and defect.options["p"] != 2.02],
    ids=lambda defect: defect.function.__name__,
)
def test_defect_is_refuted_with_cause(defect):
    max_length = 10**4 if "long" in defect.cause else 3
    outcome = check_agreement(defect.function, defect.level, defect.options, max_length)
    assert outcome.verdict == "refuted"
    assert defect.cause in outcome.counterexample.cause
    if defect.level == "extreme":
        assert (
            check_agreement(defect.function, "standard", defect.options, max_length).verdict
            == "holds"
        )


@pytest.mark.parametrize(
    ("function", "options"),
    [(function, options) for function, options in RIGHT if "array" not in options],
)
def test_correct_projector_passes(function, options):
    spec = plan_spec(**options)
    design = Design(spec, 0, DesignSize(octaves=3, thorough=0, repeats=1))
    runner = run_standard_cases(
        function, spec, (case for case in design.iter_standard_cases() if case.y.size < 100)
    )
    assert runner.statistics["agreement"].verdict == "holds"
    assert not any(statistics.failure_count for statistics in runner.statistics.values())


@pytest.mark.parametrize(("function", "fails"), [(l1_by_counting, True), (l1_by_rows, False)])
@pytest.mark.parametrize("options", [{}, {"scale": "3:70"}])
def test_two_peak_cases_detect_drifting_sum(function, fails, options):
    spec = plan_spec(p=1, dtype="float32", **options)
    design = Design(
        spec, 0, DesignSize(thorough=14, repeats=1), fits_budget=lambda _, d: d == 100_000
    )
    statistics = run_standard_cases(function, spec, design.iter_standard_cases()).statistics[
        "feasibility"
    ]
    assert (statistics.case_count >= 4, statistics.failure_count > 0) == (True, fails)
