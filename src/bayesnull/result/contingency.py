"""The result of testing tables of counts for an association."""

from dataclasses import dataclass
from os import PathLike
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from bayesnull._util.arrays import Codes, Floats
from bayesnull._util.checks import as_numbers, check_limit, refuse
from bayesnull._util.verdicts import verdict_names
from bayesnull.effects import with_keys
from bayesnull.engine.contingency import TableCurves
from bayesnull.errors import BayesNullError
from bayesnull.present import rounding, sentences
from bayesnull.present.contingency import methods_paragraph, table_in_words
from bayesnull.present.finding import Finding, Style
from bayesnull.present.markup import Format, markup_for
from bayesnull.present.tables import results_table
from bayesnull.result.evidence import Evidence, evidence_columns
from bayesnull.result.layout import Layout
from bayesnull.result.naming import Naming
from bayesnull.result.robustness import regions, sensitivity_curves
from bayesnull.result.views import MOST_REPORTED_ROWS
lazy from bayesnull.present.plots import evidence
lazy from bayesnull.present.word import write_document

_SHOWN_ROWS = 20


class Tables(NamedTuple):
    """Tables with their Bayes factors."""

    curves: TableCurves
    log_bf: Floats
    threshold: float
    notes: np.typing.NDArray[np.object_]
    naming: Naming

    @property
    def size(self) -> float:
        """The prior's concentration."""
        return self.curves.concentration

    @property
    def notation(self) -> str:
        """The prior in print."""
        return f"Dirichlet({rounding.constant(self.size)})"


