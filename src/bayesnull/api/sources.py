"""Let one function take plain numbers as well as tables, models and tests."""

import numbers
from typing import Any

import pandas as pd

from bayesnull.api.tidy import tidy
from bayesnull.result.layout import lay_out

# By exact type, since scipy's test results are tuples too.
_PLAIN = {float, int, list, tuple, range, str, type(None), type(pd.NA)}


def is_source(first: object) -> bool:
    """Say whether an argument is a table, model or test, as opposed to numbers."""
    if type(first) in _PLAIN or isinstance(first, numbers.Number | pd.Series):
        return False
    # Arrays of any library are numbers, unless they have named columns.
    return not hasattr(first, "__array__") or hasattr(first, "columns")


def as_effects(first: Any, **overrides: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Read estimates or a source. Give the frame whose columns may be named, and its effects."""
    if not is_source(first):
        given = {"estimate": first} | {k: v for k, v in overrides.items() if v is not None}
        layout, values = lay_out(given)
        index = pd.RangeIndex(layout.rows) if layout.labels is None else layout.labels
        first, overrides = pd.DataFrame(dict(zip(given, values, strict=True)), index=index), {}
    table = tidy(first, **overrides)
    return first if isinstance(first, pd.DataFrame) else table, table
