"""Writes a long vector's x from the projection of its summary, in one pass with no exp or log."""

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.chunking import ChunkMapper
from certify.projection.kernels.shared.rows import BLOCK_SIZE
from certify.projection.kernels.smooth.bins import (
    INVERSE_VANDERMONDE,
    Bins,
    IntegerArray,
    allocate_bin_table,
    assign_bins,
    multiply_rows,
)
from certify.simd.compiling import kernel
from certify.simd.elementary import copysign, minimum, muladd
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import load, load_unchecked, store


@formula
def _evaluate_lane_polynomials(
    positions: Real, c0: Real, c1: Real, c2: Real, c3: Real, c4: Real, c5: Real, c6: Real, c7: Real
) -> Real:
    """Return in lane i the polynomial with coefficients c_i at positions[i], by halving degrees."""
    partial_results = [c0, c1, c2, c3, c4, c5, c6, c7]
    square = positions * positions
    for half, power in ((4, square * square), (2, square), (1, positions)):
        lower = [lane + lane // half * half for lane in range(WIDTH)]
        upper = [lane + half for lane in lower]
        partial_results = [
            muladd(
                a.shuffle(b, upper),
                power.shuffle(power, [(k * WIDTH + lane) // half for lane in range(WIDTH)]),
                a.shuffle(b, lower),
            )
            for k, (a, b) in enumerate(
                zip(partial_results[::2], partial_results[1::2], strict=True)
            )
        ]
    return partial_results[0]


@kernel
def _interpolate_chunk(y: Array, x: Array, shift: int, first_bin: int, table: Array) -> None:
    """Write `x` by evaluating, for each entry of `y`, the polynomial of its bin in `table`."""
    bin_indices = np.empty(BLOCK_SIZE, np.int64)
    positions = np.empty(BLOCK_SIZE)
    bin_bits = bin_indices.view(np.float64)
    for start in range(0, len(y), BLOCK_SIZE):
        block = y[start : start + BLOCK_SIZE]
        assign_bins(block, shift, first_bin, bin_bits, positions)
        for i in range(0, len(block), WIDTH):
            # Row k of the table holds the coefficients of the polynomial of bin k.
            c0, c1 = (
                load_unchecked(table, bin_indices[i] * WIDTH),
                load_unchecked(table, bin_indices[i + 1] * WIDTH),
            )
            c2, c3 = (
                load_unchecked(table, bin_indices[i + 2] * WIDTH),
                load_unchecked(table, bin_indices[i + 3] * WIDTH),
            )
            c4, c5 = (
                load_unchecked(table, bin_indices[i + 4] * WIDTH),
                load_unchecked(table, bin_indices[i + 5] * WIDTH),
            )
            c6, c7 = (
                load_unchecked(table, bin_indices[i + 6] * WIDTH),
                load_unchecked(table, bin_indices[i + 7] * WIDTH),
            )
            magnitude = abs(
                _evaluate_lane_polynomials(
                    load_unchecked(positions, i), c0, c1, c2, c3, c4, c5, c6, c7
                )
            )
            entries = load(block, i)
            store(x, start + i, copysign(minimum(magnitude, abs(entries)), entries))


def interpolate_projection(
    y: Array,
    x: Array,
    bins: Bins,
    occupied: IntegerArray,
    projected_nodes: Array,
    chunk_mapper: ChunkMapper,
) -> None:
    """Write the projection `x` of `y`, from `projected_nodes`: one row for each `occupied` bin."""
    middle = projected_nodes[:, WIDTH // 2]
    table = allocate_bin_table(bins)
    table[occupied] = multiply_rows(projected_nodes - middle[:, None], INVERSE_VANDERMONDE.T.copy())
    table[occupied, 0] += middle
    chunk_mapper(
        lambda y_chunk, x_chunk: _interpolate_chunk(
            y_chunk, x_chunk, bins.shift, bins.first, table
        ),
        y,
        x,
    )
