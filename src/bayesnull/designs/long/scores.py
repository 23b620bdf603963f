"""Test weighted sums of cell means: a score for each subject, then a comparison of groups."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
lazy from scipy.sparse import csr_array

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.progress import blocks
from bayesnull.designs.contrasts import CellWeights
from bayesnull.designs.groups import group_moments, ratio, renumber, repeat_keys
from bayesnull.designs.long.overlap import overlap_labels
from bayesnull.designs.long.subjects import SubjectMeans
from bayesnull.effects import Effects, Texts, join_notes
from bayesnull.errors import BayesNullError

type EqualVariance = bool | Literal["auto"]

BLOCK_VALUES = 500_000
_FEW_CELLS = 16
TINY_GROUP = 3
ROUNDING = 8 * np.finfo(float).eps
_FAILURES = (
    "a group that it needs has no subject with data in every cell that it needs, "
    "so give weight only to levels that were observed together",
    "too few subjects have data to give a standard error, so add data or pool groups",
    "the scores do not vary, so check the outcome column",
)


def check_equal_var(equal_var: object) -> None:
    """Refuse anything but True, False and "auto"."""
    if not isinstance(equal_var, bool | np.bool_) and equal_var != "auto":
        raise BayesNullError(f"equal_var must be True, False or 'auto', not {equal_var!r}.")


def weighted_effects(
    subjects: SubjectMeans,
    within: CellWeights,
    between: CellWeights,
    equal_var: EqualVariance,
    *,
    factors: tuple[bool, bool],
    terms: Sequence[str],
    keys: pd.DataFrame,
    notes: Texts = "",
    standardized: Mask | bool = True,
) -> Effects:
    """Test each row of `within` weights crossed with the same row of `between` weights.

    `factors` says whether the design has any within subjects, and any between them. `terms`,
    `notes` and `standardized` describe one `by=` group's rows, and the result has a run for each.
    """
    tests = _weighted_tests(subjects, within, between, equal_var)
    n_eff = np.where(standardized, tests["n_eff"], np.nan)
    enrolled = np.bincount(subjects.group, minlength=subjects.group_count)
    return Effects(
        term=pd.Index(list(terms) * subjects.group_count),
        estimate=tests["estimate"].ravel(),
        se=tests["se"].ravel(),
        df=tests["df"].ravel(),
        n_eff=n_eff.ravel(),
        keys=repeat_keys(keys, n_eff.size),
        notes=np.ravel(join_notes(notes, tests["note"])),
        overlap=overlap_labels(subjects, between, tests["estimate"], tests["se"]),
        details=frozendict(
            n=tests["n"].ravel(),
            n_dropped=(enrolled[:, None] - tests["n_scored"]).ravel(),
            error_term=error_terms(tests["welch"].ravel(), *factors),
        ),
    )


def _weighted_tests(
    subjects: SubjectMeans, within: CellWeights, between: CellWeights, equal_var: EqualVariance
) -> dict[str, Any]:
    """Give the results of `compare_cells`, by `by=` group and contrast."""
    tests: dict[str, Any] = {}
    shape = subjects.group_count, len(within.which)
    for at, part in _test_blocks(subjects, within, between, equal_var):
        for name, values in part.items():
            if name not in tests:
                tests[name] = np.empty(shape, values.dtype)
            tests[name][at] = values
    return tests


def _test_blocks(
    subjects: SubjectMeans, within: CellWeights, between: CellWeights, equal_var: EqualVariance
) -> Iterator[tuple[tuple[Codes, Codes], dict[str, Any]]]:
    """Yield some groups and contrasts with their tests, reading only the cells that they weight.

    A slot is a between-subject cell that a group has. Subjects without a label have one too.
    """
    width, groups = between.rows.shape[1] + 1, subjects.group_count
    slot, slots = renumber(subjects.group * width + subjects.cell + 1)
    owner, labelled = slots // width, slots % width > 0
    for scores in _blocks(within.rows.shape[0], len(slot), "Scores"):
        moments = _slot_moments(subjects.means, within.rows[scores], slot, len(slots))
        n, _, squares, floor = (values[:-1][labelled] for values in moments)
        sums = (n, np.maximum(n - 1, 0), squares, floor)
        totals = [_by_group(values, owner[labelled], groups) for values in sums]
        contrasts = np.flatnonzero((within.which >= scores.start) & (within.which < scores.stop))
        most = int(np.diff(between.rows.indptr)[between.which[contrasts]].max())
        for pairs in _blocks(groups * len(contrasts), most, "Contrasts"):
            group, at = np.divmod(np.arange(pairs.start, pairs.stop), len(contrasts))
            contrast = contrasts[at]
            cells, weights = _padded(between.rows, between.which[contrast], most)
            wanted = group[:, None] * width + cells + 1
            found = np.searchsorted(slots, wanted)
            found[np.append(slots, -1)[found] != wanted] = len(slots)
            score = within.which[contrast] - scores.start
            picked = [values[found, score[:, None]] for values in moments]
            everyone = [values[group, score] for values in totals]
            yield (group, contrast), compare_cells(picked, weights, equal_var, everyone)


def _blocks(rows: int, values_per_row: int, label: str) -> Iterable[slice]:
    return blocks(rows, max(1, BLOCK_VALUES // max(1, values_per_row)), label)


def _padded(rows: csr_array, which: Codes, most: int) -> tuple[Codes, Floats]:
    """Give some rows' cells and weights, filled out to one length with weights of zero."""
    at = rows.indptr[which, None] + np.arange(most)
    filled = at < rows.indptr[which + 1, None]
    return rows.indices[at * filled], rows.data[at * filled] * filled


