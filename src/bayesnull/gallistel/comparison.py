"""The result of comparing theories: a table that can also vary and describe its analysis."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import as_numbers, check_limit, refuse
from bayesnull._util.names import listing
from bayesnull._util.progress import blocks
from bayesnull._util.verdicts import verdict_names
from bayesnull.errors import BayesNullError
from bayesnull.gallistel import wording
from bayesnull.gallistel.rivals import Factor
from bayesnull.gallistel.stretching import LARGEST_FACTOR, TheoryCurve, sized
from bayesnull.gallistel.study import Study, locate_theories
from bayesnull.present.finding import SEVERAL, Finding
from bayesnull.present.markup import Format, markup_for
from bayesnull.present.methods import size_name
from bayesnull.result.evidence import evidence_columns
lazy from bayesnull.gallistel import plots
lazy from bayesnull.present.plots import evidence, look

MOST_SIZES = 10_000


class _Contest:
    """Each theory against the first. Curves are costly, so they are made when first asked for."""

    def __init__(self, study: Study, threshold: float) -> None:
        self.study, self.threshold = study, threshold
        self.names = [theory.name for theory in study.theories]
        log_evidence = np.empty(len(self.names))
        for block in blocks(len(log_evidence), 1, "Theories"):
            log_evidence[block] = study.log_evidence(study.theories[block.start])
        self.log_bf = log_evidence - log_evidence[0]
        self._curves: dict[int, TheoryCurve] = {}

    def index(self) -> pd.Index:
        return pd.Index(self.names, name="theory", tupleize_cols=False)

    def rows(self) -> range:
        if len(self.names) < 2:
            raise BayesNullError("There is nothing to compare. Give two or more theories.")
        return range(1, len(self.names))

    def row(self, name: Hashable | None) -> int:
        rows = self.rows()
        chosen = list(rows) if name is None else locate_theories(self.names, [name])
        if len(chosen) > 1 or chosen[0] == 0:
            raise BayesNullError(
                f"Pass theory=, naming one to weigh against the first: {listing(self.names[1:])}."
            )
        return int(chosen[0])

    def curve(self, row: int) -> TheoryCurve | None:
        """Vary the row's theory, or the first if the row's predicts no difference at all."""
        theory, first = self.study.theories[row], self.study.theories[0]
        if row not in self._curves and (sized(theory) or sized(first)):
            pair = (theory, first) if sized(theory) else (first, theory)
            self._curves[row] = TheoryCurve(self.study, *pair, self.threshold)
        return self._curves.get(row)

    def finding(self, row: int) -> Finding:
        notation, size, ends = None, np.nan, np.full(2, np.nan)
        if curve := self.curve(row):
            shared, size, ends = curve.shared, curve.size, curve.sizes_at(curve.ends)
            notation = repr(shared) if isinstance(shared, Factor) else shared and shared.notation
        return Finding(
            self.log_bf[row],
            self.threshold,
            verdict_names(self.log_bf[row], self.threshold),
            notation or SEVERAL,
            size,
            self.study.likelihood,
            term=f"{self.names[row]} (H1) over {self.names[0]} (H0)",
            lower=ends[0],
            upper=ends[1],
        )

    def sensitivity(self, row: int, sizes: Any) -> tuple[TheoryCurve, Floats, Floats]:
        """Give the curve, the sizes, and log B of the row's theory at each."""
        if (curve := self.curve(row)) is None:
            raise BayesNullError(
                "Neither theory predicts a difference, so there is no size to vary. "
                "Compare one that does."
            )
        with np.errstate(all="ignore"):
            if sizes is None:
                sizes = curve.sizes_at(places := curve.default_places())
            else:
                sizes = np.ravel(as_numbers(sizes, "sizes"))
                places = _checked_places(curve, sizes)
            sign = 1 if curve.theory is self.study.theories[row] else -1
            return curve, sizes, sign * curve.at(None, places)


def _checked_places(curve: TheoryCurve, sizes: Floats) -> Floats:
    check_limit(len(sizes), MOST_SIZES, "The number of sizes", "Give fewer.")
    places = curve.places_of(sizes)
    if isinstance(curve.shared, Factor):
        fix = "It is the largest fold change, up or down, so Factor(0.5) has a size of 2."
        refuse(~np.isfinite(places), sizes, "A factor's size must be above 1 and finite", fix)
    fix = "The prediction itself sets the direction."
    refuse(~np.isfinite(places), sizes, "sizes must be positive and finite", fix)
    problem = f"sizes must keep every factor within {LARGEST_FACTOR:g}-fold"
    refuse(places > curve.farthest + 1e-9, sizes, problem, "Give smaller ones.")
    return places


