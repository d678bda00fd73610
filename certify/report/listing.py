"""Formats the catalogue of claims: as a table, one claim in full, or docs/claims.md."""

import re

from certify.record import ErratumKind, Paper, Statement
from certify.report.mathematics import render_math
from certify.report.papers import PROOF_GAPS, is_partly_repaired, map_results_to_claims

ERRATUM_KIND_LABELS: dict[ErratumKind, str] = {
    "false-statement": "False or undefined as printed",
    "false-step": "False proof step, under a statement that stands",
    "misprint": "Likely misprint",
}
TRANSCRIPTION_NOTICE = (
    "The papers were read in a machine transcription, so a slip in transcribing cannot be told "
    "from one by the authors. Compare an erratum with the published text before citing it."
)
NOTATION = (
    "Y = θ + σξ with ξ standard normal in d dimensions; Π is the projection onto the ball, which "
    "is the maximum likelihood estimator (MLE) of θ; q = p/(p − 1); log is natural; risk is the "
    "expected squared error; the minimax risk is the least worst-case risk of any estimator."
)


def format_claim_table(statements: tuple[Statement, ...]) -> str:
    """Return one line for each claim, with its id, evidence, source and title."""
    width = max(len(claim.id) for claim in statements)
    return "\n".join(
        f"{claim.id:{width}}  {claim.evidence:11}  {claim.source}: {claim.title}"
        + (" (erratum)" if claim.erratum else "")
        for claim in statements
    )


def format_claim(claim: Statement) -> str:
    """Return the full plain-text description of `claim`, with any erratum and proof gap."""
    rows = {
        "source": claim.source,
        "statement": claim.statement,
        "hypotheses": "; ".join(claim.hypotheses),
        "evidence": claim.evidence,
        "method": claim.method,
    }
    if claim.erratum:
        rows["erratum"] = f"{ERRATUM_KIND_LABELS[claim.erratum.kind]}. {claim.erratum.stands}"
        rows["repair"] = claim.erratum.repair or ""
        if is_partly_repaired(claim):
            rows["repair"] += " (partial)"
    rows["proof gap"] = " ".join(
        f"{gap.headline} See {gap.erratum}."
        for gap in PROOF_GAPS
        if gap.affects_claim(claim) and gap.erratum != claim.id
    )
    lines = [f"  {name:10} {text}" for name, text in rows.items() if text]
    return "\n".join([f"{claim.id}: {claim.title}", *lines])


def format_markdown_catalogue(statements: tuple[Statement, ...], papers: tuple[Paper, ...]) -> str:
    """Return docs/claims.md: the projector's `statements`, then a section for each of `papers`."""
    blocks = [
        "# Claims and errata",
        "`certify claims --markdown` generates this page from the catalogue. "
        "`certify claims CLAIM` shows one claim with its method.",
        NOTATION,
        "## The projector",
        _format_markdown_claims([claim for claim in statements if claim.group == "projector"]),
    ]
    for paper in papers:
        paper_claims = [claim for claim in statements if claim.group == paper.key]
        blocks += [f"## {paper.authors}", f"*{paper.title}*"]
        blocks += [
            f"**{gap.headline}** {gap.status} See `{gap.erratum}` in the errata."
            for gap in PROOF_GAPS
            if gap.paper == paper.key
        ]
        blocks += [
            _format_markdown_claims([claim for claim in paper_claims if not claim.erratum]),
            "### Errata",
            TRANSCRIPTION_NOTICE,
            _format_markdown_errata(paper_claims),
            "### Not checked by computation",
            _format_unchecked_results(paper, statements),
        ]
    return "\n\n".join(blocks) + "\n"


def _format_markdown_claims(statements: list[Statement]) -> str:
    """Return a Markdown table with one row for each of `statements`."""
    rows = [
        [
            f"`{claim.id}`",
            _to_markdown(claim.source),
            _to_markdown(claim.statement),
            _to_markdown("; ".join(claim.hypotheses)),
            claim.evidence,
        ]
        for claim in statements
    ]
    return _format_markdown_table(["claim", "source", "statement", "hypotheses", "evidence"], rows)


def _format_markdown_errata(statements: list[Statement]) -> str:
    """Return a Markdown table of those `statements` that are errata."""
    rows = [
        [
            f"`{claim.id}`",
            _to_markdown(claim.source),
            ERRATUM_KIND_LABELS[claim.erratum.kind],
            _to_markdown(claim.statement),
            _to_markdown(claim.erratum.stands),
        ]
        for claim in statements
        if claim.erratum
    ]
    return _format_markdown_table(["claim", "source", "kind", "as printed", "what stands"], rows)


def _format_unchecked_results(paper: Paper, statements: tuple[Statement, ...]) -> str:
    """List in Markdown the results of `paper` that none of `statements` checks, and its remarks."""
    reasons = {
        result: paper.exempt.get(result, "Not listed here.")
        for result, claims in map_results_to_claims(paper, statements).items()
        if not claims
    }
    return "\n".join(
        f"- **{_to_markdown(citation)}.** {_to_markdown(text)}"
        for citation, text in (*reasons.items(), *paper.remarks.items())
    )


def _format_markdown_table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _to_markdown(text: str) -> str:
    """Render the superscripts and subscripts of `text`, and escape Markdown's `|`, `*` and `_`."""
    return re.sub(r"[|*_]", r"\\\g<0>", render_math(text)).replace("&#39;", "'")
