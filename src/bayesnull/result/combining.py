"""Turn the rows of an analysis into one Bayes factor."""

from itertools import chain

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, pick, shared
from bayesnull._util.names import listing
from bayesnull.effects import POOLED
from bayesnull.engine.curves import SummedCurves
from bayesnull.engine.likelihoods import Purpose
from bayesnull.engine.likelihoods.base import take_rows
from bayesnull.engine.pooled import pool
from bayesnull.errors import BayesNullError
from bayesnull.present.finding import FROM_NULL
from bayesnull.priors import Form
from bayesnull.result.analysis import (
    Analysis,
    Combination,
    Part,
    Sample,
    analyse,
    log_bayes_factors,
    prior_curves,
)
from bayesnull.result.hypotheses import Hypotheses
from bayesnull.result.naming import Naming

_MOST_NOTES = 3


def independent(analysis: Analysis) -> Analysis:
    """Give each row its own effect, which multiplies their Bayes factors."""
    analysis, rows = studies(analysis, "product")
    sample = Sample({}, Naming(1), _remarks(analysis, rows))
    curves, log_bf = SummedCurves(analysis.curves, rows), analysis.log_bf[rows].sum(keepdims=True)
    combined = Combination("independent", analysis, rows)
    return Analysis(sample, _hypotheses(analysis, rows), [], curves, log_bf, combined)


def common(analysis: Analysis) -> Analysis:
    """Give all rows one effect, which multiplies their likelihoods."""
    analysis, rows = studies(analysis, "pooling")
    if np.any(pick(analysis.sample.observed.get("df1", np.nan), rows) >= 1):
        raise BayesNullError(
            "An F does not say which way its differences go, so studies cannot share its effect. "
            "Combine a contrast, or use effect='independent'."
        )
    if (found := analysis.part_with(rows)) is None:
        raise _several_priors()
    part, places = found
    h1, h0 = _shared(part.curves.prior, places), part.h0 and _shared(part.h0, places)
    each = take_rows(analysis.sample.observed, rows)
    with np.errstate(all="ignore"):
        data = part.curves.data.take(places)
        per_unit = np.broadcast_to(pick(part.curves.per_unit, places), len(rows))
        reading, observed = pool(data, per_unit), data.summary(per_unit, each)
        curves = prior_curves(reading, h1, h0, 1)
        log_bf = log_bayes_factors(curves, 1)
    remarks = _remarks(analysis, rows)
    if "estimate" in observed and np.ptp(each["null"]) > 0:
        remarks["scale"] = FROM_NULL
    return Analysis(
        Sample(observed, Naming(1), remarks),
        _hypotheses(analysis, rows),
        [Part(None, part.likelihood, reading.se, curves, h0)],
        curves,
        log_bf,
        Combination("common", analysis, rows),
    )


def studies(analysis: Analysis, purpose: Purpose) -> tuple[Analysis, Codes]:
    """Analyse the rows as evidence to be joined, refusing any that rest on the same data."""
    rows = analysis.known_rows()
    rows = rows[np.broadcast_to(analysis.sample.remark("overlap", rows) != POOLED, len(rows))]
    if not len(rows):
        raise BayesNullError("These rows are pooled estimates. Combine the studies themselves.")
    overlap = pd.Series(np.broadcast_to(analysis.sample.remark("overlap", rows), len(rows)))
    if (repeated := overlap[overlap != ""].loc[lambda texts: texts.duplicated()]).size:
        names = analysis.sample.naming.written(rows[overlap == repeated.iloc[0]][:4]) or []
        raise BayesNullError(
            f"{listing(names)} come from one model or from the same people, so their evidence is "
            "not independent and cannot be combined. Test them jointly, with bn.anova or "
            "bn.compare_models, or keep one row from each data set."
        )
    return analyse(analysis.sample, analysis.hypotheses, purpose), rows


def _remarks(analysis: Analysis, rows: Codes) -> dict[str, str]:
    """Keep the scale that the rows share, and their first few caveats."""
    notes = (
        text.split("; ") for text in pd.unique(np.ravel(analysis.sample.remark("notes", rows)))
    )
    distinct = list(dict.fromkeys(filter(None, chain.from_iterable(notes))))
    shown = [*distinct[:_MOST_NOTES], *["see the rows for more"] * (len(distinct) > _MOST_NOTES)]
    return {"scale": shared(analysis.sample.remark("scale", rows), ""), "notes": "; ".join(shown)}


def _hypotheses(analysis: Analysis, rows: Codes) -> Hypotheses:
    """Give the hypotheses that the rows share, with all their priors if those differ."""
    if np.ptp(pick(analysis.hypotheses.threshold, rows)) > 0:
        raise BayesNullError("These rows differ in threshold. Pass one threshold= for all.")
    first = analysis.hypotheses.of_row(rows[0])
    is_shared = shared(pick(analysis.description.notation, rows), None) is not None
    return first if is_shared else first._replace(h1=analysis.hypotheses.h1)


def _several_priors() -> BayesNullError:
    return BayesNullError(
        "A common effect has one prior and one likelihood, but these rows have several. "
        "Give them all the same, or use effect='independent'."
    )


def _shared(form: Form, rows: Codes) -> Form:
    first = form.take(rows[0])
    if any(np.any(a != b) for a, b in zip(form.take(rows).numbers(), first.numbers(), strict=True)):
        raise _several_priors()
    return first
