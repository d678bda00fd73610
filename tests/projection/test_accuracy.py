"""The documented accuracy, against the reference, in every regime and on every route."""

import dataclasses
import math

import mpmath
import numpy as np
import pytest

import certify
import lpref
from tests.projection.hard_cases import (
    DISTRIBUTIONS,
    EXPONENTS,
    RADIUS_REGIMES,
    Case,
    compute_error_ratios,
    compute_norm,
    draw_case,
)


def assert_accurate(case):
    """Assert that the projection of `case` meets every documented bound."""
    error_ratios = compute_error_ratios(case)
    assert all(ratio <= 1 for ratio in error_ratios.values()), (error_ratios, case)


@pytest.mark.parametrize("p", EXPONENTS)
def test_accuracy_for_each_distribution_and_radius(p):
    rng = np.random.default_rng(EXPONENTS.index(p))
    for distribution in DISTRIBUTIONS:
        for regime in RADIUS_REGIMES:
            assert_accurate(
                draw_case(rng, p, distribution, regime, rng.choice([None, None, 40, 150, 10_000]))
            )


@pytest.mark.parametrize("p", [1, 1 + 1e-9, 1.1, 1.5, 2, 3, 10, 1e7])
def test_rounding_errors_do_not_accumulate_over_million_entries(p):
    rng = np.random.default_rng(1)
    for distribution in ("spike", "nearly equal"):
        for regime in RADIUS_REGIMES:
            assert_accurate(draw_case(rng, p, distribution, regime, 10**6))


@pytest.mark.parametrize("p", [1, 1.37, 2, 3, 1e7, math.inf])
def test_accuracy_in_float32(p):
    rng = np.random.default_rng(2)
    for distribution in DISTRIBUTIONS:
        for regime in RADIUS_REGIMES:
            assert_accurate(
                draw_case(rng, p, distribution, regime, rng.choice([None, 70_000]), np.float32)
            )


@pytest.mark.parametrize("p", [3, 4, 10, 100])
@pytest.mark.parametrize("d", [40_000, 1_200_000])
@pytest.mark.parametrize("distance", [1e-15, 1e-9, 1e-5, 2e-4])
def test_accuracy_for_ill_conditioned_vector(p, d, distance):
    """The worst-conditioned vector: an error in the norm grows up to √d/2 times in entry 0."""
    values = np.array([1.1, 1.1 * d ** (-1 / (2 * p - 2))])
    counts = np.array([1, d])
    with mpmath.workdps(40):
        assert_accurate(
            Case(values, counts, p, float(compute_norm(values, counts, p) * (1 - distance)))
        )


@pytest.mark.parametrize("p", [1, 1 + 2.0**-52, 1 + 1e-13, 1 + 1e-9])
def test_accuracy_with_many_ties_at_threshold(p):
    for tie in (0.3, 0.3 + 1e-15, 0.3 + 1e-11):
        assert_accurate(Case(np.array([1, tie]), np.array([1, 100_000]), p, 0.7))


@pytest.mark.parametrize("d", [2, 5, 200])
def test_l1_search_terminates_with_entry_at_threshold(d):
    rng = np.random.default_rng(5)
    y = rng.random((60_000 // d, d))
    expected = np.maximum(y - y[:, :1], 0)
    radii = expected.sum(axis=1) * (1 + rng.integers(-4, 5, len(y)) * 2.0**-52)
    assert abs(certify.project(y, 1, radii) - expected).max() < 1e-14


@pytest.mark.parametrize("p", EXPONENTS)
def test_accuracy_for_smallest_subnormals(p):
    assert_accurate(Case(np.array([-1e-323, 0]), np.array([1, 3]), p, 5e-324))


@pytest.mark.parametrize("p", [1, 1.02, 1.5, 3, 30])
def test_accuracy_for_long_vector_with_distinct_entries(p):
    rng = np.random.default_rng(3)
    values = rng.standard_t(3, 150)
    counts = rng.integers(1, 6000, 150)
    assert_accurate(Case(values, counts, p, 0.3 * float(compute_norm(values, counts, p))))


@pytest.mark.parametrize("p", [1.1, 1.5, 3, 1e7])
@pytest.mark.parametrize("tiny", [1e-8, 1e-20, 1e-60])
def test_small_entries_have_relative_accuracy(p, tiny):
    y = [3.0, -2.0, tiny]
    expected = [float(v) for v in lpref.project(y, p, digits=700 if p < 1.2 else 150).x]
    np.testing.assert_allclose(certify.project(y, p), expected, rtol=1e-11, atol=1e-305)


@pytest.mark.parametrize("p", [1.5, 3])
def test_multiplier_is_accurate_near_sphere(p):
    y = np.array([0.8, -0.5, 0.3])
    radius = np.linalg.norm(y, p) * (1 - 1e-13)
    expected = float(lpref.project(y.tolist(), p, radius).multiplier)
    assert certify.solve(y, p, radius).multiplier == pytest.approx(expected, rel=1e-5, abs=0)


@pytest.mark.parametrize("d", [7, 100_000])
def test_l0_keeps_largest_entries_and_breaks_ties_by_index(d):
    y = np.random.default_rng(4).integers(-3, 4, (8, d)).astype(float)
    counts = np.array([0, 1, 2, d // 2, d - 2, d - 1, d, d + 5])
    rank = np.argsort(np.argsort(-abs(y), kind="stable"))
    expected = np.where(rank < counts[:, None], y, 0)
    actual = certify.solve(y, 0, counts)
    np.testing.assert_array_equal(actual.x, expected)
    np.testing.assert_array_equal(actual.inside, np.count_nonzero(y, axis=1) <= counts)
    for row, count, expected_row in zip(y, counts, expected, strict=True):
        np.testing.assert_array_equal(certify.project(row, 0, count), expected_row)


@pytest.mark.parametrize(
    ("measure", "fault"),
    [
        ("x", lambda s: {"x": s.x * (1 - 1e-13)}),
        ("feasibility", lambda s: {"x": s.x * (1 + 2e-14)}),
        ("multiplier", lambda s: {"log_multiplier": s.log_multiplier + 1e-11}),
    ],
)
def test_error_ratios_detect_small_fault(measure, fault):
    def solve_with_fault(*arguments):
        solution = certify.solve(*arguments)
        return dataclasses.replace(solution, **fault(solution))

    assert (
        compute_error_ratios(Case(np.array([2.0, 1.0]), np.array([1, 1]), 3, 1), solve_with_fault)[
            measure
        ]
        > 1
    )
