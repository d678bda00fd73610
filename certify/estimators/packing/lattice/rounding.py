"""Rounding to a corner of a point's lattice cell, without moving much farther from the data."""

import math

import numpy as np

from certify.arguments import Array
from certify.simd.compiling import kernel


@kernel
def round_towards_data(
    x: Array, y: Array, dense_count: int, dense_spacing: float, sparse_spacing: float
) -> Array:
    """Round each row of `x` to a corner of its lattice cell.

    The corner is at least as near to the row of `y`, in squared distance, as unbiased random
    rounding is on average (docs/proofs/lattice-packings.md). A dense entry takes whichever end of
    its interval is nearer to y. The sparse entries keep their l_1 norm to within one spacing: of
    two fractional parts, the one that gains more by rounding up takes mass from the other.

    Args:
        x: The points, one a row.
        y: The observations, one a row.
        dense_count: The number of leading entries that are dense. The others are sparse.
        dense_spacing: The lattice spacing on the dense axes.
        sparse_spacing: The lattice spacing on the sparse axes.

    Returns:
        The lattice sites, one a row.
    """
    sites = np.empty_like(x)
    dense_scale = 1 / dense_spacing
    sparse_scale = 1 / sparse_spacing
    for row in range(len(x)):
        point = x[row]
        data = y[row]
        site = sites[row]
        for i in range(dense_count):
            units = point[i] * dense_scale
            nearest = np.rint(data[i] * dense_scale)
            site[i] = dense_spacing * min(max(nearest, np.floor(units)), np.ceil(units))
        # The one entry whose rounding is undecided, and the fractional parts carried to it.
        pending = -1
        pending_gain = 0.0
        carry = 0.0
        for i in range(dense_count, len(point)):
            site[i] = 0.0
            if point[i] == 0:
                continue
            units = abs(point[i]) * sparse_scale
            sign = math.copysign(1.0, point[i])
            integer_part = np.floor(units)
            site[i] = sign * integer_part * sparse_spacing
            fractional_part = units - integer_part
            gain = sign * data[i] * sparse_scale - integer_part - 0.5
            if fractional_part == 0 or gain <= 0:
                continue
            if gain > pending_gain:
                donor = pending
                donor_gain = pending_gain
                pending = i
                pending_gain = gain
            else:
                donor = i
                donor_gain = gain
            carry += fractional_part
            if carry >= 1:
                site[pending] += math.copysign(sparse_spacing, point[pending])
                pending = donor
                pending_gain = donor_gain
                carry -= 1
        if carry > 0:
            site[pending] += math.copysign(sparse_spacing, point[pending])
    return sites
