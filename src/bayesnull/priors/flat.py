"""Uniform and point priors."""

from typing import Any

import numpy as np

from bayesnull._util.arrays import Values
from bayesnull._util.checks import Labels, refuse
from bayesnull.priors.base import Prior
from bayesnull.priors.form import Form
from bayesnull.priors.parameters import Parameter, check_finite


class Uniform(Prior):
    """Every effect between two limits is equally plausible.

    Parameters
    ----------
    lower, upper : float, array, Series or column name
        The limits. The larger absolute limit is the prior's size.

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21)).bf10, 2)
    0.48
    """

    lower: Parameter
    upper: Parameter

    def check(self, labels: Labels) -> None:
        """Refuse limits that are infinite or out of order."""
        check_finite(self.lower, "lower", labels)
        check_finite(self.upper, "upper", labels)
        fix = "For a negative effect write Uniform(-5, 0). For one exact effect, use Point."
        refuse(self.upper <= self.lower, self.upper, "upper must be above lower", fix, labels)

    def form(self) -> Form:
        """Describe the density to the engine."""
        # A flat kernel can stand anywhere. At zero, cuts keep their digits when it is stretched.
        return Form(Uniform, 0.0, self.upper - self.lower, self.lower, self.upper, (), 0.0)

    @staticmethod
    def log_kernel(u: Values) -> Values:
        """Give the log density over a range of length 1."""
        return 0.0

    @staticmethod
    def log_mass(lower: Values, upper: Values) -> Values:
        """Give the log of the length between two limits."""
        return np.log(upper - lower)

    @staticmethod
    def bulk() -> tuple[Values, Values]:
        """Say that the kernel has no peak."""
        return 0.0, np.inf

    @property
    def size(self) -> Any:
        """The larger absolute limit."""
        return np.maximum(abs(self.lower), abs(self.upper))

    @property
    def notation(self) -> Any:
        """``U[lower, upper]``."""
        return self._written("U[", self.lower, self.upper, closing="]")


class Point(Prior):
    """The theory predicts one exact effect, so B is a likelihood ratio.

    Parameters
    ----------
    value : float, array, Series or column name
        The predicted effect. Its absolute value is the prior's size.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.bayes_factor(2, 1, prior=bn.Point(2)).log_bf10
    2.0
    """

    value: Parameter

    def check(self, labels: Labels) -> None:
        """Refuse an infinite effect."""
        check_finite(self.value, "value", labels)

    def form(self) -> Form:
        """Describe the prior as a uniform whose limits meet."""
        return Form(Uniform, self.value, 1.0, self.value, self.value, (), 0.0)

    @property
    def size(self) -> Any:
        """The absolute effect."""
        return abs(self.value)
