"""The operators to certify and their options, as entries.toml lists them."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

type CheckOptions = dict[str, Any]
"""Keyword arguments of `certify.check`, as read from TOML."""


@dataclass(frozen=True)
class Entry:
    """One operator of a library.

    Attributes:
        distribution: The library's name on PyPI.
        function: The operator's name in that library.
        subject: The MODULE:FUNCTION that is checked.
        options: The options of its check.
        within: The extra options of a second check, for an operator that is correct in a range.
        convention: The documented choice that its failure comes from, if there is one.
        note: Any other remark.
    """

    distribution: str
    function: str
    subject: str
    options: CheckOptions
    within: CheckOptions
    convention: str = ""
    note: str = ""

    @property
    def set_description(self) -> str:
        """Such as "ball, p = 1" or "prox of group, p = 1"."""
        description: str = self.options.get("set", "ball")
        if self.options.get("prox"):
            description = f"prox of {description}"
        if "p" in self.options:
            description += f", p = {self.options['p']:g}"
        return description

    @property
    def directory_name(self) -> str:
        """The name of its results' directory, such as optax-projection-l1-ball-p1."""
        p_suffix = f"-p{self.options['p']:g}" if "p" in self.options else ""
        return re.sub(r"[^a-z0-9]+", "-", f"{self.distribution}-{self.function}{p_suffix}".lower())


def _load_entries() -> list[Entry]:
    """Read entries.toml, applying each library's options to all of its operators."""
    libraries = tomllib.loads(files("peers").joinpath("entries.toml").read_text("utf-8"))
    notes = libraries.pop("notes")
    entries = []
    for distribution, library in libraries.items():
        adapter_module = f"peers.adapters.{distribution.partition('-')[0]}"
        for operator in library.pop("operators"):
            options = library | operator
            function = options.pop("function")
            call = options.pop("call")
            within = options.pop("within", {})
            subject = call if ":" in call else f"{adapter_module}:{call}"
            remarks = {
                key: notes[options.pop(key)] for key in ("convention", "note") if key in options
            }
            entries.append(Entry(distribution, function, subject, options, within, **remarks))
    return entries


ENTRIES = _load_entries()
