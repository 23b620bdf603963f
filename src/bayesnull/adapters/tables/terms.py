"""Name the rows of a table."""

from typing import Any

import pandas as pd

from bayesnull._util.names import folded
from bayesnull._util.terms import flat_terms
from bayesnull.adapters.tables.sheet import Sheet, as_text


def find_terms(sheet: Sheet) -> pd.Index:
    """Give a table's column of names, or else its own index."""
    index = sheet.frame.index
    named = sheet.column("term")
    if named is not None and folded(named.name) == "term":
        terms = as_index(named)
        # marginaleffects repeats a factor's name for each of its contrasts.
        if sheet.has("contrast") and terms.has_duplicates:
            return prefixed(as_text(named), sheet.text("contrast")).where(terms.notna())
        if named.name == "term":
            return terms
    if named is None and index.dtype.kind in "iu":
        named = _row_headings(sheet)
    if named is None:
        return index
    return as_index(as_text(named).where(named.notna()) if named.dtype.kind in "OU" else named)


def prefixed(prefix: pd.Series, names: pd.Series) -> pd.Index:
    """Write "prefix: name", or whichever of the two is filled."""
    left, right = pd.Index(prefix), pd.Index(names)
    return as_index((left + ": " + right).where((left != "") & (right != ""), left + right))


def differences(sheet: Sheet) -> pd.Series:
    """Name pingouin's comparisons, which are all A − B."""
    first, second = sheet.text("A"), sheet.text("B")
    return (first + " - " + second.to_numpy()).where((first != "").to_numpy(), "")


def as_index(names: Any) -> pd.Index:
    """Hold names as an index."""
    index: pd.Index = pd.Index(names)
    return index


def term_text(sheet: Sheet) -> pd.Index:
    """Give every row's name as text, whatever its type."""
    return flat_terms(find_terms(sheet)).astype(str).fillna("")


def _row_headings(sheet: Sheet) -> pd.Series | None:
    """Find names that have no known heading: the last text before the first result."""
    results = sheet.positions("estimate") + sheet.positions("t") + sheet.positions("statistic")
    for position in reversed(range(min(results, default=0))):
        column = sheet.at(position)
        if column.dtype.kind in "OU":
            sample = as_text(column.head(20))
            if pd.to_numeric(sample[sample != ""], errors="coerce").isna().any():
                return column
    return None
