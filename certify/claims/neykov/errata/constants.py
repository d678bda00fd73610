"""Misprinted constants and powers in Sections 3.1 and 3.2."""

import math
from functools import partial

from flint import arb

from certify.claims.claim import Claim, Condition, Context, at_least, at_most
from certify.claims.neykov.examples import IS_BOX, IS_ELLIPSOID
from certify.claims.neykov.named_sets import parse_body
from certify.record import Erratum, Outcome
from certify.risk.set_rates import box_index, width_index


def compute_long_side_separation(region: str, sigma: float, epsilon: float, c: float) -> arb:
    """Return the least distance, in a box's k + 1 longest coordinates, of two points ε/c apart.

    The box is named `region`, and k is the index of its rate at noise level `sigma`.
    """
    box = parse_body(region)
    short_axes = box.longest_first[box_index(box, sigma) + 1 :]
    squared_short_sides = [4 * arb(half) ** 2 for half in box.semi_axes[short_axes].tolist()]
    return ((epsilon / arb(c)) ** 2 - sum(squared_short_sides)).sqrt()


def _check_printed_separation(
    _: Context, region: str, sigma: float, epsilon: float, c: float, c1: float
) -> Outcome:
    """Check the separation ε/c″ with the printed c″ = c′/c − 1, where c′ is `c1`."""
    c2 = arb(c1) / c - 1
    return at_least(compute_long_side_separation(region, sigma, epsilon, c), epsilon / c2)


def _check_repaired_separation(
    _: Context, region: str, sigma: float, epsilon: float, c: float, c1: float
) -> Outcome:
    """Check the separation ε/c″ with the repaired c″ = cc′/(c′ − c), where c′ is `c1`."""
    c2 = c * arb(c1) / (arb(c1) - c)
    return at_least(compute_long_side_separation(region, sigma, epsilon, c), epsilon / c2)


def _is_epsilon_large(region: str, sigma: float, epsilon: float, c1: float) -> bool:
    """Return whether ε > c′σ√(k + 2), where c′ is `c1` and k is the index of the box's rate."""
    return epsilon > c1 * math.sqrt(box_index(parse_body(region), sigma) + 2) * sigma


_SEPARATION_STATEMENT = (
    "Points of the box that are ε/c apart are ε/c″ apart in its k + 1 longest coordinates"
)

BOX_SEPARATION = Claim(
    id="box-separation-as-printed",
    title="The separation left after dropping a box's short sides is misprinted",
    source="Neykov, Section 3.1.1",
    covers=("Section 3.1",),
    statement=f"{_SEPARATION_STATEMENT}, where c″ = c′/c − 1.",
    conditions=(IS_BOX, Condition("ε > c′σ√(k + 2), where c′ is c1", _is_epsilon_large)),
    erratum=Erratum(
        kind="misprint",
        stands="The rate of a box stands: the argument needs only that c″ is bounded for large c′.",
        repair="box-separation",
    ),
    evidence="proof",
    quantity="least distance in the long coordinates",
    method="Two points differ by at most its length on each short side, and can differ by that "
    "much. What is left of ε/c follows from Pythagoras' theorem, in ball arithmetic.",
    cells=lambda _: [{"region": "box:0.5,50", "sigma": 1.0, "epsilon": 24.0, "c": 8.0, "c1": 16.0}],
    check=_check_printed_separation,
).with_repair(
    title="Dropping a box's short sides leaves points separated",
    source="Neykov, Section 3.1.1, repaired",
    statement=f"{_SEPARATION_STATEMENT}, where c″ = cc′/(c′ − c).",
    check=_check_repaired_separation,
)


def _check_inner_ball(_: Context, region: str, sigma: float, is_repaired: bool = False) -> Outcome:
    """Check that the ellipsoid contains a k-dimensional ball of radius kσ², or if repaired σ√k."""
    ellipsoid = parse_body(region)
    k = width_index(ellipsoid, sigma)
    printed_radius = k * arb(sigma) ** 2
    radius = printed_radius.sqrt() if is_repaired else printed_radius
    kth_semi_axis = float(ellipsoid.semi_axes[ellipsoid.longest_first[k - 1]])
    return at_most(radius, kth_semi_axis, k=k)


INNER_BALL = Claim(
    id="ellipsoid-inner-ball-as-printed",
    title="The radius of the ball inside an ellipsoid is printed as its square",
    source="Neykov, Section 3.2.2",
    covers=("Section 3.2",),
    statement="The ellipsoid holds a k-dimensional ball of radius kσ².",
    conditions=(
        IS_ELLIPSOID,
        Condition("a_{n} > σ²", lambda region, sigma: parse_body(region).radius_bound > sigma),
    ),
    erratum=Erratum(
        kind="misprint",
        stands="The rate of an ellipsoid stands. Section 3.2.1 drops two more squares: read "
        "ε² > Ckσ² and d_{k}² ≤ (k + 1)σ².",
        repair="ellipsoid-inner-ball",
    ),
    evidence="proof",
    quantity="the radius, against the k-th longest semi-axis",
    method="The largest k-dimensional ball in an ellipsoid has its k-th longest semi-axis as "
    "radius. The two are compared in ball arithmetic.",
    cells=lambda _: [
        {"region": region, "sigma": 2.0} for region in ("ellipsoid:2.25", "ellipsoid:5,4,1")
    ],
    check=_check_inner_ball,
).with_repair(
    title="An ellipsoid holds a ball along its k longest axes",
    source="Neykov, Section 3.2.2, repaired",
    statement="The ellipsoid holds a k-dimensional ball of radius σ√k.",
    check=partial(_check_inner_ball, is_repaired=True),
)
