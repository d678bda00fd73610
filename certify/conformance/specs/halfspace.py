"""Halfspaces and hyperplanes: ⟨normal, x⟩ ≤ offset, or = offset."""

from functools import partial

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.case import Parameters, TestCase
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.specs.set_generator import SetSampler
from certify.conformance.specs.set_spec import compose_set_spec
from certify.conformance.specs.spec import SpecDefinition, WrongResults
from certify.conformance.tolerance.arithmetic import is_representable
from lpref.tolerance import FORMATS

# Below this size ratio, y may be aligned with the normal, where the solution suffers cancellation.
_FAR_RATIO = 1e-3
_ALIGNMENT_PROBABILITY = 0.5


def _is_boundary_representable(case: TestCase) -> bool:
    """Return whether the dtype can represent points at the boundary's distance from 0."""
    distance = abs(float(case.arguments["offset"])) / float(np.abs(case.arguments["normal"]).max())
    return is_representable(distance, case.d, FORMATS[case.dtype].largest)


def _sample_parameters(
    config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
) -> tuple[Array, Parameters]:
    """Sample a normal, and an offset that is ±`size_ratio` times ⟨normal, y⟩."""
    random_normal = rng.uniform(0.2, 2, len(y)) * rng.choice([-1, 1], len(y))
    normal = np.resize(config.fixed_parameters.get("normal", random_normal), len(y))
    if size_ratio < _FAR_RATIO and rng.random() < _ALIGNMENT_PROBABILITY:
        y = size_ratio * y + normal * (np.abs(y).max() / np.abs(normal).max())
    height = normal @ y
    if config.constraint_set.kind == "halfspace" and height < 0:
        y = -y
    offset = size_ratio * (abs(height) or 1) * rng.choice([-1, 1])
    return y, {"normal": normal, "offset": offset}


def _iter_wrong_results(case: TestCase) -> WrongResults:
    y = case.y
    constraint_set = case.constraint_set
    normal = np.resize(case.arguments["normal"], case.d)
    offset = case.arguments["offset"]
    if normal @ y < offset:
        if constraint_set.kind == "halfspace":
            return
        yield "projects from only one side", y
    step = (normal @ y - offset) * normal
    yield "takes the normal for a unit vector", y - step
    yield "divides by the norm, not its square", y - step / np.sqrt(normal @ normal)
    yield "ignores the offset", constraint_set.replace(offset=0).project(y)
    yield "gives the offset the wrong sign", constraint_set.replace(offset=-offset).project(y)


HALFSPACE = SpecDefinition(
    kinds=("halfspace", "hyperplane"),
    build_spec=partial(
        compose_set_spec,
        sampler=SetSampler(
            sample_parameters=_sample_parameters, is_well_posed=_is_boundary_representable
        ),
        iter_wrong_results=_iter_wrong_results,
    ),
    example_sets=("halfspace:normal=1", "hyperplane:normal=1"),
)
