"""A 2×2 table of counts as a log odds ratio."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.checks import as_number
from bayesnull._util.frames import takes_polars
from bayesnull.adapters.crosstab import Crosstab, read_crosstab
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError

ENLARGED = "the SE was enlarged, as so few cases cannot bear the usual one"


@takes_polars
def log_odds_ratio(counts: Any, *, correction: float = 0.0) -> pd.DataFrame:
    """Give the effects table of a 2×2 table of counts.

    For ``[[a, b], [c, d]]`` the estimate is ln(ad / bc): the log odds of the first column in the
    first row, minus that in the second row. Its SE is √(1/a + 1/b + 1/c + 1/d). With few
    events in unequal groups that can overstate the evidence, so it is enlarged, with a note,
    wherever z² would pass the likelihood-ratio statistic by more than 1, or an empty cell expects
    under twice the correction.

    Parameters
    ----------
    counts : 2×2 DataFrame or array
        Whole counts, such as ``pd.crosstab(group, outcome)``.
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
    observed, rows, columns = read_two_by_two(counts)
    cells = _corrected(observed, correction)
    estimate = np.log(cells[0, 0] / cells[0, 1]) - np.log(cells[1, 0] / cells[1, 1])
    usual = np.sqrt(np.sum(1 / cells))
    # In unequal groups, a correction can turn the estimate against the counts themselves.
    agrees = estimate * np.linalg.det(observed) > 0
    # An empty cell says little where few cases were expected, whatever is added to it.
    borne = np.where(observed > 0, cells, np.minimum(cells, _expected(observed) / 2))
    se = np.maximum(np.sqrt(np.sum(1 / borne)), least_se(estimate, agrees * deviance(observed)))
    return Effects(
        term=pd.Index([f"{columns[0]} vs {columns[1]}: {rows[0]} - {rows[1]}"]),
        estimate=estimate,
        se=se,
        scale="log odds ratio",
        notes=ENLARGED if se > usual else None,
    )


def read_two_by_two(counts: Any) -> Crosstab:
    """Read two groups' counts of two outcomes."""
    table = read_crosstab(counts)
    if table.cells.shape != (2, 2):
        raise BayesNullError(
            f"counts must be a 2×2 table, but has shape {table.cells.shape}. Leave out the "
            "margins, and keep two rows and two columns. For more, use bayesnull.contingency."
        )
    if not table.cells.sum(axis=1).all():
        raise BayesNullError("counts has an empty row, so it has no two groups to compare.")
    return table


def deviance(cells: Floats) -> Floats:
    """Give G², the likelihood-ratio statistic for independence of the first two axes."""
    return np.maximum(2 * rel_entr(cells, _expected(cells)).sum((0, 1)), 0)


def _expected(cells: Floats) -> Floats:
    return np.asarray(cells.sum(1, keepdims=True) * cells.sum(0, keepdims=True) / cells.sum((0, 1)))


def least_se(estimate: Values, g_squared: Values) -> Values:
    """Give the SE below which a normal likelihood claims more than the exact one can.

    A normal's largest B is exp(z² / 2), and the exact one's is exp(G² / 2). The slack of 1 leaves
    ordinary data with their familiar SE.
    """
    return np.abs(estimate) / np.sqrt(g_squared + 1)


def _corrected(cells: Floats, correction: float) -> Floats:
    if not cells.sum(axis=0).all():
        raise BayesNullError(
            "counts has an empty column, so it has no odds to compare. "
            "Use bayesnull.proportion_difference, which needs no events."
        )
    if correction < 0:
        raise BayesNullError(f"correction must not be negative, but is {correction:g}.")
    if not (cells + correction).all():
        raise BayesNullError(
            "counts has an empty cell, so the log odds ratio is infinite. Call "
            "bayesnull.log_odds_ratio(counts, correction=0.5) to add a half to every cell."
        )
    return cells + correction
