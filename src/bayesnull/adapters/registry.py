"""Find the adapter for a result type without importing its library."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from bayesnull._util.checks import refuse_other_frames
from bayesnull.adapters import scipy, scipy_comparisons, statsmodels
from bayesnull.adapters.advice import refusal
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError

type Adapter = Callable[[Any], pd.DataFrame | Effects]

_ADAPTERS: dict[type | str, Adapter] = {}


def register_adapter(result_type: type | str, adapter: Adapter) -> None:
    """Teach `tidy` and `attach` to read another type of result.

    Parameters
    ----------
    result_type : type or str
        The class, or its name as ``"package.ClassName"``, which needs no import. Subclasses are
        read too. A later registration replaces an earlier one.
    adapter : callable
        Takes a result and returns a DataFrame that `tidy` can read, usually with the columns
        `term`, `estimate`, `se` and `df`. It is checked like any other table.

    Examples
    --------
    >>> import bayesnull as bn
    >>> class Slope:
    ...     value, error = 0.4, 0.25
    >>> bn.register_adapter(
    ...     Slope, lambda fit: pd.DataFrame({"estimate": [fit.value], "se": [fit.error]})
    ... )
    >>> bn.tidy(Slope())[["estimate", "se", "df"]]
       estimate    se   df
    0       0.4  0.25  inf
    """
    is_name = isinstance(result_type, str) and "." in result_type
    if not (is_name or isinstance(result_type, type)) or not callable(adapter):
        raise BayesNullError(
            "register_adapter takes a class or its name as 'package.ClassName', then a function "
            f"that returns a DataFrame, not {result_type!r} and {adapter!r}."
        )
    _ADAPTERS[_short(result_type) if isinstance(result_type, str) else result_type] = adapter


def adapt(source: Any) -> pd.DataFrame | Effects:
    """Give a frame as it is, and anything else through its adapter."""
    for kind in type(source).__mro__:
        adapter = _ADAPTERS.get(kind) or _ADAPTERS.get(_short(f"{kind.__module__}.{kind.__name__}"))
        if adapter is not None:
            table = adapter(source)
            if not isinstance(table, pd.DataFrame | Effects):
                raise BayesNullError(
                    f"The adapter for {kind.__name__} must return a DataFrame, "
                    f"not {type(table).__name__}."
                )
            return table
    if isinstance(source, pd.DataFrame):
        return source
    refuse_other_frames(source)
    raise refusal(source)


def _short(dotted: str) -> str:
    # Libraries move classes between private modules, so only the package and the name count.
    return f"{dotted.partition('.')[0]}.{dotted.rpartition('.')[2]}"


def read_tuple(result: tuple[Any, ...]) -> pd.DataFrame:
    """Read the (t, p, df) of statsmodels' t-test functions."""
    if any(isinstance(part, pd.DataFrame) for part in result):
        raise BayesNullError(
            "A chi-squared test has no signed effect, and pingouin's observed counts may be "
            "Yates-shifted. Use bayesnull.log_odds_ratio(pd.crosstab(rows, columns))."
        )
    if len(result) == 3 and _are_numbers(result):
        t, p, df = np.broadcast_arrays(*map(np.ravel, result))
        tail = stdtr(df, -np.abs(t))
        # Only the p-value shows that the three numbers are what they seem.
        if np.isclose(p, [2 * tail, tail, 1 - tail], atol=0, equal_nan=True).any(axis=0).all():
            return pd.DataFrame({"t": t, "df": df})
    raise refusal(result)


def _are_numbers(parts: tuple[Any, ...]) -> bool:
    """Say whether each part is one number, or an array of as many as the others have."""
    if not all(
        isinstance(part, int | float | np.number | np.ndarray | pd.Series) for part in parts
    ):
        return False
    sizes = {np.size(part) for part in parts} - {1}
    return len(sizes) < 2 and all(np.asarray(part).dtype.kind in "fiu" for part in parts)


def read_dict(result: dict[Any, Any]) -> pd.DataFrame:
    """Read a dict of columns, such as `pg.linear_regression(as_dataframe=False)`."""
    if "df_resid" in result:
        kept = ("names", "coef", "se", "T", "r2", "adj_r2")
        result = {name: result[name] for name in kept if name in result} | {
            "df": result["df_resid"]
        }
    try:
        return pd.DataFrame(result, index=None if any(map(np.ndim, result.values())) else [0])
    except (TypeError, ValueError) as error:
        raise BayesNullError(
            "A dict must hold columns of equal length, such as 'estimate' and 'se'."
        ) from error


_ADAPTERS |= {
    "builtins.tuple": read_tuple,
    "builtins.dict": read_dict,
    "pandas.Series": lambda row: row.to_frame().T.infer_objects(),
}
_ADAPTERS.update((scipy.ADAPTERS | scipy_comparisons.ADAPTERS | statsmodels.ADAPTERS).items())
