"""`project`, `solve` and `prox` for the l_p norm."""

from certify.errors import InputError
from certify.projection import inputs
from certify.projection.kernels.dispatch import try_fast_path
from certify.projection.operators.ball import BallOperator
from certify.projection.operators.call import Call
from certify.projection.operators.layout import Axis
from certify.projection.operators.lp import EXPONENT, LpProjection, LpProx
from certify.projection.operators.solution import Solution, compute_solution
from certify.tensors.protocol import ArrayOrTensor

# The fast path tests for the defaults by identity, as a short call costs about a microsecond.
_DEFAULT_AXIS = -1
_DEFAULT_WORKERS = 1


def project(
    y: ArrayOrTensor,
    p: float,
    radius: ArrayOrTensor = 1.0,
    *,
    axis: Axis = -1,
    center: ArrayOrTensor = None,
    weights: ArrayOrTensor = None,
    feasible: bool = False,
    workers: int = 1,
) -> ArrayOrTensor:
    """Return the x that minimises ‖x - y‖₂ subject to ‖weights·(x - center)‖_p ≤ radius.

    >>> project([2.0, -1.5], 1)
    array([ 0.75, -0.25])

    Args:
        y: A vector, or a batch of vectors along `axis`: anything array-like, a PyTorch tensor or a
            JAX array. It is never modified.
        p: Any value in [0, inf].
        radius: One number, or one for each vector. At p = 0, the number of non-zeros allowed.
        axis: The axis, or the axes, along which each vector lies. None makes all of y one vector.
        center: The ball's centre. It broadcasts to one vector, or else to y.
        weights: Positive weights, for p ≥ 1. They broadcast as `center` does.
        feasible: Whether the numbers returned must lie in the ball exactly, in their own dtype.
            Otherwise they may be outside by rounding.
        workers: The number of threads, or -1 for all cores. The result does not depend on it.

    Returns:
        A new array with the shape of y, and its dtype if that is float or complex. It is a tensor
        if any argument is one.

    Raises:
        InputError: An argument is invalid. This ValueError names the argument, value and index.
    """
    if (
        axis is _DEFAULT_AXIS
        and workers is _DEFAULT_WORKERS
        and center is weights is None
        and not feasible
        and (x := try_fast_path(y, p, radius)) is not None
    ):
        return x
    operator = BallOperator(LpProjection(_validate_exponent(p)))
    return Call(operator, y, radius, axis, center, weights, feasible, workers).compute_x()


def solve(
    y: ArrayOrTensor,
    p: float,
    radius: ArrayOrTensor = 1.0,
    *,
    axis: Axis = -1,
    center: ArrayOrTensor = None,
    weights: ArrayOrTensor = None,
    feasible: bool = False,
    workers: int = 1,
) -> Solution:
    """Project as `project` does, and return the multiplier and the derivative as well.

    >>> solution = solve([2.0, -1.5], 1)
    >>> solution.multiplier, solution.jvp([1.0, 0.0]), solution.divergence
    (1.25, array([0.5, 0.5]), 1.0)

    Args:
        y: A vector, or a batch of vectors along `axis`.
        p: Any value in [0, inf].
        radius: One number, or one for each vector.
        axis: The axis, or the axes, along which each vector lies. None makes all of y one vector.
        center: The ball's centre.
        weights: Positive weights, for p ≥ 1.
        feasible: Whether x must lie in the ball exactly, in its own dtype.
        workers: The number of threads, or -1 for all cores.

    Returns:
        A `Solution` whose `x` is the result of `project`.

    Raises:
        InputError: An argument is invalid, or is a tensor under a tracer or `vmap`.
    """
    operator = BallOperator(LpProjection(_validate_exponent(p)))
    return compute_solution(Call(operator, y, radius, axis, center, weights, feasible, workers))


def prox(
    y: ArrayOrTensor,
    p: float,
    step: ArrayOrTensor = 1.0,
    *,
    axis: Axis = -1,
    center: ArrayOrTensor = None,
    weights: ArrayOrTensor = None,
    workers: int = 1,
) -> ArrayOrTensor:
    """Return the x that minimises ½‖x - y‖₂² + step·‖weights·(x - center)‖_p.

    >>> prox([2.0, -0.5], 1, step=1)
    array([1., 0.])

    Args:
        y: A vector, or a batch of vectors along `axis`, as for `project`.
        p: Any value in [1, inf].
        step: One non-negative number, or one for each vector.
        axis: The axis, or the axes, along which each vector lies. None makes all of y one vector.
        center: The point at which the norm is 0. It broadcasts to one vector, or else to y.
        weights: Positive weights. They broadcast as `center` does.
        workers: The number of threads, or -1 for all cores. The result does not depend on it.

    Returns:
        A new array or tensor, with the shape and dtype that `project` would give.

    Raises:
        InputError: An argument is invalid. This ValueError names the argument, value and index.
    """
    operator = BallOperator(LpProx(_validate_exponent(p)))
    return Call(operator, y, step, axis, center, weights, workers=workers).compute_x()


def _validate_exponent(p: float) -> float:
    """Return `p` as a float in [0, inf], or raise InputError."""
    if inputs.is_nonnegative_scalar(p):
        return float(p)
    array = inputs.as_real_array(p, "p")
    if array.ndim:
        raise InputError(f"p must be one number, got an array of shape {array.shape}")
    EXPONENT.validate_range(array)
    return float(array)
