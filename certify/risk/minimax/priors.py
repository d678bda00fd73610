"""Proved lower bounds on the minimax risk of an l_p ball: Bayes risks of priors inside it.

Everything is in units of the noise, so the radius is the model's `extent`.
"""

import math

import numpy as np
from flint import arb

from certify.risk.interval import enclose
from certify.risk.minimax.bound import Bound, ExportParameters
from certify.risk.minimax.bounded_mean import compute_interval_bounds
from certify.risk.minimax.hidden_spike import approximate_spike_risk, compute_spike_risk_lower_bound
from certify.risk.model import Model
from certify.risk.normal import use_128_bits

_REFINEMENT_COUNT = 3  # Each narrows the search for the size fivefold.


@use_128_bits
def compute_cube_lower_bound(model: Model) -> Bound:
    """Return the lower bound from a least favourable prior of the largest cube in the ball."""
    lower_bound, _ = compute_interval_bounds(model.height(model.d) / model.noise)
    return Bound(
        model.d * lower_bound.risk, "a prior on the inscribed cube", lower_bound.parameters
    )


@use_128_bits
def compute_smooth_lower_bound(model: Model) -> Bound:
    """Return van Trees' bound d²/(d + I), for the density ∝ (1 - ‖θ/T‖_p^p)^power.

    Requires 1/2 < p < inf. The terms |θ_i/T|^p are Dirichlet, so the Fisher information I is a
    ratio of gamma functions.
    """
    p = arb(model.p)
    d = model.d

    def compute_information(power: float) -> arb:
        total = d / p + power + 1
        ratio = (2 - 1 / p).lgamma() - (1 / p).lgamma() + total.lgamma() - (total - 2 / p).lgamma()
        return d * p * p * power / (arb(power) - 1) * ratio.exp() / model.extent**2

    powers = (1 + 1.5**j for j in range(-2, 56))
    min_information, power = min(
        (enclose(compute_information(power)).high, power) for power in powers
    )
    parameters = {"kind": "smooth", "power": power}
    return Bound(d * d / (d + arb(min_information)), "a smooth prior (van Trees)", parameters)


@use_128_bits
def compute_spikes_lower_bound(model: Model) -> Bound:
    """Return the lower bound from a prior with one spike at a random index in each of k blocks."""
    k, mu = _choose_spikes(model)
    size = arb(mu) if model.p == 0 else arb(mu).min(model.height(k) / model.noise).lower()
    total = arb(0)
    parameters: ExportParameters = {"kind": "hidden spikes", "blocks": k, "size": float(size)}
    for count, b in partition_into_blocks(model.d, k):
        if b > 1:
            total += count * arb(compute_spike_risk_lower_bound(b, size))
        else:
            # A block of one coordinate takes any prior within its size; at p = 0 any size.
            single_bound, _ = compute_interval_bounds(size if model.p else arb(1e9))
            total = total + count * single_bound.risk
            parameters = parameters | {"lone": single_bound.parameters}
    noun = "spikes" if k > 1 else "spike"
    return Bound(total, f"{k} hidden {noun}", parameters)


def partition_into_blocks(d: int, k: int) -> list[tuple[int, int]]:
    """Return (count, length) pairs that split `d` coordinates into `k` nearly equal blocks."""
    b, longer_count = divmod(d, k)
    return [
        (count, size) for count, size in ((k - longer_count, b), (longer_count, b + 1)) if count
    ]


def _choose_spikes(model: Model) -> tuple[int, float]:
    """Return the number of blocks and the spike size with about the greatest Bayes risk.

    The search ends a little above √(2 log d), beyond which a spike is always detected.
    """
    p = model.p
    d = model.d
    extent = float(model.extent)

    def list_feasible_choices(mu: float) -> list[tuple[int, float]]:
        if p == 0:
            return [(int(model.radius), mu)]
        k = min(d, max(1, math.floor(min(extent / mu, 1e100) ** p)))
        # While one more spike is a large step, also try k + 1 that share the budget.
        counts = [k, k + 1] if k < min(d, 100) else [k]
        return [(j, min(mu, extent * j ** (-1 / p))) for j in counts]

    def approximate_bayes_risk(k: int, mu: float) -> float:
        return sum(
            count * (approximate_spike_risk(b, mu) if b > 1 else mu**2 / (1 + 1.2 * mu**2))
            for count, b in partition_into_blocks(d, k)
        )

    low, high = 0.3, math.sqrt(2 * math.log(d)) + 1.5
    values: dict[tuple[int, float], tuple[float, float]] = {}
    for _ in range(_REFINEMENT_COUNT):
        sizes, step = np.linspace(low, high, 11, retstep=True)
        for mu in sizes.tolist():
            for count, size in list_feasible_choices(mu):
                if (count, size) not in values and size > 0:
                    values[count, size] = approximate_bayes_risk(count, size), mu
        best = max(values, key=values.__getitem__)
        _, best_mu = values[best]
        low, high = max(0.3, best_mu - step), best_mu + step
    return best
