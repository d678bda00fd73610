import math

import numpy as np
import pytest
from scipy import special, stats

from certify.claims.aolaritei.whole_range.spike import MAX_LOG_D, PROOF, WHOLE_RANGE_CLAIM
from tests.claims.aolaritei.whole_range.independent import (
    assert_partition,
    compute_upper_limit,
    project_by_bisection,
)

NODES, WEIGHTS = np.polynomial.legendre.leggauss(60)


@pytest.fixture(scope="module")
def cover():
    return PROOF.subdivide_domain(0.5)


def compute_log_moment(q):
    """Return log E|Z|^q."""
    return q / 2 * np.log(2) + special.gammaln((q + 1) / 2) - np.log(np.pi) / 2


def integrate_loss(a, t):
    """Return E(1 - (a + Z)₊/t)₊² for each entry of `t`, by Gauss-Legendre quadrature."""
    low = max(-a, -9)
    high = np.clip(t - a, max(-a, -9), 9)[:, None]
    z = low + (high - low) * (NODES + 1) / 2
    integrand = (1 - (a + z) / t[:, None]) ** 2 * np.exp(-z * z / 2) * (high - low) / 2
    return special.ndtr(-a) + integrand @ WEIGHTS / math.sqrt(2 * math.pi)


def test_boxes_partition_domain_that_contains_range(cover):
    assert_partition([box for _, box in cover], PROOF.domain)
    (min_log_d, max_log_d), (min_inverse_q, max_inverse_q) = PROOF.domain
    assert min_log_d <= math.log(45) < max_log_d == MAX_LOG_D
    assert min_inverse_q <= 1 / (2 + max_log_d) < max_inverse_q == 1 / 2


def test_each_box_reaches_one_half_when_recomputed(cover):
    for lower_bound, ((x0, x1), (y0, y1)) in cover:
        assert lower_bound >= 0.5
        if y1 < 1 / (2 + x1):
            continue
        q = min(1 / y0, 2 + x1)
        n = max(45, math.ceil(math.exp(x0))) - 1
        mean = n * np.exp(compute_log_moment(q))
        second_moment = n * np.exp(compute_log_moment(2 * q))
        t = np.arange(4, 26) / 20 * mean ** (1 / q)
        small_norm_probability = np.minimum(
            np.exp(n * np.log1p(-2 * special.ndtr(-t))),
            np.exp(-(np.maximum(mean - t**q, 0) ** 2) / (2 * second_moment)),
        )
        steps = np.diff(integrate_loss(math.sqrt(q) * math.exp(x1 * y1) / 10, t), prepend=0)
        assert steps @ (1 - small_norm_probability) == pytest.approx(lower_bound, rel=1e-6)


@pytest.mark.parametrize("d", [45, 120, 400])
@pytest.mark.parametrize("fraction", [0, 0.3, 0.65, 1])
@pytest.mark.parametrize("factor", [1, 30])
def test_simulation_confirms_each_step(cover, d, fraction, factor):
    q = 2 + fraction * math.log(d)
    p = q / (q - 1)
    signal = math.sqrt(q) * d ** (1 / q) / 10
    noise = np.random.default_rng(d).standard_normal((9000 // d, d))
    y = np.eye(1, d) + factor / signal * noise
    x, _ = project_by_bisection(y, p)
    assert np.all(x[:, 0] <= np.maximum(y[:, 0], 0) / np.linalg.norm(y, q, axis=1) + 1e-6)
    # Step 2's bound needs no projection, and must itself reach the lower bound of the point's box.
    noise_norm = np.linalg.norm(noise[:, 1:], q, axis=1)
    bound = np.maximum(1 - np.maximum(signal + noise[:, 0], 0) / noise_norm, 0) ** 2
    assert np.all(np.square(x - np.eye(1, d)).sum(axis=1) >= bound - 1e-6)
    lower_bounds = [
        lower_bound
        for lower_bound, ((x0, x1), (y0, y1)) in cover
        if x0 <= math.log(d) <= x1 and y0 <= 1 / q <= y1
    ]
    assert compute_upper_limit(integrate_loss(signal, noise_norm)) >= max(lower_bounds)


@pytest.mark.parametrize("log_d", [MAX_LOG_D, 30, 100, 600])
def test_tail_argument_inequalities_hold(log_d):
    q = np.linspace(2, 2 + log_d, 200)
    [claimed] = PROOF.bound_outside().values()
    assert np.all(compute_log_moment(q) >= math.log(1.286) + q / 2 * np.log(q / math.e))
    assert np.all(compute_log_moment(2 * q) - 2 * compute_log_moment(q) <= q * math.log(2))
    a = np.sqrt(q) * np.exp(log_d / q) / 10
    assert a.min() >= math.sqrt(2 * math.e * log_d) / 10
    fraction = np.exp(q / 2 * np.log(q / math.e) - compute_log_moment(q)) / (1 - math.exp(-log_d))
    count = np.exp(log_d + 2 * compute_log_moment(q) - compute_log_moment(2 * q)) * (
        1 - math.exp(-log_d)
    )
    small_norm_probability = np.exp(-((1 - fraction) ** 2) * count / 2)
    retained_fraction = math.sqrt(math.e) / 10 * (stats.norm.cdf(a) + stats.norm.pdf(a) / a)
    assert np.all((1 - small_norm_probability) * (1 - retained_fraction) ** 2 >= float(claimed))
    assert claimed > 0.649


def test_verdicts_match_proof_page(cover):
    finding = WHOLE_RANGE_CLAIM.examine({})
    assert (finding.verdict, finding.details["boxes"], len(cover)) == ("holds", 523, 523)
    assert 0.5 <= finding.interval[0] < 0.858 < finding.interval[1] < 0.859
    assert WHOLE_RANGE_CLAIM.examine({"constant": 0.59}).verdict == "holds"
