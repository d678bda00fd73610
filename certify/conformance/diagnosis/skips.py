"""Describes the inputs that a subject skipped, and the option that declares them out of scope."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from certify.conformance.case import TestCase
from certify.conformance.comparison.comparison import Comparison
from certify.conformance.diagnosis.suggestion import iter_scale_options
from certify.conformance.generation.complexity import select_simplest
from certify.conformance.marshalling import format_array
from certify.conformance.result import WrongAnswer

_MIN_MAX_DIMENSION = 3  # The least value of --max-dimension.
_MAX_SHOWN_ENTRIES = 6


class _SkippedInput(NamedTuple):
    """The length, ‖y‖∞ and magnitudes of a skipped case, and whether it is a batch."""

    d: int
    y_max: float
    magnitudes: WrongAnswer
    is_batch: bool


class SkipLog:
    """Summarizes the calls of one suite. It keeps one skipped case, and a few numbers of each."""

    def __init__(self) -> None:
        self._skipped: list[_SkippedInput] = []
        self._example: TestCase | None = None
        self._max_answered_length = 0
        self._has_answered_batch = False

    def record_call(self, comparison: Comparison) -> None:
        case = comparison.case
        if comparison.call.x is not None:
            self._max_answered_length = max(self._max_answered_length, case.d)
            self._has_answered_batch |= bool(case.batch_shape)
        elif comparison.call.is_skipped:
            magnitudes = comparison.to_wrong_answer()
            scales = tuple(min(scale, sys.float_info.max) for scale in magnitudes.scales)
            magnitudes = replace(magnitudes, scales=scales)  # A radius may be infinite.
            self._skipped.append(
                _SkippedInput(case.d, case.y_max, magnitudes, bool(case.batch_shape))
            )
            if self._example is None or case.y.size <= self._example.y.size:
                (self._example,) = select_simplest([self._example or case, case], 1)

    def describe_skips(self) -> str:
        """Return sentences with one skipped input, the ranges of all, and any option for them."""
        if self._example is None:
            return ""
        lengths = _format_range([skipped.d for skipped in self._skipped], ",")
        scales = _format_range([skipped.y_max for skipped in self._skipped], ".2g")
        advice = next(self._iter_advice(self._example), "No option excludes just these inputs.")
        return (
            f"One skipped input: {_format_input(self._example)}. "
            f"The skipped inputs have length {lengths} and max|y| {scales}. {advice}"
        )

    def _iter_advice(self, example: TestCase) -> Iterator[str]:
        """Yield a sentence for each option that excludes every skipped input."""
        if not self._max_answered_length:
            yield "If it is meant for other sets, name them with --p or --set."
        are_batches = all(skipped.is_batch for skipped in self._skipped)
        if are_batches and example.capabilities.batched and not self._has_answered_batch:
            yield "All are batches: omit --batched."
        min_length = min(skipped.d for skipped in self._skipped)
        if min_length > self._max_answered_length >= _MIN_MAX_DIMENSION:
            yield f"To declare this limit, pass --max-dimension {self._max_answered_length}."
        for option in iter_scale_options([skipped.magnitudes for skipped in self._skipped]):
            yield f"To declare this limit, pass {option}."


def _format_range(values: Sequence[float], format_spec: str) -> str:
    """Format the least and the greatest of `values`, or one number if they print alike."""
    ends = (format(value, format_spec) for value in (min(values), max(values)))
    return " to ".join(dict.fromkeys(ends))


def _format_input(case: TestCase) -> str:
    """Format the start of y, and the parameters that are single numbers."""
    scalars = [
        f"{name} = {value!r}"
        for name, value in case.arguments.items()
        if isinstance(value, int | float)
    ]
    return ", ".join([f"y = {format_array(case.input_array, _MAX_SHOWN_ENTRIES)}", *scalars])
