"""Binomial Bayes factors, from counts or from a table of counts or trials."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import check_counts, check_proportion, refuse
from bayesnull._util.columns import find_column
from bayesnull._util.frames import as_pandas
from bayesnull.api.group_values import PARAMETER, GroupedData
from bayesnull.api.pipeline import Settings, weigh
from bayesnull.api.sources import once, with_prior_last
from bayesnull.api.table_priors import column_values
from bayesnull.designs.columns import ColumnNames, read_outcome
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior
from bayesnull.priors.base import check_prior
from bayesnull.result.bayes_factor import BayesFactor
from bayesnull.result.layout import Layout, lay_out


def bayes_factor_binomial(
    source: Any = None,
    counts_or_prior: Any = None,
    trials_or_prior: Any = None,
    /,
    prior: Prior | None = None,
    *,
    successes: Any = None,
    trials: Any = None,
    by: ColumnNames = None,
    null: Any = 0.5,
    against: Prior | None = None,
    threshold: float = 3,
) -> BayesFactor:
    """Give the exact Bayes factor for successes out of trials.

    Call it as ``bayes_factor_binomial(successes, trials, prior)``, with or without names.

    Given a DataFrame first, `successes`, `trials` and `null` may name its columns. Without
    `trials`, each row is one trial, scored 1 or 0. ``by=`` then sums the counts within groups,
    such as subjects, and gives one row for each. A column or Series of the data, as `null` or in a
    prior, must then be constant in each group.

    Parameters
    ----------
    source, counts_or_prior, trials_or_prior
        The arguments by position: a DataFrame if there is one, the counts, and last the prior.
    successes, trials : int, array or Series
        The counts.
    prior : Prior
        What H1 predicts for the proportion minus `null`, or a `Beta` on the proportion itself.
        It must allow no proportion outside [0, 1].
    by : column name or list of them, optional
        The groups of a DataFrame within which counts are summed.
    null : float, array or Series
        The proportion under H0.
    against : Prior, optional
        An interval null or rival theory, in place of the point null.
    threshold : float
        B above this supports H1, and B below its reciprocal supports H0.

    Returns
    -------
    BayesFactor

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor_binomial(27, 32, prior=bn.Uniform(0, 0.5)).bf10)
    1293
    >>> trials = pd.DataFrame({"subject": list("aaabbb"), "correct": [1, 1, 1, 0, 1, 0]})
    >>> result = bn.bayes_factor_binomial(trials, "correct", by="subject", prior=bn.Beta(1, 1))
    >>> result.bf10.round(2).to_dict()
    {'a': 2.0, 'b': 0.67}
    """
    model, first, second, third = with_prior_last(prior, source, counts_or_prior, trials_or_prior)
    check_prior(model)
    settings = Settings(against=against, threshold=threshold)
    if isinstance(first := as_pandas(first), pd.DataFrame):
        successes, trials = once("successes", second, successes), once("trials", third, trials)
        return _from_table(first, successes, trials, model, by, null, settings)
    successes, trials = once("successes", first, successes), once("trials", second, trials)
    if successes is None or trials is None or third is not None or by is not None:
        raise BayesNullError(
            "Give successes, trials and a prior. For by=, or one trial per row, give a DataFrame "
            "first and name its columns."
        )
    return _from_counts(successes, trials, model, null, settings)


def _from_counts(
    successes: Any, trials: Any, prior: Prior, null: Any, settings: Settings
) -> BayesFactor:
    inputs = {"successes": successes, "trials": trials, "null": null}
    layout, (successes, trials, null) = lay_out(inputs, prior, *settings.rivals)
    check_counts(successes, trials, layout.labels)
    check_proportion(null, "null", layout.labels)
    observed = {"successes": np.round(successes), "trials": np.round(trials), "null": null}
    return weigh(observed, layout, prior, settings, "binomial")


def _from_table(
    data: pd.DataFrame,
    successes: Any,
    trials: Any,
    prior: Prior,
    by: ColumnNames,
    null: Any,
    settings: Settings,
) -> BayesFactor:
    """Test each row of counts, or the sums over `by`. Without `trials`, a row is one trial."""
    if successes is None:
        raise BayesNullError("Name the column of successes, as in successes='correct'.")
    hits, tries = _read_counts(data, successes, trials)
    index: pd.Index | None = data.index
    groups, grouped = None, GroupedData(data, by)
    if by is not None or trials is None:
        groups = grouped.groups
        index = groups.index()
        counted = ~np.isnan(hits + tries) & (groups.codes >= 0)
        hits, tries = (
            np.bincount(groups.codes[counted], n[counted], len(groups)) for n in (hits, tries)
        )
        hits = np.where(tries > 0, hits, np.nan)

    def per_row(value: Any, name: str = PARAMETER) -> Any:
        if groups is not None and grouped.is_column(value):
            value = grouped.per_group(value, name)
        elif isinstance(value, str):
            value = column_values(data, value, name)
        return value[0] if index is None and np.shape(value) == (1,) else value

    rivals = (each.mapped(per_row) for each in settings.rivals)
    return _from_counts(
        hits[0] if index is None else pd.Series(hits, index=index),
        tries[0] if index is None else tries,
        prior.mapped(per_row),
        per_row(null, "null"),
        replace(settings, against=next(rivals, None)),
    )


def _read_counts(data: pd.DataFrame, successes: Any, trials: Any) -> tuple[Floats, Floats]:
    if isinstance(successes, str):
        hits = read_outcome(find_column(data, successes, "successes"))
    else:
        hits = column_values(data, successes, "successes")
    tries = np.ones(1) if trials is None else column_values(data, trials, "trials")
    hits, tries = (np.broadcast_to(Layout((len(data),)).flat(n), len(data)) for n in (hits, tries))
    if trials is None:
        fix = "For counts, name the column of trials too."
        bad = (hits != 0) & (hits != 1) & ~np.isnan(hits)
        refuse(bad, hits, "A trial must be scored 1 or 0", fix, data.index)
    check_counts(hits, tries, data.index)
    return hits, tries
