"""Degenerate inputs: exact coincidences that random entries never have. Each spec lists its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.operator_config import OperatorConfig
from lpref.tolerance import FORMATS


@dataclass(frozen=True)
class Degeneracy:
    """One kind of degenerate input.

    Attributes:
        name: What is degenerate about it.
        transform: Maps an ordinary unbatched case to a degenerate one.
        recipe: The values of factors that the ordinary case must have.
        applies_to: Whether a subject with this configuration gets such inputs.
    """

    name: str
    transform: Callable[[TestCase, Generator], TestCase] = lambda case, rng: case
    recipe: Mapping[str, str] = field(default_factory=dict)
    applies_to: Callable[[OperatorConfig], bool] = lambda config: True


def perturb_by_one_ulp(values: Array, dtype: str, rng: Generator) -> Array:
    """Move each non-zero of `values` up or down by one unit in the last place, or leave it."""
    _, exponents = np.frexp(values)
    steps = rng.integers(-1, 2, values.shape) * (values != 0)
    return np.asarray(values + steps * np.ldexp(FORMATS[dtype].eps / 2, exponents))


def _perturb_solution(case: TestCase, rng: Generator) -> TestCase:
    return case.with_values(perturb_by_one_ulp(solve_fast(case), case.dtype, rng))


def _perturb_input(case: TestCase, rng: Generator) -> TestCase:
    return case.with_values(perturb_by_one_ulp(case.y, case.dtype, rng))


def _tie_at_threshold(case: TestCase, rng: Generator) -> TestCase:
    """Put half of the entries that the solution sets to 0 within one ulp of the threshold."""
    x = solve_fast(case)
    top = np.abs(x).argmax()
    thresholds = np.full(case.d, case.y[top] - x[top])
    is_moved = (x == 0) & rng.integers(2, size=case.d, dtype=bool)
    tied = perturb_by_one_ulp(thresholds, case.dtype, rng)
    return case.with_values(np.where(is_moved, tied, case.y))


def _is_convex(config: OperatorConfig) -> bool:
    return config.traits.is_convex


SPARSE_DEGENERACIES = (
    Degeneracy("one non-zero entry", recipe={"zeros": "all but one", "place": "outside"}),
    Degeneracy("periodic zeros", recipe={"zeros": "periodic"}),
)
COMMON_DEGENERACIES = (
    *SPARSE_DEGENERACIES,
    Degeneracy("one ulp from a face", _perturb_solution, {"place": "outside"}, _is_convex),
    Degeneracy("ties but for one ulp", _perturb_input, {"ties": "many"}, _is_convex),
)
THRESHOLD_TIES = Degeneracy(
    "ties within one ulp of the threshold",
    _tie_at_threshold,
    {"place": "well outside", "ties": "none", "tails": "gaussian"},
    lambda config: config.traits.p in (None, 1),
)
