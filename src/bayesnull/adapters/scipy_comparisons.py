"""scipy's multiple comparisons and ratios, whose SEs are public only through their intervals."""

import warnings
from collections.abc import Callable
from copy import copy, deepcopy
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri, ndtr, ndtri
lazy from scipy.optimize import brentq

from bayesnull._util.arrays import Floats
from bayesnull.effects import Effects, fingerprint
from bayesnull.errors import BayesNullError

_NARROW, _WIDE = 0.5, 0.95
# Beyond this, scipy takes the df of a studentized range as infinite.
_MOST_DF = 99_999


def read_tukey(result: Any) -> Effects:
    """Read `tukey_hsd`. Its intervals widen with their level in a way that fixes the df."""
    groups = len(result.statistic)
    pairs = np.triu_indices(groups, 1)
    estimate = result.statistic[pairs]
    # A result keeps the last interval that it gave.
    narrow, wide = (
        copy(result).confidence_interval(level).high[pairs] - estimate for level in (_NARROW, _WIDE)
    )
    if not np.all(narrow > 0):
        raise BayesNullError("tukey_hsd found no variance within the groups. Check the data.")
    ratios = wide / narrow
    is_pooled = np.allclose(ratios, ratios[0], rtol=1e-7, atol=0)
    df = np.array([_range_df(ratio, groups) for ratio in (ratios[:1] if is_pooled else ratios)])
    df = np.where(np.isclose(df, np.rint(df), rtol=1e-5), np.rint(df), df)
    se = np.sqrt(2) * wide / np.array([_range_quantile(_WIDE, groups, each) for each in df])
    return Effects(
        term=pd.Index([f"sample {i} - sample {j}" for i, j in zip(*pairs, strict=True)]),
        estimate=estimate,
        se=se,
        df=np.broadcast_to(df, se.shape),
        overlap=fingerprint(estimate, se),
    )


def _range_df(ratio: float, groups: int) -> float:
    """Find the df at which the studentized range's two quantiles have this ratio."""

    def excess(inverse: float) -> float:
        narrow = _range_quantile(_NARROW, groups, 1 / inverse)
        return _range_cdf(ratio * narrow, groups, 1 / inverse) - _WIDE

    if excess(1 / _MOST_DF) <= 0:
        return np.inf
    return 1 / float(brentq(excess, 1 / _MOST_DF, 1.01, xtol=1e-12, rtol=1e-8))


def _range_quantile(level: float, groups: int, df: float) -> float:
    log = brentq(lambda u: _range_cdf(np.exp(u), groups, df) - level, -0.2, 5, xtol=1e-12)
    return float(np.exp(log))


def _range_cdf(q: float, groups: int, df: float) -> float:
    """Integrate the studentized range on a grid, which is far quicker than scipy's quadrature."""
    df = min(df, 1e12)
    low, high = np.log(chdtri(df, [1 - 1e-12, 1e-12]) / df) / 2
    log_sd = np.linspace(low, high, 48 + int(200 / df))
    weights = np.exp(df * (log_sd - np.expm1(2 * log_sd) / 2))
    top = np.linspace(-7, 8, 90)
    inside = (ndtr(top) - ndtr(top - q * np.exp(log_sd)[:, None])) ** (groups - 1)
    density = np.exp(-(top**2) / 2)
    return float(groups * (weights @ inside @ density) / (weights.sum() * density.sum()))


def read_dunnett(result: Any) -> pd.DataFrame:
    """Read `dunnett`. Its intervals are simulated, and too rough to fix the df."""
    # Only the interval's centre and proportions are used, so its level need not be reached.
    with warnings.catch_warnings(action="ignore"):
        low, high = map(np.asarray, deepcopy(result).confidence_interval())
    t = np.asarray(result.statistic, dtype=float)
    if not (np.isfinite(high - low).all() and t.any()):
        raise BayesNullError(
            "This dunnett result does not show the differences and their SEs. Run it with "
            "alternative='two-sided' and give the prior a direction, or use bayesnull.contrast "
            "with bayesnull.Versus."
        )
    estimate, widths, clearest = (low + high) / 2, high - low, np.abs(t).argmax()
    se = widths / widths[clearest] * estimate[clearest] / t[clearest]
    term = [f"sample {number} - control" for number in range(len(t))]
    return pd.DataFrame({"term": term, "estimate": estimate, "se": se, "t": t})


def read_odds_ratio(result: Any) -> Effects:
    """Read a sample odds ratio, whose interval is normal in logs at every level."""
    levels = _NARROW, _WIDE
    with np.errstate(all="ignore"):
        widths: Floats = np.diff(np.log([result.confidence_interval(each) for each in levels]))
    se = widths.ravel() / (2 * ndtri((1 + np.array(levels)) / 2))
    if not (np.isfinite(se).all() and np.isclose(se[0], se[1], rtol=1e-9, atol=0)):
        raise BayesNullError(
            "A conditional odds ratio has no SE, nor has one with an empty cell. Pass the counts "
            "to bayesnull.log_odds_ratio."
        )
    return _log_ratio("odds ratio", result.statistic, se[1])


def read_relative_risk(result: Any) -> Effects:
    """Read the risk of the exposed over that of the controls, with Katz's SE."""
    cases = np.array([result.exposed_cases, result.control_cases])
    totals = np.array([result.exposed_total, result.control_total])
    if not cases.all():
        raise BayesNullError(
            "A group has no cases, so the log risk ratio is infinite. Pass the 2×2 counts to "
            "bayesnull.log_odds_ratio with correction=0.5."
        )
    return _log_ratio("risk ratio", result.relative_risk, np.sqrt(np.sum(1 / cases - 1 / totals)))


def _log_ratio(name: str, ratio: float, se: float) -> Effects:
    scale = f"log {name}"
    return Effects(term=pd.Index([scale]), estimate=np.log(ratio), se=se, scale=scale)


ADAPTERS: dict[str, Callable[[Any], pd.DataFrame | Effects]] = {
    "scipy.TukeyHSDResult": read_tukey,
    "scipy.DunnettResult": read_dunnett,
    "scipy.OddsRatioResult": read_odds_ratio,
    "scipy.RelativeRiskResult": read_relative_risk,
}
