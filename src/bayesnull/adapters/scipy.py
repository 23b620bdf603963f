"""Results of scipy.stats, read through their public fields."""

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from bayesnull.adapters.tables.nulls import hidden_null
from bayesnull.effects import effects_table
from bayesnull.errors import BayesNullError

_LEVEL = 0.95


def read_ttest(result: Any) -> pd.DataFrame:
    """Recover the estimate and SE of a t-test from its confidence interval."""
    t, df = np.ravel(result.statistic), np.ravel(result.df).astype(float)
    if np.isnan(df).all() and not np.isnan(t).all():
        return read_bare_t(result)
    low, high = map(np.ravel, result.confidence_interval(_LEVEL))
    if np.isinf(low).any() or np.isinf(high).any():
        side = 1 if np.isinf(low).any() else 0
        # A one-sided 50% interval ends at the estimate.
        estimate = np.ravel(result.confidence_interval(0.5)[side])
        se = np.abs((low, high)[side] - estimate) / stdtrit(df, _LEVEL)
    else:
        estimate = (low + high) / 2
        se = (high - low) / (2 * stdtrit(df, (1 + _LEVEL) / 2))
    with np.errstate(invalid="ignore"):
        null = hidden_null(estimate, se, t)
    # Only a one-sample test can have a null other than 0. Otherwise the design is not recorded.
    n_eff = np.where(null != 0, df + 1, np.nan)
    return effects_table(_terms(result.statistic, "t-test"), estimate, se, df, null, n_eff)


def read_bare_t(result: Any) -> pd.DataFrame:
    """Read a result that has only t and p, so that `estimate=` can complete it."""
    t, p = np.ravel(result.statistic), np.ravel(result.pvalue)
    return pd.DataFrame({"term": _terms(result.statistic, "t-test"), "t": t, "p": p})


def read_linregress(result: Any) -> pd.DataFrame:
    """Read the slope, whose df follows from t² = df r² / (1 − r²)."""
    slope, se, r = map(np.ravel, (result.slope, result.stderr, result.rvalue))
    with np.errstate(divide="ignore", invalid="ignore"):
        t = slope / se
        df = np.rint(t**2 * (1 - r**2) / r**2)
    table = pd.DataFrame({"term": _terms(result.slope, "slope"), "estimate": slope, "se": se})
    # At r = 0 nothing fixes the df, and a t column without df asks for it.
    return table.assign(t=t) if np.any(r == 0) else table.assign(df=df)


def read_pearsonr(result: Any) -> pd.DataFrame:
    """Read r, and n from its interval, whose reach in Fisher's z is a multiple of 1 / √(n − 3)."""
    low, high = map(np.ravel, result.confidence_interval(_LEVEL))
    r = np.ravel(result.statistic)
    one_sided = (low == -1) | (high == 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        reach = np.abs(np.arctanh(np.where(low == -1, high, low)) - np.arctanh(r))
        n = np.rint(3 + (ndtri(np.where(one_sided, _LEVEL, (1 + _LEVEL) / 2)) / reach) ** 2)
    return pd.DataFrame({"term": _terms(result.statistic, "r"), "r": r, "n": n})


def refuse_binomtest(result: Any) -> NoReturn:
    """Point to the exact binomial Bayes factor."""
    raise BayesNullError(
        "A binomtest result does not store its null proportion. Use "
        f"bayesnull.bayes_factor_binomial({result.k}, {result.n}, prior=..., null=...)."
    )


def _terms(statistic: Any, name: str) -> Any:
    """Name a single test; scipy keeps no labels for an array of them, so number those."""
    return np.arange(np.size(statistic)) if np.ndim(statistic) else [name]


ADAPTERS: dict[str, Callable[[Any], pd.DataFrame]] = {
    "scipy.TtestResult": read_ttest,
    "scipy.Ttest_indResult": read_bare_t,
    "scipy.LinregressResult": read_linregress,
    "scipy.PearsonRResult": read_pearsonr,
    "scipy.BinomTestResult": refuse_binomtest,
}
