"""The maximum likelihood estimator over an l_p ball."""

import math
from functools import partial

import numpy as np

from certify.arguments import Array
from certify.estimators.base import Estimator

# Lazy, so that a risk computed without sampling never loads numba.
lazy from certify.projection import project


def mle(p: float, d: int, radius: float = 1.0) -> Estimator:
    """Create the maximum likelihood estimator: the projection onto an l_p ball.

    Args:
        p: The exponent of the ball, from 0 to infinity.
        d: The dimension.
        radius: The radius of the ball; at p = 0, the number of non-zeros allowed.

    Returns:
        The estimator, which is non-expansive for p ≥ 1.

    >>> mle(p=1, d=2).apply(np.array([[2.0, -1.5]])).tolist()
    [[0.75, -0.25]]
    """
    return Estimator(
        "mle",
        partial(_project_onto_ball, p, radius),
        nonexpansive=p >= 1,
        reach=radius * d ** max(0.0, 0.5 - 1 / p) if p > 0 else math.inf,
    )


def _project_onto_ball(p: float, radius: float, y: Array) -> Array:
    """Project each vector along the last axis of `y` onto the l_p ball of this `radius`."""
    # Not a closure: cloudpickle copies a closure's globals, and cannot copy a lazy import.
    is_interval = p > 0 and np.shape(y)[-1:] == (1,)  # Clipping is then the fastest.
    x: Array = project(y, math.inf if is_interval else p, radius)
    return x
