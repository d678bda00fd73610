"""Subjects that misbehave, and subjects that are configured wrongly."""

import functools
import json
import os
import shlex
import signal
import subprocess
import sys
import textwrap

import numpy as np
import psutil
import pytest

from certify.conformance.selection import plan_checks
from certify.conformance.settings import Settings
from certify.conformance.subjects import protocol, timeouts
from certify.conformance.subjects.function import Function
from certify.conformance.subjects.program import Program
from certify.conformance.subjects.timeouts import TimeoutPolicy
from certify.errors import InputError
from tests.conformance.answers import make_case

ADAPTER = """
import json, os, subprocess, sys, time
for line in sys.stdin:
    request = json.loads(line)
    valid_reply = json.dumps({"id": request["id"], "x": request["y"]})
    def send_reply(**fields):
        print(json.dumps({"id": request["id"], **fields}), flush=True)
    if request["y"][0] != 2:
        print(valid_reply, flush=True)
    else:
        %s
"""
NORMAL_CASE, TRIGGER_CASE = make_case([0.5], 2), make_case([2], 2)
requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell or signals")


def make_command(action):
    return [sys.executable, "-IS", "-c", ADAPTER % action]


@pytest.fixture
def make_subject(monkeypatch, tmp_path):
    """Return a factory of subjects, which are stopped after the test."""
    monkeypatch.setattr(timeouts, "_STARTUP_SECONDS", 3)
    monkeypatch.chdir(tmp_path)
    subjects = []

    def make_subject(kind, subject, timeout=10, **options):
        arguments = (
            [plan_checks(Settings(p=2, **options), True, ()).convention] if kind is Function else []
        )
        subjects.append(kind(subject, TimeoutPolicy(timeout, 60), *arguments))
        return subjects[-1]

    yield make_subject
    for subject in subjects:
        subject.stop()


@pytest.mark.parametrize(
    ("action", "fault", "message"),
    [
        ("send_reply(error='no luck')", "exception", "no luck"),
        ("send_reply(x=[None])", "non-finite", "nan"),
        ("send_reply(x=[1, 2])", "shape", "(2,)"),
        ("send_reply(x=[{}])", "garbled", "numbers"),
        ("send_reply(y=1); os._exit(7)", "crash", "exit code 7"),
        ("send_reply(id='other', x=[1])", "garbled", "id"),
        ("print(valid_reply.replace('2.0', 'nan'), flush=True)", "garbled", "nan"),
        ("print(valid_reply.replace('2.0', '[' * 10**6), flush=True)", "garbled", "[[["),
        ("while True: os.write(1, b'x' * 2**20)", "garbled", "64 MiB"),
        ("while True: os.write(1, b'\\xff chatter\\n')", "garbled", "chatter"),
        ("time.sleep(60)", "hang", "timeout"),
    ],
)
def test_fault_is_reported_and_next_call_succeeds(make_subject, action, fault, message):
    timeout = 0.3 if fault == "hang" or message == "chatter" else 10
    program = make_subject(Program, make_command(action), timeout)
    assert program.call(NORMAL_CASE).x.tolist() == [0.5]
    result = program.call(TRIGGER_CASE)
    assert (result.fault, message in result.reason) == (fault, True)
    assert len(result.reason) < 400
    program.timeouts.timeout = 10
    assert program.call(NORMAL_CASE).x.tolist() == [0.5]


def test_stray_line_is_recorded_and_stderr_is_truncated(make_subject):
    flood = "print('first', 'e' * 10**6, end='last', file=sys.stderr, flush=True)"
    action = f"print('step 1'); {flood}; send_reply(x=[1])"
    program = make_subject(Program, make_command(action))
    result = program.call(TRIGGER_CASE)
    assert (result.x.tolist(), result.stdout) == ([1], "step 1")
    assert program.stop(grace_seconds=5) == 0
    stderr = program.stderr.pop_text()
    assert (stderr[:5], stderr[-4:], len(stderr) <= 6000) == ("first", "last", True)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ({"skip": "only l1"}, (None, None, "only l1")),
        ({"x": [], "skip": "only l1", "error": ""}, (None, None, "only l1")),
        ({"x": [1], "skip": "", "error": None}, ([1], None, "")),
        ({"x": [1], "error": "diverged"}, (None, "exception", "diverged")),
        ({"error": ""}, (None, "exception", "")),
    ],
)
def test_parse_reply_ignores_empty_fields(message, expected):
    result = protocol.parse_reply(message, TRIGGER_CASE)
    assert (
        None if result.x is None else result.x.tolist(),
        result.fault,
        result.reason,
    ) == expected


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("", "empty"),
        ("'unclosed", "split"),
        ("no-such-program-here | cat", "no shell"),
        ([sys.executable, "missing.py"], "before any request.*missing.py"),
        ([sys.executable, "-c", "import sys; print(sys.stdin.read())"], "flush stdout"),
    ],
)
def test_misconfigured_program_raises_with_advice(make_subject, monkeypatch, command, advice):
    monkeypatch.setattr(timeouts, "_STARTUP_SECONDS", 0)
    with pytest.raises(InputError, match=advice):
        make_subject(Program, command, timeout=0.5 if "flush" in advice else 10).call(NORMAL_CASE)


