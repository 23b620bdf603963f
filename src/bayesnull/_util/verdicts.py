"""The rule that turns a Bayes factor into a verdict."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesnull._util.arrays import Values

VERDICTS = ("H0", "insensitive", "H1")
_NAMES = np.array([*VERDICTS, None], dtype=object)


def verdict_codes(
    log_bf: Values, threshold: Values, h0_threshold: Values | None = None
) -> NDArray[np.int8]:
    """Give each log B's position in `VERDICTS`, or -1 where it is missing.

    B above `threshold` supports H1. B below `h0_threshold`, which is 1 / `threshold` unless
    given, supports H0. B on a threshold is insensitive.
    """
    upper = np.log(threshold)
    lower = -upper if h0_threshold is None else np.log(h0_threshold)
    return np.asarray((log_bf > upper).astype(np.int8) + (log_bf >= lower) - np.isnan(log_bf))


def verdict_names(log_bf: Values, threshold: Values) -> Any:
    """Give each log B's verdict, or None where it is missing."""
    return _NAMES[verdict_codes(log_bf, threshold)]
