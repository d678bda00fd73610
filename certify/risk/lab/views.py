"""Assessments from the risk lab as text, CSV or JSON."""

import csv
import io
import json
import math
import re
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR

from certify.report import formatting
from certify.report.storage import to_strict_json
from certify.risk.exact.means import format_mean
from certify.risk.lab.assessment import INTERVAL_FIELDS, Assessment

_MODEL_FIELDS = ("set", "p", "d", "sigma", "radius", "n")
SETTING_FIELDS = (*_MODEL_FIELDS, "estimator", "parameter", "sparsity")
_MAX_DISTINCT_VALUES = 20  # Only a signal that the user gave has more values.
# In many countries a semicolon separates cells.
_FORMULA_START = re.compile(r'(?:^|;)(?=[ "]*[=+\-@])')


def format_json(rows: Sequence[Assessment]) -> str:
    """Return one JSON object for one row, or a list for a grid. Infinity is the string "inf"."""
    objects = [to_strict_json(row.to_dict()) for row in rows]
    return json.dumps(objects if len(rows) > 1 else objects[0], indent=2, allow_nan=False)


def format_csv(rows: Sequence[Assessment]) -> str:
    """Return one CSV line for each of `rows`, with two columns an interval and every digit."""
    lines = [dict(_list_csv_columns(row)) for row in rows]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(lines[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue().removesuffix("\n")


def format_text(rows: Sequence[Assessment]) -> str:
    """Return a summary of one row, or a table of a grid. Bounds are rounded outwards."""
    return formatting.escape_control_characters(
        "\n".join(_format_table(rows) if len(rows) > 1 else _format_summary(rows[0]))
    )


def _list_csv_columns(row: Assessment) -> list[tuple[str, object]]:
    """Return the (header, value) pairs of `row`."""
    columns: list[tuple[str, object]] = []
    for name, value in row.to_dict().items():
        if name in INTERVAL_FIELDS:
            columns += zip((f"{name}_low", f"{name}_high"), value or (None, None), strict=True)
        elif isinstance(value, list):
            columns.append((name, json.dumps(value)))
        else:
            columns.append((name, _escape_formula(value) if isinstance(value, str) else value))
    return columns


def _escape_formula(text: str) -> str:
    """Return `text` with a quote wherever a spreadsheet would read the start of a formula."""
    return _FORMULA_START.sub(r"\g<0>'", formatting.escape_control_characters(text))


def _format_setting(row: Assessment, names: Sequence[str]) -> str:
    """Return "name = value" for each of the fields `names` that is not None in `row`."""
    values = {name: getattr(row, name) for name in names}
    return formatting.format_cell(
        {name: value for name, value in values.items() if value is not None}
    )


def _format_summary(row: Assessment) -> list[str]:
    """Return the labelled lines that report one `row`."""
    parameter_name = {"linear": "factor", "packing": "splits"}.get(row.estimator, "threshold")
    parameter_text = (
        ""
        if row.parameter is None
        else f" with {parameter_name} {formatting.format_number(row.parameter)}"
    )
    draws_text = (
        f"; {formatting.format_count(row.draws, 'draw')}, alpha {row.alpha:g}" if row.draws else ""
    )
    ratio_lower_bound = formatting.format_number(row.ratio_at_least, ROUND_FLOOR, 4)
    lines = [
        ("setting", _format_setting(row, _MODEL_FIELDS)),
        ("estimator", f"{row.estimator}{parameter_text}"),
        ("mean", row.mean),
        ("risk", f"{formatting.format_interval(*row.risk)}  {row.risk_evidence}"),
        ("", f"{row.risk_method}{draws_text}"),
    ]
    if row.estimate is not None:
        lines.append(("", f"about {formatting.format_number(row.estimate)}: {row.estimate_method}"))
    if row.worst_risk:
        value_counts = [(entry["value"], entry["count"]) for entry in row.worst_mean or []]
        lines += [
            (
                "worst risk",
                f"{formatting.format_interval(*row.worst_risk)}  {row.worst_risk_evidence}",
            ),
            ("", f"{row.worst_risk_method}"),
            (
                "worst mean",
                format_mean(value_counts)
                if len(value_counts) <= _MAX_DISTINCT_VALUES
                else row.mean,
            ),
        ]
    lines += [
        ("minimax", f"{formatting.format_interval(*row.minimax)}  {row.minimax_evidence}"),
        ("", row.minimax_method),
        ("ratio", f"worst-case risk ÷ minimax risk ≥ {ratio_lower_bound}  {row.ratio_evidence}"),
    ]
    if row.ratio_at_most is not None:
        evidence = "tested" if row.worst_risk_evidence == "tested" else "proof"
        lines.append(("", f"and ≤ {_format_ratio_upper_bound(row, 4)}  {evidence}"))
    if row.rate is not None:
        regime_text = "order-optimal" if row.regime == "optimal" else "in its suboptimal range"
        lines.append(("rate", formatting.format_number(row.rate)))
        lines.append(
            ("regime", f"the MLE is {regime_text} (Aolaritei et al., {row.regime_result})")
        )
        lines.append(("", f"{row.regime_reason}"))
    return [f"{label:<11}{text}" for label, text in lines]


def _format_ratio_upper_bound(row: Assessment, digits: int) -> str:
    """Return `row.ratio_at_most`, rounded up to `digits` significant digits; inf if unknown."""
    return formatting.format_number(row.ratio_at_most or math.inf, ROUND_CEILING, digits)


def _format_table(rows: Sequence[Assessment]) -> list[str]:
    """Return the lines of a table of `rows`, with a column for each setting that varies."""
    varying_fields = [
        name for name in SETTING_FIELDS if len({getattr(row, name) for row in rows}) > 1
    ]
    fixed_setting = _format_setting(
        rows[0], [name for name in SETTING_FIELDS if name not in varying_fields]
    )
    has_worst_risk = bool(rows[0].worst_risk)
    headers = ["worst risk" if has_worst_risk else "risk", "by", "minimax", "ratio ≥"]
    if has_worst_risk:
        headers.append("ratio ≤")
    cells = [[*varying_fields, *headers, "MLE regime"]]
    for row in rows:
        values = [getattr(row, name) for name in varying_fields]
        row_cells = [
            *("" if value is None else formatting.format_value(value) for value in values),
            formatting.format_interval(*row.worst_risk or row.risk, digits=4),
            str(row.worst_risk_method_kind or row.risk_method_kind),
            formatting.format_interval(*row.minimax, digits=4),
            formatting.format_number(row.ratio_at_least, ROUND_FLOOR, 3),
        ]
        if has_worst_risk:
            row_cells.append(_format_ratio_upper_bound(row, 3))
        cells.append([*row_cells, row.regime or ""])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in cells]
    return [fixed_setting, "", *lines, "", _format_evidence_note(rows)]


def _format_evidence_note(rows: Sequence[Assessment]) -> str:
    """Return the sentences below a table that state the evidence for its `rows`."""
    has_tested_risk = any(row.risk_evidence == "tested" for row in rows)
    if alpha := sum(row.alpha or 0 for row in rows):
        note = f"The chance that any sampled risk is wrong is at most {alpha:.2g}."
    elif has_tested_risk:
        note = "Every other interval is proved."
    else:
        note = "Every interval is proved."
    return f"Risks by quadrature are tested only. {note}" if has_tested_risk else note
