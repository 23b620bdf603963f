"""The beta prior, on a proportion."""

from bisect import bisect_left
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.special import betainc, betaln, xlog1py, xlogy

from bayesnull._util.arrays import Values
from bayesnull._util.checks import Labels, as_number, as_numbers, check_proportion, refuse
from bayesnull.errors import BayesNullError
from bayesnull.priors.base import Prior, Quantity
from bayesnull.priors.form import LOG_TINY, Form, log_difference
from bayesnull.priors.parameters import Parameter, check_positive, frozen


class Beta(Prior):
    """The proportion itself follows a beta distribution.

    Unlike other priors it is on the proportion, not on its distance from the null. Its size is
    a + b, with the mean held fixed, so a larger size is a more precise H1.

    Parameters
    ----------
    a, b : float, array, Series or column name
        The successes and failures of an imagined earlier study.

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor_binomial(12, 20, prior=bn.Beta(60, 40)).bf10, 2)
    1.36
    """

    a: Parameter
    b: Parameter

    @classmethod
    def from_mean_sd(cls, mean: Parameter, sd: Parameter) -> Beta:
        """Build the beta prior with a given mean and standard deviation.

        Parameters
        ----------
        mean, sd : float, array or Series
            On the scale of proportions.

        Returns
        -------
        Beta

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.Beta.from_mean_sd(0.6, 0.05).notation
        'Beta(57, 38)'
        """
        check_proportion(as_numbers(mean, "mean"), "mean")
        check_positive(as_numbers(sd, "sd"), "sd", "For one exact value, use Point.", None)
        mean, sd = frozen(mean, "mean"), frozen(sd, "sd")
        size = mean * (1 - mean) / sd**2 - 1
        rule = "sd must be below sqrt(mean * (1 - mean))"
        refuse(size <= 0, sd, rule, "No proportion varies more than that.")
        return cls(mean * size, (1 - mean) * size)

    @classmethod
    def just_significant(cls, mean: float, null: float = 0.5, alpha: float = 0.05) -> Beta:
        """Build H1 from the smallest imagined study in which `mean` would be significant.

        This is the rule of Dienes (2015, Appendix 12.2). The p-value is twice the binomial tail.
        The counts are whole numbers, unless that would more than double the study.

        Parameters
        ----------
        mean : float
            The expected proportion.
        null : float
            The proportion under H0.
        alpha : float
            The two-sided significance level.

        Returns
        -------
        Beta

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.Beta.just_significant(0.7, 0.5)
        Beta(21, 9)
        """
        given = {"mean": mean, "null": null, "alpha": alpha}
        mean, null, alpha = (as_number(value, name) for name, value in given.items())
        for name, value in zip(given, (mean, null, alpha), strict=True):
            check_proportion(value, name)
        if abs(mean - null) < 1e-5:
            raise BayesNullError("mean must differ from null. Give the proportion H1 expects.")
        rate, chance = (mean, null) if mean > null else (1 - mean, 1 - null)

        def significant(trials: int) -> bool:
            return bool(2 * betainc(rate * trials, (1 - rate) * trials + 1, chance) < alpha)

        fewest = bisect_left(range(10**12), True, lo=1, key=significant)
        share = Fraction(mean).limit_denominator(10**6)
        whole = -(-fewest // share.denominator) * share.denominator
        trials = whole if whole <= 2 * fewest else fewest
        return cls(float(share * trials), float((1 - share) * trials))

    def check(self, labels: Labels) -> None:
        """Refuse counts that are not positive."""
        for name, value in (("a", self.a), ("b", self.b)):
            check_positive(value, name, "Beta(1, 1) is flat.", labels)

    def form(self) -> Form:
        """Describe the density to the engine."""
        return Form(Beta, 0.0, 1.0, 0.0, 1.0, (self.a, self.b), 0.0)

    @staticmethod
    def log_kernel(u: Values, a: Values, b: Values) -> Values:
        """Give the beta log density."""
        u = np.clip(u, 0, 1)
        return xlogy(a - 1, u) + xlog1py(b - 1, -u) - betaln(a, b)

    @staticmethod
    def log_mass(lower: Values, upper: Values, a: Values, b: Values) -> Values:
        """Give the log of the beta mass between two limits, working in the nearer tail."""
        # A limit that misses 0 or 1 by rounding could lose real mass when a or b is small.
        lower, upper = lower * (lower > 1e-15), np.where(upper > 1 - 1e-15, 1.0, upper)
        mirror = (lower * (a + b) > a) | (upper == 1)
        first, second = np.where(mirror, b, a), np.where(mirror, a, b)
        mass = log_difference(
            np.log(betainc(first, second, np.where(mirror, 1 - lower, upper))),
            np.log(betainc(first, second, np.where(mirror, 1 - upper, lower))),
        )
        return np.where(mass > LOG_TINY, mass, np.nan)

    @staticmethod
    def bulk(a: Values, b: Values) -> tuple[Values, Values]:
        """Give the mean and SD."""
        return a / (a + b), np.sqrt(a * b / (a + b + 1)) / (a + b)

    @staticmethod
    def stretch(form: Form, factor: Values) -> Form:
        """Multiply a and b by `factor`."""
        a, b = form.shape
        return form._replace(shape=(a * factor, b * factor)).narrowed(-np.inf, np.inf)

    @property
    def quantity(self) -> Quantity:
        """The proportion itself."""
        return "proportion"

    @property
    def size(self) -> Any:
        """The sum a + b."""
        return self.a + self.b
