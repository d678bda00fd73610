"""The solver for any finite input: Halley's method inside a bracket, with every entry converged.

Near the sphere, and where the problem may be ill-conditioned, the norm is taken to 19 digits.
"""

import math

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.shared.constants import EUCLIDEAN_P
from certify.projection.kernels.shared.rows import (
    copy_inside_vector,
    fill_zeros,
    find_max_magnitude,
    write_solver_info,
)
from certify.projection.kernels.smooth import entries
from certify.projection.kernels.smooth.equations import (
    MAX_CONDITION,
    apply_halley_correction,
    compute_residual_growth,
)
from certify.projection.kernels.smooth.logs import (
    LOG_OF_ZERO,
    SLOTS,
    Problem,
    compute_initial_sums,
    find_log_extremes,
    store_logs,
)
from certify.simd.compiling import helper, kernel
from certify.simd.elementary import EPSILON, LN2, join_log, log_ratio, round_to_integer, two_sum
from certify.simd.lanes import WIDTH

_CHUNK_SIZE = 1 << 20  # A longer vector is solved chunk by chunk, from scratch at each step.
_MAX_P = 1e30  # Beyond it x no longer changes in float64; only log λ does.
_NEAR_SPHERE = 1e-7  # Closer than this, a plain sum could misjudge y, or leave λ few digits.
_MAX_TAYLOR_STEP = 6e-6  # A last step this small is taken by Taylor series: its cube is 2e-16.
_EXCESS_NOISE = 2e-15  # The noise in the excess; tuned.
# A `log_mu` this small changes no entry by enough to invalidate its offset.
_NEAR_ORIGIN = 0.01
_MAX_STALLS = 2  # After this many steps in a row that do not halve the excess, bisect.
# Between these values of Σ z^p, its logarithm is taken from the extended sum.
_MIN_EXTENDED_SUM = 0.5
_MAX_EXTENDED_SUM = 2


@helper
def _initialize_search(
    y: Array, weights: Array | None, counts: Array, work: Array, problem: Problem, d: int
) -> tuple[float, float, float, float, float]:
    """Measure how far the vector `y` is outside the ball, and bracket log μ.

    `work` receives the logarithms. `d` is the length of the vector, multiplicities included.

    Returns:
        The excess log(‖w·y‖_p/radius); the stiffness, which is the relative change in the radius
        that changes x by a relative 1; and a guess, a lower bound and an upper bound for log μ.
    """
    p = problem.p
    max_over_radius = LOG_OF_ZERO
    max_over_mu = LOG_OF_ZERO
    lower_bound = LOG_OF_ZERO
    if weights is None:
        max_over_radius = log_ratio(problem.unit, problem.radius)
        max_over_mu = 0.0
        if max_over_radius > 0:
            lower_bound = math.log1p(-problem.radius / problem.unit)
    else:
        for i in range(0, len(y), _CHUNK_SIZE):
            chunk_weights = weights if weights is None else weights[i : i + _CHUNK_SIZE]
            store_logs(y[i : i + _CHUNK_SIZE], chunk_weights, work, problem)
            chunk_over_radius, chunk_over_mu, chunk_bound = find_log_extremes(
                work, min(len(y) - i, _CHUNK_SIZE)
            )
            max_over_radius = max(max_over_radius, chunk_over_radius)
            max_over_mu = max(max_over_mu, chunk_over_mu)
            lower_bound = max(lower_bound, chunk_bound)
    power_sum = rate_sum = 0.0
    for i in range(0, len(y), _CHUNK_SIZE):
        y_chunk = y[i : i + _CHUNK_SIZE]
        counts_chunk = counts[i : i + _CHUNK_SIZE]
        if weights is None or len(y) > _CHUNK_SIZE:
            weights_chunk = weights if weights is None else weights[i : i + _CHUNK_SIZE]
            store_logs(y_chunk, weights_chunk, work, problem)
        chunk_power_sum, chunk_rate_sum = compute_initial_sums(
            work, len(y_chunk), weights, counts_chunk, p, max_over_radius
        )
        power_sum = power_sum + chunk_power_sum
        rate_sum = rate_sum + chunk_rate_sum
    excess = math.log(power_sum) / p + max_over_radius
    rate_sum = rate_sum / power_sum
    if abs(excess) < min(_NEAR_SPHERE, 1 / p):
        high, low = entries.compute_extended_power_sum(y, weights, counts, work, problem, -math.inf)
        excess = math.log1p((high - 1) + low) / p
    guess = math.log(-math.expm1(-excess) / rate_sum) + math.log(power_sum) * (1 - 1 / p)
    # A relative change in the radius moves x by up to √d times as much.
    stiffness = min(rate_sum, 1.0) if weights is None else 1 / math.sqrt(d)
    return excess, stiffness, guess, lower_bound, max_over_mu + math.log(d) * (1 - 1 / p)


