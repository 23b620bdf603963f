"""What the rows of a result are called."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes
from bayesnull._util.names import Names, shortlist, suggestion
from bayesnull.errors import BayesNullError


@dataclass(frozen=True, eq=False)
class Naming:
    """A row goes by its term, else by the label that its input had, else by its position."""

    count: int
    index: pd.Index | None = None
    terms: pd.Index | None = None
    picked: str | None = None
    """The name in print of a row that was picked from among others."""

    @property
    def labels(self) -> pd.Index:
        """What each row is called."""
        if self.terms is not None:
            return self.terms
        return pd.RangeIndex(self.count) if self.index is None else self.index

    @property
    def heading(self) -> str | None:
        """What the rows are, such as "subject", if the index says."""
        names = self.labels.names
        if None in names or (self.terms is not None and len(names) == 1):
            return None
        return ", ".join(map(str, names))

    def written(self, rows: Codes) -> list[str] | None:
        """Name some rows in print. A lone row that has only a position needs no name."""
        labels, index = self.labels, self.index
        if self.picked is not None:
            return [self.picked]
        if self.count == 1 and labels.dtype.kind == "i" and not self.heading:
            return None
        names = _written(labels[rows])
        is_labelled = index is not None and (any(index.names) or index.dtype.kind != "i")
        if index is None or not is_labelled or labels.is_unique or labels.equals(index):
            return names
        pairs = zip(_written(index[rows]), names, strict=True)
        return [name if label == name else f"{label}, {name}" for label, name in pairs]

    def find(self, label: Hashable) -> int:
        """Find the one row with this term or label."""
        if not pd.api.types.is_hashable(label, allow_slice=False):
            raise BayesNullError("Pick one row at a time. For several, filter the table first.")
        found = _rows_called(label, self.labels) or _rows_called(label, self.index)
        found = found or _rows_spelled(label, self.labels)
        if not found and isinstance(self.labels, pd.MultiIndex):
            found = _rows_spelled(label, pd.Index(_written(self.labels)))
        if not found:
            raise BayesNullError(f"No row is called {label!r}. {suggestion(label, self.labels)}")
        if len(found) > 1:
            raise BayesNullError(
                f"{label!r} names {len(found)} rows. Filter the table before testing it, "
                "or name the rows with term=."
            )
        return found[0]

    def of_row(self, row: int) -> Naming:
        """Keep one row."""
        rows = np.array([row])
        index, terms = (None if each is None else each[rows] for each in (self.index, self.terms))
        name = None if index is None else self.written(rows)
        return Naming(1, index, terms, name[0] if name else None)


def _rows_called(label: Hashable, labels: pd.Index | None) -> list[int]:
    if labels is None:
        return []
    if isinstance(label, str) and isinstance(labels.dtype, pd.StringDtype):
        # One comparison is far quicker than hashing every label.
        return np.flatnonzero(labels == label).tolist()
    if label not in labels:
        return []
    return np.atleast_1d(np.arange(len(labels))[labels.get_loc(label)]).tolist()


def _rows_spelled(label: Hashable, labels: pd.Index) -> list[int]:
    listed = shortlist(labels, [label])
    return listed[Names(labels[listed]).find(label)].tolist()


def _written(labels: pd.Index) -> list[str]:
    return [_joined(label) if isinstance(label, tuple) else str(label) for label in labels]


def _joined(parts: tuple[Any, ...]) -> str:
    # After `concat`, only some rows have a group.
    return ", ".join(str(part) for part in parts if pd.isna(part) is not True)
