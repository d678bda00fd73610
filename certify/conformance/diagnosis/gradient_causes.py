"""Names the condition under which a gradient is wrong, if an experiment confirms one."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.diagnosis.variants import draw_jitter

_MAX_VARIED_CASES = 4
_MAX_VARIED_ROWS = 4


def find_gradient_condition(
    failed_cases: Sequence[TestCase], is_failing: Callable[[TestCase], bool | None]
) -> str:
    """Describe the inputs on which a gradient is wrong.

    Args:
        failed_cases: Every case on which it is wrong, the smallest first.
        is_failing: Whether it is wrong on a new case; None if there is nothing to compare.

    Returns:
        A suffix for "is wrong", or "". It names a feature only if all `failed_cases` have it, and
        pass without it.
    """

    def passes_variants(iter_variants: Callable[[TestCase], Iterator[TestCase]]) -> bool:
        cases = failed_cases[:: max(1, len(failed_cases) // _MAX_VARIED_CASES)]
        results = {is_failing(variant) for case in cases for variant in iter_variants(case)}
        return results - {None} == {False}

    has_batches = all(case.batch_shape for case in failed_cases)
    is_batch_required = has_batches and passes_variants(_iter_rows)
    has_zeros = not any(case.y.all() for case in failed_cases)
    if has_zeros and passes_variants(_iter_filled_cases):
        if is_batch_required:
            return ", but only in a batch with zero entries"
        return " at zero entries, as when it goes through sign(y)·|y|"
    return ", but only in a batch" if is_batch_required else ""


def _iter_rows(case: TestCase) -> Iterator[TestCase]:
    """Yield the first rows of the batch `case`, each by itself."""
    return map(case.select_row, range(min(len(case.y), _MAX_VARIED_ROWS)))


def _iter_filled_cases(case: TestCase) -> Iterator[TestCase]:
    """Yield `case` with distinct values for its zeros: small ones, and large ones."""
    values = draw_jitter(case, np.random.default_rng(0)) * (case.y_max or case.set_size or 1)
    for factor in (0.05, 0.5):
        yield case.with_values(np.where(case.y == 0, factor * values, case.y))
