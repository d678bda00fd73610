"""The declaration under which a refuted subject would pass, if there is one."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from certify.conformance.comparison.evaluator import Evaluator, OutOfScopeError
from certify.conformance.comparison.statistics import CheckStatistics
from certify.conformance.result import WrongAnswer
from lpref.tolerance import MAX_STANDARD_SCALE

# Beyond these, an output is a different result rather than an inaccurate one.
_TOLERANCES = [float(f"1e{power}") for power in range(-15, -2)]
# A declaration changes the cases that are drawn, so it has a margin. Tuned: test_suggestion.py.
_SAFETY_FACTOR = 3
_RESCALED_CASE_COUNT = 8


def suggest_declaration(wrong_answers: Sequence[WrongAnswer]) -> str | None:
    """Suggest the first that suffices of --atol, --scale, --tolerance, or the last two at once."""
    options = next(_iter_sufficient_options(wrong_answers), None) if wrong_answers else None
    if options is None:
        return None
    return (
        f"Every failure at the standard level lies within a limit that you can declare: {options}"
    )


def rerun_at_other_scales(
    evaluator: Evaluator, agreement: CheckStatistics
) -> Iterator[WrongAnswer]:
    """Rerun some failing cases at three scales, to be sure before suggesting `--scale`."""
    if agreement.has_hang:
        return
    evaluator = evaluator.fork()
    low, high = evaluator.spec.scale_range
    stride = max(1, len(agreement.failed_cases) // _RESCALED_CASE_COUNT)
    for case in agreement.failed_cases[::stride]:
        scale = math.sqrt(case.y_max * (case.set_size or case.y_max)) or 1
        for target in (1, 100 * low, high / 100):
            with suppress(OutOfScopeError):
                comparison = evaluator.evaluate(case.rescale(round(math.log2(target / scale))))
                if comparison.max_error_ratio > 1:
                    yield comparison.to_wrong_answer()


def _iter_sufficient_options(wrong_answers: Sequence[WrongAnswer]) -> Iterator[str]:
    """Yield the options that excuse all the `wrong_answers`, in order of preference."""
    max_error = _SAFETY_FACTOR * max(wrong.absolute_error for wrong in wrong_answers)
    yield from (f"--atol {atol:g}" for atol in _TOLERANCES if max_error <= atol)
    yield from _iter_scale_options(wrong_answers)
    unexcused = {
        tolerance: [
            wrong
            for wrong in wrong_answers
            if _SAFETY_FACTOR * wrong.absolute_error > tolerance * wrong.y_max
        ]
        for tolerance in _TOLERANCES
    }
    for tolerance, remaining in unexcused.items():
        if not remaining:
            yield f"--tolerance {tolerance:g}"
    for tolerance, remaining in unexcused.items():
        for scale_option in _iter_scale_options(remaining):
            yield f"{scale_option} --tolerance {tolerance:g}"


def _iter_scale_options(wrong_answers: Sequence[WrongAnswer]) -> Iterator[str]:
    """Yield ranges that contain 0.1 to 10 and exclude these cases by a decade, the widest first."""
    if not all(wrong.scales for wrong in wrong_answers):
        return
    exponent_ranges = {
        (math.floor(math.log10(min(wrong.scales))), math.ceil(math.log10(max(wrong.scales))))
        for wrong in wrong_answers
    }
    exponents = range(1, round(math.log10(MAX_STANDARD_SCALE)) + 1)
    for low, high in sorted(product(exponents, exponents), key=sum, reverse=True):
        if not any(-low - 1 <= first and last <= high + 1 for first, last in exponent_ranges):
            yield f"--scale 1e-{low}:1e{high}"
