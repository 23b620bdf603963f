"""Whether the rows and columns of a table of counts are related."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from bayesnull._util.arrays import Codes
from bayesnull._util.checks import as_number, check_choice, check_limit, checked_threshold, refuse
from bayesnull._util.frames import takes_polars
from bayesnull.adapters.crosstab import ends_in_sums, read_crosstab
from bayesnull.designs.columns import ColumnNames, as_list
from bayesnull.designs.long.counts import Totals, cross
from bayesnull.effects import join_notes
from bayesnull.engine.contingency import FIXED, MOST_CONCENTRATION, Fixed, TableCurves, Tallies
from bayesnull.errors import BayesNullError
from bayesnull.result.contingency import Contingency, Tables
from bayesnull.result.layout import Layout
from bayesnull.result.naming import Naming

MOST_OBSERVATIONS = 10**9
_SWAYED = "B was capped by the G test, because even margins alone favour H1 in so sparse a table"
_TOO_FEW = "fewer than two rows or two columns have any observations"


@takes_polars
def contingency(
    counts: Any,
    rows: Hashable | None = None,
    columns: Hashable | None = None,
    *,
    fixed: Fixed = "total",
    concentration: float = 1,
    frequency: Hashable | None = None,
    by: ColumnNames = None,
    threshold: float = 3,
) -> Contingency:
    """Weigh an association between rows and columns against their independence.

    These are the Bayes factors of Gunel and Dickey (1974), as in R's ``contingencyTableBF``.

    Parameters
    ----------
    counts : DataFrame or array
        An r × c table of up to a billion observations, or long data. Margins that are called
        "All" or "Total" are left out.
    rows, columns : column name, optional
        The two variables in long data. An observation that lacks either is left out.
    fixed : {"total", "rows", "columns"}
        Which totals the design fixed. Use ``"rows"`` if each row is a group of chosen size.
    concentration : float
        The Dirichlet prior's weight on each cell, 1 or more. More predicts a weaker association.
    frequency : column name, optional
        How many observations each row of long data stands for.
    by : column name or list of them, optional
        Test each group's own table. One that cannot be tested gets a missing result and a note.
    threshold : float
        B above this supports an association, and B below its reciprocal independence.

    Returns
    -------
    Contingency

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.contingency([[15, 13], [21, 15]], fixed="rows").bf10, 4)
    0.3251
    """
    check_choice(fixed, "fixed", FIXED)
    threshold, weight = checked_threshold(threshold), as_number(concentration, "concentration")
    rule = f"concentration must be from 1 to {MOST_CONCENTRATION:g}"
    refuse(not 1 <= weight <= MOST_CONCENTRATION, weight, rule, "Use 1 for a flat prior.")
    term, labels, note = None, None, ""
    if rows is None and columns is None and frequency is None and not as_list(by):
        cells = read_crosstab(counts).cells
        sums = cells.ravel(), cells.sum(axis=1), cells.sum(axis=0)
        totals = [(np.zeros(len(each), dtype=np.intp), each) for each in sums]
        if not (sums[1].all() and sums[2].all()):
            note = "an empty row or column was counted as a category"
        elif ends_in_sums(cells) or ends_in_sums(cells.T):
            note = "the last row or column equals the sum of the others; if a margin, leave it out"
    elif rows is None or columns is None:
        raise BayesNullError(
            "Long data need both rows= and columns=, as in contingency(data, 'group', 'outcome'). "
            "A table of counts takes none of rows=, columns=, frequency= and by=."
        )
    else:
        term, groups, *totals = cross(counts, rows, columns, frequency, by)
        labels = groups.index()
    count = 1 if labels is None else len(labels)
    in_cells, in_rows, in_columns = (_tallies(each, count) for each in totals)
    in_cells = in_cells._replace(categories=in_rows.categories * in_columns.categories)
    testable = np.minimum(*(_occupied(each, count) for each in totals[1:])) > 1
    if not testable.any():
        where = "" if labels is None else " in any group"
        raise BayesNullError(f"There is nothing to test{where}: {_TOO_FEW}. Check the data.")
    curves = TableCurves(in_cells, in_rows, in_columns, fixed, weight)
    check_limit(int(curves.totals.max()), MOST_OBSERVATIONS, "A table's total", "Check the counts.")
    log_bf = np.full(count, np.nan)
    log_bf[testable] = curves.own(testable)
    swayed = np.greater(*curves.uncapped(np.arange(count), np.zeros(count)))
    caveats = np.select([~testable, swayed], [_TOO_FEW, _SWAYED], "")
    notes = np.asarray(join_notes(note, caveats), dtype=object)
    naming = Naming(count, labels, picked=term if labels is None else None)
    layout = Layout(() if labels is None else (count,), labels)
    return Contingency(log_bf, threshold, layout, Tables(curves, log_bf, threshold, notes, naming))


def _tallies(totals: Totals, count: int) -> Tallies:
    starts = np.searchsorted(totals[0], np.arange(count + 1))
    return Tallies(totals[1], starts, np.diff(starts))


def _occupied(totals: Totals, count: int) -> Codes:
    return np.bincount(totals[0][totals[1] > 0], minlength=count)
