"""Imports the subject, and validates its signature against the calling convention."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
import traceback
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

# An environment variable that is set in the worker, so that a module that checks itself on import
# cannot start workers recursively.
WORKER_ENVIRONMENT_VARIABLE = "LP_CERTIFY_WORKER"
_RADIUS_NAMES = ("radius", "r", "z", "tau", "eta", "eps", "epsilon", "scale", "k", "s", "bound")
_MAX_SUGGESTED_NAMES = 12


class CallingConventionError(Exception):
    """The subject cannot be loaded or called as the user described it."""


def import_attribute(source: str, name: str) -> Any:
    """Import `source`, a module name or a .py file, and return its dotted attribute `name`."""
    try:
        if source.endswith(".py"):
            module = _import_file(Path(source))
        else:
            module = importlib.import_module(source)
    except BaseException as error:
        raise CallingConventionError(
            f"importing {source} raised {describe_exception(error)}"
        ) from None
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        callable_names = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", None) == module.__name__
        ]
        message = f"{source} has no {name}"
        if callable_names:
            message += f"; it defines {', '.join(callable_names[:_MAX_SUGGESTED_NAMES])}"
        raise CallingConventionError(message) from None


def _import_file(path: Path) -> ModuleType:
    """Execute the file at `path` as a module, with its directory first on `sys.path`."""
    sys.path.insert(0, str(path.resolve().parent))
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)
    spec.loader.exec_module(module)
    return module


def validate_signature(
    function: object, arguments: list[list[str]], keywords: dict[str, object], is_explicit: bool
) -> None:
    """Check that `function` accepts the arguments that it will be called with.

    Args:
        function: The subject. If its signature cannot be inspected, it is accepted.
        arguments: Pairs of a keyword, or "" if positional, and a role: y or a parameter's name.
        keywords: The constant keyword arguments of --with.
        is_explicit: Whether the user gave --args. If not, parameter names are checked too.

    Raises:
        CallingConventionError: `function` is not callable, the arguments do not bind, or its
            parameter names contradict the default order.
    """
    if not callable(function):
        raise CallingConventionError(f"the subject is a {type(function).__name__}, not a function")
    try:
        signature = _get_signature(function)
    except (TypeError, ValueError):
        return
    order = ",".join(role for _, role in arguments)
    advice = (
        f"the subject takes ({', '.join(signature.parameters)}) and is given ({order}); say how to "
        "call it with --args, such as --args y,radius or --args y,p=p,radius=radius, and pass "
        "constants with --with NAME=VALUE"
    )
    positional = [role for keyword, role in arguments if not keyword]
    named = {keyword: role for keyword, role in arguments if keyword}
    try:
        bound = signature.bind(*positional, **named, **dict.fromkeys(keywords))
    except TypeError as error:
        raise CallingConventionError(f"{error}: {advice}") from None
    roles = {name: role for name, role in bound.arguments.items() if isinstance(role, str)}
    is_permuted = any(name in positional[1:] and name != role for name, role in roles.items())
    p_gets_other_role = roles.get("p", "p") != "p"
    radius_gets_p = {role for name, role in roles.items() if name in _RADIUS_NAMES} == {"p"}
    if not is_explicit and (is_permuted or p_gets_other_role or radius_gets_p):
        raise CallingConventionError(f"the default order {order} looks wrong: {advice}")


def _get_signature(function: Any) -> inspect.Signature:
    """Return the signature of `function` without evaluating its annotations."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        # Evaluated annotations would raise on names that are imported only under TYPE_CHECKING.
        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def describe_exception(error: BaseException) -> str:
    """Return the type and message of `error`, with the subject's file and line that raised it."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).parent != Path(__file__).parent
        and not frame.filename.startswith("<")
    ]
    location = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error!s:.250}{location}"
