"""Sets and solutions share no mutable array with the caller, and take no ambiguous argument."""

import numpy as np
import pytest

from certify import sets
from certify.sets.ball import build_sobolev_ellipsoid
from lpref import sets as reference_sets
from tests.sets.samples import ALL_SET_NAMES, NORM_BALL_NAMES, make_inputs


@pytest.mark.parametrize(
    ("name", "step"),
    [(name, None) for name in ALL_SET_NAMES] + [(name, 0.3) for name in NORM_BALL_NAMES],
)
def test_editing_arrays_does_not_change_derivative(name, step):
    constraint_set = sets.parse_set(name)
    y = make_inputs(constraint_set)
    v = np.random.default_rng(0).standard_normal(y.shape)
    expected, solution = (constraint_set.solve(array, step=step) for array in (y.copy(), y))
    for array in (y, solution.x, solution.jvp(v), solution.inside, solution.gap):
        array[...] = 7
    np.testing.assert_array_equal(solution.jvp(v, level=1), expected.jvp(v, level=1))
    np.testing.assert_array_equal(solution.divergence, expected.divergence)


@pytest.mark.parametrize("name", ["ball:p=3,d=2", "box:1,2", "ellipsoid:1,2"])
def test_cached_arrays_are_read_only(name):
    constraint_set = sets.parse_set(name)
    for array in (
        constraint_set.semi_axes,
        constraint_set.centered[0],
        constraint_set.longest_first,
        constraint_set.tail_radii,
    ):
        assert not array.flags.writeable


@pytest.mark.parametrize(
    "constructor",
    [
        sets.LpBall,
        sets.Sphere,
        sets.GroupBall,
        sets.SchattenBall,
        sets.Simplex,
        sets.MonotoneCone,
        build_sobolev_ellipsoid,
        *map(reference_sets.KINDS.get, ["ball", "sphere", "group", "schatten", "simplex"]),
        reference_sets.KINDS["monotone"],
    ],
)
def test_second_positional_argument_is_refused(constructor):
    with pytest.raises(TypeError, match="positional argument"):
        constructor(1, 5)
