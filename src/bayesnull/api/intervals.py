"""Inference by intervals (Dienes 2015, footnote 3)."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.checks import as_number, check_proportion
from bayesnull._util.frames import takes_polars
from bayesnull._util.names import listing
from bayesnull._util.printed import t_quantile
from bayesnull.api.sources import as_effects
from bayesnull.api.table_priors import per_effect
from bayesnull.api.tidy import effects_table
from bayesnull.errors import BayesNullError
from bayesnull.priors.parameters import check_positive

_CONCLUSIONS = ["inside", "outside", "not positive", "not negative", "insensitive"]


@takes_polars
def interval_test(
    estimate: Any,
    se: Any = None,
    df: Any = None,
    *,
    smallest: Any,
    null: Any = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Compare each confidence interval with a null region.

    It suits a theory whose smallest interesting effect is easier to state than its typical or
    largest one. It usually needs more data than a Bayes factor does.

    Parameters
    ----------
    estimate : float, array, Series, DataFrame, fitted model or test result
        The estimate, or a source that `tidy` reads.
    se, df, null : float, array, Series or column name, optional
        As in `attach`.
    smallest : float, array, Series, column name or dict
        The smallest interesting effect. The null region is `null` ± `smallest`. A dict gives one
        per term. Terms left out get no conclusion, nor does an intercept unless it is named.
    level : float
        The confidence level.

    Returns
    -------
    DataFrame
        The effects table with ``ci_lower``, ``ci_upper`` and ``conclusion``. The interval lies
        ``"inside"`` the region or wholly ``"outside"`` it; or it rules out interesting effects
        on one side, ``"not positive"`` or ``"not negative"``; or it is ``"insensitive"``.

    Examples
    --------
    >>> import bayesnull as bn
    >>> table = bn.interval_test([0.0, 0.3, -0.04, 0.2], [0.02, 0.1, 0.03, 0.25], smallest=0.05)
    >>> table["conclusion"].tolist()
    ['inside', 'outside', 'not positive', 'insensitive']
    """
    level = as_number(level, "level")
    check_proportion(level, "level")
    effects = as_effects(estimate, se=se, df=df, null=null)
    table = effects_table(effects)
    if taken := [name for name in ("ci_lower", "ci_upper", "conclusion") if name in table]:
        raise BayesNullError(f"The table already has {listing(taken)}. Drop or rename them first.")
    smallest = per_effect(effects, smallest, "smallest")
    check_positive(smallest, "smallest", "It is the half-width of the null region.", table.index)
    estimate, se, df, null = table[["estimate", "se", "df", "null"]].to_numpy().T
    margin = se * t_quantile(df, (1 + level) / 2)
    low, high = (estimate - margin - null) / smallest, (estimate + margin - null) / smallest
    cases = [(low > -1) & (high < 1), (low > 1) | (high < -1), high < 1, low > -1, low <= high]
    conclusion = pd.Categorical.from_codes(np.select(cases, range(5), -1), pd.Index(_CONCLUSIONS))
    return table.assign(
        ci_lower=estimate - margin, ci_upper=estimate + margin, conclusion=conclusion
    )
