"""Compares a certificate with what is known about its subject."""

from certify.conformance.check_run import CheckRun
from certify.conformance.selection import plan_checks
from certify.conformance.settings import Settings
from certify.conformance.statements import STATEMENTS
from certify.conformance.subjects.function import Function
from certify.conformance.subjects.timeouts import TimeoutPolicy
from certify.conformance.tolerance.answer import Accuracy
from certify.report import formatting


def list_false_positives(function, options, seed, time_limit=600):
    """List the standard checks that a correct subject does not pass."""
    specs, convention, checks = plan_checks(Settings(**options), True, STATEMENTS)
    subject = Function(function, TimeoutPolicy(60, 1e4), convention)
    try:
        run = CheckRun(subject, specs, Accuracy(), seed, time_limit=time_limit)
        results = run.run_checks([check for check in checks if check.level == "standard"])
        return [
            (seed, check.claim, outcome) for check, outcome in results if outcome.verdict != "holds"
        ]
    finally:
        subject.stop()


def _list_gated_failures(certificate):
    return [
        f"{formatting.format_label(finding)}: {formatting.explain_finding(finding)}"
        for finding in certificate.findings
        if finding.gated and finding.verdict != "holds"
    ]


def list_detection_errors(defect, certificate):
    """List the ways in which `certificate` fails to detect `defect` or to name its cause."""
    if defect.level == "extreme" and certificate.status != "certified":
        return _list_gated_failures(certificate)
    (finding,) = (
        finding
        for finding in certificate.findings
        if (finding.claim, finding.level) == (defect.claim, defect.level)
    )
    if finding.verdict != "refuted":
        return [f"{formatting.format_label(finding)} is {finding.verdict}"]
    return (
        [] if defect.cause in finding.counterexample.cause else formatting.explain_finding(finding)
    )
