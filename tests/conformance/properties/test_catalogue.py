"""No property refutes an answer within the allowed error, and each refutes some subject."""

import math

import numpy as np
import pytest

import certify
from certify.conformance.comparison.evaluator import Evaluator
from certify.conformance.comparison.statistics import collect_statistics
from certify.conformance.diagnosis.diagnoser import Diagnoser
from certify.conformance.generation.corpus import Corpus, CorpusSize
from certify.conformance.specs.lp_ball import build_ball_spec
from certify.conformance.subjects.in_process import InProcessSubject
from certify.conformance.subjects.subject import validate_output
from certify.conformance.tolerance.answer import Accuracy
from lpref.tolerance import compute_relative_tolerance
from tests.conformance.answers import compute_allowed_error, make_case
from tests.conformance.gallery import right, wrong


class WorstAllowedSubject:
    """Moves each entry by 99% of the allowed error, up or down."""

    def __init__(self, accuracy):
        self.accuracy, self.rng = accuracy, np.random.default_rng(0)

    def call(self, case):
        x = certify.project(case.y, case.p, case.radius)
        step = 0.99 * compute_allowed_error(self.accuracy, case, np.abs(x).max())
        if not self.accuracy.tolerance:  # Nor does it allow every entry a long sum's rounding.
            step *= compute_relative_tolerance(case.dtype, 0) / compute_relative_tolerance(
                case.dtype, case.d
            )
        signs = self.rng.choice([-1, 1], self.rng.choice([1, case.d]))
        # Feasibility for p < 1 lets no entry grow by over 1%.
        step = np.minimum(step, 0.0099 * np.abs(x)) if 0 < case.p < 1 else step
        outwards = np.sign(x) if case.p == 0 else np.where(x < 0, -1, 1)
        return validate_output(case, x + step * signs * outwards)


@pytest.mark.parametrize(
    ("p", "dtype", "tolerance"),
    [
        *((p, "float64", None) for p in (0, 0.5, 1, 1.1, 100, math.inf)),
        (3, "float32", None),
        (1.5, "float64", 1e-3),
    ],
)
def test_answer_within_allowed_error_passes_every_property(p, dtype, tolerance):
    accuracy, corpus = (
        Accuracy(tolerance),
        Corpus(build_ball_spec(p, dtype), 0, CorpusSize(10, 0, 100)),
    )
    evaluator = Evaluator(
        WorstAllowedSubject(accuracy), corpus.spec, accuracy, corpus.solve_reference
    )
    cases = [case for case in corpus.cases[::2] if case.d <= 100]
    for name, measure in corpus.spec.properties.items():
        results = (evaluator.measure_property(measure, case) for case in cases)
        assert collect_statistics(results, faults_reported=True).verdict == "holds", name


def reflect_in_sphere(y, p, radius):
    """Reflect y in the sphere, so that more noise lands nearer the centre."""
    return y * min(1, radius / np.linalg.norm(y)) ** 2


def round_and_enlarge(y, p, radius):
    return np.round(right.euclidean(y, p, radius) * 50) / 50 * 1.5


@pytest.mark.parametrize(
    ("name", "function", "p"),
    [
        ("feasibility", wrong.threshold_off_by_one, 1),
        ("kkt", wrong.rescales, 3),
        ("least-multiplier", wrong.stays_just_inside, 2),
        ("multiplier-norm", wrong.rescales, 3),
        ("top-s", wrong.ranks_by_value, 0),
        ("clipping", lambda y, p, radius: y * min(1, radius / abs(y).max()), math.inf),
        ("variational-inequality", wrong.rescales, 1),
        ("idempotence", lambda y, p, radius: y / 2, 2),
        ("firm-non-expansiveness", round_and_enlarge, 2),
        ("pathwise-monotonicity", reflect_in_sphere, 2),
        ("pathwise-monotonicity", reflect_in_sphere, 0.5),
        ("sign-symmetry", wrong.loses_signs, 1),
        ("sign-symmetry", wrong.ranks_by_value, 0),
        ("permutation-symmetry", wrong.forgets_to_unsort, 1),
        ("permutation-symmetry", lambda y, p, radius: y * (np.arange(len(y)) < radius), 0),
        ("scale-symmetry", wrong.guards_the_division_with_epsilon, 2),
    ],
)
def test_each_property_refutes_violating_subject(name, function, p):
    vectors = ([1, -0.8], [-3, 2, 1], [0.5, 0.1, 0.3], [9, 9.5, -8], [5, 4])
    spec = build_ball_spec(p)
    evaluator = Evaluator(InProcessSubject(function), spec, Accuracy(), spec.oracle.solve_reference)
    measure = spec.properties[name]
    statistics = collect_statistics(
        evaluator.measure_property(measure, make_case(y, p)) for y in vectors
    )
    outcome = Diagnoser(evaluator).diagnose_property(statistics, measure)
    assert outcome.verdict == "refuted"
    assert outcome.counterexample.given != outcome.counterexample.right


def test_nonconvex_ball_omits_convex_properties():
    dropped = set(build_ball_spec(1.5).properties) - set(build_ball_spec(0.5).properties)
    assert dropped == {"multiplier-norm", "variational-inequality", "firm-non-expansiveness"}
