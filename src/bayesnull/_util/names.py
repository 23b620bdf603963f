"""Match the names that users type to columns, levels and terms, and list them in messages."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any

import numpy as np

from bayesnull.errors import BayesNullError

# Labels are tidied as one text with a NUL around each, which spares a Python call per label.
_WHOLE_NUMBER = re.compile(r"(\0-?\d+)\.0+(?=\0)")
_LEADING_ZEROS = re.compile(r"\x000+(?=\d)")
_TRAILING_ZEROS = re.compile(r"(\0-?\d*\.\d*[1-9])0+(?=\0)")
_SUGGESTED = 1000


class Names:
    """Labels, looked up as people type them.

    Stray spaces never count. Letter case and padding zeros count only where they tell two labels
    apart, so "x" and "X" can be two predictors, but "x" and "x " cannot.
    """

    def __init__(self, labels: Iterable[Any]) -> None:
        self.labels = list(labels)
        self._spelled = spell(self.labels)
        self._alike: dict[str, list[int]] = {}
        for at, key in enumerate(fold(self._spelled)):
            self._alike.setdefault(key, []).append(at)

    def find(self, name: object) -> list[int]:
        """Give the positions of the labels that are spelled like `name`, or raise if unclear."""
        typed = spell([name])
        alike = self._alike.get(fold(typed)[0], [])
        found = [at for at in alike if self._spelled[at] == typed[0]] or alike
        if len({self._spelled[at] for at in found}) > 1:
            raise BayesNullError(
                f"{name!r} is ambiguous: it matches {listing(self.labels[at] for at in found)}. "
                "Spell it exactly."
            )
        return found

    def closest(self, name: object) -> list[int]:
        """Do the same, but keep only the labels equal to `name` if there are any."""
        found = self.find(name)
        return [at for at in found if self.labels[at] == name] or found


def spelling(label: object) -> str:
    """Write a label without stray spaces, 1.0 as 1, and a date without its midnight."""
    return spell([label])[0]


def folded(label: object) -> str:
    """Write a label without its letter case or padding zeros either."""
    return fold(spell([label]))[0]


def spell(labels: list[Any]) -> list[str]:
    """Give the `spelling` of many labels."""
    text = "\0".join(["", *map(str, labels), ""])
    if text.count("\0") != len(labels) + 1:
        raise BayesNullError("A label holds a NUL character. Check the encoding of the file.")
    text = " ".join(unicodedata.normalize("NFC", text).split())
    for untidy in (" \0", "\0 ", " 00:00:00\0"):
        text = text.replace(untidy, "\0")
    return _WHOLE_NUMBER.sub(r"\1", text).split("\0")[1:-1]


def fold(spelled: list[str]) -> list[str]:
    """Fold many spellings."""
    text = _LEADING_ZEROS.sub("\0", "\0".join(["", *spelled, ""]).casefold())
    return _TRAILING_ZEROS.sub(r"\1", text).split("\0")[1:-1]


def shortlist(labels: Any, names: list[Any]) -> Any:
    """Give the positions in a long Index that may match a name, and some to suggest.

    This is one quick pass in pandas, which spares `Names` its Python work on every label.
    """
    if len(labels) <= _SUGGESTED:
        return np.arange(len(labels))
    labels = labels.to_flat_index()
    squeezed = labels.astype(str).str.lower().str.replace("[\\s\xa0]", "", regex=True)
    wanted = "|".join(re.escape("".join(spelling(name).lower().split())) for name in names)
    kept = squeezed.str.contains(f"(?:^|:)(?:{wanted})(?::|$)", na=False) | labels.isin(names)
    kept[:_SUGGESTED] = True
    return np.flatnonzero(kept)


def listing(items: Iterable[object], most: int = 12) -> str:
    """Quote the first few items, and count the rest."""
    every = [item.item() if isinstance(item, np.generic) else item for item in items]
    shown = ", ".join(repr(item) for item in every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most} more"


def suggestion(name: object, known: Iterable[object]) -> str:
    """Write a sentence with the known names closest to `name`, or else the first few."""
    by_text = {str(item).casefold(): item for item in islice(known, 10_000)}
    close = get_close_matches(str(name).casefold(), by_text)
    if close:
        return f"Did you mean {listing(by_text[text] for text in close)}?"
    return f"Choose from {listing(by_text.values())}." if by_text else "There are none."
