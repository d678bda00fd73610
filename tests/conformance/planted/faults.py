"""Subjects that are exact, but for a small error under one or two random conditions."""

import math
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from tests.conformance.planted.conditions import CallStatistics, draw_conditions


class Setup(NamedTuple):
    """The options of the check that a planted subject gets."""

    p: float
    dtype: str
    batched: bool


SETUPS = (
    *(Setup(p, "float64", False) for p in (1, 2, math.inf, 1.5, 0, 0.5)),
    Setup(1, "float64", True),
    Setup(2, "float64", True),
    Setup(1, "float32", False),
    Setup(2, "float32", True),
)
# The range of an error relative to the solution, and the error relative to y that is rounding.
_ERRORS = {"float64": (1e-7, 1e-2, 1e-9), "float32": (2e-3, 5e-2, 5e-4)}
_ERROR_KINDS = ("too large", "too small", "largest entry", "last entry", "one entry")
_MAX_WITNESS_LENGTH = 4096


@dataclass(frozen=True)
class PlantedSubject:
    """A subject. Its thresholds are kept as text, where no survey of constants can find them."""

    setup: Setup
    conditions: tuple
    error_kind: str
    error_size: str

    def __call__(self, y, p, radius):
        return self.compute_output(CallStatistics(y, p, radius))

    def is_triggered(self, seen):
        return all(condition.is_met(seen) for condition in self.conditions)

    def compute_output(self, seen):
        return self.add_error(seen) if self.is_triggered(seen) else seen.right

    def add_error(self, seen):
        output = seen.right.copy()
        size = float(self.error_size)
        x = np.atleast_2d(output)[-1]
        if self.error_kind.startswith("too"):
            x *= 1 + size if self.error_kind == "too large" else 1 - size
        else:
            index = {"largest entry": np.abs(x).argmax(), "last entry": -1}.get(self.error_kind)
            x[len(x) // 3 if index is None else index] -= size * np.abs(x).max()
        return output


def draw_planted_subjects(seed, count, setups=SETUPS):
    """Draw subjects whose conditions some ordinary input meets, with a visible error on it."""
    rng = np.random.default_rng(seed)
    subjects = []
    while len(subjects) < count:
        setup = setups[len(subjects) % len(setups)]
        low, high, _ = _ERRORS[setup.dtype]
        size = f"{low * (high / low) ** rng.random():.1e}"
        subject = PlantedSubject(
            setup, draw_conditions(rng, setup.batched), rng.choice(_ERROR_KINDS), size
        )
        if _is_detectable(subject):
            subjects.append(subject)
    return subjects


def _is_detectable(subject):
    """Return whether an ordinary call shows the error, ignoring conditions that need a long y."""

    def needs_length(condition):
        lengths = (SimpleNamespace(d=d) for d in range(1, _MAX_WITNESS_LENGTH // 2, 3))
        return condition.depends_only_on_length and not any(map(condition.is_met, lengths))

    short_conditions = [
        condition for condition in subject.conditions if not needs_length(condition)
    ]
    min_length = 500 if len(short_conditions) < len(subject.conditions) else 0
    _, _, rounding = _ERRORS[subject.setup.dtype]
    return any(
        np.abs(subject.add_error(seen) - seen.right).max() > rounding * seen.top > 0
        for seen in _list_ordinary_calls(*subject.setup)
        if seen.d > min_length and all(condition.is_met(seen) for condition in short_conditions)
    )


@cache
def _list_ordinary_calls(p, dtype, batched):
    rng = np.random.default_rng(0)
    return [_draw_ordinary_call(rng, p, dtype, batched) for _ in range(1500)]


def _draw_ordinary_call(rng, p, dtype, batched):
    """Draw a call as users make them: noise, images, counts and masks, at any scale."""

    def draw_log_uniform(low, high):
        return low * (high / low) ** rng.random()

    d = int(draw_log_uniform(1, _MAX_WITNESS_LENGTH))
    d = 2 ** (d.bit_length() - 1) if rng.random() < 0.2 else d
    rows = int(draw_log_uniform(1, min(4000, 50_000 / d))) if batched and rng.random() < 0.8 else 0
    rows = d if rows and d < 100 and rng.random() < 0.1 else rows
    shape = (rows, d) if rows else (d,)
    y = [
        lambda: rng.standard_normal(shape),
        lambda: rng.random(shape),
        lambda: rng.standard_cauchy(shape),
        lambda: rng.lognormal(0, 3, shape),
        lambda: 1 + draw_log_uniform(1e-4, 0.3) * rng.standard_normal(shape),
        lambda: np.sign(rng.standard_normal(shape)),
        lambda: rng.integers(0, 256, shape) * 1.0,
        lambda: rng.poisson(2, shape) * 1.0,
    ][rng.integers(8)]()
    y = y * (draw_log_uniform(1e-6, 1e6) / (np.abs(y).max() or 1) if rng.random() < 0.6 else 1)
    y = y * (rng.random(shape) < draw_log_uniform(0.01, 1) if rng.random() < 0.3 else 1)
    y = [y, y, y, np.abs(y), -np.abs(y)][rng.integers(5)]
    y = [y, y, y, np.sort(y), np.sort(y)[..., ::-1]][rng.integers(5)].astype(dtype)
    if rows > 1 and rng.random() < 0.1:
        y[0] = 0
    y = [y, y, np.asfortranarray(y), y.repeat(2, -1)[..., ::2]][rng.integers(4)]
    norm = CallStatistics(y, p, 1).ratio
    size_ratio = [
        draw_log_uniform(1e-4, 1),
        draw_log_uniform(0.1, 1),
        1 - draw_log_uniform(1e-6, 0.1),
        draw_log_uniform(1, 1e3),
    ][rng.integers(4)]
    radius = rng.choice([1, 5, *[min(max(size_ratio * norm, 1e-6), 1e7)] * 6])
    return CallStatistics(y, p, max(1, int(radius)) if p == 0 else float(np.array(radius, dtype)))
