"""How many participants a study needs, and what it is likely to find."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtri, ndtr

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import as_number, check_limit, check_proportion, checked_threshold
from bayesnull._util.progress import blocks
from bayesnull._util.verdicts import VERDICTS, verdict_codes
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.engine.solvers import climb, find_roots
from bayesnull.planning.study import Study, plan, whole_number
from bayesnull.priors import Prior

LARGEST_N = 10**9
# In SDs of the estimate, and in normal scores of its SE.
_DEVIATIONS = np.linspace(-6, 6, 17)
_SCORES = np.linspace(-4.5, 4.5, 73)
_WEIGHTS = np.exp(-(_SCORES**2) / 2) / np.exp(-(_SCORES**2) / 2).sum()


class SampleSize(NamedTuple):
    """The total n for evidence for H1 if H1 is true, and for H0 if H0 is. inf if none is enough."""

    h1: float
    h0: float


def sample_size(
    se: float | None = None,
    n: int | None = None,
    prior: Prior | None = None,
    *,
    effect: float | None = None,
    probability: float | None = None,
    groups: int = 1,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
) -> SampleSize:
    """Find the n needed for evidence for H1, and the n needed for evidence for H0.

    Parameters
    ----------
    se, n : float and int
        A pilot's SE and its total n. A standardized prior needs neither.
    prior : Prior
        The model of H1.
    effect : float, optional
        The true effect if H1 holds. By default the prior's centre, or its scale if it is centred
        on the null.
    probability : float, optional
        The chance of success to reach. By default, find where the *expected* result first
        passes the threshold, which succeeds only about half the time.
    groups : {1, 2}
        One sample or paired scores, or two equal groups.
    likelihood, against, threshold
        As in `bayes_factor`. The true effect if H0 holds is 0, unless `against` lies elsewhere:
        it is then chosen as `effect` is.

    Returns
    -------
    SampleSize
        ``h1`` and ``h0``: total numbers of participants, or inf if a billion are not enough.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.sample_size(0.799033, 82, prior=bn.HalfNormal(1.42), likelihood="t")
    SampleSize(h1=82, h0=209)
    """
    study = plan(se, n, prior, effect, groups, likelihood, against)
    level = math.log(threshold := checked_threshold(threshold))
    if probability is not None:
        check_proportion(probability := as_number(probability, "probability"), "probability")

    def needed(truth: float, verdict: str, goal: float) -> float:
        def enough(size: int) -> bool:
            if probability is None:
                expected = study.log_bf(truth, study.se(size), size)
                return verdict_codes(expected, threshold).item() == VERDICTS.index(verdict)
            return _chance_beyond(study, truth, size, goal) >= probability

        return _smallest(enough, study.groups)

    return SampleSize(needed(study.effect, "H1", level), needed(study.h0_effect, "H0", -level))


def outcome_probabilities(
    se: float | None = None,
    n: int | None = None,
    prior: Prior | None = None,
    *,
    at: Any,
    effect: float | None = None,
    groups: int = 1,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
) -> pd.DataFrame:
    """Give the chance of each verdict at given sample sizes, if H1 is true and if H0 is.

    Scores are taken to be normal with the pilot's SD. The study's own SE is left to vary.

    Parameters
    ----------
    se, n, prior, effect, groups, likelihood, against, threshold
        As in `sample_size`.
    at : int or list of int
        The total sample sizes: at most 10,000 of them.

    Returns
    -------
    DataFrame
        Indexed by ``truth`` and ``n``, with columns ``H1``, ``insensitive`` and ``H0``.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.outcome_probabilities(0.8, 82, prior=bn.HalfNormal(1.42), at=200).round(2)
                 H1  insensitive    H0
    truth n
    H1    200  0.82         0.18  0.00
    H0    200  0.03         0.48  0.49
    """
    study = plan(se, n, prior, effect, groups, likelihood, against)
    level = math.log(checked_threshold(threshold))
    check_limit(np.size(at), 10_000, "The number of sample sizes", "Space them out.")
    sizes = [whole_number(size, "Each n in at", study.fewest) for size in np.ravel(at)]
    chances = np.empty((2, len(sizes), 2))
    for block in blocks(len(sizes), 1, "Sample sizes"):
        chances[:, block.start] = [
            [_chance_beyond(study, truth, sizes[block.start], goal) for goal in (level, -level)]
            for truth in (study.effect, study.h0_effect)
        ]
    h1, h0 = chances.reshape(-1, 2).T
    index = pd.MultiIndex.from_product([["H1", "H0"], sizes], names=["truth", "n"])
    return pd.DataFrame(
        {"H1": h1, "insensitive": np.maximum(1 - h1 - h0, 0), "H0": h0}, index=index
    )


def _smallest(enough: Callable[[int], bool], groups: int) -> float:
    """Double the size of each group until it is enough, then bisect."""
    failed, size = 1, 2
    while not enough(size * groups):
        if size * groups > LARGEST_N:
            return math.inf
        failed, size = size, 2 * size
    sizes = range(0, (size + 1) * groups, groups)
    return sizes[bisect_left(sizes, True, failed + 1, size, key=enough)]


def _chance_beyond(study: Study, effect: float, n: int, level: float) -> float:
    """Give the chance that log B is above a positive `level`, or below a negative one."""
    true_se, df = study.se(n), n - study.groups
    se = true_se * np.sqrt(chdtri(df, ndtr(_SCORES)) / df)

    def excess(which: Any, deviation: Floats) -> Floats:
        log_bf = study.log_bf(effect + true_se * deviation, se[which], n)
        return np.sign(level) * (log_bf - level)

    every = np.arange(len(se))
    x = _DEVIATIONS[:, None] + 0 * se
    f = excess(every, x)
    with np.errstate(all="ignore"):
        # The estimates that pass may all lie between two points of the grid.
        three = np.clip(f.argmax(axis=0), 1, len(x) - 2) + np.arange(-1, 2)[:, None]
        top = climb(excess, x[three, every], f[three, every], goal=0 * se)
        x, f = np.vstack([x, top[0]]), np.vstack([f, top[1]])
        order = np.argsort(x, axis=0)
        x, f = x[order, every], f[order, every]
        step, which = np.nonzero((f[1:] > 0) != (f[:-1] > 0))
        ends = x[step, which], x[step + 1, which], f[step, which], f[step + 1, which]
        # scipy's find_root would double the time that a plan takes.
        roots = find_roots(lambda at, deviation: excess(which[at], deviation), *ends, 1e-6)
    # Each root switches the verdict on or off for all larger estimates.
    switched = np.where(ends[3] > 0, 1, -1) * ndtr(-roots)
    return float(np.clip(_WEIGHTS @ ((f[0] > 0) + np.bincount(which, switched, len(se))), 0, 1))
