"""Hand-written cases and answers for l_p balls, for tests of the error measures."""

from dataclasses import replace

import numpy as np

from certify.conformance.specs.lp_ball import build_ball_spec
from certify.conformance.tolerance.answer import Accuracy, Answer

DEFAULT_ACCURACY = Accuracy()


def make_case(y, p, radius=1.0, **fields):
    generator = build_ball_spec(p, fields.get("dtype", "float64")).generator
    return replace(generator.build_case(y, radius=radius), **fields)


def make_unbounded_case(y, p):
    case = make_case(y, p)
    return replace(case, constraint_set=case.constraint_set.replace(radius=np.inf))


def get_rule(case):
    """Return the tolerance rule that a check applies to `case`."""
    return build_ball_spec(case.p, case.dtype).tolerance_rule


def classify_level(case):
    return get_rule(case).limits.classify(case)


def wrap_output(case, x, accuracy=DEFAULT_ACCURACY, log_multiplier=None):
    """Return `x` as the `Answer` to `case`."""
    return Answer(case, np.array(x, float), get_rule(case), accuracy, log_multiplier)


def compute_allowed_error(accuracy, case, solution_max):
    return wrap_output(case, case.y, accuracy).compute_allowed_error(solution_max)


def make_answer(y, p, radius, x, allowed=None, accuracy=DEFAULT_ACCURACY, log_multiplier=None):
    """Return the answer `x`. `allowed` overrides the allowed error of an entry."""
    answer = wrap_output(make_case(y, p, radius), x, accuracy, log_multiplier)
    if allowed is not None:
        answer.allowed_error = allowed
    return answer


def has_threshold(measure, y, p, radius, x, error, **options):
    """Return whether `measure` passes with just over `error` allowed, and fails with just under."""
    with np.errstate(all="ignore"):
        loose, tight = (
            measure(make_answer(y, p, radius, x, error * factor, **options))
            for factor in (1.002, 0.998)
        )
    return loose <= 1 < tight
