"""Proposition 5(ii): the MLE is rate-optimal for 0 < p < 1."""

from collections.abc import Iterator
from functools import partial

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.lemmas.nonconvex.weak_error import (
    NONCONVEX_CONDITION,
    SUPREMUM_DEFINITION,
    VARIATIONAL_DEFINITION,
)
from certify.claims.aolaritei.notation import (
    MIDDLE_NOISE_CONDITION,
    WorstCaseRiskFunction,
    bound_mle_worst_case_risk,
    compute_middle_sigmas,
)
from certify.claims.claim import Claim, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.record import Cell, Outcome
from certify.risk.geometry.widths_sparse import compute_weak_variational_bound
from certify.risk.interval import divide_intervals
from certify.risk.minimax.rates import compute_minimax_rate
from certify.risk.model import Model


def iter_middle_noise_cells(profile: Profile) -> Iterator[Cell]:
    """Yield both ends and the center of the middle noise range, for 0 < p < 1."""
    for p in per_profile(profile, [0.5], [0.2, 0.5, 0.99], [0.2, 0.35, 0.5, 0.75, 0.99]):
        for d in per_profile(profile, [1000], [2, 10**9], [2, 10, 1000, 10**6, 10**9]):
            for sigma in compute_middle_sigmas(p, d):
                yield {"p": p, "d": d, "sigma": sigma}


def _iter_risk_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the cells of the middle noise range, and one each at low and at high noise."""
    yield from iter_middle_noise_cells(profile)
    yield from ({"p": 0.5, "d": 1000, "sigma": sigma} for sigma in (1e-9, 10.0))


def _check_variational_bound(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check that the local width bound ε_p² is at most the constant times the minimax rate."""
    rate = compute_minimax_rate(Model(p, d, sigma))
    return context.at_most(divide_intervals(compute_weak_variational_bound(p, d, sigma), rate))


def _check_worst_case_risk(
    context: Context,
    p: float,
    d: int,
    sigma: float,
    risk_function: WorstCaseRiskFunction = bound_mle_worst_case_risk,
) -> Outcome:
    """Check that the worst-case risk is at most the constant times the minimax rate."""
    model = Model(p, d, sigma)
    return context.at_most(divide_intervals(risk_function(model), compute_minimax_rate(model)))


CLAIMS = (
    Claim(
        id="weak-ball-variational-rate",
        title="For p < 1, the local width bound is of the order of the minimax rate",
        source="Aolaritei et al., proof of Proposition 5(ii), equation (36)",
        statement=(
            f"ε_{{p}}² ≤ 270 m, where m = (σ² log(edσ^{{p}}))^{{1−p/2}}. "
            f"{VARIATIONAL_DEFINITION} {SUPREMUM_DEFINITION}"
        ),
        conditions=(NONCONVEX_CONDITION, MIDDLE_NOISE_CONDITION),
        evidence="proof",
        quantity="ε_{p}²/m",
        method="EΦ_{ε}² is enclosed in closed form, without Lemmas 3 and 11.",
        cells=iter_middle_noise_cells,
        check=_check_variational_bound,
        constant=Constant(paper=270),
    ),
    Claim(
        id="weak-ball-risk",
        title="For p < 1, the MLE attains the minimax rate",
        source="Aolaritei et al., Proposition 5(ii), equation (35)",
        statement="The worst-case risk is at most 540 m, where m is the rate (9b).",
        conditions=(NONCONVEX_CONDITION,),
        evidence="proof",
        quantity="worst-case risk over m",
        method="A closed form, which follows from (43) alone, bounds the risk at every θ.",
        cells=_iter_risk_cells,
        check=_check_worst_case_risk,
        constant=Constant(paper=540),
        control=Control(
            controls.NAIVE_ESTIMATOR,
            partial(_check_worst_case_risk, risk_function=controls.compute_naive_worst_case_risk),
            "mle-order-optimal-sharp",
        ),
    ),
)
