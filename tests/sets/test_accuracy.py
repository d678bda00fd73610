"""Every set and prox against the proved reference, at the bounds that docs/sets.md states."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.linalg import hadamard

import certify
from certify.sets import parse_set
from lpref.sets import from_json
from tests.sets.samples import ALL_SET_NAMES, NORM_BALL_NAMES, make_inputs

TOLERANCE = {np.float64: 1e-14, np.float32: 5e-7}
SCALES = {
    np.float64: [(1, 1), (1e17, 1), (1e300, 1e300), (1e-300, 1e-300), (1e300, 1e-300), (3e307, 1)],
    np.float32: [(1, 1), (1e8, 1), (1e30, 1e-30)],
}
each_dtype = pytest.mark.parametrize("dtype", TOLERANCE)


def scale_set(constraint_set, factor):
    """Return `factor` times the set."""
    names = constraint_set.operator.scale_parameter_names
    parameters = constraint_set.parameters.items()
    return constraint_set.replace(
        **{name: value * factor for name, value in parameters if name in names}
    )


def solve_reference(constraint_set, y, step=None, digits=18):
    """Return the reference's minimisers, and whether that list is complete."""
    reference_set = from_json(constraint_set.to_json())
    y = y.astype(float).tolist()
    nearest = (
        reference_set.project(y, digits) if step is None else reference_set.prox(y, step, digits)
    )
    return [np.array(x, float) for x in (nearest.x, *nearest.ties)], nearest.complete


def compute_reference_x(constraint_set, y, step=None, digits=18):
    (x, *_), _ = solve_reference(constraint_set, y, step, digits)
    return x


def compute_max_norm(array):
    return float(np.abs(array).max())


@each_dtype
@pytest.mark.parametrize("name", ALL_SET_NAMES)
def test_projection_meets_error_bound(name, dtype):
    tolerance = TOLERANCE[dtype]
    absolute_tolerance = 100 * float(np.finfo(dtype).smallest_subnormal)
    for y_scale, set_scale in SCALES[dtype]:
        constraint_set = scale_set(parse_set(name), set_scale)
        batch = (make_inputs(constraint_set) * y_scale).astype(dtype)
        results = constraint_set.project(batch)
        assert results.dtype == dtype
        for y, x in zip(batch, results, strict=True):
            points, complete = solve_reference(constraint_set, y)
            center_norm = compute_max_norm(constraint_set.parameters.get("center", 0))
            scale = max(compute_max_norm(y), compute_max_norm(points[0]), center_norm)
            if constraint_set.kind in ("box", "orthant", "simplex", "sphere"):
                scale = compute_max_norm(points[0])
            if complete:
                assert (
                    min(compute_max_norm(x - point) for point in points)
                    <= tolerance * scale + absolute_tolerance
                )
            # However far y is, x is in the set at its own scale.
            nearest_points, _ = solve_reference(constraint_set, x)
            distance = min(compute_max_norm(x - point) for point in nearest_points)
            assert (
                distance <= tolerance * max(compute_max_norm(x), center_norm) + absolute_tolerance
            )


@each_dtype
@pytest.mark.parametrize("name", NORM_BALL_NAMES)
def test_prox_meets_error_bound(name, dtype):
    for y_scale, step in SCALES[dtype][:4]:
        constraint_set = scale_set(parse_set(name), step)
        batch = (make_inputs(constraint_set) * y_scale).astype(dtype)
        for y, x in zip(batch, constraint_set.prox(batch, 0.7 * step), strict=True):
            scale = max(
                compute_max_norm(y), compute_max_norm(constraint_set.parameters.get("center", 0))
            )
            assert (
                compute_max_norm(x - compute_reference_x(constraint_set, y, 0.7 * step))
                <= TOLERANCE[dtype] * scale
            )


@pytest.mark.parametrize("p", [1.05, 1.2, 1.5, 2, 3, math.inf])
def test_prox_preserves_small_entries(p):
    y = np.array([2.0, -1e-3, 1e-9])
    expected = compute_reference_x(parse_set(f"ball:p={p}"), y, 1.5, 220)
    np.testing.assert_allclose(certify.prox(y, p, 1.5), expected, rtol=1e-11)


