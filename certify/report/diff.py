"""Finds the regressions and improvements between two certificates."""

import json
import math
import re
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from certify.record import Certificate, Finding
from certify.report import formatting

# In the order in which changes are listed.
Direction = Literal["worse", "better", "changed"]

# The thresholds of a significant change, tuned in tests/conformance/test_adopting.py. Another seed
# draws other inputs, so the largest error and the number of failures vary more.
_ERROR_FACTOR_SAME_INPUTS = 1.5
_ERROR_FACTOR_OTHER_INPUTS = 10
_FAILURE_COUNT_DEVIATIONS = 4
# The kinds of failure that have a measured error. Every other kind is a fault, such as a crash.
_INACCURACY_KINDS = frozenset({"small", "large"})


@dataclass(frozen=True)
class Change:
    """One difference between two certificates.

    Attributes:
        direction: "worse" for a regression, "better" for an improvement, or else "changed".
        what: The label of the finding, or "run" or "caveat".
        how: A description of the difference.
    """

    direction: Direction
    what: str
    how: str


class _Difference(NamedTuple):
    """A `Change` of one finding, without that finding's label."""

    direction: Direction
    description: str


def diff(old: Certificate, new: Certificate) -> list[Change]:
    """List the differences between two certificates that sampling noise cannot explain.

    Args:
        old: The baseline certificate.
        new: The certificate to compare with it.

    Returns:
        The changes, regressions first. Each has a `direction` ("worse", "better" or "changed"),
        the check `what` that changed, and a description `how`.

    Examples:
        >>> from dataclasses import replace
        >>> import certify
        >>> old = certify.run(only=["cube-packing"])
        >>> certify.diff(old, old)
        []
        >>> change = certify.diff(old, replace(old, findings=()))[-1]
        >>> change.direction, change.how
        ('worse', 'no longer checked')
    """
    old_findings = _index_findings(old)
    new_findings = _index_findings(new)
    changes = _compare_caveats(old, new)
    if new.completed != new.planned:
        changes.append(Change("worse", "run", f"only {new.completed} of {new.planned} checks ran"))
    has_same_seed = old.seed == new.seed
    for key, finding in (old_findings | new_findings).items():
        difference = _compare_findings(old_findings.get(key), new_findings.get(key), has_same_seed)
        if difference:
            label = formatting.format_label(finding)
            changes.append(Change(difference.direction, label, difference.description))
    return sorted(changes, key=lambda change: get_args(Direction).index(change.direction))


def _compare_caveats(old: Certificate, new: Certificate) -> list[Change]:
    """Return a change for each caveat or declared limit that only one certificate has."""
    old_caveats = _list_caveats(old)
    new_caveats = _list_caveats(new)
    added = [f"added: {caveat}" for caveat in new_caveats if caveat not in old_caveats]
    dropped = [f"dropped: {caveat}" for caveat in old_caveats if caveat not in new_caveats]
    return [Change("changed", "caveat", description) for description in (*added, *dropped)]


def _list_caveats(certificate: Certificate) -> list[str]:
    """Return the caveats of `certificate`, and a sentence for each limit that the user declared."""
    declared_limits = certificate.settings.get("declared", ())
    return [*certificate.caveats, *(f"Declared {limit}." for limit in declared_limits)]


def _index_findings(certificate: Certificate) -> dict[str, Finding]:
    """Key each finding by its claim, level and parameters, which identify it across runs."""
    return {
        json.dumps([finding.claim, finding.level, finding.parameters], sort_keys=True): finding
        for finding in certificate.findings
    }


