"""Tell apart the rows of tables that were stacked, by the labels that their user gave them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Mask
from bayesnull._util.terms import flat_terms
from bayesnull.adapters.tables.sheet import Sheet, as_text, is_counter, is_former_index
from bayesnull.adapters.tables.terms import NUMERIC, as_index, crossed, is_figures, joined
from bayesnull.effects import Effects

_MOST_ROWS = 10_000
# Our own texts, remarks on a result, and counts.
_NO_LABEL = re.compile(
    r"(?i)(prior|evidence|note|bayesnull_|comment|signif|interpret|decision|conclusion|verdict).*"
    r"|error_term|reject|n\d?|n_.*|count|size|successes|trials|.*do?f.*"
)


class _Label(NamedTuple):
    """A column or a level of the index. Names are written in the order of `place`."""

    name: Any
    cells: pd.Series
    place: tuple[int, int]
    is_number: bool = False
    is_late: bool = False


def told_apart(effects: Effects, as_keys: bool) -> Effects:
    """Label the rows whose names repeat, or are only row numbers.

    With `as_keys`, as for our own tables, the labels become groups and the terms stay as they are.
    """
    if effects.source is None or not 1 < len(effects) <= _MOST_ROWS:
        return effects
    term, keys = effects.term, effects.keys
    is_numbered = term.dtype.kind in "iu" and term.name is None
    if not is_numbered and _hashable(term).is_unique:
        return effects
    kinds = "".join(dtype.kind for dtype in effects.source.dtypes.tolist())
    if term is effects.source.index and term.is_unique and re.fullmatch("f[fi]*", kinds):
        # A bare table of numbers, which is the commonest, has no labels to look for.
        return effects
    sheet = Sheet(effects.source)
    if is_numbered and sheet.is_result and not as_keys:
        # Format 1 knew such rows by their numbers, and so do the priors that were written for it.
        return effects
    rows = np.zeros(len(effects), dtype=bool)
    for each in (effects.estimate, effects.t, effects.f):
        rows |= each is not None and ~np.isnan(each)
    if is_numbered:
        # A whole number after the results may be anything, such as the size of a prior.
        labels = (each for each in _labels(sheet) if not (each.is_number and each.is_late))
        used, is_enough = _needed(rows, [], labels)
        if len(used) == 1 and is_enough and not used[0].is_number:
            return replace(effects, term=as_index(used[0].cells))
        if used and is_enough:
            return replace(effects, term=joined([_text(each) for each in used]))
        if term.is_unique:
            return effects
    known = [flat_terms(term), *([] if keys is None else (cells for _, cells in keys.items()))]
    used, _ = _needed(rows, known, _labels(sheet))
    if not used:
        return effects
    if not as_keys:
        names = as_index(as_text(pd.Series(flat_terms(term).array)))
        return replace(effects, term=joined([*map(_text, used), names]).where(names != ""))
    added = pd.DataFrame({each.name: each.cells.array for each in used}, index=effects.index)
    return replace(effects, keys=added if keys is None else pd.concat([keys, added], axis=1))


def stacked_parts(frame: pd.DataFrame, names: pd.Index, tested: Mask, kept: Mask) -> Codes:
    """Code the table that each row came from, if every `kept` row has a label that says."""
    used, is_enough = _needed(tested, [names], _labels(Sheet(frame)))
    parts = _codes([each.cells for each in used], len(frame))
    # A label that leaves a row by itself, as an id does, is not that of a table.
    is_whole = is_enough and 1 not in np.bincount(parts[kept])
    is_filled = all((as_text(each.cells)[kept] != "").all() for each in used)
    return parts if is_whole and is_filled else np.zeros_like(parts)


def _labels(sheet: Sheet) -> Iterator[_Label]:
    """Give what may label the rows, the likeliest first."""
    index, dtypes = sheet.frame.index, sheet.frame.dtypes.tolist()
    for at, name in enumerate(index.names):
        level = index.get_level_values(at)
        is_number = level.dtype.kind in "fiub"
        if name is not None or not is_number or at < index.nlevels - 1:
            spare = (
                f"level_{at}" if at or "analysis" in (*sheet.labels, *index.names) else "analysis"
            )
            yield _Label(name or spare, pd.Series(level.array, name=name), (0, at), is_number)
    start = next((at for at, dtype in enumerate(dtypes) if dtype.kind == "f"), 0)
    found = list[_Label]()
    # `assign` puts a label last.
    for at in (*range(start), *reversed(range(start, len(dtypes)))):
        label, kind, is_late = sheet.labels[at], dtypes[at].kind, at > start
        if kind not in "OUMiu" or NUMERIC.union({"aside"}) & set(sheet.roles(at)):
            continue
        if _NO_LABEL.fullmatch(sheet.headings[at].strip()) or is_counter(sheet.frame, at):
            continue
        cells, is_words = sheet.at(at), kind == "M" or sheet.is_text(at)
        if not is_figures(sheet, at) and re.search(
            r"\w", " ".join(map(str, cells.dropna().iloc[:50].tolist()))
        ):
            found.append(_Label(label, cells, (1 if is_late else 2, at), not is_words, is_late))
    yield from sorted(found, key=lambda each: each.is_number and each.is_late)


def _needed(rows: Mask, known: list[Any], labels: Iterable[_Label]) -> tuple[list[_Label], bool]:
    """Choose the labels that tell more of these rows apart, and say if all then differ."""
    codes, used = _codes(known, len(rows))[rows], list[_Label]()
    count = len(pd.unique(codes))
    for label in labels if count < len(codes) else ():
        finer = crossed(codes, _codes([label.cells], len(rows))[rows])
        if finer.max() >= count:
            codes, count, used = finer, int(finer.max()) + 1, [*used, label]
    return sorted(used, key=lambda each: each.place), count == len(codes)


def _codes(columns: list[Any], count: int) -> Codes:
    codes = (pd.factorize(_hashable(each))[0] for each in columns)
    return reduce(crossed, codes, np.zeros(count, dtype=np.intp))


def _hashable(cells: Any) -> Any:
    """Write cells that may be lists as text."""
    is_mixed = cells.dtype == object and not isinstance(cells, pd.MultiIndex)
    return cells.astype(str) if is_mixed else cells


def _text(label: _Label) -> pd.Index:
    text, heading = as_index(as_text(label.cells)), label.cells.name
    is_bare = not label.is_number or heading is None or is_former_index(heading)
    return text if is_bare else f"{heading} " + text
