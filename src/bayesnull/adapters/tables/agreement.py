"""Check a table's estimate and SE against its own statistic."""

from typing import NamedTuple

import numpy as np

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import refuse
from bayesnull._util.names import listing
from bayesnull.adapters.tables.degrees import p_clue
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.nulls import hidden_null
from bayesnull.adapters.tables.rounding import Marks, Span, is_unrounded, printed, rounding_error
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.errors import BayesNullError, warn

LOG_FIX = (
    "The prior's units would be unclear, so take logs: estimate=np.log(table[{name!r}]). If the SE "
    "is on the ratio scale too, as in emmeans, add se=table['SE'] / table[{name!r}] and null=0."
)
_CLOSE = 1e-6
_PROBE = 50
# Rounding that moves t by a tenth can move B by half.
_COARSE = 0.1


class Statistic(NamedTuple):
    """A table's test statistic. `kind` is its role in `headings`: t, z, statistic or wald."""

    kind: str
    values: Floats

    def span(self, rows: Marks = ...) -> Span:
        """Give the range on the t scale. Nobody prints a statistic without decimals."""
        span = printed(self.values[rows], 0.1)
        return Span(*np.sqrt(span.size())) if self.kind == "wald" else span


def ratio(estimate: Floats, se: Floats, null: Floats = 0.0) -> Span:
    """Give the range of (estimate − null) / SE that rounding allows."""
    # A printed 0.00 has as many decimals as its SE.
    coarsest = np.where(estimate == 0, 2 * rounding_error(se), 1.0)
    return printed(estimate, coarsest).minus(null).over(printed(se))


def disagrees(statistic: Statistic, estimate: Floats, se: Floats, null: Floats) -> Marks:
    """Mark the rows whose statistic is not (estimate − null) / SE, up to rounding."""
    estimate, se, null, shown = np.broadcast_arrays(estimate, se, null, statistic.values)
    bad = np.abs((estimate - null) / se - shown) > _CLOSE * (1 + np.abs(shown))
    if bad.any():
        rebuilt = ratio(estimate[bad], se[bad], null[bad])
        # Papers often print |t|.
        is_unsigned = not np.any(shown < 0)
        bad[bad] = ~(rebuilt.size() if is_unsigned else rebuilt).meets(statistic.span(bad))
    return bad


def check_statistic(draft: Draft, statistic: Statistic) -> Statistic:
    """Explain a statistic that differs from (estimate − null) / SE, or refuse the table."""
    estimate, se = draft.rows(draft.estimate), draft.rows(draft.se)
    if statistic.kind == "statistic" and draft.df is not None:
        statistic = without_rank_tests(statistic, draft.df)
    bad = disagrees(statistic, estimate, se, draft.null_or_zero)
    if not bad.any():
        _warn_if_coarse(draft, statistic)
        return statistic

    def fits(null: Floats, candidate: Statistic = statistic) -> bool:
        return not disagrees(candidate, estimate, se, null).any()

    is_own_choice = "null" in draft.given or draft.sheet.is_result
    if _null_is_a_ratio(draft) and fits(np.log(draft.null)):
        draft.null = np.log(draft.null)
    elif is_own_choice and fits(0.0):
        pass
    elif "estimate" in draft.given and fits(0.0, statistic._replace(values=-statistic.values)):
        return statistic._replace(values=-statistic.values)
    elif statistic.kind == "statistic" and fits(0.0, Statistic("wald", statistic.values)):
        return Statistic("wald", statistic.values)
    elif _is_exponentiated(statistic, estimate, se):
        refuse_exponentiated(draft)
    elif _is_statsmodels_contrast(draft, statistic):
        draft.offer(null=hidden_null(estimate, se, statistic.values))
    elif "t" in draft.given or not (draft.has_new_se or draft.sheet.is_result):
        refuse(
            bad,
            statistic.values,
            "The test statistic must equal (estimate − null) / SE up to rounding",
            f"They give {draft.rows(draft.effect / se)[bad][0]:.4g} in the first such row. If the "
            "test was against another value, pass it as null=. If a column was misread, or the "
            "statistic tests something else, name the right ones with estimate= and se=. For an "
            "SE that the test did not use, pass its values, as in se=table['SE'].",
            draft.index,
        )
    return statistic


def without_rank_tests(statistic: Statistic, df: Floats) -> Statistic:
    """Blank the rows of rank tests, which share a column with t-tests and have no df."""
    return statistic._replace(values=np.where(np.isnan(df), np.nan, statistic.values))


