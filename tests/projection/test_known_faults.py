"""Inputs on which released libraries have gone wrong, each with its expected result."""

import math

import numpy as np
import pytest

import certify

FAULTS = {
    "no test for inside": (1, [0.1, -0.2], 1, [0.1, -0.2]),
    "always scales to the sphere": (2, [0.3, 0.4], 1, [0.3, 0.4]),
    "scales the origin": (2, [0.0, 0.0], 1, [0, 0]),
    "rescaling taken for projection": (1, [2.0, 1.0], 1, [1, 0]),
    "threshold off by one": (1, [1, 0.8], 1, [0.6, 0.4]),
    "cancellation": (1, [1e16], 1, [1]),
    "cancellation with two entries": (1, [1e17, 1], 1, [1, 0]),
    "cancellation in float32": (1, np.float32([1e8, 1]), 1, [1, 0]),
    "absolute tolerance": (1, [3e-6, -4e-6], 1e-6, [0, -1e-6]),
    "overflow in the norm": (2, [3e300, -4e300], 1e300, [6e299, -8e299]),
    "underflow in the norm": (2, [3e-300, -4e-300], 1e-300, [6e-301, -8e-301]),
    "radius 0": (1, [1.0, -2.0], 0, [0, 0]),
    "count 0": (0, [1.0, -2.0], 0, [0, 0]),
    "integer input": (1, [3, -3], 1.5, [0.75, -0.75]),
    "a zero entry": (3, [2.0, 0.0], 1, [1, 0]),
    "large p treated as inf": (100, [2.0, 2.0], 1, [2**-0.01, 2**-0.01]),
    "one norm for a whole batch": (2, [[3, 4], [0.3, 0.4]], 1, [[0.6, 0.8], [0.3, 0.4]]),
}


@pytest.mark.parametrize(("p", "y", "radius", "expected"), FAULTS.values(), ids=FAULTS)
def test_project_avoids_known_fault(p, y, radius, expected):
    x = certify.project(np.asarray(y), p, radius)
    np.testing.assert_allclose(x, expected, rtol=0, atol=1e-15 * np.abs(expected).max())


def test_project_terminates_on_huge_entries():
    x = certify.project([3e300, -4e300], 1.5, 1e300)
    np.testing.assert_allclose(x, [4.7186e299, -7.7015e299], rtol=1e-5)


@pytest.mark.parametrize("p", [0, 1, 1.5, 2, math.inf])
def test_input_is_not_modified(p):
    y = np.array([2.0, 1.0])
    certify.project(y, p)
    certify.solve(y, p)
    assert y.tolist() == [2, 1]
    assert y.flags.writeable
