"""Notice an effect that is clearly on the side that H1 does not predict."""

import numpy as np

from bayesnull._util.arrays import Mask, Values, some
from bayesnull.priors import Form
from bayesnull.result.analysis import Analysis

_CLEAR = 0.05


def opposite(analysis: Analysis) -> Mask:
    """Mark the rows whose effect is significant, two-sided, against the direction of H1."""
    marks = np.zeros(len(analysis), dtype=bool)
    for part in analysis.parts:
        if some(side := _predicted_side(part.curves.prior)):
            rows = slice(None) if part.rows is None else part.rows
            marks[rows] = part.curves.data.rules_out_side(side, _CLEAR / 2)
    return marks & ~np.isnan(analysis.log_bf)


def _predicted_side(prior: Form) -> Values:
    """Give 1 or −1 where H1 lies mostly on one side of the null, and otherwise 0."""
    low, high = prior.extent(1)
    return 1.0 * ((high > 0) & (-low < high / 4)) - ((low < 0) & (high < -low / 4))
