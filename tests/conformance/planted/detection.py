"""Runs the standard level on many planted subjects at once.

The cases of a check do not depend on the outputs, so one pass over them serves every subject of a
setup. A subject runs only those on which its conditions hold, as it is exact on the others.
"""

from itertools import chain

from certify.conformance.check_run import CORPUS_SIZE, DESIGN_SIZES
from certify.conformance.generation.corpus import Corpus
from certify.conformance.generation.design import Design
from tests.conformance.direct import (
    diagnose_claim,
    marshal_arguments,
    plan_spec,
    run_standard_cases,
)
from tests.conformance.planted.conditions import CallStatistics


def find_undetected(subjects, seed):
    """Return those of `subjects`, which share one setup, that no check refutes."""
    spec = plan_spec(**subjects[0].setup._asdict())
    undetected = list(subjects)

    def is_refuted(subject, case):
        runner = run_standard_cases(subject, spec, [case])
        failed = [claim for claim, check in runner.statistics.items() if check.failure_count]
        return any(diagnose_claim(runner, claim).verdict == "refuted" for claim in failed)

    designed = Design(spec, seed, DESIGN_SIZES["function"], radii_ndim=1).iter_standard_cases()
    for case in chain(Corpus(spec, seed, CORPUS_SIZE).cases, designed):
        if undetected and spec.classify_level(case) == "standard":
            seen = CallStatistics(*marshal_arguments(case))
            undetected = [
                subject
                for subject in undetected
                if not (subject.is_triggered(seen) and is_refuted(subject, case))
            ]
    return undetected
