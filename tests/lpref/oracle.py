"""A second proof, in python-flint, by another argument: monotone brackets on λ and on each x_i."""

import math
from fractions import Fraction

from flint import arb, ctx, fmpq


def to_arb(value):
    """Convert an mpf or any rational number to an Arb interval."""
    if hasattr(value, "_mpf_"):
        negative, mantissa, exponent, _ = value._mpf_
        return arb((-int(mantissa) if negative else int(mantissa), int(exponent)))
    return arb(fmpq(*Fraction(value).as_integer_ratio()))


def enclose_coordinate(magnitude, p, multiplier, guess, margin):
    """Enclose the root of x + multiplier·x^(p-1) = magnitude that is near `guess`."""

    def compute_terms(u):
        return u.exp(), multiplier * ((p - 1) * u).exp()

    u = guess.log().mid()
    for _ in range(4):
        x, shrinkage = compute_terms(u)
        u = (u - (x + shrinkage - magnitude) / (x + (p - 1) * shrinkage)).mid()
    assert sum(compute_terms(u - margin)) < magnitude < sum(compute_terms(u + margin))
    return (u - margin).exp().union((u + margin).exp())


def enclose_near_hint(y, p, radius, hint, relative_width):
    """Enclose each |x_i| and λ. `hint` only says where to search, within `relative_width`."""
    p, multiplier = to_arb(p), to_arb(hint.multiplier)
    low, high = (multiplier * (1 - relative_width)).mid(), (multiplier * (1 + relative_width)).mid()
    points = [
        [
            enclose_coordinate(
                to_arb(abs(magnitude)), p, end, abs(to_arb(guess)), relative_width**2
            )
            if magnitude
            else arb(0)
            for magnitude, guess in zip(y, hint.x, strict=True)
        ]
        for end in (low, high)
    ]
    low_norm, high_norm = (
        sum((x / to_arb(radius)) ** p for x in point if x != 0) for point in points
    )
    assert low_norm > 1 > high_norm
    return [a.union(b) for a, b in zip(*points, strict=True)], low.union(high)


def bisect_root(function, low, high, steps):
    """Enclose the root of an increasing `function`; an endpoint moves only on a proved sign."""
    for _ in range(steps):
        middle = ((low + high) / 2).mid()
        value = function(middle)
        if not (value > 0 or value < 0):
            step = (high - low) / 2**steps
            assert function(middle - step) < 0 < function(middle + step)
            return (middle - step).union(middle + step)
        low, high = (low, middle) if value > 0 else (middle, high)
    return low.union(high)


def solve_coordinate(magnitude, p, multiplier):
    """Enclose the root of x + multiplier·x^(p-1) = magnitude for p > 1, without a hint."""
    u = min(magnitude.log().mid(), ((magnitude / multiplier).log() / (p - 1)).mid())
    margin = arb(2) ** (-ctx.prec // 2)
    for _ in range(ctx.prec):
        x, shrinkage = u.exp(), multiplier * ((p - 1) * u).exp()
        step = ((x + shrinkage) / magnitude).log() * (x + shrinkage) / (x + (p - 1) * shrinkage)
        u = (u - step).mid()
        if step < margin:
            break
    return enclose_coordinate(magnitude, p, multiplier, u.exp(), margin)


def enclose_smooth_magnitudes(a, counts, p, weights=None):
    """Enclose |x| for `a` outside ‖weights·x‖_p ≤ 1, by bisection on log λ."""
    weights = weights or [arb(1)] * len(a)

    def compute_point(t):
        pairs = zip(a, weights, strict=True)
        return [solve_coordinate(v, p, t.exp() * w**p) if v != 0 else v for v, w in pairs]

    def compute_slack(t):
        terms = zip(compute_point(t), weights, counts, strict=True)
        return 1 - sum((x * w) ** p * n for x, w, n in terms if x != 0)

    low, high = arb(-4000), arb(4000)
    assert compute_slack(low) < 0 < compute_slack(high)
    t = bisect_root(compute_slack, low, high, ctx.prec // 3)
    return [
        u.union(v) for u, v in zip(compute_point(t.lower()), compute_point(t.upper()), strict=True)
    ]


def find_stationary_magnitudes(a, counts, p, hint):
    """Find the stationary point on the sphere near `hint` for p < 1, by Newton's method."""
    x = {i: value for i, value in enumerate(hint) if value != 0}
    pivot = max(x, key=lambda i: (1 - x[i] / a[i]).mid())
    multiplier = (a[pivot] - x[pivot]) * x[pivot] ** (1 - p)
    for _ in range(8):
        normal = {i: v ** (p - 1) for i, v in x.items()}
        slope = {i: 1 + multiplier * (p - 1) * normal[i] / v for i, v in x.items()}
        residual = {i: a[i] - v - multiplier * normal[i] for i, v in x.items()}
        excess = (sum(counts[i] * v**p for i, v in x.items()) - 1) / p
        change = excess + sum(counts[i] * normal[i] * residual[i] / slope[i] for i in x)
        change /= sum(counts[i] * normal[i] ** 2 / slope[i] for i in x)
        x = {i: (v + (residual[i] - change * normal[i]) / slope[i]).mid() for i, v in x.items()}
        multiplier = (multiplier + change).mid()
    return [x.get(i, arb(0)) for i in range(len(a))]


def enclose_case_magnitudes(case, actual):
    """Enclose |x| of a golden `case`. For 0 < p < 1, show only that `actual` is stationary."""
    a, counts = [abs(Fraction(v)) for v in case.y], case.counts or [1] * len(case.y)
    p, radius, runs = case.p, Fraction(case.radius), list(zip(a, counts, strict=True))
    if p == math.inf or radius == 0:
        return [to_arb(min(v, radius)) for v in a]
    if p == 0:
        preceding_counts = [
            sum(n for j, (w, n) in enumerate(runs) if (w, i) > (v, j)) for i, v in enumerate(a)
        ]
        return [to_arb(v if n < radius else 0) for v, n in zip(a, preceding_counts, strict=True)]
    if p == 1:
        supports = [[(w, n) for w, n in runs if w >= v] for v in a]
        threshold = max(
            (sum(w * n for w, n in s) - radius) / sum(n for _, n in s) for s in supports
        )
        return [to_arb(max(v - max(threshold, 0), 0)) for v in a]
    p, scale, unit = to_arb(p), to_arb(radius), [to_arb(v / radius) for v in a]
    if not sum((v**p * n for v, n in zip(unit, counts, strict=True) if v != 0), arb(0)) > 1:
        return [to_arb(v) for v in a]
    if p > 1:
        return [x * scale for x in enclose_smooth_magnitudes(unit, counts, p)]
    return [
        x * scale
        for x in find_stationary_magnitudes(unit, counts, p, [abs(x) / scale for x in actual])
    ]


def is_case_confirmed(case):
    """Return whether each entry of the answer of `case` is within 1e-30·‖exact‖∞ of flint's."""
    log2_distance = math.log2(max(*map(abs, case.y), case.radius) / 2 + 1e-323) - math.log2(
        case.radius or 1
    )
    with ctx.workprec(3 * (170 + max(0, int(log2_distance)))):
        actual = [to_arb(x) for x in case.x]
        magnitudes = enclose_case_magnitudes(case, actual)
        allowed_error = max(magnitude.lower() for magnitude in magnitudes) / 10**30
        terms = zip(actual, magnitudes, case.y, strict=True)
        return all(
            abs(x - (magnitude if v > 0 else -magnitude)) <= allowed_error
            for x, magnitude, v in terms
        )
