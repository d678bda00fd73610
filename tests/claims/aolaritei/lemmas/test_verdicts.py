"""A claim stops holding when what it measures is wrong."""

import math
import sys
from dataclasses import replace

import numpy as np
import pytest
from flint import arb

from certify.claims.aolaritei import lemmas, lower_bounds, notation
from certify.claims.aolaritei.lemmas import pathwise
from certify.claims.catalogue import find_claims
from certify.claims.claim import Context
from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.projection import solve
from certify.risk.interval import Interval
from certify.risk.montecarlo import Stream
from certify.sets import Body

CLAIMS_BY_ID = {claim.id: claim for claim in find_claims(lemmas)}
SHARED_MODULES = {
    "convex_sets": lemmas.convex_sets,
    "pathwise": pathwise,
    "lower_bounds": lower_bounds,
}
MODULES_BY_CLAIM_ID = {
    claim.id: module
    for module_name, module in list(sys.modules.items())
    if module_name.startswith(lemmas.__name__)
    for claim in getattr(module, "CLAIMS", ())
}
CONTEXT = Context(Stream(0), 1e-9)
project_exactly = Body.project


def rescale_into_body(body, y):
    return y / np.maximum(body.gauge(y), 1)[:, None]


def make_mle_stub(apply, reach=math.inf):
    """Return a replacement for `mle` or `set_mle` that gives an estimator calling `apply`."""
    return lambda *arguments: Estimator("wrong", apply, nonexpansive=True, reach=reach)


def keep_smallest_entry(y):
    return np.clip(y, -1, 1) * (np.abs(y) == np.abs(y).min(axis=1, keepdims=True))


def solve_with_small_multiplier(y, p):
    exact = solve(y, p)
    return replace(exact, multiplier=exact.multiplier / 10)


def solve_by_clipping(y, p):
    return replace(solve(y, p), x=np.clip(y, -1, 1))


def return_large_interval(*arguments):
    return Interval(1e9, 1e9)


# A claim, the name in its module to replace, and its faulty replacement.
FAULTS = [
    ("set-variance-below-minimax", "set_mle", make_mle_stub(lambda y: 1000 * y)),
    ("spike-bias-above-minimax", "mle", make_mle_stub(lambda y: y * (np.arange(y.shape[1]) == 0))),
    ("set-risk-below-local-width", "convex_sets.set_mle", make_mle_stub(lambda y: y + 1)),
    ("hard-sparse-error", "mle", make_mle_stub(keep_smallest_entry)),
    ("weak-ball-variational-rate", "compute_weak_variational_bound", return_large_interval),
    ("weak-ball-basic-inequality", "mle", make_mle_stub(keep_smallest_entry)),
    ("weak-ball-error", "mle", make_mle_stub(keep_smallest_entry)),
    ("weak-ball-risk-at-witness", "mle", make_mle_stub(lambda y: y - 1)),
    ("weak-ball-holds-sparse-hull", "compute_block_size", lambda p, epsilon: 10**5),
    ("weak-ball-block-norms", "compute_block_size", lambda p, epsilon: 1),
    ("weak-supremum-sandwich", "compute_block_size", lambda p, epsilon: 1),
    ("weak-supremum-sandwich", "compute_block_size", lambda p, epsilon: 100),
    ("weak-supremum-second-moment", "compute_block_size", lambda p, epsilon: 1),
    ("dual-norm-risk-at-witness", "lower_bounds.mle", make_mle_stub(np.copy)),
    ("spike-halved-on-event", "pathwise.solve", solve_with_small_multiplier),
    ("spike-halved-on-event", "pathwise.solve", solve_by_clipping),
    ("sparse-witness-fits", "compute_multiplier_lower_bound", lambda *arguments: arb(0.5)),
    ("sparse-witness-halved", "pathwise.solve", solve_with_small_multiplier),
    ("sparse-witness-halved", "pathwise.solve", solve_by_clipping),
    ("set-risk-below-supremum", "convex_sets.set_mle", make_mle_stub(lambda y: y + 1)),
    (
        "set-supremum-moments",
        "estimate_local_moments",
        lambda *arguments: (Interval(1.0, 1.0), return_large_interval()),
    ),
    ("origin-risk-below-minimax", "convex_sets.set_mle", make_mle_stub(np.copy)),
    ("order-statistic-chain", "bound_expected_order_statistic", lambda k, rank: arb(0.3)),
    ("top-squares-mean", "bound_expected_top_sum", return_large_interval),
]


