import pytest

from certify.errors import InputError
from certify.risk.lab.assess import assess_grid, assess_risk

BOUNDED = [
    "simplex:d=5",
    "simplex:total=2,cap=[1,1,0.5,0.1]",
    "monotone:d=9,lower=0,upper=1",
    "box:lower=[1,2,3],upper=[2,2,7]",
    "box:lower=1,upper=2,d=2",
    "ball:p=1.5,center=[3x20],weights=[1x10,5x10]",
    "ellipsoid:1,0.5,0.33,0.25,0.2,0.17,0.14,0.125",
]
UNBOUNDED = [
    "soc:d=4",
    "halfspace:normal=[1,2,3],offset=-1",
    "hyperplane:normal=[1,2,3],offset=1",
    "monotone:d=5,upper=0",
    "box:lower=[0,-inf,1],upper=[inf,inf,2]",
]


@pytest.mark.parametrize("name", BOUNDED + UNBOUNDED)
def test_assess_grid_supports_every_convex_vector_set(name):
    estimators = ["mle", "packing"]
    if name in BOUNDED:
        estimators.append("packing-no-sigma")
    for row in assess_grid(set=name, sigma=0.2, estimator=estimators, draws=300):
        assert row.risk.low <= row.estimate <= row.risk.high
        assert row.minimax.low / 5 < row.estimate < 3 * row.minimax.high
        assert row.estimate <= (row.ratio_at_most or 3) * row.minimax.high


def test_packing_estimator_has_ratio_upper_bound():
    row = assess_risk(set="sobolev:smoothness=1,d=1000", sigma=1e-3, estimator="packing", draws=99)
    assert 1 < row.ratio_at_most < 3
    high_noise = assess_risk(set="ellipsoid:3,2,1", sigma=1e9, estimator="packing", draws=9)
    assert high_noise.ratio_at_most < 4.1


def test_splits_apply_only_to_packing_estimator():
    setting = {"set": "orthant:d=10", "sigma": 1.0, "draws": 200}
    mle, averaged = assess_grid(estimator=["mle", "packing"], splits=8, **setting)
    assert (
        mle.estimate
        < averaged.estimate
        < 0.7 * assess_risk(estimator="packing", **setting).estimate
    )


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"set": "psd"}, "matrices"),
        ({"set": "group:p=1"}, "matrices"),
        ({"set": "schatten:p=1"}, "matrices"),
        ({"set": "sphere:p=2,d=3"}, "convex"),
        ({"set": "ball:p=0.5,d=3"}, "convex"),
        ({"set": "simplex"}, "add d="),
        ({"set": "simplex:d=1"}, "more than one point"),
        ({"set": "simplex:d=4,cap=0.25", "n": 3}, "more than one point"),
        ({"set": "monotone:d=3,lower=1,upper=1"}, "more than one point"),
        ({"set": "box:lower=1,upper=1,d=2"}, "more than one point"),
        ({"set": "soc:d=3", "estimator": "packing-no-sigma"}, "bounded"),
        ({"set": "box:1", "estimator": "packing", "splits": 2}, "unbounded"),
        ({"set": "soc:d=3", "estimator": "packing", "splits": 0}, "splits"),
        ({"set": "soc:d=3", "splits": 2}, "splits"),
    ],
)
def test_unsupported_set_raises_single_line_error(setting, message):
    with pytest.raises(InputError, match=rf"^[^\n]*{message}[^\n]*$"):
        assess_risk(sigma=1.0, draws=10, **setting)
