"""Theorem 2 and Corollaries 2 and 4: the competitive ratio grows without bound in d.

A path gives p, σ, the radius and n as functions of d. In a cell, `path` is a key of `PATHS`, and
`sizes` is the number of dimensions at which it is evaluated.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.notation import compute_worst_sparsity
from certify.claims.aolaritei.theorems.suboptimal import RATIO_METHOD
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.claims.intervals import round_outward
from certify.record import Cell, Outcome
from certify.risk.exact.competitive import compute_competitive_ratio
from certify.risk.interval import Interval, divide_intervals
from certify.risk.minimax.rates import classify_regime
from certify.risk.model import Model

# A sequence of models, indexed by the dimension d.
type ModelPath = Callable[[int], Model]


def _compute_decreasing_p(d: int) -> float:
    """Return p = 1 + (log d)^(-1/4), which tends to 1 while (p - 1) log d → ∞."""
    return 1 + float(math.log(d) ** -0.25)


def _compute_dual_factor(d: int) -> float:
    """Return d^(1/q), where q is conjugate to p = 1 + (log d)^(-1/4)."""
    return float(d ** (1 - 1 / _compute_decreasing_p(d)))


_DECREASING_P = "p = 1 + (log d)^(-1/4)"
_UNIT_BALL_PATHS: dict[str, ModelPath] = {
    "p = 1.5; σ = d^(-1/3)": lambda d: Model(1.5, d, d ** (-1 / 3)),
    # σ is below d^(-1/q): Proposition 2's range, where the MLE's risk tends to 0 too.
    "p = 1.5; σ = d^(-0.45)": lambda d: Model(1.5, d, d**-0.45),
    f"{_DECREASING_P}; σ = d^(-1/q)": lambda d: Model(
        _compute_decreasing_p(d), d, 1 / _compute_dual_factor(d)
    ),
    "p = 1.3; σ = d^(-0.4)": lambda d: Model(1.3, d, d**-0.4),
    "p = 1.25; σ = d^(-1/5)": lambda d: Model(1.25, d, d**-0.2),
}
_ANY_RADIUS_PATHS: dict[str, ModelPath] = {
    "p = 1.7; σ = 2; r = d^0.4": lambda d: Model(1.7, d, 2.0, d**0.4),
    f"{_DECREASING_P}; σ = 1; r = d^(1/q)": lambda d: Model(
        _compute_decreasing_p(d), d, 1.0, _compute_dual_factor(d)
    ),
}
_N_SAMPLES_PATHS: dict[str, ModelPath] = {
    "p = 1.4; σ = 3; r = 0.5; n = 36 d^0.55": lambda d: Model(1.4, d, 3, 0.5, round(36 * d**0.55)),
    f"{_DECREASING_P}; σ = r = 1; n = d^(2/q)": lambda d: Model(
        _compute_decreasing_p(d), d, 1.0, n=round(_compute_dual_factor(d) ** 2)
    ),
}
PATHS = _UNIT_BALL_PATHS | _ANY_RADIUS_PATHS | _N_SAMPLES_PATHS


def _list_models(path: str, sizes: int) -> list[Model]:
    """Return the models `PATHS[path]` at a number `sizes` of dimensions from 1e3 to 1e15."""
    return [PATHS[path](10 ** round(3 + 12 * j / (sizes - 1))) for j in range(sizes)]


def _meets_growth_hypotheses(path: str, sizes: int) -> bool:
    """Return whether the models `PATHS[path]` meet Theorem 2's hypotheses at `sizes` values of d.

    Each must lie in the range (11), where the MLE is suboptimal. With s = σ/(r√n), d·s^p must
    increase with d, and s² log d must decrease.
    """
    models = _list_models(path, sizes)
    if any(classify_regime(model).optimal for model in models):
        return False
    return all(
        after.d / after.extent**after.p > before.d / before.extent**before.p
        and math.log(after.d) / after.extent**2 < math.log(before.d) / before.extent**2
        for before, after in pairwise(models)
    )


def _compute_mle_ratio(model: Model) -> Interval:
    """Return an interval for the MLE's competitive ratio, with the worst sparsity as witness."""
    k = compute_worst_sparsity(model.p, model.d, float(1 / model.extent))
    return compute_competitive_ratio(model, k).ratio


