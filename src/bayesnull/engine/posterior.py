"""The posterior of the effect under H1, from the same integrals as B."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from bayesnull._util.arrays import Floats, Rows, Values, pick
from bayesnull.engine.likelihoods.base import Likelihood
from bayesnull.engine.marginal import log_area, log_bf
from bayesnull.engine.solvers import find_roots
from bayesnull.priors import Form

SUMMARIES = ("mean", "sd", "median", "lower", "upper")
# Quantiles are sought within sinh(this) widths of the data.
_REACH = 60.0


def summarise(data: Likelihood, prior: Form, count: int, level: float) -> Floats:
    """Give each of `SUMMARIES` for `count` complete rows, in the likelihood's units."""
    total = np.broadcast_to(log_bf(data, prior), count)
    median, lower, upper = (
        _quantile(data, prior, total, tail, side)
        for tail, side in ((0.5, 1), ((1 - level) / 2, -1), ((1 - level) / 2, 1))
    )

    def moment(power: int, start: Values, stop: Values) -> Floats:
        return np.exp(log_area(_Weighted(data, median, power), prior, start, stop) - total)

    # About the median, each half of a moment is positive, and little cancels.
    shift = moment(1, median, np.inf) - moment(1, -np.inf, median)
    variance = moment(2, median, np.inf) + moment(2, -np.inf, median) - shift * shift
    return np.array([median + shift, np.sqrt(np.maximum(variance, 0)), median, lower, upper])


def _quantile(data: Likelihood, prior: Form, total: Floats, tail: float, side: int) -> Floats:
    """Find the effect that has this much of the posterior beyond it, on one side."""
    peak, width = data.bulk()
    centre, spread = prior.bulk()
    # Steps are finest near whichever of the two is narrower.
    origin = np.clip(np.where(spread < width, centre, peak), prior.lower, prior.upper) + 0 * total
    narrower, span = np.minimum(width, spread), prior.upper - prior.lower
    unit = np.minimum(narrower, span) + 0 * total
    rows = np.flatnonzero(unit > 0)

    def excess(which: Any, steps: Floats) -> Floats:
        at = rows[which]
        effect = origin[at] + unit[at] * np.sinh(steps)
        limits = (effect, np.inf) if side > 0 else (-np.inf, effect)
        return np.exp(log_area(data.take(at), prior.take(at), *limits) - total[at]) - tail

    low, high = (
        np.clip(np.arcsinh((limit - origin) / unit)[rows], -_REACH, _REACH)
        for limit in (prior.lower, prior.upper)
    )
    at_ends = np.full((2, len(rows)), [[1 - tail], [-tail]])[::side]
    origin[rows] += unit[rows] * np.sinh(find_roots(excess, low, high, at_ends[0], at_ends[1]))
    return origin


@dataclass
class _Weighted(Likelihood):
    """A likelihood times a power of the distance from `origin`."""

    data: Likelihood
    origin: Values
    power: int

    def log_ratio(self, effect: Floats) -> Floats:
        return self.data.log_ratio(effect) + self.power * np.log(abs(effect - self.origin))

    def bulk(self) -> tuple[Values, Values]:
        return self.data.bulk()

    def lesser_peaks(self) -> Any:
        return self.data.lesser_peaks()

    def numbers(self) -> tuple[Values, ...]:
        return self.origin, *self.data.numbers()

    def take(self, rows: Rows) -> Self:
        return type(self)(self.data.take(rows), pick(self.origin, rows), self.power)
