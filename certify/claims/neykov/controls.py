"""The estimators that serve as controls. Their risks are known exactly."""

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk.interval import Interval, enclose
from certify.risk.set_measure import spread_of_means
from certify.sets import Set

ZERO_ESTIMATOR = "the constant 0"
RAW_DATA = "the raw data"
BETTER_OF_ZERO_AND_RAW_DATA = "the better of 0 and the raw data at each σ"


def _compute_zero_risk(mean: Array) -> Interval:
    """Return ‖mean‖², the risk at `mean` of the estimator that is always 0."""
    return enclose(sum(arb(entry) ** 2 for entry in mean[np.flatnonzero(mean)].tolist()) + arb(0))


def compute_max_zero_risk(constraint_set: Set, sigma: float) -> Interval:
    """Return the largest risk of the constant 0 over the test means of `constraint_set`.

    The means may depend on the noise level `sigma`. In a bounded set they include the worst mean.
    """
    means = spread_of_means(constraint_set, sigma).values()
    return _compute_zero_risk(max(means, key=np.linalg.norm))


def compute_raw_data_risk(constraint_set: Set, sigma: float) -> Interval:
    """Return nσ², the risk of the estimator Y in the dimension n of `constraint_set`."""
    return enclose(constraint_set.dimension * arb(sigma) ** 2)


def compute_better_control_risk(constraint_set: Set, sigma: float) -> Interval:
    """Return the smaller of the largest risks of the constant 0 and of the raw data at `sigma`."""
    return min(
        compute_max_zero_risk(constraint_set, sigma), compute_raw_data_risk(constraint_set, sigma)
    )
