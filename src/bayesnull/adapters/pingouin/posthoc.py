"""`pg.pairwise_tukey` and `pg.pairwise_gameshowell`, whose p-values are adjusted."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.rounding import is_unrounded
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.adapters.tables.terms import differences
from bayesnull.errors import BayesNullError

# scipy switches to the normal limit from here on.
_MOST_DF = 99_999
_PRECISION = 1e-9
# Each p-value is a double integral.
_MOST_CHECKED = 100


def is_posthoc(sheet: Sheet) -> bool:
    """Recognise either table."""
    return sheet.has("A", "B", "diff", "se")


def fill_posthoc(draft: Draft) -> None:
    """Read A − B and its SE. Tukey's table omits the df, so solve its p-values for them."""
    draft.take("estimate", "diff")
    for role in ("se", "df"):
        draft.take(role)
    draft.offer(term=pd.Index(differences(draft.sheet)))
    if draft.df is None and len(draft.index):
        draft.df = _tukey_df(draft.sheet) if draft.sheet.has("T", "p_tukey") else None
        if draft.df is None:
            raise BayesNullError(
                "This table has no df, and its p-values do not fix it. For pairwise_tukey, pass "
                "df= the number of observations minus the number of groups."
            )


def _tukey_df(sheet: Sheet) -> float | None:
    """Find the whole df that reproduces the p-values, which fails if groups were filtered out."""
    from scipy.optimize import brentq
    from scipy.stats import studentized_range

    levels = pd.concat([sheet.text("A"), sheet.text("B")])
    groups = levels[levels != ""].nunique()
    q, p = np.sqrt(2) * np.abs(sheet.clues("T")), sheet.clues("p_tukey")
    # Middling p-values say most about the df.
    best = np.argmin(np.nan_to_num(np.abs(np.log(np.maximum(p, 1e-300) / 0.03)), nan=np.inf))
    if not is_unrounded(q[best] / np.sqrt(2)) or not 1e-9 < p[best] < 1 - 1e-6:
        return None

    def excess(df: float, rows: Any = best) -> Any:
        return studentized_range.sf(q[rows], groups, df) - p[rows]

    if not excess(1) >= 0 >= excess(_MOST_DF):
        return None
    # The p-value is nearly linear in 1 / df, so this takes few of the slow integrals.
    root = 1 / brentq(lambda inverse: excess(1 / inverse), 1 / _MOST_DF, 1, rtol=1e-7)
    df = float(round(root))
    # Stacked analyses repeat their pairs and may differ in df; one analysis has only one.
    is_stacked = differences(sheet)[~np.isnan(q)].duplicated().any()
    checked = np.flatnonzero(~np.isnan(q)) if is_stacked else best
    is_whole = abs(root - df) < max(1e-3, 1e-5 * df)
    if np.size(checked) > _MOST_CHECKED:
        return None
    return df if is_whole and np.all(np.abs(excess(df, checked)) < _PRECISION) else None
