"""Rules that turn what a theory predicts into a prior.

Every effect here is a distance from the null, in the units of the estimate under test, and its
sign is the predicted direction. Numbers, arrays and Series all work. A rule may draw on other
aspects of the same data, but never on the very mean that is being tested.
"""

from typing import Any, Literal

import numpy as np
from scipy.special import stdtrit

from bayesnull.errors import BayesNullError
from bayesnull.errors.checks import (
    Floats,
    as_number,
    as_numbers,
    check_choice,
    check_quantity,
    refuse,
)
from bayesnull.priors import HalfNormal, Normal, Prior, StudentT, Uniform
from bayesnull.priors.parameters import Parameter, check_positive, frozen

__all__ = [
    "basic_effect",
    "confidence_intercept",
    "confidence_slope",
    "confident_accuracy",
    "expected_effect",
    "items_learned",
    "maximum",
    "proportional",
    "ratio_of_means",
    "ratio_of_scales",
    "regression_prediction",
    "replication",
    "room_to_move",
    "total_effect",
    "type1_d",
    "upper_limit",
]

Shape = Literal["uniform", "normal", "half-normal"]
PeakedShape = Literal["half-normal", "normal"]


def maximum(largest: Parameter, shape: Shape = "uniform") -> Prior:
    """Model H1 from the largest effect that the theory allows (Dienes 2015).

    Use it when something bounds the effect, such as the same effect under better conditions.
    Do not use a bound that no one expects the effect to approach: it would favour H0 unfairly.

    Parameters
    ----------
    largest : float, array or Series
        The maximum L.
    shape : {"uniform", "normal", "half-normal"}
        U[0, L], N(L/2, L/4) or H(0, L/2), which all cover about the same range.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.maximum(0.4), bn.heuristics.maximum(0.4, "normal")
    (Uniform(0, 0.4), Normal(0.2, 0.1))
    """
    check_choice(shape, "shape", ("uniform", "normal", "half-normal"))
    largest = _nonzero(largest, "The maximum")
    if shape != "uniform":
        return expected_effect(largest / 2, shape)
    return Uniform(np.minimum(largest, 0), np.maximum(largest, 0))


def expected_effect(effect: Parameter, shape: PeakedShape = "half-normal") -> Prior:
    """Model H1 from the rough size of effect to expect (Dienes 2015).

    Use it when similar studies give a typical effect. The half-normal allows for published
    effects being too large. Choose the normal only if effects near zero are implausible.

    Parameters
    ----------
    effect : float, array or Series
        The expected effect E.
    shape : {"half-normal", "normal"}
        H(0, E) or N(E, E/2).

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.expected_effect(5)
    HalfNormal(5)
    """
    check_choice(shape, "shape", ("half-normal", "normal"))
    effect = _nonzero(effect, "The expected effect")
    return HalfNormal(effect) if shape == "half-normal" else Normal(effect)


def upper_limit(estimate: Parameter, se: Parameter, df: Parameter = np.inf) -> Prior:
    """Take the far end of a maximum's 95% interval as the maximum (Dienes 2015, footnote 2).

    Use it when the maximum is itself a noisy estimate. It makes evidence for H0 easier to get,
    so it is not the cautious choice when H0 is the claim.

    Parameters
    ----------
    estimate, se, df : float, array or Series
        The estimated maximum, its SE and its degrees of freedom.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.upper_limit(0.4, 0.14, 29).notation
    'U[0, 0.6863]'
    """
    estimate = _nonzero(estimate, "estimate")
    return maximum(estimate + np.sign(estimate) * _margin(se, df))


def items_learned(
    learned: Parameter, total: Parameter, chance: float = 0.5, perfect: float = 1.0
) -> Prior:
    """Bound accuracy by the share of items that another measure shows were learned (Dienes 2015).

    Use it when learning shows item by item, as in reaction times, and the test covers the same
    items. Do not use it if the test could tap knowledge that the other measure misses.

    Parameters
    ----------
    learned, total : float, array or Series
        The items learned, and all items.
    chance, perfect : float
        Accuracy from guessing and from full knowledge. For percentages give 50 and 100.

    Returns
    -------
    Prior
        Uniform from 0 to the best accuracy minus chance.

    Examples
    --------
    Five of twelve items allow 70.8% correct.

    >>> import bayesnull as bn
    >>> bn.heuristics.items_learned(5, 12, chance=50, perfect=100).notation
    'U[0, 20.83]'
    """
    learned, total = _positive(learned, "learned"), _positive(total, "total")
    refuse(learned > total, learned, "learned must be at most total", "Check their order.")
    room = as_number(perfect, "perfect") - as_number(chance, "chance")
    refuse(room <= 0, chance, "chance must be below perfect", "For percentages, pass perfect=100.")
    return maximum(learned / total * room)


