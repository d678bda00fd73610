import math

import pytest

from certify.risk.interval import Interval
from certify.risk.measure import MeasuredRisk
from certify.risk.montecarlo import Stream
from certify.risk.montecarlo.draws import choose_draw_count


@pytest.mark.parametrize(("root", "linear"), [(1, 0), (8, 0), (1, 300), (0.1, 5000)])
def test_chosen_draw_count_gives_target_width(root, linear):
    def compute_width(draws):
        return root / math.sqrt(draws) + linear / draws

    def measure_stub(simulation, _):
        assert simulation.stream != Stream(0)
        return MeasuredRisk(Interval(1, 1 + compute_width(simulation.draws)), 1, "")

    assert 0.005 < compute_width(choose_draw_count(measure_stub, Stream(0), 10**8, 0.1)) < 0.025


def test_pilots_and_draws_stay_within_the_budget():
    pilot_sizes = []

    def measure_stub(simulation, _):
        pilot_sizes.append(simulation.draws)
        return MeasuredRisk(Interval(0, 1e300), 1, "")

    assert choose_draw_count(measure_stub, Stream(0), 10**5, 0.1) == 10**5
    assert sum(pilot_sizes) < 10**5 / 6
