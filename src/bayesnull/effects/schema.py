"""What every source is reduced to."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnull.errors.checks import Floats

COLUMNS = ("term", "estimate", "se", "df", "null", "n_eff")


@dataclass(frozen=True)
class Effects:
    """Checked numbers, one per row of `table`. A constant may be a read-only broadcast view."""

    table: pd.DataFrame
    """What results are attached to: the caller's own frame, or a model's effects table."""
    term: pd.Index
    estimate: Floats
    se: Floats
    df: Floats
    null: Floats
    n_eff: Floats
    t: Floats | None = None
    """Set only where standardized priors were served without an estimate and SE."""


def effects_table(
    term: Any,
    estimate: Any,
    se: Any,
    df: Any = np.inf,
    null: Any = 0.0,
    n_eff: Any = np.nan,
    **extra: Any,
) -> pd.DataFrame:
    """Build an effects table by position; `extra` columns follow the standard ones."""
    rows = np.size(estimate)
    numbers = {
        name: np.full(rows, np.asarray(values, dtype=float).ravel())
        for name, values in zip(COLUMNS[1:], (estimate, se, df, null, n_eff), strict=True)
    }
    return pd.DataFrame({"term": term, **numbers, **extra})
