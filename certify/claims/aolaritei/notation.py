"""The paper's recurring quantities, and floats at the boundaries of its hypotheses."""

import math
from collections.abc import Callable
from typing import NamedTuple

from flint import arb

from certify.claims.claim import Condition
from certify.risk.exact.mle_upper_bound import compute_mle_upper_bound
from certify.risk.interval import Interval, enclose
from certify.risk.model import Model

type WorstCaseRiskFunction = Callable[[Model], Interval]


def compute_q(p: float) -> arb:
    """Return the conjugate exponent q = p/(p - 1)."""
    return arb(p) / (arb(p) - 1)


def compute_min_spike_sigma(p: float, d: int) -> arb:
    """Return 10/(√q d^(1/q)), the smallest σ that Proposition 1 allows."""
    q = compute_q(p)
    return 10 / (q.sqrt() * arb(d) ** (1 / q))


def compute_low_noise_limit(p: float, d: int) -> arb:
    """Return d^(-1/p), where the middle noise range starts: the smallest σ of Proposition 2."""
    return arb(d) ** (-1 / arb(p))


def compute_mle_rate(p: float, d: int, sigma: float) -> arb:
    """Return min(1, σd^(1/q)), the order of the MLE's worst-case risk in Proposition 2."""
    return arb(1).min(sigma * arb(d) ** (1 / compute_q(p)))


def compute_worst_sparsity(p: float, d: int, sigma: float) -> int:
    """Return min(d, ⌈s^(-p/(2-p))⌉) for s = min(1, σd^(1/q)).

    Up to a constant, this is the number of nonzero entries of the mean that is worst for the MLE.
    """
    k = compute_mle_rate(p, d, sigma) ** (-arb(p) / (2 - arb(p)))
    # A σ that is d^(-1/q) up to rounding gives 1.
    return math.ceil(min(enclose(k).low * (1 - 1e-12), d))


def compute_multiplier_lower_bound(p: float, d: int, sigma: float, delta: arb) -> arb:
    """Return Lemma 6's lower bound λ₀ = (σ/2)(mδ/4)^(1/q) on the MLE's multiplier; m = 4⌊d/4⌋."""
    return arb(sigma) / 2 * (d // 4 * delta) ** (1 / compute_q(p))


def compute_sparse_rate(d: int, k: int) -> arb:
    """Return k log(ed/k), the minimax rate over k-sparse vectors at σ = 1."""
    return k * (1 + (arb(d) / k).log())


def bound_mle_worst_case_risk(model: Model) -> Interval:
    """Return an interval from 0 to a proved upper bound on the MLE's worst-case risk in `model`."""
    return Interval(0.0, enclose(compute_mle_upper_bound(model)).high)


def round_above(boundary: arb) -> float:
    """Return a float that is provably above `boundary`, by a few rounding errors."""
    return math.nextafter(enclose(boundary).high, math.inf)


def round_below(boundary: arb) -> float:
    """Return a float that is provably below `boundary`, by a few rounding errors."""
    return -round_above(-boundary)


def compute_high_noise_limit(d: int) -> arb:
    """Return 1/√(1 + log d), where the middle noise range ends. For larger σ the rate is 1."""
    return (1 + arb(d).log()).rsqrt()


MIDDLE_NOISE_CONDITION = Condition(
    "d^{−1/p} ≤ σ ≤ 1/√(1 + log d)",
    lambda p, d, sigma: compute_low_noise_limit(p, d) <= sigma <= compute_high_noise_limit(d),
)


class MiddleSigmas(NamedTuple):
    """The two ends of the middle noise range, rounded inwards, and their geometric mean."""

    low: float
    center: float
    high: float


def compute_middle_sigmas(p: float, d: int) -> MiddleSigmas:
    """Return the ends and the center of the range d^(-1/p) ≤ σ ≤ 1/√(1 + log d)."""
    low = round_above(compute_low_noise_limit(p, d))
    high = round_below(compute_high_noise_limit(d))
    return MiddleSigmas(low, math.sqrt(low * high), high)
