"""ANOVA tables, whose F has neither sign nor units."""

import numpy as np

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.checks import refuse
from bayesnull.adapters.tables.degrees import p_clue, recover_df
from bayesnull.adapters.tables.draft import Draft, derive_units
from bayesnull.adapters.tables.rounding import Span, printed
from bayesnull.adapters.tables.sheet import Sheet, term_text
from bayesnull.errors import BayesNullError

_USE_CONTRAST = (
    'Test a contrast: bayesnull.contrast(fit, {"factor": {"a": 1, "b": -1}}, prior=...) on a '
    'fitted model, or data.bayesnull.contrast({"factor": {"a": 1, "b": -1}}, dv=..., between=..., '
    "within=..., subject=..., prior=...) on long data."
)
_ERROR_ROW = r"(?i)\s*(residuals?|error|within)\s*"


def is_omnibus(sheet: Sheet) -> bool:
    """Recognise a table of F tests. SPSS puts Levene's F beside t, so a t rules that out."""
    if sheet.has("sum_of_squares") or sheet.has("df_constraint"):
        return sheet.has("f") or sheet.has("statistic")
    is_f_test = sheet.has("numerator_df") or (sheet.has("df") and not sheet.has("se"))
    return sheet.has("f") and is_f_test and not sheet.has("t")


def fill_omnibus(draft: Draft) -> None:
    """Accept rows with one numerator df and a given estimate, for which SE = |estimate| / √F."""
    sheet = draft.sheet
    draft.take("estimate")
    if draft.estimate is None:
        raise BayesNullError(
            f"An omnibus F test has no sign and no units. {_USE_CONTRAST} For an F with one "
            "numerator df, you can instead give the signed effect as estimate=."
        )
    f = sheet.numbers("f" if sheet.has("f") else "statistic")
    if not np.ndim(draft.estimate) and np.count_nonzero(~np.isnan(f)) > 1:
        raise BayesNullError(
            "estimate is one number, but the table has several F tests. Give one value per row, "
            "with NaN for the rows to skip."
        )
    draft.estimate = np.where(np.isnan(f), np.nan, draft.estimate)
    f = np.where(np.isnan(draft.estimate), np.nan, f)
    refuse(f < 0, f, "F must not be negative", "Check the table.", draft.index)
    numerator, holds_both = _numerator_df(sheet)
    refuse(
        (numerator != 1) & ~np.isnan(f + numerator),
        numerator,
        "An F test stands for one effect only if its numerator df is 1",
        f"Leave the estimate missing there. {_USE_CONTRAST}",
        draft.index,
    )
    # An ANOVA tests 0 whatever null is wanted now; a single F test may have tested that null.
    is_anova = any(map(sheet.has, ("sum_of_squares", "Source", "Num DF", "df_constraint")))
    tested = 0.0 if is_anova and "t" not in draft.given else draft.null_or_zero
    draft.offer(t=np.sign(draft.estimate - tested) * np.sqrt(f))
    derive_units(draft, tested)
    if "df" not in draft.given and (draft.df is None or holds_both):
        draft.df = None
        draft.offer(df=np.where(np.isnan(f), np.nan, _error_df(sheet, f, numerator)))


def _numerator_df(sheet: Sheet) -> tuple[Floats, bool]:
    """Give the numerator df, and whether it stands in the column that we would read as df."""
    found = sheet.positions("numerator_df") or sheet.positions("df")
    if not found:
        raise BayesNullError(f"This table of F tests has no numerator df. {_USE_CONTRAST}")
    return sheet.numbers_at(found[0]), sheet.headings[found[0]] == "df"


def _error_df(sheet: Sheet, f: Floats, df_column: Floats) -> Values:
    if sheet.has("denominator_df"):
        return sheet.numbers("denominator_df")
    if np.isnan(f).all():
        return np.nan
    clues = (
        [p_clue(Span(*np.sqrt(printed(f, 0.1).size())), sheet.clues("p"))] if sheet.has("p") else []
    )
    is_error = np.asarray(term_text(sheet).str.fullmatch(_ERROR_ROW), dtype=bool)
    stated = df_column[is_error]
    if len(stated) == 1 and all(clue.allows(stated[0]).all() for clue in clues):
        return stated[0]
    df = recover_df(clues)
    if df is None:
        raise BayesNullError("This table does not fix the error df of its F tests. Pass df=.")
    return df
