"""Effects from the means, SDs and sample sizes that papers print."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import aligned, refuse
from bayesnull._util.columns import find_column
from bayesnull._util.frames import takes_polars
from bayesnull._util.terms import flat_terms
from bayesnull.designs.long.scores import EqualVariance, check_equal_var, compare_cells
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError
from bayesnull.result.layout import lay_out


@takes_polars
def mean_difference(
    data: pd.DataFrame | None = None,
    *,
    mean1: Any,
    sd1: Any,
    n1: Any,
    mean2: Any,
    sd2: Any,
    n2: Any = None,
    r: Any = None,
    equal_var: bool | Literal["auto"] = "auto",
    term: Any = None,
) -> pd.DataFrame:
    """Give the effects table of mean1 − mean2, from means, SDs and sample sizes.

    Parameters
    ----------
    data : DataFrame, optional
        One comparison per row. With it, any of the numbers may be a column's name.
    mean1, sd1, mean2, sd2 : float, array, Series or column name
        Each group's or condition's mean and sample SD.
    n1, n2 : float, array, Series or column name
        The two groups' sizes. For pairs, `n1` is their number.
    r : float, array, Series or column name, optional
        For pairs, in place of `n2`: the correlation between the two scores.
    equal_var : bool or "auto", default "auto"
        Pool the groups' variances, or use Welch's test. "auto" pools when the sizes are equal.
    term : column name, text or values, optional
        The rows' names. The default is the first column of text that tells them apart, or else
        the index.

    Returns
    -------
    DataFrame
        What `ttest` would give from the raw data, for `attach` or `bayes_factor`. A row that
        lacks a number has a missing result.

    Examples
    --------
    >>> import bayesnull as bn
    >>> effect = bn.mean_difference(mean1=12, sd1=4, n1=32, mean2=11, sd2=4, n2=32)
    >>> effect
             term  estimate   se    df  null  n_eff
    0  difference       1.0  1.0  62.0   0.0   16.0
    >>> bn.attach(effect, bn.HalfNormal(10))["evidence"].tolist()
    ['H0']
    """
    check_equal_var(equal_var)
    if data is not None and not isinstance(data, pd.DataFrame):
        raise BayesNullError(
            f"data must be a DataFrame, not {type(data).__name__}. Give numbers by name, as in "
            "mean1=12."
        )
    if (n2 is None) == (r is None):
        raise BayesNullError(
            "Give either n2, for two groups, or r, the correlation between paired scores."
        )
    given = {"mean1": mean1, "sd1": sd1, "n1": n1, "mean2": mean2, "sd2": sd2}
    given |= {"n2": n2} if r is None else {"r": r}
    numbers, index, used = _read_numbers(data, given)
    _check_numbers(numbers, index)
    estimate, se, df, n_eff = _groups(numbers, equal_var) if r is None else _pairs(**numbers)
    known = ~np.isnan(np.vstack([*numbers.values()])).any(axis=0)
    fix = "Check the SDs, and any r."
    refuse(known & ~(se > 0), 0, "The SE of the difference must be positive", fix, index)
    se, df, n_eff = np.where(known, [se, df, n_eff], np.nan)
    names = _names(data, term, index, used)
    effects = Effects(term=names, estimate=estimate, se=se, df=df, n_eff=n_eff)
    return effects.to_frame().set_axis(index)


def _read_numbers(
    data: pd.DataFrame | None, given: dict[str, Any]
) -> tuple[dict[str, Floats], pd.Index, set[object]]:
    """Give a value of each argument for each row, the rows' labels, and the columns read."""
    columns, rows = {}, {}
    if data is not None:
        rows = {"data": pd.Series(0.0, index=data.index)}
        columns = {
            name: find_column(data, value, name)
            for name, value in given.items()
            if isinstance(value, str)
        }
    layout, values = lay_out(rows | given | columns)
    flat = (np.broadcast_to(each, layout.rows) for each in values[len(rows) :])
    index = pd.RangeIndex(layout.rows) if layout.labels is None else layout.labels
    return dict(zip(given, flat, strict=True)), index, {each.name for each in columns.values()}


def _check_numbers(numbers: dict[str, Floats], index: pd.Index) -> None:
    for name, values in numbers.items():
        refuse(np.isinf(values), values, f"{name} must be finite", "Check the source.", index)
        match name.rstrip("12"):
            case "sd":
                refuse(values < 0, values, f"{name} must be 0 or more", "Give the SD.", index)
            case "n":
                rule = f"{name} must be a whole number, 2 or more"
                refuse((values < 2) | (values % 1 > 0), values, rule, "Count subjects.", index)
            case "r":
                fix = "Give the correlation between the two scores."
                refuse(abs(values) > 1, values, "r must be from -1 to 1", fix, index)


def _groups(numbers: dict[str, Floats], equal_var: EqualVariance) -> list[Floats]:
    n, mean, sd = (
        np.column_stack([numbers[f"{name}1"], numbers[f"{name}2"]]) for name in ("n", "mean", "sd")
    )
    moments = [n, mean, (n - 1) * sd**2, np.zeros_like(n)]
    tests = compare_cells(moments, np.array([1.0, -1.0]), equal_var)
    return [tests[role] for role in ("estimate", "se", "df", "n_eff")]


def _pairs(
    mean1: Floats, sd1: Floats, n1: Floats, mean2: Floats, sd2: Floats, r: Floats
) -> list[Floats]:
    # In this form nothing cancels when r is near 1.
    variance = (sd1 - sd2) ** 2 + 2 * (1 - r) * sd1 * sd2
    return [mean1 - mean2, np.sqrt(variance / n1), n1 - 1, n1]


def _names(data: pd.DataFrame | None, term: Any, index: pd.Index, used: set[object]) -> pd.Index:
    if data is not None and isinstance(term, str):
        return pd.Index(find_column(data, term, "term").array)
    if term is not None:
        names = aligned(term, index, "term") if isinstance(term, pd.Series) else term
        if len(names := pd.Index(np.atleast_1d(names))) != len(index):
            raise BayesNullError(f"term has {len(names)} names. Give one for each of the rows.")
        return names
    if index.dtype.kind not in "iu":
        return flat_terms(index)
    for name, column in () if data is None else data.items():
        if name not in used and column.dtype.kind == "O" and column.dropna().astype(str).is_unique:
            return pd.Index(column.array)
    return pd.Index(["difference"]) if len(index) == 1 else index
