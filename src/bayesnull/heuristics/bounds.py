"""Maxima that a study's own design and data supply (Dienes 2019)."""

from bayesnull.errors import BayesNullError
from bayesnull.heuristics.inputs import nonzero, positive, read
from bayesnull.heuristics.sizes import maximum
from bayesnull.priors import Prior
from bayesnull.priors.parameters import Parameter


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
    if isinstance(end_of_scale, tuple):
        raise BayesNullError("Give one end of the scale: the one that scores should move towards.")
    start, end = read(control_mean=control_mean, end_of_scale=end_of_scale)
    return maximum(nonzero(end - start, "end_of_scale minus control_mean"), "half-normal")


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
    if isinstance(outcome_range, tuple) or isinstance(predictor_range, tuple):
        raise BayesNullError("Give each scale's length, not its ends: 6 for a scale from 1 to 7.")
    rise, run = read(outcome_range=outcome_range, predictor_range=predictor_range)
    return maximum(rise / positive(run, "predictor_range"), "half-normal")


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
    rise, run = read(outcome_mean=outcome_mean, predictor_mean=predictor_mean)
    return maximum(rise / nonzero(run, "predictor_mean"), "half-normal")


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
