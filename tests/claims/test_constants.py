"""Every constant of ours, at the boundaries of its claim's hypotheses.

The grids extend beyond the hypotheses, and the claim's own conditions filter them. A passing run
shows that no sampled boundary cell is refuted; it does not prove a constant over its whole range.
"""

import math
import random
from itertools import product

import pytest
from flint import arb

from certify.claims.catalogue import CLAIMS, CLAIMS_BY_ID
from certify.claims.claim import Context
from certify.claims.constant import OUR_CONSTANT_LABEL
from certify.claims.custom_cells import build_cell
from certify.errors import InputError
from certify.risk.montecarlo import Stream

SEED = 0
ALPHA = 1e-3
CELLS_PER_CLAIM = 8


def make_grid(**values):
    """Return one cell for each combination of the listed `values`."""
    return [dict(zip(values, row, strict=True)) for row in product(*values.values())]


def make_noise_grid(exponents, dimensions=(1, 2, 100, 10**4, 10**15), **fixed):
    """Return cells on both sides of each end of the middle noise range, and where dσ^p = 30."""
    cells = []
    for p, d in product(exponents, dimensions):
        low = d ** (-1 / p)
        high = (1 + math.log(d)) ** -0.5
        boundaries = (low, high, low * 30 ** (1 / p))
        for sigma in (boundary * factor for boundary in boundaries for factor in (0.9999, 1.0001)):
            cells.append({"p": p, "d": d, "sigma": sigma, **fixed})
    return cells


def make_packing_grid(set_names, **values):
    """Return cells of the packing estimator's claims, for each set from low to high noise."""
    sigmas = [1e-3, 0.05, 1.0, 1e3]
    return make_grid(region=set_names, sigma=sigmas, decades=[1], levels=[1], **values)


def make_path_grid(claim_id):
    """Return a cell with two sizes for each path of the claim `claim_id`."""
    return make_grid(
        path=[cell["path"] for cell in CLAIMS_BY_ID[claim_id].cells("full")], sizes=[2]
    )


BODIES = [
    "ball:p=1,d=2",
    "ball:p=1,d=1000",
    "ball:p=2,d=1",
    "ball:p=2,d=1000",
    "box:1x100",
    "ellipsoid:1,0.05x2000",
    "sobolev:smoothness=1,d=100",
]
CONES = ["orthant:d=1", "orthant:d=20", "soc:d=10", "monotone:d=10"]
SIGMAS = [1e-3, 0.1, 0.99, 1.01, 1e3]
EXPONENTS = [0.5, 0.99, 1.0, 1.5, 1.99, 2.0, math.inf]
DELTAS = [0.01, 0.3, 0.7, 0.99]
PANELS = {"panel": ["a", "b"]}

