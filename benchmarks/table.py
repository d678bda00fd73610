"""A table of results, as Markdown."""

import os
import platform
import re
from dataclasses import dataclass
from importlib.metadata import version

import llvmlite.binding as llvm

HEADER = "| case | measured | target | |\n|---|---|---|---|"
_MAX_ROUNDED = 1e5  # From here on, the `g` format would use an exponent.


@dataclass(frozen=True)
class Row:
    """One line of the table. `met` is None where there is no target, or nothing was measured."""

    case: str
    measured: str
    target: str = ""
    met: bool | None = None

    def format_markdown(self) -> str:
        """Return the row as one line of a Markdown table."""
        status = {True: "met", False: "**MISSED**", None: "not run" if self.target else ""}
        return f"| {self.case} | {self.measured} | {self.target} | {status[self.met]} |"


def make_limit_row(case: str, values: dict[str, float], limit: float | None, unit: str) -> Row:
    """Return a row that meets its target if every labelled entry of `values` is at most `limit`."""
    worst = max(values, key=values.__getitem__)
    measured = f"{format_number(values[worst])} {unit}"
    if len(values) > 1:
        median = sorted(values.values())[len(values) // 2]
        measured = f"{format_number(median)} {unit}; worst {format_number(values[worst])} ({worst})"
    if limit is None:
        return Row(case, measured)
    return Row(case, measured, f"≤ {limit:g}", values[worst] <= limit)


def format_number(value: float) -> str:
    """Format `value` with no exponent: to two significant digits, or in full if it is large."""
    return f"{float(f'{value:.2g}'):,g}" if value < _MAX_ROUNDED else f"{value:,.0f}"


def format_footer(rows: list[Row]) -> str:
    """Describe how many targets of `rows` were met, and the machine that measured them."""
    outcomes = [row.met for row in rows if row.target]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba"))
    summary = f"{outcomes.count(True)} of {len(outcomes)} targets met. " if outcomes else ""
    return (
        f"{summary}Measured on {os.cpu_count()} cores of {llvm.get_host_cpu_name()} "
        f"({platform.machine()}, {platform.system()}), "
        f"with Python {platform.python_version()}, {libraries}."
    )


def replace_table(page: str, table_name: str, rows: list[Row]) -> str:
    """Return `page` with `rows` between the markers of the table `table_name`."""
    lines = [HEADER, *(row.format_markdown() for row in rows), "", format_footer(rows), ""]
    pattern = re.compile(rf"(?<=<!-- {table_name} -->\n).*?(?=<!-- end -->)", re.S)
    return pattern.sub(lambda _: "\n".join(lines), page, count=1)
