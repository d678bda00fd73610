"""The properties of each kind of operator, and the traits that each one requires."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from certify.conformance.case import TestCase
from certify.conformance.operator_config import Traits
from certify.conformance.properties import ball, multiplier, relations, sets
from certify.conformance.properties.relations import Property, Solver
from certify.conformance.tolerance.answer import Answer
from certify.conformance.tolerance.levels import StandardLimits
from certify.conformance.tolerance.rules import bound_ball_solution

FEASIBILITY = "feasibility"


class Candidate(NamedTuple):
    """A property, the id of its statement, and the test of the traits under which it holds."""

    claim: str
    measure: Property
    applies_to: Callable[[Traits], bool] = lambda traits: True


def select_properties(candidates: Iterable[Candidate], traits: Traits) -> dict[str, Property]:
    """Return the `candidates` that hold for an operator with these `traits`, by claim."""
    return {
        candidate.claim: candidate.measure
        for candidate in candidates
        if candidate.applies_to(traits)
    }


def list_ball_properties(
    limits: StandardLimits, supports_case: Callable[[TestCase], bool]
) -> list[Candidate]:
    """List the properties of projections onto an l_p ball about 0."""
    return [
        Candidate(FEASIBILITY, _of_answer(ball.measure_infeasibility)),
        Candidate("kkt", _of_nonzero_answer(multiplier.measure_kkt_error), _has_multiplier),
        Candidate("least-multiplier", _of_answer(ball.measure_excess_shrinkage), _has_multiplier),
        Candidate(
            "multiplier-norm",
            _of_nonzero_answer(multiplier.measure_multiplier_norm_error),
            lambda traits: traits.is_convex and _has_multiplier(traits),
        ),
        Candidate("top-s", _of_answer(ball.measure_top_s_error), lambda traits: traits.p == 0),
        Candidate(
            "clipping", _of_answer(ball.measure_clipping_error), lambda traits: traits.p == math.inf
        ),
        Candidate("variational-inequality", _of_answer(ball.measure_variational_gap), _is_convex),
        Candidate("idempotence", relations.measure_idempotence),
        Candidate("firm-non-expansiveness", relations.measure_firm_non_expansiveness, _is_convex),
        Candidate("pathwise-monotonicity", relations.measure_ball_pathwise_monotonicity),
        Candidate("sign-symmetry", relations.measure_sign_symmetry),
        Candidate("permutation-symmetry", relations.measure_permutation_symmetry),
        _make_scale_symmetry(limits, supports_case),
    ]


def list_set_properties(
    limits: StandardLimits,
    supports_case: Callable[[TestCase], bool],
    measure_infeasibility: Callable[[Answer], float],
) -> list[Candidate]:
    """List the properties that need nothing of an operator but its traits."""
    return [
        Candidate(FEASIBILITY, _of_answer(measure_infeasibility), _is_projection),
        Candidate("idempotence", relations.measure_idempotence, _is_projection),
        Candidate("firm-non-expansiveness", sets.measure_firm_non_expansiveness, _is_convex),
        Candidate(
            "pathwise-monotonicity",
            sets.measure_pathwise_monotonicity,
            lambda traits: traits.is_convex and traits.is_projection,
        ),
        _make_scale_symmetry(limits, supports_case),
    ]


def _make_scale_symmetry(
    limits: StandardLimits, supports_case: Callable[[TestCase], bool]
) -> Candidate:
    measure = partial(relations.measure_scale_symmetry, limits=limits, supports_case=supports_case)
    return Candidate("scale-symmetry", measure, lambda traits: traits.is_scalable)


def _is_convex(traits: Traits) -> bool:
    return traits.is_convex


def _is_projection(traits: Traits) -> bool:
    return traits.is_projection


def _has_multiplier(traits: Traits) -> bool:
    """Return whether 0 < p < inf, where the solution has a Lagrange multiplier."""
    return traits.p is not None and 0 < traits.p < math.inf


def _of_answer(measure: Callable[[Answer], float]) -> Property:
    """Return the property that applies `measure` to the answer to the case itself."""
    return lambda solve, case: measure(solve(case))


def _of_nonzero_answer(measure: Callable[[Answer], float]) -> Property:
    """Return `_of_answer(measure)`, restricted to cases in which neither y nor the radius is 0."""

    def measure_case(solve: Solver, case: TestCase) -> float | None:
        return measure(solve(case)) if bound_ball_solution(case) else None

    return measure_case