def _warn_if_coarse(draft: Draft, statistic: Statistic) -> None:
    if statistic.kind == "wald" or draft.has_new_se or draft.sheet.is_result:
        return
    rebuilt, shown = np.abs(draft.rows(draft.effect / draft.se)), np.abs(statistic.values)
    coarse = np.abs(rebuilt - shown) > _COARSE * np.maximum(shown, 2)
    if coarse.any():
        warn(
            f"The estimate and SE are so rounded that they give a statistic of "
            f"{rebuilt[coarse][0]:.3g} where the table has {shown[coarse][0]:.3g}, so the Bayes "
            f"factor is unreliable in {np.count_nonzero(coarse):,} of its rows, starting with "
            f"{listing(draft.index[coarse][:5])}. Use the table with more decimals."
        )


def has_log_interval(sheet: Sheet, estimate: Floats, log_se: Floats) -> bool:
    """Tell whether the interval is the exponential of log(estimate) ± a few `log_se`."""
    if not sheet.has("lower", "upper") or not _could_be_ratios(estimate):
        return False
    lower, upper, estimate, log_se = (
        values[:_PROBE] for values in (sheet.clues("lower"), sheet.clues("upper"), estimate, log_se)
    )
    slack = rounding_error(lower) + rounding_error(upper) + 2 * rounding_error(estimate)
    with np.errstate(all="ignore"):
        lopsided = (lower > 0) & (lower + upper - 2 * estimate > slack)
        reach = np.log(upper / np.where(lower > 0, lower, np.nan)) / (2 * log_se)
    # From a 90% to a 99% interval, with room for profile-likelihood ones.
    misfit = (reach < 1.5) | (reach > 2.9)
    return bool(lopsided.any() and not np.any((lower < 0) | misfit))


def _could_be_ratios(estimate: Floats) -> bool:
    """Allow zeros among them, since a small ratio is often printed as 0.00."""
    return bool(np.any(estimate > 0) and not np.any(estimate < 0))


def check_scale_without_statistic(draft: Draft) -> None:
    """Refuse a ratio with a log-scale SE when only its interval or p-value gives it away."""
    sheet, rows = draft.sheet, slice(_PROBE)
    if not (sheet.has("p") or sheet.has("lower", "upper")) or not _could_be_ratios(draft.estimate):
        return
    estimate, se = draft.rows(draft.estimate)[rows], draft.rows(draft.se)[rows]
    if has_log_interval(sheet, estimate, se):
        refuse_exponentiated(draft)
    if sheet.has("p"):
        p = sheet.clues("p")[rows]
        plain, logged = p_clue(ratio(estimate, se), p), p_clue(_log_ratio(estimate, se), p)
        df = np.inf if draft.df is None else draft.rows(draft.df)[rows]
        if logged.allows(df).all() and not plain.allows(df).all():
            refuse_exponentiated(draft)


def refuse_exponentiated(draft: Draft) -> None:
    """Refuse an odds, hazard or risk ratio, showing how to take its log."""
    found = draft.sheet.positions("estimate") or draft.sheet.positions("ratio")
    name = draft.sheet.labels[found[0]] if found else "estimate"
    raise BayesNullError(
        "The estimate is exponentiated, like an odds or hazard ratio: the table's tests are of "
        f"its log. {LOG_FIX.format(name=name)}"
    )


def _log_ratio(estimate: Floats, se: Floats) -> Span:
    with np.errstate(divide="ignore"):
        return Span(*np.log(printed(estimate).size())).over(printed(se))


def _is_exponentiated(statistic: Statistic, estimate: Floats, se: Floats) -> bool:
    if not _could_be_ratios(estimate):
        return False
    estimate = np.where(estimate > 0, estimate, np.nan)
    shown, logged = statistic.span(), _log_ratio(estimate, se)
    logged = logged.size() if statistic.kind == "wald" else logged
    by_delta_method = logged.over(Span(*(1 / np.array(printed(estimate))[::-1])))
    return bool(logged.meets(shown).all() or by_delta_method.meets(shown).all())


def _null_is_a_ratio(draft: Draft) -> bool:
    """Tell whether emmeans' null of 1 stands beside an estimate whose log has been taken."""
    is_column = draft.null is not None and "null" not in draft.given
    return is_column and draft.sheet.has("ratio") and not np.any(draft.null <= 0)


def _is_statsmodels_contrast(draft: Draft, statistic: Statistic) -> bool:
    """In `t_test(...).summary_frame()` nothing but a right-hand side can move the statistic."""
    if not draft.sheet.has("coef", "std err", "Conf. Int. Low") or "estimate" in draft.given:
        return False
    is_exact = is_unrounded(statistic.values).any() and is_unrounded(draft.se).any()
    return bool(is_exact) and not draft.has_new_se
