"""Summarises a long vector by a few thousand nodes, in one pass with no exp or log.

A bin's first 8 moments fix fractional counts for its 8 nodes that give the same Σ x^p at every λ.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.chunking import ChunkMapper
from certify.projection.kernels.shared.constants import UNDERFLOW_THRESHOLD
from certify.projection.kernels.shared.rows import BLOCK_SIZE
from certify.projection.kernels.smooth.bins import (
    INVERSE_VANDERMONDE,
    NODES,
    VANDERMONDE,
    Bins,
    IntegerArray,
    allocate_bin_table,
    assign_bins,
    choose_bins,
    find_magnitude_range,
    multiply_rows,
)
from certify.simd.compiling import kernel
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import load_unchecked, store_unchecked

# Moments are summed as integers, exactly: 46 fractional bits leave room for 2^16 terms.
_FIXED_POINT_UNIT = 2.0**-46
_MAX_TERMS = 1 << 16
_TO_INTEGER = 1.5 * 2.0**52 * _FIXED_POINT_UNIT
_HIGH, _LOW = range(2)  # The rows of `halves`, whose value is halves[_HIGH]·2^32 + halves[_LOW].
_MAX_MAGNITUDE = 1e250


class _ChunkMoments(NamedTuple):
    """The range of one chunk's non-zero magnitudes, and the moments of the bins that cover it."""

    smallest: float
    largest: float
    halves: IntegerArray


@formula
def _add_powers(sums: Real, position: Real) -> Real:
    """Add 1, position, ..., position^7 to the eight fixed-point `sums`, one in each lane."""
    powers = position.as_term(1.0)
    for bit in (1, 2, 4):
        factors = position.as_term(1.0).shuffle(
            position, [i + WIDTH if i & bit else i for i in range(WIDTH)]
        )
        powers = powers * factors
        position = position * position
    integers = (powers + _TO_INTEGER).apply_to_bits("sub", position.as_term(_TO_INTEGER))
    return sums.apply_to_bits("add", integers)


@kernel
def _accumulate_moments(
    y: Array, shift: int, first_bin: int, sums: Array, integers: IntegerArray, halves: IntegerArray
) -> None:
    """Add the 8 moments of each bin of |y| to `halves`, exactly, in fixed point.

    `shift` and `first_bin` are the fields of `Bins`. `sums` is zeroed scratch space, and `integers`
    is its int64 view.
    """
    bin_indices = np.empty(BLOCK_SIZE, np.int64)
    positions = np.empty(BLOCK_SIZE)
    bin_bits = bin_indices.view(np.float64)
    for segment_start in range(0, len(y), _MAX_TERMS):
        for start in range(segment_start, min(segment_start + _MAX_TERMS, len(y)), BLOCK_SIZE):
            block = y[start : start + BLOCK_SIZE]
            assign_bins(block, shift, first_bin, bin_bits, positions)
            for i in range(len(block)):
                index = bin_indices[i] * WIDTH
                store_unchecked(sums, index, _add_powers(load_unchecked(sums, index), positions[i]))
        for i in range(len(integers)):
            halves[_HIGH, i] += integers[i] >> 32
            halves[_LOW, i] += integers[i] & 0xFFFFFFFF
            integers[i] = 0


def _compute_chunk_moments(p: float, max_bins: int, y: Array) -> _ChunkMoments | None:
    """Bin the chunk `y` while it is in cache; None if it is extreme or needs over `max_bins`."""
    smallest, largest = find_magnitude_range(y)
    if largest == 0:
        return _ChunkMoments(smallest, largest, np.zeros((2, WIDTH), np.int64))
    if not UNDERFLOW_THRESHOLD < smallest <= largest < _MAX_MAGNITUDE:  # Bins need normal numbers.
        return None
    if (bins := choose_bins(p, smallest, largest)).size > max_bins:
        return None
    sums = allocate_bin_table(bins).ravel()
    halves = np.zeros((2, bins.size * WIDTH), np.int64)
    _accumulate_moments(y, bins.shift, bins.first, sums, sums.view(np.int64), halves)
    return _ChunkMoments(smallest, largest, halves)


def compute_bin_moments(
    y: Array, p: float, max_bins: int, chunk_mapper: ChunkMapper
) -> tuple[Bins, float, IntegerArray] | None:
    """Return the bins of |y|, max |y| and the moments; None unless `max_bins` bins cover `y`."""
    chunk_results = chunk_mapper(partial(_compute_chunk_moments, p, max_bins), y)
    chunks = [chunk for chunk in chunk_results if chunk and chunk.largest]
    if None in chunk_results or not chunks:
        return None
    largest = max(chunk.largest for chunk in chunks)
    if (bins := choose_bins(p, min(chunk.smallest for chunk in chunks), largest)).size > max_bins:
        return None
    if len(chunks) == 1:
        return bins, largest, chunks[0].halves
    halves = np.zeros((2, bins.size * WIDTH), np.int64)
    for smallest, chunk_largest, chunk_halves in chunks:
        # The first bin of each chunk holds its zeros, which do not count.
        start = (choose_bins(p, smallest, chunk_largest).first - bins.first) * WIDTH
        halves[:, start + WIDTH : start + chunk_halves.shape[1]] += chunk_halves[:, WIDTH:]
    return bins, largest, halves


def compute_nodes_and_counts(bins: Bins, halves: IntegerArray) -> tuple[IntegerArray, Array, Array]:
    """Convert the moments in `halves` to nodes with fractional counts that have those moments.

    Returns:
        The indices of the occupied bins, and one row of nodes and one of counts for each.
    """
    shift, first, size = bins
    moments = ((halves[_HIGH] * 2.0**32 + halves[_LOW]) * _FIXED_POINT_UNIT).reshape(size, WIDTH)
    occupied = np.flatnonzero(moments[1:, 0]) + 1
    moments = moments[occupied]
    counts = multiply_rows(moments, INVERSE_VANDERMONDE)
    counts += multiply_rows(moments - multiply_rows(counts, VANDERMONDE), INVERSE_VANDERMONDE)
    # On a common grid, a bin's counts can add up to its total exactly.
    totals = moments[:, :1]
    counts = (counts + 4 * totals) - 4 * totals
    counts[:, 0] += totals[:, 0] - counts.sum(axis=1)
    offsets = ((NODES + 1) * 2.0 ** (shift - 1)).astype(np.int64)
    nodes = (((occupied + first) << shift)[:, None] + offsets).view(np.float64)
    return occupied, nodes, counts
