"""The witness problem in units of its non-zero entries, and its moments at one multiplier."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from flint import arb

from certify.arguments import Array

_NEWTON_STEPS = 40  # Only a limit: any nodes give valid bounds.


class Moments(NamedTuple):
    """Expectations when every coordinate is shrunk by the same fixed λ.

    Attributes:
        gap: The mean of Σψ^p - budget.
        variance: Its variance.
        undershoot: The mean of Σ(1 - Ψ(y₊))₊² over the k entries, which increases with λ.
        other_loss: The mean of the remaining loss, which decreases with λ.
    """

    gap: arb
    variance: arb
    undershoot: arb
    other_loss: arb


@dataclass(frozen=True)
class Witness:
    """A mean of k ones and d - k zeros, at this noise level, in the ball Σ|x|^p ≤ budget.

    Shrunken values are handled as u = log ψ, in which the observation t is explicit and entire.
    """

    p: float
    d: int
    k: int
    noise: arb
    budget: arb

    @property
    def max_log_value(self) -> float:
        """A value of u that no projection reaches. Clipping Ψ there bounds all moments."""
        return math.log(2 * float(self.budget)) / self.p

    def compute_nodes(self, center: int, log_multiplier: float, count: int) -> Array:
        """Return approximate u at `count` evenly spaced observations around `center`."""
        noise = float(self.noise)
        log_resolution = math.log(min(noise, 1.0)) - math.log(self.d) - 25
        width = math.sqrt(-4 * log_resolution) * noise
        offsets = np.linspace(max(-width, -center), max(width, -center), count)
        with np.errstate(divide="ignore"):
            log_t = np.log1p(offsets) if center == 1 else np.log(center + offsets)
        return self._solve_log_shrinkage(
            np.maximum(log_t, log_resolution), log_multiplier, log_resolution
        )

    def _solve_log_shrinkage(self, log_t: Array, log_multiplier: float, min_u: float) -> Array:
        """Return u = log Ψ(t) for each of `log_t`, clipped to [`min_u`, `max_log_value`].

        log t is convex in u, so Newton's method descends to the root. It stops at a relative step
        of 1e-13, or after `_NEWTON_STEPS` steps.
        """
        power = self.p - 1
        u: Array = np.minimum(log_t, self.max_log_value)
        if power:
            u = np.maximum(np.minimum(u, (log_t - log_multiplier) / power), min_u)
        for _ in range(_NEWTON_STEPS):
            current_log_t = np.logaddexp(u, log_multiplier + power * u)
            psi_fraction = np.exp(u - current_log_t)
            step = np.maximum(current_log_t - log_t, 0) / (
                psi_fraction + power * (1 - psi_fraction) + 1e-300
            )
            previous_u = u
            u = np.maximum(u - np.minimum(step, 1e3), min_u)
            if np.all(previous_u - u <= 1e-13 * np.abs(u)):
                break
        return u
