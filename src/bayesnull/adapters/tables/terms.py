"""Give each row of a table a name of its own, from the columns that identify it."""

import re
from functools import reduce
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Mask
from bayesnull._util.terms import flat_terms
from bayesnull.adapters.tables.sheet import Sheet, as_text, is_counter, key

_RESULTS = ("estimate", "se", "t", "z", "statistic", "ratio")
NUMERIC = {*_RESULTS, "df", "p", "lower", "upper", "null", "n_eff", "wald", "f", "variance"}
_MINUS = ("-", "−", "–", "—")
_TEST = r"(?i)(student|welch|wilcoxon|mann.whitney)\b.*|equal variances.*|pooled|satterthwaite"
# Half-open intervals are the bins of `pd.cut`, which do name rows.
_FIGURES = r"(?i)(?!\(.*\]$|\[.*\)$)(?:[\W\d]|e(?=[-+])|inf|nan|to|np\.float64)+"
_SAMPLE = 50


class Labels(NamedTuple):
    """The positions of the columns that say which row is which."""

    main: int | None
    """The name proper. Without one, or a pair, that is the index."""
    first: list[int]
    second: list[int]
    """The members of the difference first − second."""
    levels: list[int]
    """What always follows the main name, such as a factor's level. Or else all its words."""
    others: list[int]
    """What is added only as needed to tell rows apart, the likeliest first."""
    link: str = " - "
    """What joins the members: " vs " if programs differ on which is subtracted."""


def find_labels(sheet: Sheet) -> Labels:
    """Sort a table's label columns by the part that they play."""
    named = sheet.positions("term")
    # Most tables have one column of names, and then only numbers with known headings.
    unknown = [at for at in sheet.keys if not NUMERIC & set(sheet.roles(at))]
    if sheet.only is not None or (unknown == named and len(named) < 2):
        return Labels(named[0] if named else None, [], [], [], [])
    first, second = _members(sheet)
    results = [at for role in _RESULTS for at in sheet.positions(role) if at not in second]
    start = min(results) if results else _first_fraction(sheet)
    usable = [
        at
        for at in sheet.keys
        if at in named + first + second or not NUMERIC.union({"aside"}) & set(sheet.roles(at))
        if at < start or {"term", "block"} & set(sheet.roles(at)) or not sheet.is_result
    ]
    texts = [at for at in usable if sheet.is_text(at) and _sample(sheet, at)]
    texts = [at for at in texts if at < start or not is_figures(sheet, at)]
    texts = [at for at in texts if not re.fullmatch(r"ci\d+", sheet.keys[at])]
    dashes = [at for at in texts if all(cell in _MINUS for cell in _sample(sheet, at))]
    tests = [at for at in texts if _is_test(sheet, at)]
    whole = [at for at in usable if at < start and at not in texts and _is_whole(sheet, at)]
    if not sheet.has("post_hoc") or sheet.has("first", "second"):
        whole = [at for at in whole if not is_counter(sheet.frame, at)]
    before = sorted(at for at in texts + whole if at < start)
    if not first:
        first, second = _pair(sheet, before, dashes, tests)
    link = " - "
    if not first:
        (first, second), link = _numbered_pair(sheet, before), " vs "
    rest = [at for at in texts + whole if at not in first + second + dashes]
    words = [at for at in rest if at in texts and at < start and at not in tests]
    # An id such as the number of a trial names a row only if nothing else does.
    main = next((at for at in named if at in texts or not words or sheet.keys[at] == "term"), None)
    if first or (main is not None and NUMERIC & set(sheet.roles(main)) and main not in texts):
        main = None
    if main is None and not first and sheet.frame.index.dtype.kind in "iu":
        grid = [at for at in whole if sheet.has("grid") and sheet.headings[at]]
        main = next(reversed(words or grid or tests), None)
    phrase = [at for role in ("left", "relation", "right") for at in sheet.positions(role)]
    if phrase and "term" not in sheet.headings:
        return Labels(None, [], [], phrase, [at for at in rest if at not in phrase])
    levels = [at for at in rest if main is not None and _is_level(sheet, at, main)]
    if levels and sheet.is_result and not np.isnan(sheet.clues("log_bf10")).any():
        # Format 1 named such rows by their level, and so tested the intercept too.
        return Labels(levels[-1], [], [], [], [])
    others = [at for at in rest if at != main and at not in levels]
    others.sort(key=lambda at: (not {"term", "block"} & set(sheet.roles(at)), at not in texts))
    return Labels(main, first, second, levels, others, link)


