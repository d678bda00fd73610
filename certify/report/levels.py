"""The overview of a projector's certificate: its results by set, p and level."""

from dataclasses import dataclass
from typing import get_args

from certify.record import Certificate, Finding, Level
from certify.report import formatting, summary

LEVEL_DESCRIPTIONS: dict[Level, str] = {
    "standard": "inputs that everyday use can meet: any length, zeros, ties and ordinary scales",
    "extreme": "the edges of the number format, such as entries near overflow or a radius that is "
    "lost in the rounding of y",
}
STATUS_LABELS = {
    "passed": "passes",
    "failed": "fails",
    "undecided": "inconclusive",
    "excused": "fails",
    "waived": "fails, waived",
    "": "not tried",
}
_STATUSES_BY_SEVERITY = ("failed", "undecided", "excused", "waived", "passed")


@dataclass(frozen=True)
class ResultRow:
    """One row of the table of results.

    Attributes:
        label: The sets and values of p that share these results.
        status_by_level: A key of `STATUS_LABELS` for each level that was run.
    """

    label: str
    status_by_level: dict[Level, str]


def get_level_gating(certificate: Certificate) -> dict[Level, bool]:
    """Map each level that was run to whether it affects the exit code."""
    gating = {}
    for level in get_args(Level):
        findings = [finding for finding in certificate.findings if finding.level == level]
        if findings:
            is_selected = level == "standard" or certificate.settings.get("level", level) == level
            gating[level] = is_selected and any(
                finding.gated or finding.waiver for finding in findings
            )
    return gating


def build_result_table(certificate: Certificate) -> list[ResultRow]:
    """Return one row for each dtype and combination of results, which lists its sets and p."""
    levels = list(get_level_gating(certificate))
    leveled_findings = [finding for finding in certificate.findings if finding.level]
    dtypes = {finding.parameters.get("dtype") for finding in leveled_findings}
    findings_by_set: dict[tuple[str, str], list[Finding]] = {}
    for finding in leveled_findings:
        set_label = formatting.format_sets_and_p([finding])
        # A check that spans every p has no label, and gets a row only if it does not pass.
        if set_label or finding.standing != "passed":
            dtype = finding.parameters.get("dtype", "")
            findings_by_set.setdefault((dtype, set_label), []).append(finding)
    findings_by_row: dict[tuple[str, bool, tuple[str, ...]], list[Finding]] = {}
    for (dtype, set_label), findings in findings_by_set.items():
        statuses = tuple(
            _combine_statuses([finding for finding in findings if finding.level == level])
            for level in levels
        )
        findings_by_row.setdefault((dtype, bool(set_label), statuses), []).extend(findings)
    rows = []
    for (dtype, _, statuses), findings in findings_by_row.items():
        label = formatting.format_sets_and_p(findings) or "across calls"
        if len(dtypes) > 1:
            label += f" in {dtype}"
        rows.append(ResultRow(label, dict(zip(levels, statuses, strict=True))))
    return rows


def _combine_statuses(findings: list[Finding]) -> str:
    """Return the most severe display status of `findings`, or "" if there are none."""
    statuses = {summary.get_display_status(finding) for finding in findings}
    has_failure = any(finding.standing == "failed" for finding in findings)
    if not has_failure and statuses - {"passed", "waived"}:
        return "undecided"
    return next((status for status in _STATUSES_BY_SEVERITY if status in statuses), "")


def explain_exit_code(certificate: Certificate) -> str:
    """Return a line that gives the exit code of `certificate` and the reason for it."""
    gating = get_level_gating(certificate)
    gated_levels = [level for level, is_gated in gating.items() if is_gated] or ["standard"]
    scope = f"the {gated_levels[0]} level" if len(gated_levels) == 1 else "either level"
    noun = "selected check" if summary.list_filters(certificate) else "check"
    if certificate.status == "refuted":
        reason = f"a check at {scope} fails"
    elif certificate.status == "inconclusive":
        reason = f"nothing at {scope} is refuted, but not all of it could be judged"
    elif summary.count_waived(certificate):
        reason = f"no {noun} at {scope} fails, waivers aside"
    else:
        reason = f"every {noun} at {scope.replace('either', 'each')} passes"
    line = f"Exit code {certificate.exit_code}: {reason}."
    if "extreme" in gating and not gating["extreme"]:
        line += " The extreme level counts only with --level extreme."
    return line


def list_coverage_gaps(certificate: Certificate) -> list[str]:
    """Return lines that name the untested kinds of input and the subject's unexecuted lines."""
    gaps = []
    if untested_inputs := certificate.settings.get("not_tried"):
        gaps.append(f"Not tried: {'; '.join(untested_inputs)}.")
    unexecuted_lines = [
        f"{file}: {formatting.format_integer_ranges(line_numbers)}"
        for file, line_numbers in certificate.settings.get("lines_not_run", {}).items()
        if line_numbers
    ]
    # They limit what a pass shows, and take nothing from a refutation.
    if unexecuted_lines and certificate.status != "refuted":
        gaps.append(f"Lines that never ran: {'; '.join(unexecuted_lines)}.")
    return gaps
