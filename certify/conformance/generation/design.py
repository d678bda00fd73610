"""The designed cases of one spec: at every octave of length, every pair of factor values.

They are built one at a time, as together they hold some 70 million entries.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from certify.conformance.capabilities import EXTREME_LAYOUTS
from certify.conformance.case import TestCase
from certify.conformance.fast_solution import change_layout
from certify.conformance.generation.boundary_values import Overrides, list_boundary_values
from certify.conformance.generation.builder import CaseBuilder, draw_shape
from certify.conformance.generation.covering import (
    Pair,
    Recipe,
    build_covering_array,
    list_covered_pairs,
    list_possible_pairs,
)
from certify.conformance.generation.factors import MAX_BATCH_ENTRIES, list_conflicts, select_factors
from certify.conformance.specs.spec import OperatorSpec
from certify.execution.streams import make_seeded_generator

type _Arrays = dict[int, list[Recipe]]  # A covering array for each octave.

_LEADING_RECIPE_COUNT = 6  # So many leading rows of an array hold nearly every single value.
_PARTIAL_OCTAVE_COUNT = 3
_MINIMAL_RECIPES = ({"place": "inside"}, {"place": "outside", "remainder": "power of two"})
_MAX_REPEATED_OCTAVE = 10
_MIN_EXPENSIVE_OCTAVE = 16  # From here on, a smaller covering array justifies a longer search.
# Row counts and lengths beyond the design's bound on a batch, as images have them.
_LARGE_BATCHES = ((1100, 784), (260, 3072), (130, 30_000), (20, 150_528))
# These come first, and show whether there is time for thousands of rows.
_GROWING_BATCHES = ((8, 2), (64, 2), (512, 2))
# A sum of equal terms drifts one way, and its error can then exceed the peaks above them. Which way
# depends on their last bits, so there are several baselines.
_PEAK_BASELINES = (0.1, 0.23, 0.3, 0.37)
_PEAK_CASE_LENGTH = 100_000
_PEAK_COUNT = 2
_EXTREME_OCTAVES = (1, 2, 4, 7, 12)
_MAX_FLOAT32_INTEGER = 2**24

_BOUNDARY_OCTAVES = range(2, 8)
_MAX_BOUNDARY_CASES = 800
_MAX_BOUNDARY_PASSES = 12
_MAX_BOUNDARY_ENTRIES = 12_000_000  # In all; beyond it, only cases up to the next size are built.
_MAX_CHEAP_SIZE = 4096


@dataclass(frozen=True)
class DesignSize:
    """The size of a design.

    Attributes:
        octaves: Lengths go up to 2^octaves.
        thorough: The last octave that gets a whole covering array. The next three get its leading
            rows, and any others get two rows.
        repeats: How many arrays are drawn for lengths up to 2^10, where cases are cheap.
    """

    octaves: int = 20
    thorough: int = 20
    repeats: int = 3


class Design:
    """Yields the designed cases of `spec`, and records which pairs of factor values were tested.

    Attributes:
        radii_ndim: The number of axes of an array of radii, or 0 if the subject takes none.
        max_tested_length: The greatest length among the cases that count towards the coverage.
        over_budget_count: The number of cases that were left out for lack of time.
    """

    def __init__(
        self,
        spec: OperatorSpec,
        seed: int,
        extent: DesignSize,
        radii_ndim: int = 0,
        fits_budget: Callable[[int, int], bool] = lambda row_count, d: True,
        was_compared: Callable[[TestCase], bool] = lambda case: True,
    ) -> None:
        """Plan the design.

        Args:
            spec: The operator under test.
            seed: The seed of the random stream.
            extent: The size of the design.
            radii_ndim: As the attribute.
            fits_budget: Whether there is time for a case of this row count and length.
            was_compared: Called after the consumer has run a case: whether its output was compared
                with a solution. Only such cases count towards the coverage.
        """
        self.radii_ndim = radii_ndim
        self.max_tested_length = 0
        self.over_budget_count = 0
        self._spec = spec
        self._capabilities = spec.config.capabilities
        self._extent = extent
        self._fits_budget = fits_budget
        self._was_compared = was_compared
        self._rng = make_seeded_generator(seed, f"design {spec.label}")
        self._builder = CaseBuilder(spec, self._rng, radii_ndim)
        constraint_set = spec.config.constraint_set
        self._fixed_length = constraint_set.dimension if constraint_set.ndim == 1 else None
        self._max_length = self._fixed_length or min(
            spec.generator.max_entries, self._capabilities.max_dimension
        )
        last_octave = min(extent.octaves, math.ceil(math.log2(self._max_length)))
        self._factors = {
            octave: select_factors(spec, octave, radii_ndim > 0)
            for octave in ([last_octave] if self._fixed_length else range(last_octave + 1))
        }
        self._conflicts = list_conflicts(spec)
        self._covered: dict[int, set[Pair]] = {octave: set() for octave in self._factors}

    def iter_standard_cases(self, constants: Sequence[float] = ()) -> Iterator[TestCase]:
        """Yield standard cases, the most informative first, with some at the code's `constants`."""
        arrays = {octave: self._draw_covering_array(octave) for octave in self._factors}
        yield from self._iter_batches(arrays[min(arrays)], _GROWING_BATCHES)
        for octave, recipes in arrays.items():
            first = recipes[0]
            if octave <= self._extent.thorough + _PARTIAL_OCTAVE_COUNT:
                yield from self._iter_covering_cases(recipes[:_LEADING_RECIPE_COUNT], octave)
                yield from self._iter_zero_case(first, octave)
            else:
                minimal = [first | recipe for recipe in _MINIMAL_RECIPES]
                yield from self._iter_covering_cases(minimal, octave)
        yield from self._iter_two_peak_cases()
        yield from self._iter_boundary_cases(constants, arrays)
        for octave, recipes in arrays.items():
            if octave <= self._extent.thorough:
                yield from self._iter_covering_cases(recipes[_LEADING_RECIPE_COUNT:], octave)
        yield from self._iter_batches(arrays[max(arrays)], _LARGE_BATCHES)
        repeated_octaves = [octave for octave in arrays if octave <= _MAX_REPEATED_OCTAVE]
        for _, octave in product(range(self._extent.repeats - 1), repeated_octaves):
            recipes = self._draw_covering_array(octave)
            recipes = [recipe for recipe in recipes if recipe.get("batch") != "thousands"]
            yield from self._iter_covering_cases(recipes, octave)

    def iter_extreme_cases(self) -> Iterator[TestCase]:
        """Yield designed cases as integers, with a radius of 0 or infinity, and in rare layouts."""
        octaves = [octave for octave in self._factors if octave in _EXTREME_OCTAVES]
        for octave in octaves or self._factors:
            for recipe in self._draw_covering_array(octave)[:_LEADING_RECIPE_COUNT]:
                if "scale" in recipe:
                    recipe |= {"numbers": "whole", "scale": "large"}
                if case := self._draw_case(recipe, octave):
                    for variant in (case, *self._iter_extreme_variants(case)):
                        if variant.is_finite and self._spec.classify_level(variant) == "extreme":
                            yield variant

    def count_coverage(self) -> dict[str, int]:
        """Count the possible and tested pairs of values, and triples of a pair and an octave."""
        possible = {
            octave: list_possible_pairs(factors, self._conflicts)
            for octave, factors in self._factors.items()
        }
        tested = [pairs & self._covered[octave] for octave, pairs in possible.items()]
        return {
            "pairs": len(set().union(*possible.values())),
            "pairs_met": len(set().union(*tested)),
            "triples": sum(map(len, possible.values())),
            "triples_met": sum(map(len, tested)),
        }

    def _draw_covering_array(self, octave: int) -> list[Recipe]:
        seed = int(self._rng.integers(2**32))
        candidate_count = 1 if octave < _MIN_EXPENSIVE_OCTAVE else 12
        return build_covering_array(self._factors[octave], self._conflicts, seed, candidate_count)

    def _draw_case(
        self, recipe: Recipe, octave: int, overrides: Overrides | None = None
    ) -> TestCase | None:
        """Build a case that follows `recipe`, or return None if there is no time to run it."""
        overrides = overrides or {}
        row_count, d = draw_shape(recipe, octave, self._max_length, self._rng)
        d = self._fixed_length or int(overrides.get("length", d))
        if row_count:
            row_count = max(1, min(row_count, 2 * MAX_BATCH_ENTRIES // d))
        row_count = int(overrides.get("row_count", row_count))
        if recipe.get("rows", "alike") != "alike":
            row_count = max(row_count, 2)
        if not self._fits_budget(max(row_count, 1), d):
            self.over_budget_count += 1
            return None
        with np.errstate(all="ignore"):
            return self._builder.build_case(recipe, row_count, d, overrides)

    def _draw_usable_case(
        self, recipe: Recipe, octave: int, overrides: Overrides | None = None
    ) -> TestCase | None:
        """Build a case that follows `recipe`; return None unless it is supported and standard."""
        case = self._draw_case(recipe, octave, overrides)
        return case if case and self._builder.is_usable(case) else None

    def _iter_covering_cases(self, recipes: list[Recipe], octave: int) -> Iterator[TestCase]:
        """Yield a case for each of the `recipes`, and record its pairs once it has been tested."""
        for recipe in recipes:
            if case := self._draw_usable_case(recipe, octave):
                yield case
                if self._was_compared(case):
                    self._covered[octave] |= list_covered_pairs(recipe)
                    self.max_tested_length = max(self.max_tested_length, case.d)

    def _iter_batches(
        self, recipes: list[Recipe], shapes: Sequence[tuple[int, int]]
    ) -> Iterator[TestCase]:
        """Yield a batch of mixed rows in each of the `shapes`, if the subject accepts batches."""
        if not self._capabilities.accepts_batches:
            return
        max_length = min(self._max_length, 2**self._extent.octaves)
        for recipe, (row_count, d) in zip(recipes, shapes, strict=False):
            if d <= max_length:
                overrides: Overrides = {"row_count": row_count, "length": d}
                if case := self._draw_usable_case(recipe | {"rows": "mixed"}, 1, overrides):
                    yield case

    def _iter_zero_case(self, recipe: Recipe, octave: int) -> Iterator[TestCase]:
        """Yield y = 0 in the shape and the set of a case of `recipe`, if that is standard."""
        if case := self._draw_case(recipe | {"place": "outside"}, octave):
            zero_case = case.with_values(np.zeros_like(case.y))
            if self._builder.is_usable(zero_case):
                yield zero_case

    def _iter_two_peak_cases(self) -> Iterator[TestCase]:
        """Yield long cases that expose the drift of a sum of equal terms."""
        last_octave = self._extent.thorough + _PARTIAL_OCTAVE_COUNT
        d = int(min(_PEAK_CASE_LENGTH, self._max_length, 2**last_octave))
        for baseline in _PEAK_BASELINES:
            if d > _PEAK_COUNT and self._fits_budget(1, d):
                with np.errstate(all="ignore"):
                    case = self._builder.build_two_peak_case(d, baseline)
                if self._builder.is_usable(case):
                    yield case

    def _iter_boundary_cases(
        self, constants: Sequence[float], arrays: _Arrays
    ) -> Iterator[TestCase]:
        """Yield each boundary value with a random recipe; on every third pass, two at once."""
        max_length = min(self._max_length, 2 ** (self._extent.octaves + 2))
        boundary_values = [
            overrides
            for overrides in list_boundary_values(constants, self._capabilities.accepts_batches)
            if overrides.get("length", 0) <= max_length
        ]
        octaves = [octave for octave in arrays if octave in _BOUNDARY_OCTAVES] or list(arrays)
        pass_count = min(_MAX_BOUNDARY_PASSES, _MAX_BOUNDARY_CASES // max(len(boundary_values), 1))
        entry_count = 0
        for pass_number, overrides in product(range(1, max(pass_count, 1) + 1), boundary_values):
            octave = min(octaves) if "row_count" in overrides else int(self._rng.choice(octaves))
            recipe = arrays[octave][self._rng.integers(len(arrays[octave]))]
            if recipe.get("batch") in ("dozens", "thousands"):
                recipe = recipe | {"batch": "few rows"}
            if pass_number % 2 == 1:
                recipe = recipe | {"place": "outside"}
            if pass_number % 3 == 0:
                overrides = boundary_values[self._rng.integers(len(boundary_values))] | overrides
            size = overrides.get("length", 2**octave) * overrides.get("row_count", 1)
            is_affordable = size <= _MAX_CHEAP_SIZE or entry_count + size <= _MAX_BOUNDARY_ENTRIES
            if is_affordable and (case := self._draw_usable_case(recipe, octave, overrides)):
                entry_count += case.y.size
                yield case

    def _iter_extreme_variants(self, case: TestCase) -> Iterator[TestCase]:
        """Yield `case` in each rare layout, as integers, and with a radius of 0 and of infinity."""
        config = self._spec.config
        for layout in EXTREME_LAYOUTS:
            if layout in self._capabilities.layouts:
                yield change_layout(case, layout)
        is_integral = np.array_equal(case.y, np.rint(case.y)) and case.y_max < _MAX_FLOAT32_INTEGER
        if config.dtype in ("float64", "float32") and is_integral:
            yield replace(case, is_integer=True)
        if "radius" in case.arguments.keys() & config.variable_parameters and case.is_finite:
            yield case.with_values(case.y, radius=0)
            accepts_infinity = self._capabilities.is_function and not case.is_l0
            if accepts_infinity and self._spec.generator.tests_infinite_radius:
                whole_space = case.constraint_set.replace(radius=math.inf)
                yield replace(case, constraint_set=whole_space, radii=None)
