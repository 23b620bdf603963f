"""Heavy-tailed priors."""

from typing import Any

import numpy as np
from scipy.special import poch, stdtr

from bayesnull._util.arrays import Values, overwritten, some
from bayesnull._util.checks import Labels, refuse
from bayesnull.priors.base import Prior
from bayesnull.priors.form import LOG_TINY, Form, half_form, symmetric_log_mass
from bayesnull.priors.parameters import (
    Parameter,
    check_finite,
    check_positive,
    check_signed_scale,
)

# At this many df a t distribution is normal to within rounding, so inf needs no case of its own.
NORMAL_DF = 1e18
_LOG_PI = np.log(np.pi)
_SCALE_FIX = "For a one-sided H1 use HalfCauchy, or .truncate(lower=0)."


def log_tail(t: Values, df: Values) -> Values:
    """Give the log of Student's mass beyond t ≥ 0, even where that mass underflows."""
    with np.errstate(all="ignore"):
        tail = np.log(stdtr(df, -t))
        if not some(tail < LOG_TINY):
            return tail
        # The series 2F1(1/2, 1; df/2 + 1; −df/t²), whose terms fall fast because t is over 36.
        series: Values = 1.0
        for k in reversed(range(8)):
            series = 1 - series * (2 * k + 1) * df / ((df + 2 * k + 2) * t * t)
        mills_ratio = series * (1 / t + t / df)
        far = StudentT.log_kernel(t, df) + np.log(mills_ratio)
    return np.where(tail < LOG_TINY, far, tail)[()]


class StudentT(Prior):
    """The effect is near a value that is itself uncertain, such as an earlier estimate.

    Parameters
    ----------
    location : float, array, Series or column name
        The expected effect. Its absolute value is the prior's size.
    scale : float, array, Series or column name
        The spread. It is the size when the location is 0.
    df : float, array, Series or column name
        Degrees of freedom: the fewer, the heavier the tails.

    Examples
    --------
    >>> import bayesnull as bn
    >>> prior = bn.StudentT(4, 1.48, 72)
    >>> round(bn.bayes_factor(3, 1.5, 119, prior=prior, likelihood="t").bf10, 2)
    4.6
    """

    location: Parameter
    scale: Parameter
    df: Parameter

    def check(self, labels: Labels) -> None:
        """Refuse an infinite location, or a scale or df that is not positive."""
        check_finite(self.location, "location", labels)
        check_positive(self.scale, "scale", _SCALE_FIX, labels)
        refuse(self.df <= 0, self.df, "df must be positive", "Use 1 for Cauchy tails.", labels)

    def form(self) -> Form:
        """Describe the density to the engine."""
        df = np.minimum(self.df, NORMAL_DF)
        return Form(StudentT, self.location, self.scale, shape=(df,), log_mass=0.0)

    @staticmethod
    def log_kernel(u: Values, df: Values) -> Values:
        """Give the log density of Student's t."""
        log_peak = np.log(poch(df / 2, 0.5) / np.sqrt(np.pi * df))
        values = overwritten(np.log1p, overwritten(np.square, u * df**-0.5))
        values *= -0.5 * df - 0.5
        values += log_peak
        return values

    @staticmethod
    def log_mass(lower: Values, upper: Values, df: Values) -> Values:
        """Give the log of Student's mass between two limits."""
        mass = symmetric_log_mass(lambda limit: np.log(stdtr(df, limit)), lower, upper)
        return np.where(mass > LOG_TINY, mass, np.nan)

    @property
    def notation(self) -> Any:
        """``t(location, scale, df)``."""
        return self._written("t(", self.location, self.scale, self.df)


class Cauchy(Prior):
    """The effect is near a value, but may be very far from it.

    Parameters
    ----------
    location : float, array, Series or column name
        The most plausible effect. Its absolute value is the prior's size.
    scale : float, array, Series or column name
        Half of H1 lies within this of the location. It is the size when the location is 0.

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor(0, 1, prior=bn.Cauchy(0, 1)).bf10, 4)
    0.5232
    """

    location: Parameter
    scale: Parameter

    def check(self, labels: Labels) -> None:
        """Refuse an infinite location, or a scale that is not positive."""
        check_finite(self.location, "location", labels)
        check_positive(self.scale, "scale", _SCALE_FIX, labels)

    def form(self) -> Form:
        """Describe the density to the engine."""
        return Form(Cauchy, self.location, self.scale, log_mass=0.0)

    @staticmethod
    def log_kernel(u: Values) -> Values:
        """Give the standard Cauchy log density."""
        values = overwritten(np.log1p, u * u)
        values += _LOG_PI
        return overwritten(np.negative, values)

    @staticmethod
    def log_mass(lower: Values, upper: Values) -> Values:
        """Give the log of the standard Cauchy mass between two limits."""
        return symmetric_log_mass(lambda x: np.log(np.arctan2(1, -x) / np.pi), lower, upper)

    @property
    def notation(self) -> Any:
        """``C(location, scale)``."""
        return self._written("C(", self.location, self.scale)


class HalfCauchy(Prior):
    """The effect has a predicted direction and rough size, but may be far larger.

    Parameters
    ----------
    scale : float, array, Series or column name
        The median effect. **Its sign is the predicted direction.** Its absolute value is the
        prior's size.

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor(1.333, 2.325, prior=bn.HalfCauchy(1.657)).bf10, 2)
    0.84
    """

    scale: Parameter

    def check(self, labels: Labels) -> None:
        """Refuse a scale without a size or direction."""
        check_signed_scale(self.scale, labels)

    def form(self) -> Form:
        """Describe the density to the engine."""
        return half_form(Cauchy, self.scale)

    @property
    def notation(self) -> Any:
        """``HC(0, scale)``."""
        return self._written("HC(0, ", self.scale)
