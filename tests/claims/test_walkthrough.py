import re
import shlex
from pathlib import Path

import pytest

from certify.cli import main

PAGE = (Path(__file__).parents[2] / "docs/conjecture.md").read_text("utf-8")
STEPS = re.findall(r"^```console\n\$ certify (.*?)\n(.*?)^```", PAGE, re.S | re.M)


@pytest.mark.parametrize(("step", "exit_code"), list(zip(STEPS, [0, 0, 1, 3, 0], strict=True)))
def test_documented_command_prints_documented_output(
    step, exit_code, tmp_path, monkeypatch, capsys
):
    command, expected_output = step
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(command)) == exit_code
    assert set(expected_output.splitlines()) <= set(capsys.readouterr().out.splitlines())
