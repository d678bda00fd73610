"""Two-sided brackets on the minimax risk of a convex set.

The arguments are in docs/proofs/set-brackets.md.
"""

from functools import lru_cache
from typing import cast

from flint import arb

from certify.arguments import validate_real
from certify.risk.interval import Interval, enclose
from certify.risk.minimax.ball import Bracket
from certify.risk.normal import use_128_bits
from certify.risk.set_minimax.body import compute_body_bounds, compute_box_bounds
from certify.risk.set_minimax.chord import NamedBounds, compute_chord_bounds
from certify.risk.set_minimax.monotone import compute_monotone_bounds
from certify.risk.set_minimax.simplex import compute_simplex_bounds
from certify.sets import Box, ConvexSet, MonotoneCone, Set, Simplex
from certify.sets.probing import require_convex_set

__all__ = ["set_minimax"]

# Semi-axes are rounded from a box's ends or a ball's weights. The risk moves no faster than their
# squares.
_AXES_ROUNDING = arb(1, 1e-15)


def set_minimax(region: ConvexSet, sigma: float) -> Bracket:
    """Bracket the minimax risk: the least, over estimators, of the largest E‖estimate - μ‖².

    Both bounds are proved for the built-in sets. For any other they are crude, and rely on its
    projection and its diameter.

    Args:
        region: A convex set of vectors.
        sigma: The noise level.

    Returns:
        The `interval`, with the names of the `prior` and the `rule` that prove its bounds.

    Raises:
        InputError: `region` is empty or not convex, or `sigma` is out of range.

    >>> from certify.sets import parse_set
    >>> set_minimax(parse_set("orthant:d=3"), sigma=2.0).interval
    Interval(low=12.0, high=12.0)
    """
    bracket: Bracket = _compute_bracket(require_convex_set(region), validate_real("sigma", sigma))
    return bracket


@lru_cache(maxsize=64)
@use_128_bits
def _compute_bracket(constraint_set: Set, sigma: float) -> Bracket:
    """Return the best of the lower and of the upper bounds for validated arguments."""
    _ = constraint_set.anchor  # An empty set is rejected here.
    identity_risk = constraint_set.dimension * arb(sigma) ** 2
    upper_bounds: dict[str, arb]
    if constraint_set.is_cone:
        lower_bounds = {"ever flatter priors inside the cone": identity_risk}
        upper_bounds = {}
    elif constraint_set.centered:
        _, body = constraint_set.centered
        lower_bounds, upper_bounds = _widen_for_axis_rounding(compute_body_bounds(body, sigma))
    else:
        lower_bounds, upper_bounds = _compute_bounds_by_kind(constraint_set, sigma)
    upper_bounds["the observation itself"] = identity_risk
    low, prior = max((enclose(risk).low, name) for name, risk in lower_bounds.items())
    high, rule = min((enclose(risk).high, name) for name, risk in upper_bounds.items())
    return Bracket(Interval(max(0.0, low), high), prior, rule)


def _widen_for_axis_rounding(bounds: NamedBounds) -> NamedBounds:
    """Return `bounds` with each risk widened by the rounding error of the semi-axes."""
    lower_bounds, upper_bounds = (
        {name: risk * _AXES_ROUNDING for name, risk in side.items()} for side in bounds
    )
    return lower_bounds, upper_bounds


def _compute_hyperplane_bounds(constraint_set: Set, sigma: float) -> NamedBounds:
    """Return the minimax risk (d - 1)σ² of a hyperplane as both bounds."""
    risk = (constraint_set.dimension - 1) * arb(sigma) ** 2
    return {"ever flatter priors on the hyperplane": risk}, {"the MLE": risk}


def _compute_bounds_by_kind(constraint_set: Set, sigma: float) -> NamedBounds:
    """Return the bounds for a set that is neither a cone nor a shifted weighted ball."""
    match constraint_set.kind:
        case "box":
            return _widen_for_axis_rounding(compute_box_bounds(cast(Box, constraint_set), sigma))
        case "hyperplane":
            return _compute_hyperplane_bounds(constraint_set, sigma)
        case "monotone":
            return compute_monotone_bounds(cast(MonotoneCone, constraint_set), sigma)
        case "simplex":
            return compute_simplex_bounds(cast(Simplex, constraint_set), sigma)
        case _:
            return compute_chord_bounds(constraint_set, sigma)
