"""The kernel for {x ≥ 0, Σx = radius}. The threshold is the multiplier in `solver_info`.

An entry of -inf stays 0. A row fails if an entry is NaN or +inf, or if none is finite.
"""

from functools import partial

from certify.projection.kernels.l1 import band, threshold

MIN_LONG_LENGTH = band.MIN_LONG_LENGTH
project_long = partial(band.project_long, True)
project_rows = threshold.project_simplex_rows
