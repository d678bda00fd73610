"""The base class of the sets: parameters, JSON form, and the loop that raises the precision."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar, NamedTuple

from lpref.interval import Interval, Real, iter_precisions, to_global_mpf
from lpref.problem import NumberLike, compute_initial_bits, read_fraction, read_vector
from lpref.sets.parameters import JsonParameter, Parameter, ParameterSpec, Role, parameter_to_json
from lpref.sets.traits import ToleranceTraits, VectorSpec

MATRIX_NDIM = 2

type ExactInput = list[Any]
"""What `Set.read` returns. Each kind narrows it: fractions, rows of them, or masked entries."""


@dataclass(frozen=True)
class NearestPoint:
    """A nearest point or a prox, with a proved bound on its error.

    Attributes:
        x: The answer in mpf; a list of rows for a matrix.
        error_bound: A bound on x - exact, in the largest entry for a vector and in the Frobenius
            norm for a matrix. It is at most 10^-digits·‖exact‖∞. Where the answer cancels to
            what cannot be told from 0, it is at most 10^(-2·digits) of the terms that cancel.
        backward_error: 0, except for Schatten balls with p < 1 and group balls with 0 < p < 1.
            There "exact" is a nearest point to some matrix within this Frobenius distance of y.
        ties: Other nearest points, or points whose distance could not be told from that of x.
        complete: False if there may be nearest points besides x and `ties`, for y or for an input
            that differs from it by rounding.
    """

    x: list[Real]
    error_bound: Real
    backward_error: Real
    ties: list[list[Real]]
    complete: bool


class Enclosure(NamedTuple):
    """Intervals that contain the answer and its ties, and shrink as the precision grows.

    Attributes:
        points: The answer and then its ties; a matrix is flattened by rows.
        backward_error: As in `NearestPoint`.
        complete: As in `NearestPoint`.
        cancellation_scale: The magnitude of terms that may cancel to an answer of 0.
    """

    points: list[list[Interval]]
    backward_error: Interval | int = 0
    complete: bool = True
    cancellation_scale: Fraction | int = 0

    @classmethod
    def from_exact(cls, x: Iterable[Fraction | float], bits: int) -> Enclosure:
        """Enclose the exactly known answer `x` in intervals of precision `bits`."""
        return cls([[Interval.from_value(value, bits) for value in x]])


@dataclass(frozen=True)
class Set:
    """An immutable set. Each kind is a subclass, whose dataclass fields are its parameters.

    Attributes:
        kind: The name of the kind in JSON.
        ndim: 1 for a set of vectors, and 2 for a set of matrices.
        schema: The declaration of each parameter.
        tolerance_traits: What the allowed errors depend on.
        vector_spec: How the golden vectors are made.
    """

    kind: ClassVar[str]
    ndim: ClassVar[int] = 1
    schema: ClassVar[tuple[ParameterSpec, ...]] = ()
    tolerance_traits: ClassVar[ToleranceTraits] = ToleranceTraits()
    vector_spec: ClassVar[VectorSpec] = VectorSpec()

    def __post_init__(self) -> None:
        """Validate each parameter against the schema, and store it as exact numbers."""
        specs = {spec.name: spec for spec in self.schema}
        for name, value in self.parameters.items():
            spec = specs.get(name) or ParameterSpec(name, Role.SHAPE)
            object.__setattr__(self, name, spec.parse_value(value))

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The parameters that are not None, by name, in the order of their fields."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    def to_json(self) -> dict[str, JsonParameter]:
        """Return the kind and the parameters, rounded to floats, as `from_json` reads them."""
        parameters = {name: parameter_to_json(value) for name, value in self.parameters.items()}
        return {"kind": self.kind, **parameters}

    def project(self, y: Iterable[NumberLike], digits: int = 50) -> NearestPoint:
        """Minimise ‖x - y‖₂ over the set.

        Args:
            y: A vector, or the rows of a matrix. Each number is read exactly.
            digits: The error is at most 10^-digits of the largest entry of the answer.

        Returns:
            The nearest point, with its error bound and ties.

        Raises:
            ValueError: `y` or `digits` is invalid, or the set is empty.
            PrecisionError: No proof was found at the highest precision allowed.

        Examples:
            >>> from lpref.sets import from_json
            >>> [float(value) for value in from_json({"kind": "simplex"}).project([2, 1.5]).x]
            [0.75, 0.25]
        """
        entries = self.read(y)
        return self._refine_until_proved(partial(self.enclose, entries), len(entries), digits)

    def prox(self, y: Iterable[NumberLike], step: NumberLike, digits: int = 50) -> NearestPoint:
        """Minimise ½‖x - y‖₂² + step·‖x‖, in the norm whose unit ball has this set's shape.

        Args:
            y: A vector, or the rows of a matrix. Each number is read exactly.
            step: The non-negative weight of the norm.
            digits: The error is at most 10^-digits of the largest entry of the answer.

        Returns:
            The minimiser, with its error bound.

        Raises:
            ValueError: An argument is invalid, or the set is not the ball of a norm with p ≥ 1.
            PrecisionError: No proof was found at the highest precision allowed.

        Examples:
            >>> from lpref.sets import from_json
            >>> [float(value) for value in from_json({"kind": "ball", "p": 1}).prox([3, -2], 1).x]
            [2.0, -1.0]
        """
        entries = self.read(y)
        exact_step = read_fraction(step, "step")
        if exact_step < 0:
            raise ValueError(f"step must not be negative, got {step}")
        enclose = partial(self.enclose_prox, entries, exact_step)
        return self._refine_until_proved(enclose, len(entries), digits)

    def read(self, y: Iterable[NumberLike]) -> ExactInput:
        """Validate `y`, and convert it to a list of fractions or of rows of fractions."""
        if self.ndim == 1:
            return read_vector(y, "y")
        if isinstance(y, str | bytes) or not isinstance(y, Iterable):
            raise ValueError(f"y must be a sequence of rows, got {type(y).__name__}")
        rows = [read_vector(row, f"y[{index}]") for index, row in enumerate(y)]
        row_lengths = sorted({len(row) for row in rows})
        if len(row_lengths) != 1 or not rows[0]:
            raise ValueError(
                "y must be a matrix with rows of one non-zero length, "
                f"got row lengths {row_lengths}"
            )
        return rows

    def enclose(self, y: ExactInput, bits: int) -> Enclosure | None:
        """Enclose the projection of `y` at precision `bits`; return None if that gives no bound."""
        raise NotImplementedError

    def enclose_prox(self, y: ExactInput, step: Fraction, bits: int) -> Enclosure | None:
        """Enclose the prox of `y` at precision `bits`. Only the ball of a norm overrides this.

        Returns:
            The enclosure, or None if this precision gives no bound.

        Raises:
            ValueError: This kind of set has no prox.
        """
        raise ValueError(f"{self.kind} is not the ball of a norm, so it has no prox")

    def _refine_until_proved(
        self, enclose: Callable[[int], Enclosure | None], row_count: int, digits: int
    ) -> NearestPoint:
        """Call `enclose` at doubling precisions until its intervals prove `digits` digits."""
        for bits in iter_precisions(compute_initial_bits(digits)):
            if (enclosure := enclose(bits)) is None:
                continue
            zero = Interval.from_value(0, bits)
            nearest_point = enclosure.points[0]
            error = zero + max((x.width for point in enclosure.points for x in point), default=0)
            if self.ndim == MATRIX_NDIM:
                error *= (zero + len(nearest_point)).sqrt()
            backward_error = zero + enclosure.backward_error
            # A lower bound on the largest entry of the exact answer.
            scale = max((abs(x).low for x in nearest_point), default=0)
            scale = zero + (scale or Fraction(enclosure.cancellation_scale, 10 ** int(digits)))
            if (error + backward_error) * 10 ** int(digits) <= scale:
                x, *ties = (self._select_midpoints(point, row_count) for point in enclosure.points)
                return NearestPoint(
                    x=x,
                    error_bound=to_global_mpf(error.high),
                    backward_error=to_global_mpf(backward_error.high),
                    ties=ties,
                    complete=enclosure.complete,
                )
        raise AssertionError("unreachable: iter_precisions raises PrecisionError")

    def _select_midpoints(self, point: list[Interval], row_count: int) -> list[Real]:
        """Return each interval's midpoint, or 0 if it contains 0; a matrix in `row_count` rows."""
        x = [
            to_global_mpf(entry.mid if entry.low > 0 or entry.high < 0 else 0 * entry.low)
            for entry in point
        ]
        if self.ndim == 1:
            return x
        column_count = len(x) // row_count
        return [x[start : start + column_count] for start in range(0, len(x), column_count)]
