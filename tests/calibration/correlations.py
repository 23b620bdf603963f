"""Routes that start from a correlation."""

from functools import partial

import numpy as np
import pandas as pd

import bayesnull as bn
from calibration.summaries import quick

QUICK = 5000


def correlations(draw, shape, n):
    """Give Pearson's r between two independent samples of n."""
    x, y = (each - each.mean(axis=-1, keepdims=True) for each in draw(size=(2, *shape, n)))
    return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))


def one(n, prior, rng, studies):
    return bn.bayes_factor_r(correlations(rng.normal, [studies], n), n, prior).log_bf10


def skewed(rng, studies):
    return bn.bayes_factor_r(correlations(rng.exponential, [studies], 20), 20).log_bf10


def table(rng, studies):
    frame = pd.DataFrame({"r": correlations(rng.normal, [studies], 5), "n": 5})
    return bn.bayes_factor(frame, bn.StretchedBeta(0.5, "less")).log_bf10.to_numpy()


def combined(effect, rng, studies):
    prior, sets = bn.StretchedBeta(0.1), correlations(rng.normal, [studies, 20], 4)
    return np.array([bn.bayes_factor_r(r, 4, prior).combine(effect).log_bf10 for r in sets])


ROUTES = {
    **{f"a correlation, n = {n}": partial(one, n, bn.StretchedBeta()) for n in (3, 30)},
    "a correlation, n = 6, a half-normal": partial(one, 6, bn.HalfNormal(0.5)),
    "a correlation of skewed scores, n = 20": skewed,
    "a table of correlations, n = 5, one-sided": table,
    "20 correlations of 4 pairs, independent effects": quick(200, partial(combined, "independent")),
    "20 correlations of 4 pairs, a common effect": quick(100, partial(combined, "common")),
}
