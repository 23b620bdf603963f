"""Reduce long data to one mean for each subject in each within-subject cell."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.sparse import csr_array

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.names import listing
from bayesnull.designs.groups import Groups, group_means, one_each, renumber
from bayesnull.designs.labels import Labels
from bayesnull.errors import BayesNullError


@dataclass(frozen=True)
class SubjectMeans:
    """One row per subject of each `by=` group. Without IDs, each observation is a subject."""

    means: csr_array
    """Sparse, subjects by within-subject cells. A mean of zero is stored; an empty cell is not."""
    cell: Codes
    """Each subject's between-subject cell, or −1 where its label is empty."""
    group: Codes
    """Each subject's `by=` group."""
    group_count: int
    person: Codes | None = None
    """Each subject's ID, which may recur in other `by=` groups."""


def subject_means(
    values: Floats,
    subjects: Labels | None,
    between: Sequence[Labels],
    within: Sequence[Labels],
    groups: Groups,
    rows: Mask,
) -> SubjectMeans:
    """Average the repeated trials among `rows` within each subject's cells."""
    between_cell, _ = _cross(between, len(values))
    within_cell, within_count = _cross(within, len(values))
    rows = rows & (groups.codes >= 0)
    if subjects is None:
        # A row with neither a value nor a label is a blank line, not a lost subject.
        rows &= ~np.isnan(values) | ((between_cell >= 0) & bool(between or groups.keys.size))
        unit = np.arange(np.count_nonzero(rows))
        cell, group, person = between_cell[rows], groups.codes[rows], None
    else:
        rows &= subjects.codes >= 0
        unit, keys = renumber(groups.codes[rows] * len(subjects.levels) + subjects.codes[rows])
        group, person = np.divmod(keys, len(subjects.levels))
        cell = _cell_of_subject(unit, between_cell[rows], subjects.take(rows), between)
    usable = rows & ~np.isnan(values) & (within_cell >= 0)
    unit, column, values = unit[usable[rows]], within_cell[usable], values[usable]
    if subjects is not None:
        trial_slot, slots = renumber(unit * within_count + column)
        _, values = group_means(trial_slot, values, len(slots))
        unit, column = np.divmod(slots, within_count)
    starts = np.append(0, np.cumsum(np.bincount(unit, minlength=len(cell))))
    means = csr_array((values, column, starts), shape=(len(cell), within_count))
    return SubjectMeans(means, cell, group, len(groups), person)


def _cross(factors: Sequence[Labels], rows: int) -> tuple[Codes, int]:
    """Code the cells of the full crossing, the last factor varying fastest."""
    cell, count = np.zeros(rows, dtype=np.intp), 1
    for factor in factors:
        labelled = (cell >= 0) & (factor.codes >= 0)
        cell = np.where(labelled, cell * len(factor.levels) + factor.codes, -1)
        count *= len(factor.levels)
    return cell, count


def _cell_of_subject(
    unit: Codes, row_cell: Codes, subjects: Labels, between: Sequence[Labels]
) -> Codes:
    labelled = row_cell >= 0
    cell = one_each(unit[labelled], row_cell[labelled], int(unit.max(initial=-1)) + 1)
    elsewhere = labelled & (cell[unit] != row_cell)
    if elsewhere.any():
        ids = subjects.levels[np.unique(subjects.codes[elsewhere])]
        raise BayesNullError(
            f"Subject IDs are found in two groups of {listing(f.name for f in between)}: "
            f"{listing(ids, 5)}. If each subject met several levels, pass that factor as "
            "within=. If the numbering restarts in each group, make the IDs unique."
        )
    return cell
