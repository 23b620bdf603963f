"""`pg.pairwise_tests`, `pairwise_tukey` and `pairwise_gameshowell`: a test of A − B per row."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Mask
from bayesnull._util.checks import refuse
from bayesnull.adapters.pingouin.ttest import SE_TOLERANCE, two_group_n
from bayesnull.adapters.tables.draft import Draft, derive_units
from bayesnull.adapters.tables.rounding import (
    Span,
    around,
    exactly,
    is_unrounded,
    printed,
    rounding_error,
)
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.adapters.tables.terms import joined, label_text, term_text
from bayesnull.errors import BayesNullError

_OWN_DATA = "pass the mean differences as estimate=, or use frame.bayesnull.ttest(...)."
# scipy switches to the normal limit from here on.
_MOST_DF = 99_999
_PRECISION = 1e-9
# Each p-value is a double integral.
_MOST_CHECKED = 100


def is_pairwise(sheet: Sheet) -> bool:
    """Recognise the table, also when cut down to its main columns."""
    return sheet.has("A", "B") and (sheet.has("Parametric") or sheet.has("T", "dof"))


def fill_pairwise(draft: Draft) -> None:
    """Take the estimate from the two means, which `return_desc=True` adds, and the SE from T."""
    sheet = draft.sheet
    draft.take("t")
    draft.take("df", "dof")
    if draft.t is None and (draft.estimate is None or draft.se is None):
        raise BayesNullError(
            "Rank tests (parametric=False) have no standard error. Rerun pairwise_tests with "
            "parametric=True and return_desc=True."
        )
    draft.offer(term=_terms(sheet))
    draft.same_people = _repeated_factor(sheet)
    if draft.t is None:
        return
    draft.offer(n_eff=_effective_n(sheet))
    if "estimate" in draft.given and "se" not in draft.given:
        draft.se = None
    if draft.estimate is None and sheet.has("mean_A", "mean_B"):
        draft.offer(estimate=_mean_difference(draft))
    derive_units(draft, tested=None if "t" in draft.given else 0.0)
    draft.units_fix = (
        f"This pairwise_tests table has no means. Rerun it with return_desc=True, {_OWN_DATA}"
    )


def _terms(sheet: Sheet) -> pd.Index | None:
    """Name simple effects after their level, which stands between Contrast and A."""
    before = sheet.positions("A")[0] - 1
    if sheet.positions("Contrast")[:1] != [before - 1]:
        return None
    terms = joined([label_text(sheet, before, bare=True), term_text(sheet)])
    return terms if terms.is_unique else None


def _repeated_factor(sheet: Sheet) -> list[int]:
    """Find the label columns whose values are not separate samples."""
    contrasts = sheet.positions("Contrast")
    before, paired = sheet.positions("A")[0] - 1, sheet.text("Contrast")[_is_paired(sheet)]
    return contrasts + [before] * bool(paired.eq(sheet.headings[before].strip()).any())


def _is_paired(sheet: Sheet) -> Mask:
    return sheet.text("Paired").str.casefold().isin(["true", "1", "1.0"]).to_numpy()


def _cohens_d(sheet: Sheet, total: Floats) -> Span | None:
    """Give the range of Cohen's d, undoing Hedges' correction for `total` observations."""
    if sheet.has("cohen"):
        return printed(sheet.clues("cohen"), 0.1)
    if not sheet.has("hedges"):
        return None
    correction = 1 - 3 / (4 * total - 9)
    return printed(sheet.clues("hedges"), 0.1).over(exactly(correction))


def _effective_n(sheet: Sheet) -> Floats | None:
    if not sheet.has("Paired", "T", "dof"):
        return None
    df = sheet.numbers("dof")
    d = _cohens_d(sheet, df + 2)
    groups = np.nan if d is None else two_group_n(sheet.numbers("T"), (d.low + d.high) / 2, df)
    return np.where(_is_paired(sheet), df + 1, groups)


def _mean_difference(draft: Draft) -> Floats:
    sheet = draft.sheet
    first, second = sheet.numbers("mean_A"), sheet.numbers("mean_B")
    difference = first - second
    # Means of whole scores are short decimals too, so only a short T shows rounding.
    error = 2 * np.min(
        [rounding_error(column) for column in (first, second, draft.rows(draft.t))], axis=0
    )
    problems = {
        "mean_A − mean_B must be large enough for its rounding to fix the SE within 2%": (
            (error > SE_TOLERANCE * np.abs(difference)) & (draft.t != 0),
            f"Use the table before it was rounded, {_OWN_DATA}",
        ),
        "mean_A − mean_B must come from the same subjects as the paired test": (
            _uses_other_subjects(sheet, around(difference, error)),
            f"Rerun with nan_policy='listwise', {_OWN_DATA}",
        ),
    }
    for rule, (bad, fix) in problems.items():
        if draft.needs_units:
            refuse(bad, difference, rule, fix, draft.index)
        difference = np.where(bad, np.nan, difference)
    return difference


def _uses_other_subjects(sheet: Sheet, difference: Span) -> Mask:
    """Detect nan_policy='pairwise': the effect size uses complete pairs, and the means do not."""
    d = _cohens_d(sheet, 2 * (sheet.numbers("dof") + 1)) if sheet.has("dof") else None
    if d is None or not sheet.has("std_A", "std_B"):
        return np.zeros(len(sheet.frame), dtype=bool)
    spreads = printed(sheet.clues("std_A")), printed(sheet.clues("std_B"))
    average = Span(*(np.hypot(*ends) / np.sqrt(2) for ends in zip(*spreads, strict=True)))
    return _is_paired(sheet) & ~difference.over(average).meets(d)


def is_posthoc(sheet: Sheet) -> bool:
    """Recognise either table."""
    return sheet.has("A", "B", "diff", "se")


def fill_posthoc(draft: Draft) -> None:
    """Read A − B and its SE. Tukey's table omits the df, so solve its p-values for them."""
    draft.take("estimate", "diff")
    for role in ("se", "df"):
        draft.take(role)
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
    is_stacked = term_text(sheet)[~np.isnan(q)].duplicated().any()
    checked = np.flatnonzero(~np.isnan(q)) if is_stacked else best
    is_whole = abs(root - df) < max(1e-3, 1e-5 * df)
    if np.size(checked) > _MOST_CHECKED:
        return None
    return df if is_whole and np.all(np.abs(excess(df, checked)) < _PRECISION) else None
