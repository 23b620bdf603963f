"""Tell a t-test's design, and so its effective n, from its effect size."""

import numpy as np
from scipy.special import nctdtr, stdtrit

from bayesnull._util.arrays import Floats
from bayesnull.adapters.tables.rounding import Marks, is_unrounded

_EXACT = 1e-9
_ALPHA = 0.05


def one_sample_n(t: Floats, d: Floats, df: Floats) -> Floats:
    """Give n where t² / d² is df + 1, as it is for one sample. Elsewhere NaN."""
    return _confirmed(df + 1, t, d)


def two_group_n(t: Floats, d: Floats, df: Floats) -> Floats:
    """Give n1 n2 / (n1 + n2) where t² / d² equals it for whole groups with a pooled variance."""
    total = np.where(df == np.rint(df), df + 2, np.nan)
    with np.errstate(all="ignore"):
        smaller = np.rint((total - np.sqrt(np.maximum(total**2 - 4 * total * (t / d) ** 2, 0))) / 2)
        return _confirmed(smaller * (total - smaller) / total, t, d)


def paired_n(d: Floats, df: Floats, power: Floats, sides: Floats) -> Floats:
    """Give the number of pairs where the reported power is that of df + 1 pairs, and only that."""
    critical = stdtrit(df, 1 - _ALPHA / sides)

    def has_power_of(n_eff: Floats) -> Marks:
        shift = d * np.sqrt(n_eff)
        above, below = np.nan_to_num([nctdtr(df, sign * shift, -critical) for sign in (-1, 1)])
        options = np.where(sides == 2, above + below, [above, below])
        return np.isclose(power, options, rtol=0, atol=_EXACT).any(axis=0)

    # Near a power of 1 every design looks alike, so equal groups must be ruled out.
    is_paired = (df == np.rint(df)) & has_power_of(df + 1) & ~has_power_of((df + 2) / 4)
    # In a rounded table, a power of 1 proves nothing.
    is_paired &= is_unrounded(d) | (power < 1 - 1e-7)
    return np.where(is_paired, df + 1, np.nan)


def _confirmed(n_eff: Floats, t: Floats, d: Floats) -> Floats:
    agrees = (t != 0) & np.isclose(n_eff * d**2, t**2, rtol=_EXACT, atol=0)
    return np.where(agrees, n_eff, np.nan)
