"""`BayesFactor` from an estimate, a t statistic or a source."""

import math
from typing import Any

import numpy as np

from bayesnull._util.arrays import Values
from bayesnull._util.checks import check_quantity, refuse, se_from_t
from bayesnull._util.frames import as_pandas
from bayesnull._util.printed import on_log_scale, read_p, se_from_interval, se_from_p
from bayesnull.api.pipeline import RECORDED, Settings, analyse_effects, check_suffix, weigh
from bayesnull.api.sources import as_printed, check_recorded, is_source, once, read, with_prior_last
from bayesnull.api.table_priors import Priors, needs_units
from bayesnull.engine.likelihoods import LikelihoodName
from bayesnull.errors import BayesNullError
from bayesnull.priors import JZS, Prior
from bayesnull.priors.base import check_prior
from bayesnull.result.bayes_factor import BayesFactor
from bayesnull.result.layout import Layout, lay_out

_DEFAULT_JZS = JZS()
_SPREADS = frozenset({"se", "t", "ci", "p"})


def bayes_factor(
    source: Any = None,
    se_or_prior: Any = None,
    df_or_prior: Any = None,
    /,
    prior: Priors | None = None,
    *,
    estimate: Any = None,
    se: Any = None,
    t: Any = None,
    ci: tuple[Any, Any] | None = None,
    level: float | None = None,
    p: Any = None,
    ratio: bool = False,
    df: Any = None,
    null: Any = None,
    n_eff: Any = None,
    term: Any = None,
    likelihood: LikelihoodName | RECORDED = RECORDED,
    against: Prior | RECORDED | None = RECORDED,
    threshold: float | RECORDED = RECORDED,
    robustness: bool = True,
    suffix: str = "",
) -> BayesFactor:
    """Give the Bayes factor for an estimate and its standard error.

    There are three ways to call it. The prior comes last, or by name.

    - ``bayes_factor(estimate, se, df, prior)`` takes numbers, arrays or Series.
    - ``bayes_factor(source, prior)`` takes a table, fitted model or test result, with the
      arguments of `attach`.
    - ``bayes_factor(results)`` repeats the analysis that a result table recorded.

    Parameters
    ----------
    source : DataFrame, fitted model or test result
        Anything that `tidy` reads, or else the estimate.
    se_or_prior, df_or_prior
        `se` and `df` by position. The prior may follow the last argument that is given.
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
    ci : (lower, upper), optional
        A confidence interval, in place of `se`. It uses the t quantile when `df` is finite.
    level : float, optional
        The level of `ci`. The default is 0.95.
    p : float, array or Series, optional
        An exact two-sided p-value, in place of `se`.
    ratio : bool
        Whether the estimate, `ci` and `null` are odds, hazard or risk ratios. Their logs are
        taken, so the prior is on the log ratio. An `se` must be that of the log.
    null : float, array or Series
        The value under H0. The default is 0, or 1 for a ratio.
    n_eff : float, array or Series, optional
        For a standardized prior: n for one sample or n pairs, n1 n2 / (n1 + n2) for two groups.
    term : column name or values, optional
        The names of a source's rows.
    likelihood : {"auto", "corrected", "t", "normal"}
        ``"corrected"`` is normal, with the SE multiplied by 1 + 20/df² when df < 30. ``"auto"``,
        the default, enlarges the SE further where a large t would be overrated.
        ``"t"`` is a shifted, scaled t distribution. ``"normal"`` takes the SE as given.
    against : Prior, optional
        An interval null or rival theory, in place of the point null.
    threshold : float
        B above this supports H1, and B below its reciprocal supports H0. The default is 3.
    robustness : bool
        Ignored, so that any call to `attach` also works here.
    suffix : str
        Picks among the sets of results in a table.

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

    A hazard ratio from a paper, where a ratio of about 0.7 was expected:

    >>> import math
    >>> prior = bn.HalfNormal(math.log(0.7))
    >>> round(bn.bayes_factor(0.76, ci=(0.56, 1.03), ratio=True, prior=prior).bf10, 5)
    2.80382
    """
    prior, source, second, third = with_prior_last(prior, source, se_or_prior, df_or_prior)
    settings = Settings(likelihood, against, threshold)
    given = {"estimate": estimate, "se": once("se", second, se), "t": t}
    given |= {"df": once("df", third, df), "null": null, "n_eff": n_eff}
    given |= as_printed(ci, level, p, ratio)
    if is_source(source):
        if second is not None:
            check_prior(second)
        return _from_source(as_pandas(source), prior, given | {"term": term}, settings, suffix)
    if term is not None:
        raise BayesNullError("term= names the rows of a table. Label numbers with a Series.")
    return _from_estimate(given | {"estimate": once("estimate", source, estimate)}, prior, settings)


