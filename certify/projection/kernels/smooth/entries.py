"""The safeguarded solver's work on a chunk of entries, whose logs are already stored."""

import math

from certify.arguments import Array
from certify.projection.kernels.shared.rows import BLOCK_SIZE, sum_lane_pairs
from certify.projection.kernels.smooth.equations import (
    add_moments,
    compute_entry_step,
    predict_log_change,
)
from certify.projection.kernels.smooth.extended import extended_log_ratio, extended_power
from certify.projection.kernels.smooth.logs import (
    LOG_OF_ZERO,
    MAX_LOG,
    OFFSET,
    OVER_MU,
    OVER_RADIUS,
    RATE,
    SLOTS,
    Problem,
    U,
    split_weighted_ratio,
)
from certify.simd.compiling import helper
from certify.simd.elementary import (
    LN2,
    LN2_HIGH,
    LN2_LOW,
    clip,
    copysign,
    exp,
    exp2_integer,
    exp_parts,
    log1p,
    maximum,
    minimum,
    muladd,
    shifted_exp,
    split_float,
    two_product,
    two_sum,
    where,
)
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import (
    any_lane,
    lane_max,
    lane_sum,
    load,
    load_filled,
    load_unchecked,
    splat,
    store,
    store_unchecked,
)

_NEGLIGIBLE_LOG = -120.0  # The log of a fraction that cannot matter, even when multiplied by p.
_STEP_TOLERANCE = 1.5e-5  # The error after such a step is about step³/12.
_SMALL_RESIDUAL = 0.5  # Of (y_i - x_i)/y_i.
_LOG_HALF = -0.7  # Approximately.

NO_PREVIOUS_STEP = math.nan  # As `mu_step`: `work` holds no earlier solution to start from.


@formula
def _compute_halley_step(
    u: Real, over_radius: Real, over_mu: Real, power: Real
) -> tuple[Real, Real]:
    """Return Halley's step on exp(u - over_radius) + exp(power·u - over_mu) = 1, and the rate."""
    x_scale, x_part = exp_parts(maximum(u - over_radius, 2 * _NEGLIGIBLE_LOG))
    residual_scale, residual_part = exp_parts(
        clip(muladd(power, u, -over_mu), 2 * _NEGLIGIBLE_LOG, 1.0)
    )
    # Taking 1 from the larger scale first keeps the digits of a fraction near 1.
    coarse = (maximum(x_scale, residual_scale) - 1.0) + minimum(x_scale, residual_scale)
    residual = muladd(x_scale, x_part, muladd(residual_scale, residual_part, coarse))
    x_fraction = muladd(x_scale, x_part, x_scale)
    step, rate = compute_entry_step(
        residual, x_fraction, muladd(residual_scale, residual_part, residual_scale), power
    )
    return step, rate


@helper
def solve_entries(
    work: Array, entry_count: int, power: float, log_mu: float, mu_step: float
) -> None:
    """Solve each entry's equation at `log_mu` by Halley's method; store u and the rate in `work`.

    The iteration ends when no step exceeds _STEP_TOLERANCE/max(power, 1), where `power` is p - 1.
    It starts from the solution stored before the step `mu_step`, unless that is NO_PREVIOUS_STEP.
    """
    tolerance = _STEP_TOLERANCE / max(power, 1.0)
    for i in range(0, SLOTS * entry_count, SLOTS * WIDTH):
        over_radius = load_unchecked(work, i + OVER_RADIUS)
        over_mu = load_unchecked(work, i + OVER_MU) - log_mu
        bound = u = minimum(over_radius, over_mu * (1 / power))
        needs_iteration = minimum(u - over_radius, muladd(power, u, -over_mu)) > _NEGLIGIBLE_LOG
        if not math.isnan(mu_step):
            # u is concave in log μ, so a linear prediction is one more upper bound.
            guess = muladd(load_unchecked(work, i + RATE), -mu_step, load_unchecked(work, i + U))
            lowest = bound + _NEGLIGIBLE_LOG / max(power, 1.0)
            u = where(needs_iteration & (guess > lowest), minimum(guess, bound), bound)
        while True:
            step, rate = _compute_halley_step(u, over_radius, over_mu, power)
            step = where(needs_iteration, step, 0.0)
            u = minimum(u + step, bound)
            if not any_lane(abs(step) > tolerance):
                break
        store_unchecked(work, i + U, u)
        store_unchecked(
            work, i + RATE, where(needs_iteration, rate, where(u < over_radius, 1 / power, 0.0))
        )


