"""Euclidean norms of batches of vectors."""

import numpy as np

from certify.arguments import Array


def compute_norms(vectors: Array) -> Array:
    """Return the Euclidean norms along the last axis of `vectors`, computed in one pass."""
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))
