"""`Effects`: what every source and design is reduced to, and its form as a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.names import listing
from bayesnull._util.terms import flat_terms
from bayesnull.errors import BayesNullError

NUMBERS = ("estimate", "se", "df", "null", "n_eff")
JOINT = ("f", "df1")
COLUMNS = ("term", *NUMBERS)
REMARKS = ("scale", "symbol", "notes", "overlap", "df_rule")
POOLED = "pooled"
"""The `overlap` of a row that sums up other rows, and so is no study of its own."""

type Texts = str | np.typing.NDArray[np.object_]
"""One text per row, or one that all rows share. An empty text says nothing."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Effects:
    """Named estimates with their SEs. Arrays may be views of the caller's data."""

    term: pd.Index
    estimate: Values
    se: Values
    df: Values = np.inf
    null: Values = 0.0
    n_eff: Values = np.nan
    t: Floats | None = None
    """Set only where rows lack an estimate or SE, which a standardized prior can do without."""
    f: Values | None = None
    """The F of a term whose differences have no sign. `estimate` is then `se` × √f."""
    df1: Values | None = None
    """The numerator df of `f`. Both are NaN in any row that is a signed effect."""
    keys: pd.DataFrame | None = None
    """Each row's labels under `by=`."""
    scale: Texts | None = None
    """What the estimates are, where they are not in the units of the data."""
    symbol: Texts | None = None
    """What sentences call the estimates, such as "b" for coefficients."""
    notes: Texts | None = None
    """Our caveats about each row."""
    overlap: Texts | None = None
    """Rows that have the same text here rest on the same data, so they are not independent."""
    df_rule: Texts | None = None
    """Who the df are due to, such as "Satterthwaite", where they are not the source's own."""
    details: frozendict[str, Any] = frozendict()
    """Further columns that describe a design's tests, such as `n`."""
    source: pd.DataFrame | None = None
    """The caller's table, if the effects are its rows."""

    def __len__(self) -> int:
        return len(self.term)

    @cached_property
    def table(self) -> pd.DataFrame:
        """What results are attached to: the caller's table, or else the effects table."""
        return self.to_frame() if self.source is None else self.source

    @property
    def index(self) -> pd.Index:
        """The row labels of `table`."""
        return pd.RangeIndex(len(self)) if self.source is None else self.source.index

    def remarks(self) -> dict[str, Texts]:
        """Give those of `REMARKS` that are set."""
        return {name: text for name in REMARKS if (text := getattr(self, name)) is not None}

    def per_row(self, role: str) -> Floats:
        """Give one of `NUMBERS` or `JOINT` for every row, without copying a constant."""
        return np.broadcast_to(getattr(self, role), len(self))

    def to_frame(self, results: Mapping[str, Any] = frozendict()) -> pd.DataFrame:
        """Write the effects table: the keys, `COLUMNS`, the details, scale, notes and `results`."""
        roles = NUMBERS if self.f is None else (*NUMBERS, *JOINT)
        columns = {"term": flat_terms(self.term).array.copy()}
        columns |= {role: np.full(len(self), getattr(self, role), dtype=float) for role in roles}
        texts = {"scale": self.scale, "note": self.notes}
        columns |= self.details | {name: text for name, text in texts.items() if text is not None}
        return with_keys(pd.DataFrame({**columns, **results}, copy=False), self.keys)


def fingerprint(*numbers: Values) -> str:
    """Name a data set by its results, so that `overlap` tells studies apart after `concat`."""
    return f"{crc32(np.hstack([np.ravel(each) for each in numbers], dtype=float).tobytes()):08x}"


def with_keys(table: pd.DataFrame, keys: pd.DataFrame | None) -> pd.DataFrame:
    """Put each row's labels in front of a table of ours."""
    if keys is None or keys.columns.empty:
        return table
    if taken := [name for name in keys.columns if name in table.columns]:
        raise BayesNullError(
            f"The result has its own column {listing(taken)}. Rename that column of the data."
        )
    return pd.concat([keys.reset_index(drop=True), table], axis=1)


def join_notes(*notes: Any) -> Texts:
    """Join texts, or arrays of texts, row by row, skipping the empty ones."""
    joined: Any = np.array("", dtype=object)
    for note in notes:
        text = np.asarray(note, dtype=object)
        joined = joined + np.where((joined != "") & (text != ""), "; ", "").astype(object) + text
        joined = np.asarray(joined, dtype=object)
    return joined[()]
