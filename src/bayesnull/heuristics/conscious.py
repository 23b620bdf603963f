"""What objective and subjective measures would show if people's knowledge were conscious."""

from typing import Any, Literal

import numpy as np
from scipy.special import stdtrit

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import as_number, check_choice, refuse
from bayesnull.errors import BayesNullError
from bayesnull.heuristics.inputs import (
    above_chance,
    forbid,
    nonzero,
    positive,
    read,
    read_pairs,
    stated,
)
from bayesnull.heuristics.sizes import PeakedShape, expected_effect, maximum
from bayesnull.priors import HalfNormal, Normal, Prior
from bayesnull.priors.parameters import Parameter

_AS_OBSERVED = "Give it as observed. If it was, the rule predicts nothing here."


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
    learned, total = read(learned=learned, total=total)
    positive(learned, "learned")
    forbid(learned > total, learned, "learned must be at most total", "Check their order.")
    room = above_chance(as_number(perfect, "perfect"), chance, "perfect")
    refuse(room <= 0, chance, "chance must be below perfect", "For percentages, pass perfect=100.")
    return maximum(learned / total * room)


def proportional(
    priming: Parameter,
    conscious_priming: Parameter,
    conscious_effect: Parameter,
    shape: PeakedShape = "half-normal",
    *,
    chance: float | None = None,
) -> Prior:
    """Scale a conscious condition's effect by the ratio of the two primings (Dienes 2015).

    Use it when only means are known for the conscious condition, or `priming` lies outside its
    data. Do not use it if the two measures would not reach zero together. The two primings must
    have the same sign.

    Parameters
    ----------
    priming, conscious_priming : float, array or Series
        Priming in the condition under test, and where perception is conscious.
    conscious_effect : float, array or Series
        Classification where perception is conscious, as observed.
    shape : {"half-normal", "normal"}
        As in `expected_effect`.
    chance : float
        Required. Chance level in the same units: 50 for percentages, or 0 for d′.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.proportional(20, 40, 70, chance=50)
    HalfNormal(10)
    """
    priming, conscious_priming, conscious_effect = read(
        priming=priming, conscious_priming=conscious_priming, conscious_effect=conscious_effect
    )
    ratio = priming / nonzero(conscious_priming, "conscious_priming")
    above = above_chance(conscious_effect, stated(chance, "chance"), "conscious_effect")
    if chance:
        forbid(above <= 0, conscious_effect, "conscious_effect must be above chance", _AS_OBSERVED)
    return expected_effect(positive(ratio, "priming / conscious_priming") * above, shape)


def regression_prediction(
    priming: float, conscious_priming: Any, conscious_effect: Any, null: float | None = None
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
        Required. Chance level, in the units of `conscious_effect`.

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
    x, y = read_pairs(conscious_priming=conscious_priming, conscious_effect=conscious_effect)
    fitted, se, residual_sd = _line_at(as_number(priming, "priming"), x, y)
    spread = positive(np.hypot(se, residual_sd), "The SE of prediction")
    return Normal(fitted - stated(null, "null"), spread)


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
        One pair per trial or per cell, guesses included. The upper limit takes the pairs to be
        independent.
    guess : float
        The rating that means a pure guess, at one end of the scale.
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
    x, y = read_pairs(confidence=confidence, accuracy=accuracy)
    guess = as_number(guess, "guess")
    # A guess on another scale, as 0.5 for 50, would leave the guesses in the fit.
    refuse(
        guess not in (x.min(initial=np.inf), x.max(initial=-np.inf)),
        guess,
        "guess must be the lowest or highest rating in confidence",
        "Pass the guesses with the other trials: they are left out of the fit for you.",
    )
    confident = x != guess
    above, se, _ = _line_at(guess, x[confident], above_chance(y, chance, "accuracy")[confident])
    if use == "scale":
        fix = "Try use='upper limit'."
        refuse(above <= 0, above, "The intercept minus chance must be positive", fix)
        return HalfNormal(above)
    return maximum(positive(above + se * stdtrit(confident.sum() - 2, 0.975), "The upper limit"))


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
    (accuracy,) = read(accuracy=accuracy)
    return maximum(positive(above_chance(accuracy, chance, "accuracy"), "accuracy minus chance"))


def confidence_slope(
    overall: Parameter, proportion_confident: Parameter, *, chance: float | None = None
) -> Prior:
    """Bound confident minus guessing accuracy by overall accuracy (Dienes 2015, footnote 8).

    The slope is largest when all knowledge falls on confident trials. Use it for the
    zero-correlation criterion. It does not hold if guesses can be worse than chance.

    Parameters
    ----------
    overall : float, array or Series
        Overall accuracy, as observed.
    proportion_confident : float, array or Series
        The share of trials with any confidence.
    chance : float
        Required. Chance level, in the units of `overall`.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.confidence_slope(62, 0.7, chance=50).notation
    'U[0, 17.14]'
    """
    overall, share = read(overall=overall, proportion_confident=proportion_confident)
    forbid(share > 1, share, "proportion_confident must be at most 1", "Write 70% as 0.7.")
    above = above_chance(overall, stated(chance, "chance"), "overall")
    forbid(above <= 0, overall, "overall must be above chance", _AS_OBSERVED)
    return maximum(above / positive(share, "proportion_confident"))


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
    (d_prime,) = read(d_prime=d_prime)
    return maximum(positive(d_prime, "d_prime"))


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
