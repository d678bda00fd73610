"""Inputs, and timing side by side."""

import math
import time
from collections.abc import Callable
from timeit import Timer

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]

RADIUS_FRACTIONS = 0.001, 0.1, 0.5, 0.99  # As fractions of the norm.
_MIN_TIMED_SECONDS = 0.002  # A shorter call is repeated, so that the clock resolves it.
_SPARSE_OFFSET = 3  # The index of the non-zero entry in each ten of a sparse input.
_MAX_PLAIN_LENGTH = 100  # A longer axis is written with an exponent if it is a round number.


def make_inputs(*shape: int) -> dict[str, Array]:
    """Return seeded arrays of this `shape`, by the name of their distribution or layout."""
    rng = np.random.default_rng(2027)
    return {
        "Gaussian": rng.standard_normal(shape),
        "heavy-tailed": rng.standard_cauchy(shape),
        "sparse": rng.standard_normal(shape) * (np.arange(shape[-1]) % 10 == _SPARSE_OFFSET),
        "sorted": np.sort(rng.standard_normal(shape)),
        "float32": rng.standard_normal(shape, dtype=np.float32),
        "strided": rng.standard_normal((*shape, 2))[..., 0],
    }


def compute_norms(y: Array, p: float) -> Array:
    """Return ‖y‖_p along the last axis, with no overflow at large `p`."""
    magnitudes = np.abs(y, dtype=np.float64)
    largest = magnitudes.max(axis=-1)
    norms: Array = largest * np.linalg.norm(magnitudes / largest[..., None], p, axis=-1)
    return norms


def format_shape(shape: tuple[int, ...]) -> str:
    """Return `shape` as the tables write it, such as "1e5 × 10" or "d = 1e6"."""
    text = " × ".join(
        f"{n:.0e}".replace("+0", "") if n > _MAX_PLAIN_LENGTH and n % 100 == 0 else str(n)
        for n in shape
    )
    return f"d = {text}" if len(shape) == 1 else text


def run_power_pass(y: Array) -> Array:
    """Return |y|^1.37, whose time is the tables' unit of cost: a "pass"."""
    powers: Array = np.power(np.abs(y), 1.37)
    return powers


def time_calls(
    *calls: Callable[[], object],
    rounds: int = 5,
    clock: Callable[[], float] = time.process_time,
    warm_up: bool = False,
) -> list[float]:
    """Time each of `calls`, interleaved so that all run under the same machine load.

    Args:
        *calls: The functions to time.
        rounds: The number of timings of each call.
        clock: The timer to read; by default CPU time.
        warm_up: Whether each timing starts with an untimed call, which absorbs the cost of the heap
            that the previous one left.

    Returns:
        The minimum seconds for one call of each.
    """
    timers = [Timer(call, call if warm_up else "pass", clock) for call in calls]
    for call in calls:
        call()  # Compiles, and warms the caches.
    repeats = [math.ceil(_MIN_TIMED_SECONDS / Timer(call).timeit(1)) for call in calls]
    times = [
        [timer.timeit(count) / count for timer, count in zip(timers, repeats, strict=True)]
        for _ in range(rounds)
    ]
    return [min(column) for column in zip(*times, strict=True)]
