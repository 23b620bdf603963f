"""Gunel and Dickey's (1974) Bayes factors for dependence in r × c tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import betaln, chdtrc, gammaln, xlogy

from bayesnull._util.arrays import Codes, Floats
from bayesnull.engine.terrain import Terrain

type Fixed = Literal["total", "rows", "columns"]

FIXED = ("total", "rows", "columns")
MOST_CONCENTRATION = 1e12
# The log of 1 / p from which B may pass it, as a strong association's B rightly does.
_RELEASED_FROM = np.log(1000)


class Tallies(NamedTuple):
    """One kind of count, such as the row totals, for tables that follow one another."""

    counts: Floats
    """Zeros may be left out."""
    starts: Codes
    """Where each table's counts start, and where the last one's end."""
    categories: Codes
    """How many counts each table has, with its zeros."""

    def sums(self, values: Any) -> Floats:
        """Add up each table's values, of which there is one for each count."""
        owner = np.repeat(np.arange(len(self.categories)), np.diff(self.starts))
        return np.bincount(owner, values, len(self.categories))

    def log_chance(self, tables: Codes, weight: Floats) -> Floats:
        """Give the log probability of the observations, in order, under a symmetric Dirichlet."""
        lengths = self.starts[tables + 1] - self.starts[tables]
        owner = np.repeat(np.arange(len(tables)), lengths)
        shift = self.starts[tables] - (np.cumsum(lengths) - lengths)
        counts = self.counts[np.arange(len(owner)) + shift[owner]]
        each = np.bincount(owner, _log_rising(weight[owner], counts), len(tables))
        total = np.bincount(owner, counts, len(tables))
        return each - _log_rising(weight * self.categories[tables], total)


def _log_rising(start: Floats, steps: Floats) -> Floats:
    """Give log Γ(start + steps) / Γ(start), without subtracting two huge numbers."""
    some = np.maximum(steps, 1)
    return np.where(steps > 0, gammaln(some) - betaln(start, some), 0)


@dataclass
class TableCurves:
    """Each table's log B as the prior's concentration is multiplied by exp(x)."""

    cells: Tallies
    rows: Tallies
    columns: Tallies
    fixed: Fixed
    concentration: float

    @cached_property
    def totals(self) -> Floats:
        """The number of observations in each table."""
        return self.rows.sums(self.rows.counts)

    def own(self, rows: Any) -> Floats:
        """Give log B at the chosen concentration."""
        tables = np.arange(len(self.cells.categories))[rows]
        return self.at(tables, np.zeros(len(tables)))

    def at(self, rows: Any, x: Floats) -> Floats:
        """Give log B for each of the tables in `rows`, at its x."""
        return np.minimum(*self.uncapped(rows, x))

    def uncapped(self, rows: Any, x: Floats) -> tuple[Floats, Floats]:
        """Give Gunel and Dickey's log B, and the most that the association can bear out.

        Their H1 expects more even margins than H0, which can pass for dependence in a sparse table.
        So B may not exceed 1 / √p, times the B with the margins divided out if that is above 1.
        Nor may it exceed 1 / p, which no test beats by chance, until p is too small to matter.
        """
        weight = self.concentration * np.exp(x)
        without_margins = self._log_bf(rows, weight, {"rows", "columns"})
        surprise = -self._log_p[rows]
        most = np.maximum(surprise, 1.5 * surprise - _RELEASED_FROM / 2)
        cap = np.minimum(np.maximum(without_margins, 0) + surprise / 2, most)
        return self._log_bf(rows, weight, {self.fixed}), cap

    @cached_property
    def _log_p(self) -> Floats:
        """Of the G test, with Williams' (1976) correction."""
        total = self.totals
        g = xlogy(total, total) + self.cells.sums(xlogy(self.cells.counts, self.cells.counts))
        df = correction = np.ones(len(total))
        with np.errstate(all="ignore"):
            for margin in (self.rows, self.columns):
                g = g - margin.sums(xlogy(margin.counts, margin.counts))
                df = df * (margin.sums(margin.counts > 0) - 1)
                inverse = margin.sums(np.where(margin.counts > 0, 1 / margin.counts, 0))
                correction = correction * (total * inverse - 1)
            return np.log(chdtrc(df, np.maximum(2 * g, 0) / (1 + correction / (6 * total * df))))

    def _log_bf(self, rows: Codes, weight: Floats, fixed: set[str]) -> Floats:
        log_bf = self.cells.log_chance(rows, weight)
        for name, margin, across in (
            ("rows", self.rows, self.columns),
            ("columns", self.columns, self.rows),
        ):
            # A fixed margin is divided out of H1. A free one has its prior given independence.
            cells = across.categories[rows]
            summed = cells * weight if name in fixed else cells * (weight - 1) + 1
            log_bf -= margin.log_chance(rows, summed)
        return log_bf

    def terrain(self, rows: Any) -> Terrain:
        """Describe curves that start at a concentration of 1, and level off at B = 1."""
        lowest = -np.log(self.concentration)
        totals = self.totals[rows]
        # Far past the number of observations, the prior leaves them nothing to say.
        window = np.full(len(totals), lowest), lowest + np.log(100 * np.maximum(totals, 1))
        return Terrain(window, (lowest, lowest + np.log(MOST_CONCENTRATION)), (np.nan, 0.0))
