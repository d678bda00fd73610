import pytest

from certify.claims.aolaritei.lower_bounds import (
    SPARSE_LOWER_BOUND,
    SPIKE_LOWER_BOUND,
    compute_witness_sparsity,
)
from certify.claims.aolaritei.notation import (
    compute_low_noise_limit,
    compute_min_spike_sigma,
    round_above,
)
from certify.errors import InputError
from certify.risk.minimax.rates import compute_threshold_exponent


def make_spike_cell(p, d, draws):
    return {"p": p, "d": d, "sigma": round_above(compute_min_spike_sigma(p, d)), "draws": draws}


# The constants are so loose that a badly wrong projector would pass, so the risks are pinned to
# values from a separate simulation. Each tolerance is five standard errors of the difference.
@pytest.mark.parametrize(
    ("p", "d", "draws", "sigma", "risk", "standard_error"),
    [
        (round_above(compute_threshold_exponent(45)), 45, 4000, 2.1544, 1.3012, 0.0038),
        (1.5, 45, 4000, 1.6232, 1.3090, 0.0035),
        (2.0, 45, 4000, 1.0541, 1.7200, 0.0046),
        (round_above(compute_threshold_exponent(1000)), 1000, 1000, 1.5429, 1.1289, 0.0021),
        (1.5, 1000, 1000, 0.5774, 1.1029, 0.0016),
        (2.0, 1000, 1000, 0.2236, 1.7216, 0.0020),
        (1.5, 10_000, 200, 0.2680, 1.0258, 0.0016),
    ],
)
def test_spike_risk_matches_independent_simulation(p, d, draws, sigma, risk, standard_error):
    finding = SPIKE_LOWER_BOUND.examine(make_spike_cell(p, d, draws))
    assert finding.parameters["sigma"] == pytest.approx(sigma, abs=1e-4)
    assert finding.details["sample_mean"] == pytest.approx(risk, abs=5 * 2**0.5 * standard_error)
    assert (finding.verdict, finding.bound) == ("holds", 1 / 16)
    assert finding.details["constant"]["ours"] <= finding.interval[0] < risk < finding.interval[1]


@pytest.mark.parametrize(
    ("p", "d", "factor", "k", "risk", "standard_error", "risk_over_rate"),
    [
        (1.5, 4, 1, 2, 0.35783, 0.00212, 0.568),
        (1.5, 4, 151, 1, 1.80083, 0.00641, 1.801),
        (1.5, 100, 10, 50, 0.53113, 0.00096, 0.531),
        (1.2, 1000, 10, 500, 0.04561, 0.00010, 0.456),
        (1.2, 1000, 151, 45, 0.15240, 0.00071, 0.152),
        (1.5, 1000, 1, 500, 0.06536, 0.00010, 0.654),
        (1.5, 1000, 151, 6, 0.70299, 0.00061, 0.703),
        (1.9, 1000, 10, 500, 1.29637, 0.00205, 1.296),
        (1.5, 10_000, 151, 56, 0.33171, 0.00019, 0.332),
    ],
)
def test_sparse_risk_matches_independent_simulation(
    p, d, factor, k, risk, standard_error, risk_over_rate
):
    sigma = round_above(factor * compute_low_noise_limit(p, d))
    assert compute_witness_sparsity(p, d, sigma) == k
    cell = {"p": p, "d": d, "sigma": sigma, "k": k, "draws": 2 * 10**6 // d}
    finding = SPARSE_LOWER_BOUND.examine(cell)
    rate = risk / risk_over_rate
    assert finding.details["sample_mean"] == pytest.approx(risk, abs=5 * 2**0.5 * standard_error)
    assert finding.verdict == "holds"
    assert finding.bound == pytest.approx(3 / 409600 * rate, rel=0.005)
    assert finding.details["constant"]["ours"] == pytest.approx(
        finding.interval[0] / rate, rel=0.015
    )


def test_constant_above_true_risk_is_refuted():
    cell = make_spike_cell(1.5, 45, 20_000) | {"constant": 1.4}
    assert SPIKE_LOWER_BOUND.examine(cell).verdict == "refuted"


def test_too_few_draws_are_inconclusive():
    assert SPIKE_LOWER_BOUND.examine(make_spike_cell(1.5, 45, 10)).verdict == "inconclusive"


@pytest.mark.parametrize(
    "change", [{"d": 44, "sigma": 9.0}, {"p": 1.2}, {"p": 2.01}, {"sigma": 1.62}]
)
def test_cells_outside_proposition_1_are_errors(change):
    with pytest.raises(InputError, match="outside the hypothesis"):
        SPIKE_LOWER_BOUND.examine(make_spike_cell(1.5, 45, 10) | change)
