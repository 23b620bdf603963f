"""From an ANOVA table, or several stacked, to effects."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import as_numbers, check_quantity, refuse, se_from_t
from bayesnull._util.terms import is_intercept
from bayesnull.adapters.anova.cells import Term, sizes
from bayesnull.adapters.anova.degrees import contradicts, whole_df
from bayesnull.adapters.anova.programs import Columns
from bayesnull.adapters.anova.rows import settled
from bayesnull.adapters.tables.sheet import is_former_index
from bayesnull.adapters.tables.stacked import stacked_parts
from bayesnull.effects import Effects, fingerprint, join_notes
from bayesnull.errors import BayesNullError

type Resolve = Callable[[pd.Index], dict[str, Any]]
"""Gives the caller's overrides as values by role, once the rows have names to align them on."""

_ERROR_ROW = r"(?i)residuals?|error(\s*\(.*\))?|within( groups)?"
# A colon inside brackets belongs to a factor's own name.
_CROSS = re.compile(r"(?:\s*[:✻×]\s*|\s+\*\s+)(?![^(\[]*[)\]])")
_EQUAL_CELLS = "the table is read as having equal cells"
_SPHERICAL = "the table has no eps, so sphericity is assumed"
_NO_SE = "the table does not fix this term's se"


def read_anova(frame: pd.DataFrame, resolve: Resolve) -> Effects:
    """Read a table that `is_anova_table`. Error rows and intercepts get no F."""
    table = _Table(Columns(frame))
    given = _own_columns(frame, table.columns) | resolve(table.term)
    is_signed = "estimate" in given
    f = table.f if is_signed else np.where(table.is_intercept, np.nan, table.f)
    has_f = ~np.isnan(f)
    df = table.error_df(needed="df" not in given)
    n_eff, se = (np.full(len(f), np.nan),) * 2 if is_signed else table.sizes(df)
    # Fractional df have been corrected already.
    epsilon = np.where(np.isnan(table.epsilon) | (table.df1 % 1 > 0), 1, table.epsilon)
    found = {"estimate": np.nan, "se": se, "df": df * epsilon, "n_eff": n_eff} | given
    if is_signed and "t" in given and "se" not in given:
        effect = np.broadcast_to(given["estimate"] - given.get("null", 0.0), len(f))
        found["se"] = se_from_t(effect, given["t"], frame.index)
    is_assumed = (~np.isnan(se) & ("se" not in given)) | (~np.isnan(n_eff) & ("n_eff" not in given))
    lacks_se = has_f & np.isnan(found["se"]) & ~np.isnan(found["se"]).all()
    is_spherical = np.isnan(table.epsilon) & (table.df1 > 1) & (table.df1 % 1 == 0) & has_f
    notes = join_notes(
        np.where(is_assumed, _EQUAL_CELLS, ""),
        np.where(lacks_se, _NO_SE, ""),
        np.where(is_spherical & (table.design == "within"), _SPHERICAL, ""),
        np.where(table.is_error, "an error row has no test", ""),
    )
    effects = Effects(
        source=frame,
        term=given.get("term", table.term),
        estimate=found["estimate"],
        se=np.where(has_f, found["se"], np.nan),
        df=np.where(has_f, found["df"], np.nan),
        n_eff=np.where(has_f, found["n_eff"], np.nan),
        null=given.get("null", 0.0),
        f=f,
        df1=np.where(has_f, np.maximum(table.df1 * epsilon, 1), np.nan),
        notes=notes if np.any(notes != "") else None,
        overlap=table.overlap(),
    )
    # An ANOVA tests 0 whatever null is wanted now; a single F test may have tested that null.
    is_anova = table.design != "unknown" or any(map(table.columns.has, ("ss", "df_constraint")))
    effects = settled(effects, given, 0.0 if is_anova else effects.null)
    return replace(effects, estimate=np.where(has_f, effects.estimate, np.nan))


def _own_columns(frame: pd.DataFrame, columns: Columns) -> dict[str, Floats]:
    """Read the columns that were added under this package's names."""
    roles = [role for role in ("estimate", "se", "null", "n_eff") if columns.has(role)]
    if {"estimate", "f", "df1"} <= set(frame.columns) and columns.has("se_corrected"):
        # `attach` wrote that estimate, which has no sign.
        roles.remove("estimate")
    found = {role: columns.numbers(role) for role in roles}
    for role, values in found.items():
        check_quantity(role, values, frame.index, f"Column {role!r}")
    return found


