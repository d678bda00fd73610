"""Seeded hard inputs, and the projector's documented accuracy as ratios that must not exceed 1."""

import math
from dataclasses import dataclass

import mpmath
import numpy as np

import certify
import lpref

EXPONENTS = (
    *(1.0, 1 + 2.0**-52, 1 + 1e-12, 1 + 1e-9, 1 + 1e-5, 1.01, 1.1, 1.37, 1.5, 2 - 1e-9, 2.0),
    *(2 + 1e-9, 2.5, 3.0, 4.0, 10.0, 100.0, 1e4, 1e7, 1e12, 1e16, 1e25, 1e300, math.inf),
)

# Each returns n magnitudes of at most about 1.
DISTRIBUTIONS = {
    "gaussian": lambda rng, n: np.abs(rng.standard_normal(n)) / 4,
    "heavy": lambda rng, n: np.abs(rng.standard_cauchy(n)) / 1e4,
    "spread": lambda rng, n: 10 ** rng.uniform(-30, 0, n),
    "nearly equal": lambda rng, n: 1 - rng.integers(0, 50, n) * 2.0 ** rng.integers(-53, -20),
    "spike": lambda rng, n: np.append(1, rng.uniform(0.9, 1, n - 1) * 10 ** rng.uniform(-2, 0)),
    "with zeros": lambda rng, n: np.append(1, rng.integers(0, 3, n - 1) / 3),
}

# Each returns the radius as a fraction of the norm.
RADIUS_REGIMES = {
    "ordinary": lambda rng: rng.uniform(0.001, 0.99),
    "far": lambda rng: mpmath.mpf(10) ** rng.uniform(-20, -3),
    "remote": lambda rng: mpmath.mpf(10) ** rng.uniform(-630, -20),
    "near": lambda rng: 1 - mpmath.mpf(10) ** rng.uniform(-13, -2),
    "on the sphere": lambda rng: 1 + mpmath.mpf(2) ** -52 * rng.uniform(-30, 4),
}


@dataclass
class Case:
    """The vector np.repeat(values, counts). Repeats make rounding errors add up, never cancel."""

    values: np.ndarray
    counts: np.ndarray
    p: float
    radius: float


def compute_norm(values, counts, p):
    """Return the l_p norm of np.repeat(values, counts) in mpmath, without overflow."""
    magnitudes = [abs(mpmath.mpf(value)) for value in np.asarray(values).tolist()]
    largest = max(magnitudes)
    if p > 1e24 or largest == 0:
        return largest
    terms = (
        int(n) * (magnitude / largest) ** p for magnitude, n in zip(magnitudes, counts, strict=True)
    )
    return largest * mpmath.fsum(terms) ** (1 / mpmath.mpf(p))


def draw_case(rng, p, distribution, regime, d=None, dtype=np.float64):
    """Draw a case of up to 12 distinct entries, repeated to a length of about `d` if given."""
    n = int(rng.integers(1 if d is None else 2, 13))
    info = np.finfo(dtype)
    min_exponent = info.minexp - info.nmant + 20
    max_exponent = info.maxexp - 1
    exponent = rng.choice(
        [0, 0, rng.integers(min_exponent, max_exponent), min_exponent, max_exponent]
    )
    values = np.ldexp(np.minimum(DISTRIBUTIONS[distribution](rng, n), 1.9), exponent)
    if distribution == "spread" and rng.random() < 0.3:
        values = np.ldexp(rng.uniform(1, 2, n), rng.integers(min_exponent - 20, max_exponent, n))
    values = (values * rng.choice([-1, 1], n)).astype(dtype)
    counts = np.ones(n, dtype=int)
    if d is not None:
        counts[1:] += rng.multinomial(d - n, rng.dirichlet(np.full(n - 1, 0.3)))
    with mpmath.workdps(40):
        radius = float(compute_norm(values, counts, p) * RADIUS_REGIMES[regime](rng))
    return Case(values, counts, p, min(max(radius, 5e-324), 1.7e308))


def compute_error_ratios(case, solve=certify.solve):
    """Return the errors of `solve` in x, feasibility and log λ, each divided by its tolerance."""
    values = case.values
    counts = case.counts
    p = case.p
    radius = case.radius
    y = np.repeat(values, counts)
    actual = solve(y, p, radius)
    x = actual.x[np.cumsum(counts) - 1]
    expected = lpref.project(values.tolist(), p, radius, digits=22, counts=counts.tolist())
    if not np.isfinite(x).all() or (expected.inside and actual.x.tobytes() != y.tobytes()):
        return {"x": math.inf}
    tolerance = 1e-14 if y.dtype == np.float64 else 5e-7
    info = np.finfo(y.dtype)
    smallest = float(info.smallest_subnormal)
    with mpmath.workdps(40):
        kappa = 1 / (p - 1) if 1 < p < 2 else 1
        scale = min(mpmath.mpf(float(abs(values).max())), kappa * max(map(abs, expected.x)))
        error = max(abs(float(a) - b) for a, b in zip(x, expected.x, strict=True))
        spread = float(abs(actual.x - np.repeat(x, counts)).max())
        overshoot = compute_norm(x, counts, p) - radius
        result = {
            "x": (error + spread) / (tolerance * scale + smallest),
            "feasibility": overshoot / (mpmath.mpf(radius) * tolerance + len(y) * smallest),
        }
        excess = compute_norm(values, counts, p) / radius - 1
        if expected.multiplier and excess > 1e-13:
            expected_log = mpmath.log(expected.multiplier)
            condition = 1 + abs(expected_log) + abs(math.log(radius)) + 1 / excess
            if abs(expected_log) < 1e308:
                result["multiplier"] = abs(actual.log_multiplier - expected_log) / (
                    1e-13 * condition
                )
    return {name: float(ratio) for name, ratio in result.items()}
