"""The minimax rate of an l_p ball, and whether the MLE attains it (Aolaritei et al.)."""

from dataclasses import dataclass
from typing import Literal

from flint import arb

from certify.risk.model import EUCLIDEAN_P, Model
from certify.risk.normal import use_128_bits

NoiseRange = Literal["low", "middle", "high"]


@dataclass(frozen=True)
class Regime:
    """Whether the MLE is order-`optimal`, the paper's `result` that applies, and the `reason`."""

    optimal: bool
    result: str
    reason: str


@use_128_bits
def compute_minimax_rate(model: Model) -> arb:
    """Return the rate m of (9a) to (9c), for any radius and n. It jumps at the high noise range."""
    p = model.p
    d = model.d
    variance = model.noise**2
    if p == 0:
        return variance * model.radius * (1 + (d / arb(model.radius)).log())
    if p >= EUCLIDEAN_P:
        return (variance * d).min(model.largest_norm**2)
    if (noise_range := classify_noise_range(model)) != "middle":
        return variance * d if noise_range == "low" else model.largest_norm**2
    log_term = 1 + arb(d).log() - p * model.extent.log()
    return model.largest_norm**2 * (log_term / model.extent**2) ** (1 - arb(p) / 2)


@use_128_bits
def classify_noise_range(model: Model) -> NoiseRange:
    """Return the branch of (9b) that applies, for p > 0.

    The noise is low up to radius·d^{-1/p}, and high from radius/√(1 + log d).
    """
    if not model.noise > model.height(model.d):
        return "low"
    return "middle" if model.extent**2 > 1 + arb(model.d).log() else "high"


@use_128_bits
def compute_threshold_exponent(d: int) -> arb:
    """Return 1 + 1/(1 + log d). Up to this p, the MLE is order-optimal at every noise level."""
    return 1 + 1 / (1 + arb(d).log())


@use_128_bits
def classify_regime(model: Model) -> Regime:
    """Return the case of Theorem 1 that holds, or else the range (11) of Theorem 2.

    Theorem 2 is a limit in d: at a given size, "suboptimal" names the range and no factor.
    """
    is_rescaled = model.radius != 1 and model.p > 0
    result_kind = "Corollary" if model.n > 1 or is_rescaled else "Theorem"
    result_number = 3 if model.n > 1 else 1
    optimal = f"{result_kind} {result_number}"
    suboptimal = f"{result_kind} {result_number + 1}"
    if model.p == 0:
        return Regime(True, f"{optimal}(iv)", "p = 0")
    if model.p >= EUCLIDEAN_P:
        return Regime(True, f"{optimal}(i)", "p ≥ 2")
    if model.p <= compute_threshold_exponent(model.d):
        return Regime(True, f"{optimal}(ii)", "p ≤ 1 + 1/(1 + log d)")
    if (noise_range := classify_noise_range(model)) != "middle":
        return Regime(True, f"{optimal}(iii)", f"the noise is {noise_range}")
    return Regime(False, suboptimal, "1 + 1/(1 + log d) < p < 2 and the noise is moderate")
