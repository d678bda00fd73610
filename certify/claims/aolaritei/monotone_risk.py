"""Lemma 8, in expectation: more noise never lowers the MLE's risk."""

import math
from collections.abc import Iterator

from certify.arguments import Array
from certify.claims.claim import Claim, Condition, Context, Profile, at_least, per_profile
from certify.claims.control import Control
from certify.estimators.mle import mle
from certify.record import Cell, Outcome
from certify.risk.measure import greatest_loss, losses, sparse_witness
from certify.risk.montecarlo.limits import compute_bernstein_limits


def _iter_cells(profile: Profile) -> Iterator[Cell]:
    """Yield a small and a larger problem for each p of `profile`."""
    draws = per_profile(profile, 20_000, 100_000, 1_000_000)
    exponents = (1.0, 1.1, 1.5, 2.0, 3.0, math.inf)
    for p in per_profile(profile, (1.0, 1.5, math.inf), exponents, exponents):
        for d, k, sigma, nu in ((2, 1, 0.5, 1.0), (20, 4, 0.1, 0.3)):
            yield {"p": p, "d": d, "k": k, "sigma": sigma, "nu": nu, "draws": draws}


def _check_risk_increases(
    context: Context, p: float, d: int, k: int, sigma: float, nu: float, draws: int
) -> Outcome:
    """Check that the MLE's risk at `k` equal entries is no lower at noise `nu` than at `sigma`."""
    estimator = mle(p, d)
    theta = sparse_witness(p, d, k)

    def compute_loss_increase(noise: Array) -> Array:
        """Return the squared error at `nu` minus that at `sigma`, for each row of `noise`."""
        return losses(estimator, theta, nu, noise) - losses(estimator, theta, sigma, noise)

    # The range allows a negative increase: to start it at 0 would assume the claim.
    max_loss = greatest_loss(estimator, theta)
    sample = context.simulation(draws).sample(compute_loss_increase, d)
    return at_least(compute_bernstein_limits(sample, -max_loss, max_loss, context.alpha), 0.0)


def _check_swapped_noise(
    context: Context, p: float, d: int, k: int, sigma: float, nu: float, draws: int
) -> Outcome:
    """Check the control: the same inequality with `sigma` and `nu` swapped."""
    return _check_risk_increases(context, p, d, k, sigma=nu, nu=sigma, draws=min(draws, 20_000))


MONOTONE_RISK = Claim(
    id="monotone-risk",
    title="More noise never lowers the MLE's risk",
    source="Aolaritei et al., Lemma 8, equation (58b)",
    statement="E‖Π(θ + νξ) − θ‖² − E‖Π(θ + σξ) − θ‖² ≥ 0 for θ in the ball.",
    conditions=(
        Condition("p ≥ 1", lambda p: p >= 1),
        Condition("0 < σ ≤ ν", lambda sigma, nu: 0 < sigma <= nu),
    ),
    evidence="statistical",
    quantity="risk at ν minus risk at σ",
    method="Both risks use the same noise, at the point of the sphere with k equal entries.",
    cells=_iter_cells,
    check=_check_risk_increases,
    control=Control(
        "an estimator that gets the more noise at σ, and the less at ν", _check_swapped_noise
    ),
)
