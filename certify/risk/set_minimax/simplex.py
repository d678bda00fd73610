"""Bounds on the minimax risk of the simplex, with or without a cap.

Lengths are in units of the noise.
"""

import math
from itertools import pairwise

import numpy as np
from flint import arb
lazy from scipy.special import log_ndtr

from certify.arguments import Array
from certify.risk.interval import enclose
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.minimax.bounded_mean import compute_bounded_mean_risk
from certify.risk.model import Model
from certify.risk.normal import normal_sf
from certify.risk.set_minimax.chord import NamedBounds
from certify.risk.set_minimax.one_sided import compute_risk_line
from certify.sets import Simplex

_NODES = np.linspace(-6, 6, 601)  # The lower sum then understates a probability by under 1%.
# The range of totals for which the enclosing l_1 ball is a valid model.
_MIN_BALL_RADIUS = 1e-50
_MAX_BALL_RADIUS = 1e50


def compute_simplex_bounds(simplex: Simplex, sigma: float) -> NamedBounds:
    """Return named bounds on the minimax risk of `simplex`, in the units of θ.

    They come from simplices with equal caps: an inscribed one for the lower bounds, and an
    enclosing one for the upper bounds.
    """
    n = simplex.dimension
    stated_total = simplex.total
    caps = np.sort(
        np.minimum(np.full(n, stated_total if simplex.cap is None else simplex.cap), stated_total)
    )[::-1]
    # x ↦ caps - x turns a nearly full simplex into a nearly empty one. fsum rounds only once.
    total = arb(stated_total).min(math.fsum(np.append(caps, -stated_total)) * arb(1, 2.0**-52))
    if not total > 0:
        return {"the only point": arb(0)}, {"a constant": total * total}
    lower_bounds = _compute_lower_bounds(*_choose_inscribed_simplex(caps, total, sigma), sigma)
    if caps[-1] < caps[0]:
        lower_bounds["a prior on a chord"] = arb(
            compute_bounded_mean_risk(_compute_half_chord(caps, float(total)) / sigma).low
        )
    upper_bounds = _compute_upper_bounds(n, total / sigma, total.min(arb(caps[0])) / sigma)
    return (
        {name: risk * sigma * sigma for name, risk in lower_bounds.items()},
        {name: risk * sigma * sigma for name, risk in upper_bounds.items()},
    )


def _choose_inscribed_simplex(caps: Array, total: arb, sigma: float) -> tuple[int, arb, arb]:
    """Return `(dimension, total, cap)` of an inscribed simplex with equal caps.

    It uses the first entries of `caps`, which are sorted in decreasing order.
    """
    counts = np.arange(2, len(caps) + 1)
    # The risk is near the minimum of these two, and any count gives a valid bound.
    spike_risk = (
        np.minimum(float(total), counts * caps[1:] / 2) / sigma * np.minimum(caps[1:], sigma)
    )
    identity_risk = (counts - 1) * sigma
    count = int(counts[(spike_risk * (identity_risk / (spike_risk + identity_risk))).argmax()])
    cap = arb(caps[count - 1])
    return count, total.min(count * cap / 2), cap


def _compute_half_chord(caps: Array, total: float) -> arb:
    """Return a lower bound on half the distance between two vertices of the capped simplex.

    One vertex fills the first of `caps` up to `total`, and the other fills the last.
    """
    first, last = (np.clip(total - np.append(0, c[:-1]).cumsum(), 0, c) for c in (caps, caps[::-1]))
    # Only partial sums below 2·total matter, so an entry is off by under (n + 4)·eps·total.
    error = 2 * (len(caps) + 4) ** 1.5 * 2.0**-52 * total
    return arb(max(0.0, float(np.linalg.norm(first - last[::-1])) / 2 - error))


