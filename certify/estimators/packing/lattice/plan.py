"""Plans each lattice step: a relaxed set that approximates the set at its scale, and a lattice."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.projection.operators.lp import compute_conjugate_exponent
from certify.sets import Body, Set

# The fractions of the covering radius δ allowed for the relaxed set's approximation error and for
# rounding to the lattice. The remainder absorbs float64's rounding errors.
_APPROXIMATION_FRACTION = 0.93
_ROUNDING_FRACTION = 1 / 16
_GRID_RATIO = 1.01  # A finer geometric grid would reduce an l_1 radius by less than 1%.
_MARGIN = 1e-6  # Above the relative rounding error of a sum of up to 1e7 positive terms.
_EUCLIDEAN_P = 2


@dataclass(frozen=True)
class Relaxation:
    """A convex set of low entropy that approximates the constraint set.

    It is the product of the set's section on the dense axes and an l_1 ball on the sparse ones.

    Attributes:
        dense_count: The number of dense axes, which are the longest.
        sparse_count: The number of sparse axes, which are the next longest.
        l1_radius: L, the radius of the l_1 ball.
        approximation_error: A bound on the distance from any point of the set to the relaxed set.
            If it is 0, the relaxed set is the set itself.
    """

    dense_count: int
    sparse_count: int = 0
    l1_radius: float = 0.0
    approximation_error: float = 0.0

    def estimate_entropy(self, covering_radius: float) -> float:
        """Return the order of the log of the number of sites within a few `covering_radius`."""
        sparsity = (self.l1_radius / covering_radius) ** 2
        if not sparsity:
            return float(self.dense_count)
        return self.dense_count + sparsity * math.log1p(2 * self.sparse_count / sparsity)


class Spacings(NamedTuple):
    """The distances between adjacent sites of a lattice, along its dense and its sparse axes."""

    dense: float
    sparse: float


@dataclass(frozen=True)
class LatticeStepPlan:
    """A ball of `radius` r, to be covered at δ = `covering_radius` by sites near a relaxed set."""

    radius: float
    covering_radius: float
    relaxation: Relaxation

    @property
    def rounding_error(self) -> float:
        """ρ: rounding moves a point by at most ρ, and adds at most ρ² to its squared residual."""
        return _ROUNDING_FRACTION * self.covering_radius

    @property
    def max_move(self) -> float:
        """The bound r + 2δ on the distance that the step moves."""
        return self.radius + 2 * self.covering_radius

    @property
    def spacings(self) -> Spacings:
        """The lattice spacings h, at which rounding adds at most ρ² to the squared residual.

        The m dense axes contribute mh², and the sparse axes 2hL + h², for the l_1 radius L.
        """
        relaxation = self.relaxation
        l1_radius = relaxation.l1_radius
        group_count = 2 if relaxation.dense_count and relaxation.sparse_count else 1
        budget = (1 - _MARGIN) * self.rounding_error**2 / group_count
        return Spacings(
            dense=math.sqrt(budget / max(1, relaxation.dense_count)),
            sparse=budget / (l1_radius + math.sqrt(l1_radius**2 + budget)),
        )

    def bound_log_site_count(self) -> arb:
        """Return an upper bound on log N, for the N sites within 2r + 2δ of any one point."""
        m = self.relaxation.dense_count
        n = self.relaxation.sparse_count
        spacings = self.spacings
        # Dense axes: the volume of a ball that contains the cells of the sites, in lattice units.
        radius = 2 * (arb(self.radius) + self.covering_radius) / spacings.dense + arb(m).sqrt() / 2
        log_volume = m * (arb.pi().sqrt() * radius).log() - (arb(m) / 2 + 1).lgamma()
        # Sparse axes: the integer vectors of l_1 norm at most k, by their signs and magnitudes.
        k = math.ceil(self.relaxation.l1_radius / spacings.sparse * (1 + _MARGIN))
        log_binomial = arb(n + k + 1).lgamma() - arb(n + 1).lgamma() - arb(k + 1).lgamma()
        return log_volume + min(n, k) * arb(2).log() + log_binomial


class LatticePlanner:
    """Finds, for each covering radius δ = radius/`c`, the relaxed set with the least entropy.

    Axes can be dropped only from a weighted ball, and only if the walk is not confined to a part
    of it. `body` is that ball, or None.
    """

    def __init__(self, constraint_set: Set, c: float, is_confined: bool = False) -> None:
        self.constraint_set = constraint_set
        self.c = c
        self.body = None if is_confined else constraint_set.body
        self._tail_norms: dict[int, tuple[Array, Array]] = {}
        if self.body and self.body.p < _EUCLIDEAN_P:
            powers_of_two = [2**j for j in range((constraint_set.dimension - 1).bit_length())]
            for dense_count in (0, *powers_of_two):
                self._tail_norms[dense_count] = _bound_tail_norms(self.body, dense_count)

    def plan_step(self, radius: float) -> LatticeStepPlan:
        """Return the plan of least entropy for a ball of this `radius`."""
        covering_radius = radius / self.c
        candidates = self._list_relaxations(max_error=_APPROXIMATION_FRACTION * covering_radius)
        best = min(candidates, key=lambda candidate: candidate.estimate_entropy(covering_radius))
        return LatticeStepPlan(radius, covering_radius, best)

    def plan_steps(self, first_radius: float, depth: int) -> list[LatticeStepPlan]:
        """Return the plans of `depth` steps, whose radii start at `first_radius` and halve."""
        return [self.plan_step(first_radius / 2**k) for k in range(depth)]

    def _list_relaxations(self, max_error: float) -> list[Relaxation]:
        """Return candidate relaxed sets within about `max_error` of every point of the set."""
        dimension = self.constraint_set.dimension
        relaxations = [Relaxation(dimension)]
        if self.body:
            tail_radii = self.body.tail_radii
            small_tail_count = int(np.searchsorted(tail_radii[::-1], max_error, "right"))
            dense_count = max(1, dimension + 1 - small_tail_count)
            truncation_error = (1 + _MARGIN) * float(tail_radii[dense_count])
            relaxations.append(Relaxation(dense_count, approximation_error=truncation_error))
        elif self.constraint_set.l1_bound < math.inf:
            relaxations.append(Relaxation(0, dimension, self.constraint_set.l1_bound))
        for dense_count, (norms, square_roots) in self._tail_norms.items():
            l1_radius = float((norms - max_error * square_roots).max())
            if l1_radius > 0:
                sparse_count = dimension - dense_count
                relaxations.append(Relaxation(dense_count, sparse_count, l1_radius, max_error))
        return relaxations


def _bound_tail_norms(body: Body, dense_count: int) -> tuple[Array, Array]:
    """Return upper bounds on the l_q norm of k semi-axes of `body`, and lower bounds on √k.

    Each entry holds for all k in one interval of a geometric grid. The semi-axes are the k longest
    after the `dense_count` longest, and q is conjugate to p. On those axes, the l_1 ball whose
    radius is the largest norm - t·√k comes within t of every point of the set.
    """
    semi_axes = body.semi_axes[body.longest_first[dense_count:]]
    count = len(semi_axes)
    longest = semi_axes[0]
    ends = np.geomspace(1, count, 2 + int(math.log(count, _GRID_RATIO)))
    starts = np.append(0, ends[:-1])
    q = compute_conjugate_exponent(body.p)
    powers = (semi_axes[np.minimum(starts.astype(int), count - 1)] / longest) ** q
    norms = (1 + _MARGIN) * longest * np.cumsum(powers * (ends - starts)) ** (1 / q)
    return norms, np.sqrt(np.maximum(starts, 1))
