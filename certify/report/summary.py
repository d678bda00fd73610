"""The statuses, counts and summary sentences that all views of a certificate share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from certify.record import Certificate, Evidence, Finding, Level, Statement, Status, status_of
from certify.report.formatting import format_count, format_number

# A finding's standing, refined for one that did not pass but does not affect the exit code:
# "waived" by an expected failure, or "excused" as above the chosen level. Each is a CSS class.
type DisplayStatus = Literal["passed", "failed", "undecided", "excused", "waived"]

EVIDENCE_DESCRIPTIONS: dict[Evidence, str] = {
    "proof": "exact or interval arithmetic, at the listed parameters",
    "statistical": "finite-sample confidence limits",
    "tested": "tried on chosen inputs, or integrated in float64",
}
_CLAIM_LABELS_BY_SEVERITY: dict[DisplayStatus, str] = {
    "failed": "refuted",
    "undecided": "inconclusive",
    "waived": "fails, waived",
    "excused": "only extreme fails",
    "passed": "holds",
}
# An erratum passes when the printed statement is refuted, so "holds" would mislead.
_ERRATUM_LABELS = {"passed": "erratum confirmed", "failed": "erratum not confirmed"}
_VERDICT_SUFFIXES = {"waived": ", waived", "excused": " (does not affect the exit code)"}
_DISPLAY_STATUSES: dict[Status, DisplayStatus] = {
    "certified": "passed",
    "refuted": "failed",
    "inconclusive": "undecided",
}
_LEVEL_LABELS = {"certified": "passes", "refuted": "fails", "inconclusive": "is inconclusive"}
# By subcommand, the filters that a certificate records in its command and not in its settings.
_FILTER_OPTIONS = {
    "run": {"--at": "at", "--constant": "with constant"},
    "vectors": {"--p": "only p =", "--dtype": "only"},
}


@dataclass(frozen=True)
class ClaimResult:
    """A claim's `statement` with all of its `findings`."""

    statement: Statement
    findings: list[Finding]

    @property
    def display_status(self) -> DisplayStatus:
        """The most severe display status of the findings, or "undecided" if there are none."""
        statuses = set(map(get_display_status, self.findings))
        for status in _CLAIM_LABELS_BY_SEVERITY:
            if status in statuses:
                return status
        return "undecided"

    @property
    def status_label(self) -> str:
        """The display status as the page words it, such as "holds" or "erratum confirmed"."""
        status = self.display_status
        if status == "excused" and all(finding.standing != "failed" for finding in self.findings):
            return "extreme undecided"
        if self.statement.erratum and status in _ERRATUM_LABELS:
            return _ERRATUM_LABELS[status]
        return _CLAIM_LABELS_BY_SEVERITY[status]


class Headline(NamedTuple):
    """The first line of every view.

    Attributes:
        display_status: Selects the colour and the symbol.
        verdict: The overall result, such as "Certified in part".
        limits: The user's filters and declared limits, or "".
    """

    display_status: DisplayStatus
    verdict: str
    limits: str


def get_display_status(finding: Finding) -> DisplayStatus:
    """Return the standing of `finding`; "waived" or "excused" if it neither passed nor is gated."""
    if finding.gated or finding.standing == "passed":
        return finding.standing
    return "waived" if finding.waiver else "excused"


def format_verdict(finding: Finding) -> str:
    """Return the verdict of `finding`, with a suffix if it is waived or excused."""
    return finding.verdict + _VERDICT_SUFFIXES.get(get_display_status(finding), "")


def count_waived(certificate: Certificate) -> int:
    """Return the number of findings that an expected failure waives."""
    return sum(get_display_status(finding) == "waived" for finding in certificate.findings)


def make_headline(certificate: Certificate) -> Headline:
    """Return the overall verdict, qualified by every filter, declared limit and waiver."""
    display_status = _DISPLAY_STATUSES[certificate.status]
    verdict = certificate.status.capitalize()
    filters = list_filters(certificate)
    declared_limits = list_declared_limits(certificate)
    waived_count = count_waived(certificate)
    qualifiers = []
    if filters:
        qualifiers.append("in part")
    if declared_limits:
        qualifiers.append("within declared limits")
    if waived_count:
        qualifiers.append(f"but for {format_count(waived_count, 'waived failure')}")
    if certificate.status == "certified" and qualifiers:
        verdict = f"Certified {', '.join(qualifiers)}"
        if waived_count or filters:
            display_status = "waived"
    return Headline(display_status, verdict, "; ".join([*filters, *declared_limits]))


