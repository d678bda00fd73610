"""Properties of the projection, on inputs that Hypothesis draws from the whole float range.

Numbers in brackets are those of Aolaritei, Jordan, Pathak and Ulichney. Each property is evaluated
in mpmath, with only the tolerance that the documented error in x and in log λ implies.
"""

import dataclasses
import math
import sys

import mpmath
import numpy as np
import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

import certify
from tests.projection.hard_cases import Case, compute_error_ratios, compute_norm

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
LARGEST = sys.float_info.max
SMALLEST = 5e-324

FLOATS = st.floats(allow_nan=False, allow_infinity=False)
SCALES = st.builds(math.ldexp, st.floats(1, 2, exclude_max=True), st.integers(-1074, 1023))
SMOOTH_EXPONENTS = st.floats(1.001, 200) | st.floats(1, 2, exclude_min=True) | st.floats(2, 1e30)
CONVEX_EXPONENTS = st.sampled_from([1.0, 2.0, math.inf]) | SMOOTH_EXPONENTS


@st.composite
def draw_vector(draw, d=None):
    """Draw any floats, or floats of one scale, since only those compete for the radius."""
    entries = draw(st.sampled_from([st.floats(-1, 1).map(draw(SCALES).__mul__), FLOATS]))
    return np.array(draw(st.lists(entries, min_size=d or 1, max_size=d or 5)))


@st.composite
def draw_case(draw, exponents):
    """Draw a case with p from `exponents`, and a radius of any scale or up to 1.1 norms."""
    y = draw(draw_vector())
    p = draw(exponents)
    counts = np.ones(len(y), int)
    norm_fractions = st.floats(0, 1.1).map(
        lambda fraction: float(fraction * compute_norm(y, counts, p))
    )
    return Case(y, counts, p, min(max(draw(norm_fractions | SCALES), SMALLEST), LARGEST))


def to_mpmath(vector):
    """Return `vector` as an object array of exact mpmath numbers."""
    return np.array([*map(mpmath.mpf, vector.tolist())])


def compute_tolerance(y, x, p):
    """Return the documented bound on the error of the projection `x` of `y`."""
    kappa = 1 / (p - 1) if 1 < p < 2 else 1
    return 1e-14 * min(max(abs(y)), kappa * (max(abs(x)) + SMALLEST)) + SMALLEST


def solve_outside_ball(case, solve):
    """Return |y|, |x|, the tolerance on x, and bounds on λ; discard `case` if y is not outside."""
    solution = solve(case.values, case.p, case.radius)
    assume(not solution.inside)
    y = abs(to_mpmath(case.values))
    x = abs(to_mpmath(solution.x))
    log = mpmath.mpf(solution.log_multiplier)
    excess = compute_norm(y, case.counts, case.p) / case.radius - 1
    assume(excess > 1e-13)
    tolerance = 1e-13 * (1 + abs(log) + abs(math.log(case.radius)) + 1 / excess)
    return (
        y,
        x,
        compute_tolerance(y, x, case.p),
        mpmath.exp(log - tolerance),
        mpmath.exp(log + tolerance),
    )


@mpmath.workdps(60)
def is_stationary(case, solve=certify.solve):
    """(17): |y_i| = |x_i| + λ|x_i|^(p-1). The right side grows with x_i and λ, so it brackets."""
    y, x, error, min_multiplier, max_multiplier = solve_outside_ball(case, solve)
    low = np.maximum(x - error, 0)
    high = x + error
    power = mpmath.mpf(case.p) - 1
    return all(low + min_multiplier * low**power <= y) and all(
        y <= high + max_multiplier * high**power
    )


@mpmath.workdps(60)
def is_multiplier_dual_norm(case, solve=certify.solve):
    """Return whether λ·radius^(p-1) = ‖y - x‖_q within the tolerances."""
    y, x, error, min_multiplier, max_multiplier = solve_outside_ball(case, solve)
    power = mpmath.mpf(case.p) - 1
    q = 1 + 1 / power if power else math.inf
    scale = mpmath.mpf(case.radius) ** power
    dual = compute_norm(y - x, case.counts, q)
    tolerance = len(y) * error
    return min_multiplier * scale <= dual + tolerance and dual - tolerance <= max_multiplier * scale


@mpmath.workdps(60)
def is_error_monotone_in_noise(case, noise, factor, project=certify.project):
    """Return whether ‖Π(θ + σξ) - θ‖₂ grows from σ = `factor` to 1, for θ in the ball (Lemma 8)."""
    theta = certify.project(case.values, case.p, case.radius) * 0.5
    errors = []
    tolerance = 0
    for sigma in (factor, 1.0):
        exact = to_mpmath(theta) + sigma * to_mpmath(noise[: len(theta)])
        assume(max(abs(exact)) <= LARGEST)
        y = exact.astype(float)
        x = to_mpmath(project(y, case.p, case.radius))
        errors.append(mpmath.norm(x - to_mpmath(theta)))
        # Rounding y moves x no further than y, nor out of the ball.
        tolerance += compute_tolerance(exact, x, case.p) + min(max(abs(exact - y)), 2 * case.radius)
    return errors[0] <= errors[1] + len(theta) * tolerance


@SEEDED
@given(draw_case(SMOOTH_EXPONENTS))
def test_projection_is_stationary(case):
    assert is_stationary(case)


@SEEDED
@given(draw_case(st.just(1.0) | SMOOTH_EXPONENTS))
def test_multiplier_is_dual_norm_of_residual(case):
    assert is_multiplier_dual_norm(case)


@SEEDED
@given(draw_case(CONVEX_EXPONENTS), draw_vector(5), st.floats(0, 1))
def test_error_is_monotone_in_noise_scale(case, noise, factor):
    assert is_error_monotone_in_noise(case, noise, factor)


@SEEDED
@given(draw_case(CONVEX_EXPONENTS))
def test_projection_matches_reference(case):
    assert max(compute_error_ratios(case).values()) <= 1


def assert_refuted(predicate, inputs):
    """Assert that Hypothesis finds a value of the strategy `inputs` that fails `predicate`."""

    @settings(SEEDED, phases=[Phase.generate], max_examples=1000)
    @given(inputs)
    def check_predicate(value):
        assert predicate(value)

    with pytest.raises(AssertionError):
        check_predicate()


@pytest.mark.parametrize("predicate", [is_stationary, is_multiplier_dual_norm])
def test_properties_detect_radius_error_in_ninth_digit(predicate):
    def run_with_fault(y, p, radius):
        x = certify.project(y, p, radius * (1 - 1e-9))
        return dataclasses.replace(certify.solve(y, p, radius), x=x)

    assert_refuted(lambda case: predicate(case, run_with_fault), draw_case(SMOOTH_EXPONENTS))


def test_lemma_8_detects_projector_that_zeroes_large_inputs():
    def run_with_fault(y, p, radius):
        return certify.project(y, p, radius) * (abs(y).max() < 10)

    case = Case(np.zeros(2), np.ones(2, int), 1.5, 1.0)
    # Only noise from 10 to 100 straddles the fault, and the whole float range seldom gives that.
    near = st.tuples(st.floats(-200, 200), st.floats(-200, 200)).map(np.array)
    assert_refuted(lambda noise: is_error_monotone_in_noise(case, noise, 0.1, run_with_fault), near)