@requires_posix
def test_command_bypasses_shell_and_snippet_quotes_it(make_subject, tmp_path):
    arguments = [
        *make_command("send_reply(x=[len(sys.argv)])"),
        "; touch a",
        "$(touch b)",
        "'\n`touch c`",
    ]
    program = make_subject(Program, shlex.join(arguments))
    assert program.call(TRIGGER_CASE).x.tolist() == [4]
    printed = subprocess.check_output(["sh", "-c", program.format_snippet([TRIGGER_CASE])])
    assert json.loads(printed)["x"] == [4]
    assert list(tmp_path.iterdir()) == []


@requires_posix
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_descendants_exit_with_checker(tmp_path, ending):
    sleeper = "[sys.executable, '-IS', '-c', 'import time; time.sleep(60)']"
    action = (
        f"subprocess.Popen({sleeper}); subprocess.Popen({sleeper}, start_new_session=True); "
        "send_reply(x=[1]); time.sleep(60)"
    )
    script = f"""
        from certify.conformance.subjects.process.child import Child, StderrBuffer, read_line
        import time
        child = Child({make_command(action)!r}, StderrBuffer(), read_line)
        child.send(b'{{"id": "1", "y": [2]}}\\n')
        print(child.receive(time.monotonic() + 30), flush=True)
        time.sleep(60)
    """
    command = [sys.executable, "-c", textwrap.dedent(script)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as checker:
        checker.stdout.readline()
        descendants = psutil.Process(checker.pid).children(recursive=True)
        checker.send_signal(getattr(signal, ending))
    assert len(descendants) == 4
    for _ in range(100):
        if not (alive := [process for process in descendants if is_running(process)]):
            break
        psutil.wait_procs(alive, 0.1)
    assert alive == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to an ancestor")
def test_detached_child_is_killed_when_subject_crashes(make_subject):
    sleeper = "[sys.executable, '-IS', '-c', 'import time; time.sleep(60)']"
    action = f"send_reply(x=[subprocess.Popen({sleeper}, start_new_session=True).pid]); os.abort()"
    program = make_subject(Program, make_command(action))
    pid = int(program.call(TRIGGER_CASE).x[0])
    assert "signal 6" in program.call(NORMAL_CASE).reason
    assert not psutil.pid_exists(pid) or not is_running(psutil.Process(pid))


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_function_faults_become_call_results(make_subject):
    def misbehave(y, p, radius):
        match y[0]:
            case 1:
                sys.exit("enough")
            case 2:
                raise NotImplementedError("only l1")
            case 3:
                return y, "info"
            case 4:
                return None
            case 5:
                print("iteration", sys.stdin.read())
                os.write(1, b"from C\n")
                y *= 2
            case 6:
                os._exit(9)
        return y

    function = make_subject(Function, misbehave)
    exits, skips, pair, nothing, noisy, dies, normal = (
        function.call(make_case([n], 2)) for n in range(1, 8)
    )
    assert (exits.fault, exits.reason[:18]) == ("exception", "SystemExit: enough")
    assert skips.is_skipped
    assert (pair.fault, pair.reason[:5], nothing.fault) == ("shape", "tuple", "shape")
    assert (noisy.stdout, noisy.overwrote_input, noisy.x.tolist()) == ("iteration", True, [10])
    assert dies.fault == "crash"
    assert (normal.x.tolist(), normal.stdout, normal.overwrote_input) == ([7], "", False)
    assert "from C" in function.stderr.pop_text()


def test_arguments_follow_convention(make_subject):
    def report_arguments(factor, y, *, size):
        return [factor * size, isinstance(y, list), isinstance(size, int)]

    function = make_subject(
        Function, functools.partial(report_arguments, 10), args="size=radius,y", array="list"
    )
    assert function.call(make_case([1, 2, 3], 0, 2)).x.tolist() == [20, 1, 1]


def test_snippet_runs_for_file_name_with_special_characters(
    make_subject, tmp_path, capsys, monkeypatch
):
    directory = tmp_path / "it's #1"
    directory.mkdir()
    (directory / "my-ball.py").write_text("def f(y, r): return y[-2:] * r + y.itemsize + y.size")
    function = make_subject(Function, f"{directory / 'my-ball.py'}:f", args="y,radius")
    monkeypatch.setattr(sys, "path", list(sys.path))
    exec(function.format_snippet([make_case([1] * 99 + [2], 2, 3, dtype="float32")]), {})
    assert capsys.readouterr().out == f"{np.array([107.0, 110.0])}\n"


@pytest.mark.parametrize(
    ("subject", "options", "advice"),
    [
        ("ball", {}, "MODULE:FUNCTION"),
        ("os; import x:f", {}, "MODULE:FUNCTION"),
        ("absent.py:f", {}, "no file"),
        ("absent:f", {}, "No module named 'absent'"),
        ("ball:project", {}, "defines two, swapped"),
        ("ball.py:two", {}, r"takes \(y, radius\).*--args y,radius"),
        ("ball:swapped", {}, "default order"),
        ("ball:two", {"args": "y,r"}, "--args lists"),
        ("ball:two", {"array": "tensor"}, "--array must be"),
    ],
)
def test_misconfigured_function_raises_with_advice(
    make_subject, tmp_path, subject, options, advice
):
    (tmp_path / "ball.py").write_text("def two(y, radius): ...\ndef swapped(y, radius, p): ...")
    with pytest.raises(InputError, match=advice):
        make_subject(Function, subject, **options).start()