BOUNDARY_CELLS = {
    "stein-estimate-unbiased": make_grid(
        region=["ball:p=1", "soc"], d=[1, 20], sigma=[1e-3, 100.0], draws=[2000]
    ),
    "mle-order-optimal-sharp": make_noise_grid(EXPONENTS),
    "competitive-ratio-map": make_grid(p=[1.0, 2.0], d=[2, 10**15], levels=[2]),
    "figure-2-continued": make_grid(**PANELS, k=["1", "√d"], stride=[12]),
    "figure-2-experiment": make_grid(**PANELS, k=["1", "√d", "d/2"], draws=[20]),
    "competitive-ratio-grows": make_path_grid("competitive-ratio-grows"),
    "competitive-ratio-grows-any-radius": make_path_grid("competitive-ratio-grows-any-radius"),
    "competitive-ratio-grows-n-samples": make_path_grid("competitive-ratio-grows-n-samples"),
    "mle-suboptimal": make_noise_grid([1.99], [100])[:4],
    "spike-lower-bound-sharp": make_grid(p=[1.21, 2.0], d=[45, 1000], draws=[1000])
    + make_grid(p=[1.03, 1.99], d=[10**18]),
    "sparse-lower-bound-sharp": make_noise_grid([1.13, 1.42, 1.999], [4, 1000], draws=1000),
    "set-variance-below-minimax-sharp": make_grid(
        region=BODIES[:5], mean=["tip"], sigma=SIGMAS, draws=[500]
    ),
    "origin-risk-below-minimax": make_grid(
        region=BODIES[:5], mean=["centre"], sigma=[1e-3, 1000**-0.5, 1.0, 1e3], draws=[500]
    ),
    "ball-worst-risk-below-local-width-sharp": make_grid(
        p=[1.0, math.inf], d=[1, 100], sigma=[1e-4, 100.0], draws=[200]
    ),
    "hard-sparse-risk-sharp": make_grid(d=[1, 2, 10**15], s=[1, 2, 10**15]),
    "dual-norm-risk-bound-sharp": make_noise_grid([1.001, 1.999]),
    "dual-norm-risk-at-witness": make_noise_grid([1.001, 1.999], [2, 100], k=1, draws=1000),
    "logarithmic-suboptimality": make_grid(delta=DELTAS, samples=[[3], [10**18]]),
    "polynomial-suboptimality": make_grid(delta=DELTAS, samples=[[1], [1700]]),
    "linear-order-optimal": make_noise_grid(EXPONENTS),
    "linear-asymptotically-minimax": make_grid(
        p=[2.0, 2.1, 3.0, 100.0], d=[1, 10**15], sigma=[1.27e-8, 7.9e-8, 0.7]
    ),
    "linear-ratio-grows": make_grid(
        p=[0.5, 1.0, 1.5, 1.99], power=[0.001, 0.167, 0.25, 0.5, 0.75, 1.5]
    ),
    "soft-thresholding-near-minimax": make_noise_grid([0.5, 1.0, 1.99]),
    "minimax-rate-n-samples": make_noise_grid(EXPONENTS, radius=1.0, n=1),
    "minimax-rate-sparse": make_grid(d=[1, 2, 10**15], s=[1, 2, 10**15], sigma=[1.0]),
    "minimax-rate-weakly-sparse": make_noise_grid([0.3, 0.999]),
    "projections-fail-on-the-l1-ball": make_grid(n=[100, 10**5]),
    "entropy-rate-bounded": make_grid(region=BODIES, sigma=SIGMAS, c=[2.0, 1000.0]),
    "entropy-rate-unbounded": make_grid(
        region=["orthant:d=1", "box:lower=[-inf,-0.01x10000],upper=[inf,0.01x10000]"],
        sigma=[0.1, 1.0],
        c=[2.0, 1000.0],
    ),
    "box-rate": make_grid(region=["box:1", "box:1,0.01x3000"], sigma=SIGMAS),
    "ellipsoid-rate": make_grid(region=["ellipsoid:1", "ellipsoid:1,0.01x3000"], sigma=SIGMAS),
    "quadratically-convex-rate": make_grid(
        region=["ball:p=2.01,d=1", "ball:p=100,d=1000"], sigma=SIGMAS
    ),
    "l1-ball-rate": [
        {"n": n, "sigma": rate / math.sqrt(math.log(n))}
        for n in (2, 100, 10**4)
        for rate in (1.0001 / math.sqrt(n), 0.9999)
    ],
    "lattice-count-follows-entropy": make_grid(region=BODIES, c=[8.0], depth=[1, 12]),
    "stopped-walk-near-minimax-everywhere": make_packing_grid(BODIES),
    "packing-admissible": make_packing_grid(BODIES),
    "stopped-walk-near-minimax": make_packing_grid(BODIES, draws=[200]),
    "no-sigma-walk-follows-the-rate": make_packing_grid(BODIES, draws=[200]),
    "packing-near-minimax": make_packing_grid(["box:1", "ball:p=1,d=2"], draws=[500]),
    "packing-risk-bound": make_grid(
        region=["box:1,1", "ellipsoid:1,0.001"], sigma=[0.039], c=[6.01, 8.0], draws=[2000]
    ),
    "packing-risk-adapts": make_grid(
        n=[2, 64], length=[2200.0], sigma=[0.03], c=[6.01, 8.0], draws=[2000]
    ),
    "split-sample-risk-bound": make_grid(region=CONES, sigma=[1.0], c=[12.01], draws=[500]),
    "split-sample-near-minimax": make_packing_grid(CONES, draws=[500]),
    "averaging-over-splits": make_grid(region=CONES, sigma=[1.0], splits=[4], draws=[5000]),
    "packing-beats-mle": make_grid(n=[10**4], draws=[3000], mle_draws=[50]),
    "packing-beats-mle-at-the-spike": make_grid(
        p=[1.05, 1.3, 1.7, 1.95], d=[100, 10**4], draws=[300]
    ),
}

