"""Proposition 3: the MLE's variance is rate-optimal, so any suboptimality is due to bias."""

from collections.abc import Iterator
from functools import partial

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.lemmas import convex_sets
from certify.claims.aolaritei.notation import MIDDLE_NOISE_CONDITION
from certify.claims.claim import Claim, Condition, Context, Profile, at_least, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.estimators.mle import mle
from certify.estimators.packing import set_mle
from certify.record import Cell, Outcome
from certify.risk.interval import Interval, divide_intervals, enclose
from certify.risk.measure import sparse_witness
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.minimax.rates import compute_threshold_exponent
from certify.risk.model import Model
from certify.risk.montecarlo.bias_variance import decompose_risk
from certify.risk.set_minimax import set_minimax
from certify.sets import parse_set


def _measure_mle_variance(
    context: Context, region: str, mean: str, sigma: float, draws: int
) -> Interval:
    """Return confidence limits for the MLE's variance at the named `mean` of the set `region`."""
    estimator = set_mle(parse_set(region))
    theta = convex_sets.get_named_mean(region, mean, sigma)
    simulation = context.simulation(draws)
    return decompose_risk(estimator, theta, sigma, simulation, context.alpha).variance


def _compute_raw_data_risk(
    context: Context, region: str, mean: str, sigma: float, draws: int
) -> Interval:
    """Return σ²d, which is both the risk and the variance of the raw data at every mean."""
    return enclose(parse_set(region).dimension * sigma**2)


def _check_below_minimax(
    risk_function: convex_sets.MeanRiskFunction,
    context: Context,
    region: str,
    mean: str,
    sigma: float,
    draws: int,
) -> Outcome:
    """Check that the value of `risk_function` is at most the constant times the minimax risk."""
    value = risk_function(context, region, mean, sigma, draws)
    minimax = set_minimax(parse_set(region), sigma).interval
    return context.at_most(divide_intervals(value, minimax), minimax=list(minimax))


def _iter_low_risk_body_cells(mean: str, profile: Profile) -> Iterator[Cell]:
    """Yield cells at the named `mean` of symmetric bodies whose minimax risk is far below σ²d."""
    names_and_sigmas = [
        ("ball:p=1.5,d=1000", 0.1),
        ("ellipsoid:3,0.5x15", 0.25),
        ("ball:p=1,d=100", 0.25),
        ("box:2,1,0.1x30", 0.5),
        ("ball:p=1.1,d=50", 0.25),
        ("ball:p=4,d=100", 1.0),
    ]
    draws = per_profile(profile, 1000, 4000, 20_000)
    for set_name, sigma in names_and_sigmas[: per_profile(profile, 2, 6, 6)]:
        yield {"region": set_name, "mean": mean, "sigma": sigma, "draws": draws}


def _iter_bias_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the noise level of Figure 2a, at dimensions where the MLE is measurably suboptimal."""
    extra_dimensions = per_profile(profile, [], [10**5], [10**5, 10**6])
    for p, d in [
        (1.5, 10**4),
        (1.6, 10**4),
        *((p, d) for p in (1.4, 1.5, 1.6) for d in extra_dimensions),
    ]:
        draws = per_profile(profile, 2 * 10**6, 5 * 10**6, 5 * 10**7) // d
        yield {"p": p, "d": d, "sigma": d ** (1 / p - 1), "draws": draws}


def _check_bias_above_minimax(
    context: Context, p: float, d: int, sigma: float, draws: int
) -> Outcome:
    """Check that the MLE's squared bias at e₁ is at least the minimax risk of the ball."""
    spike = sparse_witness(p, d)
    decomposition = decompose_risk(
        mle(p, d), spike, sigma, context.simulation(draws), context.alpha
    )
    minimax = compute_minimax_bracket(Model(p, d, sigma)).interval
    return at_least(
        decomposition.squared_bias,
        minimax,
        risk=list(decomposition.risk),
        variance=list(decomposition.variance),
    )


