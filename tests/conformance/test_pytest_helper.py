import json
import math
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from certify.conformance.pytest_helper import projector_tests
from tests.conformance.thinned import reduce_inputs


def run_generated_tests(monkeypatch, function, **options):
    reduce_inputs(monkeypatch)
    test = projector_tests(function, p=math.inf, only="agreement", **options)
    results, request = {}, SimpleNamespace(config=None)
    for case in test.pytestmark[0].args[1]:
        try:
            results[case.id] = test(*case.values, request) or "passed"
        except pytest.xfail.Exception:
            results[case.id] = "xfailed"
        except pytest.fail.Exception as failure:
            results[case.id] = failure.msg
    return results


def test_each_check_becomes_test_with_failure_message(monkeypatch):
    results = run_generated_tests(monkeypatch, lambda y, p, radius: np.minimum(abs(y), radius))
    assert "gets signs wrong" in results.pop("standard-pinf-agreement")
    assert results == {
        "standard-pinf-valid-answer": "passed",
        "extreme-pinf-agreement": "xfailed",
        "extreme-pinf-valid-answer": "passed",
    }


def test_expected_failures_xfail_and_stale_entries_fail(monkeypatch):
    known = [{"claim": claim, "reason": "known"} for claim in ("agreement", "valid-answer")]
    results = run_generated_tests(
        monkeypatch, lambda y, p, r: 0.999 * y.clip(-r, r), expected_failures=known
    )
    assert results["standard-pinf-agreement"] == "xfailed"
    assert results["no-stale-expected-failures"].startswith("Stale expected failure (claim = valid")


def test_generated_test_is_collected_and_check_runs_once_under_xdist(tmp_path):
    (tmp_path / "pytest.ini").write_text(
        f"[pytest]\ncollect_imported_tests = false\npythonpath = '{Path(__file__).parents[2]}'\n"
    )
    (tmp_path / "ball.py").write_text(
        "open('starts', 'a').write('.')\ndef f(y, p, radius): return y.clip(-radius, radius)"
    )
    (tmp_path / "test_ball.py").write_text(
        "import pytest\nfrom certify import projector_tests\n"
        "from tests.conformance.thinned import reduce_inputs\nreduce_inputs(pytest.MonkeyPatch())\n"
        "test_f = projector_tests('ball.py:f', p='inf', only='agreement', max_dimension=3, out='o')"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-n", "2"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "4 passed" in run.stdout
    assert (tmp_path / "starts").read_text() == "."
    assert not list(tmp_path.glob("o/**/previous"))


def test_tests_sharing_out_write_separate_reports(tmp_path):
    (tmp_path / "pytest.ini").write_text(f"[pytest]\npythonpath = '{Path(__file__).parents[2]}'\n")
    (tmp_path / "ball.py").write_text("f = g = h = lambda y, p, radius: y.clip(-radius, radius)")
    header = (
        "import pytest\nfrom certify import projector_tests\n"
        "from tests.conformance.thinned import reduce_inputs\nreduce_inputs(pytest.MonkeyPatch())\n"
    )
    line = "{} = projector_tests('ball.py:{}', p='inf', only='agreement', out='o')\n".format
    modules = {"a": line("test_x", "f") + line("test_y", "g"), "b": line("test_x", "h")}
    for directory, source in modules.items():
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "test_ball.py").write_text(header + source)
    command = [sys.executable, "-m", "pytest", "-q", "--import-mode=importlib"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    paths = tmp_path.glob("o/test_ball.test_?-*/certificate.json")
    subjects = sorted(json.loads(path.read_bytes())["subject"] for path in paths)
    assert subjects == ["ball.py:f", "ball.py:g", "ball.py:h"]
