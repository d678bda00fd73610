"""Proposition 1 with 1/2, over its whole range. See docs/proofs/spike-lower-bound.md."""

import math

from flint import arb

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.lower_bounds import SPIKE_LOWER_BOUND
from certify.claims.aolaritei.notation import compute_min_spike_sigma, round_above
from certify.claims.aolaritei.whole_range.cover import SubdivisionProof
from certify.claims.claim import Claim, Context
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.record import Outcome
from certify.risk.exact.witness.bounds import witness_risk
from certify.risk.interval import Interval, enclose
from certify.risk.model import Model
from certify.risk.normal import (
    compute_absolute_moment,
    compute_tail_second_moment,
    normal_pdf,
    normal_sf,
    use_128_bits,
)

MAX_LOG_D = 21.0
# Multiples of the typical norm of the noise. Any increasing sequence gives a valid bound.
_NORM_MULTIPLES = [j / 20 for j in range(4, 26)]
# A point of the range with a small risk, which bounds the best constant from above.
_UPPER_BOUND_MODEL = Model(1.8, 10**18, round_above(compute_min_spike_sigma(1.8, 10**18)))


def _compute_expected_loss(signal: arb, norm: arb) -> arb:
    """Return g(a, t) = E(1 - (a + Z)₊/t)₊² at a = `signal` and t = `norm`.

    It decreases with a and increases with t.
    """
    partial_moment = compute_tail_second_moment(
        -signal, signal - norm
    ) - compute_tail_second_moment(norm - signal, signal - norm)
    return normal_sf(signal) + partial_moment / (norm * norm)


@use_128_bits
def _bound_on_box(log_d: Interval, inverse_q: Interval) -> arb:
    """Return a lower bound on the risk at e₁ for all admissible (d, p, σ) in a box.

    The box is log d in `log_d` and 1/q in `inverse_q`.
    """
    min_inverse_q = arb(inverse_q.low).max(1 / (2 + arb(log_d.high))).lower()
    if min_inverse_q > inverse_q.high:
        return arb(1)  # No admissible point lies here, so any bound holds.
    q = 1 / min_inverse_q
    n = max(45, math.ceil(enclose(arb(log_d.low).exp()).low)) - 1
    signal = q.sqrt() * (arb(log_d.high) * inverse_q.high).exp() / 10
    # Sums of the first and second moments of |ξ_i|^q over the n entries without signal.
    mean = n * compute_absolute_moment(q)
    second_moment = n * compute_absolute_moment(2 * q)
    total = previous_loss = arb(0)
    for multiple in map(arb, _NORM_MULTIPLES):
        norm = multiple * mean ** (1 / q)
        # Two upper bounds on the probability that the noise's norm is below `norm`.
        max_entry_tail = (n * (-2 * normal_sf(norm)).log1p()).exp()
        deviation = mean * (1 - multiple**q).max(arb(0))
        sum_tail = (-deviation * deviation / (2 * second_moment)).exp()
        loss = _compute_expected_loss(signal, norm)
        total = total + (loss - previous_loss) * (1 - max_entry_tail.min(sum_tail))
        previous_loss = loss
    return total


def _bound_outside() -> dict[str, arb]:
    """Return a lower bound on the risk at e₁ for every d beyond the boxes."""
    log_d = arb(MAX_LOG_D)
    e = arb.const_e()
    small_norm_probability = (-log_d.expm1() / (200 * 2**log_d)).exp()
    signal = (2 * e * log_d).sqrt() / 10
    retained_fraction = e.sqrt() / 10 * (normal_sf(-signal) + normal_pdf(signal) / signal)
    return {f"log d ≥ {MAX_LOG_D:g}": (1 - small_norm_probability) * (1 - retained_fraction) ** 2}


# log 45 > 3.75, and 1/q ≥ 1/(2 + log d) > 1/32.
PROOF = SubdivisionProof(
    (Interval(3.75, MAX_LOG_D), Interval(1 / 32, 1 / 2)), _bound_on_box, _bound_outside
)


def _check_whole_range(context: Context) -> Outcome:
    """Check that the MLE's risk at e₁ is at least the constant over Proposition 1's whole range."""
    return PROOF.check_infimum(context, witness_risk(_UPPER_BOUND_MODEL, 1).interval.high)


def _check_soft_thresholding(context: Context) -> Outcome:
    """Check the control: the same bound for soft thresholding, which one model refutes."""
    return context.at_least(Interval(0.0, controls.compute_soft_risk(_UPPER_BOUND_MODEL, 1).high))


WHOLE_RANGE_CLAIM = Claim(
    id="spike-lower-bound-everywhere",
    title="Proposition 1 holds with 1/2 in place of 1/16, over its whole range",
    source="Aolaritei et al., Proposition 1, sharpened",
    statement="E‖Π(e₁ + σξ) − e₁‖² ≥ 1/2 for every d, p and σ that meet the hypotheses.",
    hypotheses=SPIKE_LOWER_BOUND.published().hypotheses,
    evidence="proof",
    quantity="infimum of the risk at e₁ over the range",
    method="On every draw Π(Y)₁ ≤ (Y₁)₊/‖Y‖_{q}, and two lower tail bounds control the norm of the "
    "other entries. Boxes in (log d, 1/q) cover log d ≤ 21 in ball arithmetic, and Stirling's "
    "formula settles every larger d. The upper end is the risk at p = 1.8, d = 1e18. The "
    "argument is in docs/proofs/spike-lower-bound.md.",
    cells=lambda profile: [{}],
    check=_check_whole_range,
    constant=Constant(paper=arb(1) / 16, ours=0.5),
    control=Control(controls.SOFT_THRESHOLDING, _check_soft_thresholding),
)
