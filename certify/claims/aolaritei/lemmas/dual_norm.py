"""Lemma 4: the dual norm of the noise bounds the MLE's risk for 1 < p < 2."""

from collections.abc import Iterator
from functools import partial

from flint import arb

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.lower_bounds import WITNESS_RISK_METHOD, measure_witness_risk
from certify.claims.aolaritei.notation import (
    MIDDLE_NOISE_CONDITION,
    WorstCaseRiskFunction,
    bound_mle_worst_case_risk,
    compute_middle_sigmas,
    compute_q,
)
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.record import Cell, Outcome
from certify.risk.exact.gaussian import compute_moment_norm
from certify.risk.interval import divide_intervals
from certify.risk.model import Model

_CONDITIONS = (Condition("1 < p < 2", lambda p: 1 < p < 2), MIDDLE_NOISE_CONDITION)  # noqa: PLR2004


def _iter_worst_case_cells(profile: Profile) -> Iterator[Cell]:
    """Yield both ends of the middle noise range, for p from near 1 to near 2."""
    for p in (1.01, 1.5, 1.99):
        for d in per_profile(profile, [10**4], [2, 10**4, 10**15], [2, 100, 10**4, 10**9, 10**15]):
            sigmas = compute_middle_sigmas(p, d)
            for sigma in (sigmas.low, sigmas.high):
                yield {"p": p, "d": d, "sigma": sigma}


def _iter_sharpened_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the center and upper end of the noise range. At its lower end raw data are optimal."""
    for p in (1.01, 1.5, 1.9):
        for d in per_profile(profile, [10**6], [10**6, 10**15], [10**4, 10**6, 10**9, 10**15]):
            sigmas = compute_middle_sigmas(p, d)
            for sigma in (sigmas.center, sigmas.high):
                yield {"p": p, "d": d, "sigma": sigma}


def _check_worst_case_risk(
    context: Context,
    p: float,
    d: int,
    sigma: float,
    risk_function: WorstCaseRiskFunction = bound_mle_worst_case_risk,
) -> Outcome:
    """Check that the worst-case risk is at most constant·min(1, σ√q d^(1/q))."""
    q = compute_q(p)
    rate = (sigma * q.sqrt() * arb(d) ** (1 / q)).min(arb(1))
    return context.at_most(divide_intervals(risk_function(Model(p, d, sigma)), rate))


def _iter_witness_cells(profile: Profile) -> Iterator[Cell]:
    """Yield cells across the middle noise range, with k falling from d to 1 as σ rises."""
    for p in per_profile(profile, [1.5], [1.1, 1.5, 1.9], [1.01, 1.1, 1.5, 1.9, 1.99]):
        for d in per_profile(profile, [100], [100, 2000], [10, 100, 2000, 10**5]):
            draws = per_profile(profile, 10**6, 2 * 10**6, 10**7) // d
            for sigma, k in zip(compute_middle_sigmas(p, d), (d, round(d**0.5), 1), strict=True):
                yield {"p": p, "d": d, "sigma": sigma, "k": k, "draws": draws}


def _compute_dual_norm_bound(p: float, d: int, sigma: float) -> arb:
    """Return σ d^(1/q) (E|Z|^q)^(1/q), an upper bound on σ E‖ξ‖_q."""
    q = compute_q(p)
    return sigma * arb(d) ** (1 / q) * compute_moment_norm(q)


def _check_witness_risk(
    context: Context, p: float, d: int, sigma: float, k: int, draws: int | None = None
) -> Outcome:
    """Check that the MLE's risk at `k` equal entries is at most constant·σ d^(1/q) ‖Z‖_q."""
    risk, details = measure_witness_risk(context, p, d, sigma, k, draws)
    return context.at_most(risk, _compute_dual_norm_bound(p, d, sigma), **details)


def _check_naive_at_witness(
    context: Context, p: float, d: int, sigma: float, k: int, **_: int
) -> Outcome:
    """Check the control: the bound of `_check_witness_risk`, for the raw data or zero."""
    risk = controls.compute_naive_risk(Model(p, d, sigma), k)
    return context.at_most(risk, _compute_dual_norm_bound(p, d, sigma))


_SHARPENED_ID = "dual-norm-risk-bound-sharp"

CLAIMS = (
    *Claim(
        id="dual-norm-risk-bound",
        title="The MLE's worst-case risk is at most of order σ√q·d^{1/q}",
        source="Aolaritei et al., Lemma 4",
        statement="The worst-case risk is at most 8 min(1, σ√q d^{1/q}).",
        conditions=_CONDITIONS,
        evidence="proof",
        quantity="worst-case risk over min(1, σ√q d^{1/q})",
        method=(
            "The lemma names no constant; its proof gives 8, as ‖Z‖_{q} ≤ √q. A closed form, which "
            "follows from (69) alone, bounds the risk at every θ. The interval's upper end is a "
            "constant that works in place of 8."
        ),
        cells=_iter_worst_case_cells,
        check=_check_worst_case_risk,
        constant=Constant(paper=8),
        control=Control(
            controls.NAIVE_ESTIMATOR,
            partial(_check_worst_case_risk, risk_function=controls.compute_naive_worst_case_risk),
            _SHARPENED_ID,
        ),
    ).with_sharpened(
        2,
        title="The dual-norm bound holds with 2 in place of 8",
        statement="The worst-case risk is at most 2 min(1, σ√q d^{1/q}).",
        cells=_iter_sharpened_cells,
    ),
    Claim(
        id="dual-norm-risk-at-witness",
        title="The measured risk respects the dual-norm bound without its factor 8",
        source="Aolaritei et al., proof of Lemma 4, equations (46) and (47)",
        statement=(
            "E‖Π(θ + σξ) − θ‖² ≤ σ d^{1/q}‖Z‖_{q}, where θ has k entries equal to k^{−1/p} and "
            "the rest 0."
        ),
        conditions=(*_CONDITIONS, Condition("1 ≤ k ≤ d", lambda k, d: 1 <= k <= d)),
        evidence="statistical",
        quantity="risk at the k-sparse witness",
        method=(
            "The mean of (69) and Hölder's inequality give this sharper bound. The witness is "
            f"dense at the least noise level and a single spike at the greatest. "
            f"{WITNESS_RISK_METHOD}"
        ),
        cells=_iter_witness_cells,
        check=_check_witness_risk,
        constant=Constant(paper=8, ours=1),
        control=Control(controls.NAIVE_ESTIMATOR, _check_naive_at_witness, _SHARPENED_ID),
        by_integrals=True,
    ),
)
