"""Figure 2 of Aolaritei et al., its continuation, and the map of the MLE's competitive ratio."""

import math
from collections.abc import Sequence
from decimal import ROUND_FLOOR
from functools import partial
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import NDArray

from certify.arguments import Array
from certify.record import Finding
from certify.report import formatting
from certify.report.figures.figure import BLUE, FOREGROUND, GREEN, ORANGE, Illustration

_PANEL_DESCRIPTIONS = {
    "a": "p = 1.5, σ = d^{−1/3}, and the mean θ is a single spike",
    "b": "p = 1.5, σ = d^{−1/2}, and the mean θ has k equal entries",
}
_MLE_NAME = "the maximum likelihood estimator (MLE)"
_MIN_LABELLED_RATIO = 1.25
_RATIO_BIN_EDGES = (1, _MIN_LABELLED_RATIO, 1.5, 2, 3, 5, 8, 16)
_MAX_LABELLED_TILES = 120
# The relative error of the stored risks of soft thresholding, which have four digits.
_SOFT_RISK_ROUNDING = 5e-4


def _create_risk_axes(figure: Figure) -> Axes:
    """Add log-log axes of risk against dimension to `figure`."""
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlabel="dimension d", ylabel="risk")
    return axes


def _select_panel(findings: Sequence[Finding], panel: str) -> list[Finding]:
    """Return the findings of `panel`, "a" or "b", of the paper's Figure 2."""
    return [finding for finding in findings if finding.parameters["panel"] == panel]


def _has_panel(panel: str, findings: Sequence[Finding]) -> bool:
    return bool(_select_panel(findings, panel))


def _draw_band(
    axes: Axes, dimensions: list[int], intervals: list[list[float]], colour: str, label: str = ""
) -> None:
    """Shade `intervals` against `dimensions`. With a `label`, also draw the two edges."""
    low, high = zip(*intervals, strict=True)
    axes.fill_between(dimensions, low, high, facecolor=to_rgba(colour, 0.25), edgecolor="none")
    if label:
        lower_edge, _ = axes.plot(dimensions, low, dimensions, high, color=colour, linewidth=0.9)
        lower_edge.set_label(label)


def _draw_experiment(panel: str, figure: Figure, findings: Sequence[Finding]) -> None:
    """Draw `panel` of Figure 2: the simulated risks of the MLE and of soft thresholding."""
    axes = _create_risk_axes(figure)
    panel_findings = _select_panel(findings, panel)
    for finding, style in zip(panel_findings, ("-", "--"), strict=False):
        curves = finding.details
        suffix = f", k = {finding.parameters['k']}" if len(panel_findings) > 1 else ""
        _draw_band(axes, curves["d"], curves["mle"], ORANGE)
        axes.plot(curves["d"], curves["mean"], style, color=ORANGE, label=f"MLE{suffix}")
        axes.plot(
            curves["d"], curves["soft"], style, color=BLUE, label=f"soft thresholding{suffix}"
        )
    if panel_findings:
        curves = panel_findings[0].details
        axes.plot(curves["d"], curves["rate"], ":", color=FOREGROUND, label="minimax rate m")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
    axes.legend(loc="lower left")


def _draw_continuation(panel: str, figure: Figure, findings: Sequence[Finding]) -> None:
    """Draw `panel` of Figure 2 at dimensions beyond simulation, from proved enclosures."""
    axes = _create_risk_axes(figure)
    for finding in _select_panel(findings, panel):
        curves = finding.details
        _draw_band(axes, curves["d"], curves["mle"], ORANGE, "MLE at θ")
        _draw_band(axes, curves["d"], curves["minimax"], GREEN, "minimax risk of the ball")
        axes.plot(curves["d"], curves["soft"], color=BLUE, label="soft thresholding at θ")
    axes.legend(loc="lower left")


def _compute_tile_edges(centres: Sequence[float]) -> Array:
    """Return the n + 1 edges of tiles around n evenly spaced `centres`."""
    half_width = (centres[-1] - centres[0]) / max(1, len(centres) - 1) / 2 or 0.1
    return np.linspace(centres[0] - half_width, centres[-1] + half_width, len(centres) + 1)


def _draw_ratio_map(figure: Figure, findings: Sequence[Finding]) -> None:
    """Draw a heat map over p and σ of lower bounds on the MLE's risk over the minimax risk."""
    columns = sorted(findings, key=lambda finding: finding.parameters["p"])
    d = columns[0].parameters["d"]
    p_values = [column.parameters["p"] for column in columns]
    log_sigmas = np.log10(columns[0].details["sigma"]).tolist()
    p_edges = _compute_tile_edges(p_values)
    sigma_edges = _compute_tile_edges(log_sigmas)
    ratios = np.array([[max(1, low) for low, _ in column.details["ratio"]] for column in columns]).T
    # Opaque tiles with black numbers read the same on a light page and a dark one.
    shades = np.linspace(0.04, 0.62, len(_RATIO_BIN_EDGES) - 1)
    colours = ListedColormap(colormaps["Oranges"](shades))
    axes = figure.subplots()
    norm = BoundaryNorm(_RATIO_BIN_EDGES, colours.N)
    mesh = axes.pcolormesh(p_edges, sigma_edges, ratios, cmap=colours, norm=norm)
    mesh.set_edgecolor("face")
    colour_bar = figure.colorbar(mesh, format="{x:g}", label="MLE ÷ minimax, at least")
    colour_bar.outline.set_visible(False)
    if ratios.size <= _MAX_LABELLED_TILES:
        for (row, column), ratio in np.ndenumerate(ratios):
            if ratio >= _MIN_LABELLED_RATIO:
                text = _format_ratio(ratio)
                position = p_values[column], log_sigmas[row]
                axes.text(*position, text, ha="center", va="center", size=7.5, color="black")
    # The range (11), outside which Theorem 1 applies.
    p, log_sigma = np.meshgrid(p_values, log_sigmas)
    is_in_range = (p > 1 + 1 / (1 + math.log(d))) & (p < 2)  # noqa: PLR2004
    is_in_range &= log_sigma > -math.log10(d) / p
    is_in_range &= log_sigma < -math.log10(1 + math.log(d)) / 2
    _draw_outline(axes, p_edges, sigma_edges, is_in_range)
    axes.set(xlabel="p", ylabel="log₁₀ σ")


