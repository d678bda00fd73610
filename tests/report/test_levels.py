"""The terminal summary of a projector's certificate."""

from dataclasses import replace

import pytest

from certify.record import Counterexample
from certify.report import terminal
from tests.samples import make_certificate, make_finding


def make_projector_finding(p, verdict="holds", level="standard", cause="", **changes):
    example = Counterexample(inputs={"y": [p]}, given="1", right="2", cause=cause, snippet="f(y)")
    values = {
        "parameters": {"p": p, "dtype": "float64"},
        "gated": level == "standard" and "waiver" not in changes,
        "counterexample": example if cause else None,
    }
    return make_finding(verdict, level=level, **values | changes)


@pytest.fixture
def capture_summary(capsys):
    """Return a function that prints the summary of some findings, and returns its lines."""

    def capture_lines(*findings, **settings):
        terminal.print_summary(
            make_certificate(*findings, settings={"level": "standard"} | settings)
        )
        return capsys.readouterr().out.splitlines()

    return capture_lines


def test_summary_omits_ungated_extreme_failures(capture_summary):
    extreme = [
        make_projector_finding(2, "refuted", "extreme", f"cause {index}") for index in range(9)
    ]
    assert capture_summary(
        make_projector_finding(2),
        *extreme,
        not_tried=["batches"],
        lines_not_run={"f.py": [3, 4, 9]},
    ) == [
        "CERTIFIED: a subject",
        "  p = 2: standard passes; extreme fails",
        "Exit code 0: every check at the standard level passes. "
        "The extreme level counts only with --level extreme.",
        "Not tried: batches.",
        "Lines that never ran: f.py: 3-4, 9.",
    ]


def test_headline_shows_waivers_and_declared_limits(capture_summary):
    waived = make_projector_finding(1, "refuted", cause="a guard", waiver="known")
    lines = capture_summary(make_projector_finding(2), make_projector_finding(1), waived)
    assert lines[0] == "CERTIFIED BUT FOR 1 WAIVED FAILURE: a subject"
    assert lines[1:3] == ["  p = 2: standard passes", "  p = 1: standard fails, waived"]
    assert capture_summary(make_projector_finding(2), declared=["atol 1e-9"])[0] == (
        "CERTIFIED WITHIN DECLARED LIMITS (atol 1e-9): a subject"
    )


def test_summary_groups_failures_by_cause(capture_summary):
    failures = [
        make_projector_finding(p, "refuted", cause="rescales", claim=claim)
        for p in (1, 1.5)
        for claim in "ab"
    ]
    lines = capture_summary(
        *failures,
        make_projector_finding(2),
        make_projector_finding(3, "refuted", cause="clips"),
        suggestion="Try this.",
    )
    assert [line for line in lines if line.startswith("refuted")] == [
        "refuted at p = 1, 1.5",
        "refuted at p = 3",
    ]
    assert "  checks: a, b" in lines
    assert lines[-1] == "Try this."


def test_summary_omits_long_snippet(capture_summary):
    failure = make_projector_finding(1, "refuted", cause="drops an entry")
    long_example = replace(failure.counterexample, snippet="1.0, " * 10**4)
    assert "  f(y)" in capture_summary(failure)
    assert len("".join(capture_summary(replace(failure, counterexample=long_example)))) < 500


def test_row_passes_only_if_all_its_checks_pass(capture_summary):
    cross_call_failure = make_projector_finding(0, "refuted", parameters={"dtype": "float64"})
    simplex = make_projector_finding(0, parameters={"set": "simplex", "dtype": "float64"})
    lines = capture_summary(
        make_projector_finding(1),
        make_projector_finding(1, "inconclusive"),
        make_projector_finding(2, level="extreme"),
        cross_call_failure,
        simplex,
    )
    assert lines[1:5] == [
        "  p = 1: standard inconclusive; extreme not tried",
        "  p = 2: standard not tried; extreme passes",
        "  across calls: standard fails; extreme not tried",
        "  simplex: standard passes; extreme not tried",
    ]
