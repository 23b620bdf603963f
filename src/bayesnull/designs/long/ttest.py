"""One-sample, paired and independent t-tests on long data."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.names import spelling
from bayesnull.designs.columns import (
    ColumnNames,
    as_list,
    find_columns,
    read_compared,
    read_measurements,
)
from bayesnull.designs.contrasts import CellWeights
from bayesnull.designs.groups import Groups, refuse_failures, split_by
from bayesnull.designs.labels import Labels
from bayesnull.designs.long.scores import EqualVariance, check_equal_var, weighted_effects
from bayesnull.designs.long.subjects import SubjectMeans, subject_means
from bayesnull.designs.long.wide import as_long, is_wide
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError

_MEAN = np.array([[1.0]])
_DIFFERENCE = np.array([[1.0, -1.0]])
_PAIR = "(condition)"


class TDesign(NamedTuple):
    """Long data reduced to subjects' means, with the weights that make the test."""

    term: str
    means: SubjectMeans
    groups: Groups
    paired: bool
    independent: bool

    @property
    def weights(self) -> tuple[Floats, Floats]:
        """The weights within and between subjects."""
        return _DIFFERENCE if self.paired else _MEAN, _DIFFERENCE if self.independent else _MEAN


def ttest_effects(
    data: pd.DataFrame,
    dv: Hashable,
    *,
    between: ColumnNames,
    within: ColumnNames,
    subject: Hashable | None,
    levels: Sequence[object] | None,
    equal_var: EqualVariance,
    by: ColumnNames,
) -> Effects:
    """Run a t-test, with one row for each `by=` group."""
    check_equal_var(equal_var)
    design = read_t_design(data, dv, between, within, subject, levels, by)
    effects = weighted_effects(
        design.means,
        CellWeights.of(design.weights[0]),
        CellWeights.of(design.weights[1]),
        equal_var,
        factors=(design.paired, design.independent),
        terms=[design.term],
        keys=design.groups.keys,
    )
    return refuse_failures(effects, grouped=bool(as_list(by)))


def read_t_design(
    data: pd.DataFrame,
    dv: Hashable,
    between: ColumnNames,
    within: ColumnNames,
    subject: Hashable | None,
    levels: Sequence[object] | None,
    by: ColumnNames,
) -> TDesign:
    """Read the columns that a t-test names. Subjects keep the order of their first rows."""
    if is_wide(data, dv):
        if len(as_list(dv)) != 2 or any(value is not None for value in (between, within, levels)):
            raise BayesNullError(
                "For wide data, give dv=(a, b), two columns whose difference is tested, and no "
                "factor. For more, use bn.contrast or bn.anova."
            )
        data, dv, within, subject = as_long(data, as_list(dv), None, _PAIR, subject, by)
        levels = data[_PAIR].cat.categories.tolist()
    columns = find_columns(
        data,
        dv=[dv],
        between=as_list(between),
        within=as_list(within),
        subject=[] if subject is None else [subject],
        by=as_list(by),
    )
    values, _, subjects = read_measurements(columns, dv)
    paired, independent = bool(columns["within"]), bool(columns["between"])
    if subjects is not None:
        subjects = subjects.only(pd.unique(subjects.codes[subjects.codes >= 0]))
    groups = split_by(columns["by"], len(data))
    factor = _read_factor(columns["between"] + columns["within"], levels)
    rows, pair, term = np.ones(len(data), dtype=bool), [], spelling(dv)
    if factor is not None:
        pair = [factor.only(factor.locate(as_list(levels)))]
        term = " - ".join(map(spelling, as_list(levels)))
        if independent:
            # Other groups are outside the test, so their subjects do not count as dropped.
            rows = (pair[0].codes >= 0) | (factor.codes < 0)
    means = subject_means(
        values, subjects, pair if independent else [], pair if paired else [], groups, rows
    )
    return TDesign(term, means, groups, paired, independent)


def _read_factor(columns: list[pd.Series], levels: Sequence[object] | None) -> Labels | None:
    if len(columns) > 1:
        raise BayesNullError(
            "A t-test has one factor, in between= or within=. For several, use bn.contrast; "
            "for a separate test at each level of a factor, use by=."
        )
    if not columns:
        if levels is not None:
            raise BayesNullError("levels= needs their column. Name it in between= or within=.")
        return None
    return read_compared(columns[0], levels)
