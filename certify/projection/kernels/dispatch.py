"""Selects the kernel for p and runs it over a batch, on one thread or several."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from certify.arguments import NumericArray
from certify.projection.inputs import is_nonnegative_scalar
from certify.projection.kernels.chunking import CHUNK_SIZE, ChunkMapper, map_chunks
from certify.projection.kernels.shared.constants import EUCLIDEAN_P
from certify.projection.kernels.solver_info import allocate_solver_info

Kernel = Callable[..., bool]

NO_SOLVER_INFO = allocate_solver_info(0)

_FLOAT_DTYPES = (np.dtype(np.float64), np.dtype(np.float32))
_NUMBER_TYPES = (float, int)
_SOLVER_NAMES = {
    0.0: "closed_form.l0",
    1.0: "l1",
    2.0: "closed_form.l2",
    math.inf: "closed_form.linf",
}
_BATCH_NDIM = 2
# Tuned for speed.
_ENTRIES_PER_THREAD = 1 << 15
_TASKS_PER_THREAD = 4


@cache
def _import_solver(name: str) -> ModuleType:
    """Import the solver module `name` on first use, so that a call loads only what it needs."""
    return import_module(f"certify.projection.kernels.{name}")


def _get_solver_name(p: float) -> str:
    """Return the module that projects onto the l_p ball, relative to this package."""
    if 0 < p < 1:
        return "nonconvex"
    return _SOLVER_NAMES.get(p, "smooth")


@lru_cache(64, typed=True)
def _get_vector_kernel(p: float) -> tuple[Kernel, float, float] | None:
    """Return (kernel for one vector, length that it must stay below, p), or None unless p > 0."""
    if not (is_nonnegative_scalar(p) and p > 0):
        return None
    module = _import_solver(_get_solver_name(p))
    return module.project_vector, module.MIN_LONG_LENGTH, float(p)


def try_fast_path(y: Any, p: Any, radius: Any) -> NumericArray | None:
    """Project without validation if the arguments need no conversion.

    Args:
        y: Accepted if it is a 1-D or 2-D ndarray of float32 or float64.
        p: Accepted if it is a positive float or int.
        radius: Accepted if it is a non-negative scalar.

    Returns:
        The projection, or None if the caller must take the general path, which also reports errors.
    """
    if not (
        type(y) is np.ndarray
        and y.dtype in _FLOAT_DTYPES
        and (radius >= 0.0 if type(radius) is float else is_nonnegative_scalar(radius))
        and isinstance(p, _NUMBER_TYPES)
        and (selection := _get_vector_kernel(p))
    ):
        return None
    kernel, length_limit, p = selection
    if y.ndim == 1 and len(y) < length_limit:
        x = np.empty(len(y), y.dtype)
        return x if kernel(np.ascontiguousarray(y), p, float(radius), x) else None
    if y.ndim != _BATCH_NDIM:
        return None
    radii = np.empty(len(y))
    radii.fill(radius)
    return project_rows(np.ascontiguousarray(y), p, radii, NO_SOLVER_INFO, 1)


def project_rows(
    y: NumericArray,
    p: float,
    radii: NumericArray,
    solver_info: NumericArray,
    workers: int,
    weights: NumericArray | None = None,
    name: str | None = None,
) -> NumericArray | None:
    """Project each row of the contiguous float array `y` onto its l_p ball.

    Args:
        y: The input vectors, one in each row.
        p: The exponent of the norm.
        radii: The radius for each row.
        solver_info: Output: one row of named columns for each vector, or no rows to skip them.
        workers: The maximum number of threads.
        weights: One positive finite number for each column, for p ≥ 1. The ball is then
            ‖weights·x‖_p ≤ radius, and λ solves |y| = |x| + λ·weights^p·|x|^(p-1).
        name: A solver module to use instead of the one for `p`, such as "l1.simplex".

    Returns:
        The projections, or None if an entry is not finite.
    """
    name = name or _get_solver_name(p)
    if weights is not None:
        weights = np.ascontiguousarray(weights, np.float64).reshape(y.shape[1])
        weights.setflags(write=False)
        kernel = _import_solver("smooth" if p == EUCLIDEAN_P else name).project_rows
        return _run_kernel(kernel, y, p, radii, solver_info, workers, weights)
    module = _import_solver(name)
    if y.shape[1] < module.MIN_LONG_LENGTH:
        return _run_kernel(module.project_rows, y, p, radii, solver_info, workers)
    if workers == 1 or y.shape[1] < 2 * CHUNK_SIZE or len(y) >= workers * _TASKS_PER_THREAD:
        kernel = partial(_project_long_rows, module, partial(map_chunks, map))
        return _run_kernel(kernel, y, p, radii, solver_info, workers)
    with ThreadPoolExecutor(workers) as pool:
        return _run_kernel(
            partial(_project_long_rows, module, partial(map_chunks, pool.map)),
            y,
            p,
            radii,
            solver_info,
            1,
        )


def _project_long_rows(
    module: ModuleType,
    chunk_mapper: ChunkMapper,
    y: NumericArray,
    p: float,
    radii: NumericArray,
    x: NumericArray,
    solver_info: NumericArray,
    _: None,
) -> bool:
    """Project each row by `module.project_long`, or else `project_rows`; False if not finite."""
    for row in range(len(y)):
        rows = slice(row, row + 1)
        if not (
            module.project_long(
                y[row], p, float(radii[row]), x[row], solver_info[rows], chunk_mapper
            )
            or module.project_rows(y[rows], p, radii[rows], x[rows], solver_info[rows], None)
        ):
            return False
    return True


def _run_kernel(
    kernel: Kernel,
    y: NumericArray,
    p: float,
    radii: NumericArray,
    solver_info: NumericArray,
    workers: int,
    weights: NumericArray | None = None,
) -> NumericArray | None:
    """Run `kernel` on the rows of `y` on up to `workers` threads; return x, or None if it fails."""
    x = np.empty(y.shape, y.dtype)
    y = y.view()
    y.setflags(write=False)  # One compiled version then serves any input.
    if workers != 1:
        workers = min(workers, len(y), y.size // _ENTRIES_PER_THREAD)
    if workers <= 1:
        return x if kernel(y, p, radii, x, solver_info, weights) else None

    rows_per_task = math.ceil(len(y) / (workers * _TASKS_PER_THREAD))

    def project_task(start: int) -> bool:
        """Run `kernel` on `rows_per_task` rows from index `start`; return whether it succeeded."""
        rows = slice(start, start + rows_per_task)
        return kernel(y[rows], p, radii[rows], x[rows], solver_info[rows], weights)

    with ThreadPoolExecutor(workers) as pool:
        return x if all(pool.map(project_task, range(0, len(y), rows_per_task))) else None
