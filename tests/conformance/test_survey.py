"""The worker finds a subject's constants in any form, under any supported interpreter."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import certify
from certify.conformance import check_run
from certify.conformance.generation.design import Design, DesignSize
from certify.conformance.subjects import worker
from certify.conformance.subjects.function import Function
from certify.conformance.subjects.timeouts import TimeoutPolicy
from tests.conformance.thinned import reduce_inputs

WRONG_AT_197 = "def f(y, p, radius): return y.clip(-radius, radius) * (len(y) != 197)"


@pytest.fixture(autouse=True)
def use_temporary_directory(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def survey_constants(subject):
    function = Function(subject, TimeoutPolicy(20, 60))
    try:
        function.start()
        return set(function.observations.constants)
    finally:
        function.stop()


def test_survey_finds_constants_in_every_representation():
    Path("subject.py").write_text("""
import collections, dataclasses, decimal, enum, functools, types
import numpy as np
FROZEN, PROXY = frozendict(limit=301), types.MappingProxyType({"limit": 302})
SPAN, ARRAY, QUEUE = range(303, 304), np.array([305.0]), collections.deque([306])
OPTIONS, EXACT = types.SimpleNamespace(limit=307, unused=999), decimal.Decimal(308)
class Size(enum.Enum):
    LARGE = 309
@dataclasses.dataclass(slots=True)
class Slotted:
    limit: int
    @functools.cached_property
    def cached(self): return 311
SLOTTED = Slotted(310)
def f(y, p, radius):
    y[197], y[255], y[12:312], y in {13, 14}, (lambda: 15), 316j
    FROZEN, PROXY, SPAN, ARRAY, QUEUE, OPTIONS.limit, EXACT, Size.LARGE, SLOTTED.cached, f.tag
f.tag = 313
""")
    expected = {197, 255, 12, 13, 14, 15, *range(301, 314), 316}
    assert survey_constants("subject.py:f") - {1} == expected


def test_survey_follows_deferred_imports_and_survives_failing_ones():
    Path("lib").mkdir()
    for name, limit in {"a": 401, "b": 402, "c": 403, "d": 404, "e": 405, "g": 406}.items():
        Path(f"lib/{name}.py").write_text(f"LIMIT = {limit}")
    Path("lib/exits.py").write_text("raise SystemExit")
    Path("lib/__init__.py").write_text("")
    Path("lib/main.py").write_text("""
__lazy_modules__ = ["lib.g"]
from lib.g import LIMIT as LISTED
lazy from .a import LIMIT
lazy from . import b, exits
lazy import lib.c
lazy import lib.d
lazy import missing_module
def f(y, p, radius):
    from .e import LIMIT as local
    import another_missing_module
    missing_module, exits, LIMIT, b.LIMIT, lib.c.LIMIT, lib.d.LIMIT, LISTED
""")
    assert survey_constants("lib.main:f") >= set(range(401, 407))


def check_wrong_at_197(monkeypatch, python):
    reduce_inputs(monkeypatch)
    monkeypatch.setattr(check_run, "Design", Design)
    monkeypatch.setitem(
        check_run.DESIGN_SIZES, "function", DesignSize(octaves=6, thorough=0, repeats=1)
    )
    Path("subject.py").write_text(WRONG_AT_197)
    return certify.check("subject.py:f", p="inf", only="agreement", python=python)


def test_fault_at_small_integer_length_is_refuted(monkeypatch):
    assert check_wrong_at_197(monkeypatch, None).status == "refuted"


@pytest.mark.parametrize(
    "path", sorted(Path(worker.__file__).parent.glob("*.py")), ids=lambda path: path.name
)
def test_worker_parses_as_python_3_8(path):
    ast.parse(path.read_text("utf-8"), feature_version=(3, 8))


def find_older_python():
    """Return LP_CERTIFY_OLDER_PYTHON, or else the oldest python3.N on PATH that has NumPy."""
    if configured := os.environ.get("LP_CERTIFY_OLDER_PYTHON"):
        return configured
    for minor in range(8, sys.version_info.minor):
        if python := shutil.which(f"python3.{minor}"):
            process = subprocess.run([python, "-c", "import numpy"], capture_output=True)
            if process.returncode == 0:
                return python
    pytest.skip("no older Python with NumPy: set LP_CERTIFY_OLDER_PYTHON")


def test_worker_runs_under_older_python(monkeypatch):
    python = find_older_python()
    assert check_wrong_at_197(monkeypatch, python).status == "refuted"
    Path("right.py").write_text("def f(y, p, radius): return y.clip(-radius, radius)")
    assert certify.check("right.py:f", p="inf", python=python).status == "certified"
