"""The solver's common steps: promote the operands, select a method, and mark invalid rows."""

import math

from .arrays import all_rows, cast_array, get_namespace, is_double, max_rows, promote_to_double
from .balls import solve_ball, solve_group_ball
from .capped import project_onto_capped_simplex
from .closed_forms import project_onto_cone, project_onto_plane, project_onto_sphere
from .problem import MAX_WEIGHT, MIN_WEIGHT, Array, Operands, Problem, has_saved_arrays
from .threshold import project_by_threshold

_FLOAT32_OVERFLOW_THRESHOLD = 2.0**128 - 2.0**103


def solve_problem(problem: Problem, operands: Operands) -> list[Array]:
    """Solve each row in float64, without derivatives.

    Returns:
        x, and the arrays of `has_saved_arrays`, each with the shape and dtype of y. x is NaN in a
        row that has an invalid operand, or whose result overflows.
    """
    y, *parameters = operands
    xp = get_namespace(y)
    if not is_double(y):
        threshold = min(problem.overflow_threshold, _FLOAT32_OVERFLOW_THRESHOLD)
        problem = problem._replace(overflow_threshold=threshold)
    operands = Operands(y, *(None if a is None else promote_to_double(a) for a in parameters))
    sizes = xp.broadcast_to(operands.size, y.shape[: -problem.ndim])[..., None]
    operands = operands._replace(size=sizes)
    outputs = _apply_method(problem, operands)
    x, *saved_arrays = outputs if has_saved_arrays(problem, operands) else outputs[:1]

    is_valid = _find_valid_sizes(problem, sizes) & _find_valid_rows(problem, operands, x)
    is_valid = is_valid[..., None] if problem.kind == "group" else is_valid
    outputs = [xp.where(is_valid, x, math.nan), *saved_arrays]
    return [cast_array(output, y.dtype) for output in outputs]


def _apply_method(problem: Problem, operands: Operands) -> list[Array]:
    """Return x in float64, and for a ball its saved arrays. An invalid row is arbitrary."""
    y, sizes, _, weights, lower, upper = operands
    match problem.kind:
        case "ball":
            return solve_ball(problem, operands)
        case "group":
            return solve_group_ball(problem, operands)
        case "simplex" if upper is None:
            return [project_by_threshold(y, sizes, False, problem.overflow_threshold)]
        case "simplex":
            return [project_onto_capped_simplex(y, sizes, upper)]
        case "sphere":
            return [project_onto_sphere(y, sizes, problem.p)]
        case "box":
            return [get_namespace(y).clip(promote_to_double(y), lower, upper)]
        case "halfspace" | "hyperplane":
            return [project_onto_plane(y, sizes, weights, problem.kind == "halfspace")]
        case "soc":
            return [project_onto_cone(y)]
    raise ValueError(f"kind is {problem.kind!r}, which the device solver does not implement")


def _find_valid_rows(problem: Problem, operands: Operands, x: Array) -> Array | bool:
    """Return a mask of the rows with a valid y, centre and weights, and an x that is in range."""
    y, _, center, weights, _, caps = operands
    xp = get_namespace(y)
    if problem.kind == "simplex" and caps is None:
        return True  # `project_by_threshold` has made these tests without a pass over y.
    is_valid = xp.isfinite(max_rows(y if problem.kind == "simplex" else abs(y)))
    if center is not None:
        is_valid = is_valid & all_rows(xp.isfinite(center))
    if weights is not None and problem.kind == "ball":
        is_valid = is_valid & all_rows((weights >= MIN_WEIGHT) & (weights <= MAX_WEIGHT))
    if center is not None or not problem.is_norm_ball:  # Otherwise |x| ≤ |y|.
        is_valid = is_valid & (max_rows(abs(x)) < problem.overflow_threshold)
    return all_rows(is_valid[..., 0]) if problem.kind == "group" else is_valid


def _find_valid_sizes(problem: Problem, sizes: Array) -> Array:
    """Return a mask of the rows whose radius, total, offset or step is valid."""
    xp = get_namespace(sizes)
    if problem.kind in ("halfspace", "hyperplane"):
        return xp.isfinite(sizes)
    if not problem.is_norm_ball:
        return (sizes >= 0) & (sizes < math.inf)
    return (sizes >= 0) & (sizes == xp.floor(sizes)) if problem.p == 0 else sizes >= 0