class _Table:
    """The numbers as printed, and the rows of each ANOVA among them."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.design, self.labels = columns, columns.design, columns.frame.index
        self.f, self.df1, self.df = _statistics(columns)
        self.has_f = ~np.isnan(self.f)
        check_quantity("f", self.f, self.labels, "F")
        check_quantity("df1", np.where(self.has_f, self.df1, np.nan), self.labels, "Numerator df")
        self.epsilon = columns.numbers("eps").copy()
        is_bad = (self.epsilon <= 0) | (self.epsilon > 1 + 1e-9)
        refuse(is_bad, self.epsilon, "eps must be in (0, 1]", "Check the table.", self.labels)

        names = _names(columns)
        text = pd.Index(names.astype(str).fillna("")).str.strip()
        self.is_intercept = is_intercept(names)
        self.is_error = np.asarray(text.str.fullmatch(_ERROR_ROW), dtype=bool) & ~self.has_f
        self.factors = [tuple(_CROSS.split(name)) for name in text.tolist()]
        parts = stacked_parts(columns.frame, text, self.has_f, self.has_f | self.is_error)
        tables = pd.Series(parts).groupby(parts).indices.values()
        self.blocks = [np.array(rows) for each in tables for rows in self._blocks(each) if rows]
        if self.design == "mixed":
            self._name_interactions()
        if names.dtype.kind in "OU":
            names = pd.Index(list(map(" x ".join, self.factors)), dtype="str").where(names.notna())
        self.term = names

    def _blocks(self, among: Any) -> Iterator[list[int]]:
        """Start another ANOVA where a term comes again, or after an error row."""
        ends_at_error = self.is_error[among].sum() > 1 and not self.columns.has("stratum")
        rows: list[int] = []
        seen: set[tuple[str, ...]] = set()
        for row in among.tolist():
            name = self.factors[row]
            if self.design == "nested":
                starts = not self.has_f[row]
            else:
                starts = self.design == "one-way" or (self.has_f[row] and name in seen)
            if starts or (ends_at_error and rows and self.is_error[rows[-1]]):
                yield rows
                rows, seen = [], set()
            if self.has_f[row] or self.is_error[row]:
                rows.append(row)
                seen.add(name)
        yield rows

    def _name_interactions(self) -> None:
        """Spell out pingouin's "Interaction", which shares the ε of the within-subject factor."""
        for rows in self.blocks:
            mains = [row for row in rows if self.factors[row][0].casefold() != "interaction"]
            if len(mains) == 2 and len(rows) == 3:
                between, within = sorted(mains, key=lambda row: not np.isnan(self.epsilon[row]))
                (both,) = set(rows) - set(mains)
                self.factors[both] = self.factors[between] + self.factors[within]
                self.epsilon[both] = self.epsilon[within]

    def error_df(self, needed: bool) -> Floats:
        """Give each F's denominator df, before any ε."""
        df = self.df.copy()
        if self.design == "nested":
            # Every F is scaled by the error of the largest model.
            for rows in self.blocks:
                df[rows] = df[rows].min()
        elif np.isnan(df).all():
            df = self._df_of_error_rows()
            if needed:
                refuse(
                    self.has_f & np.isnan(df),
                    df,
                    "The error df must follow from the table",
                    "Keep each ANOVA's error row below its terms, or pass df=.",
                    self.labels,
                )
        df = np.where(self.has_f, df, np.nan)
        check_quantity("df", df, self.labels)
        return df

    def _df_of_error_rows(self) -> Floats:
        df = np.full(len(self.f), np.nan)
        p = pd.to_numeric(self.columns.get("p"), errors="coerce").to_numpy(float, na_value=np.nan)
        for rows in self.blocks:
            if len(errors := rows[self.is_error[rows]]):
                df[rows] = self.df1[errors[np.searchsorted(errors, rows).clip(max=len(errors) - 1)]]
        df[contradicts(self.f, self.df1, df, p)] = np.nan
        for row in np.flatnonzero(self.has_f & np.isnan(df) & (p > 0)):
            df[row] = whole_df(self.f[row], p[row], self.df1[row : row + 1], 1e-11)[1]
        return df

    def sizes(self, df: Floats) -> tuple[Floats, Floats]:
        """Give n_eff and se, where the table fixes them."""
        found, mse = np.full((len(df), 2), np.nan), self._mse(df)
        numbers = np.column_stack([self.df1, df, mse, self.epsilon]).tolist()
        for block in [] if self._has_strata() else self.blocks:
            rows = block[self.has_f[block]]
            if len(rows) and np.isfinite(df[rows] + self.df1[rows]).all():
                terms = [
                    Term(() if self.is_intercept[row] else self.factors[row], *numbers[row])
                    for row in rows
                ]
                errors = block[self.is_error[block]]
                is_whole = len(errors) == 1 and bool(np.all(df[rows] == self.df1[errors]))
                found[rows] = sizes(self.design, terms, is_whole)
        found[self.is_intercept] = np.nan
        return found[:, 0], found[:, 1]

    def _has_strata(self) -> bool:
        """Tell whether an error row serves an interaction but not all its main effects.

        That is the within-subject stratum of a mixed design, whose df do not count the subjects.
        """
        models = ([self.factors[row] for row in rows] for rows in self.blocks)
        return self.design == "linear" and any(
            (name,) not in terms for terms in models for term in terms for name in term
        )

    def _mse(self, df: Floats) -> Floats:
        columns = self.columns
        if columns.has("mse"):
            return _without_stars(columns.get("mse"))
        if columns.has("error_ss"):
            return columns.numbers("error_ss") / df
        with np.errstate(divide="ignore", invalid="ignore"):
            mean_square = columns.numbers("ss") / self.df1
            mse = mean_square / self.f
        for rows in self.blocks:
            # The error row loses less to rounding.
            if len(errors := rows[self.is_error[rows]]) == 1:
                mse[rows] = mean_square[errors]
        return np.where((mse > 0) & (mse < np.inf), mse, np.nan)

    def overlap(self) -> np.typing.NDArray[np.object_]:
        """Mark the rows of each ANOVA as resting on the same data."""
        marks = np.full(len(self.f), "", dtype=object)
        for block in self.blocks:
            if len(rows := block[self.has_f[block]]) > 1:
                marks[rows] = fingerprint(self.f[rows])
        return marks


