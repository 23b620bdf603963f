"""The chance that B passes a threshold, integrated over the estimate, its SE and the effect."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri, ndtr

from bayesnull._util.arrays import Codes, Floats
from bayesnull.planning.boundaries import Crossings, crossings
from bayesnull.planning.study import Study
from bayesnull.planning.truth import Truth

# In SDs of the estimate, and in normal scores of its SE.
_DEVIATIONS = np.array([-6.0, 6.0])
_SCORES = np.linspace(-4.5, 4.5, 73)
_WEIGHTS = np.exp(-(_SCORES**2) / 2) / np.exp(-(_SCORES**2) / 2).sum()


def chances_above(study: Study, truths: Sequence[Truth], n: int, levels: Sequence[float]) -> Floats:
    """Give the chance that log B is above each level. Truths are down, and levels across."""
    sizes = np.array([n])
    se = _observed_se(study, sizes, _SCORES)[:, 0]
    if study.prior.standardized:
        found = [_repeated(each, len(se)) for each in crossings_by_n(study, truths, sizes, levels)]
    else:
        found = crossings(
            study, sizes.repeat(len(se)), se, _span(study, truths, sizes) / se, levels
        )

    def chance(truth: Truth, level: Crossings) -> float:
        # Each crossing switches the verdict on or off for all larger estimates.
        beyond = truth.chance_above(level.t * se[level.case], float(study.se(n)))
        switched = _WEIGHTS[level.case] @ (level.direction * beyond)
        return float(_WEIGHTS @ level.starts_above + switched)

    return np.clip([[chance(truth, level) for level in found] for truth in truths], 0, 1)


def crossings_by_n(
    study: Study, truths: Sequence[Truth], n: Codes, levels: Sequence[float]
) -> list[Crossings]:
    """Solve once for each n, which is enough under a prior on d: B then depends on t alone."""
    t = _span(study, truths, n)[:, None] / _observed_se(study, n, _SCORES[[0, -1]])
    span = np.array([t[0].min(axis=0), t[1].max(axis=0)])
    return crossings(study, n, np.asarray(study.se(n)), span, levels)


def _observed_se(study: Study, n: Codes, scores: Floats) -> Floats:
    """Give the SE that a study finds, with its normal scores down and n across."""
    df = n - study.groups
    return np.asarray(study.se(n) * np.sqrt(chdtri(df, ndtr(scores)[:, None]) / df))


def _span(study: Study, truths: Sequence[Truth], n: Codes) -> Floats:
    """Give the least and the greatest estimate to expect at each n."""
    effects = np.sort([truth.span for truth in truths], axis=None)[[0, -1]]
    return np.asarray(effects[:, None] + _DEVIATIONS[:, None] * study.se(n))


def _repeated(one: Crossings, count: int) -> Crossings:
    """Give the crossings of one case to each of several."""
    case = np.arange(count).repeat(len(one.t))
    starts = one.starts_above.repeat(count)
    return Crossings(starts, case, np.tile(one.t, count), np.tile(one.direction, count))
