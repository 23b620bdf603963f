"""What was observed in each row, and the likelihood that it gives each kind of prior."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, pick
from bayesnull._util.checks import check_proportion, refuse
from bayesnull.engine.likelihoods import (
    BinomialLikelihood,
    Likelihood,
    NormalLikelihood,
    StudentLikelihood,
    corrected_se,
)
from bayesnull.engine.noncentral import NoncentralLikelihood
from bayesnull.errors import BayesNullError
from bayesnull.priors import Beta, Form, Prior

type LikelihoodName = Literal["corrected", "t", "normal"]
LIKELIHOODS = ("corrected", "t", "normal")
_LARGEST_T = 1e50


class Observed(NamedTuple):
    """Each number is a constant or one per row, and None where the design has no such thing."""

    likelihood: str
    """One of `LIKELIHOODS`, or "binomial". Standardized priors use the noncentral t instead."""
    estimate: Floats = None
    se: Floats = None
    df: Floats = None
    null: Floats = None
    n_eff: Floats = None
    t: Floats = None
    """Given where there may be no estimate and SE."""
    successes: Floats = None
    trials: Floats = None

    def take(self, rows: Any) -> Observed:
        """Keep some rows."""
        return Observed(self.likelihood, *(pick(values, rows) for values in self[1:]))

    def statistic(self) -> Floats:
        """Give t, from the uncorrected SE."""
        return (self.estimate - self.null) / self.se if self.t is None else self.t

    def se_corrected(self) -> Floats:
        """Give the SE that a raw-unit prior is tested with."""
        return corrected_se(self.se, self.df) if self.likelihood == "corrected" else self.se

    def weighing(self, standardized: bool, labels: pd.Index | None) -> tuple[Likelihood, Floats]:
        """Give the likelihood, and the factor from a prior's units to the likelihood's."""
        if self.likelihood == "binomial":
            if standardized:
                raise BayesNullError(
                    "A standardized prior is on Cohen's d, which counts do not have. "
                    "Use a prior such as Uniform(0, 0.5) or Beta(1, 1)."
                )
            return BinomialLikelihood(self.successes, self.trials - self.successes, self.null), 1.0
        if self.se is None and not standardized:
            raise BayesNullError(
                "t has no units, so it needs a prior on Cohen's d: JZS(), or Standardized(prior). "
                "For a prior in raw units, use bayes_factor(estimate, t=t, df=df, prior=prior)."
            )
        t = self.statistic()
        rule = "(estimate − null) / SE must be within ±1e50"
        refuse(abs(t) > _LARGEST_T, t, rule, "Check that they are in the same units.", labels)
        if standardized:
            if self.n_eff is None:
                raise BayesNullError(
                    "A standardized prior needs the sample size. Use bayes_factor_t(t, n1, n2)."
                )
            return NoncentralLikelihood(t, self.df), np.sqrt(self.n_eff)
        if self.likelihood == "t":
            return StudentLikelihood(t, self.df), 1 / self.se
        per_unit = 1 / self.se_corrected()
        return NormalLikelihood((self.estimate - self.null) * per_unit), per_unit

    def effect_form(self, prior: Prior, labels: pd.Index | None) -> Form:
        """Describe a prior as one on estimate − null, and check that its effects are possible."""
        form = prior.form()
        if form.family is Beta:
            check_proportion(self.null, "With Beta, a prior on a proportion, null", labels)
            return form.plus(-self.null)
        if self.likelihood == "binomial" and not prior.standardized:
            lowest, highest = self.null + form.lower, self.null + form.upper
            refuse(
                (lowest < -1e-12) | (highest > 1 + 1e-12),
                np.where(lowest < -1e-12, lowest, highest),
                "The most extreme proportion that the prior allows must be in [0, 1]",
                "The prior describes the proportion minus null, so Uniform(0, 0.5) is 'above "
                "chance' when null is 0.5. Cut it with .truncate(lower=-null, upper=1 - null), "
                "or use Beta.",
                labels,
            )
        return form


def check_counts(successes: Floats, trials: Floats, labels: pd.Index | None) -> None:
    """Refuse counts that no experiment could give."""
    for name, values in (("trials", trials), ("successes", successes)):
        bad = (values < 0) | (values == np.inf) | (abs(values - np.round(values)) > 1e-6)
        rule = f"{name} must be a whole number, 0 or more"
        refuse(bad, values, rule, "Give counts, not proportions.", labels)
    fix = "The order is successes, then trials."
    refuse(successes > trials, successes, "successes must be at most trials", fix, labels)
