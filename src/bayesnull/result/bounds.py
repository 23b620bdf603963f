"""Effects on a scale that ends, such as a rank-biserial correlation."""

from dataclasses import replace

import numpy as np

from bayesnull._util.arrays import Values, magnitude, pick, some
from bayesnull._util.checks import refuse
from bayesnull.engine.marginal import normalised
from bayesnull.present.finding import RANKS
from bayesnull.result.analysis import Analysis, Part, Sample
from bayesnull.result.hypotheses import Hypotheses, described

_BOUNDS = {
    RANKS: (1, "State H1 on that correlation, not in the data's units, or use Standardized(...)."),
    "proportion difference": (1, "For percentage points, pass percent=True with the counts."),
    "percentage points": (100, "Check the units of the prior."),
}


def check_sizes(sample: Sample, hypotheses: Hypotheses) -> None:
    """Refuse a raw-unit H1 whose size is past the scale's end, as it would support H0."""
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


def within_scale(analysis: Analysis) -> Analysis:
    """Cut raw-unit priors at the ends of the scale, so that no estimate is impossible."""
    is_raw = described(analysis.hypotheses.h1, "quantity", len(analysis)) == "effect"
    scales = analysis.sample.remark("scale")
    ends: Values = np.inf
    for scale, (bound, _) in _BOUNDS.items():
        ends = np.where(is_raw & (scales == scale), bound, ends)[()]
    null = analysis.sample.observed.get("null", 0.0)
    return replace(analysis, parts=[_cut(part, ends, null) for part in analysis.parts])


@np.errstate(all="ignore")
def _cut(part: Part, ends: Values, null: Values) -> Part:
    rows = slice(None) if part.rows is None else part.rows
    prior, ends, null = part.curves.prior, pick(ends, rows), pick(null, rows)
    # A prior that lies wholly off the scale would have nothing left.
    ends = np.where((prior.lower < ends - null) & (prior.upper > -ends - null), ends, np.inf)[()]
    if not some((prior.lower < -ends - null) | (prior.upper > ends - null)):
        return part
    prior = normalised(prior.truncated(-ends - null, ends - null))
    return part._replace(curves=replace(part.curves, prior=prior))
