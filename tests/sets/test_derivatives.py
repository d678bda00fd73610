"""Derivatives against differences of the reference, and at the points where none exists."""

import math
from fractions import Fraction

import numpy as np
import pytest

import certify
from certify.sets import parse_set
from lpref.sets import from_json
from tests.sets.samples import ALL_SET_NAMES, NORM_BALL_NAMES, get_input_shape, make_inputs

DIFFERENCE_STEP = Fraction(1, 2**70)
CASES = [*((name, None) for name in ALL_SET_NAMES), *((name, 0.7) for name in NORM_BALL_NAMES)]
each_case = pytest.mark.parametrize(("name", "step"), CASES)
to_fractions = np.frompyfunc(Fraction, 1, 1)


def compute_reference_difference(
    constraint_set, y, v, step=None, size_tangent=0, center_tangent=None
):
    """Return the reference's difference quotient from above, in exact arithmetic."""

    def solve_perturbed(h):
        form = constraint_set.to_json()
        if center_tangent is not None:
            form["center"] = list(
                to_fractions(constraint_set.center) + h * to_fractions(center_tangent)
            )
        if size_tangent and step is None:
            form[constraint_set.size_parameter_name] = (
                Fraction(form[constraint_set.size_parameter_name]) + h * size_tangent
            )
        reference_set = from_json(form)
        point = (to_fractions(y) + h * to_fractions(v)).tolist()
        nearest = (
            reference_set.project(point, 40)
            if step is None
            else reference_set.prox(point, Fraction(step) + h * size_tangent, 40)
        )
        return np.array(nearest.x)

    return np.array((solve_perturbed(DIFFERENCE_STEP) - solve_perturbed(0)) * 2**70, float)


def compute_jacobian(constraint_set, y, **options):
    basis = np.eye(y.size).reshape(y.size, *y.shape)
    solution = constraint_set.solve(np.broadcast_to(y, basis.shape), **options)
    return solution.jvp(basis).reshape(y.size, -1)


@each_case
def test_jvp_matches_reference(name, step):
    constraint_set = parse_set(name)
    generator = np.random.default_rng(2)
    size_tangent = int(
        constraint_set.size_parameter_name is not None and getattr(constraint_set, "p", 1) != 0
    )
    for y in make_inputs(constraint_set)[:3]:
        v = generator.standard_normal(y.shape)
        center_tangent = generator.standard_normal(y.shape) if "center" in name else None
        actual = constraint_set.solve(y, step=step).jvp(
            v, level=size_tangent, center=center_tangent
        )
        expected = compute_reference_difference(
            constraint_set, y, v, step, size_tangent, center_tangent
        )
        np.testing.assert_allclose(actual, expected, atol=1e-12)


@each_case
def test_jacobians_are_finite_and_symmetric_at_zeros_ties_and_the_boundary(name, step):
    constraint_set = parse_set(name)
    points = make_inputs(constraint_set)
    for y in [*points, *constraint_set.project(points), 1e300 * points[3], 1e-300 * points[0]]:
        matrix = compute_jacobian(constraint_set, y, step=step)
        solution = constraint_set.solve(y, step=step)
        assert np.isfinite([*matrix.flat, *solution.jvp(level=1).flat]).all()
        tolerance = 1e-7 * max(1, np.abs(matrix).max())
        np.testing.assert_allclose(matrix, matrix.T, atol=tolerance)
        assert solution.divergence == pytest.approx(np.trace(matrix), abs=tolerance)
        if constraint_set.is_convex:
            assert np.abs(np.linalg.eigvalsh(matrix) - 0.5).max() <= 0.5 + 1e-12


