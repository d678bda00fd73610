"""The choice of how to sample a risk on an l_p ball, and of the default limit on draws."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from certify.arguments import Array
from certify.estimators.base import Estimator
from certify.risk.measure import MeasuredRisk, losses, measure_risk, risk_limits
from certify.risk.model import Model
from certify.risk.montecarlo import Simulation, Statistic
from certify.risk.montecarlo.draws import get_draw_budget
from certify.risk.montecarlo.nonconvex_measure import measure_nonconvex_risk
from certify.risk.montecarlo.order_statistics import OrderStatisticLoss

# A global projection takes up to ten microseconds, however small d is.
_MAX_GLOBAL_PROJECTIONS = 2 * 10**6


class Sampler(NamedTuple):
    """`measure` maps a simulation and alpha to a risk. `max_draws` is the default limit."""

    measure: Callable[[Simulation, float], MeasuredRisk]
    max_draws: int


def make_dense_sampler(model: Model, estimator: Estimator, theta: Array, is_mle: bool) -> Sampler:
    """Return a sampler of the risk of `estimator` at `theta` that draws all d coordinates."""
    noise = float(model.noise)
    if is_mle and model.p < 1:
        loss = partial(losses, estimator, theta, noise)
        return _make_nonconvex_sampler(model, theta[theta != 0], loss, model.d)
    return Sampler(partial(measure_risk, estimator, theta, noise), get_draw_budget(model.d))


def make_order_statistic_sampler(order_loss: OrderStatisticLoss) -> Sampler:
    """Return a sampler that draws only the observations that the MLE can keep.

    `order_loss` has the distribution of the full loss, so the same limits hold.
    """
    model = order_loss.model
    if model.p < 1:
        return _make_nonconvex_sampler(
            model, order_loss.entries, order_loss.compute_losses, order_loss.draw_length
        )
    max_loss = (model.radius + float(np.linalg.norm(order_loss.entries))) ** 2

    def measure_l1_risk(simulation: Simulation, alpha: float) -> MeasuredRisk:
        sample = simulation.sample(order_loss.compute_losses, order_loss.draw_length)
        return risk_limits(sample, float(model.noise), max_loss, alpha)

    return Sampler(measure_l1_risk, get_draw_budget(order_loss.draw_length))


def _make_nonconvex_sampler(
    model: Model, entries: Array, loss: Statistic, draw_length: int
) -> Sampler:
    """Return a sampler of the MLE's `loss` for p < 1, at a mean with these non-zero `entries`."""
    max_draws = (
        min(get_draw_budget(draw_length), _MAX_GLOBAL_PROJECTIONS)
        if model.p
        else get_draw_budget(draw_length)
    )
    return Sampler(partial(measure_nonconvex_risk, model, entries, loss, draw_length), max_draws)
