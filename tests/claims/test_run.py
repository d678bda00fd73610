import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import psutil
import pytest

from certify.claims import catalogue
from certify.claims.run import run
from certify.errors import IncompleteError, InputError
from certify.execution.checkpoints import CheckpointStore
from certify.execution.execute import execute_tasks
from certify.execution.task import Task
from certify.report import provenance
from certify.report.storage import load

SPIKE_IDS = ["spike-lower-bound"]


def make_interrupting_callback(count):
    """Return a progress callback that raises KeyboardInterrupt after `count` finished cells."""

    def report_progress(finished, total):
        if finished == count:
            raise KeyboardInterrupt

    return report_progress


def test_findings_depend_on_seed_and_not_on_workers_or_filter():
    only = [*SPIKE_IDS, "monotone-risk", "kkt"]
    findings = run("quick", only=only, workers=1).findings
    assert run("quick", only=only, workers=2).findings == findings
    filtered = run("quick", only=SPIKE_IDS).findings
    assert filtered == tuple(finding for finding in findings if finding.claim in SPIKE_IDS)
    assert run("quick", only=SPIKE_IDS, seed=1).findings != filtered


def test_certificate_has_caveat_for_filter(tmp_path):
    certificate = run("quick", only=SPIKE_IDS, out=tmp_path)
    assert load(tmp_path) == certificate
    assert certificate.status == "certified"
    assert certificate.caveats[0].startswith("Only 1 of")
    assert certificate.caveats[0] in (tmp_path / "index.html").read_text("utf-8")


def test_exception_in_check_is_inconclusive(monkeypatch):
    broken = replace(catalogue.CLAIMS_BY_ID[SPIKE_IDS[0]], check=lambda context, **cell: 1 / 0)
    monkeypatch.setitem(catalogue.CLAIMS_BY_ID, broken.id, broken)
    certificate = run("quick", only=SPIKE_IDS)
    assert certificate.exit_code == 3
    assert "ZeroDivisionError" in certificate.findings[0].note


@pytest.mark.parametrize(
    ("change", "reused_count"), [({}, 3), ({"seed": 1}, 0), ({"alpha": 0.01}, 0)]
)
def test_interrupted_run_resumes_only_with_same_settings(tmp_path, change, reused_count):
    with pytest.raises(KeyboardInterrupt):
        run("quick", only=SPIKE_IDS, out=tmp_path, progress=make_interrupting_callback(3))
    assert not (tmp_path / "certificate.json").exists()
    counts = []
    resumed = run(
        "quick",
        only=SPIKE_IDS,
        out=tmp_path,
        progress=lambda done, _: counts.append(done),
        **change,
    )
    assert counts == list(range(reused_count, resumed.planned + 1))
    assert resumed.findings == run("quick", only=SPIKE_IDS, **change).findings
    assert (tmp_path / ".resume").exists() == (not reused_count)


def test_code_change_invalidates_checkpoints(tmp_path, monkeypatch):
    checkpoints = CheckpointStore(tmp_path)
    checkpoints.save_result("cell", 1)
    assert checkpoints.load_result("cell") == 1
    monkeypatch.setitem(provenance.get_versions(), "code", "edited")
    assert checkpoints.load_result("cell") is None


def test_invalid_arguments_preserve_previous_report(tmp_path):
    run("quick", only=SPIKE_IDS, out=tmp_path)
    with pytest.raises(InputError):
        run("quick", only=["no-such-claim"], out=tmp_path)
    assert load(tmp_path).status == "certified"


def test_worker_exit_raises_incomplete_error():
    with pytest.raises(IncompleteError, match="worker process died"):
        execute_tasks([Task(index, partial(os._exit, 1)) for index in range(2)], workers=2)


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize(("signal_name", "exit_code"), [("SIGINT", 3), ("SIGKILL", -9)])
def test_signal_leaves_no_certificate_and_no_child_process(tmp_path, signal_name, exit_code):
    arguments = ["run", "--only", "sparse-lower-bound", "--workers", "2", "--out", tmp_path]
    with subprocess.Popen(
        [sys.executable, "-m", "certify", *arguments],
        stderr=subprocess.PIPE,
        text=True,
        # A test runner started in the background passes on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not list(tmp_path.glob(".resume/*.json")):
            assert process.poll() is None
            time.sleep(0.02)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(getattr(signal, signal_name))
        # The children share this pipe, so it ends only when they all have.
        _, stderr = process.communicate(timeout=60)
    assert len(children) >= 2
    assert process.returncode == exit_code
    assert "Traceback" not in stderr
    assert [path.name for path in tmp_path.iterdir()] == [".resume"]
