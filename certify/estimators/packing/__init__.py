"""Neykov's minimax estimators, which choose among packings of a convex set.

Terms used throughout this package:

- A walk is one run of Algorithm 1: a sequence of points, each chosen from a packing of the set
  within a ball about the previous point.
- r is the radius of that ball, and δ = r/c is the packing's covering radius.
- A site is a point of a lattice, and the mesh is the largest distance from any point to its
  nearest site.
- ρ bounds the distance by which a lattice step's rounding moves a point.
"""

from certify.estimators.packing.estimators import (
    PackingEstimator,
    algorithm_1,
    algorithm_2,
    packing_estimator,
    packing_without_sigma,
    set_mle,
)
from certify.estimators.packing.tree import PackingTree
from certify.estimators.packing.unbounded import SplitSample

__all__ = [
    "PackingEstimator",
    "PackingTree",
    "SplitSample",
    "algorithm_1",
    "algorithm_2",
    "packing_estimator",
    "packing_without_sigma",
    "set_mle",
]