def find_terms(sheet: Sheet) -> pd.Index:
    """Name the rows. A column or index that does so by itself is returned as it is."""
    labels = find_labels(sheet)
    terms = _own_names(sheet, labels)
    index = sheet.frame.index
    has_index = (labels.main is not None or labels.first) and index.dtype.kind not in "iu"
    if sheet.only is not None or not (labels.others or has_index) or terms.is_unique:
        return terms
    names, results = _text(flat_terms(terms)), has_results(sheet)
    extras = {at: label_text(sheet, at) for at in labels.others}
    if has_index:
        levels = [index.get_level_values(at) for at in range(index.nlevels)]
        extras |= {at - len(levels): _text(v) for at, v in enumerate(levels) if v.dtype.kind != "i"}
    codes, used = pd.factorize(names[results])[0], list[int]()
    for at, extra in extras.items():
        finer = crossed(codes, pd.factorize(extra[results])[0])
        if finer.max(initial=0) > codes.max(initial=0):
            codes, used = finer, [*used, at]
    if not used:
        return terms
    # marginaleffects' contrast, or the kind of test, says more about the name before it.
    after = [at for at in used if at >= 0 and _follows(sheet, at, labels)]
    # A label that was added after the results covers a whole table, as the index does.
    end = max((at for role in _RESULTS for at in sheet.positions(role)), default=0)
    used.sort(key=lambda at: (0 <= at < end, at))
    parts = [extras[at] for at in used if at not in after]
    full = joined([*parts, names, *(extras[at] for at in after)])
    return full.where(results | (names != ""))


def term_text(sheet: Sheet) -> pd.Index:
    """Give every row's own name as text, without what tells it from its namesakes."""
    return _text(flat_terms(_own_names(sheet, find_labels(sheet))))


def members(sheet: Sheet, labels: Labels) -> tuple[pd.Index, pd.Index]:
    """Write the two sides of each difference."""
    first, second = (
        joined([label_text(sheet, at, bare=True) for at in side], " ")
        for side in (labels.first, labels.second)
    )
    return first, second


def label_text(sheet: Sheet, position: int, bare: bool = False) -> pd.Index:
    """Write a label column. A blank cell repeats the one above, as in printed tables."""
    text = _text(sheet.at(position)).where(~sheet.remarks, "")
    if not sheet.is_text(position):
        text = text.str.removesuffix(".0")
        if not bare and (heading := sheet.headings[position].strip()):
            text = text.where(text == "", f"{heading} " + text)
    # SAS leaves a factor blank in the comparisons that it has no part in.
    if (text == "").any() and position not in chain(*_underscored(sheet)):
        text = _from_above(text, has_results(sheet))
    return text.where(~text.isin(_MINUS), "")


def has_results(sheet: Sheet) -> Mask:
    """Mark the rows that hold a number, unlike blank lines and footnotes."""
    found = [at for role in _RESULTS for at in sheet.positions(role) if not sheet.is_text(at)]
    filled = [~np.isnan(sheet.clues(at)) for at in found]
    return np.any(filled, axis=0) if filled else sheet.frame.notna().any(axis=1).to_numpy()


def crossed(left: Codes, right: Codes) -> Codes:
    """Code the combinations of two sets of codes."""
    return pd.factorize(left * (right.max(initial=0) + 2) + right)[0]


def joined(parts: list[pd.Index], separator: str = ": ") -> pd.Index:
    """Join texts row by row, skipping the empty ones."""

    def join(left: pd.Index, right: pd.Index) -> pd.Index:
        return (left + separator + right).where((left != "") & (right != ""), left + right)

    return reduce(join, parts).rename(None)


def as_index(names: pd.Series | pd.Index) -> pd.Index:
    """Hold names as an index."""
    index: pd.Index = pd.Index(names)
    return index


def _own_names(sheet: Sheet, labels: Labels) -> pd.Index:
    if labels.first:
        first, second = members(sheet, labels)
        return (
            (first + labels.link + second).where(has_results(sheet) & (second != "")).rename(None)
        )
    if labels.main is None and labels.levels:
        return joined([_text(sheet.at(at)) for at in labels.levels], " ")
    if labels.main is None:
        return sheet.frame.index
    column = sheet.at(labels.main)
    if labels.levels:
        levels = [_text(sheet.at(at)).str.removesuffix(".0") for at in labels.levels]
        names = joined([_text(column), joined(levels, " ")])
        return names.where(names != "")
    if any(at > labels.main and _is_test(sheet, at) for at in labels.others):
        # The rows of a variable's second test leave its name blank.
        names = label_text(sheet, labels.main)
        return names.where(names != "").rename(None)
    if column.name != "term" and column.dtype.kind in "OU":
        column = as_text(column).where(column.notna())
    return as_index(column)


def _members(sheet: Sheet) -> tuple[list[int], list[int]]:
    """Find the pair that a program heads as such."""
    if (found := _underscored(sheet))[0]:
        return found
    first, second = sheet.positions("first")[:1], sheet.positions("second")[:1]
    # A column of numbers headed B is more often the estimate than pingouin's second member.
    is_member = second != sheet.positions("estimate") or sheet.has("dof")
    if first and second and (is_member or sheet.is_text(second[0])):
        return first, second
    return [], []


