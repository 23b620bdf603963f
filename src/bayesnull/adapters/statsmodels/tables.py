"""Summary tables of statsmodels with rows that are not valid effects."""

import numpy as np

from bayesnull.adapters.tables.coefficients import fill_coefficients
from bayesnull.adapters.tables.degrees import interval_clue, recover_df
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.rounding import Marks
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.adapters.tables.terms import term_text
from bayesnull.errors import warn


def is_meta_analysis(sheet: Sheet) -> bool:
    """Recognise `combine_effects(...).summary_frame()`."""
    return sheet.has("eff", "sd_eff", "w_fe", "w_re")


def fill_meta_analysis(draft: Draft) -> None:
    """Read the studies and pooled rows, dropping random effects built on a negative τ²."""
    sheet, terms = draft.sheet, term_text(draft.sheet)
    se = sheet.numbers("sd_eff")
    pooled = np.asarray(terms.str.match("(?:fixed|random) effect"), dtype=bool)
    if sheet.has("lower", "upper") and pooled.any():
        # With use_t=True the pooled rows are t tests, and the studies are still z tests.
        clue = interval_clue(sheet.clues("lower")[pooled], sheet.clues("upper")[pooled], se[pooled])
        if (found := recover_df([clue], exact_only=True)) is not None:
            df = np.full(len(se), np.inf)
            df[pooled] = found
            draft.offer(df=df)
    fill_coefficients(draft)
    draft.offer(term=terms)
    fixed, random = se[terms == "fixed effect"], se[terms == "random effect"]
    if len(fixed) == len(random) == 1 and not random[0] >= fixed[0] * (1 - 1e-9):
        warn(
            "The between-study variance came out negative, so the random-effects rows are "
            "missing. With no excess variance, use the fixed effect."
        )
        _blank(draft, terms.str.startswith("random effect"))


def is_mixed_summary(sheet: Sheet) -> bool:
    """Recognise the table of a MixedLM summary."""
    return sheet.has("Coef.", "Std.Err.", "z")


def fill_mixed_summary(draft: Draft) -> None:
    """Read the coefficients. Variances and covariances are the rows without a test."""
    fill_coefficients(draft)
    untested = np.isnan(draft.sheet.clues("z"))
    if untested.any():
        _blank(draft, untested & term_text(draft.sheet).str.endswith((" Var", " Cov")))


def _blank(draft: Draft, rows: Marks) -> None:
    if np.any(rows):
        draft.estimate, draft.se = (np.where(rows, np.nan, x) for x in (draft.estimate, draft.se))
