"""The search for any finite input: sort, find the marginal entry, and increase it from 0."""

import math
from typing import NamedTuple

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.nonconvex.curve import Curve, make_curve
from certify.projection.kernels.nonconvex.output import (
    ON_LARGE_ROOT,
    write_projection,
    write_single_entry,
)
from certify.projection.kernels.nonconvex.search import find_best_candidate, solve_without_pivot
from certify.projection.kernels.nonconvex.support import find_marginal_entry, store_budgets
from certify.projection.kernels.shared.rows import (
    bound_sum_error,
    copy_inside_vector,
    fill_zeros,
    write_solver_info,
)
from certify.simd.compiling import helper, kernel
from certify.simd.elementary import EPSILON, log, log_ratio

# Below this p, any two non-zero floats are outside every ball whose radius is a float.
_MIN_P_FOR_TWO_ENTRIES = 1 / 2100
_MIN_LOG = -700  # Below it, exp is about to become subnormal.


class _Outcome(NamedTuple):
    """The result for one vector, with λ = factor·base^(1-p)·exp(log_lambda)."""

    inside: bool
    factor: float
    base: float
    log_lambda: float
    gap: float


def project_rows(y: Array, p: float, radii: Array, x: Array, solver_info: Array) -> bool:
    """Project each row of `y` onto its l_p ball into `x`; return whether `y` is finite."""
    y_double = y.astype(np.float64, copy=False)  # The kernel is compiled for float64 only.
    y_double.setflags(write=False)
    magnitudes = np.abs(y_double, out=x if y_double is y else None)
    magnitudes.sort()  # NumPy sorts much faster than numba.
    curve_fields = tuple(make_curve(p))
    scratch = np.empty(y.shape[1])
    is_finite: bool = _project_sorted_rows(
        y_double, curve_fields, radii, magnitudes, scratch, solver_info
    )
    if is_finite and magnitudes is not x:
        x[...] = magnitudes
    return is_finite


@helper
def _compute_multiplier(
    factor: float, base: float, log_lambda: float, p: float
) -> tuple[float, float]:
    """Return λ = factor·base^(1-p)·exp(log_lambda) and its logarithm, avoiding underflow."""
    log_multiplier = math.log(factor) + (1 - p) * math.log(base) + log_lambda
    if log_lambda < _MIN_LOG:
        return math.exp(log_multiplier), log_multiplier
    half = math.exp(log_lambda / 2)
    return (factor * half) * (base / base**p * half), log_multiplier


@helper
def _project_sorted_vector(y: Array, curve: Curve, radius: float, x: Array, z: Array) -> _Outcome:
    """Find the global projection of one vector, by the safeguarded search of docs/nonconvex.md.

    The search ends when every value of the marginal entry has been ruled out or costed. If it runs
    out of passes first, the gap says how much nearer a point could be.

    Args:
        y: The input vector.
        curve: The characteristic points for p.
        radius: The radius of the ball.
        x: On entry |y| in descending order, and on return the projection, unless `y` is inside.
        z: Scratch space with the length of `y`.

    Returns:
        Whether `y` is inside the ball, λ in three parts, and the relative optimality gap.
    """
    p = curve.p
    largest = x[0]
    if largest <= radius and (len(y) == 1 or x[1] == 0):
        return _Outcome(True, 0.0, 0.0, 0.0, 0.0)
    count = 1
    if p >= _MIN_P_FOR_TWO_ENTRIES and log_ratio(largest, radius) + curve.threshold < 0:
        excess, count = store_budgets(x, z, p, radius)
        if largest <= radius and excess <= bound_sum_error(count) + EPSILON * (1 + log(count) / 2):
            return _Outcome(True, 0.0, 0.0, 0.0, 0.0)
    if count > 1:
        count, is_open, problem, heads = find_marginal_entry(x[:count], z[:count], curve, radius)
        if is_open:
            best, gap = find_best_candidate(x[:count], z[:count], curve, problem, heads)
        else:
            best, _ = solve_without_pivot(x[:count], z[:count], problem, heads)
            gap = 0.0
        support_size = count + (best.log_z > -math.inf)
        if support_size > 1:
            small_root = best.log_z if -math.inf < best.log_z < curve.fold else ON_LARGE_ROOT
            log_lambda = write_projection(
                y, x, z, support_size, problem, best.log_lambda, small_root
            )
            return _Outcome(False, problem.pivot, problem.pivot, log_lambda, gap)
    factor = largest - radius
    log_lambda = 0.0
    if largest < radius:  # The second entry takes the rest of the budget, but underflows.
        factor = x[1]
        log_lambda = curve.q * math.log(-math.expm1(p * log_ratio(largest, radius))) / p
    write_single_entry(y, x, largest, radius)
    return _Outcome(False, factor, radius, log_lambda, 0.0)


@kernel
def _project_sorted_rows(
    y: Array, curve_fields: tuple[float, ...], radii: Array, x: Array, z: Array, solver_info: Array
) -> bool:
    """Finish `project_rows`, given each row's ascending |y| in `x`, and scratch space `z`."""
    curve = Curve(*curve_fields)
    d = y.shape[1]
    for row in range(len(y)):
        source = y[row]
        target = x[row]
        radius = radii[row]
        if d and not math.isfinite(target[d - 1]):
            return False
        if d == 0 or target[d - 1] == 0 or radius == math.inf:
            copy_inside_vector(source, target, solver_info, row)
            continue
        if radius == 0:
            fill_zeros(target, solver_info, row)
            continue
        for i in range(d // 2):
            target[i], target[d - 1 - i] = target[d - 1 - i], target[i]
        inside, factor, base, log_lambda, gap = _project_sorted_vector(
            source, curve, radius, target, z
        )
        if inside:
            copy_inside_vector(source, target, solver_info, row)
        elif len(solver_info):
            multiplier, log_multiplier = _compute_multiplier(factor, base, log_lambda, curve.p)
            write_solver_info(solver_info, row, False, multiplier, log_multiplier, gap)
    return True
