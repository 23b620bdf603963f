"""Hand an analysis to the presenters as plain values."""

from typing import TYPE_CHECKING, Any

import numpy as np

from bayesnull.engine.marginal import normalised
from bayesnull.errors.checks import check_limit
from bayesnull.present.finding import Finding
from bayesnull.priors.form import pick
from bayesnull.result.analysis import Analysis
from bayesnull.result.columns import observed_columns
from bayesnull.result.combining import prior_curves

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_REPORTED_ROWS = 100_000


def findings(analysis: Analysis, rows: Any, names: Any, robustness: bool = True) -> list[Finding]:
    """Describe each row for a sentence or a table."""
    check_limit(len(rows), MOST_REPORTED_ROWS, "A report's rows", "Use to_frame() instead.")
    observed = analysis.observed.take(rows)
    notation, size, standardized, against = (pick(field, rows) for field in analysis.description)
    fields = observed_columns(analysis, rows) | {
        "term": names,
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


def plot_one(analysis: Analysis, row: int, finding: Finding, ax: "Axes | None") -> "Axes":
    """Draw one row's priors and likelihood."""
    from bayesnull.present.plots.densities import plot_prior_and_likelihood

    curves = prior_curves(analysis, np.array([row]))
    data, per_unit = curves.data.take(row), pick(curves.per_unit, row)
    priors = {f"H1: {finding.notation}": curves.prior.take(row)}
    with np.errstate(all="ignore"):
        if analysis.against is not None:
            null = analysis.observed.null
            rival = analysis.against.mapped(lambda values: values[row])
            form = analysis.observed._replace(null=pick(null, row)).effect_form(rival, None)
            priors[f"H0: {finding.against}"] = normalised(form)
        peak, width = data.bulk()
        return plot_prior_and_likelihood(
            finding,
            priors,
            lambda effect: data.log_ratio(effect * per_unit),
            (peak / per_unit, width / per_unit),
            data.support() or (-np.inf, np.inf),
            ax,
        )
