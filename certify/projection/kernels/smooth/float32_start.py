"""Solves a tile in single precision, which gives twice the lanes and far shorter polynomials.

`work` holds four singles for each entry: its two logarithms at `log_mu` = 0, u and the rate. SPARE
more follow. `log_mu` is 0 at μ = max |y_i|/w_i. `equations` defines the names.
"""

import math
from typing import NamedTuple

from certify.arguments import Array
from certify.projection.kernels.shared.tiles import vector_max, vector_sum
from certify.projection.kernels.smooth.equations import (
    add_moments,
    apply_halley_correction,
    compute_entry_step,
    compute_rate_derivative,
    compute_residual_growth,
)
from certify.projection.kernels.smooth.float32_math import exp, log, log1p
from certify.simd.compiling import helper
from certify.simd.elementary import clip, maximum, minimum, muladd, where
from certify.simd.lanes import Real, formula
from certify.simd.memory import (
    WIDE,
    any_lane,
    load_single_unchecked,
    load_wide,
    load_wide_filled,
    store_unchecked,
    to_single,
    to_wide,
)

SLOTS = 4
_OVER_RADIUS, _OVER_MU, U, RATE = range(0, SLOTS * WIDE, WIDE)

_BLOCK_SIZE = 32 * WIDE  # Sums pass to double precision this often.
SPARE = SLOTS * _BLOCK_SIZE

# Tuned for speed, as are the limits on a step below: `refinement` checks the result.
_MAX_SWEEPS = 24
_STEP_TOLERANCE = 0.015  # The error after such a step is about 1e-6.


class Corner(NamedTuple):
    """How one entry's u lies below its two upper bounds, near the point where they are equal."""

    depth: float  # u minus the bounds, where they are equal.
    right_slope: float  # How fast that difference decays on each side.
    left_slope: float


@helper
def store_logs(
    y: Array,
    weights: Array | None,
    work: Array,
    p: float,
    largest: Real,
    dual_largest: Real,
    log_largest: Real,
    span: int,
) -> tuple[Real, Real]:
    """Store in `work` the two logarithms of each entry of a tile, in single precision.

    Args:
        y: The tile.
        weights: A positive weight for each entry of a vector, or None.
        work: Scratch space, in the layout that this package's modules describe.
        p: The exponent of the norm.
        largest: max w|y|.
        dual_largest: max |y|/w.
        log_largest: log(largest/radius).
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        With b = w|y|/largest: log ‖b‖_p, and the mean rate near λ = 0, divided by λ in these units.
    """
    power_sum = rate_sum = to_wide(0.0)
    scale = 1 / largest
    balance = dual_largest / largest
    for start in range(0, len(y), _BLOCK_SIZE):
        block = range(start, min(start + _BLOCK_SIZE, len(y)), WIDE)
        for i in block:
            weight = load_wide_filled(weights, i, 1.0)
            magnitude = to_single(abs(load_wide(y, i)) * weight * scale)
            logs = log(maximum(magnitude, 2e-38))
            store_unchecked(work, SLOTS * i + U, magnitude)
            store_unchecked(work, SLOTS * i + RATE, logs)
            store_unchecked(work, SLOTS * i + _OVER_RADIUS, logs + log_largest)
            if weights is not None:
                logs = logs - log(to_single(weight * weight * balance))
            store_unchecked(work, SLOTS * i + _OVER_MU, logs)
        block_power_sum = block_rate_sum = to_single(0.0)
        for i in block:
            magnitude = load_single_unchecked(work, SLOTS * i + U)
            logs = load_single_unchecked(work, SLOTS * i + RATE)
            gradient = where(magnitude > 0.0, exp(logs * (p - 1)), 0.0)
            block_power_sum = muladd(magnitude, gradient, block_power_sum)
            square = gradient * gradient
            if weights is not None:
                weight = load_wide(weights, i)
                square = square * to_single(weight * weight * balance)
            block_rate_sum = block_rate_sum + square
        power_sum = power_sum + to_wide(block_power_sum)
        rate_sum = rate_sum + to_wide(block_rate_sum)
    power_sum = vector_sum(to_single(power_sum), span)
    rate_sum = vector_sum(to_single(rate_sum), span)
    return log(power_sum) * (1 / p), rate_sum / power_sum


@helper
def compute_corner(power: float) -> Corner:
    """Return the constants of the initial guess for u = log z, given `power` = p - 1."""
    u = math.log(0.5 * min(power, 1 / power) ** 0.7) / max(power, 1.0)  # A start, tuned for speed.
    for _ in range(2):
        x_fraction = math.exp(u)
        residual_fraction = math.exp(power * u)
        step, rate = compute_entry_step(
            x_fraction + residual_fraction - 1, x_fraction, residual_fraction, power
        )
        u += step
    return Corner(u, (1 - power * rate) / (4 * u), -power * rate / (4 * u))


@formula
def _guess_initial_u(
    over_radius: Real, over_mu: Real, depth: Real, right_slope: Real, left_slope: Real
) -> Real:
    """Return a guess at u: the smaller of its two bounds, plus `depth` decaying with their gap."""
    gap = over_radius - over_mu
    decay = maximum(1.0 + minimum(gap * right_slope, gap * left_slope), 0.0)
    return muladd(depth, (decay * decay) * (decay * decay), minimum(over_radius, over_mu))


