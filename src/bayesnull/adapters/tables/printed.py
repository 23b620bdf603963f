"""Apply the caller's `ci`, `level`, `p` and `ratio` to a table."""

import re

import numpy as np

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.checks import se_from_t
from bayesnull._util.printed import on_log_scale, se_from_interval, se_from_p
from bayesnull.adapters.tables.agreement import Statistic, log_ratio
from bayesnull.adapters.tables.degrees import p_clue
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.programs import RATIOS
from bayesnull.adapters.tables.rounding import Span, printed
from bayesnull.adapters.tables.sheet import LOG_RATIO, is_among, key
from bayesnull.errors import BayesNullError


def stated_level(label: object) -> float | None:
    """Give the confidence level in the heading of a limit, if it has one."""
    found = re.search(r"(?<![\d.])(80|90|95|99)(?!\d|\.\d)", str(label))
    return int(found[1]) / 100 if found else None


def fill_printed(draft: Draft, statistic: Statistic | None = None) -> None:
    """Get the SE from an interval or p-value, and put a ratio and its null on the log scale."""
    given, index, shown = draft.printed, draft.index, draft.rows(draft.estimate)
    df, is_ratio = np.inf if draft.df is None else draft.df, "ratio" in given
    if is_ratio:
        _take_logs(draft)
    if "lower" in given:
        lower, upper = draft.rows(given["lower"]), draft.rows(given["upper"])
        # A base level has no effect, and an interval of no width.
        lower = np.where((lower == upper) & (lower == shown) & (shown == is_ratio), np.nan, lower)
        draft.se = se_from_interval(shown, lower, upper, df, _level(draft), is_ratio, index)
    elif "p" in given:
        draft.se = se_from_p(draft.effect, given["p"], df, index)
    elif draft.se is not None and draft.given & {"t", "se"} != {"t"}:
        draft.se = _se_of_log(draft, shown, statistic)
    elif statistic is not None:
        t = statistic.as_t(draft.effect)
        tested = draft.null_or_zero if "t" in draft.given else 0.0
        draft.se = se_from_t(draft.rows(draft.estimate) - tested, t, index)
    draft.t = None


def _level(draft: Draft) -> float:
    stated = stated_level(draft.columns.get("lower", ""))
    level: float = draft.printed.get("level", stated or 0.95)
    if stated is not None and level != stated:
        raise BayesNullError(
            f"Column {draft.columns['lower']!r} is headed as a {stated:.0%} limit. "
            f"Pass level={stated}, or rename it."
        )
    return level


def _take_logs(draft: Draft) -> None:
    heading = draft.estimate_key
    draft.scale = next((s for s, names in RATIOS.items() if is_among(heading, names)), "log ratio")
    draft.estimate = on_log_scale(draft.rows(draft.estimate), "estimate", draft.index)
    if draft.columns.get("estimate") == "estimate":
        # That column keeps the ratio, and must not pass for the log that the SE belongs to.
        draft.annotations[LOG_RATIO] = draft.estimate
    # A table's null of 0, as in lifelines, is the log already.
    if draft.null is not None and ("null" in draft.given or np.any(draft.null > 0)):
        draft.null = on_log_scale(draft.null, "null", draft.index)


def _se_of_log(draft: Draft, ratios: Floats, statistic: Statistic | None) -> Values:
    """Tell the SE of the log, as broom gives it, from the ratio's own, as Stata and emmeans do."""
    sheet, se = draft.sheet, draft.rows(draft.se)
    name = draft.columns.get("se")
    is_of_log = name is None or sheet.only is not None or re.search("log|ln|coef", key(str(name)))
    if is_of_log or not len(se):
        return se
    draft.is_joint = True
    with np.errstate(divide="ignore"):
        of_log = log_ratio(ratios, se)
        of_ratio = of_log.over(Span(*(1 / np.array(printed(ratios))[::-1])))
    options, p = [of_log.size(), of_ratio.size()], sheet.clues("p")
    if statistic is not None:
        fits = [bool(t.meets(statistic.span().size()).all()) for t in options]
    elif not np.isnan(p).all():
        df = np.inf if draft.df is None else draft.df
        fits = [bool(p_clue(t, p).allows(df).all()) for t in options]
    else:
        # An SE beside the coefficient is the coefficient's.
        fits = [sheet.has("estimate", "ratio"), False]
    if fits[0] or fits[1] or "se" in draft.given or sheet.log_ratio is not None:
        return se / ratios if fits[1] and not fits[0] else se
    raise BayesNullError(
        f"The table does not show whether column {name!r} is the SE of the ratio or of its log. "
        f"For the log's, pass se={name!r}. For the ratio's, divide it by the ratio and pass that "
        "as se=. Or give the interval as ci=(lower, upper)."
    )
