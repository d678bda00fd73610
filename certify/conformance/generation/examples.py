"""Short random inputs, in a form that suits any p and dtype. They depend on the seed alone."""

from dataclasses import dataclass
from functools import lru_cache

from numpy.random import Generator

from certify.conformance.generation.entries import draw_bernoulli
from certify.execution.streams import make_seeded_generator

# Three of the eight equally likely kinds of entry. The others are ordinary.
_SMALL_ENTRY = 5
_NEAR_TIE = 6
_ZERO_OR_TIE = 7


@dataclass(frozen=True)
class Example:
    """Entries of moderate size, with indices into the corpus's tables of scales and size ratios."""

    entries: tuple[float, ...]
    scale_index: int
    ratio_index: int


def _draw_integer(rng: Generator, bit_count: int) -> int:
    return int(rng.integers(2**bit_count))


def _draw_magnitude(rng: Generator, previous: float, is_round: bool) -> float:
    """Draw a magnitude, which may be 0, small, or equal or close to the `previous` one."""
    kind = _draw_integer(rng, 3)
    if kind == _ZERO_OR_TIE:
        return 0.0 if draw_bernoulli(rng) else previous
    if kind == _NEAR_TIE and not is_round:
        return previous * (1 + 10.0 ** -(1 + 2 * _draw_integer(rng, 3)))
    numerator = 1 + _draw_integer(rng, 4)
    if is_round:
        return numerator / 4
    scale = 10.0 ** -(1 + _draw_integer(rng, 2)) if kind == _SMALL_ENTRY else 1
    return float((numerator / 7) ** 0.9) * scale


def _draw_example(rng: Generator) -> Example:
    """Draw up to nine entries, with zeros, ties, near ties and small entries among them."""
    is_round = _draw_integer(rng, 2) == 0
    entries = []
    magnitude = 1.0
    for _ in range(2 + _draw_integer(rng, 3)):
        magnitude = _draw_magnitude(rng, magnitude, is_round)
        entries.append(-magnitude if draw_bernoulli(rng) else magnitude)
    return Example(tuple(entries), _draw_integer(rng, 4), _draw_integer(rng, 4))


@lru_cache(8)
def draw_examples(seed: int, count: int) -> tuple[Example, ...]:
    """Draw `count` examples for `seed`, and return the distinct ones."""
    rng = make_seeded_generator(seed, "examples")
    return tuple(dict.fromkeys(_draw_example(rng) for _ in range(count)))
