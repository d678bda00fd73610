"""Lemma 9: the MLE's error is bounded by a local supremum of the noise."""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from certify.arguments import Array
from certify.claims.aolaritei import controls
from certify.claims.aolaritei.lemmas import convex_risk, convex_sets, pathwise
from certify.claims.aolaritei.lemmas.pathwise import (
    ProblemBatch,
    check_every_draw,
    compute_inner_products,
    compute_squared_norms,
)
from certify.claims.claim import Claim, Condition, Context, Profile, at_most
from certify.claims.control import Control
from certify.record import Cell, Outcome
from certify.risk.geometry.widths import Projection, bound_local_supremum, estimate_local_moments
from certify.risk.interval import Interval
from certify.risk.montecarlo import Simulation
from certify.sets import parse_set

SUPREMUM_DEFINITION = "Φ_{ε} is the supremum of ⟨Δ, ξ⟩ over the Δ in Θ − Θ with ‖Δ‖ ≤ ε."


def _check_variational_inequality(
    context: Context, region: str, draws: int, estimator: Projection | None = None
) -> Outcome:
    """Check ‖Δ‖² ≤ σ⟨Δ, ξ⟩ on every draw, where Δ is the error in the set `region`."""
    constraint_set = parse_set(region)

    def compute_ratio(batch: ProblemBatch) -> Array:
        """Return ‖Δ‖² over σ⟨Δ, ξ⟩, for each problem in `batch`."""
        error = batch.compute_error()
        bound = batch.sigma * compute_inner_products(error, batch.noise)
        return batch.compute_ratio(compute_squared_norms(error), bound)

    return check_every_draw(
        context, constraint_set.project, constraint_set.dimension, draws, compute_ratio, estimator
    )


def _check_error_below_supremum(
    context: Context, region: str, draws: int, estimator: Projection | None = None
) -> Outcome:
    """Check ‖Δ‖² ≤ max(ε², σ²Φ_ε²/ε²) on every draw, for the local supremum Φ_ε and random ε."""
    constraint_set = parse_set(region)

    def compute_ratio(batch: ProblemBatch) -> Array:
        """Return ‖Δ‖² over max(ε², σ²Φ_ε²/ε²), for each problem in `batch`."""
        epsilon = np.minimum(batch.sigma, 1) * batch.free_factor
        project_difference = convex_sets.make_difference_projection(region)
        _, supremum = bound_local_supremum(project_difference, batch.noise, epsilon)
        bound = np.maximum(epsilon, batch.sigma * supremum / epsilon) ** 2
        return batch.compute_ratio(compute_squared_norms(batch.compute_error()), bound)

    return check_every_draw(
        context, constraint_set.project, constraint_set.dimension, draws, compute_ratio, estimator
    )


def _iter_risk_cells(profile: Profile) -> Iterator[Cell]:
    """Return the shared cells of sets and means, each with ε = 3σ."""
    return ({**cell, "epsilon": 3 * cell["sigma"]} for cell in convex_sets.iter_risk_cells(profile))


@lru_cache(1)  # The control needs the same limits again.
def _estimate_second_moment(
    region: str, epsilon: float, simulation: Simulation, alpha: float
) -> Interval:
    """Return confidence limits for EΦ_ε², where Φ_ε is the local supremum in the set `region`."""
    project = convex_sets.make_difference_projection(region)
    d = parse_set(region).dimension
    _, second_moment = estimate_local_moments(project, d, epsilon, simulation, alpha)
    return second_moment


def _check_risk_below_second_moment(
    context: Context,
    region: str,
    mean: str,
    sigma: float,
    epsilon: float,
    draws: int,
    risk_function: convex_sets.MeanRiskFunction = convex_sets.measure_mle_risk,
) -> Outcome:
    """Check that the risk at the named `mean` is at most ε² + σ² EΦ_ε²/ε²."""
    risk = risk_function(context, region, mean, sigma, draws)
    second_moment = _estimate_second_moment(
        region, epsilon, context.simulation(draws), context.alpha / 2
    )
    bound = Interval(
        *(epsilon**2 + (sigma / epsilon) ** 2 * endpoint for endpoint in second_moment)
    )
    return at_most(risk, bound)


CLAIMS = (
    Claim(
        id="set-variational-inequality",
        title="The squared error is at most its inner product with the noise",
        source="Aolaritei et al., proof of Lemma 9, equation (69)",
        statement="‖Δ‖² ≤ σ⟨Δ, ξ⟩ for every ξ, where Δ = Π(θ + σξ) − θ.",
        hypotheses=("θ lies in Θ",),
        conditions=convex_sets.SET_CONDITIONS,
        evidence="tested",
        quantity=pathwise.QUANTITY,
        method=pathwise.METHOD,
        cells=convex_sets.iter_pathwise_cells,
        check=_check_variational_inequality,
        control=pathwise.make_zero_control(_check_variational_inequality),
    ),
    Claim(
        id="set-error-below-supremum",
        title="The error is bounded by a local supremum of the noise",
        source="Aolaritei et al., proof of Lemma 9, equation (68)",
        statement=f"‖Π(θ + σξ) − θ‖² ≤ max(ε², σ²Φ_{{ε}}²/ε²) for every ξ and ε > 0. "
        f"{SUPREMUM_DEFINITION}",
        hypotheses=("θ lies in Θ",),
        conditions=convex_sets.SET_CONDITIONS,
        evidence="tested",
        quantity=pathwise.QUANTITY,
        method=f"{pathwise.METHOD} ε is random too, and Φ_{{ε}} is found to six digits.",
        cells=convex_sets.iter_pathwise_cells,
        check=_check_error_below_supremum,
        control=pathwise.make_zero_control(_check_error_below_supremum),
    ),
    Claim(
        id="set-risk-below-supremum",
        title="The risk is bounded by the local supremum's second moment",
        source="Aolaritei et al., Lemma 9",
        statement=f"E‖Π(θ + σξ) − θ‖² ≤ ε² + σ² EΦ_{{ε}}²/ε². {SUPREMUM_DEFINITION}",
        conditions=(
            *convex_sets.SET_AND_MEAN_CONDITIONS,
            Condition("ε > 0", lambda epsilon: epsilon > 0),
        ),
        evidence="statistical",
        quantity="risk at θ",
        method=(
            "Both sides get confidence limits. One θ could refute the lemma's bound on the "
            "worst-case risk, and cannot prove it."
        ),
        cells=_iter_risk_cells,
        check=_check_risk_below_second_moment,
        control=Control(
            controls.NAIVE_ESTIMATOR,
            partial(_check_risk_below_second_moment, risk_function=convex_sets.compute_naive_risk),
            convex_risk.SHARPENED_ID,
        ),
        defaults={"epsilon": lambda sigma: 3 * sigma},
    ),
)
