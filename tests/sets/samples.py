"""Sets shared by the tests."""

import numpy as np
from hypothesis import settings

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=40)


class Disc:
    """A user's own set: a disc away from the origin, with only the members of `ConvexSet`."""

    dimension = 2

    def __init__(self, center=(5.0, -3.0), radius=2.0):
        self.center = np.array(center)
        self.radius = radius
        self.diameter = 2 * radius

    def project(self, y):
        distances = np.linalg.norm(y - self.center, axis=1, keepdims=True)
        on_boundary = self.center + (y - self.center) * self.radius / np.maximum(
            distances, self.radius
        )
        return np.where(distances <= self.radius, y, on_boundary)


class Diagonal:
    """The segment from (0, 0) to (1, 1): a set with no interior."""

    dimension = 2
    diameter = 2**0.5

    def project(self, y):
        return np.repeat(np.clip(y.mean(axis=1, keepdims=True), 0, 1), 2, axis=1)


_WEIGHTS = "weights=[1,3,0.5,2,0.25]"
_CENTER = "center=[1,-2,0,0.5,3]"
NORM_BALL_NAMES = [
    *[f"ball:p={p},radius=1.1" for p in (1, 1.5, 2, 3, 40, "inf")],
    *[f"ball:p={p},radius=1.1,{_WEIGHTS}" for p in (1, 1.5, 2, "inf")],
    *[f"ball:p={p},radius=1.1,{_CENTER}" for p in (1, 3)],
    *[f"{kind}:p={p},radius=1.1" for kind in ("group", "schatten") for p in (1, 1.5, 3, "inf")],
]
ALL_SET_NAMES = [
    *NORM_BALL_NAMES,
    *[f"{kind}:p={p},radius=2" for kind in ("ball", "group", "schatten") for p in (0, 0.6)],
    *["sphere:p=1,radius=1.1", "sphere:p=2,radius=1.1"],
    *["simplex:total=1.1", "simplex:total=1.1,cap=0.4", "simplex:cap=[0.1,2,0,0.3,0.5]"],
    *[f"{kind}:normal=[1,-2,0,3,0.1],offset=0.3" for kind in ("halfspace", "hyperplane")],
    *["box:lower=-0.5,upper=[1,0,inf,2,0.1]", "orthant", "soc", "psd"],
    *["monotone", "monotone:lower=-0.3,upper=0.4"],
]


def get_input_shape(constraint_set):
    return {"group": (3, 2), "schatten": (3, 4), "psd": (3, 3)}.get(constraint_set.kind, (5,))


def make_inputs(constraint_set):
    """Return 7 inputs: two Gaussian, a small one, two with ties and zeros, a constant, and 0."""
    shape = get_input_shape(constraint_set)
    y = np.random.default_rng(1).standard_normal((7, *shape))
    y[2] *= 0.05
    y[3] = np.round(y[3])
    y[4] = 2 * np.eye(*shape) if len(shape) == 2 else [2, 0, -2, 2, 0]
    y[5] = 1
    y[6] = 0
    return y
