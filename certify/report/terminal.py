"""Prints the summary of a certificate to the terminal."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from certify.record import Certificate
from certify.report import causes, formatting, levels, summary

_STYLE_BY_DISPLAY_STATUS = {"": "", "passed": "bold green", "failed": "bold red"}
_WARNING_STYLE = "bold yellow"
_MAX_PRINTED_CAUSES = 6


class _Line(NamedTuple):
    """A line of output, and the display status that sets its colour, if any."""

    text: str
    display_status: str = ""


def print_summary(certificate: Certificate) -> None:
    """Print the verdict of `certificate`, its results, and the failures that set the exit code."""
    console = Console(highlight=False, soft_wrap=True)
    display_status, verdict, limits = summary.make_headline(certificate)
    title = f"{verdict.upper()} ({limits})" if limits else verdict.upper()
    lines = [
        _Line(f"{title}: {certificate.subject}", display_status),
        *map(_Line, _iter_result_lines(certificate)),
        *_iter_failure_lines(certificate),
    ]
    for line in lines:
        style = _STYLE_BY_DISPLAY_STATUS.get(line.display_status, _WARNING_STYLE)
        console.print(Text(formatting.escape_control_characters(line.text), style))


def _iter_result_lines(certificate: Certificate) -> Iterator[str]:
    """Yield totals and evidence for a run of claims, or the results by level for a projector."""
    if certificate.papers or not (rows := levels.build_result_table(certificate)):
        yield from summary.format_result_lines(certificate)
        yield from certificate.caveats
        counts = summary.count_by_evidence(certificate)
        yield f"Evidence: {', '.join(f'{count:,} {kind}' for kind, count in counts.items())}."
        yield summary.format_confidence_line(certificate)
        return
    for row in rows:
        results = (
            f"{level} {levels.STATUS_LABELS[status]}"
            for level, status in row.status_by_level.items()
        )
        yield f"  {row.label}: {'; '.join(results)}"
    yield levels.explain_exit_code(certificate)
    if notice := summary.format_incomplete_notice(certificate):
        yield notice
    yield from certificate.caveats
    yield from levels.list_coverage_gaps(certificate)


def _iter_failure_lines(certificate: Certificate) -> Iterator[_Line]:
    """Explain each cause of failure that affects the exit code. Only the report has the others."""
    groups = [group for group in causes.group_by_cause(certificate) if group.representative.gated]
    for group in groups[:_MAX_PRINTED_CAUSES]:
        finding = group.representative
        yield _Line(f"\n{group.heading}", summary.get_display_status(finding))
        lines = formatting.explain_finding(finding)
        if finding.level:
            lines.append(f"checks: {', '.join(group.claim_ids)}")
        if finding.counterexample and group is groups[0]:
            lines += formatting.format_reproduction(finding.counterexample)
        yield from (_Line(f"  {line}") for line in "\n".join(lines).splitlines())
    omitted_count = len(groups) - _MAX_PRINTED_CAUSES
    if omitted_count > 0:
        yield _Line(f"\nThe report shows {formatting.format_count(omitted_count, 'more fault')}.")
    if suggestion := certificate.settings.get("suggestion"):
        yield _Line(f"\n{suggestion}")
