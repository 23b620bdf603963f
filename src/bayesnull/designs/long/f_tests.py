"""The F of every term of a factorial design, for many data sets of one shape at once.

Nothing here builds a projection matrix: centring and averaging along the factors' axes does the
same work in memory that is linear in the cells.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull.designs.groups import ratio
from bayesnull.designs.long.scores import ROUNDING, TINY_GROUP, EqualVariance, most_welch_df

type Term = tuple[int, ...]
"""The positions of a term's factors, with the between-subject factors counted first."""


class Tests(NamedTuple):
    """One term's test in each data set. `f` is NaN where the error term is zero or unknown."""

    f: Floats
    df1: Floats
    df: Floats
    se: Floats
    n_eff: Floats
    welch: Mask
    constant: Mask


class _Moments(NamedTuple):
    """Subjects' scores, summed up by data set (the first axis) and between-subject factors."""

    n: Codes
    mean: Floats
    products: Floats
    """The residuals' sums of squares and products, flattened along the last axis."""
    squares: Floats
    constant: Mask


def list_terms(factors: int) -> list[Term]:
    """List the main effects, then the interactions from the lowest order up."""
    orders = range(1, factors + 1)
    return [term for order in orders for term in combinations(range(factors), order)]


def f_tests(y: Floats, n: Codes, equal_var: EqualVariance) -> dict[Term, Tests]:
    """Test every term.

    `n` counts the subjects by data set and between-subject factors, and has no zero. `y` holds
    them in that order, with an axis for each within-subject factor.
    """
    across, inside = n.ndim - 1, y.ndim - 1
    tests = {}
    for within in [(), *list_terms(inside)]:
        moments = _moments(y, n, within)
        within_df = math.prod(y.shape[1 + at] - 1 for at in within)
        for between in [(), *list_terms(across)]:
            if term := between + tuple(across + at for at in within):
                tests[term] = _test(moments, between, within_df, len(term), equal_var)
    return tests


def _project(values: Floats, term: Term, factors: int) -> Floats:
    """Centre along a term's factors and average along the others. They start at axis 1."""
    for at in range(factors):
        mean = values.sum(axis=1 + at, keepdims=True) / values.shape[1 + at]
        values = values - mean if at in term else mean
    return values


def _total(values: Floats | Codes) -> Floats:
    return values.reshape(len(values), -1).sum(axis=1, dtype=float)


def _moments(y: Floats, n: Codes, within: Term) -> _Moments:
    sizes = n.ravel()
    starts = np.cumsum(sizes) - sizes
    scores = _project(y, within, y.ndim - 1).reshape(len(y), -1)
    mean = np.zeros((len(sizes), scores.shape[1]))
    # The second pass takes up the rounding of values that lie far from zero.
    for _ in range(2):
        step = np.add.reduceat(scores, starts) / sizes[:, None]
        mean, scores = mean + step, scores - step.repeat(sizes, axis=0)
    floor = np.add.reduceat(_total(y * y), starts) * (scores.size / y.size * ROUNDING**2)
    scores = _narrowed(scores, n.reshape(len(n), -1).sum(axis=1))
    products = np.stack([np.add.reduceat(scores * each[:, None], starts) for each in scores.T], 1)
    squares = np.trace(products, axis1=1, axis2=2).reshape(n.shape)
    constant = _total(squares) <= _total(floor.reshape(n.shape))
    return _Moments(
        n, mean.reshape(*n.shape, -1), products.reshape(*n.shape, -1), squares, constant
    )


def _narrowed(residuals: Floats, sizes: Codes) -> Floats:
    """Rotate each data set into no more columns than subjects, which keeps every trace."""
    if residuals.shape[1] <= sizes.max():
        return residuals
    filled = np.arange(sizes.max()) < sizes[:, None]
    padded = np.zeros((*filled.shape, residuals.shape[1]))
    padded[filled] = residuals
    return np.linalg.qr(padded.mT, mode="r").mT[filled]


