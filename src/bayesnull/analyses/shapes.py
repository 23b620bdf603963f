"""Check that a verdict does not hang on the shape chosen for H1."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull import heuristics
from bayesnull.analyses.attach import from_table
from bayesnull.analyses.sources import as_effects, per_row
from bayesnull.priors import JZS, Prior

_DEFAULT_JZS = JZS()
_SHOWN = ["term", "prior", "likelihood", "bf10", "log_bf10", "evidence"]


def shape_check(
    estimate: Any,
    se: Any = None,
    df: Any = None,
    *,
    maximum: Any,
    null: Any = None,
    n_eff: Any = None,
    jzs: Prior = _DEFAULT_JZS,
    threshold: float = 3,
) -> pd.DataFrame:
    """Test several shapes of H1 that share one maximum, as in Table 12.A1 of Dienes (2015).

    For a maximum L the shapes are U[0, L], N(L/2, L/4) and H(0, L/2), each under the corrected
    and the t likelihood. JZS joins them where `n_eff` and `df` are known.

    Parameters
    ----------
    estimate : float, array, Series, DataFrame, fitted model or test result
        The estimate, or a source that `tidy` reads.
    se, df, null, n_eff : float, array, Series or column name, optional
        As in `attach`. `n_eff` is n for one sample or n pairs.
    maximum : float, array, column name or dict
        The largest plausible effect, with its predicted sign. A dict gives one per term.
    jzs : Prior
        The standardized prior to compare. The chapter uses ``JZS(1)``.
    threshold : float
        B above this supports H1, and B below its reciprocal supports H0.

    Returns
    -------
    DataFrame
        One row per effect, prior and likelihood. ``shapes_agree`` says whether the effect's
        raw-unit verdicts are all the same. ``all_agree`` counts JZS too, although it tests a
        different theory.

    Examples
    --------
    >>> import bayesnull as bn
    >>> check = bn.shape_check(1, 2, 40, maximum=20, n_eff=41)
    >>> check[["prior", "likelihood", "bf10", "all_agree"]].round(2)
          prior    likelihood  bf10  all_agree
    0  U[0, 20]     corrected  0.20       True
    1  N(10, 5)     corrected  0.10       True
    2  H(0, 10)     corrected  0.30       True
    3  U[0, 20]             t  0.20       True
    4  N(10, 5)             t  0.11       True
    5  H(0, 10)             t  0.31       True
    6       JZS  noncentral t  0.19       True
    """
    source, table = as_effects(estimate, se=se, df=df, null=null, n_eff=n_eff)
    if not isinstance(maximum, dict):
        maximum = per_row(source, maximum, "maximum")

    def results(prior: Any, likelihood: Any, name: str) -> pd.DataFrame:
        result = from_table(table, prior, likelihood=likelihood, threshold=threshold)
        return result.to_frame(robustness=False).reset_index(drop=True).assign(likelihood=name)

    raw = [
        results(_priors(maximum, shape), likelihood, likelihood)
        for likelihood in ("corrected", "t")
        for shape in ("uniform", "normal", "half-normal")
    ]
    tested = raw[0]["prior"].notna().to_numpy()
    sized = tested & np.isfinite(table["n_eff"] + table["df"]).to_numpy()
    parts = [part[tested] for part in raw]
    if sized.any():
        parts.append(results(jzs, "t", "noncentral t")[sized])
    stacked = pd.concat(parts).sort_index(kind="stable")[_SHOWN]
    in_raw_units = stacked["evidence"].where(stacked["likelihood"] != "noncentral t")
    verdicts = {"shapes_agree": in_raw_units, "all_agree": stacked["evidence"]}
    agreement = {
        name: column.groupby(level=0).transform("nunique").to_numpy() == 1
        for name, column in verdicts.items()
    }
    return stacked.assign(**agreement).reset_index(drop=True)


def _priors(maximum: Any, shape: Any) -> Any:
    if isinstance(maximum, dict):
        return {term: heuristics.maximum(value, shape) for term, value in maximum.items()}
    return heuristics.maximum(maximum, shape)
