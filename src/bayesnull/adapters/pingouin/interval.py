"""The confidence interval that pingouin keeps as a pair in one cell."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull.adapters.tables.headings import key
from bayesnull.adapters.tables.rounding import rounding_error
from bayesnull.adapters.tables.sheet import Sheet

_NUMBER = r"(?:np\.float64\()?([-+]?(?:inf|\d+\.?\d*(?:e[-+]?\d+)?))\)?"
_PAIR = rf"^\s*[\[(]\s*{_NUMBER}(?:\s*,\s*|\s+){_NUMBER}\s*[\])]\s*$"
# pingouin rounds the usual interval to two decimals.
_COARSEST = 0.01


class Interval(NamedTuple):
    """Its limits, the error in each from rounding, and the level in its heading."""

    lower: Floats
    upper: Floats
    error: Floats
    percent: Floats


def interval_columns(sheet: Sheet) -> list[int]:
    """Find the columns headed CI95, CI90% and so on."""
    return [at for at, text in enumerate(sheet.headings) if re.fullmatch(r"ci\d{2,3}", key(text))]


def read_interval(sheet: Sheet) -> Interval:
    """Read the pairs, also as the text that CSV makes of them. Anything else is missing."""
    limits = np.full((len(sheet.frame), 2), np.nan)
    percent = np.full(len(limits), np.nan)
    # Tests at several levels that were stacked have a column each.
    for position in interval_columns(sheet):
        column = sheet.at(position)
        filled = column.notna().to_numpy()
        if filled.any():
            limits[filled] = _pairs(column[filled])
            percent[filled] = int(key(sheet.headings[position])[2:])
    errors = np.where(np.isinf(limits), np.inf, rounding_error(limits, _COARSEST))
    return Interval(limits[:, 0], limits[:, 1], errors.min(axis=1), percent)


def _pairs(cells: pd.Series) -> Floats:
    try:
        return np.array(cells.tolist(), dtype=float).reshape(len(cells), 2)
    except ValueError:
        return cells.astype(str).str.extract(_PAIR).astype(float).to_numpy()
