"""The pipeline: for each spec and level, generate, execute and compare, then diagnose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.comparison.evaluator import Evaluator
from certify.conformance.comparison.layouts import detect_radii_ndim
from certify.conformance.comparison.statistics import CheckStatistics
from certify.conformance.diagnosis.diagnoser import diagnose_checks
from certify.conformance.diagnosis.suggestion import rerun_at_other_scales, suggest_declaration
from certify.conformance.generation.corpus import Corpus, CorpusSize
from certify.conformance.generation.coverage import summarize_coverage
from certify.conformance.generation.design import Design, DesignSize
from certify.conformance.result import WrongAnswer
from certify.conformance.runner import SuiteRunner
from certify.conformance.schedule import Check, find_lowest_level
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.standalone.history import check_history
from certify.conformance.statements import contract
from certify.conformance.statements.mathematical import AGREEMENT
from certify.conformance.subjects.remote import AnyRemoteSubject
from certify.conformance.subjects.time_budget import TimeBudget
from certify.conformance.tolerance.answer import Accuracy
from certify.record import Level, Outcome

CORPUS_SIZE = CorpusSize(example_count=60, reference_count=30, max_length=2000)
# A line of JSON costs a program a hundred times what an array costs a function.
DESIGN_SIZES = {"function": DesignSize(), "program": DesignSize(thorough=13)}
# The fractions of the time limit that designed cases may take: for one spec, and for all.
_MAX_FRACTION_PER_SPEC = 1 / 10
_MAX_TOTAL_FRACTION = 1 / 2
_NO_OUTPUT_ADVICE = (
    "It answered nothing at this p. If it is not meant for this p, name the right ones with --p; "
    "otherwise check how it is called."
)


@dataclass
class CheckRun:
    """The state of one `certify check`. `constants` are the numbers in the subject's code."""

    subject: AnyRemoteSubject
    specs: Sequence[OperatorSpec]
    accuracy: Accuracy
    seed: int
    constants: Sequence[float] = ()
    time_limit: float = 600.0
    _corpora: dict[OperatorSpec, Corpus] = field(default_factory=dict)
    _stdout_statistics: dict[OperatorSpec, CheckStatistics] = field(default_factory=dict)
    # These three are of the standard level.
    _designs: list[Design] = field(default_factory=list)
    _wrong_answers: list[WrongAnswer] = field(default_factory=list)
    _refuted_claims: set[str] = field(default_factory=set)

    def run_checks(self, checks: list[Check]) -> Iterator[tuple[Check, Outcome]]:
        """Yield each of the `checks` with its outcome. One suite serves a spec and a level."""
        for (spec, level), group in groupby(checks, lambda check: (check.spec, check.level)):
            self.subject.timeouts.begin_suite(level)
            selected_checks = list(group)
            if spec is None:
                specs = [other for other in self.specs if find_lowest_level(other) == level]
                history = check_history(self.subject, specs, self.accuracy)
                outcomes = {contract.HISTORY_INDEPENDENCE: history}
            else:
                outcomes = self._run_suite(spec, level, [check.claim for check in selected_checks])
            if level == "standard":
                self._refuted_claims |= {
                    claim for claim, outcome in outcomes.items() if outcome.verdict == "refuted"
                }
            yield from ((check, outcomes[check.claim]) for check in selected_checks)

    def summarize_run(self) -> dict[str, object]:
        """Return the declarations, coverage and suggestion for the certificate, after the run."""
        config = self.specs[0].config
        summary: dict[str, object] = {"declared": config.capabilities.describe_limits()}
        summary |= summarize_coverage(config, self._designs)
        # No declaration excuses a violation of the contract.
        refuted = self._refuted_claims
        is_excusable = refuted and refuted.isdisjoint(contract.NON_NUMERIC_CLAIMS)
        if is_excusable and (suggestion := suggest_declaration(self._wrong_answers)):
            summary["suggestion"] = suggestion
        return summary

    def _run_suite(self, spec: OperatorSpec, level: Level, claims: list[str]) -> dict[str, Outcome]:
        """Run the corpus and the design of `spec` at `level`, and diagnose the `claims`."""
        corpus = self._corpora.pop(spec, None) or Corpus(spec, self.seed, CORPUS_SIZE)
        if level == "standard":
            self._corpora[spec] = corpus  # The extreme level uses it again.
        budget = TimeBudget(self.subject)
        is_in_scope = partial(spec.is_in_scope, level=level)
        runner = SuiteRunner(
            Evaluator(budget, spec, self.accuracy, corpus.solve_reference, is_in_scope)
        )
        if spec.config.capabilities.is_function:
            # A function's prints at the standard level are reported with the extreme one.
            runner.statistics[contract.NO_STRAY_OUTPUT] = self._stdout_statistics.setdefault(
                spec, runner.statistics[contract.NO_STRAY_OUTPUT]
            )

        reference_cases = set(corpus.reference_cases)
        for case in corpus.cases:
            if spec.supports_case(case) and spec.classify_level(case) == level:
                runner.run_case(case, use_reference=case in reference_cases)
        for case in filter(is_in_scope, self._start_design(runner, budget, level)):
            runner.run_case(case)

        self.subject.timeouts.begin_shrinking()
        outcomes = diagnose_checks(runner.evaluator, runner.statistics, claims)
        if level == "standard":
            self._collect_wrong_answers(runner)
        return self._annotate_outcomes(outcomes, runner.has_output)

    def _start_design(
        self, runner: SuiteRunner, budget: TimeBudget, level: Level
    ) -> Iterator[TestCase]:
        """Give the design its time budget, and return an iterator over its cases at `level`."""
        spec = runner.evaluator.spec
        radii_ndim = detect_radii_ndim(runner.evaluator.fork(spec.supports_case))
        fraction = min(_MAX_FRACTION_PER_SPEC, _MAX_TOTAL_FRACTION / len(self.specs))
        budget.set_remaining_time(self.time_limit * fraction / (1 if level == "standard" else 4))
        extent = DESIGN_SIZES["function" if spec.config.capabilities.is_function else "program"]
        design = Design(
            spec, self.seed, extent, radii_ndim, budget.has_time_for, runner.was_compared
        )
        if level == "extreme":
            return design.iter_extreme_cases()
        self._designs.append(design)
        return design.iter_standard_cases(self.constants)

    def _collect_wrong_answers(self, runner: SuiteRunner) -> None:
        """Keep the runner's wrong answers, and test any resulting suggestion at other scales."""
        self._wrong_answers += runner.wrong_answers
        if suggest_declaration(self._wrong_answers):
            agreement = runner.statistics[AGREEMENT.id]
            with np.errstate(all="ignore"):
                self._wrong_answers += rerun_at_other_scales(runner.evaluator, agreement)

    def _annotate_outcomes(
        self, outcomes: dict[str, Outcome], has_output: bool
    ) -> dict[str, Outcome]:
        """Add the suite's stderr to `outcomes`, and advice if no call had an output."""
        if stderr := self.subject.stderr.pop_text():
            validity = outcomes[contract.VALID_ANSWER]
            details = validity.details | {"stderr": stderr}
            outcomes = outcomes | {contract.VALID_ANSWER: replace(validity, details=details)}
        if has_output:
            return outcomes
        return {
            claim: replace(outcome, note=f"{outcome.note} {_NO_OUTPUT_ADVICE}")
            for claim, outcome in outcomes.items()
        }
