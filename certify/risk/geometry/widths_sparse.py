"""Local Gaussian widths of the l_1 ball and of the non-convex l_p balls, in closed form.

For 0 < p < 1, C = {x : ‖x‖_p^p ≤ 2, ‖x‖₂ ≤ ε} and Φ is the supremum of ⟨x, ξ⟩ over C.
No bound here uses Lemma 3 of Aolaritei et al., so they can check it. From above, Hölder's
inequality puts C inside εB₂ ∩ ρB₁, where ⟨x, ξ⟩ ≤ ε‖(|ξ| - τ)₊‖₂ + τρ for every τ ≥ 0.
From below, C contains every k-sparse vector of length ε if k is small enough.
"""

import math
from typing import Literal

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk import normal
from certify.risk.exact.gaussian import bound_expected_top_sum, compute_magnitude_quantile
from certify.risk.geometry.widths import compute_variational_lower_bound
from certify.risk.interval import Interval, enclose

_GRID_POINTS = 40
# The best τ leaves between π/2 and 2 times (ρ/ε)² entries above it. Any τ gives a valid bound.
_EXCEEDANCE_FACTOR = 1.75


@normal.use_128_bits
def compute_l1_width(d: int, epsilon: float) -> Interval:
    """Return bounds on the Gaussian width of εB₂ ∩ B₁ in dimension `d`, for 0 < ε ≤ 1."""
    return _bound_supremum_moment(d, epsilon, arb(epsilon) ** -2, arb(1), 1)


@normal.use_128_bits
def compute_weak_moment(p: float, d: int, epsilon: float, power: Literal[1, 2]) -> Interval:
    """Return bounds on E Φ^power in dimension `d`, for 0 < `p` < 1 and 0 < `epsilon` ≤ 1.

    Φ is the supremum of ⟨x, ξ⟩ over ‖x‖_p^p ≤ 2 and ‖x‖₂ ≤ epsilon, for standard normal ξ.
    """
    sparsity = (2 / arb(epsilon) ** p) ** (2 / (2 - arb(p)))
    return _bound_supremum_moment(d, epsilon, sparsity, _compute_l1_radius(p, epsilon), power)


def bound_weak_supremum(p: float, noise: Array, epsilon: float) -> tuple[Array, Array]:
    """Return lower and upper bounds, up to rounding, on Φ for each row ξ of `noise`.

    Φ is the supremum of ⟨x, ξ⟩ over ‖x‖_p^p ≤ 2 and ‖x‖₂ ≤ `epsilon`.
    """
    magnitudes = -np.sort(-np.abs(noise), axis=1)
    sums = np.cumsum(magnitudes, axis=1)
    squares = np.cumsum(magnitudes**2, axis=1)
    # Below: the k largest entries of ξ, scaled to fit in C. Above: τ at each entry, and at 0.
    scales = np.minimum(
        epsilon / np.sqrt(squares), (2 / np.cumsum(magnitudes**p, axis=1)) ** (1 / p)
    )
    excess = squares - 2 * magnitudes * sums + np.arange(1, magnitudes.shape[1] + 1) * magnitudes**2
    l1_radius = float(_compute_l1_radius(p, epsilon))
    dual_bounds = epsilon * np.sqrt(np.maximum(excess, 0)) + magnitudes * l1_radius
    high = np.minimum(dual_bounds.min(axis=1), epsilon * np.sqrt(squares[:, -1]))
    low = (scales * squares).max(axis=1)
    # Where the two bounds are equal, rounding may cross them.
    return low, np.maximum(low, high)


def compute_weak_variational_bound(p: float, d: int, sigma: float) -> Interval:
    """Return bounds on ε_p² = inf over ε > 0 of ε² + σ² EΦ²/ε². The lower bound is at most 1."""
    epsilons = np.geomspace(min(sigma, 1) / 4, 1, _GRID_POINTS).tolist()
    slopes = []
    upper_bounds = []
    for epsilon in epsilons:
        low, high = compute_weak_moment(p, d, epsilon, 2)
        slopes.append(enclose(arb(low).sqrt() / epsilon).low)
        upper_bounds.append(enclose(arb(epsilon) ** 2 + (arb(sigma) / epsilon) ** 2 * high).high)
    return Interval(compute_variational_lower_bound(epsilons, slopes, sigma), min(upper_bounds))


def _bound_supremum_moment(
    d: int, epsilon: float, sparsity: arb, radius: arb, power: Literal[1, 2]
) -> Interval:
    """Return bounds on E sup ⟨x, ξ⟩^power over a subset of εB₂ ∩ radius·B₁.

    The subset must contain every vector of length `epsilon` with up to `sparsity` non-zeros.
    """
    k = math.floor(min(d, enclose(sparsity).low))
    top_sum = arb(bound_expected_top_sum(d, k, power).low)
    low = epsilon * top_sum / arb(k).sqrt() if power == 1 else arb(epsilon) ** 2 * top_sum
    tail_probability = min(1.0, _EXCEEDANCE_FACTOR * float((radius / epsilon) ** 2 / d))
    tau = compute_magnitude_quantile(tail_probability).mid()
    root_mean_square = (
        epsilon * (2 * d * normal.compute_tail_second_moment(tau, -tau)).sqrt() + tau * radius
    )
    return Interval(enclose(low).low, enclose(root_mean_square**power).high)


def _compute_l1_radius(p: float, epsilon: float) -> arb:
    """Return an upper bound ρ on ‖x‖₁ over ‖x‖_p^p ≤ 2 and ‖x‖₂ ≤ `epsilon`.

    By Hölder's inequality, Σ|x_i| ≤ (Σ|x_i|^p)^{1/(2-p)} (Σx_i²)^{(1-p)/(2-p)}.
    """
    return (2 * arb(epsilon) ** (2 - 2 * arb(p))) ** (1 / (2 - arb(p)))
