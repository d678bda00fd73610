"""The Euclidean norms of the rows of a matrix, rescaling to new norms, and its derivative."""

import math
from functools import partial

import numpy as np

from certify.arguments import Array, NumericArray
from certify.projection.kernels.closed_form.l2 import compute_scaled_norm
from certify.projection.kernels.shared.rows import find_max_magnitude, sum_lane_pairs
from certify.simd.compiling import kernel
from certify.simd.elementary import SMALLEST_NORMAL, get_binade, muladd, two_product, two_sum, where
from certify.simd.lanes import WIDTH
from certify.simd.memory import any_lane, lane_sum, load, load_until, splat, store_until


@partial(kernel, allocates=False)
def compute_row_norms(y: Array, norms: Array) -> bool:
    """Write the Euclidean norm of each row of `y` into `norms`; return whether `y` is finite."""
    is_finite = True
    for row in range(len(y)):
        norm, scale = compute_scaled_norm(y[row])
        norms[row] = norm if scale == 1 else norm / scale
        is_finite &= not math.isnan(norm)
    return is_finite


@kernel
def compute_norm_errors(y: Array, norms: Array) -> Array:
    """Return each row's exact norm minus `norms[row]`, by a Newton step in doubled precision."""
    errors = np.zeros(len(y))
    for row in range(len(y)):
        if norms[row] >= SMALLEST_NORMAL:
            source = y[row]
            unit = get_binade(norms[row])
            total = splat(0.0)
            error = splat(0.0)
            for i in range(0, len(source), WIDTH):
                entries = load(source, i) * (1 / unit)
                squares, low = two_product(entries, entries)
                total, carry = two_sum(total, squares)
                error = error + (carry + low)
            high, low_sum = sum_lane_pairs(total, error)
            norm = norms[row] / unit
            square, square_error = two_product(norm, norm)
            errors[row] = ((high - square) + (low_sum - square_error)) / (2 * norm) * unit
    return errors


@kernel
def rescale_rows(y: Array, norms: Array, target_norms: Array, x: Array) -> None:
    """Write into `x` each row of `y` scaled from `norms` to `target_norms`, exactly if equal."""
    d = y.shape[1]
    for row in range(len(y)):
        stop = row * d + d
        ratio = target_norms[row] / norms[row] if norms[row] else 1.0
        underflows = (ratio < SMALLEST_NORMAL) & (target_norms[row] > 0)
        is_read = d <= WIDTH or ratio > 0
        for i in range(row * d, stop, WIDTH):
            entries = splat(0.0)
            if underflows:
                entries = load_until(y, i, 0.0, stop) / norms[row] * target_norms[row]
            elif is_read:  # A short row costs less to read than to mispredict.
                entries = where(splat(ratio) > 0.0, load_until(y, i, 0.0, stop) * ratio, 0.0)
            store_until(x, i, entries, stop)


@kernel
def compute_radial_components(y: Array, norms: Array, v: Array, is_needed: Array) -> Array:
    """Return ⟨v, y⟩/‖y‖ for each row, or 0 where `y` is 0 or `is_needed` is false."""
    components = np.zeros(len(y))
    d = y.shape[1]
    for row in range(len(y)):
        if is_needed[row]:
            stop = row * d + d
            total = splat(0.0)
            inverse_norm = 1 / max(norms[row], SMALLEST_NORMAL)
            for i in range(row * d, stop, WIDTH):
                total = muladd(
                    load_until(y, i, 0.0, stop) * inverse_norm, load_until(v, i, 0.0, stop), total
                )
            components[row] = lane_sum(total)
    return components


@kernel
def differentiate_rescaled_rows(
    y: Array,
    norms: Array,
    v: Array,
    factors: Array,
    radial_components: Array,
    norm_tangents: Array,
    out: Array,
) -> None:
    """Apply the Jacobian of `rescale_rows` to `v`.

    Args:
        y: The input vectors, one in each row.
        norms: The norm of each row of `y`.
        v: The tangent of `y`.
        factors: The factor for the part of each row of `v` that is orthogonal to `y`.
        radial_components: The component of each row of `v` along `y`.
        norm_tangents: The component along `y` that each row of `out` must have.
        out: Output: the tangent of the rescaled rows.
    """
    d = y.shape[1]
    for row in range(len(y)):
        stop = row * d + d
        factor = factors[row]
        inverse_norm = 1 / max(norms[row], SMALLEST_NORMAL)
        radial_correction = norm_tangents[row] - factor * radial_components[row]
        for i in range(row * d, stop, WIDTH):
            tangent = splat(0.0)
            if factor or radial_correction:
                scaled = load_until(v, i, 0.0, stop) * factor
                tangent = muladd(
                    load_until(y, i, 0.0, stop) * inverse_norm, radial_correction, scaled
                )
            store_until(out, i, tangent, stop)


@kernel
def find_near_ties(
    y: Array, x: Array, center: Array | None, ratio: float
) -> tuple[NumericArray, Array]:
    """Find the entries near the maximum, in rows where y is far larger than its projection.

    A row with only one such entry needs no correction, and contributes none.

    Args:
        y: The input vectors, one in each row.
        x: The projection of `y`.
        center: One row, one for each row of `y`, or None.
        ratio: A row is examined if max |y| exceeds `ratio` times both max |x| and max |center|.

    Returns:
        The flat indices of the entries, and max |y| for each row.
    """
    indices = np.empty(y.size + 1, np.intp)
    max_magnitudes = np.empty(len(y))
    count = 0
    d = y.shape[1]
    for row in range(len(y)):
        max_y = find_max_magnitude(y[row])
        max_x = find_max_magnitude(x[row])
        max_magnitudes[row] = max_y
        row_start = count
        if not max_y > ratio * max_x:
            continue
        if center is not None and not max_y > ratio * find_max_magnitude(center[row % len(center)]):
            continue
        cutoff = max_y * (1 - 1e-14) - max_x  # The threshold, less more than any rounding of it.
        for i in range(0, d, WIDTH):
            if any_lane(abs(load(y[row], i)) >= cutoff):
                for j in range(i, min(i + WIDTH, d)):
                    indices[count] = row * d + j
                    count += abs(y[row, j]) >= cutoff
        count -= count == row_start + 1  # Discard a single candidate.
    return indices[:count].copy(), max_magnitudes
