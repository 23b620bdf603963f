"""An integral over a correlation, restated over Fisher's z = artanh(ρ).

A stretched beta prior may be infinite at ±1, and a likelihood may be squeezed against them. Over
z both are smooth bumps.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import betaln

from bayesnull._util.arrays import Floats, Rows, Values
from bayesnull.engine.likelihoods.base import Likelihood
from bayesnull.priors import Form, Prior

_LARGEST = 1 - 1e-15


def restated(data: Likelihood, prior: Form) -> tuple[Likelihood, Form]:
    """Give a likelihood of ρ and a stretched beta prior as functions of z."""
    lower, upper = _z(prior.lower), _z(prior.upper)
    return _OfZ(data), Form(_SechPower, 0.0, 1.0, lower, upper, prior.shape, prior.log_mass)


def peak_in_z(place: Values, width: Values) -> tuple[Any, Any]:
    """Give the place and width of a peak in z, from those in ρ."""
    z = _z(place)
    return z, np.minimum(width * np.cosh(z) ** 2, 1)


def _z(rho: Values) -> Values:
    return np.arctanh(np.clip(rho, -_LARGEST, _LARGEST))


@dataclass
class _OfZ(Likelihood):
    data: Likelihood

    def log_ratio(self, effect: Floats) -> Floats:
        return self.data.log_ratio(np.tanh(effect))

    def bulk(self) -> tuple[Values, Values]:
        return peak_in_z(*self.data.bulk())

    def lesser_peaks(self) -> Sequence[tuple[float, float]]:
        return [peak_in_z(*peak) for peak in self.data.lesser_peaks()]

    def take(self, rows: Rows) -> Self:
        return type(self)(self.data.take(rows))


class _SechPower(Prior):
    """The density of z when ρ has a stretched beta distribution."""

    @staticmethod
    def log_kernel(u: Values, kappa: Values) -> Values:
        return -np.log1p(np.square(np.sinh(u))) / kappa - betaln(0.5, 1 / kappa)

    @staticmethod
    def bulk(kappa: Values) -> tuple[Values, Values]:
        return 0.0, np.sqrt(kappa / 2 * (1 + kappa))
