"""Constants that several kernels share, and the sentinels that stand for a status.

A sentinel is a NaN in a float that is passed anyway. A separate status would need one more array
for each call, or one more mask in a vectorised loop. Test for one with `math.isnan`.
"""

import math

EUCLIDEAN_P = 2

# Magnitudes above this are scaled down by a power of two before they are summed.
OVERFLOW_THRESHOLD = 1e280
# Magnitudes below this are scaled up, or rejected, so that no product becomes subnormal.
UNDERFLOW_THRESHOLD = 1e-250

UNSOLVED_MARK = math.nan  # In x[row, 0]: a later solver must project this row.
NO_MULTIPLIER = math.nan  # As λ or log λ: the solver does not compute that value.
NO_VECTOR = math.nan  # As a radius in a tile: this lane is padding.
