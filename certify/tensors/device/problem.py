"""The description of a problem: its constants, and its array arguments."""

import math
from typing import Any, NamedTuple

type Array = Any  # A PyTorch tensor or a JAX array. Those libraries are optional.

EUCLIDEAN_P = 2
NO_WEIGHT_GRADIENT = "there is no derivative with respect to weights; detach them"
# The sixth powers of these bounds stay within float64.
MIN_WEIGHT = 1e-51
MAX_WEIGHT = 1e51
# `smooth` is tested while p - 1 and its reciprocal are at most this.
MAX_EXPONENT_RATIO = 1024


class Problem(NamedTuple):
    """The compile-time constants of a projection or a prox.

    Attributes:
        kind: "ball", "group", "sphere", "simplex", "box", "halfspace", "hyperplane" or "soc".
        p: The exponent of a ball, a group ball or a sphere. For a prox it is that of the dual ball.
        is_prox: Whether x is y minus its projection, as in Moreau's identity.
        overflow_threshold: The least magnitude that overflows the dtype in which x is delivered.
    """

    kind: str
    p: float = 1.0
    is_prox: bool = False
    overflow_threshold: float = math.inf

    @property
    def ndim(self) -> int:
        """The number of axes of y that are not batch axes."""
        return 2 if self.kind == "group" else 1

    @property
    def is_norm_ball(self) -> bool:
        """Whether the set is a ball or a group ball."""
        return self.kind in ("ball", "group")


class Operands(NamedTuple):
    """The array arguments. Each has the batch axes of y first, where an axis may have length 1.

    Attributes:
        y: The real input, in float32 or float64, with at least one entry in each row.
        size: The radius, total, offset or step, with only batch axes. `solve` accepts a float too.
        center: A ball's centre.
        weights: A ball's weights, or the normal of a halfspace or a hyperplane.
        lower: A box's lower bounds.
        upper: A box's upper bounds, or a simplex's caps.
    """

    y: Array
    size: Array
    center: Array = None
    weights: Array = None
    lower: Array = None
    upper: Array = None


def is_supported(problem: Problem, has_weights: bool, is_double: bool) -> bool:
    """Return whether the solver meets the documented error bounds for `problem`."""
    p = problem.p
    if not problem.is_norm_ball or p == math.inf:
        return True
    if p in (0, 1):
        return not has_weights or (p == 1 and not is_double)
    return 1 / MAX_EXPONENT_RATIO <= p - 1 <= MAX_EXPONENT_RATIO


def has_saved_arrays(problem: Problem, operands: Operands) -> bool:
    """Return whether the outputs are (x, projection, residual), and not x alone.

    The projection is that of y - center onto the ball about 0, and the residual is what it removes.
    The derivative needs them wherever it cannot recover them accurately from y and x.
    """
    if problem.kind != "ball":
        return problem.kind == "group"
    if problem.is_prox or operands.center is not None or operands.weights is not None:
        return True
    return problem.p not in (0, 1, EUCLIDEAN_P, math.inf)
