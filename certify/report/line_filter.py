"""Finds the lines of a source file that cannot affect a result, whether or not they run."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

_MESSAGE_CALL = re.compile(
    r"print|warn|warnings\.warn|.*log(ger|ging)?(\(.*\))?\.(debug|info|warning|error|exception|log)",
    re.IGNORECASE,
)


def find_irrelevant_lines(path: Path) -> set[int]:
    """Return the lines of `path` that only raise or write a message; none if it is unreadable."""
    try:
        tree = ast.parse(path.read_bytes())
    except OSError, SyntaxError, ValueError:
        return set()
    return {
        line
        for node in ast.walk(tree)
        for part in _iter_irrelevant_parts(node)
        for line in range(part.lineno, (part.end_lineno or part.lineno) + 1)
    }


def _iter_irrelevant_parts(node: ast.AST) -> Iterator[ast.stmt | ast.ExceptHandler]:
    """Yield `node` if it is irrelevant, and the statements of each branch of it that raises."""
    if (isinstance(node, ast.stmt) and _is_message(node)) or (
        isinstance(node, ast.ExceptHandler) and _always_raises(node.body)
    ):
        yield node
    elif isinstance(node, ast.If):
        for branch in filter(_always_raises, (node.body, node.orelse)):
            yield from branch


def _is_message(statement: ast.stmt) -> bool:
    """Return whether `statement` raises, asserts, prints, logs, warns or does nothing."""
    match statement:
        case ast.Raise() | ast.Assert() | ast.Pass():
            return True
        case ast.Expr(value=ast.Call(func=function)):
            return bool(_MESSAGE_CALL.fullmatch(ast.unparse(function)))
    return False


def _always_raises(block: list[ast.stmt]) -> bool:
    """Return whether `block` ends in `raise`, and has no statement that leaves it otherwise."""
    nodes = (node for statement in block for node in ast.walk(statement))
    can_exit = any(isinstance(node, ast.Return | ast.Break | ast.Continue) for node in nodes)
    return bool(block) and isinstance(block[-1], ast.Raise) and not can_exit
