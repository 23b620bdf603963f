"""The exact likelihood of Pearson's r. The effect is the true correlation, ρ."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import polygamma

from bayesnull._util.arrays import Floats, Values, some
from bayesnull._util.checks import Labels, refuse
from bayesnull.engine.likelihoods.base import Likelihood, Observed, Reading, beyond_chance
from bayesnull.engine.likelihoods.correlation_formulas import log_likelihood, one_sided, two_sided
from bayesnull.errors import BayesNullError
from bayesnull.priors import Form, StretchedBeta
from bayesnull.priors.base import Quantity


@dataclass
class CorrelationLikelihood(Likelihood):
    """The correlation of n pairs from a bivariate normal. Covariates are taken off n."""

    r: Values
    n: Values
    name = "correlation"

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Take r and n."""
        if "r" not in observed:
            raise BayesNullError(
                "StretchedBeta is a prior on a correlation. Use it with bn.bayes_factor_r(r, n), "
                "or on a table of correlations."
            )
        return Reading(cls(observed["r"], observed["n"]), 1.0, observed.get("se", np.nan))

    @classmethod
    def effect_form(
        cls, prior: Form, quantity: Quantity, observed: Observed, labels: Labels
    ) -> Form:
        """Keep a prior in raw units to the correlations that are possible."""
        if quantity == "correlation":
            return prior
        if quantity != "effect":
            raise not_on_a_correlation()
        refuse(
            (prior.lower >= 1) | (prior.upper <= -1),
            np.where(prior.lower >= 1, prior.lower, prior.upper),
            "The weakest correlation that the prior allows must lie between −1 and 1",
            "The prior is on the correlation itself, as in bn.Uniform(0, 0.5).",
            labels,
        )
        return prior.truncated(-1.0, 1.0)

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(ρ) − log L(0)."""
        # Rounding may carry an effect just past ±1.
        return log_likelihood(np.clip(effect, -1, 1), self.r, self.n)

    def bulk(self) -> tuple[Values, Values]:
        """Give r, and roughly its SE."""
        return self.r, (1 - self.r) * (1 + self.r) / np.sqrt(self.n - 1)

    def estimates(self) -> tuple[Values, Values]:
        """Give Fisher's z, whose SD hardly depends on ρ, and that SD at ρ = 0."""
        return np.arctanh(self.r), np.sqrt(polygamma(1, self.n / 2 - 1) / 2)

    def support(self) -> tuple[Values, Values]:
        """Give the limits of a correlation."""
        return -1.0, 1.0

    def rules_out_side(self, side: Values, tail: float) -> Any:
        """Use the t-test of r."""
        t = self.r * np.sqrt((self.n - 2) / ((1 - self.r) * (1 + self.r)))
        return beyond_chance(-side * t, self.n - 2, tail)

    def formula(self, prior: Form) -> Values:
        """Give log B for a stretched beta prior that is whole, or on one side of zero."""
        if prior.family is not StretchedBeta:
            return np.nan
        numbers = np.broadcast_arrays(self.r, self.n, 1 / prior.shape[0], prior.lower, prior.upper)
        r, n, alpha, lower, upper = map(np.ravel, numbers)
        result = np.full(len(r), np.nan)
        if some(rows := (lower == -1) & (upper == 1)):
            result[rows] = two_sided(r[rows], n[rows], alpha[rows])
        if some(rows := ((lower == 0) & (upper == 1)) | ((lower == -1) & (upper == 0))):
            result[rows] = one_sided((r * (lower + upper))[rows], n[rows], alpha[rows])
        return result.reshape(numbers[0].shape)[()]


def not_on_a_correlation() -> BayesNullError:
    """Say which priors r can be tested with."""
    return BayesNullError(
        "A correlation needs StretchedBeta, or a prior on the correlation itself such as "
        "bn.HalfNormal(0.3), not one on Cohen's d or on a proportion."
    )
