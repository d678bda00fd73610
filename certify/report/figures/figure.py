"""Declares a figure, and renders it as inline SVG in the page's colours."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from certify.record import Finding

# Use only these colours: in a page each becomes a CSS variable, so that dark mode works.
FOREGROUND = "#1b1f27"
GREY = "#6b7280"
BLUE = "#2563c9"
ORANGE = "#c2570c"
GREEN = "#15803d"
_CSS_VARIABLES = {
    FOREGROUND: "foreground",
    GREY: "muted",
    BLUE: "blue",
    ORANGE: "orange",
    GREEN: "green",
}

STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "font.size": 10,
    "figure.figsize": (4.6, 3.4),
    "figure.constrained_layout.use": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, GREY]),
    "legend.frameon": False,
    "legend.fontsize": 9,
    **dict.fromkeys(
        ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"],
        FOREGROUND,
    ),
}


@contextmanager
def create_figure(**style: object) -> Iterator[Figure]:
    """Yield an empty figure with the report's rcParams and `style`, ignoring matplotlibrc."""
    with matplotlib.style.context(STYLE | style, after_reset=True):
        yield Figure()


@dataclass(frozen=True, kw_only=True)
class Illustration:
    """A figure of the report. Each callable receives the findings of `claims`.

    Attributes:
        name: A unique name.
        claims: The ids of the claims that the certificate must have. The caption links the first.
        caption: The caption, or a function that computes it.
        draw: Draws on an empty figure. Keep to one panel, so that it is readable on a phone.
        has_data: Says whether the figure can be drawn, as `--at` may select other cells.
    """

    name: str
    claims: tuple[str, ...]
    caption: str | Callable[[Sequence[Finding]], str]
    draw: Callable[[Figure, Sequence[Finding]], None]
    has_data: Callable[[Sequence[Finding]], bool] = bool

    def format_caption(self, findings: Sequence[Finding]) -> str:
        """Return the caption for `findings`."""
        return self.caption(findings) if callable(self.caption) else self.caption

    def render_svg(self, findings: Sequence[Finding]) -> str:
        """Draw `findings`, and return an <svg> element whose colours are CSS variables."""
        buffer = io.StringIO()
        # The salt keeps ids repeatable, and distinct between the figures of one page.
        with create_figure(**{"svg.hashsalt": self.name}) as figure:
            self.draw(figure, findings)
            no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
            figure.savefig(buffer, format="svg", transparent=True, metadata=no_metadata)
        svg = buffer.getvalue()
        svg = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
        for colour, variable in _CSS_VARIABLES.items():
            svg = svg.replace(f": {colour}", f": var(--{variable})")
        return svg
