"""The shifted, scaled t likelihood. Effects are in standard errors."""

from dataclasses import dataclass

import numpy as np

from bayesnull._util.arrays import Floats, Values, overwritten, some
from bayesnull._util.checks import Labels
from bayesnull.engine.likelihoods.base import (
    Likelihood,
    Observed,
    Reading,
    checked_statistic,
)
from bayesnull.engine.likelihoods.normal import MatchedLikelihood, NormalLikelihood
from bayesnull.priors import Form, StudentT, Uniform
from bayesnull.priors.student import NORMAL_DF

FEWEST_POOLED_DF = 3


@dataclass
class StudentLikelihood(Likelihood):
    """A t distribution around an estimate `t` standard errors from the null."""

    t: Values
    df: Values
    name = "t"

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Measure the estimate in its SE."""
        se = cls.se_used(observed)
        df = np.minimum(observed["df"], NORMAL_DF)
        t = checked_statistic(observed, labels)
        # Where all df are infinite, the normal's closed forms apply.
        data = cls(t, df) if some(df != NORMAL_DF) else NormalLikelihood(t)
        return Reading(data, 1 / se, se)

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(effect) − log L(0)."""
        per_df, power = 1 / self.df, (self.df + 1) / 2
        at_null = np.log1p(self.t * self.t * per_df)
        values = overwritten(np.square, effect - (self.t + 0 * per_df))
        values *= per_df
        values = overwritten(np.log1p, values)
        values -= at_null
        values *= -power
        return values

    def bulk(self) -> tuple[Values, Values]:
        """Give the estimate and its SE."""
        return self.t, 1.0

    def summary(self, per_unit: Floats, observed: Observed) -> Observed:
        """Describe the rows by their precision-weighted mean."""
        return NormalLikelihood(self.t).summary(per_unit, observed)

    def formula(self, prior: Form) -> Values:
        """Give log B for a uniform prior."""
        if prior.family is not Uniform:
            return np.nan
        kept = StudentT.log_mass(prior.lower - self.t, prior.upper - self.t, self.df)
        return kept - StudentT.log_kernel(self.t, self.df) - np.log(prior.upper - prior.lower)


class PoolingLikelihood(StudentLikelihood):
    """The t likelihood for a common effect, with the matched normal in rows that have under 3 df.

    Such rows' SEs vary so much that a product of their t likelihoods overrates the evidence.
    """

    name = "pooling"

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Read each row by the likelihood that suits its df."""
        reading = StudentLikelihood.read(observed, labels)
        if not some(few := observed["df"] < FEWEST_POOLED_DF):
            return reading
        matched = MatchedLikelihood.read(observed, labels)
        t = np.where(few, matched.data.bulk()[0], reading.data.bulk()[0])
        se, df = np.where(few, matched.se, reading.se), np.where(few, NORMAL_DF, reading.data.df)
        return Reading(StudentLikelihood(t, df), 1 / se, se)
