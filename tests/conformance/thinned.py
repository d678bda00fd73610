"""Makes a whole check quick, for tests of everything but the mathematics."""

from certify.conformance import check_run
from certify.conformance.generation.corpus import Corpus, CorpusSize
from certify.conformance.generation.design import Design, DesignSize


class SmallCorpus(Corpus):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.named_cases = [case for case in self.named_cases if case.d <= 3][::4]
        self.random_cases = []


class DesignWithoutBoundaryValues(Design):
    def iter_standard_cases(self, constants=()):
        return super().iter_standard_cases()


def reduce_inputs(monkeypatch):
    corpus_size = CorpusSize(example_count=3, reference_count=0, max_length=1)
    extent = DesignSize(octaves=2, thorough=0, repeats=1)
    monkeypatch.setattr(check_run, "Corpus", SmallCorpus)
    monkeypatch.setattr(check_run, "Design", DesignWithoutBoundaryValues)
    monkeypatch.setattr(check_run, "CORPUS_SIZE", corpus_size)
    monkeypatch.setattr(check_run, "DESIGN_SIZES", dict.fromkeys(check_run.DESIGN_SIZES, extent))
