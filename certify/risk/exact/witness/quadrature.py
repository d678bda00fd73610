"""The moments by float64 quadrature. They select parameters and are never used as bounds."""

import math

import numpy as np
import scipy
from flint import arb

from certify.arguments import Array
from certify.risk.exact.witness.problem import Moments, Witness

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_PANELS = 40  # Tuned: test_quadrature_agrees_with_the_enclosure.


def approximate_moments(witness: Witness, log_multiplier: float) -> Moments:
    """Return the moments at `log_multiplier`, by Gauss-Legendre quadrature in float64."""
    p = witness.p
    k = witness.k
    zero_count = witness.d - witness.k
    same_sign_nodes, same_sign_weights = _build_quadrature_rule(witness, 1, log_multiplier)
    opposite_sign_nodes, opposite_sign_weights = _build_quadrature_rule(witness, -1, log_multiplier)
    null_nodes, null_weights = _build_quadrature_rule(witness, 0, log_multiplier)
    excess = np.expm1(p * np.append(same_sign_nodes, opposite_sign_nodes))
    weights = np.append(same_sign_weights, opposite_sign_weights)
    mean = weights @ excess
    null_mean = 2 * null_weights @ np.exp(p * null_nodes)
    null_variance = 2 * null_weights @ np.square(np.exp(p * null_nodes) - null_mean)
    error = np.expm1(same_sign_nodes)
    flipped = np.exp(opposite_sign_nodes)
    overshoot = same_sign_weights @ np.square(np.maximum(error, 0))
    other_loss = overshoot + opposite_sign_weights @ (flipped * (2 + flipped))
    return Moments(
        gap=arb(k * mean + zero_count * null_mean) + (k - witness.budget),
        variance=arb(k * weights @ np.square(excess - mean) + zero_count * null_variance),
        undershoot=arb(
            k * (same_sign_weights @ np.square(np.minimum(error, 0)) + opposite_sign_weights.sum())
        ),
        other_loss=arb(k * other_loss + 2 * zero_count * null_weights @ np.exp(2 * null_nodes)),
    )


def solve_typical_log_multiplier(witness: Witness, tolerance: float = 1e-11) -> float:
    """Return the log λ at which the shrunken observation is on the sphere on average.

    The root is bracketed by up to 16 doubling steps, then found to `tolerance` by Brent's method.
    If no bracket is found, the last point tried is returned.
    """

    def compute_scaled_gap(log_multiplier: float) -> float:
        return math.asinh(float(approximate_moments(witness, log_multiplier).gap / witness.budget))

    start = math.log(float(witness.noise))
    direction = 1 if compute_scaled_gap(start) > 0 else -1
    for doubling in range(16):
        end = start + direction * 2**doubling
        if (compute_scaled_gap(end) > 0) != (direction > 0):
            return float(scipy.optimize.brentq(compute_scaled_gap, start, end, xtol=tolerance))
        start = end
    return start


def _build_quadrature_rule(
    witness: Witness, center: int, log_multiplier: float
) -> tuple[Array, Array]:
    """Return nodes u and weights for log Ψ(t), over the positive t = `center` + noise·Z."""
    panel_nodes = witness.compute_nodes(center, log_multiplier, _PANELS)
    # At large p the curve turns flat within a few 1/p of its last value.
    saturation_nodes = np.maximum(
        panel_nodes[-1] - np.linspace(0, 30 / witness.p, _PANELS // 2), panel_nodes[0]
    )
    edges = np.unique(
        np.concatenate(
            [panel_nodes, saturation_nodes, np.linspace(panel_nodes[0], panel_nodes[-1], _PANELS)]
        )
    )
    half_widths = np.diff(edges)[:, None] / 2
    u = np.append(edges[:-1, None] + half_widths * (1 + _NODES), edges[[0, -1]])
    noise = float(witness.noise)
    shrinkage = np.exp(np.minimum(log_multiplier + (witness.p - 1) * u, 170))
    z = ((np.expm1(u) if center == 1 else np.exp(u) - center) + shrinkage) / noise
    z = np.clip(z, -50, 50)
    slope = (np.exp(u) + (witness.p - 1) * shrinkage) / noise
    inner_weights = (
        (half_widths * _WEIGHTS).ravel()
        * (np.exp(-z * z / 2) * slope)[:-2]
        / math.sqrt(2 * math.pi)
    )
    ndtr = scipy.special.ndtr
    return u, np.append(inner_weights, [ndtr(z[-2]) - ndtr(-center / noise), ndtr(-z[-1])])
