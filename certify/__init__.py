"""Exact projection onto l_p balls, and certificates for projectors and theorems about them."""

import time
from importlib import import_module
from typing import TYPE_CHECKING

# Names load on first use, so that `certify --help` never waits for numba or SciPy.
lazy from certify.claims.run import run
lazy from certify.conformance.check import check
lazy from certify.conformance.pytest_helper import projector_tests
lazy from certify.report.diff import diff
lazy from certify.report.directory import publish
lazy from certify.report.storage import load
lazy from certify.risk.lab.assess import assess_grid, assess_risk

if TYPE_CHECKING:
    from certify import sets
    from certify.projection import project, prox, solve

__all__ = [
    "assess_grid",
    "assess_risk",
    "check",
    "diff",
    "load",
    "project",
    "projector_tests",
    "prox",
    "publish",
    "run",
    "sets",
    "solve",
]

# A source file modified after this time may differ from the code that was loaded.
IMPORTED_AT = time.time()


def __getattr__(name: str) -> object:
    """Import `sets` or a projection function; `torch.compile` cannot resolve a `lazy import`."""
    if name == "sets":
        return import_module("certify.sets")
    if name not in ("project", "prox", "solve"):
        raise AttributeError(f"module 'certify' has no attribute {name!r}")
    globals()[name] = function = getattr(import_module("certify.projection"), name)
    return function


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
