"""Groups the findings that did not pass by cause, since one bug fails many checks."""

import re
from dataclasses import dataclass

from certify.record import Certificate, Finding
from certify.report import formatting, summary


@dataclass(frozen=True)
class CauseGroup:
    """Failed or undecided `findings` that share a cause. The views show them as one fault."""

    findings: list[Finding]

    @property
    def representative(self) -> Finding:
        """The first finding, which is shown on behalf of the group."""
        return self.findings[0]

    @property
    def cause(self) -> str:
        """The diagnosed cause, or "" if there is no counterexample."""
        example = self.representative.counterexample
        return example.cause if example else ""

    @property
    def heading(self) -> str:
        """The verdict with every set and p that it affects, such as "refuted at p = 1, 1.5"."""
        representative = self.representative
        verdict = summary.format_verdict(representative)
        if not representative.level:
            return f"{verdict}: {formatting.format_label(representative)}"
        affected = formatting.format_sets_and_p(
            finding for finding in self.findings if finding.gated == representative.gated
        )
        return f"{verdict} at {affected}" if affected else verdict

    @property
    def claim_ids(self) -> list[str]:
        """The distinct claims of the findings, in order."""
        return list(dict.fromkeys(finding.claim for finding in self.findings))


def group_by_cause(certificate: Certificate) -> list[CauseGroup]:
    """Group the findings that did not pass; those that affect the exit code come first."""
    findings = [finding for finding in certificate.findings if finding.standing != "passed"]
    findings.sort(key=lambda finding: (not finding.gated, finding.standing != "failed"))
    findings_by_key: dict[object, list[Finding]] = {}
    for finding in findings:
        key = _get_cause_key(finding), finding.standing, finding.waiver
        findings_by_key.setdefault(key, []).append(finding)
    return list(map(CauseGroup, findings_by_key.values()))


def _get_cause_key(finding: Finding) -> str:
    """Return the grouping key of `finding`: its cause, else its digit-free note or claim id."""
    example = finding.counterexample
    if example and example.cause:
        return example.cause
    if finding.level and not example:
        return re.sub(r"[\d,]+", "", finding.note)
    return finding.claim