def list_filters(certificate: Certificate) -> list[str]:
    """Describe each option that removed or replaced claims, cells or inputs.

    Returns:
        One phrase for each filter. In `certify check`, --p, --set and --dtype describe the
        subject, so they are not filters.
    """
    settings = certificate.settings
    command = certificate.command
    filters = []
    if settings.get("profile") == "quick":
        filters.append("quick profile")
    if claim_ids := settings.get("only"):
        filters.append(f"only {', '.join(claim_ids)}")
    if max_dimension := settings.get("max_dimension"):
        filters.append(f"at most {max_dimension:,} entries")
    subcommand = command[1] if len(command) > 1 else ""
    for option, prefix in _FILTER_OPTIONS.get(subcommand, {}).items():
        if values := _get_option_values(command, option):
            filters.append(f"{prefix} {' and '.join(values)}")
    if any(phrase.endswith("(--time-limit)") for phrase in settings.get("not_tried", ())):
        for seconds in _get_option_values(command, "--time-limit"):
            filters.append(f"inputs omitted by a time limit of {float(seconds):g} s")
    return filters


def list_declared_limits(certificate: Certificate) -> list[str]:
    """Describe the range of scales and the errors that the user allowed the subject."""
    limits = list(certificate.settings.get("declared", ()))
    if tolerance := certificate.settings.get("tolerance"):
        limits.append(f"tolerance {tolerance:g}")
    return limits


def _get_option_values(command: Sequence[str], option: str) -> list[str]:
    """Return the argument after each occurrence of `option` in `command`."""
    return [value for name, value in pairwise(command) if name == option]


def group_findings_by_claim(certificate: Certificate) -> list[ClaimResult]:
    """Return one result for each claim of `certificate`, including those with no finding."""
    results = {statement.id: ClaimResult(statement, []) for statement in certificate.claims}
    for finding in certificate.findings:
        results[finding.claim].findings.append(finding)
    return list(results.values())


def format_finding_counts(findings: list[Finding]) -> str:
    """Count `findings` by standing, as in "3 of 4 checks as expected, 1 failed"."""
    counts = Counter(finding.standing for finding in findings)
    parts = [f"{counts['passed']:,} of {format_count(len(findings), 'check')} as expected"]
    if counts["failed"]:
        parts.append(f"{counts['failed']:,} failed")
    if counts["undecided"]:
        parts.append(f"{counts['undecided']:,} inconclusive")
    if skipped_count := sum(finding.details.get("skipped", 0) for finding in findings):
        parts.append(f"{format_count(skipped_count, 'case')} skipped")
    return ", ".join(parts)


def format_result_lines(certificate: Certificate) -> list[str]:
    """Return a line of counts for each level, and one for the findings that have no level."""
    lines = []
    for level in (*get_args(Level), None):
        findings = [finding for finding in certificate.findings if finding.level == level]
        if findings and level:
            result = _LEVEL_LABELS[status_of(findings)]
            if not any(finding.gated or finding.waiver for finding in findings):
                result += ", which does not affect the exit code"
            lines.append(f"The {level} level {result}: {format_finding_counts(findings)}.")
        elif findings:
            lines.append(f"{format_finding_counts(findings)}.")
    if notice := format_incomplete_notice(certificate):
        lines.append(notice)
    return lines or ["Nothing was checked."]


def format_incomplete_notice(certificate: Certificate) -> str:
    """Return a sentence with the number of planned checks that ran, or "" if all did."""
    if certificate.completed == certificate.planned:
        return ""
    return f"Incomplete: {certificate.completed} of {certificate.planned} checks ran."


def count_by_evidence(certificate: Certificate) -> dict[Evidence, int]:
    """Count the findings of each kind of evidence that occurs, strongest first."""
    counts = Counter(finding.evidence for finding in certificate.findings)
    return {evidence: counts[evidence] for evidence in EVIDENCE_DESCRIPTIONS if counts[evidence]}


def format_confidence_line(certificate: Certificate) -> str:
    """State the bound alpha on the probability that any statistical finding is wrong."""
    if "statistical" not in count_by_evidence(certificate):
        return "No finding rests on a probability. A test can miss a fault on inputs not tried."
    alpha = format_number(certificate.alpha, ROUND_CEILING)
    return f"The chance that any statistical finding is wrong is at most {alpha}."
