"""Formats numbers, parameters, findings and untrusted text in the same way for every view."""

import math
import re
import shlex
from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from fractions import Fraction
from typing import NamedTuple

from certify.record import Cell, Certificate, Counterexample, Finding

DEFAULT_DIGITS = 5
RELATION_SYMBOLS = {">=": "≥", "<=": "≤"}
_MAX_DIGITS = 15
_MAX_FRACTION_NUMERATOR = 9
_MAX_FRACTION_DENOMINATOR = 10**7
_MIN_SCIENTIFIC_INTEGER = 10**6
_MAX_SNIPPET_LENGTH = 2000
# Control codes, direction overrides and code points that XML or UTF-8 cannot carry.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Comparison(NamedTuple):
    """A finding's `measured` interval and its `required` bound, such as "≤ 1", as text."""

    measured: str
    required: str


def escape_control_characters(text: str) -> str:
    """Replace control characters in `text` by Python escapes, so that none acts on a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match.group())[1:-1], text)


def format_number(
    value: float, rounding: str = ROUND_HALF_EVEN, digits: int = DEFAULT_DIGITS
) -> str:
    """Format `value` to `digits` significant digits, in a `rounding` mode of `decimal`."""
    if not math.isfinite(value):
        return str(value)
    rounded = Context(digits, rounding).create_decimal(repr(float(value)))
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{float(rounded):.{max(digits, 6)}g}")


def format_interval(low: float, high: float, digits: int = DEFAULT_DIGITS) -> str:
    """Format [`low`, `high`] rounded outwards to contain it, or one number if they are equal."""
    if low == high:
        return format_number(low, digits=digits)
    return (
        f"[{format_number(low, ROUND_FLOOR, digits)}, {format_number(high, ROUND_CEILING, digits)}]"
    )


def format_fraction(value: float) -> str:
    """Format `value` as a fraction such as "1/16" if its numerator has one digit."""
    fraction = Fraction(value).limit_denominator(_MAX_FRACTION_DENOMINATOR)
    is_simple = float(fraction) == value and abs(fraction.numerator) <= _MAX_FRACTION_NUMERATOR
    return str(fraction) if is_simple else format_number(value)


def format_integer_ranges(numbers: list[int]) -> str:
    """Format `numbers` with consecutive ones merged: [3, 7, 8, 9] gives "3, 7-9"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def format_value(value: object) -> str:
    """Format a parameter's `value` compactly: a number, a string, or a list or dict of them."""
    if isinstance(value, dict):
        return f"({format_cell(value)})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_value, value))}]"
    if isinstance(value, float):
        # 1 + 1e-9 must not read as 1.
        is_rounded_to_one = format_number(value) == "1" and value != 1
        return repr(value) if is_rounded_to_one else format_number(value)
    if isinstance(value, int) and value >= _MIN_SCIENTIFIC_INTEGER:
        has_one_significant_digit = len(str(value).rstrip("0")) == 1
        if has_one_significant_digit:
            return format_number(value)
    return str(value)


def format_cell(parameters: Cell) -> str:
    """Format `parameters` as in "p = 1.5, d = 100"."""
    return ", ".join(f"{name} = {format_value(value)}" for name, value in parameters.items())


def format_label(finding: Finding) -> str:
    """Format the claim, level and parameters of `finding` as in "kkt (level = standard, p = 1)"."""
    parameters = ({"level": finding.level} if finding.level else {}) | finding.parameters
    return f"{finding.claim} ({format_cell(parameters)})" if parameters else finding.claim


def format_sets_and_p(findings: Iterable[Finding]) -> str:
    """List the sets and p of `findings`, as in "p = 1, 1.5" or "simplex; group, p = 1"."""
    p_labels_by_set: dict[str, list[str]] = {}
    for finding in findings:
        parameters = finding.parameters
        if "set" in parameters or "p" in parameters:
            p_labels = p_labels_by_set.setdefault(parameters.get("set", ""), [])
            if "p" in parameters:
                p_labels.append(format_value(parameters["p"]))
    labels = []
    for set_name, p_labels in p_labels_by_set.items():
        parts = [set_name] if set_name else []
        if p_labels:
            parts.append(f"p = {', '.join(dict.fromkeys(p_labels))}")
        labels.append(", ".join(parts))
    return "; ".join(labels)


def format_comparison(finding: Finding) -> Comparison:
    """Format the interval and bound of `finding` with enough digits to tell them apart."""
    if finding.interval is None:
        return Comparison("", "")
    if finding.relation is None or finding.bound is None:
        return Comparison(format_interval(*finding.interval), "")
    bound = finding.bound
    digits = DEFAULT_DIGITS
    while digits < _MAX_DIGITS and any(
        0 < abs(endpoint - bound) < abs(bound) * 10.0 ** (1 - digits)
        for endpoint in finding.interval
    ):
        digits += 2
    return Comparison(
        measured=format_interval(*finding.interval, digits),
        required=f"{RELATION_SYMBOLS[finding.relation]} {format_number(bound, digits=digits)}",
    )


def explain_finding(finding: Finding) -> list[str]:
    """Return lines with the measurement, note, waiver and counterexample of a failed `finding`."""
    lines = []
    measured, required = format_comparison(finding)
    # A projector's error ratio adds nothing to its counterexample or its skipped cases.
    if required and not (finding.counterexample or finding.level):
        lines.append(f"measured {measured}, needs {required}")
    if finding.note:
        lines.append(finding.note)
    if finding.waiver:
        lines.append(f"expected failure: {finding.waiver}")
    if example := finding.counterexample:
        lines += [f"{name}: {text}" for name, text in format_counterexample(example).items()]
    return [escape_control_characters(line) for line in lines]


def format_counterexample(example: Counterexample) -> dict[str, str]:
    """Map a label to each non-empty part of `example`: input, both results, and cause."""
    # Inputs keep every digit, because a rounded input may not reproduce the failure.
    inputs = ", ".join(f"{name} = {value}" for name, value in example.inputs.items())
    rows = {
        "input": inputs,
        "returned": example.given,
        "right": example.right,
        "likely cause": example.cause,
    }
    return {name: text for name, text in rows.items() if text}


def format_reproduction(example: Counterexample) -> list[str]:
    """Return lines with the snippet that reproduces `example`, or a notice if it is too long."""
    if len(example.snippet) > _MAX_SNIPPET_LENGTH:
        return ["the snippet that reproduces it is too long to print; the report (--out) has it"]
    return ["reproduce it:", escape_control_characters(example.snippet)]


def format_count(count: int, noun: str) -> str:
    """Format `count` with the singular or plural of `noun`, as in "1 case" or "2,000 cases"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_repeat_command(certificate: Certificate, claim_id: str | None = None) -> str:
    """Return the shell command that repeats the run of `certificate`, or only its `claim_id`."""
    claim_ids = [claim_id] if claim_id else certificate.settings.get("only")
    arguments = list(certificate.command)
    for selected_id in claim_ids or ():
        arguments += ["--only", selected_id]
    return shlex.join(arguments)
