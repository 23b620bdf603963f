"""Mann–Whitney and signed-rank tests as rank-biserial correlations, for all groups at once."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, log_expit

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull.adapters.counts import ENLARGED, least_se
from bayesnull.designs.contrasts import CellWeights
from bayesnull.designs.groups import group_moments, ratio
from bayesnull.designs.long.overlap import overlap_labels
from bayesnull.designs.long.scores import ROUNDING, EqualVariance, subject_scores
from bayesnull.designs.long.ttest import TDesign
from bayesnull.effects import Effects, Texts, join_notes

# Pitman's efficiency of a rank test against the t-test, for normal scores.
_EFFICIENCY = 3 / np.pi
# Unequal spreads get a note once they make the SE this many times that under H0.
_UNEQUAL = 1.25
_SPREADS = "the smaller group seems more spread out, which inflates B; see equal_var=False"
_NEWTON_STEPS = 40


class _Tests(NamedTuple):
    estimate: Floats
    se: Floats
    n_eff: Floats
    n: Codes
    failure: Texts
    note: Texts = ""


def rank_effects(design: TDesign, shift: Floats, equal_var: EqualVariance) -> Effects:
    """Test each group's scores, less the `shift` that H0 predicts for it."""
    subjects, (within, between) = design.means, design.weights
    scores, rounding = (each.ravel() for each in subject_scores(subjects.means, within))
    moved = np.where(subjects.cell == 0, shift[subjects.group], 0)
    scores, rounding = scores - moved, rounding + ROUNDING * abs(moved)
    kept, count = ~np.isnan(scores) & (subjects.cell >= 0), subjects.group_count
    if not design.independent:
        kept &= abs(scores) > rounding
    sample = subjects.group[kept], scores[kept], rounding[kept], count
    if design.independent:
        tests = _mann_whitney(*sample, subjects.cell[kept] == 0, equal_var)
    else:
        tests = _signed_rank(*sample)
    failure = np.where(np.isnan(shift), "null is missing", tests.failure).astype(object)
    failed = failure != ""
    estimate, se, n_eff = (np.where(failed, np.nan, each) for each in tests[:3])
    return Effects(
        term=pd.Index([design.term] * count),
        estimate=estimate,
        se=se,
        n_eff=_EFFICIENCY * n_eff,
        keys=design.groups.keys,
        scale="rank-biserial correlation",
        notes=np.where(failed, failure, tests.note),
        overlap=overlap_labels(subjects, CellWeights.of(between), estimate[:, None], se[:, None]),
        details=frozendict(
            n=tests.n,
            n_dropped=np.bincount(subjects.group, minlength=count) - tests.n,
            test="Mann-Whitney" if design.independent else "signed-rank",
        ),
    )


def _midranks(group: Codes, values: Floats, rounding: Floats) -> tuple[Floats, Codes]:
    """Rank within groups, and give the size of each value's tie.

    Values that differ by rounding alone are tied, as 0.3 − 0.1 and 0.4 − 0.2 should be.
    """
    order = np.lexsort((values, group))
    group, values, rounding = group[order], values[order], rounding[order]
    is_new = np.ones(len(order), dtype=bool)
    is_new[1:] = (np.diff(group) > 0) | (np.diff(values) > np.maximum(rounding[1:], rounding[:-1]))
    starts = np.flatnonzero(is_new)
    sizes = np.diff(starts, append=len(order))
    below = starts - np.searchsorted(group, group[starts])
    ranks, ties = np.empty(len(order)), np.empty_like(order)
    ranks[order], ties[order] = (below + (sizes + 1) / 2).repeat(sizes), sizes.repeat(sizes)
    return ranks, ties


