"""Lemma 2: a local supremum bounds the error of the global projection, for 0 < p < 1."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.claims.aolaritei import controls
from certify.claims.aolaritei.lemmas import pathwise
from certify.claims.aolaritei.lemmas.pathwise import (
    ProblemBatch,
    check_every_draw,
    compute_inner_products,
    compute_squared_norms,
)
from certify.claims.aolaritei.notation import (
    WorstCaseRiskFunction,
    bound_mle_worst_case_risk,
    compute_middle_sigmas,
)
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.estimators.mle import mle
from certify.record import Cell, Outcome
from certify.risk.geometry.widths import Projection
from certify.risk.geometry.widths_sparse import bound_weak_supremum, compute_weak_variational_bound
from certify.risk.interval import Interval, divide_intervals, enclose
from certify.risk.measure import measure_risk, sparse_witness
from certify.risk.model import Model

NONCONVEX_CONDITION = Condition("0 < p < 1", lambda p: 0 < p < 1)
SUPREMUM_DEFINITION = "Φ_{ε} is the supremum of ⟨x, ξ⟩ over ‖x‖_{p}^{p} ≤ 2 and ‖x‖₂ ≤ ε."
VARIATIONAL_DEFINITION = "ε_{p}² = inf_{ε} [ε² + σ² EΦ_{ε}²/ε²]."


def _iter_pathwise_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the cells for the checks on every draw, with as many draws as `profile` allows."""
    for p in per_profile(
        profile, [0.1, 0.5, 0.9], [0.1, 0.5, 0.9, 0.99], [0.1, 0.3, 0.5, 0.9, 0.99]
    ):
        for d in per_profile(profile, [10], [2, 10, 100], [1, 2, 10, 100, 1000]):
            draws = per_profile(profile, 50_000, 100_000, 10**6) // max(d, 10)
            yield {"p": p, "d": d, "draws": draws}


def _check_basic_inequality(
    context: Context, p: float, d: int, draws: int, estimator: Projection | None = None
) -> Outcome:
    """Check ‖Δ‖² ≤ 2σ⟨ξ, Δ⟩ on every draw, where Δ = Π(θ + σξ) - θ."""

    def compute_ratio(batch: ProblemBatch) -> Array:
        """Return ‖Δ‖² over 2σ⟨ξ, Δ⟩, for each problem in `batch`."""
        error = batch.compute_error()
        bound = 2 * batch.sigma * compute_inner_products(batch.noise, error)
        return batch.compute_ratio(compute_squared_norms(error), bound)

    return check_every_draw(context, mle(p, d).apply, d, draws, compute_ratio, estimator)


def _check_error_bounds(
    context: Context, p: float, d: int, draws: int, estimator: Projection | None = None
) -> Outcome:
    """Check ‖Δ‖² ≤ min(4, 4σ²‖ξ‖², max(ε², 4σ²Φ_ε²/ε²)) on every draw, for four values of ε."""

    def compute_ratio(batch: ProblemBatch) -> Array:
        """Return ‖Δ‖² over the smallest of its upper bounds, for each problem in `batch`."""
        bounds = [
            np.full_like(batch.sigma, 4),
            4 * batch.sigma**2 * compute_squared_norms(batch.noise),
        ]
        for epsilon in (0.01, 0.1, 0.5, 1.0):
            _, supremum = bound_weak_supremum(p, batch.noise, epsilon)
            bounds.append(np.maximum(epsilon, 2 * batch.sigma * supremum / epsilon) ** 2)
        squared_error = compute_squared_norms(batch.compute_error())
        return batch.compute_ratio(squared_error, np.min(bounds, axis=0))

    return check_every_draw(context, mle(p, d).apply, d, draws, compute_ratio, estimator)


def _compare_with_width_bound(
    context: Context, risk: Interval, p: float, d: int, sigma: float
) -> Outcome:
    """Check `risk` ≤ constant·min(σ²d, 1, ε_p²), where ε_p² is Lemma 2's local width bound."""
    terms = (
        enclose(arb(sigma) ** 2 * d),
        Interval(1.0, 1.0),
        compute_weak_variational_bound(p, d, sigma),
    )
    minimum = Interval(min(term.low for term in terms), min(term.high for term in terms))
    return context.at_most(divide_intervals(risk, minimum))


def _iter_witness_cells(profile: Profile) -> Iterator[Cell]:
    """Yield three sparse means for each p of `profile`."""
    draws = per_profile(profile, 10_000, 30_000, 300_000)
    for p in per_profile(profile, [0.5], [0.1, 0.5, 0.9], [0.1, 0.3, 0.5, 0.9, 0.99]):
        # In each, the raw data or zero breaks the bound.
        for d, k, sigma in ((2, 1, 2.0), (20, 1, 0.1), (20, 3, 0.5)):
            yield {"p": p, "d": d, "k": k, "sigma": sigma, "draws": draws}


