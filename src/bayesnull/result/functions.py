"""Bayes factors from numbers. The public functions, which also take tables, document these."""

import math
from typing import Any

import numpy as np

from bayesnull._util.checks import (
    check_choice,
    check_proportion,
    check_quantity,
    refuse,
    se_from_t,
)
from bayesnull.errors import BayesNullError
from bayesnull.priors import JZS, Prior
from bayesnull.result.analysis import Assignment, analyse
from bayesnull.result.bayes_factor import BayesFactor
from bayesnull.result.evidence import checked_threshold
from bayesnull.result.layout import Layout, given_priors, lay_out
from bayesnull.result.observed import LIKELIHOODS, LikelihoodName, Observed, check_counts

_DEFAULT_JZS = JZS()


def from_estimate(
    estimate: Any,
    se: Any = None,
    df: Any = math.inf,
    *,
    prior: Prior,
    t: Any = None,
    null: Any = 0,
    likelihood: LikelihoodName = "corrected",
    against: Prior | None = None,
    threshold: float = 3,
) -> BayesFactor:
    """Weigh an estimate with its SE or t."""
    check_choice(likelihood, "likelihood", LIKELIHOODS)
    if se is None and t is None:
        raise BayesNullError("Give either se or t with the estimate. For raw scores, use bn.ttest.")
    if se is not None and t is not None:
        raise BayesNullError("Give either se or t, but not both: t only serves to find the SE.")
    inputs = {"estimate": estimate, "df": df, "null": null}
    inputs.update({"se": se} if t is None else {"t": t})
    layout, numbers = lay_out(inputs, *given_priors(prior, against))
    for role, values in zip(inputs, numbers, strict=True):
        check_quantity(role, values, layout.labels)
    estimate, df, null, spread = numbers
    se = spread if t is None else se_from_t(estimate - null, spread, layout.labels)
    return _weigh(Observed(likelihood, estimate, se, df, null), prior, against, threshold, layout)


def bayes_factor_t(
    t: Any,
    n1: Any,
    n2: Any = None,
    *,
    prior: Prior = _DEFAULT_JZS,
    against: Prior | None = None,
    threshold: float = 3,
) -> BayesFactor:
    """Give the Bayes factor for a t statistic, with a prior on Cohen's d.

    Parameters
    ----------
    t : float, array or Series
        The t statistic.
    n1 : float, array or Series
        The size of the sample or first group, or the number of pairs.
    n2 : float, array or Series, optional
        The size of the second group. Leave it out for one sample or paired data.
    prior : Prior
        `JZS`, or any prior wrapped in `Standardized`.
    against : Prior, optional
        A standardized prior to compare with, in place of the point null.
    threshold : float
        B above this supports H1, and B below its reciprocal supports H0.

    Returns
    -------
    BayesFactor

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor_t(-10, 100, prior=bn.JZS(alternative="greater")).bf10, 5)
    0.01254
    """
    sizes = {"n1": n1} if n2 is None else {"n1": n1, "n2": n2}
    layout, (t, *counts) = lay_out({"t": t, **sizes}, *given_priors(prior, against))
    check_quantity("t", t, layout.labels)
    for name, count in zip(sizes, counts, strict=True):
        rule = f"{name} must be finite and at least 1"
        refuse((count < 1) | (count == np.inf), count, rule, "Give a sample size.", layout.labels)
    df = sum(counts) - len(counts)
    refuse(df < 1, df, "The df must be at least 1", "A t-test needs more data.", layout.labels)
    n_eff = counts[0] if n2 is None else counts[0] * counts[1] / (df + 2)
    return _weigh(Observed("t", df=df, n_eff=n_eff, t=t), prior, against, threshold, layout)


def from_counts(
    successes: Any,
    trials: Any,
    *,
    prior: Prior,
    null: Any = 0.5,
    against: Prior | None = None,
    threshold: float = 3,
) -> BayesFactor:
    """Weigh successes out of trials."""
    inputs = {"successes": successes, "trials": trials, "null": null}
    layout, (successes, trials, null) = lay_out(inputs, *given_priors(prior, against))
    check_counts(successes, trials, layout.labels)
    check_proportion(null, "null", layout.labels)
    observed = Observed(
        "binomial", null=null, successes=np.round(successes), trials=np.round(trials)
    )
    return _weigh(observed, prior, against, threshold, layout)


def _weigh(
    observed: Observed, prior: Prior, against: Prior | None, threshold: float, layout: Layout
) -> BayesFactor:
    rival = None if against is None else layout.bind(against)
    assignments = [Assignment(layout.bind(prior))]
    analysis = analyse(observed, assignments, rival, checked_threshold(threshold), layout)
    return BayesFactor(analysis, layout)
