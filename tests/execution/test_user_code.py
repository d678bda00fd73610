import importlib
import os
import sys

import pytest

from certify.errors import IncompleteError
from certify.execution.checkpoints import CheckpointStore
from certify.risk.lab.assess import assess_grid, assess_risk

# Each estimator returns the constant C in the file named beside it, so its loss at 0 is C².
ESTIMATOR_SOURCES = {
    "own file": ("rule.py", "C = {}\ndef f(y): return 0 * y + C"),
    "import": ("part.py", "from part import C\ndef f(y): return 0 * y + C"),
    "import on call": ("part.py", "def f(y):\n from part import C\n return 0 * y + C"),
    "data": ("part.txt", "C = float(open('part.txt').read()[4:])\ndef f(y): return 0 * y + C"),
}
RISK_OPTIONS = {"p": 2, "sigma": 1.0, "signal": [0.0], "draws": 5}


@pytest.fixture(autouse=True)
def isolated_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    yield
    for name in ("rule", "part"):
        sys.modules.pop(name, None)


def write_estimator(directory, kind, constant):
    """Write the estimator `kind` with a fixed size and mtime, so that old bytecode looks valid."""
    name, source = ESTIMATOR_SOURCES[kind]
    (directory / "rule.py").write_text(source.format(constant))
    if name != "rule.py":
        (directory / name).write_text(f"C = {constant}")
    os.utime(directory / name, (1e9, 1e9))


def interrupt_after_two_tasks(finished_count, total):
    if finished_count == 2:
        raise KeyboardInterrupt


@pytest.mark.parametrize("estimator", ["rule.py:f", "rule:f"])
@pytest.mark.parametrize("kind", ESTIMATOR_SOURCES)
def test_rows_are_reused_only_with_the_same_code(tmp_path, capsys, kind, estimator):
    grid = RISK_OPTIONS | {"n": [1, 2, 3], "estimator": estimator, "resume": "kept"}
    write_estimator(tmp_path, kind, 2)
    for constant, message in [(2, "reusing 2 of 3"), (3, "not reusing 2")]:
        with pytest.raises(KeyboardInterrupt):
            assess_grid(**grid, progress=interrupt_after_two_tasks)
        write_estimator(tmp_path, kind, constant)
        assert [row.estimate for row in assess_grid(**grid)] == [constant**2] * 3
        assert f"certify: {message}" in capsys.readouterr().err


def test_previously_imported_module_is_reloaded_after_edit(tmp_path):
    write_estimator(tmp_path, "import", 2)
    importlib.import_module("rule")
    (tmp_path / "part.py").write_text("C = 3")
    assert assess_risk(**RISK_OPTIONS, estimator="rule:f").estimate == 9


def test_projects_with_same_module_names_are_isolated(tmp_path, monkeypatch):
    grid = RISK_OPTIONS | {"n": [1, 2, 3], "estimator": "rule.py:f", "resume": tmp_path / "kept"}
    write_estimator(tmp_path, "import", 2)
    with pytest.raises(KeyboardInterrupt):
        assess_grid(**grid, progress=interrupt_after_two_tasks)
    (other_project := tmp_path / "other").mkdir()
    write_estimator(other_project, "import", 3)
    monkeypatch.chdir(other_project)
    assert [row.estimate for row in assess_grid(**grid)] == [9] * 3


def test_edit_during_grid_raises_incomplete_error(tmp_path):
    grid = RISK_OPTIONS | {"n": [1, 2], "estimator": "rule.py:f"}
    write_estimator(tmp_path, "import", 2)
    with pytest.raises(IncompleteError, match=r"part\.py was edited"):
        assess_grid(
            **grid,
            progress=lambda finished_count, _: (
                finished_count and write_estimator(tmp_path, "import", 3)
            ),
        )


def test_dask_worker_reloads_edited_code_or_is_rejected(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        grid = RISK_OPTIONS | {"estimator": "rule.py:f", "scheduler": cluster.scheduler_address}
        for constant, kind in enumerate(
            [*ESTIMATOR_SOURCES, *ESTIMATOR_SOURCES][::-1] + ["import"] * 2
        ):
            write_estimator(tmp_path, kind, constant)
            assert assess_grid(**grid)[0].estimate == constant**2
        (other_project := tmp_path / "other").mkdir()
        write_estimator(other_project, "import", 1)
        monkeypatch.chdir(other_project)
        with pytest.raises(IncompleteError, match="another version"):
            assess_grid(**grid)


def test_checkpoint_is_not_saved_after_package_is_modified(tmp_path, monkeypatch):
    monkeypatch.setattr("certify.IMPORTED_AT", 0)
    CheckpointStore(tmp_path).save_result("cell", 1)
    assert CheckpointStore(tmp_path).load_result("cell") is None


def test_corrupt_checkpoint_is_ignored(tmp_path):
    CheckpointStore(tmp_path).save_result("cell", 1)
    next(tmp_path.glob("*.json")).write_bytes(b"\xff{")
    assert CheckpointStore(tmp_path).load_result("cell") is None
