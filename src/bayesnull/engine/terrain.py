"""What is known of the curve of B against x, the log size of H1, without evaluating it."""

from itertools import batched
from typing import NamedTuple

import numpy as np

from bayesnull._util.arrays import Values, magnitude
from bayesnull.engine.fisher_scale import peak_in_z
from bayesnull.engine.likelihoods.base import Likelihood
from bayesnull.priors import Beta, Form, StretchedBeta

# Sizes are searched to 1e100 SEs and down to its reciprocal, where squares still fit a float.
_FARTHEST = np.log(1e100)
# This far past its last turn, a curve that levels off has done so.
_LEVEL = 20
# A prior this many spreads from a cut has piled up against it.
_PILED_UP = 1e3
_BETA_SIZES = (1e-8, 1e8)
_KAPPAS = (1e-30, 1e10)
# A stretched beta that is cut away from 0 has a log mass near −1 / κ, which takes up the digits.
_LEAST_CUT_KAPPA = 1e-8


class Terrain(NamedTuple):
    """Each pair is (small end, large end)."""

    window: tuple[Values, Values]
    """The x between which the curve may turn. It is monotone outside."""
    limits: tuple[Values, Values]
    """The x between which it can be evaluated."""
    ends: tuple[Values, Values]
    """The values that it tends to, or NaN where they are unknown."""


def survey(data: Likelihood, prior: Form) -> Terrain:
    """Describe log B against the point null, from the scales of the data and of the prior."""
    peak, width = data.bulk()
    if prior.family in _SURVEYS:
        return _SURVEYS[prior.family](prior, peak, width)
    floor, ceiling = prior.fixed_limits(data.support())
    # A gap that reaches an end is a cut.
    for start, stop in batched(prior.gaps, 2, strict=True):
        floor = np.where(start <= floor, np.maximum(floor, stop), floor)
        ceiling = np.where(stop >= ceiling, np.minimum(ceiling, start), ceiling)
    # A cut at zero stretches with the prior, as its own limits do.
    whole = prior.uncut()
    if prior.cuts:
        whole = whole._replace(
            lower=np.where(floor == 0, np.maximum(whole.lower, 0), whole.lower),
            upper=np.where(ceiling == 0, np.minimum(whole.upper, 0), whole.upper),
        )
    centre, spread = whole.bulk()
    # Bounded, so that even a point at zero has a search that ends.
    reach = np.clip(np.maximum(*map(magnitude, whole.extent(2))), 1e-200, 1e200)
    detail = np.minimum(spread, reach)
    for place in (centre, whole.lower, whole.upper):
        detail = np.minimum(detail, np.where(place == 0, np.inf, magnitude(place)))
    # A prior far from the null, in its own spreads, reaches data on the other side late.
    remoteness = 1 + np.maximum(abs(centre), reach - 2 * spread) / spread
    fine = np.minimum(width, 1)
    nearest, farthest = 0.2 * fine / (1 + magnitude(peak) / fine), magnitude(peak)
    for place, _ in data.lesser_peaks():
        farthest = np.maximum(farthest, abs(place))
    for cut in map(magnitude, prior.cuts[2:]):
        nearest = np.minimum(nearest, np.where(cut == 0, np.inf, 0.2 * cut))
        farthest = np.maximum(farthest, np.where(cut == np.inf, 0, cut))
    window = np.log(nearest / reach), np.log(3 * (farthest + width) * remoteness / detail)
    lowest, highest = -_FARTHEST - np.log(reach), _FARTHEST - np.log(reach)
    ends: tuple[Values, Values] = 0.0, -np.inf
    if prior.cuts or data.support():
        # Stretching must leave some of the prior between the limits.
        for own, cut in ((whole.lower, ceiling), (-whole.upper, -floor)):
            highest = np.where(own > 0, np.minimum(highest, np.log(cut / own) - 1e-9), highest)
        for own, cut in ((whole.upper, floor), (-whole.lower, -ceiling)):
            last = np.log(cut / np.minimum(own, _PILED_UP * reach)) + 1e-9
            lowest = np.where(cut > 0, last, lowest)
        for start, stop in batched(prior.gaps, 2, strict=True):
            up, down = (
                np.where(own > 0, np.log(edge / np.minimum(own, _PILED_UP * reach)), np.inf)
                for own, edge in ((whole.upper, stop), (-whole.lower, -start))
            )
            last = np.maximum(lowest, np.minimum(up, down) + 1e-9)
            lowest = np.where((start <= 0) & (stop >= 0), last, lowest)
        is_boxed = ((floor > -np.inf) | (whole.lower >= 0)) & (
            (ceiling < np.inf) | (whole.upper <= 0)
        )
        highest = np.where(is_boxed, np.minimum(highest, window[1] + _LEVEL), highest)
        ends = (
            np.where((floor > 0) | (ceiling < 0) | bool(prior.gaps), np.nan, 0.0),
            np.where(is_boxed, np.nan, -np.inf),
        )
    return Terrain(window, (np.minimum(lowest, 0), np.maximum(highest, 0)), ends)


