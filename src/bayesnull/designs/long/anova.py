"""ANOVA on long data: one joint test for each term of a factorial design."""

import math
from collections.abc import Hashable, Iterator, Sequence

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.names import listing, spelling
from bayesnull._util.progress import blocks
from bayesnull.designs.columns import ColumnNames, as_list, find_columns, read_measurements
from bayesnull.designs.contrasts import CellWeights, count_cells
from bayesnull.designs.groups import Groups, refuse_failures, renumber, repeat_keys, split_by
from bayesnull.designs.labels import Labels, read_labels
from bayesnull.designs.long.f_tests import Tests, f_tests, list_terms
from bayesnull.designs.long.overlap import overlap_labels
from bayesnull.designs.long.scores import BLOCK_VALUES, EqualVariance, error_terms
from bayesnull.designs.long.subjects import SubjectMeans, subject_means
from bayesnull.designs.long.wide import Outcome, as_long
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError

_NOTES = np.array(
    [
        "",
        "a factor has only one level, so leave it out",
        "a cell has no subject with complete data, so drop a level or test a contrast",
        "a group has only one subject, so correct its label, add data, or pass equal_var=True",
        "too few subjects have data to give an error term, so add data or leave out a factor",
        "the scores do not vary, so check the outcome column",
    ],
    dtype=object,
)
_DF_RULES = np.array(["", "Greenhouse and Geisser", "Brunner, Dette and Munk"], dtype=object)


def long_anova_effects(
    data: pd.DataFrame,
    *,
    dv: Outcome | None,
    between: ColumnNames,
    within: ColumnNames,
    subject: Hashable | None,
    by: ColumnNames,
    equal_var: EqualVariance,
) -> Effects:
    """Test every term. Each `by=` group is analysed on the levels that it has."""
    if dv is None:
        raise BayesNullError("An ANOVA on long data needs dv=, the column of the outcome.")
    data, dv, within, subject = as_long(data, dv, between, within, subject, by)
    columns = find_columns(
        data,
        dv=[dv],
        between=as_list(between),
        within=as_list(within),
        subject=[] if subject is None else [subject],
        by=as_list(by),
    )
    values, usable, subjects = read_measurements(columns, dv)
    groups, across = split_by(columns["by"], len(data)), len(columns["between"])
    usable &= groups.codes >= 0
    factors = _read_factors(columns["between"] + columns["within"], usable)
    own, counts = zip(*(_own_levels(factor, groups, usable) for factor in factors), strict=True)
    count_cells(own)
    everyone = np.ones(len(data), dtype=bool)
    means = subject_means(values, subjects, own[:across], own[across:], groups, everyone)
    shapes = np.column_stack(counts)
    complete = np.diff(means.means.indptr) == shapes[:, across:].prod(axis=1)[means.group]
    complete &= (means.cell >= 0) & shapes.all(axis=1)[means.group]
    if not columns["by"]:
        _refuse_empty_cell(means, complete, factors[:across], factors[across:])

    tests, n, failure = _test_groups(means, complete, shapes, across, equal_var)
    names = [spelling(factor.name) for factor in factors]
    terms = list_terms(len(factors))
    f, df1, df, se, n_eff = np.where(failure, np.nan, tests[:5]).reshape(5, -1)
    welch, repeated = tests.welch.ravel(), [term[-1] >= across for term in terms] * len(groups)
    by_kind = [error_terms(welch, scores, bool(across)) for scores in (not across, True)]
    enrolled = np.bincount(means.group, minlength=len(groups))
    every_cell = CellWeights.of(np.ones((1, _cells(own[:across]))))
    every_cell = every_cell._replace(which=every_cell.which.repeat(len(terms)))
    effects = Effects(
        term=pd.Index([" x ".join(names[at] for at in term) for term in terms] * len(groups)),
        estimate=se * np.sqrt(f),
        se=se,
        df=df,
        n_eff=n_eff,
        f=f,
        df1=df1,
        keys=repeat_keys(groups.keys, len(f)),
        notes=_NOTES[failure.ravel()],
        overlap=overlap_labels(means, every_cell, f, se),
        df_rule=_DF_RULES[np.where(welch, 2, repeated)],
        details=frozendict(
            n=n.repeat(len(terms)),
            n_dropped=(enrolled - n).repeat(len(terms)),
            error_term=np.where(repeated, by_kind[1], by_kind[0]),
        ),
    )
    return refuse_failures(effects, grouped=bool(columns["by"]))


def _cells(factors: Sequence[Labels]) -> int:
    return math.prod(len(factor.levels) for factor in factors)


def _read_factors(columns: Sequence[pd.Series], usable: Mask) -> list[Labels]:
    """Code the factors, and take the rows that lack a label out of `usable`."""
    if not columns:
        raise BayesNullError(
            "An ANOVA needs a factor. Name its column in between= or within=, or test the mean "
            "with bn.ttest."
        )
    factors = [read_labels(column) for column in columns]
    for factor in factors:
        usable &= factor.codes >= 0
        if not usable.any():
            raise BayesNullError(
                f"No measurement has a label in {factor.name!r} and in every other factor. "
                "Check that those columns are filled."
            )
    factors = [factor.seen_in(usable) for factor in factors]
    for factor in factors:
        if len(factor.levels) == 1:
            raise BayesNullError(
                f"{factor.name!r} has only one level with data, {listing(factor.levels)}. "
                "Leave that factor out, or check any filter."
            )
    return factors


