"""Monotone sequences: lower ≤ x_1 ≤ … ≤ x_d ≤ upper."""

from functools import partial

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.case import Parameters, TestCase
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.specs.box import sample_bounds
from certify.conformance.specs.set_generator import SetSampler
from certify.conformance.specs.set_spec import compose_set_spec
from certify.conformance.specs.spec import SpecDefinition, WrongResults

_TREND_PROBABILITY = 0.5


def _sample_parameters(
    config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
) -> tuple[Array, Parameters]:
    """Sample bounds. Noise alone pools into a few blocks, so half of the inputs get a trend."""
    if rng.random() < _TREND_PROBABILITY:
        y = y / 2 + np.linspace(-0.5, 0.5, len(y)) * np.abs(y).max()
    return sample_bounds(config, y, size_ratio, rng)


def _iter_wrong_results(case: TestCase) -> WrongResults:
    y = case.y
    cone = case.constraint_set.replace(lower=None, upper=None)
    lower = case.arguments.get("lower", -np.inf)
    upper = case.arguments.get("upper", np.inf)
    yield "takes the running maximum", np.clip(np.maximum.accumulate(y), lower, upper)
    yield "makes the sequence fall, not rise", np.flip(case.constraint_set.project(np.flip(y)))
    yield "ignores the bounds", cone.project(y)
    yield "clips to the bounds before pooling", cone.project(np.clip(y, lower, upper))


MONOTONE = SpecDefinition(
    kinds=("monotone",),
    build_spec=partial(
        compose_set_spec,
        sampler=SetSampler(sample_parameters=_sample_parameters),
        iter_wrong_results=_iter_wrong_results,
    ),
    example_sets=("monotone:lower=0,upper=1",),
)