@pytest.mark.parametrize(
    ("name", "y", "x"),
    [
        ("weighted:p=1,3,1", [1e17, 1e16], [3, 0]),
        ("ball:p=1,weights=[1,2]", [2, 2], [1, 0]),
        ("ball:p=1,center=[1,0]", [1e17, 1e17], [1, 1]),
        ("ball:p=2,radius=1e308,center=[-1e308,0]", [1.7e308, 0], [0, 0]),
        ("simplex", [0.2, 0.1, -0.5], [0.55, 0.45, 0]),
        ("simplex", [-1e308, -math.inf, -1e308], [0.5, 0, 0.5]),
        ("simplex:total=1e308", [-1e308, -1e308], [5e307, 5e307]),
        ("simplex:cap=0.6", [1e300, -math.inf, -1e300], [0.6, 0, 0.4]),
        ("simplex:cap=0.3333333333333333", [5, 1, 2], [1 / 3] * 3),
        ("sphere:p=2", [0, 0], [1, 0]),
        ("sphere:p=2,radius=5e300", [3 * 5e-324, -4 * 5e-324], [3e300, -4e300]),
        ("hyperplane:normal=[3,3],offset=6", [1e300, 1e300], [1, 1]),
        ("monotone", [1.7e308, 1.5e308], [1.6e308, 1.6e308]),
        ("group:p=2,radius=2", [[1.7e308, 1.7e308]] * 2, [[1, 1]] * 2),
        ("schatten:p=1,radius=2", [[1.7e308, 1.7e308]] * 2, [[1, 1]] * 2),
    ],
)
def test_projection_matches_known_result(name, y, x):
    np.testing.assert_allclose(parse_set(name).project(y), x, rtol=1e-14, atol=1e-15)


def test_group_ball_resolves_nearly_equal_norms_of_far_input():
    constraint_set = parse_set("group:p=1")
    y = np.array([[1e16, 1e8], [1e16, 0], [1, 1]])
    np.testing.assert_allclose(
        constraint_set.project(y), compute_reference_x(constraint_set, y), rtol=1e-14
    )


@pytest.mark.parametrize("seed", range(3))
def test_near_ties_are_resolved_independently_per_row(seed):
    rng = np.random.default_rng(seed)
    y = 1e15 * rng.choice([-1, 1, 0.5], (6, 11)) * np.array([[1, 1, 1e-15, 1, 0, 1]]).T
    y[3, 0] = 3e15  # This row has no near tie.
    constraint_set = parse_set("ball:p=1").replace(center=rng.standard_normal(11) / 20)
    for row, x in zip(y, constraint_set.project(y), strict=True):
        assert compute_max_norm(x - compute_reference_x(constraint_set, row)) <= 1e-14
        assert x.tobytes() == constraint_set.project(row).tobytes()


@pytest.mark.parametrize("kept_count", [1, 7.5, 40, 59.9, 60])
@pytest.mark.parametrize("kind", ["Gaussian", "Cauchy", "tied", "geometric", "far"])
def test_capped_simplex_search_finds_threshold(kind, kept_count):
    rng = np.random.default_rng(2)
    y = {
        "Gaussian": rng.standard_normal(60),
        "Cauchy": rng.standard_cauchy(60),
        "tied": rng.integers(-3, 3, 60) / 8,
        "geometric": (-1e5) ** np.arange(-30.0, 30),
        "far": 1e16 + 2 * rng.integers(0, 9, 60),
    }[kind]
    constraint_set = parse_set("simplex:cap=0.25").replace(total=kept_count / 4)
    assert (
        compute_max_norm(constraint_set.project(y) - compute_reference_x(constraint_set, y))
        <= 1e-14 / 4
    )


@pytest.mark.parametrize("cap", [None, 1e-3])
def test_long_simplex_projection_sums_to_total(cap):
    y = np.append(1e-9 * np.random.default_rng(0).random(20_000), 0.9) + 3
    constraint_set = parse_set("simplex").replace(cap=cap)
    x = constraint_set.project(y)
    assert abs(sum(map(Fraction, x)) - 1) <= 1e-14
    assert compute_max_norm(x - compute_reference_x(constraint_set, y)) <= 1e-14 * x.max()


@pytest.mark.parametrize("name", ["schatten:p=1,radius=9", "schatten:p=inf", "psd"])
def test_large_matrix_matches_known_decomposition(name):
    basis = hadamard(256) / 16
    constraint_set = parse_set(name)
    values = np.random.default_rng(0).integers(-20, 20, 256) / 4
    x_values = (
        np.maximum(values, 0)
        if name == "psd"
        else certify.project(values, constraint_set.p, constraint_set.radius)
    )
    y, expected = ((basis * s) @ basis for s in (values, x_values))
    assert np.linalg.norm(constraint_set.project(y) - expected) <= 1e-14 * np.linalg.norm(y)