@helper
def _evaluate_excess(
    y: Array,
    weights: Array | None,
    counts: Array,
    work: Array,
    problem: Problem,
    log_mu: float,
    mu_step: float,
    extended: bool,
) -> tuple[float, float, float, float]:
    """Solve every entry of `y` at `log_mu`, which is `mu_step` from the previous call's.

    Returns:
        The excess log ‖z‖_p, to 19 digits if `extended`; the two moments; and the largest rate.
    """
    power_sum = first_moment = second_moment = max_rate = high = low = 0.0
    for i in range(0, len(y), _CHUNK_SIZE):
        y_chunk = y[i : i + _CHUNK_SIZE]
        counts_chunk = counts[i : i + _CHUNK_SIZE]
        weights_chunk = weights if weights is None else weights[i : i + _CHUNK_SIZE]
        if len(y) > _CHUNK_SIZE:
            store_logs(y_chunk, weights_chunk, work, problem)
        previous_step = mu_step if len(y) <= _CHUNK_SIZE else entries.NO_PREVIOUS_STEP
        entries.solve_entries(work, len(y_chunk), problem.p - 1, log_mu, previous_step)
        chunk_sum, chunk_first, chunk_second, chunk_rate = entries.compute_moments(
            work, len(y_chunk), counts_chunk, problem.p
        )
        power_sum = power_sum + chunk_sum
        first_moment = first_moment + chunk_first
        second_moment = second_moment + chunk_second
        max_rate = max(max_rate, chunk_rate)
        if extended:
            chunk_high, chunk_low = entries.compute_extended_power_sum(
                y_chunk, weights_chunk, counts_chunk, work, problem, log_mu
            )
            high, carry = two_sum(high, chunk_high)
            low += carry + chunk_low
    if extended and _MIN_EXTENDED_SUM < power_sum < _MAX_EXTENDED_SUM:
        log_power_sum = math.log1p((high - 1) + low)
    else:
        log_power_sum = math.log(power_sum)
    return log_power_sum / problem.p, first_moment / power_sum, second_moment / power_sum, max_rate


@helper
def _find_log_mu(
    y: Array,
    weights: Array | None,
    counts: Array,
    work: Array,
    problem: Problem,
    log_mu: float,
    lower_bound: float,
    upper_bound: float,
    extended: bool,
) -> tuple[float, float, float]:
    """Find the log μ at which x is on the sphere, by Halley's method safeguarded by bisection.

    The search ends when the next step is small enough for a Taylor series, when the excess stalls
    at rounding level, or when the bracket is a few ulp wide. See docs/projection.md, "Method".

    Args:
        y: The input vector.
        weights: A positive weight for each entry of a vector, or None.
        counts: The multiplicity of each entry, or an empty array if all are 1.
        work: The logarithms from `store_logs`. On return it also holds u and the rates.
        problem: p, the radius, and the origin of `log_mu`.
        log_mu: The initial guess.
        lower_bound: A lower bound on log μ, up to rounding.
        upper_bound: An upper bound on log μ, up to rounding.
        extended: Whether to compute the norm to 19 digits.

    Returns:
        The last log μ evaluated, the step that remains from it, and the condition number.
    """
    p = problem.p
    power = problem.p - 1
    # The bracket is wider than the two bounds, since these are rounded.
    low = max(lower_bound, LOG_OF_ZERO + 1000) - 1
    high = upper_bound + 1
    log_mu = max(lower_bound, low + 1, min(upper_bound, log_mu))
    previous_log_mu = math.nan  # So that the first step is NO_PREVIOUS_STEP.
    previous_excess = math.inf
    stall_count = 0
    while True:
        excess, first_moment, second_moment, max_rate = _evaluate_excess(
            y, weights, counts, work, problem, log_mu, log_mu - previous_log_mu, extended
        )
        growth = compute_residual_growth(-math.expm1(-excess), first_moment, power)
        mu_step = math.log1p(growth) + power * excess
        mu_step = apply_halley_correction(mu_step, first_moment, second_moment, p, power)
        condition = max_rate / first_moment
        if abs(mu_step) < _MAX_TAYLOR_STEP * min(power, 1.0):
            return log_mu, mu_step, condition
        # Near p = 1, one unit in the last place of log μ can be too long for a Taylor step.
        stall_count = stall_count + 1 if abs(excess) >= 0.5 * previous_excess else 0
        previous_excess = abs(excess)
        is_noise = abs(excess) <= _EXCESS_NOISE and not extended
        if stall_count and (
            is_noise or (excess <= _EXCESS_NOISE and abs(mu_step) <= _EXCESS_NOISE * abs(log_mu))
        ):
            return log_mu, 0.0, condition
        if excess > 0:
            low = log_mu
        else:
            high = log_mu
        resolution = 2 * EPSILON * max(abs(log_mu), 1e-20)
        previous_log_mu = log_mu
        if high - low <= 2 * resolution:
            if log_mu >= high:
                return log_mu, 0.0, condition
            log_mu = high  # End on the feasible side.
            continue
        log_mu += mu_step if abs(mu_step) > resolution else math.copysign(resolution, excess)
        log_mu = max(log_mu, lower_bound) if low < lower_bound < high else log_mu
        log_mu = min(log_mu, upper_bound) if low < upper_bound < high else log_mu
        if not low < log_mu < high or stall_count >= _MAX_STALLS:
            log_mu = 0.5 * (low + high)


