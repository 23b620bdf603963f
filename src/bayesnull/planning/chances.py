"""The exact chance of each verdict, over the sampling distribution of the estimate and its SE."""

from typing import Any

import numpy as np
from scipy.special import chdtri, ndtr

from bayesnull._util.arrays import Floats
from bayesnull.engine.solvers import climb, find_roots
from bayesnull.planning.study import Study

# In SDs of the estimate, and in normal scores of its SE.
_DEVIATIONS = np.linspace(-6, 6, 17)
_SCORES = np.linspace(-4.5, 4.5, 73)
_WEIGHTS = np.exp(-(_SCORES**2) / 2) / np.exp(-(_SCORES**2) / 2).sum()


def chance_beyond(study: Study, effect: float, n: int, level: float) -> float:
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
        roots = find_roots(lambda at, deviation: excess(which[at], deviation), *ends, 1e-6)
    # Each root switches the verdict on or off for all larger estimates.
    switched = np.where(ends[3] > 0, 1, -1) * ndtr(-roots)
    return float(np.clip(_WEIGHTS @ ((f[0] > 0) + np.bincount(which, switched, len(se))), 0, 1))
