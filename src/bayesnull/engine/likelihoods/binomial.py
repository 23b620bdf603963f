"""The binomial likelihood. The effect is a proportion minus its null value."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betainc, betaln, xlog1py

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.checks import Labels, refuse
from bayesnull.engine.likelihoods.base import Likelihood, Observed, Reading, unless_cancelled
from bayesnull.priors import Beta, Form, Uniform
from bayesnull.priors.base import Quantity


@dataclass
class BinomialLikelihood(Likelihood):
    """Successes and failures."""

    successes: Values
    failures: Values
    null: Values
    name = "binomial"

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Take the counts, which have no SE."""
        hits = observed["successes"]
        return Reading(cls(hits, observed["trials"] - hits, observed["null"]), 1.0, np.nan)

    @classmethod
    def effect_form(
        cls, prior: Form, quantity: Quantity, observed: Observed, labels: Labels
    ) -> Form:
        """Refuse a prior that allows a proportion outside [0, 1]."""
        prior = super().effect_form(prior, quantity, observed, labels)
        lowest, highest = observed["null"] + prior.lower, observed["null"] + prior.upper
        refuse(
            (lowest < -1e-12) | (highest > 1 + 1e-12),
            np.where(lowest < -1e-12, lowest, highest),
            "The most extreme proportion that the prior allows must be in [0, 1]",
            "The prior describes the proportion minus null, so Uniform(0, 0.5) is 'above "
            "chance' when null is 0.5. Cut it with .truncate(lower=-null, upper=1 - null), "
            "or use Beta.",
            labels,
        )
        return prior

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(effect) − log L(0)."""
        # Rounding may carry an effect just past a proportion of 0 or 1.
        hits = xlog1py(self.successes, np.maximum(effect / self.null, -1))
        return hits + xlog1py(self.failures, np.maximum(effect / (self.null - 1), -1))

    def bulk(self) -> tuple[Values, Values]:
        """Give the mean and SD of the effect under a flat prior."""
        total = self.successes + self.failures + 2
        rate = (self.successes + 1) / total
        return rate - self.null, np.sqrt(rate * (1 - rate) / (total + 1))

    def support(self) -> tuple[Values, Values]:
        """Give the effects that make the proportion 0 and 1."""
        return -self.null, 1 - self.null

    def rules_out_side(self, side: Values, tail: float) -> Any:
        """Use the binomial test."""
        hits, misses = self.successes, self.failures
        few, many = betainc(misses, hits + 1, 1 - self.null), betainc(hits, misses + 1, self.null)
        return ((side > 0) & (few < tail)) | ((side < 0) & (many < tail))

    def formula(self, prior: Form) -> Values:
        """Give log B for a beta or uniform prior."""
        if prior.family is Beta:
            return self._conjugate(prior, *prior.shape) - prior.log_mass
        if prior.family is Uniform:
            return self._conjugate(prior, 1.0, 1.0) - np.log(prior.upper - prior.lower)
        return np.nan

    def product(self, per_unit: Floats) -> Reading | None:
        """Add up counts that share their null."""
        return None if np.ptp(self.null) else self.read(self.summary(per_unit, {}), None)

    def summary(self, per_unit: Floats, observed: Observed) -> Observed:
        """Give the total counts, if they share their null."""
        if np.ptp(self.null):
            return {"null": np.nan}
        hits, misses = (np.sum(n + 0 * per_unit) for n in (self.successes, self.failures))
        return {"successes": hits, "trials": hits + misses, "null": np.max(self.null)}

    def _conjugate(self, prior: Form, a: Values, b: Values) -> Values:
        """Integrate the likelihood ratio times the Beta(a, b) density over the prior's range."""
        hits, misses = self.successes + a, self.failures + b
        at_null = self.successes * np.log(self.null) + self.failures * np.log1p(-self.null)
        kept = Beta.log_mass(self.null + prior.lower, self.null + prior.upper, hits, misses)
        return unless_cancelled(betaln(hits, misses) - betaln(a, b) + kept - at_null, hits + misses)
