"""A long chord of any convex set, found with its projection alone."""

import numpy as np

from certify.arguments import Array
from certify.sets import Set
from certify.sets.probing import build_sample_points


def find_long_chord(constraint_set: Set, distance: float) -> tuple[Array, Array]:
    """Project opposite points `distance` from the anchor, and return the pair farthest apart."""
    points = constraint_set.project(build_sample_points(constraint_set, distance))
    starts, ends = np.split(points, 2)
    longest = np.linalg.norm(ends - starts, axis=1).argmax()
    return starts[longest], ends[longest]
