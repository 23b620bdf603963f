"""The posterior of the fraction of subjects for whom H1 holds, under a flat prior."""

import numpy as np
from numpy.polynomial import legendre
from scipy.special import expit
lazy from scipy.optimize.elementwise import find_root

from bayesnull._util.arrays import Floats
from bayesnull._util.progress import blocks

_NODES = 128
_NEGLIGIBLE = 45


class PrevalencePosterior:
    """The density of the fraction f is proportional to the product of 1 − f + f · B."""

    def __init__(self, log_bf: Floats) -> None:
        distinct, self._row_of, self._repeats = np.unique(
            log_bf, return_inverse=True, return_counts=True
        )
        # B / (1 + B) and 1 / (1 + B) stay finite where B does not.
        self._present, self._absent = expit(distinct)[:, None], expit(-distinct)[:, None]
        self._range = low, high = self._bulk()
        nodes, weights = legendre.leggauss(_NODES)
        self._fractions = low + (high - low) * (nodes + 1) / 2
        log_density = self._log_density(self._fractions)
        mass = weights * np.exp(log_density - log_density.max())
        self._mass = mass / mass.sum()
        series = self._mass @ legendre.legvander(nodes, _NODES - 1) * (np.arange(_NODES) + 0.5)
        self._cdf = legendre.Legendre(legendre.legint(series, lbnd=-1), domain=self._range)

    def mean(self) -> float:
        """Give the posterior mean."""
        return float(self._mass @ self._fractions)

    def quantiles(self, levels: Floats) -> Floats:
        """Invert the posterior CDF."""
        return find_root(lambda x, level: self._cdf(x) - level, self._range, args=(levels,)).x

    def probabilities(self) -> Floats:
        """Give each subject's posterior probability that H1 holds for them."""
        result = np.empty(len(self._repeats))
        for block in blocks(len(result), 256, "Prevalence"):
            present = self._present[block] * self._fractions
            share = present / (present + self._absent[block] * (1 - self._fractions))
            result[block] = share @ self._mass
        return result[self._row_of]

    def _log_density(self, fractions: Floats) -> Floats:
        total = np.zeros(len(fractions))
        for block in blocks(len(self._repeats), 256, "Prevalence"):
            mixed = self._present[block] * fractions + self._absent[block] * (1 - fractions)
            with np.errstate(divide="ignore"):
                total += self._repeats[block] @ np.log(mixed)
        return total

    def _bulk(self) -> tuple[float, float]:
        """Zoom in on the one peak that a log-concave density has."""
        low, high = 0.0, 1.0
        while True:
            grid = np.linspace(low, high, 33)
            values = self._log_density(grid)
            first, last = np.flatnonzero(values > values.max() - _NEGLIGIBLE)[[0, -1]]
            low, high = grid[max(first - 1, 0)], grid[min(last + 1, len(grid) - 1)]
            if last - first > len(grid) / 3:
                return low, high
