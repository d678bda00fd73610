"""The estimators that serve as controls. Their risks need no sampling."""

from flint import arb

from certify.risk.exact.closed_form import exact_risk, thresholding_rule
from certify.risk.interval import Interval, divide_intervals, enclose
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.model import Model

SOFT_THRESHOLDING = "soft thresholding"
MINIMAX_ESTIMATOR = "a minimax estimator"
BEST_RULE = "the rule that bounds the minimax risk from above"
NAIVE_ESTIMATOR = "the raw data or zero, whichever does worse"


def compute_soft_risk(model: Model, k: int) -> Interval:
    """Return the risk of soft thresholding at the mean on the sphere with `k` equal entries.

    Soft thresholding attains the minimax rate.
    """
    return exact_risk(model, thresholding_rule(model), [(model.height(k), k)])


def compute_best_rule_ratio(model: Model) -> Interval:
    """Return bounds on the worst-case risk of the best known estimator, over the minimax risk.

    That estimator gives the upper bound on the minimax risk of `model`. So the ratio lies between
    1 and the quotient of the upper and the lower bound.
    """
    minimax = compute_minimax_bracket(model).interval
    return Interval(1.0, divide_intervals(minimax, minimax).high)


def compute_naive_risk(model: Model, k: int) -> Interval:
    """Return the larger of the risks of the raw data and of zero, at `k` equal entries."""
    return enclose((model.d * model.noise**2).max(k * model.height(k) ** 2))


def compute_naive_worst_case_risk(model: Model) -> Interval:
    """Return the larger of the worst-case risks of the raw data and of zero.

    At p = 0 that of zero is infinite, so only the raw data count.
    """
    zero_risk = model.largest_norm**2 if model.p else arb(0)
    return enclose((model.d * model.noise**2).max(zero_risk))


def compute_naive_ratio(model: Model) -> Interval:
    """Return the worst-case risk of the worse of the raw data and zero, over the minimax risk."""
    return divide_intervals(
        compute_naive_worst_case_risk(model), compute_minimax_bracket(model).interval
    )
