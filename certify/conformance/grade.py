"""Certifies a file of answers to the golden vectors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from certify.conformance.comparison.evaluator import Evaluator
from certify.conformance.comparison.statistics import collect_statistics
from certify.conformance.diagnosis.diagnoser import Diagnoser
from certify.conformance.expected_failures import reading
from certify.conformance.reporting import build_certificate, build_findings
from certify.conformance.result import CallResult
from certify.conformance.schedule import Check
from certify.conformance.settings import Settings
from certify.conformance.specs import golden
from certify.conformance.specs.golden import GoldenVector, VectorGroup
from certify.conformance.statements import STATEMENTS
from certify.conformance.statements.mathematical import AGREEMENT
from certify.conformance.subjects.recorded import RecordedSubject, read_answers
from certify.conformance.tolerance.answer import Accuracy
from certify.errors import InputError
from certify.record import Certificate, Level, Outcome
from certify.report import directory


def grade_answers(
    answers: str | Path, *, dtype: str | None = None, out: str | Path | None = None, **options: Any
) -> Certificate:
    """Compare a JSON Lines file of protocol replies with the golden vectors.

    Of each set that the file answers, every vector of the chosen p must be answered.

    Args:
        answers: The path of the file.
        dtype: The dtype to grade. By default, each one that the file uses.
        out: A directory for the report. By default none is written.
        **options: p, level, tolerance and expected_failures, as in `certify.check`.

    Returns:
        The certificate, with one finding for each set, p, dtype and level.

    Raises:
        InputError: The file is malformed, or no golden vector has a chosen p.
    """
    settings = Settings(dtype=dtype or "float64", **options)
    expected_failures = reading.load_expected_failures(settings.expected_failures or (), STATEMENTS)
    vectors = {vector.id: vector for vector in golden.load_golden_vectors()}
    calls = read_answers(Path(answers), vectors)
    answered = [vectors[vector_id] for vector_id in calls]
    dtypes = [dtype] if dtype else sorted({vector.dtype for vector in answered}, reverse=True)
    set_names = {golden.get_group(vector).name for vector in answered}
    groups: dict[VectorGroup, list[GoldenVector]] = {}
    for vector in sorted(vectors.values(), key=lambda vector: vector.dtype, reverse=True):
        group = golden.get_group(vector)
        has_chosen_p = not settings.p_values or group.p in settings.p_values
        if has_chosen_p and group.name in set_names and group.dtype in dtypes:
            groups.setdefault(group, []).append(vector)
    if absent := set(settings.p_values) - {group.p for group in groups}:
        raise InputError(f"no golden vectors have p = {min(absent)}; `certify check` takes any p")

    def list_p_values(*graded_dtypes: str) -> list[float]:
        return sorted({p for _, p, name in groups if p is not None and name in graded_dtypes})

    if out is not None:
        directory.archive_previous_report(Path(out))

    accuracy = Accuracy(settings.tolerance)
    results = [
        result for members in groups.values() for result in _grade_group(members, calls, accuracy)
    ]
    caveats = ["Only the golden vectors were graded; `certify check` tests properties too."]
    for name in dtypes:
        caveats += replace(settings, dtype=name).list_caveats(list_p_values(name))
    dtype_option = ["--dtype", "float64"] if dtype == "float64" else []
    certificate = build_certificate(
        subject=str(answers),
        command=[
            "certify",
            "vectors",
            "grade",
            str(answers),
            *dtype_option,
            *settings.to_command_line(),
        ],
        seed=settings.seed,
        planned_count=len(results),
        findings=build_findings(results, settings),
        expected_failures=expected_failures,
        caveats=caveats,
        recorded_settings=settings.to_record(list_p_values(*dtypes)),
    )
    if out is not None:
        directory.publish(certificate, out)
    return certificate


def _grade_group(
    vectors: Sequence[GoldenVector], calls: Mapping[str, CallResult], accuracy: Accuracy
) -> Iterator[tuple[Check, Outcome]]:
    """Yield the agreement check at each level of the `vectors` of one set, p and dtype."""
    spec = golden.build_grading_spec(vectors[0])
    vectors_by_case = {golden.read_case(vector): vector for vector in vectors}
    vectors_by_key = {case.key: vector for case, vector in vectors_by_case.items()}
    subject = RecordedSubject(calls, {key: vector.id for key, vector in vectors_by_key.items()})
    evaluator = Evaluator(
        subject, spec, accuracy, lambda case: golden.read_solution(vectors_by_key[case.key])
    )
    level: Level
    for level in get_args(Level):
        if cases := [case for case, vector in vectors_by_case.items() if vector.level == level]:
            statistics = collect_statistics(map(evaluator.measure_agreement, cases))
            outcome = Diagnoser(evaluator, can_rerun=False).diagnose_agreement(statistics)
            yield Check(AGREEMENT.id, spec, spec.config.dtype, level), outcome
