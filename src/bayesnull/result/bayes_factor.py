"""The result of testing a prior against data."""

from dataclasses import dataclass
from os import PathLike
from typing import IO, Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from bayesnull._util.arrays import Codes, pick
from bayesnull._util.checks import check_choice
from bayesnull.errors import BayesNullError
from bayesnull.present import sentences, tables
from bayesnull.present.finding import Finding, Style
from bayesnull.present.markup import Format, markup_for
from bayesnull.present.methods import methods_paragraph
from bayesnull.priors import Prior
from bayesnull.result import combining, views
from bayesnull.result.analysis import Analysis
from bayesnull.result.columns import name_columns, results_frame
from bayesnull.result.evidence import Evidence, evidence_columns, exponential
from bayesnull.result.hypotheses import spread
from bayesnull.result.layout import Layout
from bayesnull.result.posterior import Posterior, posterior
from bayesnull.result.prevalence import Prevalence, probabilities
from bayesnull.result.robustness import peaks, regions, sensitivity_curves
lazy from bayesnull.present.word import write_document
lazy from bayesnull.result.forest import plot_forest

_SHOWN_ROWS = 20
# Printing leaves out the largest B when each step of the search would test more rows than this.
_MOST_ROWS_SEARCHED = 2000


class LargestB(NamedTuple):
    """The best that any size of H1 can do."""

    size: Any
    bf10: Any
    log_bf10: Any


