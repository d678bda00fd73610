"""The comparison, as a page and as Markdown, from the stored results alone."""

from collections import Counter
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from certify.conformance.settings import Settings
from certify.report import formatting
from peers.entries import Entry
from peers.results import Result

START_MARKER = "<!-- generated: python -m peers --docs docs/peers.md -->"
END_MARKER = "<!-- end -->"
_MAX_CELL_LENGTH = 110


@dataclass(frozen=True)
class Row:
    """An entry and its result."""

    entry: Entry
    result: Result

    @property
    def library(self) -> str:
        return f"{self.entry.distribution} {self.result.version}"

    @property
    def remark(self) -> str:
        """The library's documented convention, or else the entry's note."""
        return self.entry.convention or self.entry.note

    def get_status(self, level: str) -> str:
        """Return the stored status at `level`, or "convention" for a documented failure."""
        status = self.result.levels[level]
        # A documented tolerance excuses a failure only if the check passes once it is declared.
        passes_as_declared = level == "standard" and self.result.levels.get("within") == "passes"
        is_documented = self.entry.convention and (passes_as_declared or not self.entry.within)
        return "convention" if status == "fails" and is_documented else status

    @property
    def standard_summary(self) -> str:
        """The standard status, the options under which it passes, and the gradient's status."""
        status = self.get_status("standard")
        parts = [status]
        if status != "passes" and self.result.levels.get("within") == "passes":
            parts.append(
                f"passes with `{' '.join(Settings(**self.entry.within).to_command_line())}`"
            )
        if "gradient" in self.result.levels:
            parts.append(f"gradient {self.result.levels['gradient']}")
        return "; ".join(parts)

    @property
    def example(self) -> str:
        """The shortest confirmed failure on ordinary input."""
        standard_faults = (fault for fault in self.result.faults if fault["level"] != "extreme")
        texts = [
            f"{fault['input']} gives {fault['returned'].partition(':')[0]}"
            for fault in standard_faults
        ]
        text = min(texts, key=len, default="")
        return text if len(text) <= _MAX_CELL_LENGTH else f"{text[:_MAX_CELL_LENGTH]}..."


def format_summary(rows: list[Row]) -> str:
    """Return a sentence that counts the operators in `rows` by their status on standard input."""
    counts = Counter(
        "pass within a declared range"
        if "passes with" in row.standard_summary
        else row.get_status("standard")
        for row in rows
    )
    plural_labels = {
        "passes": "pass",
        "fails": "fail",
        "convention": "follow a documented convention",
    }
    parts = ", ".join(
        f"{count} {plural_labels.get(status, status)}" for status, count in counts.most_common()
    )
    limit_counts = Counter(row.result.max_dimension for row in rows if row.result.max_dimension)
    limit_note = "".join(
        f" {count} were tried on up to {d:,} entries only."
        for d, count in limit_counts.most_common()
    )
    library_count = len({row.library for row in rows})
    scope = f"{len(rows)} operators of {library_count} libraries."
    return f"{scope} On ordinary input, {parts}.{limit_note}"


def render_markdown(rows: list[Row]) -> str:
    """Render the summary of `rows`, and a table with numbered remarks for each library."""
    lines = [format_summary(rows)]
    for library, group in groupby(rows, lambda row: row.library):
        table = [
            ["operator", "set", "standard", "extreme", "a failing ordinary input"],
            ["---"] * 5,
        ]
        remarks: dict[str, int] = {}
        for row in group:
            footnote = (
                f" ({remarks.setdefault(row.remark, len(remarks) + 1)})" if row.remark else ""
            )
            name = f"`{row.entry.function}`{footnote}"
            table.append(
                [
                    name,
                    row.entry.set_description,
                    row.standard_summary,
                    row.get_status("extreme"),
                    row.example,
                ]
            )
        lines += ["", f"### {library}", "", *(f"| {' | '.join(cells)} |" for cells in table)]
        if remarks:
            lines += ["", *(f"{number}. {text}" for text, number in remarks.items())]
    return "\n".join(lines)


def replace_generated_section(document: str, rows: list[Row]) -> str:
    """Return `document` with the tables of `rows` between its two markers."""
    prefix = document[: document.index(START_MARKER)]
    suffix = document[document.index(END_MARKER) :]
    return f"{prefix}{START_MARKER}\n{render_markdown(rows)}\n\n{suffix}"


def render_page(rows: list[Row]) -> str:
    """Render `rows` as one self-contained HTML page, in the style of the certificates."""
    environment = Environment(
        loader=PackageLoader("peers", "."), autoescape=True, undefined=StrictUndefined
    )
    style = files("certify.report.html").joinpath("templates/page.css").read_text("utf-8")
    template = environment.get_template("page.html")
    return formatting.escape_control_characters(
        template.render(rows=rows, style=style, summary=format_summary(rows))
    )
