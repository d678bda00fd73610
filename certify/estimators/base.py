"""The record that describes an estimator to the risk engine."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from certify.arguments import Array


@dataclass(frozen=True)
class Estimator:
    """A function from observations to estimates of their mean, with its proved properties.

    Confidence limits rely on `nonexpansive` and `reach`, so set them only from a proof.

    Attributes:
        name: The label of the estimator in results and error messages.
        apply: Maps an array with one observation a row to an array with one estimate a row.
        nonexpansive: Whether the estimator is 1-Lipschitz in the Euclidean norm.
        reach: An upper bound on ‖estimate‖₂ over all observations.

    >>> import numpy as np
    >>> halve = Estimator("halve", lambda y: y / 2, nonexpansive=True)
    >>> halve.apply(np.array([[1.0, -3.0]])).tolist()
    [[0.5, -1.5]]
    """

    name: str
    apply: Callable[[Array], Array]
    nonexpansive: bool = False
    reach: float = math.inf
