"""A lower bound from priors on blocks of two or three entries, each with its part of the budget.

It applies where d is too small for independent draws to stay in the ball. The noise is 1, and the
argument is in docs/proofs/minimax-brackets.md.
"""

import math
from itertools import product

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk.minimax.bound import Bound
from certify.risk.model import EUCLIDEAN_P, Model
from certify.risk.normal import normal_pdf, use_128_bits
from certify.risk.rounding import round_down, round_up, to_float_array

# None of these affects validity. Tuned: test_brackets_are_narrow_in_every_noise_range.
_MIN_EQUAL_SIZE = 0.4
_MAX_EQUAL_SIZE = 1.6
_BUDGET_STEPS = 6
_UPDATE_COUNT = 100
_SEARCH_STEP = 0.5
_CELL_WIDTH = 3 / 32
_WINDOW = 3.5


@use_128_bits
def compute_block_lower_bounds(model: Model) -> list[Bound]:
    """Return one lower bound if 1 ≤ p < 2 and d equal entries are near the noise, else none."""
    equal_size = model.height(model.d) / model.noise
    pair_count = -model.d % 3
    if not (1 <= model.p < EUCLIDEAN_P and _MIN_EQUAL_SIZE < equal_size < _MAX_EQUAL_SIZE):
        return []
    risk = arb(0)
    blocks = []
    for length, count in ((3, (model.d - 2 * pair_count) // 3), (2, pair_count)):
        if count:
            # An entry spends j of the _BUDGET_STEPS parts of its block's budget.
            budget_fractions = (arb(length * j) / _BUDGET_STEPS for j in range(_BUDGET_STEPS + 1))
            sizes = round_down(
                to_float_array(
                    equal_size * fraction ** (1 / arb(model.p)) for fraction in budget_fractions
                )
            )
            values = np.append(-sizes[:0:-1], sizes)
            weights = _optimize_block_weights(values, length)
            risk += count * arb(compute_block_bayes_risk(values, weights))
            blocks.append({"count": count, "values": values.tolist(), "weights": weights.tolist()})
    return [Bound(risk, "priors on blocks of entries", {"kind": "blocks", "blocks": blocks})]


def compute_block_bayes_risk(values: Array, weights: Array) -> float:
    """Return a lower bound on the Bayes risk of a prior on one block.

    The point (values[i], values[j], ...) has the weight weights[i, j, ...]. The prior must be
    invariant under permutations and sign changes of the entries.
    """
    probabilities = _compute_outcome_probabilities(values)
    length = weights.ndim
    other_axes = [probabilities] * (length - 1)
    masses = probabilities.sum(axis=1, keepdims=True)
    energy = _contract_axes(
        weights, [values[:, None] ** 2 * masses, *[masses] * (length - 1)]
    ).item()
    moment = _contract_axes(weights, [values[:, None] * probabilities, *other_axes])
    marginal = _contract_axes(weights, [probabilities, *other_axes])
    explained = np.square(moment, out=moment) / marginal
    # The moment cancels. By Cauchy-Schwarz, a few roundings of the energy cover its error.
    unexplained = round_down(energy) - round_up(explained.sum(axis=-1).sum())
    return float(length * 2**length * round_down(unexplained) / weights.sum())


def _optimize_block_weights(values: Array, length: int) -> Array:
    """Return nearly least favourable weights on the blocks of `length` entries within the budget.

    Each of `_UPDATE_COUNT` updates multiplies a point's weight by the Bayes rule's risk there.
    """
    budget_steps = np.sort(np.abs(np.indices([len(values)] * length) - _BUDGET_STEPS), axis=0)
    weights: Array = (budget_steps.sum(axis=0) <= _BUDGET_STEPS).astype(np.float64)
    y = np.arange(-values[-1] - _WINDOW, values[-1] + _WINDOW, _SEARCH_STEP)
    probabilities = np.exp(-np.square(y - values[:, None]) / 2)
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    first_entry = values.reshape(-1, *[1] * (length - 1))
    forward_matrices = [probabilities] * length
    backward_matrices = [probabilities.T] * length
    for _ in range(_UPDATE_COUNT):
        marginal = _contract_axes(weights, forward_matrices)
        rule = _contract_axes(weights * first_entry, forward_matrices) / marginal
        risk = (
            _contract_axes(rule**2, backward_matrices)
            - 2 * first_entry * _contract_axes(rule, backward_matrices)
            + first_entry**2
        )
        weights *= sum(risk.swapaxes(0, axis) for axis in range(length))
        weights /= weights.sum()
    # Exactly symmetric, whatever the rounding did.
    return np.asarray(weights[tuple(budget_steps + _BUDGET_STEPS)])


def _contract_axes(tensor: Array, matrices: list[Array]) -> Array:
    """Return `tensor` with each axis contracted with its matrix in `matrices`."""
    for matrix in matrices:
        tensor = np.tensordot(tensor, matrix, (0, 0))
    return tensor


@use_128_bits
def _compute_outcome_probabilities(values: Array) -> Array:
    """Return the probabilities of a discretized observation y > 0, for each mean in `values`.

    The outcomes are the endpoints of y's cell, and are more informative than y. On a cell the
    normal density is above a line, and a line is a mixture of its endpoints.

    Raises:
        ValueError: `values` are so large that such a line would be negative.
    """
    cell_count = math.ceil((values.max() + _WINDOW) / _CELL_WIDTH)
    half_width = _CELL_WIDTH / 2
    if (cell_count * _CELL_WIDTH + values.max()) * half_width > 1:
        raise ValueError(
            f"values.max()={values.max()} is too large: a cell's linear minorant is negative"
        )
    gaps = (
        arb(x) - (j + 0.5) * _CELL_WIDTH for x, j in product(values.tolist(), range(cell_count))
    )
    scale = half_width * (-arb(half_width**2) / 2).exp()
    endpoint_masses = (
        scale * normal_pdf(gap) * (1 + side * gap * half_width) for gap in gaps for side in (-1, 1)
    )
    return to_float_array(endpoint_masses).reshape(len(values), -1)
