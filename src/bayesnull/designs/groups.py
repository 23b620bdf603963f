"""Group rows by integer codes, and take means and variances of all groups at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats
from bayesnull._util.names import listing
from bayesnull.designs.labels import Labels, read_labels
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError


@dataclass(frozen=True)
class Groups:
    """The combinations of some columns that occur, in sorted order."""

    codes: Codes
    """Each row's group, or −1 where a label is empty."""
    keys: pd.DataFrame
    """Each group's labels."""

    def __len__(self) -> int:
        return len(self.keys)

    def index(self) -> pd.Index | None:
        """Label the groups by their keys. One group of everything has no label."""
        if self.keys.shape[1] > 1:
            return pd.MultiIndex.from_frame(self.keys)
        return pd.Index(self.keys.iloc[:, 0]) if self.keys.shape[1] else None


def renumber(keys: Codes) -> tuple[Codes, Codes]:
    """Give the rank of each non-negative key among the distinct keys, and those keys in order."""
    if keys.max(initial=0) > 4 * len(keys):
        return pd.factorize(keys, sort=True)
    # Counting is several times faster than hashing, and here takes no more memory.
    seen = np.bincount(keys) > 0
    return (np.cumsum(seen) - 1)[keys], np.flatnonzero(seen)


def combine(factors: Sequence[Labels], rows: int) -> Groups:
    """Code the combinations of `factors` that occur. No factors give one group."""
    labelled = np.ones(rows, dtype=bool)
    for factor in factors:
        labelled &= factor.codes >= 0
    at = np.flatnonzero(labelled)
    inner, count = np.zeros(len(at), dtype=np.intp), 1
    for factor in factors:
        inner, seen = renumber(inner * len(factor.levels) + factor.codes[at])
        count = len(seen)
    codes = np.full(rows, -1)
    codes[at] = inner
    example = one_each(inner, at, count)
    keys = {factor.name: factor.levels[factor.codes[example]] for factor in factors}
    return Groups(codes, pd.DataFrame(keys, index=pd.RangeIndex(count)))


def split_by(columns: Sequence[pd.Series], rows: int) -> Groups:
    """Group the rows by the columns in `by=`."""
    groups = combine([read_labels(column) for column in columns], rows)
    if not len(groups):
        names = listing(column.name for column in columns)
        raise BayesNullError(f"No row has a label in by={names}. Check that the column is filled.")
    return groups


def repeat_keys(keys: pd.DataFrame, rows: int) -> pd.DataFrame:
    """Label `rows` tests, which come as an equal run for each group."""
    return keys.take(np.arange(len(keys)).repeat(rows // len(keys)))


def refuse_failures(effects: Effects, grouped: bool) -> Effects:
    """Refuse a test without a result. Under `by=`, one group's failure stays a note."""
    failed = np.isnan(effects.per_row("se"))
    if failed.all() if grouped else failed.any():
        at, where = int(failed.argmax()), " in any group" if grouped else ""
        note = np.broadcast_to(np.asarray(effects.notes, dtype=object), len(effects))[at]
        raise BayesNullError(f"{effects.term[at]!r} cannot be estimated{where}: {note}.")
    return effects


def one_each(codes: Codes, values: Codes, count: int) -> Codes:
    """Pick one of each group's values, or −1 for a group with none."""
    picked = np.full(count, -1)
    picked[codes] = values
    return picked


def ratio(top: Floats | Codes, bottom: Floats | Codes) -> Floats:
    """Divide, giving NaN where `bottom` is not positive."""
    return top / np.where(bottom > 0, bottom, np.nan)


def group_means(codes: Codes, values: Floats, count: int) -> tuple[Codes, Floats]:
    """Give each group's size and mean. An empty group's mean is NaN."""
    n = np.bincount(codes, minlength=count)
    rough = ratio(np.bincount(codes, values, count), n)
    # A running sum drifts when the values lie far from zero; their residuals do not.
    return n, rough + ratio(np.bincount(codes, values - rough[codes], count), n)


def group_moments(codes: Codes, values: Floats, count: int) -> tuple[Codes, Floats, Floats]:
    """Give each group's size, mean and sum of squared deviations, leaving out NaN."""
    known = ~np.isnan(values)
    codes, values = codes[known], values[known]
    n, mean = group_means(codes, values, count)
    return n, mean, np.bincount(codes, (values - mean[codes]) ** 2, count)
