"""The risk from the moments at one multiplier λ, near the MLE's own λ*.

Take the radius as the unit. Let x be the observation shrunk by λ, h = ‖x‖_p^p - 1, and D the
distance from x to the MLE. Both points minimise strongly convex functions, so D² ≤ |λ* - λ||h|/p.
Each multiplier is a q-norm of a residual, so |λ* - λ| ≤ mD + cλ|h|. Here m = max ‖·‖_q/‖·‖₂, and c
is 1/q for h > 0 and 1 for h < 0. Together, D is at most a constant times |h| on every draw.
"""

from flint import arb

from certify.risk.exact.witness.problem import Moments, Witness
from certify.risk.model import EUCLIDEAN_P
from certify.risk.normal import normal_sf

# If Ψ is clipped, x has no such residual; but then h ≥ 1 up to rounding, and D ≤ m·h^(1/p).
_CLIPPING_FACTOR = 1.001


def compute_drift_constants(witness: Witness, log_multiplier: float) -> tuple[arb, arb]:
    """Return upper bounds on D/|h| for h < 0, when the MLE lies outward of x, and for h > 0.

    x is the observation shrunk by exp(`log_multiplier`), D is its distance from the MLE, and
    h = ‖x‖_p^p/budget - 1.
    """
    p = arb(witness.p)
    radius = witness.budget ** (1 / p)
    multiplier = arb(log_multiplier).exp() * radius ** (p - 2)
    m = arb(witness.d) ** (0.5 - 1 / p) if witness.p > EUCLIDEAN_P else arb(1)

    def solve_quadratic(c: arb) -> arb:
        return (m + (m * m + 4 * p * c * multiplier).sqrt()) / (2 * p)

    outward = radius * solve_quadratic(arb(1))
    inward = radius * solve_quadratic(1 - 1 / p).max(_CLIPPING_FACTOR * m)
    return outward, inward


def compute_drift_bounds(
    witness: Witness, log_multiplier: float, moments: Moments
) -> tuple[arb, arb]:
    """Return lower and upper bounds on the risk, from the `moments` at `log_multiplier`.

    A move outward reduces only the `undershoot` part of the loss and increases only the other
    parts; a move inward does the opposite. So each part is affected by only one sign of h.
    """
    outward, inward = compute_drift_constants(witness, log_multiplier)
    gap = moments.gap.abs_upper() / witness.budget
    spread = (moments.variance.abs_upper() / witness.budget**2 + gap * gap).sqrt()

    def bound_one_sided_product(mean_square: arb) -> arb:
        """Bound E[f·max(±h, 0)] for a 1-Lipschitz f, by Poincaré and Cauchy-Schwarz."""
        root = mean_square.abs_upper().sqrt()
        return (root * (spread + gap) / 2 + witness.noise * spread).min(root * spread)

    # An entry of the wrong sign adds at most 1 to a root that is otherwise Lipschitz.
    sign_flip_term = (witness.k * normal_sf(1 / witness.noise)).abs_upper().sqrt()
    undershoot_term = bound_one_sided_product(moments.undershoot)
    other_term = bound_one_sided_product(moments.other_loss) + sign_flip_term * spread
    risk = moments.undershoot + moments.other_loss
    max_drift = outward.max(inward) * spread
    lower_bound = risk - 2 * (outward * undershoot_term + inward * other_term)
    upper_bound = (
        risk + 2 * (inward * undershoot_term + outward * other_term) + max_drift * max_drift
    )
    return lower_bound.lower(), upper_bound.upper()
