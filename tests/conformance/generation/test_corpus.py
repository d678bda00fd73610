import subprocess
import sys

import numpy as np

from certify.conformance.generation.corpus import Corpus, CorpusSize
from certify.conformance.generation.strategies import draw_examples
from certify.conformance.specs import build_spec
from certify.sets import LpBall
from tests.conformance.answers import classify_level


def test_examples_depend_only_on_seed_and_write_no_files(tmp_path):
    (tmp_path / "constants.py").write_text(f"NUMBERS = {list(range(2, 400))}, 0.37, b'abc'")
    script = (
        "import constants, hypothesis\n"
        "hypothesis.settings.register_profile('odd', derandomize=True, max_examples=3)\n"
        "hypothesis.settings.load_profile('odd')\n"
        "from certify.conformance.generation.strategies import draw_examples\n"
        "print(draw_examples(5, 12))"
    )
    printed = subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == str(draw_examples(5, 12)) != str(draw_examples(6, 12))
    assert [path.name for path in tmp_path.iterdir()] == ["constants.py"]


def test_corpus_is_exact_in_dtype_and_has_both_levels():
    corpus = Corpus(build_spec(LpBall(1.5), "float32", frozenset("p")), 0, CorpusSize(10, 0, 100))
    assert all(np.array_equal(case.y, case.y.astype(np.float32)) for case in corpus.cases)
    assert {case.radius for case in corpus.cases} == {1}
    assert {classify_level(case) for case in corpus.hypothesis_cases} == {"standard", "extreme"}