def _compare_findings(
    old: Finding | None, new: Finding | None, has_same_seed: bool
) -> _Difference | None:
    """Return how one check changed, or None if not significantly. A missing finding is None."""
    if new is None:
        # Dropping a check loses an assurance or hides a failure.
        return _Difference("worse", "no longer checked")
    if old is None:
        is_regression = new.gated and new.standing != "passed"
        return _Difference("worse" if is_regression else "changed", f"newly checked: {new.verdict}")
    is_sampled = new.evidence == "statistical" and old.interval and new.interval
    if old.standing == new.standing:
        if is_sampled and not _have_overlapping_intervals(old, new):
            old_interval = formatting.format_comparison(old).measured
            new_interval = formatting.format_comparison(new).measured
            return _Difference("changed", f"moved from {old_interval} to {new_interval}")
        if new.verdict == "refuted" and new.level:
            return _compare_failures(old, new, has_same_seed)
        return None
    description = f"was {old.verdict}, now {new.verdict}"
    if new.standing == "failed":
        return _Difference("worse", description)
    if old.standing == "failed":
        return _Difference("better" if new.standing == "passed" else "changed", description)
    if is_sampled and _have_overlapping_intervals(old, new):
        return None
    return _Difference("better" if new.standing == "passed" else "worse", description)


def _compare_failures(old: Finding, new: Finding, has_same_seed: bool) -> _Difference | None:
    """Compare the count, size and kinds of failures of a projector check that fails both times."""
    old_failure_count = _count_failures(old)
    new_failure_count = _count_failures(new)
    old_case_count = old.details.get("cases", 0)
    new_case_count = new.details.get("cases", 0)
    expected_failure_count = old_failure_count * new_case_count / max(old_case_count, 1)
    excess_failures = new_failure_count - expected_failure_count
    if has_same_seed and old_case_count == new_case_count:
        count_tolerance = 0.0
        error_factor = _ERROR_FACTOR_SAME_INPUTS
    else:
        deviation = math.sqrt(new_failure_count + old_failure_count)
        count_tolerance = _FAILURE_COUNT_DEVIATIONS * deviation
        error_factor = _ERROR_FACTOR_OTHER_INPUTS
    count_description = (
        f"failed on {old_failure_count:,} of {old_case_count:,} cases, "
        f"now on {new_failure_count:,} of {new_case_count:,}"
    )
    if excess_failures > count_tolerance:
        return _Difference("worse", count_description)
    has_summaries = "failures" in old.details and "failures" in new.details
    get_error = _get_max_relative_error if has_summaries else _get_max_error_ratio
    old_error = get_error(old)
    new_error = get_error(new)
    error_description = f"its largest error was {old_error:.2g}, now {new_error:.2g}"
    if new_error > error_factor * old_error:
        return _Difference("worse", error_description)
    if has_summaries and (new_faults := _get_fault_kinds(new) - _get_fault_kinds(old)):
        names = ", ".join(sorted(new_faults))
        return _Difference("worse", f"it has a new kind of failure: {names}")
    if excess_failures < -count_tolerance:
        return _Difference("better", count_description)
    if old_error > error_factor * new_error:
        return _Difference("better", error_description)
    return None


def _count_failures(finding: Finding) -> int:
    """Return the number of failing cases. The first release stored it only in the note."""
    failure_count: int = sum(group["cases"] for group in finding.details.get("failures", ()))
    if not failure_count and (match := re.match(r"Fails on (?P<count>[\d,]+)", finding.note)):
        return int(match["count"].replace(",", ""))
    return failure_count


def _get_max_relative_error(finding: Finding) -> float:
    """Return the largest error of `finding`, relative to the correct result."""
    groups = [group for group in finding.details["failures"] if group["kind"] in _INACCURACY_KINDS]
    return max((float(group["error"]) for group in groups), default=0.0)


def _get_max_error_ratio(finding: Finding) -> float:
    """Return the largest error of `finding`, relative to the tolerance."""
    _, upper_bound = finding.interval or (0.0, 0.0)
    return upper_bound


def _get_fault_kinds(finding: Finding) -> set[str]:
    """Return the kinds of failure of `finding` that gave no result, such as "crash"."""
    return {group["kind"] for group in finding.details["failures"]} - _INACCURACY_KINDS


def _have_overlapping_intervals(old: Finding, new: Finding) -> bool:
    """Return whether the intervals of `old` and `new`, which must exist, intersect."""
    assert old.interval
    assert new.interval
    old_low, old_high = old.interval
    new_low, new_high = new.interval
    return old_low <= new_high and new_low <= old_high
