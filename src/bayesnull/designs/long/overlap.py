"""Find the tests that rest on the same people."""

import numpy as np
import pandas as pd
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from bayesnull._util.arrays import Codes, Floats
from bayesnull.designs.contrasts import CellWeights
from bayesnull.designs.long.subjects import SubjectMeans
from bayesnull.effects import Texts, fingerprint


def overlap_labels(subjects: SubjectMeans, between: CellWeights, *results: Floats) -> Texts | None:
    """Give one label to tests that share a subject, directly or through other tests.

    There is a test for each `by=` group and row of `between`. One that shares nobody has no label.
    """
    sample = _samples(subjects, between)
    shared = np.bincount(sample)[sample] > 1
    if not shared.any():
        return None
    # Single precision hides the rounding that comes with the order of the rows.
    name = fingerprint(*(np.nan_to_num(each.astype(np.float32)).astype(float) for each in results))
    distinct, which = np.unique(sample[shared], return_inverse=True)
    labels = np.full(len(sample), "", dtype=object)
    labels[shared] = np.array([f"{name}-{at}" for at in range(len(distinct))], dtype=object)[which]
    return labels


def _samples(subjects: SubjectMeans, between: CellWeights) -> Codes:
    """Join the contrasts that weight one cell, and then the groups that hold one person."""
    rows, cells = between.rows.shape
    of_row, of_cell = np.zeros(1, dtype=np.intp), np.ones(cells, dtype=np.intp)
    of_cell[between.rows.indices] = 0
    if rows > 1:
        row, cell = between.rows.nonzero()
        of_row, of_cell = _linked(row, cell, rows, cells)
    of_contrast = of_row[between.which]
    # Cells that no contrast weights are all alike, however many they are.
    of_cell = np.minimum(of_cell, of_contrast.max() + 1)
    count = int(max(of_contrast.max(), of_cell.max())) + 1
    sample = (np.arange(subjects.group_count)[:, None] * count + of_contrast).ravel()
    if subjects.person is None or subjects.group_count == 1:
        return sample
    used = (subjects.cell >= 0) & (np.diff(subjects.means.indptr) > 0)
    holder = subjects.group[used] * count + of_cell[subjects.cell[used]]
    tested = of_cell[subjects.cell[used]] <= of_contrast.max()
    people = int(subjects.person.max(initial=0)) + 1
    person = subjects.person[used][tested]
    return _linked(holder[tested], person, subjects.group_count * count, people)[0][sample]


def _linked(left: Codes, right: Codes, lefts: int, rights: int) -> tuple[Codes, Codes]:
    """Code the connected parts of a bipartite graph, those with a node on the left first."""
    size = lefts + rights
    links = coo_array((np.ones(len(left), dtype=bool), (left, right + lefts)), shape=(size, size))
    parts = pd.factorize(connected_components(links, directed=False)[1])[0]
    return parts[:lefts], parts[lefts:]
