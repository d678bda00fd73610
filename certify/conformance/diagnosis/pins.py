"""Derives the pins of a suite's failures, and keeps only those that probes confirm."""

import math
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from certify.conformance.comparison.comparison import Comparison
from certify.conformance.comparison.contract_checks import CONTRACT_CHECKS
from certify.conformance.comparison.evaluator import Evaluator, OutOfScopeError
from certify.conformance.comparison.statistics import CheckStatistics
from certify.conformance.diagnosis.pin_probes import RESIZE_MOVE, ProbeResults, run_probes
from certify.conformance.expected_failures import margins
from certify.conformance.expected_failures.entry import Table
from certify.conformance.expected_failures.failure_summary import (
    INPUT_TRAITS,
    RESULT_TRAITS,
    Coordinate,
    Failure,
)
from certify.execution.streams import make_seeded_generator
from certify.record import Outcome

_MIN_PASSING_PROBES = 3
# A result's trait cannot be removed by a move, so it must recur on this many failing probes.
_MIN_FAILING_PROBES = 100
# Changing entries changes a spectrum too, so no move isolates these in a spectral set.
_ENTRY_TRAITS = ("zeros", "ties", "negatives")
# Each probe of such a fault would cost a restart of the subject.
_UNPROBED_KINDS = ("hang", "crash", "garbled")


@np.errstate(all="ignore")
def attach_confirmed_pins(
    outcomes: dict[str, Outcome],
    evaluator: Evaluator,
    statistics: Mapping[str, CheckStatistics],
    contract_claims: Collection[str],
    seed: int,
) -> dict[str, Outcome]:
    """Return `outcomes` with "pins" in each failure group.

    Args:
        outcomes: The outcomes of one suite, by claim.
        evaluator: The evaluator of that suite.
        statistics: Its statistics, by claim.
        contract_claims: The claims that get pins of their own. All others share theirs.
        seed: Determines the probes.

    Returns:
        The new outcomes.
    """
    shared_claims = tuple(claim for claim in outcomes if claim not in contract_claims)
    updated = dict(outcomes)
    for claims in (shared_claims, *((claim,) for claim in outcomes if claim in contract_claims)):
        contract_check = None
        if claims != shared_claims:
            contract_check = CONTRACT_CHECKS.get(claims[0])
        pins_by_kind = _confirm_pins_by_kind(
            evaluator.fork(),
            [statistics[claim] for claim in claims],
            contract_check or _has_wrong_result,
            seed,
        )
        for claim in claims:
            details = outcomes[claim].details
            if "failures" in details:
                groups = [
                    group | {"pins": pins_by_kind[group["kind"]]} for group in details["failures"]
                ]
                updated[claim] = replace(outcomes[claim], details=details | {"failures": groups})
    return updated


def _has_wrong_result(call: Comparison) -> bool:
    return call.max_error_ratio > 1


def _confirm_pins_by_kind(
    evaluator: Evaluator,
    checks: list[CheckStatistics],
    is_failing: Callable[[Comparison], bool],
    seed: int,
) -> dict[str, Table]:
    """Probe around each kind of failure of `checks`, and return the pins that survive."""
    failures = [failure for check in checks for failure in check.failures]
    kinds = {failure.kind for failure in failures}
    failed_calls = []
    if not kinds.issubset(_UNPROBED_KINDS):
        for case in dict.fromkeys(case for check in checks for case in check.failed_cases):
            with suppress(OutOfScopeError):
                failed_calls.append(evaluator.evaluate(case))
    pins_by_kind = {}
    for kind in sorted(kinds):
        # An error can cross the limit between small and large, and the entry must then cover it.
        similar_kinds = {kind}
        if kind in ("small", "large"):
            similar_kinds |= {"small", "large"} - kinds
        start_calls = [
            call
            for call in failed_calls
            if kind not in _UNPROBED_KINDS and is_failing(call) and call.failure.kind == kind
        ]
        probes = run_probes(
            evaluator,
            start_calls,
            is_failing,
            similar_kinds,
            make_seeded_generator(seed, "pins"),
        )
        observed = [failure for failure in failures if failure.kind == kind]
        pins_by_kind[kind] = _select_pins(observed, probes, evaluator.spec.known_errors.is_spectral)
    return pins_by_kind


def _select_pins(observed: list[Failure], probes: ProbeResults, is_spectral: bool) -> Table:
    """Return the pins that cover the `observed` failures and the `probes`, and are confirmed."""
    failures = observed + probes.failures
    pins: Table = {}
    # If no probe fails, any move removes the failure, and a pass shows nothing.
    if probes.failures:
        for name in failures[0].coordinates:
            if bounds := _confirm_range(name, failures, probes):
                pins[name] = bounds
        if traits := _confirm_traits(failures, probes, is_spectral):
            pins["only_with"] = traits
    if observed[0].fault is None:
        pins["max_error"] = margins.widen_error(max(failure.error for failure in failures))
    return pins


def _confirm_range(
    name: Coordinate, failures: list[Failure], probes: ProbeResults
) -> list[float] | None:
    """Return the range of `name`, open at an end beyond which too few probes pass; or None."""
    values = [failure.coordinates[name] for failure in failures]
    low, high = margins.widen_range(name, min(values), max(values), len(set(values)))
    # A probe that lost a trait, or became 0, passes for that reason wherever it lies.
    passing_values = [
        location.coordinates[name]
        for move, location in probes.passes
        if move not in INPUT_TRAITS and location.coordinates["scale"]
    ]
    # Resizing also changes the entries, which alone may be what removes the failure.
    if name == "length" and not probes.failure_counts[RESIZE_MOVE]:
        return None
    has_low = sum(value < low for value in passing_values) >= _MIN_PASSING_PROBES
    has_high = sum(value > high for value in passing_values) >= _MIN_PASSING_PROBES
    if not (has_low or has_high):
        return None
    return [low if has_low else 0, high if has_high else math.inf]


def _confirm_traits(failures: list[Failure], probes: ProbeResults, is_spectral: bool) -> list[str]:
    """Return the traits of all `failures` whose removal passes, or that many probes reproduce."""
    confirmed = [
        trait
        for trait in INPUT_TRAITS
        if not (is_spectral and trait in _ENTRY_TRAITS)
        and sum(move == trait and trait not in location.traits for move, location in probes.passes)
        >= _MIN_PASSING_PROBES
    ]
    if len(probes.failures) >= _MIN_FAILING_PROBES and failures[0].kind == "large":
        confirmed += RESULT_TRAITS
    return [trait for trait in confirmed if all(trait in failure.traits for failure in failures)]
