"""Coordinatewise estimators: thresholding and linear shrinkage."""

import numpy as np

from certify.estimators.base import Estimator


def soft_thresholding(threshold: float) -> Estimator:
    """Create the estimator sign(y)·(|y| - threshold)₊.

    Args:
        threshold: The amount by which each entry is shrunk towards 0.

    Returns:
        The estimator, which is non-expansive.

    >>> soft_thresholding(1.0).apply(np.array([[3.0, -0.5]])).tolist()
    [[2.0, 0.0]]
    """
    return Estimator("soft", lambda y: y - np.clip(y, -threshold, threshold), nonexpansive=True)


def hard_thresholding(threshold: float) -> Estimator:
    """Create the estimator that is y where |y| > threshold, and 0 elsewhere.

    Args:
        threshold: The largest magnitude that is set to 0.

    Returns:
        The estimator. It is discontinuous, so it is not non-expansive.

    >>> hard_thresholding(1.0).apply(np.array([[3.0, -0.5]])).tolist()
    [[3.0, 0.0]]
    """
    return Estimator("hard", lambda y: np.where(np.abs(y) > threshold, y, 0.0))


def linear(factor: float) -> Estimator:
    """Create the estimator factor·y.

    Args:
        factor: The multiplier of every entry.

    Returns:
        The estimator, which is non-expansive if |factor| ≤ 1.

    >>> linear(0.5).apply(np.array([[3.0, -0.5]])).tolist()
    [[1.5, -0.25]]
    """
    return Estimator("linear", lambda y: factor * y, nonexpansive=abs(factor) <= 1)
