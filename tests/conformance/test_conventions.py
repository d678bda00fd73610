"""The ways in which real libraries are called, and mistakes in the calling convention."""

import json
import math
import shutil
import subprocess
import sys
import sysconfig
import venv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import certify
from certify.cli import main
from certify.conformance.selection import plan_checks
from certify.conformance.settings import Settings
from certify.conformance.subjects import protocol
from certify.conformance.subjects.function import Function
from certify.conformance.subjects.observations import Observations
from certify.conformance.subjects.timeouts import TimeoutPolicy
from certify.errors import InputError
from tests.conformance.thinned import reduce_inputs

INF = math.inf


@pytest.fixture(autouse=True)
def use_few_cases(monkeypatch, tmp_path):
    reduce_inputs(monkeypatch)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def start_function():
    """Return a factory that starts a function, and returns it with its first spec."""
    started = []

    def start_function(subject, **options):
        settings = Settings(**options)
        specs, convention, _ = plan_checks(settings, True, ())
        started.append(Function(subject, TimeoutPolicy(20, 60), convention, settings.python))
        started[-1].start()
        return started[-1], specs[0]

    yield start_function
    for subject in started:
        subject.stop()


def project_rows(x, eps, *, min_norm=1e-300):
    norms = np.linalg.norm(x.reshape(len(x), -1), axis=1)
    return (x.T * np.minimum(1, eps / np.maximum(norms, min_norm))).T


def project_images(x, eps):
    norms = np.sqrt((x * x).sum(axis=(1, 2, 3), keepdims=True))
    return x * np.minimum(1, eps / np.maximum(norms, 1e-300))


def import_missing_module(y, radius):
    import no_such_module

    return no_such_module.project(y)


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (project_rows, "pass --batch-only$"),
        (project_images, "pass --batch-only --vector-axes 3$"),
        (import_missing_module, "No module named 'no_such_module'"),
        (lambda y, radius: None, "NoneType.*one array"),
        (lambda y, radius: (y, {"steps": 1}), "tuple.*one array"),
        (lambda y, radius: y.abs(), "no attribute 'abs'.*--array"),
    ],
)
def test_wrong_calling_convention_raises_with_advice(function, advice):
    with pytest.raises(InputError, match=advice):
        certify.check(function, args="y,radius", p=2)


def test_program_failing_on_every_request_raises():
    command = [sys.executable, "-IS", "-c", "import sys\nfor line in sys.stdin: import absent"]
    with pytest.raises(InputError, match="No module named 'absent'"):
        certify.check(command=command, p=2)


def test_function_raising_outside_ball_is_refuted():
    def require_interior_point(y, radius):
        assert np.abs(y).sum(axis=-1).max() <= radius
        return y

    assert certify.check(require_interior_point, args="y,radius", p=1).status == "refuted"


def test_load_failure_archives_previous_report():
    Path("ball.py").write_text("def f(y, p, radius): return y.clip(-radius, radius)")
    assert main(["check", "ball.py:f", "--p", "inf", "--out", "out"]) == 0
    Path("ball.py").write_text("import absent")
    assert main(["check", "ball.py:f", "--p", "inf", "--out", "out"]) == 2
    assert [path.name for path in Path("out").iterdir()] == ["previous"]


def test_image_function_with_radii_is_certified():
    def project(x, *, eps, min_norm):
        assert (x.ndim, eps.shape) == (4, x.shape[:1])
        return project_rows(x, eps, min_norm=min_norm)

    options = {"args": "y,eps=radii", "with_": {"min_norm": 1e-300}, "vector_axes": 3}
    certificate = certify.check(project, p=2, batch_only=True, **options)
    assert certificate.status == "certified"
    assert {"--batch-only", "min_norm=1e-300"} < set(certificate.command)


def test_with_option_parses_literals():
    Path("ball.py").write_text(
        "def f(y, radius, **given):\n"
        "    assert given == dict(a=False, b=(1, 2), c=float('inf'), d='fast', e='1'), given\n"
        "    return y.clip(-radius, radius)"
    )
    constants = [f"--with={text}" for text in ("a=false", "b=1,2", "c=inf", "d=fast", "e='1'")]
    assert main(["check", "ball.py:f", "--args", "y,radius", "--p", "inf", *constants]) == 0
    repeat = certify.load("reports/latest").command
    assert main(list(repeat[1:])) == 0


