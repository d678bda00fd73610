import os
import subprocess
import sys

import pytest

import certify
from certify.cli import main

CERTIFY = [sys.executable, "-m", "certify"]


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_closed_pipe_preserves_exit_code_and_report(tmp_path, unbuffered):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    command = [*CERTIFY, "run", "--only", "spike-lower-bound", "--profile=quick", "--workers=1"]
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    code = subprocess.call(
        [*command, "--out", tmp_path],
        stdout=write_descriptor,
        stderr=write_descriptor,
        env=environment,
    )
    os.close(write_descriptor)
    assert (code, certify.load(tmp_path).status) == (0, "certified")


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_truncated_output_exits_3(tmp_path, unbuffered):
    resource = pytest.importorskip("resource")
    with (tmp_path / "x.csv").open("w") as file:
        process = subprocess.run(
            [*CERTIFY, "project", "--p", "inf", "--digits", "9"],
            input="0.123456789\n" * 50,
            text=True,
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert process.returncode == 3
    assert process.stderr.splitlines()[1:] == [
        "certify: cannot write standard output: File too large"
    ]


@pytest.mark.parametrize("code", [0, 1])
def test_system_exit_in_user_code_exits_3(monkeypatch, capsys, code):
    monkeypatch.setattr(
        "certify.report.listing.format_claim_table", lambda statements: sys.exit(code)
    )
    assert main(["claims"]) == 3
    assert "sys.exit" in capsys.readouterr().err
