"""The shrinking passes. Each yields candidates to replace a case, the most promising first."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.fast_solution import change_layout
from certify.conformance.generation.complexity import MAX_READABLE_SIZE, get_nominal_size
from certify.conformance.specs.spec import CaseGenerator
from certify.conformance.tolerance.arithmetic import floor_power_of_ten
from lpref.sets.tolerance import SIZE_PARAMETERS

_MAX_SLICE_COUNT = MAX_READABLE_SIZE


def broadcast_like(row: TestCase, template: TestCase) -> TestCase:
    """Return `row` in the memory layout of `template`, repeated to fill its batch shape."""
    if template.batch_shape:
        row = replace(row, y=np.broadcast_to(row.y, template.batch_shape + row.y.shape).copy())
    return change_layout(row, template.layout)


def iter_smaller_batches(case: TestCase) -> Iterator[TestCase]:
    """Yield `case` in C order, with one radius, and with fewer rows or columns."""
    yield change_layout(case, "C")
    if not case.batch_shape:
        return
    row_count = len(case.y)
    indices = [row_count - 1, 0, int(case.row_max.argmax()), int(case.row_max.argmin())]
    for index in dict.fromkeys(indices):
        yield case.select_row(index)
        yield case.select_rows([index])
    if case.radii is not None:
        yield case.with_values(case.y, radius=case.radius)
    elif case.constraint_set.ndim == 1 and case.set_size:
        sizes = {name: 1 for name in case.scale_parameters if name in SIZE_PARAMETERS}
        yield case.with_values([[3.0, 4.0], [0.3, 0.4]], **sizes)
    for deleted in _iter_slices(row_count):
        yield case.select_rows(np.delete(np.arange(row_count), deleted))
    for deleted in _iter_slices(case.y.shape[-1], 2):
        yield case.with_values(np.delete(case.y, deleted, -1))


def iter_shorter_cases(generator: CaseGenerator, case: TestCase) -> Iterator[TestCase]:
    """Yield `case` less a slice of entries, rows or columns: in its set, and a refitted one."""
    for axis, length in enumerate(case.y.shape):
        for deleted in _iter_slices(length):
            vectors = {
                name: np.delete(value, deleted)
                for name, value in case.arguments.items()
                if np.ndim(value)
            }
            y = np.delete(case.y, deleted, axis)
            yield case.with_values(y, **vectors)
            yield from generator.iter_refitted_cases(case, y)


def iter_simpler_values(generator: CaseGenerator, case: TestCase) -> Iterator[TestCase]:
    """Yield `case` with a set of size 1, with fewer digits, and without signs, zeros or ties."""
    y = case.y
    size = get_nominal_size(case)
    scale = floor_power_of_ten(case.y_max)

    def round_parameters(digits: int, divisor: float = 1.0) -> dict[str, Array]:
        return {
            name: _round_to_digits(value / divisor, digits)
            for name, value in case.scale_parameters.items()
            if np.isfinite(value).all()
        }

    if case.d > MAX_READABLE_SIZE:
        constant = np.full(y.shape, scale)
        if not any(map(np.ndim, case.scale_parameters.values())):
            yield case.with_values(constant, **round_parameters(1, size or 1))
        yield from generator.iter_refitted_cases(case, constant)
        yield case.with_values(constant)
        yield from iter_quantized_cases(generator, case)
        return
    indices = np.arange(y.size).reshape(y.shape)
    divisor = (size if case.scale_parameters else scale) or 1
    for digits in (1, 2, 3, 17):
        normalized = _round_to_digits(y / divisor, digits)
        yield case.with_values(normalized, **round_parameters(digits, divisor))
    for digits in (1, 2, 3, 6):
        yield case.with_values(_round_to_digits(y, digits), **round_parameters(digits))
    yield case.with_values(y, **round_parameters(1, divisor))
    yield case.with_values(np.abs(y))
    yield case.with_values(_round_to_digits(np.where(y == 0, scale, y) * (1 + indices / 10), 3))
    for digits in (1, 3):
        yield case.with_values(y, **round_parameters(digits))
        for index in range(y.size):
            yield case.with_values(np.where(indices == index, _round_to_digits(y, digits), y))


def iter_quantized_cases(generator: CaseGenerator, case: TestCase) -> Iterator[TestCase]:
    """Yield `case` with each magnitude rounded up to one of a few: sorted, and in its own order."""
    magnitudes = np.abs(case.y)
    distinct = np.unique(magnitudes)
    for count in (3, 30):
        grid = distinct[np.unique(np.linspace(0, len(distinct) - 1, count).astype(int))]
        quantized = grid[np.searchsorted(grid, magnitudes)]
        ascending = np.sort(quantized)
        for y in (ascending, ascending[..., ::-1], np.copysign(quantized, case.y)):
            yield from generator.iter_refitted_cases(case, y)
            yield case.with_values(y)


def _iter_slices(length: int, max_count: int = _MAX_SLICE_COUNT) -> Iterator[slice]:
    """Yield the halves, quarters and twelfths of a range; of a long one, only three twelfths."""
    for count in dict.fromkeys(min(n, length, max_count) for n in (2, 4, _MAX_SLICE_COUNT)):
        if count > 1:
            is_sampled = count == _MAX_SLICE_COUNT and length > 4 * count
            for index in (0, count // 2, count - 1) if is_sampled else range(count):
                yield slice(length * index // count, length * (index + 1) // count)


def _round_to_digits(values: ArrayLike, digits: int) -> Array:
    """Round `values` to this many significant decimal digits."""
    rounded = [float(f"{value:.{digits}g}") for value in np.ravel(values)]
    return np.array(rounded).reshape(np.shape(values))
