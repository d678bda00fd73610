"""Threads, memory and the first call."""

import math
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

import numpy as np

import certify
from benchmarks.table import Row, format_number, make_limit_row
from benchmarks.timing import compute_norms, format_shape, time_calls
from certify.projection.kernels.chunking import map_chunks

_MIN_SPEEDUP = 1.6
_FIRST_CALL_SOURCE = """
import time
import numpy as np
y = np.random.default_rng(0).standard_normal({d})
radius = {fraction} * np.linalg.norm(y, {p}) if {p} else 1
start = time.perf_counter()
import certify
certify.project(y, {p}, radius)
print(time.perf_counter() - start)
"""


def benchmark_workers() -> Iterator[Row]:
    """Compare two threads with one, by the wall clock."""
    y = np.random.default_rng(0).standard_normal(10**7)
    for p, shape in ((1.5, (10**4, 1000)), *product((1, 1.5, 2, 3), [y.shape])):
        arguments = y.reshape(shape), p, 0.1 * compute_norms(y.reshape(shape), p)
        calls = [partial(certify.project, *arguments, workers=n) for n in (1, 2)]
        serial_seconds, parallel_seconds = time_calls(*calls, clock=time.perf_counter)
        speedup = serial_seconds / parallel_seconds
        case = f"Two workers; p = {p}; {format_shape(shape)}"
        yield Row(
            case,
            f"{format_number(speedup)} times as fast",
            f"≥ {_MIN_SPEEDUP}",
            speedup >= _MIN_SPEEDUP,
        )

    def copy_chunks(threads: int) -> None:
        """Copy y chunk by chunk on this many `threads`."""
        with ThreadPoolExecutor(threads) as pool:
            map_chunks(pool.map, np.copyto, np.empty_like(y), y)

    serial_seconds, parallel_seconds = time_calls(
        partial(copy_chunks, 1), partial(copy_chunks, 2), clock=time.perf_counter
    )
    yield Row(
        "Two threads that only copy y; d = 1e7",
        f"{format_number(serial_seconds / parallel_seconds)} times as fast",
    )


def benchmark_memory() -> Iterator[Row]:
    """Measure the peak allocation of one call, which NumPy and numba report to tracemalloc."""
    y = np.random.default_rng(0).standard_normal(2 * 10**7)
    ratios = {}
    for p in (0, 0.5, 1, 1.01, 1.5, 2, 1e7, math.inf):
        sample = y[: 10**6]
        radius = 0.1 * compute_norms(sample, p) * 20 ** (1 / p) if p else 10**6
        certify.project(sample, p)
        tracemalloc.start()
        certify.project(y, p, radius)
        _, peak_bytes = tracemalloc.get_traced_memory()
        ratios[f"p = {p:g}"] = peak_bytes / y.nbytes
        tracemalloc.stop()
    yield make_limit_row(
        "Memory at d = 2e7, output included; 8 values of p", ratios, 3, "times the input"
    )


def benchmark_startup() -> Iterator[Row]:
    """Time an import and one projection in a new process, with an empty cache and a full one."""
    cold_cache_seconds = {}
    warm_cache_seconds = {}
    cases = {f"p = {p}": (p, 10, 0.1) for p in (0.5, 1, 1.5, 2)}
    cases |= {"p = 1.5, d = 1e6": (1.5, 10**6, 0.1), "p = 1.5, on the sphere": (1.5, 10, 1)}
    for label, (p, d, fraction) in cases.items():
        command = [sys.executable, "-c", _FIRST_CALL_SOURCE.format(p=p, d=d, fraction=fraction)]
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            times = [float(subprocess.check_output(command, env=environment)) for _ in range(2)]
        cold_cache_seconds[label], warm_cache_seconds[label] = times
    yield make_limit_row("First call, compiling", cold_cache_seconds, 10, "s")
    yield make_limit_row("First call, from the cache", warm_cache_seconds, 1, "s")
