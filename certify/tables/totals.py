"""Finds the rows and columns of a text table that summarize the others, such as totals."""

import re
from collections.abc import Mapping

import numpy as np

from certify.arguments import Array
from certify.errors import InputError
from certify.tables.layout import AddNote
from certify.tables.numerals import NumberGrid

_SUMMARY_LABEL = re.compile(
    r"\b((sub|grand|row|col)?(total[es]?|totaal|totaux|sums?|summe|summa|somme|suma|soma)"
    r"|gesamt\w*|insgesamt|zwischensumme|overall|mean|average|avg|median|итого|всего)\b"
    r"|^(all|σ|∑)$|合计|合計|总计"
)
# A labelled total may be the sum of rounded entries. Without a label, only an exact sum counts.
_LABELLED_RTOL = 1e-2
_UNLABELLED_RTOL = 1e-9
_MIN_UNLABELLED_TERMS = 3
_MIN_BLANK_LABEL_TERMS = 2


def drop_totals(
    grid: NumberGrid,
    labels: Mapping[int, str],
    axis_name: str,
    skip_ambiguous: bool,
    add_note: AddNote,
) -> NumberGrid:
    """Remove the summary rows of a table. Pass the transpose for columns.

    A row with a summary label that is also the sum of the others is always dropped. A row with
    only the label, or a last row that is only the sum, is ambiguous.

    Args:
        grid: The numbers of the table.
        labels: The label of each row that has one, by row index.
        axis_name: "row" or "column", for messages.
        skip_ambiguous: Whether to drop ambiguous rows.
        add_note: Called for each row that is dropped.

    Returns:
        The other rows of `grid`.

    Raises:
        InputError: If a row is ambiguous and `skip_ambiguous` is false.
    """
    indices = [index for index, label in labels.items() if _is_summary_label(label)]
    if len(indices) == len(grid):
        return grid
    values = grid.astype(float, copy=False)
    are_confirmed = False
    if indices:
        terms = np.delete(values, indices, axis=0)
        are_confirmed = all(_is_sum(values[index], terms, _LABELLED_RTOL) for index in indices)
    elif _ends_in_unlabelled_total(values, labels):
        indices = [len(grid) - 1]
    for index in indices:
        description = f"{axis_name} {index + 1} of the numbers"
        if labels.get(index):
            description += f" ({labels[index][:30]!r})"
        if not (are_confirmed or skip_ambiguous):
            raise InputError(
                f"{description} may be a total or another summary of the rest; "
                "pass --totals skip to skip it, or --totals keep to read it"
            )
        add_note(f"{description} was skipped as a total")
    return np.delete(grid, indices, axis=0) if indices else grid


def _is_summary_label(label: str) -> bool:
    """Return whether `label` contains a word such as "Total" or "Mean", in several languages."""
    return bool(_SUMMARY_LABEL.search(label.lower().replace("_", " ")))


def _ends_in_unlabelled_total(values: Array, labels: Mapping[int, str]) -> bool:
    """Return whether the last row of `values` is the exact sum of enough non-zero rows above it.

    A single column without `labels` is one vector, and never ends in a total.
    """
    terms = values[:-1]
    if not (labels or values.shape[1] > 1) or not _is_sum(values[-1], terms, _UNLABELLED_RTOL):
        return False
    has_blank_label = labels.get(len(values) - 1) == ""
    min_term_count = _MIN_BLANK_LABEL_TERMS if has_blank_label else _MIN_UNLABELLED_TERMS
    return bool(terms.any(axis=1).sum() >= min_term_count)


def _is_sum(total: Array, terms: Array, rtol: float) -> bool:
    """Return whether `total` is the sum of the rows `terms`, to `rtol` of their absolute sum."""
    with np.errstate(over="ignore", invalid="ignore"):
        tolerance = rtol * np.abs(terms).sum(axis=0)
        is_close = np.abs(terms.sum(axis=0) - total) <= tolerance
    return bool((is_close & np.isfinite(tolerance)).all())
