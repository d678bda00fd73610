"""Schatten balls and the positive semidefinite cone, from a decomposition that is verified.

Take any U, s and V, with ‖UᵀU - I‖ ≤ α and ‖VᵀV - I‖ ≤ β. Their polar factors U′ and V′ have
orthonormal columns and lie within α and β of them, since |σ - 1| ≤ |σ² - 1|. So for any t,

    ‖U·diag(t)·Vᵀ - U′·diag(t)·V′ᵀ‖_F ≤ (α + β + αβ)·‖t‖₂.

With t = s this bounds the distance from y to y′ = U′·diag(s)·V′ᵀ, whose decomposition is exact.
With t the projection of s, it encloses the projection of y′. All products are of integers.
"""

from fractions import Fraction
from operator import mul

from lpref import jacobi
from lpref.interval import Interval, to_fraction
from lpref.jacobi import Columns
from lpref.problem import estimate_log2
from lpref.sets.base import MATRIX_NDIM, Enclosure, Set
from lpref.sets.factored import (
    ONE_BY_ONE_INPUT,
    SAMPLE_ROW_COUNT,
    SHAPE_INPUTS,
    Factors,
    Matrix,
    MatrixBall,
    sample_matrix,
    sample_rows,
)
from lpref.sets.norm_ball import GOLDEN_P, GOLDEN_PROX_P
from lpref.sets.traits import FloatArray, Input, SampleRequest, ToleranceTraits, VectorSpec

_SQUARE_INPUTS = (
    Input("textbook", [[2, 1], [1, 2]]),
    Input("signs", [[1, 2], [2, -2]]),
    Input("signs", [[-2, 1], [1, -3]]),
    Input("asymmetric", [[1, 3], [-1, 0.5]]),
    Input("asymmetric", [[0, 2], [0, 0]]),
    Input("repeated", [[2, 0], [0, 2]]),
    Input("repeated", [[1, 1], [1, -1]]),
    Input("repeated", [[1, -2, -2], [-2, 1, -2], [-2, -2, 1]], {"radius": 2}),
    Input("repeated", [[1, 1], [1, -1.000001]]),
    Input("rank", [[1, 2, -1], [2, 4, -2], [-1, -2, 1]]),
    Input("rank", [[1, 2, 3], [4, 5, 6], [7, 8, 9]], {"radius": 2}),
    Input("rank", [[0.25, 0.25], [0.25, 0.25 + 2.0**-28]], {"radius": 2}),
    Input("rank", [[1, 1], [1, 1 - 2.0**-22]]),
)


def _sample_symmetric_matrix(request: SampleRequest) -> FloatArray:
    """Sample a square standard normal matrix, and mirror its upper triangle."""
    rows = sample_rows(request, SAMPLE_ROW_COUNT)
    indices = range(SAMPLE_ROW_COUNT)
    return [[rows[min(i, j)][max(i, j)] for j in indices] for i in indices]


class Schatten(MatrixBall):
    """The l_p norm of the singular values is at most the radius; at p = 0, the rank is."""

    kind = "schatten"
    vector_spec = VectorSpec(
        hard_inputs=(*_SQUARE_INPUTS, *SHAPE_INPUTS),
        p_values=GOLDEN_P,
        prox_p_values=GOLDEN_PROX_P,
        sample_y=sample_matrix,
    )

    def factor_matrix(self, y: Matrix, bits: int) -> Factors:
        """Split `y` into singular values and vectors, by a verified decomposition."""
        return verify_decomposition(y, *_estimate_svd(y, bits), bits)


