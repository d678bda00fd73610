"""Figure 2: the MLE against soft thresholding at p = 1.5, and its extension to d = 1e15."""

import math
from collections.abc import Callable
from dataclasses import replace

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.theorems.suboptimal import RATIO_METHOD
from certify.claims.claim import Claim, Condition, Context, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.claims.intervals import round_outward
from certify.estimators.mle import mle
from certify.record import Outcome
from certify.risk.exact.competitive import compute_competitive_ratio
from certify.risk.interval import Interval
from certify.risk.measure import measure_risk, sparse_witness
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.minimax.rates import compute_minimax_rate
from certify.risk.model import Model

P = 1.5
DIMENSIONS = [math.floor(10 ** (2 + 2 * j / 49)) for j in range(50)]
NOISE_EXPONENTS = {"a": -1 / 3, "b": -1 / 2}
SPARSITY_FUNCTIONS: dict[str, Callable[[int], int]] = {
    "1": lambda d: 1,
    "√d": lambda d: round(math.sqrt(d)),
    "d/2": lambda d: d // 2,
}
_PANELS = [{"panel": "a", "k": "1"}, {"panel": "b", "k": "√d"}]


def _make_model(panel: str, d: int) -> Model:
    """Return the model of `panel` ("a" or "b") at dimension `d`."""
    return Model(P, d, d ** NOISE_EXPONENTS[panel])


def _compute_soft_risk(panel: str, k: str, d: int) -> Interval:
    """Return the risk of soft thresholding in `panel` at `d`, for the sparsity formula `k`."""
    return controls.compute_soft_risk(_make_model(panel, d), SPARSITY_FUNCTIONS[k](d))


def _round_curve(curve: list[float]) -> list[float]:
    """Round each value of `curve` to 4 significant digits, to store it compactly."""
    return [float(f"{value:.4g}") for value in curve]


def _check_experiment(context: Context, panel: str, k: str, draws: int) -> Outcome:
    """Check that the MLE's risk at d = 1e4 is at least the constant times soft thresholding's.

    Returns:
        The outcome, with the curves of `panel` over all dimensions in its details.
    """
    alpha = context.alpha / len(DIMENSIONS)
    mle_risks = []
    for d in DIMENSIONS:
        theta = sparse_witness(P, d, SPARSITY_FUNCTIONS[k](d))
        sigma = _make_model(panel, d).sigma
        simulation = context.simulation(draws, str(d))
        mle_risks.append(measure_risk(mle(P, d), theta, sigma, simulation, alpha))
    soft_risks = [_compute_soft_risk(panel, k, d) for d in DIMENSIONS]
    rates = [float(compute_minimax_rate(_make_model(panel, d))) for d in DIMENSIONS]
    outcome = context.at_least(
        mle_risks[-1].interval,
        soft_risks[-1],
        d=DIMENSIONS,
        mle=round_outward([risk.interval for risk in mle_risks]),
        mean=_round_curve([risk.mean for risk in mle_risks]),
        soft=_round_curve([risk.high for risk in soft_risks]),
    )
    return replace(outcome, details=outcome.details | {"rate": _round_curve(rates)})


def _check_soft_experiment(context: Context, panel: str, k: str, draws: int) -> Outcome:
    """Check the control: that soft thresholding's risk is at least the constant times itself."""
    risk = _compute_soft_risk(panel, k, DIMENSIONS[-1])
    return context.at_least(risk, risk)


EXPERIMENT = Claim(
    id="figure-2-experiment",
    title="In the paper's experiment, soft thresholding beats the MLE",
    source="Aolaritei et al., Figure 2 and Appendix B",
    statement="At p = 1.5 and d = 1e4, the MLE's risk at k equal entries is a multiple of that of "
    "soft thresholding: at least 14 in panel a, with σ = d^{−1/3} and k = 1, and at least 1.5 in "
    "panel b, with σ = d^{−1/2}.",
    conditions=(
        Condition(
            "k = 1 in panel a, and k = √d or k = d/2 in panel b",
            lambda panel, k: (panel == "a") == (k == "1"),
        ),
    ),
    evidence="statistical",
    quantity="risk of the MLE at d = 1e4",
    method="The 50 dimensions are read as ⌊10^{2+2j/49}⌋, which fill the printed range. The "
    "threshold is Appendix B's σ√(2 log(edσ^{p})), and its risk is in closed form. In panel b, "
    "k is both √d, from the order formula, and d/2, from Lemma 6's formula after clipping. "
    "The confidence bands hold at all dimensions together.",
    cells=lambda profile: [
        {**panel, "draws": per_profile(profile, 100, 100, 2500)}
        for panel in [*_PANELS, {"panel": "b", "k": "d/2"}]
    ],
    check=_check_experiment,
    constant=Constant(ours=lambda panel: {"a": 14, "b": 1.5}[panel]),
    control=Control(controls.SOFT_THRESHOLDING, _check_soft_experiment),
)


def _check_continuation(context: Context, panel: str, k: str, stride: int) -> Outcome:
    """Check that the MLE's risk at d = 1e15 is at least the constant times the minimax risk.

    Returns:
        The outcome, with the curves of `panel` at every `stride`-th power of 10 in its details.
    """
    dimensions = [10**power for power in (*range(3, 15, stride), 15)]
    results = [
        compute_competitive_ratio(_make_model(panel, d), SPARSITY_FUNCTIONS[k](d))
        for d in dimensions
    ]
    return context.at_least(
        results[-1].witness,
        results[-1].minimax,
        d=dimensions,
        mle=round_outward([result.witness for result in results]),
        minimax=round_outward([result.minimax for result in results]),
        soft=_round_curve([_compute_soft_risk(panel, k, d).high for d in dimensions]),
    )


def _check_soft_continuation(context: Context, panel: str, k: str, stride: int) -> Outcome:
    """Check the control: the bound of `_check_continuation`, for soft thresholding."""
    d = 10**15
    minimax = compute_minimax_bracket(_make_model(panel, d)).interval
    return context.at_least(_compute_soft_risk(panel, k, d), minimax)


CONTINUATION = Claim(
    id="figure-2-continued",
    title="Continued to d = 1e15, the MLE falls far behind the minimax risk",
    source="Aolaritei et al., Figure 2 and Theorem 2",
    statement="At d = 1e15, the MLE's risk at the plotted mean is at least 70 times the minimax "
    "risk of the whole ball in panel a of Figure 2, and at least 4.9 times in panel b.",
    conditions=(
        Condition(
            "k = 1 in panel a, and k = √d in panel b",
            lambda panel, k: {"panel": panel, "k": k} in _PANELS,
        ),
    ),
    evidence="proof",
    quantity="risk of the MLE at d = 1e15",
    method=RATIO_METHOD,
    cells=lambda profile: [{**panel, "stride": per_profile(profile, 4, 1, 1)} for panel in _PANELS],
    check=_check_continuation,
    constant=Constant(ours=lambda panel: {"a": 70, "b": 4.9}[panel]),
    control=Control(controls.SOFT_THRESHOLDING, _check_soft_continuation),
)
