from math import inf

import numpy as np
import pytest

from certify.conformance.fast_solution import solve_fast
from certify.conformance.properties.sets import bound_euclidean_error, measure_residual
from certify.conformance.specs import build_spec
from certify.conformance.standalone.history import iter_history_cases
from certify.conformance.tolerance.answer import Accuracy, Answer
from certify.sets import parse_set
from tests.conformance.specs.in_process import list_hard_cases, run_suite


def measure_error(name, y, x, **parameters):
    spec = build_spec(parse_set(name))
    case = spec.generator.build_case(y, **parameters)
    answer = Answer(case, np.array(x, float), spec.tolerance_rule, Accuracy())
    return spec.oracle.measure_error(
        answer, spec.oracle.solve_reference(case, use_extended_budget=True)
    )


ROTATED_PROJECTOR = np.outer([0.6, 0.8], [0.6, 0.8])


@pytest.mark.parametrize(
    ("name", "y", "x"),
    [
        # What a ball about 0 would forbid: an answer larger than y, or other than 0 at y = 0.
        ("simplex", [0, 0, 0], [1 / 3 + 1e-16, 1 / 3, 1 / 3]),
        ("ball:p=2,center=[3,4]", [0, 0], [2.4 + 1e-15, 3.2]),
        # Nearest points that the reference does not list.
        ("sphere:p=2", [0, 0], [-0.6, 0.8]),
        ("sphere:p=1", [0.25, 0, 0], [0.5, -0.25, -0.25]),
        ("group:p=0", [[3, 4], [5, 0]], [[0, 0], [5, 0]]),
        ("schatten:p=0", 2 * np.eye(2), 2 * ROTATED_PROJECTOR),
        ("schatten:p=0.5", 5 * np.eye(2), ROTATED_PROJECTOR),
        ("ball:p=0,center=[1,1]", [3, -1], [1, -1]),
        # The gap between the singular values is below the rounding of y.
        ("schatten:p=1", 1e17 * np.eye(2), ROTATED_PROJECTOR),
    ],
)
def test_correct_answer_passes(name, y, x):
    assert measure_error(name, y, x) <= 1


@pytest.mark.parametrize(
    ("name", "y", "x"),
    [
        # The same sorted magnitudes as the answer.
        ("monotone", [-1, 1], [1, -1]),
        ("simplex", [1, -1], [0, 1]),
        # On the set, and too close for the distance alone to tell.
        ("sphere:p=2", [2, 0], [1, 1e-8]),
        ("schatten:p=0", [[2, 0], [0, 1]], [[2, 1e-8], [0, 0]]),
        # Stationary, but not nearest.
        ("group:p=0", [[3, 4], [4.999, 0]], [[0, 0], [4.999, 0]]),
        ("sphere:p=2", [0, 0], [0, 1 + 1e-8]),
        # Far away: off the set, at the wrong part of it, or cancelled to 0.
        ("schatten:p=1", [[1e17, 0], [0, 1]], [[1 + 1e-8, 0], [0, 0]]),
        ("schatten:p=1", [[1e17, 0], [0, 1]], [[0, 0], [0, 1]]),
        ("group:p=1", [[1e17, 0], [0, 1]], [[0, 0], [0, 0]]),
        ("hyperplane:normal=[1,1],offset=1", [1e17, 1e17], [0, 0]),
        ("ball:p=1,weights=[1,2]", [1e17, 0], [0.999, 0]),
        ("simplex", [1e17, 0.5, 0.25], [1 - 1e-9, 1e-9, 0]),
        ("simplex", [-inf, 1], [1e-9, 1 - 1e-9]),
    ],
)
def test_wrong_answer_fails(name, y, x):
    assert measure_error(name, y, x) > 1


def test_matrix_error_uses_frobenius_norm():
    y = np.eye(16) / 4
    ratios = [measure_error("psd", y, y + error * np.ones_like(y)) for error in (1e-12, 1e-11)]
    assert ratios[0] < 1 < ratios[1]


@pytest.mark.parametrize("name", ["sphere:p=1", "schatten:p=0", "group:p=0.5", "simplex"])
def test_midpoint_residual_is_lower_bound_on_error(name):
    spec, rng = build_spec(parse_set(name)), np.random.default_rng(0)
    for error in np.geomspace(1e-6, 10, 60):
        case = spec.generator.build_case(spec.generator.shape_entries(rng.standard_normal(6)))
        x = solve_fast(case) + error * rng.standard_normal(case.y.shape)
        answer = Answer(case, x, spec.tolerance_rule, Accuracy())
        residual = measure_residual(answer, (x + case.y) / 2, 1, solve_fast)
        assert (
            residual * bound_euclidean_error(answer, 1)
            <= np.linalg.norm(x - solve_fast(case)) + 1e-13
        )


@pytest.mark.parametrize(
    ("claim", "wrong"),
    [
        ("feasibility", lambda case: 1.001 * solve_fast(case)),
        ("idempotence", lambda case: 0.999 * solve_fast(case)),
        ("firm-non-expansiveness", lambda case: 2 * solve_fast(case) - case.y),
        ("pathwise-monotonicity", lambda case: 10 * solve_fast(case) / (1 + case.y_max**4)),
        ("scale-symmetry", lambda case: solve_fast(case) + 1e-6),
    ],
)
@pytest.mark.parametrize("name", ["simplex", "schatten:p=1", "monotone:lower=-1,upper=1"])
def test_each_property_separates_wrong_from_correct_projector(name, claim, wrong):
    constraint_set = parse_set(name)
    spec = build_spec(constraint_set, variable_parameters=frozenset(constraint_set.parameters))

    def measure_max_error(projector):
        def solve(case):
            return Answer(case, projector(case), spec.tolerance_rule, Accuracy())

        standard_cases = (
            case for case in list_hard_cases(spec) if spec.classify_level(case) == "standard"
        )
        return max(spec.properties[claim](solve, case) or 0 for case in standard_cases)

    assert measure_max_error(solve_fast) < 0.01
    assert measure_max_error(wrong) > 1


@pytest.mark.parametrize(
    "name",
    ["simplex:total=1000,cap=300", "ball:p=1,radius=0.001,center=[1,2,3]", "box:lower=5,upper=inf"],
)
def test_cases_are_adapted_to_fixed_parameters(name):
    spec = build_spec(parse_set(name), variable_parameters=frozenset("y"))
    rng = np.random.default_rng(0)
    for size_ratio in (0.3, 2):
        case = spec.generator.make_case(rng.standard_normal(6), size_ratio)
        assert spec.supports_case(case)
        assert spec.classify_level(case) == "standard"
        assert np.allclose(solve_fast(case), case.y, rtol=1e-12, atol=0) == (size_ratio > 1)


def test_history_cases_are_supported_with_fixed_total():
    spec = build_spec(parse_set("simplex:total=3,cap=0.4"), variable_parameters=frozenset("y"))
    assert all(map(spec.supports_case, iter_history_cases(spec)))


def test_shrinking_skips_cases_with_empty_set():
    def clip_to_cap_afterwards(y, total, cap):
        return np.minimum(parse_set("simplex").project(y, total=total), cap) / (1 + y @ y)

    options = {"set": "simplex", "args": "y,total,cap"}
    assert run_suite(clip_to_cap_afterwards, options, "standard")[
        "pathwise-monotonicity"
    ].counterexample
