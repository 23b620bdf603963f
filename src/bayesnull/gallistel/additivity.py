"""Whether two factors add (Gallistel 2009, Illustration 3)."""

from collections.abc import Hashable, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from bayesnull._util.checks import check_choice
from bayesnull._util.names import listing
from bayesnull.designs.columns import Names
from bayesnull.errors import BayesNullError, warn
from bayesnull.gallistel.slopes import compare_lines
from bayesnull.priors import Uniform
from bayesnull.result import BayesFactor
from bayesnull.result.functions import from_estimate
from bayesnull.result.observed import LikelihoodName


def additivity(
    data: pd.DataFrame,
    dv: Hashable,
    *,
    x: Hashable,
    factor: Hashable,
    levels: Sequence[object],
    subject: Hashable | None = None,
    by: Names = None,
    converge: Literal["high", "low", "either"] = "either",
    likelihood: LikelihoodName = "corrected",
    threshold: float = 3,
) -> BayesFactor:
    """Test that two conditions have the same slope, against lines that converge.

    H1 is uniform over the slope differences that keep the lines from crossing within the
    range tested. That limit comes from the gap between the lines, not from the
    slope difference under test. H0 is additivity.

    Parameters
    ----------
    data : DataFrame
        Long data.
    dv, x, factor : column name
        The outcome, the numeric predictor, and the column of conditions.
    levels : pair
        ``(a, b)`` tests a's slope minus b's.
    subject : column name, optional
        Pools subjects: each one's slope difference is a score, tested across subjects.
    by : column name or list, optional
        Gives one row per group. Use ``by="subject"`` for a test per subject.
    converge : {"high", "low", "either"}
        The end of `x` towards which H1 lets the lines converge. Name one only if the theory
        does: lines that converge at the other end then count against H1.
    likelihood, threshold
        As in `bayes_factor`.

    Returns
    -------
    BayesFactor
        Its ``prior`` holds the limit, and ``sensitivity()`` varies it.

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> data = pd.DataFrame({"shelf": [1, 2, 3, 4, 5] * 2, "ring": ["wide"] * 5 + ["tight"] * 5})
    >>> data["grasp"] = [0.92, 0.79, 0.71, 0.58, 0.50, 0.61, 0.50, 0.38, 0.31, 0.20]
    >>> result = bn.additivity(data, "grasp", x="shelf", factor="ring", levels=("wide", "tight"))
    >>> result.prior.notation, result.evidence
    ('U[-0.15, 0.15]', 'H0')
    """
    check_choice(converge, "converge", ("high", "low", "either"))
    groups, lines = compare_lines(data, dv, x, factor, levels, subject, by)
    untested = np.isnan(lines.gap + lines.se)
    if untested.all():
        raise BayesNullError(
            "The lines have no gap to close, so additivity cannot be tested. "
            "It needs a factor that has an effect."
        )
    high = -lines.gap / (lines.highest - lines.pivot) * (converge != "low")
    low = lines.gap / (lines.pivot - lines.lowest) * (converge != "high")
    index = groups.index()
    if index is not None and untested.any():
        warn(
            f"There is no result for {listing(index[untested], 5)}. Additivity needs two lines "
            "with a gap between them, and enough data to give their slopes an SE."
        )
    estimate, se, df, lower, upper = (
        values[0] if index is None else pd.Series(values, index=index)
        for values in (*lines[:3], np.minimum(high, low) + 0.0, np.maximum(high, low) + 0.0)
    )
    prior = Uniform(lower, upper)
    return from_estimate(estimate, se, df, prior=prior, likelihood=likelihood, threshold=threshold)
