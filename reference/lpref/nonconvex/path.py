"""The curve on the sphere along which the nearest point lies.

The heads are the entries before the open one. Each is on its large root for a common λ, and the
open entry t takes the remaining budget, u = t^p. The curve's parameter is the shrinkage a - x of
the last head, which runs from 0 to the fold, where that head's two roots meet. Along the curve λ
and u increase and every head decreases, so two points enclose the whole segment between them.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from lpref.interval import Interval
from lpref.nonconvex.entry import Entry, Exponent, Run, enclose_large_root, shrink_entry


class Path:
    """The curve for one index m of the open entry.

    Attributes:
        heads: The runs of the input before entry m.
        open_value: The input a_m, as an interval; `exact_open_value` is the fraction.
        tail_squares: The sum of squares of the input after entry m, where the projection is 0.
    """

    def __init__(
        self, heads: list[Run], open_value: Fraction, tail_squares: Fraction, exponent: Exponent
    ) -> None:
        self.heads = heads
        self.exponent = exponent
        self.exact_open_value = open_value
        self.open_value = Interval.from_value(open_value, exponent.bits)
        self.tail_squares = Interval.from_value(tail_squares, exponent.bits)

    def evaluate_at(self, shrinkage: Interval) -> PathPoint:
        """Enclose the point of the path at which the last head is a - `shrinkage`."""
        last = shrink_entry(self.heads[-1], shrinkage, self.exponent)
        multiplier = shrinkage / last.power
        entries = [
            enclose_large_root(run, multiplier, self.exponent) for run in self.heads[:-1]
        ] + [last]
        slack = self.exponent.one
        for run, entry in zip(self.heads, entries, strict=True):
            slack -= entry.budget * run.count
        return PathPoint(self, entries, multiplier, slack)

    @cached_property
    def end(self) -> PathPoint:
        """The point at the fold of the last head."""
        return self.evaluate_at(self.heads[-1].value / (2 - self.exponent.exact))

    @cached_property
    def fold(self) -> tuple[Interval, Interval]:
        """The t at which the open entry's stationary multiplier is largest, and that maximum."""
        q = self.exponent.q
        t = self.open_value * q / (q + 1)
        return t, (self.open_value - t) * t**q


@dataclass(frozen=True)
class PathPoint:
    """An enclosure of a point of the path, or of a whole segment of it.

    Attributes:
        entries: The projection's entry for each head.
        multiplier: The common λ of the heads.
        slack: 1 minus the budget of the heads. The point is feasible where it is non-negative.
    """

    path: Path
    entries: list[Entry]
    multiplier: Interval
    slack: Interval

    def hull(self, other: PathPoint) -> PathPoint:
        """Enclose the segment between this point and `other`."""
        entries = list(map(Entry.hull, self.entries, other.entries, strict=True))
        multiplier = self.multiplier.hull(other.multiplier)
        return PathPoint(self.path, entries, multiplier, self.slack.hull(other.slack))

    @property
    def shrinkage(self) -> Interval:
        """a - x of the last head, which is the path's parameter."""
        return self.entries[-1].shrinkage

    @cached_property
    def budget(self) -> Interval:
        """The open entry's budget u: the slack, or 0 where the point is not feasible."""
        if self.slack.low >= 0:
            return self.slack
        return Interval.from_endpoints(Fraction(0), max(self.slack.high, 0), self.slack.bits)

    @cached_property
    def t(self) -> Interval:
        """The open entry, u^(1/p)."""
        return self.budget**self.path.exponent.inverse

    @cached_property
    def stationary_multiplier(self) -> Interval:
        """The multiplier at which the open entry would be stationary."""
        return (self.path.open_value - self.t) * self.t**self.path.exponent.q

    @cached_property
    def residual(self) -> Interval:
        """The open entry's stationarity residual; where it is positive, the distance decreases."""
        return self.stationary_multiplier - self.multiplier

    @cached_property
    def partial_squared_distance(self) -> Interval:
        """The squared distance from the input, without the open entry's term."""
        terms = zip(self.path.heads, self.entries, strict=True)
        return sum(
            (entry.shrinkage.square() * run.count for run, entry in terms), self.path.tail_squares
        )

    def compute_squared_distance(self, t: Interval) -> Interval:
        """Enclose the squared distance from the input, with the open entry at `t`."""
        return self.partial_squared_distance + (self.path.open_value - t).square()
