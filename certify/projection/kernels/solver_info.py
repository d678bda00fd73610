"""What a kernel reports about each row besides x, as one float64 array that numba can fill."""

from typing import NamedTuple

import numpy as np

from certify.arguments import Array


class SolverInfo(NamedTuple):
    """The columns of a `solver_info` array, each with one entry for each row of y.

    Attributes:
        inside: 1.0 if the row lies in the set, and 0.0 otherwise.
        multiplier: The Lagrange multiplier λ.
        log_multiplier: log λ, which stays in range where λ does not.
        gap: A bound on the relative optimality gap. It is 0 unless 0 < p < 1.
    """

    inside: Array
    multiplier: Array
    log_multiplier: Array
    gap: Array


INSIDE, MULTIPLIER, LOG_MULTIPLIER, GAP = range(len(SolverInfo._fields))
COLUMN_COUNT = len(SolverInfo._fields)


def allocate_solver_info(row_count: int) -> Array:
    """Return a zeroed `solver_info` array for `row_count` rows."""
    return np.zeros((row_count, COLUMN_COUNT))


def view_solver_info(solver_info: Array) -> SolverInfo:
    """Return the columns of `solver_info` by name, as writable views."""
    return SolverInfo(*solver_info.T)
