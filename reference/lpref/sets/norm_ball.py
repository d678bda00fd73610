"""The l_p projection and prox of magnitudes: absolute values, row norms or singular values."""

import math
from collections import Counter
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from itertools import pairwise
from operator import itemgetter
from typing import ClassVar, NamedTuple

from lpref import polyhedral, projection, smooth
from lpref.interval import Interval
from lpref.problem import Problem
from lpref.sets.base import Enclosure, Set
from lpref.sets.parameters import RADIUS, Number, P, ParameterSpec

GOLDEN_PROX_P = (1, 1.5, 2, math.inf)
GOLDEN_P = (0, 0.5, *GOLDEN_PROX_P)

# Rounding a magnitude by eps changes the answer by up to this many eps, well inside the 128·eps
# that the tolerance allows. Beyond this slope, two magnitudes count as nearly tied.
_MAX_SLOPE = 16


class _WeightedEntry(NamedTuple):
    """A magnitude of the input, and the ball's semi-axis in its direction."""

    magnitude: Fraction
    semi_axis: Fraction


@dataclass(frozen=True)
class NormBall(Set):
    """The l_p norm of some magnitudes is at most the radius. At p = 0, the radius counts them."""

    schema: ClassVar[tuple[ParameterSpec, ...]] = (P, RADIUS)

    p: Number
    _: KW_ONLY
    radius: Number = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.p == 0 and self.radius < math.inf and self.radius % 1:
            raise ValueError(
                f"radius counts the non-zeros at p = 0 and must be whole, got {self.radius}"
            )

    def _project_magnitudes(
        self, a: list[Fraction], bits: int, weights: list[Fraction] | None = None
    ) -> Enclosure | None:
        """Enclose the s nearest to the magnitudes `a` with ‖weights·s‖_p ≤ radius."""
        if self.radius == math.inf:
            return Enclosure.from_exact(a, bits)
        return _project_onto_ball(a, self.p, Fraction(self.radius), bits, weights)

    def _prox_magnitudes(
        self, a: list[Fraction], step: Fraction, bits: int, weights: list[Fraction] | None = None
    ) -> Enclosure | None:
        """Enclose the prox of `a` by Moreau's identity: `a` minus its dual ball's projection."""
        if self.p < 1:
            raise ValueError(f"p must be at least 1 for a prox, got {float(self.p)}")
        dual_weights = weights and [1 / weight for weight in weights]
        dual = _project_onto_ball(a, _compute_dual_exponent(self.p), step, bits, dual_weights)
        if dual is None:
            return None
        x = [magnitude - shrinkage for magnitude, shrinkage in zip(a, dual.points[0], strict=True)]
        return Enclosure([x], cancellation_scale=max(a, default=0))


def _compute_dual_exponent(p: Number) -> Number:
    """Return the q with 1/p + 1/q = 1, for p in [1, inf]."""
    if p == 1:
        return math.inf
    if p == math.inf:
        return 1
    return 1 / (1 - 1 / Fraction(p))


def _project_onto_ball(
    a: list[Fraction], p: Number, radius: Fraction, bits: int, weights: list[Fraction] | None
) -> Enclosure | None:
    """Enclose the projection of the magnitudes `a` onto ‖weights·s‖_p ≤ a finite `radius`."""
    exact_p = None if p == math.inf else Fraction(p)
    zero = Interval.from_value(0, bits)
    if weights and radius:
        entries = [
            _WeightedEntry(magnitude, radius / weight)
            for magnitude, weight in zip(a, weights, strict=True)
        ]
        entry_counts = Counter(entry for entry in entries if entry.magnitude)
        projections = _project_weighted_entries(entry_counts, exact_p, bits)
        return Enclosure([[projections[entry] if entry.magnitude else zero for entry in entries]])
    enclosure = projection.enclose_projection(Problem(a, [1] * len(a), exact_p, radius), bits)
    if enclosure is None:
        return None
    distance = (zero + enclosure.distance).high
    points = [[magnitude for runs in point for magnitude, _ in runs] for point in enclosure.points]
    if distance:
        points = [[magnitude.widen(distance) for magnitude in point] for point in points]
    return Enclosure(points, complete=p >= 1 or not any(_has_near_tie(a, x) for x in points))


def _has_near_tie(a: list[Fraction], x: list[Interval]) -> bool:
    """Return whether two of `a` are nearly equal and their projections `x` are not."""
    pairs = sorted(zip(a, x, strict=True), key=itemgetter(0))
    return any(
        abs(next_x - this_x) > _MAX_SLOPE * (next_a - this_a)
        for (this_a, this_x), (next_a, next_x) in pairwise(pairs)
    )


def _project_weighted_entries(
    entry_counts: Counter[_WeightedEntry], p: Fraction | None, bits: int
) -> dict[_WeightedEntry, Interval]:
    """Enclose each entry's projection onto ‖s / semi-axes‖_p ≤ 1; `p` is ≥ 1, or None for inf."""
    if p is None:
        return {
            entry: Interval.from_value(min(entry.magnitude, entry.semi_axis), bits)
            for entry in entry_counts
        }
    a = [entry.magnitude / entry.semi_axis for entry in entry_counts]
    counts = list(entry_counts.values())
    is_outside, relative_distance = smooth.classify_point(a, counts, p, bits)
    if not is_outside:
        l1_norm = sum(entry.magnitude * count for entry, count in entry_counts.items())
        error = (relative_distance * l1_norm).high
        return {
            entry: Interval.from_value(entry.magnitude, bits).widen(error) for entry in entry_counts
        }
    if p == 1:
        # s_i = (magnitude·axis - λ)₊ / axis, so entry i counts 1 / axis² times in the norm.
        terms = [
            (entry.magnitude * entry.semi_axis, count / entry.semi_axis**2)
            for entry, count in entry_counts.items()
        ]
        terms.sort(reverse=True)
        threshold = polyhedral.compute_l1_threshold(
            [value for value, _ in terms], [weight for _, weight in terms]
        )
        return {
            entry: Interval.from_value(max(entry.magnitude - threshold / entry.semi_axis, 0), bits)
            for entry in entry_counts
        }
    squared_weights = [entry.semi_axis**-2 for entry in entry_counts]
    enclosure = smooth.enclose_smooth_projection(a, counts, p, bits, squared_weights)
    return {
        entry: (z * entry.semi_axis).widen(enclosure.distance.high)
        for z, entry in zip(enclosure.z, entry_counts, strict=True)
    }
