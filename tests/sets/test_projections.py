import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression

from certify.claims.projector.properties import SET_ACCURACY as ACCURACY
from certify.errors import InputError
from certify.sets import Box, Ellipsoid, MonotoneCone, WeightedLpBall, parse_set
from certify.sets.probing import require_convex_set
from lpref.sets import weighted_ball
from tests.sets.samples import SEEDED, Disc


def compute_projection_error(body, y, x):
    """Return ‖x - exact projection‖∞ / ‖y‖∞."""
    reference = weighted_ball(y, body.p, body.semi_axes, digits=20)
    return (
        max(abs(expected - actual) for expected, actual in zip(reference.x, x, strict=True))
        / abs(y).max()
    )


BODY_NAMES = [
    "ball:p=1.5,d=3",
    "box:3,1,2",
    "ellipsoid:3,1,2",
    "weighted:p=1,3,1,2",
    "weighted:p=4,3,1,2",
]
CONE_NAMES = ["orthant:d=3", "monotone:d=3"]
EXPONENTS = [1, 1 + 1e-9, 1.001, 1.3, 2, 2.001, 5, 1000, 1e9, math.inf]


@pytest.mark.parametrize("p", EXPONENTS)
@settings(SEEDED, max_examples=12)
@given(
    terms=st.lists(
        st.tuples(st.floats(-3, 3), st.floats(-6, 0), st.sampled_from([-1, 0, 1])),
        min_size=1,
        max_size=3,
    ),
    log_excess=st.floats(-14, 12),
    log_scale=st.sampled_from([-40, 0, 40]),
)
def test_weighted_projection_matches_the_reference(p, terms, log_excess, log_scale):
    log_axes, log_magnitudes, signs = np.array([*terms, (0.3, 0, 1)]).T
    body = WeightedLpBall(p, 10 ** (log_axes + log_scale))
    y = signs * 10**log_magnitudes
    y *= (1 + 10**log_excess) / body.gauge(y)
    x = body.project(y)
    assert compute_projection_error(body, y, x) <= ACCURACY
    assert body.gauge(x) <= 1 + ACCURACY


@pytest.mark.parametrize("p", EXPONENTS)
def test_projection_satisfies_the_variational_inequality_in_many_dimensions(p):
    generator = np.random.default_rng(0)
    body = WeightedLpBall(p, 10 ** generator.uniform(-1, 1, 300))
    y = generator.standard_cauchy((8, 300))
    x = body.project(y)
    gap = body.support(y - x) - np.sum((y - x) * x, axis=1)
    assert np.all(np.abs(gap) <= 1e-12 * np.sum(y * y, axis=1))


@pytest.mark.parametrize("p", [1.01, 1.5, 4, 100])
def test_points_barely_outside_match_the_reference_at_every_distance(p):
    body = WeightedLpBall(p, [3, 1])
    y = np.array([[1.0, 0.4], [1.0, 1e-9]]).repeat(7, axis=0)
    y *= ((1 + np.tile(np.geomspace(1e-13, 0.1, 7), 2)) / body.gauge(y))[:, None]
    for row, x in zip(y, body.project(y), strict=True):
        assert compute_projection_error(body, row, x) <= ACCURACY / 10


def test_error_measure_detects_radial_rescaling():
    body = Ellipsoid([3, 1])
    y = np.array([4.0, 4.0])
    assert compute_projection_error(body, y, y / body.gauge(y)) > 0.1


def test_monotone_cone_agrees_with_scipy():
    y = np.random.default_rng(0).standard_normal((20, 50)).cumsum(axis=1)
    expected = [isotonic_regression(row).x for row in y]
    np.testing.assert_allclose(MonotoneCone(50).project(y), expected, atol=1e-13)


@pytest.mark.parametrize("trend", [-1, 0, 0.003, 0.3, 30])
def test_monotone_pools_span_chunks_of_long_vector(trend):
    y = np.random.default_rng(0).standard_normal(5000) + trend * np.arange(5000)
    x = MonotoneCone().project(y)
    np.testing.assert_allclose(x, isotonic_regression(y).x, rtol=0, atol=1e-13 * np.abs(y).max())
    assert np.all(np.diff(x) >= 0)


@pytest.mark.parametrize("name", BODY_NAMES + CONE_NAMES)
def test_projection_preserves_shapes_and_interior_points(name):
    constraint_set = parse_set(name)
    inside = np.array([0.1, 0.2, 0.3])
    assert np.array_equal(constraint_set.project(inside), inside)
    assert not np.shares_memory(constraint_set.project(inside), inside)
    assert constraint_set.project(np.ones((2, 5, 3), int)).shape == (2, 5, 3)
    assert constraint_set.project(np.ones((0, 3))).shape == (0, 3)
    assert np.isfinite(constraint_set.project([1e150, -1e150, 1e-300])).all()


@pytest.mark.parametrize("y", [[1, 2], [1, 2, np.nan], [1, 2, np.inf], ["a", 0, 0], 3.0, [[1], []]])
@pytest.mark.parametrize("name", ["ellipsoid:3,1,2", "orthant:d=3"])
def test_invalid_vector_raises(name, y):
    with pytest.raises(InputError, match=r"^y"):
        parse_set(name).project(y)


@pytest.mark.parametrize("name", BODY_NAMES)
def test_farthest_point_attains_the_radius_and_tails_bound_the_set(name):
    body = parse_set(name)
    assert body.gauge(body.farthest_point()) == pytest.approx(1)
    assert np.linalg.norm(body.farthest_point()) == pytest.approx(body.radius_bound)
    points = body.project(100 * np.random.default_rng(0).standard_normal((5000, 3)))
    for k in range(3):
        farthest = np.linalg.norm(points[:, body.longest_first[k:]], axis=1).max()
        assert 0.97 * body.tail_radii[k] <= farthest <= body.tail_radii[k] * (1 + 1e-12)


def test_radius_bound_encloses_custom_set():
    assert require_convex_set(Disc()).radius_bound >= math.hypot(5, 3) + 2 - 1e-12


@pytest.mark.parametrize("name", CONE_NAMES)
def test_cone_contains_ball_around_inner_point(name):
    cone = parse_set(name)
    directions = np.random.default_rng(0).standard_normal((2000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    for radius, is_contained in ((1.999, True), (2.1, False)):
        sphere = cone.inner_point(2) + radius * directions
        assert np.array_equal(cone.project(sphere), sphere) == is_contained


@pytest.mark.parametrize("axes", [[], [0], [-1], [np.nan], [[1, 2]], [1e60], "abc", [[1], []]])
def test_invalid_semi_axes_raise(axes):
    with pytest.raises(InputError):
        Box(axes)
