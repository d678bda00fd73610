"""Typesets statements and numbers for the HTML page."""

import re

from markupsafe import Markup, escape

_BRACED_SCRIPT = re.compile(r"(?P<operator>[_^])\{(?P<content>[^{}]*)\}")
# A single character needs no braces, as in x_i or σ^p; a name such as sample_mean is not matched.
_SINGLE_CHARACTER_SCRIPT = re.compile(
    r"(?<=\S)(?P<operator>[_^])(?P<content>[^\W_]|∞)(?![A-Za-z0-9_])"
)
_TAG_BY_OPERATOR = {"^": "sup", "_": "sub"}
GREEK_LETTERS = {
    "sigma": "σ",
    "nu": "ν",
    "tau": "τ",
    "delta": "δ",
    "epsilon": "ε",
    "theta": "θ",
    "mu": "μ",
    "lambda": "λ",
}


def render_math(text: str) -> Markup:
    """Escape `text` as HTML, and turn `^{...}` and `_{...}` into superscripts and subscripts."""

    def render_script(match: re.Match[str]) -> str:
        """Wrap the matched content in <sup> or <sub>."""
        tag = _TAG_BY_OPERATOR[match["operator"]]
        return f"<{tag}>{match['content']}</{tag}>"

    html = _SINGLE_CHARACTER_SCRIPT.sub(render_script, str(escape(text)))
    # Each pass replaces the innermost braces.
    while _BRACED_SCRIPT.search(html):
        html = _BRACED_SCRIPT.sub(render_script, html)
    return Markup(html)


def typeset_numbers(text: str) -> str:
    """Give parameters or numbers in `text` Greek letters, non-breaking spaces and minus signs."""
    text = re.sub(
        r"\b(?P<name>\w+) = ",
        lambda match: f"{GREEK_LETTERS.get(match['name'], match['name'])}\xa0=\xa0",
        text,
    )
    return re.sub(r"(?<=\de)-", "−", text)
