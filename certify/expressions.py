"""Arithmetic expressions from the command line. They are parsed, and never executed as code."""

import math
import operator
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from certify.errors import InputError

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_TOKEN = re.compile(rf"{_NUMBER}|[a-z]\w*|\*\*|\S", re.ASCII)
_END_TOKEN = ""
_LOOKAHEAD = 3
_CONSTANTS = {"e": math.e, "pi": math.pi, "inf": math.inf}
_FUNCTIONS = ("sqrt", "log", "exp", "floor", "ceil")
_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    **{name: getattr(math, name) for name in _FUNCTIONS},
}
_MAX_LENGTH = 100  # This also keeps the nesting within Python's recursion limit.


class Operation(NamedTuple):
    """An inner node of a syntax tree: an operator or function, and its operands."""

    symbol: str
    operands: tuple[Node, ...]


type Node = float | str | Operation
"""A number, a variable's name, or an operation."""


@dataclass(frozen=True)
class Expression:
    """A formula in the variables `names`. Call it with their values by keyword."""

    text: str
    names: frozenset[str]
    tree: Node

    def __call__(self, **values: float) -> float:
        """Evaluate the formula; raise InputError if a value is missing or outside its domain."""
        if missing := self.names - values.keys():
            raise InputError(f"{self.text!r} needs a value for {', '.join(sorted(missing))}")
        try:
            return _evaluate_node(self.tree, values)
        except (ArithmeticError, ValueError) as error:
            bindings = ", ".join(f"{name} = {values[name]:g}" for name in sorted(self.names))
            location = f" at {bindings}" if bindings else ""
            raise InputError(f"{self.text!r} has no value{location}: {error}") from None


def parse_expression(text: str, names: Collection[str] = ("d", "p")) -> Expression:
    """Parse a formula of numbers, e, pi, + - * / ^, brackets, sqrt, log, exp, floor and ceil.

    Args:
        text: The formula. A fraction directly after ^ is the whole exponent, as on paper.
        names: The variables that the formula may use.

    Returns:
        The callable expression.

    Raises:
        InputError: `text` is too long or has a syntax error.

    Examples:
        >>> round(parse_expression("10*d^-1/3")(d=1e9), 12)
        0.01
    """
    if len(text) > _MAX_LENGTH:
        raise InputError(f"an expression may have up to {_MAX_LENGTH} characters, got {len(text)}")
    parser = _Parser(text, names)
    tree = parser.parse_sum()
    parser.expect_token(_END_TOKEN)
    return Expression(text, frozenset(parser.used_names), tree)


class _Parser:
    """A recursive-descent parser. Each `parse_` method consumes one production of the grammar."""

    def __init__(self, text: str, names: Collection[str]) -> None:
        self.text = text
        self.names = names
        self.tokens = ["^" if token == "**" else token for token in _TOKEN.findall(text)]
        self.tokens += [_END_TOKEN] * _LOOKAHEAD
        self.used_names: set[str] = set()

    @property
    def next_token(self) -> str:
        return self.tokens[0]

    def parse_sum(self) -> Node:
        tree = self.parse_product()
        while symbol := self.accept_token("+", "-"):
            tree = Operation(symbol, (tree, self.parse_product()))
        return tree

    def parse_product(self) -> Node:
        tree = self.parse_signed(self.parse_power)
        while symbol := self.accept_token("*", "/"):
            tree = Operation(symbol, (tree, self.parse_signed(self.parse_power)))
        return tree

    def parse_signed(self, parse_operand: Callable[[], Node]) -> Node:
        """Parse an optional unary + or -, and then call `parse_operand`."""
        sign = self.accept_token("+", "-")
        return Operation(sign, (0.0, parse_operand())) if sign else parse_operand()

    def parse_power(self) -> Node:
        base = self.parse_atom()
        if not self.accept_token("^"):
            return base
        return Operation("^", (base, self.parse_signed(self.parse_exponent)))

    def parse_exponent(self) -> Node:
        """Parse what follows ^: a fraction such as 1/3 or 1/p, or else a power."""
        numerator_token, slash_token, denominator_token = self.tokens[:_LOOKAHEAD]
        has_denominator = denominator_token.isdecimal() or denominator_token in ("p", "q")
        if not (numerator_token.isdecimal() and slash_token == "/" and has_denominator):
            return self.parse_power()
        numerator = self.parse_atom()
        self.expect_token("/")
        return Operation("/", (numerator, self.parse_atom()))

    def parse_atom(self) -> Node:
        """Parse a function call, a bracketed sum, a variable, a constant or a number."""
        function = self.accept_token(*_FUNCTIONS)
        if function or self.next_token == "(":
            self.expect_token("(")
            inner = self.parse_sum()
            self.expect_token(")")
            return Operation(function, (inner,)) if function else inner
        if name := self.accept_token(*self.names):
            self.used_names.add(name)
            return name
        if name := self.accept_token(*_CONSTANTS):
            return _CONSTANTS[name]
        if not re.fullmatch(_NUMBER, self.next_token, re.ASCII):
            raise self.make_syntax_error(f"{', '.join(['a number', *self.names])} or a bracket")
        return float(self.tokens.pop(0))

    def accept_token(self, *tokens: str) -> str:
        """Consume and return the next token if it is one of `tokens`; otherwise return ""."""
        return self.tokens.pop(0) if self.next_token in tokens else ""

    def expect_token(self, token: str) -> None:
        """Consume `token`, or raise InputError if the next token is another."""
        if self.next_token != token:
            raise self.make_syntax_error(repr(token) if token else "an operator")
        self.accept_token(token)

    def make_syntax_error(self, expected: str) -> InputError:
        actual = repr(self.next_token) if self.next_token else "the end"
        return InputError(f"cannot read {self.text!r}: expected {expected}, found {actual}")


def _evaluate_node(node: Node, values: dict[str, float]) -> float:
    """Evaluate a syntax tree with its variables bound to `values`."""
    if isinstance(node, Operation):
        operands = (_evaluate_node(operand, values) for operand in node.operands)
        return float(_OPERATIONS[node.symbol](*operands))
    return float(values[node]) if isinstance(node, str) else node
