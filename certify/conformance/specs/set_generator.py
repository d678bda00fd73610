"""The case generator of every set but the plain l_p ball, and of every prox."""

import math
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from certify.arguments import Array
from certify.conformance.case import Parameters, TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.operator_config import OperatorConfig, compute_max_finite_magnitude
from certify.conformance.oracles.sets import MAX_EXTENDED_COST
from certify.conformance.tolerance.answer import ReferenceSolution
from certify.conformance.tolerance.arithmetic import is_representable
from lpref.vectors import sets as golden_vectors

_BOUNDARY_RATIO = 0.9  # From this size ratio on, y is placed next to the boundary or inside.


def resize_to_dimension(config: OperatorConfig, entries: Array) -> Array:
    """Repeat or truncate `entries` to the set's dimension, if that is fixed."""
    return np.resize(entries, config.constraint_set.dimension or len(entries))


@dataclass(frozen=True, kw_only=True)
class SetSampler:
    """What one kind of set contributes to a `SetGenerator`. Only the first field is required.

    Attributes:
        sample_parameters: Maps (config, y, size_ratio, rng) to y or an input like it, and the
            parameters of a set that has about this ratio to its size.
        shape_entries: Maps (config, flat entries) to a vector or matrix that the set accepts.
        is_well_posed: Any further condition for a case to have a solution.
        compute_single_entry_ratio: Maps (config, d) to the size ratio at which the set is as large
            as one of d equal entries.
        derive_parameters: Maps (config, parameters) to defaults that depend on those parameters.
        iter_refitted_cases: Replaces the default, which samples a new set for the new y.
        make_hard_cases: Replaces the inputs of the golden vectors.
        samples_interior: Whether `sample_parameters` can itself put y inside the set.
        max_entries: The greatest number of entries of a designed case.
    """

    sample_parameters: Callable[[OperatorConfig, Array, float, Generator], tuple[Array, Parameters]]
    shape_entries: Callable[[OperatorConfig, Array], Array] = resize_to_dimension
    is_well_posed: Callable[[TestCase], bool] = lambda case: True
    compute_single_entry_ratio: Callable[[OperatorConfig, float], float] = lambda config, d: (
        1 / math.sqrt(d)
    )
    derive_parameters: Callable[
        [OperatorConfig, Mapping[str, ArrayLike]], Mapping[str, ArrayLike]
    ] = lambda config, parameters: {}
    iter_refitted_cases: Callable[[TestCase, Array], Iterator[TestCase]] | None = None
    make_hard_cases: Callable[[SetGenerator], list[TestCase]] | None = None
    samples_interior: bool = False
    max_entries: int = MAX_EXTENDED_COST


