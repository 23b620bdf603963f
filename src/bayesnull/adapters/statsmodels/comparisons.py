"""Contrasts and comparisons of means."""

import re
from typing import Any

import numpy as np
import pandas as pd

from bayesnull.adapters.counts import log_odds_ratio
from bayesnull.adapters.tables.nulls import hidden_null
from bayesnull.effects import effects_table


def read_contrast(result: Any) -> pd.DataFrame:
    """Read `t_test`, whose right-hand side is not stored; `f_test` gives an omnibus table."""
    if result.distribution == "F":
        return _omnibus(result.fvalue, result.df_num, result.df_denom)
    if result.distribution == "chi2":
        # Here `df_denom` counts the constraints.
        return _omnibus(result.statistic / result.df_denom, result.df_denom, np.inf)
    estimate, se, t = map(np.ravel, (result.effect, result.sd, result.tvalue))
    return effects_table(
        [f"c{row}" for row in range(estimate.size)],
        estimate,
        se,
        result.df_denom if result.distribution == "t" else np.inf,
        hidden_null(estimate, se, t),
    )


def read_pairwise(result: Any) -> pd.DataFrame:
    """Read `t_test_pairwise`, which labels b − a as "b-a"."""
    labels = [re.sub(r"^(-?[^-]+)-(-?[^-]+)$", r"\1 - \2", text) for text in result.contrast_labels]
    table: pd.DataFrame = result.result_frame
    return table.assign(term=labels)


def read_tukey(result: Any) -> pd.DataFrame:
    """Read `pairwise_tukeyhsd`: second group − first, with `std_pairs` equal to SE / √2."""
    groups = pd.Index(result.groupsunique).astype(str)
    first, second = np.triu_indices(len(groups), 1)
    return effects_table(
        groups[second] + " - " + groups[first],
        result.meandiffs,
        np.sqrt(2) * result.std_pairs,
        result.df_total,
    )


def read_two_means(samples: Any) -> pd.DataFrame:
    """Read `CompareMeans`, which has not chosen a test yet, as a pooled and a Welch row."""
    n1, n2 = samples.d1.nobs, samples.d2.nobs
    difference = samples.d1.mean - samples.d2.mean
    tests = {
        "pooled": (samples.std_meandiff_pooledvar, n1 + n2 - 2, 0.0, n1 * n2 / (n1 + n2)),
        "Welch": (samples.std_meandiff_separatevar, samples.dof_satt()),
    }
    tables = [
        effects_table(_per_column(f"d1 - d2 ({name})", difference), difference, *numbers)
        for name, numbers in tests.items()
    ]
    return pd.concat(tables, ignore_index=True)


def read_mean(sample: Any) -> pd.DataFrame:
    """Read `DescrStatsW`, whose weights count as frequencies."""
    terms = _per_column("mean", sample.mean)
    return effects_table(terms, sample.mean, sample.std_mean, sample.nobs - 1, n_eff=sample.nobs)


def read_counts(table: Any) -> pd.DataFrame:
    """Read `Table2x2` from its counts as given, since it shifts zeros silently."""
    return log_odds_ratio(table.table_orig)


def _omnibus(f: Any, numerator: float, denominator: float) -> pd.DataFrame:
    return pd.DataFrame({"term": ["c0"], "F": np.ravel(f), "df1": numerator, "df2": denominator})


def _per_column(name: str, values: Any) -> list[str]:
    return [f"{name} {column}" for column in range(len(values))] if np.ndim(values) else [name]
