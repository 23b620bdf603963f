"""Each row's estimate and interval, for a forest plot."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import betaincinv, ndtri, stdtrit

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import check_limit
from bayesnull.errors import BayesNullError
from bayesnull.present.plots import forest
from bayesnull.result.analysis import Analysis, analyse
from bayesnull.result.views import findings


def plot_forest(result: Analysis, ax: Axes | None) -> Axes:
    """Draw the rows that have a result, then the one that stands for them all."""
    analysis, rows = result, result.known_rows()
    if result.combined:
        # Each row keeps the B that it has alone.
        _, source, rows, _ = result.combined
        analysis = analyse(source.sample, source.hypotheses)
    check_limit(
        len(rows),
        forest.MOST_ROWS,
        "The number of rows in a forest plot",
        "Filter the table first.",
    )
    if not np.isnan(analysis.sample.observed.get("df1", np.nan)).all():
        raise BayesNullError("An F has no signed estimate to draw. Use plot(), or bn.contrast.")
    quantity, intervals = _intervals(analysis)
    found, intervals = findings(analysis, rows, robustness=False), intervals[rows]
    if result.combined:
        found += findings(result, np.arange(1), robustness=False)
        intervals = np.vstack([intervals, _intervals(result)[1]])
    return forest.plot_forest(found, intervals, quantity, ax)


def _intervals(analysis: Analysis) -> tuple[str | None, Floats]:
    """Name the axis, unless it is the estimate's own, and give each estimate and its 95% limits."""
    observed = {
        name: np.broadcast_to(v, len(analysis)) for name, v in analysis.sample.observed.items()
    }
    combined = analysis.combined
    source = (combined.source if combined else analysis).sample.observed
    if "trials" in observed:
        hits, misses = observed["successes"], observed["trials"] - observed["successes"]
        lower = np.where(hits > 0, betaincinv(hits, misses + 1, 0.025), 0)
        upper = np.where(misses > 0, betaincinv(hits + 1, misses, 0.975), 1)
        return "Proportion", np.column_stack([hits / np.maximum(hits + misses, 1), lower, upper])
    if "r" in source and "se" not in source:
        # Fisher's z is pooled by its precision, and its interval is turned back into r.
        z, weights = np.broadcast_arrays(np.arctanh(source["r"]), np.maximum(source["n"] - 3, 1e-9))
        if combined:
            z, weights = (
                np.average(z[combined.rows], weights=weights[combined.rows]),
                weights[combined.rows].sum(),
            )
        limits = np.atleast_1d(z)[:, None] + np.multiply.outer(weights**-0.5, [0, -1, 1]) * ndtri(
            0.975
        )
        return "Correlation", np.tanh(limits) if analysis.parts else limits * np.nan
    quantity, df = None, observed.get("df", np.inf)
    centre, se = np.full((2, len(analysis)), np.nan)
    is_standardized = any(prior.standardized for prior, _ in analysis.hypotheses.h1)
    if is_standardized and (analysis.combined or np.isnan(source.get("se", np.nan)).all()):
        quantity, df = "Cohen's d", np.inf
        for _, _, _, curves, _ in analysis.parts:
            centre, se = (
                each / curves.per_unit + 0 * analysis.log_bf for each in curves.data.bulk()
            )
    elif "se" in observed:
        centre, se = observed["estimate"], observed["se"]
    reach = se * stdtrit(df, 0.975)
    return quantity, np.column_stack([centre, centre - reach, centre + reach])
