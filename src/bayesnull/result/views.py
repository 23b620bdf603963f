"""Hand an analysis to the presenters as plain values."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from bayesnull._util.arrays import Codes, pick, shared
from bayesnull._util.checks import check_limit
from bayesnull._util.verdicts import verdict_names
from bayesnull.engine.likelihoods.base import statistic, take_rows
from bayesnull.engine.likelihoods.normal import CorrectedLikelihood
from bayesnull.engine.likelihoods.student import FEWEST_POOLED_DF
from bayesnull.engine.marginal import log_bf
from bayesnull.errors import BayesNullError
from bayesnull.present.finding import (
    COMBINED_NAMES,
    CORRELATION,
    FISHER_SCALES,
    RANKS,
    RATIOS,
    SCALES,
    SEVERAL,
    TYPICAL,
    Estimate,
    Finding,
)
from bayesnull.present.methods import MOST_NAMED, Method, Model, size_name
from bayesnull.priors import Prior
from bayesnull.result.analysis import Analysis, analyse
from bayesnull.result.caveats import notes, opposite, sides
from bayesnull.result.hypotheses import Assignment
from bayesnull.result.robustness import regions, sensitivity_curves
lazy from bayesnull.present.plots import densities, evidence

MOST_REPORTED_ROWS = 100_000
_MOST_LISTED_STUDIES = 200


def findings(analysis: Analysis, rows: Codes, robustness: bool = True) -> list[Finding]:
    """Describe each row for a sentence or a table."""
    check_limit(
        len(rows), MOST_REPORTED_ROWS, "The number of rows in a report", "Use to_frame() instead."
    )
    observed = take_rows(analysis.sample.observed, rows)
    scale = np.asarray(analysis.sample.remark("scale", rows), dtype=object)
    fields: dict[str, Any] = {
        **observed,
        **{name: pick(values, rows) for name, values in analysis.description._asdict().items()},
        "term": np.array(analysis.sample.naming.written(rows), dtype=object),
        "scale": np.where(np.isin(scale, list(SCALES)), scale, np.array(None)),
        "notes": pick(notes(analysis), rows),
        "side": pick(sides(analysis), rows),
        "opposite": opposite(analysis)[rows],
        "symbol": analysis.sample.remark("symbol", rows),
        "log_bf": analysis.log_bf[rows],
        "threshold": pick(analysis.hypotheses.threshold, rows),
    }
    if analysis.combined and not analysis.parts:
        _, source, members, _ = analysis.combined
        fields["null"] = shared(pick(source.sample.observed.get("null", np.nan), members), np.nan)
    fields["verdict"] = verdict_names(fields["log_bf"], fields["threshold"])
    if "f" in observed:
        fields["scale"] = np.where(np.isnan(observed["f"]), fields["scale"], TYPICAL)
    is_exact = np.asarray(fields["likelihood"]) == CORRELATION
    fields["scale"] = np.where(is_exact, CORRELATION, fields["scale"])
    if "se" in observed:
        fields |= {"t": statistic(observed), "se_corrected": pick(analysis.se_used(), rows)}
    if robustness:
        fields["lower"], fields["upper"] = regions(analysis, rows)
    fixed = Finding._field_defaults | {"combined": _combined(analysis)}
    columns = (
        np.broadcast_to(fields[name], len(rows)).tolist() if name in fields else repeat(fixed[name])
        for name in Finding._fields
    )
    return list(map(Finding._make, zip(*columns, strict=False)))


def with_studies(result: Analysis, found: list[Finding]) -> list[Finding]:
    """Put the rows behind a combined finding above it, each with the B that it has alone."""
    if not result.combined or len(result.combined.rows) > _MOST_LISTED_STUDIES:
        return found
    effect, source, rows, _ = result.combined
    studies = findings(analyse(source.sample, source.hypotheses), rows)
    return [*studies, found[0]._replace(term=COMBINED_NAMES[effect])]


def _combined(analysis: Analysis) -> tuple[str, int] | None:
    return analysis.combined and (analysis.combined.effect, len(analysis.combined.rows))


def method(result: Analysis) -> Method:
    """Describe how the rows that have a result were analysed, before any combining."""
    analysis = result.combined.source if result.combined else result
    rows, (h1, h0, _, threshold) = analysis.known_rows(), analysis.hypotheses
    observed = take_rows(analysis.sample.observed, rows)
    rivals = list(_in_use(analysis, h0))
    point_null = [None] * (sum(len(own) for _, own in rivals) < len(rows))
    se, df = observed.get("se", np.nan), observed.get("df", np.nan)
    names = np.asarray(pick(analysis.description.likelihood, rows))
    names = np.where(names == "pooling", np.where(df < FEWEST_POOLED_DF, "matched", "t"), names)
    # With infinite df, each of these is a plain normal.
    names = np.where((df == np.inf) & np.isin(names, ["t", "matched"]), "normal", names)
    names = np.where(
        (df == np.inf) & np.isin(names, ["joint", "joint matched"]), "joint normal", names
    )
    has_correction = np.isin(names, ["corrected", "guarded"])
    corrected = CorrectedLikelihood.se_used({"se": se, "df": df})
    spread = result.combined.heterogeneity if result.combined else None
    is_fisher_z = np.isin(analysis.sample.remark("scale", rows), FISHER_SCALES)
    return Method(
        likelihoods=list(dict.fromkeys(names.ravel().tolist())),
        corrected=bool(np.any(has_correction & (corrected > se))),
        guarded=bool(np.any(has_correction & (pick(analysis.se_used(), rows) > corrected))),
        df_rules=[
            rule for rule in pd.unique(np.ravel(analysis.sample.remark("df_rule", rows))) if rule
        ],
        fisher_z=bool(np.any(is_fisher_z & (names != CORRELATION))),
        ratios=bool(np.isin(analysis.sample.remark("scale", rows), list(RATIOS)).any()),
        has_p=not result.combined and ("r" in observed or bool(np.isfinite(df).any())),
        ranks=bool(np.any(analysis.sample.remark("scale", rows) == RANKS)),
        models=[
            Model(prior, len(own), analysis.sample.naming.written(own[:MOST_NAMED]) or [])
            for prior, own in _in_use(analysis, h1)
        ],
        against=[*dict.fromkeys(prior for prior, _ in rivals), *point_null],
        null=shared(observed.get("null", 0.0), np.nan),
        thresholds=np.unique(pick(threshold, rows)).tolist(),
        combined=_combined(result),
        heterogeneity=spread.hypotheses.h1[0].prior if spread else None,
    )


def _in_use(analysis: Analysis, models: Sequence[Assignment]) -> Iterator[tuple[Prior, Codes]]:
    """Give each prior for its rows that have a result, in the order of the table."""
    known = ~np.isnan(analysis.log_bf)
    everywhere = np.arange(len(analysis))
    used = [(prior, everywhere if rows is None else rows) for prior, rows in models]
    for prior, rows in sorted(used, key=lambda pair: pair[1][:1].tolist()):
        if (kept := known[rows]).any():
            yield _for_rows(prior, np.flatnonzero(kept)), rows[kept]


def _for_rows(prior: Prior, rows: Codes) -> Prior:
    """Keep some rows' parameters, each as one number if they share it."""
    return prior.mapped(lambda values: shared(pick(values, rows), pick(values, rows)))


