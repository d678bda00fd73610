import math
from fractions import Fraction

import numpy as np
import pytest

from certify.conformance.oracles.ball import (
    BallOracle,
    compute_distance,
    compute_objective,
    measure_objective_error,
    measure_stationarity,
    read_stored_solution,
)
from certify.conformance.specs.golden import read_case
from certify.conformance.tolerance.answer import (
    Accuracy,
    ReferenceSolution,
    count_correct_digits,
    is_comparison_decisive,
)
from lpref import vectors
from tests.conformance.answers import make_answer, make_case, make_unbounded_case

ORACLE = BallOracle()
LOOSE = Accuracy(1e-6)


def measure_error(y, p, radius, x, accuracy=LOOSE):
    answer = make_answer(y, p, radius, x, accuracy=accuracy)
    return ORACLE.measure_error(answer, ORACLE.solve_reference(answer.case))


def test_error_is_relative_to_y_at_standard_and_to_solution_at_extreme():
    assert measure_error([30, -40], 2, 1, [0.6, -0.8 + 6e-5]) == pytest.approx(1.5)
    assert measure_error([3e9, -4e9], 2, 1, [0.6 + 4e-7, -0.8]) == pytest.approx(0.5)


def test_tied_entries_may_be_permuted_only_if_nonconvex():
    assert (
        measure_error([2, -2, 1], 0, 1, [0, -2, 0]) == measure_error([2, -2], 0.5, 1, [0, -1]) == 0
    )
    assert measure_error([2, -2, 1], 0, 1, [0, 2, 0]) > 1
    assert measure_error([2, 2 + 1e-12], 0, 1, [2, 0]) > 1
    assert measure_error([2, 1], 1, 1, [0, 1]) > 1


def test_either_tied_support_is_accepted():
    vector = next(vector for vector in vectors.load(0.5, "float64") if vector.ties)
    reference = ReferenceSolution(read_stored_solution(vector).points, None)
    for x in (vector.x, *vector.ties):
        answer = make_answer(vector.input(), 0.5, vector.radius, vector.expand(x))
        assert ORACLE.measure_error(answer, reference) == 0


def test_stationary_point_must_match_objective():
    assert measure_error([2, 2 + 1e-6], 0.5, 1, [1, 0]) == pytest.approx(1 / 3, rel=1e-3)
    assert measure_error([2, 2 + 4e-6], 0.5, 1, [1, 0]) == pytest.approx(4 / 3, rel=1e-3)
    assert measure_error([2, 1], 0.5, 1, [1 + 3e-6, 0]) == pytest.approx(1.5)


def test_optimal_objective_requires_feasibility_and_stationarity():
    assert measure_error([2, 1], 0.5, 1, [2, 1 - 2**0.5]) > 1e3
    x = ORACLE.solve_reference(make_case([0.8, 0.3], 0.5)).x
    shifted = (np.sqrt(x) + np.array([1e-4, -1e-4])) ** 2
    optimum = ORACLE.solve_reference(make_case([0.8, 0.3], 0.5)).objective
    assert (
        measure_objective_error(make_answer([0.8, 0.3], 0.5, 1, shifted, accuracy=LOOSE), optimum)
        < 1
    )
    assert measure_error([0.8, 0.3], 0.5, 1, shifted) > 1


def test_stationarity_is_maximum_of_its_conditions():
    for x, is_wrong in (([1, 0], False), ([0.9, 0], True), ([1.1, 0], True), ([0.25, 0.25], True)):
        assert (measure_stationarity(make_answer([2, 1], 0.5, 1, x)) > 1) == is_wrong
    assert measure_error([2], 0.5, 0, [1e-300]) > 1


def test_objective_error_is_two_sided():
    answer = make_answer([5, 7], 0.5, 2, [2, 0], accuracy=Accuracy(0.5))
    assert measure_objective_error(answer, Fraction(-20)) == 4 / 20
    assert measure_objective_error(answer, Fraction(-8)) == 1
    assert measure_objective_error(answer, Fraction(1, 10**600)) == 2**100


def test_comparison_is_decisive_below_one_percent_of_nonzero_solution():
    def is_decisive_at(y, tolerance):
        answer = make_answer(y, 2, 0.5, [0], accuracy=Accuracy(tolerance))
        return is_comparison_decisive(answer, ORACLE.solve_reference(answer.case))

    assert is_decisive_at([50], 0.9e-4)
    assert not is_decisive_at([50], 1.1e-4)
    assert not is_decisive_at([0], 1e-9)


def test_count_correct_digits():
    answer = make_answer([50], 2, 0.5, [0.5], accuracy=LOOSE)
    reference = ORACLE.solve_reference(answer.case)
    digits = [count_correct_digits(answer, reference, ratio) for ratio in (0, 3, math.inf)]
    assert digits == [16, 3.5, 0]


