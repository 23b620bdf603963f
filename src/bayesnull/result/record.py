"""Write the record that a result table keeps of its analysis: one JSON object in each row.

A record holds the hypotheses, and each value that was used but is not in the column of its name.
Every row's record depends on that row alone, so tables can be cut up and joined.
docs/stored-tables.md describes the format, and `recall` reads it.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Values, pick, some
from bayesnull._util.checks import as_numbers
from bayesnull.effects import JOINT
from bayesnull.errors import BayesNullError
from bayesnull.priors.stored import exact_number, exact_text, joined
from bayesnull.result.analysis import Analysis
from bayesnull.result.hypotheses import Assignment, spread

RECORD = "bayesnull_record"
VERSION = 2
DEFAULTS = frozendict(estimate=np.nan, se=np.nan, df=np.nan, null=0.0, n_eff=np.nan)
"""The numbers that are read from the column of their name, and what an empty cell stands for."""
_JOINT = frozendict.fromkeys(JOINT, np.nan)


def record(analysis: Analysis, *fields: Any) -> Any:
    """Give each row's record, or one for all. `fields` come from `unshown`."""
    h1, h0, likelihood, threshold = analysis.hypotheses
    pieces = (
        _priors("against", h0, len(analysis)),
        _texts("likelihood", likelihood),
        _numbers("threshold", threshold),
        *(_texts(name, text) for name, text in analysis.sample.remarks.items()),
        # JSON files turn an infinite df into an empty cell.
        _where(analysis.sample.observed.get("df") == np.inf, _texts, "test", "z"),
        _where(~np.isnan(analysis.sample.observed.get("df1", np.nan)), _texts, "statistic", "F"),
        *fields,
        "}",
    )
    opening, rest = f'{{"v":{VERSION}', joined(pieces)
    if isinstance(rest, str):
        # Each prior's whole record is then written once, however many rows share it.
        return _priors("prior", h1, len(analysis), opening, rest)
    return joined([_priors("prior", h1, len(analysis), opening), rest])


def grouped_by(keys: Sequence[Any]) -> str:
    """Name the columns that hold the `by=` labels."""
    return f',"by":{json.dumps(list(map(str, keys)), ensure_ascii=False)}' if len(keys) else ""


def unshown(analysis: Analysis, table: pd.DataFrame, term: pd.Index) -> Iterator[Any]:
    """Give the fields for values that `table` does not show under their own names."""
    observed = analysis.sample.observed
    for role, default in (DEFAULTS | _JOINT if "f" in observed else DEFAULTS).items():
        cells = _cells(table, role)
        shown = cells if np.isnan(default) else np.where(np.isnan(cells), default, cells)
        used = observed.get(role, default)
        yield _where((shown != used) & ((shown == shown) | (used == used)), _numbers, role, used)
    if "t" in observed:
        t, holder = observed["t"], "t" if "t" in table else "T"
        lacks_units = np.isnan(observed.get("estimate", np.nan) + observed.get("se", np.nan))
        needed, is_shown = lacks_units & (t == t), _cells(table, holder) == t
        yield _where(needed & is_shown, _texts, "t_column", holder)
        yield _where(needed & ~is_shown, _numbers, "t", t)
    yield from _term_fields(table, term)


def _term_fields(table: pd.DataFrame, term: pd.Index) -> Iterator[Any]:
    if term.nlevels > 1 or term.is_(table.index):
        return
    holder = term.name if isinstance(term.name, str) and term.name in table else "term"
    column = table.get(holder)
    differs = np.asarray(term.notna())
    if isinstance(column, pd.Series):
        yield "" if holder == "term" else _texts("term_column", holder)
        if column.dtype == term.dtype and column.array.equals(term.array):
            return
        differs = differs & (column.astype(str).to_numpy() != term.astype(str).to_numpy())
    yield _where(differs, _texts, "term", term.astype(str).to_numpy())


def _cells(table: pd.DataFrame, name: str) -> Floats:
    """Read a column of numbers. One that was overridden may hold anything."""
    if name in table:
        with suppress(BayesNullError):
            if (cells := as_numbers(table[name], name)).ndim == 1:
                return cells
        # No value equals this, so every row records its own and the column is never read.
        return np.array(-np.inf)
    return np.array(np.nan)


def _where(rows: Any, write: Any, key: str, values: Any) -> Any:
    """Write a field in some rows only."""
    if not some(rows):
        return ""
    if np.all(rows):
        return write(key, values)
    return spread([(write(key, pick(values, rows)), np.flatnonzero(rows))], len(rows), "")


def _priors(
    key: str, models: Sequence[Assignment], count: int, before: str = "", after: str = ""
) -> Any:
    ends = f'{before},"{key}":"', f'"{after}'
    written = [(exact_text(prior, *ends), rows) for prior, rows in models]
    return spread(written, count, before + after)


def _numbers(key: str, values: Values) -> Any:
    # JSON has no infinity or NaN, so those go as text.
    return _each(values, lambda v: f',"{key}":{exact_number(v) if np.isfinite(v) else f'"{v}"'}')


def _texts(key: str, texts: Any) -> Any:
    return _each(texts, lambda v: f',"{key}":{json.dumps(v, ensure_ascii=False)}' if v else "")


def _each(values: Any, write: Any) -> Any:
    """Write each distinct value once."""
    if not isinstance(values, np.ndarray):
        return write(values)
    codes, distinct = pd.factorize(values)
    missing = np.nan if values.dtype.kind == "f" else None
    return np.array([*map(write, distinct.tolist()), write(missing)], dtype=object)[codes]
