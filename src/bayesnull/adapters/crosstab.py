"""Read a table of counts, with or without its margins."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Mask
from bayesnull._util.checks import as_numbers, refuse
from bayesnull._util.names import fold, spell
from bayesnull.errors import BayesNullError

_TOTALS = ["all", "total", "totals", "sum", "grand total", "row total", "column total", "overall"]
_MOST_UNLABELLED_ROWS = 20
_LONG_FORM = "give long data and name its columns, as in contingency(data, 'group', 'outcome')"


class Crosstab(NamedTuple):
    """Whole counts without margins, and the names of their rows and columns."""

    cells: Floats
    rows: pd.Index
    columns: pd.Index


def read_crosstab(counts: Any) -> Crosstab:
    """Check a table of counts, and leave out its blank lines and labelled margins."""
    rows, columns, cells = _labelled_cells(counts)
    blank = np.isnan(cells)
    cells, rows, columns = _without(cells, rows, columns, blank.all(axis=1), blank.all(axis=0))
    bad = ~(np.isfinite(cells) & (cells >= 0) & (abs(cells - np.round(cells)) <= 1e-6))
    if bad.any():
        refuse(
            bad.any(axis=1),
            cells[np.arange(len(cells)), bad.argmax(axis=1)],
            "counts must be whole numbers from 0 up",
            "Pass the raw counts, not proportions or Yates-shifted counts, with 0 for none.",
            rows,
        )
    cells = np.round(cells)
    table = _without(cells, rows, columns, _margins(cells, rows), _margins(cells.T, columns))
    if min(table.cells.shape) < 2:
        raise BayesNullError(
            "counts needs two or more rows and columns besides any margins, but has shape "
            f"{table.cells.shape}. Count every outcome in every group."
        )
    if ends_in_sums(table.cells) and ends_in_sums(table.cells.T):
        raise BayesNullError(
            "The last row and column of counts are the sums of the others, so they look like "
            "margins. Leave them out or call them 'Total'. If they are real counts, "
            f"{_LONG_FORM}."
        )
    return table


def ends_in_sums(cells: Floats) -> bool:
    """Say whether the last row adds up two or more others."""
    return len(cells) > 2 and bool(cells.any()) and np.array_equal(cells[-1], cells[:-1].sum(0))


def _labelled_cells(counts: Any) -> tuple[pd.Index, pd.Index, Floats]:
    if not isinstance(counts, pd.DataFrame):
        cells = as_numbers(counts, "counts")
        if np.ndim(cells) != 2:
            raise BayesNullError(
                f"counts must be a table with rows and columns, but has shape {np.shape(cells)}. "
                "Make one with pd.crosstab(group, outcome), or .unstack(fill_value=0)."
            )
        rows, columns = (
            pd.Index([f"{kind} {at + 1}" for at in range(size)])
            for kind, size in zip(("row", "column"), cells.shape, strict=True)
        )
        return rows, columns, cells
    fix = f"Move a crosstab's labels to its index with .set_index(), or {_LONG_FORM}."
    try:
        cells = as_numbers(counts, "counts")
    except BayesNullError as error:
        raise BayesNullError(f"A table of counts must hold numbers only. {fix}") from error
    is_unlabelled = counts.index.dtype.kind == "i" and counts.index.name is None
    if is_unlabelled and counts.columns.dtype.kind != "i" and len(counts) > _MOST_UNLABELLED_ROWS:
        raise BayesNullError(
            f"These {len(counts):,} unlabelled rows look like observations, not counts. {fix}"
        )
    return counts.index, counts.columns, cells


def _without(
    cells: Floats, rows: pd.Index, columns: pd.Index, in_rows: Mask, in_columns: Mask
) -> Crosstab:
    return Crosstab(cells[~in_rows][:, ~in_columns], rows[~in_rows], columns[~in_columns])


def _margins(cells: Floats, labels: pd.Index) -> Mask:
    """Mark the rows that are called totals and are large enough. "All" may also be an answer."""
    named = np.isin(fold(spell(labels.get_level_values(0).tolist())), _TOTALS)
    sums = cells.sum(axis=0) - cells
    margins = named & (cells >= sums).all(axis=1)
    if (stale := margins & (cells != sums).any(axis=1)).any():
        raise BayesNullError(
            f"{labels[stale][0]!r} looks like a margin of counts, but exceeds the sum of the rest. "
            "Leave it out, or rename it if it is a category."
        )
    return np.asarray(margins)
