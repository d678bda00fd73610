"""The means at which the risk lab measures a risk. Repeated entries are stored as counts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.errors import InputError
from certify.risk.exact.closed_form import default_threshold
from certify.risk.model import Model
from certify.risk.normal import use_128_bits

_NORM_TOLERANCE = 1e-12  # Far above the error of a norm that the user scaled to the radius.


@dataclass(frozen=True)
class EqualEntries:
    """A mean with `k` equal entries of this `size`, then zeros; size None is on the sphere.

    At p = 0 there is no sphere, and None means the size σ√(2 log(ed/s)) that is hard to detect.
    """

    model: Model
    k: int
    size: float | None = None

    def __str__(self) -> str:
        return format_mean(self.get_value_counts())

    def get_value_counts(self) -> Iterable[tuple[arb, int]]:
        """Return the non-zero entries as (value, count) pairs."""
        return [(self._compute_entry_size(), self.k)] if self.k else []

    def get_nonzero_entries(self) -> Array:
        return np.full(self.k, float(self._compute_entry_size()))

    def to_vector(self) -> Array:
        """Return all d entries."""
        return np.pad(self.get_nonzero_entries(), (0, self.model.d - self.k))

    @use_128_bits
    def _compute_entry_size(self) -> arb:
        if self.size is not None or not self.k:
            return arb(self.size or 0)
        return self.model.height(self.k) if self.model.p else arb(default_threshold(self.model))


@dataclass(frozen=True)
class RunLengthMean:
    """A mean stored as (value, count) pairs of its non-zero entries; the others are 0."""

    model: Model
    value_counts: tuple[tuple[float, int], ...]

    @classmethod
    @use_128_bits
    def fit_to_ball(cls, model: Model, value_counts: list[tuple[float, int]]) -> RunLengthMean:
        """Return the mean with these `value_counts`, shrunk until it is provably in the ball.

        The input may lie outside the ball by a rounding error.
        """
        p = model.p
        radius = model.radius
        margin = 2.0**-53
        scaled = [
            (min(max(x, -radius), radius) if p else x, count) for x, count in value_counts if x
        ]
        while 0 < p < math.inf and not (
            sum((count * (arb(abs(x)) / radius) ** p for x, count in scaled), arb(0)) <= 1
        ):
            margin = min(1.0, 4 * margin)
            scaled = [(x * (1 - margin), count) for x, count in scaled if margin < 1]
        return cls(model, tuple(sorted(scaled, key=_get_negated_magnitude)))

    @property
    def k(self) -> int:
        """The number of non-zero entries."""
        return sum(count for _, count in self.value_counts)

    def __str__(self) -> str:
        return format_mean(self.value_counts)

    def get_value_counts(self) -> Iterable[tuple[float, int]]:
        """Return the non-zero entries as (value, count) pairs."""
        return self.value_counts

    def get_nonzero_entries(self) -> Array:
        return np.repeat(
            [x for x, _ in self.value_counts], [count for _, count in self.value_counts]
        )

    def to_vector(self) -> Array:
        """Return all d entries."""
        return np.pad(self.get_nonzero_entries(), (0, self.model.d - self.k))


@dataclass(frozen=True)
class Signal:
    """A mean that the user gave as a vector. Its sparsity `k` is not reported."""

    values: Array
    k: None = None

    def __str__(self) -> str:
        return "the given signal"

    def get_value_counts(self) -> Iterable[tuple[float, int]]:
        """Return all entries as (value, count) pairs."""
        distinct_values, counts = np.unique(self.values, return_counts=True)
        return zip(distinct_values.tolist(), counts.tolist(), strict=True)

    def get_nonzero_entries(self) -> Array:
        return np.extract(self.values != 0, self.values)

    def to_vector(self) -> Array:
        return self.values


def _get_negated_magnitude(entry: tuple[float, int]) -> float:
    """Return the sort key that puts (value, count) pairs of larger |value| first."""
    value, _ = entry
    return -abs(value)


def require_signal_in_ball(model: Model, signal: Array) -> Array:
    """Return `signal`, rescaled onto the sphere if rounding left it just outside the ball.

    A risk outside the ball says nothing about the worst case within it, and at a small enough
    noise level any distance counts.

    Raises:
        InputError: `signal` has the wrong length or lies outside the ball.
    """
    if len(signal) != model.d:
        raise InputError(f"signal has {len(signal)} entries, but d is {model.d}")
    scale = float(np.abs(signal).max()) or 1.0
    with np.errstate(over="ignore"):
        norm = (
            scale * float(np.linalg.norm(signal / scale, model.p))
            if model.p
            else int(np.count_nonzero(signal))
        )
    if norm > model.radius * (1 + _NORM_TOLERANCE):
        raise InputError(
            f"signal must lie in the ball: its l_{model.p:g} norm is {norm:.15g}, "
            f"and the radius {model.radius:.15g}"
        )
    if norm <= model.radius:
        return signal
    return np.clip(signal * (model.radius / norm), -model.radius, model.radius)


def format_mean(entries: Iterable[tuple[arb | float, int]]) -> str:
    """Return a description of a mean, given its non-zero `entries` as (value, count) pairs."""
    phrases = [f"{k} {'entry' if k == 1 else 'entries'} of size {float(x):.5g}" for x, k in entries]
    return ", ".join(phrases) or "the origin"


Mean = EqualEntries | RunLengthMean | Signal
