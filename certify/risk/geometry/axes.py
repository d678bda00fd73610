"""A weighted ball's semi-axes in run-length form, for sums in interval arithmetic."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from flint import arb

from certify.risk.model import EUCLIDEAN_P
from certify.sets import Body

_MAX_EXACT_RUNS = 200
_ROUNDED_BITS = 7


@dataclass(frozen=True)
class AxisRuns:
    """The set ‖x / a‖_p ≤ 1, where a holds each of `lengths`, longest first, `counts` times."""

    p: float
    lengths: list[float]
    counts: list[int]

    @classmethod
    def from_body(cls, body: Body, side: Literal["inside", "outside"]) -> AxisRuns:
        """Return `body` if it has few distinct axes, else a body within 2% of it on this `side`."""
        lengths, counts = np.unique(body.semi_axes, return_counts=True)
        if len(lengths) > _MAX_EXACT_RUNS:
            mantissas, exponents = np.frexp(body.semi_axes)
            round_to_side = np.floor if side == "inside" else np.ceil
            rounded = round_to_side(mantissas * 2**_ROUNDED_BITS)
            lengths = np.ldexp(rounded, exponents - _ROUNDED_BITS)
            lengths, counts = np.unique(lengths, return_counts=True)
        return cls(body.p, lengths[::-1].tolist(), counts[::-1].tolist())

    def split_axes(self, k: int) -> tuple[AxisRuns, AxisRuns]:
        """Return the body on the `k` longest axes, and the body on the other axes."""
        counts = np.array(self.counts)
        head_counts = np.clip(k - (counts.cumsum() - counts), 0, counts)
        lengths = np.array(self.lengths)
        head, tail = (
            AxisRuns(self.p, lengths[run_counts > 0].tolist(), run_counts[run_counts > 0].tolist())
            for run_counts in (head_counts, counts - head_counts)
        )
        return head, tail

    def compute_norm(self, values: list[arb], exponent: arb | float) -> arb:
        """Return the `exponent`-norm of non-negative `values`, each repeated by its run's count."""
        if exponent == math.inf:
            largest = arb(0)
            for value in values:
                largest = largest.max(value)
            return largest
        terms = [
            n * v**exponent for v, n in zip(values, self.counts, strict=True) if not v.is_zero()
        ]
        return sum(terms) ** (1 / arb(exponent)) if terms else arb(0)

    def compute_radius(self, factors: list[float] | None = None) -> arb:
        """Return the largest Euclidean norm in the set, with each run scaled by its `factors`."""
        scaled = zip(self.lengths, factors or [1.0] * len(self.lengths), strict=True)
        exponent = math.inf if self.p <= EUCLIDEAN_P else 1 / (0.5 - compute_reciprocal(self.p))
        return self.compute_norm([arb(length) * factor for length, factor in scaled], exponent)


def compute_reciprocal(p: float) -> arb:
    """Return 1/p, which is 0 at p = inf."""
    return arb(0) if p == math.inf else 1 / arb(p)


def make_count_grid(max_count: int) -> list[int]:
    """Return counts from 1 to `max_count`: all up to 8, then about three for each doubling."""
    geometric_counts = (
        np.geomspace(1, max_count, 3 * max_count.bit_length()).round().astype(int).tolist()
    )
    return sorted({*range(1, min(max_count, 8) + 1), *geometric_counts, max_count})
