"""Check that a verdict does not hang on the shape chosen for H1."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.frames import takes_polars
from bayesnull.api.bayes_factor import bayes_factor
from bayesnull.api.sources import as_effects
from bayesnull.api.table_priors import per_effect
from bayesnull.api.tidy import effects_table
from bayesnull.effects import COLUMNS
from bayesnull.errors import BayesNullError
from bayesnull.priors import JZS, Prior
from bayesnull.priors.shapes import SHAPES, up_to

_DEFAULT_JZS = JZS()
_SHOWN = ["prior", "likelihood", "bf10", "log_bf10", "evidence"]


@takes_polars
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
    maximum : float, array, Series, column name or dict
        The largest plausible effect, with its predicted sign. A dict gives one per term.
    jzs : Prior
        The standardized prior to compare. The chapter uses ``JZS(1)``.
    threshold : float
        B above this supports H1, and B below its reciprocal supports H0.

    Returns
    -------
    DataFrame
        One row per effect, prior and likelihood, led by any `by` columns and the term. Effects
        that lack an estimate, an SE or a maximum are left out. ``shapes_agree`` says whether the
        effect's raw-unit verdicts are all the same. ``all_agree`` counts JZS too, although it
        tests a different theory.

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
    if not (isinstance(jzs, Prior) and jzs.standardized):
        raise BayesNullError(f"jzs must be a standardized prior, such as bn.JZS(1), not {jzs!r}.")
    effects = as_effects(estimate, se=se, df=df, null=null, n_eff=n_eff)
    table = effects_table(effects)
    maximum = per_effect(effects, maximum, "maximum")
    # Rows go by number from here on: whether an intercept is tested is already settled.
    numbers = table[list(COLUMNS[1:])].reset_index(drop=True)

    def results(prior: Prior, likelihood: Any) -> pd.DataFrame:
        result = bayes_factor(numbers, prior, likelihood=likelihood, threshold=threshold)
        name = "noncentral t" if prior.standardized else likelihood
        return result.to_frame(robustness=False).assign(likelihood=name)[_SHOWN]

    shapes = [up_to(maximum, shape) for shape in SHAPES]
    parts = [results(prior, likelihood) for likelihood in ("corrected", "t") for prior in shapes]
    tested = parts[0]["log_bf10"].notna()
    parts = [part[tested] for part in parts]
    sized = tested & np.isfinite(numbers["n_eff"] + numbers["df"])
    if sized.any():
        parts.append(results(jzs, "t")[sized])
    stacked = pd.concat(parts).sort_index(kind="stable")
    in_raw_units = stacked["evidence"].where(stacked["likelihood"] != "noncentral t")
    for name, verdicts in {"shapes_agree": in_raw_units, "all_agree": stacked["evidence"]}.items():
        stacked[name] = verdicts.groupby(level=0).transform("nunique").to_numpy() == 1
    names = table.loc[:, :"term"].take(stacked.index.to_numpy())
    return pd.concat([part.reset_index(drop=True) for part in (names, stacked)], axis=1)
