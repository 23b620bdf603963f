"""Standardized priors centred on zero, whole or halved.

A normal prior has a closed form (Gönen et al. 2005). A Cauchy is a mixture of normals over their
variance g (Rouder et al. 2009), which a trapezoid rule in log g sums.
"""

from functools import cache

import numpy as np
from scipy.special import stdtr

from bayesnull._util.arrays import Floats, pick, some
from bayesnull._util.progress import blocks
from bayesnull.engine.noncentral import NoncentralLikelihood
from bayesnull.priors import Form

_STEP = 0.4
_CELLS_IN_CACHE = 16_000
# Beyond this log g, the nodes would overflow.
_HIGHEST_KNEE = 600


def centred_normal(data: NoncentralLikelihood, prior: Form) -> Floats:
    """Give log B for a normal or half-normal prior on d."""
    side = _side(prior)
    if not some(side == side):
        return np.nan
    return _log_bf(data, _given_variance(data, prior.scale * prior.scale, side))


def jzs(data: NoncentralLikelihood, prior: Form) -> Floats:
    """Give log B for a Cauchy or half-Cauchy prior on d."""
    side, variance = _side(prior), prior.scale * prior.scale
    # The integrand decays steadily only past this log g, so it sets how many nodes a row needs.
    knee = np.ceil(np.log1p((1 + data.t * data.t) / variance) + 0 * (side + data.df))
    knees = np.atleast_1d(knee)
    total = np.full(knees.shape, np.nan)
    for level in np.bincount(knees[knees < _HIGHEST_KNEE].astype(int)).nonzero()[0].tolist():
        g, weights = _rule(level)
        members = (knees == level).nonzero()[0]
        for block in blocks(len(members), _CELLS_IN_CACHE // len(g)):
            rows = members[block]
            mixed = _given_variance(data.take(rows), g * pick(variance, rows), pick(side, rows))
            total[rows] = weights @ mixed
    return _log_bf(data, total.reshape(np.shape(knee)))


def _side(prior: Form) -> Floats:
    """Give 0 for a whole prior centred on zero, ±1 for a half, and NaN for any other."""
    down, up = prior.lower == -np.inf, prior.upper == np.inf
    fits = (prior.location == 0) & (down | (prior.lower == 0)) & (up | (prior.upper == 0))
    return np.where(fits, 1.0 * up - down, np.nan)[()]


def _given_variance(data: NoncentralLikelihood, variance: Floats, side: Floats) -> Floats:
    """Give the density of t under a normal prior, over the central t density at its peak."""
    shrink = 1 / (1 + variance)
    misfit = shrink * (data.t * data.t / data.df)
    density = np.exp(np.log1p(misfit) * (-0.5 * data.df - 0.5)) * np.sqrt(shrink)
    if not some(side):
        return density
    # A half prior is twice the whole one, times the posterior probability of its side.
    signal = np.sqrt(variance * shrink * (1 + 1 / data.df) / (1 + misfit))
    return density * 2 * stdtr(data.df + 1, side * data.t * signal)


def _log_bf(data: NoncentralLikelihood, density: Floats) -> Floats:
    at_null = (data.df + 1) / 2 * np.log1p(data.t * data.t / data.df)
    return np.where(density > 1e-280, np.log(density) + at_null, np.nan)


@cache
def _rule(knee: int) -> tuple[Floats, Floats]:
    """Give nodes g, and weights that include its inverse-gamma density."""
    steps = np.arange(-3.7, knee + 6.1, _STEP)
    # Past the knee the nodes spread out, which turns a long tail into a short one.
    spread = np.exp(steps - knee - 3.2)
    g = np.exp(steps + spread)
    return g[:, None], _STEP * (1 + spread) * np.exp(-0.5 / g) / np.sqrt(2 * np.pi * g)
