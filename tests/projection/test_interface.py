"""Shapes, types, batches, threads and what `solve` reports."""

import math
from fractions import Fraction

import numpy as np
import pytest

import certify

parametrize_p = pytest.mark.parametrize("p", [0, 0.5, 1, 1.5, 2, 3, 1e7, math.inf])


def draw_normals(*shape):
    return np.random.default_rng(0).standard_normal(shape)


@parametrize_p
@pytest.mark.parametrize("d", [1, 10, 33, 100, 250, 1000])
def test_batched_and_single_results_are_bit_identical(p, d):
    y = draw_normals(21, d) * np.logspace(-3, 3, 21)[:, None]
    y[4], y[9], y[15] = 0, y[9] * 1e200, certify.project(y[15], p, 2)
    radii = np.tile([2.0, 1, 0, 3, math.inf, 2, 5], 3)
    batched = certify.solve(y, p, radii)
    for i, (row, radius) in enumerate(zip(y, radii, strict=True)):
        single = certify.solve(row, p, radius)
        assert single.x.tobytes() == batched.x[i].tobytes()
        assert single.x.tobytes() == certify.project(row, p, radius).tobytes()
        assert single.inside == batched.inside[i]
        assert single.multiplier is None or single.multiplier == batched.multiplier[i]


@parametrize_p
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_solve_accepts_any_axis_of_strided_readonly_array(p, axis):
    y = draw_normals(6, 8, 5)[::-2, ::2]
    y.setflags(write=False)
    expected = np.apply_along_axis(certify.project, axis, y, p, 2)
    solution = certify.solve(y, p, 2, axis=axis)
    np.testing.assert_array_equal(solution.x, expected)
    assert solution.inside.shape == solution.gap.shape == y.sum(axis).shape


@parametrize_p
@pytest.mark.parametrize("workers", [2, 7, -1])
def test_result_is_independent_of_worker_count(p, workers):
    y = draw_normals(1501, 50)
    radii = np.arange(1501) % 7
    serial, parallel = (certify.solve(y, p, radii, workers=n) for n in (1, workers))
    for name in ("x", "inside", "multiplier", "log_multiplier", "gap"):
        np.testing.assert_equal(getattr(serial, name), getattr(parallel, name))
    np.testing.assert_array_equal(certify.project(y, p, radii, workers=workers), serial.x)


@parametrize_p
@pytest.mark.parametrize("y", [[0.1, -0.0, 5e-324], [0.0, -0.0], [3e-300, 1e-300j], [-2.0, 0.0]])
def test_interior_point_is_returned_as_exact_copy(p, y):
    y = np.array(y)
    solution = certify.solve(y, p, 2)
    assert solution.inside is True
    assert solution.x.tobytes() == y.tobytes()
    assert not np.shares_memory(solution.x, y)


@pytest.mark.parametrize(
    ("p", "y", "radius"),
    [(1, np.arange(20_001.0), 200_010_000), (2, [3, 4], 5), (3, [3, 4, 5], 6), (1.5, [1] * 8, 4)],
)
def test_point_on_sphere_is_inside(p, y, radius):
    assert certify.solve(y, p, radius).inside


@parametrize_p
def test_radius_0_gives_zeros(p):
    solution = certify.solve([1.0, -2.0], p, 0)
    assert solution.x.tolist() == [0, 0]
    assert solution.inside is False


@parametrize_p
@pytest.mark.parametrize("shape", [(0,), (0, 3), (3, 0), (2, 0, 4)])
def test_empty_array_keeps_its_shape(p, shape):
    solution = certify.solve(np.empty(shape), p)
    assert solution.x.shape == certify.project(np.empty(shape), p).shape == shape
    assert np.shape(solution.inside) == shape[:-1]
    assert np.all(solution.inside)


@pytest.mark.parametrize(
    ("y", "dtype"),
    [
        (np.float32([3, 4]), np.float32),
        (np.array([3, 4], ">f4"), np.float32),
        (np.array([3, 4], ">f8"), np.float64),
        (np.float16([3, 4]), np.float16),
        (np.uint8([3, 4]), np.float64),
        (np.complex64([3, 4]), np.complex64),
        ((3, 4), np.float64),
        ([Fraction(3), 4], np.float64),
    ],
)
def test_result_dtype_follows_input(y, dtype):
    x = certify.project(y, np.int64(2), Fraction(5, 2))
    assert x.dtype == dtype
    assert x.tolist() == [1.5, 2]


@parametrize_p
@pytest.mark.parametrize("scale", [1, 1e300])
def test_complex_entries_keep_their_phase(p, scale):
    moduli = np.array([5, 13, 0, 2]) * scale
    phases = np.array([0.6 + 0.8j, -1j, 1, -1])
    radius = 2 / scale if p else 2
    expected = certify.project(moduli, p, radius) * phases
    np.testing.assert_allclose(certify.project(moduli * phases, p, radius), expected, rtol=1e-13)


@pytest.mark.parametrize("p", [1, 1.5, 2, 3])
def test_multiplier_satisfies_stationarity(p):
    y = np.array([2.0, 1.7])
    solution = certify.solve(y, p)
    np.testing.assert_allclose(
        solution.x + solution.multiplier * solution.x ** (p - 1), y, rtol=1e-14
    )
    assert solution.log_multiplier == pytest.approx(math.log(solution.multiplier), abs=1e-15)
    assert solution.gap == 0
    inside = certify.solve(y, p, 10)
    assert (inside.multiplier, inside.log_multiplier) == (0, -math.inf)


@pytest.mark.parametrize("p", [2, 3])
def test_log_multiplier_is_finite_when_multiplier_overflows(p):
    solution = certify.solve([1e300], p, 1e-300)
    assert solution.multiplier == math.inf
    assert solution.log_multiplier == pytest.approx(300 * p * math.log(10))


@pytest.mark.parametrize("p", [0, math.inf])
def test_multiplier_is_none_for_p_0_and_inf(p):
    solution = certify.solve([[2.0, 1.0]], p)
    assert solution.multiplier is solution.log_multiplier is None
