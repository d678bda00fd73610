"""Crude bounds on the minimax risk of any convex set, from its projection and its diameter."""

import math

from flint import arb

from certify.risk.geometry.chords import find_long_chord
from certify.risk.minimax.bounded_mean import compute_bounded_mean_risk
from certify.sets import Set

NamedBounds = tuple[dict[str, arb], dict[str, arb]]
"""Lower bounds by the name of their prior, and upper bounds by the name of their rule."""

# The error of a built-in projection, relative to the size of its input.
_PROJECTION_ACCURACY = 1e-12


def compute_chord_bounds(constraint_set: Set, sigma: float) -> NamedBounds:
    """Return a lower bound from a prior on a chord, and an upper bound from a constant estimate."""
    span = min(constraint_set.diameter, 1e3 * sigma)
    start, end = find_long_chord(constraint_set, span)
    error = (
        _PROJECTION_ACCURACY
        * (span + float(abs(start).max()))
        * math.sqrt(constraint_set.dimension)
    )
    half_length = arb(max(0.0, math.dist(start, end) / 2 - error))
    lower_bounds = {
        "a prior on a chord": arb(sigma) ** 2 * compute_bounded_mean_risk(half_length / sigma).low
    }
    upper_bounds = (
        {"a constant": arb(constraint_set.diameter) ** 2}
        if constraint_set.diameter < math.inf
        else {}
    )
    return lower_bounds, upper_bounds
