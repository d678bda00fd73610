import json
import os
import subprocess
import sys
import time

import psutil
import pytest

from certify.claims.run import run
from certify.errors import IncompleteError, InputError
from certify.execution.execute import execute_tasks
from certify.execution.task import Task
from certify.report import provenance

distributed = pytest.importorskip("distributed")
CLAIM_IDS = ["spike-lower-bound", "sparse-lower-bound"]


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as local_cluster:
        yield local_cluster


def test_cluster_findings_are_unchanged_by_killed_worker(cluster):
    with distributed.Client(cluster, set_as_default=False) as client:
        worker_process = psutil.Process(min(client.run(os.getpid).values()))

    def kill_midway(finished_count, total):
        if finished_count == 3:
            worker_process.kill()

    certificate = run(
        "quick", only=CLAIM_IDS, scheduler=cluster.scheduler_address, progress=kill_midway
    )
    assert not worker_process.is_running()
    assert certificate.findings == run("quick", only=CLAIM_IDS).findings


def test_cluster_rejects_worker_with_different_code(cluster, monkeypatch):
    monkeypatch.setitem(provenance.get_versions(), "code", "edited")
    with pytest.raises(InputError, match="differs from this installation in: code"):
        run("quick", only=CLAIM_IDS, scheduler=cluster.scheduler_address)


def test_invalid_scheduler_address_preserves_existing_report(tmp_path):
    run("quick", only=CLAIM_IDS[:1], out=tmp_path)
    with pytest.raises(InputError, match="no Dask scheduler"):
        run("quick", only=CLAIM_IDS, scheduler="unknown-scheme://", out=tmp_path)
    assert (tmp_path / "certificate.json").exists()


@pytest.fixture
def empty_scheduler(tmp_path):
    """Yield the process and address of a local Dask scheduler that has no workers."""
    file = tmp_path / "scheduler.json"
    options = ["--host=127.0.0.1", "--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", f"--scheduler-file={file}"]
    with subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL) as process:
        while not (file.exists() and file.read_text().endswith("}")):
            assert process.poll() is None
            time.sleep(0.05)
        yield process, json.loads(file.read_text())["address"]
        process.kill()


def test_missing_workers_and_lost_scheduler_give_one_line_errors(empty_scheduler, monkeypatch):
    scheduler, address = empty_scheduler
    monkeypatch.setattr("certify.execution.cluster._NO_WORKER_TIMEOUT_SECONDS", 1)
    with pytest.raises(IncompleteError, match="no workers"):
        execute_tasks([Task(0, int)], scheduler=address)
    arguments = ["risk", "--p=2", "--d=2", "--sigma=1", f"--scheduler={address}"]
    command = [sys.executable, "-m", "certify", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as client:
        assert "no workers; waiting" in client.stderr.readline()
        scheduler.kill()
        [line] = client.stderr.read().splitlines()
    assert line.endswith(f"{address} no longer answers")
    assert client.returncode == 3
