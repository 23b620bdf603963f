"""Contrasts and comparisons of means."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.terms import flat_terms
from bayesnull.adapters.layouts import fill_draft
from bayesnull.adapters.tables.draft import Draft, complete
from bayesnull.adapters.tables.rounding import hidden_null
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.effects import Effects, fingerprint


def read_frame(table: pd.DataFrame) -> Effects:
    """Read a table that a result holds, for an adapter that knows more than the table shows."""
    draft = Draft.start(Sheet(table), {}, True)
    fill_draft(draft)
    effects = complete(draft)
    return replace(effects, source=None, term=flat_terms(effects.term))


def read_contrast(result: Any) -> Effects | pd.DataFrame:
    """Read `t_test`, whose right-hand side is not stored; `f_test` gives an omnibus table."""
    if result.distribution == "F":
        return _omnibus(result.fvalue, result.df_num, result.df_denom)
    if result.distribution == "chi2":
        # Here `df_denom` counts the constraints.
        return _omnibus(result.statistic / result.df_denom, result.df_denom, np.inf)
    estimate, se, t = map(np.ravel, (result.effect, result.sd, result.tvalue))
    return Effects(
        term=pd.Index(result.c_names),
        estimate=estimate,
        se=se,
        df=float(result.df_denom) if result.distribution == "t" else np.inf,
        null=hidden_null(estimate, se, t),
        # The result keeps neither the fit nor the covariance of its rows.
        overlap=fingerprint(estimate, se),
    )


def read_pairwise(result: Any) -> Effects:
    """Read `t_test_pairwise`, which labels b − a as "b-a"."""
    labels = [re.sub(r"^(-?[^-]+)-(-?[^-]+)$", r"\1 - \2", text) for text in result.contrast_labels]
    effects = read_frame(result.result_frame.assign(term=labels))
    return replace(effects, overlap=fingerprint(effects.estimate, effects.se))


def read_tukey(result: Any) -> Effects:
    """Read `pairwise_tukeyhsd`: second group − first, with `std_pairs` equal to SE / √2."""
    groups = pd.Index(result.groupsunique).astype(str)
    first, second = np.triu_indices(len(groups), 1)
    return Effects(
        term=groups[second] + " - " + groups[first],
        estimate=_flat(result.meandiffs),
        se=np.sqrt(2) * _flat(result.std_pairs),
        df=np.asarray(result.df_total, dtype=float)[()],
        overlap=fingerprint(result.meandiffs, result.std_pairs),
    )


def read_two_means(samples: Any) -> Effects:
    """Read `CompareMeans`, which has not chosen a test yet, as a pooled and a Welch row."""
    n1, n2 = samples.d1.nobs, samples.d2.nobs
    difference = samples.d1.mean - samples.d2.mean

    def stacked(pooled: Any, welch: Any) -> Floats:
        return _flat([np.full(np.size(difference), _flat(each)) for each in (pooled, welch)])

    pooled, welch = (_per_column(f"d1 - d2 ({test})", difference) for test in ("pooled", "Welch"))
    return Effects(
        term=pd.Index(pooled + welch),
        estimate=stacked(difference, difference),
        se=stacked(samples.std_meandiff_pooledvar, samples.std_meandiff_separatevar),
        df=stacked(n1 + n2 - 2, samples.dof_satt()),
        n_eff=stacked(n1 * n2 / (n1 + n2), np.nan),
        overlap=fingerprint(samples.d1.mean, samples.d2.mean, n1, n2),
    )


def read_mean(sample: Any) -> Effects:
    """Read `DescrStatsW`, whose weights count as frequencies."""
    term, n = pd.Index(_per_column("mean", sample.mean)), float(sample.nobs)
    return Effects(
        term=term, estimate=_flat(sample.mean), se=_flat(sample.std_mean), df=n - 1, n_eff=n
    )


def _flat(values: Any) -> Floats:
    return np.asarray(values, dtype=float).ravel()


def _omnibus(f: Any, numerator: float, denominator: float) -> pd.DataFrame:
    return pd.DataFrame({"term": ["c0"], "F": np.ravel(f), "df1": numerator, "df2": denominator})


def _per_column(name: str, values: Any) -> list[str]:
    return [f"{name} {column}" for column in range(len(values))] if np.ndim(values) else [name]
