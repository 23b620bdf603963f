"""Catch a prior that is too large for a bounded effect, which would pass for evidence for H0."""

import numpy as np

from bayesnull._util.arrays import magnitude
from bayesnull._util.checks import refuse
from bayesnull.present.finding import RANKS
from bayesnull.result.analysis import Sample
from bayesnull.result.hypotheses import Hypotheses

_BOUNDS = {
    RANKS: (1, "State H1 on that correlation, not in the data's units, or use Standardized(...)."),
    "proportion difference": (1, "For percentage points, pass percent=True with the counts."),
    "percentage points": (100, "Check the units of the prior."),
}


def check_sizes(sample: Sample, hypotheses: Hypotheses) -> None:
    """Refuse a raw-unit H1 whose size is past the end of the effect's scale."""
    if "scale" not in sample.remarks:
        return
    for prior, rows in hypotheses.h1:
        scales = sample.remark("scale", slice(None) if rows is None else rows)
        for scale, (bound, fix) in _BOUNDS.items():
            if prior.quantity == "effect" and np.any(on_scale := scales == scale):
                lower, upper = prior.form().lower, prior.form().upper
                reach = np.maximum(magnitude(lower), magnitude(upper))
                size = np.minimum(prior.size, reach)
                rule = f"On the scale of {scale!r}, the size of H1 must be at most {bound}"
                refuse(on_scale & (size > bound), size, rule, fix)
