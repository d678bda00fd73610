"""Takes a tile from single to double precision in one sweep, which needs no logarithm."""

from certify.arguments import Array
from certify.projection.kernels.shared.tiles import TILE_BLOCK_SIZE, vector_max, vector_sum
from certify.projection.kernels.smooth.equations import (
    MAX_CONDITION,
    add_moments,
    apply_halley_correction,
    compute_residual_growth,
    predict_log_change,
)
from certify.projection.kernels.smooth.float32_start import RATE, SLOTS, U
from certify.simd.arrays import allocate_on_stack
from certify.simd.compiling import helper
from certify.simd.elementary import (
    clip,
    copysign,
    exp,
    maximum,
    minimum,
    muladd,
    normal_exp,
    two_sum,
    where,
)
from certify.simd.lanes import Real, formula
from certify.simd.memory import (
    WIDE,
    load_wide,
    load_wide_filled,
    load_wide_unchecked,
    store,
    store_unchecked,
    to_wide,
)

_BUFFER_SIZE = 2 * TILE_BLOCK_SIZE
_MIN_LOG = -690.0  # log(1e-300).
# Limits on the cubes of the last steps. A sixth and a third of them can be left as error.
_MAX_MU_STEP_CUBED = 1e-14
_MAX_ENTRY_STEP_CUBED = 2e-15
_MAX_POWER_SUM_ERROR = 1e-3  # Up to this |Σ z^p - 1|, the series for its logarithm is accurate.
_MAX_INITIAL_ERROR = 0.1  # A start that is worse than this is not worth another refinement.


@formula
def _exp_product(u: Real, power: Real) -> Real:
    """Return exp(u·power) for a float32 `u`, which the leading 29 bits of `power` scale exactly."""
    leading = power.apply_to_bits("and_", -1 << 24)
    leading_exp = normal_exp(maximum(u * leading, _MIN_LOG))
    remainder = u * (power - leading)
    return muladd(leading_exp * remainder, muladd(remainder, 0.5, 1.0), leading_exp)


@formula
def _log1p_series(x: Real) -> Real:
    """Return log(1 + x) by four terms of its series, for a small `x`."""
    return x * (1.0 - x * (0.5 - x * (1 / 3 - 0.25 * x)))


@helper
def _step_entries(
    y: Array,
    weights: Array | None,
    x: Array,
    work: Array,
    p: float,
    radius: Real,
    mu: Real,
    depth: Real,
    active: Real,
    span: int,
) -> tuple[Real, Real, Real, Real]:
    """Take one second-order step on each entry in double precision, and write |x|.

    Args:
        y: The tile.
        weights: A positive weight for each entry of a vector, or None.
        x: Output: the projection, with the shape of `y`.
        work: Holds each u = log z on entry, and the new u and rate on return.
        p: The exponent of the norm.
        radius: The radius of the ball.
        mu: The value of μ = λ·radius^(p-1) to solve at.
        depth: A bound such that the largest x_i has u = log z_i above -depth.
        active: The lanes to solve.
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        For each vector: Σ z^p, its two moments divided by it, and the largest step.
    """
    power = p - 1
    buffer = allocate_on_stack(_BUFFER_SIZE, p)
    power_sum = error = first_moment = second_moment = max_step = to_wide(0.0)
    for start in range(0, len(y), TILE_BLOCK_SIZE):
        block = range(0, min(TILE_BLOCK_SIZE, len(y) - start), WIDE)
        for i in block:
            store_unchecked(buffer, i, exp(load_wide_unchecked(work, SLOTS * (start + i) + U)))
        for i in block:
            store_unchecked(
                buffer,
                TILE_BLOCK_SIZE + i,
                _exp_product(load_wide_unchecked(work, SLOTS * (start + i) + U), power),
            )
        for i in block:
            magnitude = abs(load_wide(y, start + i))
            u = load_wide_unchecked(work, SLOTS * (start + i) + U)
            ratio = load_wide_unchecked(buffer, i)
            gradient = load_wide_unchecked(buffer, TILE_BLOCK_SIZE + i)
            weight = load_wide_filled(weights, start + i, 1.0)
            estimate = radius * ratio / weight
            residual = mu * weight * gradient
            inverse = where(magnitude > 0.0, 1 / muladd(residual, power, estimate), 0.0)
            newton = ((magnitude - residual) - estimate) * inverse
            rate = residual * inverse
            # Singles hold the log of a tiny x less well, and it matters less.
            max_step = maximum(
                abs(newton) * clip(muladd(u + depth, 0.05, 1.0), 0.01, 1.0), max_step
            )
            curvature = rate * (0.5 * power * (1 - power))
            change = muladd(curvature * newton, newton, newton)
            projected = muladd(estimate, change, estimate)
            store(x, start + i, where(active, projected, load_wide(x, start + i)))
            store_unchecked(work, SLOTS * (start + i) + U, u + newton)
            term = where(magnitude > 0.0, ratio * gradient, 0.0)
            store_unchecked(
                buffer, i, muladd(term, change * muladd(change, 0.5 * p * power, p), term)
            )
            store_unchecked(
                buffer,
                TILE_BLOCK_SIZE + i,
                muladd(muladd(curvature, 2.0, power - 1) * rate, change, rate),
            )
        block_sum = to_wide(0.0)
        for i in block:
            term = load_wide_unchecked(buffer, i)
            rate = load_wide_unchecked(buffer, TILE_BLOCK_SIZE + i)
            store_unchecked(work, SLOTS * (start + i) + RATE, rate)
            block_sum = block_sum + term
            first_moment, second_moment = add_moments(
                term, rate, p, power, first_moment, second_moment
            )
        power_sum, carry = two_sum(power_sum, block_sum)
        error = error + carry
    power_sum = vector_sum(power_sum + error, span)
    first_moment = vector_sum(first_moment, span) / power_sum
    second_moment = vector_sum(second_moment, span) / power_sum
    return power_sum, first_moment, second_moment, vector_max(max_step, span)


