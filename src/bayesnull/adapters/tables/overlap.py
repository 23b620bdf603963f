"""Find the rows of a table that plainly rest on the same data."""

import re
from functools import reduce

import numpy as np
import pandas as pd
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from bayesnull._util.arrays import Codes, Floats
from bayesnull._util.terms import is_intercept
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.adapters.tables.terms import (
    Labels,
    crossed,
    find_labels,
    label_text,
    members,
    term_text,
)
from bayesnull.effects import Effects, Texts, fingerprint

MOST_ROWS = 100_000
"""Longer tables are not searched, so that Dask can read them in parts."""
# The texts that pingouin writes beside a correlation, and a saved index.
_NO_SAMPLE = r"x|y|method|covar|ci\d+|bf10|"


def find_overlap(sheet: Sheet, effects: Effects, same_people: list[int]) -> Texts | None:
    """Label the rows of one model, of comparisons with a member in common, or of one design."""
    if not 1 < len(effects) <= MOST_ROWS:
        return None
    numbers = effects.per_row("estimate") if effects.t is None else effects.t
    if sheet.only is not None:
        keys = [] if effects.keys is None else [column for _, column in effects.keys.items()]
        names, blocks = effects.term, _blocks(keys, len(effects))
        if "error_term" in sheet.labels:
            return _labelled(crossed(blocks, _repeats(names, blocks)), numbers)
        return _labelled(_models(names, blocks), numbers)
    labels = find_labels(sheet)
    pair = _pair(sheet, labels)
    if pair is None and not is_intercept(effects.term).any():
        return None
    names = term_text(sheet)
    columns = {at: label_text(sheet, at) for at in labels.others}
    if pair is None:
        # Only what tells namesakes apart is a model's label: others may describe its terms.
        blocks = np.zeros(len(names), dtype=np.intp)
        intercept = is_intercept(names)
        for column in columns.values():
            finer = crossed(blocks, pd.factorize(column)[0])
            if len(set(finer[intercept])) > len(set(blocks[intercept])):
                blocks = finer
        return _labelled(_models(names, blocks), numbers)
    rounds = _repeats(names, _blocks(list(columns.values()), len(names)))
    blocks = _blocks([v for at, v in columns.items() if at not in same_people], len(names))
    blocks = crossed(blocks, rounds)
    if same_people and sheet.text("Paired").str.casefold().eq("true").any():
        return _labelled(blocks, numbers)
    return _labelled(_linked(blocks, *pair), numbers)


def of_one_sample(
    sheet: Sheet, names: pd.Index, numbers: Floats, also: list[pd.Series]
) -> Texts | None:
    """Label different `names` as one sample, unless a label, the index or `also` parts them."""
    labels, index = find_labels(sheet), sheet.frame.index
    columns = [
        label_text(sheet, at)
        for at in (labels.main, *labels.first, *labels.second, *labels.others)
        if at is not None and not re.fullmatch(_NO_SAMPLE, sheet.keys[at])
    ]
    columns += [*map(pd.Index, also), *map(index.get_level_values, range(index.nlevels - 1))]
    blocks = _blocks(columns, len(names))
    return _labelled(crossed(blocks, _repeats(names, blocks)), numbers)


def _pair(sheet: Sheet, labels: Labels) -> tuple[pd.Index, pd.Index] | None:
    if labels.first:
        return members(sheet, labels)
    if labels.main is None or sheet.keys[labels.main] not in ("contrast", "comparison"):
        return None
    sides = pd.Series(term_text(sheet)).str.extract(r"(.+?) [-/] (.+)")
    if sides[0].isna().all():
        return None
    alone = pd.Series(np.arange(len(sides))).astype(str)
    return pd.Index(sides[0].fillna(alone)), pd.Index(sides[1].fillna(alone))


def _blocks(columns: list[pd.Series] | list[pd.Index], count: int) -> Codes:
    codes = (pd.factorize(column)[0] for column in columns)
    return reduce(crossed, codes, np.zeros(count, dtype=np.intp))


def _repeats(names: pd.Index, blocks: Codes) -> Codes:
    """Count each name's earlier rows in its block. A repeat starts another analysis."""
    codes = crossed(blocks, pd.factorize(names)[0])
    return pd.Series(codes).groupby(codes).cumcount().to_numpy().astype(np.intp)


def _models(names: pd.Index, blocks: Codes) -> Codes:
    """Code each model that has an intercept, and give other rows -1."""
    intercept = is_intercept(names)
    codes = crossed(blocks, _repeats(names, blocks))
    if len(np.unique(blocks[intercept])) < np.count_nonzero(intercept):
        # Stacked models without a label run from one intercept to the next.
        runs = crossed(blocks, np.cumsum(intercept) - (0 if intercept[0] else intercept))
        codes = codes if _repeats(names, runs).any() else runs
    elif _repeats(names, blocks)[np.asarray(names.notna() & (names != ""))].any():
        return np.full(len(names), -1)
    return np.where(np.isin(codes, codes[intercept]), codes, -1)


def _linked(blocks: Codes, first: pd.Index, second: pd.Index) -> Codes:
    """Join the comparisons of a block that share a member, directly or through others."""
    nodes = crossed(np.tile(blocks, 2), pd.factorize(first.append(second))[0]).reshape(2, -1)
    size = int(nodes.max()) + 1
    links = coo_array((np.ones(len(blocks), dtype=bool), (nodes[0], nodes[1])), shape=(size, size))
    parts: Codes = connected_components(links, directed=False)[1]
    return parts[nodes[0]]


def _labelled(codes: Codes, numbers: Floats) -> Texts | None:
    tested = ~np.isnan(numbers)
    codes = np.where(tested, codes, -1)
    shared = (codes >= 0) & (np.bincount(codes + 1)[codes + 1] > 1)
    if not shared.any():
        return None
    name = fingerprint(np.sort(numbers[tested]).astype(np.float32).astype(float))
    which, distinct = pd.factorize(np.where(shared, codes, np.nan))
    return np.array([*(f"{name}-{at}" for at in range(len(distinct))), ""], dtype=object)[which]
