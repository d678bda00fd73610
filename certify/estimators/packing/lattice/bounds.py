"""Bounds on the lattice walk's error that hold at every mean, and the depth that minimises them.

The argument is in docs/proofs/lattice-risk.md.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from flint import arb

from certify.estimators.packing.lattice.plan import LatticePlanner, LatticeStepPlan
from certify.estimators.packing.scales import compute_depth_for_tolerance

# The first radii tried for each doubling. A change of 9% in δ costs under 2% in risk.
_RADII_PER_OCTAVE = 8
# Radii of 2, 4 and 8 diameters, for noise so large that δ should be the size of the set.
_OVERSIZED_STEP_COUNT = 3
_CAP_Z_SCORES = (2, 3, 4, 5, 6)  # Any positive values give valid caps.


@dataclass(frozen=True)
class _StepErrorBound:
    """A bound on the error after a step whose ball contains the mean.

    The error exceeds √(squared_bias + (noise_norm + σz)²) + ρ with probability at most exp(-z²/2).

    Attributes:
        sigma: σ.
        squared_bias: The deterministic term, from the relaxation and the l_1 ball.
        noise_norm: A bound on the root mean square norm of the noise that the step retains.
        rounding_error: ρ.
        rms_error: A bound on the root mean square of the error.
    """

    sigma: float
    squared_bias: arb
    noise_norm: arb
    rounding_error: float
    rms_error: arb

    def compute_quantile(self, z: int) -> arb:
        """Return a value that the error exceeds with probability at most exp(-z²/2)."""
        noise = self.noise_norm + z * arb(self.sigma)
        return (self.squared_bias + noise**2).sqrt() + self.rounding_error

    def bound_tail_loss(self, threshold: float, later_moves: arb) -> arb:
        """Return an upper bound on E[(error + later_moves)²; error > threshold], or infinity."""
        noise = ((arb(threshold) - self.rounding_error) ** 2 - self.squared_bias).sqrt()
        z = (noise - self.noise_norm) / self.sigma
        if not z > 0:
            return arb.pos_inf()
        return (threshold + later_moves) ** 2 * (-z * z / 2).exp() * (1 + 2 / (z * z))


class _Stage(NamedTuple):
    """The terms of the bound that analyses the walk at one step.

    Attributes:
        error: The bound on the error after this step, if its ball contains the mean.
        later_moves: A bound on the total length of all later moves.
        escape_loss: A bound on the expected loss on the event that the mean left an earlier ball.
    """

    error: _StepErrorBound
    later_moves: arb
    escape_loss: arb


@lru_cache(maxsize=1024)
def _bound_step_error(plan: LatticeStepPlan, sigma: float) -> _StepErrorBound:
    """Return the bound on the error of the step `plan` at noise level `sigma`.

    Noise on the sparse axes costs 2σλL up to a threshold λ, and its square beyond that.
    """
    relaxation = plan.relaxation
    # The mean cost is least where E(Z - λ)₊ is about L/(2nσ). Any λ gives a valid bound.
    log_odds = math.log(max(1.0, relaxation.sparse_count * sigma / (relaxation.l1_radius or 1.0)))
    threshold = arb(math.sqrt(2 * max(0.0, log_odds - math.log1p(log_odds))))
    tail_moment = (1 + threshold**2) * (threshold / arb(2).sqrt()).erfc()
    tail_moment -= threshold * (2 / arb.pi()).sqrt() * (-(threshold**2) / 2).exp()
    variance = (relaxation.dense_count + relaxation.sparse_count * tail_moment) * arb(sigma) ** 2
    relaxation_cost = arb(relaxation.approximation_error) ** 2
    threshold_cost = 2 * threshold * sigma * relaxation.l1_radius
    return _StepErrorBound(
        sigma=sigma,
        squared_bias=relaxation_cost + 2 * threshold_cost,
        noise_norm=variance.sqrt(),
        rounding_error=plan.rounding_error,
        rms_error=(relaxation_cost + threshold_cost + variance).sqrt() + plan.rounding_error,
    )


@dataclass(frozen=True)
class WalkBounds:
    """Bounds on the loss of a lattice walk, at any mean in both the set and the first ball.

    Attributes:
        plans: The steps of the walk.
        sigma: The noise level.
        is_infinite: Whether the walk continues without end after these steps.
        is_confined: Whether the first ball need not contain the whole set.
    """

    plans: Sequence[LatticeStepPlan]
    sigma: float
    is_infinite: bool = False
    is_confined: bool = False

    def ceiling(self) -> arb:
        """Return an upper bound on the risk that holds at every mean."""
        upper_bounds = (
            stage.escape_loss + (stage.error.rms_error + stage.later_moves) ** 2
            for stage in self._iter_stages()
        )
        return min(upper_bounds, key=float)

    def list_loss_caps(self) -> list[tuple[float, float]]:
        """Return pairs of a cap on the loss and an upper bound on E(loss - cap)₊."""
        pairs = []
        for stage in self._iter_stages():
            for z in _CAP_Z_SCORES:
                cap = (stage.error.compute_quantile(z) + stage.later_moves) ** 2
                excess = stage.escape_loss + cap * 2 * (-arb(z * z) / 2).exp() / (z * z)
                pairs.append((float(cap), float(excess)))
        return pairs

    def _iter_stages(self) -> Iterator[_Stage]:
        """Yield the terms of the bound at each step, for as long as they are finite."""
        last_plan = self.plans[-1]
        is_approximate = any(plan.relaxation.approximation_error for plan in self.plans)
        if not (self.is_confined or is_approximate):
            # Every ball contains the projection of the data, so every step rounds that point.
            yield _Stage(_bound_step_error(last_plan, self.sigma), arb(0), arb(0))
            return
        escape_loss = arb(0)
        for plan in self.plans:
            error = _bound_step_error(plan, self.sigma)
            later_moves = arb(plan.max_move) - (0 if self.is_infinite else last_plan.max_move)
            yield _Stage(error, later_moves, escape_loss)
            escape_loss = escape_loss + error.bound_tail_loss(plan.radius / 2, later_moves)
            if not escape_loss.is_finite():
                return


def plan_steps_for_noise(
    planner: LatticePlanner, diameter: float, sigma: float
) -> list[LatticeStepPlan]:
    """Return the walk with the least risk bound, over first radii and depths with δ down to σ.

    The paper's first radius is the `diameter`. A larger one lets the last δ take its best value.
    """
    walks = []
    for index in range(_RADII_PER_OCTAVE):
        radius = diameter * 2 ** (index / _RADII_PER_OCTAVE)
        max_depth = compute_depth_for_tolerance(radius / planner.c, sigma)
        oversized_plans = planner.plan_steps(
            2**_OVERSIZED_STEP_COUNT * radius, _OVERSIZED_STEP_COUNT
        )
        plans = planner.plan_steps(radius, max_depth)
        walks += [[plan] for plan in oversized_plans]
        walks += [plans[:depth] for depth in range(1, max_depth + 1)]
    return min(walks, key=lambda walk: float(WalkBounds(walk, sigma).ceiling()))
