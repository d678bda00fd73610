"""An expected failure, and the rules by which it waives findings."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypedDict

from certify.conformance.expected_failures.failure_summary import (
    COORDINATES,
    SMALL_ERROR,
    FailureGroup,
)
from certify.record import Finding
from certify.report import formatting

# The keys and values of one [[failure]] table.
type Table = dict[str, object]

STALE_CAVEAT_PREFIX = "Stale expected failure"
SELECTOR_KEYS = ("claim", "set", "p", "level", "dtype")
PIN_KEYS = (*COORDINATES, "only_with", "fault", "max_error", "max_share", "max_skipped")


class Pins(TypedDict, total=False):
    """Limits on the failures that an entry waives. Each coordinate is a range `[low, high]`."""

    length: list[float]
    scale: list[float]
    radius: list[float]
    distance: list[float]
    only_with: list[str]
    fault: list[str]
    max_error: float
    max_share: float
    max_skipped: float


@dataclass(frozen=True)
class ExpectedFailure:
    """One entry of a file of expected failures.

    Attributes:
        selectors: For each of some `SELECTOR_KEYS`, the values that a finding may have.
        reason: The user's explanation of the failure.
        pins: The limits within which a selected finding's failures are waived.
    """

    selectors: dict[str, list[object]]
    reason: str
    pins: Pins = field(default_factory=Pins)

    def matches_finding(self, finding: Finding, contract_claims: Collection[str] = ()) -> bool:
        """Return whether the selectors choose `finding`. The values of the pins are ignored."""
        # Pins describe wrong results, so a pinned entry must name a contract claim to select it.
        if self.pins and "claim" not in self.selectors and finding.claim in contract_claims:
            return False
        values = finding.parameters | {"claim": finding.claim, "level": finding.level}
        return all(values.get(name) in accepted for name, accepted in self.selectors.items())

    def iter_violations(self, group: FailureGroup, case_count: int) -> Iterator[str]:
        """Describe each pin that `group` violates, in a check that ran `case_count` cases."""
        pins = self.pins
        kind = group["kind"]
        if kind not in ("small", "large"):
            if kind not in pins.get("fault", ()):
                yield f'it does not list fault = "{kind}"'
        elif "max_error" not in pins and ("fault" in pins or "max_skipped" in pins):
            yield "it expects no wrong answers"
        elif (error := float(group["error"])) > (max_error := pins.get("max_error", SMALL_ERROR)):
            yield f"an answer is off by {error:.2g} of its size, and max_error is {max_error:g}"
        for name, observed_range in group["where"].items():
            if name in pins:
                low, high = map(float, observed_range)
                pinned_low, pinned_high = pins[name]
                if not pinned_low <= low <= high <= pinned_high:
                    yield f"failures now lie at {name} {low:.3g} to {high:.3g}"
        for trait in pins.get("only_with", ()):
            if trait not in group["only_with"]:
                yield f"it now fails without {trait} too"
        if group["cases"] > pins.get("max_share", 1) * case_count:
            yield f"{group['cases']:,} of {case_count:,} cases fail, which is over max_share"

    def allows_skips(self, skipped_count: int) -> bool:
        """Return whether the entry has no pins, or a `max_skipped` of at least `skipped_count`."""
        if not self.pins:
            return True
        return "max_skipped" in self.pins and skipped_count <= self.pins["max_skipped"]

    def to_table(self) -> Table:
        """Return the keys and values of this entry's `[[failure]]` table."""
        return {"reason": self.reason, **self.selectors, **self.pins}

    def __str__(self) -> str:
        """Return the selectors, such as "claim = kkt, p = [1, 2]"."""
        return formatting.format_cell(
            {
                name: values[0] if len(values) == 1 else values
                for name, values in self.selectors.items()
            }
        )


class _WaiverDecision(NamedTuple):
    """The indices of the entries that waive a finding, or else the `violation` that prevents it."""

    entry_indices: list[int]
    violation: str = ""


def apply_expected_failures(
    findings: list[Finding], entries: list[ExpectedFailure], contract_claims: Collection[str] = ()
) -> tuple[list[Finding], list[str]]:
    """Waive each finding whose failures all lie within the pins of the entries that select it.

    Args:
        findings: The findings of a run.
        entries: The expected failures.
        contract_claims: The ids of the claims that a pinned entry selects only by naming them.

    Returns:
        The findings, of which the waived ones are no longer gated, and a caveat for each entry.
    """
    updated_findings = []
    matched_findings: list[list[Finding]] = [[] for _ in entries]
    waived_counts = [0] * len(entries)
    for finding in findings:
        matching_entries = {
            index: entry
            for index, entry in enumerate(entries)
            if entry.matches_finding(finding, contract_claims)
        }
        if matching_entries and finding.standing != "passed":
            decision = _decide_waiver(finding, matching_entries)
            if decision.violation:
                note = f"{finding.note} No expected failure covers this: {decision.violation}."
                finding = replace(finding, note=note.strip())
            else:
                reasons = dict.fromkeys(entries[index].reason for index in decision.entry_indices)
                finding = replace(finding, gated=False, waiver="; ".join(reasons))
                for index in decision.entry_indices:
                    waived_counts[index] += 1
        updated_findings.append(finding)
        for index in matching_entries:
            matched_findings[index].append(finding)
    caveats = list(map(_format_caveat, entries, matched_findings, waived_counts, strict=True))
    return updated_findings, caveats


def _decide_waiver(finding: Finding, entries: dict[int, ExpectedFailure]) -> _WaiverDecision:
    """Decide whether `entries`, keyed by index, cover every failure and skip of `finding`."""
    covering_indices: set[int] = set()
    groups = finding.details.get("failures", ())
    case_count = finding.details.get("cases", 0)
    skipped_count = finding.details.get("skipped", 0)
    if finding.verdict == "refuted" and not groups:
        return _WaiverDecision([], "the size of its errors is unknown")
    for group in groups:
        violations = {
            index: list(entry.iter_violations(group, case_count))
            for index, entry in entries.items()
        }
        if all(violations.values()):
            fewest_violations = min(violations.values(), key=len)
            return _WaiverDecision([], fewest_violations[0])
        covering_indices |= {index for index in entries if not violations[index]}
    if skipped_count or not groups:
        skip_indices = {
            index for index, entry in entries.items() if entry.allows_skips(skipped_count)
        }
        if not skip_indices:
            return _WaiverDecision([], f"no entry has a max_skipped of {skipped_count:,} or more")
        covering_indices |= skip_indices
    return _WaiverDecision(sorted(covering_indices))


def _format_caveat(
    entry: ExpectedFailure, matched_findings: list[Finding], waived_count: int
) -> str:
    """Say whether `entry` waived findings, was exceeded, is stale, or matched nothing."""
    if waived_count:
        checks = formatting.format_count(waived_count, "check")
        return f"Expected failure ({entry}) waives {checks}: {entry.reason}"
    if any(finding.gated and finding.standing != "passed" for finding in matched_findings):
        return (
            f"Expected failure ({entry}) waives nothing: the failures go beyond it. If they are "
            "all known, pin them with --write-expected."
        )
    if matched_findings:
        return (
            f"{STALE_CAVEAT_PREFIX} ({entry}): nothing fails in this way now, so remove the entry."
        )
    return f"Expected failure ({entry}) matches no check of this run."
