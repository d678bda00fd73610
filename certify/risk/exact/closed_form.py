"""The coordinatewise estimators, tuned to a ball, with their exact risks."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from flint import arb, ctx

from certify.estimators.base import Estimator
from certify.estimators.mle import mle
from certify.estimators.rules import hard_thresholding, linear, soft_thresholding
from certify.risk.exact.coordinatewise import (
    compute_clip_risk,
    compute_clip_risk_upper_bound,
    compute_hard_risk,
    compute_hard_risk_upper_bound,
    compute_linear_risk,
    compute_soft_risk,
)
from certify.risk.interval import Interval, enclose
from certify.risk.model import Model
from certify.risk.normal import normal_sf


@dataclass(frozen=True)
class Rule:
    """A coordinatewise estimator with its risk in closed form, in units of the noise.

    Attributes:
        estimator: The estimator.
        parameter: Its threshold, factor or clipping radius.
        unit_risk: One coordinate's risk, as a function of its mean.
        unit_ceiling: An upper bound on that risk between two means; None if the risk increases with
            the mean.
        unit_limit: At p = 0, an upper bound on that risk beyond a mean of at least twice the
            threshold plus 2.

    >>> best_linear_rule(Model(p=2, d=1, sigma=1.0)).parameter
    0.5
    """

    estimator: Estimator
    parameter: float
    unit_risk: Callable[[arb], arb]
    unit_ceiling: Callable[[arb, arb], arb] | None = None
    unit_limit: Callable[[arb], arb] = lambda _: arb(math.inf)


def default_threshold(model: Model) -> float:
    """Return the threshold σ√(2 log(edσ^p)) of Aolaritei et al., Appendix B.

    A ball with p > 2 takes the value of the Euclidean ball around it, and p = 0 takes
    σ√(2 log(ed/s)).

    Args:
        model: The model; the threshold is rescaled for its radius and n.

    Returns:
        The threshold, or 0 where the logarithm is negative.

    >>> round(default_threshold(Model(p=1, d=1, sigma=1.0)), 4)
    1.4142
    """
    if model.p == 0:
        log_sparsity = math.log(model.d / model.radius)
    else:
        radius = float(model.largest_norm / model.noise)
        log_sparsity = math.log(model.d) - min(model.p, 2) * math.log(radius)
    return float(model.noise) * math.sqrt(2 * max(0.0, 1 + log_sparsity))


def thresholding_rule(model: Model, hard: bool = False, threshold: float | None = None) -> Rule:
    """Return soft or hard thresholding of the sample mean.

    Args:
        model: The model, which fixes the noise level.
        hard: Whether to use hard thresholding.
        threshold: The threshold; by default `default_threshold(model)`.

    Returns:
        The estimator with its closed-form risk.

    >>> thresholding_rule(Model(p=1, d=9, sigma=1.0), threshold=2.0).parameter
    2.0
    """
    cutoff = default_threshold(model) if threshold is None else threshold
    if hard:
        return Rule(
            hard_thresholding(cutoff),
            cutoff,
            lambda mu: compute_hard_risk(mu, cutoff / model.noise),
            lambda min_mean, max_mean: compute_hard_risk_upper_bound(
                min_mean, max_mean, cutoff / model.noise
            ),
            lambda mu: 1 + mu * mu * normal_sf(mu - cutoff / model.noise),
        )
    return Rule(
        soft_thresholding(cutoff),
        cutoff,
        lambda mu: compute_soft_risk(mu, cutoff / model.noise),
        unit_limit=lambda _: 1 + (cutoff / model.noise) ** 2,
    )


def best_linear_rule(model: Model) -> Rule:
    """Return the linear rule with the least worst-case risk. By symmetry it is a multiple of y.

    Args:
        model: The model.

    Returns:
        The rule, whose `parameter` is the factor on y.

    >>> best_linear_rule(Model(p=2, d=3, sigma=1.0)).parameter
    0.25
    """
    factor = float(1 / (1 + model.d * (model.noise / model.largest_norm) ** 2)) if model.p else 1.0
    limit = arb(1 if factor == 1 else math.inf)
    return Rule(
        linear(factor),
        factor,
        lambda mu: compute_linear_risk(mu, arb(factor)),
        unit_limit=lambda _: limit,
    )


def clipping_rule(model: Model) -> Rule:
    """Return the MLE over the cube, p = inf, or over any ball with p > 0 in one dimension.

    Args:
        model: The model.

    Returns:
        The rule that clips each entry to ±radius.

    >>> clipping_rule(Model(p=math.inf, d=3, sigma=1.0, radius=2.0)).parameter
    2.0
    """
    estimator = mle(math.inf, model.d, model.radius)
    return Rule(
        estimator,
        model.radius,
        lambda mu: compute_clip_risk(mu, model.extent),
        lambda min_mean, max_mean: compute_clip_risk_upper_bound(min_mean, max_mean, model.extent),
    )


def exact_risk(model: Model, rule: Rule, entries: Iterable[tuple[arb | float, int]]) -> Interval:
    """Return the risk of a coordinatewise rule at one mean.

    Args:
        model: The model.
        rule: A rule built for `model`.
        entries: The mean as (value, count) pairs; its other entries are 0.

    Returns:
        An interval proved to contain the risk.

    >>> model = Model(p=2, d=1, sigma=1.0)
    >>> exact_risk(model, best_linear_rule(model), [(1.0, 1)])
    Interval(low=0.5, high=0.5)
    """
    entries = list(entries)
    # The terms cancel when the radius and the noise are many decades apart.
    for bits in (128, 1024):
        with ctx.workprec(bits):
            noise = model.noise
            total = arb(0)
            zero_count = model.d
            for size, count in entries:
                total += count * rule.unit_risk(abs(size) / noise)
                zero_count -= count
            low, high = enclose((total + zero_count * rule.unit_risk(arb(0))) * noise * noise)
        if high <= low * (1 + 1e-12):
            break
    return Interval(max(0.0, low), high)
