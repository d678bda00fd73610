"""Local Gaussian widths of a convex set T that contains 0, from its projection alone.

Φ_ε(ξ) is the supremum of ⟨x, ξ⟩ over T ∩ εB₂, and the local width is E Φ_ε.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk.interval import Interval, enclose
from certify.risk.montecarlo import Simulation, limits

Projection = Callable[[Array], Array]

# The search goes up to 2^30 times farther out than ε, and bisects that exponent.
_MAX_DOUBLINGS = 30.0
_MAX_STEPS = 30
_GRID_POINTS = 8


class _SearchPoints(NamedTuple):
    """For each row of noise, a point x = Π(tξ) at t = 2^doublings·ε/‖ξ‖, with ‖x‖ and ⟨x, ξ⟩."""

    doublings: Array
    norms: Array
    inner_products: Array


def bound_local_supremum(
    project: Projection, noise: Array, epsilon: float | Array, gap: float = 1e-6
) -> tuple[Array, Array]:
    """Return lower and upper bounds on Φ_ε for each row of `noise`, to the relative `gap`.

    x = Π(tξ) maximises ⟨x, ξ⟩ - ‖x‖²/(2t) over T, so Φ_ε ≤ ⟨x, ξ⟩ + (ε² - ‖x‖²)/(2t) for every
    t > 0. ‖x‖ grows with t. A mixture of one such point inside εB₂ and one outside, with
    lengths that average ε, gives the lower bound. Both hold up to the projection's rounding.
    """
    noise_norms = np.linalg.norm(noise, axis=1)
    radii = np.broadcast_to(epsilon, len(noise))
    low, high = np.zeros(len(noise)), radii * noise_norms
    # The best point inside εB₂ and outside it, for each row. None is known outside at first.
    inside = _SearchPoints(*np.zeros((3, len(noise))))
    outside = _SearchPoints(*np.tile([[_MAX_DOUBLINGS], [np.inf], [0.0]], len(noise)))
    for step in range(_MAX_STEPS):
        rows = np.flatnonzero(high - low > gap * high)
        if not rows.size:
            break
        # The first step resolves every row whose direction stays in T as far as ε.
        if step:
            doublings = (inside.doublings[rows] + outside.doublings[rows]) / 2
        else:
            doublings = np.zeros(rows.size)
        t = radii[rows] / noise_norms[rows] * np.exp2(doublings)
        x = project(t[:, None] * noise[rows])
        norm = np.linalg.norm(x, axis=1)
        inner_product = np.einsum("ij,ij->i", x, noise[rows])
        is_inside = norm <= radii[rows]
        for points, mask in ((inside, is_inside), (outside, ~is_inside)):
            points.doublings[rows[mask]] = doublings[mask]
            points.norms[rows[mask]] = norm[mask]
            points.inner_products[rows[mask]] = inner_product[mask]
        weight = (radii - inside.norms) / (outside.norms - inside.norms)
        low = inside.inner_products + weight * (outside.inner_products - inside.inner_products)
        high[rows] = np.minimum(high[rows], inner_product + (radii[rows] ** 2 - norm**2) / (2 * t))
    return low, np.maximum(low, high)


def estimate_local_width(
    project: Projection, dimension: int, epsilon: float, simulation: Simulation, alpha: float
) -> Interval:
    """Return confidence limits at `alpha` on the Gaussian width E Φ_ε of T ∩ εB₂.

    `project` is the projection onto T. The limits hold because Φ_ε is ε-Lipschitz in the noise.
    """
    width, _ = estimate_local_moments(project, dimension, epsilon, simulation, alpha)
    return width


def estimate_local_moments(
    project: Projection, dimension: int, epsilon: float, simulation: Simulation, alpha: float
) -> tuple[Interval, Interval]:
    """Return confidence limits on E Φ_ε and E Φ_ε². Each fails with probability at most `alpha`."""

    def compute_bounds_and_squares(noise: Array) -> Array:
        # A gap far below the sampling error: the lower limits use `low` and the upper ones `high`.
        low, high = bound_local_supremum(project, noise, epsilon, gap=1e-3)
        return np.column_stack([low, high, low**2, high**2])

    low, high, low_square, high_square = simulation.samples(compute_bounds_and_squares, dimension)
    first = Interval(
        max(0.0, limits.compute_lipschitz_mean_limits(low, epsilon, alpha).low),
        limits.compute_lipschitz_mean_limits(high, epsilon, alpha).high,
    )
    second = Interval(
        limits.compute_lipschitz_square_limits(low_square, epsilon, alpha).low,
        limits.compute_lipschitz_square_limits(high_square, epsilon, alpha).high,
    )
    return first, second


def estimate_variational_bound(
    project: Projection, dimension: int, sigma: float, simulation: Simulation, alpha: float
) -> Interval:
    """Return confidence limits at `alpha` on the infimum over ε > 0 of ε² + σ² (E Φ_ε)²/ε²."""
    # The objective is at most σ²d as ε → 0, so no ε beyond σ√d can attain the infimum.
    epsilons = (sigma * np.geomspace(0.25, dimension**0.5, _GRID_POINTS)).tolist()
    slopes = []
    upper_bounds = [sigma**2 * dimension]
    for epsilon in epsilons:
        low, high = estimate_local_width(
            project, dimension, epsilon, simulation, alpha / _GRID_POINTS
        )
        slopes.append(low / epsilon)
        upper_bounds.append(epsilon**2 + (sigma * high / epsilon) ** 2)
    return Interval(compute_variational_lower_bound(epsilons, slopes, sigma), min(upper_bounds))


def compute_variational_lower_bound(
    epsilons: Sequence[float], slopes: Sequence[float], sigma: float
) -> float:
    """Return a lower bound on the infimum over ε > 0 of ε² + σ² slope(ε)², for a decreasing slope.

    `slopes` bound it from below at the increasing `epsilons`. Width over ε is such a slope.
    """
    # Beyond the last ε only its square is known.
    spans = zip([0.0, *epsilons], [*slopes, 0.0], strict=True)
    return min(enclose(arb(start) ** 2 + (arb(sigma) * slope) ** 2).low for start, slope in spans)
