"""A proved interval for the risk at a witness, and the search for the worst witness."""

from dataclasses import dataclass

from flint import arb

from certify.arguments import validate_integer
from certify.errors import InputError
from certify.risk.exact.mle_upper_bound import compute_mle_upper_bound
from certify.risk.exact.witness.drift import compute_drift_bounds
from certify.risk.exact.witness.enclosure import enclose_moments
from certify.risk.exact.witness.multiplier_bracket import (
    BracketEndpoint,
    compute_bracket_lower_bound,
    compute_bracket_upper_bound,
    iter_candidate_brackets,
)
from certify.risk.exact.witness.problem import Witness
from certify.risk.exact.witness.quadrature import approximate_moments, solve_typical_log_multiplier
from certify.risk.interval import Interval, enclose, intersect
from certify.risk.model import Model
from certify.risk.montecarlo.sparsity import find_worst_sparsity
from certify.risk.normal import use_128_bits

# Beyond this p the shrinkage curve saturates too abruptly to integrate quickly.
MAX_P = 1000
MAX_BUDGET = 1e60  # (radius/size)^p, whose square the quadrature holds in float64.


@dataclass(frozen=True)
class WitnessRisk:
    """The MLE's risk at a mean with equal entries.

    Attributes:
        interval: An interval proved to contain the risk.
        approximation: The risk by float64 quadrature; not a bound.

    >>> risk = witness_risk(Model(p=1.5, d=10**9, sigma=1e-3), k=1)
    >>> risk.interval.low < risk.approximation < risk.interval.high
    True
    """

    interval: Interval
    approximation: float


@use_128_bits
def witness_risk(model: Model, k: int, size: float | None = None) -> WitnessRisk:
    """Bound the MLE's risk at a mean with `k` equal entries, by integrals.

    The interval is the intersection of the bounds of `drift` and `multiplier_bracket`, which
    docs/proofs/mle-at-a-mean.md derives. It narrows as d grows.

    Args:
        model: A model with 1 ≤ p ≤ 1000.
        k: The number of non-zero entries, from 0 to d.
        size: Their value; by default the mean is on the sphere.

    Returns:
        A proved interval and a float64 approximation.

    Raises:
        InputError: p or `k` is out of range, or the mean is outside the ball.

    >>> round(witness_risk(Model(p=1.5, d=10**9, sigma=1e-3), k=1).interval.low, 2)
    0.48
    """
    witness, height = _make_unit_problem(model, k, size)
    risk_unit = height**2
    uniform_bound = compute_mle_upper_bound(model) / risk_unit
    max_loss = (model.largest_norm / height + arb(k).sqrt()) ** 2

    def compute_bracket_bounds(low: BracketEndpoint, high: BracketEndpoint) -> tuple[arb, arb]:
        lower_bound = compute_bracket_lower_bound(witness, low, high)
        return lower_bound, compute_bracket_upper_bound(witness, low, high, uniform_bound, max_loss)

    def compute_bracket_width(pair: tuple[BracketEndpoint, BracketEndpoint]) -> float:
        lower_bound, upper_bound = compute_bracket_bounds(*pair)
        return float(upper_bound - lower_bound)

    center = solve_typical_log_multiplier(witness)
    typical_moments = approximate_moments(witness, center)
    low, high = min(
        iter_candidate_brackets(witness, center, typical_moments), key=compute_bracket_width
    )
    # Both arguments are valid. Enclose the integrals only of one that is tighter in float64.
    drift_lower_bound, drift_upper_bound = compute_drift_bounds(witness, center, typical_moments)
    lower_bound, upper_bound = compute_bracket_bounds(low, high)
    is_drift_tighter = (drift_lower_bound > lower_bound, drift_upper_bound < upper_bound)
    bounds = [(arb(0), uniform_bound)]
    if any(is_drift_tighter):
        bounds.append(compute_drift_bounds(witness, center, enclose_moments(witness, center)))
    if not all(is_drift_tighter):
        low = BracketEndpoint.from_moments(
            low.log_multiplier, enclose_moments(witness, low.log_multiplier), 1
        )
        high = BracketEndpoint.from_moments(
            high.log_multiplier, enclose_moments(witness, high.log_multiplier), -1
        )
        bounds.append(compute_bracket_bounds(low, high))
    interval = intersect(
        *(
            Interval(enclose(lower_bound * risk_unit).low, enclose(upper_bound * risk_unit).high)
            for lower_bound, upper_bound in bounds
        )
    )
    return WitnessRisk(
        interval, float((typical_moments.undershoot + typical_moments.other_loss) * risk_unit)
    )


@use_128_bits
def approximate_witness_risk(model: Model, k: int, size: float | None = None) -> float:
    """Approximate `witness_risk` by float64 quadrature, for searches.

    Args:
        model: A model with 1 ≤ p ≤ 1000.
        k: The number of non-zero entries, from 0 to d.
        size: Their value; by default the mean is on the sphere.

    Returns:
        The approximate risk, which is not a bound.

    Raises:
        InputError: p or `k` is out of range, or the mean is outside the ball.

    >>> round(approximate_witness_risk(Model(p=1.5, d=10**9, sigma=1e-3), k=1), 2)
    0.48
    """
    witness, height = _make_unit_problem(model, k, size)
    typical_moments = approximate_moments(witness, solve_typical_log_multiplier(witness, 1e-4))
    return float((typical_moments.undershoot + typical_moments.other_loss) * height**2)


def worst_witness(model: Model) -> int:
    """Search for the sparsity at which the MLE's risk on the sphere is largest.

    Args:
        model: A model with 1 ≤ p ≤ 1000.

    Returns:
        The best number of equal entries that a coarse search finds.

    Raises:
        InputError: p is out of range.

    >>> worst_witness(Model(p=1.5, d=10**9, sigma=1e-3))
    1
    """
    return find_worst_sparsity(model.d, lambda k: approximate_witness_risk(model, k))


def _make_unit_problem(model: Model, k: int, size: float | None) -> tuple[Witness, arb]:
    """Return the problem in units of the entries' `size`, and that unit.

    For the origin, k = 0, the unit is the radius.

    Raises:
        InputError: p, `k` or `size` is out of range.
    """
    if not 1 <= model.p <= MAX_P:
        raise InputError(f"integrals need p from 1 to {MAX_P}, got {model.p}")
    k = validate_integer("sparsity", k, model.d, least=0)
    if size is None or not k:
        height = model.height(max(k, 1))
        budget = arb(max(k, 1))
    else:
        height = arb(size)
        budget = (model.radius / arb(size)) ** model.p
        if not k <= budget < MAX_BUDGET:
            raise InputError(
                f"integrals need k <= (radius/size)^p < {MAX_BUDGET:g}, got k={k}, size={size}"
            )
    return Witness(model.p, model.d, k, model.noise / height, budget), height
