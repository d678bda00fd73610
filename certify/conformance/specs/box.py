"""Boxes and the orthant: lower ≤ x ≤ upper."""

from functools import partial

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.case import Parameters, TestCase
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.specs.set_generator import SetSampler
from certify.conformance.specs.set_spec import compose_set_spec
from certify.conformance.specs.spec import SpecDefinition, WrongResults


def sample_bounds(
    config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
) -> tuple[Array, Parameters]:
    """Sample `lower` and `upper`. If one is built in and finite, keep the sampled width."""
    # About one box in three does not contain 0.
    bounds = np.sort(rng.uniform([-1, -0.3], [0.3, 1])) * size_ratio * (np.abs(y).max() or 1)
    if config.is_vector_parameter("lower") and config.is_vector_parameter("upper"):
        bounds = np.outer(bounds, rng.uniform(0.5, 1.5, len(y)))
    lower, upper = bounds
    width = upper - lower
    if "upper" not in config.variable_parameters:
        lower = np.min(config.fixed_parameters.get("upper", upper)) - width
    if "lower" not in config.variable_parameters:
        upper = np.max(config.fixed_parameters.get("lower", lower)) + width
    if not (np.isfinite(lower).all() and np.isfinite(upper).all()):
        lower, upper = bounds
    return y, {"lower": lower, "upper": upper}


def _iter_wrong_results(case: TestCase) -> WrongResults:
    lower = case.arguments.get("lower", 0)
    upper = case.arguments.get("upper", np.inf)
    yield "takes the bounds as symmetric about 0", np.clip(case.y, -np.abs(upper), np.abs(upper))
    yield "ignores the upper bound", np.maximum(case.y, lower)
    yield "ignores the lower bound", np.minimum(case.y, upper)


BOX = SpecDefinition(
    kinds=("box", "orthant"),
    build_spec=partial(
        compose_set_spec,
        sampler=SetSampler(sample_parameters=sample_bounds),
        iter_wrong_results=_iter_wrong_results,
    ),
    example_sets=("box:lower=0,upper=1", "orthant"),
)
