"""A claim's constant, which `certify run --constant` replaces."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from flint import arb

from certify.record import Cell, Relation
from certify.risk.interval import Interval

type ConstantValue = float | arb | Callable[..., float | arb]

OUR_CONSTANT_LABEL = "The constant is ours, not the paper's."
_SIGNIFICANT_DIGITS = 3


def at_cell[T](function: Callable[..., T], cell: Cell) -> T:
    """Call a function with the values that a cell has for its parameters.

    Args:
        function: Each of its parameters is named after a key of `cell`, or has a default.
        cell: The values. Keys that `function` does not name are ignored.

    Returns:
        The result of the call.

    >>> at_cell(lambda d, n=2: d * n, {"p": 1.5, "d": 10})
    20
    """
    names = inspect.signature(function).parameters
    return function(**{name: cell[name] for name in names if name in cell})


@dataclass(frozen=True, kw_only=True)
class Constant:
    """The constant in a claim's bound: a number, or a function of cell parameters by name.

    Attributes:
        paper: The constant that the paper prints, if any.
        ours: The constant that the claim requires instead, if any.

    >>> float(Constant(paper=8, ours=lambda p: 2 * p).demanded({"p": 1.5}))
    3.0
    """

    paper: ConstantValue | None = None
    ours: ConstantValue | None = None

    def evaluate_paper(self, cell: Cell) -> float | None:
        """Return the paper's constant at `cell`, or None if the paper prints none."""
        return None if self.paper is None else float(_evaluate_constant(self.paper, cell))

    def demanded(self, cell: Cell) -> arb:
        """Return the constant to check at `cell`: `cell["constant"]`, else `ours`, else `paper`."""
        declared = self.paper if self.ours is None else self.ours
        return _evaluate_constant(cell.get("constant", declared), cell)


def best_constant(ratio: Interval, relation: Relation) -> float:
    """Compute the best C for which `ratio relation C` is established.

    Args:
        ratio: An interval that contains the quantity divided by its rate.
        relation: ">=" or "<=".

    Returns:
        C to three digits, rounded towards the weaker statement so that no display overstates it.

    >>> best_constant(Interval(1.2345, 2.3412), ">="), best_constant(Interval(1.2345, 2.3412), "<=")
    (1.23, 2.35)
    """
    if relation == ">=":
        endpoint, rounding = ratio.low, ROUND_FLOOR
    else:
        endpoint, rounding = ratio.high, ROUND_CEILING
    return float(Context(_SIGNIFICANT_DIGITS, rounding).create_decimal_from_float(endpoint))


def _evaluate_constant(value: ConstantValue, cell: Cell) -> arb:
    """Return `value` as an `arb`, after calling it at `cell` if it is a function."""
    return arb(at_cell(value, cell) if callable(value) else value)
