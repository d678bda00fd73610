"""The projector at each shape: against copying y, and against another checkout."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from benchmarks.table import Row, format_number
from benchmarks.timing import Array, compute_norms, format_shape, time_calls

# A checkout runs in a process of its own, since both have a package of the same name.
_SERVER_SOURCE = """
import pickle, sys, time, timeit
import certify
while sys.stdin.buffer.peek(1):
    if request := pickle.load(sys.stdin.buffer):
        y, p, radius = request
        y = y.astype(float)
    call = lambda: certify.project(y, p, radius)
    call()
    count = 1 + 10**5 // (y.size + 500)
    print(timeit.timeit(call, number=count, timer=time.process_time) / count, flush=True)
"""
_SHAPES = (10,), (10**5, 10), (10**4, 100), (10**4,), (10**6,), (10**7,)
_ROUNDS = 4
_LARGE_ROUNDS = 2  # For inputs of over _LARGE_SIZE entries.
_LARGE_SIZE = 10**6

Request = tuple[Array, float, Array]  # y, p and the radii.


@contextmanager
def _start_timing_server(root: Path) -> Iterator[Callable[[Request | None], float]]:
    """Yield a function that times `project` of the checkout `root`; None repeats the last input."""
    environment = os.environ | {"PYTHONPATH": f"{root}{os.pathsep}{root / 'reference'}"}
    command = [sys.executable, "-c", _SERVER_SOURCE]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=root, env=environment, stdin=pipe, stdout=pipe) as server:

        def time_projection(arguments: Request | None) -> float:
            """Send `arguments` to the server, and return its seconds for one projection."""
            assert server.stdin
            assert server.stdout
            pickle.dump(arguments, server.stdin)
            server.stdin.flush()
            return float(server.stdout.readline())

        yield time_projection


def benchmark_shapes(other_checkout: Path | None) -> Iterator[Row]:
    """Time Gaussian y of each shape at radius 0.1·‖y‖_p, also in `other_checkout` if given."""
    roots = [Path(__file__).parent.parent]
    if other_checkout:
        roots.append(other_checkout)
    with ExitStack() as stack:
        timers = [stack.enter_context(_start_timing_server(root)) for root in roots]
        for shape in _SHAPES:
            y = np.random.default_rng(2027).standard_normal(shape)
            for p in (0.5, 1, 1.5, 2, 3):
                rounds = _LARGE_ROUNDS if y.size > _LARGE_SIZE else _ROUNDS
                requests = [(y, p, 0.1 * compute_norms(y, p)), *[None] * (rounds - 1)]
                our_seconds, *other_seconds = np.min(
                    [[timer(request) for timer in timers] for request in requests], axis=0
                )
                parts = [f"{format_number(our_seconds / y.size * 1e9)} ns an entry"]
                if y.size >= _LARGE_SIZE:
                    (copy_seconds,) = time_calls(y.copy, rounds=3)
                    parts.append(f"{format_number(our_seconds / copy_seconds)} copies")
                for seconds in other_seconds:
                    speedup = format_number(seconds / our_seconds)
                    parts.append(f"{speedup} times as fast as the other checkout")
                yield Row(f"p = {p}; {format_shape(shape)}", "; ".join(parts))
