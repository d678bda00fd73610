"""The logarithms in which the safeguarded solver works, so that no scale is extreme.

For each group of WIDTH entries, `work` holds the SLOTS named below. `counts` gives the multiplicity
of each entry, and is empty if all are 1. `equations` defines the other names.

A logarithm near 100 has an error of 1e-14. Without weights only a negligible entry has one. With
weights, the search ends with origins that make each entry's logarithms small: `log_mu` is measured
from near the solution, and u from the entry's `offset` times ln 2, where that is an integer.
"""

from typing import NamedTuple

from certify.arguments import Array
from certify.simd.compiling import helper
from certify.simd.elementary import (
    LN2,
    exp,
    expm1,
    join_log,
    log,
    log_ratio_parts,
    maximum,
    minimum,
    muladd,
    round_to_integer,
    split_float,
    two_product,
    where,
)
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import (
    lane_max,
    lane_sum,
    load,
    load_filled,
    load_unchecked,
    splat,
    store_unchecked,
)

SLOTS = 5
OVER_RADIUS, OVER_MU, U, RATE, OFFSET = range(0, SLOTS * WIDTH, WIDTH)

LOG_OF_ZERO = -5000.0  # Far below the log of any product of three floats.
MAX_LOG = 600.0  # Of a term in a sum that must not overflow.


class Problem(NamedTuple):
    """One vector's problem, and the origin μ = unit·2^exponent·exp(fraction) of `log_mu`."""

    p: float
    radius: float
    unit: float  # max |y_i|, or 1 with weights.
    exponent: float
    fraction: float
    has_offsets: bool  # Whether each u is measured from its own entry's offset.


@formula
def split_weighted_ratio(
    magnitude: Real, weight: Real, radius: Real
) -> tuple[Real, Real, Real, Real]:
    """Return (a, b, k, e) with magnitude·weight/radius = 2^k·(1 + e)·a/b, without overflow."""
    a, a_exponent = split_float(magnitude)
    w, w_exponent = split_float(weight)
    b, b_exponent = split_float(radius)
    product, error = two_product(a, w)
    return product, b, a_exponent + w_exponent - b_exponent, error / product


@helper
def store_logs(y: Array, weights: Array | None, work: Array, problem: Problem) -> None:
    """Store in `work` log(w|y|/radius), log(|y|/(w·μ)) and the offset, for the chunk `y`."""
    power = problem.p - 1
    for i in range(0, len(y), WIDTH):
        magnitude = abs(load(y, i))
        offset = splat(0.0)
        if weights is None:
            over_radius = join_log(*log_ratio_parts(magnitude, problem.radius))
            over_mu = join_log(*log_ratio_parts(magnitude, problem.unit))
        else:
            weight = load_filled(weights, i, 1.0)
            a, b, exponent, error = split_weighted_ratio(magnitude, weight, problem.radius)
            k, fraction = log_ratio_parts(a, b)
            mu_k, mu_fraction = log_ratio_parts(magnitude, weight)
            k = k + exponent
            mu_k = mu_k - problem.exponent
            mu_fraction = mu_fraction - problem.fraction
            if problem.has_offsets:
                bound = minimum(join_log(k, fraction), join_log(mu_k, mu_fraction) / power)
                offset = round_to_integer(maximum(bound, LOG_OF_ZERO) * (1 / LN2))
            shift, error_of_shift = two_product(offset, power)
            over_radius = join_log(k - offset, fraction + error)
            over_mu = muladd((mu_k - shift) - error_of_shift, LN2, mu_fraction)
        store_unchecked(
            work, SLOTS * i + OVER_RADIUS, where(magnitude > 0.0, over_radius, LOG_OF_ZERO)
        )
        store_unchecked(work, SLOTS * i + OVER_MU, where(magnitude > 0.0, over_mu, LOG_OF_ZERO))
        store_unchecked(work, SLOTS * i + OFFSET, where(magnitude > 0.0, offset, 0.0))


@helper
def find_log_extremes(work: Array, entry_count: int) -> tuple[float, float, float]:
    """Scan the logarithms of the first `entry_count` entries in `work`.

    Returns:
        The largest `over_radius`, the largest `over_mu`, and a lower bound on `log_mu`: the highest
        value at which one entry uses the whole radius.
    """
    max_over_radius = max_over_mu = lower_bound = splat(LOG_OF_ZERO)
    for i in range(0, SLOTS * entry_count, SLOTS * WIDTH):
        over_radius = load_unchecked(work, i + OVER_RADIUS)
        over_mu = load_unchecked(work, i + OVER_MU)
        entry_bound = over_mu + log(-expm1(-maximum(over_radius, 1e-300)))
        max_over_radius = maximum(over_radius, max_over_radius)
        max_over_mu = maximum(over_mu, max_over_mu)
        lower_bound = maximum(where(over_radius > 0.0, entry_bound, LOG_OF_ZERO), lower_bound)
    return lane_max(max_over_radius), lane_max(max_over_mu), lane_max(lower_bound)


@helper
def compute_initial_sums(
    work: Array,
    entry_count: int,
    weights: Array | None,
    counts: Array,
    p: float,
    log_largest: float,
) -> tuple[float, float]:
    """Compute from `work` the sums behind the initial guess, with b = w|y|/max w|y|.

    `log_largest` is log(max w|y|/radius), and `counts` is empty or holds multiplicities.

    Returns:
        Σ b^p, and Σ b^(2p-1)·exp(-over_mu) at `log_mu` = 0.
    """
    power_sum = rate_sum = splat(0.0)
    for i in range(0, entry_count, WIDTH):
        logs = over_mu = load_unchecked(work, SLOTS * i + OVER_MU)
        if weights is not None:
            logs = load_unchecked(work, SLOTS * i + OVER_RADIUS) - log_largest
        count = load(counts, i) if len(counts) else splat(1.0)
        count = where(over_mu > LOG_OF_ZERO, count, 0.0)
        power_sum = muladd(exp(minimum(p * logs, MAX_LOG)), count, power_sum)
        rate_sum = muladd(exp(minimum((2 * p - 1) * logs - over_mu, MAX_LOG)), count, rate_sum)
    return lane_sum(power_sum), lane_sum(rate_sum)
