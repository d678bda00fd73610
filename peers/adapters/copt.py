"""copt's constraints and penalties."""

import numpy as np
from copt import constraint, penalty

from peers.adapters import Value, require_positive


def project_l1_ball(y: Value, radius: Value) -> Value:
    return constraint.L1Ball(require_positive(radius)).prox(y)


def project_l2_ball(y: Value, radius: Value) -> Value:
    return constraint.L2Ball(radius).prox(y)


def project_linf_ball(y: Value, radius: Value) -> Value:
    return constraint.LinfBall(radius).prox(y)


def project_simplex(y: Value, total: Value) -> Value:
    return constraint.SimplexConstraint(require_positive(total)).prox(y, 1.0)


def project_nuclear_ball(y: Value, radius: Value) -> Value:
    return (
        constraint.TraceBall(require_positive(radius), y.shape)
        .prox(y.ravel(), 1.0)
        .reshape(y.shape)
    )


def prox_l1(y: Value, step: Value) -> Value:
    return penalty.L1Norm(1.0).prox(y, step)


def prox_group(y: Value, step: Value) -> Value:
    groups = np.arange(y.size).reshape(y.shape)
    return penalty.GroupL1(1.0, groups).prox(y.ravel(), step).reshape(y.shape)


def prox_nuclear(y: Value, step: Value) -> Value:
    return penalty.TraceNorm(1.0, y.shape).prox(y.ravel(), step).reshape(y.shape)
