"""Read a column of conditions or subject IDs as integer codes, however it was typed."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesnull.errors import BayesNullError
from bayesnull.errors.checks import Floats, listing, suggestion

Codes: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

# "NA" and "none" are absent because they can name a real region or dose.
_EMPTY = ("", "nan", "NaN", "<NA>", "#N/A", "N/A", "n/a")
_WHOLE_NUMBER = re.compile(r"^(-?\d+)\.0+$")
_LEADING_ZEROS = re.compile(r"^0+(?=\d)")
_WORD = re.compile(r"[^\W\d_]{3}")


def spelling(label: object) -> str:
    """Write a label without stray spaces, and 1.0 as 1."""
    text = " ".join(str(label).split())
    return _WHOLE_NUMBER.sub(r"\1", text) if text.endswith("0") else text


def folded(label: object) -> str:
    """Write a label without its letter case or leading zeros either."""
    return _LEADING_ZEROS.sub("", spelling(label).casefold())


@dataclass(frozen=True)
class Labels:
    """A column as positions in its `levels`, with −1 where it is empty."""

    name: Hashable
    codes: Codes
    levels: pd.Index

    @cached_property
    def numbers(self) -> Floats | None:
        """The levels as numbers, if all of them are."""
        return _numbers(self.levels)

    @cached_property
    def _positions(self) -> dict[object, int]:
        """Every accepted name of each level. Later, more exact names replace earlier ones."""
        numbers = [] if self.numbers is None else self.numbers
        names = (numbers, map(folded, self.levels), map(spelling, self.levels), self.levels)
        return {name: at for kind in names for at, name in enumerate(kind)}

    def find(self, level: object) -> int | None:
        """Give the position of a level that the user named, if it is there."""
        exact = level if isinstance(level, Hashable) else None
        names = (exact, spelling(level), folded(level))
        return next((self._positions[name] for name in names if name in self._positions), None)

    def locate(self, levels: Iterable[object]) -> Codes:
        """Give the positions of levels that the user named, refusing unknown or repeated ones."""
        named = list(levels)
        positions = [self.find(level) for level in named]
        if None in positions:
            unknown = named[positions.index(None)]
            raise BayesNullError(
                f"{listing([unknown])} is not a level of {self.name!r} that has data. "
                f"{suggestion(unknown, self.levels)}"
            )
        if len(set(positions)) < len(positions):
            raise BayesNullError(
                f"{listing(named)} name a level of {self.name!r} twice. Name each level once."
            )
        return np.array(positions, dtype=np.intp)

    def only(self, positions: Codes) -> "Labels":
        """Keep these levels, in this order. Rows at the others become empty."""
        recoded = np.full(len(self.levels) + 1, -1)
        recoded[positions] = np.arange(len(positions))
        return Labels(self.name, recoded[self.codes], self.levels[positions])

    def seen_in(self, rows: Mask) -> "Labels":
        """Keep the levels that occur in these rows."""
        counts = np.bincount(self.codes[rows] + 1, minlength=len(self.levels) + 1)
        return self.only(np.flatnonzero(counts[1:]))

    def take(self, rows: Mask) -> "Labels":
        """Keep these rows."""
        return replace(self, codes=self.codes[rows])


def read_labels(column: pd.Series, named: Iterable[object] = ()) -> Labels:
    """Code a column. Levels come in category, numerical or else alphabetical order.

    `named` holds the levels that the user named. Two that differ only in case show that case
    matters in this column.
    """
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    is_text = column.dtype.kind not in "fiubmM"
    codes, found = pd.factorize(column, sort=is_categorical or not is_text)
    raw = Labels(column.name, codes, pd.Index(found))
    if not is_text:
        return raw
    spelled = {spelling(level) for level in named}
    labels = _merge_spellings(raw, case_matters=len(set(map(folded, spelled))) < len(spelled))
    if is_categorical:
        return labels
    keys = labels.levels.map(folded) if labels.numbers is None else labels.numbers
    return labels.only(np.argsort(np.asarray(keys), kind="stable"))


def _merge_spellings(raw: Labels, case_matters: bool) -> Labels:
    original = raw.levels.astype(object)
    text = original.map(spelling).astype(object)
    keys = (text if case_matters else text.map(folded)).where(~text.isin(_EMPTY))
    merged, distinct = pd.factorize(keys)
    if len(distinct) == len(original) and not (text != original.map(str)).any():
        return raw
    rows = np.bincount(raw.codes + 1, minlength=len(text) + 1)[1:]
    forms = pd.DataFrame({"level": merged, "text": text, "rows": rows})[merged >= 0]
    forms = forms.groupby(["level", "text"], as_index=False).sum()
    _refuse_lookalikes(raw.name, forms[forms.duplicated("level", keep=False)])
    usual = forms.sort_values(["level", "rows"], ascending=[True, False]).drop_duplicates("level")
    levels = pd.Index(usual["text"].tolist())
    if isinstance(raw.levels.dtype, pd.CategoricalDtype):
        levels = pd.CategoricalIndex(levels, categories=levels, ordered=raw.levels.dtype.ordered)
    return Labels(raw.name, np.append(merged, -1)[raw.codes], levels)


def _is_ordinary_word(text: str) -> bool:
    styles = (text.lower(), text.upper(), text.title(), text.capitalize())
    return _WORD.search(text) is not None and text in styles


def _refuse_lookalikes(name: Hashable, forms: pd.DataFrame) -> None:
    """Let "Control" and "control" merge, but not codes such as "Aa" and "aa", or "01" and "1"."""
    doubtful = forms["level"][~forms["text"].map(_is_ordinary_word).astype(bool)]
    if len(doubtful):
        alike = forms["text"][forms["level"] == doubtful.iloc[0]]
        raise BayesNullError(
            f"{name!r} holds {listing(alike)}, which differ only in letter case or leading "
            "zeros. If they are the same, spell them alike, for example with .str.lower(). "
            "If not, rename them so that they differ by more."
        )


def _numbers(levels: pd.Index) -> Any:
    if levels.dtype.kind in "mM":
        return None
    try:
        return levels.to_numpy(dtype=object).astype(float)
    except (TypeError, ValueError):
        return None
