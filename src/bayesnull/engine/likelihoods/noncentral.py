"""The noncentral t likelihood, exact in log space however far the effect is from the data.

With k = df + 1, x = effect · t / √(df + t²) and S a chi variable on k df, the likelihood ratio
is exp(−effect² / 2) · E[exp(x S)]. The expectation is its integrand's peak, which has a closed
form, times a well-behaved integral around that peak.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev, polynomial

from bayesnull._util.arrays import Floats, Values, overwritten, pick, some
from bayesnull._util.checks import Labels
from bayesnull.engine.likelihoods.base import (
    Likelihood,
    Observed,
    Reading,
    beyond_chance,
    checked_statistic,
)
from bayesnull.engine.likelihoods.noncentral_formulas import centred_normal, jzs
from bayesnull.errors import BayesNullError
from bayesnull.priors import Cauchy, Form, Normal
from bayesnull.priors.student import NORMAL_DF

# Trapezoid nodes in SDs of log S. They spread out to the left, where small df give a long tail.
_STEPS = np.arange(-9.0, 6.6, 0.4)
_NODES = _STEPS - 0.3 * np.expm1(-0.5 * _STEPS) - 0.15 * _STEPS
_WEIGHTS = 0.85 + 0.15 * np.exp(-0.5 * _STEPS)
# From this k up, a polynomial gives the integral to 1e-10.
_SMOOTH_FROM, _DEGREE = 7, 17


@dataclass
class NoncentralLikelihood(Likelihood):
    """A t statistic. The effect is its noncentrality, d · √n_eff."""

    t: Values
    df: Values
    name = "noncentral"

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Take t and its df, which need no correction."""
        per_unit = np.sqrt(sample_size(observed))
        data = cls(checked_statistic(observed, labels), np.minimum(observed["df"], NORMAL_DF))
        return Reading(data, per_unit, observed.get("se", np.nan))

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(effect) − log L(0)."""
        k, total = self.df + 1, self.df + self.t * self.t
        # The peak of S is at √k · exp(−angle), where sinh(angle) = −x / 2√k.
        sinh = effect * (-0.5 * self.t / np.sqrt(total) / np.sqrt(k))
        angle = np.arcsinh(sinh)
        growth = np.exp(angle)
        cosh = growth - sinh
        area = _area_ratio(k, growth, cosh, sinh / cosh)
        area /= overwritten(np.sqrt, cosh)
        # x² / 2 has cancelled against effect² / 2 before any rounding.
        height = sinh
        height *= growth
        height *= -k
        angle *= 0.5 - k
        height += angle
        height -= effect * effect * (0.5 * self.df / total)
        height += overwritten(np.log, area)
        return height

    def bulk(self) -> tuple[Values, Values]:
        """Give t, and its SD as an estimate of the noncentrality."""
        return self.t, np.sqrt(1 + self.t * self.t / (2 * self.df))

    def rules_out_side(self, side: Values, tail: float) -> Any:
        """Use the t-test."""
        return beyond_chance(-side * self.t, self.df, tail)

    def formula(self, prior: Form) -> Values:
        """Give log B for a normal or Cauchy prior that is centred on zero, whole or halved."""
        return (
            _FORMULAS[prior.family](self.t, self.df, prior) if prior.family in _FORMULAS else np.nan
        )


def sample_size(observed: Observed) -> Values:
    """Give n_eff, which links Cohen's d to a test statistic."""
    if "df" not in observed:
        raise BayesNullError(
            "A standardized prior is on Cohen's d, which counts do not have. "
            "Use a prior such as Uniform(0, 0.5) or Beta(1, 1)."
        )
    if "n_eff" not in observed:
        raise BayesNullError(
            "A standardized prior needs the sample size. Pass n_eff=, or use "
            "bayes_factor_t(t, n1, n2)."
        )
    return observed["n_eff"]


def _area_ratio(k: Values, growth: Floats, cosh: Floats, tanh: Floats) -> Floats:
    """Give the integral around the peak in its own SDs, over that at the null."""
    across = 2 * _SMOOTH_FROM / np.maximum(k, _SMOOTH_FROM) - 1
    powers = polynomial.polyvander(across, _DEGREE)
    series = (_area_polynomial().T @ powers.T).reshape(-1, *np.shape(k))
    highest, *others = series[:0:-1] / series[0]
    ratio = tanh * highest
    for coefficient in others:
        ratio += coefficient
        ratio *= tanh
    ratio += 1
    if some(is_rough := k < _SMOOTH_FROM):
        at = (..., is_rough) if np.ndim(k) else (...,)
        few = pick(k, is_rough)
        ratio[at] = _area(few, growth[at] / (2 * cosh[at])) / _area(few, 0.5)
    return ratio


def _area(k: Values, share: Values) -> Floats:
    """Integrate over log S in its own SDs, relative to the peak. `share` is k / (k + peak²)."""
    steps = np.multiply.outer(_NODES, np.sqrt(share / k))
    growth = np.expm1(steps)
    heights = np.exp(k * (steps - growth) - k * (0.5 / share - 0.5) * growth * growth)
    return np.tensordot(_WEIGHTS, heights, 1)


@cache
def _area_polynomial() -> Floats:
    """Interpolate `_area` in 1 / k and in `share`, each scaled to [−1, 1]: the second is tanh."""
    points = chebyshev.chebpts1(_DEGREE + 1)
    areas = _area(2 * _SMOOTH_FROM / (points[:, None] + 1), (points + 1) / 2)
    return polynomial.polyfit(points, polynomial.polyfit(points, areas.T, _DEGREE).T, _DEGREE)


_FORMULAS = frozendict({Normal: centred_normal, Cauchy: jzs})