def _check_soft_bias(context: Context, p: float, d: int, sigma: float, draws: int) -> Outcome:
    """Check the control: that soft thresholding's squared bias at e₁ is ≥ the minimax risk."""
    model = Model(p, d, sigma)
    # The risk is an upper bound on the squared bias.
    squared_bias = Interval(0.0, controls.compute_soft_risk(model, 1).high)
    return at_least(squared_bias, compute_minimax_bracket(model).interval)


_PRINTED_CONSTANT = 128991

CLAIMS = (
    *Claim(
        id="set-variance-below-minimax",
        title="On any convex set, the MLE's variance is of the order of the minimax risk",
        source="Aolaritei et al., Proposition 3, equation (78)",
        statement="E‖Π(Y) − EΠ(Y)‖² ≤ 128991 M, where M is the minimax risk.",
        conditions=convex_sets.SET_AND_MEAN_CONDITIONS,
        evidence="statistical",
        quantity="variance over M",
        method=(
            "The variance is half the mean squared distance between two independent estimates, "
            "and M is bracketed by proof."
        ),
        cells=convex_sets.iter_risk_cells,
        check=partial(_check_below_minimax, _measure_mle_variance),
        constant=Constant(paper=_PRINTED_CONSTANT),
        control=Control(
            "the raw data",
            partial(_check_below_minimax, _compute_raw_data_risk),
            "set-variance-below-minimax-sharp",
        ),
    ).with_sharpened(
        2,
        title="On the bodies checked, the MLE's variance is at most twice the minimax risk",
        statement="E‖Π(Y) − EΠ(Y)‖² ≤ 2M, where M is the minimax risk.",
        cells=partial(_iter_low_risk_body_cells, "tip"),
    ),
    Claim(
        id="origin-risk-below-minimax",
        title="At the centre of a symmetric body, the MLE attains the minimax rate",
        source="Aolaritei et al., Section 3.3, after Proposition 3",
        statement="E‖Π(σξ)‖² ≤ 2M, where M is the minimax risk. The paper's argument gives "
        "128991 in place of 2.",
        conditions=(
            Condition("Θ = −Θ is a convex body", lambda region: bool(parse_set(region).body)),
            Condition("θ is its centre", lambda mean: mean == "centre"),
            *convex_sets.SET_CONDITIONS,
        ),
        evidence="statistical",
        quantity="risk at 0 over M",
        method="The risk gets confidence limits, and M is bracketed by proof. The first cell "
        "lies in Theorem 2's range, where the MLE is suboptimal at the boundary.",
        cells=partial(_iter_low_risk_body_cells, "centre"),
        check=partial(_check_below_minimax, convex_sets.measure_mle_risk),
        constant=Constant(paper=_PRINTED_CONSTANT, ours=2),
        control=Control("the raw data", partial(_check_below_minimax, _compute_raw_data_risk)),
    ),
    Claim(
        id="spike-bias-above-minimax",
        title="At a spike, the MLE's squared bias alone exceeds the minimax risk",
        source="Aolaritei et al., Section 3.3, after Proposition 3",
        statement=(
            "‖EΠ(e₁ + σξ) − e₁‖² ≥ M at σ = d^{1/p−1} and large d, where M is the minimax risk."
        ),
        conditions=(
            Condition(
                "1 + 1/(1 + log d) < p < 2",
                lambda p, d: compute_threshold_exponent(d) < p < 2,  # noqa: PLR2004
            ),
            MIDDLE_NOISE_CONDITION,
        ),
        evidence="statistical",
        quantity="squared bias at e₁",
        method=(
            "The squared bias is the risk less the variance. The paper draws this conclusion up "
            "to constants as d grows; the cells are sizes at which it holds outright."
        ),
        cells=_iter_bias_cells,
        check=_check_bias_above_minimax,
        control=Control(controls.SOFT_THRESHOLDING, _check_soft_bias),
        defaults={"sigma": lambda p, d: d ** (1 / p - 1)},
    ),
)
