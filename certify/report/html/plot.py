"""Lays out a claim's intervals against its bound, on one axis that all its cells share."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from certify.record import Finding
from certify.report.formatting import format_number

# What the axis shows: log10(value / bound), value - bound, or the value itself.
type AxisScale = Literal["ratio", "difference", "value"]

_AXIS_LABELS = {"ratio": "÷ bound, log scale", "difference": "− bound", "value": ""}
# Ratios beyond this many decades from the bound are drawn at the edge.
_MAX_DECADES = 8
# Nearer to the bound than these, a tick reads as 1 ± offset, or needs more digits.
_OFFSET_LABEL_DECADES = 1e-3
_PRECISE_LABEL_DECADES = 0.1
_MARGIN_FRACTION = 0.06
_MIN_TICK_SPACING_PERCENT = 18


class Span(NamedTuple):
    """A part of the axis, in percent of its width."""

    start: float
    end: float


@dataclass(frozen=True)
class Bar:
    """One finding's interval, and the side of the bound that its claim allows, in percent."""

    low: float
    high: float
    allowed: Span | None


@dataclass(frozen=True)
class Plot:
    """The layout of one claim. Positions are in percent of the width of the axis.

    Attributes:
        label: Describes the scale of the axis.
        bound: The position of the bound, if every interval has one.
        ticks: The position and text of each tick.
        bars: One for each finding; None where it has no interval.
    """

    label: str
    bound: float | None
    ticks: list[tuple[float, str]]
    bars: list[Bar | None]


def compute_plot_layout(findings: list[Finding]) -> Plot | None:
    """Position the intervals of `findings` on a shared axis, or return None if they have none."""
    bounds = [finding.bound for finding in findings if finding.interval]
    if not bounds:
        return None
    scale = _choose_scale(bounds)
    intervals = [
        [_to_coordinate(endpoint, finding.bound, scale) for endpoint in finding.interval or ()]
        for finding in findings
    ]
    finite_values = [value for interval in intervals for value in interval if math.isfinite(value)]
    axis_min = min([0.0, *finite_values])
    axis_max = max([0.0, *finite_values])
    axis_width = axis_max - axis_min or 1.0

    def to_percent(coordinate: float) -> float:
        """Map `coordinate` to a position from 0 to 100, leaving a margin at each end."""
        unit_position = (coordinate - axis_min) / axis_width
        position = unit_position * (1 - 2 * _MARGIN_FRACTION) + _MARGIN_FRACTION
        return round(100 * max(0.0, min(1.0, position)), 1)

    origin = to_percent(0.0)
    has_bound = scale != "value"
    allowed_spans = {">=": Span(origin, 100.0), "<=": Span(0.0, origin)} if has_bound else {}
    bars: list[Bar | None] = []
    for finding, interval in zip(findings, intervals, strict=True):
        if interval:
            low, high = map(to_percent, interval)
            bars.append(Bar(low, high, allowed_spans.get(finding.relation or "")))
        else:
            bars.append(None)
    # Label the origin, and each end of the axis that is far enough from it to be legible.
    legible_ends = [
        end
        for end in (axis_min, axis_max)
        if abs(to_percent(end) - origin) > _MIN_TICK_SPACING_PERCENT
    ]
    return Plot(
        label=_AXIS_LABELS[scale],
        bound=origin if has_bound else None,
        ticks=[(to_percent(tick), _format_tick(tick, scale)) for tick in (0.0, *legible_ends)],
        bars=bars,
    )


def _choose_scale(bounds: list[float | None]) -> AxisScale:
    """Choose "ratio" if all `bounds` are positive and finite, or "value" if any is missing."""
    if None in bounds:
        return "value"
    return "ratio" if all(bound and 0 < bound < math.inf for bound in bounds) else "difference"


def _to_coordinate(value: float, bound: float | None, scale: AxisScale) -> float:
    """Return the axis coordinate of `value` on `scale`, where `bound` has the coordinate 0."""
    if bound is None or scale == "value":
        return value
    if scale == "difference":
        return value - bound
    decades = math.log10(value / bound) if value / bound > 0 else -math.inf
    return max(-_MAX_DECADES, min(_MAX_DECADES, decades))


def _format_tick(coordinate: float, scale: AxisScale) -> str:
    """Return the tick label at `coordinate`. On the ratio scale it shows 10**coordinate."""
    if scale != "ratio":
        return format_number(coordinate, digits=2)
    if abs(coordinate) == _MAX_DECADES:
        return f"{'≥' if coordinate > 0 else '≤'}1e{coordinate:.0f}"
    if 0 < abs(coordinate) < _OFFSET_LABEL_DECADES:
        offset = math.expm1(coordinate * math.log(10))
        return f"1{'+' if offset > 0 else '−'}{format_number(abs(offset), digits=1)}"
    digits = 2 if abs(coordinate) > _PRECISE_LABEL_DECADES else 4
    return format_number(10**coordinate, digits=digits)
