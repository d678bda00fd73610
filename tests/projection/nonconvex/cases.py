"""Seeded problems with 0 < p < 1, most of them from regimes that are hard for a solver."""

import math
from typing import NamedTuple

import numpy as np

EXPONENTS = (0.01, 0.03, 0.1, 0.25, 0.45, 0.5, 0.55, 0.6, 2 / 3, 0.75, 0.9, 0.99, 1 - 1e-9)


class Case(NamedTuple):
    y: np.ndarray
    p: float
    radius: float


def _make_case_with_budget(y, p, fraction):
    """Return the case whose radius^p is this `fraction` of Σ y^p."""
    log_radius = (np.logaddexp.reduce(p * np.log(y[y > 0])) + math.log(fraction)) / p
    return Case(y, p, math.exp(min(max(log_radius, -700), 700)))


def _draw_budget_fraction(rng, d):
    """Draw a fraction of Σ y^p between half an average entry's and all of it."""
    return rng.uniform(0.5 / d, 1)


def draw_gaussian(rng, d, p):
    return _make_case_with_budget(np.abs(rng.normal(size=d)), p, _draw_budget_fraction(rng, d))


def draw_heavy_tailed(rng, d, p):
    return _make_case_with_budget(np.abs(rng.standard_cauchy(d)) ** 2, p, rng.uniform(0.4, 1))


def draw_tied(rng, d, p):
    y = rng.integers(0, rng.integers(2, 5), d).astype(float)
    y[:2] = 1
    return _make_case_with_budget(y, p, _draw_budget_fraction(rng, d) * rng.choice([1, 1 - p]))


def draw_nearly_tied(rng, d, p):
    y = 1 + rng.normal(size=d) * 10 ** rng.uniform(-16, -1)
    return _make_case_with_budget(y, p, _draw_budget_fraction(rng, d) * rng.choice([1, 1 - p]))


def draw_barely_outside(rng, d, p):
    return _make_case_with_budget(np.abs(rng.normal(size=d)), p, 1 - 10 ** rng.uniform(-16, -2))


def draw_barely_outside_without_tail(rng, d, p):
    """The largest entries alone are within rounding of the sphere, or not much farther."""
    y = np.sort(np.abs(rng.normal(size=d)))
    offset = rng.choice([-1, 1]) * 10 ** rng.uniform(-17, -3)
    return Case(y, p, _make_case_with_budget(y[rng.integers(1, d) :], p, 1 + offset).radius)


def draw_far(rng, d, p):
    """y is up to 1e17 radii out, and its entries differ by about a radius."""
    height = rng.choice([10 ** rng.uniform(0, 17), rng.uniform(0.02, 1) / (1 - p)])
    return Case(height + rng.uniform(size=d) * rng.choice([0, 0.1, 1]), p, 1.0)


def draw_at_fold(rng, d, p):
    """Two entries, tied or nearly, are close to where their two roots meet."""
    y = np.append([1.0, 1 - rng.choice([0, 10 ** rng.uniform(-16, -2)])], rng.uniform(size=d - 2))
    y[2:] *= rng.choice([0, 0.5])
    offset = rng.choice([-1, 1]) * 10 ** rng.uniform(-16, -1)
    return Case(y, p, (1 - p) / (2 - p) * 2 ** (1 / p) * (1 + offset))


def draw_extreme_scale(rng, d, p):
    y, _, radius = draw_gaussian(rng, d, p)
    ends = (y.max(), y.min(), radius)
    scale = rng.choice([1e300 / max(*ends, 1), 1e-300 / min(*ends, 1)])
    return Case(y * scale, p, radius * scale)


def draw_wide_range(rng, d, p):
    y = 10 ** (rng.uniform(-1, 1, d) * rng.choice([5, 30, 300]))
    support = np.sort(y)[rng.integers(d) :]
    support[0] *= rng.uniform(0.01, 1) ** (1 / p) if len(support) > 1 else rng.uniform(0.5, 1)
    return Case(y, p, _make_case_with_budget(support, p, 1).radius)


FAMILIES = (
    draw_gaussian,
    draw_heavy_tailed,
    draw_tied,
    draw_nearly_tied,
    draw_barely_outside,
    draw_barely_outside_without_tail,
    draw_far,
    draw_at_fold,
    draw_extreme_scale,
    draw_wide_range,
)


def make_case(seed):
    """Draw from the families in turn, shuffled and signed. d ≤ 8, or 50 in one round of twenty."""
    rng = np.random.default_rng(seed)
    round_index, family_index = divmod(seed, len(FAMILIES))
    d = rng.integers(9, 51) if round_index % 20 == 19 else rng.integers(2, 9)
    p = float(rng.choice(EXPONENTS)) if rng.random() < 0.7 else rng.uniform(0.01, 1)
    y, p, radius = FAMILIES[family_index](rng, int(d), p)
    return Case(rng.permutation(y) * rng.choice([-1, 1], len(y)), p, float(radius))
