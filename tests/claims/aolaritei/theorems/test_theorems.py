import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from flint import arb

from certify.claims.aolaritei import theorems
from certify.claims.aolaritei.lower_bounds import SPIKE_LOWER_BOUND
from certify.claims.aolaritei.theorems import (
    any_convex_set,
    examples,
    figure_two,
    growth,
    linear,
    minimax_rate,
    optimal,
    reductions,
    suboptimal,
)
from certify.claims.catalogue import find_claims
from certify.claims.claim import Context
from certify.claims.intervals import round_outward
from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.projection import project
from certify.risk.interval import Interval
from certify.risk.minimax.ball import Bracket, compute_minimax_bracket
from certify.risk.minimax.rates import classify_regime
from certify.risk.model import Model
from certify.risk.montecarlo import Stream

CLAIMS = find_claims(theorems)
CLAIMS_BY_ID = {claim.id: claim for claim in CLAIMS}


def get_first_cell(claim):
    return next(iter(claim.cells("quick")))


def compute_verdict(claim, **changes):
    """Return the verdict of `claim` at its first quick cell, with `changes` applied to the cell."""
    return claim.examine(get_first_cell(claim) | changes).verdict


@pytest.mark.parametrize("profile", ["quick", "standard", "full"])
def test_every_profile_proves_the_factor_eight(profile):
    cell = {"p": 1.5, "d": 10**9, "sigma": 1e-3, "k": 1, "factor": 8}
    assert cell in list(suboptimal.MLE_SUBOPTIMAL.cells(profile))
    assert suboptimal.MLE_SUBOPTIMAL.evidence == "proof"


def test_larger_factor_does_not_hold():
    assert compute_verdict(suboptimal.MLE_SUBOPTIMAL, factor=8.5) != "holds"
    assert compute_verdict(suboptimal.MLE_SUBOPTIMAL, factor=9.5) == "refuted"


@pytest.mark.parametrize(
    ("module", "claim", "minimax"),
    [
        (minimax_rate, minimax_rate.RATE_LOWER_BOUND, 1e-9),
        (minimax_rate, minimax_rate.RATE_UPPER_BOUND, 1e9),
        (minimax_rate, minimax_rate.SPARSITY_LOWER_BOUND, 1e-9),
        (minimax_rate, minimax_rate.SPARSE_RATE, 1e-9),
        (minimax_rate, minimax_rate.WEAKLY_SPARSE_RATE, 1e9),
        (reductions, reductions.N_SAMPLE_RATE, 1e9),
        (any_convex_set, any_convex_set.TWO_POINTS, 1e-9),
        (any_convex_set, any_convex_set.LOCAL_PACKING, 1e-9),
    ],
)
def test_wrong_minimax_risk_is_refuted(monkeypatch, module, claim, minimax):
    wrong = Bracket(Interval(minimax, minimax), "", "")
    monkeypatch.setattr(module, "compute_minimax_bracket", lambda model: wrong)
    assert compute_verdict(claim) == "refuted"


@pytest.mark.parametrize(
    "claim", [name for name in CLAIMS_BY_ID if name.startswith("mle-order-optimal")]
)
def test_theorem_1_fails_with_a_rate_that_is_too_small(monkeypatch, claim):
    true_rate = optimal.compute_minimax_rate
    monkeypatch.setattr(optimal, "compute_minimax_rate", lambda model: true_rate(model) / 10**4)
    assert compute_verdict(CLAIMS_BY_ID[claim]) == "refuted"


def test_theorem_1_is_not_checked_where_it_is_false(monkeypatch):
    with pytest.raises(InputError, match="hypothesis"):
        compute_verdict(optimal.MLE_OPTIMAL, p=1.5, d=10**9, sigma=1e-3)
    monkeypatch.setattr(suboptimal, "classify_regime", lambda model: SimpleNamespace(optimal=True))
    assert compute_verdict(suboptimal.RATIO_MAP, p=1.5, d=10**15) == "refuted"


def test_growth_requires_path_to_limit_and_increasing_ratio(monkeypatch):
    monkeypatch.setitem(growth.PATHS, "flat", lambda d: Model(1.5, d, 2 * d ** (-2 / 3)))
    monkeypatch.setitem(growth.PATHS, "high noise", lambda d: Model(1.5, d, 0.1))
    with pytest.raises(InputError, match="hypothesis"):
        compute_verdict(growth.RATIO_GROWS, path="high noise")
    unconditional = replace(growth.RATIO_GROWS, conditions=())
    assert compute_verdict(unconditional, path="flat") != "holds"


