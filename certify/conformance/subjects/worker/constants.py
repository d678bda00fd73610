"""Finds the numeric constants in a subject's code, which the checker uses as boundary values."""

from __future__ import annotations

import dis
import numbers
import sys
import types
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from importlib import import_module
from importlib.util import find_spec, resolve_name
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .introspection import iter_closure_values, list_elements, list_wrapped_objects, read_attributes
from .subject_files import SubjectFiles

_MAX_VISITED_OBJECTS = 20_000
_MAX_MAGNITUDE = 1e308
# Methods that Python or PyTorch calls without the subject's code naming them.
_IMPLICIT_NAMES = ("__init__", "__post_init__", "__call__", "forward", "backward")
# From Python 3.14, the integers 0 to 255 and -1 are operands that co_consts does not list.
_CONSTANT_OPCODES = ("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT")
# The proxy of a `lazy import`. Before Python 3.15, an empty tuple, which nothing is an instance of.
_LAZY_IMPORT_TYPE: Any = getattr(types, "LazyImportType", ())


class ConstantCollector:
    """A breadth-first search from `roots` through every name that code in `subject_files` uses."""

    def __init__(self, subject_files: SubjectFiles, roots: list[object]) -> None:
        self._subject_files = subject_files
        self._roots = roots
        # These two dicts serve as ordered sets.
        self._constants: dict[float, None] = {}
        self._referenced_names = dict.fromkeys(_IMPLICIT_NAMES)
        self._namespaces_by_id: dict[int, Mapping[str, object]] = {}
        self._subject_modules: list[ModuleType] = []
        self._requested_attributes: set[tuple[int, str]] = set()

    def collect_constants(self) -> list[float]:
        """Return the distinct non-zero magnitudes of the constants, nearest to the roots first."""
        # Holding each object keeps its id from being reused.
        visited: dict[int, object] = {}
        queue = deque(self._roots)
        while queue and len(visited) < _MAX_VISITED_OBJECTS:
            value = queue.popleft()
            if id(value) not in visited:
                visited[id(value)] = value
                # Inspecting an object can run the subject's code, which must not end the search.
                with suppress(Exception, SystemExit):
                    queue.extend(self._visit_object(value))
            if not queue:
                queue.extend(value for value in self._resolve_names() if id(value) not in visited)
        return list(self._constants)

    def _visit_object(self, value: Any) -> Iterator[object]:
        """Record `value` if it is a number, or else yield the objects that it refers to."""
        if isinstance(value, _LAZY_IMPORT_TYPE):
            yield value.resolve()
        elif isinstance(value, (numbers.Complex, Decimal)):
            magnitude: Any = abs(value)
            if not isinstance(value, bool) and 0 < magnitude < _MAX_MAGNITUDE:
                self._constants[float(magnitude)] = None
        elif isinstance(value, CodeType):
            yield from self._visit_code(value)
        elif isinstance(value, FunctionType):
            yield from self._visit_function(value)
        else:
            yield from list_wrapped_objects(value)
            if self._is_defined_by_subject(value) or isinstance(value, types.SimpleNamespace):
                self._namespaces_by_id[id(value)] = read_attributes(value)
                if isinstance(value, ModuleType):
                    self._subject_modules.append(value)
                yield from value.__bases__ if isinstance(value, type) else [type(value)]
            yield from list_elements(value)

    def _visit_code(self, code: CodeType) -> Iterator[object]:
        """Record the names that `code` refers to, and yield its constants and nested code."""
        self._referenced_names.update(dict.fromkeys(code.co_names))
        for instruction in dis.get_instructions(code):
            if instruction.opname in _CONSTANT_OPCODES:
                yield instruction.argval
        yield from code.co_consts

    def _visit_function(self, function: FunctionType) -> Iterator[object]:
        """Yield what `function` wraps; for the subject's, also its code, defaults and closure."""
        is_in_subject_file = function.__code__.co_filename in self._subject_files
        # Code typed at a prompt has no file, but is still the user's.
        if is_in_subject_file or function.__module__ == "__main__":
            self._namespaces_by_id[id(function.__globals__)] = function.__globals__
            self._namespaces_by_id[id(function)] = function.__dict__
            yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
            yield from self._import_subject_modules(function.__code__, function.__globals__)
        yield from list_wrapped_objects(function)
        if is_in_subject_file or any(function is root for root in self._roots):
            yield from iter_closure_values(function)

    def _import_subject_modules(
        self, code: CodeType, module_globals: dict[str, Any]
    ) -> Iterator[ModuleType]:
        """Import and yield the subject's own modules that import statements in `code` name."""
        operands: list[Any] = []
        for instruction in dis.get_instructions(code):
            if instruction.opname in _CONSTANT_OPCODES:
                operands.append(instruction.argval)
                if isinstance(instruction.argval, CodeType):
                    yield from self._import_subject_modules(instruction.argval, module_globals)
            elif instruction.opname == "IMPORT_NAME":
                with suppress(Exception, SystemExit):
                    leading_dot_count, from_list = operands[-2:]
                    relative_name = "." * leading_dot_count + instruction.argval
                    name = resolve_name(relative_name, module_globals.get("__package__"))
                    if self._is_subject_module_name(name, from_list or ()):
                        __import__(name, fromlist=from_list)
                        yield import_module(name)

    def _is_subject_module_name(self, name: str, from_list: tuple[str, ...]) -> bool:
        """Return whether `from name import from_list` would import the subject's own code."""
        # Decide by the first parent that is not a namespace package, so that no code runs.
        parts = [*name.split("."), *from_list[:1]]
        for part_count in range(1, len(parts) + 1):
            spec = find_spec(".".join(parts[:part_count]))
            if spec is None:
                return False
            if spec.origin:
                return spec.origin in self._subject_files
        return False

    def _is_defined_by_subject(self, value: object) -> bool:
        """Return whether the module, class or instance `value` comes from the subject's files."""
        value_class = value if isinstance(value, type) else type(value)
        module = value if isinstance(value, ModuleType) else sys.modules.get(value_class.__module__)
        file = getattr(module, "__dict__", {}).get("__file__")
        return value_class.__module__ == "__main__" or bool(file and file in self._subject_files)

    def _resolve_names(self) -> Iterator[object]:
        """Yield each global, attribute and loaded module that a name seen so far could denote."""
        names = self._referenced_names
        for namespace in list(self._namespaces_by_id.values()):
            yield from (namespace[name] for name in names if name in namespace)
        # A lazy submodule, or a result of a module's __getattr__, is not in its __dict__ yet.
        for module in self._subject_modules:
            for name in names:
                key = id(module), name
                if key not in self._requested_attributes and name not in vars(module):
                    self._requested_attributes.add(key)
                    with suppress(Exception, SystemExit):
                        yield getattr(module, name)
        for name, module in list(sys.modules.items()):
            suffixes = (name.split(".", count)[-1] for count in range(name.count(".") + 1))
            if any(suffix in names for suffix in suffixes):
                yield module