def iter_quick_verdicts(claim):
    return (claim.examine(cell, alpha=1e-9).verdict for cell in claim.cells("quick"))


@pytest.mark.parametrize(("claim_id", "target", "replacement"), FAULTS)
def test_claim_is_refuted_with_faulty_dependency(monkeypatch, claim_id, target, replacement):
    claim = CLAIMS_BY_ID[claim_id]
    module_name, _, attribute = target.rpartition(".")
    module = SHARED_MODULES[module_name] if module_name else MODULES_BY_CLAIM_ID[claim_id]
    monkeypatch.setattr(module, attribute, replacement)
    assert "refuted" in iter_quick_verdicts(claim)


@pytest.mark.parametrize(
    ("claim_id", "projector"),
    [
        ("set-variational-inequality", rescale_into_body),
        ("set-error-below-noise-and-diameter", rescale_into_body),
        ("set-error-below-supremum", lambda body, y: 1.01 * project_exactly(body, y)),
        ("set-variational-inequality", lambda body, y: project_exactly(body, y).astype(np.float32)),
    ],
)
def test_wrong_set_projection_is_refuted(monkeypatch, claim_id, projector):
    monkeypatch.setattr(Body, "project", projector)
    assert "refuted" in iter_quick_verdicts(CLAIMS_BY_ID[claim_id])


def test_oracle_refutes_sparse_lower_bound(monkeypatch):
    oracle = make_mle_stub(lambda y: np.broadcast_to(np.eye(1, 4), y.shape), reach=1.0)
    monkeypatch.setattr(lemmas.sparse_shrinkage, "mle", oracle)
    cell = {"p": 1.5, "d": 4, "delta": 0.075, "sigma": 16.0, "draws": 200_000}
    assert CLAIMS_BY_ID["sparse-witness-risk"].examine(cell).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim_id", "cell"),
    [
        ("spike-event-probability", {"p": 1.5, "d": 45, "sigma": 0.2}),
        ("quiet-half-probability", {"d": 1000, "t": 3.0}),
        ("noise-norm-median", {"d": 44, "r": 1000.0}),
    ],
)
def test_probability_bound_is_inconclusive_outside_hypotheses(claim_id, cell):
    context = replace(CONTEXT, constant=lemmas.noise_norm.PRINTED_CONSTANT)
    assert CLAIMS_BY_ID[claim_id].check(context, **cell).verdict == "inconclusive"
    with pytest.raises(InputError, match="outside the hypothesis"):
        CLAIMS_BY_ID[claim_id].examine(cell)


def test_moment_comparison_is_refuted_below_one_degree_of_freedom():
    assert CLAIMS_BY_ID["ball-supremum-moments"].check(CONTEXT, d=0.3).verdict == "refuted"


@pytest.mark.parametrize(
    "claim_id",
    [
        "ball-worst-risk-below-local-width",
        "dual-norm-risk-bound",
        "weak-ball-risk",
        "weak-ball-worst-risk",
    ],
)
def test_worst_case_claim_is_inconclusive_with_loose_upper_bound(monkeypatch, claim_id):
    monkeypatch.setattr(notation, "compute_mle_upper_bound", lambda model: arb(1e9))
    assert set(iter_quick_verdicts(CLAIMS_BY_ID[claim_id])) == {"inconclusive"}


def test_sparse_risk_is_inconclusive_with_loose_upper_bound(monkeypatch):
    monkeypatch.setattr(
        lemmas.nonconvex.hard_sparse, "bound_expected_top_sum", return_large_interval
    )
    assert set(iter_quick_verdicts(CLAIMS_BY_ID["hard-sparse-risk"])) == {"inconclusive"}


def test_event_without_draws_is_inconclusive():
    cell = {"p": 1.5, "d": 45, "sigma": 1e-3, "draws": 100}
    assert CLAIMS_BY_ID["spike-halved-on-event"].examine(cell).verdict == "inconclusive"


def test_negative_right_side_is_refuted():
    def compute_ratio(batch):
        return batch.compute_ratio(np.ones(50), -np.ones(50))

    assert pathwise.check_every_draw(CONTEXT, np.copy, 3, 50, compute_ratio).verdict == "refuted"
