"""The fast float64 solution of a case, which screens the outputs that the oracle must see."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from certify.arguments import Array
from certify.conformance.case import TestCase

# An entry lives as long as its case.
_SOLUTIONS: WeakKeyDictionary[TestCase, Array] = WeakKeyDictionary()


def solve_fast(case: TestCase) -> Array:
    """Return the cached float64 solution of each row of `case`, from the set's own solver."""
    solution = _SOLUTIONS.get(case)
    if solution is None:
        solution = _SOLUTIONS[case] = _solve_rows(case)
    return solution


def change_layout(case: TestCase, layout: str) -> TestCase:
    """Return a copy of `case` in the memory `layout`, which shares any cached solution."""
    copy = replace(case, layout=layout)
    if case in _SOLUTIONS:
        _SOLUTIONS[copy] = _SOLUTIONS[case]
    return copy


def _solve_rows(case: TestCase) -> Array:
    """Solve `case` without the cache, with one call for each distinct radius."""
    if case.radii is not None:
        x = np.empty_like(case.y)
        radii = case.radii.ravel()
        for radius in np.unique(radii):
            rows = radii == radius
            x[rows] = _solve_rows(case.with_values(case.y[rows], radius=radius))
        return x
    if case.step is None:
        return np.asarray(case.constraint_set.project(case.y))
    return np.asarray(case.constraint_set.prox(case.y, case.step))
