"""Results that libraries return as plain tuples, dicts and Series."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from bayesnull.errors import BayesNullError


def read_tuple(result: tuple[Any, ...]) -> pd.DataFrame:
    """Read the (t, p, df) of statsmodels' t-test functions."""
    if any(isinstance(part, pd.DataFrame) for part in result):
        raise BayesNullError(
            "A chi-squared test has no signed effect, and pingouin's observed counts may be "
            "Yates-shifted. Use bayesnull.log_odds_ratio(pd.crosstab(rows, columns))."
        )
    if len(result) == 3 and all(np.asarray(part).dtype.kind in "fiu" for part in result):
        t, p, df = np.broadcast_arrays(*map(np.ravel, result))
        tail = stdtr(df, -np.abs(t))
        # Only the p-value shows that the three numbers are what they seem.
        if np.isclose(p, [2 * tail, tail, 1 - tail], atol=0, equal_nan=True).any(axis=0).all():
            return pd.DataFrame({"t": t, "df": df})
    raise BayesNullError(
        f"Cannot read effects from this {type(result).__name__}: it is not the (t, p, df) of a "
        "t-test. Pass its estimate and standard error to bayesnull.bayes_factor."
    )


def read_dict(result: dict[Any, Any]) -> pd.DataFrame:
    """Read a dict of columns, such as `pg.linear_regression(as_dataframe=False)`."""
    if "df_resid" in result:
        kept = ("names", "coef", "se", "T", "r2", "adj_r2")
        result = {name: result[name] for name in kept if name in result} | {
            "df": result["df_resid"]
        }
    try:
        return pd.DataFrame(result, index=None if any(map(np.ndim, result.values())) else [0])
    except ValueError as error:
        raise BayesNullError(
            "A dict must hold columns of equal length, such as 'estimate' and 'se'."
        ) from error


def read_row(row: pd.Series) -> pd.DataFrame:
    """Read one row of a table."""
    return row.to_frame().T.infer_objects()


ADAPTERS: dict[str, Callable[[Any], pd.DataFrame]] = {
    "builtins.tuple": read_tuple,
    "builtins.dict": read_dict,
    "pandas.Series": read_row,
}
