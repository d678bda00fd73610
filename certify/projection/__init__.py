"""Euclidean projection onto l_p balls in floating point, for every p in [0, inf]."""

from certify.projection.interface import project, prox, solve
from certify.projection.operators.solution import Solution

__all__ = ["Solution", "project", "prox", "solve"]
