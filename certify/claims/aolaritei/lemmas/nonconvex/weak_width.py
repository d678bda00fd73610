"""Lemma 3: for 0 < p < 1, the local Gaussian width of the l_p ball is that of sparse vectors."""

import math
from collections.abc import Iterator

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.claims.aolaritei.lemmas.nonconvex.top_squares import sum_top_squares
from certify.claims.aolaritei.lemmas.pathwise import MACHINE_EPSILON
from certify.claims.aolaritei.notation import round_above
from certify.claims.claim import (
    Claim,
    Condition,
    Context,
    Profile,
    at_least,
    at_most,
    per_profile,
    worse,
)
from certify.claims.constant import Constant
from certify.record import Cell, Outcome
from certify.risk.exact.gaussian import bound_expected_top_sum
from certify.risk.geometry.widths_sparse import bound_weak_supremum, compute_weak_moment
from certify.risk.interval import Interval, divide_intervals, enclose
from certify.risk.normal import use_128_bits

_SET_DEFINITION = "C = {x : ‖x‖_{p}^{p} ≤ 2, ‖x‖₂ ≤ ε}, and s = ⌈ε^{−2p/(2−p)}⌉."
_SUPREMUM_DEFINITION = (
    "Φ is the supremum of ⟨x, ξ⟩ over C, and T_{s} the sum of the s largest ξ_{i}²."
)


def _compute_radius(p: float, sparsity: float) -> arb:
    """Return the radius ε at which ε^(-2p/(2-p)) equals `sparsity`."""
    return arb(sparsity) ** (-(2 - arb(p)) / (2 * arb(p)))


CONDITIONS = (
    Condition("0 < p < 1", lambda p: 0 < p < 1),
    Condition(
        "d^{−(2−p)/(2p)} ≤ ε ≤ 1", lambda p, d, epsilon: _compute_radius(p, d) <= epsilon <= 1
    ),
)


@use_128_bits
def compute_block_size(p: float, epsilon: float) -> int:
    """Return s = ⌈ε^(-2p/(2-p))⌉, the sparsity that matches the radius `epsilon`."""
    return math.ceil(enclose(arb(epsilon) ** (-2 * arb(p) / (2 - arb(p)))).high)


def _iter_radius_cells(profile: Profile, dimensions: list[int]) -> Iterator[Cell]:
    """Yield both ends of the range of ε, the ε with s = √d, and an ε where rounding doubles s."""
    for p in per_profile(profile, [0.5], [0.1, 0.5, 0.99], [0.1, 0.25, 0.5, 0.75, 0.99]):
        for d in dimensions:
            min_epsilon, middle_epsilon = (
                round_above(_compute_radius(p, s)) for s in (d, math.isqrt(d))
            )
            for epsilon in (min_epsilon, middle_epsilon, 0.999, 1.0):
                yield {"p": p, "d": d, "epsilon": epsilon}


def iter_exact_cells(profile: Profile) -> Iterator[Cell]:
    """Return the cells for the checks in closed form."""
    return _iter_radius_cells(
        profile, per_profile(profile, [10**4], [10**4], [4, 100, 10**4, 10**12])
    )


