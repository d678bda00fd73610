"""Finds what a failure depends on: a feature is blamed only if the case passes without it."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.comparison.comparison import Comparison
from certify.conformance.fast_solution import change_layout
from certify.conformance.generation.complexity import MAX_READABLE_SIZE
from certify.conformance.marshalling import REAL_DTYPES
from certify.conformance.shrinking.passes import broadcast_like
from certify.conformance.tolerance.arithmetic import norm

type Experiment = Callable[[TestCase], float | None]
"""Returns the subject's error ratio on another case, or None if that case cannot be run."""

_LAYOUT_CAUSES = {
    "F": "assumes that its input is in C order",
    "strided": "reads the array's memory as if it had no gaps",
    "reversed": "mishandles a view that runs backwards",
    "readonly": "needs to write to its input",
}
_ROWS_INTERACT = "rows affect each other, as with one norm for the whole batch or the wrong axis"
_BATCH_SIZE = "fails only on batches of certain sizes, as when the last partial chunk is skipped"
_OVERFLOW = "overflows or underflows at this scale; divide by the largest entry first"
_CANCELLATION = "loses the answer to cancellation, or to a tolerance, far from the set"
_LONG_VECTORS = "on long vectors or at certain lengths"
_LARGE_MATRICES = "on large matrices or at certain shapes"
_SMALL_SCALES = "at small scales"
_LARGE_SCALES = "at large scales"
# The usual defects behind a condition, if it is the only one.
HINTS = {
    _LONG_VECTORS: "a cap on iterations, a partial sort, a short index, "
    "a long sum's rounding or an unrolled loop's remainder",
    _LARGE_MATRICES: "a truncated decomposition, a cap on iterations or a shortcut",
    _SMALL_SCALES: "an absolute tolerance or a number added to a divisor",
    _LARGE_SCALES: "a fixed bracket",
}
_MAX_SMALL_BATCH = 3


