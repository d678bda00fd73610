"""Edits a file of expected failures in place, preserving its comments and layout."""

import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import cast

import tomlkit
from tomlkit import items

from certify.conformance.expected_failures import reading
from certify.conformance.expected_failures.entry import ExpectedFailure, Table
from certify.errors import InputError

_HEADER = """\
# Failures that are shown but set no exit code. Pass this file as --expected-failures.
# A failure that lies elsewhere, is larger or is more frequent is not waived.
"""
# Strings are matched so that a # or a table header inside one is skipped.
_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:\\.|[^"\\])*"'
    r"|'[^']*'"
    r"|(?P<comment>#[^\n]*)"
    r"|(?P<header>^[ \t]*\[\[)",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Document:
    """The text of a file of expected failures, split at each `[[failure]]` line.

    Attributes:
        preamble: The text before the first table.
        sections: The text of each table, with the comments that follow it.
        newline: The file's line ending.
    """

    preamble: str
    sections: list[str]
    newline: str = "\n"

    @classmethod
    def read_file(cls, path: Path) -> Document:
        """Read and split the file at `path`. A missing or blank file gets the standard header."""
        content = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        if not content.strip():
            return cls(_HEADER, [])
        newline = "\r\n" if "\r\n" in content else "\n"
        text = content.replace("\r\n", "\n").removesuffix("\n") + "\n"
        try:
            tables = tomlkit.parse(text).unwrap().get("failure")
        except ValueError as error:
            raise InputError(f"--write-expected: cannot edit {path}: {error}") from None
        offsets = [token.start() for token in _TOKEN.finditer(text) if token["header"]]
        if tables is not None and not offsets:
            # The inline form, failure = [{...}], cannot be mixed with [[failure]] tables.
            return cls("".join(_list_comments(text)), list(map(_format_table, tables)), newline)
        preamble, *sections = (text[start:end] for start, end in pairwise([0, *offsets, len(text)]))
        return cls(preamble, sections, newline)

    def list_entries(self) -> list[ExpectedFailure]:
        """Parse each of `sections` into an entry."""
        return list(map(_parse_section, self.sections))

    def render_updated(
        self, tables: list[Table], should_keep: Callable[[ExpectedFailure], bool]
    ) -> str:
        """Return the text with `tables` in place of the entries that `should_keep` rejects."""
        replaceable_entries = {
            index: entry
            for index, entry in enumerate(self.list_entries())
            if not should_keep(entry)
        }
        new_sections = list(dict.fromkeys(map(_format_table, tables)))
        updated_sections = {}
        # Pair each old entry with the most similar new table, so that its comments stay with it.
        for is_match in (ExpectedFailure.__eq__, _has_same_reason, _has_common_selectors):
            for index, entry in replaceable_entries.items():
                matches = [text for text in new_sections if is_match(entry, _parse_section(text))]
                if matches and index not in updated_sections:
                    new_sections.remove(matches[0])
                    updated_sections[index] = _update_section(self.sections[index], matches[0])
        text = self.preamble
        for index, section in enumerate(self.sections):
            if index in updated_sections:
                text += updated_sections[index]
            elif index not in replaceable_entries:
                text += section
            elif comments := _list_comments(section):
                text += "".join(comments) + "\n"
        for section in new_sections:
            text += section.lstrip() if text.endswith("\n\n") else section
        return text.replace("\n", self.newline)


def _parse_section(section: str) -> ExpectedFailure:
    """Parse `section`, the TOML text of one `[[failure]]` table."""
    (table,) = tomlkit.parse(section).unwrap()["failure"]
    claim_ids = table.get("claim", [])
    # The claim ids were validated before the run, so accept those that the table names.
    (entry,) = reading.load_expected_failures(
        [table], claim_ids if isinstance(claim_ids, list) else [claim_ids]
    )
    return entry


def _has_common_selectors(old: ExpectedFailure, new: ExpectedFailure) -> bool:
    """Return whether `old` and `new` share a value for every selector that both have."""
    keys = old.selectors.keys() & new.selectors.keys()
    return all(any(value in old.selectors[key] for value in new.selectors[key]) for key in keys)


def _has_same_reason(old: ExpectedFailure, new: ExpectedFailure) -> bool:
    """Return whether `old` and `new` have equal reasons and overlapping selectors."""
    return old.reason == new.reason and _has_common_selectors(old, new)


def _update_section(section: str, replacement: str) -> str:
    """Give `section` the values of `replacement`. Comments of deleted keys move above it."""
    old_values = _parse_section(section).to_table()
    new_values = _parse_section(replacement).to_table()
    # Comments after the last key describe the next table, so new keys must come before them.
    footer = _extract_footer(section)
    document = tomlkit.parse(section.removesuffix(footer))
    table = _get_first_table(document)
    replacement_table = _get_first_table(tomlkit.parse(replacement))
    for key in old_values.keys() - new_values.keys():
        del table[key]
    for key, value in new_values.items():
        if value != old_values.get(key):
            table[key] = replacement_table[key]
    text = document.as_string() + footer
    deleted_comments = Counter(_list_comments(section)) - Counter(_list_comments(text))
    return "".join(deleted_comments.elements()) + text


def _extract_footer(section: str) -> str:
    """Return the comments and blank lines after the last key of `section`."""
    footer = ""
    for key, item in reversed(_get_first_table(tomlkit.parse(section)).value.body):
        if key is not None:
            break
        footer = item.as_string() + footer
    return footer


def _get_first_table(document: tomlkit.TOMLDocument) -> items.Table:
    """Return the first `[[failure]]` table of `document`, which can be edited in place."""
    return cast("items.AoT", document["failure"]).body[0]


def _list_comments(text: str) -> list[str]:
    """Return each comment of the TOML `text` as a line of its own."""
    return [f"{token['comment']}\n" for token in _TOKEN.finditer(text) if token["comment"]]


def _format_table(table: Table) -> str:
    """Return `table` as the TOML text of a `[[failure]]` table, after a blank line."""
    lines = (f"{key} = {_format_toml_value(value)}\n" for key, value in table.items())
    return "\n[[failure]]\n" + "".join(lines)


def _format_toml_value(value: object) -> str:
    """Format a number, string or list as TOML. Unprintable characters become spaces."""
    if isinstance(value, list):
        return f"[{', '.join(map(_format_toml_value, value))}]"
    if isinstance(value, str):
        printable = "".join(character if character.isprintable() else " " for character in value)
        return json.dumps(printable, ensure_ascii=False)
    return repr(value).removesuffix(".0")
