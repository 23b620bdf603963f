"""The exact likelihood of Pearson's r, and its averages over a stretched beta prior.

With m = (n − 1) / 2, Hotelling's form of the likelihood is proportional to

    (1 − ρ²)^m (1 − ρr)^(3/2 − n) F(1/2, 1/2; n − 1/2; (1 + ρr) / 2),

where F is Gauss's hypergeometric function. With α = 1 / κ, the two-sided B of Ly, Verhagen and
Wagenmakers (2016) is Beta(1/2, m + α) / Beta(1/2, α) × F(m, m; m + α + 1/2; r²).
"""

import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy.special import betaln, hyp2f1

from bayesnull._util.arrays import Floats, Values, some
from bayesnull._util.progress import blocks
from bayesnull.priors.correlation import log_complement

_PRECISION = 1e-13
# From this n on, Hotelling's series is short whatever ρr is.
_QUICK_N = 14
# Terms are added in these rounds. A series that needs more is left to quadrature.
_ROUNDS = np.split(np.arange(512.0)[:, None], [6, 14, 32, 64, 128])
_NODES, _WEIGHTS = leggauss(24)
# An integral ends where its integrand has fallen by at least this much, in logs.
_DROP = 25
_ROWS_IN_CACHE = 1024


def log_likelihood(rho: Values, r: Values, n: Values) -> Floats:
    """Give log L(ρ) − log L(0)."""
    powers = (n - 1) / 2 * log_complement(rho, rho) - (n - 1.5) * log_complement(rho, r)
    return powers + np.log(_hotelling((1 + rho * r) / 2, n) / _hotelling(0.5, n))


def _hotelling(x: Values, n: Values) -> Floats:
    """Give F(1/2, 1/2; n − 1/2; x). SciPy's is slow, and overflows when n is large."""
    c, largest = np.maximum(n, _QUICK_N) - 0.5, np.fmax.reduce(x, axis=None, initial=0)
    terms = [np.ones_like(c)]
    while some(terms[k := len(terms) - 1] * largest**k > _PRECISION):
        terms.append(terms[k] * ((k + 0.5) ** 2 / (k + 1)) / (c + k))
    total = np.zeros(np.broadcast_shapes(np.shape(x), np.shape(n)))
    for term in reversed(terms):
        total *= x
        total += term
    if some(n < _QUICK_N):
        x, n = np.broadcast_arrays(x, n)
        few = n < _QUICK_N
        total[few] = hyp2f1(0.5, 0.5, n[few] - 0.5, x[few])
    return total


def two_sided(r: Floats, n: Floats, alpha: Floats) -> Floats:
    """Give log B for the whole prior, or NaN where its series is too long."""
    m, b = (n - 1) / 2, alpha + 0.5
    # Euler's transformation puts b in the place of m, and the smaller gives the shorter series.
    series = _log_gauss(np.minimum(m, b), m + b, r * r)
    euler = np.minimum(b - m, 0) * log_complement(r, r)
    return series + euler + betaln(0.5, m + alpha) - betaln(0.5, alpha)


def _log_gauss(a: Floats, c: Floats, x: Floats) -> Floats:
    """Give log F(a, a; c; x) for c ≥ 2a, from its series of positive terms."""
    result, rows = np.full(len(x), np.nan), np.arange(len(x))
    term, total = np.ones((2, len(x)))
    for k in _ROUNDS:
        ratios = np.square(a + k)
        ratios /= c + k
        ratios *= x / (k + 1)
        terms = np.cumprod(ratios, axis=0)
        term, total = term * terms[-1], total + term * terms.sum(axis=0)
        # No later ratio passes both the last one and x, which bounds the rest of the sum.
        done = term < _PRECISION * total * (1 - np.maximum(ratios[-1], x))
        result[rows[done]] = np.log(total[done])
        if not len(going := np.flatnonzero(~done & (total < 1e200))):
            break
        rows = rows[going]
        a, c, x, term, total = (each[going] for each in (a, c, x, term, total))
    return np.where(result < np.inf, result, np.nan)


def one_sided(r: Floats, n: Floats, alpha: Floats) -> Floats:
    """Give log B for the positive half of the prior."""
    result = np.empty(len(r))
    for block in blocks(len(r), _ROWS_IN_CACHE):
        result[block] = _lesser_half(abs(r[block]), n[block], alpha[block])
    # The halves average to the whole. Only the greater is found from that, so nothing cancels.
    agrees = r > 0
    both = two_sided(r[agrees], n[agrees], alpha[agrees])
    result[agrees] = both + np.log(2 - np.exp(result[agrees] - both))
    return result


def _lesser_half(r: Floats, n: Floats, alpha: Floats) -> Floats:
    """Give log B for the half opposite r. On Fisher's z its integrand falls smoothly from 0."""
    by_squares = np.arcsinh(np.sqrt(np.expm1(2 * _DROP / (2 * alpha + n - 1))))
    by_slope = np.arctanh(np.minimum(np.expm1(_DROP / (n - 1.5)) / r, 1))
    reach = np.minimum(by_squares, by_slope)
    rho = np.tanh(np.outer((_NODES + 1) / 2, reach))
    heights = np.exp(log_likelihood(rho, -r, n) + alpha * np.log1p(-rho * rho))
    return np.log(reach * (_WEIGHTS @ heights)) - betaln(0.5, alpha)
