"""How large the effect is, if H1 is true."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from bayesnull._util.arrays import Codes, Floats, pick, shared
from bayesnull._util.checks import as_number, check_proportion
from bayesnull._util.progress import each_block
from bayesnull.engine.posterior import SUMMARIES, summarise
from bayesnull.errors import BayesNullError
from bayesnull.present.finding import RATIOS, Estimate
from bayesnull.result import views
from bayesnull.result.analysis import Analysis, Part, analyse
from bayesnull.result.bounds import within_scale
from bayesnull.result.layout import Layout

_ROWS = 2048


class _Summary:
    """One of `SUMMARIES`, in the form of the inputs."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, posterior: Any, owner: type | None = None) -> Any:
        if posterior is None:
            return self
        return posterior._layout.wrap(posterior._values[SUMMARIES.index(self._name)], self._name)


@dataclass(frozen=True, eq=False, repr=False)
class Posterior:
    """The effect under H1, given the data. Make one with `BayesFactor.posterior`.

    Like the prior, it describes the estimate minus the null, or Cohen's d. A rank-biserial
    correlation or a difference of proportions is kept within its scale.

    Attributes
    ----------
    mean, sd, median : float, array or Series
    lower, upper : float, array or Series
        The central interval that holds `level` of the posterior.
    level : float
    heterogeneity : Posterior or None
        After ``combine("random")``, the posterior of the SD between studies.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.bayes_factor(5, 2, prior=bn.HalfNormal(4)).posterior()
    Effect under H1: median 4.03, 95% interval [0.812, 7.52], mean 4.06, SD 1.72
    """

    _values: Floats
    _analysis: Analysis
    _layout: Layout
    level: float
    heterogeneity: Posterior | None = None
    _subject: str = "Effect"

    mean = _Summary()
    sd = _Summary()
    median = _Summary()
    lower = _Summary()
    upper = _Summary()

    def to_frame(self) -> pd.DataFrame:
        """Give the summaries as a table, with a row for each test.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.bayes_factor(5, 2, prior=bn.HalfNormal(4)).posterior().to_frame().round(2)
           mean    sd  median  lower  upper
        0  4.06  1.72    4.03   0.81   7.52
        """
        index = self._analysis.sample.naming.labels
        return pd.DataFrame(self._values.T, index=index.copy(), columns=list(SUMMARIES))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw one row's posterior beside its prior, with the interval shaded.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. A new figure by default.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import bayesnull as bn
        >>> ax = bn.bayes_factor(5, 2, prior=bn.HalfNormal(4)).posterior().plot()
        """
        row = views.only_row(self._analysis, "posterior().plot()")
        label = None if self._subject == "Effect" else self._subject
        return views.plot_posterior(self._analysis, row, self._estimates()[row], label, ax)

    def __repr__(self) -> str:
        subject = self._subject
        if all(prior.standardized for prior, _ in self._analysis.hypotheses.h1):
            subject += " (Cohen's d)"
        elif (scale := shared(self._analysis.sample.remark("scale"), "")) in RATIOS:
            subject += f" ({scale})"
        if self._layout.shape:
            return f"{subject} under H1, with {self.level * 100:g}% intervals\n{self.to_frame()}"
        mean, sd, median, lower, upper = (f"{value:.3g}" for value in self._values[:, 0])
        return (
            f"{subject} under H1: median {median}, {self.level * 100:g}% interval "
            f"[{lower}, {upper}], mean {mean}, SD {sd}"
        ) + ("" if self.heterogeneity is None else f"\n{self.heterogeneity!r}")

    def _estimates(self) -> list[Estimate]:
        return [Estimate._make([*values, self.level]) for values in self._values[1:].T.tolist()]


def posterior(analysis: Analysis, layout: Layout, level: float) -> Posterior:
    """Summarise the posterior in every row that has a B and a signed effect."""
    level = as_number(level, "level")
    check_proportion(level, "level")
    if not analysis.combined:
        analysis = analyse(analysis.sample, analysis.hypotheses, "estimation")
    elif not analysis.parts:
        raise BayesNullError(
            "Each of these rows has its own effect. Ask for the posterior before combining, or "
            "use combine('random') for their mean."
        )
    analysis = within_scale(analysis)
    is_signed = np.isnan(analysis.sample.observed.get("df1", np.nan))
    if not np.any(is_signed):
        raise BayesNullError("An F has no signed effect to estimate. Use bn.contrast.")
    values = np.full((len(SUMMARIES), len(analysis)), np.nan)
    wanted = is_signed & ~np.isnan(analysis.log_bf)
    for part in analysis.parts:
        rows = np.arange(len(analysis)) if part.rows is None else part.rows
        places = np.flatnonzero(wanted[rows])
        each_block(
            partial(_fill, values, part, rows, places, level), len(places), _ROWS, "Posterior"
        )
    spread = None
    if analysis.combined and analysis.combined.heterogeneity:
        spread = posterior(analysis.combined.heterogeneity, layout, level)
        spread = replace(spread, _subject="SD between studies")
    return Posterior(values, analysis, layout, level, spread)


def _fill(
    values: Floats, part: Part, rows: Codes, places: Codes, level: float, block: slice
) -> None:
    at = places[block]
    data, per_unit = part.curves.data.take(at), pick(part.curves.per_unit, at)
    with np.errstate(all="ignore"):
        prior = part.curves.prior.take(at).times(per_unit)
        values[:, rows[at]] = summarise(data, prior, len(at), level) / per_unit