class PositiveSemidefinite(Set):
    """Symmetric matrices with no negative eigenvalue."""

    kind = "psd"
    ndim = MATRIX_NDIM
    tolerance_traits = ToleranceTraits(expects_symmetric_input=True)
    vector_spec = VectorSpec(
        hard_inputs=(*_SQUARE_INPUTS, Input("inside", [[2, -1], [-1, 1]]), ONE_BY_ONE_INPUT),
        sample_y=_sample_symmetric_matrix,
    )

    def enclose(self, y: Matrix, bits: int) -> Enclosure | None:
        n = len(y)
        if len(y[0]) != n:
            raise ValueError(f"y must be square, got {n} by {len(y[0])}")
        # The skew part is orthogonal to every symmetric matrix, so it does not affect x.
        y = [[(y[i][j] + y[j][i]) / 2 for j in range(n)] for i in range(n)]
        # Shifted to be positive definite, y has its eigenvectors as singular vectors.
        shift = 2 * max(sum(map(abs, row), Fraction(0)) for row in y)
        shifted = [[y[i][j] + (shift if i == j else 0) for j in range(n)] for i in range(n)]
        _, values, vectors = _estimate_svd(shifted, bits)
        factors = verify_decomposition(
            y, vectors, [value - shift for value in values], vectors, bits
        )
        clipped = Enclosure.from_exact(
            (max(value, Fraction(0)) for value in factors.magnitudes), bits
        )
        max_entry = max(abs(value) for row in y for value in row)
        return factors.compose_solution(
            clipped._replace(cancellation_scale=max_entry), is_convex=True
        )


def _estimate_svd(y: Matrix, bits: int) -> tuple[Columns, list[Fraction], Columns]:
    """Compute an unproved U, s and V of `y`, with U and V in units of 2^(-2·bits)."""
    max_entry = max(abs(value) for row in y for value in row)
    unit = Fraction(2) ** (estimate_log2(max_entry) - 2 * bits)
    left, values, right = jacobi.compute_svd([[round(v / unit) for v in row] for row in y], bits)
    return left, [value * unit for value in values], right


def verify_decomposition(
    y: Matrix, left: Columns, magnitudes: list[Fraction], right: Columns, bits: int
) -> Factors:
    """Bound the error of y ≈ left·diag(magnitudes)·rightᵀ, however inaccurate the factors are."""
    zero = Interval.from_value(0, bits)
    fixed_point_one = 1 << 2 * bits
    alpha, beta = (
        _compute_orthogonality_error(columns, fixed_point_one, bits) for columns in (left, right)
    )
    relative_error = alpha + beta + alpha * beta

    def compose_matrix(t: list[Interval]) -> list[Interval]:
        """Enclose the flattened matrix U′·diag(t)·V′ᵀ."""
        norm = sum((value.square() for value in t), zero).sqrt()
        # Round t to integer multiples of `unit`. U′ and V′ do not amplify the rounding error.
        unit = to_fraction(norm.high) / fixed_point_one or Fraction(1)
        integers = [round(to_fraction(value.mid) / unit) for value in t]
        rounding_error = sum(
            (abs(value - k * unit) for value, k in zip(t, integers, strict=True)), zero
        )
        error = (relative_error * (norm + rounding_error) + rounding_error).high
        scale = Interval.from_value(unit / fixed_point_one**2, bits)
        rows = ([k * u[i] for k, u in zip(integers, left, strict=True)] for i in range(len(y)))
        columns = [[v[j] for v in right] for j in range(len(y[0]))]
        return [
            (scale * sum(map(mul, a, b, strict=True))).widen(error) for a in rows for b in columns
        ]

    neighbour = compose_matrix([Interval.from_value(magnitude, bits) for magnitude in magnitudes])
    pairs = zip(neighbour, (value for row in y for value in row), strict=True)
    return Factors(
        magnitudes, sum(((a - b).square() for a, b in pairs), zero).sqrt(), compose_matrix
    )


def _compute_orthogonality_error(columns: Columns, fixed_point_one: int, bits: int) -> Interval:
    """Enclose ‖UᵀU - I‖_F for the fixed-point `columns` of U."""
    squared_error = sum(
        (sum(map(mul, u, v, strict=True)) - (fixed_point_one**2 if i == j else 0)) ** 2
        for i, u in enumerate(columns)
        for j, v in enumerate(columns)
    )
    return Interval.from_value(Fraction(squared_error, fixed_point_one**4), bits).sqrt()
