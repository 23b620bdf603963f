"""`bayes_factor` and `bayes_factor_binomial`, which take numbers or a table."""

from collections.abc import Hashable, Sequence
from inspect import signature
from typing import Any, overload

import pandas as pd

from bayesnull.api.attach import Priors, from_table
from bayesnull.api.binomial import from_count_table
from bayesnull.api.sources import is_source
from bayesnull.priors import Prior
from bayesnull.result import BayesFactor
from bayesnull.result.functions import from_counts, from_estimate
from bayesnull.result.observed import LikelihoodName


@overload
def bayes_factor(
    estimate: Any,
    se: Any = None,
    df: Any = ...,
    *,
    prior: Prior,
    t: Any = None,
    null: Any = 0,
    likelihood: LikelihoodName = "corrected",
    against: Prior | None = None,
    threshold: float = 3,
) -> BayesFactor: ...


@overload
def bayes_factor(
    source: Any,
    /,
    prior: Priors,
    *,
    estimate: Any = None,
    se: Any = None,
    t: Any = None,
    df: Any = None,
    null: Any = None,
    n_eff: Any = None,
    term: Any = None,
    likelihood: LikelihoodName = "corrected",
    against: Prior | None = None,
    threshold: float = 3,
    robustness: bool = True,
    suffix: str = "",
) -> BayesFactor: ...


def bayes_factor(*args: Any, **kwargs: Any) -> BayesFactor:
    """Give the Bayes factor for an estimate and its standard error.

    Given a table, fitted model or test result first, it takes the arguments of `attach` instead,
    as in ``bayes_factor(fit, {"dose": HalfNormal(-20)})``.

    Parameters
    ----------
    estimate : float, array or Series
        The observed value, in raw units.
    se : float, array or Series
        Its standard error, without any correction.
    df : float, array or Series
        The SE's degrees of freedom. The default, inf, is a z test.
    prior : Prior
        What H1 predicts for estimate − null.
    t : float, array or Series, optional
        In place of `se`, which is then (estimate − null) / t.
    null : float, array or Series
        The value under H0.
    likelihood : {"corrected", "t", "normal"}
        ``"corrected"`` is normal, with the SE multiplied by 1 + 20/df² when df < 30.
        ``"t"`` is a shifted, scaled t distribution. ``"normal"`` takes the SE as given.
    against : Prior, optional
        An interval null or rival theory, in place of the point null.
    threshold : float
        B above this supports H1, and B below its reciprocal supports H0.

    Returns
    -------
    BayesFactor

    Examples
    --------
    >>> import bayesnull as bn
    >>> result = bn.bayes_factor(1, 2, prior=bn.HalfNormal(10))
    >>> round(result.bf10, 2), result.evidence
    (0.3, 'H0')
    >>> round(bn.bayes_factor(1, 2, prior=bn.HalfNormal(10), against=bn.Uniform(-1, 1)).bf10, 5)
    0.31389
    """
    if args and is_source(args[0]):
        return from_table(*args, **kwargs)
    if args and isinstance(args[-1], Prior):
        return from_estimate(*args[:-1], prior=args[-1], **kwargs)
    return from_estimate(*args, **kwargs)


@overload
def bayes_factor_binomial(
    successes: Any,
    trials: Any,
    *,
    prior: Prior,
    null: Any = 0.5,
    against: Prior | None = None,
    threshold: float = 3,
) -> BayesFactor: ...


@overload
def bayes_factor_binomial(
    data: pd.DataFrame,
    /,
    successes: Any,
    trials: Any = None,
    *,
    prior: Prior,
    by: Hashable | Sequence[Hashable] | None = None,
    null: Any = 0.5,
    against: Prior | None = None,
    threshold: float = 3,
) -> BayesFactor: ...


def bayes_factor_binomial(*args: Any, **kwargs: Any) -> BayesFactor:
    """Give the exact Bayes factor for successes out of trials.

    Given a DataFrame first, `successes`, `trials` and `null` may name its columns. Without
    `trials`, each row is one trial, scored 1 or 0. ``by=`` then sums the counts within groups,
    such as subjects, and gives one row for each.

    Parameters
    ----------
    successes, trials : int, array or Series
        The counts.
    prior : Prior
        What H1 predicts for the proportion minus `null`, or a `Beta` on the proportion itself.
        It must allow no proportion outside [0, 1].
    null : float, array or Series
        The proportion under H0.
    against : Prior, optional
        An interval null or rival theory, in place of the point null.
    threshold : float
        B above this supports H1, and B below its reciprocal supports H0.

    Returns
    -------
    BayesFactor

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor_binomial(27, 32, prior=bn.Uniform(0, 0.5)).bf10)
    1293
    >>> trials = pd.DataFrame({"subject": list("aaabbb"), "correct": [1, 1, 1, 0, 1, 0]})
    >>> result = bn.bayes_factor_binomial(trials, "correct", by="subject", prior=bn.Beta(1, 1))
    >>> result.bf10.round(2).to_dict()
    {'a': 2.0, 'b': 0.67}
    """
    if args and isinstance(args[0], pd.DataFrame):
        return from_count_table(*args, **kwargs)
    return from_counts(*args, **kwargs)


# Editors and help() show the form that takes numbers, not *args and **kwargs.
vars(bayes_factor)["__signature__"] = signature(from_estimate)
vars(bayes_factor_binomial)["__signature__"] = signature(from_counts)
