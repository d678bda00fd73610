"""Balls with a center or weights, the prox of their norms, spheres, and what all balls share."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.case import Parameter, Parameters, TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.specs.set_generator import SetSampler
from certify.conformance.specs.set_spec import compose_set_spec
from certify.conformance.specs.spec import SpecDefinition, WrongResults
from certify.conformance.tolerance.arithmetic import norm
from certify.projection import project
from certify.projection.operators.lp import compute_conjugate_exponent

# The reference's time for one magnitude, in that for an entry of a box. Tuned: they affect only
# the running time.
_SMOOTH_COST = 5
_NONCONVEX_COST = 20


def compute_size_parameter(
    config: OperatorConfig, magnitudes: Array, size_ratio: float
) -> Parameters:
    """Return the radius or step that is `size_ratio` of the norm of `magnitudes`."""
    if config.template_case.is_l0:
        return {"radius": max(1, round(size_ratio * np.count_nonzero(magnitudes)))}
    size = size_ratio * (norm(magnitudes, _get_size_exponent(config)) or 1)
    return {"step" if config.is_prox else "radius": size}


def compute_single_entry_ratio(config: OperatorConfig, d: float) -> float:
    """Return the size ratio at which the ball is as large as one of `d` equal entries."""
    return float(d ** (-1 / max(1, _get_size_exponent(config))))


def estimate_ball_cost(case: TestCase, magnitude_count: int) -> float:
    """Estimate the reference's time to project `magnitude_count` magnitudes onto an l_p ball."""
    if case.p in (0, 1, math.inf):
        return case.d
    return max(case.d, magnitude_count * (_SMOOTH_COST if case.p > 1 else _NONCONVEX_COST))


def iter_wrong_ball_results(case: TestCase, magnitudes: Array) -> WrongResults:
    """Yield the wrong formulas for the ball in the l_p norm of `magnitudes`, or for its prox."""
    if case.step is not None:
        yield "takes half the step", solve_fast(replace(case, step=case.step / 2))
        yield "takes twice the step", solve_fast(replace(case, step=case.step * 2))
        ball = case.constraint_set.replace(radius=case.step)
        yield "subtracts the norm's own ball, not its dual", case.y - ball.project(case.y)
        return
    if case.p and (y_norm := norm(magnitudes, case.p)):
        yield "rescales instead of projecting", case.y * (case.radius / y_norm)
    yield "ignores the radius", case.constraint_set.replace(radius=1).project(case.y)


def _get_size_exponent(config: OperatorConfig) -> float:
    """Return p, or its conjugate for a prox, which is 0 once the step reaches the dual norm."""
    p = config.template_case.p
    return compute_conjugate_exponent(p) if config.is_prox else p


def _sample_ball(
    config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
) -> tuple[Array, Parameters]:
    """Sample ‖weights·(x - center)‖_p ≤ radius, and translate `y` by the center."""
    weights = config.fixed_parameters.get("weights", 1.0)
    if "weights" in config.variable_parameters:
        weights = rng.choice([2.0, 10.0]) ** rng.uniform(-1, 1, len(y))
    magnitudes = np.abs(y / weights if config.is_prox else y * weights)
    parameters = compute_size_parameter(config, magnitudes, size_ratio) | {"weights": weights}
    if "center" not in config.variable_parameters:
        return y, parameters
    width = norm(y, math.inf) * (1 if config.template_case.is_l0 else min(1, size_ratio)) or 1
    center = width * rng.choice([0.3, 3]) * rng.standard_normal(len(y))
    return y + center, parameters | {"center": center}


def _iter_wrong_results_for_ball(case: TestCase) -> WrongResults:
    def solve_with(**parameters: Parameter | None) -> Array:
        return solve_fast(replace(case, constraint_set=case.constraint_set.replace(**parameters)))

    center = case.arguments.get("center", 0)
    weights = case.arguments.get("weights")
    yield "does not add the centre back", solve_fast(case) - center
    if np.any(center):
        yield "ignores the centre", solve_with(center=None)
    if weights is not None:
        yield "ignores the weights", solve_with(weights=None)
        yield "divides by the weights, which should multiply", solve_with(weights=1 / weights)
        if case.step is None:
            z = project(weights * (case.y - center), case.p, case.radius)
            yield "finds the nearest point in the weighted norm", center + z / weights
    yield from iter_wrong_ball_results(case, np.abs(case.y))


def _sample_sphere(
    config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
) -> tuple[Array, Parameters]:
    """Choose the radius of ‖x‖_p = radius."""
    return y, compute_size_parameter(config, np.abs(y), size_ratio)


def _iter_wrong_results_for_sphere(case: TestCase) -> WrongResults:
    if not case.y.all():
        yield "takes the sign of a zero entry as 0", solve_fast(case) * (case.y != 0)
    yield "projects onto the ball", project(case.y, case.p, case.radius)
    yield from iter_wrong_ball_results(case, np.abs(case.y))


BALL_SAMPLER = SetSampler(
    sample_parameters=_sample_ball,
    compute_single_entry_ratio=compute_single_entry_ratio,
    samples_interior=True,
)

GENERAL_BALL = SpecDefinition(
    kinds=("ball",),
    build_spec=partial(
        compose_set_spec,
        sampler=BALL_SAMPLER,
        iter_wrong_results=_iter_wrong_results_for_ball,
        estimate_cost=lambda case: estimate_ball_cost(case, len(case.y)),
    ),
    ignores_phases=True,
)

SPHERE = SpecDefinition(
    kinds=("sphere",),
    build_spec=partial(
        compose_set_spec,
        sampler=replace(BALL_SAMPLER, sample_parameters=_sample_sphere),
        iter_wrong_results=_iter_wrong_results_for_sphere,
    ),
    example_sets=("sphere:p=1", "sphere:p=2"),
)
