"""Binomial Bayes factors from a table of counts or trials."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import refuse
from bayesnull._util.columns import find_column
from bayesnull.api.table_priors import column_values
from bayesnull.designs.columns import Names, as_list, find_columns, read_outcome
from bayesnull.designs.groups import Groups, one_each, split_by
from bayesnull.priors import Prior
from bayesnull.result import BayesFactor
from bayesnull.result.functions import from_counts
from bayesnull.result.layout import Layout, given_priors
from bayesnull.result.observed import check_counts


def from_count_table(
    data: pd.DataFrame,
    successes: Any,
    trials: Any = None,
    *,
    prior: Prior,
    by: Names = None,
    null: Any = 0.5,
    against: Prior | None = None,
    threshold: float = 3,
) -> BayesFactor:
    """Test each row of counts, or the sums over `by`. Without `trials`, a row is one trial."""
    given_priors(prior, against)
    hits, tries = _read_counts(data, successes, trials)
    index: pd.Index | None = data.index
    groups = None
    if by is not None or trials is None:
        groups = split_by(find_columns(data, by=as_list(by))["by"], len(data))
        index = groups.index()
        counted = ~np.isnan(hits + tries) & (groups.codes >= 0)
        hits, tries = (
            np.bincount(groups.codes[counted], n[counted], len(groups)) for n in (hits, tries)
        )
        hits = np.where(tries > 0, hits, np.nan)

    def per_row(value: Any, name: str = "A parameter of the prior") -> Any:
        if isinstance(value, str):
            values = column_values(data, value, name)
            value = values if groups is None else _per_group(values, groups, value, data.index)
        return value[0] if index is None and np.shape(value) == (1,) else value

    return from_counts(
        hits[0] if index is None else pd.Series(hits, index=index),
        tries[0] if index is None else tries,
        prior=prior.mapped(per_row),
        null=per_row(null, "null"),
        against=against and against.mapped(per_row),
        threshold=threshold,
    )


def _read_counts(data: pd.DataFrame, successes: Any, trials: Any) -> tuple[Floats, Floats]:
    if isinstance(successes, str):
        hits = read_outcome(find_column(data, successes, "successes"))
    else:
        hits = column_values(data, successes, "successes")
    tries = np.float64(1) if trials is None else column_values(data, trials, "trials")
    hits, tries = (np.broadcast_to(Layout((len(data),)).flat(n), len(data)) for n in (hits, tries))
    if trials is None:
        fix = "For counts, name the column of trials too."
        bad = (hits != 0) & (hits != 1) & ~np.isnan(hits)
        refuse(bad, hits, "A trial must be scored 1 or 0", fix, data.index)
    check_counts(hits, tries, data.index)
    return hits, tries


def _per_group(values: Floats, groups: Groups, name: str, labels: pd.Index) -> Floats:
    """Take each group's one value of a column."""
    known = np.flatnonzero((groups.codes >= 0) & ~np.isnan(values))
    shared = np.append(values, np.nan)[one_each(groups.codes[known], known, len(groups))]
    rule = f"Column {name!r} must have one value in each group"
    differs = values[known] != shared[groups.codes[known]]
    refuse(differs, values[known], rule, "Add what it depends on to by=.", labels[known])
    return shared
