"""Sections 3.1 and 3.2: any radius and n samples reduce to the unit ball and one sample."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.claims.aolaritei.theorems.minimax_rate import ORDER_FACTOR
from certify.claims.claim import (
    Claim,
    Condition,
    Context,
    Profile,
    per_profile,
    within_factor,
    worse,
)
from certify.claims.constant import OUR_CONSTANT_LABEL
from certify.claims.projector.perturbed import make_perturbed_control
from certify.claims.projector.properties import METHOD, QUANTITY, check_ball
from certify.conformance.subjects.in_process import InProcessSubject
from certify.projection import project
from certify.record import Cell, Outcome
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.model import EUCLIDEAN_P, Model

_OPTIMALITY_PROPERTIES = ("variational-inequality", "feasibility")


def _iter_projection_cells(profile: Profile) -> Iterator[Cell]:
    """Yield one cell of random float64 inputs for each p of `profile`."""
    for p in per_profile(profile, [1.5], [1.0, 1.5, 3.0], [1.0, 1.1, 1.5, 2.0, 4.0, math.inf]):
        yield {"p": p, "dtype": "float64", "examples": per_profile(profile, 20, 100, 600)}


def _project_via_unit_ball(y: Array, p: float, radius: float) -> Array:
    """Return radius·Π(y/radius), where Π projects onto the unit l_p ball."""
    return np.asarray(radius * project(y / radius, p))


_check_scaling = partial(
    check_ball, "agreement", InProcessSubject(_project_via_unit_ball), is_promised=False
)

SCALING = Claim(
    id="mle-scales-with-radius",
    title="The MLE at radius r is the unit ball's, rescaled",
    source="Aolaritei et al., Section 3.1",
    covers=("Corollary 1", "Corollary 2"),
    statement="Π_{rB}(y) = r·Π_{B}(y/r), so every risk at (r, σ) is r² times that at (1, σ/r).",
    conditions=(Condition("p > 0", lambda p: p > 0),),
    evidence="tested",
    quantity=QUANTITY,
    method=f"The rescaled projection is held against the reference at radius r. {METHOD}",
    cells=_iter_projection_cells,
    check=_check_scaling,
    control=make_perturbed_control(_check_scaling),
)


def _check_sample_mean(context: Context, **cell: object) -> Outcome:
    """Check that the projection is feasible and satisfies the variational inequality."""
    subject = InProcessSubject(project)
    checks: list[Callable[..., Outcome]] = [
        partial(check_ball, name, subject) for name in _OPTIMALITY_PROPERTIES
    ]
    return worse(*(check(context, **cell) for check in checks))


SAMPLE_MEAN = Claim(
    id="n-sample-mle-projects-the-mean",
    title="With n samples, the MLE is the projection of their mean",
    source="Aolaritei et al., Section 3.2.1",
    covers=("Corollary 3", "Corollary 4"),
    statement="Π(Ȳ) minimises Σ‖Y_{i} − μ‖² over the ball.",
    conditions=(Condition("p ≥ 1", lambda p: p >= 1),),
    evidence="tested",
    quantity=QUANTITY,
    method="The sum has the gradient 2n(μ − Ȳ), so a point of the ball minimises it exactly if it "
    f"satisfies the variational inequality at Ȳ. {METHOD}",
    cells=_iter_projection_cells,
    check=_check_sample_mean,
    control=make_perturbed_control(_check_sample_mean),
)


def _compute_printed_rate(p: float, d: int, sigma: float, radius: float, n: int) -> arb:
    """Return the minimax rate for `n` samples and any `radius`, as Section 3.2.1 prints it."""
    noise_ratio = arb(sigma) ** 2 / arb(radius) ** 2
    squared_radius = arb(radius) ** 2
    raw_data_risk = arb(sigma) ** 2 * d / n
    if p >= EUCLIDEAN_P:
        return raw_data_risk.min(squared_radius * arb(d) ** (1 - 2 / arb(p)))
    if n <= noise_ratio * (1 + arb(d).log()):
        return squared_radius
    if n >= noise_ratio * arb(d) ** (2 / arb(p)):
        return raw_data_risk
    logarithm = 1 + (d * (noise_ratio / n) ** (arb(p) / 2)).log()
    return squared_radius * (noise_ratio / n * logarithm) ** (1 - arb(p) / 2)


def _iter_rate_cells(profile: Profile) -> Iterator[Cell]:
    """Yield, for each p, one sample size in each of the rate's three ranges."""
    for p in per_profile(profile, [1.5], [1.0, 1.5, 3.0], [1.0, 1.2, 1.5, 1.9, 2.0, 3.0]):
        for n in (20, 10**5, 10**13):
            yield {"p": p, "d": 10**5, "sigma": 60.0, "radius": 15.0, "n": n}


def _check_printed_rate(
    _: Context, p: float, d: int, sigma: float, radius: float, n: int
) -> Outcome:
    """Check that the minimax risk is within `ORDER_FACTOR` of the printed n-sample rate."""
    rate = _compute_printed_rate(p, d, sigma, radius, n)
    minimax = compute_minimax_bracket(Model(p, d, sigma, radius, n)).interval
    return within_factor(rate, minimax, ORDER_FACTOR)


N_SAMPLE_RATE = Claim(
    id="minimax-rate-n-samples",
    title="The minimax rate at any radius and sample size",
    source="Aolaritei et al., display (24)",
    statement="With n samples of noise level σ and radius r, the minimax risk is r² times the unit "
    "ball's at noise σ/(r√n). It is within a factor 3 of the printed rate. " + OUR_CONSTANT_LABEL,
    conditions=(Condition("p ≥ 1", lambda p: p >= 1),),
    evidence="proof",
    quantity="factor between the minimax risk and the rate",
    method="The bracket takes the sufficiency of the sample mean as given. It is held against the "
    "n-sample rate as printed, in each of its three ranges.",
    cells=_iter_rate_cells,
    check=_check_printed_rate,
)
