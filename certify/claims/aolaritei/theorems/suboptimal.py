"""Theorem 2 at finite sizes: proved factors by which the MLE exceeds the minimax risk."""

from collections.abc import Callable, Iterator
from functools import partial

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.notation import compute_worst_sparsity
from certify.claims.aolaritei.theorems.grids import round_to_3_digits
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.claims.intervals import enclose_maximum, round_outward
from certify.record import Cell, Outcome
from certify.risk.exact.competitive import compute_competitive_ratio
from certify.risk.interval import Interval
from certify.risk.minimax.rates import classify_regime
from certify.risk.model import Model

RATIO_METHOD = (
    "No sampling and no float quadrature. The MLE's risk at a mean with k equal entries is bounded "
    "below by enclosed one-dimensional integrals and Cantelli's inequality, and the minimax risk "
    "above by the worst case of a thresholding rule."
)


def _iter_factor_cells(profile: Profile) -> Iterator[Cell]:
    """Yield cells in Theorem 2's range, each with the `factor` that is proved there."""
    cells = [
        {"p": 1.5, "d": 10**9, "sigma": 1e-3, "k": 1, "factor": 8},
        {"p": 1.5, "d": 10**15, "sigma": 1e-5, "k": 1, "factor": 70},
        {"p": 1.5, "d": 10**6, "sigma": 1e-2, "k": 1, "factor": 2.9},
        {"p": 1.5, "d": 10**12, "sigma": 1e-6, "k": 10**6, "factor": 2.9},
        {"p": 1.3, "d": 10**15, "sigma": 3e-4, "k": 1, "factor": 52},
        {"p": 1.8, "d": 10**15, "sigma": 2e-7, "k": 1, "factor": 6},
    ]
    yield from cells[: per_profile(profile, 1, 6, 6)]


def _check_ratio_lower_bound(
    context: Context, p: float, d: int, sigma: float, k: int, **_: float
) -> Outcome:
    """Check that the MLE's competitive ratio, witnessed at `k` equal entries, is ≥ the constant."""
    result = compute_competitive_ratio(Model(p, d, sigma), k, sharp=True)
    return context.at_least(result.ratio, witness_risk=result.witness, minimax_risk=result.minimax)


def _check_best_rule(context: Context, p: float, d: int, sigma: float, **_: float) -> Outcome:
    """Check the control: that the best known rule's competitive ratio is at least the constant."""
    return context.at_least(controls.compute_best_rule_ratio(Model(p, d, sigma)))


MLE_SUBOPTIMAL = Claim(
    id="mle-suboptimal",
    title="For 1 < p < 2 the MLE can be many times worse than the best estimator",
    source="Aolaritei et al., Theorem 2",
    statement="The MLE's worst-case risk is at least the cell's factor times the minimax risk. "
    "A factor above 1 is asserted for its own cell only, as the ratio is small near the ends of "
    "the range. The theorem says that such factors grow without bound, and gives none itself.",
    conditions=(
        Condition(
            "1 + 1/(1 + log d) < p < 2 and d^{−1/p} < σ < 1/√(1 + log d)",
            lambda p, d, sigma: not classify_regime(Model(p, d, sigma)).optimal,
        ),
    ),
    evidence="proof",
    quantity="worst-case risk of the MLE ÷ minimax risk",
    method=f"{RATIO_METHOD} The upper end bounds the MLE's risk at every mean, by duality.",
    cells=_iter_factor_cells,
    check=_check_ratio_lower_bound,
    constant=Constant(ours=lambda factor: factor),
    control=Control(controls.BEST_RULE, _check_best_rule),
    defaults={"k": compute_worst_sparsity, "factor": lambda: 1.0},
)


def _iter_ratio_map_cells(profile: Profile) -> Iterator[Cell]:
    """Yield a sweep of σ at d = 1e9 for each of evenly spaced p from 1 to about 2."""
    step_count = per_profile(profile, 2, 8, 25)
    sigma_count = per_profile(profile, 4, 10, 28)
    # Beyond the quick profile, a few rows go past p = 2.
    for index in range(step_count + 1 + step_count // 8):
        yield {"p": (step_count + index) / step_count, "d": 10**9, "levels": sigma_count}


def _check_ratio_map(
    context: Context,
    p: float,
    d: int,
    levels: int,
    compute_ratio: Callable[[Model], Interval] = lambda model: (
        compute_competitive_ratio(model).ratio
    ),
) -> Outcome:
    """Check that the competitive ratio is at most the constant wherever Theorem 1 applies.

    Returns:
        The outcome, with the ratio at all `levels` log-spaced σ from 1/d to 1 in its details.
    """
    sigmas = [d ** (index / (levels - 1) - 1) for index in range(levels)]
    models = [Model(p, d, sigma) for sigma in sigmas]
    ratios = [compute_ratio(model) for model in models]
    covered_ratios = [
        ratio for model, ratio in zip(models, ratios, strict=True) if classify_regime(model).optimal
    ]
    return context.at_most(
        enclose_maximum(covered_ratios),
        sigma=[round_to_3_digits(sigma) for sigma in sigmas],
        ratio=round_outward(ratios),
    )


RATIO_MAP = Claim(
    id="competitive-ratio-map",
    title="The competitive ratio is small wherever Theorem 1 applies",
    source="Aolaritei et al., Theorem 1 and Figure 1",
    statement="At noise levels spaced evenly in log σ from 1/d to 1, the MLE's worst-case risk is "
    "at most 4 times the minimax risk wherever Theorem 1 applies. The paper's constants give 10 "
    "for p ≥ 2, and more in the other cases.",
    conditions=(
        Condition("p ≥ 1", lambda p: p >= 1),
        Condition("at least 2 levels", lambda levels: levels >= 2),  # noqa: PLR2004
    ),
    evidence="proof",
    quantity="largest competitive ratio under Theorem 1",
    method="The upper ends, which decide, divide a bound on the MLE's risk at every mean, from "
    "the basic inequality, by the Bayes risk of a prior. The lower ends, which the map shows, "
    "divide the risk at the worst k equal entries that a search finds by a rule's worst risk. All "
    "are enclosed in ball arithmetic.",
    cells=_iter_ratio_map_cells,
    check=_check_ratio_map,
    constant=Constant(ours=4),
    control=Control(
        controls.NAIVE_ESTIMATOR,
        partial(_check_ratio_map, compute_ratio=controls.compute_naive_ratio),
    ),
    defaults={"levels": lambda: 10},
)
