"""Neykov's closed-form minimax rates for boxes, ellipsoids and quadratically convex sets."""

import numpy as np

from certify.arguments import validate_real
from certify.errors import InputError
from certify.risk.model import EUCLIDEAN_P
from certify.sets import Body


def box_index(box: Body, sigma: float) -> int:
    """Return the last k at which all but the k longest sides have squares summing to ≥ (k + 1)σ².

    Args:
        box: A box about 0.
        sigma: The noise level.

    Returns:
        k, which is -1 if the diameter is below `sigma`.

    Raises:
        InputError: `sigma` is out of range.

    >>> from certify.sets import Box
    >>> box_index(Box([3, 0.1]), sigma=1.0)
    0
    """
    thresholds = np.sqrt(np.arange(1, box.dimension + 2)) * validate_real("sigma", sigma)
    return int(np.sum(2 * box.tail_radii >= thresholds)) - 1


def width_index(body: Body, sigma: float) -> int:
    """Return the first k with d_k² ≤ (k + 1)σ², where d_k is the width left by the k longest axes.

    Args:
        body: A box or a weighted ball about 0.
        sigma: The noise level.

    Returns:
        k, from 0 to the dimension.

    Raises:
        InputError: `sigma` is out of range.

    >>> from certify.sets import Ellipsoid
    >>> width_index(Ellipsoid([3, 0.1]), sigma=1.0)
    1
    """
    thresholds = np.sqrt(np.arange(1, body.dimension + 2)) * validate_real("sigma", sigma)
    return int(np.sum(body.tail_radii > thresholds))


def closed_form_rate(body: Body, sigma: float) -> float:
    """Return the rate of Section 3.1 for a box, 3.2 for an ellipsoid, or 3.3 for another p > 2.

    Args:
        body: A box or a weighted ball about 0 with p ≥ 2.
        sigma: The noise level.

    Returns:
        The minimax risk up to a constant factor.

    Raises:
        InputError: `body` is another kind of set, or `sigma` is out of range.

    >>> from certify.sets import Ellipsoid
    >>> closed_form_rate(Ellipsoid([3, 0.1]), sigma=1.0)
    2.0
    """
    if not (getattr(body, "body", None) and body.p >= EUCLIDEAN_P):
        raise InputError(f"body must be a quadratically convex weighted ball (p ≥ 2), got {body!r}")
    if body.p == np.inf:
        k = box_index(body, sigma)
        return min((k + 2) * sigma**2, body.diameter**2)
    k = width_index(body, sigma)
    size = body.diameter if body.p == EUCLIDEAN_P else body.radius_bound
    return min((k + 1) * sigma**2, size**2) if k else size**2
