"""The decomposition of a non-expansive estimator's risk into variance and squared bias."""

from dataclasses import dataclass

import numpy as np

from certify.arguments import Array
from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.risk.interval import Interval
from certify.risk.montecarlo import Simulation, limits


@dataclass(frozen=True)
class RiskDecomposition:
    """Confidence intervals for the terms of risk = variance + squared bias."""

    risk: Interval
    variance: Interval
    squared_bias: Interval


def decompose_risk(
    estimator: Estimator, theta: Array, sigma: float, simulation: Simulation, alpha: float
) -> RiskDecomposition:
    """Return confidence intervals for the risk of `estimator` at `theta`, and for its two terms.

    All three hold together with probability at least 1 - `alpha`.

    Each draw is a pair of independent estimates. The variance is half their mean squared
    distance. The roots of that half and of the pair's mean loss are Lipschitz in the pair's
    noise, with constants σ and σ/√2.

    Raises:
        InputError: `estimator` is not declared non-expansive.
    """
    if not estimator.nonexpansive:
        raise InputError(f"estimator {estimator.name} is not known to be non-expansive")

    def compute_pair_statistics(noise: Array) -> Array:
        observed = theta + sigma * noise.reshape(-1, len(theta))
        errors = (estimator.apply(observed) - theta).reshape(len(noise), 2, -1)
        loss = np.square(errors).sum(axis=(1, 2)) / 2
        return np.column_stack([loss, np.square(errors[:, 0] - errors[:, 1]).sum(axis=1) / 2])

    loss, half_distance = simulation.samples(compute_pair_statistics, 2 * len(theta))
    risk = limits.compute_lipschitz_square_limits(loss, sigma / 2**0.5, alpha / 2)
    variance = limits.compute_lipschitz_square_limits(half_distance, sigma, alpha / 2)
    squared_bias = Interval(max(0.0, risk.low - variance.high), max(0.0, risk.high - variance.low))
    return RiskDecomposition(risk, variance, squared_bias)
