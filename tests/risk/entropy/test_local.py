import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from certify.errors import InputError
from certify.risk.entropy import LocalEntropy
from certify.risk.entropy.bodies import (
    PackingLowerBounds,
    PackingUpperBounds,
    compute_log_unit_volume,
    compute_sudakov_upper_bound,
)
from certify.risk.entropy.explicit_packings import (
    build_greedy_packing,
    build_lattice_packing,
    is_local_packing,
)
from certify.risk.set_minimax import set_minimax
from certify.sets import Ellipsoid, WeightedLpBall, parse_set
from tests.sets.samples import SEEDED, Diagonal, Disc

EXPONENTS = st.sampled_from([1, 1.5, 2, 4, math.inf])


@pytest.mark.parametrize("epsilon", [0.01, 1.0, 1.3, 5.0, 15.0, 17.0])
def test_segment_entropy_equals_exact_count(epsilon):
    expected = math.log(math.floor(8 * min(2, 2 / epsilon)) + 1)
    assert LocalEntropy(parse_set("box:1")).bracket(epsilon) == pytest.approx((expected, expected))


@SEEDED
@given(p=EXPONENTS, axes=st.lists(st.floats(0.05, 3), min_size=2, max_size=3), c=st.floats(1.5, 5))
def test_lattice_packing_is_separated_and_inside_body(p, axes, c):
    body = WeightedLpBall(p, axes)
    doubled = build_lattice_packing(p, axes, 1.0, c)
    assert pdist(doubled).min(initial=2) >= 2
    assert np.sum(doubled**2, axis=1).max() <= 4 * Fraction(c) ** 2
    assert body.gauge(doubled / (2 * c)).max() <= 1 + 1e-15


@SEEDED
@given(
    p=EXPONENTS,
    runs=st.lists(
        st.tuples(st.floats(-2, 1), st.sampled_from([1, 2, 30, 1000])), min_size=1, max_size=3
    ),
    log_epsilon=st.floats(-2, 2),
    c=st.sampled_from([2.0, 8.0, 100.0]),
)
def test_lower_bound_is_below_upper_bound_at_same_or_smaller_radius(p, runs, log_epsilon, c):
    logs, counts = zip(*runs, strict=True)
    entropy = LocalEntropy(WeightedLpBall(p, np.repeat(10 ** np.array(logs), counts)), c)
    low, high = entropy.bracket(10**log_epsilon)
    assert 0 <= low <= min(high, entropy.bracket(10**log_epsilon / 2).high)


@SEEDED
@given(p=EXPONENTS, short=st.floats(0.01, 1), epsilon=st.floats(0.1, 10), position=st.floats(0, 1))
def test_packing_bounds_agree_with_greedy_packings(p, short, epsilon, position):
    body = WeightedLpBall(p, [1, short])
    separation = arb(epsilon) / 8
    packing = build_greedy_packing(body, position * body.farthest_point(), epsilon, 8.0)
    assert all(
        upper_bound >= math.log(len(packing))
        for upper_bound in PackingUpperBounds(body).compute_bounds(epsilon, separation)
    )
    # A greedy packing at 3/4 of the separation covers at the separation, so volumes bound it too.
    cover = build_greedy_packing(body, np.zeros(2), epsilon, 8.0 * 4 / 3)
    assert all(
        lower_bound <= math.log(len(cover)) + 1e-9
        for lower_bound in PackingLowerBounds(body).compute_bounds(epsilon, separation)
    )


def test_is_local_packing_detects_each_violation():
    disc = Disc()
    center = np.array([6.5, -3.0])
    points = build_greedy_packing(disc, center, 1.0, 4.0)
    assert is_local_packing(disc, points, center, 1.0, 4.0)
    assert not is_local_packing(disc, points, center, 1.0, 3.5)
    assert not is_local_packing(disc, points, center, 0.9, 4.0)
    assert not is_local_packing(Disc(radius=1.9), points, center, 1.0, 4.0)


def test_volume_and_sudakov_bound_match_known_values():
    assert float(compute_log_unit_volume(2, 3).exp()) == pytest.approx(4 * math.pi / 3)
    assert float(compute_log_unit_volume(1, 3).exp()) == pytest.approx(8 / 6)
    assert float(compute_log_unit_volume(math.inf, 3).exp()) == pytest.approx(8)
    # The 1,000 unit vectors are √2 apart, and their width is the mean of the largest normal.
    assert math.log(1000) < compute_sudakov_upper_bound(arb(3.2414), arb(2).sqrt()) < math.log(2000)


def test_l1_ball_entropy_bounds_grow_logarithmically():
    small, large = (LocalEntropy(parse_set(f"ball:p=1,d={d}")).bracket(2.0) for d in (10**3, 10**6))
    assert large.low > 1.8 * small.low
    assert large.high < 2.2 * small.high


@pytest.mark.parametrize(
    "constraint_set",
    [
        parse_set("monotone:d=3"),
        parse_set("box:3,1"),
        Ellipsoid(1 / np.arange(1, 500)),
        Disc(),
        Diagonal(),
    ],
)
@pytest.mark.parametrize("sigma", [0.003, 50.0])
def test_critical_radius_is_bracketed_and_fano_bound_is_below_minimax_risk(constraint_set, sigma):
    entropy = LocalEntropy(constraint_set)
    low, high = entropy.critical_radius(sigma)
    assert 0 < (low / sigma) ** 2 <= entropy.bracket(low).low
    assert (high / sigma) ** 2 > entropy.bracket(high).high
    assert entropy.rate(sigma).high == pytest.approx(
        min(high, constraint_set.diameter) ** 2, rel=0.04
    )
    assert (
        entropy.rate(sigma).low / 2000
        < entropy.fano_floor(sigma)
        < set_minimax(constraint_set, sigma).interval.high
    )


def test_local_entropy_rejects_invalid_arguments():
    with pytest.raises(InputError, match="c must"):
        LocalEntropy(Disc(), 1)
    with pytest.raises(InputError, match="epsilon"):
        LocalEntropy(Disc()).bracket(0)
    with pytest.raises(InputError, match="sigma"):
        LocalEntropy(Disc()).rate(math.nan)
