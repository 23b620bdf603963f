"""The likelihood of a term with several degrees of freedom, from its F.

Under H1 the term's df1 orthogonal differences are normal about 0, with one variance. Effects are
in the SE of one such difference. `joint_formulas` has the integrals.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, fdtrc, logsumexp
lazy from scipy.stats import ncf

from bayesnull._util.arrays import Floats, Values, some
from bayesnull._util.checks import Labels
from bayesnull.engine.likelihoods.base import Likelihood, Observed, Reading, checked_statistic
from bayesnull.engine.likelihoods.joint_formulas import log_f_density, mixing_df, mixture
from bayesnull.engine.likelihoods.noncentral import sample_size
from bayesnull.errors import BayesNullError
from bayesnull.priors import Form, Prior
from bayesnull.priors.base import Quantity
from bayesnull.priors.student import NORMAL_DF

_ANGLES = np.pi * np.linspace(0, 1, 802)[1:-1] ** 2


@dataclass
class JointLikelihood(Likelihood):
    """Differences in raw units, whose errors are multivariate t."""

    f: Values
    df1: Values
    df: Values = np.inf
    name = "joint"
    knows_sd = False
    """Whether the prior is in units of the true SD, and not of its estimate."""

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Take F, its two df and the SE of one difference."""
        checked_statistic(observed, labels)
        se, df = cls.se_used(observed), np.minimum(observed["df"], NORMAL_DF)
        return Reading(cls(observed["f"], observed["df1"], df), 1 / se, se)

    @classmethod
    def effect_form(
        cls, prior: Form, quantity: Quantity, observed: Observed, labels: Labels
    ) -> Form:
        """Refuse a prior that is no mixture of normals about zero."""
        prior = super().effect_form(prior, quantity, observed, labels)
        if mixing_df(prior) is None or prior.gaps or some(prior.upper < np.inf):
            raise BayesNullError(
                "A term with several df needs a whole Normal, Cauchy or StudentT centred on 0, "
                "such as bn.Normal(0, 5) for differences of about 5, or JZS()."
            )
        return prior

    def formula(self, prior: Form) -> Values:
        """Give log B, for which no general quadrature over effects is ever needed."""
        return mixture(self.f, self.df1, self.df, prior, self.knows_sd)

    def bulk(self) -> tuple[Values, Values]:
        """Give the typical observed difference, and its SE."""
        return np.sqrt(self.f), np.sqrt(1 + self.f / (2 * self.df))

    def log_ratio(self, effect: Floats) -> Floats:
        """Give the likelihood of the true differences' root mean square, for one row's plot."""
        weights = (self.df1 - 2) * np.log(np.sin(_ANGLES)) + np.log(_ANGLES) / 2
        size = effect[:, None]
        change = self.df1 * size * (size - 2 * np.sqrt(self.f) * np.cos(_ANGLES))
        power, total = (self.df + self.df1) / 2, self.df + self.df1 * self.f
        misfit = np.log1p(change / total)
        ratios = -power * misfit
        return logsumexp(ratios + weights, axis=1) - logsumexp(weights)

    def drawn(self, prior: Form) -> Form:
        """Give the prior that H1 puts on that root mean square."""
        shape = self.df1, mixing_df(prior) or np.nan
        return Form(_RootMeanSquare, 0.0, prior.scale, 0.0, np.inf, shape, 0.0)


class NormalJointLikelihood(JointLikelihood):
    """The same, with the SE taken as exact."""

    name = "joint normal"

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Take F as if its denominator had infinite df."""
        return JointLikelihood.read(
            {**observed, "df": np.inf + 0 * np.sign(observed["df"])}, labels
        )


class CorrectedJointLikelihood(JointLikelihood):
    """The small-df correction, which is defined for one difference only."""

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Refuse."""
        raise BayesNullError(
            "likelihood='corrected' is not defined for a term with df1 > 1. Leave it out, for the "
            "multivariate t, or pass likelihood='normal'."
        )


class MatchedJointLikelihood(JointLikelihood):
    """A normal with the F test's p, under which B has a mean of exactly 1 if H0 is true."""

    name = "joint matched"

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Replace F by the χ² that has the same p, and the SE by that about the null."""
        f, df1, df = observed["f"], observed["df1"], observed["df"]
        se = cls.se_used(observed) * np.sqrt(1 + df1 * (f - 1) / (df + df1))
        p = fdtrc(df1, df, f)
        # Where p underflows, the likelihood ratio statistic is as good as its χ².
        chi_square = np.where(p > 1e-300, chdtri(df1, p), df * np.log1p(df1 * f / df))
        f = np.where(df == np.inf, f, chi_square / df1)[()]
        return JointLikelihood.read({"f": f, "df1": df1, "df": np.inf, "se": se}, labels)


class NoncentralJointLikelihood(JointLikelihood):
    """Differences in units of Cohen's d: the noncentral F."""

    name = "noncentral F"
    knows_sd = True

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Take F and its two df."""
        checked_statistic(observed, labels)
        data = cls(observed["f"], observed["df1"], np.minimum(observed["df"], NORMAL_DF))
        return Reading(data, np.sqrt(sample_size(observed)), observed.get("se", np.nan))

    def log_ratio(self, effect: Floats) -> Floats:
        """Give the likelihood of the true differences' root mean square, for one row's plot."""
        noncentrality = self.df1 * np.square(np.append(effect, 0))
        density = ncf.logpdf(max(self.f, 1e-9), self.df1, min(self.df, 1e6), noncentrality)
        return density[:-1] - np.maximum(density[-1], -700)


class _RootMeanSquare(Prior):
    """The size of df1 normal draws that share a variance with `mixing` df."""

    @staticmethod
    def log_kernel(u: Values, df1: Values, mixing: Values) -> Values:
        u = np.maximum(u, 1e-300)
        return log_f_density(2 * np.log(u), df1, mixing) + np.log(2 / u)

    @staticmethod
    def bulk(df1: Values, mixing: Values) -> tuple[Values, Values]:
        return 1.0, np.sqrt(0.5 / df1 + 0.5 / mixing)
