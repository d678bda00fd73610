"""Draws the entries of a vector that has given tails, ties, zeros, signs and order."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.generation.covering import Recipe

_MIN_RELATIVE_ENTRY = 1e-11  # Of the largest entry; just within the standard level's spread.
_MAX_DISTINCT_INTEGERS = 4096


def draw_log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def draw_bernoulli(rng: Generator, probability: float = 0.5) -> bool:
    return rng.random() < probability


def _draw_heavy_tailed(rng: Generator, d: int) -> Array:
    """Draw `d` magnitudes with Pareto tails of index 1 or 2, or uniform ones with one spike."""
    magnitudes = rng.random(d)
    if draw_bernoulli(rng, 1 / 3):
        magnitudes[rng.integers(d)] = draw_log_uniform(rng, 10, 1e7)
        return magnitudes
    magnitudes = np.reciprocal(1 - magnitudes, out=magnitudes)
    return magnitudes if draw_bernoulli(rng) else np.sqrt(magnitudes, out=magnitudes)


_MAGNITUDE_SAMPLERS: dict[str, Callable[[Generator, int], Array]] = {
    "gaussian": lambda rng, d: np.abs(rng.standard_normal(d)),
    "uniform": lambda rng, d: rng.random(d),
    "heavy": _draw_heavy_tailed,
    "decaying": lambda rng, d: np.exp(rng.uniform(-rng.uniform(5, 25), 0, d)),
    "flat": lambda rng, d: rng.uniform(1 - draw_log_uniform(rng, 1e-7, 0.5), 1, d),
}


def draw_entries(recipe: Recipe, d: int, y_max: float, rng: Generator) -> Array:
    """Draw `d` entries up to about `y_max` that follow `recipe`, as far as `d` allows."""
    magnitudes = _draw_magnitudes(recipe, d, rng)
    magnitudes *= y_max / magnitudes.max()
    if recipe.get("numbers") == "whole":
        np.ceil(magnitudes, out=magnitudes)
        if recipe["ties"] == "none" and d <= _MAX_DISTINCT_INTEGERS:
            magnitudes += magnitudes.argsort().argsort()
    else:
        np.maximum(magnitudes, _MIN_RELATIVE_ENTRY * y_max, out=magnitudes)
    order = recipe["order"]
    zeros = recipe["zeros"]
    if d > 1 and zeros not in ("none", "padding"):
        _insert_zeros(magnitudes, zeros, rng)
    if order in ("rising", "falling"):
        magnitudes.sort()
    elif order == "largest last":
        top = int(magnitudes.argmax())
        magnitudes[[top, -1]] = magnitudes[[-1, top]]
    y = magnitudes * _draw_signs(recipe["signs"], d, rng)
    if order == "by value":
        y.sort()
    if order == "falling" or (order == "by value" and draw_bernoulli(rng)):
        y = y[::-1].copy()
    if d > 1 and zeros == "padding":
        count = rng.integers(1, d // 2 + 1)
        y[slice(count) if order in ("rising", "largest last") else slice(-count, None)] = 0
    # Adding 0 turns -0 into 0, and both occur in practice.
    return y + 0.0 if draw_bernoulli(rng) else y


def _draw_magnitudes(recipe: Recipe, d: int, rng: Generator) -> Array:
    """Draw `d` non-negative numbers with the tails and the ties of `recipe`."""
    draw = _MAGNITUDE_SAMPLERS[recipe["tails"]]
    ties = recipe["ties"]
    if ties == "all":
        return np.ones(d)
    if ties == "many":
        distinct_count = round(draw_log_uniform(rng, min(2, d), max(min(2, d), min(d / 2, 300))))
        return draw(rng, distinct_count)[rng.integers(distinct_count, size=d)]
    magnitudes = draw(rng, d)
    if ties == "largest" and d > 1:
        top = int(magnitudes.argmax())
        magnitudes[(top + rng.integers(1, d, rng.integers(1, 4))) % d] = magnitudes[top]
    return magnitudes


def _insert_zeros(magnitudes: Array, zeros: str, rng: Generator) -> None:
    """Zero entries in place, as the value `zeros` says. Keep the maximum and one tie with it."""
    d = len(magnitudes)
    top_indices = np.flatnonzero(magnitudes == magnitudes.max())[: min(2, d - 1)]
    largest = magnitudes.max()
    if zeros != "one":
        density = rng.uniform(0.3, 0.9) if zeros == "some" else draw_log_uniform(rng, 1e-3, 0.1)
        magnitudes *= rng.random(d, np.float32) < max(density, min(0.3, 3 / d))
    start = int(rng.choice([0, d - 1, *rng.integers(d, size=2).tolist()]))
    magnitudes[next(i % d for i in range(start, start + 3) if i % d not in top_indices)] = 0
    magnitudes[top_indices] = largest


def _draw_signs(signs: str, d: int, rng: Generator) -> Array | float:
    """Return one sign for all entries, or `d` random ones of which the first and last differ."""
    if signs != "mixed":
        return 1.0 if signs == "positive" else -1.0
    bits = np.unpackbits(np.frombuffer(rng.bytes(math.ceil(d / 8)), np.uint8), count=d)
    bits[-1] = 1 - bits[0]
    return np.asarray(1 - 2 * bits.view(np.int8))
