"""Find a table's columns by what they hold, in the vocabulary of `PROGRAMS`, and read its cells."""

import re
from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Mask
from bayesnull._util.checks import as_numbers
from bayesnull._util.names import listing
from bayesnull.adapters.tables.programs import PROGRAMS, Program
from bayesnull.effects import Texts
from bayesnull.errors import BayesNullError

T_WITH_DF = re.compile(r"\s*t\s*\(\s*(?:df\s*=\s*)?(\d+\.?\d*)\s*\)\s*", re.IGNORECASE)
LOG_RATIO = "log_ratio"
"""The column that is added beside an `estimate` that holds ratios."""
_OVERRIDABLE = ("estimate", "se", "t", "df", "null", "n_eff")
_ROLES = frozenset(role for program in PROGRAMS.values() for role in program.headings)
_BASE_LEVEL = r"(?i)(?:[01](?:\.0+)? *)?\(?(?:base|omitted|empty|ref|referen\w+)\b.*|0[a-cᵃᵇᶜ]"
_FORMER_INDEX = re.compile(r"index|level_\d+|Unnamed: \d+|")
_MARKS = "*†‡ᵃᵇᶜ "
_SAMPLE = 200


@lru_cache(maxsize=4096)
def key(heading: str) -> str:
    """Reduce a heading to its letters and digits, so `Std. Error` and `std.error` are one."""
    text = heading.strip().casefold()
    if T_WITH_DF.fullmatch(text):
        return "t"
    # emmeans names a slope after its predictor, and SPSS the members of a pair after their factor.
    text = re.sub(r"^(\([ij]\)).+", r"\1x", "xtrend" if text.endswith(".trend") else text)
    return "".join(filter(str.isalnum, text))


@lru_cache(maxsize=4096)
def is_among(heading_key: str, headings: str) -> bool:
    """Tell whether a key is in one tier of headings, written as in `PROGRAMS`."""
    options = (text[1:-1] if text[0] == "/" else key(text) for text in _split(headings, " | "))
    return any(re.fullmatch(option, heading_key) for option in options)


def _split(text: str, separator: str) -> list[str]:
    return [part.strip() for part in text.split(separator) if part.strip()]


@lru_cache(maxsize=4096)
def roles_of(heading_key: str, programs: tuple[str, ...]) -> dict[str, int]:
    """Give the tier of each role that a heading may have. The lowest tier is the most certain."""
    found: dict[str, int] = {}
    for program in map(PROGRAMS.__getitem__, programs):
        for role, tiers in program.headings.items():
            for tier, headings in enumerate(tiers.split(" >")):
                if is_among(heading_key, headings):
                    found[role] = min(found.get(role, tier), -1 if program.marks else tier)
    if found.get("aside") == -1:
        return {role: tier for role, tier in found.items() if tier == -1}
    return found


