"""The order of cases from simple to complex, in which they run and towards which they shrink."""

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.tolerance.arithmetic import floor_log10

MAX_READABLE_SIZE = 12  # A report prints this many entries in full.


def compute_complexity(case: TestCase) -> tuple[float, ...]:
    """Compute a key that sorts the most readable counterexample first.

    It compares the entry count, then batch axes and layout, then the count of special features
    (integer dtype, zeros, ties, and a scale far from 1), and then the digit count.

    Returns:
        The key. The zero vector sorts last, as it is the least informative counterexample.
    """
    marshalling_cost = len(case.batch_shape) + (case.layout != "C") + (case.radii is not None)
    prefix = (not case.y_max, case.y.size, marshalling_cost)
    size = get_nominal_size(case)
    if case.y.size > MAX_READABLE_SIZE:
        run_count = int(np.count_nonzero(np.diff(case.y.ravel())))
        return *prefix, len(np.unique(case.y)), run_count, size != 1
    entries = case.unmasked_y.ravel().tolist()
    float_type = np.float64 if case.dtype in ("float64", "complex128") else np.float32
    digit_count = sum(
        np.format_float_scientific(float_type(abs(value))).find("e") for value in (size, *entries)
    )
    scale_cost = sum(abs(floor_log10(value)) // 2 for value in (size, case.y_max))
    zero_and_tie_count = case.y.size - len({abs(entry) for entry in entries} - {0})
    oddity_count = case.is_integer + zero_and_tie_count + scale_cost
    return *prefix, oddity_count, digit_count, size != 1, int((case.y < 0).sum())


def select_simplest(cases: list[TestCase], count: int) -> list[TestCase]:
    """Return the `count` least complex `cases`, ranking only the shortest in full."""
    shortest = sorted(cases, key=lambda case: (not case.y_max, case.y.size))
    return sorted(shortest[: 20 * count], key=compute_complexity)[:count]


def get_nominal_size(case: TestCase) -> float:
    """Return the radius, total or step of `case`, or 1 if it has no finite one."""
    size = case.radius if case.is_l0 else case.set_size
    return 1.0 if size is None or size == np.inf else size
