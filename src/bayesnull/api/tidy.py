"""Any source as an effects table."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.frames import takes_polars
from bayesnull._util.terms import flat_terms
from bayesnull.adapters import is_effects_table
from bayesnull.api.sources import as_printed, read
from bayesnull.effects import JOINT, NUMBERS, Effects


@takes_polars
def tidy(
    source: Any,
    *,
    estimate: Any = None,
    se: Any = None,
    t: Any = None,
    ci: tuple[Any, Any] | None = None,
    level: float | None = None,
    p: Any = None,
    ratio: bool = False,
    df: Any = None,
    null: Any = None,
    n_eff: Any = None,
    term: Any = None,
) -> pd.DataFrame:
    """Read a fitted model, test result or table as an effects table.

    Parameters
    ----------
    source : fitted model, test result or DataFrame
        Output of statsmodels, pingouin or scipy, a table from R, SPSS, JASP or jamovi, or any
        frame of estimates with their standard errors or t values.
    estimate, se, t, df, null, n_eff, term : column name or values, optional
        Override what was recognised. A Series is aligned on the index, or on a model's terms.
    ci : (lower, upper), optional
        A confidence interval, in place of `se`. It uses the t quantile when `df` is finite.
    level : float, optional
        The level of `ci`. The default is 0.95.
    p : column name or values, optional
        An exact two-sided p-value, in place of `se`.
    ratio : bool
        Whether the estimate, `ci` and `null` are odds, hazard or risk ratios. Their logs are
        taken, so the prior is on the log ratio. An `se` must be that of the log.

    Returns
    -------
    DataFrame
        One row per effect, with `term`, `estimate`, `se`, `df` (inf for a z test), `null` and
        `n_eff` (NaN unless the design fixes it).

    Raises
    ------
    BayesNullError
        If the source does not fix these numbers. The message says what to pass.

    Examples
    --------
    >>> import bayesnull as bn
    >>> paper = pd.DataFrame({"Predictor": ["dose"], "B": [3.0], "t": [1.5], "df": [28]})
    >>> bn.tidy(paper)
       term  estimate   se    df  null  n_eff
    0  dose       3.0  2.0  28.0   0.0    NaN
    """
    overrides = {"term": term, "estimate": estimate, "se": se, "t": t, "df": df}
    overrides |= {"null": null, "n_eff": n_eff} | as_printed(ci, level, p, ratio)
    return effects_table(read(source, overrides)[0])


def effects_table(effects: Effects) -> pd.DataFrame:
    """Write effects as a table. One that was an effects table keeps its other columns."""
    if (source := effects.source) is None:
        return effects.to_frame()
    if is_effects_table(source):
        numbers = {role: effects.per_row(role).copy() for role in NUMBERS}
        if set(JOINT) <= set(source.columns):
            numbers |= {
                role: np.full(len(effects), np.nan)
                if effects.f is None
                else effects.per_row(role).copy()
                for role in JOINT
            }
        return source.assign(term=flat_terms(effects.term).array, **numbers)
    table = effects.to_frame()
    # Row numbers are kept, so that the result lines up with a filtered source.
    return table.set_axis(source.index.copy()) if source.index.dtype.kind in "iu" else table
