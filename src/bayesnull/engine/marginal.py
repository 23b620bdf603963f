"""The Bayes factor against the point null: the likelihood ratio averaged over a prior."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayesnull._util.arrays import Floats, Values, magnitude, pick, some
from bayesnull._util.progress import blocks
from bayesnull.engine.fisher_scale import restated
from bayesnull.engine.likelihoods.base import Likelihood
from bayesnull.engine.quadrature import integrate
from bayesnull.priors import Beta, Form, Prior, StretchedBeta

BLOCK_ROWS = 32_768
# The share of [0, 1] at each end of a beta prior that is taken as a point: its density may be
# infinite there.
_EDGE = 1e-10


def log_bf(data: Likelihood, prior: Form) -> Values:
    """Give log B for each row, or NaN where a value is missing.

    The prior is normalised and in the likelihood's units. Call it with numpy's floating-point
    warnings off: formulas overflow on rows that they then hand on.
    """
    if prior.gaps:
        whole, *ranges = prior.sides()
        area = np.logaddexp(*(log_area(data, whole, *limits) for limits in ranges))
        return np.where(area == -np.inf, np.nan, area)
    result = data.formula(prior)
    left = result != result
    if not some(left):
        return result
    complete = ~_missing(*data.numbers(), *prior.numbers())
    rows = np.flatnonzero(left & complete)
    result = np.broadcast_to(result, complete.shape).copy()
    for block in blocks(len(rows), BLOCK_ROWS):
        part = rows[block]
        result.flat[part] = _averaged(data.take(part), prior.take(part), len(part))
    return result


def log_area(data: Likelihood, prior: Form, lower: Values, upper: Values) -> Floats:
    """Give the log of the part of B that comes from effects between two limits."""
    piece, is_empty = _piece(prior, lower, upper)
    share = np.where(prior.lower == prior.upper, 0.0, piece.log_mass - prior.log_mass)
    return np.where(is_empty, -np.inf, log_bf(data, piece) + share)


def _piece(prior: Form, lower: Values, upper: Values) -> tuple[Form, Any]:
    """Narrow and normalise a prior, and mark the rows where none of it is left."""
    piece = prior.narrowed(lower, upper)
    is_empty = (piece.lower >= piece.upper) & (
        (piece.lower > piece.upper) | (prior.lower < prior.upper)
    )
    piece = normalised(piece._replace(lower=np.where(is_empty, np.nan, piece.lower)[()]))
    return piece, is_empty | ((piece.log_mass == -np.inf) & (prior.lower < prior.upper))


def normalised(prior: Form) -> Form:
    """Integrate the kernel in the rows where its family gave no mass."""
    if prior.gaps:
        whole, *ranges = prior.sides()
        pieces = (_piece(whole, *limits) for limits in ranges)
        masses = (np.where(is_empty, -np.inf, piece.log_mass) for piece, is_empty in pieces)
        return prior._replace(log_mass=np.logaddexp(*masses))
    unknown = prior.log_mass != prior.log_mass
    if not some(unknown):
        return prior
    unknown = unknown & ~_missing(*prior.numbers())
    rows = np.flatnonzero(unknown)
    bare = prior.take(rows)._replace(log_mass=0.0)
    log_mass = np.broadcast_to(prior.log_mass, unknown.shape).copy()
    log_mass.flat[rows] = _averaged(_NoData(*bare.bulk()), bare, len(rows))
    return prior._replace(log_mass=log_mass[()])


class _NoData(Likelihood):
    """A flat likelihood, whose landmark is the prior's own."""

    def __init__(self, centre: Values, spread: Values) -> None:
        self.centre, self.spread = centre, spread

    def log_ratio(self, effect: Floats) -> Floats:
        return np.zeros_like(effect)

    def bulk(self) -> tuple[Values, Values]:
        return self.centre, self.spread


def _missing(*numbers: Values) -> Any:
    return np.isnan(sum(magnitude(values) for values in numbers))