def plot_one(analysis: Analysis, row: int, ax: Axes | None) -> Axes:
    """Draw one row's priors and likelihood."""
    (finding,) = findings(analysis, np.array([row]), robustness=False)
    (part,) = (analysis if analysis.combined else analysis.of_row(row)).parts
    data, per_unit = part.curves.data.take(0), pick(part.curves.per_unit, 0)
    priors = {f"H1: {finding.notation}": data.drawn(part.curves.prior.take(0))}
    if part.h0 is not None:
        priors[f"H0: {finding.against}"] = data.drawn(part.h0.take(0))
    with np.errstate(all="ignore"):
        peaks = np.array([data.bulk(), *data.lesser_peaks()])
        heights = data.log_ratio(peaks[:, 0])
        return densities.plot_prior_and_likelihood(
            finding,
            priors,
            lambda effect: data.log_ratio(effect * per_unit),
            # A pooled likelihood's other peaks need room only if they are high enough to be seen.
            peaks[~(heights <= heights[0] - 5) | (heights == heights[0])] / per_unit,
            data.support() or (0.0 if finding.df1 > 1 else -np.inf, np.inf),
            ax,
        )


def only_row(analysis: Analysis, call: str) -> int:
    """Give the one row that has a result."""
    rows = analysis.known_rows()
    if len(rows) > 1:
        first = analysis.sample.naming.labels[rows[:1]].tolist()[0]
        raise BayesNullError(
            f"This plot shows one row, but there are {len(rows):,}. "
            f"Pick one, as in result[{first!r}].{call}."
        )
    return int(rows[0])


