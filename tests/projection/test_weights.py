"""The documented accuracy with weights, against the reference, however far apart they are."""

import math
from fractions import Fraction
from typing import NamedTuple

import mpmath
import numpy as np
import pytest

import certify
from certify.projection.kernels.dispatch import NO_SOLVER_INFO, project_rows
from certify.projection.kernels.solver_info import (
    SolverInfo,
    allocate_solver_info,
    view_solver_info,
)
from lpref.sets import from_json
from tests.projection.hard_cases import DISTRIBUTIONS, EXPONENTS, RADIUS_REGIMES, compute_norm

# Each returns n weights.
WEIGHTS = {
    "mild": lambda rng, n: rng.uniform(0.5, 2, n),
    "several decades": lambda rng, n: 10 ** rng.uniform(-4, 4, n),
    "wide": lambda rng, n: 10 ** rng.uniform(-50, 50, n),
    "every float": lambda rng, n: 10 ** rng.uniform(-320, 308, n),
}


class WeightedSolution(NamedTuple):
    x: np.ndarray
    solver_info: SolverInfo


def solve_weighted(y, p, radius, weights):
    """Call the kernels directly, since the public API rejects the widest ranges of `weights`."""
    rows = np.atleast_2d(y)
    solver_info = allocate_solver_info(len(rows))
    x = project_rows(rows, p, np.full(len(rows), radius), solver_info, 1, np.asarray(weights))
    return WeightedSolution(x.reshape(np.shape(y)), view_solver_info(solver_info))


def to_fraction(number):
    """Return the mpmath `number` as an exact Fraction."""
    sign, mantissa, exponent, _ = mpmath.mpf(number)._mpf_
    return (-1) ** sign * int(mantissa) * Fraction(2) ** exponent


def compute_error_ratios(values, weights, roots, p, radius):
    """Return each error divided by its tolerance, when entry i is repeated roots[i]² times."""
    counts = roots**2
    y = np.repeat(values, counts)
    actual, solver_info = solve_weighted(y, p, radius, np.repeat(weights, counts))
    x = actual[np.cumsum(counts) - 1]
    tolerance = 1e-14 if y.dtype == np.float64 else 5e-7
    smallest = mpmath.mpf(float(np.finfo(y.dtype).smallest_subnormal))
    with mpmath.workdps(60):
        # n equal entries act as one that is √n times as large, with a weight n^(1/p - 1/2) times.
        y_mp, weights_mp, x_mp, roots_mp = (
            np.array([*map(mpmath.mpf, a.tolist())]) for a in (values, weights, x, roots)
        )
        merged_weights = [*map(to_fraction, weights_mp * roots_mp ** (2 / mpmath.mpf(p) - 1))]
        ball = from_json({"kind": "ball", "p": p, "radius": radius, "weights": merged_weights})
        expected = np.array(ball.project([*map(to_fraction, y_mp * roots_mp)], 22).x) / roots_mp
        scale = min(max(abs(y_mp)), (1 / (p - 1) if 1 < p < 2 else 1) * max(abs(expected)))
        error = max(abs(x_mp - expected)) + float(abs(actual - np.repeat(x, counts)).max())
        overshoot = (
            compute_norm(weights_mp * np.maximum(abs(x_mp) - smallest, 0), counts, p) / radius - 1
        )
        result = {"x": error / (tolerance * scale + smallest), "feasibility": overshoot / tolerance}
        i = np.argmax(abs(y_mp - expected))
        excess = compute_norm(weights_mp * y_mp, counts, p) / radius - 1
        residual = abs(y_mp[i] - expected[i])
        magnitude = abs(expected[i])
        if (
            p < 200
            and excess > 1e-13
            and min(residual / abs(y_mp[i]), magnitude / max(abs(expected))) > 1e-6
        ):
            log_multiplier = mpmath.log(residual / weights_mp[i] ** p / magnitude ** (p - 1))
            condition = 1 + abs(log_multiplier) + p * abs(math.log(radius)) + 1 / excess
            result["multiplier"] = abs(solver_info.log_multiplier[0] - log_multiplier) / (
                1e-13 * condition
            )
    return {name: float(ratio) for name, ratio in result.items()}


def draw_case(rng, p, kind, regime, max_root=1, dtype=np.float64):
    """Draw (values, weights, roots, p, radius), with |y|, w|y| or |y|/w alike across entries."""
    n = int(rng.integers(1, 6))
    weights = WEIGHTS[kind](rng, n)
    roots = rng.choice([1, max_root], n)
    with np.errstate(all="ignore"):
        values = DISTRIBUTIONS[rng.choice([*DISTRIBUTIONS])](rng, n) * weights ** rng.choice(
            [0, -1, 1], n if rng.random() < 0.3 else 1
        )
        values = np.clip(
            values * rng.choice([1, 1, 10 ** rng.uniform(-200, 200)]), 0, np.finfo(dtype).max
        )
    values = (values * rng.choice([-1, 1], n)).astype(dtype)
    with mpmath.workdps(40):
        weighted_values = [mpmath.mpf(float(v)) * w for v, w in zip(values, weights, strict=True)]
        radius = float(compute_norm(weighted_values, roots**2, p) * RADIUS_REGIMES[regime](rng))
    return values, weights, roots, p, min(max(radius, 5e-324), 1.7e308)