def test_other_interpreter_needs_only_numpy(start_function, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create("bare")
    packages = Path(sysconfig.get_path("purelib", vars={"base": Path("bare").resolve()}))
    for directory in Path(np.__file__).parent.parent.glob("numpy*"):
        (packages / directory.name).symlink_to(directory)
    Path("ball.py").write_text("import sys\ndef f(y, p, radius): return y + ('bare' in sys.prefix)")
    function, spec = start_function("ball.py:f", p=2, python=shutil.which("bare/bin/python"))
    assert function.call(spec.generator.build_case([1, 2])).x.tolist() == [2, 3]
    shutil.rmtree(packages)
    with pytest.raises(InputError, match="No module named 'numpy'"):
        start_function("ball.py:f", p=2, python="bare/bin/python")


def test_undefined_annotations_are_not_evaluated(start_function):
    future = "" if sys.version_info >= (3, 14) else "from __future__ import annotations\n"
    Path("ball.py").write_text(f"{future}def f(y: Absent, p, radius) -> Absent: return y")
    function, spec = start_function("ball.py:f", p=2)
    assert function.call(spec.generator.build_case([1])).x.tolist() == [1]


@pytest.mark.parametrize(
    "dtype",
    ["float16", pytest.param("bfloat16", marks=pytest.mark.tensors), "complex64", "complex128"],
)
def test_dtype_round_trips_and_snippet_runs(start_function, dtype, capsys):
    if dtype == "bfloat16":
        pytest.importorskip("ml_dtypes")
    Path(f"{dtype}.py").write_text(
        f"def f(y, p, radius):\n    assert y.dtype == {dtype!r} and y.flags.f_contiguous\n"
        "    return y + y"
    )
    function, spec = start_function(f"{dtype}.py:f", p=2, dtype=dtype, batched=True)
    case = replace(spec.generator.build_case([[5, -2.5], [0, 1]]), layout="F")
    result = function.call(case)
    assert (result.dtype, result.x.round(9).tolist()) == (dtype, [[10, -5], [0, 2]])
    subprocess.run([sys.executable, "-c", function.format_snippet([case])], check=True)


def test_constants_and_line_coverage_span_package(start_function):
    Path("lib").mkdir()
    Path("lib/__init__.py").write_text(
        "from . import inner\ndef f(y, p, radius):\n    return inner.Solver(steps=77).solve(y)"
    )
    Path("lib/inner.py").write_text(
        "import numpy as np\n"
        "CHUNK, UNUSED = 1 << 12, 55\n"
        "class Solver:\n"
        "    def __init__(self, steps, tiny=1e-12): pass\n"
        "    def solve(self, y):\n"
        "        if len(y) > CHUNK:\n"
        "            return -y\n"
        "        if len(y) > 2:\n"
        "            return np.sort(y)\n"
        "        return y\n"
    )
    function, spec = start_function("lib:f", p=2)
    assert sorted(function.observations.constants) == [1e-12, 2, 77, 4096]
    function.call(spec.generator.build_case([1]))
    assert function.observations.lines_not_run == {"lib/inner.py": [7, 9]}
    function.stop()
    function.call(spec.generator.build_case([1, 2, 3]))
    assert function.observations.lines_not_run == {"lib/inner.py": [7]}


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ({"p": INF}, {"protocol": 1, "p": "inf", "radius": 1}),
        ({"p": 1, "prox": True}, {"protocol": 2, "set": {"kind": "ball", "p": 1}, "step": 1}),
        (
            {"set": "ball:center=2", "p": 2},
            {"protocol": 2, "set": {"kind": "ball", "p": 2, "radius": 1, "center": [2, 2]}},
        ),
        (
            {"set": "box:upper=inf"},
            {"protocol": 2, "set": {"kind": "box", "lower": -1, "upper": "inf"}},
        ),
    ],
)
def test_only_plain_ball_uses_protocol_1(options, fields):
    (spec,) = plan_checks(Settings(**options), False, ()).specs
    line = protocol.encode_request(spec.generator.build_case([0.1, -3e300]), "7")
    assert json.loads(line) == {"id": "7", "dtype": "float64", "y": [0.1, -3e300], **fields}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set": "cube"}, "set must be"),
        ({"set": "orthant", "p": 1}, "no p to choose"),
        ({"set": "orthant", "prox": True}, "--prox is for a ball"),
        ({"prox": True, "p": 0.5}, "at least 1"),
        ({"prox": True, "args": "y,p,radius"}, r"\(p, step"),
        ({"set": "box", "dtype": "complex64"}, "complex"),
        ({"scale": "1e3:1"}, "MIN:MAX"),
        ({"scale": 5}, "MIN:MAX"),
        ({"atol": -1}, "atol"),
        ({"gradient": True}, "--array torch"),
        ({"batched": True, "batch_only": True}, "single vectors"),
        ({"with_": {"a b": 1}}, "--with"),
        ({"with_": {"r": 1}, "args": "y,p,r=radius"}, "both"),
        ({"python": "no-such-python"}, "--python"),
    ],
)
def test_incompatible_options_are_rejected(options, message):
    with pytest.raises(InputError, match=message):
        certify.check("numpy:clip", **options)


def test_slow_unjitted_subject_warns_once(caplog):
    observed = Observations()
    for unjitted, seconds, hints in [(False, 99, 0), (True, 15, 0), (True, 15, 1), (True, 15, 1)]:
        observed.record_reply({"lines": [], "unwatched": False, "unjitted": unjitted}, seconds)
        assert caplog.text.count("jax.jit(function)") == hints


def test_wrong_capped_simplex_is_refuted_without_usage_error():
    options = {"set": "simplex", "args": "y,total,cap", "only": "agreement"}
    assert certify.check(lambda y, total, cap: y * 0 + y.mean(), **options).status == "refuted"
