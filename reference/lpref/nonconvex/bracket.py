"""Bisection of a segment of the path, and bracketing of an increasing function's root on it."""

from collections.abc import Callable

from lpref.interval import Interval, Real, get_context
from lpref.nonconvex.path import PathPoint


def bisect_segment(low: PathPoint, high: PathPoint) -> PathPoint:
    """Return the path's point whose parameter, the shrinkage, bisects those of `low` and `high`.

    Returns:
        The point at their geometric mean if their ratio exceeds 4, and otherwise at their
        arithmetic mean. If `low` is at 0, `high` is at least halved, and squared relative to the
        last head's input if that is smaller, so that a tiny root takes few steps.
    """
    bits = low.path.exponent.bits
    a, b = low.shrinkage.mid, high.shrinkage.mid
    if a == 0:
        middle = b * min(0.5, b / low.path.heads[-1].value.mid)
    elif b > 4 * a:
        middle = get_context(bits).sqrt(a * b)
    else:
        middle = (a + b) / 2
    return low.path.evaluate_at(Interval.from_value(middle, bits))


def excludes_zero(value: Interval) -> bool:
    """Return whether the interval `value` is strictly positive or strictly negative."""
    return bool(value.low > 0 or value.high < 0)


def narrow_bracket(
    low: PathPoint,
    high: PathPoint,
    function: Callable[[PathPoint], Interval],
    derivative: Callable[[PathPoint], Interval],
) -> tuple[PathPoint, PathPoint]:
    """Narrow the bracket [low, high] around the roots of `function`, by safeguarded Newton steps.

    An endpoint moves only to a point where the sign of `function` is proved. The iteration ends
    when that sign is undecided, or the step is below half of the working precision.

    Args:
        low: The start of a segment along which `function` increases.
        high: The end of that segment.
        function: Encloses the function at a point.
        derivative: Its derivative with respect to the last head's budget v. It only proposes
            points, so it needs no proof.

    Returns:
        The endpoints of a segment that contains every root between `low` and `high`.
    """
    path = low.path
    bits = path.exponent.bits

    def update_bracket(point: PathPoint) -> bool:
        """Move `low` or `high` to `point` if the sign there is proved; return whether it is."""
        nonlocal low, high
        value = function(point)
        if value.high < 0:
            low = point
        elif value.low > 0:
            high = point
        return excludes_zero(value)

    def estimate_slope(point: PathPoint) -> Real:
        """Estimate the derivative of `function` with respect to the shrinkage, at `point`."""
        return -(derivative(point) * point.entries[-1].power * path.exponent.p).mid

    last_step = 4 * high.shrinkage.mid
    current = min(low, high, key=lambda point: abs(function(point).mid))
    for _ in range(4 * bits):
        value = function(current)
        slope = estimate_slope(current)
        step = value.mid / slope
        target = current.shrinkage.mid - step
        if not excludes_zero(value) or abs(step) <= get_context(bits).ldexp(target, -bits // 2):
            break
        if low.shrinkage.high < target < high.shrinkage.low and 2 * abs(step) < last_step:
            current = path.evaluate_at(Interval.from_value(target, bits))
            last_step = abs(step)
        else:
            current = bisect_segment(low, high)
            last_step = 4 * high.shrinkage.mid
        if update_bracket(current):
            current = min(low, high, key=lambda point: abs(function(point).mid))

    # On each side of the estimated root, widen a margin until the sign is proved.
    initial_margin = abs(8 * value.width / slope) + get_context(bits).ldexp(abs(target), 8 - bits)
    for side in (-1, 1):
        margin = initial_margin or get_context(bits).ldexp(high.shrinkage.mid, -bits)
        while low.shrinkage.high < target + side * margin < high.shrinkage.low:
            point = path.evaluate_at(Interval.from_value(target + side * margin, bits))
            if update_bracket(point) and point is (low if side < 0 else high):
                break
            margin *= 16
    return low, high