@dataclass(frozen=True, eq=False, repr=False)
class Contingency(Evidence):
    """Evidence for an association (H1) over independence (H0), in one table or one per group.

    ``result["north"]`` picks a group.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.contingency([[15, 13], [21, 15]], fixed="rows")
    2 × 2 table, N = 64, rows fixed, B_Dirichlet(1) = 0.33, RR [1, 1.28]: the data support H0.
    """

    _tables: Tables
    _first: int = 0

    @property
    def _rows(self) -> Codes:
        return self._first + np.arange(self._layout.rows)

    def robustness_region(self) -> tuple[Any, Any]:
        """Give the lowest and highest concentration of the run that has the same verdict."""
        lower, upper = self._regions(self._rows)
        return self._layout.wrap(lower, "rr_lower"), self._layout.wrap(upper, "rr_upper")

    def sensitivity(self, sizes: Any = None) -> pd.DataFrame:
        """Give B at each concentration in `sizes`, by default 101 that cover the whole curve."""
        rows = self._known_rows()
        sizes, log_bf = self._curves(rows, sizes)
        columns = {"size": sizes.ravel()} | evidence_columns(log_bf.ravel(), self._threshold)
        return self._keyed(columns, rows.repeat(sizes.shape[1]))

    def to_frame(self, robustness: bool = True) -> pd.DataFrame:
        """Give a row of results for each table, with its region unless `robustness` is False."""
        rows, curves = self._rows, self._tables.curves
        columns = {
            "n_rows": curves.rows.categories[rows],
            "n_columns": curves.columns.categories[rows],
            "n": curves.totals[rows].astype(int),
            "fixed": curves.fixed,
            "concentration": curves.concentration,
            **evidence_columns(self._log_bf, self._threshold),
        }
        if robustness:
            columns["rr_lower"], columns["rr_upper"] = self._regions(rows)
        return self._keyed(columns | {"note": self._tables.notes[rows]}, rows)

    def report(self, format: Format = "text") -> str:
        """Write a sentence for each table, as "text", "markdown", "latex" or "html"."""
        return self._sentences(self._rows, format)

    def table(self, format: Format = "text") -> str:
        """Write a line for each table of counts, in the formats of `report`."""
        heading = self._tables.naming.heading
        return results_table(self._findings(self._rows), markup_for(format), Style(), heading)

    def to_docx(self, target: str | PathLike[str] | IO[bytes]) -> None:
        """Write `table`, `report` and `methods` to a Word file. It needs the ``docx`` extra."""
        write_document(self.table("html"), self.report("html"), self.methods("html"), target)

    def methods(self, format: Format = "text") -> str:
        """Write a paragraph that states the sampling plan, the prior and the thresholds."""
        tables = self._tables
        return methods_paragraph(
            tables.curves.fixed, tables.size, tables.threshold, markup_for(format)
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw B against the concentration for one table, or each table's B for several."""
        rows, tables = self._known_rows(), self._tables
        if len(rows) == 1:
            return self.plot_sensitivity(ax=ax)
        return evidence.plot_bars(
            tables.log_bf[None, rows],
            tables.threshold,
            [tables.notation],
            lambda at: tables.naming.written(rows[at]) or [],
            tables.naming.heading,
            ax,
        )

    def plot_sensitivity(self, sizes: Any = None, ax: Axes | None = None) -> Axes:
        """Draw one table's B against the concentrations in `sizes`, with its robustness region."""
        if len(rows := self._known_rows()) > 1:
            raise BayesNullError(
                f"This plot shows one table, but there are {len(rows):,}. "
                "Pick one, as in result[label].plot_sensitivity()."
            )
        sizes, log_bf = self._curves(rows, sizes)
        ax = evidence.plot_sensitivity(self._findings(rows)[0], sizes[0], log_bf[0], "", ax)
        ax.set_xlabel("Concentration of the prior (higher predicts a weaker association)")
        return ax

    def __getitem__(self, label: Any) -> Contingency:
        if not self._layout.shape:
            raise BayesNullError("This result has one table. Pass by= to get one for each group.")
        row = self._tables.naming.find(label)
        return Contingency(self._log_bf[[row]], self._threshold, Layout(()), self._tables, row)

    # Without this, Python would iterate by calling __getitem__ with 0, 1, 2 and so on.
    __iter__ = None

    def __repr__(self) -> str:
        return self._summary("text")

    def _repr_html_(self) -> str:
        return self._summary("html")

    def _summary(self, format: Format) -> str:
        more = len(self._rows) - _SHOWN_ROWS
        shown = self._sentences(self._rows[:_SHOWN_ROWS], format)
        return f"{shown}\n... and {more:,} more" if more > 0 else shown

    def _sentences(self, rows: Codes, format: Format) -> str:
        return sentences.report(self._findings(rows), markup_for(format), Style())

    def _known_rows(self) -> Codes:
        if not len(rows := self._rows[~np.isnan(self._log_bf)]):
            raise BayesNullError(f"This table has no result: {self._tables.notes[self._first]}.")
        return rows

    def _regions(self, rows: Codes) -> Floats:
        return np.maximum(regions(self._tables, rows), 1)

    def _curves(self, rows: Codes, sizes: Any) -> tuple[Floats, Floats]:
        if sizes is not None:
            sizes = as_numbers(sizes, "sizes")
            refuse(sizes < 1, sizes, "sizes must be 1 or more", "They are concentrations.")
        sizes, log_bf = sensitivity_curves(self._tables, rows, sizes)
        return np.maximum(sizes, 1), log_bf

    def _keyed(self, columns: dict[str, Any], rows: Codes) -> pd.DataFrame:
        index = self._tables.naming.index
        return with_keys(pd.DataFrame(columns), None if index is None else index[rows].to_frame())

    def _findings(self, rows: Codes) -> list[Finding]:
        check_limit(
            len(rows),
            MOST_REPORTED_ROWS,
            "The number of rows in a report",
            "Use to_frame() instead.",
        )
        tables, curves = self._tables, self._tables.curves
        names, ends = tables.naming.written(rows), self._regions(rows)
        shapes = np.column_stack([curves.rows.categories[rows], curves.columns.categories[rows]])
        return [
            Finding(
                tables.log_bf[row],
                tables.threshold,
                verdict_names(tables.log_bf[row], tables.threshold),
                tables.notation,
                tables.size,
                "multinomial",
                term=names[at] if names else None,
                notes=tables.notes[row],
                data=table_in_words(shapes[at, 0], shapes[at, 1], curves.totals[row], curves.fixed),
                lower=ends[0, at],
                upper=ends[1, at],
            )
            for at, row in enumerate(rows)
        ]