def test_orders_of_example_2_are_refuted_in_example_1():
    def compute_mixed_orders(delta, n):
        d = examples.compute_logarithmic_orders(delta, n).d
        return examples.compute_polynomial_orders(delta, 100)._replace(d=d)

    context = Context(Stream(0), 0.0, arb(2.4))
    assert examples.check_orders(compute_mixed_orders, context, 0.5, [10**14]).verdict == "refuted"


@pytest.mark.parametrize(("p", "d", "sigma"), [(1.5, 50, 0.1), (4.0, 50, 0.3)])
def test_linear_ratio_matches_grid_search(p, d, sigma):
    model = Model(p, d, sigma)
    factors = np.linspace(0, 1, 10_001)
    risk = min(factors**2 * d * sigma**2 + (1 - factors) ** 2 * d ** max(0, 1 - 2 / p))
    expected = [risk / end for end in compute_minimax_bracket(model).interval[::-1]]
    assert linear.compute_linear_ratio(model) == pytest.approx(expected)


def test_soft_thresholding_with_twice_the_threshold_is_refuted(monkeypatch):
    make_rule = linear.thresholding_rule
    monkeypatch.setattr(
        linear,
        "thresholding_rule",
        lambda model, threshold: make_rule(model, threshold=2 * threshold),
    )
    assert compute_verdict(linear.SOFT_THRESHOLDING) == "refuted"


def test_standard_profile_covers_nontrivial_regimes():
    def list_cells(claim):
        return list(claim.cells("standard"))

    def list_regimes(claim):
        return [
            classify_regime(Model(cell["p"], cell["d"], cell["sigma"]))
            for cell in list_cells(claim)
        ]

    near_l1 = [cell for cell in list_cells(optimal.MLE_OPTIMAL) if 1 < cell["p"] < 1.2]
    assert len({cell["d"] for cell in near_l1} - {1}) >= 2
    assert np.mean([not regime.optimal for regime in list_regimes(SPIKE_LOWER_BOUND)]) > 0.5
    final_models = [growth.PATHS[cell["path"]](10**15) for cell in list_cells(growth.RATIO_GROWS)]
    assert any(model.sigma * model.d ** (1 - 1 / model.p) < 0.1 for model in final_models)


def test_figure_2_fails_for_an_estimator_that_knows_the_mean(monkeypatch):
    def make_oracle(p, d):
        return Estimator("oracle", lambda y: 0 * y + figure_two.sparse_witness(p, d), True, 1)

    monkeypatch.setattr(figure_two, "mle", make_oracle)
    assert compute_verdict(figure_two.EXPERIMENT, draws=20) == "refuted"


def test_figure_2_continuation_is_refuted_at_low_noise(monkeypatch):
    monkeypatch.setitem(figure_two.NOISE_EXPONENTS, "a", -0.65)
    assert compute_verdict(figure_two.CONTINUATION, stride=12) == "refuted"


def test_figure_2_matches_independent_values():
    curves = figure_two.EXPERIMENT.examine({"panel": "b", "k": "√d", "draws": 20}).details
    assert (len(set(curves["d"])), curves["d"][0], curves["d"][-1]) == (50, 100, 10_000)
    assert (curves["soft"][0], curves["soft"][-1]) == (0.3395, 0.07723)
    assert curves["mle"][-1][0] < 0.1294 < curves["mle"][-1][1]


@pytest.mark.parametrize("claim", [reductions.SCALING, reductions.SAMPLE_MEAN])
def test_reductions_detect_perturbed_radius(monkeypatch, claim):
    def project_with_wrong_radius(y, p, radius=1.0):
        return project(y, p, radius * 1.000001)

    monkeypatch.setattr(reductions, "project", project_with_wrong_radius)
    assert compute_verdict(claim) == "refuted"


@pytest.mark.parametrize("sigma", [1e-4, 0.03, 0.2, 5])
def test_best_sparsity_bound_matches_exhaustive_search(sigma):
    terms = (min(k ** (-1 / 3), sigma**2 * k * math.log(math.e * 300 / k)) for k in range(1, 301))
    bound = minimax_rate.compute_best_sparsity_bound(1.5, 300, sigma)
    assert (float(bound.lower()), float(bound.upper())) == pytest.approx([max(terms)] * 2)


def test_lemma_13_gives_the_constant_of_proposition_3():
    assert 128990 < any_convex_set.compute_packing_constant([16, math.sqrt(8), 2]) < 128991


def test_round_outward_widens_interval():
    [[low, high]] = round_outward([Interval(1.00000501, 1.00000499)])
    assert low < 1.000005 < high
