"""The noncentral t likelihood, exact in log space however far the effect is from the data.

With k = df + 1, x = effect · t / √(df + t²) and S a chi variable on k df, the likelihood ratio
is exp(−effect² / 2) · E[exp(x S)]. The expectation is its integrand's peak, which has a closed
form, times a well-behaved integral around that peak.

Priors centred on zero need no such integral. A normal has a closed form (Gönen et al. 2005). A
Cauchy is a mixture of normals over their variance g (Rouder et al. 2009), which a trapezoid rule
in log g sums.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy.special import stdtr

from bayesnull._util.arrays import Floats, Values, pick, some
from bayesnull._util.checks import Labels
from bayesnull._util.progress import blocks
from bayesnull.engine.likelihoods.base import (
    Likelihood,
    Observed,
    Reading,
    beyond_chance,
    checked_statistic,
)
from bayesnull.errors import BayesNullError
from bayesnull.priors import Cauchy, Form, Normal
from bayesnull.priors.student import NORMAL_DF

_STEP = 0.4
_CELLS_IN_CACHE = 16_000
# Beyond this log g, the nodes would overflow.
_HIGHEST_KNEE = 600
# Trapezoid nodes in SDs of log S. They spread out to the left, where small df give a long tail.
_STEPS = np.arange(-9.0, 6.6, 0.4)
_NODES = _STEPS - 0.3 * np.expm1(-0.5 * _STEPS) - 0.15 * _STEPS
_WEIGHTS = 0.85 + 0.15 * np.exp(-0.5 * _STEPS)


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
        x = effect * (self.t / np.sqrt(total))
        far = (abs(x) + np.sqrt(x * x + 4 * k)) / 2
        peak = np.where(x > 0, far, k / far)
        # On the data's side, x² / 2 cancels against effect² / 2 before any rounding.
        decay = np.where(x > 0, self.df / total, 1.0)
        height = k * np.arcsinh(x / (2 * np.sqrt(k))) + (x * k / far - effect * effect * decay) / 2
        return height + np.log(_area(k, peak * peak) / _area(k, k))

    def bulk(self) -> tuple[Values, Values]:
        """Give t, and its SD as an estimate of the noncentrality."""
        return self.t, np.sqrt(1 + self.t * self.t / (2 * self.df))

    def rules_out_side(self, side: Values, tail: float) -> Any:
        """Use the t-test."""
        return beyond_chance(-side * self.t, self.df, tail)

    def formula(self, prior: Form) -> Values:
        """Give log B for a normal or Cauchy prior that is centred on zero, whole or halved."""
        return _FORMULAS[prior.family](self, prior) if prior.family in _FORMULAS else np.nan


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


def _area(k: Values, peak_squared: Values) -> Values:
    """Integrate over log S, relative to the height at the peak."""
    sd = 1 / np.sqrt(k + peak_squared)
    half_square = peak_squared / 2
    area = 0.0
    for node, weight in zip(_NODES, _WEIGHTS, strict=True):
        step = node * sd
        growth = np.expm1(step)
        area = area + weight * np.exp(k * (step - growth) - half_square * growth * growth)
    return area * sd


def _centred_normal(data: NoncentralLikelihood, prior: Form) -> Values:
    """Give log B for a normal or half-normal prior on d."""
    side = _side(prior)
    if not some(side == side):
        return np.nan
    return _log_bf(data, _given_variance(data, prior.scale * prior.scale, side))


def _jzs(data: NoncentralLikelihood, prior: Form) -> Values:
    """Give log B for a Cauchy or half-Cauchy prior on d."""
    side, variance = _side(prior), prior.scale * prior.scale
    # The integrand decays steadily only past this log g, so it sets how many nodes a row needs.
    knee = np.ceil(np.log1p((1 + data.t * data.t) / variance) + 0 * (side + data.df))
    knees = np.atleast_1d(knee)
    total = np.full(knees.shape, np.nan)
    for level in np.bincount(knees[knees < _HIGHEST_KNEE].astype(int)).nonzero()[0].tolist():
        g, weights = _rule(level)
        members = (knees == level).nonzero()[0]
        for block in blocks(len(members), _CELLS_IN_CACHE // len(g)):
            rows = members[block]
            mixed = _given_variance(data.take(rows), g * pick(variance, rows), pick(side, rows))
            total[rows] = np.dot(weights, mixed)
    return _log_bf(data, total.reshape(np.shape(knee)))


def _side(prior: Form) -> Values:
    """Give 0 for a whole prior centred on zero, ±1 for a half, and NaN for any other."""
    down, up = prior.lower == -np.inf, prior.upper == np.inf
    fits = (prior.location == 0) & (down | (prior.lower == 0)) & (up | (prior.upper == 0))
    return np.where(fits, 1.0 * up - down, np.nan)[()]


def _given_variance(data: NoncentralLikelihood, variance: Values, side: Values) -> Values:
    """Give the density of t under a normal prior, over the central t density at its peak."""
    shrink = 1 / (1 + variance)
    misfit = shrink * (data.t * data.t / data.df)
    density = np.exp(np.log1p(misfit) * (-0.5 * data.df - 0.5)) * np.sqrt(shrink)
    if not some(side):
        return density
    # A half prior is twice the whole one, times the posterior probability of its side.
    signal = np.sqrt(variance * shrink * (1 + 1 / data.df) / (1 + misfit))
    return density * 2 * stdtr(data.df + 1, side * data.t * signal)


def _log_bf(data: NoncentralLikelihood, density: Values) -> Values:
    at_null = (data.df + 1) / 2 * np.log1p(data.t * data.t / data.df)
    return np.where(density > 1e-280, np.log(density) + at_null, np.nan)


@cache
def _rule(knee: int) -> tuple[Floats, Floats]:
    """Give nodes g, and weights that include its inverse-gamma density."""
    steps = np.arange(-3.7, knee + 6.1, _STEP)
    # Past the knee the nodes spread out, which turns a long tail into a short one.
    spread = np.exp(steps - knee - 3.2)
    g = np.exp(steps + spread)
    return g[:, None], _STEP * (1 + spread) * np.exp(-0.5 / g) / np.sqrt(2 * np.pi * g)


_FORMULAS = frozendict({Normal: _centred_normal, Cauchy: _jzs})