def _signed_rank(group: Codes, scores: Floats, rounding: Floats, count: int) -> _Tests:
    ranks, _ = _midranks(group, abs(scores), rounding)
    n, total = np.bincount(group, minlength=count), np.bincount(group, ranks, count)
    too_few = "fewer than two scores differ from the null, so add data or check the outcome column"
    return _Tests(
        estimate=ratio(np.bincount(group, np.sign(scores) * ranks, count), total),
        se=ratio(np.sqrt(np.bincount(group, ranks**2, count)), total),
        n_eff=n.astype(float),
        n=n,
        failure=np.where(n < 2, too_few, ""),
    )


def _mann_whitney(
    group: Codes, scores: Floats, rounding: Floats, count: int, first: Mask, pool: EqualVariance
) -> _Tests:
    ranks, ties = _midranks(group, scores, rounding)
    cell = 2 * group + first
    sizes = np.bincount(cell, minlength=2 * count).reshape(-1, 2)
    n, pairs = sizes.sum(axis=1), sizes.prod(axis=1, dtype=float)
    centred = ranks - (n[group] + 1) / 2
    squares = np.bincount(group, centred**2, count)
    estimate = ratio(2 * np.bincount(group, centred * first, count), pairs)
    null_se = 2 * np.sqrt(ratio(squares, pairs * n * (n - 1)))
    # Ties can leave a few cases to carry the test, and its statistic far from normal.
    doubtful = (np.bincount(group, ties > 1, count) > 0) & (abs(estimate) > null_se)
    at = doubtful[group]
    standard = centred[at] / np.sqrt(ratio(squares, n))[group[at]]
    g_squared = _logistic_deviance(np.cumsum(doubtful)[group[at]] - 1, standard, first[at])
    se = null_se.copy()
    se[doubtful] = np.maximum(se[doubtful], least_se(estimate[doubtful], g_squared))
    note = np.where(se > null_se, ENLARGED, "")
    # Brunner and Munzel's variance, from how many of the other group lie below each score.
    below = ranks - _midranks(cell, scores, rounding)[0]
    spreads = group_moments(cell, below, 2 * count)[2].reshape(-1, 2)
    variance = ratio(4 * ratio(sizes * spreads, sizes - 1).sum(axis=1), pairs**2)
    smaller = sizes.min(axis=1)
    if not pool:
        # A small group that lies wholly to one side shows no spread, so measure it from H0.
        se = np.maximum(se, np.sqrt(variance + ratio(estimate**2, smaller)))
    unequal = (pool == "auto") & (np.sqrt(variance) > _UNEQUAL * se) & (2 * smaller < n)
    failures = [
        "each group needs two or more subjects with data, so add data or pool groups",
        "all the scores are tied, so check the outcome column",
    ]
    failure = np.select([smaller < 2, squares == 0], failures, "")
    notes = join_notes(note, np.where(unequal, _SPREADS, ""))
    return _Tests(estimate, se, ratio(pairs, n), n, failure, notes)


def _logistic_deviance(group: Codes, x: Floats, y: Mask) -> Floats:
    """Give each group's G² for the slope of y on x, by Newton's method with step halving."""

    def total(values: Floats | Mask) -> Floats:
        return np.bincount(group, values).astype(float)

    share, sign = total(y) / np.bincount(group), np.where(y, 1, -1)
    logit = np.log(share / (1 - share))[group]
    start = best = total(log_expit(sign * logit))
    reach = np.ones(len(share))
    for _ in range(_NEWTON_STEPS):
        fitted = expit(logit)
        weight, residual = fitted * (1 - fitted) + 1e-12, y - fitted
        off_centre = x - (total(weight * x) / total(weight))[group]
        level = total(residual) / total(weight)
        slope = total(residual * off_centre) / total(weight * off_centre**2)
        tried = logit + reach[group] * (level[group] + slope[group] * off_centre)
        gain = total(log_expit(sign * tried)) - best
        better = gain > 0
        logit, best = np.where(better[group], tried, logit), best + np.maximum(gain, 0)
        reach = np.where(better, np.minimum(2 * reach, 1), reach / 4)
        if (abs(gain) < 1e-7).all():
            break
    return 2 * (best - start)
