"""The MLE's worst-case risk: integrals at a hard mean, and a bound over the whole ball."""

import math

from certify.risk.exact.means import EqualEntries
from certify.risk.exact.mle_upper_bound import compute_mle_upper_bound
from certify.risk.exact.witness.bounds import MAX_BUDGET, approximate_witness_risk
from certify.risk.interval import enclose
from certify.risk.model import Model
from certify.risk.worst.multipliers import compute_multiplier_upper_bound
from certify.risk.worst.search import find_hardest_mean


def find_hardest_witness(model: Model) -> EqualEntries:
    """Return the mean with equal entries at which float64 quadrature finds the largest MLE risk."""

    def approximate_risk(mean: EqualEntries) -> float:
        # Beyond `MAX_BUDGET` the mean is so small that its risk is about that of the origin.
        if mean.size and model.p * math.log(model.radius / mean.size) > math.log(MAX_BUDGET) - 1:
            return 0.0
        return approximate_witness_risk(model, mean.k, mean.size)

    return find_hardest_mean(model, approximate_risk)


def bound_worst_mle_risk(model: Model, lower_bound: float) -> tuple[float, str]:
    """Return a proved upper bound on the MLE's risk at every mean, and its description.

    It holds for any p. `lower_bound` is about the worst-case risk, and only ends the search.
    """
    pathwise_bound = enclose(compute_mle_upper_bound(model)).high
    multiplier_bound = enclose(
        compute_multiplier_upper_bound(model, max(lower_bound, pathwise_bound / 8))
    ).high
    if multiplier_bound < pathwise_bound:
        return (
            multiplier_bound,
            "over the ball by linear programs that cover the multiplier's range",
        )
    return pathwise_bound, "over the ball by a pathwise bound on the loss"