def _statistics(columns: Columns) -> tuple[Floats, Floats, Floats]:
    """Give F, the df beside it, and the denominator df if they have a column."""
    if columns.design == "factorial" and not columns.has("denominator_df"):
        # afex's nice() writes "2, 57".
        both = columns.get("df").astype(str).str.extract(r"([^,]*),?(.*)")
        df1, df = (as_numbers(both[at], "Column 'df'") for at in (0, 1))
        return _without_stars(columns.get("f")), df1, df
    # A `df1` to the right of `df` and its F was added by `attach`.
    is_added = columns.has("se_corrected", "df") and not columns.has("denominator_df")
    is_added &= columns.position("numerator_df") == columns.position("df1")
    if not (columns.has("numerator_df") or columns.has("df")):
        raise BayesNullError("This table of F tests has no numerator df. Add them as 'df1'.")
    df1 = columns.numbers("df") if is_added else columns.numbers("numerator_df", "df")
    if columns.is_wald_chi_square:
        with np.errstate(divide="ignore", invalid="ignore"):
            return _unboxed(columns.get("Chisq", "statistic")) / df1, df1, np.full(len(df1), np.inf)
    beside = ["df"] if columns.has("numerator_df") and not is_added else []
    df = columns.numbers("denominator_df", "residual_df", *beside)
    holder = min(
        ("f", "statistic"), key=lambda name: (not columns.has(name), columns.position(name))
    )
    return _unboxed(columns.get(holder)), df1, df


def _unboxed(column: pd.Series) -> Floats:
    """Read a statistic, which `wald_test_terms(scalar=False)` holds in 1 × 1 arrays."""
    if column.dtype == object:
        column = column.map(lambda cell: cell.item() if isinstance(cell, np.ndarray) else cell)
    return as_numbers(column, f"Column {column.name!r}")


def _without_stars(column: pd.Series) -> Floats:
    cells = column.astype(str).str.rstrip("*+ ") if column.dtype.kind in "OU" else column
    return as_numbers(cells, f"Column {column.name!r}")


def _names(columns: Columns) -> pd.Index:
    """Give the column of names, which a CSV file may have left unnamed, or else the index."""
    frame = columns.frame
    if columns.has("term"):
        return pd.Index(columns.get("term"))
    if frame.index.dtype.kind in "iu":
        former = [at for at, label in enumerate(frame.columns) if is_former_index(label)]
        for at in (*reversed(former), 0):
            cells = frame.iloc[:, at]
            if cells.dtype.kind in "OU" and pd.to_numeric(cells, errors="coerce").isna().all():
                return pd.Index(cells).rename(None)
    return frame.index.get_level_values(-1)