def _draw_outline(axes: Axes, x_edges: Array, y_edges: Array, mask: NDArray[np.bool_]) -> None:
    """Outline the tiles where `mask` is true, along their edges so that no label is crossed."""
    style: dict[str, Any] = {"colors": "#1d4ed8", "linewidth": 1.5, "capstyle": "projecting"}
    row, column = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    axes.vlines(x_edges[column], y_edges[row], y_edges[row + 1], **style)
    row, column = np.nonzero(np.diff(mask, axis=0, prepend=False, append=False))
    axes.hlines(y_edges[row], x_edges[column], x_edges[column + 1], **style)


def _format_ratio(ratio: float) -> str:
    """Round `ratio` down to two significant digits, so that it remains a lower bound."""
    return formatting.format_number(ratio, ROUND_FLOOR, 2)


def _is_single_grid(findings: Sequence[Finding]) -> bool:
    """Return whether all `findings` share d and the values of σ, as the axes and caption assume."""
    grids = {(finding.parameters["d"], finding.parameters["levels"]) for finding in findings}
    return len(grids) == 1


def _format_map_caption(findings: Sequence[Finding]) -> str:
    """Return the caption of the heat map, which states its largest proved ratio."""
    ratio, p = max(
        (low, finding.parameters["p"])
        for finding in findings
        for low, _ in finding.details["ratio"]
    )
    return (
        f"Where {_MLE_NAME} loses. "
        f"At d = {formatting.format_value(findings[0].parameters['d'])}, its worst-case "
        f"risk is provably over {_format_ratio(ratio)} times the minimax risk at p = {p:.3g}. Each "
        "tile is a proved lower bound on that ratio at its centre. The outlined tiles lie in "
        "Theorem 2's range; elsewhere the MLE is within a constant of minimax, by Theorem 1."
    )


def _compute_final_risk_ratio(finding: Finding) -> float:
    """Return a lower bound on the MLE's risk over soft thresholding's, at the largest d."""
    mle_lower_bound, _ = finding.details["mle"][-1]
    return float(mle_lower_bound / (finding.details["soft"][-1] * (1 + _SOFT_RISK_ROUNDING)))


def _format_experiment_caption(panel: str, findings: Sequence[Finding]) -> str:
    """Return the caption of the simulated `panel`, which states the ratio at the largest d."""
    panel_findings = _select_panel(findings, panel)
    # The bound must hold for every curve that is drawn.
    ratio = min(map(_compute_final_risk_ratio, panel_findings))
    d = panel_findings[0].details["d"][-1]
    caption = (
        f"The paper's Figure 2{panel}, repeated: at d = {d:,}, {_MLE_NAME} has "
        f"at least {formatting.format_number(ratio, ROUND_FLOOR, 3)} "
        f"times the risk of soft thresholding. Here {_PANEL_DESCRIPTIONS[panel]}. "
        "Bands are simultaneous confidence limits. The dotted rate m is "
        "the paper's formula (9b) for the minimax risk, right up to a constant factor."
    )
    if {finding.parameters["k"] for finding in panel_findings} == {"√d", "d/2"}:
        caption += " The paper can be read as k = √d or as k = d/2, so both are drawn."
    return caption


def _format_continuation_caption(panel: str, findings: Sequence[Finding]) -> str:
    """Return the caption of the continued `panel`, which states the ratio at the largest d."""
    curves = _select_panel(findings, panel)[0].details
    mle_lower_bound, _ = curves["mle"][-1]
    _, minimax_upper_bound = curves["minimax"][-1]
    description = _PANEL_DESCRIPTIONS[panel]
    if panel == "b":
        description += ", k = √d"
    return (
        f"Figure 2{panel}, continued beyond simulation: "
        f"at d = {formatting.format_value(curves['d'][-1])}, {_MLE_NAME} provably has over "
        f"{_format_ratio(mle_lower_bound / minimax_upper_bound)} times the minimax risk. "
        f"Here {description}. Bands are proved enclosures. Soft thresholding can lie "
        "below the minimax risk, since this θ is not its worst case."
    )


ILLUSTRATIONS = (
    Illustration(
        name="competitive-ratio-map",
        claims=("competitive-ratio-map",),
        caption=_format_map_caption,
        has_data=_is_single_grid,
        draw=_draw_ratio_map,
    ),
    *(
        Illustration(
            name=f"figure-2{panel}",
            claims=("figure-2-experiment",),
            caption=partial(_format_experiment_caption, panel),
            draw=partial(_draw_experiment, panel),
            has_data=partial(_has_panel, panel),
        )
        for panel in _PANEL_DESCRIPTIONS
    ),
    *(
        Illustration(
            name=f"figure-2{panel}-continued",
            claims=("figure-2-continued",),
            caption=partial(_format_continuation_caption, panel),
            draw=partial(_draw_continuation, panel),
            has_data=partial(_has_panel, panel),
        )
        for panel in _PANEL_DESCRIPTIONS
    ),
)
