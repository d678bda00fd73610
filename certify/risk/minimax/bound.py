"""A lower or upper bound on a minimax risk, with the prior or the rule that proves it."""

from collections.abc import Iterable
from typing import NamedTuple

from flint import arb

from certify.risk.interval import enclose

# The JSON form of a prior or a rule: its "kind" and its parameters, as docs/risk.md lists them.
type ExportParameters = dict[str, object]


class Bound(NamedTuple):
    """A `risk` in units of the noise, and the `name` and `parameters` of its prior or rule."""

    risk: arb
    name: str
    parameters: ExportParameters


def select_best_lower_bound(lower_bounds: Iterable[Bound]) -> Bound:
    return max(lower_bounds, key=lambda lower_bound: enclose(lower_bound.risk).low)


def select_best_upper_bound(upper_bounds: Iterable[Bound]) -> Bound:
    return min(upper_bounds, key=lambda upper_bound: enclose(upper_bound.risk).high)
