"""Neykov's Algorithm 2: Algorithm 1 on growing balls, aggregated on a second sample."""

import hashlib
import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from certify.arguments import Array, validate_real
from certify.errors import InputError
from certify.estimators.packing.tree import CACHE_BYTES, PackingKind, PackingTree
from certify.sets import ConvexSet
from certify.sets.probing import require_convex_set
from certify.sets.protocol import MAX_COORDINATE, as_rows
lazy from certify.estimators.packing.aggregate import select_candidates

MAX_SPLITS = 10_000
_C_LOWER_BOUND = 12  # Theorem 5.5 needs c above this.


class SplitSample:
    """Neykov's Algorithm 2, for a convex set that may be unbounded and a known noise level.

    Gaussian noise η splits the observation Y into the independent half samples Y + η and Y - η.
    Algorithm 1 runs on the first, in balls of radius 2, 4, 8, … about the set's point nearest to 0,
    until one is large enough to contain the mean. A walk on the second selects one of the results.

    Args:
        region: The convex set that contains the mean.
        sigma: The standard deviation of the noise.
        c: The ratio of a ball's radius to its covering radius. It must exceed 12.
        splits: The number of runs on the same data that are averaged (Remark 5.7).
        seed: The seed of η.
        packings: As for `PackingTree`.

    Raises:
        InputError: If an argument is invalid, or listed packings would be too large.

    >>> from certify.sets import parse_set
    >>> split = SplitSample(parse_set("orthant:d=1"), sigma=0.001)
    >>> split.estimate([3.0]).round(1).tolist()
    [3.0]
    """

    def __init__(
        self,
        region: ConvexSet,
        sigma: float,
        *,
        c: float = 16.0,
        splits: int = 1,
        seed: int = 0,
        packings: PackingKind = "auto",
    ) -> None:
        validate_real("sigma", sigma, 1 / MAX_COORDINATE, MAX_COORDINATE)
        if not c > _C_LOWER_BOUND:
            raise InputError(f"c must be above {_C_LOWER_BOUND} for Algorithm 2, got {c}")
        if not (isinstance(splits, int | Integral) and 1 <= splits <= MAX_SPLITS):
            raise InputError(f"splits must be an integer from 1 to {MAX_SPLITS}, got {splits}")
        if not (isinstance(seed, int | Integral) and seed >= 0):
            raise InputError(f"seed must be a non-negative integer, got {seed}")
        self.sigma = sigma
        self.c = c
        self.splits = splits
        self.seed = seed
        self.region = require_convex_set(region)
        self._anchor = self.region.anchor
        self._packings = packings
        self._trees: dict[int, PackingTree] = {}
        # The noise of a half sample exceeds this norm with probability below 2e-8.
        self._noise_bound = math.sqrt(2) * sigma * (math.sqrt(self.region.dimension) + 6)
        # Every call needs this tree. Planning it now rejects oversized packings early.
        self._get_tree(max(1, math.ceil(math.log2(self._noise_bound))))

    def estimate(self, y: ArrayLike) -> Array:
        """Run Algorithm 2.

        The splitting noise is seeded by `seed` and the data, so a repeated call repeats its result.

        Args:
            y: Observations along the last axis.

        Returns:
            The estimates, in the shape of `y`.

        Raises:
            InputError: If `y` is invalid, or so large that float64 cannot resolve σ.
        """
        rows = as_rows(y, self.region.dimension)
        digest = int.from_bytes(hashlib.sha256(rows.tobytes()).digest())
        generator = np.random.default_rng([self.seed, digest])
        total = np.zeros_like(rows)
        for _ in range(self.splits):
            eta = self.sigma * generator.standard_normal(rows.shape)
            total += self.from_halves(rows + eta, rows - eta)
        return (total / self.splits).reshape(np.shape(y))

    def from_halves(self, first: Array, second: Array) -> Array:
        """Run Algorithm 2 on a sample that is already split.

        Args:
            first: Y + η, one observation a row.
            second: Y - η, one observation a row.

        Returns:
            The estimates, one a row.
        """
        required_radii = np.linalg.norm(first - self._anchor, axis=1) + self._noise_bound
        ball_counts = np.maximum(1, np.ceil(np.log2(required_radii))).astype(np.int64)
        max_ball_count = int(ball_counts.max(initial=1))
        candidates = np.zeros((len(first), max_ball_count, self.region.dimension))
        # Start with the largest ball, which is the one that may be rejected.
        for m in range(max_ball_count, 0, -1):
            uses_ball = ball_counts >= m
            candidates[uses_ball, m - 1] = self._get_tree(m).estimate(first[uses_ball])
        selected = select_candidates(candidates, ball_counts, second, float(self.c))
        estimates: Array = candidates[np.arange(len(first)), selected]
        return estimates

    def _get_tree(self, m: int) -> PackingTree:
        """Return Algorithm 1 for a half sample and the ball of radius 2^m, creating it once."""
        if m not in self._trees:
            self._trees[m] = PackingTree(
                self.region,
                sigma=math.sqrt(2) * self.sigma,
                c=self.c,
                packings=self._packings,
                within=2.0**m,
                cache_bytes=CACHE_BYTES // 4,
            )
        return self._trees[m]
