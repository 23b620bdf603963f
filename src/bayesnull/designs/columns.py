"""Read the columns of long data that a call names."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Mask
from bayesnull._util.checks import as_numbers, refuse, refuse_other_frames
from bayesnull._util.columns import find_column
from bayesnull._util.names import listing
from bayesnull.designs.labels import Labels, read_labels
from bayesnull.errors import BayesNullError

type ColumnNames = Hashable | Sequence[Hashable] | None


def as_list(names: Any) -> list[Any]:
    """Read nothing, one name or several as a list."""
    if names is None:
        return []
    return list(names) if pd.api.types.is_list_like(names) else [names]


def find_columns(data: object, **arguments: Sequence[Hashable]) -> dict[str, list[pd.Series]]:
    """Get each argument's columns, refusing a column that is given two roles."""
    if not isinstance(data, pd.DataFrame):
        refuse_other_frames(data)
        raise BayesNullError(
            f"The data must be a pandas DataFrame in long form, not {type(data).__name__}. "
            "Put one observation in each row."
        )
    roles: dict[Hashable, str] = {}
    found: dict[str, list[pd.Series]] = {argument: [] for argument in arguments}
    for argument, names in arguments.items():
        for name in names:
            if not isinstance(name, Hashable):
                raise BayesNullError(
                    f"{argument}= takes the name of one column, not a {type(name).__name__}. "
                    "Add the values to the frame with .assign(), and give their name."
                )
            column = find_column(data, name, argument)
            if column.name in roles:
                raise BayesNullError(
                    f"{column.name!r} is given as {roles[column.name]}= and again as "
                    f"{argument}=. Give each column one role."
                )
            roles[column.name] = argument
            found[argument].append(column)
    return found


def read_outcome(column: pd.Series) -> Floats:
    """Read a measurement as floats, with True as 1 and False as 0."""
    name = f"Column {column.name!r}"
    values = as_numbers(column, name, booleans=True)
    fix = "Correct those cells or leave them empty."
    refuse(np.isinf(values), values, f"{name} must be finite", fix, column.index)
    return values


def measured_rows(values: Floats, name: object) -> Mask:
    """Mark the rows that hold a measurement, refusing data with none."""
    measured = ~np.isnan(values)
    if not measured.any():
        raise BayesNullError(f"Column {name!r} holds no values. Check the data and any filter.")
    return measured


def read_measurements(
    columns: Mapping[str, list[pd.Series]], dv: Hashable
) -> tuple[Floats, Mask, Labels | None]:
    """Give the outcome, the rows that hold one, and the subjects if they have IDs."""
    if columns.get("within") and not columns["subject"]:
        raise BayesNullError(
            "within= needs subject=, the column of IDs that says which rows belong together. "
            "Rows are never paired by position."
        )
    values = read_outcome(columns["dv"][0])
    measured = measured_rows(values, dv)
    subjects = read_subjects(columns["subject"][0], measured) if columns["subject"] else None
    return values, measured, subjects


def read_subjects(column: pd.Series, measured: Mask) -> Labels:
    """Code subject IDs, refusing a measurement that belongs to nobody."""
    subjects = read_labels(column)
    refuse(
        measured & (subjects.codes < 0),
        "empty",
        f"Column {column.name!r} must name the subject of every measurement",
        "Fill in the IDs (.ffill() copies them down), or drop those rows.",
        column.index,
    )
    return subjects


def read_compared(column: pd.Series, levels: Sequence[object] | None) -> Labels:
    """Code a factor, refusing `levels` unless it is an ordered pair."""
    factor = read_labels(column, as_list(levels))
    if len(as_list(levels)) != 2 or isinstance(levels, set | frozenset):
        raise BayesNullError(
            f"levels=(a, b) must name two levels of {factor.name!r}, in order, to test a - b. "
            f"Choose from {listing(factor.levels)}."
        )
    return factor


def read_factors(
    columns: Iterable[pd.Series], measured: Mask, named: Mapping[Hashable, Iterable[object]]
) -> list[Labels]:
    """Code factors by the levels that have a measurement."""
    factors = [read_labels(each, named.get(each.name, ())).seen_in(measured) for each in columns]
    if empty := [factor.name for factor in factors if factor.levels.empty]:
        raise BayesNullError(
            f"No measured row has a level of {listing(empty)}. Fill in the column, or leave it "
            "out of the design."
        )
    return factors
