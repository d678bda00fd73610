"""Input families, and the sampler from which they build inputs for any p and dtype."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist

from lpref.interval import get_context
from lpref.tolerance import Format

_POSITIVE_PROBABILITY = 0.5


@dataclass(frozen=True)
class Input:
    """A test input of the plain ball, before rounding to the dtype; the fields are as in `Case`."""

    y: Sequence[float]
    radius: float = 1.0
    counts: Sequence[int] | None = None
    integer: bool = False


def round_significant(value: float, digits: int = 4) -> float:
    """Round `value` to `digits` significant digits, which hides differences between libms."""
    return float(f"{value:.{digits}g}")


@dataclass(frozen=True)
class Sampler:
    """Builds the inputs of one family for one p and format, from the family's random stream."""

    p: float
    format: Format
    rng: random.Random

    def sample_uniform(self, low: float, high: float) -> float:
        """Sample a number uniformly from [low, high], rounded to 4 digits."""
        # Only random() is promised to give the same stream in every version of Python.
        return round_significant(low + (high - low) * self.rng.random())

    def sample_gaussian(self, d: int) -> list[float]:
        """Sample `d` standard normal numbers, rounded to 4 digits."""
        return [round_significant(NormalDist().inv_cdf(self.rng.random())) for _ in range(d)]

    def shuffle_with_signs(self, magnitudes: Sequence[float]) -> list[float]:
        """Return `magnitudes` in random order, with random signs, rounded to 4 digits."""
        shuffled = sorted(magnitudes, key=lambda _: self.rng.random())
        return [
            round_significant(magnitude)
            if self.rng.random() < _POSITIVE_PROBABILITY
            else -round_significant(magnitude)
            for magnitude in shuffled
        ]

    def compute_norm(self, y: Sequence[float], counts: Sequence[int] | None = None) -> float:
        """Return ‖y‖_p for p > 0, with `y` rounded to the format; inf if the norm overflows it."""
        magnitudes = [abs(self.format.round(value)) for value in y]
        if self.p == math.inf:
            return max(magnitudes)
        context = get_context(96)
        y_max = context.mpf(max(magnitudes))
        p = context.mpf(self.p)
        terms = zip(magnitudes, counts or [1] * len(magnitudes), strict=True)
        total = context.fsum(
            count * context.exp(p * context.log(magnitude / y_max))
            for magnitude, count in terms
            if magnitude
        )
        norm = y_max * context.exp(context.log(total) / p)
        return float(norm) if norm <= self.format.largest else math.inf

    def make_relative_input(
        self, y: Sequence[float], ratio: float, counts: Sequence[int] | None = None
    ) -> Input:
        """Pair `y` with a ball of `ratio` times its size: its norm, or Σ|y_i|^p if p < 1."""
        if self.p == 0:
            nonzero_count = sum(
                count for value, count in zip(y, counts or [1] * len(y), strict=True) if value
            )
            return Input(y, max(1, math.floor(ratio * nonzero_count)), counts)
        if self.p < 1 and ratio < 1:
            radius = max(
                ratio ** (1 / self.p) * self.compute_norm(y, counts), ratio * max(map(abs, y))
            )
        else:
            radius = ratio * self.compute_norm(y, counts)
        return Input(y, round_significant(radius), counts)

    def make_input(self, y: Sequence[float], radius: float = 1.0) -> Input:
        """Pair `y` with `radius`; at p = 0, where the radius is a count, allow one non-zero."""
        return Input(y, radius if self.p else 1.0)

    def rescale_input(self, case_input: Input, size: float) -> Input:
        """Rescale `case_input` so that its radius is `size`; at p = 0, so that ‖y‖∞ is."""
        old_size = case_input.radius if self.p else max(map(abs, case_input.y))
        y = [round_significant(value / old_size * size) for value in case_input.y]
        return replace(case_input, y=y, radius=size if self.p else case_input.radius)


@dataclass(frozen=True)
class Family:
    """A named group of test inputs.

    Attributes:
        name: The name in `Case.family`.
        note: The faults that these inputs detect.
        inputs: Yields the inputs for a sampler's p and format.
    """

    name: str
    note: str
    inputs: Callable[[Sampler], Iterator[Input]]


def define_family(name: str, note: str) -> Callable[[Callable[[Sampler], Iterator[Input]]], Family]:
    """Return a decorator that turns a generator of inputs into the family `name`."""
    return partial(Family, name, note)
