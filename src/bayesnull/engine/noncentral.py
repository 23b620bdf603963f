"""The noncentral t likelihood, exact in log space however far the effect is from the data.

With k = df + 1, x = effect · t / √(df + t²) and S a chi variable on k df, the likelihood ratio
is exp(−effect² / 2) · E[exp(x S)]. The expectation is its integrand's peak, which has a closed
form, times a well-behaved integral around that peak.
"""

from dataclasses import dataclass

import numpy as np

from bayesnull._util.arrays import Floats
from bayesnull.engine.likelihoods import Likelihood
from bayesnull.priors.student import NORMAL_DF

# Trapezoid nodes in SDs of log S. They spread out to the left, where small df give a long tail.
_STEPS = np.arange(-9.0, 6.6, 0.4)
_NODES = _STEPS - 0.3 * np.expm1(-0.5 * _STEPS) - 0.15 * _STEPS
_WEIGHTS = 0.85 + 0.15 * np.exp(-0.5 * _STEPS)


@dataclass
class NoncentralLikelihood(Likelihood):
    """A t statistic. The effect is its noncentrality, d · √n_eff."""

    t: Floats
    df: Floats

    def __post_init__(self) -> None:
        self.df = np.minimum(self.df, NORMAL_DF)

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(effect) − log L(0)."""
        k, total = self.df + 1, self.df + self.t * self.t
        x = effect * (self.t / np.sqrt(total))
        far = (abs(x) + np.sqrt(x * x + 4 * k)) / 2
        peak = np.where(x > 0, far, k / far)
        # On the data's side, x² / 2 cancels against effect² / 2 before any rounding.
        decay = np.where(x > 0, self.df / total, 1.0)
        height = k * np.arcsinh(x / (2 * np.sqrt(k))) + (x * k / far - effect * effect * decay) / 2
        return height + np.log(_area(k, peak * peak) / _area(k, k))

    def bulk(self) -> tuple[Floats, Floats]:
        """Give t, and its SD as an estimate of the noncentrality."""
        return self.t, np.sqrt(1 + self.t * self.t / (2 * self.df))


def _area(k: Floats, peak_squared: Floats) -> Floats:
    """Integrate over log S, relative to the height at the peak."""
    sd = 1 / np.sqrt(k + peak_squared)
    half_square = peak_squared / 2
    area = 0.0
    for node, weight in zip(_NODES, _WEIGHTS, strict=True):
        step = node * sd
        growth = np.expm1(step)
        area = area + weight * np.exp(k * (step - growth) - half_square * growth * growth)
    return area * sd
