"""Lemma 11: the k largest squares of Gaussian noise."""

from collections.abc import Iterator

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.claims.aolaritei.notation import compute_sparse_rate
from certify.claims.claim import Claim, Condition, Context, Profile, at_most, per_profile
from certify.claims.constant import best_constant
from certify.record import Cell, Outcome
from certify.risk.exact.gaussian import bound_expected_top_sum
from certify.risk.interval import divide_intervals


def sum_top_squares(noise: Array, k: int) -> Array:
    """Return T_k, the sum of the `k` largest squares, for each row of `noise`."""
    sums: Array = np.partition(noise**2, -k, axis=1)[:, -k:].sum(axis=1)
    return sums


def _iter_cells(profile: Profile) -> Iterator[Cell]:
    """Yield k = 1, √d, d/2 and d for each dimension of `profile`."""
    standard = [1, 2, 10, 1000, 10**6, 10**15]
    for d in per_profile(profile, [1, 1000], standard, [*standard, 3, 100, 10**4, 10**9]):
        for k in sorted({1, round(d**0.5), (d + 1) // 2, d}):
            yield {"d": d, "k": k}


def _check_top_squares_mean(context: Context, d: int, k: int) -> Outcome:
    """Check E T_k ≤ 4k log(ed/k) + 2k log 2, where T_k sums the `k` largest of `d` squares."""
    mean = bound_expected_top_sum(d, k)
    bound = 4 * compute_sparse_rate(d, k) + 2 * k * arb.const_log2()
    best = best_constant(divide_intervals(mean, compute_sparse_rate(d, k)), "<=")
    return at_most(mean, bound, constant={"paper": 6.0, "ours": best})


CLAIMS = (
    Claim(
        id="top-squares-mean",
        title="The k largest squares of the noise sum to order k log(ed/k)",
        source="Aolaritei et al., Lemma 11",
        statement=(
            "E T_{k} ≤ 4k log(ed/k) + 2k log 2, which is below 6k log(ed/k). "
            "T_{k} is the sum of the k largest ξ_{i}²."
        ),
        conditions=(Condition("1 ≤ k ≤ d", lambda d, k: 1 <= k <= d),),
        evidence="proof",
        quantity="E T_{k}",
        method=(
            "E T_{k}/k lies between the means of Z² over its top shares (k + 1)/(d + 1) and k/d. "
            "The best constant is one proved to work in place of 6."
        ),
        cells=_iter_cells,
        check=_check_top_squares_mean,
    ),
)
