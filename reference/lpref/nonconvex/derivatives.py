"""Derivatives along the path, with respect to the budget v of the last head.

v decreases along the path. Unlike λ, it is a smooth coordinate at the fold, where ties make the
hardest cases: three stationary points can meet there.
"""

from fractions import Fraction

from lpref.interval import Interval
from lpref.nonconvex.entry import Entry, Exponent, Run
from lpref.nonconvex.path import PathPoint

type Derivatives = list[Interval]
"""The first derivative, or the first three: `order` is 1 or 3 throughout this module."""


def differentiate_slack(point: PathPoint, order: int) -> tuple[Derivatives, Derivatives]:
    """Enclose the first `order` derivatives in v of the slack u, and those of λ, at `point`."""
    exponent = point.path.exponent
    *other_heads, last_head = point.path.heads
    *other_entries, last_entry = point.entries
    multiplier = _differentiate_multiplier(last_head, last_entry, exponent, order)
    slack = [exponent.one * -last_head.count, exponent.zero, exponent.zero][:order]
    for run, entry in zip(other_heads, other_entries, strict=True):
        outer = _differentiate_multiplier(run, entry, exponent, order)
        budget = _invert_chain_rule(outer, multiplier)
        slack = [total - term * run.count for total, term in zip(slack, budget, strict=True)]
    return slack, multiplier


def differentiate_residual(point: PathPoint, order: int) -> Derivatives:
    """Enclose `order` derivatives in v of `point.residual`; ZeroDivisionError if unbounded."""
    u, multiplier = differentiate_slack(point, order)
    # g[j] is derivative j + 1 of the stationary multiplier in u, and u[j] is that of u in v.
    g = [
        _compute_derivative_factor(point, j) * _compute_derivative_power(point, j)
        for j in range(order)
    ]
    if not point.slack.low > 0:
        g = [term.hull(point.path.exponent.zero) for term in g]
    composite = [g[0] * u[0]]
    if order > 1:
        composite.append(g[1] * u[0].square() + g[0] * u[1])
        composite.append(g[2] * u[0].square() * u[0] + g[1] * u[0] * u[1] * 3 + g[0] * u[2])
    return [left - right for left, right in zip(composite, multiplier, strict=True)]


def compute_scaled_slope(point: PathPoint) -> Interval:
    """Enclose the residual's slope in v times u^(2 - 1/p), which is bounded at 0 for p > 1/2."""
    (slack_slope,), (multiplier_slope,) = differentiate_slack(point, 1)
    scale = point.budget ** (2 - 1 / point.path.exponent.exact)
    return _compute_derivative_factor(point, 0) * slack_slope - scale * multiplier_slope


def _compute_derivative_factor(point: PathPoint, j: int) -> Interval:
    """Enclose the factor linear in t of derivative j + 1, in u, of the stationary multiplier."""
    alpha_product, beta_product = point.path.exponent.falling_factorials[j]
    return alpha_product * point.path.open_value - beta_product * point.t


def _compute_derivative_power(point: PathPoint, j: int) -> Interval:
    """Enclose u^(1/p - 2 - j), the other factor of the stationary multiplier's derivative j + 1."""
    exponent: Fraction = 1 / point.path.exponent.exact - 2 - j
    return point.budget**exponent if exponent else point.path.exponent.one


def _differentiate_multiplier(
    run: Run, entry: Entry, exponent: Exponent, order: int
) -> Derivatives:
    """Enclose `order` derivatives of λ with respect to the budget of `entry`, one of the heads."""
    derivatives = []
    scale = entry.power
    for alpha_product, beta_product in exponent.falling_factorials[:order]:
        scale *= entry.budget
        derivatives.append((alpha_product * run.value - beta_product * entry.x) / scale)
    return derivatives


def _invert_chain_rule(outer: Derivatives, composite: Derivatives) -> Derivatives:
    """Enclose the derivatives of g, given those of f (`outer`) and of f∘g (`composite`)."""
    first = composite[0] / outer[0]
    if len(outer) == 1:
        return [first]
    second = (composite[1] - outer[1] * first.square()) / outer[0]
    lower_order_terms = outer[1] * first * second * 3 + outer[2] * first.square() * first
    return [first, second, (composite[2] - lower_order_terms) / outer[0]]
