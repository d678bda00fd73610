"""`OperatorSpec`, the parts that it is composed of, and the registry's entry for one."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.oracles.oracle import Oracle
from certify.conformance.properties.relations import Property
from certify.conformance.tolerance.answer import Answer, ReferenceSolution
from certify.conformance.tolerance.rules import ToleranceRule
from certify.record import Cell, Level

type WrongResults = Iterator[tuple[str, Array]]
"""Pairs of the description of a wrong formula and the result that it gives."""


class CaseGenerator(Protocol):
    """Makes cases for one operator, varying only the parameters that the subject is passed.

    A `size_ratio` places y: outside the set if it is below 1, and inside if it is above. For a ball
    it is the radius over the norm of y.
    """

    @property
    def max_entries(self) -> int:
        """The greatest number of entries of a designed case."""

    @property
    def tests_infinite_radius(self) -> bool:
        """Whether the extreme level includes an infinite radius."""

    def with_config(self, config: OperatorConfig) -> CaseGenerator:
        """Return the same generator for `config`."""

    def supports_case(self, case: TestCase) -> bool:
        """Return whether `case` is well posed and may be passed to the subject."""

    def shape_entries(self, entries: Array) -> Array:
        """Repeat or truncate flat `entries` to a vector or matrix that the set accepts."""

    def build_case(self, y: ArrayLike, family: str = "", **parameters: ArrayLike) -> TestCase:
        """Return the case with exactly this `y` and these `parameters`, rounded to the dtype."""

    def make_case(self, entries: Array, size_ratio: float, family: str = "") -> TestCase:
        """Return a case made from flat `entries`, with parameters that give it `size_ratio`."""

    def compute_single_entry_ratio(self, d: float) -> float:
        """Return the `size_ratio` at which the set is as large as one of `d` equal entries."""

    def load_solved_cases(self) -> dict[TestCase, ReferenceSolution]:
        """Return the cases whose solutions are stored."""

    def iter_hard_cases(self, rng: np.random.Generator) -> Iterator[TestCase]:
        """Yield the cases that are hard for this operator in particular."""

    def iter_shrink_candidates(self, case: TestCase) -> Iterator[TestCase]:
        """Yield cases that may replace `case` as a counterexample, the simplest first."""

    def iter_refitted_cases(self, case: TestCase, y: Array) -> Iterator[TestCase]:
        """Yield cases of `y` whose set is placed relative to it as that of `case` is to its y."""


@dataclass(frozen=True, kw_only=True)
class KnownErrors:
    """The ways in which implementations of an operator go wrong, from which a cause is named.

    Attributes:
        iter_wrong_results: Evaluates common wrong formulas on a case.
        iter_symptoms: Maps an answer and the expected output to descriptions of recognizable
            defects, the likeliest first.
        describe_error: Says how an answer is wrong, for when no cause is found.
        is_spectral: The set is defined by a spectrum, so the signs of entries are never a cause.
    """

    iter_wrong_results: Callable[[TestCase], Iterable[tuple[str, Array]]] = lambda case: ()
    iter_symptoms: Callable[[Answer, Array], Iterable[str]] = lambda answer, expected: ()
    describe_error: Callable[[Answer], str]
    is_spectral: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class OperatorSpec:
    """All that the checker knows about one operator.

    Attributes:
        config: The operator and the subject's declarations. The rest is a function of it.
        label: The parameters that distinguish its findings from those of other specs.
        generator: Makes its cases.
        tolerance_rule: Gives each case its level and its allowed error.
        oracle: Decides whether an answer is correct.
        properties: What every exact solution satisfies, by the id of its statement.
        known_errors: Its known wrong formulas.
        has_extreme_level: Whether any case is extreme.
    """

    config: OperatorConfig
    label: Cell
    generator: CaseGenerator
    tolerance_rule: ToleranceRule
    oracle: Oracle
    properties: Mapping[str, Property]
    known_errors: KnownErrors
    has_extreme_level: bool = True

    @property
    def scale_range(self) -> tuple[float, float]:
        """The standard scales, narrowed to the declared ones if the two ranges overlap."""
        low, high = self.tolerance_rule.limits.scale_range
        declared_low, declared_high = self.config.capabilities.scale_range or (low, high)
        if declared_low < high and low < declared_high:
            return max(low, declared_low), min(high, declared_high)
        return low, high

    def classify_level(self, case: TestCase) -> Level:
        return self.tolerance_rule.limits.classify(case)

    def supports_case(self, case: TestCase) -> bool:
        """Return whether `case` is well posed and may be passed to the subject."""
        return self.generator.supports_case(case)

    def is_in_scope(self, case: TestCase, level: Level) -> bool:
        """Return whether a run at `level` may pass `case` to the subject."""
        return self.supports_case(case) and (
            level == "extreme" or self.classify_level(case) == level
        )

    def make_simplest_case(self) -> TestCase:
        """Return the smallest case whose entries are all 1, with the default parameters."""
        return self.generator.build_case(self.generator.shape_entries(np.ones(1)))


@dataclass(frozen=True, kw_only=True)
class SpecDefinition:
    """An entry of the registry.

    Attributes:
        kinds: The kinds of set that it is for.
        build_spec: Composes the spec for a configuration.
        supports_config: Narrows `kinds`, where two definitions share one.
        example_sets: Names of sets on which `certify run` checks the fast projector. A parameter
            is named so that it is varied; its value does not matter.
        allows_masks: Whether an entry of y may be -inf.
        ignores_phases: Whether the set depends on moduli alone, so that y may be complex.
    """

    kinds: tuple[str, ...]
    build_spec: Callable[[OperatorConfig], OperatorSpec]
    supports_config: Callable[[OperatorConfig], bool] = lambda config: True
    example_sets: tuple[str, ...] = ()
    allows_masks: bool = False
    ignores_phases: bool = False
