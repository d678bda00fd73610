import pytest

from certify.cli import main
from certify.report.diff import diff
from certify.report.directory import publish
from tests.samples import make_certificate, make_finding


def make_statistical_finding(verdict, interval):
    return make_finding(verdict, evidence="statistical", interval=interval)


def make_failed_finding(failure_count, error=0.1, kind="large"):
    details = {"cases": 300, "failures": [{"kind": kind, "cases": failure_count, "error": error}]}
    return make_finding("refuted", level="standard", gated=False, details=details)


def make_first_release_finding(failure_count):
    """Return a finding as the first release stored it, with `failure_count` only in its note."""
    note = f"Fails on {failure_count} of 300 cases."
    return make_finding("refuted", level="standard", note=note, details={"cases": 300})


@pytest.mark.parametrize(
    ("old", "new", "expected_directions"),
    [
        (make_finding("holds"), make_finding("holds"), []),
        (make_finding("holds"), make_finding("refuted"), ["worse"]),
        (make_finding("holds"), make_finding("inconclusive"), ["worse"]),
        (make_finding("inconclusive"), make_finding("refuted"), ["worse"]),
        (make_finding("refuted"), make_finding("holds"), ["better"]),
        (make_finding("inconclusive"), make_finding("holds"), ["better"]),
        (make_finding("refuted"), make_finding("inconclusive"), ["changed"]),
        (make_finding("holds", gated=False), make_finding("refuted", gated=False), ["worse"]),
        (
            make_finding("refuted", expected="refuted"),
            make_finding("holds", expected="refuted"),
            ["worse"],
        ),
        (
            make_statistical_finding("holds", (1, 2)),
            make_statistical_finding("holds", (1.1, 2.1)),
            [],
        ),
        (
            make_statistical_finding("holds", (1, 2)),
            make_statistical_finding("inconclusive", (0.9, 1.9)),
            [],
        ),
        (
            make_statistical_finding("holds", (3, 4)),
            make_statistical_finding("inconclusive", (0.9, 1.9)),
            ["worse"],
        ),
        (
            make_statistical_finding("holds", (1, 2)),
            make_statistical_finding("inconclusive", None),
            ["worse"],
        ),
        (
            make_statistical_finding("holds", (1, 2)),
            make_statistical_finding("holds", (3, 4)),
            ["changed"],
        ),
        (make_failed_finding(9), make_failed_finding(9), []),
        (make_failed_finding(9), make_failed_finding(106), ["worse"]),
        (make_failed_finding(106), make_failed_finding(9), ["better"]),
        (make_failed_finding(9), make_failed_finding(9, error=0.5), ["worse"]),
        (make_failed_finding(9), make_failed_finding(9, kind="crash"), ["worse"]),
        (make_first_release_finding(9), make_first_release_finding(106), ["worse"]),
        (make_finding(), make_finding(parameters={"p": 3}), ["worse", "changed"]),
        (make_finding(), make_finding("refuted", level="extreme"), ["worse", "worse"]),
    ],
)
def test_diff_classifies_change(old, new, expected_directions):
    changes = diff(make_certificate(old), make_certificate(new))
    assert [change.direction for change in changes] == expected_directions


def test_diff_reports_incomplete_run_and_added_caveat():
    changes = diff(
        make_certificate(make_finding()),
        make_certificate(make_finding(), planned=2, caveats=("looser",)),
    )
    assert [(change.direction, change.what) for change in changes] == [
        ("worse", "run"),
        ("changed", "caveat"),
    ]


def test_diff_command_exits_1_only_on_regression(tmp_path, capsys):
    publish(make_certificate(make_finding("holds")), tmp_path)
    publish(make_certificate(make_finding("refuted")), tmp_path)
    old = str(tmp_path / "previous")
    new = str(tmp_path / "certificate.json")
    assert main(["diff", old, new]) == 1
    assert "example (p = 1.5): was holds, now refuted" in capsys.readouterr().out
    assert main(["diff", new, old]) == 0
