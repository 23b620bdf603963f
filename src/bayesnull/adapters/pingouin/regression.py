"""`pg.linear_regression` and `pg.mediation_analysis`."""

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull.adapters.tables.agreement import ratio
from bayesnull.adapters.tables.coefficients import fill_coefficients
from bayesnull.adapters.tables.degrees import interval_clue, p_clue, recover_df
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.rounding import Marks, is_unrounded
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.errors import BayesNullError

_NO_TEST = "bootstrapped and skewed: no normal or t likelihood; pass df= to assume one"
_NOT_B_PATH = "not adjusted for X, so not the b path"


def is_linear_regression(sheet: Sheet) -> bool:
    """Recognise the table."""
    return sheet.has("names", "coef", "r2", "adj_r2")


def fill_linear_regression(draft: Draft) -> None:
    """Read the coefficients. Only the original table carries its df, as an attribute."""
    if not draft.sheet.has("df"):
        draft.offer(df=getattr(draft.sheet.frame, "df_resid_", None))
    fill_coefficients(draft)
    if "se" not in draft.given and draft.df is not None and _is_rank_deficient(draft):
        raise BayesNullError(
            "This regression has more coefficients than its design determines, so they are "
            "arbitrary. Drop the redundant predictors and refit."
        )


def _is_rank_deficient(draft: Draft) -> bool:
    """Compare the rows with the rank, n − df, where adjusted R² gives n."""
    r2, adjusted = draft.sheet.clues("r2"), draft.sheet.clues("adj_r2")
    names = draft.sheet.text("names")
    if len(np.unique(r2)) != 1 or names.duplicated().any() or not is_unrounded(adjusted).all():
        return False
    with np.errstate(all="ignore"):
        # Without an intercept this is one too high, which errs towards accepting.
        rank = 1 + draft.df * (r2 - adjusted) / (1 - r2)
    return bool(np.all(np.isclose(rank, np.rint(rank)) & (np.rint(rank) < len(names))))


def is_mediation(sheet: Sheet) -> bool:
    """Recognise the table."""
    return sheet.has("path", "coef", "se", "pval", "sig")


def fill_mediation(draft: Draft) -> None:
    """Read the regression paths, each with its own df. Indirect effects are left without one."""
    draft.take("estimate", "coef")
    for role in ("se", "df"):
        draft.take(role)
    paths = draft.sheet.text("path").str.casefold()
    indirect = paths.str.startswith("indirect").to_numpy(dtype=bool)
    if draft.df is None and len(paths):
        draft.df = np.where(indirect, np.nan, _path_df(draft, ~indirect))
    notes = pd.Series("", index=paths.index).mask(paths.str.startswith("y ~ "), _NOT_B_PATH)
    draft.annotations["note"] = notes.mask(indirect & ("df" not in draft.given), _NO_TEST).array


def _path_df(draft: Draft, tested: Marks) -> Floats:
    sheet = draft.sheet
    if not tested.any():
        return np.nan
    estimate, se = (np.where(tested, sheet.numbers(name), np.nan) for name in ("coef", "se"))
    clues = [p_clue(ratio(estimate, se), sheet.clues("pval"))]
    if sheet.has("lower", "upper"):
        clues.append(interval_clue(sheet.clues("lower"), sheet.clues("upper"), se))
    df = recover_df(clues)
    if df is None:
        raise BayesNullError(
            "This mediation table is too rounded to fix its df. Use it unrounded, or pass df= "
            "with each path's n minus its number of coefficients."
        )
    return df
