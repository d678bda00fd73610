"""The greedy search for a simpler failing case.

A candidate replaces the current case only if it is finite, strictly less complex, and still fails.
So the result always fails, and the search terminates.
"""

from collections.abc import Callable, Iterator
from functools import partial

from certify.conformance.case import TestCase
from certify.conformance.generation.complexity import MAX_READABLE_SIZE, compute_complexity
from certify.conformance.shrinking import passes
from certify.conformance.specs.spec import CaseGenerator

type ShrinkPass = Callable[[TestCase], Iterator[TestCase]]

_MAX_ATTEMPTS = 150
_MAX_TOTAL_ENTRIES = 40_000_000


def shrink_case(
    generator: CaseGenerator, case: TestCase, is_failing: Callable[[TestCase], bool]
) -> TestCase:
    """Return the simplest case that still `is_failing`, within a bounded number of attempts."""
    tried = {hash(case.key)}
    entry_count = 0

    def find_simpler_case(current: TestCase, shrink_pass: ShrinkPass) -> TestCase | None:
        nonlocal entry_count
        complexity = compute_complexity(current)
        for candidate in shrink_pass(current):
            if len(tried) > _MAX_ATTEMPTS or entry_count > _MAX_TOTAL_ENTRIES:
                break
            is_new = candidate.is_finite and hash(candidate.key) not in tried
            if is_new and compute_complexity(candidate) < complexity:
                tried.add(hash(candidate.key))
                entry_count += candidate.y.size
                if is_failing(candidate):
                    return candidate
        return None

    for shrink_pass in _list_passes(generator, case):
        while simpler := find_simpler_case(case, shrink_pass):
            case = simpler
    return case


def _list_passes(generator: CaseGenerator, case: TestCase) -> list[ShrinkPass]:
    """List the passes in order. Each is repeated until it finds nothing."""
    use_textbook = partial(_apply_to_last_row, generator.iter_shrink_candidates)
    shorten = partial(_apply_to_last_row, partial(passes.iter_shorter_cases, generator))
    simplify = partial(_apply_to_last_row, partial(passes.iter_simpler_values, generator))
    first_passes: list[ShrinkPass] = [passes.iter_smaller_batches, use_textbook]
    if case.d > MAX_READABLE_SIZE:
        first_passes.append(simplify)
    return [*first_passes, shorten, simplify, shorten, simplify]


def _apply_to_last_row(shrink_pass: ShrinkPass, case: TestCase) -> Iterator[TestCase]:
    """Apply `shrink_pass`; for a batch, to its last row, repeating each candidate in every row."""
    if not case.batch_shape:
        return shrink_pass(case)
    return (passes.broadcast_like(row, case) for row in shrink_pass(case.select_row(-1)))