@helper
def predict_entries(
    work: Array,
    tile_size: int,
    power: float,
    log_mu: Real,
    mu_step: Real,
    min_offset: Real,
    max_offset: Real,
) -> None:
    """Update each u = log z in `work` for a step `mu_step` that ends at `log_mu`.

    The prediction is kept between `min_offset` and `max_offset` from the smaller bound on u.
    """
    for i in range(0, SLOTS * tile_size, SLOTS * WIDE):
        rate = load_single_unchecked(work, i + RATE)
        over_mu = load_single_unchecked(work, i + _OVER_MU) - log_mu
        correction = 1.0 + clip(compute_rate_derivative(rate, power) * (0.5 * mu_step), -0.5, 0.5)
        u = muladd(rate * correction, -mu_step, load_single_unchecked(work, i + U))
        bound = minimum(load_single_unchecked(work, i + _OVER_RADIUS), over_mu * (1 / power))
        store_unchecked(work, i + U, clip(u, bound + min_offset, bound + max_offset))


@helper
def _step_entries(
    work: Array, tile_size: int, p: float, log_mu: Real, gate: Real, span: int
) -> tuple[Real, Real, Real, Real]:
    """Take one Halley step on each u in `work` at `log_mu`, in the lanes where `gate` is 1.

    Returns:
        For each vector: Σ z^p, its two moments divided by it, and the largest step.
    """
    power = p - 1
    power_sum = first_moment = second_moment = to_wide(0.0)
    max_step = to_single(0.0)
    for start in range(0, SLOTS * tile_size, SPARE):
        # Several short loops overlap in the processor better than one long one.
        block = range(start, min(start + SPARE, SLOTS * tile_size), SLOTS * WIDE)
        spare = len(work) - SPARE - start
        for i in block:
            u = load_single_unchecked(work, i + U)
            over_mu = load_single_unchecked(work, i + _OVER_MU) - log_mu
            store_unchecked(work, spare + i, exp(u - load_single_unchecked(work, i + _OVER_RADIUS)))
            store_unchecked(work, spare + i + WIDE, exp(muladd(u, power, -over_mu)))
        for i in block:
            x_fraction = load_single_unchecked(work, spare + i)
            residual_fraction = load_single_unchecked(work, spare + i + WIDE)
            change, rate = compute_entry_step(
                (x_fraction - 1.0) + residual_fraction, x_fraction, residual_fraction, power
            )
            max_step = maximum(max_step, abs(change))
            store_unchecked(work, i + U, muladd(gate, change, load_single_unchecked(work, i + U)))
            store_unchecked(work, i + RATE, minimum(abs(rate), 1 / power))
        block_power_sum = block_first = block_second = to_single(0.0)
        for i in block:
            term = exp(load_single_unchecked(work, i + U) * p)
            rate = load_single_unchecked(work, i + RATE)
            block_power_sum = block_power_sum + term
            block_first, block_second = add_moments(term, rate, p, power, block_first, block_second)
        power_sum = power_sum + to_wide(block_power_sum)
        first_moment = first_moment + to_wide(block_first)
        second_moment = second_moment + to_wide(block_second)
    total = vector_sum(to_single(power_sum), span)
    first_moment = vector_sum(to_single(first_moment), span)
    second_moment = vector_sum(to_single(second_moment), span)
    return total, first_moment / total, second_moment / total, vector_max(max_step, span)


@helper
def solve_tile(
    work: Array,
    tile_size: int,
    p: float,
    corner: Corner,
    log_mu: Real,
    lower_bound: Real,
    upper_bound: float,
    active: Real,
    span: int,
) -> tuple[Real, Real]:
    """Iterate on log μ and on every u = log z together, by Halley's method in single precision.

    A lane stops when both scaled steps are below _STEP_TOLERANCE, or after _MAX_SWEEPS. It is then
    left unchanged, so that no result depends on its neighbours. See docs/projection.md, "Method".

    Args:
        work: The logarithms from `store_logs`. On return it also holds u and the rates.
        tile_size: The length of the tile.
        p: The exponent of the norm.
        corner: The result of `compute_corner`.
        log_mu: The initial guess.
        lower_bound: A lower bound on log μ.
        upper_bound: An upper bound on log μ.
        active: The lanes to solve.
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        log μ, and the lanes that did not converge.
    """
    power = p - 1
    mu_step = to_single(0.0)
    for i in range(0, SLOTS * tile_size, SLOTS * WIDE):
        over_radius = load_single_unchecked(work, i + _OVER_RADIUS)
        over_mu = (load_single_unchecked(work, i + _OVER_MU) - log_mu) * (1 / power)
        store_unchecked(
            work,
            i + U,
            _guess_initial_u(
                over_radius, over_mu, corner.depth, corner.right_slope, corner.left_slope
            ),
        )
    for _ in range(_MAX_SWEEPS):
        gate = where(active, 1.0, to_single(0.0))
        power_sum, first_moment, second_moment, max_step = _step_entries(
            work, tile_size, p, log_mu, gate, span
        )
        excess = log(power_sum) * (1 / p)
        proposed_step = (
            log1p(compute_residual_growth(1.0 - exp(-excess), first_moment, power)) + power * excess
        )
        proposed_step = apply_halley_correction(
            proposed_step, first_moment, second_moment, p, power
        )
        # A step may undo only part of the last one, or Halley's method could cycle.
        low = maximum(where(mu_step > 0.0, -0.7 * mu_step, -20.0), lower_bound - log_mu)
        high = minimum(where(mu_step < 0.0, -0.7 * mu_step, 20.0), upper_bound - log_mu)
        mu_step = where(active, clip(proposed_step, low, high), 0.0)
        slack = where(active, 0.0, to_single(1e30))
        log_mu = log_mu + mu_step
        predict_entries(work, tile_size, power, log_mu, mu_step, 1.1 * corner.depth - slack, slack)
        remaining = maximum(abs(proposed_step) * (1 / min(power, 1.0)), max_step * max(power, 1.0))
        active = active & ~(remaining < _STEP_TOLERANCE)
        if not any_lane(active):
            break
    return log_mu, active
