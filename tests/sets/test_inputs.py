"""Every set follows the input rules of the plain ball."""

import math
import re

import numpy as np
import pytest

from certify.errors import InputError
from certify.sets import parse_set
from tests.sets.samples import ALL_SET_NAMES, get_input_shape, make_inputs

each_set = pytest.mark.parametrize(
    "constraint_set", [*map(parse_set, ALL_SET_NAMES)], ids=ALL_SET_NAMES
)


@each_set
def test_projection_supports_batches_layouts_and_dtypes(constraint_set):
    y = make_inputs(constraint_set)
    x = constraint_set.project(y)
    assert not np.shares_memory(x, y)
    np.testing.assert_array_equal(y, make_inputs(constraint_set))
    np.testing.assert_allclose(
        [constraint_set.project(row.tolist()) for row in y], x, rtol=0, atol=1e-15
    )
    strided_y = np.asfortranarray([y, y])[:, ::-1]
    strided_y.setflags(write=False)
    np.testing.assert_allclose(constraint_set.project(strided_y)[1, ::-1], x, rtol=0, atol=1e-15)
    assert constraint_set.project(y.astype(int)).dtype == np.float64
    np.testing.assert_allclose(
        constraint_set.project(np.float16(y)), np.float16(x), atol=4e-3, strict=True
    )
    empty = constraint_set.solve(y[:0])
    assert empty.x.shape == empty.jvp().shape == y[:0].shape
    assert empty.divergence.shape == (0,)


@each_set
def test_interior_point_is_returned_bit_for_bit(constraint_set):
    if constraint_set.kind not in ("sphere", "simplex", "hyperplane"):
        y = constraint_set.project(make_inputs(constraint_set)[0])
        y += (constraint_set.project(np.zeros(y.shape)) - y) * 0.5
        assert constraint_set.project(y).tobytes() == y.tobytes()
        assert constraint_set.solve(y).inside is True


@each_set
@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_error_names_non_finite_entry(constraint_set, value):
    y = np.ones((2, *get_input_shape(constraint_set)))
    y.flat[-1] = value
    index = ", ".join(str(n - 1) for n in y.shape)
    with pytest.raises(InputError, match=re.escape(f"y[{index}] is {value}")):
        constraint_set.project(y)


@pytest.mark.parametrize(
    ("name", "y", "options", "message"),
    [
        ("simplex", [-math.inf] * 2, {}, "a finite entry"),
        ("simplex", [1, 2], {"total": -1}, "total is -1"),
        ("simplex", [1j, 2], {}, "real numbers"),
        ("simplex", [1, 2], {"radius": 2}, "radius is not an option"),
        ("simplex", np.float32([1]), {"total": 1e300}, "too large for float32"),
        ("simplex:cap=0.5", [1, -math.inf], {}, r"row 0: sum\(cap\)=0.5 < total=1.0"),
        ("simplex", [1, 2], {"center": None}, "center is not an option"),
        ("simplex", [1, 2], {"feasible": True}, "feasible is not an option"),
        ("psd", [[1]], {"axis": -1}, "axis is not an option"),
        ("ball:p=2", [1, 2], {"step": 1, "radius": 2}, "radius is not an option"),
        ("ball:p=2", [1, 2], {"step": 1, "feasible": True}, "feasible is not an option"),
        ("simplex", [[1, 2], [-math.inf] * 2], {}, "row 1 has none"),
        ("ball:p=2", np.float16([[1, 2]]), {"center": [0, 1e6]}, r"float16.*x\[1\] is 999999"),
        ("simplex", [np.ma.array([1, 2], mask=[0, 1])], {}, "masked"),
        ("simplex", [1, 2], {"step": 1}, "no prox"),
        ("box:lower=1e300,upper=inf", np.float32([1]), {}, "too large for float32"),
        ("hyperplane:normal=1e-300,offset=1e300", [1], {}, "too large for float64"),
        ("group:p=1", [1, 2], {}, "must be a matrix"),
        ("group:p=0,radius=1.5", [[1, 2]], {}, "whole count"),
        ("psd", [[1, 2]], {}, "square"),
        ("sphere:p=2", [], {}, "an entry"),
    ],
)
def test_invalid_call_raises(name, y, options, message):
    with pytest.raises(InputError, match=message):
        parse_set(name).solve(y, **options)


@pytest.mark.parametrize(
    "name",
    ["sphere:p=3", "hyperplane:normal=[0,0]", "monotone:lower=1,upper=0", "simplex:total=inf"],
)
def test_invalid_parameters_raise(name):
    with pytest.raises(InputError):
        parse_set(name)


@pytest.mark.parametrize("name", ["psd", "schatten:p=0,radius=1"])
def test_low_rank_member_is_returned_bit_for_bit(name):
    y = np.outer([1.0, 2, 3], [1, 2, 3])
    assert parse_set(name).project(y).tobytes() == y.tobytes()


@each_set
def test_huge_row_does_not_affect_tiny_row(constraint_set):
    y = make_inputs(constraint_set)[:2]
    y[0] *= 1e305
    y[1] *= 1e-305
    np.testing.assert_allclose(
        constraint_set.project(y)[1], constraint_set.project(y[1]), rtol=1e-14
    )
