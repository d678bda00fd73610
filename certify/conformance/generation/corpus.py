"""The corpus of a spec: its golden and hard cases, and seeded random ones."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.case import EVERY_LENGTH_FAMILY, TestCase
from certify.conformance.generation.complexity import compute_complexity
from certify.conformance.generation.strategies import Example, draw_examples
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.tolerance.answer import ReferenceSolution
from certify.execution.streams import make_seeded_generator

# Sixteen of each, for an `Example` to index. A size ratio is radius / ‖y‖_p, and an extreme scale
# is a power of the format's largest number.
_SCALES = (1, 1, 1, 1, 1, 0.1, 10, 0.3, 3, 0.01, 100, 1e-3, 1e3, 1e-5, 1e5, 1e-4)
_SIZE_RATIOS = (0.5, 0.9, 0.2, 0.7, 0.05, 0.99, 0.35, 1.5, 0.8, 0.01, 0.6, 3, 1e-3, 0.95, 0.1, 0.3)
_POSITIVE_EXPONENTS = (0, 0.04, 0.1, 0.3, 0.52, 0.7, 0.9, 0.99)
_EXTREME_EXPONENTS = (*_POSITIVE_EXPONENTS, *(-1.02 * power for power in _POSITIVE_EXPONENTS))
_FAR_RATIOS = (1e-17, 1e-3, 1e-9, 1e-13, 1e-6, 1e-30, 1e-100, 1e-16)
_EXTREME_SIZE_RATIOS = (*_FAR_RATIOS, 0.5, 0.9, 0.1, 1 - 1e-15, 1 - 1e-10, 1, 2, 0.7)

_SPARSE_DENSITY = 0.3
_SAMPLERS: dict[str, Callable[[Generator, int], Array]] = {
    "gaussian": lambda rng, d: rng.standard_normal(d),
    "heavy-tailed": lambda rng, d: rng.standard_t(1.5, d),
    "ascending": lambda rng, d: np.sort(rng.exponential(size=d)),
    "sparse": lambda rng, d: rng.standard_normal(d) * (rng.random(d) < _SPARSE_DENSITY),
    "clustered": lambda rng, d: rng.choice([-1, 1], d) * rng.uniform(0.99, 1, d),
    "decaying": lambda rng, d: rng.permutation(np.geomspace(1, 1e-5, d)),
}
_LENGTHS = (*range(1, 71), *(2**power + step for power in range(7, 13) for step in (-1, 0, 1)))
_MEDIUM_LENGTHS = (12, 35, 64)
# The family and the size ratio of each case of the greatest length.
_LONG_CASES = (
    ("gaussian", 0.6),
    ("heavy-tailed", 0.05),
    ("ascending", 2e-3),
    ("decaying", 2e-4),
    ("decaying", 0.95),
)


@dataclass(frozen=True)
class CorpusSize:
    """The size of a corpus.

    Attributes:
        example_count: The number of Hypothesis examples, each of which gives two cases.
        reference_count: How many of those cases are compared with the reference.
        max_length: The length of the longest random vectors.
    """

    example_count: int
    reference_count: int
    max_length: int


class Corpus:
    """The cases of `spec` that are kept in memory, as opposed to the designed ones.

    Attributes:
        named_cases: The golden vectors and the spec's hard cases.
        hypothesis_cases: Short cases from Hypothesis.
        random_cases: Sweeps of scale and length, and random vectors.
    """

    def __init__(self, spec: OperatorSpec, seed: int, size: CorpusSize) -> None:
        self.spec = spec
        self._size = size
        solved = spec.generator.load_solved_cases()
        self._stored_solutions = {case.key: solution for case, solution in solved.items()}
        self.named_cases = list(filter(spec.supports_case, solved))
        with np.errstate(all="ignore"):
            examples = draw_examples(seed, size.example_count)
            drawn = [case for example in examples for case in self._iter_example_cases(example)]
            rng = make_seeded_generator(seed, f"inputs {spec.label.get('p')}")
            random_cases = [
                *self._iter_decade_sweep(rng),
                *self._iter_random_vectors(rng),
                *self._iter_length_sweep(rng),
            ]
            self.named_cases += filter(spec.supports_case, spec.generator.iter_hard_cases(rng))
            self.hypothesis_cases = [case for case in drawn if case.is_finite]
            self.random_cases = [case for case in random_cases if case.is_finite]

    @cached_property
    def cases(self) -> list[TestCase]:
        """Every case, the simplest first."""
        cases = [*self.named_cases, *self.hypothesis_cases, *self.random_cases]
        return sorted(cases, key=compute_complexity)

    @cached_property
    def reference_cases(self) -> list[TestCase]:
        """The cases to compare with the reference, which needs milliseconds for each new one."""
        cases = [*self.named_cases, *self.hypothesis_cases[: self._size.reference_count]]
        return sorted(cases, key=compute_complexity)

    def solve_reference(self, case: TestCase) -> ReferenceSolution | None:
        """Return the stored solution of `case`, or else the oracle's within its default budget."""
        return self._stored_solutions.get(case.key) or self.spec.oracle.solve_reference(case)

    def _iter_example_cases(self, example: Example) -> Iterator[TestCase]:
        """Yield one ordinary case and one extreme case."""
        make_case = self.spec.generator.make_case
        y = np.array(example.entries)
        scale: float = _SCALES[example.scale_index]
        yield make_case(y * scale, _SIZE_RATIOS[example.ratio_index], "drawn")
        scale = self.spec.config.float_format.largest ** _EXTREME_EXPONENTS[example.scale_index]
        yield make_case(y * scale, _EXTREME_SIZE_RATIOS[example.ratio_index], "drawn")

    def _iter_random_vectors(self, rng: Generator) -> Iterator[TestCase]:
        """Yield medium vectors from every distribution, and a few of the greatest length."""
        make_case = self.spec.generator.make_case
        for d in [*_MEDIUM_LENGTHS * math.ceil(self._size.example_count / 100), 257]:
            for family, sample in _SAMPLERS.items():
                yield make_case(sample(rng, d), rng.choice(_SIZE_RATIOS), family)
        for family, size_ratio in _LONG_CASES:
            yield make_case(_SAMPLERS[family](rng, self._size.max_length), size_ratio, family)

    def _iter_decade_sweep(self, rng: Generator) -> Iterator[TestCase]:
        """Yield cases at each power of ten at which a hidden tolerance or limit might lie."""
        make_case = self.spec.generator.make_case
        for step in 10.0 ** -np.arange(1, 13):
            y = rng.choice([-1, 1], 3) * rng.uniform(1, 2, 3)
            yield make_case(y, 1 - step, "barely-outside")
            yield make_case(y, 1 + step, "barely-inside")
            yield make_case(y * [1, step, 1], 0.5, "small-entry")
            yield make_case(y * [step, 1, 1], 1.5, "small-entry")
            yield make_case(y[0] * np.array([1, -1 - step, 0.5]), step**0.3 / 2, "near-tie")
            yield make_case(y[0] * np.array([1 + step, 1, 0.5]), 0.4, "near-tie")
            yield make_case(y * step * 3e6, 0.4, "scale")
            yield make_case(y * step**-0.15, step**0.3, "far")

    def _iter_length_sweep(self, rng: Generator) -> Iterator[TestCase]:
        """Yield cases for the remainders of unrolled loops; both ends of y affect the solution."""
        for d in _LENGTHS:
            if d <= 3 * self._size.max_length:
                y = rng.integers(100, 200, d) / 100
                y[0] = 2.5
                y[-1] = 3
                y = y * rng.choice([-1, 1], d)
                yield self.spec.generator.make_case(y, 0.6, EVERY_LENGTH_FAMILY)
