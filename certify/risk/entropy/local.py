"""Brackets on the local entropy, on the critical radius ε* and on the rate; and Fano's bound."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from flint import arb

from certify.arguments import validate_real
from certify.errors import InputError
from certify.risk.entropy.bodies import PackingLowerBounds, PackingUpperBounds
from certify.risk.entropy.explicit_packings import (
    build_greedy_packing,
    build_lattice_packing,
    get_max_lattice_dimension,
)
from certify.risk.geometry.axes import AxisRuns
from certify.risk.geometry.chords import find_long_chord
from certify.risk.interval import Interval, enclose
from certify.risk.normal import use_128_bits
from certify.sets import ConvexSet
from certify.sets.body import MAX_AXIS
from certify.sets.probing import require_convex_set

_BISECTION_RATIO = 1.002
_MAX_ROUNDED_LOG_COUNT = 30
_MAX_C = 1e20


class LocalEntropy:
    """Bounds on the local entropy of a convex set, and on the rates derived from it.

    Every bound is proved for boxes, balls and cones. For any other set, lower bounds come from
    packings verified in float64, and upper bounds from its dimension and stated diameter.

    Args:
        region: A convex set with more than one point.
        c: The ratio of a neighborhood's radius to a packing's separation, above 1 and up to 1e20.

    Raises:
        InputError: `c` is out of range, or `region` is not convex or is a single point.

    >>> from certify.sets import parse_set
    >>> round(math.exp(LocalEntropy(parse_set("box:1")).bracket(1.0).low))
    17
    """

    @use_128_bits
    def __init__(self, region: ConvexSet, c: float = 8.0) -> None:
        if not 1 < c <= _MAX_C:
            raise InputError(f"c must be above 1 and at most 1e20, got {c}")
        region = require_convex_set(region)
        self.region = region
        self.c = float(c)
        self._diameter = Interval(region.diameter, region.diameter)
        self._body = body = region.local_body
        if body:
            self._lower_bounds = PackingLowerBounds(body)
            self._upper_bounds = PackingUpperBounds(body)
        if body and region.diameter < math.inf:
            inner, outer = (
                2 * AxisRuns.from_body(body, side).compute_radius()
                for side in ("inside", "outside")
            )
            self._diameter = Interval(enclose(inner).low, enclose(outer).high)
        elif region.diameter < math.inf:
            start, end = find_long_chord(region, 1e3 * region.diameter)
            self._diameter = Interval(float(np.linalg.norm(end - start)), region.diameter)
        if not self._diameter.low > 0:
            raise InputError("the set must have more than one point, but its diameter is 0")

    def bracket(self, epsilon: float) -> Interval:
        """Return an interval that contains log M_loc(ε) at the radius `epsilon`."""
        epsilon = validate_real("epsilon", epsilon)
        return Interval(self._compute_lower_bound(epsilon), self._compute_upper_bound(epsilon))

    def critical_radius(self, sigma: float) -> Interval:
        """Return an interval that contains ε* = sup{ε: ε²/σ² ≤ log M_loc(ε)} for `sigma`.

        M_loc does not increase, so one ε on each side of the inequality brackets ε* (Lemma 2.11).
        """
        sigma = validate_real("sigma", sigma)
        max_radius = sigma * math.sqrt(self.region.dimension * math.log(1 + 2 * self.c) + 1)
        min_radius = min(sigma, self._diameter.low) / 2
        high = _bisect_boundary(
            lambda epsilon: (epsilon / arb(sigma)) ** 2 > self._compute_upper_bound(epsilon),
            max_radius,
            min_radius,
        )
        if not (min_radius / arb(sigma)) ** 2 <= self._compute_lower_bound(min_radius):
            return Interval(0.0, high)
        low = _bisect_boundary(
            lambda epsilon: (epsilon / arb(sigma)) ** 2 <= self._compute_lower_bound(epsilon),
            min_radius,
            high,
        )
        return Interval(low, high)

    def rate(self, sigma: float) -> Interval:
        """Return an interval for min(ε*², diameter²), the minimax rate of Theorem 2.10."""
        low, high = map(min, zip(self.critical_radius(sigma), self._diameter, strict=True))
        return Interval(enclose(arb(low) ** 2).low, enclose(arb(high) ** 2).high)

    def fano_floor(self, sigma: float) -> float:
        """Return a lower bound on the minimax risk: the best of Lemma 2.1 over a grid of radii."""
        best = 0.0
        for epsilon in (self.critical_radius(sigma).high * np.geomspace(1 / 32, 1.5, 24)).tolist():
            if (log_count := self._compute_lower_bound(epsilon)) > 0:
                information = (epsilon / arb(sigma)) ** 2 / 2
                lower_bound = compute_fano_bound(epsilon / arb(self.c), information, arb(log_count))
                best = max(best, enclose(lower_bound).low)
        return best

    @use_128_bits
    def _compute_lower_bound(self, epsilon: float) -> float:
        """Return a lower bound on log M_loc(`epsilon`)."""
        constraint_set = self.region
        c = self.c
        lower_bounds = []
        lattice_dimension = min(constraint_set.dimension, get_max_lattice_dimension(c))
        if body := self._body:
            lower_bounds += self._lower_bounds.compute_bounds(epsilon, arb(epsilon) / c)
            axes = body.semi_axes[body.longest_first[:lattice_dimension]].tolist()
            count = compute_segment_packing_number(Fraction(2 * body.semi_axes.max()), epsilon, c)
            for k in range(2, len(axes) + 1):
                packing = build_lattice_packing(body.p, axes[:k], epsilon, c)
                count = max(count, len(packing))
        elif constraint_set.is_cone:
            lower_bounds.append(constraint_set.dimension * arb(c).log())
            count = compute_segment_packing_number(2 * Fraction(epsilon), epsilon, c)
            if lattice_dimension > 1:
                axes = [epsilon] * lattice_dimension
                count = len(build_lattice_packing(math.inf, axes, epsilon, c))
        else:
            start, end = find_long_chord(constraint_set, min(constraint_set.diameter, 4 * epsilon))
            count = compute_segment_packing_number(Fraction(math.dist(start, end)), epsilon, c)
            points = build_greedy_packing(constraint_set, (start + end) / 2, epsilon, c)
            count = max(count, len(points))
        return max(enclose(lower_bound).low for lower_bound in (*lower_bounds, arb(count).log()))

    @use_128_bits
    def _compute_upper_bound(self, epsilon: float) -> float:
        """Return an upper bound on log M_loc(`epsilon`); a small count is rounded down."""
        constraint_set = self.region
        separation = arb(epsilon) / self.c
        if self._body and (epsilon <= MAX_AXIS or constraint_set.diameter < math.inf):
            if separation > self._diameter.high:
                return 0.0
            upper_bounds = self._upper_bounds.compute_bounds(epsilon, separation)
        else:
            radius = min(epsilon, constraint_set.diameter)
            upper_bounds = [constraint_set.dimension * (1 + 2 * radius / separation).log()]
        log_count = min(enclose(upper_bound).high for upper_bound in upper_bounds)
        if log_count < _MAX_ROUNDED_LOG_COUNT:
            return enclose(arb(math.floor(enclose(arb(log_count).exp()).high)).log()).high
        return log_count


def compute_fano_bound(separation: arb, information: arb, log_count: arb) -> arb:
    """Return Lemma 2.1's lower bound on the risk, for exp(`log_count`) points `separation` apart.

    `information` bounds the mutual information between the point and the observation.
    """
    return separation**2 / 4 * (1 - (information + arb(2).log()) / log_count)


def compute_segment_packing_number(length: Fraction, epsilon: float, c: float) -> int:
    """Return M_loc(`epsilon`) of a segment of this `length`, at the constant `c`."""
    return math.floor(Fraction(c) * min(Fraction(2), length / Fraction(epsilon))) + 1


def _bisect_boundary(
    predicate: Callable[[float], bool], true_point: float, false_point: float
) -> float:
    """Return a point near the boundary of `predicate` at which it holds, by geometric bisection.

    `predicate` must hold at `true_point`. The search stops at the ratio `_BISECTION_RATIO`.
    """
    while max(true_point, false_point) > _BISECTION_RATIO * min(true_point, false_point):
        middle = math.sqrt(true_point) * math.sqrt(false_point)
        if predicate(middle):
            true_point = middle
        else:
            false_point = middle
    return true_point