@dataclass(frozen=True, eq=False, repr=False)
class BayesFactor(Evidence):
    """Bayes factors for one row or many, with their robustness, reports and plots.

    ``result["dose"]`` picks a row by its term or label. Unlabelled rows go by position.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21))
    Bayes factor: the data are insensitive
    Data       M = 2.00, SE = 6.00
    H1         U[0, 21]
    B          0.48 (1 / B = 2.10)
    Holds for  sizes of H1 in [0, 30.1]
    Largest B  1.04, at size 3
    """

    _analysis: Analysis

    @classmethod
    def _of(cls, analysis: Analysis, layout: Layout) -> Self:
        return cls(analysis.log_bf, analysis.hypotheses.threshold, layout, analysis)

    @property
    def prior(self) -> Any:
        """The model of H1, with any per-row parameters as arrays; a list for a dict of priors."""
        priors = [prior for prior, _ in self._analysis.hypotheses.h1]
        return priors[0] if len(priors) == 1 else priors or None

    @property
    def _rows(self) -> Codes:
        return np.arange(len(self._analysis))

    def robustness_region(self) -> tuple[Any, Any]:
        """Find the unbroken run of sizes of H1, around its own, that give the same verdict.

        Returns
        -------
        lower, upper
            An open end is 0 or inf.

        Examples
        --------
        >>> import bayesnull as bn
        >>> lower, upper = bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21)).robustness_region()
        >>> lower, round(upper, 1)
        (0.0, 30.1)
        """
        lower, upper = regions(self._analysis, self._rows)
        return self._layout.wrap(lower, "rr_lower"), self._layout.wrap(upper, "rr_upper")

    def sensitivity(self, sizes: Any = None) -> pd.DataFrame:
        """Give B against the size of H1: the curve of Gallistel (2009).

        Parameters
        ----------
        sizes : array of float, optional
            By default, 101 sizes that cover every turn of the curve. They include the prior's
            own size, and the size with the largest B.

        Returns
        -------
        DataFrame
            ``size``, ``bf10``, ``log_bf10`` and ``evidence``, after ``term`` for several rows.

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.bayes_factor(0.6, 2.598, prior=bn.Uniform(0, 12)).sensitivity([4, 12]).round(2)
           size  bf10  log_bf10     evidence
        0   4.0  0.83     -0.19  insensitive
        1  12.0  0.33     -1.11           H0
        """
        sizes, log_bf = sensitivity_curves(self._analysis, self._rows, sizes)
        rows = self._rows.repeat(sizes.shape[1])
        columns = {"size": sizes.ravel()} | evidence_columns(
            log_bf.ravel(), pick(self._threshold, rows)
        )
        if self._layout.shape:
            columns = name_columns(self._analysis.sample.naming.labels[rows]) | columns
        return pd.DataFrame(columns)

    def largest_bf(self) -> LargestB:
        """Find the largest B over all sizes of H1, and where it occurs.

        Returns
        -------
        LargestB
            ``size``, ``bf10`` and ``log_bf10``. A size of 0 with B = 1 says that no size of H1
            beats the null.

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.bayes_factor(-1, 2, prior=bn.HalfNormal(5)).largest_bf()
        LargestB(size=0.0, bf10=1.0, log_bf10=0.0)
        """
        size, log_bf = peaks(self._analysis, self._rows)
        values = size, exponential(log_bf), log_bf + 0.0
        return LargestB(*map(self._layout.wrap, values, LargestB._fields, strict=True))

    def combine(
        self, effect: Literal["independent", "common", "random"], heterogeneity: Prior | None = None
    ) -> BayesFactor:
        """Combine the rows into one Bayes factor. Rows without a result are left out.

        The rows must be independent, so those of one model, or from the same people, are refused.

        Parameters
        ----------
        effect : {"independent", "common", "random"}
            ``"independent"`` draws a new effect from H1 for each row, and multiplies the Bayes
            factors. ``"common"`` tests one effect that all rows share, and ``"random"`` the mean of
            effects that vary, which is the way to pool studies.
        heterogeneity : Prior, optional
            For ``"random"``: the prior of the SD between studies, under both H0 and H1. The
            default is a half-Cauchy with half the size of H1.

        Returns
        -------
        BayesFactor

        Examples
        --------
        >>> import bayesnull as bn
        >>> correct = [14, 17, 16, 15, 18, 13, 16, 27]
        >>> result = bn.bayes_factor_binomial(correct, 32, prior=bn.Uniform(0, 0.5))
        >>> [round(result.combine(effect).bf10, 4) for effect in ("independent", "common")]
        [0.0185, 0.2162]
        """
        check_choice(effect, "effect", ("independent", "common", "random"))
        self._refuse_if_combined("Choose the kind of effect")
        if effect == "random":
            return self._of(combining.random(self._analysis, heterogeneity), Layout(()))
        if heterogeneity is not None:
            raise BayesNullError("heterogeneity= belongs to combine('random').")
        join = combining.common if effect == "common" else combining.independent
        return self._of(join(self._analysis), Layout(()))

    def posterior(self, level: float = 0.95) -> Posterior:
        """Estimate the effect, supposing that H1 is true.

        Parameters
        ----------
        level : float
            The posterior probability inside the central interval.

        Returns
        -------
        Posterior

        Examples
        --------
        >>> import bayesnull as bn
        >>> round(bn.bayes_factor(5, 2, prior=bn.HalfNormal(4)).posterior().median, 5)
        4.02842
        """
        return posterior(self._analysis, self._layout, level)

    def probability(self, h1: Any = 0.5) -> Any:
        """Give each row's posterior probability of H1.

        Parameters
        ----------
        h1 : float, array, Series, "family" or "estimated"
            The prior probability of H1. ``"family"`` sets it so that all rows are null with
            probability one half. ``"estimated"`` learns it from the rows, as `prevalence` does.

        Returns
        -------
        float, array or Series

        Examples
        --------
        >>> import bayesnull as bn
        >>> result = bn.bayes_factor([0, 1, 8], 2, prior=bn.HalfNormal(5))
        >>> result.probability().round(2), result.probability("family").round(2)
        (array([0.27, 0.36, 1.  ]), array([0.09, 0.13, 0.99]))
        """
        return self._layout.wrap(probabilities(self._analysis, self._layout, h1), "probability")

    def prevalence(self) -> Prevalence:
        """Estimate the fraction of subjects for whom H1 holds, with one row per subject.

        Returns
        -------
        Prevalence

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.bayes_factor([9, 8, 10], 1, prior=bn.HalfNormal(5)).prevalence()
        Prevalence of H1, from 3 subjects: mean 0.8, 95% interval [0.398, 0.994]
        """
        self._refuse_if_combined("Ask for the prevalence")
        analysis, rows = combining.studies(self._analysis, "product")
        log_bf = spread([(analysis.log_bf[rows], rows)], len(analysis), np.nan)
        return Prevalence(log_bf, self._layout)

    def to_frame(self, robustness: bool = True) -> pd.DataFrame:
        """Give the data and the results as a table.

        Parameters
        ----------
        robustness : bool
            Whether to add ``rr_lower`` and ``rr_upper``.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.bayes_factor([1, 9], 2, prior=bn.HalfNormal(10)).to_frame()[["prior", "evidence"]]
              prior evidence
        0  H(0, 10)       H0
        1  H(0, 10)       H1
        """
        return results_frame(self._analysis, robustness)

    def report(
        self,
        format: Format = "text",
        symbol: str | None = None,
        *,
        units: str | None = None,
        digits: int | None = None,
        posterior: bool = False,
    ) -> str:
        """Write each row as an APA-style sentence, in the notation of Dienes (2015).

        Parameters
        ----------
        format : {"text", "markdown", "latex", "html"}
            The markup to write.
        symbol : str, optional
            What to call the estimate, in place of b for a coefficient and otherwise M.
        units : str, optional
            The units of the estimate, such as ``"ms"``.
        digits : int, optional
            Its decimal places. By default, enough to show two digits of the SE.
        posterior : bool
            Whether to add the effect's median and 95% interval under H1.

        Returns
        -------
        str

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21)).report()
        'M = 2.00, SE = 6.00, B_U[0, 21] = 0.48, RR [0, 30.1]: the data are insensitive.'
        """
        return sentences.report(
            self._findings(posterior), markup_for(format), Style(symbol, units, digits)
        )

    def methods(self, format: Format = "text", *, references: bool = False) -> str:
        """Write a paragraph that states the likelihood, H1 and thresholds used.

        Parameters
        ----------
        format : {"text", "markdown", "latex", "html"}
            The markup to write.
        references : bool
            Whether to list the works that it cites.

        Returns
        -------
        str

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21)).methods()
        'Bayes factors (B) for H1 over H0 were computed with bayesnull ...'
        """
        method = views.method(self._analysis)
        return methods_paragraph(method, markup_for(format), references)

    def table(
        self,
        format: Format = "text",
        symbol: str | None = None,
        *,
        units: str | None = None,
        digits: int | None = None,
    ) -> str:
        """Write the rows as a results table.

        Parameters
        ----------
        format : {"text", "markdown", "latex", "html"}
            The markup to write.
        symbol : str, optional
            The heading of the estimates.
        units : str, optional
            The units of the estimate, such as ``"ms"``.
        digits : int, optional
            Its decimal places. By default, enough to show two digits of the SE.

        Returns
        -------
        str

        Examples
        --------
        >>> import bayesnull as bn
        >>> print(bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21)).table())
           M    SE  H1           B  RR         Evidence
        2.00  6.00  U[0, 21]  0.48  [0, 30.1]  insensitive
        """
        markup = markup_for(format)
        return tables.results_table(
            self._findings(),
            markup,
            Style(symbol, units, digits),
            self._analysis.sample.naming.heading,
        )

    def to_docx(
        self,
        target: str | PathLike[str] | IO[bytes],
        symbol: str | None = None,
        *,
        units: str | None = None,
        digits: int | None = None,
    ) -> None:
        """Write a Word file with an APA table, the sentences, the methods and their references.

        It needs the ``docx`` extra. After `combine`, the table also lists the studies, if there are
        at most 200.

        Parameters
        ----------
        target : path or binary file
            Where to write. A file of that name is replaced.
        symbol, units, digits
            As in `report`.

        Examples
        --------
        >>> import io
        >>> import bayesnull as bn
        >>> bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21)).to_docx(io.BytesIO(), units="ms")
        """
        found, style, html = self._findings(), Style(symbol, units, digits), markup_for("html")
        listed = views.with_studies(self._analysis, found)
        write_document(
            tables.results_table(listed, html, style, self._analysis.sample.naming.heading),
            sentences.report(found, html, style),
            self.methods("html", references=True),
            target,
        )

    def plot_forest(self, ax: Axes | None = None) -> Axes:
        """Draw each row's estimate and 95% interval with its B, and last any pooled effect.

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
        >>> studies = bn.bayes_factor([0.6, -0.3, 0.45], 0.12, prior=bn.HalfNormal(0.4))
        >>> ax = studies.combine("random").plot_forest()
        """
        return plot_forest(self._analysis, ax)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the prior and the likelihood for one row, or the evidence per row for many.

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
        >>> ax = bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21)).plot()
        """
        rows, combined = self._analysis.known_rows(), self._analysis.combined
        if len(rows) > 1 or (combined and combined.effect == "independent"):
            return views.plot_many([self._analysis], ax)
        return views.plot_one(self._analysis, rows[0], ax)

    def plot_sensitivity(self, sizes: Any = None, ax: Axes | None = None) -> Axes:
        """Draw one row's B against the size of H1, with its robustness region.

        Parameters
        ----------
        sizes : array of float, optional
            As in `sensitivity`.
        ax : matplotlib.axes.Axes, optional
            Where to draw. A new figure by default.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import bayesnull as bn
        >>> ax = bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21)).plot_sensitivity()
        """
        return views.plot_sensitivity(self._analysis, sizes, ax)

    def __getitem__(self, label: Any) -> BayesFactor:
        self._refuse_if_combined("Pick a row")
        row = self._analysis.sample.naming.find(label)
        return self._of(self._analysis.of_row(row), Layout(()))

    # Without this, Python would iterate by calling __getitem__ with 0, 1, 2 and so on.
    __iter__ = None

    def __repr__(self) -> str:
        return self._summary("text")

    def _repr_html_(self) -> str:
        return self._summary("html")

    def _summary(self, format: Format) -> str:
        analysis, rows, markup = self._analysis, self._rows[:_SHOWN_ROWS], markup_for(format)
        found = views.findings(analysis, rows)
        if self._layout.shape:
            return tables.summary_of_many(
                found, len(analysis), analysis.sample.naming.heading, markup
            )
        effect, count = found[0].combined or ("", 0)
        is_slow = effect == "independent" and count > _MOST_ROWS_SEARCHED
        best = None if is_slow else peaks(analysis, rows)[:, 0].tolist()
        return tables.summary_of_one(found[0], best, markup)

    def _findings(self, with_posterior: bool = False) -> list[Finding]:
        """Describe the rows that have a prior, which an intercept may not."""
        if not self._analysis.hypotheses.h1 and not self._layout.shape:
            raise BayesNullError("This term has no prior. Give it one, as in {term: prior}.")
        notation = np.broadcast_to(self._analysis.description.notation, len(self._analysis))
        rows = np.flatnonzero(pd.notna(notation))
        found = views.findings(self._analysis, rows)
        if not with_posterior:
            return found
        estimates = self.posterior()._estimates()
        return [
            each._replace(posterior=estimates[row])
            for each, row in zip(found, rows.tolist(), strict=True)
        ]

    def _refuse_if_combined(self, action: str) -> None:
        if self._analysis.combined:
            raise BayesNullError(f"This result is already combined. {action} before combining.")


def plot_evidence(*results: BayesFactor, ax: Axes | None = None) -> Axes:
    """Draw each row's B as a bar that diverges from 1 on a log axis, for one or two priors.

    Parameters
    ----------
    *results : BayesFactor
        One result, or two for the same rows under different priors.
    ax : matplotlib.axes.Axes, optional
        Where to draw. A new figure by default.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import bayesnull as bn
    >>> correct = [14, 17, 16, 27]
    >>> vague = bn.bayes_factor_binomial(correct, 32, prior=bn.Uniform(0, 0.5))
    >>> slight = bn.bayes_factor_binomial(correct, 32, prior=bn.Beta(16, 16).truncate(lower=0.5))
    >>> ax = bn.plot_evidence(vague, slight)
    """
    if len(results) not in (1, 2) or not all(isinstance(r, BayesFactor) for r in results):
        raise BayesNullError("plot_evidence takes one or two results of bayes_factor.")
    return views.plot_many([result._analysis for result in results], ax)