def _by_group(values: Floats | Codes, owner: Codes, groups: int) -> Floats:
    totals = np.zeros((groups, values.shape[1]))
    np.add.at(totals, owner, values)
    return totals


def subject_scores(means: csr_array, weights: Floats | csr_array) -> tuple[Floats, Floats]:
    """Give each subject's weighted sums, NaN if a cell is lacking, and their rounding error."""
    weights = csr_array(weights)

    def times(values: Floats, factors: Floats) -> Floats:
        left = csr_array((values, means.indices, means.indptr), shape=means.shape)
        right = csr_array((factors, weights.indices, weights.indptr), shape=weights.shape)
        # A sparse product pays only where most of the cells have no weight.
        is_narrow = weights.shape[1] <= _FEW_CELLS
        return left @ right.toarray().T if is_narrow else (left @ right.T).toarray()

    complete = times(np.ones(means.nnz), np.ones(weights.nnz)) == np.diff(weights.indptr)
    rounding = ROUNDING * times(np.abs(means.data), np.abs(weights.data))
    scores = times(means.data, weights.data)
    return np.where(complete, scores, np.nan), np.where(complete, rounding, 0)


def _slot_moments(
    means: csr_array, within: csr_array, slot: Codes, slots: int
) -> list[Floats | Codes]:
    """Give n, mean, sum of squares and its rounding floor by slot and score, then an empty slot."""
    scores, rounding = (values.ravel() for values in subject_scores(means, within))
    width = within.shape[0]
    codes, count = (slot[:, None] * width + np.arange(width)).ravel(), (slots + 1) * width
    moments = (*group_moments(codes, scores, count), np.bincount(codes, rounding**2, count))
    return [values.reshape(-1, width) for values in moments]


def compare_cells(
    moments: Sequence[Floats | Codes],
    between: Floats,
    equal_var: EqualVariance,
    everyone: Sequence[Floats] | None = None,
) -> dict[str, Any]:
    """Test weighted sums of groups, given n, mean, sum of squares and its rounding floor.

    `everyone` holds n, df, squares and floor summed over all groups, if some have no weight.
    """
    n, mean, squares, floor = moments
    needed = between != 0
    welch = _uses_welch(n, between, equal_var)
    sums = (n, np.maximum(n - 1, 0), squares, floor)
    weighted: list[Floats] = [(values * needed).sum(axis=-1, dtype=float) for values in sums]
    everyone = everyone or weighted
    pools_all = equal_var != "auto" and bool(equal_var)
    used, error_df, error, error_floor = everyone if pools_all else weighted
    share = np.where(needed, ratio(between**2, n), 0)
    pooled = ratio(error, error_df) * share.sum(axis=-1), error_df
    variance, df = np.where(welch, _welch(n, squares, share), pooled)
    if equal_var == "auto":
        df = np.where(welch, np.minimum(df, most_welch_df(n, share)), df)
    estimate = np.where(needed, between * mean, 0).sum(axis=-1)
    constant = error <= error_floor
    note = np.select([np.isnan(estimate), np.isnan(variance), constant], [1, 2, 3], 0)
    return {
        "estimate": estimate,
        "se": np.where(note, np.nan, np.sqrt(variance)),
        "df": np.where(note, np.nan, df),
        "n_eff": np.where(note, np.nan, 1 / share.sum(axis=-1)),
        "n": used.astype(n.dtype),
        "n_scored": everyone[0].astype(n.dtype),
        "welch": welch,
        "note": np.array(["", *_FAILURES], dtype=object)[note],
    }


def _uses_welch(n: Floats | Codes, between: Floats, equal_var: EqualVariance) -> Mask:
    """Under "auto", pool only where that leaves the SE right whatever the groups' variances."""
    if equal_var != "auto":
        return np.full(n.shape[:-1], not equal_var)
    weight, needed = np.abs(between), between != 0
    lighter = weight < (1 - 1e-9) * weight.max(axis=-1, keepdims=True)
    smaller = n < np.where(needed, n, 0).max(axis=-1, keepdims=True)
    return (needed & (lighter | smaller)).any(axis=-1)


def most_welch_df(n: Floats | Codes, share: Floats) -> Floats:
    """Limit the df where a group has two or three subjects, to a multiple of equal variances' df.

    Such a group's variance often comes out tiny. Welch's df then jump to those of the large group,
    just when the SE is too small.
    """
    fewest = np.where(share > 0, n, np.inf).min(axis=-1)
    if_equal = ratio(share.sum(axis=-1) ** 2, (share**2 / np.maximum(n - 1, 1)).sum(axis=-1))
    return np.where(fewest <= TINY_GROUP, (fewest - 0.5) * if_equal, np.inf)


def _welch(n: Floats | Codes, squares: Floats | Codes, share: Floats) -> tuple[Floats, Floats]:
    parts = np.where(share == 0, 0, share * ratio(squares, n - 1))
    variance = parts.sum(axis=-1)
    fractions = ratio(parts, variance[..., None])
    return variance, 1 / (fractions**2 / np.maximum(n - 1, 1)).sum(axis=-1)


def error_terms(welch: Mask, has_within: bool, has_between: bool) -> Texts:
    """Name the source of each row's standard error."""
    if not has_between:
        return "per-subject scores" if has_within else "one sample"
    scores = "per-subject scores, " if has_within else ""
    names = np.array([f"{scores}pooled within groups", f"{scores}Welch"], dtype=object)
    return names[welch.astype(np.intp)]
