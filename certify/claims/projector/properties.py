"""Tests the checker's statements on `certify.project`, or on `certify.solve` for a multiplier."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import lru_cache, partial

from certify import projection
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.projector.perturbed import PerturbedSubject, make_perturbed_control
from certify.conformance.case import TestCase
from certify.conformance.comparison.evaluator import Evaluator
from certify.conformance.comparison.statistics import collect_statistics
from certify.conformance.diagnosis.diagnoser import Diagnoser
from certify.conformance.generation.corpus import Corpus, CorpusSize
from certify.conformance.result import Measurement, Unanswered
from certify.conformance.specs import build_spec
from certify.conformance.specs.lp_ball import build_ball_spec
from certify.conformance.statements.mathematical import AGREEMENT, PROPERTIES
from certify.conformance.subjects.in_process import InProcessSet, InProcessSubject
from certify.conformance.subjects.subject import Subject
from certify.conformance.tolerance.answer import PROMISED_ACCURACY, Accuracy
from certify.record import Cell, Outcome, Statement
from certify.sets import Set, parse_set

_QUICK_P = (0.0, 0.5, 1.0, 1.5, 3.0, math.inf)
_STANDARD_P = (*_QUICK_P, 0.1, 0.9, 1 + 1e-9, 1.1, 1.37, 2.0, 100.0, 1e7)
_FULL_P = (*_STANDARD_P, 0.01, 0.3, 1 - 1e-9, 1.001, 1.01, 1.9, 2.000001, 2.5, 4.0, 10.0, 1e3)
_MULTIPLIER_CLAIMS = ("kkt", "multiplier-norm")
SET_ACCURACY = 1e-13
QUANTITY = AGREEMENT.quantity
METHOD = "Judged as `certify check` judges any projector, on its hard and random inputs."


def build_projector_claims(
    project: Callable[..., object], solve: Callable[..., object]
) -> tuple[Claim, ...]:
    """Return a claim for each statement, about `solve` if it needs a multiplier, else `project`."""

    def build_claim(statement: Statement) -> Claim:
        def holds_for(p: float) -> bool:
            return not statement.hypotheses or statement.id in build_ball_spec(p).properties

        if statement.id in _MULTIPLIER_CLAIMS:
            subject = InProcessSubject(solve, "solve")
        else:
            subject = InProcessSubject(project)
        check = partial(check_ball, statement.id, subject)
        return Claim(
            **asdict(replace(statement, hypotheses=())),
            conditions=tuple(Condition(text, holds_for) for text in statement.hypotheses),
            cells=partial(_iter_cells, holds_for),
            check=check,
            control=make_perturbed_control(check),
        )

    return tuple(map(build_claim, (AGREEMENT, *PROPERTIES)))


def _iter_cells(holds_for: Callable[[float], bool], profile: Profile) -> Iterator[Cell]:
    """Yield the profile's cells at each p that satisfies `holds_for`."""
    p_values_by_dtype = {
        "float64": per_profile(profile, _QUICK_P, _STANDARD_P, _FULL_P),
        "float32": per_profile(profile, (1.5,), _QUICK_P, _STANDARD_P),
    }
    examples = per_profile(profile, 20, 100, 600)
    for dtype, p_values in p_values_by_dtype.items():
        for p in filter(holds_for, sorted(p_values)):
            yield {"p": p, "dtype": dtype, "examples": examples}


def check_ball(
    claim: str,
    subject: Subject,
    context: Context,
    p: float,
    dtype: str,
    examples: int,
    is_promised: bool = True,
    perturbed: bool = False,
) -> Outcome:
    """Test `claim` at the `is_promised` accuracy, or else on standard cases at SET_ACCURACY."""
    corpus = _build_ball_corpus(p, dtype, context.stream.seed, examples)
    if is_promised:
        return check_claim(claim, subject, PROMISED_ACCURACY[dtype], corpus, perturbed)

    def is_standard(case: TestCase) -> bool:
        return corpus.spec.classify_level(case) == "standard"

    return check_claim(claim, subject, Accuracy(SET_ACCURACY), corpus, perturbed, is_standard)


def check_set(
    claim: str, context: Context, region: str, examples: int, perturbed: bool = False
) -> Outcome:
    """Test `claim` on the fast projection onto the set named `region`, at SET_ACCURACY."""
    corpus = _build_set_corpus(parse_set(region), context.stream.seed, examples)
    accuracy = Accuracy(SET_ACCURACY)
    return check_claim(
        claim, InProcessSet(), accuracy, corpus, perturbed, corpus.spec.supports_case
    )


def check_claim(
    claim: str,
    subject: Subject,
    accuracy: Accuracy,
    corpus: Corpus,
    perturbed: bool,
    is_in_scope: Callable[[TestCase], bool] = lambda case: True,
) -> Outcome:
    """Test one statement of the checker with no screening, as the subject is the fast projector.

    Args:
        claim: The id of the statement.
        subject: The implementation under test.
        accuracy: The accuracy that it claims.
        corpus: The cases.
        perturbed: Whether to test the control instead, which stops at its first failure.
        is_in_scope: Which cases may be passed to the subject.

    Returns:
        The outcome, with a shrunk counterexample unless `perturbed` is set.
    """
    if perturbed:
        subject = PerturbedSubject(subject)
    evaluator = Evaluator(subject, corpus.spec, accuracy, corpus.solve_reference, is_in_scope)
    measure = None if claim == AGREEMENT.id else corpus.spec.properties[claim]
    if measure is None:
        results = map(evaluator.measure_agreement, filter(is_in_scope, corpus.reference_cases))
    else:
        results = map(partial(evaluator.measure_property, measure), corpus.cases)
    if perturbed:
        return _find_first_failure(results)
    statistics = collect_statistics(results)
    if measure is None:
        return Diagnoser(evaluator).diagnose_agreement(statistics)
    return Diagnoser(evaluator).diagnose_property(statistics, measure)


def _find_first_failure(results: Iterable[Measurement | Unanswered | None]) -> Outcome:
    """Return the outcome of the first failure among `results` alone, or else a pass."""
    for result in results:
        if isinstance(result, Measurement) and result.is_failure:
            return collect_statistics([result]).to_outcome()
    return Outcome(verdict="holds")


@lru_cache(64)  # The claims of one p share their cases.
def _build_ball_corpus(p: float, dtype: str, seed: int, example_count: int) -> Corpus:
    size = CorpusSize(
        example_count, reference_count=example_count // 2, max_length=200 * example_count
    )
    return Corpus(build_ball_spec(p, dtype), seed, size)


@lru_cache(64)
def _build_set_corpus(constraint_set: Set, seed: int, example_count: int) -> Corpus:
    """Return the corpus for a subject that has every parameter of the set built in."""
    spec = build_spec(constraint_set, variable_parameters=frozenset())
    return Corpus(spec, seed, CorpusSize(example_count, example_count, max_length=1))


CLAIMS = build_projector_claims(projection.project, projection.solve)
