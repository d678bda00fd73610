"""Two-sided brackets on the true minimax risk of an l_p ball."""

import math
from dataclasses import dataclass
from functools import lru_cache

from flint import arb

from certify.risk.interval import Interval, enclose
from certify.risk.minimax.blocks import compute_block_lower_bounds
from certify.risk.minimax.bound import Bound, select_best_lower_bound, select_best_upper_bound
from certify.risk.minimax.bounded_mean import (
    compute_euclidean_bounds,
    compute_interval_bounds,
    compute_linear_upper_bound,
    compute_sphere_lower_bound,
)
from certify.risk.minimax.moments import compute_moment_bounds
from certify.risk.minimax.priors import (
    compute_cube_lower_bound,
    compute_smooth_lower_bound,
    compute_spikes_lower_bound,
)
from certify.risk.minimax.thresholding import (
    compute_sparse_thresholding_upper_bound,
    compute_thresholding_upper_bound,
)
from certify.risk.model import EUCLIDEAN_P, Model
from certify.risk.normal import use_128_bits

# Past this p the ball is so nearly a cube that a smooth prior gains nothing.
_MAX_SMOOTH_PRIOR_P = 100
_CONVERGED_RATIO = 1.005  # Optimized bounds do not reach a smaller upper/lower ratio.
_MIN_SMOOTH_PRIOR_P = 0.5  # From this p down, the prior's Fisher information is infinite.


@dataclass(frozen=True)
class Bracket:
    """A proved `interval` for the minimax risk, with the names of its `prior` and its `rule`."""

    interval: Interval
    prior: str
    rule: str

    @property
    def method(self) -> str:
        """The description of both bounds that reports print."""
        return f"from the Bayes risk of {self.prior} to the worst risk of {self.rule}"


@use_128_bits
def compute_minimax_bracket(model: Model, sharp: bool = False) -> Bracket:
    """Return a bracket on inf over estimators of sup over the ball of E‖estimate - θ‖².

    `sharp` spends up to a second more on searching for a least favourable prior.

    >>> compute_minimax_bracket(Model(p=2, d=1, sigma=1.0)).interval
    Interval(low=0.4495995092..., high=0.4495995092...)
    """
    lower_bound, upper_bound = compute_best_bounds(model, sharp)
    low, high = (enclose(model.noise**2 * bound.risk) for bound in (lower_bound, upper_bound))
    return Bracket(Interval(low.low, high.high), lower_bound.name, upper_bound.name)


@lru_cache(maxsize=1024)
@use_128_bits
def compute_best_bounds(model: Model, sharp: bool) -> tuple[Bound, Bound]:
    """Return the best lower and upper bound on the minimax risk over noise².

    If `sharp`, numerically optimized priors and their Bayes rules are candidates too.
    """
    if not sharp:
        lower_bounds, upper_bounds = _compute_simple_bounds(model)
        return select_best_lower_bound(lower_bounds), select_best_upper_bound(upper_bounds)
    lower_bound, upper_bound = compute_best_bounds(model, False)
    if (
        upper_bound.risk < _CONVERGED_RATIO * lower_bound.risk
        or model.d == 1
        or model.p in (0, math.inf)
    ):
        return lower_bound, upper_bound
    lower_bounds, upper_bounds = _compute_optimized_bounds(model)
    return (
        select_best_lower_bound([lower_bound, *lower_bounds]),
        select_best_upper_bound([upper_bound, *upper_bounds]),
    )


def compute_ratio_lower_bound(risk: Interval, minimax: Interval) -> float:
    """Return a lower bound on worst-case risk over `minimax` risk, from the `risk` at one mean."""
    return max(0.0, enclose(arb(risk.low) / minimax.high).low)


def _compute_simple_bounds(model: Model) -> tuple[list[Bound], list[Bound]]:
    """Return lower and upper bounds on the minimax risk over noise², which are fast to compute.

    The lower bounds come from priors on a cube, a sphere, spikes or a smooth density, and the upper
    bounds from linear, thresholding and coordinatewise Bayes rules.
    """
    p = model.p
    d = model.d
    if p == 0:
        identity_bound = Bound(arb(d), "the observation itself", {"kind": "linear", "factor": 1.0})
        spikes_bound = compute_spikes_lower_bound(model)
        thresholding_bound = compute_sparse_thresholding_upper_bound(d, int(model.radius))
        return [spikes_bound], [identity_bound, thresholding_bound]
    lower_bounds = [compute_cube_lower_bound(model)]
    upper_bounds = [compute_linear_upper_bound(d, (model.largest_norm / model.noise) ** 2)]
    if _MIN_SMOOTH_PRIOR_P < p < _MAX_SMOOTH_PRIOR_P:
        lower_bounds.append(compute_smooth_lower_bound(model))
    if d > 1:
        lower_bounds.append(compute_sphere_lower_bound(d, _compute_inscribed_radius(model)))
    if p < EUCLIDEAN_P and d > 1:
        lower_bounds.append(compute_spikes_lower_bound(model))
        upper_bounds.append(compute_thresholding_upper_bound(p, d, model.extent))
    if model.height(d) > model.radius / 1.5:
        _, coordinate_bound = compute_interval_bounds(model.extent)
        upper_bounds.append(
            Bound(
                d * coordinate_bound.risk,
                "a Bayes rule for the enclosing cube",
                coordinate_bound.parameters,
            )
        )
    return lower_bounds, upper_bounds


def _compute_optimized_bounds(model: Model) -> tuple[list[Bound], list[Bound]]:
    """Return lower and upper bounds on the minimax risk over noise², from optimized priors.

    A least favourable prior is found numerically for one coordinate, for blocks of coordinates,
    and for the inscribed and the enclosing Euclidean ball.
    """
    lower_bounds, upper_bounds = (
        compute_moment_bounds(model) if model.p != EUCLIDEAN_P else ([], [])
    )
    lower_bounds += compute_block_lower_bounds(model)
    # At p = 2 the two radii are equal, and one cached search serves both calls.
    inscribed_bound, _ = compute_euclidean_bounds(model.d, _compute_inscribed_radius(model))
    _, enclosing_bound = compute_euclidean_bounds(model.d, model.largest_norm / model.noise)
    lower_bounds.append(inscribed_bound)
    upper_bounds.append(enclosing_bound)
    return lower_bounds, upper_bounds


def _compute_inscribed_radius(model: Model) -> arb:
    """Return the radius of the largest Euclidean ball inside the ball, in units of the noise."""
    return (
        model.height(model.d) * arb(model.d).sqrt() / model.noise
        if model.p < EUCLIDEAN_P
        else model.extent
    )
