"""Priors from a largest effect, an expected one or an earlier estimate."""

from typing import Literal

import numpy as np
from scipy.special import stdtrit

from bayesnull._util.checks import check_choice
from bayesnull.heuristics.inputs import nonzero, read
from bayesnull.priors import HalfNormal, Normal, Prior, StudentT, Uniform
from bayesnull.priors.parameters import Parameter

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
    (largest,) = read(largest=largest)
    nonzero(largest, "The maximum")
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