def _from_source(
    source: Any, prior: Priors | None, overrides: dict[str, Any], settings: Settings, suffix: str
) -> BayesFactor:
    check_suffix(suffix)
    if prior is None:
        check_recorded(source, suffix)
    effects, recalled = read(source, overrides, prior is not None and needs_units(prior), suffix)
    analysis = analyse_effects(effects, prior, settings, recalled, keep=True)
    is_repeat = prior is None and settings.likelihood is RECORDED is settings.against
    if recalled and is_repeat and effects is recalled.effects:
        recalled.confirm(analysis.log_bf)
    return BayesFactor._of(analysis, Layout((len(effects),), analysis.sample.naming.index))


def _from_estimate(given: dict[str, Any], prior: Any, settings: Settings) -> BayesFactor:
    inputs = {name: value for name, value in given.items() if value is not None}
    ratio, level = inputs.pop("ratio", False), inputs.pop("level", 0.95)
    if len(spreads := inputs.keys() & _SPREADS) != 1:
        raise BayesNullError(
            "Give either se or t, but not both: t, ci and p only serve to find the SE."
            if spreads
            else "Give either se or t with the estimate, or ci or p. For raw scores, use bn.ttest."
        )
    inputs = {"estimate": None, "df": math.inf, "null": float(ratio)} | inputs
    if "ci" in inputs:
        inputs["lower"], inputs["upper"] = inputs.pop("ci")
    if "p" in inputs:
        read_p(inputs["p"])
    layout, numbers = lay_out(inputs, prior, *settings.rivals)
    found: dict[str, Values] = dict(zip(inputs, numbers, strict=True))
    labels = layout.labels
    for role in found.keys() - {"lower", "upper", "p"}:
        check_quantity(role, found[role], labels)
    estimate, df, null = found["estimate"], found["df"], found["null"]
    if "ci" in spreads:
        ends = found["lower"], found["upper"]
        found["se"] = se_from_interval(estimate, *ends, df, level, ratio, labels)
    if ratio:
        estimate, null = (
            on_log_scale(estimate, "estimate", labels),
            on_log_scale(null, "null", labels),
        )
    if "t" in spreads:
        found["se"] = se_from_t(estimate - null, found["t"], labels)
    if "p" in spreads:
        found["se"] = se_from_p(estimate - null, found["p"], df, labels)
    observed = {"estimate": estimate, "se": found["se"], "df": df, "null": null}
    if "n_eff" in found:
        observed["n_eff"] = found["n_eff"]
    return weigh(observed, layout, prior, settings, scale="log ratio" if ratio else None)


def bayes_factor_t(
    t: Any,
    n1: Any,
    n2: Any = None,
    prior: Prior = _DEFAULT_JZS,
    *,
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
    if isinstance(n2, Prior):
        prior, n2 = n2, None
    settings = Settings("t", against, threshold)
    sizes = {"n1": n1} if n2 is None else {"n1": n1, "n2": n2}
    layout, (t, *counts) = lay_out({"t": t, **sizes}, prior, *settings.rivals)
    check_quantity("t", t, layout.labels)
    for name, count in zip(sizes, counts, strict=True):
        rule = f"{name} must be finite and at least 1"
        refuse((count < 1) | (count == np.inf), count, rule, "Give a sample size.", layout.labels)
    df = sum(counts) - len(counts)
    refuse(df < 1, df, "The df must be at least 1", "A t-test needs more data.", layout.labels)
    n_eff = counts[0] if n2 is None else counts[0] * counts[1] / (df + 2)
    return weigh({"t": t, "df": df, "n_eff": n_eff}, layout, prior, settings)
