import numpy as np
import pytest

import certify
from tests.conformance.thinned import reduce_inputs


@pytest.fixture(autouse=True)
def use_few_cases(monkeypatch):
    reduce_inputs(monkeypatch)


def check_with_skips(is_skipped, **options):
    def clip_or_skip(y, p, radius):
        if is_skipped(y):
            raise NotImplementedError("unsupported")
        return y.clip(-radius, radius)

    return certify.check(clip_or_skip, p="inf", only="agreement", **options)


@pytest.mark.parametrize(
    ("is_skipped", "options", "advice", "declaration"),
    [
        (lambda y: len(y) > 3, {}, "pass --max-dimension 3.", {"max_dimension": 3}),
        (lambda y: np.abs(y).max() > 1e5, {}, "pass --scale 1e-7:1e4.", {"scale": "1e-7:1e4"}),
        (lambda y: y.ndim > 1, {"batched": True}, "omit --batched.", {}),
    ],
)
def test_skip_names_option_that_declares_it(is_skipped, options, advice, declaration):
    certificate = check_with_skips(is_skipped, **options)
    assert certificate.status == "inconclusive"
    assert certificate.findings[0].note.endswith(advice)
    assert check_with_skips(is_skipped, **declaration).status == "certified"


def test_skip_shows_input_and_range_but_no_option_that_would_not_help():
    note = check_with_skips(lambda y: len(y) == 2).findings[0].note
    assert "One skipped input: y = [" in note
    assert "have length 2 and max|y|" in note
    assert note.endswith("No option excludes just these inputs.")
