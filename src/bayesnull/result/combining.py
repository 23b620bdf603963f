"""Turn the rows of an analysis into one Bayes factor."""

from dataclasses import replace
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from bayesnull._util.arrays import Codes, Floats, pick, shared
from bayesnull._util.names import listing
from bayesnull.effects import POOLED, join_notes
from bayesnull.engine.curves import SummedCurves
from bayesnull.engine.likelihoods import Purpose
from bayesnull.engine.likelihoods.base import Likelihood, Observed, Reading, take_rows
from bayesnull.engine.likelihoods.normal import NormalLikelihood
from bayesnull.engine.marginal import normalised
from bayesnull.engine.pooled import disagreement, pool
from bayesnull.engine.random_effects import MeanLikelihood, SpreadLikelihood, Studies
from bayesnull.errors import BayesNullError
from bayesnull.present.finding import FROM_NULL
from bayesnull.present.sentences import counted
from bayesnull.priors import Form, HalfCauchy, Point, Prior
from bayesnull.priors.base import check_prior
from bayesnull.result.analysis import (
    Analysis,
    Combination,
    Part,
    Sample,
    analyse,
    log_bayes_factors,
    prior_curves,
)
from bayesnull.result.hypotheses import Assignment, Hypotheses
from bayesnull.result.naming import Naming

_MOST_NOTES = 3
_PLAIN_DISAGREEMENT = 0.01


def independent(analysis: Analysis) -> Analysis:
    """Give each row its own effect, which multiplies their Bayes factors."""
    analysis, rows = studies(analysis, "product")
    sample = Sample({}, Naming(1), _remarks(analysis, rows))
    curves, log_bf = SummedCurves(analysis.curves, rows), analysis.log_bf[rows].sum(keepdims=True)
    combined = Combination("independent", analysis, rows)
    return Analysis(sample, _hypotheses(analysis, rows), [], curves, log_bf, combined)


def common(analysis: Analysis) -> Analysis:
    """Give all rows one effect, which multiplies their likelihoods."""
    rows = _Shared.of(analysis, "pooling")
    remarks = _remarks(rows.analysis, rows.rows)
    with np.errstate(all="ignore"):
        q, df = disagreement(rows.data, rows.per_unit), len(rows.rows) - 1
        if chdtrc(df, q) < _PLAIN_DISAGREEMENT and df:
            note = f"the data sets disagree, Q({df}) = {q:.1f}, so one shared effect is doubtful"
            remarks["notes"] = str(join_notes(note, remarks["notes"]))
        summary = rows.data.summary(rows.per_unit, rows.observed)
        return rows.joined("common", pool(rows.data, rows.per_unit), summary, remarks)


def random(analysis: Analysis, heterogeneity: Prior | None) -> Analysis:
    """Draw each row's effect from one normal distribution, and test its mean."""
    rows = _Shared.of(analysis, "random")
    if not rows.data.is_normal:
        raise BayesNullError(
            "Random effects need estimates with a normal likelihood. Give each study's estimate "
            "and SE (Cohen's d, Fisher's z or a log ratio will do) and a prior in those units, "
            "without likelihood='t'."
        )
    if heterogeneity is None:
        size = np.ravel(pick(rows.analysis.description.size, rows.rows))[0]
        heterogeneity = HalfCauchy(size / 2) if size else Point(0)
    with np.errstate(all="ignore"):
        tau = normalised(_checked_heterogeneity(heterogeneity))
        errors = 1 / rows.per_unit
        each = Studies(rows.data.bulk()[0] * errors, errors)
        remarks = _remarks(rows.analysis, rows.rows)
        summary = NormalLikelihood(each.mean).summary(np.array([each.per_unit]), rows.observed)
        # A normal's interval would take the estimate of the SD between studies for certain.
        summary = {**summary, "df": max(len(rows.rows) - 1.0, 1.0)}
        spread = rows.joined(
            "random", Reading(SpreadLikelihood(each, rows.h1), each.per_unit, np.nan), {}, {}, tau
        )
        spread = replace(
            spread, hypotheses=spread.hypotheses._replace(h1=[Assignment(heterogeneity)])
        )
        mean = rows.joined(
            "random", Reading(MeanLikelihood(each, tau), each.per_unit, np.nan), summary, remarks
        )
    return replace(mean, combined=Combination("random", rows.analysis, rows.rows, spread))


