"""Predictions that multiply a control mean."""

from dataclasses import dataclass

import numpy as np

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import as_number, refuse
from bayesnull.priors.base import Prior
from bayesnull.priors.form import Form
from bayesnull.priors.parameters import expression


@dataclass(frozen=True, repr=False)
class Factor:
    """A group's mean is a multiple of the control mean. For use in `compare_theories`.

    Parameters
    ----------
    lower : float
        The factor, or its lower limit.
    upper : float, optional
        Its upper limit. Between the two, the factor is uniform on the log axis.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.Factor(8), bn.Factor(1, 8)
    (Factor(8), Factor(1, 8))
    """

    lower: float
    upper: float | None = None

    def __post_init__(self) -> None:
        lower = vars(self)["lower"] = as_number(self.lower, "A factor")
        refuse(lower <= 0, lower, "A factor must be positive", "Factor(1) means no change.")
        if self.upper is not None:
            upper = vars(self)["upper"] = as_number(self.upper, "A factor")
            fix = "For one exact factor, give one number."
            refuse(upper <= lower, upper, "The upper factor must be above the lower", fix)

    def limits(self) -> tuple[float, float]:
        """Give the smallest and largest factor."""
        return self.lower, self.upper or self.lower

    def form(self) -> Form:
        """Describe the density of the factor itself."""
        lower, upper = self.limits()
        log_mass = np.log(np.log(upper / lower)) if self.upper else 0.0
        return Form(_Reciprocal, 0.0, 1.0, lower, upper, (), log_mass)

    def __repr__(self) -> str:
        return f"Factor({', '.join(map(expression, dict.fromkeys(self.limits())))})"


class _Reciprocal(Prior):
    """The family that is flat on the log axis."""

    @staticmethod
    def log_kernel(u: Floats) -> Floats:
        return -np.log(u)

    @staticmethod
    def bulk() -> tuple[Floats, Floats]:
        return 0.0, np.inf