def proportional(
    priming: Parameter,
    conscious_priming: Parameter,
    conscious_effect: Parameter,
    shape: PeakedShape = "half-normal",
) -> Prior:
    """Scale a conscious condition's effect by the ratio of the two primings (Dienes 2015).

    Use it when only means are known for the conscious condition, or `priming` lies outside its
    data. Do not use it if the two measures would not reach zero together.

    Parameters
    ----------
    priming, conscious_priming : float, array or Series
        Priming in the condition under test, and where perception is conscious.
    conscious_effect : float, array or Series
        Classification above chance where perception is conscious.
    shape : {"half-normal", "normal"}
        As in `expected_effect`.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.proportional(20, 40, 20)
    HalfNormal(10)
    """
    ratio = _nonzero(priming, "priming") / _nonzero(conscious_priming, "conscious_priming")
    return expected_effect(ratio * _nonzero(conscious_effect, "conscious_effect"), shape)


def regression_prediction(
    priming: float, conscious_priming: Any, conscious_effect: Any, null: float = 0
) -> Prior:
    """Predict the effect from a regression in the conscious condition (Dienes 2015, footnote 6).

    Use it when `priming` lies among the conscious data. Outside them the line is an
    extrapolation, and `proportional` is safer.

    Parameters
    ----------
    priming : float
        Priming in the condition under test.
    conscious_priming, conscious_effect : array or Series
        Priming and classification of each participant where perception is conscious.
    null : float
        Chance level, unless `conscious_effect` already has it subtracted.

    Returns
    -------
    Prior
        Normal, with the prediction as its mean and the SE of prediction as its SD.

    Examples
    --------
    >>> import bayesnull as bn
    >>> priming, correct = [10, 20, 30, 40, 50], [56, 59, 67, 69, 76]
    >>> bn.heuristics.regression_prediction(20, priming, correct, null=50).notation
    'N(10.4, 1.766)'
    """
    x, y = _pairs(conscious_priming=conscious_priming, conscious_effect=conscious_effect)
    fitted, se, residual_sd = _line_at(as_number(priming, "priming"), x, y)
    return Normal(fitted - as_number(null, "null"), np.hypot(se, residual_sd))


def confidence_intercept(
    confidence: Any,
    accuracy: Any,
    guess: float,
    chance: float = 0.5,
    use: Literal["scale", "upper limit"] = "scale",
) -> Prior:
    """Predict accuracy when guessing from its trend over higher confidence (Dienes 2015).

    Use it for the guessing criterion with a graded confidence scale. The guessing trials are
    left out of the fit, since they are what is tested. Do not use it if conscious knowledge
    says nothing about unconscious knowledge, as in transfer between domains.

    Parameters
    ----------
    confidence, accuracy : array or Series
        One pair per trial, or per cell.
    guess : float
        The rating that means a pure guess.
    chance : float
        Chance level, in the units of `accuracy`.
    use : {"scale", "upper limit"}
        The intercept as a half-normal's scale, or the top of its 95% interval as a uniform's
        maximum. The second suits an intercept that is small or noisy.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> confidence, accuracy = [50, 60, 70, 80, 90], [49, 60, 63, 71, 74]
    >>> bn.heuristics.confidence_intercept(confidence, accuracy, guess=50, chance=50).notation
    'H(0, 4.5)'
    """
    check_choice(use, "use", ("scale", "upper limit"))
    x, y = _pairs(confidence=confidence, accuracy=accuracy)
    guess = as_number(guess, "guess")
    confident = x != guess
    intercept, se, _ = _line_at(guess, x[confident], y[confident])
    above = intercept - as_number(chance, "chance")
    if use == "scale":
        fix = "Try use='upper limit'."
        refuse(above <= 0, above, "The intercept minus chance must be positive", fix)
        return HalfNormal(above)
    return maximum(_positive(above + _margin(se, confident.sum() - 2), "The upper limit"))