class Sheet:
    """A frame whose columns are found by role or by heading, in any spelling."""

    def __init__(self, frame: pd.DataFrame, only: Collection[str] | None = None) -> None:
        """With `only`, no column is found but those under exactly these headings."""
        self.frame, self.only = frame, only
        self.labels: list[Any] = frame.columns.tolist()
        self.headings = _without_copy_numbers([_heading(label) for label in self.labels])
        self.keys = {
            at: key(text) for at, text in enumerate(self.headings) if only is None or text in only
        }
        present = set(self.keys.values())
        self.programs: dict[str, Program] = {
            name: program
            for name, program in PROGRAMS.items()
            if present.issuperset(map(key, program.marks))
        }
        self._roles = {at: roles_of(text, tuple(self.programs)) for at, text in self.keys.items()}
        self._has_words: dict[int, bool] = {}
        self.is_result = any(text.startswith("se_corrected") for text in self.headings)
        """Whether Bayes factors have been attached to this table before."""

    @property
    def log_ratio(self) -> int | None:
        """The position of `LOG_RATIO`, even where `only` hides it."""
        found = (at for at, text in enumerate(self.headings) if key(text) == key(LOG_RATIO))
        return next(found, None)

    def roles(self, position: int) -> Collection[str]:
        """Give what a column may hold, to judge by its heading."""
        return self._roles.get(position, ())

    def positions(self, name: str) -> list[int]:
        """Give the columns of the best tier for a role, or those under a heading."""
        if name not in _ROLES:
            return [at for at, text in self.keys.items() if text == key(name)]
        tiers = {at: roles[name] for at, roles in self._roles.items() if name in roles}
        if name in ("estimate", "term"):
            # "Effect" and "Coefficient" head names as often as numbers.
            both = (at for at in list(tiers) if {"estimate", "term"} <= set(self.roles(at)))
            for at in both:
                if self.is_text(at) == (name == "estimate"):
                    del tiers[at]
        found = [at for at, tier in tiers.items() if tier == min(tiers.values())]
        if len(found) > 1:
            # Web pages give a heading a second, empty column for footnote marks.
            return [at for at in found if not self.is_empty(at)] or found[:1]
        return found

    def candidates(self, name: str) -> list[int]:
        """Narrow `positions` down. One spelled exactly as `name` wins, and copies count once."""
        exact = [at for at in self.keys if self.headings[at] == name]
        if exact and self.is_result:
            return exact[:1]
        found = self.positions(name)
        # Beside another df, the one called df is often the numerator's.
        found = [at for at in found if at in exact and name != "df"] or found
        return found[:1] + [at for at in found[1:] if not self.at(at).equals(self.at(found[0]))]

    def ignore(self, position: int) -> None:
        """Stop finding a column."""
        del self.keys[position], self._roles[position]

    def has(self, *names: str) -> bool:
        """Tell whether all these roles or headings are present."""
        return all(self.positions(name) for name in names)

    def at(self, position: int) -> pd.Series:
        """Get a column by position."""
        # Indexing by label is several times faster than iloc.
        label = self.labels[position]
        column = self.frame.get(label) if type(label) is str else None
        return column if isinstance(column, pd.Series) else self.frame.iloc[:, position]

    def column(self, name: str) -> pd.Series | None:
        """Get the column for a role or heading, or None."""
        position = self.position(name)
        return None if position is None else self.at(position)

    def position(self, name: str) -> int | None:
        """Choose the column for a role or heading."""
        found = self.candidates(name)
        if len(found) > 1 and name in _OVERRIDABLE:
            raise BayesNullError(
                f"Several columns could be the {name}: {listing(self.labels[at] for at in found)}. "
                f"Choose one with {name}=, or drop the others."
            )
        return found[0] if found else None

    def numbers(self, name: str) -> Floats:
        """Read a column that results depend on, refusing text. NaN if it is absent."""
        position = self.position(name)
        return np.full(len(self.frame), np.nan) if position is None else self.numbers_at(position)

    def numbers_at(self, position: int) -> Floats:
        """Read the column at a position, refusing text."""
        column = self.at(position)
        return as_numbers(self.cells(column), described(column))

    def clues(self, name: str | int) -> Floats:
        """Read a column that only confirms others. Cells such as "< .001" are unknown."""
        column = self.at(name) if isinstance(name, int) else self.column(name)
        if column is None:
            return np.full(len(self.frame), np.nan)
        if column.dtype.kind not in "fiu":
            column = _parsed(column.astype(str))
        return column.to_numpy(dtype=float, na_value=np.nan)

    def cells(self, column: pd.Series) -> pd.Series:
        """Clear a column of numbers of footnotes, their marks, and the words for a base level."""
        if column.dtype.kind not in "OU":
            return column
        text = column.astype(str).str.strip()
        passed = self.remarks | text.str.fullmatch(_BASE_LEVEL, na=False).to_numpy(dtype=bool)
        return text.str.rstrip(_MARKS).mask(passed)

    @cached_property
    def remarks(self) -> Mask:
        """Mark the footnotes, subtitles and repeated headings: rows that hold no result."""
        marks = np.zeros(len(self.frame), dtype=bool)
        if len(self.labels) < 2 or self.at(0).dtype.kind not in "OU":
            return marks
        last = self.at(len(self.labels) - 1)
        if last.dtype.kind in "fiu" and not last.hasnans:
            return marks
        first, rows = as_text(self.at(0)).to_numpy(), np.arange(len(marks))
        filled = np.zeros(len(marks), dtype=int)
        for position in reversed(range(1, len(self.labels))):
            text = as_text(self.at(position).iloc[rows]).to_numpy()
            filled[rows] += text != ""
            is_heading = text == self.headings[position].strip()
            rows = rows[(text == "") | (text == first[rows]) | is_heading]
            if not len(rows):
                return marks
        words = pd.Series(first[rows], dtype=str)
        is_prose = words.str.contains(r"\w\w.* ").to_numpy() | (filled[rows] > 0)
        marks[rows] = is_prose & _parsed(words).isna().to_numpy()
        return marks

    def is_empty(self, position: int) -> bool:
        """Tell whether a column holds nothing but footnotes and their marks."""
        column = self.at(position)
        if column.dtype.kind in "OU":
            column = self.cells(column).replace("", np.nan)
        return not column.notna().any()

    def is_text(self, position: int) -> bool:
        """Tell whether a column holds words. Numbers written as text are not words."""
        if position not in self._has_words:
            self._has_words[position] = _has_words(self.at(position))
        return self._has_words[position]

    def has_digits(self, position: int) -> bool:
        """Tell whether a column holds a positive number, or text with one, such as "2.4 (5)"."""
        if self.is_text(position):
            return bool(as_text(self.at(position)).str.contains("[1-9]").any())
        return bool(np.any(self.clues(position) > 0))

    def text(self, name: str) -> pd.Series:
        """Read a column as stripped text, which is empty where the cell or column is absent."""
        column = self.column(name)
        return as_text(pd.Series("", index=self.frame.index) if column is None else column)

    def texts(self, label: str) -> Texts | None:
        """Read the column with exactly this label, unless it is absent or holds no text."""
        column = self.frame[label] if self.labels.count(label) == 1 else None
        if column is None or column.dtype.kind not in "OU":
            return None
        codes, distinct = column.astype(str).factorize()
        # A missing cell has the code -1.
        return np.array([*distinct, ""], dtype=object)[codes]

    def reading_fix(self) -> str:
        """Say how to read the file again, if the table shows that it was read wrongly."""
        if len(self.labels) < 3 and any(re.search(r"[;\t|]|sep=", text) for text in self.headings):
            return " The file seems to use another separator: read it with sep=."
        top = self.frame.head(5).reset_index(allow_duplicates=True).to_numpy(dtype=object)
        programs = tuple(self.programs)
        for row in top:
            known = {role for cell in row for role in roles_of(key(str(cell)), programs)}
            if len(known & {"estimate", "se", "t", "df", "p"}) > 1:
                return " Its headings seem to be further down: read it with header= or skiprows=."
        return ""


