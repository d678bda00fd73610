import json
import pickle

import pytest

from certify.errors import InputError
from certify.sets import ConvexSet, from_json, parse_set
from certify.sets.names import KINDS, SHORTHANDS, list_examples

EXAMPLES = [example for kind in KINDS | SHORTHANDS for example in list_examples(kind)]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_parses(name):
    assert isinstance(parse_set(name), ConvexSet)


def test_name_accepts_run_lengths_and_any_parameter_order():
    body = parse_set("weighted:3, 0.5x2 ,p=4")
    assert (body.p, body.semi_axes.tolist()) == (4, [3, 0.5, 0.5])
    assert parse_set("ball:d=2,radius=3,p=inf").semi_axes.tolist() == [3, 3]


@pytest.mark.parametrize(
    "name",
    [
        *[
            "",
            "cube:1",
            "box",
            "box:",
            "box:a",
            "box:1x",
            "box:1x2x3",
            "box:1x0",
            "box:-1",
            "box:p=2,1",
        ],
        *[
            "box:1x99999999999",
            "box:1x9999999,1x9999999",
            "ball:d=2",
            "weighted:p=0.5,1",
            "ball:p=nan,d=2",
        ],
        *["ball:p=2,p=3,d=2", "ball:p=2,d=2,1", "ball:p=2=3,d=2", "weighted:1,2", "orthant:d=1.5"],
    ],
)
def test_invalid_name_raises_one_line_error(name):
    with pytest.raises(InputError, match=r"^set [^\n]*$"):
        parse_set(name)


@pytest.mark.parametrize(
    "name",
    [
        *EXAMPLES,
        "ball:p=0.5,center=[1,2x2]",
        "ball:p=1.5,d=100,radius=2",
        "box:lower=-inf,upper=[0]",
        "halfspace:normal=[1,2],offset=3",
        "monotone:d=10",
        "simplex:total=2,cap=0.5",
        "soc:d=3",
    ],
)
def test_set_round_trips_through_name_json_and_pickle(name):
    constraint_set = parse_set(name)
    assert {constraint_set} == {
        parse_set(constraint_set.name),
        pickle.loads(pickle.dumps(constraint_set)),
    }
    form = json.loads(json.dumps(constraint_set.to_json(), allow_nan=False))
    assert from_json(form).replace(d=constraint_set.dimension) == constraint_set
    assert constraint_set != parse_set("ball:p=7")
    with pytest.raises(AttributeError):
        constraint_set.d = 3
