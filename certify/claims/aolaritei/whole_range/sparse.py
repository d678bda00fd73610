"""Proposition 2 with 1/10, over its whole range. See docs/proofs/sparse-lower-bound.md."""

import math

from flint import arb

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.notation import bound_mle_worst_case_risk, compute_mle_rate
from certify.claims.aolaritei.whole_range.cover import SubdivisionProof
from certify.claims.claim import Claim, Context
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.record import Outcome
from certify.risk.interval import Interval, divide_intervals
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.minimax.bounded_mean import compute_two_point_risk_ratio
from certify.risk.model import Model

# Tuned so that the two cases give about the same bound. Any positive values give a valid one.
SWITCH_FACTOR = 9  # The second case starts at this multiple of d^(-1/p).
CURVATURE = 0.125  # c, the coefficient of the quadratic term.
CENTER = 1.6875  # x₀, the vertex of the quadratic term.
MAX_MEAN = 3.0
# Here σd^{1/q} = 1. Its risk bounds the best constant from above.
_UPPER_BOUND_MODEL = Model(1.5, 10**18, 1e-6)


def _bound_on_box(mean: Interval) -> arb:
    """Return a lower bound on h(ℓ(x)) + c((x - x₀)² - E(A - x₀)²) for x in `mean`.

    A is the mean of three noise magnitudes, ℓ(A) bounds the multiplier over min(1, σd^(1/q)), and
    h(ℓ) bounds the loss that results. The infimum over x ≥ 0 is a lower bound on E h(ℓ(A)).
    """
    multiplier = arb(3).sqrt() / 2 * (mean.low - arb(4) / (3 * SWITCH_FACTOR))
    multiplier = multiplier.max(arb(0)).min(arb(1))
    weight = (1 / (1 + multiplier) ** 2).min(2 / (1 + 2 * multiplier) ** 2)
    loss = (multiplier * multiplier) * weight
    distance = arb(min(max(CENTER, mean.low), mean.high)) - CENTER
    bias = (2 / arb.pi()).sqrt() - CENTER
    return loss + CURVATURE * (distance * distance - bias * bias - (1 - 2 / arb.pi()) / 3)


def _bound_outside() -> dict[str, arb]:
    """Return lower bounds on risk ÷ min(1, σd^(1/q)) in the cases that the boxes do not cover."""
    at_min_sigma, at_switch = (
        tau * compute_two_point_risk_ratio(tau) for tau in (arb(1), arb(1) / SWITCH_FACTOR)
    )
    return {
        f"σ ≤ {SWITCH_FACTOR} d^{{−1/p}}": at_min_sigma.min(at_switch),
        f"x ≥ {MAX_MEAN:g}": _bound_on_box(Interval(MAX_MEAN, math.inf)),
    }


PROOF = SubdivisionProof((Interval(0.0, MAX_MEAN),), _bound_on_box, _bound_outside)


def _bound_risk_ratio(risk: Interval) -> float:
    """Return an upper bound on `risk` ÷ min(1, σd^(1/q)) in `_UPPER_BOUND_MODEL`."""
    model = _UPPER_BOUND_MODEL
    return divide_intervals(risk, compute_mle_rate(model.p, model.d, model.sigma)).high


def _check_whole_range(context: Context) -> Outcome:
    """Check that the MLE's worst-case risk is ≥ constant·min(1, σd^(1/q)) over the whole range."""
    upper_bound = _bound_risk_ratio(bound_mle_worst_case_risk(_UPPER_BOUND_MODEL))
    return PROOF.check_infimum(context, upper_bound)


def _check_minimax_estimator(context: Context) -> Outcome:
    """Check the control: the same bound for a minimax estimator, which one model refutes."""
    upper_bound = _bound_risk_ratio(compute_minimax_bracket(_UPPER_BOUND_MODEL).interval)
    return context.at_least(Interval(0.0, upper_bound))


WHOLE_RANGE_CLAIM = Claim(
    id="sparse-lower-bound-everywhere",
    title="Proposition 2 holds with 1/10 in place of 3/409600, over its whole range",
    source="Aolaritei et al., Proposition 2, sharpened",
    statement="The MLE's worst-case risk is at least min(1, σd^{1/q})/10 for every d, p and σ "
    "that meet the hypotheses. The paper's p > 1 + 1/(1 + log d) is not needed.",
    hypotheses=("d ≥ 4", "1 < p < 2", "σ ≥ d^{−1/p}"),
    evidence="proof",
    quantity="infimum of the worst-case risk ÷ min(1, σd^{1/q}) over the range",
    method="Up to σ = 9d^{−1/p}, a prior on a cube gives the bound. Beyond, Hölder's inequality "
    "bounds λ* by the mean magnitude of the noise, and a sparse mean is shrunk by a fixed share. "
    "That leaves one inequality in one variable, which intervals cover in ball arithmetic. The "
    "upper end is from p = 1.5, d = 1e18, σ = 1e-6. The argument is in "
    "docs/proofs/sparse-lower-bound.md.",
    cells=lambda profile: [{}],
    check=_check_whole_range,
    constant=Constant(paper=arb(3) / 409600, ours=arb(1) / 10),
    control=Control(controls.MINIMAX_ESTIMATOR, _check_minimax_estimator),
)
