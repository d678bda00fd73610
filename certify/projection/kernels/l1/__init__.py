"""The kernel for p = 1.

`threshold` solves every vector without weights, and the ordinary ones with them. `pivots` solves
the rest, and `band` is faster for a long one.
"""

from functools import partial

from certify.arguments import Array
from certify.projection.kernels.l1 import band
from certify.projection.kernels.l1.pivots import project_marked_rows
from certify.projection.kernels.l1.threshold import project_ordinary_rows, project_vector

__all__ = ["project_long", "project_ordinary_rows", "project_rows", "project_vector"]

MIN_LONG_LENGTH = band.MIN_LONG_LENGTH
project_long = partial(band.project_long, False)


def project_rows(
    y: Array, p: float, radii: Array, x: Array, solver_info: Array, weights: Array | None
) -> bool:
    """Project each row of `y` onto its l_1 ball into `x`; return whether `y` is finite."""
    if project_ordinary_rows(y, p, radii, x, solver_info, weights):
        return True
    return weights is not None and project_marked_rows(y, radii, x, solver_info, weights)
