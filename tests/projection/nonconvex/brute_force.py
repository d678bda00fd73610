"""Brackets on the squared distance to the unit ball that assume nothing about the nearest point."""

import numpy as np


def compute_distance_bracket(y, p, steps=500):
    """Bound the squared distance from `y` to the unit l_p ball by dynamic programming.

    The budget Σ|x_i|^p = 1 is allocated to the entries in `steps` equal units. Any such allocation
    is feasible, which gives the upper bound. Rounding the best allocation up costs at most one more
    unit for each entry, which gives the lower bound.
    """
    step_counts = np.arange(steps + len(y) + 1)
    max_magnitudes = (step_counts / steps) ** (1 / p)
    remaining = step_counts[:, None] - step_counts[None, :]
    best = np.zeros(len(step_counts))
    for magnitude in np.abs(y):
        cost = np.maximum(magnitude - max_magnitudes, 0) ** 2
        best = np.where(remaining >= 0, best[np.maximum(remaining, 0)] + cost, np.inf).min(axis=1)
    return best[-1] * (1 - 1e-12), best[steps] * (1 + 1e-12)


def make_small_problem(seed):
    """Return (y, p) outside the unit ball, with 2 to 6 entries that are often nearly equal."""
    rng = np.random.default_rng(seed)
    d = rng.integers(2, 7)
    p = rng.uniform(0.05, 0.95)
    y = rng.normal(size=d) if seed % 2 else 1 + 0.1 * rng.normal(size=d)
    return y / (np.sum(np.abs(y) ** p) * rng.uniform(0.3, 0.95)) ** (1 / p), p