@helper
def compute_moments(
    work: Array, entry_count: int, counts: Array, p: float
) -> tuple[float, float, float, float]:
    """Return Σ z^p, its two moments and the largest rate, for the entries solved in `work`."""
    total = error = first_moment = second_moment = max_rate = splat(0.0)
    for start in range(0, entry_count, BLOCK_SIZE):
        block_sum = splat(0.0)
        for i in range(start, min(start + BLOCK_SIZE, entry_count), WIDTH):
            u = muladd(
                load_unchecked(work, SLOTS * i + OFFSET), LN2, load_unchecked(work, SLOTS * i + U)
            )
            term = exp(minimum(p * u, MAX_LOG))
            rate = load_unchecked(work, SLOTS * i + RATE)
            if len(counts):
                term = term * load(counts, i)
            block_sum = block_sum + term
            max_rate = maximum(where(u > LOG_OF_ZERO / 2, rate, 0.0), max_rate)
            first_moment, second_moment = add_moments(
                term, rate, p, p - 1, first_moment, second_moment
            )
        total, carry = two_sum(total, block_sum)
        error = error + carry
    return (
        lane_sum(total + error),
        lane_sum(first_moment),
        lane_sum(second_moment),
        lane_max(max_rate),
    )


@helper
def compute_extended_power_sum(
    y: Array, weights: Array | None, counts: Array, work: Array, problem: Problem, log_mu: float
) -> tuple[float, float]:
    """Return Σ z^p as a (high, low) pair, for the u in `work`; for x = |y| if `log_mu` is -inf."""
    p = problem.p
    total = splat(0.0)
    error = splat(0.0)
    for i in range(0, len(y), WIDTH):
        magnitude = abs(load(y, i))
        a, b, exponent, low = split_weighted_ratio(
            magnitude, load_filled(weights, i, 1.0), problem.radius
        )
        high, carry = extended_log_ratio(a * exp2_integer(clip(exponent, -1000.0, 1000.0)), b)
        low = low + carry
        if log_mu > -math.inf:
            # An entry that barely changes is most accurate when computed from its residual.
            u = load_unchecked(work, SLOTS * i + U)
            offset = load_unchecked(work, SLOTS * i + OFFSET)
            residual_fraction = exp(
                minimum((p - 1) * u - (load_unchecked(work, SLOTS * i + OVER_MU) - log_mu), 0.0)
            )
            is_near_y = residual_fraction * max(p - 1, 1.0) < _SMALL_RESIDUAL
            high = where(is_near_y, high, offset * LN2_HIGH)
            change = log1p(-minimum(residual_fraction, 0.5))
            high, carry = two_sum(high, where(is_near_y, change, u))
            low = where(is_near_y, low, offset * LN2_LOW) + carry
        high, low = two_sum(where(magnitude > 0.0, high, LOG_OF_ZERO), low)
        high, low = extended_power(high, low, p)
        if len(counts):
            high, carry = two_product(high, load(counts, i))
            low = muladd(low, load(counts, i), carry)
        total, carry = two_sum(total, high)
        error = error + (carry + low)
    pair: tuple[float, float] = sum_lane_pairs(total, error)
    return pair


@helper
def write_projection(
    y: Array, weights: Array | None, x: Array, work: Array, problem: Problem, mu_step: float
) -> None:
    """Write `x` from the solution in `work`, after a last `mu_step` taken by Taylor series."""
    radius, radius_exponent = split_float(problem.radius)
    for i in range(0, len(y), WIDTH):
        entries = load(y, i)
        u = load_unchecked(work, SLOTS * i + U)
        magnitude, exponent = split_float(abs(entries))
        weight, weight_exponent = split_float(load_filled(weights, i, 1.0))
        change = predict_log_change(load_unchecked(work, SLOTS * i + RATE), problem.p - 1, mu_step)
        log_x_fraction = u - load_unchecked(work, SLOTS * i + OVER_RADIUS)
        # Scale from y_i if x_i is over half of it, so that an unchanged entry stays exact.
        is_near_y = log_x_fraction > _LOG_HALF
        exponent = where(
            is_near_y,
            exponent,
            load_unchecked(work, SLOTS * i + OFFSET) + radius_exponent - weight_exponent,
        )
        base = where(is_near_y, magnitude, radius / weight)
        logs = where(is_near_y, log_x_fraction, u) + change
        store(x, i, copysign(minimum(shifted_exp(base, logs, exponent), abs(entries)), entries))
