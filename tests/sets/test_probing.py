import math
from types import SimpleNamespace

import numpy as np
import pytest

from certify.errors import InputError
from certify.estimators.packing import PackingTree, SplitSample, packing_estimator, set_mle
from certify.risk.entropy import LocalEntropy
from certify.risk.set_minimax import set_minimax
from certify.sets import parse_set
from certify.sets.probing import require_convex_set
from tests.sets.samples import Diagonal, Disc

ELLIPSE = parse_set("ellipsoid:3,1")


def make_custom_set(project=ELLIPSE.project, dimension=2, diameter=6.0):
    return SimpleNamespace(project=project, dimension=dimension, diameter=diameter)


def rescale_into_ellipse(y):
    return y / np.maximum(ELLIPSE.gauge(y), 1)[:, None]


SET_CONSUMERS = [
    lambda constraint_set: PackingTree(constraint_set, depth=1),
    lambda constraint_set: SplitSample(constraint_set, 1.0),
    lambda constraint_set: packing_estimator(constraint_set, 1.0),
    lambda constraint_set: set_minimax(constraint_set, 1.0),
    set_mle,
    LocalEntropy,
]


@pytest.mark.parametrize(
    ("constraint_set", "message"),
    [
        ("box:1", "region must have"),
        (make_custom_set(dimension=2.5), "d must be"),
        (make_custom_set(diameter=math.nan), "positive number"),
        (make_custom_set(diameter="6"), "positive number"),
        (make_custom_set(diameter=5.9), "two points are 6 apart"),
        (make_custom_set(rescale_into_ellipse), "nearest point of a convex set"),
        (make_custom_set(lambda y: ELLIPSE.project(y[:1])), "one finite row"),
        (make_custom_set(lambda y: np.where(y > 1, np.nan, 0.0)), "one finite row"),
    ],
)
def test_every_consumer_rejects_invalid_custom_set(constraint_set, message):
    for consumer in SET_CONSUMERS:
        with pytest.raises(InputError, match=message):
            consumer(constraint_set)


@pytest.mark.parametrize(
    "constraint_set",
    [
        Disc((1e6, -3.0), 1e-3),
        Diagonal(),
        make_custom_set(diameter=60),
        make_custom_set(lambda y: ELLIPSE.project(y).astype(np.float32).tolist()),
        make_custom_set(lambda y: np.minimum(y, -1e6), diameter=math.inf),
    ],
)
def test_valid_custom_set_is_accepted(constraint_set):
    assert require_convex_set(constraint_set).dimension == 2


def test_packing_raises_on_nan_projection():
    def project_with_nan(y):
        return np.where(np.abs(y[:, :1] - 1.5) < 0.3, np.nan, ELLIPSE.project(y))

    tree = PackingTree(make_custom_set(project_with_nan), depth=1)
    with pytest.raises(InputError, match="one finite row"):
        tree.estimate([1.5, 0.0])


def test_packing_rejects_inaccurate_projection():
    tree = PackingTree(make_custom_set(lambda y: ELLIPSE.project(y) * (1 - 1e-7)), tolerance=1e-8)
    with pytest.raises(InputError, match="not accurate"):
        tree.estimate([2.0, 0.1])


def test_contains_is_correct_when_projection_overwrites_input():
    def project_in_place(y):
        y[:] = ELLIPSE.project(y)
        return y

    assert require_convex_set(make_custom_set(project_in_place)).contains(np.array([3.0, 0.0]))
    assert not require_convex_set(make_custom_set(project_in_place)).contains(np.array([4.0, 0.0]))


def test_entropy_claims_no_packing_below_float64_resolution():
    assert LocalEntropy(Disc()).bracket(1e-13).low <= math.log(17)
    assert LocalEntropy(Disc()).bracket(1e-6).low > math.log(100)