def assert_accurate(*case):
    """Assert that the weighted projection of `case` meets every documented bound."""
    error_ratios = compute_error_ratios(*case)
    assert all(ratio <= 1 for ratio in error_ratios.values()), (error_ratios, case)


@pytest.mark.parametrize("p", [*EXPONENTS[::2], math.inf])
def test_accuracy_for_each_weight_range_and_radius(p):
    rng = np.random.default_rng(EXPONENTS.index(p))
    for kind in WEIGHTS:
        for regime in RADIUS_REGIMES:
            assert_accurate(*draw_case(rng, p, kind, regime, rng.choice([1, 1, 5, 100])))


@pytest.mark.parametrize("p", [1, 1.37, 2])
@pytest.mark.parametrize("distance", [1e-15, 1e-9, 1e-4, 0.3])
def test_accuracy_for_ill_conditioned_weights(p, distance):
    values = np.array([1.1, 1.1])
    weights = np.array([1, 300 ** (-1 / p)])
    roots = np.array([1, 300])
    with mpmath.workdps(40):
        radius = float(compute_norm(values * weights, roots**2, p) * (1 - distance))
    assert_accurate(values, weights, roots, p, radius)


@pytest.mark.parametrize("p", [1, 1.5])
def test_weighted_accuracy_in_float32(p):
    rng = np.random.default_rng(2)
    values = rng.standard_normal(5, np.float32)
    weights = rng.uniform(0.5, 2, 5)
    for roots in (np.ones(5, int), np.array([1, 20, 3, 1, 9])):
        for radius in (1e-3, 1.0):
            assert_accurate(values, weights, roots, p, radius)


def test_accuracy_for_vector_longer_than_chunk():
    assert_accurate(np.array([3.0, -1e-20]), np.array([1.0, 1e17]), np.array([2, 1050]), 1.5, 2.0)


@pytest.mark.parametrize("scale", [1e3, 1e9, 1e15, 1e17, 1e30, 2.0**1000])
def test_accuracy_for_large_input_with_tied_breakpoints(scale):
    weights = np.array([3.0, 0.7, 5.0, 1 / 3])
    assert_accurate(weights * scale, weights, np.ones(4, int), 1, 1.0)


def test_large_input_has_no_cancellation():
    assert solve_weighted([1e17, 1e16], 1, 1.0, [1 / 3, 1]).x.tolist() == [3, 0]


@pytest.mark.parametrize("p", [1, 1.5, 2, 1e7, math.inf])
@pytest.mark.parametrize("d", [1, 10, 100, 9000])
def test_equal_weights_scale_radius_and_batching_is_bit_identical(p, d):
    rng = np.random.default_rng(d)
    y = rng.standard_normal((19, d))
    weights = rng.uniform(0.5, 2, d)
    y[3], y[7], y[11] = 0, y[7] * 1e200, y[11] * 1e-9
    x, solver_info = solve_weighted(y, p, 2.0, np.full(d, 4.0))
    plain = certify.solve(y, p, 0.5)
    np.testing.assert_allclose(x, plain.x, rtol=0, atol=1e-14)
    np.testing.assert_array_equal(solver_info.inside, plain.inside)
    for row, batched in zip(y, solve_weighted(y, p, 0.5, weights).x, strict=True):
        assert solve_weighted(row, p, 0.5, weights).x.tobytes() == batched.tobytes()


@pytest.mark.parametrize("p", [1, 1.5, 2, math.inf])
def test_weighted_kernel_handles_degenerate_inputs(p):
    y = np.array([[1.0, -2.0]])
    weights = [3.0, 0.5]
    assert solve_weighted(y, p, 0.0, weights).x.tolist() == [[0, 0]]
    assert solve_weighted(y, p, math.inf, weights).x.tolist() == y.tolist()
    assert solve_weighted(np.empty((2, 0)), p, 1.0, []).x.shape == (2, 0)
    for bad in (math.nan, math.inf):
        assert project_rows(y * [1, bad], p, np.ones(1), NO_SOLVER_INFO, 1, weights) is None


def project_simplex(y, total):
    """Project the vector `y` onto the simplex with this `total`; None if the kernel rejects it."""
    return project_rows(np.array([y]), 1, np.array([total]), NO_SOLVER_INFO, 1, name="l1.simplex")


@pytest.mark.parametrize(
    ("y", "total", "expected"),
    [
        ([0.2, 0.1, -0.5], 1.0, [0.55, 0.45, 0]),
        ([-math.inf, -3e17, -3e17], 1.0, [0, 0.5, 0.5]),
        ([-1.5e308, -1.7e308], 1e308, [6e307, 4e307]),
        ([1e308, -1e308, *[-math.inf] * 9000], 5e-324, [5e-324, *[0] * 9001]),
        ([*[-math.inf] * 9000, -2.0], 3.0, [*[0] * 9000, 3]),
        ([-2.0] * 9001, 9001.0, [1] * 9001),
        ([1.0, 2.0], 0.0, [0, 0]),
    ],
)
def test_simplex_kernel_accepts_signed_entries(y, total, expected):
    np.testing.assert_allclose(project_simplex(y, total)[0], expected, rtol=1e-15)


@pytest.mark.parametrize("y", [[1, math.nan], [1, math.inf], [-math.inf] * 3, []])
def test_simplex_kernel_rejects_nan_inf_and_fully_masked_rows(y):
    assert project_simplex(y, 1.0) is None
