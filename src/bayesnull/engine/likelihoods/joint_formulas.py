"""Log B for an F, when each of its k differences is normal about 0 with a shared variance.

Let ρ be that variance over the error's. Given ρ, F / (1 + ρ) has its null distribution, which
gives B(ρ) in closed form. A Cauchy or t prior of scale s mixes the variance over m df. A prior in
raw units also mixes over the error variance, which integrates out in closed form. What is left is
B(ρ) averaged over the X that has an F distribution on (m, n) df:

- on Cohen's d, X = s² / ρ, and n is infinite
- in raw units, X = (s² / ρ) (ν + k) / (ν + k F / (1 + ρ)), and n = ν + k
"""

from typing import Any

import numpy as np
from scipy.special import gammaln

from bayesnull._util.arrays import Floats, Values, pick, some
from bayesnull.engine.likelihoods.noncentral_formulas import jzs
from bayesnull.engine.quadrature import integrate
from bayesnull.priors import Cauchy, Form, Normal, StudentT
from bayesnull.priors.student import NORMAL_DF

# With more df than this, a variance is fixed to within the quadrature's tolerance.
_FIXED_DF = 1e13
# Both tails fall at least as fast as exp(−|log ρ|).
_TAIL = 45
# Past this scale, a variance would overflow, and B falls as 1 / scale for each difference.
_WIDEST = 1e80
# Past this one, the terms of the JZS rule may underflow unseen.
_WIDEST_JZS = 1e25


def mixing_df(prior: Form) -> Values | None:
    """Give the df over which a prior mixes normals, or None if it is no such mixture."""
    if prior.family is StudentT:
        return prior.shape[0]
    return {Normal: NORMAL_DF, Cauchy: 1.0}.get(prior.family)


def mixture(f: Values, k: Values, df: Values, prior: Form, knows_sd: bool) -> Values:
    """Give log B in each row."""
    if some(prior.scale > _WIDEST):
        scale = np.minimum(prior.scale, _WIDEST)
        narrower = mixture(f, k, df, prior._replace(scale=scale), knows_sd)
        return narrower - k * np.log(prior.scale / scale)
    m, n = mixing_df(prior), np.float64(NORMAL_DF) if knows_sd else df + k
    assert m is not None
    log_variance = 2 * np.log(prior.scale)
    log_bf = np.array(_given_ratio(prior.scale * prior.scale, f, k, df) + 0 * m)
    is_mixed = ~np.isnan(log_bf) & (np.minimum(m, n) < _FIXED_DF)
    if knows_sd and prior.family is Cauchy:
        log_bf = np.array(jzs(np.sqrt(k * f), df, prior, k))
        is_mixed &= np.isnan(log_bf) | (prior.scale > _WIDEST_JZS)
    rows = np.flatnonzero(is_mixed)
    if len(rows):
        numbers = (pick(each, rows) for each in (f, k, df, log_variance, m, n))
        log_bf.flat[rows] = _averaged(len(rows), knows_sd, *numbers)
    return log_bf[()]


def log_f_density(u: Values, m: Values, n: Values) -> Values:
    """Give the log density of log X, where X ~ F(m, n). Either df may be vast."""
    return _log_f_kernel(u, m, n) + _log_f_peak(m, n)


def _given_ratio(ratio: Values, f: Values, k: Values, df: Values) -> Values:
    gain = k * f * ratio / (df * (1 + ratio) + k * f)
    return (df + k) / 2 * np.log1p(gain) - k / 2 * np.log1p(ratio)


def _averaged(count: int, knows_sd: bool, *numbers: Values) -> Floats:
    def log_integrand(rows: Any, anchor: Floats, offset: Floats) -> Floats:
        f, k, df, log_variance, m, n = (pick(each, rows) for each in numbers)
        ratio, u = np.exp(anchor + offset), (log_variance - anchor) - offset
        if not knows_sd:
            u -= np.log((df + k * f / (1 + ratio)) / n)
        return _log_f_kernel(u, m, n) + _given_ratio(ratio, f, k, df)

    f, k, df, log_variance, m, n = numbers
    anchors, widths = np.empty((2, 3, count))
    # Where X is 1 if ρ is large, where it is 1 if ρ is small, and where B(ρ) peaks.
    above: Values = 0.0
    below: Values = 0.0
    if not knows_sd:
        total = df + k * f
        above, below = np.log1p(k / df), np.log(total / n)
    anchors[0], anchors[1] = log_variance + above, log_variance - below
    anchors[2] = np.log1p(f)
    widths[:2], widths[2] = 3 * np.sqrt(2 / m + 2 / n), 3 * np.sqrt(2 / k + 2 / df)
    anchors = np.where(
        abs(anchors - anchors[0]) < np.minimum(widths, widths[0]), anchors[0], anchors
    )
    lower, upper = anchors.min(axis=0) - _TAIL, anchors.max(axis=0) + _TAIL
    return integrate(log_integrand, anchors, widths, lower, upper) + _log_f_peak(m, n)


def _log_f_kernel(u: Values, m: Values, n: Values) -> Floats:
    # Swapping the df mirrors the density, and with the smaller one first nothing cancels.
    fewer, u = np.minimum(m, n), np.where(m > n, -1.0, 1.0) * u
    return fewer / 2 * u - (m + n) / 2 * np.log1p(fewer / (m + n) * np.expm1(u))


def _log_f_peak(m: Values, n: Values) -> Values:
    stirling = _stirling_error((m + n) / 2) - _stirling_error(m / 2) - _stirling_error(n / 2)
    return stirling - np.log(4 * np.pi * (1 / m + 1 / n)) / 2


def _stirling_error(a: Values) -> Values:
    direct = gammaln(a) - (a - 0.5) * np.log(a) + a - np.log(2 * np.pi) / 2
    return np.where(a < 100, direct, (1 - 1 / (30 * a * a)) / (12 * a))
