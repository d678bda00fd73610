"""Sets as immutable values, each with its name, its Euclidean projection and its geometry."""

from certify.sets.ball import Ellipsoid, LpBall, WeightedLpBall
from certify.sets.base import Set
from certify.sets.body import Body
from certify.sets.box import Box, Orthant
from certify.sets.group import GroupBall
from certify.sets.halfspace import Halfspace, Hyperplane
from certify.sets.monotone import MonotoneCone
from certify.sets.names import from_json, parse_set
from certify.sets.protocol import ConvexSet
from certify.sets.simplex import Simplex
from certify.sets.soc import SecondOrderCone
from certify.sets.spectral import PositiveSemidefinite, SchattenBall
from certify.sets.sphere import Sphere

__all__ = [
    "Body",
    "Box",
    "ConvexSet",
    "Ellipsoid",
    "GroupBall",
    "Halfspace",
    "Hyperplane",
    "LpBall",
    "MonotoneCone",
    "Orthant",
    "PositiveSemidefinite",
    "SchattenBall",
    "SecondOrderCone",
    "Set",
    "Simplex",
    "Sphere",
    "WeightedLpBall",
    "from_json",
    "parse_set",
]
