"""The plot of `certify risk`: risks and minimax risks above, and their ratio below."""

import io
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from certify.report import formatting
from certify.report.atomic import write_atomically
from certify.report.figures.figure import GREY, create_figure
from certify.risk.lab import heat_map
from certify.risk.lab.assessment import Assessment
from certify.risk.lab.views import SETTING_FIELDS

_MAX_LEGEND_ENTRIES = 20


def save_plot(rows: Sequence[Assessment], x_field: str, path: Path) -> None:
    """Draw a grid of p and σ as a heat map, and any other against the field `x_field`.

    The suffix of `path` selects the format. The background is opaque, for dark pages.
    """
    panels = heat_map.group_into_panels(rows)
    is_heat_map = all(len(panel) > 1 and len(panel[0]) > 1 for panel in panels)
    cycle = matplotlib.rcParamsDefault["axes.prop_cycle"]
    image = io.BytesIO()
    with create_figure(**{"axes.prop_cycle": cycle, "figure.figsize": (7.5, 6)}) as figure:
        if is_heat_map and len(panels) <= heat_map.MAX_PANELS:
            heat_map.draw_heat_map(figure, panels)
        else:
            draw_line_plot(figure, rows, x_field)
        figure.savefig(image, format=path.suffix[1:].lower(), dpi=150)
    write_atomically({path: image.getvalue()})


def draw_line_plot(figure: Figure, rows: Sequence[Assessment], x_field: str) -> None:
    """Draw the risks of `rows` and their ratios on `figure`, against the field `x_field`."""
    risk_axes, ratio_axes = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    values = sorted({getattr(row, x_field) or 0 for row in rows})
    # An infinite p has no position on a scale, so such an axis is spaced evenly.
    is_evenly_spaced = math.isinf(values[-1])
    lines = _group_into_lines(rows, x_field)
    for line in lines:
        x = [getattr(row, x_field) or 0 for row in line]
        x = [values.index(value) for value in x] if is_evenly_spaced else x
        low, high = zip(*(row.worst_risk or row.risk for row in line), strict=True)
        (risk_line,) = risk_axes.plot(
            x, low, "o-", markersize=3, label=_format_line_label(line, lines, x_field)
        )
        color = risk_line.get_color()
        risk_axes.vlines(x, low, high, color)
        minimax_low, minimax_high = zip(*(row.minimax for row in line), strict=True)
        band = risk_axes.fill_between(
            x, minimax_low, minimax_high, color=GREY, alpha=0.3, linewidth=3
        )
        ratio_axes.plot(x, [row.ratio_at_least for row in line], "o-", markersize=3, color=color)
    band.set_label("minimax risk")
    ratio_axes.axhline(1, color=GREY, linewidth=0.8)
    quantity = "worst-case risk" if rows[0].worst_risk else "risk"
    risk_axes.set(yscale="log", ylabel=f"{quantity}, at least")
    ratio_axes.set(xlabel=x_field, ylabel="÷ minimax, at least", ylim=(0, None))
    if is_evenly_spaced:
        ratio_axes.set_xticks(range(len(values)), list(map(formatting.format_value, values)))
    elif values[0] > 0 and values[-1] >= 10 * values[0]:
        ratio_axes.set_xscale("log")
    if len(lines) <= _MAX_LEGEND_ENTRIES:
        for text in figure.legend(loc="outside upper center", ncols=3).get_texts():
            text.set_parse_math(False)


def _group_into_lines(rows: Sequence[Assessment], x_field: str) -> list[list[Assessment]]:
    """Return `rows` in lines: an estimator's j-th row at each `x_field` is on its j-th line."""
    position_counts: Counter[tuple[str, float]] = Counter()
    lines = defaultdict(list)
    for row in sorted(rows, key=lambda row: getattr(row, x_field) or 0):
        position = row.estimator, getattr(row, x_field)
        lines[row.estimator, position_counts[position]].append(row)
        position_counts[position] += 1
    return list(lines.values())


def _format_line_label(line: list[Assessment], lines: list[list[Assessment]], x_field: str) -> str:
    """Return the legend label of `line`: its estimator, and what sets it apart in `lines`."""
    first_rows = [other[0] for other in lines if other[0].estimator == line[0].estimator]
    varying_fields = [
        name for name in SETTING_FIELDS if len({getattr(row, name) for row in first_rows}) > 1
    ]
    constant_fields = [
        name for name in varying_fields if len({getattr(row, name) for row in line}) == 1
    ]
    constant_fields = constant_fields if constant_fields[:1] == varying_fields[:1] else []
    label_values = {
        name: getattr(line[0], name)
        for name in constant_fields or varying_fields[:1]
        if name != x_field
    }
    setting = ""
    if label_values:
        prefix = "" if constant_fields else "from "
        setting = f", {prefix}{formatting.format_cell(label_values)}"
    # The space keeps a name that starts with _ in the legend.
    return formatting.escape_control_characters(f" {line[0].estimator}{setting}")
