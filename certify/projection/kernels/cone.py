"""Projection onto the second-order cone."""

import math
from functools import partial

from certify.arguments import Array
from certify.projection.kernels.closed_form.l2 import compute_scaled_norm
from certify.simd.compiling import kernel
from certify.simd.elementary import clip, maximum, where
from certify.simd.lanes import WIDTH
from certify.simd.memory import load, store


@partial(kernel, allocates=False)
def project_onto_cones(y: Array, x: Array, slopes: Array, norms: Array) -> bool:
    """Project each row of `y` onto the cone ‖x[1:]‖₂ ≤ x[0], in closed form.

    Args:
        y: The input vectors, one in each row.
        x: Output: the projection, with the shape of `y`.
        slopes: Output: y[0]/‖y[1:]‖ for each row, clipped to [-1, 1].
        norms: Output: ‖y[1:]‖ for each row.

    Returns:
        Whether every entry is finite.
    """
    is_finite = True
    for row in range(len(y)):
        source = y[row]
        target = x[row]
        norm, scale = compute_scaled_norm(source[1:])
        height = source[0] * scale  # If this overflows, the norm is negligible.
        inside = norm <= height * (1 + 2.0**-51)  # Within the rounding of the norm.
        projected_height = maximum((norm + height) / 2, 0.0)
        # Short rows would mispredict a branch.
        factor = clip(projected_height / norm, 1.0 * inside, 1.0)
        for i in range(0, len(source), WIDTH):
            store(target, i, where(factor > 0.0, load(source, i) * factor, 0.0))
        target[0] = where(inside, source[0], projected_height / scale)
        slopes[row] = clip(height / norm, 2.0 * inside - 1, 1.0)
        norms[row] = norm / scale
        is_finite &= math.isfinite(source[0]) and not math.isnan(norm)
    return is_finite