def allocate_work(row_length: int) -> Array:
    """Return scratch space for rows of `row_length`. NumPy asks for huge pages; numba does not."""
    return np.empty(SLOTS * (min(row_length, _CHUNK_SIZE) + WIDTH))


@kernel
def project_marked_rows(
    y: Array,
    p: float,
    radii: Array,
    x: Array,
    solver_info: Array,
    weights: Array | None,
    guesses: Array,
    counts: Array,
    d: int,
    max_magnitude: float,
    work: Array,
) -> bool:
    """Project onto the l_p ball each row that has UNSOLVED_MARK in x[row, 0].

    `_find_log_mu` is repeated in extended precision if the problem is ill-conditioned, and with
    weights until the origin of log μ is within _NEAR_ORIGIN of the solution.

    Args:
        y: The input vectors, one in each row.
        p: The exponent of the norm.
        radii: The radius for each row.
        x: Output: the projection, with the shape of `y`.
        solver_info: Output: one row of named columns for each vector, or no rows to skip them.
        weights: A positive weight for each entry of a vector, or None.
        guesses: A guess at each row's log μ, or an empty array.
        counts: Empty, or the multiplicities that make `y` the summary of a longer vector. A row
            stays marked if the summary is too coarse for it.
        d: The length of the vector, multiplicities included.
        max_magnitude: With `counts`, the largest magnitude in the summarised vector.
        work: Scratch space from `allocate_work`.

    Returns:
        Whether every entry of those rows is finite.
    """
    true_p = p
    p = min(p, _MAX_P)
    row_length = y.shape[1]
    # A summary holds Σ x^p to 5e-16 (tuned), so the norm to 5e-16/p. Half of 1e-14 may be lost.
    max_condition = 10 * p if len(counts) else math.inf
    for row in range(len(y)):
        source = y[row]
        target = x[row]
        radius = radii[row]
        if row_length and not math.isnan(target[0]):
            continue
        largest = max_magnitude if len(counts) else find_max_magnitude(source)
        if math.isnan(largest):
            return False
        if largest == 0 or radius == math.inf:
            copy_inside_vector(source, target, solver_info, row)
            continue
        if radius == 0:
            fill_zeros(target, solver_info, row)
            continue

        problem = Problem(p, radius, largest if weights is None else 1.0, 0.0, 0.0, False)
        excess, stiffness, log_mu, lower_bound, upper_bound = _initialize_search(
            source, weights, counts, work, problem, d
        )
        extended = abs(excess) < min(_NEAR_SPHERE, 1 / p)
        if extended and 3 / stiffness > max_condition:
            continue
        if excess <= 2 * EPSILON * stiffness:
            copy_inside_vector(source, target, solver_info, row)
            continue
        if len(guesses) and guesses[row] > -math.inf and excess > (p - 1) * math.log(d):
            log_mu = guesses[row] - math.log(problem.unit)

        while True:
            log_mu, mu_step, condition = _find_log_mu(
                source, weights, counts, work, problem, log_mu, lower_bound, upper_bound, extended
            )
            if weights is None:
                # Up to p = 2 the largest entry has the least rate. The norm's error grows with u.
                condition = condition if p > EUCLIDEAN_P else 1.0
                if extended or not condition * (1 + math.log(d) / p) > 2 * MAX_CONDITION:
                    break
            elif problem.has_offsets and abs(log_mu) < _NEAR_ORIGIN:
                break
            else:
                exponent = round_to_integer((problem.fraction + log_mu) / LN2)
                fraction = join_log(-exponent, problem.fraction + log_mu)
                problem = Problem(p, radius, 1.0, problem.exponent + exponent, fraction, True)
                lower_bound = lower_bound - log_mu
                upper_bound = upper_bound - log_mu
                log_mu = 0.0
                if row_length <= _CHUNK_SIZE:
                    store_logs(source, weights, work, problem)
            log_mu = log_mu + mu_step
            extended = True
        if condition > max_condition:
            continue
        for i in range(0, row_length, _CHUNK_SIZE):
            y_chunk = source[i : i + _CHUNK_SIZE]
            weights_chunk = weights if weights is None else weights[i : i + _CHUNK_SIZE]
            if row_length > _CHUNK_SIZE:
                store_logs(y_chunk, weights_chunk, work, problem)
                entries.solve_entries(work, len(y_chunk), p - 1, log_mu, entries.NO_PREVIOUS_STEP)
            entries.write_projection(
                y_chunk, weights_chunk, target[i : i + _CHUNK_SIZE], work, problem, mu_step
            )
        log_multiplier = log_ratio(problem.unit, radius) + (2 - true_p) * math.log(radius)
        log_multiplier += join_log(problem.exponent, problem.fraction + log_mu + mu_step)
        write_solver_info(solver_info, row, False, math.exp(log_multiplier), log_multiplier, 0.0)
    return True
