"""Changes one feature of a case and keeps the others. A symmetric matrix stays symmetric."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.tolerance.arithmetic import floor_power_of_two


def get_row_shape(case: TestCase) -> tuple[int, ...]:
    """Return the shape of one vector or matrix of `case`."""
    return case.y.shape[len(case.batch_shape) :]


def draw_jitter(case: TestCase, rng: Generator) -> Array:
    """Draw a factor between 0.5 and 1 for each entry of y."""
    jitter = rng.uniform(0.5, 1, case.y.shape)
    return (jitter + jitter.mT) / 2 if requires_symmetry(case) else jitter


def requires_symmetry(case: TestCase) -> bool:
    """Return whether the standard inputs of the set of `case` are symmetric matrices."""
    return case.constraint_set.kind == "psd"


def resize_case(case: TestCase, row_shape: Sequence[int]) -> TestCase:
    """Truncate or repeat y, and each parameter with a value per entry, to `row_shape`."""
    indices = [
        np.arange(new_length) % length
        for new_length, length in zip(row_shape, get_row_shape(case), strict=True)
    ]
    return _select_indices(case, indices)


def keep_largest_entries(case: TestCase, row_shape: Sequence[int]) -> TestCase:
    """Reduce y to `row_shape` by deleting its smallest entries, rows or columns."""
    indices = []
    for axis, length in enumerate(row_shape, len(case.batch_shape)):
        magnitudes = np.abs(case.unmasked_y).swapaxes(0, axis).reshape(case.y.shape[axis], -1)
        indices.append(np.sort(np.argsort(-magnitudes.max(axis=1), stable=True)[:length]))
    return _select_indices(case, indices)


def _select_indices(case: TestCase, indices: Sequence[NDArray[np.intp]]) -> TestCase:
    """Return `case` with these `indices` along each axis of its vectors or matrices."""
    vectors = {
        name: np.asarray(value)[indices[-1]]
        for name, value in case.arguments.items()
        if np.ndim(value) and name != "radius"
    }
    y = case.y
    for axis, axis_indices in enumerate(indices, len(case.batch_shape)):
        y = y.take(axis_indices, axis)
    return case.with_values(y, **vectors)


def redraw_entries(case: TestCase, rng: Generator) -> TestCase:
    """Replace y by Gaussian entries of about the same scale."""
    y = rng.standard_normal(case.y.shape)
    if requires_symmetry(case):
        y = y + y.mT
    return case.with_values(y * (case.y_max / np.abs(y).max()))


def separate_spectrum(case: TestCase, spread: float) -> Array:
    """Return y with its eigenvalues or singular values moved apart by `spread` of the largest."""
    unit = floor_power_of_two(case.y_max) or 1
    if requires_symmetry(case):
        spectrum, left = np.linalg.eigh(case.y / unit)
        right = left.mT
        offsets = np.linspace(-spread, spread, spectrum.shape[-1])
    else:
        left, spectrum, right = np.linalg.svd(case.y / unit, full_matrices=False)
        offsets = np.linspace(spread, 0, spectrum.shape[-1])
    spectrum = spectrum + offsets * np.abs(spectrum).max(axis=-1, keepdims=True)
    y = left * spectrum[..., None, :] @ right
    return np.asarray((y + y.mT) / 2 if requires_symmetry(case) else y) * unit
