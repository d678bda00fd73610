"""PyProximal's projections, and the proximal operators that have code of their own."""

import math

import numpy as np
import pylops
import pyproximal
from pyproximal import projection

from peers.adapters import Value, require_positive


def project_l0_ball(y: Value, radius: Value) -> Value:
    return projection.L0BallProj(radius)(y)


def project_l1_ball(y: Value, radius: Value) -> Value:
    return projection.L1BallProj(len(y), radius)(y)


def project_l1_ball_scaled(y: Value, radius: Value) -> Value:
    """Project onto the l_1 ball, with the bisection's tolerance relative to ‖y‖∞."""
    xtol = max(1e-15 * float(np.abs(y).max()), math.ulp(0))
    return projection.L1BallProj(len(y), radius, maxiter=1200, xtol=xtol)(y)


def project_l2_ball(y: Value, radius: Value, center: Value) -> Value:
    return projection.EuclideanBallProj(center, radius)(y)


def project_box(y: Value, lower: Value, upper: Value) -> Value:
    return projection.BoxProj(lower, upper)(y)


def project_halfspace(y: Value, normal: Value, offset: Value) -> Value:
    return projection.HalfSpaceProj(normal, offset)(y)


def project_hyperplane(y: Value, normal: Value, offset: Value) -> Value:
    return projection.AffineSetProj(pylops.MatrixMult(normal[None]), np.array([offset]), 10)(y)


def project_simplex(y: Value, total: Value) -> Value:
    return projection.SimplexProj(len(y), total)(y)


def project_capped_simplex(y: Value, total: Value, cap: Value) -> Value:
    return projection.HyperPlaneBoxProj(np.ones(len(y)), total, 0, cap)(y)


def project_simplex_numba(y: Value, total: Value) -> Value:
    """Project onto the simplex with the library's numba engine."""
    return pyproximal.Simplex(len(y), total, engine="numba").prox(y, 1.0)


def project_nuclear_ball(y: Value, radius: Value) -> Value:
    return projection.NuclearBallProj(min(y.shape), radius)(y)


def prox_l1(y: Value, step: Value) -> Value:
    return pyproximal.L1().prox(y, require_positive(step))


def prox_l1_conjugate(y: Value, radius: Value) -> Value:
    """Project onto the l_inf ball, as the prox of the l_1 norm's conjugate."""
    return pyproximal.L1(radius).proxdual(y, 1.0)


def prox_l2(y: Value, step: Value) -> Value:
    return pyproximal.Euclidean().prox(y, require_positive(step))


def prox_l2_conjugate(y: Value, radius: Value) -> Value:
    """Project onto the l_2 ball, as the prox of the l_2 norm's conjugate."""
    return pyproximal.Euclidean(radius).proxdual(y, 1.0)


def prox_group(y: Value, step: Value) -> Value:
    return pyproximal.L21(y.shape[1]).prox(y.T.ravel(), require_positive(step)).reshape(y.T.shape).T


def prox_group_conjugate(y: Value, radius: Value) -> Value:
    """Clip each row's l_2 norm to `radius`, as the prox of the group norm's conjugate."""
    return pyproximal.L21(y.shape[1], radius).proxdual(y.T.ravel(), 1.0).reshape(y.T.shape).T


def prox_nuclear(y: Value, step: Value) -> Value:
    return pyproximal.Nuclear(y.shape).prox(y.ravel(), require_positive(step)).reshape(y.shape)