def confident_accuracy(accuracy: Parameter, chance: float = 0.5) -> Prior:
    """Bound accuracy when guessing by accuracy when confident (Dienes 2015).

    Use it for the guessing criterion with two levels of confidence. It says nothing if
    confident answers are at chance too.

    Parameters
    ----------
    accuracy : float, array or Series
        Accuracy on the confident trials.
    chance : float
        Chance level, in the same units.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.confident_accuracy(65, chance=50)
    Uniform(0, 15)
    """
    above = _values(accuracy, "accuracy") - as_number(chance, "chance")
    return maximum(_positive(above, "accuracy minus chance"))


def confidence_slope(overall: Parameter, proportion_confident: Parameter) -> Prior:
    """Bound confident minus guessing accuracy by overall accuracy (Dienes 2015, footnote 8).

    The slope is largest when all knowledge falls on confident trials. Use it for the
    zero-correlation criterion. It does not hold if guesses can be worse than chance.

    Parameters
    ----------
    overall : float, array or Series
        Overall accuracy minus chance.
    proportion_confident : float, array or Series
        The share of trials with any confidence.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.confidence_slope(12, 0.7).notation
    'U[0, 17.14]'
    """
    share = _positive(proportion_confident, "proportion_confident")
    refuse(share > 1, share, "proportion_confident must be at most 1", "Write 70% as 0.7.")
    return maximum(_positive(overall, "overall") / share)


def type1_d(d_prime: Parameter) -> Prior:
    """Bound type 2 d′ or meta-d′ by type 1 d′ (Dienes 2015).

    Use it when confidence rests on the same information as the decision. Do not use it if
    people can learn more between the two, since metacognition may then exceed d′.

    Parameters
    ----------
    d_prime : float, array or Series
        Type 1 d′.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.type1_d(0.8)
    Uniform(0, 0.8)
    """
    return maximum(_positive(d_prime, "d_prime"))


def replication(estimate: Parameter, se: Parameter, df: Parameter = np.inf) -> Prior:
    """Model H1 as what an earlier study leaves us believing (Verhagen & Wagenmakers 2014).

    Use it for an exact replication. Do not use it if the method changed, or if the first result
    was published for being significant: `expected_effect` allows for a smaller effect.

    Parameters
    ----------
    estimate, se, df : float, array or Series
        The earlier effect, its SE and its degrees of freedom.

    Returns
    -------
    Prior
        Student's t, or a normal when `df` is infinite.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.replication(0.4, 0.14, 29)
    StudentT(0.4, 0.14, 29)
    """
    estimate, se, df = _values(estimate, "estimate"), _positive(se, "se"), _values(df, "df")
    return Normal(estimate, se) if np.all(df == np.inf) else StudentT(estimate, se, df)


def room_to_move(control_mean: Parameter, end_of_scale: Parameter) -> Prior:
    """Bound a difference by how far the control mean is from the scale's end (Dienes 2019).

    Use it when the theory moves scores towards a floor or ceiling. Do not use it if the end is
    far beyond any plausible score, or the control mean is nearly there.

    Parameters
    ----------
    control_mean : float, array or Series
        The mean without the treatment.
    end_of_scale : float, array or Series
        The end that the treatment moves scores towards.

    Returns
    -------
    Prior
        A half-normal for treatment minus control, with half the room as its scale.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.room_to_move(5, 1)
    HalfNormal(-2)
    """
    room = _values(end_of_scale, "end_of_scale") - _values(control_mean, "control_mean")
    return maximum(room, "half-normal")


