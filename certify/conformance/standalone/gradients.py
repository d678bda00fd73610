"""Checks the derivative in y that PyTorch or JAX takes through a subject."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice, product

import numpy as np

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.diagnosis.counterexample import serialize_inputs
from certify.conformance.expected_failures import failure_summary
from certify.conformance.fast_solution import solve_fast
from certify.conformance.marshalling import format_array
from certify.conformance.result import CallResult
from certify.conformance.schedule import Check
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.statements.derivatives import GRADIENT_FINITE
from certify.conformance.subjects.remote import AnyRemoteSubject
from certify.conformance.subjects.subject import Subject
from certify.execution.streams import make_seeded_generator
from certify.record import Counterexample, Outcome, Verdict

_LENGTHS = (1, 2, 3, 6, 36)  # Few, as JAX compiles for each.
_LONG_LENGTH = 1100  # It gets no zeros or ties, and so is differentiable.
_MAX_COORDINATES = 64  # Longer cases are differenced along the cotangent alone.
_MAX_HARD_CASES = 80


@dataclass(frozen=True)
class _GradientResult:
    """The subject's gradient on one case.

    Attributes:
        case: The input.
        cotangent: v, in the gradient of ⟨v, Π(y)⟩.
        call: What the subject returned.
        expected: The gradient, or None if there is none or the subject returned none.
        error: The distance between the two, relative to the size of v.
        tolerance: The allowed `error`.
    """

    case: TestCase
    cotangent: Array
    call: CallResult
    expected: Array | None
    error: float
    tolerance: float


def run_gradient_checks(
    subject: AnyRemoteSubject, checks: list[Check], seed: int, tolerance: float | None
) -> Iterator[tuple[Check, Outcome]]:
    """Yield each of the gradient `checks` with its outcome. `tolerance` is that of --tolerance."""
    for (spec, level), group in groupby(checks, lambda check: (check.spec, check.level)):
        assert spec
        subject.timeouts.begin_suite(level)
        rng = make_seeded_generator(seed, "gradients")
        with np.errstate(all="ignore"):
            cases = [
                replace(case, cotangent=_draw_cotangent(case, rng))
                for case in _iter_cases(spec, rng)
                if case.is_finite
                and spec.supports_case(case)
                and spec.classify_level(case) == level
            ]
            results = [
                _compare_gradient(spec, case, subject.call(case), tolerance or 0) for case in cases
            ]
        for check in group:
            if check.claim == GRADIENT_FINITE.id:
                yield check, _check_finiteness(subject, results)
            else:
                yield check, _check_agreement(spec, subject, results)


def _iter_cases(spec: OperatorSpec, rng: np.random.Generator) -> Iterator[TestCase]:
    """Yield cases inside, on and outside the set, with zeros and ties, and some hard cases."""
    make_case = spec.generator.make_case
    unit = spec.config.capabilities.unit_scale
    for d, size_ratio in product(_LENGTHS, (3, 0.5, 1, 0.9, 0.05)):
        y = np.rint(16 * rng.standard_normal(d)) / 8 + 1 / 16
        with_zeros = y * (np.arange(d) % 2 == 0)
        with_ties = np.resize([y[0], y[0], -y[0], 0.5], d)
        for entries in (y, with_zeros, with_ties, y / 256, y * 64):
            yield make_case(entries * unit, size_ratio, "gradient")
        case = make_case(y * unit, size_ratio)
        yield case.with_values(0 * case.y)
        if spec.config.capabilities.accepts_batches:
            yield case.with_values([case.y, 0 * case.y, case.y / 4])
    for size_ratio in (3, 0.5, 0.05):
        yield make_case(rng.standard_normal(_LONG_LENGTH) * unit, size_ratio, "gradient")
    hard_cases = (
        case
        for case in spec.generator.iter_hard_cases(rng)
        if case.d <= _MAX_COORDINATES and np.isfinite(case.y).all()
    )
    yield from islice(hard_cases, _MAX_HARD_CASES)


def _draw_cotangent(case: TestCase, rng: np.random.Generator) -> Array:
    """Draw sixteenths, which are exact in every dtype, of magnitude 1/4 to 1."""
    shape = case.y.shape
    return np.asarray(rng.integers(4, 17, shape) * rng.choice([-1, 1], shape) / 16)


def _compare_gradient(
    spec: OperatorSpec, case: TestCase, call: CallResult, min_tolerance: float
) -> _GradientResult:
    """Compare the gradient that `call` returned with the difference quotients of each row."""
    cotangent = case.cotangent
    assert cotangent is not None
    tolerance = math.sqrt(max(min_tolerance, spec.tolerance_rule.estimate_relative_tolerance(case)))
    rows = [
        _differentiate_numerically(replace(case, y=case.y[index]), cotangent[index], tolerance)
        for index in np.ndindex(case.batch_shape)
    ]
    if call.x is None or any(row is None for row in rows):
        return _GradientResult(case, cotangent, call, None, 0.0, tolerance)
    expected = np.reshape(np.array(rows), case.y.shape)
    # Onto a set that is not convex, the derivative has no bound.
    error = np.abs(call.x - expected).max() / max(1, np.abs(expected).max())
    return _GradientResult(case, cotangent, call, expected, float(error), tolerance)


def _choose_step(case: TestCase, tolerance: float) -> float:
    """Return T^(2/3) of the scale: beyond kinks that rounding could cross, and well below √T."""
    return float(tolerance ** (4 / 3) * (case.y_max or case.set_size or 1))


def _differentiate_numerically(case: TestCase, v: Array, tolerance: float) -> Array | None:
    """Differentiate along `v`. A projection's Jacobian is symmetric, so this is the gradient.

    Returns:
        The central quotient, or None if any quotient or the closed form disagrees with it.
    """
    axis_count = case.d if case.d <= _MAX_COORDINATES else 0
    directions = np.concatenate([v[None], np.eye(axis_count, case.d).reshape(-1, *v.shape)])
    h = _choose_step(case, tolerance)
    x = solve_fast(case)
    quotients = np.array(
        [
            (solve_fast(replace(case, y=case.y + t * directions)) - x) / t
            for t in (h, -h, h / 8, -h / 8)
        ]
    )
    forward, backward, *_ = quotients
    central = (forward + backward) / 2
    along_v = central[0]
    # At a cone's apex, quotients can agree along every line and still not be linear.
    nonlinearity = np.tensordot(v.ravel(), central[1:], 1) - along_v if axis_count else 0
    # Quotients miss curvature on a scale far below their step, as at a tiny entry when p < 2.
    closed_form = case.constraint_set.solve(case.y, step=case.step).jvp(v)
    discrepancies = (np.ptp(quotients, axis=0), nonlinearity, closed_form - along_v)
    is_smooth = all(np.abs(discrepancy).max() <= tolerance / 2 for discrepancy in discrepancies)
    return along_v if is_smooth else None


def _check_finiteness(subject: Subject, results: list[_GradientResult]) -> Outcome:
    """Return the outcome of the claim that the gradient can be taken, and is finite."""
    failed = [result for result in results if result.call.fault]
    if not failed:
        return _build_outcome(results, results, [], None)
    smallest = min(failed, key=lambda result: result.case.y.size)
    cause = "its gradient cannot be taken"
    if smallest.call.fault == "non-finite":
        location = "" if smallest.case.y_max else " at y = 0"
        cause = (
            f"its gradient is NaN or infinite{location}, as when a norm, a root or an SVD is "
            "differentiated where it has a kink"
        )
    counterexample = _build_counterexample(subject, smallest, "finite numbers", cause)
    return _build_outcome(results, results, failed, counterexample)


def _check_agreement(
    spec: OperatorSpec, subject: Subject, results: list[_GradientResult]
) -> Outcome:
    """Return the outcome of the claim that the gradient is correct wherever there is one."""
    compared = [result for result in results if result.expected is not None]
    failed = [result for result in compared if result.error > result.tolerance]
    failed.sort(key=lambda result: result.case.y.size)
    confirmed = next((result for result in failed if _is_failure_confirmed(spec, result)), None)
    counterexample = None
    if confirmed and confirmed.expected is not None:
        cause = "its gradient is wrong"
        if all(not result.case.y.all() for result in failed):
            cause += " at zero entries, as when it goes through sign(y)·|y|"
        expected = format_array(confirmed.case.marshal(confirmed.expected.round(6) + 0.0))
        counterexample = _build_counterexample(subject, confirmed, expected, cause)
    max_ratio = max((result.error / result.tolerance for result in compared), default=0.0)
    outcome = _build_outcome(results, compared, failed, counterexample)
    return replace(outcome, interval=(max_ratio, max_ratio), relation="<=", bound=1.0)


def _is_failure_confirmed(spec: OperatorSpec, result: _GradientResult) -> bool:
    """Return whether a central quotient of the oracle also refutes the gradient of some row."""
    assert result.call.x is not None
    for index in np.ndindex(result.case.batch_shape):
        row = replace(result.case, y=result.case.y[index])
        v = result.cotangent[index]
        h = _choose_step(row, result.tolerance)
        forward, backward = (
            spec.oracle.solve_reference(replace(row, y=row.y + t * v), use_extended_budget=True)
            for t in (h, -h)
        )
        if forward and backward:
            expected = (forward.x - backward.x) / (2 * h)
            allowed = result.tolerance * max(1, np.abs(expected).max())
            if np.abs(result.call.x[index] - expected).max() > allowed:
                return True
    return False


def _build_counterexample(
    subject: Subject, result: _GradientResult, expected: str, cause: str
) -> Counterexample:
    case = result.case
    x = result.call.x
    return Counterexample(
        inputs=serialize_inputs([case]) | {"v": format_array(case.marshal(result.cotangent))},
        given=result.call.reason if x is None else format_array(case.marshal(x)),
        right=expected,
        cause=cause,
        snippet=subject.format_snippet([case]),
    )


def _build_outcome(
    results: list[_GradientResult],
    compared: list[_GradientResult],
    failed: list[_GradientResult],
    counterexample: Counterexample | None,
) -> Outcome:
    """Decide the verdict. A pass needs a quarter of `results` compared: half lie on kinks."""
    skip_reasons = [result.call.reason for result in results if result.call.is_skipped]
    details: dict[str, object] = {"cases": len(compared), "skipped": len(skip_reasons)}
    verdict: Verdict = "inconclusive"
    note = ""
    if counterexample:
        details["failures"] = failure_summary.summarize_failures(
            failure_summary.Failure.from_case(result.case, result.error, result.call.fault)
            for result in failed
        )
        verdict = "refuted"
        note = f"Fails on {len(failed):,} of {len(compared):,} cases."
    elif skip_reasons:
        note = f"{len(skip_reasons):,} skipped: {skip_reasons[0].rstrip('.')}."
    elif failed:
        note = f"{len(failed):,} cases look wrong, but the reference could not confirm them."
    elif 4 * len(compared) <= len(results):
        note = f"Only {len(compared):,} of {len(results):,} cases could be judged."
    else:
        verdict = "holds"
    return Outcome(verdict=verdict, note=note, details=details, counterexample=counterexample)
