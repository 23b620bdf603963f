"""Recover degrees of freedom from p-values and confidence intervals.

Both say the same kind of thing: that the t distribution has a certain tail beyond a certain
point. The tail shrinks as df grows, so each allows one unbroken range of df.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, stdtr

from bayesnull._util.arrays import Floats, Mask, Values
from bayesnull.adapters.tables.rounding import (
    Span,
    around,
    exactly,
    is_unrounded,
    printed,
    rounding_error,
)

_LEAST, _MOST = 0.5, 1e7
_HALVINGS = 42
_SAMPLE = 50
# Some programs compute p as 1 − cdf.
_ROUND_OFF = 1e-15
# A range this narrow does not hold a whole number by luck.
_NARROW = 0.01


class Clue(NamedTuple):
    """For each row, a point on the t scale and the probability beyond it."""

    point: Span
    tail: Span

    def allows(self, df: Values) -> Mask:
        """Mark the rows that agree with `df`."""
        return Span(_tail(df, self.point.high), _tail(df, self.point.low)).meets(self.tail)

    def df_range(self, rows: slice) -> Span:
        """Give the least and greatest df that each of these rows allows."""
        least = _solve(self.point.high[rows], self.tail.high[rows])
        greatest = _solve(self.point.low[rows], self.tail.low[rows])
        # No df has a thinner tail than the normal, though a one-sided p-value may.
        too_thin = self.tail.high[rows] + _ROUND_OFF < ndtr(-self.point.high[rows])
        greatest = np.where(too_thin, 0, greatest)
        unknown = np.isnan(self.point.low[rows] + self.tail.low[rows])
        return Span(np.where(unknown, 0, least), np.where(unknown, np.inf, greatest))


def p_clue(t: Span, p: Floats) -> Clue:
    """Say what two-sided p-values imply."""
    # A printed 0 is anything below .005, and tiny values underflow.
    span = around(p, rounding_error(p, 0.01) + 1e-300)
    # Beside an unrounded p, a short t such as 2.5 is exact.
    middle = (t.low + t.high) / 2
    is_short = t.high - t.low > 1e-5 * (1 + np.abs(middle))
    t = Span(*np.where(is_unrounded(p) & is_short, around(middle, 1e-11), t))
    return Clue(t.size(), Span(span.low / 2, span.high / 2))


def interval_clue(lower: Floats, upper: Floats, se: Values, tail: float = 0.025) -> Clue:
    """Say what intervals of estimate ± t × SE imply."""
    with np.errstate(invalid="ignore"):
        reach = around((upper - lower) / 2, (rounding_error(lower) + rounding_error(upper)) / 2)
    tails = np.full(np.shape(lower), tail)
    return Clue(reach.over(printed(se)), exactly(tails))


def recover_df(clues: list[Clue], exact_only: bool = False) -> Floats | None:
    """Give the df that the clues fix, or None.

    Adjusted and one-sided p-values, and intervals of another level, also solve to some df. So a
    solution counts only if it is a whole number, or if separate rows or clues agree on it.
    With `exact_only`, only the first counts.
    """
    df = _solution(clues, exact_only) if clues else None
    if df is None and len(clues) > 1:
        alone = (_solution([clue], lone=True) for clue in clues)
        return next((df for df in alone if df is not None), None)
    return df


def _solution(clues: list[Clue], lone: bool = False) -> Floats | None:
    # Most tables have one df, which a few rows can find and the rest need only confirm.
    ranges = _ranges(clues, slice(_SAMPLE))
    shared = _shared_df(ranges, clues[0].point.low[:_SAMPLE], len(clues), lone)
    if shared is not None and all(clue.allows(shared).all() for clue in clues):
        return shared
    if len(clues[0].point.low) > _SAMPLE:
        ranges = _ranges(clues, slice(None))
    df = _pinned(ranges, whole_only=len(clues) == 1)
    if np.count_nonzero(np.isnan(df)) < len(df) / 2:
        # Most rows vouch for the rest, whose t is so near 0 that p hardly depends on df.
        df = np.where(np.isnan(df), _only_whole(ranges), df)
    blank = np.all([np.isnan(clue.point.low) for clue in clues], axis=0)
    return df if np.all(blank | ~np.isnan(df)) and not blank.all() else None


def _ranges(clues: list[Clue], rows: slice) -> Span:
    least, greatest = zip(*(clue.df_range(rows) for clue in clues), strict=True)
    return Span(np.max(least, axis=0), np.min(greatest, axis=0))


def _shared_df(ranges: Span, points: Floats, clues: int, lone: bool) -> Floats | None:
    common = Span(np.array(ranges.low.max(initial=0)), np.array(ranges.high.min(initial=np.inf)))

    def witnesses(width: float) -> int:
        return clues * np.unique(points[ranges.high < ranges.low + width].round(6)).size

    df = _pinned(common, whole_only=lone or witnesses(_NARROW) < 2)
    if not np.isnan(df):
        return df[()]
    # Rounded figures still fix a df when they leave room for just one whole number.
    whole = _only_whole(common)[()]
    return whole if whole > 0 and not lone and witnesses(_MOST) > 1 else None


def _only_whole(ranges: Span) -> Floats:
    """Give the one whole number in each range, or NaN."""
    whole = np.ceil(ranges.low)
    return np.where((whole == np.floor(ranges.high)) & (whole < np.inf), whole, np.nan)


def _pinned(ranges: Span, whole_only: bool) -> Floats:
    """Give the df where the range leaves no doubt, and NaN elsewhere."""
    low, high = ranges
    with np.errstate(invalid="ignore"):
        middle = (low + high) / 2
        # Beyond a thousand df, being off by a few changes nothing.
        narrow = (low <= high) & (high - low < np.where(low > 1000, _NARROW * low, _NARROW))
        whole = (low <= np.rint(middle)) & (np.rint(middle) <= high)
    df = np.where(whole, np.rint(middle), np.nan if whole_only else middle)
    return np.where((low > _MOST / 100) & np.isinf(high), np.inf, np.where(narrow, df, np.nan))


def _tail(df: Values, point: Values) -> Floats:
    return ndtr(-point) if np.ndim(df) == 0 and np.isinf(df) else stdtr(df, -point)


def _solve(point: Floats, tail: Floats) -> Floats:
    """Find the df with this tail beyond this point, by bisection on a log scale."""
    df, factor = np.full(np.shape(point), np.sqrt(_LEAST * _MOST)), np.sqrt(_MOST / _LEAST)
    for _ in range(_HALVINGS):
        factor = np.sqrt(factor)
        df = np.where(stdtr(df, -point) > tail, df * factor, df / factor)
    return np.where(df > 0.99 * _MOST, np.inf, df)
