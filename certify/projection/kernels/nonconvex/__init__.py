"""The kernel for 0 < p < 1. docs/nonconvex.md has the proofs, and defines the terms.

A long vector is first reduced to the entries that can be kept. An ordinary vector is then solved
by `ordinary`, and any that it leaves undecided by `safeguarded`.
"""

import math
from functools import partial

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.chunking import ChunkMapper
from certify.projection.kernels.nonconvex import ordinary, safeguarded
from certify.projection.kernels.nonconvex.fit import fit_large_root
from certify.projection.kernels.solver_info import allocate_solver_info
from certify.simd.compiling import kernel
from certify.simd.elementary import where

# Tuned for speed. A prime stride avoids most periods in the data.
MIN_LONG_LENGTH = 1 << 14
_SAMPLE_STRIDE = 61
_MAX_SELECTED = 0.75  # Of the entries; tuned for speed.
_MIN_DROPPED = 2  # With this many zeros in the result, the marginal entry was selected.
# The ordinary search takes three more floats for each entry, and a selected entry two besides.
# From this length on, memory is kept within three times that of y.
_HUGE_LENGTH = 1 << 24
_MAX_SELECTED_IF_HUGE = 0.4


def project_vector(y: Array, p: float, radius: float, x: Array) -> bool:
    """Project one short vector `y` by the ordinary search; return whether that succeeded."""
    if not (len(y) and (fit := fit_large_root(p))):
        return False
    return ordinary.project_vector(y, (fit, 0.0), radius, x)


def project_rows(
    y: Array,
    p: float,
    radii: Array,
    x: Array,
    solver_info: Array,
    _: None = None,
    hint: float = 0.0,
) -> bool:
    """Project each row of `y` onto its l_p ball: by the ordinary search, or else the safeguarded.

    Args:
        y: The input vectors, one in each row.
        p: The exponent of the norm.
        radii: The radius for each row.
        x: Output: the projection, with the shape of `y`.
        solver_info: Output: one row of named columns for each vector, or no rows to skip them.
        hint: A guess at the marginal |y_i|, the smallest that may stay non-zero; 0 for none.

    Returns:
        Whether every entry is finite.
    """
    y.setflags(write=False)
    if not (y.size and (hint or y.shape[1] < _HUGE_LENGTH) and (fit := fit_large_root(p))):
        return safeguarded.project_rows(y, p, radii, x, solver_info)
    if ordinary.project_rows(y, (fit, hint), radii, x, solver_info, None):
        return True
    unsolved_rows = np.flatnonzero(np.isnan(x[:, 0]))
    if len(unsolved_rows) == len(y):
        return safeguarded.project_rows(y, p, radii, x, solver_info)
    projected = x[unsolved_rows]
    unsolved_info = allocate_solver_info(len(unsolved_rows))
    is_finite = safeguarded.project_rows(
        y[unsolved_rows], p, radii[unsolved_rows], projected, unsolved_info
    )
    x[unsolved_rows] = projected
    if len(solver_info):
        solver_info[unsolved_rows] = unsolved_info
    return is_finite


def project_long(
    y: Array, p: float, radius: float, x: Array, solver_info: Array, chunk_mapper: ChunkMapper
) -> bool:
    """Project a long vector by projecting only its largest entries, estimated from a sample.

    If two or more of those become 0, the marginal entry is among them, so all others are 0 too.
    Otherwise four times as many are selected. See docs/nonconvex.md.

    Args:
        y: The input vector.
        p: The exponent of the norm.
        radius: The radius of the ball.
        x: Output: the projection, with the shape of `y`.
        solver_info: Output: one row of named columns for each vector, or no rows to skip them.
        chunk_mapper: Applies a function to each chunk of its arrays, possibly on several threads.

    Returns:
        Whether `x` is the projection. It is not if most entries would have to be selected.
    """
    sample = y[None, _SAMPLE_STRIDE // 2 :: _SAMPLE_STRIDE].copy()
    radii = np.array([radius])
    projected = np.empty_like(sample)
    if radius == math.inf:
        return False
    if not project_rows(
        sample, p, radii * _SAMPLE_STRIDE ** (-1 / p), projected, allocate_solver_info(0)
    ):
        return False
    sorted_sample = np.sort(np.abs(sample[0]))
    support_size = np.count_nonzero(projected)
    # Five standard deviations of that count.
    rank = support_size + 5 * math.isqrt(support_size) + 16
    max_fraction = _MAX_SELECTED if len(y) < _HUGE_LENGTH else _MAX_SELECTED_IF_HUGE
    while rank < max_fraction * len(sorted_sample):
        cutoff = float(sorted_sample[-rank])
        hint = float(sorted_sample[-support_size - 1])
        selected = np.concatenate(chunk_mapper(partial(_select_large_entries, cutoff), y, x))[None]
        projected = np.empty_like(selected)
        if not (
            selected.size and project_rows(selected, p, radii, projected, solver_info, hint=hint)
        ):
            return False
        if cutoff == 0 or np.sum(projected == 0) >= _MIN_DROPPED:
            _scatter_large_entries(y, cutoff, projected[0], x)
            return True
        rank *= 4
    return False


def _select_large_entries(cutoff: float, y: Array, scratch: Array) -> Array:
    """Return the entries of `y` outside ±`cutoff`, as a view of the start of `scratch`."""
    return scratch[: _gather_large_entries(y, cutoff, scratch)]


@kernel
def _gather_large_entries(y: Array, cutoff: float, selected: Array) -> int:
    """Copy the entries of `y` that are not within ±`cutoff` to `selected`; return their count."""
    count = np.uintp(0)
    for entry in y:
        selected[count] = entry
        count += np.uintp(not abs(entry) <= cutoff)
    return int(count)


@kernel
def _scatter_large_entries(y: Array, cutoff: float, projected: Array, x: Array) -> None:
    """Write `projected`, in order, into `x` where |y| > `cutoff`, and 0 elsewhere.

    If `cutoff` is 0, each zero of `y` keeps its sign.
    """
    count = np.uintp(0)
    last = np.uintp(len(projected) - 1)
    for i in range(len(y)):
        is_selected = abs(y[i]) > cutoff
        x[i] = where(is_selected, projected[min(count, last)], y[i] if cutoff == 0 else 0.0)
        count += np.uintp(is_selected)
