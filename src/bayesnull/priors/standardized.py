"""Priors on Cohen's d."""

import math
from typing import Any, Literal

from bayesnull._util.checks import Labels, check_choice
from bayesnull.errors import BayesNullError
from bayesnull.priors.base import Prior, Quantity, check_prior
from bayesnull.priors.form import Form, half_form
from bayesnull.priors.parameters import Parameter, as_text, check_positive, expression
from bayesnull.priors.student import Cauchy

_DEFAULT_R = math.sqrt(2) / 2
SIGNS = {"two-sided": "", "greater": "+", "less": "-"}


class Standardized(Prior):
    """A prior on Cohen's d, tested with the noncentral t likelihood.

    Parameters
    ----------
    prior : Prior
        The model of d. Its size is this prior's size.

    Examples
    --------
    >>> import bayesnull as bn
    >>> prior = bn.Standardized(bn.HalfCauchy(0.707))
    >>> round(bn.bayes_factor_t(2.3, 23, prior=prior).bf10, 3)
    3.76
    """

    prior: Prior
    _options = ("prior",)

    def __post_init__(self) -> None:
        check_prior(self.prior)
        if self.prior.standardized:
            raise BayesNullError(f"{self.prior!r} is already on Cohen's d. Use it as it is.")
        super().__post_init__()

    def check(self, labels: Labels) -> None:
        """Refuse a prior on a proportion or a correlation."""
        if self.prior.quantity == "proportion":
            raise BayesNullError("Beta is on a proportion, not on d. Use bayes_factor_binomial.")
        if self.prior.quantity == "correlation":
            raise BayesNullError("StretchedBeta is on a correlation, not on d. Use it as it is.")

    def form(self) -> Form:
        """Describe the density of d to the engine."""
        return self.prior.form()

    @property
    def size(self) -> Any:
        """The size of the prior on d."""
        return self.prior.size

    @property
    def quantity(self) -> Quantity:
        """Cohen's d."""
        return "d"

    @property
    def notation(self) -> Any:
        """``d ~``, then the notation of the prior on d."""
        return "d ~ " + self.prior.notation


class JZS(Prior):
    """The default of Rouder et al. (2009): a Cauchy prior on Cohen's d.

    Parameters
    ----------
    r : float, array, Series or column name
        The Cauchy scale, which is the prior's size. Defaults to √2/2.
    alternative : {"two-sided", "greater", "less"}
        The predicted sign of the effect.

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor_t(0.58, 20, 20, prior=bn.JZS(alternative="less")).bf10, 5)
    0.21505
    """

    r: Parameter = _DEFAULT_R
    alternative: Literal["two-sided", "greater", "less"] = "two-sided"
    _options = ("alternative",)

    def __post_init__(self) -> None:
        check_choice(self.alternative, "alternative", SIGNS)
        super().__post_init__()

    def check(self, labels: Labels) -> None:
        """Refuse a scale that is not positive."""
        check_positive(self.r, "r", "For a negative effect, pass alternative='less'.", labels)

    def form(self) -> Form:
        """Describe the density of d to the engine."""
        if self.alternative == "two-sided":
            return Form(Cauchy, 0.0, self.r, log_mass=0.0)
        return half_form(Cauchy, self.r if self.alternative == "greater" else -self.r)

    @property
    def quantity(self) -> Quantity:
        """Cohen's d."""
        return "d"

    @property
    def _has_default_r(self) -> bool:
        return isinstance(self.r, float) and self.r == _DEFAULT_R

    @property
    def notation(self) -> Any:
        """``JZS``, with a sign if it is one-sided and with r unless that is the default."""
        name = "JZS" + SIGNS[self.alternative]
        return name if self._has_default_r else f"{name}(" + as_text(self.r) + ")"

    def __repr__(self) -> str:
        arguments = [] if self._has_default_r else [expression(self.r)]
        if self.alternative != "two-sided":
            arguments.append(f"alternative={self.alternative!r}")
        return f"JZS({', '.join(arguments)})"
