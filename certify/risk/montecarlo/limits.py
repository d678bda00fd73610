"""Finite-sample confidence intervals. Each fails with probability at most alpha, over both sides.

They require the number of draws to be fixed before sampling.
"""

import math

import scipy
from flint import arb

from certify.risk.exact.gaussian import compute_binomial_tail
from certify.risk.interval import Interval, enclose
from certify.risk.montecarlo import Sample
from certify.risk.normal import use_128_bits

# A value may exceed a proved range by the rounding error of computing it, and no more.
_RANGE_TOLERANCE = 1e-12
# How far, in log odds, a binomial limit may lie outside the sharpest one proved.
_LOG_ODDS_TOLERANCE = 1e-9
# At odds of e⁻⁷⁰⁰, even 1e18 draws have a success with a probability far below any alpha allowed.
_MAX_LOG_ODDS = 700.0


def compute_lipschitz_mean_limits(sample: Sample, constant: float, alpha: float) -> Interval:
    """Return limits on E g(ξ), for g Lipschitz with this `constant` in the standard normal ξ.

    They are mean ± constant·√(2 log(2/alpha)/N), by Gaussian concentration.
    """
    margin = _compute_concentration_margin(sample, constant, alpha)
    return Interval(sample.mean - margin, sample.mean + margin)


def compute_lipschitz_square_limits(sample: Sample, constant: float, alpha: float) -> Interval:
    """Return limits on E g(ξ)², from a `sample` of g², for g Lipschitz with this `constant`.

    Let t = constant·√(2 log(2/alpha)/N).

    f = √(mean g²) is (constant/√N)-Lipschitz in all the noise, so it is within t of E f, and
    Poincaré's inequality bounds E f² - (E f)². Hence (f - t)₊² ≤ E g² ≤ (f + t)² + constant²/N.
    """
    root = math.sqrt(sample.mean)
    margin = _compute_concentration_margin(sample, constant, alpha)
    return Interval(max(0.0, root - margin) ** 2, (root + margin) ** 2 + constant**2 / sample.draws)


def compute_bernstein_limits(sample: Sample, low: float, high: float, alpha: float) -> Interval:
    """Return limits on the mean of a variable proved to lie in [`low`, `high`].

    They are those of Maurer and Pontil, Theorem 4:

    mean ± (√(2 V log(4/alpha)/N) + 7 (high - low) log(4/alpha)/(3 (N - 1))), V the sample variance.

    Raises:
        ArithmeticError: A draw of `sample` lies outside the range.
    """
    tolerance = _RANGE_TOLERANCE * max(abs(low), abs(high))
    if sample.least < low - tolerance or sample.greatest > high + tolerance:
        raise ArithmeticError(
            f"draws span [{sample.least}, {sample.greatest}], outside the range [{low}, {high}]"
        )
    if sample.draws == 1:
        return Interval(low, high)
    log_term = math.log(4 / alpha)
    degrees_of_freedom = sample.draws - 1
    margin = math.sqrt(2 * sample.scatter / degrees_of_freedom * log_term / sample.draws)
    margin += 7 * (high - low) * log_term / (3 * degrees_of_freedom)
    return Interval(max(low, sample.mean - margin), min(high, sample.mean + margin))


@use_128_bits
def compute_binomial_limits(sample: Sample, alpha: float) -> Interval:
    """Return Clopper-Pearson limits on an event's probability, from a `sample` of its indicator.

    SciPy proposes each limit, and interval arithmetic proves that at most alpha/2 lies beyond it.

    Raises:
        ArithmeticError: `sample` has values other than 0 and 1.
    """
    successes = sample.total
    draws = sample.draws
    # Among values in [0, 1], only zeros and ones have the greatest scatter for their mean.
    is_indicator = math.isclose(sample.scatter, successes * (1 - sample.mean), rel_tol=1e-6)
    if not (is_indicator and sample.least >= 0 and sample.greatest <= 1):
        raise ArithmeticError(f"a binomial limit needs a sample of zeros and ones, got {sample}")
    count = round(successes)
    failure_odds = _compute_odds_lower_limit(draws - count, draws, alpha / 2)
    odds = _compute_odds_lower_limit(count, draws, alpha / 2)
    return Interval(enclose(odds / (1 + odds)).low, min(1.0, enclose(1 / (1 + failure_odds)).high))


def _compute_odds_lower_limit(count: int, draws: int, alpha: float) -> arb:
    """Return about the greatest odds at which P(at least `count` successes) ≤ `alpha` is proved.

    Unlike a probability, odds keep their relative accuracy at both ends.
    """
    if not count:
        return arb(0)

    def is_proved(log_odds: float) -> bool:
        return compute_binomial_tail(draws, 1 / (1 + arb(-log_odds).exp()), count).high <= alpha

    success = scipy.special.betaincinv(count, draws - count + 1, alpha)
    failure = scipy.special.betainccinv(draws - count + 1, count, alpha)
    if success > 0 and failure > 0:
        guess = math.log(success / failure)
        if is_proved(guess - _LOG_ODDS_TOLERANCE) and not is_proved(guess + _LOG_ODDS_TOLERANCE):
            return arb(guess - _LOG_ODDS_TOLERANCE).exp()
    safe = -_MAX_LOG_ODDS
    unsafe = _MAX_LOG_ODDS
    while unsafe - safe > _LOG_ODDS_TOLERANCE:
        middle = (safe + unsafe) / 2
        safe, unsafe = (middle, unsafe) if is_proved(middle) else (safe, middle)
    return arb(safe).exp()


def _compute_concentration_margin(sample: Sample, lipschitz_constant: float, alpha: float) -> float:
    """Return the Gaussian concentration half-width lipschitz_constant·√(2 log(2/alpha)/N)."""
    return lipschitz_constant * math.sqrt(2 * math.log(2 / alpha) / sample.draws)
