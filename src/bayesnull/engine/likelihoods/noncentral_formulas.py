"""Standardized priors centred on zero, whole or halved.

A normal prior has a closed form (Gönen et al. 2005). A Cauchy is a mixture of normals over their
variance g (Rouder et al. 2009), which a trapezoid rule in log g sums. A half prior is twice the
whole one, times the posterior probability of its side.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy.special import stdtr

from bayesnull._util.arrays import Floats, Values, grouped, pick, some
from bayesnull._util.progress import blocks
from bayesnull.priors import Form, StudentT

_STEP = 0.4
_FINEST = 7
_CELLS_IN_CACHE = 100_000
# Beyond this log g, the nodes would overflow.
_FARTHEST = 600
# Past this t on the wrong side, the t density falls too fast between nodes for a short Gauss rule.
_STEEP = 8
_POINTS, _POINT_WEIGHTS = leggauss(6)


class _Rule(NamedTuple):
    """Nodes g, down a column, and all that is the same at them in every row."""

    g: Floats
    shrinkage: Floats
    half_precision: Floats
    weights: Floats


def centred_normal(t: Values, df: Values, prior: Form) -> Values:
    """Give log B for a normal or half-normal prior on d."""
    side, g = _side(prior), prior.scale * prior.scale
    if not some(side == side):
        return np.nan
    misfit = t * t / (df * (1 + g))
    density = np.exp(np.log1p(misfit) * (-0.5 * df - 0.5)) / np.sqrt(1 + g)
    if some(side):
        density = density * 2 * stdtr(df + 1, side * t * _signal(g, misfit, df))
    return _log_bf(t, df, density)


def jzs(t: Values, df: Values, prior: Form, df1: Values = 1.0) -> Values:
    """Give log B for a Cauchy or half-Cauchy prior on d. With several df1, t² is df1 × F."""
    side, variance = _side(prior), prior.scale * prior.scale
    # The integrand sets in near the first log g, and decays steadily only past the second. Its
    # peak narrows as df1 grows.
    start = np.floor(np.log(variance / df1))
    knee = np.ceil(np.log(1 + variance + t * t) + 0 * (side + df + df1))
    fineness = np.ceil(np.log2(df1)) if some(df1 != 1) else 0
    is_usable = (knee < _FARTHEST) & (start > -_FARTHEST) & (fineness < _FINEST)
    numbers = t, df, df1, variance, side
    if not isinstance(knee, np.ndarray):
        if not is_usable:
            return np.nan
        rule = _rule(int(start), int(knee), int(fineness))
        return _log_bf(t, df, _mixed(numbers, rule)[0], df1)
    # Rows that need the same nodes go together.
    rows, density = np.flatnonzero(is_usable), np.full(len(knee), np.nan)
    keys = (((start + _FARTHEST) * _FARTHEST + knee) * _FINEST + fineness)[rows]
    cells = _CELLS_IN_CACHE // (3 if some(side) else 1)
    for key, members in grouped(keys, rows):
        ends, level = divmod(key, _FINEST)
        rule = _rule(ends // _FARTHEST - _FARTHEST, ends % _FARTHEST, level)
        for block in blocks(len(members), cells // len(rule.g)):
            at = members[block]
            density[at] = _mixed([pick(each, at) for each in numbers], rule)
    return _log_bf(t, df, density, df1)


def _side(prior: Form) -> Values:
    """Give 0 for a whole prior centred on zero, ±1 for a half, and NaN for any other."""
    down, up = prior.lower == -np.inf, prior.upper == np.inf
    fits = (prior.location == 0) & (down | (prior.lower == 0)) & (up | (prior.upper == 0))
    side = 1.0 * up - down
    if isinstance(fits, np.ndarray):
        return np.where(fits, side, np.nan)
    return side if fits else np.nan


def _mixed(numbers: Sequence[Values], rule: _Rule) -> Floats:
    """Give the density of t under the prior, over the central t density at its peak."""
    t, df, df1, variance, side = numbers
    misfit = rule.shrinkage * (t * t / df + 0 * (variance + df1))
    terms = np.log1p(misfit, out=None if some(side) else misfit)
    terms *= -0.5 * (df + df1)
    if some(df1 != 1):
        terms -= (df1 - 1) / 2 * np.log1p(rule.g)
    terms -= variance * rule.half_precision
    np.exp(terms, out=terms)
    if some(side):
        terms *= 2 * _rising_cdf(side * t, _signal(rule.g, misfit, df), df + 1)
    return rule.weights @ terms * variance**0.5


def _signal(g: Values, misfit: Values, df: Values) -> Floats:
    squared = g / (1 + g) * (1 + 1 / df) / (1 + misfit)
    return np.asarray(np.sqrt(squared))


def _rising_cdf(t: Values, signal: Floats, df: Values) -> Floats:
    """Give Student's CDF at t times a signal that rises down each column, with one slow call.

    The tail at the last node is that call. The others add the density between neighbours.
    """
    x = signal * np.abs(t)
    middle, half = (x[1:] + x[:-1]) / (2 * np.sqrt(df)), (x[1:] - x[:-1]) / (2 * np.sqrt(df))
    tails = np.zeros_like(x)
    heights = _POINTS[:, None, None] * half
    heights += middle
    np.log1p(np.square(heights, out=heights), out=heights)
    heights *= -0.5 * df - 0.5
    tails[:-1] = np.einsum("i,ijk", _POINT_WEIGHTS, np.exp(heights, out=heights))
    tails[:-1] *= half * (np.exp(StudentT.log_kernel(0.0, df)) * np.sqrt(df))
    tails[-1] = stdtr(df, -x[-1])
    tails = np.cumsum(tails[::-1], axis=0)[::-1]
    if len(steep := np.flatnonzero(np.broadcast_to(t < -_STEEP, x.shape[1]))):
        tails[:, steep] = stdtr(pick(df, steep), -x[:, steep])
    return np.where(t > 0, 1 - tails, tails)


def _log_bf(t: Values, df: Values, density: Values, df1: Values = 1.0) -> Values:
    log_bf = np.log(density) + (df + df1) / 2 * np.log1p(t * t / df)
    return np.where(density > 1e-280, log_bf, np.nan) if some(density <= 1e-280) else log_bf


@lru_cache(maxsize=1024)
def _rule(start: int, knee: int, fineness: int) -> _Rule:
    step = _STEP * 0.78**fineness
    steps = np.arange(start - 3.7, knee + 6.1, step)
    # Past the knee the nodes spread out, which turns a long tail into a short one.
    spread = np.exp(steps - knee - 3.2)
    g = np.exp(steps + spread)
    weights = step * (1 + spread) / np.sqrt(2 * np.pi * g) / np.sqrt(1 + g)
    g = g[:, None]
    return _Rule(g, 1 / (1 + g), 0.5 / g, weights)
