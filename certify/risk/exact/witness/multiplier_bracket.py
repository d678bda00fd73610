"""The risk from the moments at two multipliers, which bracket the MLE's own."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from flint import arb

from certify.risk.exact.witness.problem import Moments, Witness
from certify.risk.exact.witness.quadrature import approximate_moments


@dataclass(frozen=True)
class BracketEndpoint:
    """A fixed multiplier, and a bound on the probability that the MLE's lies beyond it."""

    log_multiplier: float
    moments: Moments
    miss_probability: arb

    @classmethod
    def from_moments(cls, log_multiplier: float, moments: Moments, sign: int) -> BracketEndpoint:
        """Return the lower (`sign` = 1) or upper (`sign` = -1) endpoint at `log_multiplier`.

        The MLE's λ is the larger exactly when Σψ^p > budget, so Cantelli's inequality applies.
        """
        gap = (sign * moments.gap).lower()
        variance = moments.variance.upper()
        miss_probability = variance / (variance + gap * gap) if gap > 0 else arb(1)
        return cls(
            log_multiplier, moments, arb(0) if log_multiplier == -math.inf else miss_probability
        )


def compute_bracket_lower_bound(
    witness: Witness, low: BracketEndpoint, high: BracketEndpoint
) -> arb:
    """Return a lower bound on the risk, from the multipliers `low` and `high`.

    Between them the loss is at least undershoot(low) + other_loss(high).
    """
    undershoot = low.moments.undershoot
    total = undershoot + high.moments.other_loss
    low_miss_loss = _bound_loss_on_event(witness, undershoot, low.miss_probability)
    one_sided = undershoot - low_miss_loss.min(low.miss_probability * witness.k)
    miss_probability = low.miss_probability + high.miss_probability
    two_sided = total - _bound_loss_on_event(witness, total, miss_probability)
    return one_sided.lower().max(two_sided.lower())


def compute_bracket_upper_bound(
    witness: Witness, low: BracketEndpoint, high: BracketEndpoint, upper_bound: arb, max_loss: arb
) -> arb:
    """Return an improvement of `upper_bound` on the risk, from the multipliers `low` and `high`.

    Between them the loss is at most undershoot(high) + other_loss(low). It never exceeds
    `max_loss`.
    """
    miss_probability = low.miss_probability + high.miss_probability
    for _ in range(6):
        miss_loss = _bound_loss_on_event(witness, upper_bound, miss_probability).min(
            miss_probability * max_loss
        )
        upper_bound = upper_bound.min(
            (high.moments.undershoot + low.moments.other_loss + miss_loss).upper()
        )
    return upper_bound


def _bound_loss_on_event(witness: Witness, mean_square: arb, miss_probability: arb) -> arb:
    """Return an upper bound on E[f²; A], where P(A) ≤ m = `miss_probability`.

    f is 1-Lipschitz in the observation, and E f² ≤ `mean_square`. f - E f has Gaussian tails, so
    its square contributes at most noise²·m·(2 log(2/m) + 2) on A.
    """
    if miss_probability.is_zero():
        return miss_probability
    probability = miss_probability.upper().min(arb(1))
    root = mean_square.abs_upper().sqrt() + witness.noise * (2 * (2 / probability).log() + 2).sqrt()
    return probability * root * root


def iter_candidate_brackets(
    witness: Witness, center: float, typical_moments: Moments
) -> Iterator[tuple[BracketEndpoint, BracketEndpoint]]:
    """Return pairs of endpoints around the log multiplier `center`, with float64 moments."""
    offsets = _choose_offsets(witness, center, typical_moments)
    lows = [center - offset for offset in offsets] + [-math.inf]
    highs = [center + offset for offset in offsets]

    def make_endpoint(log_multiplier: float, sign: int) -> BracketEndpoint:
        moments = approximate_moments(witness, log_multiplier)
        return BracketEndpoint.from_moments(log_multiplier, moments, sign)

    return product(
        [make_endpoint(low, 1) for low in lows], [make_endpoint(high, -1) for high in highs]
    )


def _choose_offsets(witness: Witness, center: float, typical_moments: Moments) -> list[float]:
    """Return 14 increasing distances from `center` in log λ, as candidate bracket endpoints.

    The first is about two standard deviations of the MLE's own log λ, up to 0.03.
    """
    slope = abs(float(approximate_moments(witness, center + 1e-4).gap - typical_moments.gap)) / 1e-4
    deviation = math.sqrt(abs(float(typical_moments.variance))) / max(slope, 1e-300)
    nearest = min(max(2 * deviation, 1e-10), 0.03)
    farthest = max(3 * nearest ** (2 / 3), min(10 * deviation, 300))
    return [nearest * (farthest / nearest) ** (j / 13) for j in range(14)]
