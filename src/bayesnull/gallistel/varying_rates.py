"""The probability of subjects' counts when their rates are drawn from an unknown beta.

The beta has mean μ and SD s√(μ(1 − μ)), so its two shapes sum to κ = 1 / s² − 1. Both μ and s are
flat on [0, 1], and are integrated as logits, which opens out what lies near either end.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander
from numpy.polynomial.legendre import leggauss
from scipy.special import expit, gammaln, log_expit, logsumexp
lazy from scipy.optimize.elementwise import bracket_minimum, find_minimum

from bayesnull._util.arrays import Floats

_PER_OCTAVE = 20
_EDGES = np.array([-32, -26, -20, -16, *range(-12, 13, 2), 16, 20, 26, 32], dtype=float)
_NODES, _WEIGHTS = leggauss(12)
_STEP = 1 / 8
_STEPS = np.arange(-24, 25) * _STEP
_RESOLVED, _NEGLIGIBLE, _NARROWEST = 7, 25, 1e-6
"""A panel's allowed range of log heights, its depth below the peak, and its least width."""


class _Tally(NamedTuple):
    """Counts with weights, which stand for all subjects' counts in a sum of a smooth function."""

    counts: Floats
    weights: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        """Replace each crowded octave by interpolation nodes, so a sum has few terms."""
        distinct, repeats = np.unique(values[values > 0], return_counts=True)
        octave = np.frexp(distinct)[1]
        counts, weights = [np.empty(0)], [np.empty(0)]
        for top in np.unique(octave):
            here, weight = distinct[octave == top], repeats[octave == top].astype(float)
            if len(here) > _PER_OCTAVE:
                middle, half, nodes = (
                    here[-1] / 2 + here[0] / 2,
                    np.ptp(here) / 2,
                    chebpts1(_PER_OCTAVE),
                )
                moments = weight @ chebvander((here - middle) / half, _PER_OCTAVE - 1)
                weight = np.linalg.solve(chebvander(nodes, _PER_OCTAVE - 1).T, moments)
                here = middle + half * nodes
            counts.append(here)
            weights.append(weight)
        return cls(np.concatenate(counts), np.concatenate(weights))

    def log_excess(self, shape: Floats) -> Floats:
        """Sum log[Γ(shape + k) / (Γ(shape) shape^k)], which tends to 0 as the shape grows."""
        a, k = shape[..., None], self.counts
        terms = (a + k - 0.5) * np.log1p(k / a) - k + _stirling_error(a + k) - _stirling_error(a)
        return terms @ self.weights


def log_marginal(hits: Floats, misses: Floats) -> float:
    """Give the log probability of one sequence of trials with these counts."""
    successes, failures, trials = map(_Tally.of, (hits, misses, hits + misses))
    # Each extra 1 is from the change of variable to logit μ.
    ones, zeros = hits.sum() + 1, misses.sum() + 1

    def at_mean(x: Floats, kappa: Floats) -> Floats:
        common = ones * log_expit(x) + zeros * log_expit(-x)
        excess = successes.log_excess(kappa * expit(x)) + failures.log_excess(kappa * expit(-x))
        return common + excess

    def depth(x: Floats, kappa: Floats) -> Floats:
        return -at_mean(x, kappa)

    def at_spread(y: Floats) -> Floats:
        s = expit(y)
        kappa = expit(-y) * (1 + s) / s**2
        # The likelihood is log-concave in μ, so it has one peak.
        around = bracket_minimum(depth, np.log(ones / zeros), args=(kappa,)).bracket
        peak = find_minimum(depth, around, args=(kappa,), tolerances={"fatol": 0.05, "xatol": 1e-8})
        worth = (trials.counts / (1 + (trials.counts - 1) * s[:, None] ** 2)) @ trials.weights
        width = 1 / np.sqrt((worth + 2) * expit(peak.x) * expit(-peak.x))
        fall = -2 * peak.f_x - at_mean(peak.x - width, kappa) - at_mean(peak.x + width, kappa)
        reach = (3 * width / np.sqrt(fall))[:, None]
        heights = at_mean(peak.x[:, None] + reach * np.sinh(_STEPS), kappa[:, None])
        area = logsumexp(heights + np.log(reach * np.cosh(_STEPS) * _STEP), axis=1)
        return area - trials.log_excess(kappa) + log_expit(y) + log_expit(-y)

    return _log_area(at_spread)


def _log_area(log_height: Callable[[Floats], Floats]) -> float:
    """Halve each panel that may matter until it is resolved. There can be several peaks."""
    half = np.diff(_EDGES) / 2
    middle, top, areas = _EDGES[:-1] + half, -np.inf, []
    while len(middle):
        places = middle[:, None] + half[:, None] * _NODES
        heights = log_height(places.ravel()).reshape(places.shape)
        highest, span = heights.max(axis=1), np.ptp(heights, axis=1)
        top = max(top, highest.max())
        split = (span > _RESOLVED) & (highest + span > top - _NEGLIGIBLE) & (half > _NARROWEST)
        areas.append((heights + np.log(half[:, None] * _WEIGHTS))[~split])
        middle, half = middle[split], half[split] / 2
        middle, half = np.append(middle - half, middle + half), np.tile(half, 2)
    return float(logsumexp(np.concatenate(areas)))


def _stirling_error(x: Floats) -> Floats:
    """Give log Γ(x) minus Stirling's approximation, without cancellation for large x."""
    r = 1 / np.maximum(x, 20)
    error = r * (1 / 12 - r * r * (1 / 360 - r * r * (1 / 1260 - r * r / 1680)))
    small = x[is_small := x < 20]
    error[is_small] = gammaln(small) - (small - 0.5) * np.log(small) + small - np.log(2 * np.pi) / 2
    return error