@dataclass(frozen=True)
class Experiments:
    """Variations of one failed call. `experiment` is None if the subject cannot be rerun."""

    comparison: Comparison
    experiment: Experiment | None

    def iter_complete_causes(self) -> Iterator[str]:
        """Yield causes that explain the failure alone, with no condition from `iter_conditions`.

        If the subject cannot be rerun, the cause of an extreme case is a guess.
        """
        yield from self._iter_marshalling_causes()
        radius = self._row.arguments.get("radius", 1)
        if radius in (0, math.inf):
            if self._passes_with_regular_radius():
                yield "mishandles an infinite radius" if radius else "mishandles radius 0"
        elif self._row.y_max:
            yield from self._iter_range_causes()

    def iter_conditions(self, vary_scale: bool) -> Iterator[str]:
        """Yield the features of the input without which the subject passes."""
        row = self._row
        spec = self.comparison.spec
        y = row.y
        magnitudes = np.abs(row.unmasked_y)
        if self.comparison.case.batch_shape == (1,) and self._passes_variants([row]):
            yield "in a batch"
        if not row.y_max:
            if self._passes_variants([self._make_variant(np.linspace(1, 2, row.d), 2)]):
                yield "on the zero vector"
            return
        if row.d > MAX_READABLE_SIZE and y.ndim == 1:
            if self._passes_inputs(_subsample_vector(y, n) for n in (5, MAX_READABLE_SIZE)):
                yield _LONG_VECTORS
        elif row.d > MAX_READABLE_SIZE and self._passes_inputs(
            _subsample_matrix(y, side) for side in (2, 3)
        ):
            yield _LARGE_MATRICES
        # The replacements are irregular, so that removing one feature introduces no other.
        jitter = np.random.default_rng(0).uniform(0.5, 1, y.shape)
        if not y.all() and self._passes_without_zeros(jitter):
            yield "with a zero entry"
        has_ties = len(np.unique(magnitudes[magnitudes > 0])) < np.count_nonzero(magnitudes)
        steps = (max(1e-4, 30 * spec.config.float_format.eps), 0.02, 0.3)
        if has_ties and self._passes_inputs(y * (1 - step * jitter) for step in steps):
            yield "with entries of equal size"
        # Dropping signs changes the gaps between entries, which a shift keeps. Both change spectra.
        has_signs = (y < 0).any() and not spec.known_errors.is_spectral
        if has_signs and self._passes_inputs([magnitudes, y - row.unmasked_y.min()]):
            yield "with a negative entry"
        if vary_scale:
            yield from self._iter_scale_conditions()

    def passes_on_last_axis(self) -> bool:
        """Return whether the subject passes when all non-zeros lie along the last axis."""
        if not self.experiment:
            return True
        y = np.r_[3.0, 2.0, np.zeros(2**self._row.capabilities.vector_axes - 2)]
        return self._passes_variants([self._make_variant(y * (self._row.y_max / 3), 0.5)])

    @cached_property
    def _row_index(self) -> int:
        """The row of a batch that is varied: the worst, or without an output the smallest."""
        if self.comparison.answer:
            return self.comparison.worst_row
        return int(self.comparison.case.row_max.argmin())

    @cached_property
    def _row(self) -> TestCase:
        """The failed case, or the row of it that is varied."""
        case = self.comparison.case
        return case.select_row(self._row_index) if case.batch_shape else case

    def _iter_marshalling_causes(self) -> Iterator[str]:
        """Yield causes in how y is passed: its layout, its batch, its radii or its dtype."""
        case = self.comparison.case
        # A copy sums in another order, which alone can move a point off the boundary.
        copies = (change_layout(case.with_values(case.y * factor), "C") for factor in (1, 1.01))
        if case.layout != "C" and self._passes_variants(copies):
            yield _LAYOUT_CAUSES[case.layout]
        if case.radii is not None and self._passes_variants(
            [case.with_values(case.y, radius=self._row.radius)]
        ):
            yield "mishandles an array of radii, one for each row"
        if case.batch_shape > (1,) and self._passes_variants([case.select_rows([self._row_index])]):
            if (
                case.y_max
                and not case.row_max.all()
                and self._passes_variants([_fill_zero_rows(case)])
            ):
                yield "mishandles a row of zeros beside other rows"
            yield _ROWS_INTERACT if len(case.y) <= _MAX_SMALL_BATCH else _BATCH_SIZE
        if case.is_integer and self._passes_variants(
            [replace(case, is_integer=False)], may_guess=True
        ):
            yield "computes in the integer type of its input"
        if case.is_complex and self._passes_variants(
            [replace(case, dtype=REAL_DTYPES[case.dtype])]
        ):
            yield "mishandles complex entries, as with the square in place of the squared modulus"

    def _passes_with_regular_radius(self) -> bool:
        """Return whether the subject passes once a radius of 0 or infinity is replaced."""
        case = self.comparison.case
        row = self._row
        radius = 1.0
        if not case.is_l0:
            radius = (row.y_max or 1) * (2 * row.d if row.radius else 0.5)
        textbook = self._make_variant(np.array([3.0, -2, 1]), 0.5)
        return self._passes_variants(
            [case.with_values(case.y, radius=radius), textbook], may_guess=True
        )

    def _iter_range_causes(self) -> Iterator[str]:
        """Yield overflow if unit scale passes, and cancellation if a y nearer to the set does."""
        row = self._row
        spec = self.comparison.spec
        form = spec.config.float_format
        _, exponent = math.frexp(row.y_max)
        p = spec.config.traits.p
        power = max(2, p) if p is not None and p < math.inf else 2
        log_scale = max(abs(math.log(scale or 1)) for scale in (row.y_max, row.set_size))
        may_overflow = log_scale * power + math.log(row.d) > math.log(form.largest)
        is_far = (
            row.y_max > form.max_distance_ratio * spec.tolerance_rule.estimate_solution_max(row) > 0
        )
        normalized = self.comparison.case.rescale(-exponent)
        is_testable = self.experiment or not is_far
        if may_overflow and is_testable and self._passes_variants([normalized], may_guess=True):
            yield _OVERFLOW
        if is_far:
            nearer = self._make_variant(row.y, 0.5)
            if self._passes_variants([nearer], may_guess=True):
                yield _CANCELLATION
            if may_overflow and self._passes_variants([nearer.rescale(-exponent)]):
                yield _OVERFLOW

    def _iter_scale_conditions(self) -> Iterator[str]:
        """Yield the end of the scale range at which the failure lies, if rescaling removes it."""
        case = self.comparison.case
        # An absolute error shrinks beside a larger input, even where it still fails.
        error_ratio = self.comparison.max_error_ratio
        max_ratio = max(1, error_ratio / 1000) if error_ratio < math.inf else 1
        shifts = (3, 6) if self.comparison.spec.config.float_format.is_half else (17, 24)
        if self._passes_variants(map(case.rescale, shifts), max_ratio=max_ratio):
            yield _SMALL_SCALES
        elif self._passes_variants(case.rescale(-shift) for shift in shifts):
            yield _LARGE_SCALES

    def _passes_without_zeros(self, jitter: Array) -> bool:
        """Return whether the error falls tenfold once the zeros are filled, scaled by `jitter`."""
        row = self._row
        peak = row.y_max if row.y.max() > 0 else -row.y_max  # Introduces no new sign.
        small, large = (np.where(row.y == 0, part * peak * jitter, row.y) for part in (1e-3, 0.5))
        # More non-zeros are allowed more rounding, so the ratio alone could fall.
        rule = self.comparison.spec.tolerance_rule
        before = rule.estimate_relative_tolerance(row)
        after = rule.estimate_relative_tolerance(row.with_values(large))
        max_ratio = min(1, (self.comparison.max_error_ratio or math.inf) * before / after / 10)
        return self._passes_inputs([small, large], max_ratio)

    def _make_variant(self, entries: Array, size_ratio: float) -> TestCase:
        """Return a new case of these `entries`, passed as the failed case is."""
        case = self.comparison.spec.generator.make_case(entries, size_ratio)
        return broadcast_like(case, self.comparison.case)

    def _passes_inputs(self, inputs: Iterable[Array], max_ratio: float = 1.0) -> bool:
        """Return whether all `inputs` pass: in the same set, and in one refitted to each."""
        generator = self.comparison.spec.generator
        variants = [
            broadcast_like(variant, self.comparison.case)
            for y in inputs
            for variant in (self._row.with_values(y), *generator.iter_refitted_cases(self._row, y))
        ]
        return self._passes_variants(variants, max_ratio=max_ratio)

    def _passes_variants(
        self, variants: Iterable[TestCase], may_guess: bool = False, max_ratio: float = 1.0
    ) -> bool:
        """Run the `variants` of the failed case.

        Returns:
            Whether some can be run, and none of those exceeds `max_ratio`. Without `experiment`,
            whether `may_guess` is set and the failed case is extreme.
        """
        if self.experiment is None:
            comparison = self.comparison
            return may_guess and comparison.spec.classify_level(comparison.case) == "extreme"
        ratios = [ratio for ratio in map(self.experiment, variants) if ratio is not None]
        return bool(ratios) and max(ratios) <= max_ratio


def _fill_zero_rows(case: TestCase) -> TestCase:
    """Replace each zero row by a small multiple of the largest row, so that little else changes."""
    y = case.y.copy()
    y[case.row_max == 0] = 1e-3 * y[case.row_max.argmax()]
    return case.with_values(y)


def _subsample_matrix(y: Array, side: int) -> Array:
    """Return `side` evenly spaced rows and columns, so that a symmetric matrix stays symmetric."""
    indices = (np.linspace(0, n - 1, min(n, side)).astype(int) for n in y.shape)
    return np.asarray(y[np.ix_(*indices)])


def _subsample_vector(y: Array, count: int) -> Array:
    """Return `count` evenly spaced entries, with their largest replaced by the largest of `y`."""
    sample = y[np.linspace(0, len(y) - 1, count).astype(int)]
    sample[np.abs(sample).argmax()] = math.copysign(norm(y, math.inf), y[np.abs(y).argmax()])
    return np.asarray(sample)
