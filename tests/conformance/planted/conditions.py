"""Conditions that a subject's code could branch on, with random thresholds.

They are expressions in the raw arguments, and are independent of the checker's factors.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import certify


class CallStatistics:
    """The arguments of one call, and statistics of them. In a batch, `y` is the last row."""

    def __init__(self, array, p, radius):
        self.array = array
        self.p = p
        self._radius_argument = radius
        self.y = np.atleast_2d(array)[-1].astype(float)
        self.d = len(self.y)
        self.row_count = len(array) if array.ndim == 2 else 0
        self.radius = float(np.ravel(radius)[-1])
        self.magnitudes = np.abs(self.y)
        self.top = self.magnitudes.max()

    @cached_property
    def right(self):
        """The correct projection of the whole array."""
        radius = self._radius_argument
        return certify.project(self.array, self.p, np.ravel(radius) if np.ndim(radius) else radius)

    @cached_property
    def ratio(self):
        """The l_p norm of `y` divided by the radius."""
        norm = np.linalg.norm(self.magnitudes / (self.top or 1), self.p)
        if self.p:
            norm *= self.top
        return norm / self.radius if self.radius else math.inf

    @cached_property
    def support_size(self):
        """The number of non-zero entries in the projection of `y`."""
        return np.count_nonzero(np.atleast_2d(self.right)[-1])

    @cached_property
    def nonzero_magnitudes(self):
        return self.magnitudes[self.magnitudes > 0]

    @cached_property
    def distinct_count(self):
        """The number of distinct non-zero magnitudes in `y`."""
        return len(np.unique(self.nonzero_magnitudes))

    @cached_property
    def is_row_changed(self):
        """For each row, whether the projection differs from the input."""
        return (np.atleast_2d(self.right) != np.atleast_2d(self.array)).any(axis=1)


@dataclass(frozen=True)
class Condition:
    """A Python expression `text`, in which `s` is the description of one call."""

    text: str

    def is_met(self, call):
        """Evaluate the expression for `call`."""
        return bool(eval(self.text, {"np": np, "s": call}))

    @property
    def depends_only_on_length(self):
        """Whether the expression depends on the length `s.d` alone."""
        return self.text.count("s.") == self.text.count("s.d ") > 0


def _draw_expressions_by_kind(rng, batched):
    """Return every expression, with thresholds drawn from `rng`, keyed by what it tests."""

    def draw_log_uniform(low, high):
        return float(f"{low * (high / low) ** rng.random():.3g}")

    def draw_count(low, high):
        return int(draw_log_uniform(low, high))

    def draw_range_condition(name, low, high, narrowest, widest):
        """Draw a range for `name`: its start in [low, high], its ratio in [narrowest, widest]."""
        start = draw_log_uniform(low, high)
        return f"{start} < {name} <= {start * draw_log_uniform(narrowest, widest):.3g}"

    modulus = int(rng.choice([2, 3, 4, 5, 7, 8, 16]))
    fraction = round(rng.uniform(0.1, 0.95), 2)
    expressions_by_kind = {
        "length": [
            *[f"s.d > {draw_count(3, 1e6)}"] * 3,
            draw_range_condition("s.d", 4, 3e5, 2, 4),
            f"s.d < {draw_count(3, 30)}",
            f"s.d % {modulus} == {rng.integers(modulus)} and s.d > {draw_count(2, 1000)}",
            "s.d & (s.d - 1) == 0 and s.d > 8",
        ],
        "distance": [
            "0 < s.ratio < 1",
            f"0 < s.ratio < {draw_log_uniform(1e-3, 0.9)}",
            f"{1 - draw_log_uniform(1e-2, 0.3):.3g} < s.ratio <= 1",
            f"1 < s.ratio < 1 + {draw_log_uniform(1e-5, 0.1)}",
            f"s.ratio > {draw_log_uniform(1.5, 3e3)}",
            draw_range_condition("s.ratio", 1, 100, 2, 10),
        ],
        "scale": [
            f"s.top > {draw_log_uniform(3, 1e6)}",
            f"0 < s.top < {draw_log_uniform(1e-6, 0.3)}",
            draw_range_condition("s.top", 1e-5, 1e4, 10, 100),
        ],
        "radius": [
            f"s.radius > {draw_log_uniform(2, 1e6)}",
            f"s.radius < {draw_log_uniform(1e-6, 0.5)}",
            draw_range_condition("s.radius", 1e-4, 1e3, 10, 100),
            "s.radius == 1",
            "s.radius % 1 == 0 and s.radius > 1",
            f"s.radius < s.top / {draw_log_uniform(1, 100)}",
        ],
        "zeros": [
            "not s.y.all()",
            f"len(s.nonzero_magnitudes) < {1 - fraction:.2f} * s.d",
            f"s.y[{rng.choice([0, -1])}] == 0",
            "len(s.nonzero_magnitudes) == s.d - 1",
        ],
        "ties": [
            "s.distinct_count < len(s.nonzero_magnitudes)",
            "s.distinct_count == s.d",
            "np.sum(s.magnitudes == s.top) > 1",
            f"s.distinct_count < len(s.nonzero_magnitudes) / {draw_count(2, 20)}",
            "s.distinct_count == 1 < len(s.nonzero_magnitudes)",
        ],
        "signs": [
            "s.y.min() > 0",
            "s.y.max() < 0",
            "s.y.min() >= 0",
            f"np.mean(s.y < 0) > {fraction}",
            "s.y[s.magnitudes.argmax()] < 0 < s.y.max()",
            "s.y[0] < 0 < s.y[-1]",
        ],
        "order": [
            "(s.y[1:] >= s.y[:-1]).all() and s.y[0] < s.y[-1]",
            "(s.y[1:] <= s.y[:-1]).all() and s.y[0] > s.y[-1]",
            "(s.magnitudes[1:] <= s.magnitudes[:-1]).all() and s.magnitudes[0] > s.magnitudes[-1]",
            "(s.magnitudes[1:] >= s.magnitudes[:-1]).all() and s.magnitudes[0] < s.magnitudes[-1]",
            f"s.magnitudes.argmax() == {rng.choice(['0', 's.d - 1'])}",
        ],
        "shape": [
            f"s.top > {draw_log_uniform(3, 300)} * s.magnitudes.mean()",
            f"s.top and s.nonzero_magnitudes.min() < {draw_log_uniform(1e-8, 1e-2)} * s.top",
            f"s.magnitudes.std() < {draw_log_uniform(1e-3, 0.3)} * s.magnitudes.mean()",
            f"s.top > {fraction} * s.magnitudes.sum()",
            "s.top and (s.y == np.rint(s.y)).all()",
        ],
        "solution": [
            f"s.ratio > 1 and s.support_size > {draw_count(2, 2000)}",
            "s.ratio > 1 and s.support_size == 1",
            f"s.ratio > 1 and s.support_size < {draw_log_uniform(0.01, 0.5)} * s.d",
        ],
        "memory": ["not s.array.flags.c_contiguous"],
    }
    if batched:
        expressions_by_kind["batch"] = [
            f"s.row_count > {draw_count(2, 3000)}",
            f"s.row_count > {(chunk := 2 ** rng.integers(2, 9))} and s.row_count % {chunk}",
            "s.row_count == 1",
            "s.row_count == s.d > 1",
            "s.row_count > s.d",
            "s.is_row_changed.any() and not s.is_row_changed.all()",
            "s.row_count > 1 and s.is_row_changed.all()",
            "s.row_count > 1 and not s.array.any(axis=1).all()",
            "s.row_count > 1 and np.isfortran(s.array)",
        ]
    return expressions_by_kind


def draw_conditions(rng, batched):
    """Draw one condition, or more often two of different kinds, favouring length and batch."""
    expressions_by_kind = _draw_expressions_by_kind(rng, batched)
    weights = np.array(
        [{"length": 4, "batch": 5, "memory": 0.4}.get(name, 1) for name in expressions_by_kind]
    )
    names = rng.choice(
        list(expressions_by_kind), 1 + (rng.random() < 0.8), False, weights / weights.sum()
    )
    return tuple(Condition(str(rng.choice(expressions_by_kind[name]))) for name in names)
