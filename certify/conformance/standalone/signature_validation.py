"""Distinguishes a subject that is called with the wrong convention from one that is wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.subjects.remote import AnyRemoteSubject
from certify.errors import InputError

_SMOKE_TEST_INPUTS = ([1.5, -2.5, 0.75, 2.0], [2.0, 0.5, -1.25, 3.0, -1.75, 1.0])
# Far above rounding in any dtype, and far below the effect of a wrong axis.
_TOLERANCE = 0.02
_ADVICE_BY_FAULT = {
    "shape": "It must return one array shaped like y: wrap it in a function that does",
    "garbled": "It must reply with one line of JSON, which holds the request's id and x",
    "hang": "If it needs longer, raise --timeout",
}
_FUNCTION_ADVICE = "Check --args, --array, --with and --batch-only"
_PROGRAM_ADVICE = "Check the request that it expects"


def validate_calling_convention(subject: AnyRemoteSubject, specs: Sequence[OperatorSpec]) -> None:
    """Raise InputError if a subject that has failed a check did so because of how it is called."""
    # Functions often support only some p, and 1 and 2 are the likeliest.
    specs = sorted(specs, key=lambda spec: spec.config.traits.p not in (None, 1, 2))
    likeliest, *_ = specs
    capabilities = likeliest.config.capabilities
    if capabilities.is_function and not capabilities.batch_only:
        _reject_batch_only_function(subject, likeliest)
    for case in (case for spec in specs for case in _iter_smoke_tests(spec)):
        if subject.has_output or (subject.first_fault and subject.first_fault.fault == "hang"):
            break
        subject.call(case)
    if not subject.has_output and (first := subject.first_fault):
        default_advice = _FUNCTION_ADVICE if capabilities.is_function else _PROGRAM_ADVICE
        stderr = f" ({subject.stderr.pop_tail()})" if first.fault == "crash" else ""
        raise InputError(
            f"no call of {subject.name} gave an answer. The first: {first.reason}{stderr}. "
            f"{_ADVICE_BY_FAULT.get(str(first.fault), default_advice)}"
        )


def _reject_batch_only_function(subject: AnyRemoteSubject, spec: OperatorSpec) -> None:
    """Raise InputError if the function accepts a vector only as a batch of one."""
    declared = spec.config.capabilities
    image_axes = 3 if spec.config.constraint_set.ndim == 1 else 1
    cases = list(_iter_smoke_tests(spec))
    for axes in dict.fromkeys([declared.vector_axes, image_axes]):
        capabilities = replace(declared, batched=False, batch_only=True, vector_axes=axes)
        if cases and all(
            _requires_batch(subject, case, replace(case, capabilities=capabilities))
            for case in cases
        ):
            option = f" --vector-axes {axes}" if axes != declared.vector_axes else ""
            raise InputError(
                f"{subject.name} takes only batches, whose first axis counts the vectors: "
                f"pass --batch-only{option}"
            )


def _requires_batch(subject: AnyRemoteSubject, unbatched: TestCase, batched: TestCase) -> bool:
    """Return whether the subject fails on `unbatched` for lack of the batch axis of `batched`."""
    result = subject.call(unbatched)
    if _is_close(result.x, solve_fast(unbatched)):
        return False
    if result.fault not in (None, "exception", "shape"):
        return False
    had_output = subject.has_output
    batched_x = subject.call(batched).x
    subject.has_output = had_output
    if batched_x is None or _is_close(result.x, batched_x):
        return False
    if result.fault:
        return not had_output or _is_close(batched_x, solve_fast(unbatched))
    # Whether or not it is correct on a batch, it has taken each entry of the vector for a row.
    try:
        entrywise_x = solve_fast(replace(unbatched, y=unbatched.y[:, None]))
    except InputError:
        return False
    return unbatched.constraint_set.ndim == 1 and _is_close(result.x, entrywise_x[:, 0])


def _iter_smoke_tests(spec: OperatorSpec) -> Iterator[TestCase]:
    """Yield short cases outside the set, at a scale that the subject has declared."""
    for entries in _SMOKE_TEST_INPUTS:
        y = np.multiply(entries, spec.config.capabilities.unit_scale)
        case = spec.generator.make_case(y, 0.4, "wiring")
        if case.is_finite and spec.supports_case(case):
            yield case


def _is_close(x: Array | None, expected: Array) -> bool:
    """Return whether there is an output `x`, within 2% of `expected` in the maximum norm."""
    return x is not None and bool(np.abs(x - expected).max() <= _TOLERANCE * np.abs(expected).max())
