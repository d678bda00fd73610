"""Group balls: each row keeps its direction, and the rows' norms are projected."""

from fractions import Fraction

from lpref.interval import Interval, to_fraction
from lpref.sets.base import Enclosure
from lpref.sets.factored import SHAPE_INPUTS, Factors, Matrix, MatrixBall, sample_matrix
from lpref.sets.norm_ball import GOLDEN_P, GOLDEN_PROX_P
from lpref.sets.traits import Input, VectorSpec

_HARD_INPUTS = (
    Input("textbook", [[3, 4], [0, 1]]),
    Input("textbook", [[0.6, -0.8], [0.5, 0.25]]),
    Input("textbook", [[4, 0], [3, -3]]),
    Input("zeros", [[0, 0], [3, -4], [0, 0]]),
    Input("zeros", [[0, 0], [0.25, 0.125]]),
    Input("ties", [[3, 4], [5, 0], [0, -5]]),
    *SHAPE_INPUTS,
)


class Group(MatrixBall):
    """The l_p norm of the rows' l_2 norms is at most the radius."""

    kind = "group"
    vector_spec = VectorSpec(
        hard_inputs=_HARD_INPUTS,
        p_values=GOLDEN_P,
        prox_p_values=GOLDEN_PROX_P,
        sample_y=sample_matrix,
    )

    def enclose(self, y: Matrix, bits: int) -> Enclosure | None:
        if self.p:
            return super().enclose(y, bits)
        # Squares rank the rows as their norms do, so at p = 0 nothing need be rounded.
        selection = self._project_magnitudes([_compute_squared_norm(row) for row in y], bits)
        assert selection is not None
        rows = zip(y, selection.points[0], strict=True)
        enclosure = Enclosure.from_exact(
            (value if new_norm > 0 else 0.0 for row, new_norm in rows for value in row), bits
        )
        return enclosure._replace(complete=selection.complete)

    def factor_matrix(self, y: Matrix, bits: int) -> Factors:
        """Split `y` into its row norms, rounded to precision `bits`, and its rows' directions."""
        norms = [Interval.from_value(_compute_squared_norm(row), bits).sqrt() for row in y]

        def rescale_rows(new_norms: list[Interval]) -> list[Interval]:
            """Enclose the flattened matrix with the rows of y rescaled to `new_norms`."""
            scales = (
                new_norm / norm if norm > 0 else norm
                for new_norm, norm in zip(new_norms, norms, strict=True)
            )
            return [scale * value for scale, row in zip(scales, y, strict=True) for value in row]

        distance = sum((norm.width for norm in norms), Interval.from_value(0, bits))
        return Factors([to_fraction(norm.mid) for norm in norms], distance, rescale_rows)


def _compute_squared_norm(row: list[Fraction]) -> Fraction:
    return sum((value**2 for value in row), Fraction(0))
