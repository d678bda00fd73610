"""Code that reproduces a call. External text enters it only as a quoted literal."""

import shlex
from collections.abc import Iterator, Sequence

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.marshalling import SubjectArray
from certify.conformance.subjects.convention import Convention
from certify.conformance.subjects.worker.arrays import LAYOUTS

# Up to half a megabyte of digits.
_MAX_RUN_COUNT = 20_000
_VJP_TEMPLATES = {
    "torch": "import torch\nprint(torch.autograd.functional.vjp(lambda t: {call}, {y}, {v})[1])",
    "jax": "import jax\nprint(jax.vjp(lambda t: {call}, {y})[1]({v})[0])",
}


def format_python_snippet(
    setup: Sequence[str], function: str, convention: Convention, cases: Sequence[TestCase]
) -> str:
    """Return the `setup` lines, which define `function`, and then a call of it for each case."""
    lines = [*_iter_imports(convention), *setup]
    y = _format_conversion("y", convention)
    for case in cases:
        lines += _iter_assignments(convention, case)
        if case.cotangent is None:
            lines.append(f"print({_format_call(function, convention, case, y)})")
        else:
            call = _format_call(function, convention, case, "t")
            v = _format_conversion("cotangent", convention)
            lines.append(_VJP_TEMPLATES[convention.array].format(call=call, y=y, v=v))
    return "\n".join(lines)


def format_shell_snippet(command: Sequence[str], requests: list[bytes]) -> str:
    """Return a POSIX shell pipeline that sends the `requests` to `command`."""
    lines = [request.decode() for request in requests]
    return shlex.join(["printf", r"%s\n", *lines]) + " | " + shlex.join(command)


def _iter_assignments(convention: Convention, case: TestCase) -> Iterator[str]:
    """Yield a statement for each array argument, and one for all the scalars."""
    scalars = {}
    for role, value in convention.marshal_arguments(case).items():
        if isinstance(value, np.ndarray):
            yield f"{role} = {_format_array_expression(value)}"
        else:
            scalars[role] = value
    if case.layout != "C":
        yield f"y = {LAYOUTS[case.layout]}"
    if scalars:
        yield f"{', '.join(scalars)} = {', '.join(map(_format_literal, scalars.values()))}"


def _format_call(function: str, convention: Convention, case: TestCase, y_expression: str) -> str:
    """Return the expression that calls `function` on the variables of `_iter_assignments`."""
    values = convention.marshal_arguments(case)
    arguments = []
    for name, role in convention.arguments:
        if role == "y":
            expression = y_expression
        elif isinstance(values[role], np.ndarray):
            expression = _format_conversion(role, convention)
        else:
            expression = role
        arguments.append(f"{name}={expression}" if name else expression)
    for name, value in convention.keywords.items():
        literal = _format_literal(value) if isinstance(value, float) else repr(value)
        arguments.append(f"{name}={literal}")
    return f"{function}({', '.join(arguments)})"


def _format_conversion(variable: str, convention: Convention) -> str:
    """Return the expression that converts the NumPy array `variable` to the subject's type."""
    if convention.dtype == "bfloat16":
        if convention.array == "torch":
            return f"convert({variable}).bfloat16()"
        variable = f"{variable}.astype(ml_dtypes.bfloat16)"
    return f"convert({variable})" if convention.converter else variable


def _format_array_expression(array: SubjectArray) -> str:
    """Return an expression for `array`, run-length encoded if that is much shorter."""
    dtype = "" if array.dtype == np.float64 else f", dtype=np.{array.dtype.name}"
    flat = array.ravel()
    run_starts = np.flatnonzero(np.r_[True, flat[1:] != flat[:-1]])
    if len(run_starts) > _MAX_RUN_COUNT:
        return (
            f"...  # {flat.size:,} entries are too many to write; the same check meets them again"
        )
    if flat.size <= 4 * len(run_starts) + 8:
        return f"np.array({_format_literal(array.tolist())}{dtype})"
    values = _format_literal(flat[run_starts].tolist())
    counts = np.diff(run_starts, append=flat.size).tolist()
    reshape = f".reshape{array.shape}" if array.ndim > 1 else ""
    return f"np.array({values}{dtype}).repeat({counts}){reshape}"


def _iter_imports(convention: Convention) -> Iterator[str]:
    """Yield the lines that set up NumPy, the environment and the array converter."""
    yield "import numpy as np"
    if convention.dtype == "bfloat16" and convention.array != "torch":
        yield "import ml_dtypes"
    for name, value in convention.environment.items():
        yield from ("import os", f"os.environ[{name!r}] = {value!r}")
    if converter := convention.converter:
        yield from converter.format_import("convert")


def _format_literal(numbers: object) -> str:
    """Return the `repr` of a number or of nested lists of them, with infinity as `np.inf`."""
    return repr(numbers).replace("inf", "np.inf")
