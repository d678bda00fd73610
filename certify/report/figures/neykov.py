"""Neykov's estimators: their nested packings, and their risks beside the minimax risk."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from certify.arguments import Array
from certify.record import Finding
from certify.report.figures.figure import BLUE, FOREGROUND, GREEN, GREY, ORANGE, Illustration

_STEP_COLOURS = (BLUE, ORANGE, GREEN)
_KNOWN_SIGMA_CLAIM = "stopped-walk-near-minimax"
_UNKNOWN_SIGMA_CLAIM = "no-sigma-walk-follows-the-rate"
_ERROR_BAR_NOTE = (
    "Bars are confidence limits, and risks are divided by the least the minimax risk can be."
)


def _draw_packings(figure: Figure, findings: Sequence[Finding]) -> None:
    """Draw the packings and the path of Algorithm 1, from the first finding that stores them."""
    axes = figure.subplots()
    axes.set(aspect="equal")
    axes.axis("off")
    finding = next((finding for finding in findings if "picture" in finding.details), None)
    if finding is None:
        return
    picture = finding.details["picture"]
    path = np.array(picture["path"])
    axes.plot(*np.array(picture["outline"]).T, color=GREY, linewidth=1.2, label="edge of the set")
    steps = zip(picture["packings"], picture["radii"], path, _STEP_COLOURS, strict=False)
    for step, (points, radius, centre, colour) in enumerate(steps, 1):
        marker_size = 7 * 0.62 ** (step - 1)
        label = f"packing of step {step}"
        axes.plot(*np.array(points).T, "o", label=label, color=colour, ms=marker_size, mew=0)
        if step > 1:
            axes.add_artist(Circle(centre, radius, fill=False, color=colour, linestyle="--"))
    axes.plot([], [], "--", color=FOREGROUND, linewidth=1, label="ball of a step")
    axes.plot(*path.T, "-o", color=FOREGROUND, lw=1.2, ms=9, fillstyle="none", label="the walk")
    axes.plot(*finding.parameters["y"], "x", color=FOREGROUND, markersize=8, label="the data Y")
    axes.annotate("start", path[0], xytext=(5, -15), textcoords="offset points")
    axes.margins(0.08)
    figure.legend(loc="outside lower center", ncols=2)
    figure.set_figheight(4.2)


def _normalize_by_minimax(finding: Finding, key: str) -> Array:
    """Return `finding.details[key]` at each σ, divided by the lower bound on the minimax risk."""
    lower_bounds, _ = np.array(finding.details["minimax"]).T
    ratios: Array = np.array(finding.details[key]).T / lower_bounds
    return ratios


def _draw_minimax_band(axes: Axes, finding: Finding) -> None:
    """Shade the proved interval of the minimax risk against σ, and label the axes."""
    sigmas = finding.details["sigma"]
    band = _normalize_by_minimax(finding, "minimax")
    axes.fill_between(sigmas, *band, color=GREY, alpha=0.5, lw=2, label="minimax risk (proved)")
    axes.set(xscale="log", ylabel="risk / least minimax")
    axes.set_title(finding.parameters["region"], fontsize="medium", parse_math=False)


def _draw_risk_curve(
    axes: Axes, finding: Finding, key_prefix: str = "", sigma_factor: float = 1, **style: Any
) -> None:
    """Plot an estimator's sample means against σ, with their confidence limits.

    Args:
        axes: The axes to draw on.
        finding: Its details hold the risks.
        key_prefix: Selects the estimator among the keys of the details, such as "mle_".
        sigma_factor: Shifts the curve sideways, so that its error bars do not overlap others.
        **style: Matplotlib's line properties, including `color`.
    """
    sigmas = np.array(finding.details["sigma"]) * sigma_factor
    means = _normalize_by_minimax(finding, f"{key_prefix}sample_mean")
    limits = _normalize_by_minimax(finding, f"{key_prefix}risk")
    axes.plot(sigmas, means, markersize=4, **style)
    axes.vlines(sigmas, *limits, color=style["color"], linewidth=0.8)


def _select_sampled(findings: Sequence[Finding], claim_id: str | None = None) -> list[Finding]:
    """Return the findings that have sample means; with a `claim_id`, only that claim's."""
    return [
        finding
        for finding in findings
        if "sample_mean" in finding.details and claim_id in (None, finding.claim)
    ]