def _test(
    moments: _Moments, between: Term, within_df: int, order: int, equal_var: EqualVariance
) -> Tests:
    n, shape = moments.n, moments.n.shape[1:]
    between_df = math.prod(shape[at] - 1 for at in between)
    cells, compared = math.prod(shape), math.prod(shape[at] for at in between)
    averaged = cells // compared
    unequal = np.ptp(n.reshape(len(n), -1), axis=1) > 0
    welch = unequal | (between_df > 1) if equal_var == "auto" else np.full(len(n), not equal_var)
    welch &= cells > 1
    effect = _project(moments.mean, between, len(shape))
    errors = [
        _unpooled(moments, between, between_df) if kind else _pooled(moments, between_df)
        for kind in np.unique(welch)
    ]
    variance, df1, df = np.where(welch, errors[-1], errors[0])
    if equal_var == "auto":
        sizes = n.reshape(len(n), -1)
        df = np.where(welch, np.minimum(df, within_df * most_welch_df(sizes, 1 / sizes)), df)
        if between_df > 1 and (is_tiny := sizes.min(axis=1) <= TINY_GROUP).any():
            df = np.where(is_tiny, np.minimum(df, _cautious_df(moments)), df)
    # The variance of the term's estimates, summed over its df.
    spread = np.where(moments.constant, np.nan, variance * between_df / (compared * averaged**2))
    f = _total(effect * effect) / spread
    if between_df > 1 and (unequal & ~welch).any():
        error = ratio(_total(moments.squares), _total(n - 1)) * between_df
        f = ratio(_type_three(effect, n, between), np.where(moments.constant, 0, error))
    full_df = between_df * within_df
    return Tests(
        f,
        np.clip(df1, 1, full_df),
        df,
        np.sqrt(2**order * spread / full_df),
        cells / _total(1 / n) * averaged / (2 if between else 1),
        welch,
        moments.constant,
    )


def _pooled(moments: _Moments, between_df: int) -> Sequence[Floats]:
    """Give the cell means' summed variance, and Greenhouse and Geisser's two df."""
    n, squares = moments.n, _total(moments.squares)
    products = moments.products.reshape(len(n), -1, moments.products.shape[-1]).sum(axis=1)
    spherical_df = _total(n - 1)
    shares = ratio(products, squares[:, None])
    within_df = ratio(np.ones(len(n)), _total(shares * shares))
    variance = ratio(squares, spherical_df) * _total(1 / n)
    return variance, between_df * within_df, spherical_df * within_df


def _unpooled(moments: _Moments, between: Term, between_df: int) -> Sequence[Floats]:
    """Give the same by Brunner, Dette and Munk (1997)."""
    n, shape = moments.n, moments.n.shape[1:]
    scale = ratio(1 / n, n - 1)
    variance = _total(moments.squares * scale)
    shares = moments.products * ratio(scale, variance.reshape(-1, *[1] * len(shape)))[..., None]
    # Multiply by the projection's squared entries, one factor at a time.
    mixed = shares
    for at, levels in enumerate(shape):
        common = mixed.sum(axis=1 + at, keepdims=True) / levels**2
        mixed = common + (1 - 2 / levels) * mixed if at in between else common
    diagonal = between_df / math.prod(shape)
    df1 = diagonal**2 / _total(shares * mixed)
    return variance, df1, 1 / _total(shares * shares * (scale * n)[..., None])


def _cautious_df(moments: _Moments) -> Floats:
    """Give the unpooled error df with each group's variance at its upper 90% limit.

    A tiny group whose variance came out small would otherwise borrow the df of all the others.
    """
    n = moments.n
    raised = ratio(1 / n, chdtri(n - 1, 0.9))
    total = _total(moments.squares * raised).reshape(-1, *[1] * (n.ndim - 1))
    shares = moments.products * ratio(raised, total)[..., None]
    return 1 / _total(ratio(shares * shares, (n - 1)[..., None]))


def _type_three(effect: Floats, n: Codes, between: Term) -> Floats:
    """Give the weighted sum of squares of marginal means that lower-order terms leave over."""
    others = tuple(1 + at for at in range(n.ndim - 1) if at not in between)
    averaged = math.prod(n.shape[axis] for axis in others)
    root = averaged / np.sqrt((1 / n).sum(axis=others)).reshape(len(n), -1, 1)
    cells = np.indices([n.shape[1 + at] for at in between]).reshape(len(between), -1)
    columns = cells[:, (cells == 0).any(axis=0)][:, None, :]
    basis = np.linalg.qr(root * ((columns == 0) | (columns == cells[..., None])).all(axis=0)).Q
    weighted = root * effect.reshape(len(n), -1, effect.shape[-1])
    return _total((weighted - basis @ (basis.mT @ weighted)) ** 2)
