"""The path from a buggy function to a green CI job, and expected failures over time."""

import re
import shlex
import sys
from pathlib import Path

import pytest

import certify
from certify.cli import main
from certify.errors import InputError
from tests.conformance.thinned import reduce_inputs

ROOT = Path(__file__).parents[2]
QUICK = ["--max-dimension", "8"]
GUARDED = "def f(y, p, radius): return y * min(1, radius / ((y @ y) ** 0.5 + 1e-12))"


@pytest.fixture(autouse=True)
def use_temporary_directory(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def test_walkthrough_commands_match_documented_output(capsys, monkeypatch):
    reduce_inputs(monkeypatch)
    page = (ROOT / "docs/walkthrough.md").read_text("utf-8")
    versions, exit_codes = [], []
    for language, block in re.findall(r"^```(python|console)\n(.*?)^```", page, re.S | re.M):
        if language == "python":
            versions.append(block)
            Path("ball.py").write_text(block)
        for session in block.split("$ ")[1:]:
            command, *expected_lines = session.splitlines()
            arguments = shlex.split(command)[1:]
            exit_codes.append(main(arguments + QUICK * (arguments[0] == "check")))
            # The page shows runs without QUICK, which the headline names as a filter.
            printed = capsys.readouterr().out.replace(" (at most 8 entries)", "", 1)
            printed = printed.replace(" IN PART,", "", 1).replace(" IN PART", "", 1)
            assert [line for line in expected_lines if line not in printed] == [], printed
    assert exit_codes == [1, 1, 1, 0, 1, 1]

    workflow = (ROOT / "examples/certify.yml").read_text("utf-8")
    job = re.search(r"certify (check.*?)\n +- ", workflow, re.S)[1].split()
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    Path("ball.py").write_text(versions[1])
    assert main(job + QUICK) == 0


def test_written_expected_failures_apply_under_other_seeds():
    Path("ball.py").write_text(GUARDED)
    options = {"p": 2, "max_dimension": 8}
    first = certify.check("ball.py:f", write_expected="known.toml", **options)
    other = certify.check("ball.py:f", expected_failures="known.toml", seed=1, **options)
    assert (first.status, other.status) == ("refuted", "certified")
    assert [change for change in certify.diff(first, other) if change.direction == "worse"] == []


def test_write_expected_does_not_overwrite_other_files():
    Path("ball.py").write_text(GUARDED)
    with pytest.raises(InputError, match="TOML"):
        certify.check("ball.py:f", p=2, write_expected="ball.py")
    assert Path("ball.py").read_text() == GUARDED