def is_former_index(label: Any) -> bool:
    """Recognise the heading that `reset_index` or a CSV file gives an index without a name."""
    return isinstance(label, str) and _FORMER_INDEX.fullmatch(label) is not None


def is_counter(frame: pd.DataFrame, position: int) -> bool:
    """Recognise row numbers that have become a column, unlike the keys in a level before them."""
    label, *following = frame.columns[position : position + 2].tolist()
    if not is_former_index(label) or (cells := frame.iloc[:, position]).dtype.kind not in "iu":
        return False
    if any(is_former_index(each) and each[:5] == label[:5] for each in following):
        return False
    if label.startswith(("index", "level")):
        return label != "level_0" or "index" in frame.columns
    # Programs also leave the numbers of models or levels without a heading.
    return bool(cells.eq(0).any()) or (position == 0 and cells.is_unique)


def as_text(column: pd.Series) -> pd.Series:
    """Give stripped text, with "" for missing cells."""
    return column.astype(str).where(column.notna().to_numpy(), "").str.strip()


def described(column: pd.Series) -> str:
    """Name a column in a message."""
    return f"Column {column.name!r}"


def _has_words(column: pd.Series) -> bool:
    if column.dtype.kind not in "OU":
        return False
    sample = as_text(column.iloc[:_SAMPLE])
    sample = sample[sample != ""]
    return bool(_parsed(sample).isna().sum() * 2 > len(sample)) or not len(column)


def _parsed(text: pd.Series) -> pd.Series:
    return pd.to_numeric(text.str.replace("−", "-").str.strip().str.rstrip(_MARKS), errors="coerce")


def _heading(label: Any) -> str:
    """Take the lowest filled cell of a stacked header."""
    cells = map(str, label if isinstance(label, tuple) else [label])
    filled = [text for text in cells if text.strip() and not text.lower().startswith("unnamed:")]
    return filled[-1] if filled else ""


def _without_copy_numbers(headings: list[str]) -> list[str]:
    """Undo pandas' renaming of a repeated heading, as in SE and SE.1."""
    present, stems = set(headings), [re.sub(r"\.\d+\s*$", "", text) for text in headings]
    present |= {text.strip() for text in headings}
    return [
        stem if stem.strip() in present else text
        for stem, text in zip(stems, headings, strict=True)
    ]
