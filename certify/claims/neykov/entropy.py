"""How local entropy changes with the radius, the centre and the set."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.claims.claim import Claim, Condition, Context, Profile, at_least, at_most, per_profile
from certify.claims.neykov.named_sets import parse_body
from certify.record import Cell, Outcome
from certify.risk.entropy.explicit_packings import build_greedy_packing, is_local_packing
from certify.risk.entropy.local import LocalEntropy, compute_segment_packing_number
from certify.risk.interval import enclose_fraction
from certify.sets import Set, parse_set


def _iter_random_packings(
    context: Context, constraint_set: Set, count: int, c: float
) -> Iterator[tuple[Array, float, Array]]:
    """Yield `count` triples (centre, ε, points): a verified packing at ε/c within ε of the centre.

    The centres and radii are random, and many centres are on the boundary of `constraint_set`.
    """
    generator = context.stream.make_generator()
    noise = generator.standard_normal((count, constraint_set.dimension))
    for centre in constraint_set.project(2 * noise):
        epsilon = 10 ** generator.uniform(-1, 0.5)
        yield centre, epsilon, build_greedy_packing(constraint_set, centre, epsilon, c)


def _iter_planar_cells(profile: Profile) -> Iterator[Cell]:
    """Yield sets in the plane, each with the number of random centres at which to pack it."""
    regions = ("ellipsoid:3,1", "monotone:d=2", "weighted:p=1,2,1")
    for region in regions[: per_profile(profile, 1, 3, 3)]:
        yield {"region": region, "centres": per_profile(profile, 5, 20, 200), "c": 8.0}


def _check_scaled_packings(context: Context, region: str, centres: int, c: float) -> Outcome:
    """Check that local packings at ε, scaled by t about their centre, are local packings at tε."""
    constraint_set = parse_set(region)
    failure_count = sum(
        not is_local_packing(constraint_set, theta + t * (points - theta), theta, t * epsilon, c)
        for theta, epsilon, points in _iter_random_packings(context, constraint_set, centres, c)
        for t in (0.9, 0.01)
    )
    return at_most(float(failure_count), 0.0)


ENTROPY_DECREASES = Claim(
    id="local-entropy-decreases",
    title="Local entropy does not increase with the radius",
    source="Neykov, Lemma 2.7",
    statement="Shrinking a local packing at radius ε towards its centre, by a factor t, gives one "
    "at radius tε. So M^{loc} does not increase.",
    evidence="tested",
    quantity="shrunken packings that fail",
    cells=_iter_planar_cells,
    check=_check_scaled_packings,
)


def compute_local_packing_number(points: list[int], epsilon: int, c: int) -> int:
    """Return M_loc(ε) of the integers `points`: the most that are ε/c apart within ε of one.

    On a line, packing greedily from the left is optimal.
    """
    sizes = []
    for centre in points:
        packing: list[int] = []
        for point in sorted(points):
            is_separated = not packing or c * (point - packing[-1]) >= epsilon
            if abs(point - centre) <= epsilon and is_separated:
                packing.append(point)
        sizes.append(len(packing))
    return max(sizes)


def _check_entropy_increase(
    _: Context, points: list[int], small: int, large: int, c: int
) -> Outcome:
    """Check that M_loc of the set `points` is larger at the radius `large` than at `small`."""
    count_at_small = compute_local_packing_number(points, small, c)
    count_at_large = compute_local_packing_number(points, large, c)
    return at_least(float(count_at_large - count_at_small), 1.0)


NEEDS_CONVEXITY = Claim(
    id="local-entropy-needs-convexity",
    title="Without convexity, local entropy can increase with the radius",
    source="Neykov, Remark 2.8",
    statement="Some set that is not convex has a larger M^{loc} at a larger radius.",
    conditions=(Condition("the radii increase", lambda small, large: small < large),),
    evidence="proof",
    quantity="increase in M^{loc}",
    method="The set is a few integers. On a line, packing greedily from the left is best, so the "
    "packing numbers are counted exactly.",
    cells=lambda _: [{"points": [0, 2, 4], "small": 1, "large": 2, "c": 8}],
    check=_check_entropy_increase,
)


def _check_recentred_packings(context: Context, region: str, centres: int, c: float) -> Outcome:
    """Check that local packings for (ν, ε, c) are local packings for (μ, 2ε, 2c), for μ near ν."""
    constraint_set = parse_set(region)
    failure_count = 0
    for nu, epsilon, points in _iter_random_packings(context, constraint_set, centres, c):
        farthest_point = points[np.linalg.norm(points - nu, axis=1).argmax()]
        mu = nu + 0.999 * (farthest_point - nu)
        if not is_local_packing(constraint_set, points, mu, 2 * epsilon, 2 * c):
            failure_count += 1
    return at_most(float(failure_count), 0.0)


RECENTRING = Claim(
    id="local-packing-recentred",
    title="A local packing serves for every nearby centre",
    source="Neykov, Lemma 4.2",
    statement="If ‖ν − μ‖ < ε, a packing counted by M(ν, ε, c) is one counted by M(μ, 2ε, 2c).",
    evidence="tested",
    quantity="packings that fail at the new centre",
    method="μ is taken almost as far from ν as the packing reaches.",
    cells=_iter_planar_cells,
    check=_check_recentred_packings,
)


def _check_subset_entropy(_: Context, inner: str, outer: str, epsilon: float, c: float) -> Outcome:
    """Check that the set named `inner` has no more local entropy than the set named `outer`."""
    inner_entropy = LocalEntropy(parse_set(inner), c).bracket(epsilon)
    outer_entropy = LocalEntropy(parse_set(outer), c).bracket(epsilon)
    return at_most(inner_entropy, outer_entropy)


def _is_subset(inner: str, outer: str) -> bool:
    """Return whether p and the semi-axes show that the ball named `inner` lies within `outer`."""
    inner_body = parse_body(inner)
    outer_body = parse_body(outer)
    return (
        inner_body.dimension == outer_body.dimension
        and inner_body.p <= outer_body.p
        and bool(np.all(inner_body.semi_axes <= outer_body.semi_axes))
    )


SUBSET_ENTROPY = Claim(
    id="local-entropy-of-a-subset",
    title="A convex subset has no more local entropy",
    source="Neykov, Lemma 5.1",
    statement="If S′ ⊂ S, then log M^{loc}(ε) of S′ is at most that of S.",
    conditions=(Condition("S′ ⊂ S", _is_subset),),
    evidence="proof",
    quantity="local entropy of the subset",
    method="The subset's upper bound is held against the larger set's lower bound.",
    cells=lambda _: [
        {"inner": "box:0.4", "outer": "box:0.5", "epsilon": 1.0, "c": 8.0},
        {"inner": "ellipsoid:1,0.25", "outer": "box:1,1", "epsilon": 1.0, "c": 8.0},
        {"inner": "ball:p=1,d=1000", "outer": "ball:p=2,d=1000", "epsilon": 1.0, "c": 8.0},
    ],
    check=_check_subset_entropy,
)


def _compute_global_packing_number(separation: Fraction) -> int:
    """Return the largest number of points of the unit segment that are `separation` apart."""
    return math.floor(1 / separation) + 1


def _check_global_bounds(_: Context, c: float, radii: int) -> Outcome:
    """Check M(ε/c)/M(ε) ≤ M_loc(ε) ≤ M(ε/c) on the unit segment, at `radii` values of ε."""
    max_ratio = Fraction(0)
    for epsilon in np.geomspace(0.01, 2 * c, radii).tolist():
        local_count = compute_segment_packing_number(Fraction(1), epsilon, c)
        fine_count = _compute_global_packing_number(Fraction(epsilon) / Fraction(c))
        coarse_count = _compute_global_packing_number(Fraction(epsilon))
        upper_ratio = Fraction(local_count, fine_count)
        lower_ratio = Fraction(fine_count, coarse_count * local_count)
        max_ratio = max(max_ratio, upper_ratio, lower_ratio)
    return at_most(enclose_fraction(max_ratio), 1.0)


GLOBAL_BOUNDS = Claim(
    id="local-from-global-entropy",
    title="Global packing numbers bound the local one on both sides",
    source="Neykov, equation (3.2)",
    statement="M(ε/c)/M(ε) ≤ M^{loc}(ε) ≤ M(ε/c), where M is the packing number of the whole set.",
    evidence="proof",
    quantity="largest ratio of a left side to its right side",
    method="K is the unit segment, where both numbers are exact.",
    cells=lambda _: [{"c": c, "radii": 200} for c in (2.0, 8.0)],
    check=_check_global_bounds,
)


def _check_unbounded_entropy(_: Context, region: str, epsilon: float, c: float) -> Outcome:
    """Check log M_loc(ε) ≥ 4 log 2 for the unbounded set named `region`."""
    entropy = LocalEntropy(parse_set(region), c).bracket(epsilon)
    return at_least(entropy, 4 * arb(2).log())


UNBOUNDED_SET_ENTROPY = Claim(
    id="unbounded-set-holds-a-ray",
    title="An unbounded set has enough local entropy at every radius",
    source="Neykov, Section 5.1 and Remark 5.6",
    statement="log M^{loc}(ε) ≥ 4 log 2 for every ε, so the terms in log 2 can be dropped.",
    conditions=(
        Condition("K is unbounded", lambda region: parse_set(region).diameter == math.inf),
        Condition("c ≥ 8", lambda c: c >= 8),  # noqa: PLR2004
    ),
    evidence="proof",
    quantity="local entropy",
    method="A half-line is the thinnest unbounded convex set.",
    cells=lambda _: [
        {"region": "orthant:d=1", "epsilon": epsilon, "c": 8.0} for epsilon in (1e-6, 1e6)
    ],
    check=_check_unbounded_entropy,
)
