"""POT's projections."""

from ot import utils

from peers.adapters import Value


def project_sparse_simplex(y: Value, total: Value) -> Value:
    """Project onto the simplex, by the sparse projection with every entry allowed."""
    return utils.projection_sparse_simplex(y, len(y), total)


def project_psd(y: Value) -> Value:
    """Project the symmetric part of `y` onto the positive semidefinite cone."""
    return utils.proj_SDP((y + y.T) / 2)
