"""Closed-form risks of coordinatewise rules, for one coordinate of mean μ in unit noise."""

import numpy as np
import scipy
from flint import arb

from certify.arguments import Array
from certify.risk.normal import compute_tail_second_moment, normal_sf


def compute_soft_risk(mu: arb, threshold: arb, shrinkage: arb | float = 0.0) -> arb:
    """Return the risk of (1 - shrinkage)·sign(y)(|y| - threshold)₊, for 0 ≤ shrinkage < 1.

    It increases with |μ|: with c = 1 - shrinkage and P the probability that |y| exceeds
    `threshold`, its derivative is at least 2μ(1 - P·c(2 - c)).
    """
    factor = 1 - arb(shrinkage)
    bias = mu * shrinkage / factor
    upper_tail = compute_tail_second_moment(threshold - mu, -threshold - bias)
    lower_tail = compute_tail_second_moment(threshold + mu, bias - threshold)
    return factor * factor * (upper_tail + lower_tail) + _compute_zeroing_risk(mu, threshold)


def compute_hard_risk(mu: arb, threshold: arb) -> arb:
    """Return the risk of hard thresholding: y where |y| > `threshold`, and 0 elsewhere."""
    upper_tail = compute_tail_second_moment(threshold - mu, arb(0))
    lower_tail = compute_tail_second_moment(threshold + mu, arb(0))
    return upper_tail + lower_tail + _compute_zeroing_risk(mu, threshold)


def compute_hard_risk_upper_bound(min_mean: arb, max_mean: arb, threshold: arb) -> arb:
    """Return an upper bound on `compute_hard_risk` for μ from `min_mean` to `max_mean`.

    Each term is evaluated at the endpoint where it is larger.
    """
    upper_tail = compute_tail_second_moment(threshold - max_mean, arb(0))
    lower_tail = compute_tail_second_moment(threshold + min_mean, arb(0))
    zeroing_probability = normal_sf(min_mean - threshold) - normal_sf(min_mean + threshold)
    return upper_tail + lower_tail + max_mean * max_mean * zeroing_probability


def compute_linear_risk(mu: arb, factor: arb) -> arb:
    """Return the risk of the estimate `factor`·y."""
    bias = (1 - factor) * mu
    return factor * factor + bias * bias


def compute_clip_risk(mu: arb, radius: arb) -> arb:
    """Return the risk of clipping y to [-radius, radius], for 0 ≤ μ ≤ radius."""
    return compute_clip_risk_upper_bound(mu, mu, radius)


def compute_clip_risk_upper_bound(min_mean: arb, max_mean: arb, radius: arb) -> arb:
    """Return an upper bound on `compute_clip_risk` for μ from `min_mean` to `max_mean`.

    The risk increases with the distance from μ to each of ±`radius`.
    """
    risk = arb(1)
    for gap in ((radius - min_mean).max(arb(0)), radius + max_mean):
        risk += gap * gap * normal_sf(gap) - compute_tail_second_moment(gap, arb(0))
    return risk


def approximate_soft_risk(mu: Array, threshold: float, shrinkage: float) -> Array:
    """Return `compute_soft_risk` in float64, for μ ≥ 0. Use it for tuning, never as a bound."""
    ndtr = scipy.special.ndtr
    factor = 1 - shrinkage
    risk: Array = mu * mu * (ndtr(threshold - mu) - ndtr(-threshold - mu))
    for signed_mean in (mu, -mu):
        cutoff = threshold - signed_mean
        offset = -factor * threshold - shrinkage * signed_mean
        risk += (factor**2 + offset**2) * ndtr(-cutoff)
        risk += (
            factor
            * (factor * cutoff + 2 * offset)
            * np.exp(-cutoff * cutoff / 2)
            / np.sqrt(2 * np.pi)
        )
    return risk


def _compute_zeroing_risk(mu: arb, threshold: arb) -> arb:
    """Return μ²·P(|y| ≤ `threshold`), the part of the risk due to estimates of 0."""
    return mu * mu * (normal_sf(abs(mu) - threshold) - normal_sf(abs(mu) + threshold))
