"""Recover a null value that a result used but did not store."""

import numpy as np

from bayesnull._util.arrays import Floats
from bayesnull.adapters.tables.rounding import Marks


def hidden_null(estimate: Floats, se: Floats, t: Floats, precision: float = 1e-10) -> Floats:
    """Solve t = (estimate − null) / SE, rounding off the noise so that 2 is 2 and 0 is 0."""
    with np.errstate(all="ignore"):
        null = estimate - t * se
        noise = (1 + np.abs(t)) * (precision * se + 1e-15 * np.abs(estimate))
        per_unit = 10 ** np.floor(-np.log10(noise))
        rounded = np.rint(null * per_unit) / per_unit + 0.0
    return np.where(np.isfinite(rounded), rounded, 0.0)


def is_typed_value(estimate: Floats, se: Floats, t: Floats) -> Marks:
    """Mark where the hidden null is a short decimal, which a wrong SE would not produce."""
    fine, coarse = (hidden_null(estimate, se, t, precision) for precision in (1e-8, 1e-4))
    return np.isclose(fine, coarse, rtol=1e-14, atol=0)
