"""A difference of two proportions as an effect."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.checks import check_counts
from bayesnull._util.frames import takes_polars
from bayesnull.adapters.counts import read_two_by_two
from bayesnull.adapters.proportions import proportion_effects
from bayesnull.errors import BayesNullError
from bayesnull.result.layout import lay_out


@takes_polars
def proportion_difference(
    counts: Any,
    trials: Any = None,
    other_counts: Any = None,
    other_trials: Any = None,
    *,
    percent: bool = False,
) -> pd.DataFrame:
    """Give the effects table of the first group's proportion minus the second's.

    The SE takes each rate after adding one success and one failure, or up to three of each in the
    smaller group, so it needs no events. It is enlarged wherever z² would pass both 1 and the
    likelihood-ratio statistic.

    Parameters
    ----------
    counts : 2×2 DataFrame or array, or the first group's successes
        A table has a row for each group, and the outcome of interest in its first column.
    trials, other_counts, other_trials : int, array or Series, optional
        The first group's trials, then the second's successes and trials. All four broadcast.
        A missing count or an empty group gives a missing effect.
    percent : bool
        Whether the effect, and so H1, is in percentage points.

    Returns
    -------
    DataFrame
        A row for each comparison, to pass to `bayes_factor` or `attach`.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.proportion_difference(30, 200, 20, 200, percent=True)[["estimate", "se"]].round(2)
       estimate    se
    0       5.0  3.34
    """
    others = {"trials": trials, "other_counts": other_counts, "other_trials": other_trials}
    absent = [name for name, values in others.items() if values is None]
    if len(absent) == len(others):
        cells, rows, columns = read_two_by_two(counts)
        named = pd.Index([f"{columns[0]}: {rows[0]} - {rows[1]}"])
        return proportion_effects(named, cells[..., None], percent).to_frame()
    if absent:
        raise BayesNullError(
            f"Counts need {' and '.join(absent)} too. Give each group's successes and trials, "
            "as in proportion_difference(3, 50, 1, 40), or one 2×2 table."
        )
    layout, numbers = lay_out({"counts": counts, **others})
    groups = np.reshape([np.broadcast_to(each, layout.rows) for each in numbers], (2, 2, -1))
    for successes, size in groups:
        check_counts(successes, size, layout.labels)
    groups = np.round(groups)
    if not layout.shape and not groups[:, 1].all():
        raise BayesNullError("A group has no trials, so it has no proportion. Check the counts.")
    cells = np.stack([groups[:, 0], groups[:, 1] - groups[:, 0]], axis=1)
    cells[..., ~groups[:, 1].all(axis=0)] = np.nan
    term = pd.RangeIndex(layout.rows) if layout.labels is None else layout.labels
    if not layout.shape:
        term = pd.Index(["group 1 - group 2"])
    table = proportion_effects(term, cells, percent).to_frame()
    return table if layout.labels is None else table.set_axis(layout.labels)
