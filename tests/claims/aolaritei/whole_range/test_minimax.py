import math

import numpy as np
import pytest

from certify.claims.aolaritei.whole_range.minimax import PROOF, WHOLE_RANGE_CLAIM
from tests.claims.aolaritei.whole_range.independent import assert_partition, compute_upper_limit

Z = np.linspace(-9, 9, 1801)
WEIGHTS = np.exp(-Z * Z / 2) / np.exp(-Z * Z / 2).sum()
COVER = PROOF.subdivide_domain(1 / 7)


def compute_beta(b, mu):
    """Return the proof's β for blocks of `b` entries and height `mu`, by quadrature."""
    x = mu * (mu + Z)
    return 1 - WEIGHTS @ (np.sinh(x) / (np.cosh(x) + (math.floor(b) - 1.0)))


def compute_lower_bound(low, high):
    """Return the proof's lower bound for `low` ≤ L ≤ `high`, in floating point."""
    mu = math.sqrt(low)
    size = math.exp(low - 1)
    return min(compute_beta(size * mu, mu) / 2, compute_beta(size, mu)) * low / high


def test_boxes_partition_domain_and_match_recomputed_bounds():
    assert_partition([box for _, box in COVER], [(1, 9)])
    assert len(COVER) == 5
    for lower_bound, [interval] in COVER:
        assert 1 / 7 <= lower_bound <= compute_lower_bound(*interval) < lower_bound + 1e-5


def test_closed_forms_are_below_integrals():
    cube, tail = map(float, PROOF.bound_outside().values())
    assert 2 / 5 < cube <= min(compute_beta(1, tau) for tau in np.linspace(0.01, 1, 30))
    tail_bounds = [compute_lower_bound(value, value) for value in np.geomspace(9, 400, 40)]
    assert 1 / 7 < tail <= min(tail_bounds)


@pytest.mark.parametrize("seed", range(40))
def test_simulated_bayes_risk_reaches_lower_bound(seed):
    rng = np.random.default_rng(seed)
    p = 1 + rng.random() ** 2
    d = int(10 ** rng.uniform(0.4, 3))
    low = d ** (-1 / p)
    high = (1 + math.log(d)) ** -0.5
    sigma = low * (high / low) ** rng.uniform(0, 1.2)
    if sigma < high:
        log_term = 1 + math.log(d * sigma**p)
        rate = (sigma**2 * log_term) ** (1 - p / 2)
        k = int((sigma**2 * log_term) ** (-p / 2))
    else:
        log_term = 1 + math.log(d)
        rate = k = 1
        sigma = high
    lower_bound, start = next(
        (bound, side.low) for bound, [side] in COVER if side.low <= log_term <= side.high
    )
    mu = math.sqrt(start)
    b = int(math.exp(start - 1) * (mu if sigma < high else 1))
    assert 1 <= k * b <= d
    assert k * (mu * sigma) ** p <= 1 + 1e-12
    theta = mu * np.eye(1, b)
    y = theta + rng.standard_normal((1500, b))
    estimate = mu * np.sinh(mu * y) / np.cosh(mu * y).sum(axis=1, keepdims=True)
    losses = k * sigma**2 * np.square(estimate - theta).sum(axis=1)
    assert compute_upper_limit(losses) >= lower_bound * rate


@pytest.mark.parametrize(
    ("constant", "verdict"), [(0.16, "holds"), (0.161, "inconclusive"), (0.45, "refuted")]
)
def test_verdicts_match_proof_page(constant, verdict):
    assert WHOLE_RANGE_CLAIM.examine({"constant": constant}).verdict == verdict
