"""`pg.pairwise_tests`: one t-test of A − B per row."""

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import refuse
from bayesnull.adapters.pingouin.sizes import two_group_n
from bayesnull.adapters.pingouin.ttest import SE_TOLERANCE
from bayesnull.adapters.tables.completion import derive_units
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.rounding import Marks, Span, around, printed, rounding_error
from bayesnull.adapters.tables.sheet import Sheet, as_text
from bayesnull.adapters.tables.terms import differences, prefixed
from bayesnull.errors import BayesNullError

_OWN_DATA = "pass the mean differences as estimate=, or use frame.bayesnull.ttest(...)."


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


def _terms(sheet: Sheet) -> pd.Index:
    """Name simple effects after their level, which stands between Contrast and A."""
    before = sheet.positions("A")[0] - 1
    level = pd.Series("", index=sheet.frame.index)
    if sheet.positions("Contrast")[:1] == [before - 1]:
        level = as_text(sheet.at(before)).replace("-", "")
    return prefixed(level, differences(sheet))


def _is_paired(sheet: Sheet) -> Marks:
    return sheet.text("Paired").str.casefold().isin(["true", "1", "1.0"]).to_numpy()


def _cohens_d(sheet: Sheet, total: Floats) -> Span | None:
    """Give the range of Cohen's d, undoing Hedges' correction for `total` observations."""
    if sheet.has("cohen"):
        return printed(sheet.clues("cohen"), 0.1)
    if not sheet.has("hedges"):
        return None
    correction = 1 - 3 / (4 * total - 9)
    return printed(sheet.clues("hedges"), 0.1).over(Span(correction, correction))


def _effective_n(sheet: Sheet) -> Floats:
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
    error = 2 * np.min([rounding_error(column) for column in (first, second, draft.t)], axis=0)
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


def _uses_other_subjects(sheet: Sheet, difference: Span) -> Marks:
    """Detect nan_policy='pairwise': the effect size uses complete pairs, and the means do not."""
    d = _cohens_d(sheet, 2 * (sheet.numbers("dof") + 1)) if sheet.has("dof") else None
    if d is None or not sheet.has("std_A", "std_B"):
        return np.zeros(len(sheet.frame), dtype=bool)
    spreads = printed(sheet.clues("std_A")), printed(sheet.clues("std_B"))
    average = Span(*np.hypot(*spreads) / np.sqrt(2))
    return _is_paired(sheet) & ~difference.over(average).meets(d)
