"""The measurements that the claims on Algorithms 1 and 2 share, and the sweep over σ."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certify.arguments import Array
from certify.claims.claim import Context
from certify.claims.intervals import enclose_maximum
from certify.claims.neykov.named_sets import bound_minimax_risk
from certify.estimators.base import Estimator
from certify.estimators.packing import PackingTree, packing_estimator
from certify.record import Outcome
from certify.risk.interval import Interval, divide_intervals
from certify.risk.montecarlo.limits import compute_binomial_limits
from certify.risk.set_measure import measure_set_risk, spread_of_means
from certify.sets import Set, parse_set

# When σ is much larger than the set, estimates on its boundary cost a factor of 2. The other 2 is
# a margin for the confidence limits and the minimax bracket.
BOUNDED_FACTOR = 4.0
# Splitting the sample doubles the variance.
UNBOUNDED_FACTOR = 2 * BOUNDED_FACTOR
NOISE_SWEEP_DESCRIPTION = (
    "σ takes `levels` values, evenly spaced in log σ, over `decades` from `sigma` up."
)


class RiskSummary(NamedTuple):
    """An estimator's risk at one noise level. Certificates store the fields that are not None.

    Attributes:
        risk: Bounds on the largest risk over the means considered.
        sample_mean: The largest average loss, if the risk was sampled.
        hardest_mean: The name of the mean that gave it.
        mle_risk: `risk` for the MLE, if that was measured for comparison.
        mle_sample_mean: `sample_mean` for the MLE.
    """

    risk: Interval
    sample_mean: float | None = None
    hardest_mean: str | None = None
    mle_risk: Interval | None = None
    mle_sample_mean: float | None = None


def measure_escape_probability(
    context: Context,
    tree: PackingTree,
    mean: Array,
    sigma: float,
    radius: float,
    draws: int,
    is_control: bool,
) -> Interval:
    """Return confidence limits on the probability that the walk ends beyond `radius` of `mean`.

    The walk is that of `tree`, on `draws` observations at noise level `sigma`. If `is_control`, the
    constant 0 replaces it.
    """

    def is_beyond_radius(noise: Array) -> NDArray[np.bool_]:
        y = mean + sigma * noise
        estimates = np.zeros_like(y) if is_control else tree.estimate(y)
        distances: Array = np.linalg.norm(estimates - mean, axis=1)
        return distances > radius

    escapes = context.simulation(draws).sample(is_beyond_radius, len(mean))
    return compute_binomial_limits(escapes, context.alpha)


def measure_max_risk(
    context: Context,
    estimator: Estimator,
    constraint_set: Set,
    sigma: float,
    draws: int,
    alpha: float,
    means: dict[str, Array] | None = None,
) -> RiskSummary:
    """Measure the largest risk of an estimator over several means, by sampling.

    Args:
        context: The source of the random streams, one for each mean.
        estimator: The estimator.
        constraint_set: The set that contains the means.
        sigma: The noise level.
        draws: The number of observations at each mean.
        alpha: The error probability of all the confidence limits together.
        means: The means by name. By default, those of `spread_of_means`.

    Returns:
        Confidence limits on the largest risk, the largest average loss, and the name of its mean.
    """
    means = means or spread_of_means(constraint_set, sigma)
    alpha_per_mean = alpha / len(means)
    measurements = {}
    for name, mean in means.items():
        simulation = context.simulation(draws, f"{estimator.name} {sigma} {name}")
        measurements[name] = measure_set_risk(
            estimator, constraint_set, mean, sigma, simulation, alpha_per_mean
        )
    hardest_mean = max(measurements, key=lambda name: measurements[name].mean)
    return RiskSummary(
        risk=enclose_maximum(measurement.interval for measurement in measurements.values()),
        sample_mean=measurements[hardest_mean].mean,
        hardest_mean=hardest_mean,
    )


def make_noise_sweep_check(summarize_risk: Callable[..., RiskSummary]) -> Callable[..., Outcome]:
    """Return a check that a risk is at most the claim's constant times the minimax risk at each σ.

    The check calls `summarize_risk(context, constraint_set, sigma, alpha, **options)` at each noise
    level, where `options` are the cell's other keys, such as `draws`. Its details list each field
    of the summaries by noise level.
    """

    def check_noise_sweep(
        context: Context, region: str, sigma: float, decades: float, levels: int, **options: int
    ) -> Outcome:
        """Check the risk ratio at `levels` noise levels, from `sigma` up over `decades`."""
        exponents = np.linspace(0, decades, levels)
        noise_levels = [float(f"{sigma * 10**exponent:.3g}") for exponent in exponents]
        constraint_set = parse_set(region)
        alpha = context.alpha / levels
        summaries = [
            summarize_risk(context, constraint_set, noise_level, alpha, **options)
            for noise_level in noise_levels
        ]
        minimax_risks = [bound_minimax_risk(region, noise_level) for noise_level in noise_levels]
        max_ratio = enclose_maximum(
            divide_intervals(summary.risk, minimax_risk)
            for summary, minimax_risk in zip(summaries, minimax_risks, strict=True)
        )
        details = {"sigma": noise_levels, "minimax": np.array(minimax_risks).tolist()}
        for field in RiskSummary._fields:
            values = [getattr(summary, field) for summary in summaries]
            if None not in values:
                details[field] = np.array(values).tolist()
        return context.at_most(max_ratio, **details)

    return check_noise_sweep


def make_control_sweep_check(
    compute_risk: Callable[[Set, float], Interval],
) -> Callable[..., Outcome]:
    """Return the noise sweep check for a control, whose exact risk is `compute_risk(set, σ)`."""

    def summarize_exact_risk(
        _context: Context, constraint_set: Set, sigma: float, _alpha: float, **_options: int
    ) -> RiskSummary:
        return RiskSummary(compute_risk(constraint_set, sigma))

    return make_noise_sweep_check(summarize_exact_risk)


def measure_packing_risk(
    context: Context, constraint_set: Set, sigma: float, alpha: float, draws: int
) -> RiskSummary:
    """Measure the largest risk, over the set's test means, of the packing estimator for `sigma`."""
    estimator = packing_estimator(constraint_set, sigma)
    return measure_max_risk(context, estimator, constraint_set, sigma, draws, alpha)
