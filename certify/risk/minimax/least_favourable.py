"""The search for a least favourable mixture of spheres, in float64. Nothing here is a bound.

The noise is 1. In one dimension the sphere of radius a is the pair ±a.
"""

from typing import NamedTuple

import numpy as np
import scipy

from certify.arguments import Array
from certify.risk.minimax.bound import ExportParameters

_STEP = 0.125
_WINDOW = 7
# The barrier is divided by _BARRIER_DECAY until it costs _FINAL_BARRIER_FRACTION of the
# Bayes risk. Tuned, with the grid above: test_ball.py.
_BARRIER_DECAY = 5
_FINAL_BARRIER_FRACTION = 2e-4
_MAX_STEPS = 200
_CENTERED_STEP = 0.5  # After a relative Newton step below this, the barrier is reduced.


class Prior(NamedTuple):
    """A mixture of uniform distributions on spheres of `radii`, in proportion to `weights`."""

    radii: Array
    weights: Array

    def to_parameters(self, dimension: int) -> ExportParameters:
        """Return the JSON form of the prior in this `dimension`, with normalized weights."""
        radii = self.radii.tolist()
        weights = (self.weights / self.weights.sum()).tolist()
        return {"kind": "spheres", "dimension": dimension, "radii": radii, "weights": weights}


def find_least_favourable_prior(dimension: int, radii: Array, costs: Array) -> Prior:
    """Return the prior on `radii` with the greatest Bayes risk and a mean of `costs` at most 1.

    The first radius is 0. The Bayes risk is concave in the weights, and its gradient is the Bayes
    rule's risk at each radius. Newton's method with a logarithmic barrier keeps every weight
    positive, which also limits the rule's risk at every radius. It stops once it is centered at
    `_FINAL_BARRIER_FRACTION`, or after `_MAX_STEPS` steps. docs/proofs/minimax-brackets.md verifies
    the result.
    """
    probabilities, targets = _compute_radial_likelihood(dimension, radii)
    unexplained = radii**2 - np.sum(probabilities * targets**2, axis=1)

    def compute_gradient_and_hessian_factor(weights: Array) -> tuple[Array, Array]:
        marginal = weights @ probabilities + 1e-300
        errors = weights @ (probabilities * targets) / marginal - targets
        weighted_errors = probabilities * errors
        risks = unexplained + np.sum(weighted_errors * errors, axis=1)
        return risks, weighted_errors / np.sqrt(marginal)

    # The last variable is the budget that is left.
    count = len(radii)
    constraints = np.array([[1.0] * len(radii) + [0], [*costs, 1]])
    weights = 1 / (count * (1 + 2 * costs))
    weights[0] += 1 - weights.sum()
    point = np.append(weights, 1 - weights @ costs)
    barrier_fraction = 0.1
    for _ in range(_MAX_STEPS):
        risks, hessian_factor = compute_gradient_and_hessian_factor(point[:-1])
        barrier = barrier_fraction * (point[:-1] @ risks) / count
        hessian_factor *= point[:-1, None]
        system = np.diag(np.append(np.ones(count + 1), [0, 0]))
        system[:count, :count] += 2 * hessian_factor @ hessian_factor.T / barrier
        system[-2:, :-2] = constraints * point
        system[:-2, -2:] = system[-2:, :-2].T
        gradient = np.append(point[:-1] * risks / barrier + 1, [1, 0, 0])
        relative_step = np.linalg.solve(system, gradient)[:-2]
        point = point * (
            1 + relative_step / max(1, -relative_step.min() / 0.8, relative_step.max() / 4)
        )
        if np.abs(relative_step).max() < _CENTERED_STEP:
            if barrier_fraction <= _FINAL_BARRIER_FRACTION:
                break
            barrier_fraction /= _BARRIER_DECAY
    return Prior(radii, point[:-1])


def _compute_radial_likelihood(dimension: int, radii: Array) -> tuple[Array, Array]:
    """Return, for each radius, the distribution of ‖y‖ on a grid and E[θ along y | ‖y‖]."""
    norms = np.arange(_STEP / 2, np.hypot(radii[-1], dimension**0.5) + _WINDOW, _STEP)
    order = dimension / 2 - 1
    products = np.maximum(np.outer(radii, norms), 1e-3)
    if dimension == 1:
        log_bessel = np.log1p(np.exp(-2 * products))
        cosine = np.tanh(products)
    else:
        bessel = scipy.special.ive(order, products)
        log_bessel = np.log(bessel) - order * np.log(products)
        cosine = scipy.special.ive(order + 1, products) / bessel
    logs = (dimension - 1) * np.log(norms) - np.square(norms - radii[:, None]) / 2 + log_bessel
    probabilities = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -200))
    return probabilities / probabilities.sum(axis=1, keepdims=True), radii[:, None] * cosine
