"""Any table with one estimate per row, and its SE or test statistic."""

import numpy as np
from scipy.special import ndtri, stdtrit

from bayesnull._util.names import listing
from bayesnull.adapters.tables.agreement import (
    Statistic,
    check_scale_without_statistic,
    check_statistic,
    ratio,
    tested_value,
    without_rank_tests,
)
from bayesnull.adapters.tables.choosing import STATISTICS, take_columns
from bayesnull.adapters.tables.degrees import Clue, interval_clue, p_clue, recover_df
from bayesnull.adapters.tables.draft import LOG_FIX, Draft, derive_units
from bayesnull.adapters.tables.printed import fill_printed, stated_level
from bayesnull.adapters.tables.rounding import Span, exactly, is_centred
from bayesnull.adapters.tables.sheet import T_WITH_DF, Sheet, key
from bayesnull.errors import BayesNullError

# Below this the df starts to matter.
_FEW_DF = 30
_DF_FIX = "Pass df= with the error degrees of freedom, or df=np.inf for z tests."


def fill_coefficients(draft: Draft) -> None:
    """Fill a draft from the columns that `PROGRAMS` knows, checking them against each other."""
    take_columns(draft)
    statistic = _statistic(draft)
    _settle_df_column(draft, statistic)
    if draft.estimate is None:
        draft.units_fix = draft.units_fix or _back_transformed(draft.sheet)
    elif draft.printed:
        if draft.df is None:
            _fill_df(draft, statistic)
        fill_printed(draft, statistic)
        return
    elif draft.se is None or draft.given & {"t", "se"} == {"t"}:
        if statistic is not None:
            _fill_from_statistic(draft, statistic)
    elif statistic is not None:
        statistic = check_statistic(draft, statistic)
    elif not draft.sheet.is_result:
        check_scale_without_statistic(draft)
    if statistic is not None and statistic.kind != "wald" and draft.t is None:
        draft.t = np.where(np.isinf(statistic.values), np.nan, statistic.values)
    is_usable = draft.estimate is not None and draft.se is not None
    if draft.df is None and (is_usable or (draft.t is not None and not draft.needs_units)):
        _fill_df(draft, statistic)


def _statistic(draft: Draft) -> Statistic | None:
    sheet = draft.sheet
    kind = next((kind for kind in STATISTICS if sheet.has(kind)), None)
    if draft.t is not None:
        return Statistic(kind or "t", draft.rows(draft.t)) if kind != "wald" else None
    if kind is None:
        return None
    has_se = draft.se is not None or draft.given & {"ci", "p"}
    only_confirms = draft.estimate is not None and has_se
    return Statistic(kind, sheet.clues(kind) if only_confirms else sheet.numbers(kind))


def _settle_df_column(draft: Draft, statistic: Statistic | None) -> None:
    """Find a df that has no column of its own, and pass over one that is not the error df."""
    sheet = draft.sheet
    if draft.df is None and any(program.z_tests for program in sheet.programs.values()):
        draft.df = np.inf
    if draft.df is None and sheet.has("statistic", "parameter"):
        parameter = sheet.clues("parameter")
        draft.offer(df=None if np.isnan(parameter).all() else parameter)
    if draft.df is None and (found := sheet.positions("t")):
        stated = T_WITH_DF.fullmatch(sheet.headings[found[0]])
        draft.offer(df=np.float64(stated[1]) if stated else None)
    if draft.df is None or "df" in draft.given:
        return
    is_z = statistic is not None and statistic.kind == "z"
    # Stata leaves the df of z tests blank.
    is_blank = is_z and bool(np.isnan(draft.df).all())
    draft.is_joint |= is_blank or bool(np.any(draft.df == 1))
    # SPSS heads a factor's rows with a joint test, which has more df and no estimate.
    is_one = np.any(draft.df == 1) and not np.any(
        (draft.df > 1) & (draft.estimate is None or ~np.isnan(draft.estimate))
    )
    if (is_z or sheet.has("wald") or sheet.has("ratio")) and not sheet.has("t"):
        # A model has a residual df even where its tests are z.
        is_model_df = (
            is_z and sheet.has("df") and "resid" in key(sheet.headings[sheet.positions("df")[0]])
        )
        if is_one or is_model_df or is_blank:
            draft.df = np.inf
    elif is_one and _counts_parameters(draft, statistic):
        draft.df = None
        draft.columns.pop("df", None)


def _counts_parameters(draft: Draft, statistic: Statistic | None) -> bool:
    """Tell whether a df of 1 is a numerator df. As an error df it would multiply the SE by 21."""
    sheet = draft.sheet
    if not sheet.has("t") and (sheet.has("f") or sheet.has("chi_square")):
        return True
    if "ratio" in draft.printed and statistic is None:
        return True
    # SAS counts each parameter before it gives the estimate and its test.
    places = [sheet.positions(role) for role in ("df", "estimate", "t")]
    if all(places) and places[0] < places[1] < places[2]:
        return True
    if not sheet.has("p") or (statistic is None and (draft.estimate is None or draft.se is None)):
        return False
    has_units = draft.estimate is not None and draft.se is not None and not draft.printed
    clue = p_clue(_t_span(draft, None if has_units else statistic), sheet.clues("p"))
    # One-sided p-values may be half as large, and adjusted ones are larger.
    return not Clue(clue.point, Span(clue.tail.low, 2 * clue.tail.high)).allows(1.0).all()


