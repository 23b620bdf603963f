"""Check and recover the df of an F from its p-value."""

import numpy as np
from scipy.special import fdtrc

from bayesnull._util.arrays import Floats, Mask
from bayesnull.adapters.tables.rounding import printed

MOST_DF = 100_000
_GRID = np.unique(np.geomspace(1, MOST_DF, 300).round())


def contradicts(f: Floats, df1: Floats, df: Floats, p: Floats) -> Mask:
    """Mark the rows whose p cannot come from these df, however F and p were rounded."""
    statistic, tail = printed(f, 0.1).size(), printed(p, 0.01)
    least, greatest = fdtrc(df1, df, statistic.high), fdtrc(df1, df, statistic.low)
    return np.asarray((least > tail.high + 1e-9) | (greatest < tail.low - 1e-9))


def whole_df(f: float, p: float, numerators: Floats, precision: float) -> tuple[float, float]:
    """Find the one pair of whole df that gives this unrounded p, or else NaN."""
    # p need not be monotonic in the error df, so every crossing is followed.
    above = fdtrc(numerators[:, None], _GRID, f) > p
    row, at = np.nonzero(above[:, 1:] != above[:, :-1])
    df1, low, high = numerators[row], _GRID[at], _GRID[at + 1]
    while np.any(high - low > 1):
        middle = (low + high) // 2
        is_before = (fdtrc(df1, middle, f) > p) == above[row, at]
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    pairs = np.column_stack(
        [np.r_[df1, df1, numerators], np.r_[low, high, np.ones_like(numerators)]]
    )
    pairs = np.unique(pairs, axis=0)
    found = pairs[np.abs(fdtrc(pairs[:, 0], pairs[:, 1], f) - p) < precision * p]
    return (found[0, 0], found[0, 1]) if len(found) == 1 else (np.nan, np.nan)
