"""The numbers found so far, beginning with those that the caller gave."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import aligned, as_numbers, check_quantity
from bayesnull._util.columns import find_column
from bayesnull.adapters.tables.sheet import Sheet, described
from bayesnull.adapters.tables.terms import as_index, find_terms
from bayesnull.errors import BayesNullError


@dataclass
class Draft:
    """A table being read. A quantity is None until it is found, and may be one number."""

    sheet: Sheet
    needs_units: bool
    given: frozenset[str]
    term: pd.Index | None = None
    estimate: Floats = None
    se: Floats = None
    t: Floats = None
    df: Floats = None
    null: Floats = None
    n_eff: Floats = None
    annotations: dict[str, Any] = field(default_factory=dict)
    """Columns that the result needs in order to be understood, such as `scale`."""
    se_column: str = ""
    """The heading that the caller named as `se`."""
    units_fix: str = ""
    """What to tell the user if the estimate or SE stays unknown."""

    @classmethod
    def start(cls, sheet: Sheet, overrides: dict[str, Any], needs_units: bool) -> Self:
        """Take the caller's overrides, then the columns that bear this package's own names."""
        draft = cls(sheet, needs_units, frozenset(overrides))
        for role, value in overrides.items():
            if role == "term":
                draft.term = draft._given_terms(value)
            else:
                draft._override(role, value)
        for role in ("estimate", "se", "df", "null", "n_eff"):
            if role in sheet.headings:
                draft.take(role)
            elif role in draft.index.names and role not in overrides and not sheet.has(role):
                draft._set(role, draft.index.get_level_values(role), f"Index level {role!r}")
        if sheet.is_result and any(map(sheet.has, ("t", "z", "statistic"))):
            draft._forget_blank_units()
        return draft

    @property
    def index(self) -> pd.Index:
        """The row labels, for messages."""
        return self.sheet.frame.index

    @property
    def has_new_se(self) -> bool:
        """Whether the caller gave an SE other than the table's own, which need not fit its t."""
        own = {str(self.sheet.labels[at]) for at in self.sheet.positions("se")}
        return "se" in self.given and not (self.se_column and own <= {self.se_column})

    @property
    def effect(self) -> Floats:
        """The estimate − null."""
        return self.estimate - self.null_or_zero

    @property
    def null_or_zero(self) -> Floats:
        """The null, which is zero unless something says otherwise."""
        return 0.0 if self.null is None else self.null

    def take(self, role: str, heading: str | None = None) -> None:
        """Fill a quantity from its column, unless it is known already."""
        if getattr(self, role) is None:
            column = self.sheet.column(heading or role)
            if column is not None:
                self._set(role, column, described(column))

    def offer(self, **found: Any) -> None:
        """Fill the quantities that are still unknown, refusing impossible values."""
        for role, values in found.items():
            if getattr(self, role) is None and values is not None:
                if role != "term":
                    check_quantity(role, values, self.index)
                setattr(self, role, values)

    def rows(self, values: Floats) -> Floats:
        """Spread a constant over the rows without copying it."""
        return np.broadcast_to(values, len(self.index))

    def _set(self, role: str, values: Any, name: str) -> None:
        numbers = as_numbers(values, name)
        self._check_length(role, numbers)
        check_quantity(role, numbers, self.index, name)
        setattr(self, role, numbers)

    def _override(self, role: str, value: Any) -> None:
        if self._names_a_column(value, role):
            column = find_column(self.sheet.frame, value, role)
            self._set(role, column, described(column))
            if role == "se":
                self.se_column = str(column.name)
        else:
            self._set(role, self._aligned(value, role), role)

    def _given_terms(self, value: Any) -> pd.Index:
        if self._names_a_column(value, "term"):
            if len(self.index) == 1 and isinstance(value, str) and not self._has_label(value):
                return pd.Index([value])
            return as_index(find_column(self.sheet.frame, value, "term"))
        values = aligned(value, self.index, "term") if isinstance(value, pd.Series) else value
        terms: pd.Index = pd.Index(values if pd.api.types.is_list_like(values) else [values])
        self._check_length("term", terms)
        return terms

    def _has_label(self, name: str) -> bool:
        return self.sheet.has(name) or name in self.index.names

    def _names_a_column(self, value: Any, role: str) -> bool:
        if isinstance(value, tuple):
            return value in self.sheet.labels
        if type(value) is int and value in self.sheet.labels and (role, value) != ("null", 0):
            if role in ("df", "null", "n_eff"):
                raise BayesNullError(
                    f"{role}={value} could be a number or the column {value}. "
                    f"Write {role}={value}.0 or {role}=table[{value}]."
                )
            return True
        return isinstance(value, str)

    def _aligned(self, value: Any, role: str) -> Any:
        if not isinstance(value, pd.Series):
            return value
        # Rows that are only numbered can be matched by name, as with se=fit.HC3_se.
        by_name = value.index.dtype.kind in "OU" and self.index.dtype.kind in "iu"
        if not by_name:
            return aligned(value, self.index, role)
        return aligned(value, find_terms(self.sheet) if self.term is None else self.term, role)

    def _check_length(self, role: str, values: Any) -> None:
        if np.ndim(values) and np.shape(values) != (len(self.index),):
            raise BayesNullError(
                f"{role} has shape {np.shape(values)}, but the table has {len(self.index)} rows. "
                "Give a column name, or one value per row."
            )

    def _forget_blank_units(self) -> None:
        """Pass over the empty columns left by a standardized prior that needed only t."""
        for role in {"estimate", "se"}.intersection(self.sheet.headings) - self.given:
            if len(self.index) and np.isnan(getattr(self, role)).all():
                setattr(self, role, None)
                self.sheet.ignore(role)
