"""The likelihood of one effect that several rows share."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri_exp
lazy from scipy.optimize import minimize_scalar

from bayesnull._util.arrays import Floats, Values, pick
from bayesnull._util.progress import blocks
from bayesnull.engine.likelihoods.base import Likelihood, OneRow, Reading
from bayesnull.engine.tabulated import Tabulated
from bayesnull.priors.student import NORMAL_DF, log_tail

_CANDIDATES = 65
_CELLS_IN_CACHE = 16_000
# With fewer distinct rows than this, summing them is as quick as looking the sum up.
_MANY_ROWS = 500
# A peak this far below the highest, in log likelihood, is left for the quadrature to find.
_NEGLIGIBLE = 200


def pool(data: Likelihood, per_unit: Floats) -> Reading:
    """Multiply the likelihoods of all rows."""
    if product := data.product(per_unit):
        return product
    # Effects that have limits keep their own units.
    precision = 1.0 if data.support() else np.hypot.reduce(per_unit)
    return Reading(PooledLikelihood(data, per_unit / precision), precision, np.nan)


class PooledLikelihood(OneRow):
    """A product that has no closed form. Rows that disagree can give it several peaks."""

    def __init__(self, data: Likelihood, ratios: Floats) -> None:
        columns = np.broadcast_arrays(ratios, *data.numbers())
        (self.ratios, *numbers), self.repeats = np.unique(columns, axis=1, return_counts=True)
        self.data = type(data)(*numbers)
        places, widths = np.broadcast_arrays(*(v / self.ratios for v in self.data.bulk()))
        self._evaluate: Callable[[Floats], Floats] = self._sum
        if len(self.ratios) >= _MANY_ROWS:
            self._evaluate = Tabulated(self._sum, np.median(places), np.median(widths))
        self.peaks = self._find_peaks(places, widths)

    def log_ratio(self, effect: Floats) -> Floats:
        """Sum the rows' log ratios."""
        return self._evaluate(np.ravel(effect)).reshape(np.shape(effect))

    def _sum(self, effects: Floats) -> Floats:
        points = effects[:, None]
        total = np.zeros(len(points))
        size = max(_CELLS_IN_CACHE // max(len(points), 1), 64)
        for block in blocks(len(self.ratios), size, "Pooling"):
            parts = self.data.take(block).log_ratio(points * pick(self.ratios, block))
            total += parts @ self.repeats[block]
        return total

    def support(self) -> tuple[Values, Values] | None:
        """Give the effects that every row allows."""
        support = self.data.support()
        return support and (np.max(support[0]), np.min(support[1]))

    def _find_peaks(self, places: Floats, widths: Floats) -> list[tuple[float, float]]:
        width = 1 / np.sqrt(np.sum(self.repeats / widths**2))
        inner = np.quantile(places, np.linspace(0, 1, _CANDIDATES))
        grid = np.concatenate([inner, [inner[0] - widths.max(), inner[-1] + widths.max()]])
        grid = np.unique(np.clip(grid, *(self.support() or (-np.inf, np.inf))))
        heights = self.log_ratio(grid)
        padded = np.pad(heights, 1, constant_values=-np.inf)
        tops = np.flatnonzero((heights > padded[:-2]) & (heights >= padded[2:]))
        around = grid[np.clip(tops[:, None] + [-1, 1], 0, len(grid) - 1)]
        place = np.array(
            [self._top_between(low, high, width / 10) for low, high in around.tolist()]
        )
        place = np.where(self.log_ratio(place) > heights[tops], place, grid[tops])
        height = self.log_ratio(place)
        order = np.argsort(-height)
        return [(place[at], width) for at in order if height[at] > height.max() - _NEGLIGIBLE]

    def _top_between(self, low: float, high: float, tolerance: float) -> float:
        return minimize_scalar(
            lambda at: -self.log_ratio(at), bounds=(low, high), options={"xatol": tolerance}
        ).x


def disagreement(data: Likelihood, per_unit: Floats) -> float:
    """Give Cochran's Q, with each row's deviation turned into the z that has its p."""
    places, widths = np.broadcast_arrays(*(each / per_unit for each in data.estimates()))
    deviations = abs(places - np.average(places, weights=(widths.min() / widths) ** 2)) / widths
    return float(np.sum(ndtri_exp(log_tail(deviations, np.minimum(data.df, NORMAL_DF))) ** 2))
