"""Loads the user's own set that `--set FILE.py:OBJECT` names."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from certify.conformance.specs.trusted import MAX_DISTANCE
from certify.conformance.subjects.target import Target
from certify.errors import InputError
from certify.sets import ConvexSet
from certify.sets.probing import CustomSet, require_convex_set


class TrustedSet(CustomSet):
    """The convex set that `target` names, whose projection is accurate to about `tolerance`."""

    def __init__(self, target: str, tolerance: float) -> None:
        region = Target.parse(target, "--set").load()
        if not isinstance(region, ConvexSet):
            raise InputError(f"{target} must be a ConvexSet, with dimension, diameter and project")
        with _raise_as_input_error(target):
            require_convex_set(region, slack=MAX_DISTANCE * tolerance)
        super().__init__(region)
        object.__setattr__(self, "name", target)  # A `Set` is frozen.

    def project(self, y: Any, **options: Any) -> Any:
        with _raise_as_input_error(self.name):
            return super().project(y, **options)


@contextmanager
def _raise_as_input_error(name: str) -> Iterator[None]:
    """Convert any error in the block to an InputError about the set `name`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        message = str(error) if isinstance(error, InputError) else repr(error)
        raise InputError(f"{name} cannot serve as the reference: {message:.300}") from error
