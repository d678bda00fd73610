import math
from itertools import combinations, product

import numpy as np
import pytest

from certify.conformance import marshalling
from certify.conformance.generation.builder import CaseBuilder, draw_shape
from certify.conformance.generation.coverage import summarize_coverage
from certify.conformance.generation.covering import build_covering_array
from certify.conformance.generation.design import Design, DesignSize
from certify.conformance.generation.entries import draw_entries
from certify.conformance.generation.factors import FACTORS
from certify.conformance.subjects.subject import validate_output
from lpref.tolerance import FORMATS
from tests.conformance.answers import classify_level
from tests.conformance.direct import plan_spec

DEFAULT_RECIPE = {name: values[0] for name, values in FACTORS.items()}


def test_covering_array_covers_every_pair_except_conflicts():
    conflict = frozenset({("numbers", "whole"), ("scale", "tiny")})
    rows = build_covering_array(FACTORS, {conflict}, seed=3)
    assert len(rows) < 70
    for first, second in combinations(FACTORS, 2):
        expected = set(product(FACTORS[first], FACTORS[second]))
        covered = {(row[first], row[second]) for row in rows}
        assert expected - covered == (
            {("tiny", "whole")} if (first, second) == ("scale", "numbers") else set()
        )


@pytest.mark.parametrize(
    ("changes", "predicate"),
    [
        ({}, lambda y: len(set(abs(y))) == 200 and y.all() and y.min() < 0 < y.max()),
        ({"zeros": "one"}, lambda y: np.count_nonzero(y) == 199),
        ({"zeros": "nearly all"}, lambda y: 0 < np.count_nonzero(y) < 40),
        ({"zeros": "padding"}, lambda y: y[-1] == 0 != y[0]),
        ({"ties": "largest", "zeros": "some"}, lambda y: sum(abs(y) == abs(y).max()) > 1),
        ({"ties": "many"}, lambda y: len(set(abs(y))) <= 100),
        ({"ties": "all", "signs": "negative"}, lambda y: set(y) == {-50}),
        ({"order": "rising"}, lambda y: (np.diff(abs(y)) > 0).all()),
        ({"order": "falling", "signs": "positive"}, lambda y: (np.diff(y) < 0).all()),
        ({"order": "by value"}, lambda y: len(set(np.sign(np.diff(y)))) == 1),
        ({"order": "largest last"}, lambda y: abs(y).argmax() == 199),
        ({"numbers": "whole"}, lambda y: (y % 1 == 0).all() and len(set(abs(y))) == 200),
    ],
)
def test_entries_follow_recipe(changes, predicate):
    rng = np.random.default_rng(0)
    assert all(predicate(draw_entries(DEFAULT_RECIPE | changes, 200, 50, rng)) for _ in range(10))


def test_length_matches_octave_and_remainder():
    rng = np.random.default_rng(0)
    for octave, remainder in product(range(2, 21), FACTORS["remainder"]):
        _, d = draw_shape(DEFAULT_RECIPE | {"remainder": remainder}, octave, math.inf, rng)
        assert 2 ** (octave - 1) < d <= 2**octave
        assert {"odd": d % 2, "even": d % 2 == 0, "power of two": d == 2**octave}.get(remainder, 1)


@pytest.mark.parametrize("p", [0.5, 1, 3])
def test_case_has_requested_position_at_every_scale(p):
    builder = CaseBuilder(plan_spec(p=p), np.random.default_rng(0))
    ranges = {"inside": (1e-4, 1), "on": (1, 1), "barely outside": (1, 1.06), "far": (10, np.inf)}
    for position, scale, radius in product(ranges, FACTORS["scale"], FACTORS["radius"]):
        case = builder.build_case(
            DEFAULT_RECIPE | {"place": position, "scale": scale, "radius": radius}, 0, 40, {}
        )
        low, high = ranges[position]
        assert low - 1e-12 < np.linalg.norm(case.y, p) / case.radius < high + 1e-12
        assert classify_level(case) == "standard"


def test_coverage_counts_only_generated_cases():
    spec = plan_spec(p=1, batched=True)
    whole = Design(spec, 0, DesignSize(octaves=4, repeats=1), radii_ndim=2)
    slow = Design(
        spec, 0, DesignSize(octaves=4, repeats=1), fits_budget=lambda rows, d: rows * d <= 8
    )
    cases, affordable_cases = list(whole.iter_standard_cases()), list(slow.iter_standard_cases())
    assert {case.layout for case in cases} == {"C", "F", "strided"}
    assert any(case.radii is not None and len(set(case.radii.flat)) > 1 for case in cases)
    assert max(case.batch_shape for case in cases) > (1024,)
    assert max(case.y.size for case in affordable_cases) == 8
    full, reduced = (summarize_coverage(spec.config, [design]) for design in (whole, slow))
    assert "16 entries met 100% of the pairs of conditions, and 100%" in full["coverage"]
    assert reduced["coverage_counts"]["triples_met"] < 0.7 * reduced["coverage_counts"]["triples"]
    assert "too slow" in reduced["not_tried"][-1]
    assert not any("too slow" in phrase or "batches" in phrase for phrase in full["not_tried"])
    assert "batches (--batched)" in summarize_coverage(plan_spec(p=1).config, [])["not_tried"]


def test_cases_span_declared_scale_range():
    design = Design(plan_spec(p=2, scale=(0.01, 50)), 0, DesignSize(octaves=5, repeats=1))
    sizes = [
        size
        for case in design.iter_standard_cases()
        for size in (case.y_max, case.set_size)
        if size
    ]
    assert 0.01 <= min(sizes) < 0.02
    assert 30 < max(sizes) <= 50


def test_boundary_values_surround_constant():
    design = Design(plan_spec(p=2, batched=True), 0, DesignSize(octaves=7, thorough=0, repeats=1))
    cases = list(design.iter_standard_cases([333.0]))
    assert {332, 333, 334} <= {case.d for case in cases} & {
        len(case.y) for case in cases if case.batch_shape
    }
    for get_value in (lambda case: case.y_max, lambda case: case.set_size):
        assert {
            np.sign(get_value(case) - 333) for case in cases if 332 < get_value(case) < 334
        } == {-1, 0, 1}


@pytest.mark.parametrize("dtype", FORMATS)
def test_round_to_dtype_matches_reference(dtype):
    values = np.array([0.1, -257.3, 1e-6, 3e-39, 70000.0])
    assert marshalling.round_to_dtype(values, dtype).tolist() == [
        FORMATS[dtype].round(v) for v in values
    ]


def test_complex_input_has_exact_moduli_and_phase_error_is_detected():
    case = plan_spec(p=2, dtype="complex64").generator.build_case([5, -0.3, 10, 0])
    marshalled = case.input_array.astype(np.complex64)
    assert marshalled[0] == 3 + 4j
    assert abs(marshalled.astype(complex)).tolist() == abs(case.y).tolist()
    assert validate_output(case, marshalled / 2).x == pytest.approx(case.y / 2)
    assert abs(validate_output(case, marshalled * np.exp(1e-3j)).x - case.y).max() > 9e-3


@pytest.mark.parametrize(("p", "dtype"), [(0.1, "float32"), (1, "float16"), (2, "float64")])
def test_huge_and_tiny_constants_give_standard_cases(p, dtype):
    design = Design(plan_spec(p=p, dtype=dtype), 0, DesignSize(octaves=7, thorough=0, repeats=1))
    cases = list(design.iter_standard_cases([1e307, 1.7e308, 5e-324, 3.4e38, 1e-45, 1e99, 1e-99]))
    assert {classify_level(case) for case in cases} == {"standard"}
