"""Enclosure of every local minimum of the distance along the path, by interval subdivision.

The distance decreases where the residual is positive, so a minimum is a point where the residual
decreases through 0. A segment is discarded only when interval arithmetic shows that it has no such
point, or that all of it is farther than a known feasible point. Any other is bisected, until the
residual is proved to decrease along it or it is shorter than the tolerance.
"""

from contextlib import suppress
from fractions import Fraction

from lpref.interval import Interval, Real
from lpref.nonconvex.bracket import bisect_segment, excludes_zero, narrow_bracket
from lpref.nonconvex.derivatives import compute_scaled_slope, differentiate_residual
from lpref.nonconvex.entry import UndecidedError
from lpref.nonconvex.path import PathPoint

# Taylor forms cost more than they save until a segment has been bisected this many times.
_TAYLOR_DEPTH = 5
_MAX_SEGMENTS_PER_BIT = 20


def enclose_local_minima(
    start: PathPoint, upper_bound: Real, tolerance: Real
) -> list[tuple[PathPoint, PathPoint]]:
    """Enclose each local minimum after `start` that has u > 0 and could be global.

    Args:
        start: The point of the path at which the search begins.
        upper_bound: The squared distance of some point of the ball. Farther minima are discarded.
        tolerance: The relative width at which a segment is no longer bisected.

    Returns:
        The endpoints of segments, in the order of the path, that contain all such minima.

    Raises:
        UndecidedError: The search reached its limit on segments at this precision.
    """
    minima: list[tuple[PathPoint, PathPoint]] = []
    pending = [(start, start.path.end, 0)]
    for _ in range(_MAX_SEGMENTS_PER_BIT * start.path.exponent.bits):
        if not pending:
            return minima
        low, high, depth = pending.pop()
        if high.slack.low >= 0:
            upper_bound = min(upper_bound, high.compute_squared_distance(high.t).high)
        if _can_discard(low, high, upper_bound):
            continue
        segment = low.hull(high)
        slope = _enclose_slope(segment)
        if depth >= _TAYLOR_DEPTH and slope is None and low.slack.low > 0:
            may_be_zero, slope = _apply_taylor_forms(low, high, segment)
            if not may_be_zero:
                continue
        if slope is not None:
            # v decreases along the path, so the residual does where its slope in v is positive.
            if slope.low > 0 and low.residual.high >= 0 >= high.residual.low:
                minima.append(narrow_bracket(low, high, _negate_residual, _negate_residual_slope))
        elif is_within_tolerance(segment, tolerance):
            minima.append((low, high))
        else:
            middle = bisect_segment(low, high)
            if any(excludes_zero(point.residual) for point in (low, middle, high)):
                pending += [(middle, high, depth + 1), (low, middle, depth + 1)]
            else:  # Only rounding error is left, so bisection would not help.
                minima.append((low, high))
    raise UndecidedError


def is_within_tolerance(segment: PathPoint, tolerance: Real) -> bool:
    """Return whether each entry varies over `segment` by at most `tolerance` times the largest."""
    max_width = segment.entries[0].x.low * tolerance
    return (
        all(entry.x.width <= max_width for entry in segment.entries)
        and segment.t.width <= max_width
    )


def _negate_residual(point: PathPoint) -> Interval:
    """Return minus the residual at `point`, which increases through a local minimum."""
    return -point.residual


def _negate_residual_slope(point: PathPoint) -> Interval:
    """Return the derivative in v of `_negate_residual` at `point`."""
    (slope,) = differentiate_residual(point, 1)
    return -slope


def _can_discard(low: PathPoint, high: PathPoint, upper_bound: Real) -> bool:
    """Return whether [low, high] is infeasible, nowhere stationary, or beyond `upper_bound`."""
    if high.slack.high <= 0:
        return True
    fold, max_multiplier = low.path.fold
    stationary_multiplier = low.stationary_multiplier.hull(high.stationary_multiplier)
    if not (high.t < fold or low.t > fold):
        stationary_multiplier = stationary_multiplier.hull(max_multiplier)
    if stationary_multiplier < low.multiplier or stationary_multiplier > high.multiplier:
        return True
    return bool(low.compute_squared_distance(low.t.hull(high.t)).low > upper_bound)


def _enclose_slope(segment: PathPoint) -> Interval | None:
    """Return an interval with the sign of the residual's slope in v, if constant on `segment`."""
    with suppress(ZeroDivisionError):
        if segment.slack.low <= 0 and segment.path.exponent.exact > Fraction(1, 2):
            slope = compute_scaled_slope(segment)
            return slope if slope.high < 0 else None
        (slope,) = differentiate_residual(segment, 1)
        return slope if excludes_zero(slope) else None
    return None


def _apply_taylor_forms(
    low: PathPoint, high: PathPoint, segment: PathPoint
) -> tuple[bool, Interval | None]:
    """Bound the residual on `segment` by cubic Taylor expansions at its endpoints `low` and `high`.

    Returns:
        Whether the residual may be 0 there, and its slope in v if that has a constant sign.
    """
    with suppress(ZeroDivisionError):
        _, _, third = differentiate_residual(segment, 3)
        for end in (high, low):
            first, second, _ = differentiate_residual(end, 3)
            step = segment.entries[-1].budget - end.entries[-1].budget
            residual = end.residual + step * (first + step * (second + step * third / 3) / 2)
            if excludes_zero(residual):
                return False, None
            slope = first + step * (second + step * third / 2)
            if excludes_zero(slope):
                return True, slope
    return True, None
