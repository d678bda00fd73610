"""No state of the disk cache may make a kernel fail or return a wrong result."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from certify.simd.compiling import kernel


@pytest.fixture
def make_kernel(tmp_path):
    """Return a function that creates the same kernel from scratch, as another process would."""
    source = tmp_path / "source.py"
    source.write_text("def first(y): return y[0]")

    def compile_kernel():
        namespace = {"__name__": "numpy.version"}
        exec(compile(source.read_text(), source, "exec"), namespace)
        return kernel(namespace["first"])

    return compile_kernel


def flip_middle_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    "corrupt",
    [flip_middle_bit, lambda path: os.truncate(path, 500), lambda path: path.write_bytes(b"")],
)
def test_corrupt_cache_file_is_recompiled_and_replaced(make_kernel, corrupt):
    (first := make_kernel())(np.ones(1))
    (path,) = Path(first.stats.cache_path).glob("*.nbc")
    corrupt(path)
    for hits in (0, 1):
        assert (reloaded := make_kernel())(np.array([3.0])) == 3
        assert reloaded.stats.cache_hits.total() == hits


def test_unwritable_cache_file_or_directory_is_ignored(make_kernel):
    (first := make_kernel())(np.ones(1))
    (path,) = Path(first.stats.cache_path).glob("*.nbc")
    path.unlink()
    path.mkdir()
    assert make_kernel()(np.array([3.0])) == 3
    assert [*path.parent.iterdir()] == [path]
    unsaved = make_kernel()
    shutil.rmtree(path.parent)
    path.parent.touch()
    assert unsaved(np.array([3.0])) == 3


def test_signatures_use_independent_cache_files(make_kernel):
    (first := make_kernel())(np.ones(1))
    (double,) = Path(first.stats.cache_path).iterdir()
    content = double.read_bytes()
    double.unlink()  # The second compiler has not seen the first one's work.
    make_kernel()(np.ones(1, np.float32))
    (single,) = double.parent.iterdir()
    double.write_bytes(content)
    reloaded = make_kernel()
    assert (reloaded(np.array([3.0])), reloaded(np.float32([5]))) == (3, 5)
    assert reloaded.stats.cache_hits.total() == 2
    single.write_bytes(content)
    assert (reloaded := make_kernel())(np.float32([5])) == 5
    assert reloaded.stats.cache_hits.total() == 0


def test_disabled_jit_raises_one_line_error():
    process = subprocess.run(
        [sys.executable, "-m", "certify", "project", "-", "--p", "1"],
        input="3 4",
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    assert (process.returncode, process.stdout) == (2, "")
    assert "NUMBA_DISABLE_JIT" in process.stderr.splitlines()[-1]
    assert "Traceback" not in process.stderr


@pytest.mark.parametrize(
    "imports",
    [
        "from sample.constants import VALUE",
        # One lazy import is never resolved, and closes a cycle. The other is resolved at once.
        "lazy from sample.inner import caller\nlazy from sample.constants import VALUE\nVALUE",
    ],
    ids=["eager", "lazy"],
)
def test_cache_is_invalidated_by_edit_to_transitive_import(imports, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "sample/inner").mkdir(parents=True)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    header = "from certify.simd.compiling import helper, kernel\n"
    caller = "from sample import callee\n@kernel\ndef call(): return callee.value()"
    (tmp_path / "sample/inner/caller.py").write_text(header + caller)
    callee = f"{imports}\nlazy import sample.unused\n@helper\ndef value(): return VALUE"
    (tmp_path / "sample/callee.py").write_text(header + callee)
    (tmp_path / "sample/unused.py").write_text("raise ImportError")
    results = []
    for value in (1, 2, 2):
        (tmp_path / "sample/constants.py").write_text(f"VALUE = {value}")
        importlib.invalidate_caches()
        sys.modules[kernel.__module__]._hash_sources.cache_clear()
        sys.modules[kernel.__module__]._read_module.cache_clear()
        call = importlib.import_module("sample.inner.caller").call
        results.append((call(), call.stats.cache_hits.total()))
        for name in [name for name in sys.modules if name.split(".")[0] == "sample"]:
            del sys.modules[name]
    assert results == [(1, 0), (2, 0), (2, 1)]


def test_kernel_runs_without_writable_cache():
    namespace = {"__name__": "numpy.version"}
    exec(compile("def double(x): return 2 * x", "/nowhere/source.py", "exec"), namespace)
    assert kernel(namespace["double"])(21) == 42
