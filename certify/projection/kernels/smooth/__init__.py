"""The kernel for 1 < p < inf. Each vector takes the first of three routes that accepts it.

A long vector without weights is summarised, the summary is solved, and x is interpolated. An
ordinary vector goes to `mixed_precision`, or to `ellipsoid` at p = 2, and any other to
`safeguarded`. UNSOLVED_MARK in x[row, 0] passes a row on.
"""

import math

import numpy as np

from certify.arguments import Array
from certify.projection.kernels import l1
from certify.projection.kernels.chunking import ChunkMapper
from certify.projection.kernels.shared.constants import (
    EUCLIDEAN_P,
    UNDERFLOW_THRESHOLD,
    UNSOLVED_MARK,
)
from certify.projection.kernels.smooth import ellipsoid
from certify.projection.kernels.smooth.interpolation import interpolate_projection
from certify.projection.kernels.smooth.mixed_precision import (
    project_ordinary_rows,
    project_ordinary_vector,
)
from certify.projection.kernels.smooth.safeguarded import allocate_work, project_marked_rows
from certify.projection.kernels.smooth.summary import compute_bin_moments, compute_nodes_and_counts
from certify.projection.kernels.solver_info import (
    COLUMN_COUNT,
    INSIDE,
    LOG_MULTIPLIER,
    allocate_solver_info,
)

# Outside this range, single precision cannot resolve the transition from x_i ≈ y_i to x_i ≈ 0.
# The limits are tuned for speed: the solver checks its own result.
_MIN_ORDINARY_P = 1.001
_MAX_ORDINARY_P = 200.0

# When a summary is faster; tuned for speed.
MIN_LONG_LENGTH = 50_000
_ENTRIES_PER_BIN = 64
_MAX_BINS = 1 << 15

_EMPTY = np.empty(0)  # For an optional array argument that is absent.


def project_vector(y: Array, p: float, radius: float, x: Array) -> bool:
    """Project one short vector `y` by the mixed-precision solver; return whether that succeeded."""
    is_supported = len(y) > 0 and _MIN_ORDINARY_P <= p <= _MAX_ORDINARY_P
    return is_supported and project_ordinary_vector(y, p, radius, x)


def project_rows(
    y: Array, p: float, radii: Array, x: Array, solver_info: Array, weights: Array | None
) -> bool:
    """Project each row of `y` onto its l_p ball into `x`; return whether `y` is finite."""
    guesses = _EMPTY
    project_ordinary = (
        ellipsoid.project_ordinary_rows if p == EUCLIDEAN_P else project_ordinary_rows
    )
    if p < _MIN_ORDINARY_P:  # The threshold for p = 1 is cheap, and nearly μ.
        l1_info = np.full((len(y), COLUMN_COUNT), -math.inf)
        l1.project_ordinary_rows(y, 1.0, radii, x, l1_info, weights)
        guesses = l1_info[:, LOG_MULTIPLIER].copy()
    if not (_MIN_ORDINARY_P <= p <= _MAX_ORDINARY_P and y.size):
        x[:, :1] = UNSOLVED_MARK
    elif project_ordinary(y, p, radii, x, solver_info, weights):
        return True
    is_finite: bool = project_marked_rows(
        y,
        p,
        radii,
        x,
        solver_info,
        weights,
        guesses,
        _EMPTY,
        y.shape[1],
        0.0,
        allocate_work(y.shape[1]),
    )
    return is_finite


def project_long(
    y: Array, p: float, radius: float, x: Array, solver_info: Array, chunk_mapper: ChunkMapper
) -> bool:
    """Project the long vector `y` into `x` through its summary; return whether that succeeded."""
    if not (_MIN_ORDINARY_P <= p <= _MAX_ORDINARY_P and radius > UNDERFLOW_THRESHOLD):
        return False
    max_bins = min(y.size // _ENTRIES_PER_BIN, _MAX_BINS)
    histogram = compute_bin_moments(y, p, max_bins, chunk_mapper)
    if histogram is None:
        return False
    bins, largest, moments = histogram
    occupied, nodes, counts = compute_nodes_and_counts(bins, moments)
    nodes = nodes.reshape(1, -1)
    radii = np.array([radius])
    projected_nodes = np.full_like(nodes, UNSOLVED_MARK)
    summary_info = allocate_solver_info(1)
    work = allocate_work(nodes.size)
    nodes.setflags(write=False)
    project_marked_rows(
        nodes,
        p,
        radii,
        projected_nodes,
        summary_info,
        None,
        _EMPTY,
        counts.ravel(),
        y.size,
        largest,
        work,
    )
    if math.isnan(projected_nodes[0, 0]):
        return False
    solver_info[:] = summary_info
    if summary_info[0, INSIDE]:
        chunk_mapper(np.copyto, x, y)
    else:
        interpolate_projection(
            y, x, bins, occupied, projected_nodes.reshape(counts.shape), chunk_mapper
        )
    return True
