"""Searches around known failures for others, to disprove a pin before it is written.

A *probe* is a failing case after one random *move*. A probe that fails can be moved again, so the
search spreads as far as the defect does, and the probes that pass show where it ends.
"""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from certify.conformance.case import TestCase
from certify.conformance.comparison.comparison import Comparison
from certify.conformance.comparison.evaluator import Evaluator, OutOfScopeError
from certify.conformance.diagnosis import variants
from certify.conformance.expected_failures.failure_summary import Failure
from certify.conformance.fast_solution import change_layout
from lpref.sets.tolerance import SIZE_PARAMETERS

type Move = Callable[[TestCase, Generator], TestCase]

_PROBE_COUNT = 600
_MAX_TOTAL_ENTRIES = 10_000_000
_MAX_SHORT_PROBE_SIZE = 4096
_MAX_START_CASES = 200
_EXTREME_PARENT_PROBABILITY = 0.5
_REDRAW_PROBABILITY = 0.3


@dataclass
class ProbeResults:
    """The probes around the failures of one kind.

    Attributes:
        failures: The summary of each probe that failed.
        passes: The name of the move and the location of each probe that passed.
        failure_counts: The number of failed probes, by move.
    """

    failures: list[Failure] = field(default_factory=list)
    passes: list[tuple[str, Failure]] = field(default_factory=list)
    failure_counts: Counter[str] = field(default_factory=Counter)


def run_probes(
    evaluator: Evaluator,
    failed_calls: Sequence[Comparison],
    is_failing: Callable[[Comparison], bool],
    kinds: Container[str],
    rng: Generator,
) -> ProbeResults:
    """Run probes that start from `failed_calls`.

    Args:
        evaluator: Calls the subject, on the cases of one level.
        failed_calls: Failures of one kind.
        is_failing: Whether a call violates the claim.
        kinds: The kinds of failure that count as theirs. Any other counts neither way.
        rng: Chooses the moves.

    Returns:
        The probes that could be run.
    """
    results = ProbeResults()
    if not failed_calls:
        return results
    stride = max(1, len(failed_calls) // _MAX_START_CASES)
    parents = [(call.case, call.failure) for call in failed_calls[::stride]]
    max_size = max(_MAX_SHORT_PROBE_SIZE, 2 * min(case.y.size for case, _ in parents))
    entry_count = 0
    for _ in range(_PROBE_COUNT):
        parent, parent_failure = _choose_parent(parents, rng)
        # The move that removes a trait has the name of that trait.
        names = [*_GENERAL_MOVES, *(name for name in _REMOVALS if name in parent_failure.traits)]
        name = names[rng.integers(len(names))]
        case = (_GENERAL_MOVES | _REMOVALS)[name](parent, rng)
        if case.y.size > max_size or case.key == parent.key:
            continue
        try:
            call = evaluator.evaluate(case)
        except OutOfScopeError:
            continue
        if is_failing(call):
            if call.failure.kind in kinds:
                parents.append((case, call.failure))
                results.failures.append(call.failure)
                results.failure_counts[name] += 1
        elif call.answer:
            results.passes.append((name, Failure.from_case(case, 0.0)))
        entry_count += case.y.size
        if entry_count > _MAX_TOTAL_ENTRIES:
            break
    return results


def _choose_parent(
    parents: list[tuple[TestCase, Failure]], rng: Generator
) -> tuple[TestCase, Failure]:
    """Draw any of `parents`, or one at an end of the range of a random coordinate."""
    parent = parents[rng.integers(len(parents))]
    if rng.random() >= _EXTREME_PARENT_PROBABILITY:
        return parent
    _, failure = parent
    names = list(failure.coordinates)
    name = names[rng.integers(len(names))]
    sign = rng.choice([-1, 1])
    return max(parents, key=lambda other: sign * other[1].coordinates[name])


def _draw_factor(rng: Generator) -> float:
    """Draw a factor between 2^-16 and 2^16, as often within 2 of 1 as beyond."""
    return float(2 ** (rng.choice([-1, 1]) * 2 ** rng.uniform(-4, 4)))


def _scale_size(case: TestCase, factor: float) -> TestCase:
    """Multiply the radius, total or step of `case` by `factor`."""
    sizes = {
        name: np.ceil(value * factor) if case.is_l0 else value * factor
        for name, value in case.arguments.items()
        if name in SIZE_PARAMETERS
    }
    return case.with_values(case.y, **sizes)


def _scale_problem(case: TestCase, rng: Generator) -> TestCase:
    return case.rescale(int(rng.choice([-1, 1]) * 2 ** rng.uniform(0, 5)))


def _resize_input(case: TestCase, rng: Generator) -> TestCase:
    """Change each side of y by one factor, and the set's size by a random power of it."""
    factor = 2 ** rng.uniform(-2, 2) if rng.integers(2) else 2 ** rng.uniform(-0.3, 0.3)
    row_shape = [max(1, round(side * factor)) for side in variants.get_row_shape(case)]
    resized = variants.resize_case(case, row_shape)
    if case.y_max and rng.random() < _REDRAW_PROBABILITY:
        resized = variants.redraw_entries(resized, rng)
    if rng.integers(2) and resized.is_finite:
        return _scale_size(resized, (resized.d / case.d) ** rng.uniform(0.5, 1))
    return resized


def _fill_zeros(case: TestCase, rng: Generator) -> TestCase:
    """Replace the zeros by small or large values, which are equal or distinct."""
    value = (case.y_max or case.set_size or 1) * rng.choice([1e-6, 1e-3, 0.5])
    values = variants.draw_jitter(case, rng) * value if rng.integers(2) else value
    return case.with_values(np.where(case.y == 0, values, case.y))


def _break_ties(case: TestCase, rng: Generator) -> TestCase:
    step = 10 ** rng.uniform(-9, -1)
    return case.with_values(case.y * (1 - step * variants.draw_jitter(case, rng)))


def _remove_negatives(case: TestCase, rng: Generator) -> TestCase:
    """Drop the signs, which keeps the magnitudes; or shift y, which keeps the gaps."""
    y = case.unmasked_y
    return case.with_values(np.abs(y) if rng.integers(2) else y - y.min())


def _select_random_row(case: TestCase, rng: Generator) -> TestCase:
    while case.batch_shape:
        case = case.select_row(int(rng.integers(len(case.y))))
    return case


def _separate_spectrum(case: TestCase, rng: Generator) -> TestCase:
    return case.with_values(variants.separate_spectrum(case, 10 ** rng.uniform(-4, 0)))


RESIZE_MOVE = "resize"
_GENERAL_MOVES: dict[str, Move] = {
    "scale problem": _scale_problem,
    "scale y": lambda case, rng: case.with_values(case.y * _draw_factor(rng)),
    "scale set": lambda case, rng: _scale_size(case, _draw_factor(rng)),
    RESIZE_MOVE: _resize_input,
}
_REMOVALS: dict[str, Move] = {
    "zeros": _fill_zeros,
    "ties": _break_ties,
    "negatives": _remove_negatives,
    "integers": lambda case, rng: replace(case, is_integer=False),
    "batch": _select_random_row,
    "view": lambda case, rng: change_layout(case, "C"),
    "spectral_ties": _separate_spectrum,
}
