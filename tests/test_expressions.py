import math
import pickle

import pytest

from certify.errors import InputError
from certify.expressions import parse_expression


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10*d^-1/3", 2.5),
        ("d^(-1/3)", 0.25),
        ("d^-1/p", 1 / 16),
        ("d**0.5 / 2", 4),
        ("(d^2)/4", 1024),
        ("-2^2 + 1e1", 6),
        ("2^3^2", 512),
        ("8/4/2 - 1 - 1", -1),
        ("1/sqrt(1+log(d))", (1 + math.log(64)) ** -0.5),
        ("ceil(exp(1)) * floor(pi)", 9),
    ],
)
def test_expression_evaluates_after_pickling(text, value):
    assert pickle.loads(pickle.dumps(parse_expression(text)))(d=64, p=1.5) == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2d",
        "d^",
        "(d",
        "d)",
        "x",
        "log d",
        "d.real",
        "print(1)",
        "d^²/3",
        "d;1",
        "(" * 99,
        "1" * 101,
    ],
)
def test_invalid_syntax_raises_input_error(text):
    with pytest.raises(InputError):
        parse_expression(text)


@pytest.mark.parametrize("text", ["1/(d-2)", "(-d)^0.5", "9^9^9^9", "log(-d)", "p"])
def test_undefined_value_raises_input_error(text):
    with pytest.raises(InputError, match="value"):
        parse_expression(text)(d=2)
