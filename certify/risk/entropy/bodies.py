"""Proved bounds on the packing numbers of a weighted l_p ball, by volumes, codes and widths."""

import math
from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from flint import arb

from certify.risk.exact.gaussian import compute_moment_norm
from certify.risk.geometry.axes import AxisRuns, compute_reciprocal, make_count_grid
from certify.risk.interval import enclose
from certify.risk.model import EUCLIDEAN_P
from certify.risk.normal import normal_sf
from certify.sets import Body


def compute_log_unit_volume(p: float, k: int) -> arb:
    """Return the log-volume of the unit l_p ball in `k` dimensions."""
    return (
        k * (2 * (1 + compute_reciprocal(p)).gamma()).log()
        - (1 + k * compute_reciprocal(p)).lgamma()
    )


def compute_sudakov_upper_bound(width: arb, separation: arb) -> arb:
    """Return an upper bound on log N, for N points `separation` apart in a set of Gaussian `width`.

    The width is at least separation/√2 times the mean of the largest of N normals (Sudakov and
    Fernique). log Φ is concave, so that mean is at least Φ⁻¹(e^(-1/N)) ≥ Φ⁻¹(1 - 1/N).
    """
    return -normal_sf(arb(2).sqrt() * width / separation).log()


class PackingLowerBounds:
    """Lower bounds on the log of the largest packing of a body within ε of its center."""

    def __init__(self, body: Body) -> None:
        self._p = body.p
        self._dimension = body.dimension
        runs = AxisRuns.from_body(body, "inside")
        self._lengths = runs.lengths
        self._run_ends = list(accumulate(runs.counts))
        log_run_products = (
            n * arb(length).log() for length, n in zip(runs.lengths, runs.counts, strict=True)
        )
        self._log_products = list(accumulate(log_run_products))
        self._volume_ratios = {
            k: compute_log_unit_volume(body.p, k) - compute_log_unit_volume(2, k)
            for k in make_count_grid(self._dimension)
        }

    def compute_bounds(self, epsilon: float, separation: arb) -> list[arb]:
        """Return lower bounds on log N, for N points `separation` apart within `epsilon` of 0."""
        lower_bounds = []
        for k in self._volume_ratios:
            lower_bounds += self._compute_volume_bounds(k, epsilon, separation)
            if self._p < EUCLIDEAN_P:
                lower_bounds.append(self._compute_sparse_code_bound(k, epsilon, separation))
        return lower_bounds

    def _compute_volume_bounds(self, k: int, epsilon: float, separation: arb) -> list[arb]:
        """Return two lower bounds on log N, for N points `separation` apart within `epsilon` of 0.

        They compare volumes along the `k` longest axes: balls of radius `separation` about a
        maximal packing cover any subset of the body. The two subsets are the body with its axes
        clipped to fit within `epsilon`, and a Euclidean ball.
        """
        norm_ratio = arb(k) ** abs(0.5 - compute_reciprocal(self._p))
        axis_limit = epsilon / norm_ratio if self._p > EUCLIDEAN_P else arb(epsilon)
        max_axis = float(axis_limit.lower()) * (1 - 1e-15)
        clipped_run_count = sum(length > max_axis for length in self._lengths)
        clipped_axis_count = (
            min(k, self._run_ends[clipped_run_count - 1]) if clipped_run_count else 0
        )
        log_axes = (
            clipped_axis_count * arb(max_axis).log()
            + self._compute_log_axis_product(k)
            - self._compute_log_axis_product(clipped_axis_count)
        )
        shortest_axis = arb(self._lengths[bisect_left(self._run_ends, k)])
        inradius = shortest_axis / norm_ratio if self._p < EUCLIDEAN_P else shortest_axis
        ball_radius = inradius.min(arb(epsilon))
        return [
            self._volume_ratios[k] + log_axes - k * separation.log(),
            k * (ball_radius / separation).log(),
        ]

    def _compute_sparse_code_bound(self, k: int, epsilon: float, separation: arb) -> arb:
        """Return a lower bound on log N from a code with one signed spike in each of `k` blocks.

        The N codewords are `separation` apart and within `epsilon` of 0. With an alphabet of
        A = 2⌊d/k⌋ symbols, at most C(k, j)·A^j words differ from a given word in up to j blocks
        (Gilbert, Varshamov).
        """
        height = (epsilon / arb(k).sqrt()).min(
            self._lengths[-1] / arb(k) ** compute_reciprocal(self._p)
        )
        j = max(0, math.ceil(enclose((separation / height) ** 2 / 2).high) - 1)
        if j >= k:
            return arb(0)
        log_choices = arb(k + 1).lgamma() - arb(j + 1).lgamma() - arb(k - j + 1).lgamma()
        return (k - j) * arb(2 * (self._dimension // k)).log() - log_choices

    def _compute_log_axis_product(self, k: int) -> arb:
        """Return the log of the product of the `k` longest semi-axes."""
        run_index = bisect_left(self._run_ends, k)
        return (
            self._log_products[run_index]
            - (self._run_ends[run_index] - k) * arb(self._lengths[run_index]).log()
        )


class _AxisSplit(NamedTuple):
    """The geometry of the k longest axes (the head) and of the other axes (the tail)."""

    head_radius: arb
    tail_radius: arb
    head_mean_axis: arb
    log_unit_ball_volume: arb


class PackingUpperBounds:
    """Upper bounds on the log of the largest packing of a body within ε of any point."""

    def __init__(self, body: Body) -> None:
        self._runs = AxisRuns.from_body(body, "outside")
        self._splits = {}
        for k in make_count_grid(body.dimension):
            head, tail = self._runs.split_axes(k)
            mean_axis = head.compute_norm([arb(length) for length in head.lengths], 1) / k
            self._splits[k] = _AxisSplit(
                head.compute_radius(),
                tail.compute_radius(),
                mean_axis,
                compute_log_unit_volume(2, k),
            )
        self._width = _compute_width_upper_bound(self._runs)

    def compute_bounds(self, epsilon: float, separation: arb) -> list[arb]:
        """Return upper bounds on log N, for N points `separation` apart within `epsilon`.

        The points stay separated when the short axes are dropped, and disjoint balls about them
        then fit in a ball or a box.
        """
        upper_bounds = [compute_sudakov_upper_bound(self._width, separation)]
        for k, (head_radius, tail_radius, mean_axis, log_ball_volume) in self._splits.items():
            if (squared_gap := separation**2 - 4 * tail_radius * tail_radius) > 0:
                half_gap = squared_gap.sqrt() / 2
                upper_bounds.append(k * (1 + head_radius.min(arb(epsilon)) / half_gap).log())
                upper_bounds.append(k * (2 + 2 * mean_axis / half_gap).log() - log_ball_volume)
        return upper_bounds


def _compute_width_upper_bound(body: AxisRuns) -> arb:
    """Return an upper bound on the Gaussian width of `body`, whose semi-axes are a.

    E‖aξ‖_q ≤ ‖a‖_r·‖Z‖_r for every finite r ≤ q, the conjugate exponent of p.
    """
    max_exponent = arb(2 * math.log(2 * sum(body.counts)))
    r = max_exponent if body.p == 1 else max_exponent.min(1 / (1 - compute_reciprocal(body.p)))
    return body.compute_norm([arb(length) for length in body.lengths], r) * compute_moment_norm(r)
