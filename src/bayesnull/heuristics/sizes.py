"""Priors from an expected effect, an earlier estimate, or a maximum such as a study's own."""

from typing import Literal

import numpy as np
from scipy.special import stdtrit

from bayesnull._util.checks import check_choice
from bayesnull.errors import BayesNullError
from bayesnull.heuristics.inputs import nonzero, positive, read
from bayesnull.priors import HalfNormal, Normal, Prior, StudentT
from bayesnull.priors.parameters import Parameter
from bayesnull.priors.shapes import Shape, up_to

type PeakedShape = Literal["half-normal", "normal"]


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
    return up_to(read(largest=largest)[0], shape)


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
    (effect,) = read(effect=effect)
    nonzero(effect, "The expected effect")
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
    estimate, se, df = read(estimate=estimate, se=se, df=df)
    return maximum(estimate + np.sign(nonzero(estimate, "estimate")) * se * stdtrit(df, 0.975))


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
    estimate, se, df = read(estimate=estimate, se=se, df=df)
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


def basic_effect(
    effect: Parameter,
    order: Literal["basic - moderated", "moderated - basic"] = "basic - moderated",
) -> Prior:
    """Bound an interaction by the effect that it would reduce (Dienes 2019).

    Use it when a moderator can at most remove an effect. Do not use it if the moderator could
    reverse or enlarge the effect.

    Parameters
    ----------
    effect : float, array or Series
        The effect without the moderator.
    order : {"basic - moderated", "moderated - basic"}
        Which way the tested interaction runs. A regression's interaction term, with the basic
        condition as its reference level, is "moderated - basic": its sign is opposite to `effect`.

    Returns
    -------
    Prior
        A half-normal for that difference, with half of `effect` as its size.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.basic_effect(80)
    HalfNormal(40)

    If a load removes 80 ms of priming, the coefficient of ``prime:load`` is −80.

    >>> bn.heuristics.basic_effect(80, "moderated - basic")
    HalfNormal(-40)
    """
    check_choice(order, "order", ("basic - moderated", "moderated - basic"))
    (effect,) = read(effect=effect)
    return maximum(effect if order == "basic - moderated" else -effect, "half-normal")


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
