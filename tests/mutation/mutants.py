"""Generates every single mutation of a source file: an operator, constant, branch or name."""

import ast
import copy
import re
from dataclasses import dataclass

OPERATOR_REPLACEMENTS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
OPPOSITE_NAMES = [("min", "max"), ("any", "all"), ("low", "high"), ("minimum", "maximum")]
NAME_REPLACEMENTS = dict(OPPOSITE_NAMES) | {second: first for first, second in OPPOSITE_NAMES}
STRING_REPLACEMENTS = {
    "refuted": "holds",
    "inconclusive": "holds",
    "failed": "passed",
    "undecided": "passed",
}


@dataclass(frozen=True)
class Mutant:
    """A mutated syntax `tree`, the `line` of the mutation, and its key `change` in the lists."""

    line: int
    change: str
    tree: ast.Module


def iter_mutants(source):
    """Yield a `Mutant` for each single mutation of the Python text `source`."""
    tree = ast.parse(source)
    for index, node in enumerate(iter_executable_nodes(tree)):
        for replacement in iter_replacements(node):
            mutated = copy.deepcopy(tree)
            target = list(iter_executable_nodes(mutated))[index]
            target.__class__ = type(replacement)
            vars(target).update(vars(replacement))
            before = ast.unparse(node).splitlines()[0]
            after = ast.unparse(replacement).splitlines()[0]
            change = f"{find_scope_name(tree, node)}: {before} -> {after}"
            yield Mutant(node.lineno, change, ast.fix_missing_locations(mutated))


def find_scope_name(parent, node):
    """Name the function or constant in `parent` that contains `node`, to key its mutants."""
    container = next(child for child in parent.body if child.end_lineno >= node.lineno)
    if isinstance(container, ast.ClassDef) and container.body[0].lineno <= node.lineno:
        return find_scope_name(container, node)
    return getattr(container, "name", None) or re.match(r"\w*", ast.unparse(container)).group()


def iter_executable_nodes(node):
    """Yield `node` and its descendants, except annotations, decorators and f-strings."""
    if isinstance(node, ast.Subscript) and ast.unparse(node.value) == "Literal":
        return
    yield node
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns", "decorator_list"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and not isinstance(child, ast.JoinedStr):
                    yield from iter_executable_nodes(child)


def iter_replacements(node):
    """Yield each node that replaces `node` in a mutant."""

    def copy_with(**fields):
        """Return a shallow copy of `node` with `fields` replaced."""
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (
                copy_with(op=replacement())
                for replacement in OPERATOR_REPLACEMENTS.get(type(op), [])
            )
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                for replacement in OPERATOR_REPLACEMENTS.get(type(op), []):
                    yield copy_with(ops=[*ops[:index], replacement(), *ops[index + 1 :]])
        case ast.UnaryOp(operand=operand) | ast.Call(func=ast.Name(id="abs"), args=[operand]):
            yield operand
        case ast.If() | ast.IfExp():
            yield from (copy_with(test=ast.Constant(value)) for value in (True, False))
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (
                ast.Constant(replacement) for replacement in ([2 * value, 0] if value else [1])
            )
        case ast.Constant(value=str(word)) if word in STRING_REPLACEMENTS:
            yield ast.Constant(STRING_REPLACEMENTS[word])
        case ast.Name(id=name, ctx=ast.Load()) if name in NAME_REPLACEMENTS:
            yield copy_with(id=NAME_REPLACEMENTS[name])
        case ast.Attribute(attr=name) if name in NAME_REPLACEMENTS:
            yield copy_with(attr=NAME_REPLACEMENTS[name])
