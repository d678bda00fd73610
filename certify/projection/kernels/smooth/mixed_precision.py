"""The solver for ordinary vectors: single precision first, then one sweep in double precision.

That sweep also checks that its own steps were short enough to be the last. A vector that fails
the check, or is extreme to begin with, is left to the safeguarded solver.
"""

import math
from typing import NamedTuple

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.shared.constants import NO_MULTIPLIER
from certify.projection.kernels.shared.templates import (
    STATUS_INSIDE,
    STATUS_SOLVED,
    STATUS_UNSOLVED,
    TileResult,
    make_tile_kernels,
)
from certify.projection.kernels.shared.tiles import find_tile_extremes
from certify.projection.kernels.smooth import float32_math, float32_start
from certify.projection.kernels.smooth.refinement import refine_tile
from certify.simd.compiling import helper
from certify.simd.elementary import clip, exp, log, maximum, where
from certify.simd.lanes import Real
from certify.simd.memory import any_lane, to_single, to_wide

# Single precision can tell inside from outside at this distance from the sphere.
_NEAR_SPHERE = 1e-4
_MAX_REFINEMENTS = 3  # Tuned for speed.
# Within these limits, every value that is converted to single precision is in its range.
_MIN_ORDINARY = 1e-25
_MAX_ORDINARY = 1e25
_MAX_RADII = 1e10  # Of max w|y|/radius.
_MAX_WEIGHT_RATIO = 1e9  # Its square times d must fit in a single.


class _Constants(NamedTuple):
    """The values that all tiles of one call share."""

    p: float
    log_d: float
    corner: float32_start.Corner


@helper
def _compute_constants(p: float, d: int) -> _Constants:
    """Return the constants for vectors of length `d` and the exponent `p`."""
    return _Constants(p, math.log(d), float32_start.compute_corner(p - 1))


@helper
def _project_tile(
    y: Array,
    weights: Array | None,
    x: Array,
    work: Array,
    constants: _Constants,
    radius: Real,
    span: int,
) -> TileResult:
    """Project each vector of a tile onto its l_p ball, in single and then double precision.

    A vector is solved when `refine_tile` accepts it, within _MAX_REFINEMENTS calls. See
    docs/projection.md, "Method".

    Args:
        y: The tile.
        weights: A positive weight for each entry of a vector, or None.
        x: Output: the projection, with the shape of `y`.
        work: Scratch space, in the layout of `float32_start`.
        constants: The result of `_compute_constants`.
        radius: The radius of the ball.
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        The status and log λ. A vector that is extreme, near the sphere or rejected is unsolved.
    """
    p, log_d, corner = constants
    largest, dual_largest, min_mu, weight_ratio = find_tile_extremes(y, weights, radius, span, 1)
    largest_in_radii = largest / radius
    ordinary = (
        (largest > _MIN_ORDINARY)
        & (largest < _MAX_ORDINARY)
        & (dual_largest > _MIN_ORDINARY)
        & (dual_largest < _MAX_ORDINARY)
    )
    ordinary = ordinary & (largest_in_radii < _MAX_RADII) & (weight_ratio < _MAX_WEIGHT_RATIO)
    log_largest = float32_math.log(to_single(maximum(largest_in_radii, 1e-30)))
    log_norm, rate_sum = float32_start.store_logs(
        y, weights, work, p, largest, dual_largest, log_largest, span
    )
    excess = log_largest + log_norm
    active = ordinary & (excess > _NEAR_SPHERE)
    inside = ordinary & (excess < -_NEAR_SPHERE)
    status = where(inside, STATUS_INSIDE, to_wide(STATUS_UNSOLVED))
    log_mu = to_wide(0.0)
    if any_lane(active):
        # μ is at most the q-norm of |y|/w. The start is the search's own step from λ = 0.
        lowest = float32_math.log(to_single(min_mu / dual_largest + 1e-37))
        highest = log_d * (1 - 1 / p)
        start = float32_math.log((1.0 - float32_math.exp(-excess)) / rate_sum) + (p - 1) * log_norm
        start, failed = float32_start.solve_tile(
            work, len(y), p, corner, clip(start, lowest, highest), lowest, highest, active, span
        )
        log_mu = to_wide(start)
        active = active & ~failed
    depth = to_wide(log_d / p) if weights is None else log_d / p + log(weight_ratio)
    for _ in range(_MAX_REFINEMENTS):
        if not any_lane(active):
            break
        mu = dual_largest * exp(log_mu)
        mu_step, converged, rejected = refine_tile(
            y, weights, x, work, p, radius, mu, depth, active, span
        )
        status = where(active & converged, STATUS_SOLVED, status)
        log_mu = where(active, log_mu + mu_step, log_mu)
        active = active & ~(converged | rejected)
        if any_lane(active):
            no_limit = to_single(1e30)
            step = to_single(mu_step)
            float32_start.predict_entries(
                work, len(y), p - 1, to_single(log_mu), step, -no_limit, no_limit
            )
    return TileResult(
        status, to_wide(NO_MULTIPLIER), log(dual_largest) + log_mu - (p - 1) * log(radius)
    )


project_ordinary_vector, project_ordinary_rows = make_tile_kernels(
    _project_tile,
    _compute_constants,
    work_slots=float32_start.SLOTS,
    work_spare=float32_start.SPARE,
    work_dtype=np.float32,
)
