"""Read a column of conditions or subject IDs as integer codes, however it was typed."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.names import Names, fold, listing, spell, suggestion
from bayesnull.errors import BayesNullError

# "NA", "none" and "-" are absent because they can name a real region, dose or cue.
_EMPTY = ("", ".", "nan", "NaN", "<NA>", "#N/A", "N/A", "n/a")
_WORD = re.compile(r"[^\W\d_]{3}")


@dataclass(frozen=True)
class Labels:
    """A column as positions in its `levels`, with −1 where it is empty."""

    name: Hashable
    codes: Codes
    levels: pd.Index

    @cached_property
    def numbers(self) -> Floats | None:
        """The levels as numbers, if all of them are."""
        if self.levels.dtype.kind in "mM":
            return None
        try:
            return self.levels.to_numpy(dtype=object).astype(float)
        except TypeError, ValueError:
            return None

    @cached_property
    def _by_value(self) -> dict[object, int]:
        """Each level under its own value and its number, so that 0.5 finds ".5"."""
        kinds = (() if self.numbers is None else self.numbers.tolist(), self.levels.tolist())
        return {value: at for kind in kinds for at, value in enumerate(kind)}

    @cached_property
    def _names(self) -> Names:
        return Names(self.levels.tolist())

    def find(self, level: object) -> int | None:
        """Give the position of a level that the user named, if it is there."""
        if isinstance(level, Hashable) and level in self._by_value:
            return self._by_value[level]
        return next(iter(self._names.find(level)), None)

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

    def only(self, positions: Codes) -> Labels:
        """Keep these levels, in this order. Rows at the others become empty."""
        recoded = np.full(len(self.levels) + 1, -1)
        recoded[positions] = np.arange(len(positions))
        return Labels(self.name, recoded[self.codes], self.levels[positions])

    def seen_in(self, rows: Mask) -> Labels:
        """Keep the levels that occur in these rows."""
        counts = np.bincount(self.codes[rows] + 1, minlength=len(self.levels) + 1)
        return self.only(np.flatnonzero(counts[1:]))

    def take(self, rows: Mask) -> Labels:
        """Keep these rows."""
        return replace(self, codes=self.codes[rows])


def read_labels(column: pd.Series, named: Iterable[object] = ()) -> Labels:
    """Code a column. Levels come in category, numerical or else alphabetical order.

    `named` holds the levels that the user named. Two that differ only in case show that case
    matters in this column.
    """
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    values = column.cat.categories if is_categorical else column
    is_text = values.dtype.kind not in "fiubmM"
    try:
        codes, found = pd.factorize(column, sort=is_categorical or not is_text)
    except TypeError as error:
        raise BayesNullError(
            f"{column.name!r} holds lists or other collections. Give each row one label, for "
            "example with .explode() or .astype(str)."
        ) from error
    raw = Labels(column.name, codes, pd.Index(found))
    if not is_text:
        return raw
    names = set(spell(list(named)))
    labels, keys = _merge_spellings(raw, case_matters=len(set(fold(list(names)))) < len(names))
    if is_categorical:
        return labels
    return labels.only((keys if labels.numbers is None else labels.numbers).argsort(kind="stable"))


def _merge_spellings(raw: Labels, case_matters: bool) -> tuple[Labels, pd.Index]:
    """Give each level its commonest spelling, and a key to sort it by."""
    original = raw.levels.tolist()
    text = spell(original)
    keys = pd.Index(text if case_matters else fold(text))
    merged, distinct = pd.factorize(keys.where(~pd.Index(text).isin(_EMPTY)))
    if len(distinct) == len(original) and text == list(map(str, original)):
        return raw, distinct
    rows = np.bincount(raw.codes + 1, minlength=len(text) + 1)[1:]
    forms = pd.DataFrame({"level": merged, "text": text, "rows": rows})[merged >= 0]
    forms = forms.groupby(["level", "text"], as_index=False, sort=False).sum()
    _refuse_lookalikes(raw.name, forms)
    usual = forms.sort_values(["level", "rows", "text"], ascending=[True, False, True])
    levels = pd.Index(usual.drop_duplicates("level")["text"].tolist())
    if isinstance(raw.levels.dtype, pd.CategoricalDtype):
        levels = pd.CategoricalIndex(levels, categories=levels, ordered=raw.levels.dtype.ordered)
    return Labels(raw.name, np.append(merged, -1)[raw.codes], levels), distinct


def _is_ordinary_word(text: str) -> bool:
    styles = (text.lower(), text.upper(), text.title(), text.capitalize())
    return _WORD.search(text) is not None and text in styles


def _refuse_lookalikes(name: Hashable, forms: pd.DataFrame) -> None:
    """Let "Control" and "control" merge, but not codes such as "Aa" and "aa", or "01" and "1"."""
    shared = forms.duplicated("level", keep=False)
    # Slips of typing do not make a balanced design out of an unbalanced one.
    is_designed = forms["rows"].nunique() == 1 and forms["rows"].min() > 1 and not shared.all()
    forms = forms[shared]
    doubtful = forms["level"][is_designed | ~forms["text"].map(_is_ordinary_word).astype(bool)]
    if len(doubtful):
        alike = sorted(forms["text"][forms["level"] == doubtful.iloc[0]])
        raise BayesNullError(
            f"{name!r} holds {listing(alike)}, which differ only in letter case or padding "
            "zeros. If they are the same, spell them alike, for example with .str.lower(). "
            "If not, rename them so that they differ by more."
        )
