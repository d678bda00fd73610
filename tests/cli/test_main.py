import json
import subprocess
import sys

import pytest

from certify.claims.catalogue import CLAIMS_BY_ID
from certify.cli import main


def test_help_loads_no_heavy_library():
    script = "import sys, certify.cli; certify.cli.main(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "Commands:" in loaded
    assert not {"numpy", "numba", "scipy", "mpmath", "flint", "rich", "jinja2"} & set(loaded)


def test_run_writes_report_and_exits_0(tmp_path, capsys):
    only = ["--only", "spike-lower-bound", "--workers", "1"]
    assert main(["run", "--profile", "quick", *only, "--out", str(tmp_path)]) == 0
    output = capsys.readouterr()
    assert output.out.startswith("CERTIFIED")
    assert "Checking" in output.err
    assert json.loads((tmp_path / "certificate.json").read_bytes())["status"] == "certified"


def test_claims_lists_catalogue_and_prints_named_claim(capsys):
    assert main(["claims"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(CLAIMS_BY_ID)
    assert main(["claims", "spike-lower-bound"]) == 0
    assert "≥ 1/16" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("frobnicate", "No such command"),
        ("run --profile slow", "--profile"),
        ("run --alpha nan", "alpha"),
        ("run --alpha 1", "alpha"),
        ("run --seed -1", "--seed"),
        ("run --workers 0", "--workers"),
        ("run --only nothing", "no claim is called"),
        ("run --out file", "is a file"),
        ("run --out file/below", "file"),
        ("claims nothing", "no claim is called"),
        ("diff file file", "not a readable certificate"),
        ("diff missing file", "does not exist"),
        ("diff . .", "certificate.json"),
    ],
)
def test_bad_input_gives_one_line_and_exit_2(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_text("text")
    assert main(arguments.split()) == 2
    output = capsys.readouterr()
    (line,) = output.err.splitlines()
    assert cause in line
    assert not output.out
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_internal_error_exits_3(monkeypatch, capsys):
    monkeypatch.setattr("certify.report.listing.format_claim_table", lambda statements: 1 / 0)
    assert main(["claims"]) == 3
    assert "ZeroDivisionError" in capsys.readouterr().err
