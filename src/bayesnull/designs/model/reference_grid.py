"""The cells at which a fitted model's marginal means are taken."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats
from bayesnull._util.checks import as_number
from bayesnull._util.names import listing, spelling
from bayesnull.adapters.statsmodels.design import weighted_rows
from bayesnull.designs.groups import one_each
from bayesnull.designs.labels import Labels, read_labels
from bayesnull.designs.model.formula import Term, design_rows, fitted_rows, formula_terms
from bayesnull.errors import BayesNullError

# patsy codes factors one row at a time, so a large fit is checked on a spread of its rows.
_CHECKED_ROWS = 5_000


@dataclass(frozen=True)
class Predictors:
    """The columns that a formula reads, on the rows that the model used."""

    frame: pd.DataFrame
    covariates: dict[Hashable, float]
    """The mean of each numerical column. The other columns are factors."""


def read_predictors(fit: Any, spec: Any) -> Predictors:
    """Sort the formula's columns into factors and covariates."""
    rows = fitted_rows(fit)
    terms = formula_terms(spec, rows.columns)
    read = {column for term in terms for column in term.columns}
    frame = rows[[column for column in rows.columns if column in read]].reset_index(drop=True)
    for term in terms:
        _refuse_derived_factor(term, frame)
    categorical = {column for term in terms if term.categories for column in term.columns}
    # A frequency weight stands for that many rows, and a weight of zero for none.
    counts = weighted_rows(fit.model) * getattr(fit.model, "freq_weights", 1)
    covariates: dict[Hashable, float] = {
        name: float(np.average(column.to_numpy(dtype=float, na_value=np.nan), weights=counts))
        for name, column in frame.items()
        if name not in categorical and column.dtype.kind in "fiu"
    }
    return Predictors(frame, covariates)


def _refuse_derived_factor(term: Term, frame: pd.DataFrame) -> None:
    """Refuse a factor such as C(age > 40): averaging over ages would not weight it equally."""
    if term.categories and (
        len(term.columns) != 1 or frame[term.columns[0]].nunique() > term.categories
    ):
        raise BayesNullError(
            f"The factor {term.code} is not a column of the data. Add it to the data as a "
            "column of its own, and refit."
        )


@dataclass(frozen=True)
class Axis:
    """One side of the grid: its levels, and the value that the formula must see for each."""

    labels: Labels
    values: pd.Series


def factor_axis(column: pd.Series, named: Sequence[object] | None) -> Axis:
    """Take a column's distinct values as levels. `named` is None if it is only averaged over."""
    codes, distinct = pd.factorize(column)
    labels = Labels(column.name, codes, pd.Index(distinct))
    if named is not None:
        labels = read_labels(column, named)
        if len(labels.levels) != len(distinct):
            raise BayesNullError(
                f"The model took blanks, or spellings of one label, as separate levels of "
                f"{column.name!r}: {listing(distinct)}. Clean the column, and refit."
            )
    first = one_each(labels.codes, np.arange(len(column)), len(labels.levels))
    return Axis(labels, column.take(first))


def covariate_axis(name: Hashable, named: Sequence[object]) -> Axis:
    """Take the values of a covariate that the user named as levels."""
    values = np.unique([as_number(value, f"A value of {name!r}") for value in named])
    return Axis(Labels(name, np.arange(len(values)), pd.Index(values)), pd.Series(values))


def held_note(predictors: Predictors, axes: Sequence[Axis]) -> str:
    """Say where the covariates off the grid's axes are held."""
    varied = {axis.labels.name for axis in axes}
    held = [
        f"{spelling(name)} = {mean:.4g}"
        for name, mean in predictors.covariates.items()
        if name not in varied
    ]
    return f"at mean {', '.join(held)}" if held else ""


def grid_rows(fit: Any, spec: Any, predictors: Predictors, axes: Sequence[Axis]) -> pd.DataFrame:
    """Give the design row of each cell, the last axis varying fastest."""
    picks = np.indices([len(axis.values) for axis in axes]).reshape(len(axes), -1)
    cells = picks.shape[1]
    grid = {name: pd.Series(np.full(cells, mean)) for name, mean in predictors.covariates.items()}
    grid |= {axis.labels.name: axis.values.take(at) for axis, at in zip(axes, picks, strict=True)}
    return rows_at(fit, spec, predictors, pd.DataFrame({k: v.array for k, v in grid.items()}))


def rows_at(fit: Any, spec: Any, predictors: Predictors, grid: pd.DataFrame) -> pd.DataFrame:
    """Give the design rows at these values of the predictors."""
    cells = len(grid)
    # The fitted rows go through the formula too, to prove that it still gives the same design.
    checked = spread_of_rows(len(predictors.frame))
    stacked = {
        name: pd.concat([grid[name], column.take(checked)], ignore_index=True)
        for name, column in predictors.frame.items()
    }
    rows = design_rows(spec, pd.DataFrame(stacked))
    _check_reproduced(rows.iloc[cells:], fit.model.exog[checked])
    # One edited cell can move a covariate's mean, so those that enter plainly are checked in full.
    for name, column in zip(fit.model.exog_names, fit.model.exog.T, strict=False):
        if name in predictors.covariates:
            _check_reproduced(predictors.frame[[name]], column[:, None])
    return rows.iloc[:cells]


def spread_of_rows(count: int) -> Codes:
    """Pick the rows on which to try a formula."""
    return np.linspace(0, count - 1, min(count, _CHECKED_ROWS)).round().astype(np.intp)


def _check_reproduced(rebuilt: pd.DataFrame, exog: Floats) -> None:
    if rebuilt.shape[1] == exog.shape[1] + 1:
        rebuilt = rebuilt.drop(columns="Intercept", errors="ignore")
    tolerance = 1e-6 * exog.std(axis=0) + 1e-12 * np.abs(exog).max(axis=0)
    if (
        rebuilt.shape != exog.shape
        or not (np.abs(rebuilt.to_numpy(float, na_value=np.nan) - exog) <= tolerance).all()
    ):
        raise BayesNullError(
            "The formula no longer gives the model's own design. Either the data changed after "
            "the fit, or a term depends on other rows, as I(x / x.std()) does. Compute such a "
            "term as a column, or use center() or standardize(), and refit."
        )
