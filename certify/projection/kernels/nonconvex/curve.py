"""One kept entry: x + λ·x^(-q) = y, where q = 1 - p.

Write x = z·y. Then λ = y^(1+q)·(1 - z)·z^q, which is one curve for every y. It rises to a fold,
so each λ below the fold has a small root and a large one. The solver measures everything in units
of one entry, the pivot, and `log_lambda` is log λ in those units. As p nears 1, λ differs from 1
by about q, and only its logarithm keeps those digits.
"""

import math
from typing import NamedTuple

from certify.simd.compiling import helper
from certify.simd.elementary import exp, log_ratio

_CRITICAL_P = 0.5  # λ has an inflection point only below this p.


class Curve(NamedTuple):
    """Characteristic points of λ(z), in increasing order, each given as log z."""

    p: float
    q: float
    inflection: float  # λ is convex in z^p below it and concave above; -inf if p ≥ 1/2.
    fold: float
    threshold: float  # Where keeping the entry and dropping it tie in the Lagrangian.
    threshold_log_lambda: float
    threshold_power: float  # z^p at the threshold.


class ScaledProblem(NamedTuple):
    """A problem in units of one of its entries."""

    p: float
    q: float
    radius: float
    pivot: float
    weight: float  # (pivot/radius)^p, the part of the budget that the whole pivot would take.


@helper
def compute_log_lambda(q: float, log_z: float) -> float:
    """Return log λ = log((1 - z)·z^q), at which the pivot entry shrinks by the factor z."""
    return math.log1p(-math.exp(log_z)) + q * log_z


def make_curve(p: float) -> Curve:
    """Return the characteristic points of λ(z) for the exponent `p`."""
    q = 1 - p
    inflection = math.log((0.5 - p) / (1 + q)) if p < _CRITICAL_P else -math.inf
    threshold = math.log(2 * q / (1 + q))
    log_complement = (
        math.log1p(-2 * q / (1 + q)) if p > _CRITICAL_P else math.log(p) - math.log1p(q)
    )
    fold = math.log(q / (1 + q))
    return Curve(
        p, q, inflection, fold, threshold, log_complement + q * threshold, math.exp(p * threshold)
    )


@helper
def scale_problem(curve: Curve, radius: float, pivot: float) -> ScaledProblem:
    """Return the problem with this `radius` in units of the entry of magnitude `pivot`."""
    return ScaledProblem(curve.p, curve.q, radius, pivot, exp(curve.p * log_ratio(pivot, radius)))
