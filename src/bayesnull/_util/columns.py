"""Find the columns that users name."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from bayesnull._util.names import Names, listing, suggestion
from bayesnull.errors import BayesNullError


def with_columns(frame: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """Give a new frame with more columns. Under a stacked header, their lower cells are empty."""
    extended, padding = frame.assign(), ("",) * (frame.columns.nlevels - 1)
    for name, values in columns.items():
        extended[(name, *padding) if padding else name] = values
    return extended


def find_column(frame: pd.DataFrame, name: Hashable, argument: str) -> pd.Series:
    """Get the column or index level `name`, whatever its letter case and stray spaces."""
    labels = [*frame.columns, *(level for level in frame.index.names if level is not None)]
    found = Names(labels).closest(name)
    if not found:
        raise BayesNullError(f"{argument}={name!r} is not a column. {suggestion(name, labels)}")
    columns = [at for at in found if at < frame.shape[1]]
    if len(columns) > 1:
        raise BayesNullError(
            f"{argument}={name!r} matches several columns: "
            f"{listing(labels[at] for at in columns)}. Rename or drop all but one."
        )
    if columns:
        return frame.iloc[:, columns[0]]
    return frame.index.get_level_values(frame.index.names.index(labels[found[0]])).to_series(
        index=frame.index
    )
