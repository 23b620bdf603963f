"""The likelihood of one effect that several rows share."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from bayesnull._util.arrays import Floats, pick
from bayesnull._util.progress import blocks
from bayesnull.engine.likelihoods import BinomialLikelihood, Likelihood, NormalLikelihood
from bayesnull.engine.solvers import climb
from bayesnull.engine.tabulated import Tabulated

_CANDIDATES = 65
_CELLS_IN_CACHE = 16_000
# With fewer distinct rows than this, summing them is as quick as looking the sum up.
_MANY_ROWS = 500
# A peak this far below the highest, in log likelihood, is left for the quadrature to find.
_NEGLIGIBLE = 200


def pool(data: Likelihood, per_unit: Floats, count: int) -> tuple[Likelihood, Floats]:
    """Multiply the likelihoods of `count` rows. Also give the product's units."""
    per_unit = np.broadcast_to(per_unit, count)
    if isinstance(data, BinomialLikelihood):
        if np.ptp(data.null) > 0:
            return PooledLikelihood(data, per_unit), 1.0
        hits, misses = (np.broadcast_to(n, count).sum() for n in (data.successes, data.failures))
        return BinomialLikelihood(hits, misses, np.max(data.null)), 1.0
    precision = np.hypot.reduce(per_unit)
    if isinstance(data, NormalLikelihood):
        return NormalLikelihood(np.sum(data.z * per_unit / precision)), precision
    return PooledLikelihood(data, per_unit / precision), precision


class PooledLikelihood(Likelihood):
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

    def bulk(self) -> tuple[Floats, Floats]:
        """Give the highest peak."""
        return self.peaks[0]

    def lesser_peaks(self) -> list[tuple[float, float]]:
        """Give the other peaks."""
        return self.peaks[1:]

    def support(self) -> tuple[Floats, Floats] | None:
        """Give the effects that every row allows."""
        support = self.data.support()
        return support and (support[0].max(), support[1].min())

    def numbers(self) -> tuple[Floats, ...]:
        """Give nothing, since there is one row."""
        return ()

    def take(self, rows: Any) -> Self:
        """Give the one row."""
        return self

    def _find_peaks(self, places: Floats, widths: Floats) -> list[tuple[float, float]]:
        width = 1 / np.sqrt(np.sum(self.repeats / widths**2))
        inner = np.quantile(places, np.linspace(0, 1, _CANDIDATES))
        grid = np.concatenate([inner, [inner[0] - widths.max(), inner[-1] + widths.max()]])
        grid = np.unique(np.clip(grid, *(self.support() or (-np.inf, np.inf))))
        heights = self.log_ratio(grid)
        padded = np.pad(heights, 1, constant_values=-np.inf)
        tops = np.flatnonzero((heights > padded[:-2]) & (heights >= padded[2:]))
        three = np.clip(tops + np.arange(-1, 2)[:, None], 0, len(grid) - 1)
        place, height = climb(
            lambda _, at: self.log_ratio(at), grid[three], heights[three], tolerance=width / 10
        )
        order = np.argsort(-height)
        return [(place[at], width) for at in order if height[at] > height.max() - _NEGLIGIBLE]
