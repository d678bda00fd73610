"""The operator under test as plain data, and its traits. A spec is built from these alone."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from certify.conformance.capabilities import Capabilities
from certify.conformance.case import VECTOR_PARAMETERS, Parameters, TestCase
from certify.sets import Set
from lpref.sets.tolerance import SIZE_PARAMETERS
from lpref.tolerance import FORMATS, Format


@dataclass(frozen=True, kw_only=True)
class Traits:
    """The mathematical facts about an operator by which its properties are selected.

    Attributes:
        is_convex: The operator is the prox of a convex function, so its solution is unique.
        is_projection: That function is the indicator of a set.
        is_scalable: The subject is passed every non-zero parameter that scales with y.
        p: The exponent of the set's norm, if it has one.
    """

    is_convex: bool
    is_projection: bool
    is_scalable: bool
    p: float | None


@dataclass(frozen=True)
class OperatorConfig:
    """One operator, in one dtype, as one subject implements it.

    Attributes:
        constraint_set: The set, with the value of each parameter that the subject has built in.
        dtype: The floating-point format of the cases.
        variable_parameters: The names of the parameters that the subject is passed. Cases vary
            only these.
        is_prox: Whether the operator is the prox of the set's norm, not the projection.
        capabilities: What the subject declares that it supports.
        allows_masks: Whether an entry of y may be -inf.
    """

    constraint_set: Set
    dtype: str
    variable_parameters: frozenset[str]
    is_prox: bool = False
    capabilities: Capabilities = field(default_factory=Capabilities)
    allows_masks: bool = False

    @cached_property
    def traits(self) -> Traits:
        """The only place in the checker that reads traits from the set."""
        p = self.constraint_set.parameters.get("p")
        return Traits(
            is_convex=self.constraint_set.is_convex,
            is_projection=not self.is_prox,
            is_scalable=not self.fixed_scales,
            p=None if p is None else float(p),
        )

    @property
    def float_format(self) -> Format:
        return FORMATS[self.dtype]

    @cached_property
    def template_case(self) -> TestCase:
        """The case y = [1], with the parameter values of `constraint_set` and a step of 1."""
        return TestCase(
            y=np.ones(1),
            constraint_set=self.constraint_set,
            dtype=self.dtype,
            step=1.0 if self.is_prox else None,
            allows_masks=self.allows_masks,
            capabilities=self.capabilities,
        )

    @cached_property
    def fixed_parameters(self) -> Parameters:
        """The parameters that the subject has built in."""
        arguments = self.template_case.arguments.items()
        return {name: value for name, value in arguments if name not in self.variable_parameters}

    @cached_property
    def fixed_scales(self) -> dict[str, float]:
        """The magnitude of each built-in parameter that scales with y, unless it is 0."""
        magnitudes = {
            name: compute_max_finite_magnitude(value)
            for name, value in self.fixed_parameters.items()
            if self.template_case.is_scale_parameter(name)
        }
        return {name: magnitude for name, magnitude in magnitudes.items() if magnitude}

    @cached_property
    def has_variable_size(self) -> bool:
        """Whether the subject is passed a radius, total or step that scales with y."""
        names = self.variable_parameters & self.template_case.scale_parameters.keys()
        return not names.isdisjoint(SIZE_PARAMETERS)

    def is_vector_parameter(self, name: str) -> bool:
        """Return whether standard cases pass the parameter `name` as one number for each entry."""
        value = self.constraint_set.parameters.get(name, 0.0)
        return name in VECTOR_PARAMETERS or np.ndim(value) > 0

    def accepts_shape(self, shape: tuple[int, ...]) -> bool:
        """Return whether the last axis of `shape` has the set's dimension, if that is fixed."""
        return self.constraint_set.dimension in (None, shape[-1])

    def accepts_case(self, case: TestCase) -> bool:
        """Return whether `case` has the built-in parameters and is within the declared limits."""
        defaults = self.constraint_set.parameters | {"step": 1.0}
        has_fixed_parameters = all(
            np.array_equal(value, defaults.get(name, ()))
            for name, value in case.arguments.items()
            if name not in self.variable_parameters
        )
        if not (has_fixed_parameters and self.accepts_shape(case.y.shape)):
            return False
        if self.capabilities.scale_range:
            sizes = [
                np.ravel(value)
                for name, value in case.scale_parameters.items()
                if name in self.variable_parameters and name in SIZE_PARAMETERS
            ]
            magnitudes = np.hstack([case.row_max[case.row_max > 0], *sizes])
            if not self.capabilities.are_in_scale_range(magnitudes):
                return False
        return case.d <= self.capabilities.max_dimension


def compute_max_finite_magnitude(values: ArrayLike) -> float:
    """Return the largest finite absolute value among `values`, or 0 if there is none."""
    magnitudes = np.abs(values)
    return float(np.max(magnitudes, initial=0, where=magnitudes < math.inf))
