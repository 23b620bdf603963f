"""Bayes factors for every row of a table or term of a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
import pandas as pd

from bayesnull._util.checks import check_choice
from bayesnull._util.columns import with_columns
from bayesnull._util.names import listing
from bayesnull.adapters import read_effects
from bayesnull.api.partitions import attach_lazily, is_dask_frame
from bayesnull.api.table_priors import (
    Census,
    assign,
    bind_to_table,
    group_columns,
    needs_units,
)
from bayesnull.effects import NUMBERS, Effects
from bayesnull.errors import BayesNullError
from bayesnull.present.finding import SCALES
from bayesnull.priors import Prior
from bayesnull.priors.base import check_prior
from bayesnull.result import BayesFactor
from bayesnull.result.analysis import Analysis, analyse
from bayesnull.result.columns import result_columns
from bayesnull.result.evidence import checked_threshold
from bayesnull.result.layout import Layout
from bayesnull.result.observed import LIKELIHOODS, LikelihoodName, Observed

type Priors = Prior | Mapping[Any, Prior]

_ROLES = ("term", "estimate", "se", "t", "df", "null", "n_eff")
_RESULTS = ("se_corrected", "prior", "bf10", "log_bf10", "evidence", "rr_lower", "rr_upper")


def attach(
    source: Any,
    prior: Priors,
    *,
    estimate: Any = None,
    se: Any = None,
    t: Any = None,
    df: Any = None,
    null: Any = None,
    n_eff: Any = None,
    term: Any = None,
    likelihood: LikelihoodName = "corrected",
    against: Prior | None = None,
    threshold: float = 3,
    robustness: bool = True,
    suffix: str = "",
) -> pd.DataFrame:
    """Add Bayes factors to a table, or to the effects table of a model or test.

    Parameters
    ----------
    source : DataFrame, fitted model or test result
        Anything that `tidy` reads. It is never changed. A Dask frame gives a lazy Dask frame.
    prior : Prior or dict of Prior
        One model of H1, or one per term. Terms left out get missing results, and so does an
        intercept among other terms unless it is named.
    estimate, se, t, df, null, n_eff, term : column name or values, optional
        Override what was recognised.
    likelihood : {"corrected", "t", "normal"}
        As in `bayes_factor`. Standardized priors always use the noncentral t.
    against : Prior, optional
        An interval null or rival theory, in place of the point null.
    threshold : float
        B above this supports H1, and B below its reciprocal supports H0.
    robustness : bool
        Whether to add the robustness region.
    suffix : str
        Added to the names of the result columns, so that several priors can share a table.

    Returns
    -------
    DataFrame
        The table, with whichever of ``estimate``, ``se`` and ``df`` it lacked, then
        ``se_corrected``, ``prior``, ``bf10``, ``log_bf10``, ``evidence``, ``rr_lower`` and
        ``rr_upper``.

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
    overrides = dict(zip(_ROLES, (term, estimate, se, t, df, null, n_eff), strict=True))
    test = _Test(prior, overrides, likelihood, against, threshold)
    add_columns = partial(_with_results, test=test, robustness=robustness, suffix=suffix)
    if is_dask_frame(source):
        return cast(pd.DataFrame, attach_lazily(source, add_columns, prior, against, overrides))
    return add_columns(source, None)


def _with_results(
    source: Any, whole: Census | None, test: _Test, robustness: bool, suffix: str
) -> pd.DataFrame:
    if not isinstance(suffix, str):
        raise BayesNullError(f"suffix must be text, such as '_2', not {suffix!r}.")
    effects, analysis = test.run(source, whole)
    table = effects.table
    names = [name + suffix for name in _RESULTS[: None if robustness else -2]]
    if taken := [name for name in names if name in table.columns]:
        raise BayesNullError(
            f"The table already has {listing(taken)}, and nothing is overwritten. "
            "Pass suffix=, such as suffix='_2', to add a second set of results."
        )
    read = {role: effects.per_row(role) for role in ("estimate", "se", "df")}
    columns = {name: values for name, values in read.items() if name not in table.columns}
    results = result_columns(analysis, slice(None), robustness)
    # pandas copies an array that it is given, but not a Series.
    for name, values in zip(names, results.values(), strict=True):
        columns[name] = pd.Series(values, index=table.index, copy=False)
    return with_columns(table, columns)


def from_table(
    source: Any,
    prior: Priors,
    *,
    estimate: Any = None,
    se: Any = None,
    t: Any = None,
    df: Any = None,
    null: Any = None,
    n_eff: Any = None,
    term: Any = None,
    likelihood: LikelihoodName = "corrected",
    against: Prior | None = None,
    threshold: float = 3,
    robustness: bool = True,
    suffix: str = "",
) -> BayesFactor:
    """Give the `BayesFactor` whose columns `attach` would add, from the same arguments.

    `robustness` and `suffix` only shape those columns, so they change nothing here.
    """
    overrides = dict(zip(_ROLES, (term, estimate, se, t, df, null, n_eff), strict=True))
    effects, analysis = _Test(prior, overrides, likelihood, against, threshold).run(
        source, keep=True
    )
    analysis.scales = _scales(effects.table)
    labels = effects.table.index.copy()
    if not isinstance(source, pd.DataFrame):
        labels = effects.term.to_flat_index().rename(None)
    return BayesFactor(analysis, Layout((len(labels),), labels))


@dataclass(frozen=True)
class _Test:
    """What to read from a source, and what to test it against."""

    prior: Priors
    overrides: dict[str, Any]
    likelihood: str
    against: Prior | None
    threshold: float

    def run(
        self, source: Any, whole: Census | None = None, keep: bool = False
    ) -> tuple[Effects, Analysis]:
        """Read and test. With `keep`, the analysis outlives changes to the source."""
        check_choice(self.likelihood, "likelihood", LIKELIHOODS)
        threshold = checked_threshold(self.threshold)
        effects = read_effects(source, needs_units=needs_units(self.prior), **self.overrides)
        against = None
        if self.against is not None:
            check_prior(self.against, "against")
            against = bind_to_table(self.against, effects)
        numbers = *map(effects.per_row, NUMBERS), effects.t
        observed = Observed(self.likelihood, *(_compact(values, keep) for values in numbers))
        layout = Layout((len(effects.table),), effects.table.index)
        assignments = assign(self.prior, effects, whole)
        terms = _row_names(effects).copy(deep=True) if keep else None
        return effects, analyse(observed, assignments, against, threshold, layout, terms)


def _row_names(effects: Effects) -> pd.Index:
    """Where terms repeat, put the labels of their groups first."""
    if not (keys := group_columns(effects.table)) or effects.term.is_unique:
        return effects.term
    return pd.MultiIndex.from_frame(effects.table[[*keys, "term"]])


def _scales(table: pd.DataFrame) -> Any:
    """Read the scales that adapters name, and nothing else that a `scale` column may hold."""
    column = table.get("scale")
    if not isinstance(column, pd.Series) or not (named := column.isin(SCALES)).any():
        return None
    return np.where(named, column.to_numpy(dtype=object), np.array(None))


def _compact(values: Any, copy: bool) -> Any:
    """Turn a broadcast constant back into one number, which the engine handles faster."""
    if values is None:
        return None
    if len(values) and values.strides == (0,):
        return values[0]
    return np.array(values) if copy else values
