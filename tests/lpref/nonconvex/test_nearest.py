"""The reference for 0 < p < 1, against closed forms, a brute force and FLINT."""

from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest

import lpref
from tests.projection.nonconvex.brute_force import compute_distance_bracket, make_small_problem


def to_fraction(number):
    sign, mantissa, exponent, _ = number._mpf_
    return (-1) ** sign * int(mantissa) * Fraction(2) ** exponent


def assert_near(point, expected, bound):
    for actual, value in zip(point, expected, strict=True):
        assert abs(to_fraction(actual) - value) <= to_fraction(bound)


@pytest.mark.parametrize(
    ("y", "x"),
    [
        ([2, 1], [1, 0]),
        (["1.5", 1], [1, 0]),  # The first entry is exactly on its threshold.
        (["3/8", "3/8"], ["1/4", "1/4"]),  # So are both here.
        ([1, "0.3"], [1, 0]),  # The first entry alone is exactly on the sphere.
        (["1/4", "-1/4", "0.01"], ["1/4", "-1/4", 0]),
        (["1/3", "1/3", "1/3"], ["1/4", "1/4", 0]),  # All three at the fold is stationary too.
        (["13/16", "-13/16"], ["9/16", "-1/16"]),  # The second is on its small root.
        (["3/4", "3/4"], ["1/4", "1/4"]),  # Three stationary points meet.
    ],
)
def test_project_matches_closed_forms_at_p_one_half(y, x):
    result = lpref.project([Fraction(value) for value in y], 0.5, digits=30)
    assert_near(result.x, map(Fraction, x), result.error_bound)
    assert [value == 0 for value in result.x] == [value == 0 for value in x]
    assert result.error_bound < 1e-30
    assert not result.ties


def test_nearest_point_may_use_small_root():
    x = lpref.project([0.8, 0.3], 0.5).x
    assert [float(value) for value in x] == pytest.approx([0.75788797, 0.01675274], abs=5e-9)


def test_nearly_equal_roots_are_resolved():
    half_gap = Fraction(1, 10**15)
    result = lpref.project([Fraction(3, 4) + half_gap**2] * 2, 0.5, digits=25)
    roots = [Fraction(1, 2) + half_gap, Fraction(1, 2) - half_gap]
    assert_near(result.x, [root**2 for root in roots], result.error_bound)


def test_exact_tie_is_reported_with_smaller_support_first():
    result = lpref.project([30.5] * 6, 0.5, 400)
    assert_near(result.x, [25] * 4 + [0] * 2, result.error_bound)
    (tie,) = result.ties
    assert_near(tie, [16] * 5 + [0], result.error_bound)


@pytest.mark.parametrize(("side", "support"), [(1, 4), (-1, 5)])
def test_near_tie_is_reported_until_digits_resolve_it(side, support):
    y = [Fraction(61, 2) + Fraction(side, 10**60)] * 6
    assert len(lpref.project(y, 0.5, 400, digits=10).ties) == 1
    result = lpref.project(y, 0.5, 400, digits=60)
    assert (np.count_nonzero(result.x), result.ties) == (support, [])


def test_counts_match_repeated_entries():
    y, counts = [0.02, 0.05, 0.03], [4, 2, 3]
    for p in (0.3, 0.5, 0.7):
        runs = lpref.project(y, p, 0.6, counts=counts, digits=20)
        entries = lpref.project(np.repeat(y, counts), p, 0.6, digits=20)
        assert np.repeat(runs.x, runs.counts).tolist() == entries.x


def test_project_accepts_large_counts():
    k = 10**12  # k entries on their threshold, 2/3 of y, fill the ball exactly.
    result = lpref.project([Fraction(3, 2)], 0.5, k**2, counts=[3 * k], digits=20)
    assert result.counts == [k, 2 * k]
    assert_near(result.x, [1, 0], result.error_bound)


def test_distance_is_inside_brute_force_bracket():
    for seed in range(200, 260):
        y, p = make_small_problem(seed)
        x = np.array(lpref.project(y, p, digits=17).x, dtype=float)
        low, high = compute_distance_bracket(y, p)
        assert low <= np.sum((x - y) ** 2) <= high, seed


def to_arb(number):
    return flint.arb(flint.fmpq(*to_fraction(mpmath.mp.convert(number)).as_integer_ratio()))


def run_krawczyk_test(y, p, x, multiplier, radius):
    """Enclose a stationary point in FLINT; return whether it is within `radius` of `x`, and λ."""

    def evaluate_system(point):
        *x, multiplier = point
        residual = [
            v + multiplier * v ** (p - 1) - magnitude for v, magnitude in zip(x, y, strict=True)
        ]
        jacobian = flint.arb_mat(len(point), len(point))
        for i, v in enumerate(x):
            jacobian[i, i] = 1 + multiplier * (p - 1) * v ** (p - 2)
            jacobian[i, len(x)], jacobian[len(x), i] = v ** (p - 1), p * v ** (p - 1)
        return flint.arb_mat([[r] for r in [*residual, sum(v**p for v in x) - 1]]), jacobian

    def apply_krawczyk_operator(centre, box):
        residual, jacobian = evaluate_system(centre)
        inverse = jacobian.mid().inv().mid()
        offset = flint.arb_mat([[b - c] for b, c in zip(box, centre, strict=True)])
        contraction = inverse * evaluate_system(box)[1]
        for i in range(len(box)):
            contraction[i, i] -= 1
        correction = inverse * residual + contraction * offset
        return [c - m for c, m in zip(centre, correction.entries(), strict=True)]

    centre = [*x, multiplier]
    for _ in range(3):
        centre = [value.mid() for value in apply_krawczyk_operator(centre, centre)]
    box = [value * flint.arb(1, 1e-120) for value in centre]
    image = apply_krawczyk_operator(centre, box)
    assert all(outer.contains_interior(inner) for outer, inner in zip(box, image, strict=True))
    return all(abs(root - value) <= radius for root, value in zip(box, x, strict=False)), box[-1]


@pytest.mark.parametrize("seed", range(12))
def test_flint_confirms_enclosures(seed, monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", 600)
    rng = np.random.default_rng(seed)
    y, p = rng.uniform(0.2, 1, 50 if seed == 0 else 6), rng.uniform(0.2, 0.95)
    y /= (0.7 * np.sum(y**p)) ** (1 / p)
    result = lpref.project(y, p)
    support = np.flatnonzero(result.x)
    magnitudes, x = [to_arb(y[i]) for i in support], [to_arb(result.x[i]) for i in support]
    guess, bound = to_arb(result.multiplier), to_arb(result.error_bound)

    confirmed, multiplier = run_krawczyk_test(magnitudes, to_arb(p), x, guess, bound)
    assert confirmed
    assert to_arb(result.multiplier_bounds[0]) < multiplier < to_arb(result.multiplier_bounds[1])
    x[0] += 3 * bound
    assert not run_krawczyk_test(magnitudes, to_arb(p), x, guess, bound)[0]
