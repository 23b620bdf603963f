"""Any table with one estimate per row, and its SE or test statistic."""

import numpy as np

from bayesnull.adapters.tables.agreement import (
    LOG_FIX,
    Statistic,
    check_scale_without_statistic,
    check_statistic,
    ratio,
)
from bayesnull.adapters.tables.completion import derive_units
from bayesnull.adapters.tables.degrees import Clue, interval_clue, p_clue, recover_df
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.intervals import check_null_against_interval
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.errors import BayesNullError


def fill_coefficients(draft: Draft) -> None:
    """Fill a draft from the headings in `headings`, checking the columns against each other."""
    for role in ("estimate", "se", "df", "null", "n_eff"):
        draft.take(role)
    statistic = _statistic(draft)
    _settle_df_column(draft, statistic)
    if draft.estimate is None:
        draft.units_fix = draft.units_fix or _back_transformed(draft.sheet)
    elif draft.se is None or draft.given & {"t", "se"} == {"t"}:
        if statistic is not None:
            _fill_from_statistic(draft, statistic)
    elif statistic is None:
        check_scale_without_statistic(draft)
    else:
        statistic = check_statistic(draft, statistic)
    if statistic is not None and statistic.kind != "wald" and draft.t is None:
        draft.t = np.where(np.isinf(statistic.values), np.nan, statistic.values)
    is_usable = draft.estimate is not None and draft.se is not None
    if draft.df is None and (is_usable or (draft.t is not None and not draft.needs_units)):
        _fill_df(draft, statistic)


def _statistic(draft: Draft) -> Statistic | None:
    sheet = draft.sheet
    kind = next((kind for kind in ("t", "z", "statistic", "wald") if sheet.has(kind)), None)
    if draft.t is not None:
        return Statistic(kind or "t", draft.rows(draft.t)) if kind != "wald" else None
    if kind is None:
        return None
    only_confirms = draft.estimate is not None and draft.se is not None
    return Statistic(kind, sheet.clues(kind) if only_confirms else sheet.numbers(kind))


def _settle_df_column(draft: Draft, statistic: Statistic | None) -> None:
    """Find df under broom's name for it, and pass over a Wald test's df of 1."""
    sheet = draft.sheet
    if draft.df is None and sheet.has("statistic", "parameter"):
        parameter = sheet.clues("parameter")
        draft.offer(df=None if np.isnan(parameter).all() else parameter)
    if draft.df is None or "df" in draft.given:
        return
    is_z = statistic is not None and statistic.kind == "z"
    if (is_z or sheet.has("wald") or sheet.has("ratio")) and not sheet.has("t"):
        is_wald_df = sheet.has("wald") or not np.any(draft.df > 1)
        if is_wald_df and not (sheet.is_result and np.all(draft.df != 1)):
            draft.df = np.inf


def _fill_from_statistic(draft: Draft, statistic: Statistic) -> None:
    t = statistic.values
    if statistic.kind == "wald":
        t = np.sign(draft.effect) * np.sqrt(np.abs(t))
    if statistic.kind == "statistic" and draft.df is not None:
        # Rank tests share the column with t-tests, and have no df.
        t = np.where(np.isnan(draft.df), np.nan, t)
    draft.offer(t=t)
    if "t" not in draft.given:
        check_null_against_interval(draft, statistic)
    derive_units(draft)


def _fill_df(draft: Draft, statistic: Statistic | None) -> None:
    if not len(draft.index) or (statistic is not None and statistic.kind in ("z", "wald")):
        return
    sheet, clues = draft.sheet, list[Clue]()
    if sheet.has("p"):
        t = statistic.span() if statistic else ratio(draft.rows(draft.effect), draft.rows(draft.se))
        clues.append(p_clue(t, sheet.clues("p")))
    # With no sign of a t distribution, this is a bare table of estimates and SEs.
    is_bare = statistic is None and all(clue.allows(np.inf).all() for clue in clues)
    if sheet.has("lower", "upper") and draft.se is not None and "se" not in draft.given:
        clues.append(interval_clue(sheet.clues("lower"), sheet.clues("upper"), draft.se))
    draft.df = recover_df(clues)
    if draft.df is None and not is_bare and not (statistic is None and "se" in draft.given):
        reason = (
            "p-values or intervals, rounded or adjusted as they may be," if clues else "columns"
        )
        raise BayesNullError(
            f"The table has no df, and its {reason} do not fix it. Pass df= with the error "
            "degrees of freedom, or df=np.inf for z tests."
        )


def _back_transformed(sheet: Sheet) -> str:
    if found := sheet.positions("ratio"):
        name = sheet.labels[found[0]]
        return f"Column {name!r} is exponentiated. {LOG_FIX.format(name=name)}"
    if sheet.has("se") and (found := sheet.positions("response")):
        return (
            f"Column {sheet.labels[found[0]]!r} is back-transformed from the scale of its tests. "
            "Export it on the link scale (in emmeans, without type='response'), or name the "
            "columns with estimate= and se= to use them as they are."
        )
    return ""
