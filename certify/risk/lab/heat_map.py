"""The heat map of `certify risk`: the ratio to the minimax risk over a grid of p and σ."""

import math
from collections import defaultdict
from collections.abc import Sequence
from decimal import ROUND_FLOOR

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from certify.report import formatting
from certify.risk.lab.assessment import Assessment

# A panel has a column for each p, and in it a row for each σ.
Panel = list[list[Assessment]]

MAX_PANELS = 9
_MAX_LABELS = 12  # On an axis, and along a side of cells that show their number.
_PANEL_FIELDS = ("d", "radius", "n", "estimator", "parameter", "sparsity")
_MIN_NARROW_COLUMN_COUNT = 9  # From this many columns on, a cell shows two digits and not three.
_LIGHT_SHADE = 0.5  # Above this position on the color scale, a cell's text is black.


def group_into_panels(rows: Sequence[Assessment]) -> list[Panel]:
    """Return `rows` in panels: the j-th rows at each d, p and σ of a grid form one panel."""
    cells = defaultdict(list)
    for row in rows:
        cells[row.d, row.p, row.sigma].append(row)
    panels: dict[tuple[int, int], dict[float, list[Assessment]]] = defaultdict(dict)
    for (d, p, _), cell_rows in cells.items():
        for j, row in enumerate(cell_rows):
            panels[d, j].setdefault(p or 0, []).append(row)
    return [
        [sorted(panel[p], key=lambda row: row.sigma) for p in sorted(panel)]
        for panel in panels.values()
    ]


def draw_heat_map(figure: Figure, panels: list[Panel]) -> None:
    """Draw `panels` on `figure` with one color scale, whose lightness also orders it in gray."""
    column_count = math.ceil(math.sqrt(len(panels)))
    row_count = math.ceil(len(panels) / column_count)
    figure.set_size_inches(1.5 + 5.5 * column_count, 0.8 + 4.2 * row_count)
    rows = [row for panel in panels for column in panel for row in column]
    ratios = [row.ratio_at_least for row in rows if row.ratio_at_least > 0]
    scale = LogNorm(max(1e-3, min([1, *ratios])), max([2, *ratios]), clip=True)
    first_rows = [panel[0][0] for panel in panels]
    varying_fields = [
        name for name in _PANEL_FIELDS if len({getattr(row, name) for row in first_rows}) > 1
    ]
    for index, panel in enumerate(panels):
        axes = figure.add_subplot(row_count, column_count, index + 1)
        _draw_panel(axes, panel, scale)
        axes.set_title(
            _format_panel_title(panel, ["estimator", "d", *varying_fields]), parse_math=False
        )
    quantity = "worst-case risk" if rows[0].worst_risk else "risk"
    colorbar = figure.colorbar(
        axes.collections[0], ax=figure.axes, label=f"{quantity} ÷ minimax, at least"
    )
    tick_multiples = (1, 2, 5) if max([2, *ratios]) < 1e3 * min([1, *ratios]) else (1,)
    colorbar.set_ticks(LogLocator(subs=tick_multiples))
    colorbar.ax.yaxis.set(
        major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter()
    )
    if any(row.regime == "suboptimal" for row in rows):
        figure.supxlabel("Outlined: the MLE's suboptimal range (Aolaritei et al.)", fontsize=9)


def _draw_panel(axes: Axes, panel: Panel, scale: LogNorm) -> None:
    """Draw the ratios of `panel` on `axes`, and outline the MLE's suboptimal range."""
    width = len(panel)
    height = max(map(len, panel))
    ratios = np.full((height, width), np.nan)
    # A border of False closes the outline at the edges of the panel.
    is_suboptimal = np.zeros((height + 2, width + 2), bool)
    for x, column in enumerate(panel):
        for y, row in enumerate(column):
            ratios[y, x] = ratio = max(row.ratio_at_least, 1e-300)
            is_suboptimal[y + 1, x + 1] = row.regime == "suboptimal"
            if max(width, height) <= _MAX_LABELS:
                text = formatting.format_number(
                    row.ratio_at_least, ROUND_FLOOR, 3 if width < _MIN_NARROW_COLUMN_COUNT else 2
                )
                text_color = "black" if scale(ratio) > _LIGHT_SHADE else "white"
                axes.text(
                    x + 0.5, y + 0.5, text, color=text_color, ha="center", va="center", size=8
                )
    axes.pcolormesh(ratios, norm=scale, cmap="viridis")
    outline = {"color": "white", "path_effects": [withStroke(linewidth=3.5, foreground="black")]}
    ys, xs = np.nonzero(np.diff(is_suboptimal, axis=1))
    axes.vlines(xs, ys - 1, ys, clip_on=False, **outline)  # type: ignore[arg-type]
    ys, xs = np.nonzero(np.diff(is_suboptimal, axis=0))
    axes.hlines(ys, xs - 1, xs, clip_on=False, **outline)  # type: ignore[arg-type]
    _label_axes(axes, panel)


def _label_axes(axes: Axes, panel: Panel) -> None:
    """Label the columns of `panel` with p, and the rows with the σ of its tallest column."""
    tallest = max(panel, key=len)
    has_shared_sigmas = len({tuple(row.sigma for row in column) for column in panel}) == 1
    axes.set(
        xlabel="p",
        ylabel="σ" if has_shared_sigmas else f"σ at p = {formatting.format_value(tallest[0].p)}",
    )
    for axis, values in (
        (axes.xaxis, [column[0].p or 0 for column in panel]),
        (axes.yaxis, [row.sigma for row in tallest]),
    ):
        tick_indices = range(0, len(values), math.ceil(len(values) / _MAX_LABELS))
        labels = [formatting.format_number(values[j], digits=3) for j in tick_indices]
        if len(set(labels)) < len(labels):
            labels = [repr(values[j]) for j in tick_indices]
        axis.set_ticks([j + 0.5 for j in tick_indices], labels)


def _format_panel_title(panel: Panel, names: list[str]) -> str:
    """Return those of the fields `names` that have one value in all of `panel`, as text."""
    values = {name: {getattr(row, name) for column in panel for row in column} for name in names}
    shared = {
        name: value
        for name, (value, *other_values) in values.items()
        if not (other_values or value is None)
    }
    return formatting.escape_control_characters(formatting.format_cell(shared))
