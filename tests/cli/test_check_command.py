import json

import pytest

from certify.cli import main
from tests.conformance.thinned import reduce_inputs


def test_check_reports_cause_and_recorded_command_reproduces_finding(tmp_path, monkeypatch, capsys):
    reduce_inputs(monkeypatch)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ball.py").write_text("def f(y, r): return y * r / max(r, abs(y).sum())")
    assert main(["check", "ball.py:f", "--args", "y,radius", "--p", "1", "--seed", "3"]) == 1
    output = capsys.readouterr().out
    assert output.splitlines()[1].partition(": ")[2].startswith("standard fails")
    assert "rescales instead of projecting" in output
    first = json.loads((tmp_path / "reports/latest/certificate.json").read_bytes())
    assert main([*first["command"][1:], "--only", "kkt", "--out", "again"]) == 1
    again = json.loads((tmp_path / "again/certificate.json").read_bytes())
    kkt = [
        [finding for finding in run["findings"] if finding["claim"] == "kkt"]
        for run in (first, again)
    ]
    assert kkt[0] == kkt[1] != []


@pytest.mark.parametrize(
    "arguments", ["", "a:f --command cat", "--command cat --batched", "a:f --p x"]
)
def test_usage_error_prints_one_line(arguments, capsys):
    assert main(["check", *arguments.split()]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
