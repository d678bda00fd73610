"""Bounds on the minimax risk of non-decreasing vectors between two bounds.

Lengths are in units of the noise, and `span` is the distance between the bounds.
"""

from functools import cache

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk.interval import enclose
from certify.risk.minimax.bounded_mean import compute_bounded_mean_risk
from certify.risk.minimax.priors import partition_into_blocks
from certify.risk.set_minimax.chord import NamedBounds
from certify.risk.set_minimax.one_sided import compute_risk_line
from certify.sets import MonotoneCone

# Each entry of a profile is a sum of at most 24 positive terms, each rounded three times.
_SUM_ROUNDING = 1e-13


def compute_monotone_bounds(cone: MonotoneCone, sigma: float) -> NamedBounds:
    """Return named bounds on the minimax risk of `cone`. Both grow as n^(1/3) at a fixed span."""
    n = cone.dimension
    variance = arb(sigma) ** 2
    span = (arb(cone.parameters["upper"]) - cone.parameters["lower"]) / sigma
    if span.is_zero():
        return {"the only point": span}, {"a constant": span}
    squared_half_span = span * span / 4
    lower_bounds = {"a prior on staircases": variance * _compute_staircase_lower_bound(n, span)}
    upper_bounds = {
        "thresholded Haar coefficients": variance * _compute_haar_upper_bound(n, span),
        "a linear rule": variance * n * squared_half_span / (1 + squared_half_span),
    }
    return lower_bounds, upper_bounds


def _compute_staircase_lower_bound(n: int, span: arb) -> arb:
    """Return a lower bound from a prior on staircases of `n` entries, as k bounded normal means.

    Each of k blocks is constant, at any value in its own k-th of `span`.
    """
    counts = np.unique(np.geomspace(1, n, 400).round())
    squares = n / counts * (min(float(span), 1e100) / counts / 2) ** 2
    # ρ(τ) is near τ²/(1 + 1.2τ²) while τ is small, and any k gives a valid bound.
    k = int(counts[(counts * squares / (1 + 1.2 * squares)).argmax()])
    return sum(
        count * arb(compute_bounded_mean_risk(arb(size).sqrt() * span / (2 * k)).low)
        for count, size in partition_into_blocks(n, k)
    )


def _compute_haar_upper_bound(n: int, span: arb) -> arb:
    """Return the upper bound from estimating each Haar coefficient by (y - λ)₊.

    The `n` indices are bisected recursively, and a coefficient is the contrast between two halves.
    Each risk lies below a line, so their sum is largest at a vector with a single jump.
    """

    @cache
    def bound_block(length: int) -> tuple[arb, Array]:
        """Return a block's sum of intercepts, and its Σ slope·θ for a jump after each entry."""
        if length == 1:
            return arb(0), np.zeros(1)
        left, right = length // 2, length - length // 2
        max_contrast = span * (arb(left * right) / length).sqrt()
        # No jump is midway in blocks of every size: on average it gives 2/3 of the largest θ.
        intercept, slope = compute_risk_line(n / length, 2 / 3 * float(max_contrast), max_contrast)
        positions = np.arange(1, length + 1)
        tent = enclose(slope * max_contrast).high * np.minimum(
            positions / left, (length - positions) / right
        )
        left_intercept, left_profile = bound_block(left)
        right_intercept, right_profile = bound_block(right)
        jump_profile = tent + np.concatenate([left_profile, right_profile])
        return intercept + left_intercept + right_intercept, jump_profile

    intercepts, profile = bound_block(n)
    average_risk = compute_bounded_mean_risk(arb(n).sqrt() * span / 2).high
    return average_risk + intercepts + arb(profile.max()) * (1 + _SUM_ROUNDING)