def _own_levels(factor: Labels, groups: Groups, usable: Mask) -> tuple[Labels, Codes]:
    """Code each group's levels from 0, and count them."""
    size = len(factor.levels)
    keys = groups.codes * size + factor.codes
    seen = renumber(keys[usable])[1]
    counts = np.bincount(seen // size, minlength=len(groups))
    if len(seen) == len(groups) * size:
        return factor, counts
    rank = pd.Index(seen).get_indexer(pd.Index(np.where(factor.codes < 0, -1, keys)))
    codes = np.where(rank < 0, -1, rank - (np.cumsum(counts) - counts)[groups.codes])
    return Labels(factor.name, codes, pd.RangeIndex(int(counts.max()))), counts


def _refuse_empty_cell(
    means: SubjectMeans, complete: Mask, between: Sequence[Labels], within: Sequence[Labels]
) -> None:
    """Name a cell that the design needs and the data lack."""
    filled = np.bincount(means.cell[complete], minlength=_cells(between))
    if filled.all():
        return
    cell = int(filled.argmin())
    members = np.flatnonzero(means.cell == cell)
    seen = np.bincount(means.means[members].indices, minlength=_cells(within))
    where = _describe(between, cell) + (_describe(within, int(seen.argmin())) if seen.any() else [])
    if seen.all():
        raise BayesNullError(
            f"No subject has data in every within-subject cell; the emptiest is {', '.join(where)}."
            " If each subject met one level of a factor, pass it as between=. Otherwise drop the "
            "sparse levels, or fit a mixed model."
        )
    raise BayesNullError(
        f"The cell {', '.join(where)} is empty, and an ANOVA needs every combination of levels. "
        "Correct any mistyped label, drop a level, or test the cells that you have with "
        "bn.contrast."
    )


def _describe(factors: Sequence[Labels], cell: int) -> list[str]:
    places = np.unravel_index(cell, [len(factor.levels) for factor in factors])
    return [
        f"{spelling(factor.name)} = {listing(factor.levels[[int(at)]])}"
        for factor, at in zip(factors, places, strict=True)
    ]


def _test_groups(
    means: SubjectMeans, complete: Mask, shapes: Codes, across: int, equal_var: EqualVariance
) -> tuple[Tests, Codes, Codes]:
    """Give the tests by group and term, each group's subjects, and each test's place in _NOTES."""
    terms, count = list_terms(shapes.shape[1]), means.group_count
    kept, width = np.flatnonzero(complete), int(means.cell.max()) + 1
    slot, slots = renumber(means.group[kept] * width + means.cell[kept])
    sizes, n = np.bincount(slot), np.bincount(means.group[kept], minlength=count)
    filled = np.bincount(slots // width, minlength=count)
    reasons = [(filled == 0), (shapes == 1).any(axis=1), filled < shapes[:, :across].prod(axis=1)]
    unfit = np.select(reasons, [2, 1, 2], 0)
    starts = means.means.indptr[kept[slot.argsort(kind="stable")]]
    first_subject, first_cell = np.cumsum(n) - n, np.cumsum(filled) - filled

    numbers: Floats = np.zeros((len(Tests._fields), count, len(terms)))
    for batch, shape in _batches(shapes, np.flatnonzero(unfit == 0), n):
        cells = first_cell[batch, None] + np.arange(math.prod(shape[:across]))
        skipped = first_subject[batch] - (np.cumsum(n[batch]) - n[batch])
        people = np.arange(n[batch].sum()) + skipped.repeat(n[batch])
        y = means.means.data[starts[people, None] + np.arange(math.prod(shape[across:]))]
        found = f_tests(
            y.reshape(-1, *shape[across:]), sizes[cells].reshape(-1, *shape[:across]), equal_var
        )
        numbers[:, batch] = np.array([found[term] for term in terms]).transpose(1, 2, 0)
    tests = Tests._make([*numbers[:5], *numbers[5:].astype(bool)])
    reasons = [(n == filled)[:, None], tests.constant, np.isnan(tests.f)]
    failure = np.where(unfit[:, None], unfit[:, None], np.select(reasons, [4, 5, 3], 0))
    return tests, n, failure


def _batches(shapes: Codes, groups: Codes, n: Codes) -> Iterator[tuple[Codes, list[int]]]:
    """Gather groups with the same numbers of levels, as many at a time as fit in a block."""
    if not len(groups):
        return
    kind = np.ravel_multi_index(tuple(shapes[groups].T), shapes.max(axis=0) + 1)
    order = kind.argsort(kind="stable")
    for alike in np.split(groups[order], np.flatnonzero(np.diff(kind[order])) + 1):
        shape = shapes[alike[0]].tolist()
        size = max(1, BLOCK_VALUES // (math.prod(shape) * int(n[alike].max())))
        for rows in blocks(len(alike), size, "ANOVAs"):
            yield alike[rows], shape
