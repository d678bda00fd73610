"""The checks of the calling contract, which apply to every call whatever its numbers are."""

import math
from collections.abc import Callable

import numpy as np

from certify.conformance.comparison.comparison import Comparison
from certify.conformance.result import Measurement, Unanswered
from certify.conformance.statements import contract


def _changes_dtype(comparison: Comparison) -> bool:
    """Return whether a floating-point input got an output of another dtype."""
    case = comparison.case
    return comparison.call.dtype not in (None, case.dtype) and not case.is_integer


CONTRACT_CHECKS: dict[str, Callable[[Comparison], bool]] = {
    contract.VALID_ANSWER: lambda comparison: comparison.call.fault is not None,
    contract.INPUT_UNCHANGED: lambda comparison: comparison.call.overwrote_input,
    contract.NO_STRAY_OUTPUT: lambda comparison: bool(comparison.call.stdout),
    contract.TYPE_PRESERVED: _changes_dtype,
}
"""For each claim, whether a call violates it."""


def measure_contract(claim: str, comparison: Comparison) -> Measurement | Unanswered:
    """Return the result of the contract check `claim` on one call: a ratio of 0 or infinity."""
    if CONTRACT_CHECKS[claim](comparison):
        with np.errstate(all="ignore"):
            return Measurement(comparison.case, math.inf, failure=comparison.failure)
    if comparison.call.x is None:
        return comparison.to_unanswered()
    return Measurement(comparison.case, 0.0)