def _checked_heterogeneity(prior: Prior) -> Form:
    check_prior(prior, "heterogeneity")
    is_fixed = all(isinstance(value, float) for value in prior.parameters())
    if not is_fixed or prior.quantity != "effect" or prior.form().lower < 0:
        raise BayesNullError(
            "heterogeneity is one prior on the SD between studies, in the estimates' units, so it "
            f"must allow no negative value. Give one such as bn.HalfNormal(0.2), not {prior!r}."
        )
    return prior.form()


class _Shared(NamedTuple):
    """Rows that are all about one quantity, and so have one prior."""

    analysis: Analysis
    rows: Codes
    likelihood: str
    observed: Observed
    data: Likelihood
    per_unit: Floats
    h1: Form
    h0: Form | None

    @classmethod
    def of(cls, analysis: Analysis, purpose: Purpose) -> Self:
        analysis, rows = studies(analysis, purpose)
        observed = take_rows(analysis.sample.observed, rows)
        if np.any(observed.get("df1", np.nan) >= 1):
            raise BayesNullError(
                "An F does not say which way its differences go, so studies cannot share its "
                "effect. Combine a contrast, or use effect='independent'."
            )
        if (found := analysis.part_with(rows)) is None:
            raise _several_priors()
        (_, likelihood, _, curves, h0), at = found
        per_unit = np.broadcast_to(pick(curves.per_unit, at), len(rows))
        priors = _shared(curves.prior, at), h0 and _shared(h0, at)
        return cls(analysis, rows, likelihood, observed, curves.data.take(at), per_unit, *priors)

    def joined(
        self,
        effect: str,
        reading: Reading,
        summary: Observed,
        remarks: dict[str, str],
        prior: Form | None = None,
    ) -> Analysis:
        """Test the one row that `reading` holds, under H1 or else under `prior`."""
        h0 = None if prior else self.h0
        curves = prior_curves(reading, prior or self.h1, h0, 1)
        if "estimate" in summary and np.ptp(self.observed["null"]) > 0:
            remarks = remarks | {"scale": FROM_NULL}
        return Analysis(
            Sample(summary, Naming(1), remarks),
            _hypotheses(self.analysis, self.rows),
            [Part(None, self.likelihood, reading.se, curves, h0)],
            curves,
            log_bayes_factors(curves, 1),
            Combination(effect, self.analysis, self.rows),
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
    has_prior = ~np.isnan(analysis.size)
    if lost := int(np.sum(has_prior & np.isnan(analysis.log_bf))):
        distinct.insert(0, f"{counted(lost, 'row')} had no result to include")
    shown = [*distinct[:_MOST_NOTES], *["see the rows for more"] * (len(distinct) > _MOST_NOTES)]
    kept = {name: shared(analysis.sample.remark(name, rows), "") for name in ("scale", "symbol")}
    return kept | {"notes": "; ".join(shown)}


def _hypotheses(analysis: Analysis, rows: Codes) -> Hypotheses:
    """Give the hypotheses that the rows share, with all their priors if those differ."""
    if np.ptp(pick(analysis.hypotheses.threshold, rows)) > 0:
        raise BayesNullError("These rows differ in threshold. Pass one threshold= for all.")
    first = analysis.hypotheses.of_row(rows[0])
    is_shared = shared(pick(analysis.description.notation, rows), None) is not None
    return first if is_shared else first._replace(h1=analysis.hypotheses.h1)


def _several_priors() -> BayesNullError:
    return BayesNullError(
        "A common or mean effect has one prior and one likelihood, but these rows have several. "
        "Give them all the same, or use effect='independent'."
    )


def _shared(form: Form, rows: Codes) -> Form:
    first = form.take(rows[0])
    if any(np.any(a != b) for a, b in zip(form.take(rows).numbers(), first.numbers(), strict=True)):
        raise _several_priors()
    return first
