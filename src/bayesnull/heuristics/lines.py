"""Fit the straight lines from which two of the rules predict."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import aligned, as_numbers, check_quantity
from bayesnull.errors import BayesNullError


def read_pairs(**columns: Any) -> tuple[Floats, Floats]:
    """Read two columns, and keep their complete pairs. True and False count as 1 and 0."""
    (x_name, x), (y_name, y) = columns.items()
    if isinstance(x, pd.Series) and isinstance(y, pd.Series):
        y = aligned(y, x.index, y_name)
    x, y = _read_column(x, x_name), _read_column(y, y_name)
    if len(x) != len(y):
        raise BayesNullError(f"{x_name} and {y_name} differ in length: {len(x)} and {len(y)}.")
    complete = ~np.isnan(x + y)
    return x[complete], y[complete]


def _read_column(values: Any, name: str) -> Floats:
    numbers = np.ravel(as_numbers(values, name, booleans=True))
    check_quantity("estimate", numbers, name=name)
    return numbers


def line_at(place: float, x: Floats, y: Floats) -> tuple[float, float, float]:
    """Fit a line, and give its value at `place`, that value's SE and the residual SD."""
    if len(x) < 3 or np.ptp(x) == 0:
        raise BayesNullError(
            "The regression needs at least three points, at two or more values of the predictor. "
            "With less, use proportional or confident_accuracy."
        )
    dx, dy, offset = x - x.mean(), y - y.mean(), place - x.mean()
    slope = dx @ dy / (dx @ dx)
    residual_sd = np.sqrt(np.sum(np.square(dy - slope * dx)) / (len(x) - 2))
    se = residual_sd * np.sqrt(1 / len(x) + offset**2 / (dx @ dx))
    return y.mean() + slope * offset, se, residual_sd