def _underscored(sheet: Sheet) -> tuple[list[int], list[int]]:
    """Find SAS's pairs, whose second member repeats the first's headings after an underscore."""
    headings = [text.strip().casefold() for text in sheet.headings]
    twins = [(headings.index(h[1:]), at) for at, h in enumerate(headings) if _is_twin(h, headings)]
    return [left for left, _ in twins], [right for _, right in twins]


def _is_twin(heading: str, headings: list[str]) -> bool:
    return len(heading) > 1 and heading[0] == "_" and heading[1:] in headings


def _pair(
    sheet: Sheet, before: list[int], dashes: list[int], tests: list[int]
) -> tuple[list[int], list[int]]:
    """Find a pair by its place: around a dash, or in two columns that have one heading or none."""
    if dash := next((at for at in dashes if at in before[1:-1]), None):
        left, right = [at for at in before if at < dash], [at for at in before if at > dash]
        keys = [sheet.keys[at] for at in left]
        count = max(1, sum(sheet.keys[at] in keys and at not in tests for at in right))
        return left[-count:], right[:count]
    for left_at, right_at in reversed(list(pairwise(at for at in before if at not in tests))):
        if sheet.keys[left_at] == sheet.keys[right_at] and (
            sheet.has("post_hoc")
            or right_at + 1 in tests
            or set(_sample(sheet, left_at)) & set(_sample(sheet, right_at))
        ):
            return [left_at], [right_at]
    return [], []


def _numbered_pair(sheet: Sheet, before: list[int]) -> tuple[list[int], list[int]]:
    """Find neighbours headed like Group 1 and Group 2, or the likes of Drug and Control."""
    is_difference = any("diff" in sheet.keys[at] for at in sheet.positions("estimate"))
    is_unnamed = is_difference and not sheet.has("term")
    for left, right in pairwise(before):
        stem, is_words = sheet.keys[left][:-1], sheet.is_text(left) or "group" in sheet.keys[left]
        if is_words and (sheet.keys[left], sheet.keys[right]) == (f"{stem}1", f"{stem}2"):
            return [left], [right]
        is_lettered = (sheet.keys[left], sheet.keys[right]) in [
            (stem + first, stem + second) for first, second in ("ab", "ij")
        ]
        is_pair = is_lettered or "comparator" in sheet.roles(right)
        if is_unnamed and is_pair and sheet.is_text(left) and sheet.is_text(right):
            return [left], [right]
    return [], []


def _is_level(sheet: Sheet, position: int, main: int) -> bool:
    """Tell whether a column holds the levels of factors that the main one names, as in SAS."""
    if position <= main or not sheet.keys[position]:
        return False
    factors = {key(part) for name in _sample(sheet, main) for part in name.split("*")}
    return "level" in sheet.roles(position) or sheet.keys[position] in factors


def _follows(sheet: Sheet, position: int, labels: Labels) -> bool:
    is_contrast = sheet.keys[position] == "contrast" and not labels.first
    return is_contrast or _is_test(sheet, position)


def is_figures(sheet: Sheet, position: int) -> bool:
    """Tell whether a column holds results in print, such as "[0.1, 2.3]" or "4.2 (0.5)"."""
    cells = _sample(sheet, position)
    return all(re.fullmatch(_FIGURES, cell) for cell in cells) and "." in "".join(cells)


def _is_test(sheet: Sheet, position: int) -> bool:
    return all(re.fullmatch(_TEST, cell) for cell in _sample(sheet, position))


def _first_fraction(sheet: Sheet) -> int:
    """Find where the results start when their headings are unknown."""
    found = (at for at in sheet.keys if not sheet.is_text(at) and not _is_whole(sheet, at))
    return next(found, 0)


def _is_whole(sheet: Sheet, position: int) -> bool:
    numbers = pd.to_numeric(pd.Series(_sample(sheet, position)), errors="coerce")
    return len(numbers) > 0 and bool((numbers % 1 == 0).all())


def _sample(sheet: Sheet, position: int) -> list[str]:
    """Give a column's first few filled cells, without the footnotes."""
    cells = sheet.at(position).array[:_SAMPLE]
    kept = ~np.asarray(cells.isna())
    kept &= ~sheet.remarks if len(sheet.frame) <= _SAMPLE else True
    return [text for cell in cells[kept].tolist() if (text := str(cell).strip())]


def _text(names: pd.Series | pd.Index) -> pd.Index:
    return as_index(as_text(pd.Series(names.array)))


def _from_above(text: pd.Index, results: Mask) -> pd.Index:
    filled = _text(pd.Series(text.where(text != "")).ffill())
    return filled.where(results, text)
