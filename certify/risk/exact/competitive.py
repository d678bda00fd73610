"""The MLE's competitive ratio: its worst-case risk over the minimax risk."""

from dataclasses import dataclass

from flint import arb

from certify.risk.exact.mle_upper_bound import compute_mle_upper_bound
from certify.risk.exact.witness.bounds import witness_risk, worst_witness
from certify.risk.interval import Interval, divide_intervals, enclose
from certify.risk.minimax.ball import compute_minimax_bracket, compute_ratio_lower_bound
from certify.risk.model import Model
from certify.risk.worst.mle import bound_worst_mle_risk


@dataclass(frozen=True)
class CompetitiveRatio:
    """Proved intervals for the MLE's competitive ratio and its parts.

    Attributes:
        ratio: `worst_case` over `minimax`.
        worst_case: The MLE's worst-case risk.
        minimax: The minimax risk.
        witness: The MLE's risk at the mean with `k` equal entries on the sphere.
        k: The sparsity of that mean.
    """

    ratio: Interval
    worst_case: Interval
    minimax: Interval
    witness: Interval
    k: int


def compute_competitive_ratio(
    model: Model, k: int | None = None, sharp: bool = False
) -> CompetitiveRatio:
    """Return the competitive ratio for p ≥ 1, from the mean with `k` equal entries.

    `k` defaults to the worst sparsity that a search finds. `sharp` spends about a second more on
    the upper bound and on the minimax risk.
    """
    k = worst_witness(model) if k is None else k
    witness = witness_risk(model, k).interval
    minimax = compute_minimax_bracket(model, sharp).interval
    if sharp:
        high, _ = bound_worst_mle_risk(model, witness.low)
    else:
        high = enclose(compute_mle_upper_bound(model)).high
    # No estimator's worst case is below the minimax risk.
    worst_case = Interval(max(witness.low, minimax.low), high)
    ratio = Interval(
        max(1.0, compute_ratio_lower_bound(witness, minimax)), divide_intervals(high, minimax).high
    )
    return CompetitiveRatio(ratio, worst_case, minimax, witness, k)


def compute_ratio_upper_bound(model: Model) -> float:
    """Return a proved upper bound on the competitive ratio, for any p."""
    return enclose(
        compute_mle_upper_bound(model) / arb(compute_minimax_bracket(model).interval.low)
    ).high
