"""Give each effect of a table its own value, by term or by group."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull.adapters import read_effects
from bayesnull.api.table_priors import assign, on_groups
from bayesnull.effects import COLUMNS
from bayesnull.priors import Point, Prior
from bayesnull.priors.parameters import frozen


def per_effect(source: pd.DataFrame, table: pd.DataFrame, value: Any, name: str) -> Floats:
    """Read a number, array, Series, column of `source`, or a dict of them by term.

    Terms that a dict leaves out get NaN, and so does an intercept among others unless it is named.
    """
    effects = replace(read_effects(table[list(COLUMNS)]), source=source)
    # A Point carries the numbers through the rules that match priors to rows.
    points: Any = (
        {term: Point(frozen(each, name)) for term, each in value.items()}
        if isinstance(value, Mapping)
        else Point(frozen(value, name))
    )
    values = np.full(len(table), np.nan)
    for point, rows in assign(align_groups(points, table), effects):
        values[slice(None) if rows is None else rows] = next(point.parameters())
    return values


def align_groups(prior: Any, table: pd.DataFrame) -> Any:
    """Where a prior holds a Series indexed by `by=` labels, give each row its group's value."""
    if isinstance(prior, Mapping):
        return {term: align_groups(each, table) for term, each in prior.items()}
    return (
        prior.mapped(lambda value: on_groups(value, table)) if isinstance(prior, Prior) else prior
    )
