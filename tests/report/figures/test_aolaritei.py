import pytest
from matplotlib.figure import Figure

from certify.claims.aolaritei.theorems import figure_two, suboptimal
from certify.report.figures.aolaritei import ILLUSTRATIONS
from certify.report.storage import finding_from_json, finding_to_json

ILLUSTRATIONS_BY_NAME = {illustration.name: illustration for illustration in ILLUSTRATIONS}


@pytest.fixture(scope="module")
def findings():
    cells = [(suboptimal.RATIO_MAP, {"p": p, "d": 10**9, "levels": 2}) for p in (1.5, 2.0)]
    for panel in ({"panel": "a", "k": "1"}, {"panel": "b", "k": "√d"}):
        cells += [(figure_two.EXPERIMENT, panel | {"draws": 3})]
        cells += [(figure_two.CONTINUATION, panel | {"stride": 12})]
    return [finding_from_json(finding_to_json(claim.examine(cell))) for claim, cell in cells]


def select_findings(name, findings):
    return [finding for finding in findings if finding.claim in ILLUSTRATIONS_BY_NAME[name].claims]


@pytest.mark.parametrize("name", ILLUSTRATIONS_BY_NAME)
def test_figure_is_small_svg_with_css_colours(name, findings):
    svg = ILLUSTRATIONS_BY_NAME[name].render_svg(select_findings(name, findings))
    assert "var(--foreground)" in svg
    assert "<image" not in svg
    assert len(svg) < 60_000


def test_figure_2_plots_data_of_its_panel(findings):
    figure = Figure()
    selected = select_findings("figure-2b", findings)
    ILLUSTRATIONS_BY_NAME["figure-2b"].draw(figure, selected)
    y_data_by_label = {line.get_label(): list(line.get_ydata()) for line in figure.axes[0].lines}
    curves = selected[1].details
    assert y_data_by_label == {
        "MLE": curves["mean"],
        "soft thresholding": curves["soft"],
        "minimax rate m": curves["rate"],
    }


def test_ratio_map_has_p_on_x_axis_and_sigma_on_y_axis(findings):
    figure = Figure()
    selected = select_findings("competitive-ratio-map", findings)
    ILLUSTRATIONS_BY_NAME["competitive-ratio-map"].draw(figure, selected)
    assert [(text.get_position(), text.get_text()) for text in figure.axes[0].texts] == [
        ((2.0, 0.0), "1.9")
    ]
