"""Results of scipy.stats, read through their public fields."""

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from scipy.special import fdtrc, ndtri, stdtrit

from bayesnull.adapters.anova.degrees import MOST_DF, whole_df
from bayesnull.adapters.pingouin.associations import FISHER_Z, fisher_se, fisher_z
from bayesnull.adapters.tables.rounding import hidden_null
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError

_LEVEL = 0.95
_MOST_GROUPS = 100
_PRECISION = 1e-14


def read_ttest(result: Any) -> Effects:
    """Recover the estimate and SE of a t-test from its confidence interval."""
    t, df = np.ravel(result.statistic), np.ravel(result.df).astype(float)
    low, high = map(np.ravel, result.confidence_interval(_LEVEL))
    if np.isinf(low).any() or np.isinf(high).any():
        side = 1 if np.isinf(low).any() else 0
        # A one-sided 50% interval ends at the estimate.
        estimate = np.ravel(result.confidence_interval(0.5)[side])
        se = np.abs((low, high)[side] - estimate) / stdtrit(df, _LEVEL)
    else:
        estimate = (low + high) / 2
        se = (high - low) / (2 * stdtrit(df, (1 + _LEVEL) / 2))
    with np.errstate(all="ignore"):
        rounding = 8 * np.finfo(t.dtype).eps * (2 + np.abs(estimate / se))
    # Single precision blurs the estimate by a share of itself, which can be many SEs.
    precision = 1e-10 if t.dtype == np.float64 else rounding
    estimate, se = estimate.astype(float), se.astype(float)
    null = hidden_null(estimate, se, t.astype(float), precision)
    # Only a one-sample test can have a null other than 0. Otherwise the design is not recorded.
    n_eff = np.where(null != 0, df + 1, np.nan)
    term = _terms(result.statistic, "t-test")
    return Effects(term=term, estimate=estimate, se=se, df=df, null=null, n_eff=n_eff)


def read_bare_t(result: Any) -> pd.DataFrame:
    """Hand over the t and p of `ttest_ind_from_stats`, which only `estimate=` makes an effect."""
    t, p = np.ravel(result.statistic), np.ravel(result.pvalue)
    return pd.DataFrame({"term": _terms(result.statistic, "t-test"), "t": t, "p": p})


def read_linregress(result: Any) -> Effects | pd.DataFrame:
    """Read the slope, whose df follows from t² = df r² / (1 − r²)."""
    slope, se, r = map(np.ravel, (result.slope, result.stderr, result.rvalue))
    with np.errstate(divide="ignore", invalid="ignore"):
        t = slope / se
        df = np.rint(t**2 * (1 - r**2) / r**2)
    term = _terms(result.slope, "slope")
    if np.any(r == 0):
        # Nothing fixes the df, which `Effects` cannot say. A table of t without df asks for it.
        return pd.DataFrame({"term": term, "slope": slope, "se": se, "t": t})
    return Effects(term=term, estimate=slope, se=se, df=df, symbol="b")


def read_pearsonr(result: Any) -> Effects:
    """Read r, and n from its interval, whose reach in Fisher's z is a multiple of 1 / √(n − 3)."""
    low, high = map(np.ravel, result.confidence_interval(_LEVEL))
    r = np.ravel(result.statistic)
    one_sided = (low == -1) | (high == 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        reach = np.abs(np.arctanh(np.where(low == -1, high, low)) - np.arctanh(r))
        n = np.rint(3 + (ndtri(np.where(one_sided, _LEVEL, (1 + _LEVEL) / 2)) / reach) ** 2)
    term = _terms(result.statistic, "r")
    return Effects(term=term, estimate=fisher_z(r, term), se=fisher_se(n, term), scale=FISHER_Z)


def read_f_oneway(result: Any) -> pd.DataFrame:
    """Recover both df, which scipy does not keep, as the only whole numbers that give its p."""
    f, p = np.ravel(result.statistic), np.ravel(result.pvalue)
    df1, df = np.full((2, len(f)), np.nan)
    numerators = np.arange(1.0, _MOST_GROUPS)
    # The tests of one call have the same groups, and mostly the same size.
    for row in np.argsort(np.abs(p - 0.01)):
        if np.isnan(df[row]) and 0 < p[row] < 1:
            pair = whole_df(f[row], p[row], numerators, _PRECISION)
            if np.isnan(pair[0]):
                break
            numerators = np.array(pair[:1])
            fits = np.isnan(df) & (np.abs(fdtrc(*pair, f) - p) <= _PRECISION * p)
            df1[fits], df[fits] = pair
    if np.any(np.isnan(df) & ~np.isnan(f)):
        raise BayesNullError(
            "f_oneway does not keep its df. Its p-value fixes them only with equal_var=True, "
            f"0 < p < 1, and up to {_MOST_GROUPS} groups and {MOST_DF:,} observations. Use "
            "bayesnull.anova on the data, or bayesnull.bayes_factor_f(f, df1, df2, ...)."
        )
    # These are the headings of pingouin's one-way ANOVA.
    columns = {"ddof1": df1, "ddof2": df, "F": f, "np2": f * df1 / (f * df1 + df)}
    return pd.DataFrame({"term": _terms(result.statistic, "group")} | columns)


def refuse_binomtest(result: Any) -> NoReturn:
    """Point to the exact binomial Bayes factor."""
    raise BayesNullError(
        "A binomtest result does not store its null proportion. Use "
        f"bayesnull.bayes_factor_binomial({result.k}, {result.n}, prior=..., null=...)."
    )


def _terms(statistic: Any, name: str) -> pd.Index:
    """Name a single test; scipy keeps no labels for an array of them, so number those."""
    return pd.Index(np.arange(np.size(statistic)) if np.ndim(statistic) else [name])


ADAPTERS: dict[str, Callable[[Any], pd.DataFrame | Effects]] = {
    "scipy.TtestResult": read_ttest,
    "scipy.Ttest_indResult": read_bare_t,
    "scipy.LinregressResult": read_linregress,
    "scipy.PearsonRResult": read_pearsonr,
    "scipy.F_onewayResult": read_f_oneway,
    "scipy.BinomTestResult": refuse_binomtest,
}
