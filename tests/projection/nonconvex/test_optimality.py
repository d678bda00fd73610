"""The fast projector finds the global minimum, on the sphere and stationary."""

import mpmath
import numpy as np
import pytest

import certify
import lpref
from tests.projection.nonconvex.brute_force import compute_distance_bracket, make_small_problem
from tests.projection.nonconvex.cases import EXPONENTS, FAMILIES, Case, draw_at_fold, make_case

TINY = np.finfo(float).tiny


def compute_objective_error_ratio(x, y, p, radius):
    """Return the relative error in ‖x‖² - 2⟨x, y⟩, divided by its tolerance 1e-14/p."""
    magnitudes, counts = np.unique(np.abs(y), return_counts=True)
    optimum = lpref.project(magnitudes, p, radius, digits=20, counts=counts).objective
    pairs, repeats = np.unique([x, y], axis=1, return_counts=True)
    with mpmath.workdps(40):
        terms = zip(*pairs.tolist(), repeats.tolist(), strict=True)
        actual = sum(n * mpmath.mpf(a) * (a - 2 * mpmath.mpf(b)) for a, b, n in terms)
        return float(abs(actual / optimum - 1) * p / 1e-14)


def assert_stationary_on_sphere(solution, y, p, radius):
    """Assert that `solution` is feasible and, unless inside, on the sphere and stationary."""
    assert solution.gap <= 1e-14
    assert np.all(solution.x * np.sign(y) >= 0)
    pairs, repeats = np.unique(np.abs([solution.x, y]), axis=1, return_counts=True)
    with mpmath.workdps(30):
        p = mpmath.mpf(p)
        radius = mpmath.mpf(radius)
        terms = zip(*pairs.tolist(), repeats.tolist(), strict=True)
        support = [(x, magnitude, n) for x, magnitude, n in terms if x]
        excess = sum(n * (x / radius) ** p for x, _, n in support) - 1
        assert excess <= 1e-14
        if solution.inside:
            return
        underflow = (5e-324 / radius) ** p
        assert excess >= -1e-14 - underflow
        # exp(log λ) carries the rounding of log λ, and so does an entry whose size follows λ.
        tolerance = 1e-14 + 1e-15 * min(abs(solution.log_multiplier), 1500)
        multiplier = mpmath.exp(solution.log_multiplier)
        residuals = [
            abs(x + multiplier * x ** (p - 1) - magnitude)
            for x, magnitude, _ in support
            if x >= TINY
        ]
        assert max(residuals, default=0) <= tolerance * np.abs(y).max()


def assert_globally_optimal(problem):
    """Assert that `certify.solve` is stationary on `problem` and attains the proved optimum."""
    solution = certify.solve(*problem)
    assert_stationary_on_sphere(solution, *problem)
    assert compute_objective_error_ratio(solution.x, *problem) <= 1, problem


@pytest.mark.parametrize("family", range(len(FAMILIES)), ids=[f.__name__ for f in FAMILIES])
def test_seeded_cases_match_proved_optimum(family):
    for seed in range(family, 1000, len(FAMILIES)):
        assert_globally_optimal(make_case(seed))


def test_objective_error_detects_local_minimum():
    assert (
        compute_objective_error_ratio(np.array([0.0, 1.0]), np.array([2.0, 1.0]), 0.5, 1.0) > 1e12
    )


def test_distance_is_within_brute_force_bracket():
    small_roots = 0
    for seed in range(120):
        y, p = make_small_problem(seed)
        x = certify.project(y, p)
        low, high = compute_distance_bracket(y, p)
        assert low <= np.sum((x - y) ** 2) <= high, seed
        small_roots += np.any((x != 0) & (x / y < (1 - p) / (2 - p)))
    assert small_roots > 20


def test_brute_force_bracket_excludes_best_point_on_large_roots():
    low, high = compute_distance_bracket([0.8, 0.3], 0.5)
    assert low < 0.08200243 < high < 0.3**2


@pytest.mark.parametrize("p", [0.5, 0.58, 0.6])
def test_optimality_when_stationary_points_nearly_coincide(p):
    rng = np.random.default_rng(1)
    for _ in range(5):
        assert_globally_optimal(draw_at_fold(rng, 2, p))


def test_gap_includes_undecided_intervals():
    y = np.repeat(0.75 + np.linspace(-1e-9, 1e-9, 21)[:, None], 2, axis=1)
    assert 0 < certify.solve(y, 0.5).gap.max() < 1e-14


@pytest.mark.parametrize("p", EXPONENTS[::2])
def test_optimality_with_many_tied_entries(p):
    rng = np.random.default_rng(2)
    y = rng.integers(-3, 4, 20_000).astype(float)
    for fraction in (0.3, 0.9, 0.3 * (1 - p)):
        y_scale = 1e-200 if p < 0.05 else 1.0
        log_radius = np.log(fraction * np.sum(np.abs(y) ** p)) / p + np.log(y_scale)
        assert_globally_optimal(Case(y * y_scale, p, np.exp(log_radius)))


@pytest.mark.parametrize("family", FAMILIES)
def test_long_vectors_are_stationary_on_sphere(family):
    rng = np.random.default_rng(3)
    for p in (0.1, 0.5, 0.9, 1 - 1e-9):
        problem = family(rng, 1500, p)
        assert_stationary_on_sphere(certify.solve(*problem), *problem)


@pytest.mark.parametrize("p", [1e-3, 3e-3, 1 - 1e-12, 1 - 2**-53])
def test_optimality_for_p_near_0_and_1(p):
    rng = np.random.default_rng(4)
    for family in FAMILIES:
        assert_globally_optimal(family(rng, 4, p))


@pytest.mark.parametrize(
    "problem",
    [
        Case(np.array([1.7e308, -1.7e308, 1e308]), 0.9, 1.7e308),
        Case(np.array([1e300, 1e-300, 2e-300]), 0.01, 1.00015e300),
        Case(np.array([3e-308, 2e-308, 1e-320]), 0.5, 9e-308),
        Case(np.array([1e300, 1e300]), 0.5, 1e-300),
        Case(np.array([1.0, 1e-300]), 0.5, 1 - 2**-53),
    ],
)
def test_optimality_at_extreme_scales(problem):
    assert_globally_optimal(problem)