def _averaged(data: Likelihood, prior: Form, count: int) -> Floats:
    """Average the likelihood ratio over a prior that has no formula."""
    lower, upper = np.broadcast_to(prior.lower, count), np.broadcast_to(prior.upper, count)
    result = np.empty(count)
    # A point, or limits so close that their distance has lost most of its digits.
    narrow = (upper - lower <= 1e-8 * abs(lower)) & (lower > -np.inf)
    points, rest = np.flatnonzero(narrow), np.flatnonzero(~narrow)
    if len(points):
        result[points] = data.take(points).log_ratio((lower[points] + upper[points]) / 2)
    if len(rest):
        method = _METHODS.get(prior.family, _integrated)
        result[rest] = method(data.take(rest), prior.take(rest), len(rest))
    return result


def _with_edges(data: Likelihood, prior: Form, count: int) -> Floats:
    """Integrate inside the edges of a beta prior, then add their mass."""
    lower = np.maximum(prior.lower, prior.location + _EDGE * prior.scale)
    upper = np.minimum(prior.upper, prior.location + (1 - _EDGE) * prior.scale)
    result = _integrated(data, prior._replace(lower=lower, upper=upper), count)
    a, b = prior.shape
    for inner, outer, shape in ((lower, prior.lower, (a, b)), (upper, prior.upper, (b, a))):
        mass = Beta.log_mass(0.0, _EDGE, *shape) - prior.log_mass
        edge = mass + data.log_ratio(np.broadcast_to(inner, count))
        result = np.logaddexp(result, np.where((inner != outer) & (mass == mass), edge, -np.inf))
    return result


def _over_fisher_z(data: Likelihood, prior: Form, count: int) -> Floats:
    return _integrated(*restated(data, prior), count)


def _integrated(data: Likelihood, prior: Form, count: int) -> Floats:
    per_scale = 1 / prior.scale

    def log_integrand(rows: Any, anchor: Floats, offset: Floats) -> Floats:
        values = data.take(rows).log_ratio(anchor + offset)
        offset += anchor - pick(prior.location, rows)
        offset *= pick(per_scale, rows)
        values += prior.family.log_kernel(offset, *(pick(shape, rows) for shape in prior.shape))
        return values

    anchors, widths, one_scale = _landmarks(data, prior, count)
    area = integrate(log_integrand, anchors, widths, prior.lower, prior.upper, one_scale)
    return area + np.log(per_scale) - prior.log_mass


def _landmarks(data: Likelihood, prior: Form, count: int) -> tuple[Floats, Floats, Any]:
    """Say where the integrand may peak: at the data, at the prior's centre, or at one blend."""
    lower, upper = prior.lower, prior.upper
    (peak, width), (centre, spread) = data.bulk(), prior.bulk()
    peak = np.clip(peak, lower, upper)
    centre = np.where(spread == np.inf, peak, np.clip(centre, lower, upper))
    narrower, wider = np.minimum(width, spread), np.maximum(width, spread)
    # Two bumps that overlap make one. A much narrower one could hide the other in its tail.
    overlap = abs(peak - centre) <= 4 * np.where(wider < 10 * narrower, wider, narrower)

    pull = 1 / (1 + np.square(spread / width))
    blend = np.clip(peak + pull * (centre - peak), lower, upper)
    blended_width = narrower / np.sqrt(1 + np.square(narrower / wider))
    # Starting from a limit nearby takes one segment instead of two.
    limit = np.where(blend - lower < upper - blend, lower, upper)
    start = np.where(abs(blend - limit) < 4 * blended_width, limit, blend)
    reach = abs(blend - start) + 3 * blended_width

    lesser = data.lesser_peaks()
    anchors, widths = np.empty((2, 2 + len(lesser), count))
    anchors[0], widths[0] = np.where(overlap, start, peak), np.where(overlap, reach, 3 * width)
    anchors[1], widths[1] = np.where(overlap, start, centre), np.where(overlap, reach, 3 * spread)
    for at, (place, size) in enumerate(lesser, start=2):
        anchors[at], widths[at] = np.clip(place, lower, upper), 3 * size
    return anchors, widths, overlap & (wider < 30 * narrower)


_METHODS: frozendict[type[Prior], Callable[[Likelihood, Form, int], Floats]] = frozendict(
    {Beta: _with_edges, StretchedBeta: _over_fisher_z}
)
