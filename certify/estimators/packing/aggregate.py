"""The second stage of Algorithm 2: Algorithm 1's walk, over a finite list of candidates."""

import numpy as np
from numpy.typing import NDArray

from certify.arguments import Array
from certify.simd.compiling import kernel


@kernel
def select_candidates(
    candidates: Array, counts: NDArray[np.int64], y: Array, c: float
) -> NDArray[np.int64]:
    """Select one candidate for each row of `y`, by the walk of Neykov's Algorithm 2.

    The first ball is centred at candidate 0, and its radius is the diameter of the candidates. Each
    step packs the candidates in the ball greedily, in index order, moves to the packing point
    nearest to y (the lowest index in a tie), and halves the radius. The walk terminates once the
    ball contains no point but its centre.

    Args:
        candidates: Points of shape (rows, candidates, dimension).
        counts: For each row, how many of its leading candidates are valid.
        y: The observations, one a row.
        c: The ratio of a ball's radius to the separation of its packing.

    Returns:
        For each row, the index of the candidate at which the walk terminates.
    """
    row_count, max_count, dimension = candidates.shape
    selected = np.zeros(row_count, np.int64)
    squared_distances = np.empty((max_count, max_count))
    squared_residuals = np.empty(max_count)
    packing = np.empty(max_count, np.int64)
    for row in range(row_count):
        squared_radius = 0.0
        for j in range(counts[row]):
            squared_residuals[j] = 0.0
            for i in range(dimension):
                squared_residuals[j] += (candidates[row, j, i] - y[row, i]) ** 2
            for k in range(counts[row]):
                squared_distances[j, k] = 0.0
                for i in range(dimension):
                    squared_distances[j, k] += (candidates[row, j, i] - candidates[row, k, i]) ** 2
                squared_radius = max(squared_radius, squared_distances[j, k])
        current = 0
        has_converged = False
        while not has_converged:
            squared_separation = squared_radius / (c * c)
            packing_size = 0
            nearest = -1
            has_converged = True
            for j in range(counts[row]):
                if squared_distances[current, j] > squared_radius:
                    continue
                has_converged = has_converged and squared_distances[current, j] == 0
                is_separated = True
                for k in range(packing_size):
                    is_separated = (
                        is_separated and squared_distances[j, packing[k]] > squared_separation
                    )
                if is_separated:
                    packing[packing_size] = j
                    packing_size += 1
                    if nearest < 0 or squared_residuals[j] < squared_residuals[nearest]:
                        nearest = j
            current = nearest
            squared_radius /= 4
        selected[row] = current
    return selected
