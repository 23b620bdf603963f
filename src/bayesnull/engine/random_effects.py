"""Studies whose true effects are normal about a mean μ, with an SD τ that has its own prior.

At each τ, the studies amount to one normal estimate of μ. Integrating τ out gives a likelihood of
μ, which the engine then treats like any other. Integrating μ out gives one of τ.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from bayesnull._util.arrays import Floats, Rows, Values, pick
from bayesnull._util.progress import blocks
from bayesnull.engine.likelihoods.base import Likelihood, OneRow
from bayesnull.engine.likelihoods.normal import NormalLikelihood
from bayesnull.engine.marginal import log_bf
from bayesnull.engine.tabulated import Tabulated
from bayesnull.priors import Form

_CELLS_IN_CACHE = 32_000
# With fewer studies than this, summing them is as quick as looking the sums up.
_MANY_STUDIES = 40


class Studies:
    """Estimates and SEs, in units of the SE of their mean at a rough estimate of τ."""

    def __init__(self, estimates: Floats, errors: Floats) -> None:
        variance = 0.0
        for _ in range(20):
            weights = 1 / (errors**2 + variance)
            mean = np.average(estimates, weights=weights)
            excess = np.average((estimates - mean) ** 2 - errors**2, weights=weights**2)
            variance = max(excess, 0.0)
        self.per_unit = np.sqrt(weights.sum())
        self.mean, self.excess = mean * self.per_unit, excess * self.per_unit**2
        self.deviations, self.errors = (estimates - mean) * self.per_unit, errors * self.per_unit
        self._sums: list[Callable[[Floats], Floats]] = [
            Tabulated(partial(self._sum, which), 0.0, self.errors.min()) for which in range(3)
        ]

    def given(self, tau: Floats) -> tuple[Floats, Floats, Floats]:
        """Give the estimate of μ, its SE, and the log density of the studies at that estimate."""
        if len(self.errors) < _MANY_STUDIES:
            sums = self._sum(slice(None), tau.ravel())
        else:
            sums = np.array([each(tau.ravel()) for each in self._sums])
        shift, log_se, height = sums.reshape(3, *tau.shape)
        return self.mean + shift, np.exp(log_se), height

    def likeliest_tau(self, mean: Values) -> tuple[Values, Values]:
        """Give roughly where the likelihood of τ peaks at this μ, and its width."""
        tau = np.sqrt(np.maximum(self.excess + np.square(mean - self.mean), 0))
        count = len(self.errors)
        spread = (tau * tau + np.median(self.errors) ** 2) / np.sqrt(2 * count)
        return tau, spread / np.sqrt(tau * tau + spread)

    def _sum(self, which: int | slice, tau: Floats) -> Floats:
        sums = np.empty((3, len(tau)))
        for block in blocks(len(tau), max(_CELLS_IN_CACHE // len(self.errors), 1)):
            weights = 1 / (np.square(tau[block, None]) + np.square(self.errors))
            precision = weights.sum(axis=1)
            shift = weights @ self.deviations / precision
            misfit = weights * np.square(self.deviations - shift[:, None]) - np.log(weights)
            sums[:, block] = shift, -np.log(precision) / 2, -misfit.sum(axis=1) / 2
        return sums[which]


class MeanLikelihood(OneRow):
    """The likelihood of μ."""

    def __init__(self, studies: Studies, heterogeneity: Form) -> None:
        self.studies, self.heterogeneity = studies, heterogeneity.times(studies.per_unit)
        self._at_null = self._log_density(np.zeros(1))[0]
        self._evaluate = Tabulated(self._log_density, studies.mean, 1.0)
        # The prior may hold τ far from its estimate, which moves the peak and narrows it.
        places, widths, _ = studies.given(np.array(self.heterogeneity.extent(1)))
        peaks = [(studies.mean, 1.0), *zip(places, widths, strict=True)]
        order = np.argsort(-self.log_ratio(np.array(peaks)[:, 0]), kind="stable")
        self.peaks = [peaks[at] for at in order]

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(μ) − log L(0)."""
        return self._evaluate(np.ravel(effect)).reshape(np.shape(effect)) - self._at_null

    def _log_density(self, means: Floats) -> Floats:
        return np.asarray(log_bf(_GivenMean(self.studies, means), self.heterogeneity))


class SpreadLikelihood(OneRow):
    """The likelihood of τ, when μ follows H1."""

    def __init__(self, studies: Studies, h1: Form) -> None:
        self.studies, self.h1 = studies, h1.times(studies.per_unit)
        nearest = np.clip(studies.mean, *self.h1.extent(2))
        self.peaks = [studies.likeliest_tau(mean) for mean in (studies.mean, nearest)]

    def log_ratio(self, effect: Floats) -> Floats:
        """Give the log likelihood, up to a constant."""
        mean, se, height = self.studies.given(np.ravel(effect))
        # Measured from the allowed value nearest the estimate, the two terms never cancel.
        nearest = np.clip(mean, self.h1.lower, self.h1.upper)
        z = (mean - nearest) / se
        given_tau = log_bf(NormalLikelihood(z), self.h1.plus(-nearest).times(1 / se))
        return (height - z * z / 2 + given_tau).reshape(np.shape(effect))


@dataclass
class _GivenMean(Likelihood):
    """The likelihood of τ at each of some values of μ."""

    studies: Studies
    mean: Values

    def log_ratio(self, effect: Floats) -> Floats:
        estimate, se, height = self.studies.given(effect)
        return height - np.square((self.mean - estimate) / se) / 2

    def bulk(self) -> tuple[Values, Values]:
        return self.studies.likeliest_tau(self.mean)

    def numbers(self) -> tuple[Values, ...]:
        return (self.mean,)

    def take(self, rows: Rows) -> Self:
        return type(self)(self.studies, pick(self.mean, rows))