@dataclass(frozen=True)
class SetGenerator:
    """A `CaseGenerator` that adapts the sampler's problems to the subject's built-in parameters."""

    config: OperatorConfig
    sampler: SetSampler
    tests_infinite_radius = False

    @property
    def max_entries(self) -> int:
        return self.sampler.max_entries

    def with_config(self, config: OperatorConfig) -> SetGenerator:
        return replace(self, config=config)

    def supports_case(self, case: TestCase) -> bool:
        return self.is_well_posed(case) and self.config.accepts_case(case)

    def is_well_posed(self, case: TestCase) -> bool:
        """Return whether y fits the set, and the dtype can represent a solution."""
        magnitudes = map(compute_max_finite_magnitude, case.scale_parameters.values())
        return (
            case.constraint_set.dimension in (None, case.y.shape[-1])
            and self._is_representable(max([case.y_max, *magnitudes]), case.d)
            and self.sampler.is_well_posed(case)
        )

    def shape_entries(self, entries: Array) -> Array:
        return self.sampler.shape_entries(self.config, entries)

    def build_case(self, y: ArrayLike, family: str = "", **parameters: ArrayLike) -> TestCase:
        """Return the case with every variable parameter, and with vectors as long as `y`."""
        config = self.config
        parameters |= self.sampler.derive_parameters(config, parameters)
        values = config.constraint_set.parameters | parameters
        for name in config.variable_parameters & set(values) - {"p"}:
            if config.is_vector_parameter(name) or np.ndim(values[name]):
                parameters[name] = np.resize(values[name], np.shape(y)[-1])
            else:
                parameters[name] = values[name]
        return replace(config.template_case, family=family).with_values(y, **parameters)

    def make_case(self, entries: Array, size_ratio: float, family: str = "") -> TestCase:
        return self._place_input(self.shape_entries(entries), size_ratio, family)

    def compute_single_entry_ratio(self, d: float) -> float:
        return self.sampler.compute_single_entry_ratio(self.config, d)

    def load_solved_cases(self) -> dict[TestCase, ReferenceSolution]:
        """Return no cases: the golden inputs are adapted to the subject, and then solved again."""
        return {}

    def iter_hard_cases(self, rng: Generator) -> Iterator[TestCase]:
        return iter(self._hard_cases)

    def iter_shrink_candidates(self, case: TestCase) -> Iterator[TestCase]:
        yield from (hard_case for hard_case in self._hard_cases if hard_case.family == "textbook")
        yield replace(case, is_integer=False)

    def iter_refitted_cases(self, case: TestCase, y: Array) -> Iterator[TestCase]:
        if self.sampler.iter_refitted_cases:
            yield from self.sampler.iter_refitted_cases(case, y)
        elif self.config.accepts_shape(y.shape) and np.isfinite(y).all():
            yield self._place_input(y, 0.5, case.family)

    @cached_property
    def _hard_cases(self) -> list[TestCase]:
        """The sampler's hard cases, or else the distinct inputs of the golden vectors at this p."""
        if self.sampler.make_hard_cases:
            return self.sampler.make_hard_cases(self)
        config = self.config
        inputs = golden_vectors.list_inputs(
            config.constraint_set.kind, config.traits.p, config.dtype, config.is_prox
        )
        cases = {}
        for family, entries, stored_parameters in inputs:
            y = np.array(entries, float)
            if not config.accepts_shape(y.shape):
                y = self.shape_entries(y.ravel())
            parameters: Parameters = {
                name: np.resize(value, y.shape[-1]) if isinstance(value, Sequence) else value
                for name, value in stored_parameters.items()
            }
            with np.errstate(all="ignore"):
                case = self._adapt_problem(y, parameters, family)
            if case.is_finite and self.supports_case(case):
                cases[case.key] = case
        return list(cases.values())

    def _is_representable(self, magnitude: float, d: int) -> bool:
        return is_representable(magnitude, d, self.config.float_format.largest)

    def _place_input(self, y: Array, size_ratio: float, family: str) -> TestCase:
        """Return a case for a shaped `y` at `size_ratio`, reflected in the boundary if needed."""
        if self.sampler.samples_interior or size_ratio < _BOUNDARY_RATIO:
            return self._sample_case(y, size_ratio, family)
        case = self._sample_case(y, 0.5, family)
        if not (case.is_finite and self.is_well_posed(case)):
            return case
        x = solve_fast(case)
        moved = replace(case, y=x + max(1 - size_ratio, -1) * (case.y - x))
        if size_ratio <= 1:
            return case.with_values(moved.y)
        if not self._is_representable(moved.y_max, case.d):
            return case
        return case.with_values(solve_fast(moved))

    def _sample_case(self, y: Array, size_ratio: float, family: str) -> TestCase:
        """Sample a set for `y`, with a random stream that `y` and `size_ratio` alone determine."""
        rng = np.random.default_rng(zlib.crc32(y.tobytes() + repr(float(size_ratio)).encode()))
        y, parameters = self.sampler.sample_parameters(self.config, y, size_ratio, rng)
        return self._adapt_problem(y, parameters, family)

    def _adapt_problem(self, y: Array, parameters: Parameters, family: str) -> TestCase:
        """Scale and translate `y` and `parameters` to match the subject's built-in parameters."""
        config = self.config
        y = np.array(y, float)
        parameters = dict(parameters)
        for fixed_name, fixed_scale in config.fixed_scales.items():
            scale = compute_max_finite_magnitude(parameters.get(fixed_name, 0))
            if fixed_name != "center" and scale:
                factor = fixed_scale / scale
                y = y * factor
                for name in filter(config.template_case.is_scale_parameter, parameters):
                    parameters[name] = np.multiply(parameters[name], factor)
                break
        if "center" in config.variable_parameters:
            parameters.setdefault("center", 0)
        else:
            center = config.fixed_parameters.get("center", 0)
            y = y - parameters.get("center", 0)
            y = y + (np.resize(center, y.shape) if np.ndim(center) else center)
        variable = config.variable_parameters - {"p"}
        passed = {name: value for name, value in parameters.items() if name in variable}
        return self.build_case(y, family, **passed)
