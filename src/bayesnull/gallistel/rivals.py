"""Theories that predict several group means from one uncertain control mean (Gallistel 2009)."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import batched
from typing import Any, Literal, NamedTuple

import numpy as np

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.checks import as_number, check_choice, refuse
from bayesnull.engine.likelihoods.base import Observed
from bayesnull.engine.likelihoods.student import StudentLikelihood
from bayesnull.engine.marginal import log_bf
from bayesnull.engine.quadrature import integrate
from bayesnull.priors import Form, Normal, StudentT, Uniform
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
        Its upper limit.
    axis : {"log", "linear"}
        The axis on which the factor is uniform between its limits. On the log axis, 1 to 2 is as
        plausible as 4 to 8. On the linear axis it is as plausible as 7 to 8.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.Factor(8), bn.Factor(1, 8), bn.Factor(1, 8, axis="linear")
    (Factor(8), Factor(1, 8), Factor(1, 8, axis='linear'))
    """

    lower: float
    upper: float | None = None
    _: KW_ONLY
    axis: Literal["log", "linear"] = "log"

    def __post_init__(self) -> None:
        check_choice(self.axis, "axis", ("log", "linear"))
        lower = vars(self)["lower"] = as_number(self.lower, "A factor")
        refuse(lower <= 0, lower, "A factor must be positive", "Factor(1) means no change.")
        if self.upper is not None:
            upper = vars(self)["upper"] = as_number(self.upper, "A factor")
            fix = "For one exact factor, give one number."
            refuse(upper <= lower, upper, "The upper factor must be above the lower", fix)

    def limits(self) -> tuple[float, float]:
        """Give the smallest and largest factor."""
        return self.lower, self.upper or self.lower

    def power(self, exponent: float) -> Factor:
        """Raise both limits to a power, which stretches the prediction about no change."""
        lower, upper = sorted(limit**exponent for limit in self.limits())
        return Factor(lower, upper if upper > lower else None, axis=self.axis)

    def __repr__(self) -> str:
        axis = "" if self.axis == "log" else f", axis={self.axis!r}"
        return f"Factor({', '.join(map(expression, dict.fromkeys(self.limits())))}{axis})"


class Mean(NamedTuple):
    """A group's estimate and its SE. The likelihood is normal if `df` is infinite."""

    estimate: float
    se: float
    df: float

    def log_density(self, means: Floats) -> Floats:
        """Give the log density of the estimate at each true mean."""
        return self.log_error(means - self.estimate)

    def log_error(self, errors: Floats) -> Floats:
        """Give the log density of the estimate's distance from the true mean."""
        u = errors / self.se
        kernel = Normal.log_kernel(u) if self.df == np.inf else StudentT.log_kernel(u, self.df)
        return np.asarray(kernel - np.log(self.se))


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
    # Steps that start from a very narrow mark would miss anything wide that lies beside it.
    narrow = marks[marks[:, 1] < 1e-3 * control.se, 0]
    flanks = [(place + side * control.se, control.se) for place in narrow for side in (-1, 1)]
    anchors, widths = np.vstack([control[:2], marks, *flanks]).T[..., None]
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
        # The control mean that gives a group mean m is m / factor. With the Jacobian, 1 / factor
        # is uniform on the other axis.
        span = np.log(upper / lower)
        if prediction.axis == "log":
            inverse, weight = Factor(1 / upper, 1 / lower, axis="linear"), 1 / lower - 1 / upper
            return _multiplied(control, inverse, means) + np.log(weight / span)
        inverse = Factor(1 / upper, 1 / lower)
        return _multiplied(control, inverse, means) + np.log(span / (upper - lower))


def predicted_range(control: Mean, prediction: Prediction) -> tuple[float, float]:
    """Give the range that holds most of a theory's density for a group's mean."""
    around = control.estimate + np.array([-3, 3]) * control.se
    if isinstance(prediction, Form):
        ends = around + np.array(extent(prediction, 3))
    else:
        ends = np.outer(around, prediction.limits())
    return ends.min(), ends.max()


def extent(prior: Form, spreads: float) -> tuple[float, float]:
    """Give a prior's range, which starts afresh at the ends of a gap that would swallow it."""
    low, high = prior.extent(spreads)
    reach = spreads * prior.bulk()[1]
    for start, stop in batched(prior.gaps, 2, strict=True):
        if start < high and stop > low:
            low, high = np.minimum(low, start - reach), np.maximum(high, stop + reach)
    return float(np.maximum(low, prior.lower)), float(np.minimum(high, prior.upper))


def _given_control(group: Mean, prediction: Prediction, control: Floats) -> Floats:
    """Give the log density of a group's estimate at each control mean."""
    if isinstance(prediction, Factor):
        return _multiplied(group, prediction, control)
    return _blurred(prediction, group.estimate - control, group)


def _multiplied(group: Mean, factor: Factor, base: Floats) -> Floats:
    """Give the log density of the estimate, when its mean is `base` times a positive factor."""
    lower, upper = factor.limits()
    if lower == upper:
        return group.log_density(lower * base)
    size = np.maximum(abs(base), 1e-100 * group.se)
    estimate = np.copysign(1, base) * group.estimate
    if factor.axis == "linear":
        return _blurred(Uniform(lower, upper).form().times(size), estimate, group)
    # Over the log of the factor, measured from the allowed mean that is nearest the estimate.
    least, span = size * lower, np.log(upper / lower)
    nearest = np.clip(np.maximum(estimate, group.se), least, size * upper)
    below = np.clip(np.log(nearest / least), 0, span)

    def log_integrand(rows: Any, _: Floats, offset: Floats) -> Floats:
        return group.log_error(nearest[rows] * np.expm1(offset) + (nearest - estimate)[rows])

    widths = np.minimum(3 * group.se / nearest, 1)[None]
    area = integrate(log_integrand, np.zeros_like(widths), widths, -below, span - below)
    return np.asarray(area - np.log(span))


def _blurred(prior: Form, value: Floats, error: Mean) -> Floats:
    """Give the log density of a draw from the prior plus the error of a mean."""
    # Measured from the allowed value nearest the data, the two terms never cancel.
    nearest = np.clip(value, prior.lower, prior.upper)
    observed: Observed = {"estimate": value, "se": error.se, "df": error.df, "null": nearest}
    data, per_unit, _ = StudentLikelihood.read(observed, None)
    at_nearest = error.log_error(nearest - value)
    return log_bf(data, prior.plus(-nearest).times(per_unit)) + at_nearest


def _favoured_controls(group: Mean, prediction: Prediction) -> list[tuple[Values, Values]]:
    """Give the control means at which a group's likelihood peaks or turns, each with a width."""
    if isinstance(prediction, Factor):
        return [(group.estimate / factor, group.se / factor) for factor in prediction.limits()]
    places = (prediction.bulk()[0], prediction.lower, prediction.upper, *prediction.gaps)
    return [(group.estimate - place, group.se) for place in places if np.isfinite(place)]
