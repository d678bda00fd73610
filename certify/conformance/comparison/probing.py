"""Finds out, by calling a subject, whether it takes inputs that no option declares.

A subject that raises on such an input is not given any more. One that returns is checked on them.
"""

from dataclasses import replace

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.comparison.evaluator import Evaluator, OutOfScopeError
from certify.conformance.specs.spec import OperatorSpec

# The sides differ from each other and from those of a row, so that none broadcasts by accident.
_PROBE_AXES = (2, 3, 7)
_PROBE_ENTRIES = (1, -0.8, 0.6, 0.3, -0.1) * 4


def probe_capabilities(evaluator: Evaluator) -> OperatorSpec:
    """Return the evaluator's spec, with the batch axes and per-entry bounds that are accepted."""
    spec = evaluator.spec
    capabilities = spec.config.capabilities
    batch_axes = capabilities.batch_axes
    row = _make_probe_case(spec)
    while batch_axes < capabilities.offered_batch_axes:
        axes = _PROBE_AXES[: batch_axes + 1]
        batch = replace(row, y=np.stack([row.y] * int(np.prod(axes))), batch_axes=axes)
        if not _is_accepted(evaluator, batch):
            break
        batch_axes += 1
    has_vector_bounds = bool(spec.config.scalar_bound_names) and _is_accepted(
        evaluator, _make_probe_case(spec.with_capabilities(has_vector_bounds=True))
    )
    return spec.with_capabilities(batch_axes=batch_axes, has_vector_bounds=has_vector_bounds)


def _make_probe_case(spec: OperatorSpec) -> TestCase:
    """Return a short case outside the set, within the declared length and scale."""
    capabilities = spec.config.capabilities
    entries = np.array(_PROBE_ENTRIES)
    if capabilities.max_dimension < 2 * len(entries):
        entries = entries[: 1 + int(capabilities.max_dimension) // 2]
    return spec.generator.make_case(entries * 2 * capabilities.unit_scale, 0.5)


def _is_accepted(evaluator: Evaluator, case: TestCase) -> bool:
    """Return whether the subject returns anything for `case`, correct or not."""
    try:
        call = evaluator.evaluate(case).call
    except OutOfScopeError:
        return False
    return call.x is not None or call.fault in ("shape", "non-finite")
