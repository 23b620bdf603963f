"""The normal likelihood. Effects are in standard errors."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri_exp, voigt_profile

from bayesnull._util.arrays import Floats, Values, is_endless, magnitude, pick, shared, some
from bayesnull._util.checks import Labels
from bayesnull._util.progress import by_blocks
from bayesnull.engine.likelihoods.base import (
    Likelihood,
    Observed,
    Reading,
    checked_statistic,
    statistic,
    take_rows,
    unless_cancelled,
)
from bayesnull.priors import Cauchy, Form, Normal, Uniform
from bayesnull.priors.form import LOG_HALF
from bayesnull.priors.student import NORMAL_DF, log_tail

CORRECTED_BELOW_DF = 30
_MANY_ROWS = 50_000


@dataclass
class NormalLikelihood(Likelihood):
    """An estimate `z` standard errors from the null."""

    z: Values
    name = "normal"
    is_normal = True

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Measure the estimate in its SE, enlarged if this likelihood does so."""

        def checked_se(rows: slice) -> Values:
            part = take_rows(observed, rows)
            checked_statistic(part, labels if labels is None else labels[rows])
            return cls.se_used(part)

        if (count := getattr(observed.get("estimate"), "size", 1)) > _MANY_ROWS:
            se = by_blocks(checked_se, count)
        else:
            se, _ = cls.se_used(observed), checked_statistic(observed, labels)
        per_unit = 1 / se
        z = (observed["estimate"] - observed["null"]) * per_unit
        return Reading(NormalLikelihood(z), per_unit, se)

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(effect) − log L(0)."""
        return effect * (self.z - 0.5 * effect)

    def bulk(self) -> tuple[Values, Values]:
        """Give the estimate and its SE."""
        return self.z, 1.0

    def formula(self, prior: Form) -> Values:
        """Give log B for a normal, uniform or Cauchy prior."""
        return _FORMULAS[prior.family](self.z, prior) if prior.family in _FORMULAS else np.nan

    def product(self, per_unit: Floats) -> Reading:
        """Weight the estimates by their precision."""
        precision = np.hypot.reduce(per_unit)
        z = np.sum(self.z * per_unit / precision)
        return Reading(NormalLikelihood(z), precision, 1 / precision)

    def summary(self, per_unit: Floats, observed: Observed) -> Observed:
        """Give the weighted mean and its SE."""
        data, _, se = self.product(per_unit)
        null = shared(observed["null"], 0.0)
        return {"estimate": null + data.bulk()[0] * se, "se": se, "df": np.inf, "null": null}


class CorrectedLikelihood(NormalLikelihood):
    """A normal whose SE has the small-df correction of Dienes (2015)."""

    name = "corrected"

    @classmethod
    def se_used(cls, observed: Observed) -> Values:
        """Multiply the SE by 1 + 20 / df² when df is small."""
        se, df = super().se_used(observed), observed["df"]
        return se * (1 + 20 / (df * df) * (df < CORRECTED_BELOW_DF))


class GuardedLikelihood(CorrectedLikelihood):
    """The same, with an SE large enough that the normal's p is at least half the t-test's."""

    name = "guarded"

    @classmethod
    def se_used(cls, observed: Observed) -> Values:
        """Take the larger of the two enlargements."""
        se, t, df = super().se_used(observed), magnitude(statistic(observed)), observed["df"]
        if not some(t > 3):
            return se
        # The two p-values differ by a factor of at most exp((t² + 1)² / 4 df).
        is_far = (t > 3) & (t * t + 1 > np.sqrt(2.7 * df))
        if not isinstance(is_far, np.ndarray):
            return max(se, observed["se"] * _enlargement(t, df)) if is_far else se
        rows, se = np.flatnonzero(is_far), np.array(np.broadcast_to(se, is_far.shape))
        factor = _enlargement(pick(t, rows), pick(df, rows))
        se[rows] = np.maximum(se[rows], pick(observed["se"], rows) * factor)
        return se


class MatchedLikelihood(NormalLikelihood):
    """A normal with the t-test's p, under which B has a mean of exactly 1 if H0 is true.

    Its z and its SE are then independent, as a normal likelihood takes them to be.
    """

    name = "matched"

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Replace t by the z that has the same p."""
        se, t = cls.se_used(observed), checked_statistic(observed, labels)
        df = np.minimum(observed["df"], NORMAL_DF)
        z = np.where(df < NORMAL_DF, np.copysign(ndtri_exp(log_tail(magnitude(t), df)), t), t)
        return Reading(NormalLikelihood(z[()] + 0 * df), 1 / se, se)

    @classmethod
    def se_used(cls, observed: Observed) -> Values:
        """Give the SE about the null value, in place of that about the estimate."""
        se, t = super().se_used(observed), statistic(observed)
        return se * np.sqrt(1 + (t * t - 1) / (observed["df"] + 1))


def _enlargement(t: Values, df: Values) -> Values:
    return -t / ndtri_exp(log_tail(t, df) + LOG_HALF)


def _normal(z: Values, prior: Form) -> Values:
    mean, variance = prior.location, prior.scale * prior.scale
    total = 1 + variance
    shrunk = z * variance
    exponent = z * shrunk
    if some(mean):
        exponent, shrunk = exponent + mean * (z + z - mean), shrunk + mean
    exponent /= total + total
    centre, precision = shrunk / total, total**0.5 / prior.scale
    lower, upper = (
        limit if is_endless(limit) else (limit - centre) * precision
        for limit in (prior.lower, prior.upper)
    )
    kept = Normal.log_mass(lower, upper)
    return unless_cancelled(exponent - 0.5 * np.log(total) + kept - prior.log_mass, -kept)


def _uniform(z: Values, prior: Form) -> Values:
    kept = Normal.log_mass(prior.lower - z, prior.upper - z)
    return unless_cancelled(kept - Normal.log_kernel(z) - np.log(prior.upper - prior.lower), -kept)


def _cauchy(z: Values, prior: Form) -> Values:
    whole = (prior.lower == -np.inf) & (prior.upper == np.inf)
    if not some(whole):
        return np.nan
    density = voigt_profile(z - prior.location, 1.0, prior.scale)
    return np.where(whole & (density > 1e-290), np.log(density) - Normal.log_kernel(z), np.nan)


_FORMULAS = frozendict({Normal: _normal, Uniform: _uniform, Cauchy: _cauchy})
