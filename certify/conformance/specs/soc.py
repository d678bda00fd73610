"""The second-order cone: ‖x[1:]‖₂ ≤ x[0]."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.case import Parameters, TestCase
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.specs.set_generator import SetSampler
from certify.conformance.specs.set_spec import compose_set_spec
from certify.conformance.specs.spec import SpecDefinition, WrongResults
from certify.conformance.tolerance.answer import Answer
from certify.conformance.tolerance.arithmetic import norm


def _sample_height(
    config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
) -> tuple[Array, Parameters]:
    """Resample y[0], since a long y of similar entries is near neither the cone nor its polar."""
    if len(y) > 1:
        y = np.append(norm(y[1:], 2) * rng.uniform(-1.3, 1), y[1:])
    return y, {}


def _iter_wrong_results(case: TestCase) -> WrongResults:
    rotated = case.constraint_set.project(np.roll(case.y, 1))
    yield "takes the last entry for the height", np.roll(rotated, -1)


def _iter_symptoms(answer: Answer, expected: Array) -> Iterator[str]:
    if not expected.any():
        yield "misses the case in which the nearest point is the apex"


SECOND_ORDER_CONE = SpecDefinition(
    kinds=("soc",),
    build_spec=partial(
        compose_set_spec,
        sampler=SetSampler(sample_parameters=_sample_height),
        iter_wrong_results=_iter_wrong_results,
        iter_symptoms=_iter_symptoms,
    ),
    example_sets=("soc",),
)