def plot_posterior(
    analysis: Analysis, row: int, estimate: Estimate, label: str | None, ax: Axes | None
) -> Axes:
    """Draw one row's prior and posterior."""
    if not estimate.sd > 0:
        raise BayesNullError("H1 allows one value only, so its posterior has no curve to draw.")
    (finding,) = findings(analysis, np.array([row]), robustness=False)
    part, (at,) = analysis.part_with(np.array([row])) or (analysis.parts[0], [row])
    data, per_unit = part.curves.data.take(at), pick(part.curves.per_unit, at)
    prior = part.curves.prior.take(at)
    if label and analysis.parts:
        finding = finding._replace(notation=analysis.hypotheses.h1[0].prior.notation)
    with np.errstate(all="ignore"):
        total = log_bf(data, prior.times(per_unit))
        return densities.plot_posterior(
            finding,
            prior,
            lambda effect: data.log_ratio(effect * per_unit) + prior.log_density(effect) - total,
            estimate,
            label,
            ax,
        )


def plot_sensitivity(analysis: Analysis, sizes: Any, ax: Axes | None) -> Axes:
    """Draw the one row's B against the size of H1."""
    rows = np.array([only_row(analysis, "plot_sensitivity()")])
    sizes, values = sensitivity_curves(analysis, rows, sizes)
    if sizes.size < 2:
        raise BayesNullError("A curve needs two or more sizes. Give more, or leave sizes out.")
    (finding,) = findings(analysis, rows)
    name = "multiple of each chosen size"
    if finding.notation != SEVERAL:
        name = size_name(analysis.hypotheses.of_row(int(rows[0])).h1[0].prior)
    return evidence.plot_sensitivity(finding, sizes[0], values[0], name, ax)


def plot_many(analyses: Sequence[Analysis], ax: Axes | None) -> Axes:
    """Draw the evidence in each row that any of the results has some for."""
    naming, combined = analyses[0].sample.naming, analyses[0].combined
    threshold = analyses[0].hypotheses.threshold
    for other in analyses:
        same_rows = naming.labels.equals(other.sample.naming.labels)
        if not same_rows or np.any(other.hypotheses.threshold != threshold):
            raise BayesNullError("Both results must have the same rows, in order, and threshold.")
    values = np.array([each.log_bf for each in analyses])
    notations = [
        shared(pick(each.description.notation, each.known_rows()), SEVERAL) for each in analyses
    ]
    rows = np.flatnonzero(~np.isnan(values).all(axis=0))
    return evidence.plot_bars(
        values[:, rows],
        pick(threshold, rows),
        [None if notation == SEVERAL else notation for notation in notations],
        lambda at: naming.written(rows[at]) or ["Combined" if combined else ""],
        naming.heading,
        ax,
    )
