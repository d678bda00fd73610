"""Proposition 5(i): the MLE over s-sparse vectors is rate-optimal."""

from collections.abc import Iterator

from flint import arb

from certify.arguments import Array
from certify.claims.aolaritei.lemmas import pathwise
from certify.claims.aolaritei.lemmas.nonconvex.top_squares import sum_top_squares
from certify.claims.aolaritei.lemmas.pathwise import (
    ProblemBatch,
    check_every_draw,
    compute_squared_norms,
)
from certify.claims.aolaritei.notation import compute_sparse_rate
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.estimators.mle import mle
from certify.record import Cell, Outcome
from certify.risk.exact.gaussian import bound_expected_top_sum
from certify.risk.geometry.widths import Projection
from certify.risk.interval import Interval, enclose

_CONDITIONS = (Condition("1 ≤ s ≤ d", lambda d, s: 1 <= s <= d),)


def _iter_sparsity_cells(dimensions: list[int]) -> Iterator[Cell]:
    """Yield s = 1, √d, d/2 and d for each d in `dimensions`."""
    for d in dimensions:
        for s in sorted({1, round(d**0.5), (d + 1) // 2, d}):
            yield {"d": d, "s": s}


def _iter_pathwise_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the cells for the check on every draw, with as many draws as `profile` allows."""
    for cell in _iter_sparsity_cells(
        per_profile(profile, [2, 30], [2, 5, 30, 500], [2, 5, 30, 500, 5000])
    ):
        yield {**cell, "draws": per_profile(profile, 10**5, 5 * 10**5, 10**7) // max(cell["d"], 30)}


def _check_error_below_top_squares(
    context: Context, d: int, s: int, draws: int, estimator: Projection | None = None
) -> Outcome:
    """Check ‖Π(θ + σξ) - θ‖² ≤ 4σ² times the sum of the 2s largest ξ_i², on every draw."""

    def compute_ratio(batch: ProblemBatch) -> Array:
        """Return ‖Δ‖² over 4σ² T_min(2s, d), for each problem in `batch`."""
        bound = 4 * batch.sigma**2 * sum_top_squares(batch.noise, min(2 * s, d))
        return batch.compute_ratio(compute_squared_norms(batch.compute_error()), bound)

    return check_every_draw(context, mle(0, d, s).apply, d, draws, compute_ratio, estimator)


def _iter_risk_cells(profile: Profile) -> Iterator[Cell]:
    """Return the cells for the bound in closed form, with d up to 1e15."""
    standard = [1, 3, 1000, 10**6, 10**15]
    return _iter_sparsity_cells(
        per_profile(profile, [1, 10**6], standard, [*standard, 10, 100, 10**9])
    )


def _check_worst_case_risk(context: Context, d: int, s: int) -> Outcome:
    """Check that the MLE's risk at every s-sparse mean is at most constant·σ² s log(ed/s)."""
    upper_bound = 4 * arb(bound_expected_top_sum(d, min(2 * s, d)).high)
    return context.at_most(Interval(0.0, enclose(upper_bound / compute_sparse_rate(d, s)).high))


def _check_raw_data(context: Context, d: int, s: int) -> Outcome:
    """Check the control: that the raw data's risk σ²d is at most constant·σ² s log(ed/s)."""
    return context.at_most(d / compute_sparse_rate(d, s))


CLAIMS = (
    Claim(
        id="hard-sparse-error",
        title="Over sparse vectors, the largest noise entries bound the error",
        source="Aolaritei et al., proof of Proposition 5(i)",
        statement=(
            "‖Π(θ + σξ) − θ‖² ≤ 4σ² T_{min(2s, d)} for every ξ and s-sparse θ. Π keeps the s "
            "largest entries, and T_{k} is the sum of the k largest ξ_{i}²."
        ),
        conditions=_CONDITIONS,
        evidence="tested",
        quantity=pathwise.QUANTITY,
        method=pathwise.METHOD,
        cells=_iter_pathwise_cells,
        check=_check_error_below_top_squares,
        control=pathwise.make_zero_control(_check_error_below_top_squares),
    ),
    *Claim(
        id="hard-sparse-risk",
        title="Over sparse vectors, the MLE attains the minimax rate",
        source="Aolaritei et al., Proposition 5(i), equation (73)",
        statement="The worst-case risk over s-sparse θ is at most 48 σ² s log(ed/s), for every σ.",
        conditions=_CONDITIONS,
        evidence="proof",
        quantity="worst-case risk over σ² s log(ed/s)",
        method=(
            "The risk at every θ is at most 4σ² E T_{min(2s, d)}, which is enclosed without "
            "Lemma 11."
        ),
        cells=_iter_risk_cells,
        check=_check_worst_case_risk,
        constant=Constant(paper=48),
        control=Control("the raw data", _check_raw_data, "hard-sparse-risk-sharp"),
    ).with_sharpened(
        16,
        title="Over sparse vectors, the rate holds with 16 in place of 48",
        statement="The worst-case risk over s-sparse θ is at most 16 σ² s log(ed/s), for every σ.",
        cells=lambda profile: (
            cell for cell in _iter_risk_cells(profile) if cell["d"] >= 100 * cell["s"]
        ),
    ),
)