class TheoryComparison(pd.DataFrame):
    """The table that `compare_theories` gives. Any table made from it is a plain DataFrame.

    Its methods vary the size of each theory and hold the first one fixed. For a theory that
    predicts no difference at all, they vary the first instead. An increment's size is its prior's.
    A `Factor`'s is the largest fold change that it allows, and is varied by raising its limits to
    a power. Where a theory's predictions differ, size is the multiple, or power, applied to all.

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> groups = pd.DataFrame({"estimate": [7.8, 7.0], "se": 2.7}, index=["control", "sparse"])
    >>> theories = {"same": {"sparse": bn.Factor(1)}, "more": {"sparse": bn.Factor(1, 8)}}
    >>> result = bn.compare_theories(groups, theories, control="control")
    >>> result.report()
    'B = 0.24 for “more” over “same”, RR [4.26, inf]: the data support “same”.'
    >>> result.sensitivity([2, 8]).round(2)
       size  bf10  log_bf10     evidence
    0   2.0  0.59     -0.52  insensitive
    1   8.0  0.24     -1.44           H0
    """

    _metadata = ["_contest"]  # noqa: RUF012 (pandas' own attribute)
    _contest: _Contest

    @classmethod
    def of(cls, study: Study, threshold: float) -> Self:
        """Weigh each of a study's theories against the first."""
        contest = _Contest(study, threshold)
        columns = evidence_columns(contest.log_bf, threshold)
        columns["evidence"][0] = np.nan  # The first theory is the yardstick, and gets no verdict.
        table = cls(columns, index=contest.index())
        table._contest = contest
        return table

    def robustness_region(self) -> pd.DataFrame:
        """Give the range of sizes over which each theory's verdict against the first holds.

        Returns
        -------
        DataFrame
            ``varied``, the theory whose size it is, that ``size``, and ``lower`` and ``upper``.
            The search for a factor's upper end stops at 1e12-fold.
        """
        contest, records = self._contest, []
        for row in contest.rows():
            curve, found = contest.curve(row), contest.finding(row)
            records.append((curve and curve.theory.name, found.size, found.lower, found.upper))
        return pd.DataFrame(records, contest.index()[1:], ["varied", "size", "lower", "upper"])

    def sensitivity(self, sizes: Any = None, *, theory: Hashable | None = None) -> pd.DataFrame:
        """Give B for one theory over the first, against size.

        Parameters
        ----------
        sizes : array of float, optional
            By default, about 60 that include the size stated and the ends of its region.
        theory : name, optional
            Needed if there are more than two.

        Returns
        -------
        DataFrame
            ``size``, ``bf10``, ``log_bf10`` and ``evidence``.
        """
        contest = self._contest
        _, sizes, log_bf = contest.sensitivity(contest.row(theory), sizes)
        return pd.DataFrame({"size": sizes} | evidence_columns(log_bf, contest.threshold))

    def plot_sensitivity(
        self, sizes: Any = None, ax: Axes | None = None, *, theory: Hashable | None = None
    ) -> Axes:
        """Draw `sensitivity`, with the robustness region.

        Parameters
        ----------
        sizes, theory
            As in `sensitivity`.
        ax : matplotlib.axes.Axes, optional
            Where to draw. A new figure by default.

        Returns
        -------
        matplotlib.axes.Axes
        """
        row = self._contest.row(theory)
        curve, sizes, log_bf = self._contest.sensitivity(row, sizes)
        if len(sizes) < 2:
            raise BayesNullError("A curve needs two or more sizes. Give more, or leave sizes out.")
        ax = evidence.plot_sensitivity(self._contest.finding(row), sizes, log_bf, "", ax)
        if isinstance(curve.shared, Factor):
            unit = "largest fold change"
            plots.mark_folds(ax)
        else:
            unit = size_name(curve.shared) if curve.shared else "multiple of each chosen size"
        name = look.fitted(str(curve.theory.name), 28, 1)
        ax.set_xlabel(f"Size of “{name}”" + (unit and f" ({unit})"), **look.PLAIN)
        return ax

    def report(self, format: Format = "text") -> str:
        """Write a sentence for each theory against the first.

        Parameters
        ----------
        format : {"text", "markdown", "latex", "html"}
            The markup to write.

        Returns
        -------
        str
        """
        contest, markup, sentences = self._contest, markup_for(format), []
        theories = contest.study.theories
        for row in contest.rows():
            varied = curve.theory if (curve := contest.curve(row)) else None
            sentences.append(
                wording.sentence(contest.finding(row), theories[row], theories[0], varied)
            )
        return markup.paragraphs(list(map(markup.write, sentences)))

    def methods(self, format: Format = "text") -> str:
        """Write a paragraph for a paper's methods section.

        Parameters
        ----------
        format : {"text", "markdown", "latex", "html"}
            The markup to write.

        Returns
        -------
        str
        """
        contest = self._contest
        return markup_for(format).write(wording.methods(contest.study, contest.threshold))
