"""The rows of an analysis that a result shows, and what they are called."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.names import suggestion
from bayesnull.errors import BayesNullError
from bayesnull.result.analysis import Analysis


@dataclass(frozen=True)
class Selection:
    """All the rows of an analysis, or one. Rows are always numbered as in the analysis."""

    analysis: Analysis
    index: pd.Index | None
    """The labels that the input had, if any."""
    row: int | None = None

    @property
    def span(self) -> slice:
        """The rows, as a slice."""
        return slice(None) if self.row is None else slice(self.row, self.row + 1)

    @property
    def rows(self) -> Any:
        """The rows, as positions."""
        return np.arange(*self.span.indices(len(self.analysis.log_bf)))

    @property
    def labels(self) -> pd.Index:
        """What each row of the analysis is called: its term, else its label, else its position."""
        if self.analysis.terms is not None:
            return self.analysis.terms
        return pd.RangeIndex(len(self.analysis.log_bf)) if self.index is None else self.index

    @property
    def heading(self) -> str | None:
        """What the rows are, such as "subject", if the index says."""
        names = self.labels.names
        if None in names or (self.analysis.terms is not None and len(names) == 1):
            return None
        return ", ".join(map(str, names))

    def names(self, rows: Any) -> list[str] | None:
        """Name some rows in print. A lone row that has only a position needs no name."""
        labels, index = self.labels, self.index
        is_lone = len(labels) == 1 or (self.row is not None and index is None)
        if is_lone and labels.dtype.kind == "i" and not self.heading:
            return None
        names = _written(labels[rows])
        is_labelled = index is not None and (any(index.names) or index.dtype.kind != "i")
        if index is None or not is_labelled or labels.is_unique or labels.equals(index):
            return names
        return list(map(", ".join, zip(_written(index[rows]), names, strict=True)))

    def known_rows(self) -> Any:
        """Give the rows that have a Bayes factor, of which there must be one."""
        rows = self.rows[~np.isnan(self.analysis.log_bf[self.span])]
        if not len(rows):
            raise BayesNullError("No row has a Bayes factor. Check for missing values.")
        return rows

    def tested_rows(self) -> Any:
        """Give the rows that have a prior, which an intercept may not."""
        notation = self.analysis.description.notation
        if isinstance(notation, np.ndarray):
            rows = self.rows[pd.notna(notation[self.span])]
            if self.row is not None and not len(rows):
                raise BayesNullError("This term has no prior. Give it one, as in {term: prior}.")
            return rows
        return self.rows

    def pick(self, label: Any) -> Selection:
        """Find the one row with this term or label."""
        if not pd.api.types.is_hashable(label) or isinstance(label, slice):
            raise BayesNullError("Pick one row at a time. For several, filter the table first.")
        for labels in (self.labels, self.index):
            if labels is not None and label in labels[self.span]:
                found = np.atleast_1d(self.rows[labels[self.span].get_loc(label)])
                if len(found) > 1:
                    raise BayesNullError(
                        f"{label!r} names {len(found)} rows. Filter the table before testing it, "
                        "or name the rows with term=."
                    )
                return replace(self, row=int(found[0]))
        known = self.labels[self.span]
        if isinstance(label, str):
            alike = [name for name in known if str(name).strip().lower() == label.strip().lower()]
            if len(set(alike)) == 1:
                return self.pick(alike[0])
        raise BayesNullError(f"No row is called {label!r}. {suggestion(label, known)}")


def _written(labels: pd.Index) -> list[str]:
    return [", ".join(map(str, v)) if isinstance(v, tuple) else str(v) for v in labels]
