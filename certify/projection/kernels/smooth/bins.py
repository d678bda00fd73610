"""Bins of |y_i| by leading bits, so narrow that x and x^p are polynomials of degree 7 in each."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certify.arguments import Array
from certify.simd.compiling import helper, kernel
from certify.simd.elementary import get_mantissa, maximum, minimum, muladd, where
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import lane_max, lane_sum, load, load_unchecked, splat, store_unchecked

IntegerArray = NDArray[np.int64]

# Chebyshev nodes, cut to short binary fractions so that their positions in a bin are exact.
NODES = np.round(np.cos((np.arange(WIDTH) + 0.5) * np.pi / WIDTH) * 2**20) / 2**20
VANDERMONDE = np.vander(NODES, increasing=True)
INVERSE_VANDERMONDE = np.linalg.inv(VANDERMONDE)

_MANTISSA_BITS = 52


class Bins(NamedTuple):
    """Bin k holds the magnitudes with bits >> shift == first + k. Bin 0 is kept for zeros."""

    shift: int
    first: int
    size: int


def choose_bins(p: float, smallest: float, largest: float) -> Bins:
    """Return bins that cover the magnitudes from `smallest` to `largest`, narrow enough for `p`."""
    # x^p varies at most like the power max(p, q) of |y_i|, where 1/p + 1/q = 1.
    # Ten bins an octave for each unit of that power, and 32 at least, are tuned.
    shift = _MANTISSA_BITS - max(5, math.ceil(math.log2(10 * max(p, p / (p - 1)))))
    low, high = (
        int(np.float64(magnitude).view(np.int64)) >> shift for magnitude in (smallest, largest)
    )
    return Bins(shift, low - 1, high - low + 2)


def allocate_bin_table(bins: Bins) -> Array:
    """Return WIDTH zeros for each of `bins`, aligned so that no row straddles two cache lines."""
    padded = np.zeros((bins.size + 1) * WIDTH)
    start = -padded.ctypes.data // padded.itemsize % WIDTH
    return padded[start : start + bins.size * WIDTH].reshape(bins.size, WIDTH)


@kernel
def find_magnitude_range(y: Array) -> tuple[float, float]:
    """Return the smallest non-zero |y_i| and the largest, which is NaN unless `y` is finite."""
    smallest = splat(math.inf)
    largest = splat(0.0)
    nan_accumulator = splat(0.0)
    for i in range(0, len(y), WIDTH):
        magnitude = abs(load(y, i))
        smallest = minimum(where(magnitude > 0.0, magnitude, math.inf), smallest)
        largest = maximum(magnitude, largest)
        nan_accumulator = muladd(magnitude, 0.0, nan_accumulator)
    return -lane_max(-smallest), lane_max(largest) + lane_sum(nan_accumulator)


@formula
def _split_bin_and_position(
    magnitude: Real, first_edge: Real, shift: Real, bin_bits: Real
) -> tuple[Real, Real]:
    """Split the bits of `magnitude` into a bin index and a position in that bin.

    Args:
        magnitude: Non-negative floats.
        first_edge: The lower edge of bin 0.
        shift: The number of significand bits below the bin index, as an integer in a float's bits.
        bin_bits: 52 - shift, stored in the same way.

    Returns:
        The index, as an integer in a float's bits, and the position in [-1, 1).
    """
    index = (
        maximum(magnitude, first_edge).apply_to_bits("sub", first_edge).apply_to_bits("lshr", shift)
    )
    return index, muladd(get_mantissa(magnitude.apply_to_bits("shl", bin_bits)), 2.0, -3.0)


@helper
def assign_bins(
    block: Array, shift: int, first_bin: int, bin_indices: Array, positions: Array
) -> None:
    """Store the bin index of each |block[i]|, and its position in that bin, in [-1, 1).

    `shift` and `first_bin` are the fields of `Bins`. `bin_indices` is a float view of integers.
    """
    first_edge = np.int64(first_bin << shift).view(np.float64)
    shift_bits = np.int64(shift).view(np.float64)
    bin_bits = np.int64(_MANTISSA_BITS - shift).view(np.float64)
    for i in range(0, len(block), WIDTH):
        index, position = _split_bin_and_position(
            abs(load(block, i)), first_edge, shift_bits, bin_bits
        )
        store_unchecked(bin_indices, i, index)
        store_unchecked(positions, i, position)


@kernel
def multiply_rows(rows: Array, matrix: Array) -> Array:
    """Return rows @ matrix for a WIDTH × WIDTH `matrix`, without starting the threads of a BLAS."""
    product = np.empty(rows.shape)
    for row in range(len(rows)):
        total = splat(0.0)
        for k in range(WIDTH):
            total = muladd(load_unchecked(matrix, k * WIDTH), rows[row, k], total)
        store_unchecked(product, row * WIDTH, total)
    return product
