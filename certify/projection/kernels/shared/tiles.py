"""Short vectors are solved several at a time, so that no lane is idle.

A tile is a flat array that is read WIDE entries at a time. Each of its vectors takes `span`
neighbouring lanes, which all carry that vector's scalars. A long vector spans every lane and is its
own tile. The span depends on d alone, so a vector gets the same result in any batch.
"""

import math
import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from certify.arguments import Array
from certify.simd.compiling import helper, inlined
from certify.simd.elementary import EPSILON, maximum, minimum, muladd, where
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import (
    WIDE,
    load_unchecked,
    load_until,
    load_wide,
    load_wide_filled,
    store_unchecked,
    store_until,
    to_wide,
    transpose_block,
)

_ENTRIES_PER_LANE = 32  # Tuned for speed.
# Up to this many entries, scalar copies are faster than a transpose; tuned for speed.
_MAX_SCALAR_COPIES = 112
MAX_TILE_SIZE = _ENTRIES_PER_LANE * WIDE
TILE_BLOCK_SIZE = 16 * WIDE  # Terms are summed in blocks, and the blocks with compensation.
# A long vector starts from the solution for a sample: one group of WIDE entries in each stride.
# A prime stride avoids most periods in the data.
# Tuned for speed.
MIN_SAMPLED_LENGTH = 8192
SAMPLE_STRIDE = 31


class TileExtremes(NamedTuple):
    """Extreme values of each vector of a tile, where w_i is 1 if there are no weights."""

    largest: Real  # max w_i|y_i|, or NaN if an entry is not finite.
    dual_largest: Real  # max |y_i|/w_i.
    # max (|y_i| - radius/w_i)/w_i: the threshold at which one entry would use the whole radius.
    lower_bound: Real
    weight_ratio: Real  # max w/min w over the non-zero entries.


@helper
def compute_span(d: int) -> int:
    """Return the number of lanes that a vector of length `d` occupies: a power of two."""
    span = 1
    while span < WIDE and span * _ENTRIES_PER_LANE < d:
        span *= 2
    return span


