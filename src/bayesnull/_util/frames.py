"""Take Polars tables, and give them back. Everything in between works on pandas."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, overload

import pandas as pd
lazy import narwhals as nw

from bayesnull.errors import BayesNullError


class PolarsFrame(Protocol):
    """A Polars DataFrame, described so that type checkers need no Polars."""

    def to_pandas(self) -> Any:
        """Convert the table."""

    def lazy(self) -> Any:
        """Start a query."""


class TableFunction[**P, R, FromPolars](Protocol):
    """A function whose first argument may also be a Polars table."""

    @overload
    def __call__(self, source: PolarsFrame, /, *args: Any, **kwargs: Any) -> FromPolars: ...
    @overload
    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R: ...


def _is_polars(value: object) -> bool:
    # Nobody can hold a Polars table before Polars has been imported.
    polars = sys.modules.get("polars")
    return polars is not None and isinstance(value, (polars.DataFrame, polars.LazyFrame))


def as_pandas(value: Any) -> Any:
    """Give a Polars table as pandas', and anything else as it is."""
    if not _is_polars(value):
        return value
    frame = nw.from_native(value)
    if isinstance(frame, nw.LazyFrame):
        raise BayesNullError("A Polars LazyFrame has no values yet. Call .collect() first.")
    # Unlike an Enum's, the order of a Categorical's levels depends on what Polars has read before.
    unordered = [name for name, dtype in frame.schema.items() if dtype == nw.Categorical]
    table = frame.with_columns(frame[name].cast(nw.String) for name in unordered).to_pandas()
    for column in frame.iter_columns():
        if column.dtype.is_integer() and column.null_count():
            # As floats, long IDs would run together.
            values, missing = column.fill_null(0).to_numpy(), column.is_null().to_numpy()
            table[column.name] = pd.arrays.IntegerArray(values, missing)
    return table


def _as_polars(table: pd.DataFrame, native: Any, converted: pd.DataFrame) -> Any:
    """Convert a result. The caller's columns come back as they were, and labels as their type."""
    original = nw.from_native(native, eager_only=True)
    table = table.reset_index(drop=not any(table.index.names))
    shared = [name for name in original.columns if name in table]
    own = [name for name in shared if table[name].equals(converted[name])]
    labels = [n for n in shared if n not in own and table[n].dtype == converted[n].dtype]
    ours = nw.from_native(nw.from_native(table.drop(columns=own), eager_only=True).to_polars())
    columns = {column.name: column for column in ours.iter_columns()}
    columns |= {name: columns[name].cast(original.schema[name]) for name in labels}
    columns |= {name: original[name] for name in own}
    first, *others = (columns[name] for name in table.columns)
    return first.to_frame().with_columns(others).to_native()


@overload
def takes_polars[**P, R: pd.DataFrame](function: Callable[P, R]) -> TableFunction[P, R, Any]: ...
@overload
def takes_polars[**P, R](function: Callable[P, R]) -> TableFunction[P, R, R]: ...
def takes_polars(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let a function of pandas tables take a Polars one, and then give any table as Polars'."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        native = next(filter(_is_polars, (*args, *kwargs.values())), None)
        if native is None:
            return function(*args, **kwargs)
        frame = as_pandas(native)
        result = function(
            *(frame if value is native else value for value in args),
            **{name: frame if value is native else value for name, value in kwargs.items()},
        )
        return _as_polars(result, native, frame) if isinstance(result, pd.DataFrame) else result

    return call
