"""Theories that predict several group means from one uncertain control mean (Gallistel 2009)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.checks import as_number, refuse
from bayesnull.engine.likelihoods.base import Observed
from bayesnull.engine.likelihoods.student import StudentLikelihood
from bayesnull.engine.marginal import log_bf
from bayesnull.engine.quadrature import integrate
from bayesnull.priors import Form, Normal, StudentT, Uniform
from bayesnull.priors.base import Prior
from bayesnull.priors.parameters import expression

# A multiple of the control mean, or a normalised prior on what is added to it.
type Prediction = Factor | Form

_MOST_LANDMARKS = 12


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
    def log_kernel(u: Values) -> Values:
        return -np.log(u)

    @staticmethod
    def bulk() -> tuple[Values, Values]:
        return 0.0, np.inf


class Mean(NamedTuple):
    """A group's estimate and its SE. The likelihood is normal if `df` is infinite."""

    estimate: float
    se: float
    df: float

    def log_density(self, means: Floats) -> Floats:
        """Give the log density of the estimate at each true mean."""
        error = Normal(0, self.se) if self.df == np.inf else StudentT(0, self.se, self.df)
        return error.form().log_density(means - self.estimate)


def log_evidence(control: Mean, groups: Sequence[tuple[Mean, Prediction]]) -> float:
    """Give the log density of the groups' estimates, integrating over the control mean once."""

    def log_integrand(_: Any, anchor: Floats, offset: Floats) -> Floats:
        means = (anchor + offset).ravel()
        total = control.log_density(means)
        for group, prediction in groups:
            total += _given_control(group, prediction, means)
        return total.reshape(offset.shape)

    marks = np.unique([mark for pair in groups for mark in _favoured_controls(*pair)], axis=0)
    marks = marks[np.linspace(0, len(marks) - 1, min(len(marks), _MOST_LANDMARKS)).astype(int)]
    anchors, widths = np.vstack([control[:2], marks]).T[..., None]
    with np.errstate(all="ignore"):
        widths = 3 * np.minimum(widths, control.se)
        return float(integrate(log_integrand, anchors, widths, -np.inf, np.inf)[0])


def log_prior(control: Mean, prediction: Prediction, means: Floats) -> Floats:
    """Give a theory's density for a group's mean: its prediction, blurred by the control's SE."""
    with np.errstate(all="ignore"):
        if isinstance(prediction, Form):
            return _blurred(prediction, means - control.estimate, control)
        lower, upper = prediction.limits()
        if lower == upper:
            return control.log_density(means / lower) - np.log(lower)
        # The control mean that gives a group mean m is m / factor, and it turns out to be uniform.
        width = 1 / lower - 1 / upper
        inverse = Form(Uniform, 1 / upper, width, 1 / upper, 1 / lower, (), 0.0)
        return _multiplied(control, inverse, means) + np.log(width / np.log(upper / lower))


def predicted_range(control: Mean, prediction: Prediction) -> tuple[float, float]:
    """Give the range that holds most of a theory's density for a group's mean."""
    around = control.estimate + np.array([-3, 3]) * control.se
    if isinstance(prediction, Form):
        ends = around + np.array(prediction.extent(3))
    else:
        ends = np.outer(around, prediction.limits())
    return ends.min(), ends.max()


def _given_control(group: Mean, prediction: Prediction, control: Floats) -> Floats:
    """Give the log density of a group's estimate at each control mean."""
    if isinstance(prediction, Factor):
        return _multiplied(group, prediction.form(), control)
    return _blurred(prediction, group.estimate - control, group)


def _multiplied(group: Mean, factor: Form, base: Floats) -> Floats:
    """Give the log density of the estimate, when its mean is `base` times a positive factor."""
    means = factor.times(np.maximum(abs(base), 1e-100 * group.se))
    return _blurred(means, np.copysign(1, base) * group.estimate, group)


def _blurred(prior: Form, value: Floats, error: Mean) -> Floats:
    """Give the log density of a draw from the prior plus the error of a mean."""
    # Measured from the allowed value nearest the data, the two terms never cancel.
    nearest = np.clip(value, prior.lower, prior.upper)
    observed: Observed = {"estimate": value, "se": error.se, "df": error.df, "null": nearest}
    data, per_unit, _ = StudentLikelihood.read(observed, None)
    at_nearest = error._replace(estimate=0.0).log_density(nearest - value)
    return log_bf(data, prior.plus(-nearest).times(per_unit)) + at_nearest


def _favoured_controls(group: Mean, prediction: Prediction) -> list[tuple[Values, Values]]:
    """Give the control means at which a group's likelihood peaks or turns, each with a width."""
    if isinstance(prediction, Factor):
        return [(group.estimate / factor, group.se / factor) for factor in prediction.limits()]
    places = (prediction.bulk()[0], prediction.lower, prediction.upper)
    return [(group.estimate - place, group.se) for place in places if np.isfinite(place)]
