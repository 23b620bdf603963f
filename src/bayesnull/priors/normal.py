"""Normal and half-normal priors."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy.special import log_ndtr, ndtr

from bayesnull._util.arrays import Values
from bayesnull._util.checks import Labels
from bayesnull.priors.base import Prior
from bayesnull.priors.form import Form, half_form, symmetric_log_mass
from bayesnull.priors.parameters import (
    Parameter,
    check_finite,
    check_positive,
    check_signed_scale,
    frozen,
)

LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)


def _log_cdf(x: Values) -> Values:
    """Give `log_ndtr` in a quarter of its time, wherever the CDF does not underflow."""
    if not isinstance(x, np.ndarray) or not x.ndim:
        return log_ndtr(x)
    values, far = np.log(ndtr(np.maximum(x, -30))), x < -30
    values[far] = log_ndtr(x[far])
    return values


class Normal(Prior):
    """The effect is near an expected value.

    Parameters
    ----------
    mean : float, array, Series or column name
        The expected effect. Its absolute value is the prior's size.
    sd : float, array, Series or column name, optional
        Defaults to ``abs(mean) / 2``, which leaves about 2% of H1 on the other side of the null.
        It is the size when the mean is 0.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.Normal(10).notation
    'N(10, 5)'
    """

    mean: Parameter
    sd: Parameter = None
    _optional = ("sd",)

    def __post_init__(self) -> None:
        if self.sd is None and not isinstance(self.mean, str):
            vars(self)["sd"] = abs(frozen(self.mean, "mean")) / 2
        super().__post_init__()

    def mapped(self, change: Callable[[Parameter], Parameter]) -> Self:
        """Change the parameters, and fill in the default SD once a column's name has values."""
        prior = super().mapped(change)
        if prior.sd is None and not isinstance(prior.mean, str):
            vars(prior)["sd"] = abs(prior.mean) / 2
        return prior

    def check(self, labels: Labels) -> None:
        """Refuse an infinite mean, or an SD that is not positive."""
        check_finite(self.mean, "mean", labels)
        fix = "A mean of 0 needs its sd, as in Normal(0, 5). For one exact effect, use Point."
        check_positive(self.sd, "sd", fix, labels)

    def form(self) -> Form:
        """Describe the density to the engine."""
        return Form(Normal, self.mean, self.sd, log_mass=0.0)

    @staticmethod
    def log_kernel(u: Values) -> Values:
        """Give the standard normal log density."""
        return -0.5 * u * u - LOG_ROOT_TWO_PI

    @staticmethod
    def log_mass(lower: Values, upper: Values) -> Values:
        """Give the log of the standard normal mass between two limits."""
        return symmetric_log_mass(_log_cdf, lower, upper)

    @property
    def notation(self) -> Any:
        """``N(mean, sd)``."""
        if self.sd is None and isinstance(self.mean, str):
            return f"N({self.mean}, |{self.mean}|/2)"
        return self._written("N(", self.mean, self.sd)


class HalfNormal(Prior):
    """The effect has a predicted direction and rough size, and smaller values are likelier.

    Parameters
    ----------
    scale : float, array, Series or column name
        The expected effect, or half the largest plausible one. **Its sign is the predicted
        direction.** Its absolute value is the prior's size.

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor(-6, 5, 15, prior=bn.HalfNormal(5)).bf10, 4)
    0.4434
    """

    scale: Parameter

    def check(self, labels: Labels) -> None:
        """Refuse a scale without a size or direction."""
        check_signed_scale(self.scale, labels)

    def form(self) -> Form:
        """Describe the density to the engine."""
        return half_form(Normal, self.scale)

    @property
    def notation(self) -> Any:
        """``H(0, scale)``."""
        return self._written("H(0, ", self.scale)
