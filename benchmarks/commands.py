"""Each command as a user runs it: start-up included, by the wall clock, on all cores."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.table import Row, format_number, make_limit_row

_SUBJECT_SOURCE = """
import numpy as np

def project(y, p, radius):
    norm = np.linalg.norm(y)
    return y if norm <= radius else y * (radius / norm)
"""
_TIME_LIMITS = {
    "--help": 0.3,
    "run --profile quick": 30,
    "check subject.py:project --p 2 --out checked": 10,
    "check certify:project --p 1.7 --level extreme --out checked": 10,
    "claims": None,
    "diff reports/latest reports/latest": None,
    "vectors export vectors": None,
    "risk --p 1.5 --d 1e15 --sigma 1e-5": None,
    "risk --p 1.5 --d 1000 --sigma 0.1": None,
}
# A command with a placeholder for a size, and its usual size. It also runs at ten times that.
_SCALING_COMMANDS = {
    "risk --p 1.5 --d 1000 --sigma 0.1 --draws {}": 3 * 10**4,
    "risk --p 1.5 --d {} --sigma 0.01 --draws 1000": 3 * 10**4,
    "project {}.csv --p 1.5": 2 * 10**5,
    "project {}.npy --p 1.5": 2 * 10**5,
    "project {}.csv --p 1.5 --digits 50": 300,
}


def benchmark_commands() -> Iterator[Row]:
    """Time each command, and measure how time and memory grow with the size of the input."""
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        _write_inputs(directory)
        # An untimed run fills numba's compilation cache.
        _measure_command("run --profile quick", directory)
        for command, limit in _TIME_LIMITS.items():
            seconds, _ = _measure_command(command, directory)
            yield make_limit_row(f"`certify {command}`", {"": seconds}, limit, "s")
        for command, size in _SCALING_COMMANDS.items():
            costs = [_measure_command(command.format(n), directory) for n in (size, 10 * size)]
            measured = "; then ".join(
                f"{format_number(elapsed)} s, {format_number(megabytes)} MB"
                for elapsed, megabytes in costs
            )
            yield Row(f"`certify {command.format('N')}`; N = {size:,}, then 10 N", measured)


def _write_inputs(directory: Path) -> None:
    """Write the subject and the data files that the commands read into `directory`."""
    (directory / "subject.py").write_text(_SUBJECT_SOURCE)
    for count in (300, 3000, 2 * 10**5, 2 * 10**6):
        vectors = np.random.default_rng(0).standard_normal((count // 100, 100))
        np.savetxt(directory / f"{count}.csv", vectors, delimiter=",")
        np.save(directory / f"{count}.npy", vectors)


def _measure_command(command: str, directory: Path) -> tuple[float, float]:
    """Run `certify COMMAND` in `directory`.

    Returns:
        The wall-clock seconds, and the peak resident megabytes of its main process.

    Raises:
        CalledProcessError: The command failed.
    """
    start = time.perf_counter()
    peak = 0
    arguments = [sys.executable, "-m", "certify", *command.split()]
    devnull = subprocess.DEVNULL
    with psutil.Popen(arguments, cwd=directory, stdout=devnull, stderr=devnull) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return time.perf_counter() - start, peak / 1e6
