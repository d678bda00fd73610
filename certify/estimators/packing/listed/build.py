"""Packings of a convex set within balls, thinned greedily from a lattice.

A point x of the set in the ball is within the net's mesh of a site. Projecting that site onto
the set, and then onto the ball, cannot move it away from x. If thinning drops the result, a kept
point is within the separation of it. So the packing covers at mesh + separation.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from certify.arguments import Array
from certify.errors import InputError
from certify.estimators.packing.listed.plan import ROUNDING_FRACTION, ListedStepPlan, Net
from certify.estimators.packing.norms import compute_norms
from certify.sets import Set
lazy from certify.estimators.packing.listed.kernels import (
    collect_offsets,
    generate_sites,
    thin_offsets,
)

_SITES_PER_BATCH = 2**16


@dataclass(frozen=True)
class ConfiningBall:
    """A ball about a point of the set. Only their intersection is packed."""

    centre: Array
    radius: float


@dataclass(frozen=True)
class Packer:
    """Builds the packings of the step `plan`, as offsets from their centres in units of δ."""

    constraint_set: Set
    plan: ListedStepPlan
    confining_ball: ConfiningBall | None = None

    def is_interior(self, centres: Array) -> NDArray[np.bool_]:
        """Return for each of the `centres` whether the set contains the cube around its ball.

        The packing of such a ball is that of `build_interior_packing`.
        """
        corners, projections = self._project_cube_corners(centres)
        is_inside: NDArray[np.bool_] = (corners == projections).all(axis=(1, 2))
        if ball := self.confining_ball:
            is_inside &= compute_norms(centres - ball.centre) + self.plan.radius <= ball.radius
        return is_inside

    def iter_packings(self, centres: Array) -> Iterator[Array]:
        """Yield the packing around each of the `centres`, as a view of a larger array."""
        batch_size = max(1, _SITES_PER_BATCH // len(_enumerate_sites(self.plan.net)))
        for start in range(0, len(centres), batch_size):
            yield from self._build_packings(centres[start : start + batch_size])

    def _build_packings(self, centres: Array) -> list[Array]:
        """Return the packings around one batch of `centres`, by projecting and thinning the net."""
        net = self.plan.net
        delta = self.plan.covering_radius
        lattice = _enumerate_sites(net)
        ball = self.confining_ball or ConfiningBall(centres[0], math.inf)
        sites = np.empty((len(centres) * len(lattice), net.dimension))
        normals, limits = self._compute_supporting_planes(centres)
        ends = generate_sites(lattice, centres, delta, normals, limits, sites)
        projections = self.constraint_set.project(sites[: ends[-1]])
        # A site farther than the mesh from the set is the nearest site to none of its points.
        max_distance = delta * (net.mesh + ROUNDING_FRACTION)
        collect_offsets(
            sites, projections, ends, centres, delta, max_distance, ball.centre, ball.radius
        )
        if not np.diff(ends, prepend=0).all():
            raise InputError(f"region.project is not accurate to δ = {delta:.3g}")
        return _thin_into_packings(sites[: ends[-1]], ends, net)

    def _project_cube_corners(self, centres: Array) -> tuple[Array, Array]:
        """Return the corners of the cube around each centre's ball, and their projections.

        Both have the shape (centres, corners, dimension).
        """
        dimension = centres.shape[1]
        signs = np.array(list(itertools.product((-1.0, 1.0), repeat=dimension)))
        corners = centres[:, None] + self.plan.radius * signs
        projections = self.constraint_set.project(corners.reshape(-1, dimension))
        return corners, projections.reshape(corners.shape)

    def _compute_supporting_planes(self, centres: Array) -> tuple[Array, Array]:
        """Return `(normals, limits)` with ⟨offset, normal⟩ ≤ limit for every site near the set.

        There is one half-space for each cube corner of each of the `centres`, in units of δ. They
        exclude most sites outside the set, which then need no projection.
        """
        net = self.plan.net
        delta = self.plan.covering_radius
        corners, projections = self._project_cube_corners(centres)
        residuals = (corners - projections) / delta
        distances = compute_norms(residuals)[..., None]
        # A corner within δ of the set gives an inaccurate direction, and so no plane.
        normals = np.where(distances > 1, residuals / np.maximum(distances, 1), 0.0)
        supports = np.sum((projections - centres[:, None]) * normals, axis=-1) / delta
        return normals, supports + net.mesh + net.c * ROUNDING_FRACTION


@lru_cache(maxsize=4)
def build_interior_packing(net: Net) -> Array:
    """Return the packing of a ball that lies inside the set, as offsets in units of δ."""
    sites = _enumerate_sites(net).copy()
    (packing,) = _thin_into_packings(sites, np.array([len(sites)]), net)
    return packing.copy()


def enumerate_lattice_ball(dimension: int, squared_radius: int) -> NDArray[np.int64]:
    """Return the integer vectors with ‖x‖² ≤ `squared_radius`, in lexicographic order."""
    values = np.arange(-math.isqrt(squared_radius), math.isqrt(squared_radius) + 1)
    points = np.zeros((1, 0), np.int64)
    for _ in range(dimension):
        rows, columns = np.nonzero(np.sum(points**2, axis=1)[:, None] <= squared_radius - values**2)
        points = np.column_stack([points[rows], values[columns]])
    return points


@lru_cache(maxsize=4)
def _enumerate_sites(net: Net) -> Array:
    """Return the lattice points of `net` with norm at most c + mesh, one a row, in units of δ."""
    squared_radius = math.floor(((net.c + net.mesh) / net.spacing) ** 2)
    integer_sites = enumerate_lattice_ball(net.dimension, squared_radius)
    return net.spacing * integer_sites.astype(np.float64, order="C")


def _thin_into_packings(offsets: Array, ends: NDArray[np.int64], net: Net) -> list[Array]:
    """Return views of each ball's `offsets`, after thinning them in place as `net` specifies.

    `ends` holds the index after each ball's last offset, and is overwritten too.
    """
    cells_per_axis = 2 * math.ceil(net.c / net.separation) + 4
    # Sites come in lexicographic order, so a conflict is most likely in the nearest cells.
    shifts = sorted(itertools.product((0, -1, 1), repeat=net.dimension), key=np.count_nonzero)
    neighbour_shifts = np.array(shifts) @ cells_per_axis ** np.arange(net.dimension)[::-1]
    thin_offsets(offsets, ends, net.c, net.separation, neighbour_shifts, cells_per_axis)
    return [offsets[start:end] for start, end in itertools.pairwise([0, *ends.tolist()])]
