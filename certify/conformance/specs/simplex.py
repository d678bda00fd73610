"""The simplex, with or without a cap: 0 ≤ x ≤ cap and Σx = total."""

import math
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from certify.arguments import Array
from certify.conformance.case import Parameters, TestCase
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.specs.set_generator import SetSampler, resize_to_dimension
from certify.conformance.specs.set_spec import compose_set_spec
from certify.conformance.specs.spec import SpecDefinition, WrongResults
from certify.conformance.tolerance.answer import SAME_FORMULA_TOLERANCE, Answer
from certify.conformance.tolerance.arithmetic import norm


def _shape_entries(config: OperatorConfig, entries: Array) -> Array:
    """Repeat `entries` until the built-in caps can reach the built-in total."""
    total = config.fixed_parameters.get("total", 0)
    cap = np.mean(config.fixed_parameters.get("cap", math.inf))
    min_length = math.floor(total / cap) + 1 if cap else 1
    return resize_to_dimension(config, np.resize(entries, max(len(entries), min_length)))


def _derive_cap(config: OperatorConfig, parameters: Mapping[str, ArrayLike]) -> Parameters:
    """Return an inactive cap, if the subject is passed one and `parameters` has none."""
    if "cap" not in config.variable_parameters or "cap" in parameters:
        return {}
    total = parameters.get("total", config.template_case.arguments["total"])
    return {"cap": 2 * np.asarray(total, float)}


def _is_nonempty(case: TestCase) -> bool:
    """Return whether each row has unmasked entries whose caps reach the total, exactly."""
    is_unmasked = case.y > -math.inf
    if not is_unmasked.any(axis=-1).all():
        return False
    if "cap" not in case.arguments:
        return True
    total = float(case.arguments["total"])
    caps = np.where(is_unmasked, np.minimum(case.arguments["cap"], total), 0).reshape(-1, case.d)
    return all(math.fsum([-total, *row]) >= 0 for row in caps.tolist())


def _sample_parameters(
    config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
) -> tuple[Array, Parameters]:
    """Sample a total on either side of the sum of the positive entries, and a feasible cap."""
    total = size_ratio * (norm(y, 1) or 1) * rng.choice([0.5, 1, 3])
    spread = rng.uniform(1, 2, len(y)) if config.is_vector_parameter("cap") else 1
    return y, {"total": total, "cap": 1.25 * total / len(y) ** rng.uniform(0.2, 1) * spread}


def _iter_wrong_results(case: TestCase) -> WrongResults:
    total = case.arguments["total"]
    uncapped = case.constraint_set.replace(cap=None).project(case.y)
    positive = np.maximum(case.y, 0)
    if "cap" in case.arguments:
        yield "ignores the cap", uncapped
        yield "clips to the cap afterwards", np.minimum(uncapped, case.arguments["cap"])
    elif total != 1:
        yield "ignores the total", case.constraint_set.project(case.y, total=1)
    if positive.sum() < total:
        yield "lets the sum be at most the total", positive
    yield "clips and rescales instead of projecting", positive * total / positive.sum()


def _iter_symptoms(answer: Answer, expected: Array) -> Iterator[str]:
    if not np.isfinite(answer.y).all():
        yield "mishandles an entry of -inf, which should stay 0"
    total = float(answer.case.arguments["total"])
    if not math.isclose(answer.x.sum(), total, rel_tol=100 * SAME_FORMULA_TOLERANCE):
        yield "does not sum to the total, as with a wrong threshold"


SIMPLEX = SpecDefinition(
    kinds=("simplex",),
    build_spec=partial(
        compose_set_spec,
        sampler=SetSampler(
            sample_parameters=_sample_parameters,
            shape_entries=_shape_entries,
            is_well_posed=_is_nonempty,
            compute_single_entry_ratio=lambda config, d: 1 / d,
            derive_parameters=_derive_cap,
        ),
        iter_wrong_results=_iter_wrong_results,
        iter_symptoms=_iter_symptoms,
    ),
    example_sets=("simplex", "simplex:cap=1"),
    allows_masks=True,
)
