"""Proved risks of a mixture of spheres, and of a rule that follows its Bayes rule in steps.

The noise is 1. At a mean of norm a, ‖y‖² is χ² with dimension + 2J degrees of freedom, where J is
Poisson with mean a²/2. So every risk is a Poisson average (docs/proofs/minimax-brackets.md).
"""

import math

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk.minimax.bound import ExportParameters
from certify.risk.minimax.least_favourable import Prior
from certify.risk.normal import use_128_bits
from certify.risk.rounding import ROUNDING_MARGIN, round_down, round_up, to_float_array

# The sums stop where ‖y‖ is 12 past its root mean square, and where J's tail is below e⁻¹²⁸.
# What they omit is below _OMITTED_RISK in a risk, and _OMITTED_DENSITY in a density.
_WINDOW = 12
_OMITTED_RISK = 1e-22
_OMITTED_DENSITY = 1e-45
_MAX_RADIUS_AND_DIMENSION = 100  # Those bounds hold up to this radius and dimension.
_NODE_STEP = 1 / 16
_MIN_COARSE_DIMENSION = 4  # From this dimension on, the rule's steps are twice as wide.


class StepRule:
    """The rule y·factors[j] while ‖y‖ is in step j, and y past the last step or `cutoff`.

    The factors approximate the Bayes rule of `prior`. Risks are available for ‖θ‖ up to `max_norm`.
    """

    @use_128_bits
    def __init__(
        self, dimension: int, prior: Prior, max_norm: float, cutoff: float = math.inf
    ) -> None:
        if max(max_norm, dimension) > _MAX_RADIUS_AND_DIMENSION or prior.radii[-1] > max_norm:
            raise ValueError(
                f"max_norm={max_norm} and dimension={dimension} must be at most "
                f"{_MAX_RADIUS_AND_DIMENSION}, and "
                f"max_norm at least the prior's largest radius {prior.radii[-1]}"
            )
        self._dimension = dimension
        self._max_norm = max_norm
        self.step = 1 / 32 if dimension < _MIN_COARSE_DIMENSION else 1 / 16
        edges = np.arange(0, math.hypot(max_norm, dimension**0.5) + _WINDOW + 1, self.step)
        counts = np.arange(math.ceil(max_norm**2 / 2 + 16 * max_norm / 2**0.5 + 92))
        half = arb(dimension) / 2
        degrees = dimension + 2 * counts
        terms = _compute_poisson_terms(edges**2 / 2, dimension / 2, len(counts))
        # Column J holds P(χ² with dimension + 2J degrees > edge²).
        first_tail = to_float_array(arb(x).gamma_upper(half, regularized=1) for x in edges**2 / 2)
        self._tail_probabilities = np.cumsum(np.column_stack([first_tail, terms]), axis=1)
        self._poisson_mixture = prior.weights @ _compute_poisson_terms(
            prior.radii**2 / 2, 0, len(counts)
        )
        self._poisson_mixture /= prior.weights.sum()
        numerator = edges * (terms[:, :-1] @ (2 * counts * self._poisson_mixture)[1:])
        denominator = terms @ (degrees * self._poisson_mixture)
        # The Bayes rule's norm increases with ‖y‖, so on a step it lies between these.
        min_estimate = round_down(numerator / (denominator + _OMITTED_DENSITY))[:-1]
        max_estimate = round_up((numerator + _OMITTED_DENSITY) / np.maximum(denominator, 1e-250))
        max_estimate = np.minimum(max_estimate[1:], prior.radii[-1])
        midpoints = edges[1:] - self.step / 2
        bayes_factors = (
            (min_estimate + np.append(min_estimate[1:], min_estimate[-1])) / 2 / midpoints
        )
        self.factors = np.where(edges[1:] <= cutoff, bayes_factors, 1.0)
        self._deviation = np.maximum(
            max_estimate - round_down(self.factors * edges[:-1]),
            round_up(self.factors * edges[1:]) - min_estimate,
        )
        first, first_error = self._compute_step_expectations(self.factors)
        second, second_error = self._compute_step_expectations(self.factors**2)
        # The risk given J, in the sense that its Poisson average is the risk, and its error.
        self._conditional_risk = degrees * second[1:] - 4 * counts * first[:-1] + 2 * counts
        self._conditional_error = degrees * second_error[1:] + 4 * counts * first_error[:-1]
        self._conditional_error += ROUNDING_MARGIN * (np.abs(self._conditional_risk) + counts)

    def to_parameters(self) -> ExportParameters:
        """Return the JSON form of the rule."""
        factors = self.factors.tolist()
        return {
            "kind": "steps",
            "dimension": self._dimension,
            "step": self.step,
            "factors": factors,
        }

    def compute_bayes_risk_lower_bound(self) -> float:
        """Return a lower bound on the prior's Bayes risk.

        It is this rule's mean risk, minus its mean squared distance from the Bayes rule.
        """
        distance, error = self._compute_step_expectations(self._deviation**2)
        terms = self._conditional_risk - self._conditional_error - (distance + error)[:-1]
        return (
            float(self._poisson_mixture @ (terms - ROUNDING_MARGIN * np.abs(terms)))
            - 2 * _OMITTED_RISK
        )

    def compute_risk_upper_bounds(self, norms: Array) -> Array:
        """Return an upper bound on the risk for ‖θ‖ between each two adjacent `norms`.

        `norms` increase from 0 to at most `max_norm`.
        """
        # The nodes are values of a²/2, at most 1 apart.
        last_node = round_up(self._max_norm**2 / 2)
        transition_norm = 1 / _NODE_STEP
        nodes = np.append(
            np.arange(0, transition_norm, _NODE_STEP) ** 2 / 2,
            np.arange(transition_norm**2 / 2, last_node),
        )
        nodes = np.append(nodes[nodes < last_node], last_node)
        probabilities = _compute_poisson_terms(nodes, 0, len(self._conditional_risk))
        risks = probabilities @ (self._conditional_risk + self._conditional_error) + _OMITTED_RISK
        curvature = np.abs(np.diff(self._conditional_risk, 2)) + np.convolve(
            self._conditional_error, [1, 2, 1], "valid"
        )
        # Between nodes, the risk is below its chord plus a parabola; a probability there is at most
        # e times what it is at the next node.
        curvature = 3 * probabilities[1:, :-2] @ curvature + _OMITTED_RISK
        requested_points = np.append(norms[:-1] ** 2 / 2, round_up(norms[-1] ** 2 / 2))
        points = np.union1d(requested_points, nodes[nodes < requested_points[-1]])
        cell = nodes.searchsorted(points[:-1], "right") - 1
        width = np.diff(nodes)
        start, stop = (ends - nodes[cell] for ends in (points[:-1], points[1:]))
        fraction = np.where(risks[cell + 1] > risks[cell], stop, start) / width[cell]
        chord = risks[cell] * (1 - fraction) + risks[cell + 1] * fraction
        interpolation_error = curvature[cell] * np.minimum(stop, width[cell] / 4) * width[cell] / 2
        return np.maximum.reduceat(
            round_up(chord + interpolation_error), points.searchsorted(requested_points[:-1])
        )

    def _compute_step_expectations(self, values: Array) -> tuple[Array, Array]:
        """Return the means of the step function with these `values`, and their error bounds.

        Entry J is the mean under χ² with dimension + 2J degrees of freedom.
        """
        jumps = np.diff(values, prepend=0, append=0)
        sizes = np.append(values, 0) + np.append(0, values)
        jump_errors = ROUNDING_MARGIN * np.abs(jumps) + 1e-15 * sizes
        return jumps @ self._tail_probabilities, jump_errors @ self._tail_probabilities


@use_128_bits
def _compute_poisson_terms(means: Array, offset: float, count: int) -> Array:
    """Return mean^k·exp(-mean)/Γ(k + 1) for each of `means`, at `count` values of k from `offset`.

    Each row is built by recurrence from its largest term outwards.
    """
    steps = np.arange(count)
    column = means[:, None]
    peaks = np.clip(np.floor(means - offset), 0, count - 1)
    rising = np.where(steps > peaks[:, None], column / np.maximum(steps + offset, 0.5), 1)
    falling = np.where(steps < peaks[:, None], (steps + offset + 1) / np.maximum(column, 1), 1)
    peak_terms = to_float_array(
        mean**k * (-mean).exp() * (k + 1).rgamma()
        for mean, k in zip(map(arb, means), map(arb, peaks + offset), strict=True)
    )
    terms = np.cumprod(rising, axis=1) * np.cumprod(falling[:, ::-1], axis=1)[:, ::-1]
    return np.asarray(terms * peak_terms[:, None])
