"""spgl1's projections."""

from spgl1.spgl1 import _norm_l12_project

from peers.adapters import Value


def project_group_ball(y: Value, radius: Value) -> Value:
    return _norm_l12_project(y.shape[1], y.ravel(), 1.0, radius).reshape(y.shape)
