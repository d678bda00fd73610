"""Theorem 3's lower bound with 1/7, for all d. See docs/proofs/minimax-lower-bound.md."""

import math

from flint import arb

from certify.claims.aolaritei.theorems.minimax_rate import LOWER_CONSTANT, RATE_DEFINITION
from certify.claims.aolaritei.whole_range.cover import SubdivisionProof
from certify.claims.claim import Claim, Context
from certify.claims.constant import Constant
from certify.record import Outcome
from certify.risk.interval import Interval, enclose
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.minimax.bounded_mean import compute_two_point_risk_ratio
from certify.risk.model import Model
from certify.risk.normal import integrate, normal_pdf, normal_sf

MAX_LOG_TERM = 9.0
_NOISE_RANGE = 6  # P(|Z| > 6) < 2e-9, and that much is subtracted.


def _bound_spike_bayes_risk(block_size: int, mu: arb) -> arb:
    """Return a lower bound on the Bayes risk, over μ², of one spike ±μ in `block_size` entries."""

    def evaluate_integrand(z: arb) -> arb:
        """Return φ(z) sinh(x)/(cosh(x) + block_size - 1), where x = μ(μ + z)."""
        x = mu * (mu + z)
        return x.sinh() / (x.cosh() + (block_size - 1)) * normal_pdf(z)

    integral = integrate(evaluate_integrand, -_NOISE_RANGE, _NOISE_RANGE, 1e-6)
    return 1 - integral - 2 * normal_sf(arb(_NOISE_RANGE))


def _bound_on_box(log_term: Interval) -> arb:
    """Return a lower bound on minimax risk ÷ rate, for L = log(edσ^p) in `log_term`.

    It holds for p < 2, at middle and high noise.
    """
    min_log_term = arb(log_term.low)
    size = (min_log_term - 1).exp()
    mu = min_log_term.sqrt()
    middle_noise_risk, high_noise_risk = (
        _bound_spike_bayes_risk(max(1, math.floor(enclose(block_size).low)), mu)
        for block_size in (size * mu, size)
    )
    return (middle_noise_risk / 2).min(high_noise_risk) * min_log_term / log_term.high


def _bound_outside() -> dict[str, arb]:
    """Return lower bounds on minimax risk ÷ rate in the cases that the boxes do not cover."""
    log_term = arb(MAX_LOG_TERM)
    e = arb.const_e()
    middle_noise_odds = 2 * (log_term.sqrt() / e - 2 * (-log_term).exp())
    high_noise_odds = 2 * (1 / e - (-log_term).exp())
    middle_noise_bound = middle_noise_odds / (1 + middle_noise_odds) / 4
    high_noise_bound = high_noise_odds / (1 + high_noise_odds) / 2
    return {
        "p ≥ 2, or low noise": compute_two_point_risk_ratio(arb(1)),
        f"L ≥ {MAX_LOG_TERM:g}": middle_noise_bound.min(high_noise_bound),
    }


PROOF = SubdivisionProof((Interval(1.0, MAX_LOG_TERM),), _bound_on_box, _bound_outside)


def _check_whole_range(context: Context) -> Outcome:
    """Check that the minimax risk is at least the constant times the rate, for all d, p and σ."""
    # At d = σ = 1 the rate is 1.
    return PROOF.check_infimum(context, compute_minimax_bracket(Model(2, 1, 1.0)).interval.high)


WHOLE_RANGE_CLAIM = Claim(
    id="minimax-rate-lower-bound-everywhere",
    title="Theorem 3's lower bound holds with 1/7 in place of 1/868, over its whole range",
    source="Aolaritei et al., Theorem 3, sharpened",
    statement=f"The minimax risk is at least m/7 for every d, p and σ. {RATE_DEFINITION}",
    hypotheses=("d ≥ 1", "1 ≤ p ≤ ∞", "σ > 0"),
    evidence="proof",
    quantity="infimum of the minimax risk ÷ m over the range",
    method="A prior on a cube settles p ≥ 2 and low noise. Otherwise one spike is hidden in each "
    "of k blocks, and the bound depends only on L = log(edσ^{p}). Intervals cover L ≤ 9 in ball "
    "arithmetic, and a closed form the rest. The upper end is from d = σ = 1. The argument is in "
    "docs/proofs/minimax-lower-bound.md.",
    cells=lambda profile: [{}],
    check=_check_whole_range,
    constant=Constant(paper=LOWER_CONSTANT, ours=arb(1) / 7),
)
