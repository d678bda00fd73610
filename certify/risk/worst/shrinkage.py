"""Bounds on one coordinate's expectations under the shrinkage curve Ψ_λ, at every mean up to T.

Here 1 < p ≤ 2, the noise is 1, and ψ = Ψ_λ(y) solves ψ + λψ^(p-1) = y. Each integrand increases
with |y|, so sums over a lattice bound it (docs/proofs/mle-worst-case.md, step 4).
"""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk.normal import normal_sf, use_128_bits
from certify.risk.rounding import make_geometric_sequence, round_down, round_up, to_float_array

# The lattice's step below _UNIFORM_RANGE, its step relative to the mean above that, and the
# step of log ψ. Finer is tighter and slower.
# Tuned: test_worst_case_is_within_10_percent.
_UNIFORM_RANGE = 8.0
_UNIFORM_STEP = 2.0**-8
_RELATIVE_STEP = 2.0**-10
_LOG_STEP = 2.0**-12
# Every integrand is below (1 + |y|)², and E[(1 + |Z|)²; |Z| > 11] < 1e-25.
_WINDOW = 11
_TAIL_BOUND = 1e-25


class Expectations(NamedTuple):
    """Bounds at each node: lower bounds in `min_power` and `min_mean`, else upper bounds."""

    min_power: Array  # E|Ψ|^p
    min_mean: Array  # EΨ
    power: Array  # E|Ψ|^p
    square: Array  # EΨ²
    shrinkage: Array  # E(y - Ψ)²
    slope: Array  # EΨ'
    gradient: Array  # E(|Ψ|^(p-1)·Ψ')²


class ShrinkageTable:
    """Expectations under Ψ_λ on a lattice of means, `nodes`, from 0 to at least `max_mean`.

    A value of ψ below `min_psi` is rounded outwards, to 0 or to `min_psi`.
    """

    @use_128_bits
    def __init__(self, p: float, max_mean: float, min_psi: float) -> None:
        self._p = p
        # Each segment has its step, and its first and last node in steps.
        self._segments = [(_UNIFORM_STEP, 0, round(_UNIFORM_RANGE / _UNIFORM_STEP))]
        start = _UNIFORM_RANGE
        count = round(1 / _RELATIVE_STEP)
        while start < max_mean:
            self._segments.append((start * _RELATIVE_STEP, count + 1, 2 * count))
            start *= 2
        self.nodes = np.concatenate(
            [step * np.arange(first, last + 1) for step, first, last in self._segments]
        )
        size = math.ceil(math.log(4 * start / min_psi) / _LOG_STEP)
        self._psi, self._psi_power = (
            np.append(
                0.0, make_geometric_sequence(arb(min_psi) ** power, (_LOG_STEP * power).exp(), size)
            )
            for power in (arb(1), arb(p) - 1)
        )

    def compute_expectations(self, multiplier: float) -> Expectations:
        """Return bounds on the expectations at every node, for λ = `multiplier`."""
        observations = self._psi + multiplier * self._psi_power
        segment_sums = [
            self._sum_segment(multiplier, observations, *segment) for segment in self._segments
        ]
        min_power, positive, negative, *upper_sums = np.concatenate(segment_sums, axis=1)
        tail_bound = _TAIL_BOUND * np.square(1 + self.nodes)
        min_mean = np.maximum(round_down(positive) - round_up(negative + tail_bound), 0)
        return Expectations(
            round_down(min_power), min_mean, *(round_up(row + tail_bound) for row in upper_sums)
        )

    def _sum_segment(
        self, multiplier: float, observations: Array, step: float, first: int, last: int
    ) -> Array:
        """Return the lattice sums at the nodes `step`·`first` to `step`·`last`, a row an integrand.

        `observations` holds the y that is shrunk to each tabulated ψ.
        """
        weights = _compute_cell_probabilities(step)
        cells = np.arange(first - len(weights) // 2, last + len(weights) // 2)
        min_magnitudes = step * np.where(cells < 0, -cells - 1, cells)
        lower_indices = observations.searchsorted(round_down(min_magnitudes), "right") - 1
        upper_indices = observations.searchsorted(round_up(min_magnitudes + step))
        min_psi = self._psi[lower_indices]
        psi = self._psi[upper_indices]
        psi_power = self._psi_power[upper_indices]
        slope = psi / (psi + (self._p - 1) * multiplier * psi_power)
        integrands = [
            min_psi * self._psi_power[lower_indices],
            min_psi * (cells >= 0),
            psi * (cells < 0),
            psi * psi_power,
            psi * psi,
            np.square(np.minimum(multiplier * psi_power, min_magnitudes + step)),
            slope,
            np.square(psi_power * slope),
        ]
        return np.array([np.convolve(row, weights, "valid") for row in integrands])


@cache
@use_128_bits
def _compute_cell_probabilities(step: float) -> Array:
    """Return the probability that Z is in each cell of width `step` that meets the window."""
    tails = [normal_sf(arb(j * step)) for j in range(math.ceil(_WINDOW / step) + 1)]
    half = to_float_array(near - far for near, far in pairwise(tails))
    return np.append(half[::-1], half)
