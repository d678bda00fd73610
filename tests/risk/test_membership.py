"""A signal is judged by each constraint's own scale, never by its largest entry."""

import numpy as np
import pytest

from certify.errors import InputError
from certify.estimators.packing import set_mle
from certify.risk.lab.assess import assess_risk
from certify.risk.montecarlo import Simulation, Stream
from certify.risk.set_measure import hard_mean, measure_set_risk
from certify.sets import parse_set

OUTSIDE = [
    ("box:lower=0,upper=[1e9,1e-6x1000]", [1e9] + [9e-4] * 1000),
    ("box:lower=1e9,upper=1000000000.00001,d=2", [1e9 + 9e-4] * 2),
    ("box:lower=0,upper=[1,1e-16]", [1, 9e-13]),
    ("box:lower=0,upper=1e20,d=2", [1e9, -9e-4]),
    ("box:1e9,1e-6", [1e9, 9e-4]),
    ("orthant:d=2", [1e9, -9e-4]),
    ("simplex:total=1e9,cap=[1e9,1e-6]", [1e9 - 9e-4, 9e-4]),
    ("simplex:total=1e9,d=2", [1e9, -9e-4]),
    ("simplex:total=1e9,d=1001", [1e9] + [9e-4] * 1000),
    ("monotone:d=3", [9e-4, 0, 1e9]),
    ("monotone:d=2,lower=0", [-9e-4, 1e9]),
    ("monotone:d=1000", 1 - 9e-13 * np.arange(1000)),
    ("halfspace:normal=[0,1],offset=0", [1e9, 9e-4]),
    ("hyperplane:normal=[0,1],offset=0", [1e9, -9e-4]),
    ("soc:d=2", [1e9, 1e9 + 1]),
    ("ball:p=2,radius=1e-6,center=[1e9,0]", [1e9, 9e-4]),
    ("ball:p=2,radius=1e-6,center=[1e9,0]", [1e9 + 9e-4, 0]),
    ("ball:p=1,radius=1e-6,center=1e9,d=1000", [np.nextafter(1e9, 2e9)] * 1000),
    ("ball:p=1.5,center=[1,0],weights=[1e-9,1e6]", [1e9, 9e-4]),
    ("weighted:p=1,1e9,1e-6", [1e9, 9e-4]),
    ("sobolev:smoothness=20,d=10", [0.5] + [0] * 8 + [1e-13]),
]
ON_BOUNDARY = [
    ("box:lower=0,upper=[1e9,0.3]", [1e9, 0.1 + 0.2]),
    ("orthant:d=2", [1, 0.3 - 0.1 - 0.2]),
    ("simplex:d=3", [0.3333333333333] * 3),
    ("monotone:d=2", [0.1 + 0.2, 0.3]),
    ("hyperplane:normal=[1,1,1],offset=0", [0.1, 0.2, -0.3]),
    ("soc:d=3", [1.414213562373, 1, 1]),
    ("ball:p=2,center=1000,d=2", [1000.707106781187] * 2),
    ("ball:p=2,radius=1e-3,center=1e9,d=2", [1e9 + 6e-4, 1e9 + 8e-4]),
    ("ellipsoid:1e9,1e-6", [6e8, 8e-7]),
]


@pytest.mark.parametrize(("name", "signal"), OUTSIDE)
def test_signal_outside_the_set_is_rejected(name, signal):
    with pytest.raises(InputError, match=r"signal must be in the set: signal\[\d+\] is"):
        assess_risk(set=name, sigma=0.11, signal=signal, draws=20)
    constraint_set = parse_set(name)
    simulation = Simulation(Stream(0, "membership"), 20)
    with pytest.raises(InputError, match="mean must be in the set"):
        measure_set_risk(set_mle(constraint_set), constraint_set, signal, 0.11, simulation, 0.01)


@pytest.mark.parametrize(("name", "signal"), ON_BOUNDARY)
def test_signal_on_the_boundary_up_to_rounding_is_accepted(name, signal):
    assert parse_set(name).contains(np.array(signal, float))


@pytest.mark.parametrize(
    "name", sorted({name for name, _ in OUTSIDE + ON_BOUNDARY} | {"box:lower=-1e9,upper=1e-3,d=2"})
)
def test_set_contains_its_projections_and_its_hard_mean(name):
    constraint_set = parse_set(name)
    generator = np.random.default_rng(0)
    assert constraint_set.contains(hard_mean(constraint_set, 0.1))
    for scale in np.geomspace(1e-9, 1e12, 22):
        assert constraint_set.contains(
            constraint_set.project(scale * generator.standard_normal(constraint_set.dimension))
        )


def test_accepted_rounding_error_does_not_count_as_risk():
    constraint_set = parse_set("box:lower=0,upper=[1,1e-3]")
    simulation = Simulation(Stream(0, "mean"), 20)
    rounded, exact = (
        measure_set_risk(
            set_mle(constraint_set), constraint_set, [1, entry], 1e-9, simulation, 0.01
        )
        for entry in (-9e-13, 0)
    )
    assert rounded == exact
