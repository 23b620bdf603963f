"""Decide which column is which, where the table leaves one reading.

A heading proposes a column. If others compete with it, the table's own tests must single it out.
"""

import re
from itertools import product

import numpy as np

from bayesnull._util.checks import refuse
from bayesnull._util.names import listing
from bayesnull._util.printed import t_quantile
from bayesnull.adapters.tables.agreement import Statistic, disagrees, ratio
from bayesnull.adapters.tables.degrees import p_clue, recover_df
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.programs import GUESSES
from bayesnull.adapters.tables.rounding import is_centred
from bayesnull.adapters.tables.sheet import Sheet, is_among
from bayesnull.errors import BayesNullError

# Beside a statistic and its df, JASP's z belongs to the rank tests.
STATISTICS = ("t", "statistic", "z", "wald")


def take_columns(draft: Draft) -> None:
    """Fill the estimate, SE, df, null and n_eff from the columns that hold them."""
    sheet = draft.sheet
    if "ratio" in draft.printed and "estimate" not in draft.given and sheet.has("ratio"):
        draft.estimate = None
        draft.take("estimate", "ratio")
    _drop_rivals(draft)
    for role in ("estimate", "se", "df", "null", "n_eff"):
        draft.take(role)
    if draft.estimate is None and not draft.given & {"se", "t"}:
        _take_effect_size(draft)
    if draft.se is None and sheet.has("variance") and not draft.given & {"t", "ci", "p"}:
        variance = sheet.numbers("variance")
        refuse(variance <= 0, variance, "A variance must be positive", "Check it.", draft.index)
        draft.offer(se=np.sqrt(variance))
    if not sheet.is_result and draft.estimate is not None:
        _refuse_doubts(draft)


def _take_effect_size(draft: Draft) -> None:
    """Take a standardized effect only with its own SE. Beside t alone, it is not in raw units."""
    sheet = draft.sheet
    found = sheet.positions("effect_size")
    if len(found) == 1 and [found[0] + 1] == sheet.positions("se") and not sheet.is_text(found[0]):
        draft.take("estimate", "effect_size")


def _drop_rivals(draft: Draft) -> None:
    """Of several estimates, SEs or dfs, keep the ones that alone agree with the tests."""
    sheet = draft.sheet
    estimates, ses, dfs = (
        sheet.candidates(role) if getattr(draft, role) is None else []
        for role in ("estimate", "se", "df")
    )
    if max(len(estimates), len(ses), len(dfs)) < 2:
        return
    draft.is_joint = True
    kind = next(filter(sheet.has, STATISTICS), None)
    if kind is None or len(sheet.candidates(kind)) > 1 or draft.printed:
        statistic = None
    else:
        statistic = Statistic(kind, sheet.clues(kind))

    def values(at: int | None, known: object) -> np.typing.NDArray[np.float64]:
        return draft.rows(np.asarray(known, dtype=float)) if at is None else sheet.clues(at)

    def fits(estimate_at: int | None, se_at: int | None, df_at: int | None) -> bool:
        estimate, se = values(estimate_at, draft.estimate), values(se_at, draft.se)
        with np.errstate(all="ignore"):
            if statistic and disagrees(statistic, estimate, se, draft.null_or_zero).any():
                return False
        if df_at is None or len(dfs) == 1:
            return True
        # A column of ones counts parameters.
        df = sheet.clues(df_at)
        t = statistic.span() if statistic else ratio(estimate, se)
        return bool(np.any(df > 1) and p_clue(t, sheet.clues("p")).allows(df).all())

    options: list[list[int | None]] = [[*found] for found in (estimates, ses, dfs)]
    readings = product(*(found or [None] for found in options))
    left = [reading for reading in readings if not len(draft.index) or fits(*reading)]
    if len(left) == 1 or not len(draft.index):
        for at in {*estimates, *ses, *dfs} - set(left[0]):
            sheet.ignore(at)


def _refuse_doubts(draft: Draft) -> None:
    """Refuse a guessed estimate, or an SE that may be another column's, unless tests confirm it."""
    sheet = draft.sheet
    at = {role: sheet.labels.index(v) for role, v in draft.columns.items() if v in sheet.labels}
    if draft.se is not None and any(map(sheet.has, STATISTICS)) and not draft.has_new_se:
        return
    doubt, estimate = "", at.get("estimate")
    if "se" in at and "se" not in draft.given and estimate is not None:
        owner = at["se"] - 1
        is_general = not re.search("diff|log|ln", sheet.keys.get(at["se"], ""))
        is_result = bool({"estimate", "summary", "ratio"} & set(sheet.roles(owner)))
        # An unknown measure may be a second estimate or, beside a difference, one group's mean.
        if owner > (-1 if "diff" in sheet.keys[estimate] else estimate) and not sheet.roles(owner):
            is_result = _has_fractions(sheet, owner)
        # lifelines and R put exp(coef) between coef and se(coef).
        is_general &= sheet.keys.get(at["se"]) != "se" + sheet.keys[estimate]
        is_general &= (draft.columns["estimate"], draft.columns["se"]) != ("estimate", "se")
        if is_general and owner != estimate and is_result and not sheet.is_text(owner):
            doubt = f"The SE may belong to column {sheet.labels[owner]!r}."
            doubt += " Name the estimate's own with se=, or name its column with estimate=."
    if "estimate" not in draft.given and estimate is not None and draft.se is not None:
        is_guess = is_among(sheet.keys[estimate], GUESSES) and at.get("se") != estimate + 1
        unknown = (c for c in sheet.keys if not sheet.roles(c) and c not in at.values())
        rivals = [sheet.labels[c] for c in unknown if is_guess and _has_fractions(sheet, c)]
        if rivals:
            doubt = f"The estimate could also be {listing(rivals)}. Name it with estimate=."
    if doubt and not _is_confirmed(draft):
        raise BayesNullError(
            f"Nothing in the table confirms which column is which.{draft.reading} {doubt}"
        )


def _is_confirmed(draft: Draft) -> bool:
    """Tell whether the p-values or intervals follow from the estimate and SE."""
    sheet, estimate, se = draft.sheet, draft.rows(draft.estimate), draft.rows(draft.se)
    draft.is_joint = True
    p, lower, upper = map(sheet.clues, ("p", "lower", "upper"))
    if not len(draft.index):
        return True
    if not np.isnan(p).all():
        clue = p_clue(ratio(estimate, se, draft.null_or_zero), p)
        if clue.allows(np.inf if draft.df is None else draft.df).all():
            return True
        if draft.df is None and recover_df([clue]) is not None:
            return True
    with np.errstate(invalid="ignore"):
        reach = (upper - lower) / (2 * se)
    df = np.inf if draft.df is None else draft.df
    is_95 = ~(np.abs(reach / t_quantile(df, 0.975) - 1) > 0.05)
    return bool(np.isfinite(reach).any() and (is_centred(estimate, lower, upper) & is_95).all())


def _has_fractions(sheet: Sheet, position: int) -> bool:
    numbers = sheet.clues(position)
    return bool(np.any(np.abs(numbers - np.rint(numbers)) > 0))
