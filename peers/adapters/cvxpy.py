"""The projection as a problem for CVXPY and Clarabel."""

import cvxpy as cp

from peers.adapters import Value


def project_ball(y: Value, p: Value, radius: Value) -> Value:
    """Project `y` onto the l_p ball by solving the convex program."""
    x = cp.Variable(len(y))
    problem = cp.Problem(cp.Minimize(cp.sum_squares(x - y)), [cp.norm(x, p) <= radius])
    problem.solve(solver=cp.CLARABEL)
    if x.value is None:
        raise ArithmeticError(f"the solver's status is {problem.status}")
    return x.value
