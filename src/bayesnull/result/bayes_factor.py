"""The result of testing a prior against data."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from bayesnull.errors import BayesNullError
from bayesnull.errors.checks import check_choice, suggestion
from bayesnull.present import sentences, summaries, tables
from bayesnull.present.finding import Finding
from bayesnull.present.markup import Format, markup_for
from bayesnull.present.methods import methods_paragraph
from bayesnull.result import combining, views
from bayesnull.result.analysis import Analysis
from bayesnull.result.columns import observed_columns, result_columns
from bayesnull.result.evidence import Evidence, evidence_columns, exponential
from bayesnull.result.layout import Layout
from bayesnull.result.prevalence import Prevalence
from bayesnull.result.sensitivity import sensitivity_curves

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHOWN_ROWS = 20


class LargestB(NamedTuple):
    """The best that any size of H1 can do."""

    size: Any
    bf10: Any
    log_bf10: Any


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

    def __init__(self, analysis: Analysis, layout: Layout, row: int | None = None) -> None:
        self._analysis = analysis
        self._slice = slice(None) if row is None else slice(row, row + 1)
        super().__init__(analysis.log_bf[self._slice], analysis.threshold, layout)

    @property
    def prior(self) -> Any:
        """The model of H1, with any per-row parameters as arrays; a list for a dict of priors."""
        return self._analysis.prior_of(self._slice.start)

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
        lower, upper = self._analysis.regions(self._rows)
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
        columns = {"size": sizes.ravel(), **evidence_columns(log_bf.ravel(), self.threshold)}
        if self._layout.shape:
            columns = {"term": self._labels.to_flat_index().repeat(sizes.shape[1]), **columns}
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
        size, log_bf = self._analysis.peaks(self._rows)
        values = size, exponential(log_bf), log_bf + 0.0
        return LargestB(*map(self._layout.wrap, values, LargestB._fields))

    def combine(self, effect: Literal["independent", "common"]) -> "BayesFactor":
        """Combine the rows into one Bayes factor. Rows without a result are left out.

        Parameters
        ----------
        effect : {"independent", "common"}
            ``"independent"`` draws a new effect from H1 for each row, and multiplies the Bayes
            factors. ``"common"`` tests one effect that all rows share, which is the way to pool
            studies.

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
        check_choice(effect, "effect", ("independent", "common"))
        join = combining.common if effect == "common" else combining.independent
        return BayesFactor(join(self._analysis, self._known_rows()), Layout(()))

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
        self._known_rows()
        return Prevalence(self._log_bf, self._layout)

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
        analysis, rows = self._analysis, self._slice
        columns = {} if analysis.terms is None else {"term": analysis.terms[rows].to_flat_index()}
        columns |= observed_columns(analysis, rows)
        columns |= result_columns(analysis, rows, robustness)
        return pd.DataFrame(columns, index=self._layout.labels)

    def report(self, format: Format = "text", symbol: str = "M") -> str:
        """Write each row as an APA-style sentence, in the notation of Dienes (2015).

        Parameters
        ----------
        format : {"text", "markdown", "latex", "html"}
            The markup to write.
        symbol : str
            What to call the estimate, such as ``"b"`` for a slope.

        Returns
        -------
        str

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21)).report()
        'M = 2.00, SE = 6.00, B_U[0, 21] = 0.48, RR [0, 30.1]: the data are insensitive.'
        """
        return sentences.report(self._findings(), markup_for(format), symbol)

    def methods(self, format: Format = "text") -> str:
        """Write a paragraph that states the likelihood, H1 and thresholds used.

        Parameters
        ----------
        format : {"text", "markdown", "latex", "html"}
            The markup to write.

        Returns
        -------
        str

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21)).methods()
        'Bayes factors (B) were computed with bayesnull. ...'
        """
        return methods_paragraph(self._findings(robustness=False), markup_for(format))

    def table(self, format: Format = "text", symbol: str = "M") -> str:
        """Write the rows as a results table.

        Parameters
        ----------
        format : {"text", "markdown", "latex", "html"}
            The markup to write.
        symbol : str
            The heading of the estimates.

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
        return tables.results_table(self._findings(), markup_for(format), symbol)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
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
        rows, combined = self._known_rows(), self._analysis.combined
        if len(rows) > 1 or (combined and combined[0] == "independent"):
            return plot_evidence(self, ax=ax)
        finding = views.findings(self._analysis, rows, self._names(rows), robustness=False)[0]
        return views.plot_one(self._analysis, rows[0], finding, ax)

    def plot_sensitivity(self, sizes: Any = None, ax: "Axes | None" = None) -> "Axes":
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
        from bayesnull.present.plots.curves import plot_sensitivity

        rows = self._known_rows()
        if len(rows) > 1:
            first = self._labels[rows[:1]].tolist()[0]
            raise BayesNullError(
                f"This plot shows one row, but there are {len(rows)}. "
                f"Pick one, as in result[{first!r}].plot_sensitivity()."
            )
        sizes, log_bf = sensitivity_curves(self._analysis, rows, sizes)
        finding = views.findings(self._analysis, rows, self._names(rows))[0]
        return plot_sensitivity(finding, sizes[0], log_bf[0], ax)

    def __getitem__(self, label: Any) -> "BayesFactor":
        for labels in (self._labels, self._layout.labels):
            if labels is not None and label in labels:
                found = np.atleast_1d(self._rows[labels.get_loc(label)])
                if len(found) > 1:
                    raise BayesNullError(
                        f"{label!r} names {len(found)} rows. Filter the table before testing it."
                    )
                return BayesFactor(self._analysis, Layout(()), int(found[0]))
        raise BayesNullError(f"No row is called {label!r}. {suggestion(label, self._labels)}")

    # Without this, Python would iterate by calling __getitem__ with 0, 1, 2 and so on.
    __iter__ = None

    def __repr__(self) -> str:
        return self._summary("text")

    def _repr_html_(self) -> str:
        return self._summary("html")

    def _summary(self, format: Format) -> str:
        rows = self._rows[:_SHOWN_ROWS]
        found = views.findings(self._analysis, rows, self._names(rows))
        if self._layout.shape:
            return summaries.of_many(found, self._layout.rows, markup_for(format))
        size, log_bf = self._analysis.peaks(rows)[:, 0]
        return summaries.of_one(found[0], size, log_bf, markup_for(format))

    @property
    def _rows(self) -> Any:
        return np.arange(*self._slice.indices(len(self._analysis.log_bf)))

    @property
    def _labels(self) -> pd.Index:
        """What each row is called: its term, else its index label, else its position."""
        if self._analysis.terms is not None:
            return self._analysis.terms[self._slice]
        labels = self._layout.labels
        return pd.RangeIndex(self._layout.rows) if labels is None else labels

    def _names(self, rows: Any) -> Any:
        if not self._layout.shape and self._analysis.terms is None:
            return None
        labels = self._labels[rows - (self._slice.start or 0)]
        if self._layout.rows == 1 and labels.dtype.kind == "i":
            return None
        return [", ".join(map(str, v)) if isinstance(v, tuple) else str(v) for v in labels]

    def _known_rows(self) -> Any:
        rows = self._rows[~np.isnan(self._log_bf)]
        if not len(rows):
            raise BayesNullError("No row has a Bayes factor. Check for missing values.")
        return rows

    def _findings(self, robustness: bool = True) -> list[Finding]:
        """Describe the rows that were given a prior."""
        rows = self._rows
        notation = self._analysis.description.notation
        if isinstance(notation, np.ndarray):
            rows = rows[pd.notna(notation[rows])]
        return views.findings(self._analysis, rows, self._names(rows), robustness)


def plot_evidence(*results: BayesFactor, ax: "Axes | None" = None) -> "Axes":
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
    from bayesnull.present.plots.bars import check_bar_count, plot_bars

    if len(results) not in (1, 2) or not all(isinstance(r, BayesFactor) for r in results):
        raise BayesNullError("plot_evidence takes one or two results of bayes_factor.")
    first, last = results[0], results[-1]
    if not first._labels.equals(last._labels) or first.threshold != last.threshold:
        raise BayesNullError("Both results must have the same rows, in order, and threshold.")
    rows = first._known_rows()
    check_bar_count(len(rows))
    names = first._names(rows)
    at = rows - first._rows[0]
    return plot_bars([views.findings(r._analysis, r._rows[at], names, False) for r in results], ax)