def _draw_first_set(figure: Figure, findings: Sequence[Finding]) -> None:
    """Plot the risk against σ for the first constraint set that `findings` sampled."""
    axes = figure.subplots()
    if sampled := _select_sampled(findings):
        _draw_minimax_band(axes, sampled[0])
        _draw_risk_curve(axes, sampled[0], color=BLUE, marker="o", label="largest risk")
        axes.set(xlabel="noise σ", ylim=(0, None))
        figure.legend(loc="outside lower center", ncols=2)


def _draw_estimator_comparison(figure: Figure, findings: Sequence[Finding]) -> None:
    """Plot the risks of Algorithm 1 with and without σ, and of the MLE, in one row for each set."""
    known_sigma_findings = _select_sampled(findings, _KNOWN_SIGMA_CLAIM)
    unknown_sigma_by_set = {
        finding.parameters["region"]: finding
        for finding in _select_sampled(findings, _UNKNOWN_SIGMA_CLAIM)
    }
    row_count = len(known_sigma_findings)
    figure.set_figheight(1.4 + 2 * row_count)
    for row, finding in enumerate(known_sigma_findings, 1):
        axes = figure.add_subplot(row_count, 1, row)
        _draw_minimax_band(axes, finding)
        _draw_risk_curve(axes, finding, color=BLUE, marker="o", label="Algorithm 1, stopped at σ")
        if unknown_sigma := unknown_sigma_by_set.get(finding.parameters["region"]):
            label = "Algorithm 1, no σ"
            _draw_risk_curve(
                axes, unknown_sigma, sigma_factor=1.1, color=GREEN, marker="s", label=label
            )
        _draw_risk_curve(
            axes, finding, "mle_", sigma_factor=0.9, color=ORANGE, marker="^", ls="--", label="MLE"
        )
        axes.set(xlabel="noise σ" if row == row_count else "", ylim=(0, None))
        if row == 1:
            figure.legend(loc="outside lower center", ncols=2)


def _format_max_ratio(findings: Sequence[Finding], key: str = "sample_mean") -> str:
    """Format the largest ratio of `details[key]` to the minimax risk, over `findings` and σ."""
    ratios = (_normalize_by_minimax(finding, key).max() for finding in findings)
    return f"{max(ratios, default=np.nan):.1f}"


def _format_first_set_caption(prefix: str, remark: str, findings: Sequence[Finding]) -> str:
    """Return `prefix`, the first sampled set's largest risk ratio, and then `remark`."""
    ratio = _format_max_ratio(_select_sampled(findings)[:1])
    return f"{prefix} {ratio} times the minimax risk. {remark} {_ERROR_BAR_NOTE}"


def _format_comparison_caption(findings: Sequence[Finding]) -> str:
    """State the largest risk ratios of Algorithm 1 with and without σ, and of the MLE."""
    known_sigma = _select_sampled(findings, _KNOWN_SIGMA_CLAIM)
    unknown_sigma = _select_sampled(findings, _UNKNOWN_SIGMA_CLAIM)
    return (
        "On the sets shown, the largest measured risk of Algorithm 1 is "
        f"{_format_max_ratio(known_sigma)} times the minimax risk when a known σ stops it, and "
        f"{_format_max_ratio(unknown_sigma)} "
        "times with no σ. That of the maximum likelihood estimator (MLE) is "
        f"{_format_max_ratio(known_sigma, 'mle_sample_mean')} times. {_ERROR_BAR_NOTE}"
    )


ILLUSTRATIONS = (
    Illustration(
        name="nested-packings",
        claims=("packings-separate-and-cover",),
        caption="Algorithm 1 closes in on the part of the set that is nearest to the data. Each "
        "step packs the set within a ball half as wide as the last, and walks to the packing's "
        "point nearest to Y.",
        draw=_draw_packings,
    ),
    Illustration(
        name="real-size-risk",
        claims=(_KNOWN_SIGMA_CLAIM, _UNKNOWN_SIGMA_CLAIM),
        caption=_format_comparison_caption,
        draw=_draw_estimator_comparison,
    ),
    Illustration(
        name="packing-risk",
        claims=("packing-near-minimax",),
        caption=partial(
            _format_first_set_caption,
            "Stopped at a known σ, Algorithm 1 has a largest measured risk of",
            "The risk at each σ is the largest over six means.",
        ),
        draw=_draw_first_set,
    ),
    Illustration(
        name="split-sample-risk",
        claims=("split-sample-near-minimax",),
        caption=partial(
            _format_first_set_caption,
            "On a cone, Algorithm 2 has a largest measured risk of",
            "Splitting the sample doubles the variance of the noise.",
        ),
        draw=_draw_first_set,
    ),
)
