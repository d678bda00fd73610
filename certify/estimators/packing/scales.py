"""The covering radius δ at which the walk stops, and the number of steps that reach it."""

import math
from typing import NamedTuple

from certify.errors import InputError

# The least δ, relative to the set's radius bound. Projections are accurate to 1e-13 of that bound,
# which is a thousandth of this δ.
MIN_RELATIVE_COVERING_RADIUS = 1e-10


class DepthRange(NamedTuple):
    """The minimum number of steps of a walk, and the number to take if no packing is too large."""

    required: int
    preferred: int


def validate_covering_radius(covering_radius: float, radius_bound: float) -> None:
    """Raise InputError if float64 cannot resolve `covering_radius` at the norm `radius_bound`."""
    if covering_radius < MIN_RELATIVE_COVERING_RADIUS * radius_bound:
        raise InputError(
            f"sigma, tolerance or depth requires the covering radius {covering_radius:.3g}, below "
            f"{MIN_RELATIVE_COVERING_RADIUS} of the set's size {radius_bound:.3g}, "
            "which float64 cannot resolve"
        )


def compute_depth_for_tolerance(first_move: float, tolerance: float) -> int:
    """Return the least depth J after which all later moves add up to at most `tolerance`.

    The bound on a move starts at `first_move` and halves, so that sum is first_move/2^(J-1).
    """
    return max(1, math.ceil(math.log2(first_move) - math.log2(tolerance)) + 1)


def compute_required_covering_radius(sigma: float, c: float) -> float:
    """Return the δ that a walk must reach to attain the minimax rate at noise level `sigma`.

    Condition (2.1) fails once (c/2 - 3)·δ ≤ σ√(16 log 2), so Theorem 2.9 uses no later step.
    """
    return sigma * math.sqrt(16 * math.log(2)) / max(1, c / 2 - 3)


def compute_depths_for_noise(diameter: float, sigma: float, c: float) -> DepthRange:
    """Return the least depth that attains the minimax rate, and the least that also has δ ≤ σ.

    The second makes the rounding to the last packing small compared with the noise.
    """
    required_radius = compute_required_covering_radius(sigma, c)
    return DepthRange(
        required=compute_depth_for_tolerance(diameter / c, required_radius),
        preferred=compute_depth_for_tolerance(diameter / c, min(required_radius, sigma)),
    )
