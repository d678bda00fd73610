"""B(b, μ): the Bayes risk for one spike ±μ at a random index among b, in unit noise.

Let C = cosh μZ, and let S be the sum of b - 1 further copies. Then for b ≥ 2,

    B = μ²(1 - exp(-μ²/2)·E[(C² - 1)/(C + S)]).

Writing 1/(C + S) as ∫exp(-t(C + S))dt separates the copies, so the cost does not grow with b.
"""

import math

import numpy as np
from flint import arb, arb_poly, ctx

from certify.risk.interval import enclose
from certify.risk.normal import bound_trapezoid_error, normal_sf

_STEP = 0.125  # In log C. Tuned: test_spike_lower_bound_is_just_below_quadrature.
# C is followed up to exp(_MARGIN) times the mean of S, and t down to as far below that again.
_MARGIN = 9
_LARGEST_LOG_T = 2  # Larger t hold the fraction exp(-2e²) < 4e-7 of the integral.
# Rounding exp(-x) up beyond this keeps the convolutions' exponents, and so their cost, small.
_MAX_DECAY_EXPONENT = arb(300)


def approximate_spike_risk(b: int, mu: float) -> float:
    """Approximate the Bayes risk for a spike ±`mu` among `b` entries, in float64; not a bound."""
    z = np.arange(0.125, mu + 6, 0.25)
    null_weights = np.exp(-z * z / 2)
    null_weights /= null_weights.sum()
    c = np.cosh(mu * z)
    t = np.exp(np.arange(-mu * (mu + 5) - math.log(b) - 2 * _MARGIN, 3, 0.75))
    complements = -np.expm1(-np.outer(t, c))
    other_transform = np.exp((b - 1) * np.log1p(-np.minimum(complements @ null_weights, 1 - 1e-16)))
    expectation = (
        0.75 * (t * other_transform) @ np.exp(-np.outer(t, c)) @ (null_weights * (c * c - 1))
    )
    return float(mu * mu * (1 - expectation * math.exp(-mu * mu / 2)))


# The lattice weights cancel up to 60 bits, and the power b - 1 costs as many again.
@ctx.workprec(192)
def compute_spike_risk_lower_bound(b: int, mu: arb) -> float:
    """Return a proved lower bound on the Bayes risk for a spike ±`mu` among `b` entries.

    Requires b ≥ 2 and mu > 0.

    (C² - 1)/(C + S) is convex in C and in each term of S. Spreading each of them onto a lattice
    while keeping its mean can therefore only raise the expectation.
    """
    step = arb(_STEP)
    top_index = math.ceil((float(mu) ** 2 / 2 + math.log(b) + _MARGIN) / _STEP)
    nodes = [(i * step).exp() for i in range(top_index + 1)]
    weights, tail_mass, tail_mean = _spread_onto_lattice(mu, nodes)
    # With t = exp(k·step) on the same lattice, both Laplace transforms are convolutions.
    min_index = -top_index - math.ceil(_MARGIN / _STEP)
    max_index = math.ceil(_LARGEST_LOG_T / _STEP)
    powers = [(k * step).exp() for k in range(min_index, max_index + top_index + 1)]
    decay = arb_poly([(-power.min(_MAX_DECAY_EXPONENT)).exp() for power in powers])
    spike_transform = decay * arb_poly(
        [w * (c * c - 1) for w, c in zip(weights, nodes, strict=True)][::-1]
    )
    # Past the top node, a term of S is lowered to it, and the spike's (C² - 1)/(C + S) ≤ C.
    other_transform = decay * arb_poly([weights[-1] + tail_mass, *weights[-2::-1]])
    expectation = step * sum(
        powers[k] * spike_transform[top_index + k] * other_transform[top_index + k] ** (b - 1)
        for k in range(max_index - min_index + 1)
    )
    # The sum over t truncates 1/x = ∫exp(-tx)dt, where x ≥ 2. The part below the range of t is at
    # most the smallest t, and the part above it is at most a fixed fraction of 1/x.
    expectation += powers[0] * nodes[-1] * (mu * mu / 2).exp()
    expectation /= (
        1
        - bound_trapezoid_error(step, arb.pi() / 3, arb(2))
        - (-2 * powers[max_index - min_index]).exp()
    )
    return max(0.0, enclose(mu * mu * (1 - (expectation + tail_mean) * (-mu * mu / 2).exp())).low)


def _spread_onto_lattice(mu: arb, nodes: list[arb]) -> tuple[list[arb], arb, arb]:
    """Return the distribution of C split between adjacent `nodes`, P(C > top) and E[C; C > top].

    The split preserves the mean, and top is the last node.
    """
    edges = [arb(0), *(node.acosh() / mu for node in nodes[1:])]
    growth = (mu * mu / 2).exp()
    masses = [2 * normal_sf(z) for z in edges]
    means = [growth * (normal_sf(z - mu) + normal_sf(z + mu)) for z in edges]
    weights = [arb(0)] * len(nodes)
    for i in range(len(nodes) - 1):
        mass = masses[i] - masses[i + 1]
        mean = means[i] - means[i + 1]
        upper_mass = (mean - nodes[i] * mass) / (nodes[i + 1] - nodes[i])
        weights[i] += mass - upper_mass
        weights[i + 1] += upper_mass
    return weights, masses[-1], means[-1]
