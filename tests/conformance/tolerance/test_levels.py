import math
from dataclasses import replace

import numpy as np
import pytest

from certify.conformance.fast_solution import solve_fast
from certify.conformance.properties.ball import compute_slack, measure_infeasibility
from certify.conformance.specs.golden import build_grading_spec, read_case
from certify.conformance.specs.lp_ball import build_ball_spec
from certify.conformance.tolerance.answer import Accuracy, Answer
from lpref import vectors
from lpref.tolerance import compute_relative_tolerance
from tests.conformance.answers import (
    classify_level,
    compute_allowed_error,
    get_rule,
    has_threshold,
    make_answer,
    make_case,
    make_unbounded_case,
    wrap_output,
)
from tests.conformance.direct import plan_spec
from tests.conformance.gallery.right import l1_by_sorting

TOLERANCE_WITHOUT_SUM = compute_relative_tolerance("float32", 0)


def count_terms(y, p, radius, solution_max):
    """Return the number of summed terms that the float32 tolerance allows rounding for."""
    case = make_case(y, p, radius, dtype="float32")
    return (
        get_rule(case).compute_relative_tolerance(case, solution_max) - TOLERANCE_WITHOUT_SUM
    ) * 2**23


def draw_noise(d):
    return np.random.default_rng(0).standard_normal(d)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("p", [0, 0.1, 1, 1.005, 1.01, 2, 37.5, 60, 1e7, math.inf])
def test_gaussian_inputs_are_standard(p, dtype):
    spec = plan_spec(p=p, dtype=dtype)
    assert {classify_level(spec.generator.build_case(draw_noise(d))) for d in (2, 130, 13_000)} == {
        "standard"
    }


@pytest.mark.parametrize(("p", "dtype"), [(0.5, "float32"), (1.01, "float64"), (3, "float32")])
def test_golden_vectors_keep_stored_level_and_allowed_error(p, dtype):
    for vector in vectors.load(p, dtype):
        case = read_case(vector)
        spec = build_grading_spec(vector)
        stored = Answer(case, case.y, spec.tolerance_rule, Accuracy())
        allowed = stored.compute_allowed_error(max(map(abs, vector.answer())))
        assert spec.classify_level(case) == vector.level
        assert allowed == pytest.approx(vector.allowed_error, abs=0)
        assert classify_level(case) in (vector.level, "standard")


@pytest.mark.parametrize(
    ("p", "dtype", "last_standard", "first_extreme"),
    [
        (1, "float64", ([1e6], 1), ([1.1e6], 1)),
        (1, "float32", ([-1e4, 1], 1), ([1.1e4, 1], 1)),
        (2, "float32", ([900] * 100, 1), ([1100] * 100, 1)),
        (2, "float16", ([512], 1), ([520], 1)),
        (2, "float64", ([1e7], 1e7), ([1.1e7], 1e7)),
        (2, "float64", ([1e-7], 1e-7), ([1e-7], 0.9e-7)),
        (2, "float64", ([1] * 4, 1.9e7), ([1] * 4, 2.1e7)),
        (2, "float64", ([0], 1e-7), ([0], 0.9e-7)),
        (0, "float64", ([1, -1e-12, 0], 1e9), ([1, -0.9e-12, 0], 1e9)),
        (0, "float64", ([1e7], 1), ([1e7], 0)),
        (60, "float32", ([16], 1), ([16], 0.9)),
        (100, "float64", ([800], 800), ([900], 900)),
        (1.01, "float64", ([28], 1 / 27), ([28], 1 / 29)),
        (0.1, "float32", ([1] * 2000, 4e31), ([1] * 2000, 5e31)),
    ],
)
def test_standard_level_boundaries(p, dtype, last_standard, first_extreme):
    actual = [
        classify_level(make_case(y, p, radius, dtype=dtype))
        for y, radius in (last_standard, first_extreme)
    ]
    assert actual == ["standard", "extreme"]


def test_p_near_one_is_extreme_by_default():
    assert classify_level(make_case([2, 1], 1.005)) == "extreme"


def test_sum_rounding_is_allowed_only_where_it_affects_solution():
    ones = np.ones(4000)
    assert [count_terms(ones, p, 5, 1) for p in (0, math.inf)] == [0, 0]
    assert (
        count_terms(0 * ones, 1, 1, 0)
        == count_terms(ones, 1, 4003, 1)
        == count_terms(ones, 2, 64, 1)
        == 0
    )
    assert count_terms(ones, 1, 4001, 1) == count_terms(ones, 0.5, 1e9, 1) == pytest.approx(4000)
    assert count_terms([*ones, *0 * ones], 0.5, 1, 1) == pytest.approx(4000)
    assert count_terms([-3, 2, 1.999, 1.99, *ones], 1, 1, 1) == pytest.approx(3)
    assert count_terms(2 * ones, 2, 10, 0.25) == pytest.approx(500)
    assert count_terms(2 * ones, 1.25, 10, 0.25) == pytest.approx(2000)
    assert (
        count_terms(2 * ones, 1.1, 10, 0.25)
        == count_terms(1e8 * ones, 2, 1e8, 1)
        == pytest.approx(4000)
    )


