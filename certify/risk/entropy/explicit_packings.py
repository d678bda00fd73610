"""Local packings that are constructed point by point, and then verified."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
lazy from scipy.spatial import KDTree

from certify.arguments import Array
from certify.estimators.packing.listed.build import Packer, enumerate_lattice_ball
from certify.estimators.packing.listed.plan import ROUNDING_FRACTION, ListedStepPlan, Net
from certify.estimators.packing.scales import MIN_RELATIVE_COVERING_RADIUS
from certify.risk.interval import enclose, enclose_fraction
from certify.sets import Set

MAX_SITES = 100_000
_FIXED_POINT_ONE = 2**40
_RELATIVE_TOLERANCE = 1e-9
_MAX_LATTICE_C = 1000  # Above this c, no lattice is enumerated.


def build_lattice_packing(
    p: float, semi_axes: list[float], epsilon: float, c: float
) -> NDArray[np.int64]:
    """Return points of ‖x / semi_axes‖_p ≤ 1 within `epsilon` of 0, as integer multiples of ε/(2c).

    They lie on a cubic lattice of spacing ε/c, through 0 or with 0 at the center of a cell. Each
    coordinate's term of the gauge is rounded up to a fixed-point number, so membership is proved.
    """
    unit = Fraction(epsilon) / (2 * Fraction(c))
    packings = []
    for sites in _enumerate_doubled_sites(len(semi_axes), c):
        gauge_powers = np.zeros(len(sites), np.int64)
        for column, axis in zip(np.abs(sites.T), semi_axes, strict=True):
            powers = [
                _round_up_power(j * unit / Fraction(axis), p) for j in range(math.floor(2 * c) + 1)
            ]
            gauge_powers += np.array(powers)[column]
        packings.append(sites[gauge_powers <= _FIXED_POINT_ONE])
    return max(packings, key=len)


def get_max_lattice_dimension(c: float) -> int:
    """Return the greatest dimension in which the lattice for `c` is small enough to enumerate."""
    if not c <= _MAX_LATTICE_C:
        return 0
    return sum((2 * c + 1) ** axes <= MAX_SITES for axes in range(1, 5))


def build_greedy_packing(constraint_set: Set, center: Array, epsilon: float, c: float) -> Array:
    """Return points of `constraint_set` that are ε/c apart and within `epsilon` of `center`.

    The result is empty if the packing is too large or too fine to verify in float64.

    Raises:
        ArithmeticError: The points fail verification, so the set's projection is wrong.
    """
    separation = 0.75
    net = Net(
        constraint_set.dimension,
        c * separation / (1 + 2 * _RELATIVE_TOLERANCE),
        separation,
        0.25 - ROUNDING_FRACTION,
    )
    is_too_fine = epsilon / c < MIN_RELATIVE_COVERING_RADIUS * np.abs(center).max()
    if is_too_fine or net.log10_size > math.log10(MAX_SITES):
        return np.empty((0, constraint_set.dimension))
    step = ListedStepPlan(1, epsilon, net)
    points = center + step.covering_radius * next(
        Packer(constraint_set, step).iter_packings(center[None])
    )
    if not is_local_packing(constraint_set, points, center, epsilon, c):
        raise ArithmeticError(
            f"the packing failed verification at epsilon={epsilon}, c={c}: "
            "check the set's projection"
        )
    return points


def is_local_packing(
    constraint_set: Set, points: Array, center: Array, epsilon: float, c: float
) -> bool:
    """Return whether `points` are in the set, within `epsilon` of `center`, and ε/c apart.

    `center` must be in the set too. Each condition holds to nine digits of ε, or to the rounding
    error of the coordinates if that is larger.
    """
    tolerance = _RELATIVE_TOLERANCE * epsilon / c + 1e-13 * np.abs(points).max()
    members = np.vstack([points, center])
    return bool(
        np.abs(constraint_set.project(members) - members).max() <= tolerance
        and np.linalg.norm(points - center, axis=1).max() <= epsilon + tolerance
        and _compute_min_distance(points) >= epsilon / c - tolerance
    )


def _compute_min_distance(points: Array) -> float:
    """Return the least distance between two rows of `points`, or inf for a single row."""
    distances, _ = KDTree(points).query(points, k=2)
    # Column 0 is each point's distance to itself.
    return float(distances[:, 1].min())


@lru_cache(maxsize=16)
def _enumerate_doubled_sites(dimension: int, c: float) -> tuple[NDArray[np.int64], ...]:
    """Return twice the points within `c` of 0 of the integer and of the half-integer lattice."""
    squared_radius = math.floor(4 * Fraction(c) ** 2)
    odd = 2 * enumerate_lattice_ball(dimension, math.ceil(c + dimension) ** 2) + 1
    even = 2 * enumerate_lattice_ball(dimension, squared_radius // 4)
    return even, odd[np.sum(odd**2, axis=1) <= squared_radius]


def _round_up_power(ratio: Fraction, p: float) -> int:
    """Return an upper bound on `ratio`^p in fixed point, or just over 1 if `ratio` exceeds 1."""
    if ratio > 1:
        return _FIXED_POINT_ONE + 1
    if p == math.inf or ratio == 0:
        return 0
    power = enclose_fraction(ratio) ** p
    return min(_FIXED_POINT_ONE, math.ceil(enclose(power * _FIXED_POINT_ONE).high))
