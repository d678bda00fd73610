"""Other ways to project. Each baseline takes (y, p, radius) and returns a call that gives x.

Whatever a library needs built or converted is done beforehand, and is not timed. A baseline is
named after its package, since its `__name__` is imported and is printed in the tables.
"""

import math
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from scipy.optimize import brentq

from benchmarks.timing import Array

Call = Callable[[], Array]
Baseline = Callable[[Array, float, float], Call]
_EUCLIDEAN_P = 2


def spams(y: Array, p: float, radius: float) -> Call:
    """Prepare a call of SPAMS's projection onto the l_1 ball."""
    from spams import sparseProject

    column = np.asfortranarray(y[:, None])
    return lambda: sparseProject(column, thrs=radius, mode=1, pos=False, numThreads=1)


def copt(y: Array, p: float, radius: float) -> Call:
    """Prepare a call of copt's projection for `p` = 1, 2 or inf."""
    from copt import constraint

    ball = {1: constraint.L1Ball, 2: constraint.L2Ball, math.inf: constraint.LinfBall}[p](radius)
    return lambda: ball.prox(y, 1)


def sigpy(y: Array, p: float, radius: float) -> Call:
    """Prepare a call of SigPy's projection for `p` = 1, 2 or inf."""
    from sigpy import l1_proj, l2_proj, linf_proj

    projector = {1: l1_proj, 2: l2_proj, math.inf: linf_proj}[p]
    return lambda: projector(radius, y)


def pyproximal(y: Array, p: float, radius: float) -> Call:
    """Prepare a call of PyProximal's projection for `p` = 0, 2 or inf."""
    from pyproximal import projection

    if p == 0:
        ball = projection.L0BallProj(int(radius))
    elif p == _EUCLIDEAN_P:
        ball = projection.EuclideanBallProj(0, radius)
    else:
        ball = projection.BoxProj(-radius, radius)
    return lambda: ball(y)


def cvxpy(y: Array, p: float, radius: float) -> Call:
    """Prepare a call that builds the projection problem in CVXPY and solves it with Clarabel."""
    import cvxpy as cp

    def solve_problem() -> Array:
        """Build and solve the problem, and return x."""
        x = cp.Variable(len(y))
        problem = cp.Problem(cp.Minimize(cp.sum_squares(x - y)), [cp.pnorm(x, p) <= radius])
        problem.solve(solver=cp.CLARABEL)
        return np.asarray(x.value)

    return solve_problem


def nested_brentq(y: Array, p: float, radius: float) -> Call:
    """Prepare a call that runs one root-finder for λ, and inside it one for each entry."""

    def solve_entries(multiplier: float) -> Array:
        """Return |x| for λ = `multiplier`."""

        def solve_entry(magnitude: float) -> float:
            """Return the x with x + λ·x^(p-1) = `magnitude`."""
            return float(brentq(lambda x: x + multiplier * x ** (p - 1) - magnitude, 0, magnitude))

        return np.array([solve_entry(magnitude) for magnitude in np.abs(y).tolist()])

    def solve_problem() -> Array:
        """Find the λ that puts x on the sphere, and return x."""
        upper_bound = np.linalg.norm(y, p / (p - 1)) / radius ** (p - 1)
        multiplier = brentq(lambda m: np.linalg.norm(solve_entries(m), p) - radius, 0, upper_bound)
        return np.asarray(np.copysign(solve_entries(multiplier), y))

    return solve_problem


def filter_installed(*libraries: Baseline) -> list[Baseline]:
    """Return those of `libraries` whose package can be imported."""
    return [library for library in libraries if find_spec(library.__name__)]