# Cells that the hypotheses once admitted, and where the constant is false or unsupported.
EXCLUDED_CELLS = [
    ("soft-thresholding-near-minimax", "p=1.9,d=1e15,sigma=1.01*d^(-1/p)"),
    ("soft-thresholding-near-minimax", "p=1.99,d=2,sigma=0.768"),
    ("packing-beats-mle-at-the-spike", "p=1.05,d=100"),
    ("packing-beats-mle-at-the-spike", "p=1.5,d=1e4,sigma=1e-4"),
    ("linear-asymptotically-minimax", "p=2,d=1,sigma=0.7"),
    ("linear-ratio-grows", "p=1.99,power=0.5"),
    ("logarithmic-suboptimality", "delta=0.99,samples=[1e15]"),
    ("polynomial-suboptimality", "delta=0.01,samples=[1700]"),
    ("figure-2-continued", "panel=b,k=1"),
    ("figure-2-experiment", "panel=a,k=d/2"),
    ("ball-worst-risk-below-local-width-sharp", "p=1,d=1,sigma=0.001"),
    ("packing-risk-bound", "region=box:1,1,sigma=0.039,c=6.01"),
    ("no-sigma-walk-follows-the-rate", "region=ellipsoid:10,1x9999,sigma=1,levels=1"),
    ("averaging-over-splits", "region=soc:d=30,sigma=1"),
]


def iter_valid_cells(claim, candidates):
    """Yield the `candidates` that satisfy the hypotheses of `claim`, as complete cells."""
    for parameters in candidates:
        try:
            cell = build_cell(claim, parameters, "quick")
            claim.require_hypotheses(cell)
        except InputError as error:
            if "outside the hypothesis" not in str(error):
                raise
        else:
            yield cell


def check_cell(claim, cell):
    """Return the outcome at `cell`, without the control."""
    constant = claim.constant.demanded(cell) if claim.constant else arb(1)
    return claim.check(Context(Stream(SEED, claim.id), ALPHA, constant), **cell)


def test_every_constant_of_ours_is_labelled_and_has_boundary_cells():
    for claim in CLAIMS:
        if claim.constant and claim.constant.ours is not None:
            assert "constant is ours" in claim.statement, claim.id
        # A claim with no parameters is a proof over its whole range.
        if "constant is ours" in claim.statement and any(claim.cells("quick")):
            assert claim.id in BOUNDARY_CELLS
    assert OUR_CONSTANT_LABEL in CLAIMS_BY_ID["linear-order-optimal"].published().statement


@pytest.mark.parametrize("claim_id", BOUNDARY_CELLS)
def test_constant_is_not_refuted_at_boundaries_of_hypotheses(claim_id):
    claim = CLAIMS_BY_ID[claim_id]
    cells = list(iter_valid_cells(claim, BOUNDARY_CELLS[claim_id]))
    assert cells
    for cell in random.Random(SEED).sample(cells, min(len(cells), CELLS_PER_CLAIM)):
        assert check_cell(claim, cell).verdict != "refuted", cell


@pytest.mark.parametrize(("claim_id", "at"), EXCLUDED_CELLS)
def test_examine_rejects_cell_outside_range_of_constant(claim_id, at):
    claim = CLAIMS_BY_ID[claim_id]
    with pytest.raises(InputError, match="outside the hypothesis"):
        claim.examine(build_cell(claim, at, "quick"), asked=True)


@pytest.mark.parametrize(
    ("claim_id", "at"),
    [
        ("linear-order-optimal", "p=1,d=1e6,sigma=1e-6"),
        ("linear-order-optimal", "p=1.5,d=1e6,sigma=9.999e-5"),
        ("mle-suboptimal", "p=1.5,d=1e6,sigma=0.2598"),
        (
            "entropy-rate-unbounded",
            "region=box:lower=[-inf,-0.01x10000],upper=[inf,0.01x10000],sigma=1,c=1000",
        ),
    ],
)
def test_corrected_constant_holds_where_the_previous_one_failed(claim_id, at):
    claim = CLAIMS_BY_ID[claim_id]
    assert check_cell(claim, build_cell(claim, at, "quick")).verdict == "holds"
