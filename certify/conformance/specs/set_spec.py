"""Composes the spec of a set or a prox from the few functions that are particular to it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.operator_config import OperatorConfig, Traits
from certify.conformance.oracles.oracle import Oracle
from certify.conformance.oracles.sets import SetOracle
from certify.conformance.properties.catalogue import list_set_properties, select_properties
from certify.conformance.specs.set_generator import SetGenerator, SetSampler
from certify.conformance.specs.spec import KnownErrors, OperatorSpec
from certify.conformance.tolerance.answer import Answer
from certify.conformance.tolerance.levels import Condition, make_set_limits
from certify.conformance.tolerance.rules import make_set_rule
from certify.record import Cell


def compose_set_spec(
    config: OperatorConfig,
    sampler: SetSampler,
    *,
    iter_wrong_results: Callable[[TestCase], Iterable[tuple[str, Array]]],
    iter_symptoms: Callable[[Answer, Array], Iterable[str]] | None = None,
    estimate_cost: Callable[[TestCase], float] = lambda case: case.d,
    standard_conditions: tuple[Condition, ...] = (),
    is_spectral: bool = False,
) -> OperatorSpec:
    """Compose a spec with the tolerance rule, oracle and properties that suit every set.

    Args:
        config: The operator under test.
        sampler: How its cases are drawn.
        iter_wrong_results: Its known wrong formulas; see `KnownErrors`.
        iter_symptoms: Its recognizable defects; see `KnownErrors`.
        estimate_cost: The reference's time on a case, in units of that for one entry of a box.
        standard_conditions: Further conditions of its standard level.
        is_spectral: Whether the set is defined by a spectrum.

    Returns:
        The spec.
    """
    traits = config.traits
    generator = SetGenerator(config, sampler)
    limits = make_set_limits(config, generator.is_well_posed, standard_conditions)
    oracle = SetOracle(traits, estimate_cost)
    candidates = list_set_properties(limits, generator.supports_case, oracle.measure_infeasibility)
    return OperatorSpec(
        config=config,
        label=_make_label(config),
        generator=generator,
        tolerance_rule=make_set_rule(limits),
        oracle=oracle,
        properties=select_properties(candidates, traits),
        known_errors=KnownErrors(
            iter_wrong_results=iter_wrong_results,
            iter_symptoms=iter_symptoms or _iter_prox_symptoms,
            describe_error=partial(describe_set_error, traits, oracle),
            is_spectral=is_spectral,
        ),
    )


def describe_set_error(traits: Traits, oracle: Oracle, answer: Answer) -> str:
    """Say whether a wrong `answer` is outside the set, or in it but not nearest to y."""
    if not traits.is_projection:
        return "is not the minimiser"
    if oracle.measure_infeasibility(answer) > 1:
        return "ends outside the set"
    return "ends in the set, but not at the nearest point"


def _iter_prox_symptoms(answer: Answer, expected: Array) -> Iterator[str]:
    """Yield the defect that the prox of any norm can have."""
    if answer.case.step is not None and not expected.any():
        yield "misses the case in which the answer should be 0"


def _make_label(config: OperatorConfig) -> Cell:
    kind = config.constraint_set.kind
    name = f"{kind} prox" if config.is_prox else kind
    if config.traits.p is None:
        return {"set": name}
    return {"p": config.traits.p, "set": name}
