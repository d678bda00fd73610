"""Operations on the intervals that checks compare and store."""

from collections.abc import Iterable

from certify.risk.interval import Interval


def enclose_maximum(intervals: Iterable[Interval]) -> Interval:
    """Return an interval for the largest of several numbers, one in each of the `intervals`."""
    lows, highs = zip(*intervals, strict=True)
    return Interval(max(lows), max(highs))


def round_outward(intervals: Iterable[Interval]) -> list[list[float]]:
    """Widen non-negative `intervals` and round them to 6 digits, to store a figure's data."""
    return [
        [float(f"{low * 0.99999:.6g}"), float(f"{high * 1.00001:.6g}")] for low, high in intervals
    ]
