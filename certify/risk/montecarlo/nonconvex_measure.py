"""The MLE's risk for p < 1 by Monte Carlo, with limits that scale with the noise.

This MLE is discontinuous, so Gaussian concentration does not apply, and the range of its loss is
far above a small risk. The loss is therefore split in three: its bulk, a rare excess up to a cap,
and a remainder whose mean has a proved bound.
"""

import math

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk.exact.mle_upper_bound import compute_nonconvex_loss_cap
from certify.risk.interval import Interval
from certify.risk.measure import MeasuredRisk, capped_risk
from certify.risk.model import Model
from certify.risk.montecarlo import Simulation, Statistic
from certify.risk.normal import compute_tail_second_moment, normal_sf

# Tuned for narrow limits (test_nonconvex_measure.py); any values give valid ones.
_MAX_PILOT_DRAWS = 1000
_CONTROL_CLIP = 3.5
_CONTROL_MEAN = float(
    0.5
    - compute_tail_second_moment(arb(_CONTROL_CLIP), arb(0))
    + _CONTROL_CLIP**2 * normal_sf(arb(_CONTROL_CLIP))
)
# A control that explains less of the variance than this is not worth the range that it adds.
_MIN_EXPLAINED_VARIANCE = 0.5


def measure_nonconvex_risk(
    model: Model,
    entries: Array,
    loss: Statistic,
    draw_length: int,
    simulation: Simulation,
    alpha: float,
) -> MeasuredRisk:
    """Return the MLE's risk for p < 1, by Monte Carlo.

    `loss` maps rows of `draw_length` standard normals to losses. The mean lies in the ball and has
    these non-zero `entries`. The interval fails with probability at most `alpha`.
    """
    cap, remainder = compute_nonconvex_loss_cap(model, entries)
    # The bulk's end and the control's weight come from separate draws, so they are constants.
    pilot_draws = min(_MAX_PILOT_DRAWS, 1 + simulation.draws // 10)
    pilot = Simulation(simulation.stream.child("bulk"), pilot_draws)
    max_pilot_loss, weight = _run_pilot(loss, draw_length, pilot)
    bulk_cap = min(cap, 1.5 * max_pilot_loss)
    control = (
        lambda rows: weight * (_compute_control_variate(rows) - _CONTROL_MEAN),
        -weight * _CONTROL_MEAN,
        weight * (_CONTROL_CLIP**2 - _CONTROL_MEAN),
    )
    mean, (low, high), excess = capped_risk(
        loss, draw_length, bulk_cap, simulation, alpha * 2 / 3, control, cap
    )
    # Chernoff's bound for a variable in [0, cap - bulk_cap], which is sharp when it is mostly 0.
    chernoff_term = (cap - bulk_cap) * math.log(3 / alpha) / simulation.draws
    high += (
        min(cap - bulk_cap, excess + math.sqrt(2 * excess * chernoff_term) + chernoff_term)
        + remainder
    )
    method = "empirical Bernstein on the bulk of the loss, with Chernoff's bound beyond it"
    return MeasuredRisk(Interval(max(0.0, low), high), max(0.0, mean), method)


def _compute_control_variate(rows: Array) -> Array:
    """Return the clipped square of the first noise entry's negative part, for each of `rows`.

    At a spike on the sphere, the loss is mostly the spike's inward noise.
    """
    variate: Array = np.square(np.clip(rows[:, 0], -_CONTROL_CLIP, 0))
    return variate


def _run_pilot(loss: Statistic, draw_length: int, pilot: Simulation) -> tuple[float, float]:
    """Return the greatest pilot `loss`, and its slope on the control variate, or 0 if weak."""

    def compute_moment_columns(rows: Array) -> Array:
        losses = loss(rows)
        variate = _compute_control_variate(rows)
        return np.column_stack([losses, variate, losses * variate])

    losses, variate, product = pilot.samples(compute_moment_columns, draw_length)
    covariance_sum = product.total - losses.total * variate.mean
    is_correlated = variate.scatter > 0 and covariance_sum > math.sqrt(
        _MIN_EXPLAINED_VARIANCE * losses.scatter * variate.scatter
    )
    return losses.greatest, covariance_sum / variate.scatter if is_correlated else 0.0
