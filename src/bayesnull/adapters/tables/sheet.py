"""Look columns up by what they hold."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import as_numbers
from bayesnull._util.names import listing
from bayesnull.adapters.tables.headings import HEADINGS, key
from bayesnull.errors import BayesNullError

_OVERRIDABLE = ("estimate", "se", "t", "df", "null", "n_eff")


class Sheet:
    """A frame whose columns are found by role (see `headings`) or by heading, in any spelling."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.labels: list[Any] = frame.columns.tolist()
        self.headings = [_heading(label) for label in self.labels]
        self._positions: dict[str, list[int]] = {}
        for position, heading in enumerate(self.headings):
            self._positions.setdefault(key(heading), []).append(position)

    def positions(self, name: str) -> list[int]:
        """Give the columns of the best tier for a role, or those under a heading."""
        for tier in HEADINGS.get(name) or [[key(name)]]:
            found = [at for heading in tier for at in self._positions.get(heading, ())]
            if found:
                return sorted(set(found))
        return []

    def ignore(self, heading: str) -> None:
        """Stop finding the column with exactly this heading."""
        self._positions[key(heading)].remove(self.headings.index(heading))

    def has(self, *names: str) -> bool:
        """Tell whether all these roles or headings are present."""
        return all(self.positions(name) for name in names)

    def at(self, position: int) -> pd.Series:
        """Get a column by position."""
        # Indexing by label is several times faster than iloc.
        column = self.frame[self.labels[position]]
        return column if isinstance(column, pd.Series) else self.frame.iloc[:, position]

    def column(self, name: str) -> pd.Series | None:
        """Get the column for a role or heading, or None."""
        position = self.position(name)
        return None if position is None else self.at(position)

    def position(self, name: str) -> int | None:
        """Choose the column for a role or heading. One spelled exactly as `name` wins."""
        found = self.positions(name)
        found = [at for at in found if self.headings[at] == name] or found
        if len(found) > 1 and name in _OVERRIDABLE:
            raise BayesNullError(
                f"Several columns could be the {name}: {listing(self.labels[at] for at in found)}. "
                f"Choose one with {name}=, or drop the others."
            )
        return found[0] if found else None

    def numbers(self, name: str) -> Floats:
        """Read a column that results depend on, refusing text. None if it is absent."""
        position = self.position(name)
        return None if position is None else self.numbers_at(position)

    def numbers_at(self, position: int) -> Floats:
        """Read the column at a position, refusing text."""
        column = self.at(position)
        return as_numbers(column, described(column))

    def clues(self, name: str) -> Floats:
        """Read a column that only confirms others. Cells such as "< .001" are unknown."""
        column = self.column(name)
        if column is None:
            return None
        if column.dtype.kind not in "fiu":
            cells = column.astype(str).str.replace("−", "-").str.strip().str.rstrip("*")
            column = pd.to_numeric(cells, errors="coerce")
        return column.to_numpy(dtype=float, na_value=np.nan)

    def text(self, name: str) -> pd.Series:
        """Read a column as stripped text, which is empty where the cell or column is absent."""
        column = self.column(name)
        return as_text(pd.Series("", index=self.frame.index) if column is None else column)

    @property
    def is_result(self) -> bool:
        """Tell whether Bayes factors have been attached to this table before."""
        return any(heading.startswith("se_corrected") for heading in self.headings)


def as_text(column: pd.Series) -> pd.Series:
    """Give stripped text, with "" for missing cells."""
    return column.astype(str).where(column.notna().to_numpy(), "").str.strip()


def described(column: pd.Series) -> str:
    """Name a column in a message."""
    return f"Column {column.name!r}"


def _heading(label: Any) -> str:
    """Take the lowest filled cell of a stacked header."""
    if not isinstance(label, tuple):
        return str(label)
    filled = [text for text in map(str, label) if text.strip() and not text.startswith("Unnamed:")]
    return filled[-1] if filled else ""
