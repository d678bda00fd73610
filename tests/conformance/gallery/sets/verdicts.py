"""Compares the certificate of each subject of this gallery with what is known of it."""

import sys

from certify.conformance.check import check
from certify.report import formatting
from tests.conformance.gallery.sets import adapter
from tests.conformance.gallery.sets.right import RIGHT
from tests.conformance.gallery.sets.wrong import WRONG
from tests.conformance.gallery.wrong import Defect

# A correct subject is one whose defects, if it has any, are all extreme.
SUBJECTS = [*(Defect(function, None, "", "", options) for function, options in RIGHT), *WRONG]
_SET_PARAMETERS = {
    "cap": "cap=1",
    "center": "center=0",
    "weights": "weights=1",
    "lower": "lower=-1,upper=1",
}


def format_label(subject):
    options = " ".join(key if value is True else value for key, value in subject.options.items())
    return f"{'wrong' if subject.level else 'right'} {subject.function.__name__} {options}"


def list_problems(subject, program=False, **extra_options):
    """List false negatives and false positives; None if the subject cannot be a `program`."""
    options = subject.options | extra_options
    if not program:
        return _list_mismatches(subject, check(subject.function, **options))
    args = options.pop("args", "")
    if args == "y" or options.pop("batched", False):
        return None
    for name in _SET_PARAMETERS.keys() & set(args.split(",")):
        options["set"] += ("," if ":" in options["set"] else ":") + _SET_PARAMETERS[name]
    command = [sys.executable, "-m", adapter.__name__, subject.function.__name__]
    return _list_mismatches(subject, check(command=command, **options))


def _list_mismatches(subject, certificate):
    problems = [
        f"{formatting.format_label(finding)}: {formatting.explain_finding(finding)}"
        for finding in certificate.findings
        if subject.level != "standard"
        and finding.level == "standard"
        and finding.verdict != "holds"
    ]
    for finding in certificate.findings:
        if (finding.claim, finding.level) == (subject.claim, subject.level):
            is_detected = (
                finding.verdict == "refuted" and subject.cause in finding.counterexample.cause
            )
            if not is_detected:
                problems.append(f"{finding.verdict}: {formatting.explain_finding(finding)}")
    return problems
