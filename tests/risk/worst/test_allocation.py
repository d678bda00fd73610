from itertools import combinations_with_replacement

import numpy as np
import pytest

from certify.risk.worst.allocation import CoordinateGroup, solve_allocation, solve_relaxation


@pytest.mark.parametrize("seed", range(40))
def test_allocation_bound_matches_exhaustive_search(seed):
    generator = np.random.default_rng(seed)
    d = 1 + seed % 5
    costs = np.append(0, np.sort(generator.random(11)) ** 2)
    values = generator.random(12) * (0.1 + costs) - seed % 2 * 0.05
    choices = np.array(list(combinations_with_replacement(range(12), d)))
    best = values[choices].sum(axis=1)[costs[choices].sum(axis=1) <= 1].max()
    bound, counts = solve_allocation(values, costs, d, 0)
    cells = list(counts.elements())
    assert len(cells) == d
    assert costs[cells].sum() <= 1
    assert values[cells].sum() == pytest.approx(best)
    assert best <= bound <= best + 1e-7
    assert bound <= solve_relaxation(values, costs, [CoordinateGroup(d, 0, 12)]).bound


def test_large_dimension_does_not_amplify_rounding_error():
    bound, counts = solve_allocation(np.array([1e-18, 7.0]), np.array([0, 0.3]), 10**18, 0)
    assert bound == pytest.approx(22)
    assert counts == {0: 10**18 - 3, 1: 3}
