"""A 2×2 table of counts as a log odds ratio."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.checks import as_number, as_numbers
from bayesnull._util.frames import takes_polars
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError


@takes_polars
def log_odds_ratio(counts: Any, *, correction: float = 0.0) -> pd.DataFrame:
    """Give the effects table of a 2×2 table of counts.

    For ``[[a, b], [c, d]]`` the estimate is ln(ad / bc): the log odds of the first column in the
    first row, minus that in the second row. Its SE is √(1/a + 1/b + 1/c + 1/d), a large-sample
    formula that is rough when a cell is below about 5.

    Parameters
    ----------
    counts : 2×2 DataFrame or array
        Whole counts without margins, such as ``pd.crosstab(group, outcome)``.
    correction : float
        Added to every cell. An empty cell needs one; 0.5 is the usual choice.

    Returns
    -------
    DataFrame
        One row, whose `term` gives the direction and whose `scale` is "log odds ratio".

    Examples
    --------
    >>> import bayesnull as bn
    >>> counts = pd.DataFrame({"better": [30, 20], "same": [10, 20]}, index=["drug", "placebo"])
    >>> bn.log_odds_ratio(counts)[["term", "estimate", "se"]]
                                 term  estimate        se
    0  better vs same: drug - placebo  1.098612  0.483046
    """
    return read_counts(counts, as_number(correction, "correction")).to_frame()


def read_counts(counts: Any, correction: float = 0.0) -> Effects:
    """Give the effect that `log_odds_ratio` tabulates."""
    cells = _checked_cells(counts, correction)
    labelled = isinstance(counts, pd.DataFrame)
    rows = counts.index if labelled else ("row 1", "row 2")
    columns = counts.columns if labelled else ("column 1", "column 2")
    log_odds = np.log(cells[:, 0] / cells[:, 1])
    return Effects(
        term=pd.Index([f"{columns[0]} vs {columns[1]}: {rows[0]} - {rows[1]}"]),
        estimate=log_odds[0] - log_odds[1],
        se=np.sqrt(np.sum(1 / cells)),
        scale="log odds ratio",
    )


def _checked_cells(counts: Any, correction: float) -> Any:
    cells = as_numbers(counts, "counts")
    if np.shape(cells) != (2, 2):
        raise BayesNullError(
            f"counts must be a 2×2 table, but has shape {np.shape(cells)}. "
            "Leave out the margins, and keep two rows and two columns."
        )
    if not np.all(np.isfinite(cells) & (cells >= 0) & (cells == np.floor(cells))):
        raise BayesNullError(
            f"counts must be whole numbers from 0 up, not {cells.tolist()}. Pass the raw counts, "
            "not proportions or Yates-shifted counts."
        )
    if not (cells.sum(axis=0).all() and cells.sum(axis=1).all()):
        raise BayesNullError("counts has an empty row or column, so it has no odds to compare.")
    if correction < 0:
        raise BayesNullError(f"correction must not be negative, but is {correction:g}.")
    if not (cells + correction).all():
        raise BayesNullError(
            "counts has an empty cell, so the log odds ratio is infinite. Call "
            "bayesnull.log_odds_ratio(counts, correction=0.5) to add a half to every cell."
        )
    return cells + correction
