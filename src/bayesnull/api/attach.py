"""Bayes factors for every row of a table or term of a model."""

from dataclasses import replace
from functools import partial
from typing import Any, cast

import pandas as pd

from bayesnull._util.frames import takes_polars
from bayesnull.api.partitions import attach_lazily, is_dask_frame
from bayesnull.api.pipeline import RECORDED, Settings, analyse_effects, check_suffix, with_results
from bayesnull.api.sources import as_printed, read, read_rows
from bayesnull.api.table_priors import Census, Priors, needs_units
from bayesnull.engine.likelihoods import LikelihoodName
from bayesnull.priors import Prior


@takes_polars
def attach(
    source: Any,
    prior: Priors,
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
    likelihood: LikelihoodName | RECORDED = RECORDED,
    against: Prior | RECORDED | None = RECORDED,
    threshold: float | RECORDED = RECORDED,
    robustness: bool = True,
    suffix: str = "",
) -> pd.DataFrame:
    """Add Bayes factors to a table, or to the effects table of a model or test.

    On a table of earlier results, `likelihood`, `against`, `threshold` and any overrides are
    those that it recorded, unless they are given.

    Parameters
    ----------
    source : DataFrame, fitted model or test result
        Anything that `tidy` reads. It is never changed. A Dask frame gives a lazy Dask frame.
    prior : Prior or dict of Prior
        One model of H1, or one per term. Terms left out get missing results, and so does an
        intercept among other terms unless it is named.
    estimate, se, t, df, null, n_eff, term : column name or values, optional
        Override what was recognised.
    ci, level, p, ratio
        As in `tidy`.
    likelihood : {"auto", "corrected", "t", "normal"}
        As in `bayes_factor`. Standardized priors always use the noncentral t.
    against : Prior, optional
        An interval null or rival theory, in place of the point null.
    threshold : float
        B above this supports H1, and B below its reciprocal supports H0. The default is 3.
    robustness : bool
        Whether to add the robustness region.
    suffix : str
        Added to the names of the result columns, so that several priors can share a table.

    Returns
    -------
    DataFrame
        The table, with whichever of ``estimate``, ``se`` and ``df`` it lacked, then
        ``se_corrected``, ``prior``, ``bf10``, ``log_bf10``, ``evidence``, ``rr_lower``,
        ``rr_upper`` and ``bayesnull_record``, from which `report` and `plot` work.

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> table = pd.DataFrame({"term": ["dose", "age"], "estimate": [-14, 0.1], "se": [5, 0.2]})
    >>> priors = {"dose": bn.HalfNormal(-20), "age": bn.Uniform(0, 3)}
    >>> bn.attach(table, priors)[["term", "prior", "bf10", "evidence"]].round(2)
       term      prior   bf10 evidence
    0  dose  H(0, -20)  19.35       H1
    1   age    U[0, 3]   0.13       H0
    """
    check_suffix(suffix)
    overrides = {"term": term, "estimate": estimate, "se": se, "t": t, "df": df}
    overrides |= {"null": null, "n_eff": n_eff} | as_printed(ci, level, p, ratio)
    settings = Settings(likelihood, against, threshold)
    add_results = partial(_attach, prior, overrides, settings, robustness, suffix)
    if is_dask_frame(source):
        return cast(pd.DataFrame, attach_lazily(source, add_results, prior, settings, overrides))
    return add_results(source, None)


def _attach(
    prior: Priors,
    overrides: dict[str, Any],
    settings: Settings,
    robustness: bool,
    suffix: str,
    source: Any,
    whole: Census | None,
) -> pd.DataFrame:
    effects, recalled = (read_rows if whole else read)(source, overrides, needs_units(prior))
    if whole is not None and recalled is None:
        # A table that is read in parts is too long to be searched for rows that overlap.
        effects = replace(effects, overlap=None)
    analysis = analyse_effects(effects, prior, settings, recalled, whole)
    return with_results(effects, analysis, robustness, suffix)
