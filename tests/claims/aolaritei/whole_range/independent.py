"""Helpers for the tests of the whole-range proofs, which share no code with the package."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np


def assert_partition(boxes, domain):
    """Assert in exact arithmetic that `boxes` lie in `domain`, are disjoint and fill its volume."""

    def compute_volume(box):
        return math.prod(Fraction(high) - Fraction(low) for low, high in box)

    for box in boxes:
        assert all(a <= low < high <= b for (low, high), (a, b) in zip(box, domain, strict=True))
    for first, second in combinations(boxes, 2):
        assert any(b <= c or d <= a for (a, b), (c, d) in zip(first, second, strict=True))
    assert sum(map(compute_volume, boxes)) == compute_volume(domain)


def project_by_bisection(y, p):
    """Return each row's projection onto the unit ball and its multiplier, for 1 < p ≤ 2."""
    q = p / (p - 1)
    magnitudes = np.abs(y)

    def shrink_magnitudes(multiplier):
        # v = ψ^(p-1) solves a convex equation, so Newton's steps descend to it.
        v = np.minimum(magnitudes / multiplier, magnitudes ** (p - 1))
        for _ in range(8):
            power = v ** (q - 2)
            v -= (power * v + multiplier * v - magnitudes) / ((q - 1) * power + multiplier)
        return v ** (q - 1)

    high = np.linalg.norm(y, q, axis=1, keepdims=True)
    low = 0 * high
    for _ in range(22):
        middle = (low + high) / 2
        is_outside = (shrink_magnitudes(middle) ** p).sum(axis=1, keepdims=True) > 1
        low, high = np.where(is_outside, middle, low), np.where(is_outside, high, middle)
    return np.sign(y) * shrink_magnitudes(high), high[:, 0]


def compute_upper_limit(values):
    """Return the mean of `values` plus four standard errors."""
    return values.mean() + 4 * values.std() / math.sqrt(len(values))
