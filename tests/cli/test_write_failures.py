"""A file size limit stands in for a full disk: the write fails after the file has been opened."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from certify.cli import main
from lpref import vectors

resource = pytest.importorskip("resource")

RUN = "run --only spike-lower-bound --profile quick --workers 1 --out out"
CHECK = "check clip.py:project --args y,radius --p inf --only idempotence --max-dimension 4"
RISK = "risk --p inf --d 9 --sigma 1 --estimator linear --workers 1 --csv"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("clip.py").write_text("def project(y, radius):\n    return y.clip(-radius, radius)\n")


def run_on_full_disk(arguments, module="certify", stdout=subprocess.PIPE):
    return subprocess.run(
        [sys.executable, "-B", "-m", module, *arguments.split()],
        text=True,
        stdout=stdout,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )


def read_files(directory):
    return {path: path.read_bytes() for path in Path(directory).rglob("*") if path.is_file()}


def assert_write_failure(process, file_name):
    assert process.returncode == 3, process.stderr
    assert file_name in process.stderr.splitlines()[-1]
    assert "Traceback" not in process.stderr
    assert not list(Path().rglob("*.partial"))


@pytest.mark.parametrize(
    ("arguments", "file_name"),
    [
        (RUN, "out/certificate.json"),
        (f"{CHECK} --out out", "out/certificate.json"),
    ],
)
def test_full_disk_prints_verdict(arguments, file_name):
    process = run_on_full_disk(arguments)
    assert_write_failure(process, file_name)
    assert process.stdout.startswith("CERTIFIED")
    assert "Report:" not in process.stdout


def test_full_disk_prints_verdict_of_grade():
    case = vectors.load(2, "float64")[0]
    Path("answers.jsonl").write_text(json.dumps({"id": case.id, "x": []}))
    process = run_on_full_disk("vectors grade answers.jsonl --p 2 --out out")
    assert_write_failure(process, "out/certificate.json")
    assert process.stdout.startswith("REFUTED")


def test_full_standard_output_prints_status_on_stderr():
    with Path("log").open("w") as log:
        process = run_on_full_disk(RUN, stdout=log)
    assert_write_failure(process, "standard output")
    assert process.stderr.endswith("status is certified\n")


@pytest.mark.parametrize(
    ("option", "file_name"), [("--plot out/risk.svg", "risk.svg"), ("--export out", "prior.json")]
)
def test_full_disk_prints_risk_and_keeps_old_files(option, file_name, capsys):
    Path("out").mkdir()
    assert main(f"{RISK} {option}".split()) == 0
    expected_output, expected_files = capsys.readouterr().out, read_files("out")
    process = run_on_full_disk(f"{RISK} {option}")
    assert_write_failure(process, file_name)
    assert process.stdout == expected_output
    assert read_files("out") == expected_files


def test_grid_finishes_without_checkpoints():
    process = run_on_full_disk(f"{RISK} --sigma 2")
    assert (process.returncode, len(process.stdout.splitlines())) == (0, 3)
    assert process.stderr.count("cannot write .certify-resume") == 1


@pytest.mark.parametrize(
    ("module", "arguments"), [("certify", "vectors export out"), ("lpref.vectors", "out")]
)
def test_full_disk_keeps_exported_vectors(module, arguments):
    vectors.export("out")
    expected_files = read_files("out")
    assert_write_failure(run_on_full_disk(arguments, module), "out/sets/")
    assert read_files("out") == expected_files


def test_verdict_is_printed_if_directory_cannot_be_created(monkeypatch, capsys):
    def raise_disk_full(path, *args, **kwargs):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))

    monkeypatch.setattr(Path, "mkdir", raise_disk_full)
    assert main(RUN.split()) == 3
    output = capsys.readouterr()
    assert output.out.startswith("CERTIFIED")
    assert "cannot write out/certificate.json: No space" in output.err


def test_verdict_is_printed_if_expected_failures_cannot_be_written(monkeypatch, capsys):
    replace = Path.replace

    def replace_except_toml(path, target):
        if Path(target).suffix == ".toml":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_except_toml)
    assert main(f"{CHECK} --write-expected known.toml".split()) == 3
    output = capsys.readouterr()
    assert output.out.startswith("CERTIFIED")
    assert "known.toml: No space" in output.err


def test_export_replaces_all_files_of_previous_export():
    assert main(f"{RISK} --sigma 2 --export out".split()) == 0
    Path("out/prior-9.json").write_text("{}")
    assert main(f"{RISK} --export out".split()) == 0
    assert {path.name for path in read_files("out")} == {"prior.json", "rule.json", "prior-9.json"}


def test_plot_keeps_symbolic_link_and_permissions():
    Path("target.svg").touch(0o600)
    Path("link.svg").symlink_to("target.svg")
    assert main(f"{RISK} --plot link.svg".split()) == 0
    assert "<svg" in Path("target.svg").read_text()
    assert Path("target.svg").stat().st_mode & 0o777 == 0o600
