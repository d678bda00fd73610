"""Several axes, centres, weights, and results that lie in the ball exactly."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import certify
from certify.errors import InputError
from certify.sets import parse_set


def draw_normals(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)


def is_in_ball(x, p, radius, center=0.0, weights=1.0):
    """Return whether `x` is in the ball: exactly for an integer `p`, and otherwise to 60 digits."""
    columns = (np.broadcast_to(a, x.shape).astype(float).tolist() for a in (x, center, weights))
    distances = [
        abs(Fraction(v) - Fraction(c)) * Fraction(w) for v, c, w in zip(*columns, strict=True)
    ]
    if p == 0:
        return sum(map(bool, distances)) <= radius
    ratios = [distance / Fraction(radius) for distance in distances]
    if p == math.inf or p % 1 == 0:
        return (max(ratios) if p == math.inf else sum(r ** int(p) for r in ratios)) <= 1
    with mpmath.workdps(60):
        return sum((mpmath.mpf(r.numerator) / r.denominator) ** p for r in ratios) <= 1


@pytest.mark.parametrize("axis", [(1, 2, 3), (2, 0), (-1,), None])
def test_project_accepts_several_axes(axis):
    y = draw_normals(2, 3, 4, 5)
    x = certify.project(y, 2, axis=axis)
    np.testing.assert_allclose(x, y / np.sqrt((y * y).sum(axis, keepdims=True)).clip(1), rtol=1e-14)
    assert np.shape(certify.solve(y, 2, axis=axis).divergence) == y.sum(axis).shape


@pytest.mark.parametrize("shape", [(), (3,), (3, 1), (1, 3), (3, 3)])
def test_center_and_weights_broadcast_to_vector_or_batch(shape):
    y = draw_normals(3, 3)
    center = draw_normals(*shape, seed=1)
    weights = np.exp(draw_normals(*shape, seed=2))
    x = certify.project(y, 1.5, [0.5, 1, 2], axis=0, center=center, weights=weights)
    c, w = (
        np.broadcast_to(a[:, None] if a.ndim == 1 else a, y.shape)
        for a in map(np.asarray, (center, weights))
    )
    for j, radius in enumerate([0.5, 1, 2]):
        ball = parse_set("ball:p=1.5").replace(radius=radius, center=c[:, j], weights=w[:, j])
        np.testing.assert_array_equal(x[:, j], ball.project(y[:, j]))


def test_interior_point_of_distant_ball_is_unchanged():
    y = np.array([1e-20, 0.1])
    assert certify.project(y, 3, 1e9, center=1e8).tobytes() == y.tobytes()


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("p", [0.3, 1, 1.5, 2, 3, 1000.5, math.inf])
def test_feasible_result_is_exactly_in_ball(p, dtype):
    y = draw_normals(12, 9).astype(dtype)
    eps = float(np.finfo(dtype).eps)
    all_options = {"center": y[::-1], "weights": np.exp(draw_normals(9))} if p >= 1 else {}
    for options in ({}, {"center": y[::-1]}, all_options):
        plain, x = (certify.project(y, p, 0.3, feasible=f, **options) for f in (False, True))
        assert x.dtype == dtype
        assert np.abs(x - plain).max() <= max(4 * eps, 1e-14) * np.abs(plain).max() / min(p, 1)
        centres = options.get("center", np.zeros(12))
        for row, center in zip(x, centres, strict=True):
            assert is_in_ball(row, p, 0.3, center, options.get("weights", 1.0))
        assert certify.project(x, p, 0.3, feasible=True, **options).tobytes() == x.tobytes()


def test_default_result_can_be_outside_by_rounding():
    assert not all(is_in_ball(x, 2, 0.3) for x in certify.project(draw_normals(12, 9), 2, 0.3))


@pytest.mark.parametrize("radius", [5e-324, 3e-320, 1e-300, 1.7e308])
@pytest.mark.parametrize("p", [0.01, 1, 2, 2.5, math.inf])
def test_feasible_result_at_extreme_scales(p, radius):
    x = certify.project([1.7e308, -1.6e308, 1.7e308], p, radius, feasible=True)
    assert is_in_ball(x, p, radius)


@pytest.mark.parametrize(
    ("p", "y", "radius"),
    [(1, [0.75, -0.25], 1), (2, [3, 4], 5), (3, [3, 4, 5], 6), (1.5, [1, 0], 1)],
)
def test_feasible_changes_only_points_outside_sphere(p, y, radius):
    assert certify.project(y, p, radius, feasible=True).tolist() == y
    y = np.append(y, 1e-200)
    assert certify.project(y, p, radius, feasible=True)[0] < y[0]


def test_feasible_accepts_complex_entries():
    y = np.complex64(draw_normals(50, 4, 2).view(complex)[..., 0])
    x = certify.project(y, 2, 0.3, feasible=True)
    assert x.dtype == np.complex64
    assert all(is_in_ball(row, 2, 0.3) for row in x.view(np.float32))


@pytest.mark.parametrize(("p", "radius"), [(2, 1e-12), (0, 1)])
def test_feasible_raises_if_ball_has_no_representable_point(p, radius):
    with pytest.raises(InputError, match="no float32 vector"):
        certify.project(np.float32([1, 2]), p, radius, center=0.1, feasible=True)


def test_result_that_overflows_dtype_raises():
    with pytest.raises(InputError, match="too large for float16"):
        certify.project(np.float16([1, 2]), 2, center=1e6)


@pytest.mark.parametrize(("p", "step", "message"), [(0.5, 1, "at least 1"), (2, -1, "step is -1")])
def test_prox_rejects_invalid_arguments(p, step, message):
    with pytest.raises(InputError, match=message):
        certify.prox([1, 2], p, step)
