"""The risk of an estimator at one mean, by Monte Carlo, with the limits that are valid for it."""

import math
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from certify.arguments import Array
from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.risk.interval import Interval, intersect
from certify.risk.montecarlo import Sample, Simulation, Statistic, limits

_MIN_ROWWISE_LENGTH = 8  # NumPy pays more for starting a shorter row than for its entries.
_PILOT_DRAWS = 200  # Any number gives a valid limit.
# Above this, adding the noise to the mean keeps five of its digits.
MIN_RELATIVE_NOISE = 1e-10


@dataclass(frozen=True)
class MeasuredRisk:
    """A risk measured by Monte Carlo.

    Attributes:
        interval: A confidence interval for the risk.
        mean: The sample mean of the loss.
        method: The name of the confidence limits.

    >>> risk_limits(Sample.from_values(np.ones(9)), 1.0, math.inf, 0.01).method
    'Gaussian concentration'
    """

    interval: Interval
    mean: float
    method: str


def sparse_witness(p: float, d: int, k: int = 1, radius: float = 1.0) -> Array:
    """Return the point of the l_p sphere with `k` equal entries followed by zeros.

    Args:
        p: The exponent of the norm, above 0.
        d: The dimension.
        k: The number of non-zero entries.
        radius: The radius of the sphere.

    Returns:
        A vector of length `d`.

    >>> sparse_witness(p=1, d=3, k=2).tolist()
    [0.5, 0.5, 0.0]
    """
    theta = np.zeros(d)
    theta[:k] = radius * k ** (-1 / p)
    return theta


def losses(estimator: Estimator, theta: Array, sigma: float, noise: Array) -> Array:
    """Return the loss ‖estimate(θ + σξ) - θ‖² for each row ξ of `noise`.

    Args:
        estimator: The estimator.
        theta: The mean, of shape (d,).
        sigma: The noise level.
        noise: Standard normal draws, of shape (draws, d).

    Returns:
        The losses, of shape (draws,).

    >>> losses(Estimator("identity", np.copy), np.zeros(2), 2.0, np.ones((1, 2))).tolist()
    [8.0]
    """
    observed = noise * sigma
    is_short = len(theta) < _MIN_ROWWISE_LENGTH
    means = np.tile(theta, (len(noise), 1)) if is_short else theta
    observed += means
    error = np.subtract(estimator.apply(observed), means, out=observed)
    if is_short:
        return np.asarray(reduce(np.add, np.square(error, out=error).T))
    return np.asarray(np.einsum("ij,ij->i", error, error))


def greatest_loss(estimator: Estimator, theta: Array) -> float:
    """Return an upper bound on the loss over all observations.

    Args:
        estimator: The estimator, whose `reach` bounds the norm of its estimates.
        theta: The mean.

    Returns:
        (reach + ‖θ‖₂)², which is infinite if `reach` is.

    >>> greatest_loss(Estimator("tanh", np.tanh, reach=1.0), np.array([2.0]))
    9.0
    """
    # np.linalg.norm would wake BLAS threads, which then spin beside the sampling.
    return (estimator.reach + math.sqrt(np.einsum("i,i", theta, theta))) ** 2


def require_resolved(theta: Array, sigma: float) -> None:
    """Reject noise that float64 would round away when it is added to the mean.

    Args:
        theta: The mean.
        sigma: The noise level.

    Raises:
        InputError: `sigma` is below 1e-10 times the largest |theta[i]|.

    >>> require_resolved(np.ones(3), 1e-6)
    """
    if sigma < MIN_RELATIVE_NOISE * np.abs(theta).max(initial=0):
        raise InputError(
            f"the noise level {sigma:.3g} is too small to sample: it is below "
            f"{MIN_RELATIVE_NOISE} of the mean's largest entry, and would be rounded away"
        )