def _iter_sampled_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the cells for the checks on random vectors, with as many draws as `profile` allows."""
    for cell in _iter_radius_cells(profile, per_profile(profile, [100], [400], [4, 400, 10**4])):
        yield {
            **cell,
            "draws": per_profile(profile, 10**5, 10**6, 5 * 10**6) // max(cell["d"], 100),
        }


def make_boundary_blocks(p: float, epsilon: float, normals: Array) -> Array:
    """Build random points on the boundary of C = {‖x‖_p^p ≤ 2, ‖x‖₂ ≤ ε}, split into blocks.

    Args:
        p: The exponent, below 1.
        epsilon: The Euclidean radius ε.
        normals: Rows of d + 1 standard normal values. The first sets how fast the point's entries
            decay, from nearly constant to one dominant entry.

    Returns:
        An array of shape (points, blocks, s). Each point is sorted in decreasing order, and
        padded with zeros to fill its last block.
    """
    log_entries = np.exp(2 * normals[:, :1] - 1) * -np.sort(-normals[:, 1:], axis=1)
    x = np.exp(log_entries - log_entries[:, :1])
    scale = np.minimum(epsilon / np.linalg.norm(x, axis=1), (2 / (x**p).sum(axis=1)) ** (1 / p))
    x *= scale[:, None]
    s = compute_block_size(p, epsilon)
    return np.pad(x, [(0, 0), (0, -x.shape[1] % s)]).reshape(len(x), -1, s)


def _check_sparse_vectors_fit(context: Context, p: float, d: int, epsilon: float) -> Outcome:
    """Check ε^p s^(1-p/2) ≤ 2, so that every s-sparse vector of norm ε lies in C."""
    s = compute_block_size(p, epsilon)
    return at_most(arb(epsilon) ** p * arb(s) ** (1 - arb(p) / 2), 2.0, s=s)


def _check_block_norms(context: Context, p: float, d: int, epsilon: float, draws: int) -> Outcome:
    """Check that the norms of the sorted blocks sum to at most 3ε, at random points of C."""

    def sum_block_norms(normals: Array) -> Array:
        """Return the sum of the block norms over ε, for the point of each row of `normals`."""
        sums: Array = np.linalg.norm(make_boundary_blocks(p, epsilon, normals), axis=2).sum(axis=1)
        return sums / epsilon

    return at_most(context.simulation(draws).sample(sum_block_norms, d + 1).greatest, 3.0)


def _check_supremum_bounds(
    context: Context, p: float, d: int, epsilon: float, draws: int
) -> Outcome:
    """Check ε²T_s ≤ Φ² ≤ 9ε²T_s on every draw, where T_s sums the s largest ξ_i²."""

    def bound_ratios(noise: Array) -> Array:
        """Return two columns: a lower and an upper bound on Φ²/(ε²T_s) for each row of `noise`."""
        sparse_square = epsilon**2 * sum_top_squares(noise, compute_block_size(p, epsilon))
        return np.column_stack(bound_weak_supremum(p, noise, epsilon)) ** 2 / sparse_square[:, None]

    low, high = context.simulation(draws).samples(bound_ratios, d)
    # At s = d the left inequality is an equality between three sums of d terms.
    left = at_least(Interval(low.least, high.least), 1 - 4 * d * MACHINE_EPSILON)
    right = at_most(Interval(low.greatest, high.greatest), 9.0, smallest=low.least)
    return worse(right, left)


def _check_supremum_second_moment(context: Context, p: float, d: int, epsilon: float) -> Outcome:
    """Check EΦ² ≤ constant·ε² E T_s, where Φ is the supremum of ⟨x, ξ⟩ over C."""
    s = compute_block_size(p, epsilon)
    second_moment = divide_intervals(compute_weak_moment(p, d, epsilon, 2), arb(epsilon) ** 2)
    return context.at_most(divide_intervals(second_moment, bound_expected_top_sum(d, s)), s=s)


CLAIMS = (
    Claim(
        id="weak-ball-holds-sparse-hull",
        title="The localised ball holds the p-convex hull of the sparse unit vectors",
        source="Aolaritei et al., Lemma 3, left sides of (34a) and (34b)",
        statement=(
            "‖x‖_{p}^{p} ≤ 2 for every x = ε Σλ_{j}t_{j} with Σλ_{j}^{p} = 1 and s-sparse unit "
            f"vectors t_{{j}}. So x lies in C, and ε² E T_{{s}} ≤ EΦ². {_SET_DEFINITION} "
            f"{_SUPREMUM_DEFINITION}"
        ),
        conditions=CONDITIONS,
        evidence="proof",
        quantity="largest ‖x‖_{p}^{p}",
        method="By (42a) the largest value is ε^{p} s^{1−p/2}, taken at s equal entries.",
        cells=iter_exact_cells,
        check=_check_sparse_vectors_fit,
    ),
    Claim(
        id="weak-ball-block-norms",
        title="A point of the localised ball is a short sum of sparse blocks",
        source="Aolaritei et al., Lemma 3, right side of (34a), equation (41)",
        statement=(
            "Sort x in C by size and cut it into blocks of s entries. Their Euclidean norms sum "
            f"to at most 3ε. {_SET_DEFINITION}"
        ),
        conditions=CONDITIONS,
        evidence="tested",
        quantity="largest sum of block norms over ε",
        method="Random points on the boundary of C, from nearly flat to very peaked.",
        cells=_iter_sampled_cells,
        check=_check_block_norms,
    ),
    Claim(
        id="weak-supremum-sandwich",
        title="Draw by draw, the localised supremum is that of sparse vectors within a factor 3",
        source="Aolaritei et al., Lemma 3, equation (34a)",
        statement=f"ε² T_{{s}} ≤ Φ² ≤ 9ε² T_{{s}} for every ξ. {_SET_DEFINITION} "
        f"{_SUPREMUM_DEFINITION}",
        conditions=CONDITIONS,
        evidence="tested",
        quantity="extreme of Φ²/(ε² T_{s}) over the draws",
        method="A point of C bounds Φ from below, and an ℓ₁ ball around C from above.",
        cells=_iter_sampled_cells,
        check=_check_supremum_bounds,
    ),
    Claim(
        id="weak-supremum-second-moment",
        title="In mean square, the localised supremum is at most 9 times that of sparse vectors",
        source="Aolaritei et al., Lemma 3, right side of (34b)",
        statement=f"EΦ² ≤ 9ε² E T_{{s}}. {_SET_DEFINITION} {_SUPREMUM_DEFINITION}",
        conditions=CONDITIONS,
        evidence="proof",
        quantity="EΦ²/(ε² E T_{s})",
        method=(
            "Hölder's inequality puts C inside an ℓ₁ ball, whose local width has a closed-form "
            "bound."
        ),
        cells=iter_exact_cells,
        check=_check_supremum_second_moment,
        constant=Constant(paper=9),
    ),
)