def ratio_of_scales(outcome_range: Parameter, predictor_range: Parameter) -> Prior:
    """Bound a slope by the ratio of the two scales' lengths (Dienes 2019).

    Use it when both variables are bounded, as ratings are. Do not use it if the data cover only
    a small part of the predictor's scale.

    Parameters
    ----------
    outcome_range : float, array or Series
        The top of the outcome's scale minus its bottom. Negate it for a negative slope.
    predictor_range : float, array or Series
        The same for the predictor.

    Returns
    -------
    Prior
        A half-normal with half the ratio as its scale.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.ratio_of_scales(6, 4)
    HalfNormal(0.75)
    """
    ratio = _values(outcome_range, "outcome_range") / _positive(predictor_range, "predictor_range")
    return maximum(ratio, "half-normal")


def ratio_of_means(outcome_mean: Parameter, predictor_mean: Parameter) -> Prior:
    """Bound a slope by the line through the origin and both means (Dienes 2019).

    Use it when the theory says that both variables reach zero together. Do not use it if zero
    is an arbitrary point on either scale.

    Parameters
    ----------
    outcome_mean, predictor_mean : float, array or Series
        The two means, each measured from its true zero.

    Returns
    -------
    Prior
        A half-normal with half the ratio as its scale.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.ratio_of_means(30, 5)
    HalfNormal(3)
    """
    ratio = _values(outcome_mean, "outcome_mean") / _nonzero(predictor_mean, "predictor_mean")
    return maximum(ratio, "half-normal")


def basic_effect(effect: Parameter) -> Prior:
    """Bound an interaction by the effect that it would reduce (Dienes 2019).

    Use it when a moderator can at most remove an effect. Do not use it if the moderator could
    reverse or enlarge the effect.

    Parameters
    ----------
    effect : float, array or Series
        The effect without the moderator.

    Returns
    -------
    Prior
        A half-normal for the basic minus the moderated effect, with half of `effect` as its scale.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.basic_effect(80)
    HalfNormal(40)
    """
    return maximum(effect, "half-normal")


def total_effect(effect: Parameter) -> Prior:
    """Bound the direct path of a mediation by the total effect (Dienes 2019).

    Use it to test for full mediation. Do not use it if the direct and indirect paths could have
    opposite signs, since the direct one may then exceed the total.

    Parameters
    ----------
    effect : float, array or Series
        The total effect.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.total_effect(-0.3)
    Uniform(-0.3, 0)
    """
    return maximum(effect)


def _values(value: Parameter, name: str) -> Any:
    return frozen(as_numbers(value, name) if isinstance(value, str) else value, name)


def _nonzero(value: Parameter, name: str) -> Any:
    value = _values(value, name)
    bad = (value == 0) | (abs(value) == np.inf)
    refuse(bad, value, f"{name} must be finite and not zero", "The rule predicts nothing here.")
    return value


def _positive(value: Parameter, name: str) -> Any:
    value = _values(value, name)
    check_positive(value, name, "The rule predicts nothing here.", None)
    return value


def _margin(se: Parameter, df: Parameter) -> Any:
    df = _values(df, "df")
    check_quantity("df", df)
    return _positive(se, "se") * stdtrit(df, 0.975)


def _pairs(**columns: Any) -> tuple[Floats, Floats]:
    """Read two columns, and keep their complete pairs. True and False count as 1 and 0."""
    x, y = (np.ravel(as_numbers(values, name, booleans=True)) for name, values in columns.items())
    if len(x) != len(y):
        raise BayesNullError(f"{' and '.join(columns)} differ in length: {len(x)} and {len(y)}.")
    for name, values in zip(columns, (x, y), strict=True):
        check_quantity("estimate", values, name=name)
    complete = ~np.isnan(x + y)
    return x[complete], y[complete]


def _line_at(place: float, x: Floats, y: Floats) -> tuple[float, float, float]:
    """Fit a line, and give its value at `place`, that value's SE and the residual SD."""
    if len(x) < 3 or np.ptp(x) == 0:
        raise BayesNullError(
            "The regression needs at least three points, at two or more values of the predictor. "
            "With less, use proportional or confident_accuracy."
        )
    dx, dy, offset = x - x.mean(), y - y.mean(), place - x.mean()
    slope = dx @ dy / (dx @ dx)
    residual_sd = np.sqrt(np.sum(np.square(dy - slope * dx)) / (len(x) - 2))
    se = residual_sd * np.sqrt(1 / len(x) + offset**2 / (dx @ dx))
    return y.mean() + slope * offset, se, residual_sd
