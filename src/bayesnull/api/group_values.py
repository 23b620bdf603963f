"""Give each `by=` group its own value of a column of the data, such as its chance level."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import aligned, as_number, check_quantity, refuse
from bayesnull._util.names import Names
from bayesnull.api.pipeline import Settings
from bayesnull.api.table_priors import Priors, by_name, column_values, per_effect
from bayesnull.designs.columns import ColumnNames, as_list, find_columns
from bayesnull.designs.groups import Groups, one_each, split_by
from bayesnull.effects import Effects
from bayesnull.priors import Prior
from bayesnull.priors.base import check_prior

PARAMETER = "A parameter of the prior"


@dataclass(frozen=True)
class GroupedData:
    """The caller's data and their `by=` columns."""

    data: pd.DataFrame
    by: ColumnNames

    @cached_property
    def groups(self) -> Groups:
        """The groups. Without `by=` there is one."""
        return split_by(find_columns(self.data, by=as_list(self.by))["by"], len(self.data))

    def is_column(self, value: Any) -> bool:
        """Tell the name of a column, or a Series by row, from values by group or by term."""
        rows = self.data.index
        if isinstance(value, str):
            return bool(Names([*self.data.columns, *filter(None, rows.names)]).closest(value))
        if not isinstance(value, pd.Series):
            return False
        if value.index.equals(rows):
            return True
        labels = self.groups.index()
        if set(value.index.names) <= set(self.groups.keys.columns):
            return False
        if rows.nlevels != value.index.nlevels:
            return False
        if labels is not None and labels.nlevels == rows.nlevels and value.index.isin(labels).all():
            return False
        covered = rows.isin(value.index)
        if covered.all() or labels is None:
            return bool(covered.all())
        # Part of a column, whose row numbers could pass for the numbers of groups.
        is_part = value.name in self.data.columns or covered.mean() > 0.5
        return bool(is_part and covered.any() and len(value) > len(labels))

    def per_group(self, column: str | pd.Series, name: str) -> Floats:
        """Take each group's one value of a column."""
        codes, rows = self.groups.codes, self.data.index
        if isinstance(column, pd.Series):
            hint = " (if its labels are groups, give its index the name of the by= column)"
            column = aligned(column, rows, name + hint * bool(as_list(self.by)))
        values = column_values(self.data, column, name)
        known = np.flatnonzero((codes >= 0) & ~np.isnan(values))
        shared = np.append(values, np.nan)[one_each(codes[known], known, len(self.groups))]
        heading = column if isinstance(column, str) else column.name
        subject = name if heading is None else f"Column {heading!r}"
        refuse(
            values[known] != shared[codes[known]],
            values[known],
            f"{subject} must have one value in each group",
            "Add what it depends on to by=.",
            rows[known],
        )
        return shared

    def per_test(self, value: Any, effects: Effects, name: str = PARAMETER) -> Any:
        """Turn a column into a value for each of a design's tests, and pass on anything else."""
        if not self.is_column(value):
            return value
        values, keys = self.per_group(value, name), self.groups.keys
        if effects.keys is None or keys.columns.empty:
            return values.repeat(len(effects))
        wanted = pd.MultiIndex.from_frame(effects.keys[keys.columns])
        return np.append(values, np.nan)[pd.MultiIndex.from_frame(keys).get_indexer(wanted)]

    def with_null(self, effects: Effects, null: Any) -> Effects:
        """Set what H0 predicts: one number, or one for each group."""
        null = self.per_test(null, effects, "null")
        if isinstance(null, str) and null.strip()[:1].isalpha():
            null = column_values(self.data, null, "null")
        if not pd.api.types.is_list_like(null):
            return replace(effects, null=as_number(null, "null"))
        values = per_effect(effects, null, "null")
        check_quantity("null", values, effects.index)
        return replace(effects, null=values)

    def bind(
        self, effects: Effects, prior: Priors | None, settings: Settings
    ) -> tuple[Priors | None, Settings]:
        """Replace the columns of the data among the priors' parameters."""

        def bound(each: Prior) -> Prior:
            check_prior(each)
            return each.mapped(lambda value: self.per_test(value, effects))

        if settings.rivals:
            settings = replace(settings, against=bound(settings.rivals[0]))
        if isinstance(prior, Mapping):
            return {term: bound(each) for term, each in by_name(prior).items()}, settings
        return None if prior is None else bound(prior), settings
