"""Renders a certificate as one self-contained HTML page."""

import base64
import hashlib
from decimal import ROUND_FLOOR
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from certify.record import Certificate, Finding
from certify.report import causes, formatting, levels, listing, papers, summary
from certify.report.html import search
from certify.report.html.plot import compute_plot_layout
from certify.report.mathematics import render_math, typeset_numbers
from certify.report.storage import GENERATOR
lazy from certify.report.figures.gallery import ILLUSTRATIONS

# The number of correct digits, by input family (row) and then by set and p (column).
type DigitTable = dict[str, dict[str, float]]

# The templates render these keys of `Finding.details` separately.
_SEPARATELY_RENDERED_DETAILS = ("digits", "stderr", "slack")


class _RenderedFigure(NamedTuple):
    """A figure that is ready for the page, and the claim that its caption links to."""

    name: str
    claim_id: str
    svg: Markup
    caption: str


def render_page(certificate: Certificate) -> str:
    """Return the HTML page of `certificate`. All text from a subject is escaped."""
    template_directory = files(__name__) / "templates"
    script = "".join(
        (template_directory / name).read_text("utf-8") for name in ("search.js", "page.js")
    )
    results = summary.group_findings_by_claim(certificate)
    template = _create_environment().get_template("page.html")
    page = template.render(
        certificate=certificate,
        generator=GENERATOR,
        results=results,
        results_by_id={result.statement.id: result for result in results},
        figures=_render_figures(certificate),
        digit_tables=_build_digit_tables(certificate),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return formatting.escape_control_characters(page)


def _create_environment() -> Environment:
    """Return an autoescaping Jinja environment with the filters and modules of the templates."""
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        render_math=render_math,
        typeset_numbers=typeset_numbers,
        format_scalar_details=_format_scalar_details,
        compute_plot_layout=compute_plot_layout,
    )
    environment.globals.update(
        summary=summary,
        formatting=formatting,
        listing=listing,
        levels=levels,
        causes=causes,
        paper_summary=papers,
        search=search,
    )
    return environment


def _format_scalar_details(finding: Finding) -> str:
    """Format the numbers and strings of `finding.details` as one line. Figures show the curves."""
    parts = []
    for name, value in finding.details.items():
        if name in _SEPARATELY_RENDERED_DETAILS or not isinstance(value, int | float | str):
            continue
        if name == "skipped" and not value:
            continue
        if name.startswith("certified") and isinstance(value, float):
            # Rounding a certified value up would claim more than is known.
            text = formatting.format_number(value, ROUND_FLOOR)
        else:
            text = formatting.format_value(value)
        parts.append(f"{name.replace('_', ' ')} {text}")
    return "; ".join(parts)


def _render_figures(certificate: Certificate) -> list[_RenderedFigure]:
    """Render each illustration for which `certificate` has all the data."""
    if not certificate.papers:
        return []
    figures = []
    for illustration in ILLUSTRATIONS:
        claim_ids = illustration.claims
        findings = [finding for finding in certificate.findings if finding.claim in claim_ids]
        # A check that raised an exception has no numbers to draw.
        has_numbers = all(finding.interval or finding.details for finding in findings)
        has_all_claims = {finding.claim for finding in findings} == set(claim_ids)
        if has_numbers and has_all_claims and illustration.has_data(findings):
            svg = Markup(illustration.render_svg(findings))
            caption = illustration.format_caption(findings)
            figures.append(_RenderedFigure(illustration.name, claim_ids[0], svg, caption))
    return figures


def _build_digit_tables(certificate: Certificate) -> dict[str, dict[str, DigitTable]]:
    """Return tables of the minimum number of correct digits, keyed by level and then by dtype."""
    tables: dict[str, dict[str, DigitTable]] = {}
    for finding in certificate.findings:
        for family, digits in finding.details.get("digits", {}).items():
            tables_by_dtype = tables.setdefault(finding.level or "", {})
            dtype = finding.parameters.get("dtype", "float64")
            row = tables_by_dtype.setdefault(dtype, {}).setdefault(family, {})
            column = formatting.format_sets_and_p([finding]).removeprefix("p = ")
            row[column] = min(digits, row.get(column, digits))
    return tables
