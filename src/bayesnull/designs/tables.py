"""Finish a design's table: its notes, its group labels and its failures."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.names import listing
from bayesnull.errors import BayesNullError


def join_notes(*notes: Any) -> Any:
    """Join texts, or arrays of texts, row by row, skipping the empty ones."""
    joined: Any = np.array("", dtype=object)
    for note in notes:
        text = np.asarray(note, dtype=object)
        joined = joined + np.where((joined != "") & (text != ""), "; ", "").astype(object) + text
        joined = np.asarray(joined, dtype=object)
    return joined


def with_keys(table: pd.DataFrame, keys: pd.DataFrame) -> pd.DataFrame:
    """Put each group's labels in front of its run of rows."""
    taken = [name for name in keys.columns if name in table.columns]
    if taken:
        raise BayesNullError(
            f"The result has its own column {listing(taken)}. Rename that column of the data."
        )
    if keys.columns.empty:
        return table
    rows = np.repeat(np.arange(len(keys)), len(table) // len(keys))
    return pd.concat([keys.take(rows).reset_index(drop=True), table], axis=1)


def refuse_failures(table: pd.DataFrame, grouped: bool) -> None:
    """Refuse a test without a result. Under `by=`, one group's failure stays a note."""
    failed = table["se"].isna()
    if failed.all() if grouped else failed.any():
        row = table[failed].iloc[0]
        where = " in any group" if grouped else ""
        raise BayesNullError(f"{row['term']!r} cannot be estimated{where}: {row['note']}.")
