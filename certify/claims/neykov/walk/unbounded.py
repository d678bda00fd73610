"""Theorem 5.5 and Remark 5.7: the risk of Algorithm 2."""

from collections.abc import Iterator
from functools import partial

from flint import arb

from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.claims.neykov import controls
from certify.claims.neykov.walk.risks import (
    NOISE_SWEEP_DESCRIPTION,
    UNBOUNDED_FACTOR,
    make_control_sweep_check,
    make_noise_sweep_check,
    measure_max_risk,
    measure_packing_risk,
)
from certify.estimators.packing import SplitSample, algorithm_2
from certify.record import Cell, Outcome
from certify.risk.entropy import LocalEntropy
from certify.risk.interval import Interval, map_monotone
from certify.risk.set_measure import hard_mean, measure_set_risk
from certify.sets import parse_set

IS_CONE = Condition("K is an unbounded cone", lambda region: parse_set(region).is_cone)


def _check_risk_bound(
    context: Context, region: str, sigma: float, c: float, draws: int, is_control: bool = False
) -> Outcome:
    """Check that the largest risk of Algorithm 2 on a cone is at most a multiple of ε*²."""
    cone = parse_set(region)
    # A cone's local entropy is the same at every radius, so (5.1) can be solved for ε.
    entropy = LocalEntropy(cone, c).bracket(sigma)
    rate = map_monotone(entropy, lambda log_count: 32 * log_count.max(arb(2).log()) * sigma * sigma)
    if is_control:
        return context.at_most(controls.compute_max_zero_risk(cone, sigma), rate)
    estimator = algorithm_2(SplitSample(cone, sigma, c=c))
    summary = measure_max_risk(context, estimator, cone, sigma, draws, context.alpha)
    return context.at_most(summary.risk, rate, hardest_mean=summary.hardest_mean)


RISK_BOUND = Claim(
    id="split-sample-risk-bound",
    title="At a known σ, Algorithm 2's risk is of the order that local entropy allows",
    source="Neykov, Theorem 5.5",
    covers=("Theorem 5.5", "Algorithm 2"),
    statement="E‖ν* − μ‖² ≤ ε*²/8, where ε* is the infimum of the ε with "
    "ε²/σ² > 32·max(log M^{loc}(εc/(c/2 − 3)), log 2).",
    conditions=(IS_CONE, Condition("c > 12", lambda c: c > 12)),  # noqa: PLR2004
    evidence="statistical",
    quantity="largest risk over three means",
    method="The paper allows a constant factor, and does not give it; here it is 1/8. The entropy "
    "is bracketed by proof. Other means are not measured.",
    cells=lambda profile: [
        {"region": region, "sigma": 1.0, "c": 16.0, "draws": 6000}
        for region in ("monotone:d=2", "orthant:d=2", "orthant:d=20")[
            : per_profile(profile, 1, 2, 3)
        ]
    ],
    check=_check_risk_bound,
    constant=Constant(ours=1 / 8),
    control=Control(controls.ZERO_ESTIMATOR, partial(_check_risk_bound, is_control=True)),
)


def _iter_minimax_cells(profile: Profile) -> Iterator[Cell]:
    """Yield cones, each with a sweep of σ over four decades."""
    regions = [("orthant:d=1", 60000), ("monotone:d=2", 40000), ("orthant:d=30", 4000)]
    for region, draws in regions[: per_profile(profile, 1, 3, 3)]:
        yield {
            "region": region,
            "sigma": 0.001,
            "decades": 4,
            "levels": per_profile(profile, 3, 5, 9),
            "draws": draws * per_profile(profile, 1, 1, 5),
        }


NEAR_MINIMAX = Claim(
    id="split-sample-near-minimax",
    title="At a known σ, Algorithm 2 stays near the minimax risk over four decades of noise",
    source="Neykov, Theorem 5.5 and Proposition 5.8",
    covers=("Theorem 5.5", "Proposition 5.8", "Algorithm 2"),
    statement="At a cone's apex, σ inside it and 10σ inside it, the risk of Algorithm 2 is at "
    f"most {UNBOUNDED_FACTOR:g} times the minimax risk nσ².",
    conditions=(IS_CONE,),
    evidence="statistical",
    quantity="largest risk over the minimax risk",
    method="The paper gives no constant, and splitting the sample alone costs a factor 2. c is 16. "
    f"Other means are not measured. {NOISE_SWEEP_DESCRIPTION}",
    cells=_iter_minimax_cells,
    check=make_noise_sweep_check(measure_packing_risk),
    constant=Constant(ours=UNBOUNDED_FACTOR),
    control=Control(
        controls.ZERO_ESTIMATOR, make_control_sweep_check(controls.compute_max_zero_risk)
    ),
)


def _check_averaging(
    context: Context, region: str, sigma: float, splits: int, draws: int, is_control: bool = False
) -> Outcome:
    """Check that the average of `splits` runs has at most a fraction of the risk of one run."""
    cone = parse_set(region)
    mean = hard_mean(cone, sigma)

    def measure_average_risk(run_count: int, stream_name: str) -> Interval:
        """Return confidence limits on the risk of Algorithm 2, averaged over `run_count` splits."""
        estimator = algorithm_2(SplitSample(cone, sigma, splits=run_count))
        simulation = context.simulation(draws, stream_name)
        alpha = context.alpha / 2
        return measure_set_risk(estimator, cone, mean, sigma, simulation, alpha).interval

    averaged_risk = measure_average_risk(1 if is_control else splits, "average")
    single_risk = measure_average_risk(1, "single")
    return context.at_most(averaged_risk, single_risk)


AVERAGING = Claim(
    id="averaging-over-splits",
    title="At a known σ, averaging Algorithm 2 over its splitting noise lowers the risk",
    source="Neykov, Remark 5.7",
    statement="The mean of several runs on the same data has at most 0.8 times the risk of one "
    "run.",
    conditions=(
        Condition("K is an orthant", lambda region: parse_set(region).kind == "orthant"),
        Condition("there are 4 runs or more", lambda splits: splits >= 4),  # noqa: PLR2004
    ),
    evidence="statistical",
    quantity="risk of the average, 5σ inside the cone",
    method="The paper says only that the risk does not rise. Inside the cone it should fall to "
    "(1 + 1/runs)/2 of itself. The single run is measured on separate draws.",
    cells=lambda profile: [
        {
            "region": "orthant:d=1",
            "sigma": 0.1,
            "splits": 4,
            "draws": per_profile(profile, 4, 5, 30) * 10**5,
        }
    ],
    check=_check_averaging,
    constant=Constant(ours=0.8),
    control=Control("one run", partial(_check_averaging, is_control=True)),
)
