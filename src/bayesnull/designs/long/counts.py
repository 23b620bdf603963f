"""Cross two columns of long data, in every `by=` group at once."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats
from bayesnull._util.checks import as_numbers, refuse
from bayesnull.designs.columns import ColumnNames, as_list, find_columns
from bayesnull.designs.groups import Groups, one_each, renumber, split_by
from bayesnull.designs.labels import read_labels

type Totals = tuple[Codes, Floats]
"""The group that each count belongs to, in ascending order, and the counts."""


class Crossed(NamedTuple):
    """Each group's cells and margins. A group's table has the levels that occur in it."""

    term: str
    groups: Groups
    cells: Totals
    rows: Totals
    columns: Totals


def cross(
    data: pd.DataFrame,
    rows: Hashable,
    columns: Hashable,
    frequency: Hashable | None,
    by: ColumnNames,
) -> Crossed:
    """Count the rows of data that have both labels."""
    found = find_columns(
        data, rows=[rows], columns=[columns], frequency=as_list(frequency), by=as_list(by)
    )
    groups = split_by(found["by"], len(data))
    down, across = read_labels(found["rows"][0]), read_labels(found["columns"][0])
    kept = (groups.codes >= 0) & (down.codes >= 0) & (across.codes >= 0)
    weights = np.ones(len(data))
    for column in found["frequency"]:
        name = f"Column {column.name!r}"
        weights = as_numbers(column, name)
        whole = np.isfinite(weights) & (weights >= 0) & (weights == np.floor(weights))
        fix = "Give counts, not proportions or weights, with 0 for none."
        refuse(kept & ~whole, weights, f"{name} must hold whole numbers from 0 up", fix, data.index)
    kept &= weights > 0
    group, weights = groups.codes[kept], weights[kept]

    def totals(outer: Codes, inner: Codes) -> tuple[Codes, Totals]:
        codes, seen = renumber(outer * (inner.max(initial=0) + 1) + inner)
        return codes, (one_each(codes, group, len(seen)), np.bincount(codes, weights, len(seen)))

    row_codes, row_totals = totals(group, down.codes[kept])
    cells, column_totals = (totals(outer, across.codes[kept])[1] for outer in (row_codes, group))
    return Crossed(f"{down.name} x {across.name}", groups, cells, row_totals, column_totals)