def check_growth(
    context: Context, models: list[Model], compute_ratio: Callable[[Model], Interval]
) -> Outcome:
    """Check that `compute_ratio` grows by the constant from the first of `models` to the last.

    Returns:
        The outcome, which holds only if the ratio's lower bound also rises at each step.
    """
    ratios = [compute_ratio(model) for model in models]
    outcome = context.at_least(
        divide_intervals(ratios[-1], ratios[0]),
        d=[model.d for model in models],
        ratio=round_outward(ratios),
    )
    has_non_rising_step = any(before.low >= after.low for before, after in pairwise(ratios))
    if outcome.verdict == "holds" and has_non_rising_step:
        return replace(outcome, verdict="inconclusive", note="The lower bounds do not rise.")
    return outcome


def _check_ratio_growth(
    compute_ratio: Callable[[Model], Interval], context: Context, path: str, sizes: int
) -> Outcome:
    """Check that `compute_ratio` of `PATHS[path]` grows by the constant from d = 1e3 to 1e15."""
    return check_growth(context, _list_models(path, sizes), compute_ratio)


def _list_path_cells(
    paths: dict[str, ModelPath], quick_path_count: int, profile: Profile
) -> list[Cell]:
    """Return a cell for each of `paths`, or for the first `quick_path_count` if quick."""
    names = list(paths)[:quick_path_count] if profile == "quick" else list(paths)
    return [{"path": name, "sizes": per_profile(profile, 2, 4, 13)} for name in names]


_DOUBLING_STATEMENT = (
    "On each listed path, the ratio grows by a factor 2 or more from d = 1e3 to d = 1e15."
)

RATIO_GROWS = Claim(
    id="competitive-ratio-grows",
    title="The MLE's competitive ratio grows with the dimension",
    source="Aolaritei et al., Theorem 2",
    statement="The MLE's worst-case risk over the minimax risk tends to infinity with d: (i) at a "
    "fixed 1 < p < 2, and (ii) as p falls to 1 with (p − 1) log d → ∞ and σ√q·d^{1/q} → ∞. "
    + _DOUBLING_STATEMENT,
    conditions=(
        Condition("from 2 to 13 sizes", lambda sizes: 2 <= sizes <= 13),  # noqa: PLR2004
        Condition(
            "d·s^{p} rises and s² log d falls, where s = σ/(r√n) lies in the range (11)",
            _meets_growth_hypotheses,
        ),
    ),
    evidence="tested",
    quantity="competitive ratio at d = 1e15 ÷ that at d = 1e3",
    method="A limit can only be tested. The ratio is proved to at least double from the first size "
    f"to the last, and its lower bounds must rise at each step. {RATIO_METHOD}",
    cells=partial(_list_path_cells, _UNIT_BALL_PATHS, 3),
    check=partial(_check_ratio_growth, _compute_mle_ratio),
    constant=Constant(ours=2),
    control=Control(
        controls.BEST_RULE, partial(_check_ratio_growth, controls.compute_best_rule_ratio)
    ),
    defaults={"sizes": lambda: 4},
)

ANY_RADIUS = replace(
    RATIO_GROWS,
    id="competitive-ratio-grows-any-radius",
    title="The competitive ratio grows at any radius",
    source="Aolaritei et al., Corollary 2",
    statement="Theorem 2 holds for the ball of radius r, with σ/r in place of σ. "
    + _DOUBLING_STATEMENT,
    cells=partial(_list_path_cells, _ANY_RADIUS_PATHS, 1),
)

N_SAMPLES = replace(
    RATIO_GROWS,
    id="competitive-ratio-grows-n-samples",
    title="The competitive ratio grows with n samples too",
    source="Aolaritei et al., Corollary 4",
    statement="Theorem 2 holds for n samples of noise level σ and the ball of radius r, with "
    f"σ/(r√n) in place of σ. {_DOUBLING_STATEMENT}",
    cells=partial(_list_path_cells, _N_SAMPLES_PATHS, 1),
)
