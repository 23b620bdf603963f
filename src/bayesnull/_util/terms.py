"""Name terms, and tell intercepts from effects."""

import re
from functools import reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# The prefixes are an outer label, such as "b vs a: ", and a zero-inflated model's second part.
_INTERCEPT = r"(?i)\s*(?:.+: |inflate_)?\(?(?:intercept|const|constant|_cons)\)?\s*ᵃ?\s*"
_FRAGMENTS = ("cons", "intercept")
_HANDFUL, _FEW = 100, 1000


def flat_terms(term: pd.Index) -> pd.Index:
    """Write each label of a MultiIndex as one name.

    Examples
    --------
    >>> flat_terms(pd.MultiIndex.from_tuples([("model 1", "dose")])).tolist()
    ['model 1: dose']
    """
    if not isinstance(term, pd.MultiIndex):
        return term
    levels = [
        pd.Index([*map(str, names), "nan"]).take(codes)
        for names, codes in zip(term.levels, term.codes, strict=True)
    ]
    return reduce(lambda names, level: names + ": " + level, levels)


def is_intercept(term: pd.Index) -> NDArray[np.bool_]:
    """Mark the terms that name an intercept, in any source's spelling.

    Examples
    --------
    >>> is_intercept(pd.Index(["(Intercept)", "const", "dose", "b vs a: Intercept"])).tolist()
    [True, True, False, True]
    """
    if isinstance(term, pd.MultiIndex):
        marks = list(map(is_intercept, term.levels))
        for at, level in enumerate(term.levels[:-1]):
            if level.name != "term":
                # In an outer level, "constant" is more likely to be a condition.
                marks[at] = marks[at] & (level.astype(str).str.lower() != "constant")
        return np.asarray(np.any(list(map(_spread, marks, term.codes, strict=True)), axis=0))
    if isinstance(term, pd.CategoricalIndex):
        return _spread(is_intercept(term.categories), term.codes)
    if term.dtype.kind not in "OU" or (len(term) > _FEW and not _mentions_intercept(term)):
        return np.zeros(len(term), dtype=bool)
    if len(term) > _FEW and term[:_FEW].has_duplicates:
        codes, distinct = term.factorize()
        return _spread(_spell_intercept(pd.Index(distinct)), codes)
    return _spell_intercept(term)


def _spread(marks: NDArray[np.bool_], codes: NDArray[np.integer]) -> NDArray[np.bool_]:
    # A missing name has the code -1.
    return np.asarray(np.append(marks, False)[codes])


def _spell_intercept(term: pd.Index) -> NDArray[np.bool_]:
    if len(term) <= _HANDFUL:
        return np.array([re.fullmatch(_INTERCEPT, str(name)) for name in term.tolist()], dtype=bool)
    return np.asarray(term.astype(str).str.fullmatch(_INTERCEPT, na=False), dtype=bool)


def _mentions_intercept(term: pd.Index) -> bool:
    """Screen many names at a tenth of the pattern's cost. True may be a false alarm."""
    try:
        if term.dtype == object:
            text = " ".join(term.tolist()).lower()
            return any(fragment in text for fragment in _FRAGMENTS)
        lower = pd.Series(term.array, copy=False).str.lower()
        return any(lower.str.contains(fragment, regex=False).any() for fragment in _FRAGMENTS)
    except TypeError, AttributeError:
        return True
