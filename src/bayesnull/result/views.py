"""Hand an analysis to the presenters as plain values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes

from bayesnull._util.arrays import Floats, pick
from bayesnull._util.checks import check_limit
from bayesnull.engine.marginal import normalised
from bayesnull.errors import BayesNullError
from bayesnull.present.finding import FISHER_Z, SEVERAL, Finding
from bayesnull.present.methods import MOST_NAMED, Method, Model, size_name
from bayesnull.priors import Prior
from bayesnull.result.columns import observed_columns
from bayesnull.result.combining import constant, prior_curves
from bayesnull.result.selection import Selection
from bayesnull.result.sensitivity import sensitivity_curves
lazy from bayesnull.present.plots import densities, evidence

MOST_REPORTED_ROWS = 100_000


def findings(selection: Selection, rows: Any, robustness: bool = True) -> list[Finding]:
    """Describe each row for a sentence or a table."""
    check_limit(len(rows), MOST_REPORTED_ROWS, "A report's rows", "Use to_frame() instead.")
    analysis = selection.analysis
    observed = analysis.observed.take(rows)
    notation, size, standardized, against = (pick(field, rows) for field in analysis.description)
    fields = observed_columns(analysis, rows) | {
        "term": np.array(selection.names(rows), dtype=object),
        "notation": notation,
        "size": size,
        "against": against,
        "likelihood": np.where(standardized, "noncentral", observed.likelihood),
        "log_bf": analysis.log_bf[rows],
    }
    fields.pop("n_eff", None)
    if observed.se is not None:
        fields |= {"t": observed.statistic(), "se_corrected": analysis.se_corrected(rows)}
    if robustness:
        fields["lower"], fields["upper"] = analysis.regions(rows)
    columns = (np.broadcast_to(values, len(rows)).tolist() for values in fields.values())
    shared = {"threshold": analysis.threshold, "combined": analysis.combined}
    return [
        Finding(**dict(zip(fields, values, strict=True)), **shared)  # type: ignore[arg-type]
        for values in zip(*columns, strict=True)
    ]


def method(selection: Selection, combined: tuple[str, int] | None) -> Method:
    """Describe how the rows that have a result were analysed."""
    analysis, rows = selection.analysis, selection.known_rows()
    observed = analysis.observed.take(rows)
    known = np.zeros(len(analysis.log_bf), dtype=bool)
    known[rows] = True
    models = []
    for prior, own in analysis.assignments:
        at = rows if own is None else np.flatnonzero(known[own])
        if len(at):
            names = selection.names((at if own is None else own[at])[:MOST_NAMED])
            models.append(Model(_for_rows(prior, at), len(at), names or []))
    kinds = {"noncentral" if m.prior.standardized else observed.likelihood: 0 for m in models}
    return Method(
        likelihoods=list(kinds),
        corrected=observed.se is not None
        and bool(np.any(analysis.se_corrected(rows) > observed.se)),
        fisher_z=bool(np.any(pick(analysis.scales, rows) == FISHER_Z)),
        has_p=not combined and observed.df is not None and bool(np.isfinite(observed.df).any()),
        models=models,
        against=[analysis.against and _for_rows(analysis.against, rows)],
        null=0.0 if observed.null is None else constant(observed.null, np.nan),
        thresholds=[analysis.threshold],
        combined=combined,
    )


def _for_rows(prior: Prior, rows: Any) -> Prior:
    """Keep some rows' parameters, each as one number if they share it."""

    def kept(values: Floats) -> Floats:
        return constant(pick(values, rows), pick(values, rows))

    return prior.mapped(kept)


def plot_one(selection: Selection, row: int, ax: Axes | None) -> Axes:
    """Draw one row's priors and likelihood."""
    analysis, rows = selection.analysis, np.array([row])
    (finding,) = findings(selection, rows, robustness=False)
    curves = prior_curves(analysis, rows)
    data, per_unit = curves.data.take(row), pick(curves.per_unit, row)
    priors = {f"H1: {finding.notation}": curves.prior.take(row)}
    with np.errstate(all="ignore"):
        if analysis.against is not None:
            form = analysis.observed.take(row).effect_form(_for_rows(analysis.against, rows), None)
            priors[f"H0: {finding.against}"] = normalised(form)
        top = data.log_ratio(data.bulk()[0])
        # A pooled likelihood's other peaks need room only if they are high enough to be seen.
        lesser = [peak for peak in data.lesser_peaks() if data.log_ratio(peak[0]) > top - 5]
        return densities.plot_prior_and_likelihood(
            finding,
            priors,
            lambda effect: data.log_ratio(effect * per_unit),
            np.array([data.bulk(), *lesser]) / per_unit,
            data.support() or (-np.inf, np.inf),
            ax,
        )


def plot_sensitivity(selection: Selection, sizes: Any, ax: Axes | None) -> Axes:
    """Draw the one row's B against the size of H1."""
    rows = selection.known_rows()
    if len(rows) > 1:
        first = selection.labels[rows[:1]].tolist()[0]
        raise BayesNullError(
            f"This plot shows one row, but there are {len(rows):,}. "
            f"Pick one, as in result[{first!r}].plot_sensitivity()."
        )
    sizes, log_bf = sensitivity_curves(selection.analysis, rows, sizes)
    if sizes.size < 2:
        raise BayesNullError("A curve needs two or more sizes. Give more, or leave sizes out.")
    (finding,) = findings(selection, rows)
    name = "multiple of each chosen size"
    if finding.notation != SEVERAL:
        name = size_name(selection.analysis.prior_of(rows[0]))
    return evidence.plot_sensitivity(finding, sizes[0], log_bf[0], name, ax)


def plot_many(selections: Sequence[Selection], ax: Axes | None) -> Axes:
    """Draw the evidence in each row that any of the results has some for."""
    first, threshold = selections[0], selections[0].analysis.threshold
    for other in selections:
        same_rows = first.labels[first.span].equals(other.labels[other.span])
        if not same_rows or other.analysis.threshold != threshold:
            raise BayesNullError("Both results must have the same rows, in order, and threshold.")
    log_bf = np.array([each.analysis.log_bf[each.span] for each in selections])
    notations = [
        constant(pick(each.analysis.description.notation, each.known_rows()), SEVERAL)
        for each in selections
    ]
    drawn = ~np.isnan(log_bf).all(axis=0)
    rows, combined = first.rows[drawn], first.analysis.combined
    return evidence.plot_bars(
        log_bf[:, drawn],
        threshold,
        [None if notation == SEVERAL else notation for notation in notations],
        lambda at: first.names(rows[at]) or ["Combined" if combined else ""],
        first.heading,
        ax,
    )
