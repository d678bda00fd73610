import numpy as np

from certify.conformance.shrinking.shrinker import shrink_case
from certify.conformance.specs.lp_ball import build_ball_spec
from certify.conformance.subjects.convention import Convention
from certify.conformance.subjects.snippets import format_python_snippet
from tests.conformance.answers import make_case

GENERATOR = build_ball_spec(2).generator


def test_shrink_case_minimizes_length_and_digits():
    y = np.random.default_rng(0).normal(size=200) * 37.1
    shrunk = shrink_case(
        GENERATOR, make_case(y, 2, 0.3719), lambda case: case.d >= 4 and case.y_max > 10
    )
    assert (shrunk.d, shrunk.radius) == (4, 1)
    assert all(float(f"{entry:.2g}") == entry for entry in shrunk.y)


def test_long_counterexample_is_run_length_encoded():
    y = np.random.default_rng(0).normal(size=257)
    shrunk = shrink_case(GENERATOR, make_case(y, 2, 0.3719), lambda case: case.d == 257)
    assert "y = np.array([1.0]).repeat([257])" in format_python_snippet(
        [], "f", Convention(), [shrunk]
    )


def test_zero_vector_is_kept_only_if_no_other_case_fails():
    assert shrink_case(GENERATOR, make_case([0, 0], 2), lambda case: True).y.tolist() == [2]
    assert shrink_case(GENERATOR, make_case([0, 0], 2), lambda case: not case.y_max).y.tolist() == [
        0
    ]


def test_shrink_case_limits_attempts():
    tried = []
    start = make_case(np.random.default_rng(0).normal(size=10**4), 2)
    shrink_case(GENERATOR, start, lambda case: tried.append(case) or case.d > 11)
    assert 10 < len(tried) <= 150
