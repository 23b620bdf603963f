"""Priors for the guessing and zero-correlation criteria."""

from typing import Any, Literal

import numpy as np
from scipy.special import stdtrit

from bayesnull._util.checks import as_number, check_choice, refuse
from bayesnull.heuristics.inputs import above_chance, forbid, positive, read
from bayesnull.heuristics.lines import line_at, read_pairs
from bayesnull.heuristics.sizes import maximum
from bayesnull.priors import HalfNormal, Prior
from bayesnull.priors.parameters import Parameter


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
    above, se, _ = line_at(guess, x[confident], above_chance(y, chance, "accuracy")[confident])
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
    overall, share = read(overall=overall, proportion_confident=proportion_confident)
    forbid(share > 1, share, "proportion_confident must be at most 1", "Write 70% as 0.7.")
    return maximum(positive(overall, "overall") / positive(share, "proportion_confident"))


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
