"""Draws the sides of a matrix, the axes of a batch, and masks."""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from certify.conformance.generation.entries import draw_log_uniform
from certify.conformance.marshalling import factorize_shape

_MAX_THIN_SIDE = 8


def draw_matrix_shape(aspect: str, entry_count: int, rng: Generator) -> tuple[int, int]:
    """Draw the shape of a matrix of at most `entry_count` entries, for the factor "aspect"."""
    square_side = math.isqrt(entry_count)
    match aspect:
        case "square":
            return square_side, square_side
        case "one row" | "one column":
            short_side = 1
        case "few rows" | "few columns":
            short_side = min(square_side, int(rng.integers(2, _MAX_THIN_SIDE + 1)))
        case _:
            short_side = math.ceil(square_side / draw_log_uniform(rng, 1, 5))
    long_side = entry_count // short_side
    is_wide = aspect in ("one row", "few rows", "wide")
    return (short_side, long_side) if is_wide else (long_side, short_side)


def draw_batch_axes(axes: str, row_count: int, max_ndim: int, rng: Generator) -> tuple[int, ...]:
    """Spread `row_count` rows over 2 to `max_ndim` axes, for the factor "axes"; () for one axis."""
    if axes == "one":
        return ()
    ndim = int(rng.integers(2, max_ndim + 1))
    if axes == "several":
        sides = factorize_shape(row_count, ndim)
    else:
        sides = (1, *factorize_shape(row_count, ndim - 1))
    return tuple(rng.permutation(sides).tolist())


def draw_mask(masks: str, d: int, rng: Generator) -> NDArray[np.bool_]:
    """Draw which of `d` entries are -inf, for the factor "masks". At least one is not."""
    indices = np.arange(d)
    kept_index = rng.integers(d)
    match masks:
        case "one":
            is_masked = indices == rng.choice([0, d - 1, rng.integers(d)])
        case "some":
            is_masked = rng.random(d) < rng.uniform(0.1, 0.9)
        case "padding":
            is_masked = indices > kept_index
        case _:
            is_masked = np.ones(d, bool)
    return np.asarray(is_masked & (indices != kept_index))
