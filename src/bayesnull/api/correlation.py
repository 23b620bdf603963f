"""The Bayes factor for a correlation that a paper printed."""

from typing import Any

from bayesnull._util.checks import check_correlation
from bayesnull.api.pipeline import Settings, weigh
from bayesnull.engine.likelihoods.correlation import CorrelationLikelihood, not_on_a_correlation
from bayesnull.priors import Prior, StretchedBeta
from bayesnull.result.bayes_factor import BayesFactor
from bayesnull.result.layout import lay_out

_FLAT = StretchedBeta()


def bayes_factor_r(
    r: Any,
    n: Any,
    prior: Prior = _FLAT,
    *,
    against: Prior | None = None,
    threshold: float = 3,
) -> BayesFactor:
    """Give the Bayes factor for Pearson's r, from its exact likelihood.

    Parameters
    ----------
    r : float, array or Series
        The correlation, strictly between −1 and 1.
    n : int, array or Series
        The number of pairs, 3 or more. For a partial correlation, take off the number of
        covariates.
    prior : Prior
        `StretchedBeta`, or a prior such as ``HalfNormal(0.3)`` on the correlation itself, which
        is cut to [−1, 1] and renormalised.
    against : Prior, optional
        An interval null or rival theory, in place of a correlation of 0. ``Point(0.3)`` is a
        null of 0.3.
    threshold : float
        B above this supports H1, and B below its reciprocal supports H0.

    Returns
    -------
    BayesFactor

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.bayes_factor_r(0.2, 50).bf10, 6)
    0.452557
    """
    settings = Settings(against=against, threshold=threshold)
    layout, (r, n) = lay_out({"r": r, "n": n}, prior, *settings.rivals)
    check_correlation(r, n, layout.labels)
    if any(each.standardized for each in (prior, *settings.rivals)):
        raise not_on_a_correlation()
    return weigh({"r": r, "n": n}, layout, prior, settings, CorrelationLikelihood.name)