def _check_witness_risk(
    context: Context, p: float, d: int, k: int, sigma: float, draws: int
) -> Outcome:
    """Check the MLE's sampled risk at `k` equal entries against constant·min(σ²d, 1, ε_p²)."""
    theta = sparse_witness(p, d, k)
    risk = measure_risk(mle(p, d), theta, sigma, context.simulation(draws), context.alpha)
    return _compare_with_width_bound(context, risk.interval, p, d, sigma)


def _check_naive_at_witness(
    context: Context, p: float, d: int, k: int, sigma: float, **_: int
) -> Outcome:
    """Check the control: the bound of `_check_witness_risk`, for the raw data or zero."""
    return _compare_with_width_bound(
        context, controls.compute_naive_risk(Model(p, d, sigma), k), p, d, sigma
    )


def _iter_worst_case_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the center of the middle noise range. At its ends only (44b) and (44c) are proved."""
    for p in (0.2, 0.5, 0.99):
        for d in per_profile(profile, [10**6], [1000, 10**6, 10**9], [1000, 10**4, 10**6, 10**9]):
            yield {"p": p, "d": d, "sigma": compute_middle_sigmas(p, d).center}


def _check_worst_case_risk(
    context: Context,
    p: float,
    d: int,
    sigma: float,
    risk_function: WorstCaseRiskFunction = bound_mle_worst_case_risk,
) -> Outcome:
    """Check that the worst-case risk is at most constant·min(σ²d, 1, ε_p²)."""
    return _compare_with_width_bound(context, risk_function(Model(p, d, sigma)), p, d, sigma)


CLAIMS = (
    Claim(
        id="weak-ball-basic-inequality",
        title="The global projection fits the data at least as well as the truth",
        source="Aolaritei et al., proof of Lemma 2, equation (43)",
        statement="‖Δ‖² ≤ 2σ⟨ξ, Δ⟩ for every ξ and θ in the ball, where Δ = Π(θ + σξ) − θ.",
        conditions=(NONCONVEX_CONDITION,),
        evidence="tested",
        quantity=pathwise.QUANTITY,
        method=pathwise.METHOD,
        cells=_iter_pathwise_cells,
        check=_check_basic_inequality,
        control=pathwise.make_zero_control(_check_basic_inequality),
    ),
    Claim(
        id="weak-ball-error",
        title="Draw by draw, the error for p < 1 obeys all three bounds",
        source="Aolaritei et al., proof of Lemma 2, equations (44a) to (44c)",
        statement=(
            "‖Π(θ + σξ) − θ‖² ≤ min(4σ²‖ξ‖², 4, max(ε², 4σ²Φ_{ε}²/ε²)) for every ξ, ε > 0 and θ "
            f"in the ball. {SUPREMUM_DEFINITION}"
        ),
        conditions=(NONCONVEX_CONDITION,),
        evidence="tested",
        quantity=pathwise.QUANTITY,
        method=f"{pathwise.METHOD} ε takes four values, and Φ_{{ε}} is bounded from above.",
        cells=_iter_pathwise_cells,
        check=_check_error_bounds,
        control=pathwise.make_zero_control(_check_error_bounds),
    ),
    Claim(
        id="weak-ball-risk-at-witness",
        title="The measured risk for p < 1 respects the local width bound",
        source="Aolaritei et al., Lemma 2",
        statement=(
            "E‖Π(θ + σξ) − θ‖² ≤ 4 min(σ²d, 1, ε_{p}²), where θ has k entries equal to k^{−1/p} "
            f"and the rest 0. {VARIATIONAL_DEFINITION} {SUPREMUM_DEFINITION}"
        ),
        conditions=(NONCONVEX_CONDITION, Condition("1 ≤ k ≤ d", lambda k, d: 1 <= k <= d)),
        evidence="statistical",
        quantity="risk at θ over min(σ²d, 1, ε_{p}²)",
        method="ε_{p}² is enclosed in closed form, and the risk is that of the global projection.",
        cells=_iter_witness_cells,
        check=_check_witness_risk,
        constant=Constant(paper=4),
        control=Control(controls.NAIVE_ESTIMATOR, _check_naive_at_witness),
    ),
    Claim(
        id="weak-ball-worst-risk",
        title="The worst-case risk for p < 1 respects the local width bound",
        source="Aolaritei et al., Lemma 2",
        statement=(
            f"The worst-case risk is at most 4 min(σ²d, 1, ε_{{p}}²). {VARIATIONAL_DEFINITION} "
            f"{SUPREMUM_DEFINITION}"
        ),
        conditions=(NONCONVEX_CONDITION,),
        evidence="proof",
        quantity="worst-case risk over min(σ²d, 1, ε_{p}²)",
        method=(
            "A closed form, which follows from (43) alone, bounds the risk at every θ. "
            "Sparse vectors bound ε_{p}² from below."
        ),
        cells=_iter_worst_case_cells,
        check=_check_worst_case_risk,
        constant=Constant(paper=4),
        control=Control(
            controls.NAIVE_ESTIMATOR,
            partial(_check_worst_case_risk, risk_function=controls.compute_naive_worst_case_risk),
        ),
    ),
)
