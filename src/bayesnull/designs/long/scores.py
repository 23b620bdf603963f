"""Test weighted sums of cell means: a score for each subject, then a comparison of groups."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.progress import blocks
from bayesnull.designs.groups import group_moments, ratio, repeat_keys
from bayesnull.designs.long.overlap import overlap_labels
from bayesnull.designs.long.subjects import SubjectMeans
from bayesnull.effects import Effects, Texts, join_notes
from bayesnull.errors import BayesNullError

type EqualVariance = bool | Literal["auto"]

BLOCK_VALUES = 2_000_000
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
    within: Floats,
    between: Floats,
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
    subjects: SubjectMeans, within: Floats, between: Floats, equal_var: EqualVariance
) -> dict[str, Any]:
    """Give the results of `compare_cells`, by `by=` group and contrast."""
    distinct, which = np.unique(within, axis=0, return_inverse=True)
    cells = between.shape[1]
    pieces = [
        _cell_moments(subjects, distinct[rows], cells)
        for rows in _blocks(len(distinct), len(subjects.cell), "Scores")
    ]
    moments = [np.hstack(piece) for piece in zip(*pieces, strict=True)]
    parts = [
        compare_cells([values[:, which[rows]] for values in moments], between[rows], equal_var)
        for rows in _blocks(len(between), subjects.group_count * cells, "Contrasts")
    ]
    return {name: np.hstack([part[name] for part in parts]) for name in parts[0]}


def _blocks(rows: int, values_per_row: int, label: str) -> Iterable[slice]:
    return blocks(rows, max(1, BLOCK_VALUES // max(1, values_per_row)), label)


def subject_scores(means: Any, weights: Floats) -> tuple[Floats, Floats]:
    """Give each subject's weighted sums, NaN if a cell is lacking, and their rounding error."""
    filled = means.copy()
    filled.data[:] = 1
    needed = (weights != 0).astype(float)
    complete = filled @ needed.T == needed.sum(axis=1)
    rounding = ROUNDING * (abs(means) @ np.abs(weights).T)
    return np.where(complete, means @ weights.T, np.nan), np.where(complete, rounding, 0)


def _cell_moments(subjects: SubjectMeans, within: Floats, cells: int) -> list[Floats | Codes]:
    """Give n, mean, sum of squares and its rounding floor, by group, score and cell."""
    scores, rounding = (values.ravel() for values in subject_scores(subjects.means, within))
    # Subjects without a between-subject label gather in an extra first cell, which is cut off.
    shape = (subjects.group_count, len(within), cells + 1)
    row = subjects.group[:, None] * len(within) + np.arange(len(within))
    codes = (row * (cells + 1) + (subjects.cell[:, None] + 1)).ravel()
    count = int(np.prod(shape))
    moments = (*group_moments(codes, scores, count), np.bincount(codes, rounding**2, count))
    return [values.reshape(shape)[..., 1:] for values in moments]


def compare_cells(
    moments: Sequence[Floats | Codes], between: Floats, equal_var: EqualVariance
) -> dict[str, Any]:
    """Test weighted sums of groups, given n, mean, sum of squares and its rounding floor."""
    n, mean, squares, floor = moments
    needed = between != 0
    welch = _uses_welch(n, between, equal_var)
    in_error = needed | (equal_var != "auto" and bool(equal_var))
    share = np.where(needed, ratio(between**2, n), 0)
    variance, df = np.where(
        welch, _welch(n, squares, share), _pooled(n * in_error, squares * in_error, share)
    )
    estimate = np.where(needed, between * mean, 0).sum(axis=-1)
    constant = (squares * in_error).sum(axis=-1) <= (floor * in_error).sum(axis=-1)
    note = np.select([np.isnan(estimate), np.isnan(variance), constant], [1, 2, 3], 0)
    return {
        "estimate": estimate,
        "se": np.where(note, np.nan, np.sqrt(variance)),
        "df": np.where(note, np.nan, df),
        "n_eff": np.where(note, np.nan, 1 / share.sum(axis=-1)),
        "n": (n * in_error).sum(axis=-1),
        "n_scored": n.sum(axis=-1),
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


def _pooled(n: Floats | Codes, squares: Floats | Codes, share: Floats) -> tuple[Floats, Floats]:
    df = np.maximum(n - 1, 0).sum(axis=-1)
    return ratio(squares.sum(axis=-1), df) * share.sum(axis=-1), df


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
