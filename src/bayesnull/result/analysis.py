"""Data joined to priors: the flat rows behind a `BayesFactor`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, pick
from bayesnull._util.progress import blocks
from bayesnull.engine import regions
from bayesnull.engine.curves import Curves, MixedCurves, PriorCurves
from bayesnull.engine.marginal import BLOCK_ROWS, normalised
from bayesnull.errors import BayesNullError
from bayesnull.priors import Form, Prior
from bayesnull.result.layout import Layout
from bayesnull.result.observed import Observed

_REGION_ROWS = 2048


class Assignment(NamedTuple):
    """A prior, bound to the rows that it is for. `rows` is None for all of them."""

    prior: Prior
    rows: Any = None


class Description(NamedTuple):
    """Each row's H1, in words and numbers. Each field is a constant or one per row."""

    notation: Any
    size: Floats
    standardized: Any
    against: Any = None


@dataclass
class Analysis:
    """Log B for each row, and the means to ask more."""

    observed: Observed
    assignments: Sequence[Assignment]
    against: Prior | None
    curves: Curves
    log_bf: Floats
    threshold: float
    terms: pd.Index | None = None
    scales: Any = None
    """The scale of the estimates, where it is not that of the data: a constant or one per row."""
    combined: tuple[str, int] | None = None
    """The kind of effect and the number of rows, if this one row stands for several."""

    @cached_property
    def description(self) -> Description:
        """Write out the priors, which only tables and reports need."""
        against = None if self.against is None else self.against.notation
        if len(self.assignments) == 1 and self.assignments[0].rows is None:
            prior = self.assignments[0].prior
            return Description(prior.notation, prior.size, prior.standardized, against)
        count = len(self.log_bf)
        notation, size = np.full(count, None, dtype=object), np.full(count, np.nan)
        standardized = np.zeros(count, dtype=bool)
        for prior, rows in self.assignments:
            notation[rows], size[rows] = prior.notation, prior.size
            standardized[rows] = prior.standardized
        return Description(notation, size, standardized, against)

    def prior_of(self, row: int | None) -> Any:
        """Give one row's prior, or those of all rows."""
        if row is None:
            priors = [assignment.prior for assignment in self.assignments]
            return priors[0] if len(priors) == 1 else priors
        for prior, rows in self.assignments:
            if rows is None or row in rows:
                return prior.mapped(itemgetter(row if rows is None else np.searchsorted(rows, row)))
        return None

    def se_corrected(self, rows: Any) -> Floats:
        """Give the SE that was used. The noncentral t likelihood needs no correction."""
        observed = self.observed.take(rows)
        standardized = pick(self.description.standardized, rows)
        return np.where(standardized, observed.se, observed.se_corrected())

    def regions(self, rows: Any) -> Floats:
        """Give the lower and upper ends of the robustness region of each of `rows`."""
        ends = np.full((2, len(rows)), np.nan)
        level = math.log(self.threshold)
        for block in blocks(len(rows), _REGION_ROWS, "Robustness regions"):
            found = block.start + np.flatnonzero(~np.isnan(self.log_bf[rows[block]]))
            if len(part := rows[found]):
                with np.errstate(all="ignore"):
                    x = regions.region(self.curves, part, self.log_bf[part], level)
                ends[:, found] = self._sizes(part, x)
        return ends

    def peaks(self, rows: Any) -> Floats:
        """Give the size at which each of `rows` has its largest log B, and that value."""
        peaks = np.full((2, len(rows)), np.nan)
        for block in blocks(len(rows), _REGION_ROWS // 8, "Largest B"):
            found = block.start + np.flatnonzero(~np.isnan(self.log_bf[rows[block]]))
            if len(part := rows[found]):
                with np.errstate(all="ignore"):
                    x, height = regions.peak(self.curves, part)
                peaks[:, found] = self._sizes(part, x), height
        return peaks

    def _sizes(self, rows: Any, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.where(x == np.inf, x, np.exp(x + np.log(pick(self.description.size, rows))))


def analyse(
    observed: Observed,
    assignments: Sequence[Assignment],
    against: Prior | None,
    threshold: float,
    layout: Layout,
    terms: pd.Index | None = None,
) -> Analysis:
    """Compute log B for every row that has a prior."""
    curves: Curves
    with np.errstate(all="ignore"):
        if len(assignments) == 1 and assignments[0].rows is None:
            prior = assignments[0].prior
            form = observed.effect_form(prior, layout.labels)
            curves = _curves(observed, form, prior.standardized, against, layout)
        else:
            curves = _mixed_curves(observed, assignments, against, layout)
    log_bf = log_bayes_factors(curves, layout.rows)
    return Analysis(observed, assignments, against, curves, log_bf, threshold, terms)


def log_bayes_factors(curves: Curves, count: int) -> Floats:
    """Evaluate every row at its prior's own size, in blocks that fit the cache."""
    log_bf = np.empty(count)
    with np.errstate(all="ignore"):
        for block in blocks(count, BLOCK_ROWS, "Bayes factors"):
            log_bf[block] = curves.own(block)
    return log_bf


def _curves(
    observed: Observed, form: Form, standardized: bool, against: Prior | None, layout: Layout
) -> PriorCurves:
    data, per_unit = observed.weighing(standardized, layout.labels)
    rival: Floats = 0.0
    if against is not None:
        if against.standardized != standardized:
            raise BayesNullError(
                "prior and against must both be in raw units, or both on Cohen's d. "
                "Wrap a prior on d in Standardized(...)."
            )
        rival_form = normalised(observed.effect_form(against, layout.labels))
        rival = log_bayes_factors(PriorCurves(data, rival_form, per_unit, 0.0), layout.rows)
    return PriorCurves(data, normalised(form), per_unit, rival)


def _mixed_curves(
    observed: Observed, assignments: Sequence[Assignment], against: Prior | None, layout: Layout
) -> MixedCurves:
    """Gather the priors of each family into one form, so that many terms cost one pass."""
    tables: dict[tuple[type[Prior], bool], Floats] = {}
    part_of = np.full(layout.rows, -1)
    for prior, rows in assignments:
        labels = None if layout.labels is None else layout.labels[rows]
        form = observed.take(rows).effect_form(prior, labels)
        key, numbers = (form.family, prior.standardized), (form.log_mass, *form.numbers())
        if key not in tables:
            tables[key] = np.full((len(numbers), layout.rows), np.nan)
        for line, values in zip(tables[key], numbers, strict=True):
            line[rows] = values
        part_of[rows] = list(tables).index(key)
    parts = []
    for (family, standardized), (log_mass, location, scale, lower, upper, *shape) in tables.items():
        form = Form(family, location, scale, lower, upper, tuple(shape), log_mass)
        parts.append(_curves(observed, form, standardized, against, layout))
    return MixedCurves(parts, part_of)
