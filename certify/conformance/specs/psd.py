"""The positive semidefinite cone: symmetric matrices with no negative eigenvalue."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.case import Parameters, TestCase
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.specs.matrix_balls import (
    MAX_SPECTRAL_SIDE,
    estimate_decomposition_cost,
    sample_matrix,
)
from certify.conformance.specs.set_generator import SetSampler
from certify.conformance.specs.set_spec import compose_set_spec
from certify.conformance.specs.spec import SpecDefinition, WrongResults
from certify.conformance.tolerance.answer import Answer
from certify.conformance.tolerance.levels import is_symmetric_matrix


def _mirror_upper_triangle(y: Array) -> Array:
    return np.asarray(np.triu(y) + np.triu(y, 1).T)


def _shape_symmetric_matrix(config: OperatorConfig, entries: Array) -> Array:
    side = config.constraint_set.dimension or min(
        MAX_SPECTRAL_SIDE, math.ceil(math.sqrt(len(entries)))
    )
    return _mirror_upper_triangle(np.resize(entries, (side, side)))


def _sample_symmetric_matrix(
    config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
) -> tuple[Array, Parameters]:
    return _mirror_upper_triangle(sample_matrix(y, rng, is_symmetric=True)), {}


def _is_square(case: TestCase) -> bool:
    *_, row_count, column_count = case.y.shape
    return bool(row_count == column_count)


def _iter_principal_submatrices(case: TestCase, y: Array) -> Iterator[TestCase]:
    """Yield the leading and the trailing submatrix of `case` whose side is the shorter of `y`."""
    side = min(y.shape)
    for indices in (slice(side), slice(-side, None)):
        yield case.with_values(case.y[indices, indices])


def _iter_wrong_results(case: TestCase) -> WrongResults:
    project = case.constraint_set.project
    yield "takes the absolute values of the eigenvalues", project(case.y) + project(-case.y)
    yield "clips the entries, not the eigenvalues", np.maximum(case.y, 0)


def _iter_symptoms(answer: Answer, expected: Array) -> Iterator[str]:
    if not np.array_equal(answer.y, answer.y.T):
        yield "reads one triangle of a matrix that is not symmetric, or keeps its skew part"


PSD_CONE = SpecDefinition(
    kinds=("psd",),
    build_spec=partial(
        compose_set_spec,
        sampler=SetSampler(
            sample_parameters=_sample_symmetric_matrix,
            shape_entries=_shape_symmetric_matrix,
            is_well_posed=_is_square,
            iter_refitted_cases=_iter_principal_submatrices,
            max_entries=MAX_SPECTRAL_SIDE**2,
        ),
        iter_wrong_results=_iter_wrong_results,
        iter_symptoms=_iter_symptoms,
        estimate_cost=estimate_decomposition_cost,
        standard_conditions=(is_symmetric_matrix,),
        is_spectral=True,
    ),
    example_sets=("psd",),
)
