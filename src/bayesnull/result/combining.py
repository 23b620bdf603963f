"""Turn the rows of an analysis into one Bayes factor."""

from dataclasses import replace
from typing import Any

import numpy as np

from bayesnull._util.arrays import Floats, pick
from bayesnull.engine.curves import MixedCurves, PriorCurves, SummedCurves
from bayesnull.engine.likelihoods import BinomialLikelihood, Likelihood, NormalLikelihood
from bayesnull.engine.marginal import normalised
from bayesnull.engine.pooled import pool
from bayesnull.errors import BayesNullError
from bayesnull.present.finding import FROM_NULL, SEVERAL
from bayesnull.priors import Form
from bayesnull.result.analysis import Analysis, Assignment, Description, log_bayes_factors
from bayesnull.result.observed import Observed


def independent(analysis: Analysis, rows: Any) -> Analysis:
    """Give each row its own effect, which multiplies their Bayes factors."""
    curves, log_bf = SummedCurves(analysis.curves, rows), analysis.log_bf[rows].sum(keepdims=True)
    observed = Observed(analysis.observed.likelihood)
    return _one_row(analysis, rows, "independent", observed=observed, curves=curves, log_bf=log_bf)


def common(analysis: Analysis, rows: Any) -> Analysis:
    """Give all rows one effect, which multiplies their likelihoods."""
    part = prior_curves(analysis, rows)
    with np.errstate(all="ignore"):
        data, per_unit = pool(part.data.take(rows), pick(part.per_unit, rows), len(rows))
        rival: Floats = 0.0
        if analysis.against is not None:
            form = normalised(analysis.observed.effect_form(analysis.against, None))
            rival = log_bayes_factors(PriorCurves(data, _shared(form, rows), per_unit, 0.0), 1)
    curves = PriorCurves(data, _shared(part.prior, rows), per_unit, rival)
    observed = _pooled_observation(analysis.observed.take(rows), data, per_unit)
    log_bf = log_bayes_factors(curves, 1)
    against = analysis.against and analysis.against.mapped(lambda values: pick(values, rows[0]))
    changes = {"observed": observed, "curves": curves, "log_bf": log_bf, "against": against}
    combined = _one_row(analysis, rows, "common", **changes)
    if observed.estimate is not None and np.ptp(pick(analysis.observed.null, rows)) > 0:
        combined.scales = FROM_NULL
    return combined


def prior_curves(analysis: Analysis, rows: Any) -> PriorCurves:
    """Find the likelihood and prior of rows that share a family of prior."""
    curves = analysis.curves
    if isinstance(curves, MixedCurves) and np.ptp(curves.part_of[rows]) == 0:
        curves = curves.parts[curves.part_of[rows[0]]]
    if not isinstance(curves, PriorCurves):
        raise _several_priors()
    return curves


def _several_priors() -> BayesNullError:
    return BayesNullError(
        "A common effect has one prior, but these rows have several. "
        "Give them all the same prior, or use effect='independent'."
    )


def _shared(form: Form, rows: Any) -> Form:
    first = form.take(rows[0])
    if any(np.any(a != b) for a, b in zip(form.take(rows).numbers(), first.numbers(), strict=True)):
        raise _several_priors()
    return first


def _pooled_observation(observed: Observed, data: Likelihood, per_unit: Floats) -> Observed:
    """Summarise the pooled data, where an estimate or a count can."""
    if isinstance(data, BinomialLikelihood):
        trials = data.successes + data.failures
        return Observed("binomial", null=data.null, successes=data.successes, trials=trials)
    null = constant(observed.null, np.nan if observed.likelihood == "binomial" else 0.0)
    if isinstance(data, NormalLikelihood):
        return Observed(observed.likelihood, null + data.z / per_unit, 1 / per_unit, np.inf, null)
    return Observed(observed.likelihood, null=null)


def constant(values: Any, otherwise: Any) -> Any:
    """Give the value that all rows share, or `otherwise`."""
    first = np.ravel(values)[0]
    return first if np.all(values == first) else otherwise


def _one_row(analysis: Analysis, rows: Any, effect: str, **changes: Any) -> Analysis:
    notation, size, standardized, against = (pick(field, rows) for field in analysis.description)
    combined = replace(analysis, terms=None, combined=(effect, len(rows)), **changes)
    combined.scales = constant(pick(analysis.scales, rows), None)
    notation = str(constant(notation, SEVERAL))
    if notation != SEVERAL:
        combined.assignments = [Assignment(analysis.prior_of(rows[0]))]
    # Several priors are stretched together, so the size is the factor itself.
    combined.description = Description(
        notation,
        1.0 if notation == SEVERAL else np.ravel(size)[0],
        constant(standardized, False),
        against if against is None else str(constant(against, SEVERAL)),
    )
    return combined
