"""Proved upper bounds on the MLE's risk that hold at every mean in the ball."""

import math
from functools import reduce

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk.exact.gaussian import compute_moment_norm
from certify.risk.interval import enclose
from certify.risk.model import Model
from certify.risk.normal import compute_tail_second_moment, normal_sf, use_128_bits

# Each threshold gives a valid bound, so a grid of them loses no rigour.
_THRESHOLDS = [j / 8 for j in range(97)]
# The loss exceeds its cap with probability at most exp(-_TAIL_EXPONENT).
_TAIL_EXPONENT = 10
# Far above the rounding error of a float64 sum of powers.
_SUM_TOLERANCE = 1e-12


@use_128_bits
def compute_mle_upper_bound(model: Model) -> arb:
    """Return an upper bound on the MLE's worst-case risk, for any p."""
    bound = _compute_convex_bound(model) if model.p >= 1 else _compute_nonconvex_bound(model)
    bound *= model.noise**2
    # Each estimate's coordinate has on average the sign of the mean's, so E⟨Π, θ⟩ ≥ 0.
    return bound.min(2 * model.largest_norm**2) if model.p else bound


def _compute_convex_bound(model: Model) -> arb:
    """Return an upper bound on the worst-case risk R for p ≥ 1, in unit noise.

    The error Δ obeys ‖Δ‖² ≤ ⟨ξ, Δ⟩, and ⟨ξ, θ⟩ has mean 0. Split ξ at a threshold t. Cauchy-Schwarz
    bounds the excess and Hölder the clipped part, so that R ≤ √(R·d·E(|Z| - t)₊²) +
    extent·t·d^(1/q). Threshold 0 gives R ≤ d.
    """
    inverse_q = 1 - 1 / arb(model.p) if math.isfinite(model.p) else arb(1)
    support = model.extent * arb(model.d) ** inverse_q
    best = support * compute_moment_norm(1 / inverse_q) if model.p > 1 else arb(model.d)
    for threshold in map(arb, _THRESHOLDS):
        excess = model.d * compute_tail_second_moment(threshold, -threshold) / 2
        best = best.min((excess.sqrt() + (excess + support * threshold).sqrt()) ** 2)
    return best


def _compute_nonconvex_bound(model: Model) -> arb:
    """Return an upper bound on the worst-case risk R for p < 1, in unit noise.

    It is the mean of the pathwise bound. Threshold 0 gives R ≤ 4d.
    """
    bounds = []
    for threshold in map(arb, _THRESHOLDS):
        tail_moment = compute_tail_second_moment(threshold, arb(0))
        tail_excess = tail_moment - threshold * threshold * normal_sf(threshold)
        bounds.append(_compute_pathwise_offset(model, threshold) + 8 * model.d * tail_excess)
    return reduce(arb.min, bounds)


@use_128_bits
def compute_nonconvex_loss_cap(model: Model, entries: Array) -> tuple[float, float]:
    """Return `(cap, upper bound on E(loss - cap)₊)` for the MLE's loss at p < 1.

    The mean lies in the ball and has these non-zero `entries`. The pathwise bound's sum W has
    E exp(W/4) in closed form, and x₊ ≤ 4·exp(x/4 - 1).
    """
    p = arb(model.p)
    k = len(entries)
    used_budget = float(np.power(np.abs(entries) / model.radius, model.p).sum())
    slack = model.extent**p * (max(0.0, 1 - used_budget) + _SUM_TOLERANCE)

    def compute_cap(threshold: arb) -> arb:
        tilted_tail = (
            (-threshold * threshold / 4).exp()
            * arb(2).sqrt()
            * normal_sf(threshold / arb(2).sqrt())
        )
        noise_term = 16 * (
            model.d * (2 * (tilted_tail - normal_sf(threshold))).log1p() + _TAIL_EXPONENT
        )
        uniform_cap = _compute_pathwise_offset(model, threshold) + noise_term
        if not (model.p and k and threshold > 0):
            return uniform_cap
        # The zeros get only the slack and what the entries give up, so Σ|Δ_i|^p is at most
        # slack + 2k^(1-p/2)·‖Δ‖^p. Young's inequality then solves for the loss.
        coefficient = _compute_power_coefficient(p, threshold)
        return uniform_cap.min(
            (coefficient * slack + noise_term) / (1 - p / 2)
            + k * (2 * coefficient) ** (2 / (2 - p))
        )

    best_cap = enclose(
        reduce(arb.min, map(compute_cap, map(arb, _THRESHOLDS))) * model.noise**2
    ).high
    if model.p and (max_loss := enclose(4 * model.largest_norm**2).high) <= best_cap:
        return max_loss, 0.0
    mean_excess = 16 * arb(-1 - _TAIL_EXPONENT).exp() * model.noise**2 / (1 - p / 2)
    return best_cap, enclose(mean_excess).high


def _compute_pathwise_offset(model: Model, threshold: arb) -> arb:
    """Return the constant A of the pathwise bound loss ≤ A + 4W, in unit noise.

    W = Σ(ξ_i² - threshold²)₊. A nearest point has ‖Δ‖² ≤ Σ(4|ξ_i Δ_i| - Δ_i²). Each term is at most
    coefficient·|Δ_i|^p + 4(ξ_i² - threshold²)₊, and Σ|Δ_i|^p is at most twice the budget.
    """
    p = arb(model.p)
    budget = model.extent**p if model.p else arb(model.radius)
    return 2 * budget * _compute_power_coefficient(p, threshold)


def _compute_power_coefficient(p: arb, threshold: arb) -> arb:
    """Return the maximum of (4·threshold·x - x²)/x^p over x > 0."""
    return (4 * threshold * (1 - p) / (2 - p)) ** (1 - p) * 4 * threshold / (2 - p)
