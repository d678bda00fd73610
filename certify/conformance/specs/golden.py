"""The golden vectors of both schemas, as the checker's cases, solutions and specs."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.oracles.ball import read_stored_solution
from certify.conformance.specs import build_spec, find_definition
from certify.conformance.specs.lp_ball import BallGenerator, build_ball_spec
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.tolerance.answer import ReferenceSolution
from certify.conformance.tolerance.levels import is_standard_golden_vector
from certify.sets import from_json
from lpref import tolerance, vectors
from lpref.sets.tolerance import SCALE_PARAMETERS
from lpref.vectors import Case, sets

type GoldenVector = Case | sets.SetCase


class VectorGroup(NamedTuple):
    """The golden vectors of one finding. The plain ball has an empty `name`."""

    name: str
    p: float | None
    dtype: str


def load_golden_vectors() -> list[GoldenVector]:
    return [*vectors.load(), *sets.load()]


def get_group(vector: GoldenVector) -> VectorGroup:
    if isinstance(vector, Case):
        return VectorGroup("", vector.p, vector.dtype)
    p = float(vector.set["p"]) if "p" in vector.set else None
    prefix = "" if vector.step is None else "prox-"
    return VectorGroup(prefix + vector.set["kind"], p, vector.dtype)


def read_case(vector: GoldenVector) -> TestCase:
    """Return the input of a golden `vector`."""
    if isinstance(vector, Case):
        config = build_ball_spec(vector.p, vector.dtype).config
        return BallGenerator(config).read_stored_case(vector)
    constraint_set = from_json(vector.set)
    return TestCase(
        y=np.array(vector.y, float),
        constraint_set=constraint_set,
        dtype=vector.dtype,
        family=vector.family,
        step=vector.step,
        allows_masks=find_definition(constraint_set.kind).allows_masks,
    )


def read_solution(vector: GoldenVector) -> ReferenceSolution:
    """Return the stored solution of a golden `vector`."""
    if isinstance(vector, Case):
        return read_stored_solution(vector)
    return ReferenceSolution([np.array(x, float) for x in (vector.x, *(vector.ties or ()))])


def build_grading_spec(vector: GoldenVector) -> OperatorSpec:
    """Return a spec that gives each vector of this one's group its stored level and tolerance."""
    if isinstance(vector, Case):
        spec = build_ball_spec(vector.p, vector.dtype)
        rule = replace(
            spec.tolerance_rule,
            limits=replace(spec.tolerance_rule.limits, conditions=(is_standard_golden_vector,)),
            compute_relative_tolerance=_compute_stored_tolerance,
        )
    else:
        constraint_set = from_json(vector.set)
        variable_parameters = frozenset({*constraint_set.parameters, "step"})
        is_prox = vector.step is not None
        spec = build_spec(constraint_set, vector.dtype, variable_parameters, is_prox)
        limits = replace(spec.tolerance_rule.limits, vector_parameters=frozenset(SCALE_PARAMETERS))
        rule = replace(spec.tolerance_rule, limits=limits)
    return replace(spec, tolerance_rule=rule)


def _compute_stored_tolerance(case: TestCase, solution_max: float) -> float:
    return tolerance.compute_relative_tolerance(case.dtype, case.d)