def measure_risk(
    estimator: Estimator, theta: Array, sigma: float, simulation: Simulation, alpha: float
) -> MeasuredRisk:
    """Estimate the risk E‖estimate(θ + σξ) - θ‖² by Monte Carlo.

    Args:
        estimator: The estimator. Unless it is non-expansive or has a finite `reach`, the upper
            limit is infinite.
        theta: The mean.
        sigma: The noise level.
        simulation: The random stream and the number of draws.
        alpha: The greatest probability that the interval excludes the risk.

    Returns:
        The confidence interval and the sample mean.

    Raises:
        InputError: `sigma` is too small for float64, or the simulation is too large.

    >>> from certify.risk.montecarlo import Stream
    >>> identity = Estimator("identity", np.copy, nonexpansive=True)
    >>> risk = measure_risk(identity, np.zeros(3), 1.0, Simulation(Stream(0), 1000), 1e-6)
    >>> risk.interval.low < 3 < risk.interval.high
    True
    """
    require_resolved(theta, sigma)
    loss = partial(losses, estimator, theta, sigma)
    max_loss = greatest_loss(estimator, theta)
    if math.isfinite(max_loss) or estimator.nonexpansive:
        sample = simulation.sample(loss, len(theta))
        return risk_limits(sample, sigma if estimator.nonexpansive else math.inf, max_loss, alpha)
    # With no range, a rare huge loss can never be excluded: only a lower limit holds.
    # The cap comes from separate draws, so it is a constant for the measured draws.
    pilot = Simulation(simulation.stream.child("cap"), min(_PILOT_DRAWS, simulation.draws))
    cap = 2 * pilot.sample(loss, len(theta)).greatest
    mean, (low, _), _ = capped_risk(loss, len(theta), cap, simulation, alpha)
    return MeasuredRisk(Interval(low, math.inf), mean, "empirical Bernstein on the truncated loss")


def risk_limits(sample: Sample, lipschitz: float, ceiling: float, alpha: float) -> MeasuredRisk:
    """Return confidence limits on the mean of a loss. One of its two constants must be finite.

    Args:
        sample: The summary of the sampled losses.
        lipschitz: The Lipschitz constant of the loss's square root in the noise, or inf.
        ceiling: An upper bound on the loss, or inf.
        alpha: The greatest probability that the interval excludes the mean.

    Returns:
        The intersection of the limits that apply.

    Raises:
        ArithmeticError: A sampled loss is above `ceiling`.

    >>> risk_limits(Sample.from_values(np.ones(9)), math.inf, 4.0, 0.01).method
    'empirical Bernstein'
    """
    # Concentration wins at small σ and Bernstein at large σ. If both apply, they share alpha.
    intervals = {}
    alpha_per_limit = alpha / (math.isfinite(lipschitz) + math.isfinite(ceiling))
    if math.isfinite(lipschitz):
        intervals["Gaussian concentration"] = limits.compute_lipschitz_square_limits(
            sample, lipschitz, alpha_per_limit
        )
    if math.isfinite(ceiling):
        intervals["empirical Bernstein"] = limits.compute_bernstein_limits(
            sample, 0, ceiling, alpha_per_limit
        )
    return MeasuredRisk(intersect(*intervals.values()), sample.mean, " and ".join(intervals))


def capped_risk(
    loss: Statistic,
    width: int,
    cap: float,
    simulation: Simulation,
    alpha: float,
    control: tuple[Statistic, float, float] = (lambda _: np.zeros(1), 0, 0),
    outer_cap: float = math.inf,
) -> tuple[float, Interval, float]:
    """Sample a loss, and bound the mean of min(loss, `cap`).

    Args:
        loss: A map from rows of standard normals to one loss a row.
        width: The length of a row.
        cap: The value at which the loss is truncated.
        simulation: The random stream and the number of draws.
        alpha: The greatest probability that the interval excludes the capped mean.
        control: A control variate of mean 0, with its least and greatest values.
        outer_cap: The loss up to which the excess over `cap` is counted.

    Returns:
        The mean loss, Bernstein's limits on E min(loss, cap), and the mean excess over `cap`.

    >>> from certify.risk.montecarlo import Stream
    >>> simulation = Simulation(Stream(0), 10)
    >>> mean, _, excess = capped_risk(lambda z: np.full(len(z), 3.0), 1, 2.0, simulation, 0.01)
    >>> mean, excess
    (3.0, 1.0)
    """
    variate, min_variate, max_variate = control

    def compute_loss_columns(noise: Array) -> Array:
        uncapped = loss(noise)
        shift = variate(noise)
        excess = np.clip(uncapped, cap, outer_cap) - cap
        return np.column_stack([uncapped - shift, np.minimum(uncapped, cap) - shift, excess])

    uncapped, capped, excess = simulation.samples(compute_loss_columns, width)
    return (
        uncapped.mean,
        limits.compute_bernstein_limits(capped, -max_variate, cap - min_variate, alpha),
        excess.mean,
    )
