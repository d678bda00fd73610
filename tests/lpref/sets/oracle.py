"""Every set again, by other methods: bisection, the min-max formula, and mpmath's decompositions.

Smooth balls go through python-flint. Only the magnitudes for 0 < p < 1 come from lpref, whose own
tests confirm them.
"""

from math import inf

import flint
import numpy as np
from mpmath import mp

import lpref
from tests.lpref import oracle


def solve_operator(description, y, step=None, bits=600):
    """Return the projection or prox as mpf, accurate to a third of `bits` of the largest input."""
    with mp.workprec(bits), flint.ctx.workprec(bits):
        parameters = {k: to_mpf(v) for k, v in description.items() if k != "kind"}
        if step is not None:
            parameters["step"] = to_mpf(step)
        return np.array(SOLVERS[description["kind"]](to_mpf(y), **parameters))


def to_mpf(values):
    return np.frompyfunc(mp.mpf, 1, 1)(np.array(values, float))


def bisect_decreasing(function, low, high):
    for _ in range(mp.prec // 2):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) > 0 else (low, middle)
    return high


def compute_norm(v):
    return mp.sqrt(mp.fsum(v * v))


def solve_magnitudes(a, p, radius=1, step=None, weights=1):
    """Project the magnitudes `a` onto the weighted l_p ball; with `step`, return their prox."""
    w = weights + 0 * a
    if step is not None:
        return a - solve_magnitudes(a, mp.inf if p == 1 else 1 / (1 - 1 / p), step, weights=1 / w)
    if p == inf or radius == 0:
        return np.minimum(a, radius / w)
    if p == 0:
        return a * (np.argsort(np.argsort(-a, kind="stable")) < radius)
    if mp.fsum((w * a / radius) ** p) <= 1:
        return a
    if p < 1:
        return np.array(lpref.project(a, p, radius, digits=mp.dps // 3).x)
    if p == 1:
        threshold = bisect_decreasing(
            lambda t: w @ np.maximum(a - t * w, 0) - radius, 0, max(a / w)
        )
        return np.maximum(a - threshold * w, 0)
    unit, scales = ([oracle.to_arb(v) for v in values] for values in (a / radius, w))
    enclosures = oracle.enclose_smooth_magnitudes(unit, [1] * len(a), oracle.to_arb(p), scales)
    return radius * np.array([mp.ldexp(*map(int, x.mid().man_exp())) for x in enclosures])


def solve_ball(y, center=0, **norm):
    return center + np.where(y < center, -1, 1) * solve_magnitudes(abs(y - center), **norm)


def project_simplex(y, total=1, cap=inf):
    def point_at(t):
        return np.minimum(np.maximum(y - t, 0), cap)

    finite_entries = y[y > -inf]
    return point_at(
        bisect_decreasing(
            lambda t: sum(point_at(t)) - total, min(finite_entries) - total, max(finite_entries)
        )
    )


def project_sphere(y, p, radius=1):
    if p == 1:
        return np.where(y < 0, -1, 1) * project_simplex(abs(y), radius)
    return radius * (y / compute_norm(y) if any(y) else np.eye(len(y))[0])


def project_hyperplane(y, normal, offset):
    """Solve the optimality conditions as one linear system."""
    n, scale = list(normal + 0 * y), max(abs(normal + 0 * y))
    system = [[*row, v / scale] for row, v in zip(np.eye(len(y)).tolist(), n, strict=True)]
    return list(mp.lu_solve([*system, [*(v / scale for v in n), 0]], [*y, offset / scale]))[:-1]


def project_halfspace(y, normal, offset):
    return y if mp.fsum(normal * y) <= offset else project_hyperplane(y, normal, offset)


def project_soc(y):
    """Clip the two eigenvalues of `y` in the Jordan algebra of the cone."""
    tail_norm = compute_norm(y[1:])
    rays = (np.array([1, *(sign * y[1:] / (tail_norm or 1))]) / 2 for sign in (1, -1))
    return sum(
        ray * max(y[0] + sign * tail_norm, 0) for sign, ray in zip((1, -1), rays, strict=True)
    )


def project_monotone(y, lower=-inf, upper=inf):
    def compute_mean(j, k):
        return mp.fsum(y[j : k + 1]) / (k + 1 - j)

    d = len(y)
    x = [max(min(compute_mean(j, k) for k in range(i, d)) for j in range(i + 1)) for i in range(d)]
    return np.minimum(np.maximum(x, lower), upper)


def solve_group(y, **norm):
    a = np.array([compute_norm(row) for row in y])
    return [row * s / (v or 1) for row, s, v in zip(y, solve_magnitudes(a, **norm), a, strict=True)]


def solve_schatten(y, **norm):
    u, s, v = mp.svd_r(mp.matrix(y.tolist()))
    return (u * mp.diag(list(solve_magnitudes(np.array(list(s)), **norm))) * v).tolist()


def project_psd(y):
    values, q = mp.eigsy(mp.matrix(((y + y.T) / 2).tolist()))
    return (q * mp.diag([max(value, 0) for value in values]) * q.T).tolist()


SOLVERS = {
    "ball": solve_ball,
    "sphere": project_sphere,
    "simplex": project_simplex,
    "hyperplane": project_hyperplane,
    "halfspace": project_halfspace,
    "soc": project_soc,
    "monotone": project_monotone,
    "group": solve_group,
    "schatten": solve_schatten,
    "psd": project_psd,
    "box": lambda y, lower, upper: np.minimum(np.maximum(y, lower), upper),
    "orthant": lambda y: (y + abs(y)) / 2,
}
