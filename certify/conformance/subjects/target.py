"""Locates a Python object so that another process can import it, or else pickles it."""

import keyword
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

lazy import cloudpickle

from certify.conformance.subjects.worker import loading
from certify.errors import InputError


@dataclass(frozen=True)
class Target:
    """The attribute `name` of `source`, which is a module or a .py file."""

    source: str
    name: str

    @classmethod
    def parse(cls, text: str, description: str = "the subject") -> Target:
        """Parse MODULE:NAME or FILE.py:NAME. An error names the argument by `description`."""
        source, _, name = text.rpartition(":")
        if not (_is_dotted_name(name) and (source.endswith(".py") or _is_dotted_name(source))):
            raise InputError(
                f"{description} must be MODULE:FUNCTION or FILE.py:FUNCTION, got {text!r}"
            )
        if source.endswith(".py") and not Path(source).is_file():
            raise InputError(f"there is no file {source}")
        return cls(source, name)

    def load(self) -> Any:
        """Import it into this process, searching the working directory first, as a script does."""
        sys.path.insert(0, str(Path.cwd()))
        try:
            return loading.import_attribute(self.source, self.name)
        except loading.CallingConventionError as error:
            raise InputError(str(error)) from None

    def format_import(self, variable: str) -> list[str]:
        """Return lines of Python that import it as `variable`."""
        module = self.source
        lines = []
        if module.endswith(".py"):
            path = Path(module)
            module = path.stem
            lines = ["import sys", f"sys.path.insert(0, {str(path.parent)!r})"]
        if _is_dotted_name(module) and "." not in self.name:
            alias = "" if self.name == variable else f" as {variable}"
            return [*lines, f"from {module} import {self.name}{alias}"]
        loaded = f"importlib.import_module({module!r})"
        return ["import importlib", *lines, f"{variable} = {loaded}.{self.name}"]


def find_target(function: Callable[..., object]) -> Target | None:
    """Return where another process could import this very `function` from, if anywhere."""
    module = _get_defining_module(function)
    name = getattr(function, "__qualname__", "")
    if module and _is_importable(module) and getattr(module, name, None) is function:
        return Target(module.__name__, name)
    return None


def pickle_function(function: Callable[..., object]) -> bytes:
    """Pickle `function` with its closure, and with its module's code if that is not importable."""
    module = _get_defining_module(function)
    registered = cloudpickle.list_registry_pickle_by_value()
    by_value = module and not _is_importable(module) and module.__name__ not in registered
    if by_value:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(function))
    except Exception as error:
        raise InputError(
            f"the subject cannot be sent to its own process ({error}); name it as MODULE:FUNCTION"
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)


def _get_defining_module(function: object) -> ModuleType | None:
    """Return the module of `function`, or of the function that a `partial` wraps."""
    wrapped = getattr(function, "func", function)
    return sys.modules.get(getattr(wrapped, "__module__", None) or "")


def _is_importable(module: ModuleType) -> bool:
    """Return False for a script, a module that is being imported, or one loaded from its path."""
    if module.__name__ == "__main__" or getattr(module.__spec__, "_initializing", False):
        return False
    if not (file := getattr(module, "__file__", None)):
        return module.__name__ in sys.builtin_module_names
    path = Path(file).resolve()
    parts = module.__name__.split(".")
    base_name, *_ = path.name.split(".")
    stem = path.parent if path.stem == "__init__" else path.with_name(base_name)
    return any(Path(entry).resolve().joinpath(*parts) == stem for entry in sys.path)


def _is_dotted_name(text: str) -> bool:
    return all(part.isidentifier() and not keyword.iskeyword(part) for part in text.split("."))
