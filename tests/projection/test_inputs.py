"""Bad input raises a one-line InputError that names the argument."""

import math
import re

import numpy as np
import pytest

import certify
from certify.errors import InputError

INVALID_ARGUMENTS = [
    ({"y": 3.0}, "y must be a vector"),
    ({"y": ["1", "2"]}, "y must be numeric"),
    ({"y": [1.0, None]}, "y must be numeric"),
    ({"y": [[1.0], [1.0, 2.0]]}, "y must be numeric"),
    ({"y": [10**400]}, "y must be numeric"),
    ({"y": np.ma.array([1.0, 2.0], mask=[0, 1])}, "y has masked entries"),
    ({"y": [1, complex(1, math.nan)]}, "y[1] is"),
    ({"y": [[np.ma.array([1.0, 2.0], mask=[0, 1])]]}, "y has masked entries"),
    ({"y": ([1.0, 2.0], [1.0, np.ma.masked])}, "y has masked entries"),
    ({"center": [np.ma.masked, 1]}, "center has masked entries"),
    ({"center": [1, math.inf]}, "center[1] is inf"),
    ({"center": [1j, 0]}, "center must be real"),
    ({"center": [1, 2, 3]}, "center has shape (3,)"),
    ({"weights": [1, 0]}, "weights[1] is 0"),
    ({"weights": 2, "p": 0.5}, "p must be at least 1"),
    ({"p": -1}, "p is -1"),
    ({"p": math.nan}, "p is nan"),
    ({"p": "2"}, "p must be numeric: found text"),
    ({"p": [1, 2]}, "p must be one number"),
    ({"radius": -0.5}, "radius is -0.5"),
    ({"radius": math.nan}, "radius is nan"),
    ({"radius": 1j}, "radius must be real"),
    ({"radius": [1, 2]}, "radius has shape (2,)"),
    ({"y": np.ones((2, 3)), "radius": [1, -2]}, "radius[1] is -2"),
    ({"p": 0, "radius": 1.5}, "radius is 1.5, but must be a whole count"),
    ({"y": np.ones((2, 3)), "p": 0, "radius": [1, 0.5]}, "radius[1] is 0.5"),
    ({"axis": 1}, "axis is 1"),
    ({"axis": 0.5}, "axis is 0.5"),
    ({"axis": (0, -1)}, "names an axis twice"),
    ({"workers": 0}, "workers, unless -1 for all cores, must be"),
    ({"workers": 1.5}, "got 1.5"),
]


@pytest.mark.parametrize("function", [certify.project, certify.solve])
@pytest.mark.parametrize(("arguments", "message"), INVALID_ARGUMENTS)
def test_invalid_argument_raises_input_error(function, arguments, message):
    with pytest.raises(InputError, match=re.escape(message)):
        function(**{"y": np.array([1.0, 2.0]), "p": 1, **arguments})


@pytest.mark.parametrize("p", [0, 0.5, 1, 1.5, 2, 1e7, math.inf])
@pytest.mark.parametrize("bad", [math.nan, -math.inf])
@pytest.mark.parametrize("radius", [0, 1, math.inf])
def test_non_finite_entry_is_reported_with_index(p, bad, radius):
    for d in (3, 70_001):
        y = np.ones((2, d))
        y[1, d - 2] = bad
        with pytest.raises(InputError, match=re.escape(f"y[{d - 2}] is {bad}")):
            certify.project(y[1], p, radius)
        with pytest.raises(InputError, match=re.escape(f"y[{d - 2}, 1] is {bad}")):
            certify.project(y.T, p, radius, axis=0, workers=2)
