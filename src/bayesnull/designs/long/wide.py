"""Turn wide data, with a column for each condition, into long data."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.names import Names, listing
from bayesnull.designs.columns import (
    ColumnNames,
    as_list,
    find_columns,
    measured_rows,
    read_outcome,
)
from bayesnull.designs.weights import match_factor
from bayesnull.errors import BayesNullError

type Outcome = Hashable | Sequence[Hashable] | Mapping[Any, Any]
"""One column of long data; or the columns of wide data, perhaps with their levels."""

CONDITION = "condition"
_SCORE, _ROW = "(score)", "(row)"


class Long(NamedTuple):
    """Long data, and the arguments that describe them."""

    data: pd.DataFrame
    dv: Hashable
    within: ColumnNames
    subject: Hashable | None


def is_wide(data: object, dv: Outcome) -> bool:
    """Tell several columns from one. Under a stacked header, a tuple may be either."""
    if isinstance(dv, tuple):
        return not all(map(pd.api.types.is_hashable, dv)) or dv not in getattr(data, "columns", ())
    return isinstance(dv, list | Mapping | pd.Index)


def as_long(
    data: pd.DataFrame,
    dv: Any,
    between: ColumnNames,
    within: ColumnNames,
    subject: Hashable | None,
    by: ColumnNames,
) -> Long:
    """Stack wide data. The names in `within` that are no column stand for the columns' factors."""
    if not is_wide(data, dv):
        return Long(data, dv, within, subject)
    measures = find_columns(data, dv=list(dv))["dv"]
    if len(measures) < 2:
        raise BayesNullError(
            "For wide data, dv= lists two or more columns, one for each condition. For long "
            "data, give one column's name, without a list."
        )
    headings = Names([*data.columns, *filter(None, data.index.names)])
    given = [name for name in as_list(within) if headings.closest(name)]
    made = [name for name in as_list(within) if name not in given] or [CONDITION]
    declared = [*as_list(between), *given, *made]
    columns = find_columns(
        data,
        dv=list(dv),
        between=as_list(between),
        within=given,
        subject=as_list(subject),
        by=[name for name in as_list(by) if match_factor(name, declared) is None],
    )
    del columns["dv"]
    scores = np.column_stack([read_outcome(column) for column in measures])
    for column, values in zip(measures, scores.T, strict=True):
        measured_rows(values, column.name)
    rows = np.flatnonzero(~np.isnan(scores).all(axis=1))
    each = rows.repeat(len(measures))
    long: dict[Hashable, Any] = {
        column.name: column.array.take(each) for role in columns.values() for column in role
    }
    if taken := [name for name in made if name in long]:
        raise BayesNullError(
            f"The factor that the columns stand for would be {listing(taken)}, which is in use. "
            "Give it another name with within=."
        )
    for name, levels in zip(made, _levels(dv, measures, made), strict=True):
        codes, distinct = pd.factorize(pd.Index(levels, tupleize_cols=False))
        long[name] = pd.Categorical.from_codes(np.tile(codes, len(rows)), distinct, ordered=True)
    long |= {_SCORE: scores[rows].ravel(), _ROW: each}
    # With a within-subject column, a subject has several rows, which only IDs can join.
    subject = _ROW if subject is None and not given else subject
    frame = pd.DataFrame(long, index=data.index.take(each))
    return Long(frame, _SCORE, as_list(within) if made != [CONDITION] else given + made, subject)


def _levels(dv: Outcome, measures: list[pd.Series], factors: list[Hashable]) -> list[list[Any]]:
    """Give each factor's level in each column."""
    if isinstance(dv, Mapping):
        cells = [as_list(levels) for levels in dv.values()]
    else:
        cells = [as_list(column.name) if len(factors) > 1 else [column.name] for column in measures]
    if any(len(cell) != len(factors) for cell in cells):
        raise BayesNullError(
            f"Each column in dv= needs one level of each of {listing(factors)}. Write "
            "dv={column: (level, level), ...}, and name those factors in that order in within=."
        )
    return [list(levels) for levels in zip(*cells, strict=True)]
