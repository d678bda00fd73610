"""The compiled loops that build and search listed packings.

An offset is a point relative to its ball's centre, in units of δ. The points of several balls are
concatenated in one array, and `ends[ball]` is the index after the last point of that ball.
"""

import math

import numpy as np
from numpy.typing import NDArray

from certify.arguments import Array
from certify.simd.compiling import kernel

type Indices = NDArray[np.int64]


@kernel
def generate_sites(
    offsets: Array, centres: Array, delta: float, normals: Array, limits: Array, sites: Array
) -> Indices:
    """Write centre + `delta`·offset to `sites`, for the offsets inside each centre's half-spaces.

    The half-spaces are ⟨offset, normals[ball, plane]⟩ ≤ limits[ball, plane].

    Returns:
        For each centre, the index after its last site.
    """
    dimension = offsets.shape[1]
    ends = np.empty(len(centres), np.int64)
    site_count = 0
    for ball in range(len(centres)):
        for site in range(len(offsets)):
            is_inside = True
            for plane in range(limits.shape[1]):
                inner_product = 0.0
                for i in range(dimension):
                    inner_product += offsets[site, i] * normals[ball, plane, i]
                if inner_product > limits[ball, plane]:
                    is_inside = False
                    break
            if is_inside:
                for i in range(dimension):
                    sites[site_count, i] = centres[ball, i] + delta * offsets[site, i]
                site_count += 1
        ends[ball] = site_count
    return ends


@kernel
def collect_offsets(
    sites: Array,
    projections: Array,
    ends: Indices,
    centres: Array,
    delta: float,
    max_distance: float,
    confining_centre: Array,
    confining_radius: float,
) -> None:
    """Project the sites' `projections` onto the confining ball, and store them as offsets.

    A site farther than `max_distance` from its projection or from the confining ball is dropped.
    The offsets from `centres`, in units of `delta`, overwrite `sites`, and `ends` is updated.
    """
    dimension = sites.shape[1]
    start = 0
    kept_count = 0
    for ball in range(len(ends)):
        for site in range(start, ends[ball]):
            squared_residual = 0.0
            site_squared_radius = 0.0
            point_squared_radius = 0.0
            for i in range(dimension):
                squared_residual += (projections[site, i] - sites[site, i]) ** 2
                site_squared_radius += (sites[site, i] - confining_centre[i]) ** 2
                point_squared_radius += (projections[site, i] - confining_centre[i]) ** 2
            if (
                squared_residual > max_distance**2
                or site_squared_radius > (confining_radius + max_distance) ** 2
            ):
                continue
            shrinkage = 0.0
            if point_squared_radius > confining_radius**2:
                shrinkage = 1 - confining_radius / math.sqrt(point_squared_radius)
            for i in range(dimension):
                coordinate = projections[site, i]
                coordinate -= shrinkage * (coordinate - confining_centre[i])
                sites[kept_count, i] = (coordinate - centres[ball, i]) / delta
            kept_count += 1
        start = ends[ball]
        ends[ball] = kept_count


@kernel
def thin_offsets(
    offsets: Array,
    ends: Indices,
    radius: float,
    separation: float,
    neighbour_shifts: Indices,
    cells_per_axis: int,
) -> None:
    """Project each ball's `offsets` onto its `radius`, and greedily keep them `separation` apart.

    The kept offsets overwrite `offsets`, and `ends` is updated. They are indexed by a grid with
    `cells_per_axis` cells on each axis, in which `neighbour_shifts` lead to the adjacent cells.
    """
    dimension = offsets.shape[1]
    # A linked list of the kept points of each cell, newest first. Points are numbered from 1.
    list_heads = np.zeros(cells_per_axis**dimension, np.int32)
    next_in_list = np.empty(len(offsets) + 1, np.int32)
    start = 0
    kept_count = 0
    for ball in range(len(ends)):
        earlier_count = kept_count  # Points up to this number belong to other balls.
        for candidate in range(start, ends[ball]):
            squared_norm = 0.0
            for i in range(dimension):
                squared_norm += offsets[candidate, i] ** 2
            scale = radius / math.sqrt(squared_norm) if squared_norm > radius * radius else 1.0
            cell = 0
            for i in range(dimension):
                offsets[kept_count, i] = scale * offsets[candidate, i]
                cell_on_axis = int(offsets[kept_count, i] / separation + cells_per_axis / 2)
                cell = cell * cells_per_axis + cell_on_axis
            is_separated = True
            for shift in neighbour_shifts:
                neighbour = list_heads[cell + shift]
                while is_separated and neighbour > earlier_count:
                    squared_distance = 0.0
                    for i in range(dimension):
                        difference = offsets[neighbour - 1, i] - offsets[kept_count, i]
                        squared_distance += difference**2
                    is_separated = squared_distance >= separation * separation
                    neighbour = next_in_list[neighbour]
                if not is_separated:
                    break
            if is_separated:
                kept_count += 1
                next_in_list[kept_count] = list_heads[cell]
                list_heads[cell] = kept_count
        start = ends[ball]
        ends[ball] = kept_count


@kernel
def find_nearest_points(packing: Array, targets: Array, rows: Indices, nearest: Array) -> None:
    """Set `nearest[row]` to the point of `packing` nearest to `targets[row]`, for each of `rows`.

    A tie goes to the lexicographically first point. Packings are nearly sorted by their first
    coordinate, so the search starts at the target's, and ends in each direction once that
    coordinate alone excludes all remaining points.
    """
    size, dimension = packing.shape
    prefix_maxima = np.empty(size)
    suffix_minima = np.empty(size)
    maximum = -math.inf
    minimum = math.inf
    for index in range(size):
        prefix_maxima[index] = maximum = max(maximum, packing[index, 0])
        suffix_minima[size - 1 - index] = minimum = min(minimum, packing[size - 1 - index, 0])
    for row in rows:
        start = 0
        stop = size - 1
        while start < stop:
            middle = (start + stop) // 2
            if prefix_maxima[middle] < targets[row, 0]:
                start = middle + 1
            else:
                stop = middle
        squared_norm = 0.0
        for i in range(dimension):
            squared_norm += targets[row, i] ** 2
        best_index = start
        best_score = math.inf
        search_radius = math.inf
        for direction in (1, -1):
            index = start if direction == 1 else start - 1
            while 0 <= index < size:
                bound = suffix_minima[index] if direction == 1 else prefix_maxima[index]
                if direction * (bound - targets[row, 0]) > search_radius:
                    break
                # The squared distance minus ‖target‖², which would absorb it for a far target.
                score = 0.0
                for i in range(dimension):
                    score += packing[index, i] * (packing[index, i] - 2 * targets[row, i])
                is_better = score < best_score
                if score == best_score:
                    for i in range(dimension - 1, -1, -1):
                        if packing[index, i] != packing[best_index, i]:
                            is_better = packing[index, i] < packing[best_index, i]
                if is_better:
                    best_index = index
                    best_score = score
                    rounding_margin = 1e-12 * (1 + squared_norm)
                    search_radius = math.sqrt(abs(score + squared_norm) + rounding_margin)
                index += direction
        for i in range(dimension):
            nearest[row, i] = packing[best_index, i]