def _compute_lower_bounds(n: int, total: arb, cap: arb, sigma: float) -> dict[str, arb]:
    """Return named lower bounds for `n` equal caps and `total` ≤ n·cap/2, in units of σ².

    `total` and `cap` are in the units of θ.
    """
    is_uncapped = cap >= total
    cap = cap.min(total) / sigma
    total = total / sigma
    lower_bounds = {
        "a prior on pairs of entries": _compute_pairs_lower_bound(n, total, cap),
        "hidden spikes": _compute_spikes_lower_bound(n, total, cap),
    }
    if is_uncapped:
        lower_bounds["a Dirichlet prior (van Trees)"] = _compute_dirichlet_lower_bound(n, total)
    return lower_bounds


def _compute_upper_bounds(n: int, total: arb, cap: arb) -> dict[str, arb]:
    """Return named upper bounds for the simplex with `n` entries, this `total` and this `cap`."""
    squared_radius = total * (cap - total / n)
    intercept, slope = compute_risk_line(n, float(total), cap)
    upper_bounds = {
        "a linear rule": (n - 1) * squared_radius / (n - 1 + squared_radius),
        "one-sided soft thresholding": n * intercept + slope * total,
        "a Bayes rule for the enclosing cube": n * arb(compute_bounded_mean_risk(cap / 2).high),
    }
    if _MIN_BALL_RADIUS < total < _MAX_BALL_RADIUS:
        ball = compute_minimax_bracket(Model(1, n, 1.0, enclose(total).high))
        upper_bounds[f"{ball.rule} for the enclosing l_1 ball"] = arb(ball.interval.high)
    return upper_bounds


def _compute_pairs_lower_bound(n: int, total: arb, cap: arb) -> arb:
    """Return a lower bound from k pairs of entries that each split a fixed sum: k bounded means."""
    # k·ρ(τ) is largest near τ = 1.1 at a fixed k·τ, and any k gives a valid bound.
    k = max(1, round(min(n // 2, float((total / 1.5).max(total / cap)))))
    return k * arb(compute_bounded_mean_risk((total / k).min(cap) / arb(2).sqrt()).low)


def _compute_dirichlet_lower_bound(n: int, total: arb) -> arb:
    """Return van Trees' bound on the simplex, for the Dirichlet prior of parameter 4."""
    return (n - 1) / (1 + (4 * n - 1) * (2 * n - 1) / (total * total))


def _compute_spikes_lower_bound(n: int, total: arb, cap: arb) -> arb:
    """Return a lower bound from a prior with one spike at a random index in each of k blocks.

    The remainder of `total` is spread evenly. A block's Bayes risk is at least height² times the
    probability that its largest observation is not the spike.
    """
    counts = np.unique(np.geomspace(1, n // 2, 60).round())[:, None]
    max_heights = min(float(cap - total / n), 1e100) * n / (n - counts)
    heights = np.minimum(
        np.minimum(min(float(total), 1e100) / counts, max_heights), np.arange(1, 7, 0.25)
    )
    nodes = _NODES[::10]
    weights = np.exp(-(nodes**2) / 2) / np.exp(-(nodes**2) / 2).sum()
    detection_probability = (
        np.exp((n // counts - 1)[..., None] * log_ndtr(heights[..., None] + nodes)) @ weights
    )
    row, column = np.unravel_index(
        (counts * heights**2 * (1 - detection_probability)).argmax(), heights.shape
    )
    k = int(counts[row, 0])
    height = arb(heights[row, column]).min(total / k).min((cap - total / n) * n / (n - k)).lower()
    size, longer_count = divmod(n, k)
    shorter_misses = (k - longer_count) * _bound_miss_probability(size, height)
    expected_misses = shorter_misses + longer_count * _bound_miss_probability(size + 1, height)
    return height * height * expected_misses


def _bound_miss_probability(size: int, height: arb) -> arb:
    """Return a lower bound on P(height + Z < the largest of size - 1 other standard normals)."""
    cells = pairwise(map(arb, _NODES.tolist()))
    return sum(
        (normal_sf(left) - normal_sf(right)) * (1 - normal_sf(-right - height) ** (size - 1))
        for left, right in cells
    )