@pytest.mark.parametrize(
    ("name", "y"),
    [
        *[(f"ball:p={p}", [2, 0, -2, 0.5]) for p in (0.6, 1, 2, 3, 1e4)],
        ("ball:p=1.2", [2, 0, 1e-9]),
        ("ball:p=2,weights=[1,3,2]", [2, 0, 1]),
        ("ball:p=0,radius=1", [2, 0, 0]),
        *[(f"group:p={p}", [[3, 4], [0, 0], [5, 0]]) for p in (1, 2, 3)],
        *[(f"schatten:p={p}", [[2, 0, 0], [0, 2, 0]]) for p in (1, 1.5, 3, "inf")],
        *[(f"schatten:p={p}", [[1, 2], [2, 4], [3, 6]]) for p in (0, 1, 2, 3)],
        ("psd", [[1, 0, 0], [0, 1, 0], [0, 0, -1]]),
        ("monotone", [3, 3, 1, 5]),
    ],
)
def test_jvp_matches_reference_at_zeros_ties_and_repeated_values(name, y):
    constraint_set = parse_set(name)
    y = np.array(y, float)
    if name == "ball:p=0.6":  # Below p = 1, a tie for the largest entry is a discontinuity.
        y[0] += 0.5
    v = np.random.default_rng(3).standard_normal(y.shape)
    np.testing.assert_allclose(
        constraint_set.solve(y).jvp(v),
        compute_reference_difference(constraint_set, y, v),
        atol=1e-9,
    )


@pytest.mark.parametrize("p", [0.6, 1.1, 1.5, 4, 15, 50])
@pytest.mark.parametrize("excess", [1e-13, 1e-6, 0.01, 0.03, 1e6])
def test_jvp_is_accurate_at_every_distance(p, excess):
    y = np.array([1, -0.9, 0.4, 0.2])
    v = np.array([0.3, 1, -2, 0.5])
    y *= (1 + excess) / np.linalg.norm(y, p)
    expected = compute_reference_difference(parse_set(f"ball:p={p}"), y, v, size_tangent=1)
    np.testing.assert_allclose(certify.solve(y, p).jvp(v, level=1), expected, atol=1e-11)


@pytest.mark.parametrize("name", [name for name in ALL_SET_NAMES if "=0," not in name])
def test_size_derivative_at_zero_is_from_above(name):
    constraint_set = parse_set(name)
    if constraint_set.size_parameter_name in ("radius", "total"):
        y = make_inputs(constraint_set)[0]
        constraint_set = constraint_set.replace(**{constraint_set.size_parameter_name: 0})
        expected = compute_reference_difference(constraint_set, y, y * 0, size_tangent=1)
        np.testing.assert_allclose(
            constraint_set.solve(y).jvp(y[::-1], level=1), expected, atol=1e-11
        )


@pytest.mark.parametrize("p", [0.6, 1, 1.5, 2, math.inf])
def test_jvp_on_boundary_is_from_inside(p):
    solution = certify.solve([1.0, 0.0], p)
    assert solution.jvp([2, 3], level=1).tolist() == [2, 3]
    assert solution.divergence == 2


@pytest.mark.parametrize(
    "name", ["ball:p=1.5", "ball:p=2", "ball:p=2,center=0.3", "group:p=1", "schatten:p=1.5", "psd"]
)
def test_complex_derivatives_match_differences(name):
    constraint_set = parse_set(name)
    parts = np.random.default_rng(4).standard_normal((2, *get_input_shape(constraint_set), 2))
    y, v = parts.view(complex)[..., 0]
    solution = constraint_set.solve(y)
    h = 1e-6
    expected = (constraint_set.project(y + h * v) - constraint_set.project(y - h * v)) / (2 * h)
    np.testing.assert_allclose(solution.jvp(v), expected, atol=1e-8)
    basis = np.eye(2 * y.size).view(complex).reshape(-1, *y.shape)
    assert solution.divergence == pytest.approx(
        sum(np.vdot(u, solution.jvp(u)).real for u in basis)
    )


def test_solution_ignores_later_changes_to_y():
    y = np.array([3.0, 4.0])
    solution = certify.solve(y, 2)
    y[:] = 0
    assert solution.divergence == pytest.approx(0.2)


@pytest.mark.parametrize(
    "name", ["simplex", "simplex:cap=0.05", "ball:p=1", "ball:p=2", "ball:p=3"]
)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_jvp_matches_differences_on_long_vectors(name, dtype):
    constraint_set = parse_set(name)
    y, v = np.random.default_rng(5).standard_normal((2, 3, 1003))
    h = 1e-7
    solution = constraint_set.solve(y.astype(dtype))
    expected = (constraint_set.project(y + h * v) - constraint_set.project(y - h * v)) / (2 * h)
    np.testing.assert_allclose(solution.jvp(v), expected, atol=1e-6)
    assert solution.divergence[0] == pytest.approx(
        np.trace(compute_jacobian(constraint_set, y[0])), rel=1e-5
    )