def test_long_float32_answer_outside_ball_is_infeasible():
    y = draw_noise(100_000).astype(np.float32)
    case = make_case(y, 1, abs(y).sum() / 2, dtype="float32")
    ratios = [
        measure_infeasibility(
            wrap_output(case, l1_by_sorting(y, 1, size).astype(float), Accuracy())
        )
        for size in (case.set_size, 1.036 * case.set_size)
    ]
    assert ratios[0] < 0.1 < 1 < ratios[1]


def test_sum_part_of_slack_scales_with_entry():
    case = make_case([2, -1, *[1] * 498], 1, 400, dtype="float32")
    answer = wrap_output(case, solve_fast(case), Accuracy())
    sums = 500 * 2.0**-23
    expected = [2 * (TOLERANCE_WITHOUT_SUM + sums), 2 * TOLERANCE_WITHOUT_SUM + sums]
    assert compute_slack(answer, np.arange(500) < 2) == pytest.approx(expected, rel=1e-6)


def test_tiny_nonzeros_are_infeasible_below_p_one():
    assert measure_infeasibility(make_answer([2, 1], 0.1, 1, [1, 1e-12])) > 1
    assert has_threshold(measure_infeasibility, [2, 1], 0.1, 1, [1 + 1e-9, 0], 1e-9)
    ratios = [measure_infeasibility(make_answer([2], 0.5, 1, [x], 0.1)) for x in (1.0100, 1.0102)]
    assert ratios[0] <= 1 < ratios[1]


@pytest.mark.parametrize("p", [0, 0.1])
def test_atol_allows_tiny_nonzeros(p):
    case = plan_spec(p=p, atol=1e-9).generator.build_case([2, 1])
    ratios = [
        measure_infeasibility(wrap_output(case, np.array([1, v]), Accuracy())) for v in (1e-9, 2e-9)
    ]
    assert ratios[0] <= 1 < ratios[1]


def test_atol_is_added_to_allowed_error():
    spec = plan_spec(p=2, atol=0.5)
    assert compute_allowed_error(
        Accuracy(0.01), spec.generator.build_case([3]), 1
    ) == pytest.approx(0.53)
    assert compute_allowed_error(
        Accuracy(0.01), spec.generator.build_case([0], radius=2), 0
    ) == pytest.approx(0.52)
    unbounded_case = replace(
        spec.generator.build_case([0]),
        constraint_set=spec.config.constraint_set.replace(radius=math.inf),
    )
    assert compute_allowed_error(Accuracy(0.01), unbounded_case, 0) == 0.5


def test_explicit_tolerance_sets_slack_except_for_tiny_entries():
    def get_slack(p):
        answer = make_answer([4, 1], p, 3, [2, 0.001], accuracy=Accuracy(0.02))
        return compute_slack(answer, np.ones(2, bool))

    assert get_slack(1) == pytest.approx([0.08, 0.08])
    assert get_slack(0.25) == pytest.approx([0.08, 0.00008])


def test_level_of_zero_vector_infinite_radius_and_equal_entries():
    assert (
        classify_level(make_unbounded_case([1, 2], 2))
        == classify_level(make_unbounded_case([1, 2], 0))
        == "extreme"
    )
    assert classify_level(make_case([0, 0], 60, 1e-3, dtype="float32")) == "extreme"
    assert (
        classify_level(make_case([0, 0], 2, 1e-3))
        == classify_level(make_case([1e-7], 0, 1))
        == "standard"
    )
    narrow_limits = replace(build_ball_spec(2).tolerance_rule.limits, scale_range=(1e-3, 0.5))
    assert narrow_limits.classify(make_case([0, 0], 2, 2e-3)) == "standard"
    # Each of many equal entries keeps so little that y is far, though the radius is not small.
    for p, radius in ((1, 0.5), (1, 50), (1.5, 0.5)):
        far = 2e6 * radius / 100 ** (1 / p)
        actual = [classify_level(make_case([size] * 100, p, radius)) for size in (far / 4, far)]
        assert actual == ["standard", "extreme"]


def test_summed_term_count_for_short_and_long_vectors():
    assert count_terms(np.ones(600), 2, 1e3, 1) == pytest.approx(600)
    assert count_terms(np.ones(700), 2, 1e3, 1) == 0
    assert count_terms(2 * np.ones(600), 1, 10, 0.25) == pytest.approx(600)
    assert count_terms([2, *np.ones(4000), *np.zeros(500)], 1, 4001, 2) == pytest.approx(4001)


def test_zero_vector_is_standard_if_radius_per_entry_is_in_range():
    assert classify_level(make_case([0] * 2000, 0.1, 5e31, dtype="float32")) == "standard"
