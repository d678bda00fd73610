"""Moments, norms and order statistics of standard normal noise, in interval arithmetic.

Z is N(0, 1), ξ is N(0, I_d), and u(t) = P(|Z| ≥ t). No cost here grows with d.
"""

import math
from typing import Literal

from flint import arb

from certify.risk import normal
from certify.risk.interval import Interval, enclose

_MAX_TERMS = 400  # Eight standard deviations of 50; a geometric series bounds the remainder.


def compute_moment_norm(q: arb) -> arb:
    """Return ‖Z‖_q = (E|Z|^q)^{1/q}."""
    return normal.compute_absolute_moment(q) ** (1 / q)


def compute_magnitude_quantile(tail_probability: float | arb) -> arb:
    """Return u⁻¹(`tail_probability`): the value that |Z| exceeds with this probability."""
    return arb(2).sqrt() * arb(tail_probability).erfcinv()


@normal.use_128_bits
def compute_binomial_tail(trials: int, probability: arb, count: int) -> Interval:
    """Return an enclosure of P(Bin(`trials`, `probability`) ≥ `count`).

    Requires 0 < probability < 1 and 1 ≤ count ≤ trials. The enclosure is wide only for a count near
    the mean of a distribution whose standard deviation is over 50.
    """
    if count > trials * float(probability):
        tail = _sum_binomial_tail(trials, probability, count)
    else:
        tail = 1 - _sum_binomial_tail(trials, 1 - probability, trials - count + 1)
    low, high = enclose(tail)
    return Interval(max(low, 0.0), min(high, 1.0))


@normal.use_128_bits
def compute_norm_tail_lower_bound(d: int, r: float | arb, threshold: arb) -> float:
    """Return a lower bound on P(‖ξ‖_r ≥ `threshold`) in dimension `d`.

    It suffices that s entries reach threshold/s^{1/r}.
    """
    lower_bounds: list[float] = [
        compute_binomial_tail(d, 2 * normal.normal_sf(threshold / arb(s) ** (1 / arb(r))), s).low
        for s in _choose_dominant_counts(d, float(r))
    ]
    return max(lower_bounds)


def compute_norm_median_lower_bound(d: int, r: float | arb) -> float:
    """Return a lower bound on the median of ‖ξ‖_r in dimension `d`.

    With probability at least 1/2, s entries or more reach u⁻¹(s/d).
    """
    return max(
        enclose(arb(s) ** (1 / arb(r)) * compute_magnitude_quantile(arb(s) / d)).low
        for s in _choose_dominant_counts(d, float(r))
    )


@normal.use_128_bits
def bound_expected_order_statistic(d: int, rank: int) -> Interval:
    """Return bounds on the mean of the `rank`-th largest |ξ_i|, by Jensen's inequality twice.

    It is u⁻¹ of a uniform order statistic U. u⁻¹ is convex in U, as the density of |Z| decreases,
    and concave in -log U, as its hazard increases.
    """
    mean_log = arb(rank).digamma() - arb(d + 1).digamma()
    low = compute_magnitude_quantile(arb(rank) / (d + 1))
    return Interval(enclose(low).low, enclose(compute_magnitude_quantile(mean_log.exp())).high)


@normal.use_128_bits
def bound_expected_top_sum(d: int, k: int, power: Literal[1, 2] = 2) -> Interval:
    """Return bounds on the mean of the sum of the `k` largest |ξ_i|^power, for 1 ≤ k ≤ d.

    Let A(v) be the mean of |Z|^power over its upper tail of probability v. No k entries can average
    more than A(k/d). Given that the next entry has tail probability V they average A(V); A is
    convex, and E V = (k + 1)/(d + 1).
    """

    def compute_tail_mean(tail_probability: arb) -> arb:
        t = compute_magnitude_quantile(tail_probability)
        hazard = 2 * normal.normal_pdf(t) / tail_probability
        return hazard if power == 1 else 1 + t * hazard

    low, high = compute_tail_mean(arb(k + 1) / (d + 1)), compute_tail_mean(arb(k) / d)
    return Interval(enclose(k * low).low, enclose(k * high).high)


def _sum_binomial_tail(trials: int, probability: arb, count: int) -> arb:
    """Return an enclosure of the sum of the binomial probabilities from `count` up.

    The ratios of successive terms decrease, so a geometric series bounds the remainder.
    """
    log_coefficient = (
        arb(trials + 1).lgamma() - arb(count + 1).lgamma() - arb(trials - count + 1).lgamma()
    )
    term = (
        log_coefficient + count * probability.log() + (trials - count) * (-probability).log1p()
    ).exp()
    odds = probability / (1 - probability)
    total = arb(0)
    for successes in range(count, count + _MAX_TERMS):
        total += term
        ratio = odds * (trials - successes) / (successes + 1)
        term *= ratio
        if successes == trials or term < total * 1e-18:
            break
    return total.union(total + term / (1 - ratio)) if ratio < 1 else total.union(arb(1))


def _choose_dominant_counts(d: int, r: float) -> set[int]:
    """Return candidates for the number of entries that dominate ‖ξ‖_r.

    Σ|ξ_i|^r comes mostly from entries near √r, of which there are about d·e^{-r/2}.
    """
    center = d * math.exp(-r / 2)
    return {min(d, max(1, math.floor(center * 2**shift))) for shift in range(-3, 2)}
