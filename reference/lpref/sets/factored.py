"""The proof that all matrix sets share: solve the problem exactly for a matrix near y.

A matrix set acts on magnitudes (row norms, singular values or eigenvalues), which are irrational.
Rounding them gives the exact magnitudes of a neighbour y′, whose distance is bounded afterwards.
Projection onto a convex set and a prox are non-expansive, so that distance bounds the change in
the answer. Where the set is not convex the answer can jump, and it is reported as backward error.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from lpref.interval import Interval
from lpref.sets.base import MATRIX_NDIM, Enclosure
from lpref.sets.norm_ball import NormBall
from lpref.sets.traits import FloatArray, Input, SampleRequest

type Matrix = list[list[Fraction]]

SAMPLE_ROW_COUNT = 3
ONE_BY_ONE_INPUT = Input("one-dimension", [[-3]])
SHAPE_INPUTS = (
    Input("shape", [[3, -4, 1]]),
    Input("shape", [[2], [-1.5], [0.5]]),
    Input("shape", [[1, -2, 0.5, 1], [0.25, 1, 2, -1]], {"radius": 2}),
    Input("shape", [[1, -2], [0.5, 1], [0.25, 1], [2, -1]], {"radius": 2}),
    ONE_BY_ONE_INPUT,
)


def sample_rows(request: SampleRequest, column_count: int) -> list[list[float]]:
    """Sample a standard normal matrix of SAMPLE_ROW_COUNT rows and `column_count` columns."""
    request.source.sample_gaussian(request.d)  # Discarded, but the stored vectors depend on it.
    return [request.source.sample_gaussian(column_count) for _ in range(SAMPLE_ROW_COUNT)]


def sample_matrix(request: SampleRequest) -> FloatArray:
    """Sample a standard normal matrix: square if `request.d` is odd, and tall if it is even."""
    return sample_rows(request, 2 + request.d % 2)


class Factors(NamedTuple):
    """An exact factorisation of a matrix y′ near y.

    Attributes:
        magnitudes: The row norms, singular values or eigenvalues of y′.
        distance: A bound on ‖y - y′‖_F.
        compose: Encloses the flattened matrix with the directions of y′ and other magnitudes.
    """

    magnitudes: list[Fraction]
    distance: Interval
    compose: Callable[[list[Interval]], list[Interval]]

    def compose_solution(self, solution: Enclosure | None, is_convex: bool) -> Enclosure | None:
        """Convert the `solution` for the magnitudes into an enclosure of the solution for y."""
        if solution is None:
            return None
        points = [self.compose(magnitudes) for magnitudes in solution.points]
        if not is_convex:
            return solution._replace(points=points, backward_error=self.distance)
        return solution._replace(points=[[x.widen(self.distance.high) for x in points[0]]])


class MatrixBall(NormBall):
    """A ball in the l_p norm of a matrix's magnitudes."""

    ndim = MATRIX_NDIM

    def factor_matrix(self, y: Matrix, bits: int) -> Factors:
        """Split `y` into magnitudes and directions, at precision `bits`."""
        raise NotImplementedError

    def enclose(self, y: Matrix, bits: int) -> Enclosure | None:
        if not self.radius:
            return Enclosure.from_exact((0.0 for row in y for _ in row), bits)
        factors = self.factor_matrix(y, bits)
        solution = self._project_magnitudes(factors.magnitudes, bits)
        return factors.compose_solution(solution, is_convex=self.p >= 1)

    def enclose_prox(self, y: Matrix, step: Fraction, bits: int) -> Enclosure | None:
        factors = self.factor_matrix(y, bits)
        solution = self._prox_magnitudes(factors.magnitudes, step, bits)
        return factors.compose_solution(solution, is_convex=True)
