"""The stretched beta prior, on a correlation."""

from typing import Any, Literal

import numpy as np
from scipy.special import betaln

from bayesnull._util.arrays import Values, magnitude, some
from bayesnull._util.checks import Labels, check_choice
from bayesnull.priors.base import Prior, Quantity
from bayesnull.priors.form import LOG_HALF, Form, log_difference
from bayesnull.priors.parameters import Parameter, as_text, check_positive, expression
from bayesnull.priors.standardized import SIGNS
from bayesnull.priors.student import log_tail

# Each alternative's limits, and the log of the mass between them.
_RANGES = frozendict(
    {"two-sided": (-1.0, 1.0, 0.0), "greater": (0.0, 1.0, LOG_HALF), "less": (-1.0, 0.0, LOG_HALF)}
)


class StretchedBeta(Prior):
    """A correlation follows Beta(1/κ, 1/κ), stretched over [−1, 1].

    It is tested with the exact likelihood of Pearson's r (Ly, Verhagen & Wagenmakers 2016).

    Parameters
    ----------
    kappa : float, array, Series or column name
        The prior's size, which JASP calls its width. 1 is flat, and a smaller κ expects a
        weaker correlation: the SD is √(κ / (2 + κ)).
    alternative : {"two-sided", "greater", "less"}
        The predicted sign of the correlation.

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor_r(-0.5, 1000, bn.StretchedBeta(alternative="greater")).bf10, 6)
    0.001997
    """

    kappa: Parameter = 1.0
    alternative: Literal["two-sided", "greater", "less"] = "two-sided"
    _options = ("alternative",)

    def __post_init__(self) -> None:
        check_choice(self.alternative, "alternative", SIGNS)
        super().__post_init__()

    def check(self, labels: Labels) -> None:
        """Refuse a size that is not positive."""
        fix = "For a negative correlation, pass alternative='less'."
        check_positive(self.kappa, "kappa", fix, labels)

    def form(self) -> Form:
        """Describe the density to the engine."""
        lower, upper, log_mass = _RANGES[self.alternative]
        return Form(StretchedBeta, 0.0, 1.0, lower, upper, (self.kappa,), log_mass)

    @staticmethod
    def log_kernel(u: Values, kappa: Values) -> Values:
        """Give the log density over the whole of [−1, 1]."""
        u, power = np.clip(u, -1, 1), 1 / kappa - 1
        return np.where(power == 0, 0, power * log_complement(u, u)) - betaln(0.5, 1 / kappa)

    @staticmethod
    def log_mass(lower: Values, upper: Values, kappa: Values) -> Values:
        """Give the log mass between two limits, from the tails of the t that ρ maps to."""
        df = 2 / kappa

        def log_above(rho: Values) -> Values:
            is_inner = (magnitude(rho) < 1) & (rho != 0)
            known = np.where(rho == 0, LOG_HALF, np.log(0.5 - np.sign(rho) / 2))
            if not some(is_inner):
                return known
            rho = np.where(is_inner, rho, 0.5)
            t = rho * np.sqrt(df / ((1 - rho) * (1 + rho)))
            return np.where(is_inner, log_tail(t, df), known)

        near, far = np.maximum(lower, -upper), np.maximum(upper, -lower)
        return log_difference(log_above(near), log_above(far))

    @staticmethod
    def bulk(kappa: Values) -> tuple[Values, Values]:
        """Give the mean and SD."""
        return 0.0, np.sqrt(kappa / (2 + kappa))

    @staticmethod
    def stretch(form: Form, factor: Values) -> Form:
        """Multiply κ by `factor`."""
        return form._replace(shape=(form.shape[0] * factor,)).narrowed(-np.inf, np.inf)

    @property
    def quantity(self) -> Quantity:
        """The correlation itself."""
        return "correlation"

    @property
    def size(self) -> Any:
        """The value of κ."""
        return self.kappa

    @property
    def notation(self) -> Any:
        """``SB``, with a sign if it is one-sided, and κ."""
        return f"SB{SIGNS[self.alternative]}(" + as_text(self.kappa) + ")"

    def __repr__(self) -> str:
        side = "" if self.alternative == "two-sided" else f", alternative={self.alternative!r}"
        return f"StretchedBeta({expression(self.kappa)}{side})"


def log_complement(a: Values, b: Values) -> Values:
    """Give log(1 − ab) for two correlations, without losing digits as ab nears 0 or 1."""
    product = a * b
    plain = np.log1p(-product)
    if not some(is_near := product > 0.9):
        return plain
    a, b = magnitude(a), magnitude(b)
    return np.where(is_near, np.log((1 - a) + a * (1 - b)), plain)