@helper
def refine_tile(
    y: Array,
    weights: Array | None,
    x: Array,
    work: Array,
    p: float,
    radius: Real,
    mu: Real,
    depth: Real,
    active: Real,
    span: int,
) -> tuple[Real, Real, Real]:
    """Refine a single-precision solution by one step on each entry and one on log μ, into `x`.

    A lane has converged if the cubes of both steps are below rounding. It is rejected if it is
    ill-conditioned or started too far away. See docs/projection.md, "Method".

    Args:
        y: The tile.
        weights: A positive weight for each entry of a vector, or None.
        x: Output: the projection, with the shape of `y`.
        work: The solution from `float32_start.solve_tile`.
        p: The exponent of the norm.
        radius: The radius of the ball.
        mu: The value of μ = λ·radius^(p-1) to solve at.
        depth: A bound such that the largest x_i has u = log z_i above -depth.
        active: The lanes to solve.
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        The step in log μ, the lanes that converged, and the lanes that are rejected.
    """
    power = p - 1
    power_sum, first_moment, second_moment, max_step = _step_entries(
        y, weights, x, work, p, radius, mu, depth, active, span
    )
    excess = _log1p_series(power_sum - 1.0) * (1 / p)
    growth = compute_residual_growth(
        excess * (1.0 - excess * (0.5 - excess * (1 / 6))), first_moment, power
    )
    mu_step = apply_halley_correction(
        _log1p_series(growth) + power * excess, first_moment, second_moment, p, power
    )

    # Give x its signs, and follow the last step in log μ by a Taylor step.
    response = max_x = to_wide(0.0)
    for i in range(0, len(y), WIDE):
        entries = load_wide(y, i)
        previous = load_wide(x, i)
        residual = abs(entries) - previous
        rate = residual / (muladd(residual, power, previous) + 1e-300)
        response = maximum(previous * rate, response)
        max_x = maximum(previous, max_x)
        change = predict_log_change(rate, power, mu_step)
        projected = muladd(previous, change * muladd(change, 0.5, 1.0), previous)
        store(x, i, where(active, copysign(minimum(projected, abs(entries)), entries), previous))
    # Many small entries can make up the norm while only one large entry responds to λ.
    max_rate = vector_max(response, span) / vector_max(max_x, span)
    rejected = ~(
        (max_rate < MAX_CONDITION * first_moment)
        & (abs(mu_step) + abs(power_sum - 1.0) < _MAX_INITIAL_ERROR)
    )
    taylor_error = maximum(first_moment, max_rate) * abs(mu_step) * mu_step * mu_step
    mu_converged = taylor_error < _MAX_MU_STEP_CUBED * min(power, 1.0) ** 2
    is_near_sphere = abs(power_sum - 1.0) < _MAX_POWER_SUM_ERROR
    max_step_cubed = max_step * max_step * max_step
    entries_converged = max_step_cubed < _MAX_ENTRY_STEP_CUBED / max(power, 1.0) ** 2
    converged = mu_converged & is_near_sphere & entries_converged
    return mu_step, converged & ~rejected, rejected