def test_solve_reference_respects_budget():
    assert ORACLE.solve_reference(make_case(np.arange(41), 1.5)) is None
    assert ORACLE.solve_reference(make_case(np.arange(41), 0.5)) is None
    assert ORACLE.solve_reference(make_case(np.arange(41), 0.5), use_extended_budget=True)
    assert ORACLE.solve_reference(make_case(np.arange(2001), 1)) is None
    assert ORACLE.solve_reference(make_case(np.arange(100), 1)).x_max == 1
    assert ORACLE.solve_reference(make_case(np.arange(100), 0)).x_max == 99
    assert ORACLE.solve_reference(make_case(np.arange(-39, 40), 2, 1e3)).x_max == 39
    assert all(ORACLE.solve_reference(make_case(np.ones(2001), p)) for p in (0, 1))
    assert len(ORACLE.solve_reference(make_case([19, 19, 19], 0.5, 72)).points) == 2
    assert ORACLE.solve_reference(make_case(np.ones(10**4), 2)).x_max == pytest.approx(0.01)
    assert ORACLE.solve_reference(make_case([3, 3, 3], 0, 2)).x.tolist() == [3, 3, 0]


def test_read_case_expands_counts():
    for counts, y in ((None, [3, 4]), ([2, 1], [3, 3, 4])):
        assert read_case(vectors.solve_case([3, 4], 2, 1, counts=counts)).y.tolist() == y


def test_long_objective_matches_exact_arithmetic():
    x = np.linspace(1e100, 3e100, 1001)
    parts = (compute_objective(x[part], 1.5 * x[part]) for part in (slice(9), slice(9, None)))
    assert float(compute_objective(x, 1.5 * x) / sum(parts)) == pytest.approx(1, rel=1e-14)


def test_partial_permutation_includes_every_entry():
    point = np.array([1.0, 0, 0.5, 0])
    swapped = make_answer([2, 2, 1, 0.1], 0.5, 3, [0, 1, 0.501, 0])
    assert compute_distance(swapped, point, 0.01) == pytest.approx(0.001)
    assert compute_distance(swapped, point, 1e-4) == pytest.approx(0.001)


def test_reference_preserves_order_and_signs():
    assert ORACLE.solve_reference(make_case([1, -3, 0, 2], 1, 3)).x.tolist() == [0, -2, 0, 1]
    assert (
        ORACLE.solve_reference(make_case(np.arange(2001), 1), use_extended_budget=True).x_max == 1
    )
    assert ORACLE.solve_reference(make_case(np.arange(41), 2), use_extended_budget=True)


def test_zero_solution_has_no_correct_digits():
    answer = make_answer([50], 2, 0.5, [0.5], accuracy=LOOSE)
    assert not is_comparison_decisive(answer, ReferenceSolution([np.zeros(1)]))
    assert count_correct_digits(answer, ReferenceSolution([np.zeros(1)]), 1) == 0


def test_stored_solution_includes_ties_and_objective():
    vector = next(vector for vector in vectors.load(0.5, "float64") if vector.ties)
    reference = read_stored_solution(vector)
    assert (len(reference.points), reference.objective) == (
        1 + len(vector.ties),
        Fraction(vector.objective),
    )
    for p in (0, 2):
        assert read_stored_solution(vectors.solve_case([3, 4], p, 1)).objective is None
    assert [ORACLE.solve_reference(make_case([3, 4], p)).objective for p in (0, 1, 2)] == [None] * 3


def test_error_uses_closest_point_and_stored_objective():
    answer = make_answer([3, 4], 2, 1, [0.6, 0.8])
    assert ORACLE.measure_error(answer, ReferenceSolution([np.zeros(2), answer.x])) == 0
    other = make_answer([2, 2 + 1e-9], 0.5, 1, [1, 0], accuracy=LOOSE)
    points = [np.array([0.0, 1])]
    assert ORACLE.measure_error(other, ReferenceSolution(points)) < 1
    assert ORACLE.measure_error(other, ReferenceSolution(points, Fraction(-4))) > 1


def test_convex_ball_ignores_objective():
    answer = make_answer([2, 2], 1, 1, [0.5, 0.5], accuracy=LOOSE)
    assert ORACLE.measure_error(answer, ReferenceSolution([np.array([0.5001, 0.4999])])) > 1


def test_reference_pairs_counts_with_magnitudes():
    assert ORACLE.solve_reference(make_case([1, 3, 1, 1], 1, 4)).x.tolist() == [0.5, 2.5, 0.5, 0.5]
    assert not np.signbit(ORACLE.solve_reference(make_case([3, -1], 1)).x).any()
    assert ORACLE.solve_reference(make_unbounded_case(np.arange(5000), 3)).x_max == 4999


def test_extended_budget_is_larger_if_convex():
    assert (
        ORACLE.solve_reference(make_case(np.arange(301), 0.5, 1e99), use_extended_budget=True)
        is None
    )
    assert ORACLE.solve_reference(make_case(np.arange(301), 2, 1e99), use_extended_budget=True)


def test_full_permutation_follows_failed_partial_one():
    answer = make_answer([2, 2, 2], 0.5, 9, [1, 2, 3])
    assert compute_distance(answer, np.array([1.1, 3, 2])) == pytest.approx(0.1)
    answer, point = make_answer([2, 2], 0.5, 9, [1, 1.5]), np.array([0.9, 0.3])
    assert compute_distance(answer, point, 0.5) == pytest.approx(0.7)
    assert compute_distance(make_answer([2, 2], 0.5, 9, [0.5, 0]), np.array([0, 0.5])) == 0
