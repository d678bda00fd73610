"""Tests an inequality draw by draw, over random means and noise levels."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from certify.arguments import Array
from certify.claims.claim import Context, at_most
from certify.claims.control import Control
from certify.projection import solve
from certify.record import Outcome
from certify.risk.geometry.widths import Projection

# Every projection in `certify.sets` is within this multiple of ‖y‖∞ of the exact one, entrywise.
PROJECTION_ACCURACY = 1e-13
MACHINE_EPSILON = float(np.finfo(np.float64).eps)

type Solver = Callable[[Array, float], tuple[Array, Array]]
type EventAndRatio = tuple[NDArray[np.bool_], Array]

METHOD = (
    "Each draw has its own mean, inside the set or on its boundary, and its own noise level, "
    "spread over about eight decades. The right side gets an allowance derived from the "
    "projection's stated accuracy."
)
QUANTITY = "largest ratio of left side to right side"


def compute_inner_products(a: Array, b: Array) -> Array:
    """Return ⟨a, b⟩ for each pair of rows."""
    products: Array = np.einsum("ij,ij->i", a, b)
    return products


def compute_squared_norms(a: Array) -> Array:
    """Return ‖a‖² for each row."""
    return compute_inner_products(a, a)


@dataclass(frozen=True)
class ProblemBatch:
    """Random estimation problems, one in each row.

    Attributes:
        estimator: The map Π from observations to estimates.
        unprojected_mean: The random point whose projection is `theta`.
        theta: The mean θ, which lies in the set.
        noise: The standard normal vector ξ.
        sigma: The noise level σ.
        free_factor: An independent log-normal factor, for a check's own parameter such as ε.
    """

    estimator: Projection
    unprojected_mean: Array
    theta: Array
    noise: Array
    sigma: Array
    free_factor: Array

    def compute_error(self) -> Array:
        """Return Δ = Π(θ + σξ) - θ for each row."""
        return self.estimator(self.theta + self.sigma[:, None] * self.noise) - self.theta

    def compute_ratio(self, left: Array, right: Array) -> Array:
        """Return left/(right + tolerance), for an inequality `left ≤ right` quadratic in Δ.

        With s = ‖unprojected_mean‖ + σ‖ξ‖, no vector involved is longer than s. The error of a
        computed Δ is at most η = (3·PROJECTION_ACCURACY·√d + d·MACHINE_EPSILON)·s: once for Π,
        twice for θ, and for sums of d terms. That changes the two sides by at most 4ηs together,
        which is the tolerance. A negative `right` counts as 0.
        """
        d = self.noise.shape[1]
        mean_norm = np.sqrt(compute_squared_norms(self.unprojected_mean))
        s = mean_norm + self.sigma * np.sqrt(compute_squared_norms(self.noise))
        tolerance = 4 * (3 * PROJECTION_ACCURACY * math.sqrt(d) + d * MACHINE_EPSILON) * s**2
        ratios: Array = left / (np.maximum(right, 0) + tolerance)
        return ratios


def check_every_draw(
    context: Context,
    project: Projection,
    d: int,
    draws: int,
    compute_ratio: Callable[[ProblemBatch], Array],
    estimator: Projection | None = None,
) -> Outcome:
    """Check that a ratio is at most 1 in every one of many random estimation problems.

    Args:
        context: Supplies the random stream.
        project: The projection onto a set of about unit size that contains 0.
        d: The dimension.
        draws: The number of problems.
        compute_ratio: Gives the left side of the inequality over its right side, for each row.
        estimator: The estimator under test. By default it is `project`.

    Returns:
        The outcome for the largest ratio.
    """

    def compute_statistic(normals: Array) -> Array:
        """Build one problem from each row of 2d + 3 `normals`, and return its ratio."""
        directions = normals[:, :d]
        noise = normals[:, d:-3]
        size_normal, sigma_normal, factor_normal = normals.T[-3:]
        unprojected_mean = directions * np.exp(1.5 * size_normal)[:, None] / math.sqrt(d)
        batch = ProblemBatch(
            estimator=estimator or project,
            unprojected_mean=unprojected_mean,
            theta=project(unprojected_mean),
            noise=noise,
            sigma=np.exp(3 * sigma_normal) / math.sqrt(d),
            free_factor=np.exp(factor_normal),
        )
        return compute_ratio(batch)

    return at_most(context.simulation(draws).sample(compute_statistic, 2 * d + 3).greatest, 1.0)


def make_zero_control(check: Callable[..., Outcome]) -> Control:
    """Return the control that calls `check` with an `estimator` that always gives 0."""

    def check_zero_estimator(context: Context, draws: int, **cell: object) -> Outcome:
        """Return the outcome of `check` for the estimate 0, on at most 200 draws."""
        # Zero fails on most draws at low noise, so a few draws are enough.
        return check(context, draws=min(draws, 200), estimator=np.zeros_like, **cell)

    return Control("zero", check_zero_estimator)


def solve_mle(y: Array, p: float) -> tuple[Array, Array]:
    """Return the projection of each row of `y` onto the unit l_p ball, and its multiplier."""
    solution = solve(y, p)
    return solution.x, np.asarray(solution.multiplier)


def make_raw_data_control(check: Callable[..., Outcome]) -> Control:
    """Return the control that calls `check` with a `solver` that gives y and the multiplier 0."""
    return Control("the raw data", partial(check, solver=lambda y, p: (y, np.zeros(len(y)))))


def check_draws_in_event(
    context: Context, d: int, draws: int, compute_event_and_ratio: Callable[[Array], EventAndRatio]
) -> Outcome:
    """Check that a ratio is at most 1 for every noise vector that lies in an event.

    Args:
        context: Supplies the random stream.
        d: The dimension of the noise.
        draws: The number of noise vectors.
        compute_event_and_ratio: Gives, for each row of noise, whether it lies in the event, and
            the left side of the inequality over its right side.

    Returns:
        The outcome for the largest ratio, or an inconclusive one if no draw lies in the event.
    """

    def compute_statistic(noise: Array) -> Array:
        """Return two columns: the event's indicator, and the ratio or 0 outside the event."""
        is_in_event, ratio = compute_event_and_ratio(noise)
        return np.column_stack([is_in_event, np.where(is_in_event, ratio, 0)])

    events, ratios = context.simulation(draws).samples(compute_statistic, d)
    if not events.total:
        return Outcome(verdict="inconclusive", note="no draw fell in the event")
    return at_most(ratios.greatest, 1.0, draws_in_event=int(events.total))