@helper
def bound_tile_sum_error(tile_size: int, span: int) -> float:
    """Return a bound on the relative error of one vector's sum of non-negative terms in a tile."""
    # One rounding for each term of a block, one for the compensation, and the sum over the lanes.
    return EPSILON / 2 * (min(tile_size // WIDE, TILE_BLOCK_SIZE // WIDE + 1) + min(span - 1, 4))


@inlined
def pack_tile(
    y: Array, first_row: int, row_count: int, span: int, tile: Array, fill: float
) -> None:
    """Copy `row_count` rows of `y`, from `first_row` on, into `tile`, padded with `fill`."""
    d = y.shape[1]
    if span > 1 or row_count * d > _MAX_SCALAR_COPIES:
        pack_runs(y, first_row * d, d, d, span, tile, fill)
        return
    for i in range(0, len(tile) if row_count < WIDE else 0, WIDE):
        store_unchecked(tile, i, to_wide(fill))
    for j in range(d):
        for lane in range(row_count):
            tile[np.uintp(j * WIDE + lane)] = y[np.uintp(first_row + lane), j]


@inlined
def unpack_tile(tile: Array, x: Array, first_row: int, row_count: int, span: int) -> None:
    """Copy `row_count` vectors from `tile` to `x`, from `first_row` on. This overwrites `tile`."""
    d = x.shape[1]
    if span > 1 or row_count * d > _MAX_SCALAR_COPIES:
        _unpack_runs(tile, x, first_row * d, d, span)
        return
    for j in range(d):
        for lane in range(row_count):
            x[np.uintp(first_row + lane), j] = tile[np.uintp(j * WIDE + lane)]


@helper
def pack_runs(
    y: Array, first: int, stride: int, d: int, span: int, tile: Array, fill: float
) -> None:
    """Fill `tile` with the vectors of length `d` that start at y.flat[first], `stride` apart.

    Each lane takes a run of neighbouring entries, so the tile is a transpose. Padding is `fill`.
    """
    length = len(tile) // WIDE
    start = end = 0
    for lane in range(WIDE):
        if not lane & (span - 1):
            start = min(first, y.size)
            end = min(start + d, y.size)
            first = first + stride
        stop = min(start + length, end)
        tile_offset = (lane % WIDTH) * WIDE + lane - lane % WIDTH
        for offset in range(0, length, WIDTH):
            store_unchecked(
                tile, tile_offset + offset * WIDE, load_until(y, start + offset, fill, stop)
            )
        start = stop
    _transpose_tile(tile)


@helper
def _unpack_runs(tile: Array, x: Array, first: int, d: int, span: int) -> None:
    """Reverse `pack_runs`: copy vectors of length `d` from `tile` to x.flat[first] onwards."""
    _transpose_tile(tile)
    length = len(tile) // WIDE
    start = end = first
    for lane in range(WIDE):
        if not lane & (span - 1):
            if end == x.size:
                break
            end += d
        stop = min(start + length, end)
        tile_offset = (lane % WIDTH) * WIDE + lane - lane % WIDTH
        for offset in range(0, length, WIDTH):
            store_until(x, start + offset, load_unchecked(tile, tile_offset + offset * WIDE), stop)
        start = stop


@helper
def _transpose_tile(tile: Array) -> None:
    """Transpose each WIDTH × WIDTH block of `tile` in place."""
    for i in range(0, len(tile), WIDTH * WIDE):
        transpose_block(tile, i)
        transpose_block(tile, i + WIDTH)


def _reduce_spans(lanes: Real, span: Real, operation: Callable[[Real, Real], Real]) -> Real:
    """Reduce each group of `span` lanes by `operation`, leaving the result in all its lanes."""
    for shift in (1 << bit for bit in range(WIDE.bit_length() - 1)):
        partners = lanes.shuffle(lanes, [lane ^ shift for lane in range(WIDE)])
        lanes = where(span > shift, operation(lanes, partners), lanes)
    return lanes


@formula
def _sum_spans(lanes: Real, span: Real) -> Real:
    """Return in each lane the sum over its group of `span` lanes, with no branch."""
    return _reduce_spans(lanes, span, operator.add)


@formula
def _maximize_spans(lanes: Real, span: Real) -> Real:
    """Return in each lane the maximum over its group of `span` lanes, with no branch."""
    return _reduce_spans(lanes, span, maximum)


@helper
def vector_sum(lanes: Real, span: int) -> Real:
    """Return in each lane the sum of `lanes` over the `span` lanes of its vector."""
    return lanes if span == 1 else _sum_spans(lanes, span)


@helper
def vector_max(lanes: Real, span: int) -> Real:
    """Return in each lane the maximum of `lanes` over the `span` lanes of its vector."""
    return lanes if span == 1 else _maximize_spans(lanes, span)


@helper
def find_tile_extremes(
    y: Array, weights: Array | None, radius: Real, span: int, stride: int
) -> TileExtremes:
    """Return the extremes of the tile `y`, reading one group of WIDE entries in each `stride`."""
    largest = dual_largest = lower_bound = max_weight = nan_accumulator = to_wide(0.0)
    min_weight = to_wide(math.inf)
    i = 0
    while i < len(y):
        magnitude = abs(load_wide(y, i))
        weight = load_wide_filled(weights, i, 1.0)
        largest = maximum(magnitude * weight, largest)
        nan_accumulator = muladd(magnitude, 0.0, nan_accumulator)
        if weights is not None:
            inverse = 1 / weight
            dual_largest = maximum(magnitude * inverse, dual_largest)
            lower_bound = maximum(muladd(radius, -inverse, magnitude) * inverse, lower_bound)
            max_weight = maximum(where(magnitude > 0.0, weight, 0.0), max_weight)
            min_weight = minimum(where(magnitude > 0.0, weight, math.inf), min_weight)
        i += WIDE * stride
    largest = vector_max(largest, span) + vector_sum(nan_accumulator, span)
    if weights is None:
        return TileExtremes(largest, largest, maximum(largest - radius, 0.0), to_wide(1.0))
    weight_ratio = vector_max(max_weight, span) / -vector_max(-min_weight, span)
    return TileExtremes(
        largest, vector_max(dual_largest, span), vector_max(lower_bound, span), weight_ratio
    )
