"""Group balls and Schatten balls, and the prox of their norms.

They bound the l_p norm of the rows' l_2 norms, and of the singular values.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.case import Parameters, TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.specs.norm_ball import (
    BALL_SAMPLER,
    compute_size_parameter,
    estimate_ball_cost,
    iter_wrong_ball_results,
)
from certify.conformance.specs.set_spec import compose_set_spec
from certify.conformance.specs.spec import SpecDefinition, WrongResults
from certify.conformance.tolerance.arithmetic import floor_power_of_two
from certify.sets import LpBall

# A side of 64 takes the reference a few seconds, and no failure is reported without it.
MAX_SPECTRAL_SIDE = 64
_ASPECT_RATIOS = (1 / 4, 1, 2)  # Columns over rows.
_KEEP_ENTRIES_PROBABILITY = 0.5


def estimate_decomposition_cost(case: TestCase) -> float:
    """Estimate the reference's time for an SVD of `case.y`, in units of one entry of a box."""
    return float(case.d * (1 + min(case.y.shape) / 16))


def sample_matrix(y: Array, rng: Generator, is_symmetric: bool = False) -> Array:
    """Return `y`, or half the time a matrix whose spectrum has its entries' zeros and ties."""
    if rng.random() < _KEEP_ENTRIES_PROBABILITY:
        return y
    rank = min(y.shape)
    u, v = (np.linalg.qr(rng.standard_normal((side, rank))).Q for side in y.shape)
    return np.asarray(u * y.ravel()[:rank] @ (u if is_symmetric else v).T)


def _shape_matrix(config: OperatorConfig, entries: Array) -> Array:
    """Arrange `entries` as a tall, square or wide matrix, chosen by their count modulo 3."""
    count = len(entries)
    aspect_ratio = _ASPECT_RATIOS[count % len(_ASPECT_RATIOS)]
    column_count = config.constraint_set.dimension or min(
        count, math.ceil(math.sqrt(count * aspect_ratio))
    )
    return np.resize(entries, (math.ceil(count / column_count), column_count))


def _iter_wrong_matrix_results(case: TestCase, magnitudes: Array) -> WrongResults:
    """Yield the wrong formulas for the ball in the l_p norm of a matrix's `magnitudes`."""
    flat = replace(case, y=case.y.ravel(), constraint_set=LpBall(case.p, radius=case.radius))
    yield "takes the norm of the entries", solve_fast(flat).reshape(case.y.shape)
    yield from iter_wrong_ball_results(case, magnitudes)


def _compute_row_norms(y: Array) -> Array:
    return np.asarray(np.hypot.reduce(np.abs(y), axis=1))


def _sample_group_ball(
    config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
) -> tuple[Array, Parameters]:
    return y, compute_size_parameter(config, _compute_row_norms(y), size_ratio)


def _iter_wrong_group_results(case: TestCase) -> WrongResults:
    if case.step is None:
        yield "projects each row on its own", LpBall(2, radius=case.radius).project(case.y)
    yield from _iter_wrong_matrix_results(case, _compute_row_norms(case.y))
    if not case.constraint_set.dimension:
        yield "takes the columns for the groups", solve_fast(replace(case, y=case.y.T)).T


def _compute_singular_values(y: Array) -> Array:
    unit = floor_power_of_two(np.abs(y).max())
    return np.asarray(np.linalg.svd(y / unit, compute_uv=False) * unit)


def _shape_spectral_matrix(config: OperatorConfig, entries: Array) -> Array:
    """Arrange `entries` as a matrix, truncated to a size that the reference can decompose."""
    return _shape_matrix(config, entries[: MAX_SPECTRAL_SIDE**2])


def _sample_schatten_ball(
    config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
) -> tuple[Array, Parameters]:
    if not np.isfinite(y).all():
        return y, {}  # It has no SVD, and its case is discarded.
    y = sample_matrix(y, rng)
    return y, compute_size_parameter(config, _compute_singular_values(y), size_ratio)


def _iter_wrong_schatten_results(case: TestCase) -> WrongResults:
    return _iter_wrong_matrix_results(case, _compute_singular_values(case.y))


def _estimate_schatten_cost(case: TestCase) -> float:
    return max(estimate_decomposition_cost(case), estimate_ball_cost(case, min(case.y.shape)))


GROUP_BALL = SpecDefinition(
    kinds=("group",),
    build_spec=partial(
        compose_set_spec,
        sampler=replace(
            BALL_SAMPLER, sample_parameters=_sample_group_ball, shape_entries=_shape_matrix
        ),
        iter_wrong_results=_iter_wrong_group_results,
        estimate_cost=lambda case: estimate_ball_cost(case, len(case.y)),
    ),
    ignores_phases=True,
)

SCHATTEN_BALL = SpecDefinition(
    kinds=("schatten",),
    build_spec=partial(
        compose_set_spec,
        sampler=replace(
            BALL_SAMPLER,
            sample_parameters=_sample_schatten_ball,
            shape_entries=_shape_spectral_matrix,
            max_entries=MAX_SPECTRAL_SIDE**2,
        ),
        iter_wrong_results=_iter_wrong_schatten_results,
        estimate_cost=_estimate_schatten_cost,
        is_spectral=True,
    ),
)