def _fill_from_statistic(draft: Draft, statistic: Statistic) -> None:
    sheet, is_own = draft.sheet, "t" not in draft.given
    if is_own and "estimate" not in draft.given:
        _refuse_descriptive_mean(sheet)
    if statistic.kind == "statistic" and draft.df is not None:
        statistic = without_rank_tests(statistic, draft.df)
    draft.offer(t=statistic.as_t(draft.effect))
    if is_own and draft.df is None and statistic.kind in ("t", "statistic") and sheet.has("p"):
        draft.is_joint = True
        draft.df = recover_df([p_clue(statistic.span(), sheet.clues("p"))])
    derive_units(draft, tested_value(draft, statistic) if is_own else None)


def _refuse_descriptive_mean(sheet: Sheet) -> None:
    """Refuse a mean beside t and no SE, since it is as often one group's as the difference."""
    found = sheet.positions("estimate")
    if key(sheet.headings[found[0]]) in ("mean", "m") and not sheet.has("lower", "upper"):
        name = sheet.labels[found[0]]
        raise BayesNullError(
            f"The table does not show that its statistic tests column {name!r} against 0. If it "
            f"does, pass estimate={name!r}. Otherwise give the difference as estimate=, or the "
            "value tested as null= beside it."
        )


def _t_span(draft: Draft, statistic: Statistic | None) -> Span:
    return statistic.span() if statistic else ratio(draft.effect, draft.rows(draft.se))


def _fill_df(draft: Draft, statistic: Statistic | None) -> None:
    """Leave the df infinite only if nothing in the table is a sign of a t distribution."""
    if not len(draft.index) or (statistic is not None and statistic.kind in ("z", "wald")):
        return
    sheet, clues = draft.sheet, list[Clue]()
    if sheet.has("p") and (statistic is not None or not draft.printed):
        clues.append(p_clue(_t_span(draft, statistic), sheet.clues("p")))
    unread = (at for at in sheet.positions("other_df") if "df" not in sheet.roles(at))
    unknown = [sheet.labels[at] for at in unread if sheet.has_digits(at)]
    is_z = statistic is None and not sheet.has("f") and not unknown
    is_z = is_z and all(clue.allows(np.inf).all() for clue in clues)
    has_own_se = "se" not in draft.given and not draft.printed
    if sheet.has("lower", "upper") and draft.se is not None and has_own_se:
        level = stated_level(sheet.labels[sheet.positions("lower")[0]])
        tail = (1 - (level or 0.95)) / 2
        clues.append(interval_clue(sheet.clues("lower"), sheet.clues("upper"), draft.se, tail))
        if is_z and clues[-1].allows(np.inf).all():
            return
        is_z = is_z and not _suggests_few_df(draft, clues[-1], level)
    elif is_z:
        return
    draft.is_joint = True
    # A rounded 99% z interval looks like a 95% one with 5 df, so only p-values may be rounded.
    draft.df = recover_df(clues, exact_only=not sheet.has("p"))
    if draft.df is None and unknown:
        raise BayesNullError(f"Column {listing(unknown)} may hold the df.{draft.reading} {_DF_FIX}")
    if draft.df is None and not is_z and not (statistic is None and "se" in draft.given):
        reason = (
            "p-values or intervals, rounded or adjusted as they may be," if clues else "columns"
        )
        raise BayesNullError(
            f"The table has no error df, and its {reason} do not fix it.{draft.reading} {_DF_FIX}"
        )


def _suggests_few_df(draft: Draft, clue: Clue, level: float | None) -> bool:
    """Tell whether symmetric intervals could be those of t with few df, and are not plainly z."""
    lower, upper = draft.sheet.clues("lower"), draft.sheet.clues("upper")
    rows = is_centred(draft.rows(draft.estimate), lower, upper) & np.isfinite(clue.point.low)
    reach = Span(clue.point.low[rows], clue.point.high[rows])
    quantiles = (1 + np.array([level] if level else [0.9, 0.95]))[:, None] / 2
    # Some people take two SEs for 95%.
    plain = [*ndtri(quantiles).ravel(), 1.96, 2.0]
    if any(reach.meets(exactly(value)).all() for value in plain):
        return False
    # An 80% interval with few df can be narrower than any of those.
    few = stdtrit(np.arange(1, _FEW_DF), quantiles if level else np.r_[quantiles, [[0.9]]]).ravel()
    many = zip(ndtri(quantiles), stdtrit(_FEW_DF, quantiles), strict=True)
    is_many = np.any([reach.meets(Span(*ends)) for ends in many], axis=0) | (reach.high < plain[0])
    return not is_many.all() or any(reach.meets(exactly(value)).all() for value in few)


def _back_transformed(sheet: Sheet) -> str:
    if found := sheet.positions("ratio"):
        how = "" if sheet.has("se") else " Give its interval as ci=(lower, upper), or p=."
        name = sheet.labels[found[0]]
        return f"Column {name!r} is exponentiated. {LOG_FIX.format(name=name)}{how}"
    if sheet.has("se") and (found := sheet.positions("response")):
        return (
            f"Column {sheet.labels[found[0]]!r} is back-transformed from the scale of its tests. "
            "Export it on the link scale (in emmeans, without type='response'), or name the "
            "columns with estimate= and se= to use them as they are."
        )
    return ""