def against_sibling(h1: Terrain, h0: Terrain) -> Terrain:
    """Describe the difference of two curves that are stretched together."""
    window = np.minimum(h1.window[0], h0.window[0]), np.maximum(h1.window[1], h0.window[1])
    h1_falls, h0_falls = h1.ends[1] == -np.inf, h0.ends[1] == -np.inf
    # A curve that levels off can be followed past its limit. One stretched out of its cut cannot.
    h0_runs_out = h0.limits[1] < h0.window[1] + _LEVEL
    is_level = (h1_falls == h0_falls) | h0_runs_out
    top = np.where(is_level, np.nan, np.where(h1_falls, -np.inf, np.inf))
    highest = np.where(top == -np.inf, np.inf, window[1] + _LEVEL)
    highest = np.minimum(highest, h1.limits[1])
    highest = np.where(h0_runs_out, np.minimum(highest, h0.limits[1]), highest)
    limits = np.maximum(h1.limits[0], h0.limits[0]), np.maximum(highest, 0)
    return Terrain(window, limits, (h1.ends[0] - h0.ends[0], top))


def _beta(prior: Form, _peak: Values, width: Values) -> Terrain:
    size = prior.shape[0] + prior.shape[1]
    window = np.log(0.1 / size), np.log(30 * np.square(prior.scale / width) / size)
    lowest, highest = (np.log(limit / size) for limit in _BETA_SIZES)
    return Terrain(window, (np.minimum(lowest, 0), np.maximum(highest, 0)), (np.nan, np.nan))


def _stretched_beta(prior: Form, peak: Values, width: Values) -> Terrain:
    """As κ shrinks the prior gathers at 0, and as it grows at ±1, where the likelihood is 0."""
    (kappa,), (z, fine) = prior.shape, peak_in_z(peak, width)
    nearest = 0.2 * fine / (1 + abs(z) / fine)
    for cut in map(magnitude, prior.cuts[2:]):
        nearest = np.minimum(nearest, np.where(cut == 0, np.inf, 0.2 * cut))
    window = np.log(nearest**2 / kappa), np.log(10 * (1 + abs(z)) / kappa)
    has_zero = (prior.lower <= 0) & (prior.upper >= 0)
    has_low, has_high = prior.lower <= -1, prior.upper >= 1
    for start, stop in batched(prior.cuts[4:], 2, strict=True):
        has_zero = has_zero & ((start >= 0) | (stop <= 0))
        has_low, has_high = has_low & (start > -1), has_high & (stop < 1)
    least = np.where(has_zero, _KAPPAS[0], _LEAST_CUT_KAPPA)
    lowest, highest = np.log(least / kappa), np.log(_KAPPAS[1] / kappa)
    limits = np.minimum(lowest, 0), np.maximum(highest, 0)
    ends = np.where(has_zero, 0.0, np.nan), np.where(has_low | has_high, -np.inf, np.nan)
    return Terrain(window, limits, ends)


# Families whose size is not a width.
_SURVEYS = frozendict({Beta: _beta, StretchedBeta: _stretched_beta})
