"""Writes a file of expected failures that waives the failures of a run, and little else."""

import json
from collections.abc import Collection
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

lazy from filelock import FileLock

from certify.conformance.expected_failures import margins
from certify.conformance.expected_failures.entry import ExpectedFailure, Table
from certify.conformance.expected_failures.failure_summary import FailureGroup
from certify.record import Finding
from certify.report.atomic import write_atomically
lazy from certify.conformance.expected_failures.document import Document


class _Observation(NamedTuple):
    """One failure `group` of a `finding`. None stands for its skipped or undecided cases."""

    finding: Finding
    group: FailureGroup | None


def write_expected_failures(
    path: Path,
    findings: list[Finding],
    contract_claims: Collection[str],
    previous_entries: list[ExpectedFailure],
) -> None:
    """Create or update a file so that it waives the gated findings that did not pass.

    An existing entry passes its reason on to the failures that it covers, and is left unchanged if
    it selects none of the gated findings. Every comment of the file is preserved.

    Args:
        path: The TOML file.
        findings: The findings of a run, before any waiver.
        contract_claims: The ids of the claims that a pinned entry selects only by naming them.
        previous_entries: Entries that are treated as if they were already in the file.
    """
    gated_findings = [finding for finding in findings if finding.gated]

    def is_unaffected(entry: ExpectedFailure) -> bool:
        """Return whether `entry` selects none of this run's gated findings."""
        return not any(
            entry.matches_finding(finding, contract_claims) for finding in gated_findings
        )

    path = path.resolve()
    # The file is read under the lock, as another run may have added entries during this one.
    lock_name = f"lp-certify-{sha256(bytes(path)).hexdigest()}.lock"
    with FileLock(Path(gettempdir()) / lock_name):
        document = Document.read_file(path)
        stored_entries = document.list_entries()
        tables = [
            _build_table(observations, contract_claims, [*stored_entries, *previous_entries])
            for observations in _group_observations(gated_findings, contract_claims)
        ]
        for entry in filter(is_unaffected, previous_entries):
            if entry not in stored_entries:
                tables.append(entry.to_table())
        write_atomically({path: document.render_updated(tables, is_unaffected)})


def _group_observations(
    findings: list[Finding], contract_claims: Collection[str]
) -> list[list[_Observation]]:
    """Group the failures of `findings` by parameters, level, kind and contract claim."""
    observations_by_key: dict[str, list[_Observation]] = {}
    for finding in findings:
        if finding.standing == "passed":
            continue
        groups = list(finding.details.get("failures", []))
        if finding.details.get("skipped") or not groups:
            groups.append(None)
        claim = finding.claim if finding.claim in contract_claims else ""
        for group in groups:
            key = json.dumps([finding.parameters, finding.level, group and [group["kind"], claim]])
            observations_by_key.setdefault(key, []).append(_Observation(finding, group))
    return list(observations_by_key.values())


def _build_table(
    observations: list[_Observation],
    contract_claims: Collection[str],
    existing_entries: list[ExpectedFailure],
) -> Table:
    """Build the table that waives `observations`, reusing a reason from `existing_entries`."""
    first = observations[0]
    findings = [observation.finding for observation in observations]
    table: Table = {
        "reason": _choose_reason(observations, existing_entries) or "unknown",
        **first.finding.parameters,
        "level": first.finding.level,
    }
    # Accuracy claims are not listed: one bug breaks several, and which ones depends on the inputs.
    if not first.group or first.finding.claim in contract_claims:
        table["claim"] = [finding.claim for finding in findings]
    if first.group:
        return table | _compute_pins(observations)
    return table | {"max_skipped": max(finding.details.get("skipped", 0) for finding in findings)}


def _choose_reason(
    observations: list[_Observation], existing_entries: list[ExpectedFailure]
) -> str:
    """Return the reason of a covering entry, or else the diagnosed cause, or else the note."""
    first_finding, first_group = observations[0]
    if not first_group:
        return first_finding.note
    case_count = first_finding.details["cases"]
    for entry in existing_entries:
        is_match = entry.matches_finding(first_finding)
        if is_match and not any(entry.iter_violations(first_group, case_count)):
            return entry.reason
    for finding, _ in observations:
        if finding.counterexample and finding.counterexample.cause:
            return finding.counterexample.cause
    return first_finding.note


def _compute_pins(observations: list[_Observation]) -> Table:
    """Return the confirmed pins of `observations`, which are of one kind, and their frequency."""
    groups = [group for _, group in observations if group]
    pins = dict(groups[0].get("pins", {}))
    kind = groups[0]["kind"]
    if kind in ("small", "large"):
        max_error = max(float(group["error"]) for group in groups)
        pins.setdefault("max_error", margins.widen_error(max_error))
    else:
        pins["fault"] = kind
    failure_rate = max(
        margins.widen_failure_rate(group["cases"], finding.details["cases"])
        for finding, group in observations
        if group
    )
    if failure_rate < 1:
        pins["max_share"] = failure_rate
    return pins
