"""Check a table's estimate and SE against its own statistic and interval."""

from typing import NamedTuple

import numpy as np

from bayesnull._util.arrays import Floats, Mask, Values
from bayesnull._util.checks import refuse
from bayesnull._util.names import listing
from bayesnull._util.printed import t_quantile
from bayesnull.adapters.tables.degrees import p_clue
from bayesnull.adapters.tables.draft import LOG_FIX, Draft
from bayesnull.adapters.tables.rounding import (
    Span,
    around,
    exactly,
    hidden_null,
    is_typed_value,
    is_unrounded,
    printed,
    rounding_error,
)
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.errors import BayesNullError, warn

_CLOSE = 1e-6
_PROBE = 50
# Rounding that moves t by a tenth can move B by half.
_COARSE = 0.1
_USUAL_LEVELS = (0.95, 0.9, 0.99, 0.8, 0.975, 0.999)


class Statistic(NamedTuple):
    """A table's test statistic. `kind` is its role in `PROGRAMS`: t, z, statistic or wald."""

    kind: str
    values: Floats

    def span(self, rows: Mask | slice = slice(None)) -> Span:
        """Give the range on the t scale. Nobody prints a statistic without decimals."""
        span = printed(self.values[rows], 0.1)
        return Span(*np.sqrt(span.size())) if self.kind == "wald" else span

    def as_t(self, effect: Floats) -> Floats:
        """Give the values on the t scale. A Wald χ² takes the sign of its effect."""
        is_squared = self.kind == "wald"
        return np.sign(effect) * np.sqrt(np.abs(self.values)) if is_squared else self.values


def ratio(estimate: Floats, se: Floats, null: Values = 0.0) -> Span:
    """Give the range of (estimate − null) / SE that rounding allows."""
    # A printed 0.00 has as many decimals as its SE.
    coarsest = np.where(estimate == 0, 2 * rounding_error(se), 1.0)
    return printed(estimate, coarsest).minus(null).over(printed(se))


def disagrees(statistic: Statistic, estimate: Floats, se: Floats, null: Values) -> Mask:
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
    draft.is_joint |= bool(bad.any() or np.any((draft.effect < 0) & (statistic.values > 0)))
    if not bad.any():
        _warn_if_coarse(draft, statistic)
        return statistic

    def fits(null: Values, candidate: Statistic = statistic) -> bool:
        return not disagrees(candidate, estimate, se, null).any()

    is_own_choice = "null" in draft.given or draft.sheet.is_result
    if _null_is_a_ratio(draft) and fits(np.log(draft.null_or_zero)):
        draft.null = np.log(draft.null_or_zero)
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
            f"They give {(draft.effect / se)[bad][0]:.4g} in the first such row."
            f"{draft.reading} If the test was against another value, pass it as null=. If a "
            "column was misread, or the statistic tests something else, name the right ones with "
            "estimate= and se=. For an SE that the test did not use, pass its values, as in "
            "se=table['SE'].",
            draft.index,
        )
    return statistic


def without_rank_tests(statistic: Statistic, df: Values) -> Statistic:
    """Blank the rows of rank tests, which share a column with t-tests and have no df."""
    return statistic._replace(values=np.where(np.isnan(df), np.nan, statistic.values))


def _warn_if_coarse(draft: Draft, statistic: Statistic) -> None:
    if statistic.kind == "wald" or draft.has_new_se or draft.sheet.is_result:
        return
    rebuilt, shown = np.abs(draft.effect / draft.rows(draft.se)), np.abs(statistic.values)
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
    estimate = draft.rows(draft.estimate)
    if not (sheet.has("p") or sheet.has("lower", "upper")) or not _could_be_ratios(estimate):
        return
    estimate, se = estimate[rows], draft.rows(draft.se)[rows]
    if has_log_interval(sheet, estimate, se):
        refuse_exponentiated(draft)
    if sheet.has("p"):
        p = sheet.clues("p")[rows]
        plain, logged = p_clue(ratio(estimate, se), p), p_clue(log_ratio(estimate, se), p)
        df = np.inf if draft.df is None else draft.rows(draft.df)[rows]
        if logged.allows(df).all() and not plain.allows(df).all():
            refuse_exponentiated(draft)


def refuse_exponentiated(draft: Draft) -> None:
    """Refuse an odds, hazard or risk ratio that was not declared as one."""
    raise BayesNullError(
        "The estimate is exponentiated, like an odds or hazard ratio: the table's tests are of "
        f"its log. {LOG_FIX.format(name=draft.columns.get('estimate', 'estimate'))}"
    )


def log_ratio(estimate: Floats, se: Floats) -> Span:
    """Give the range of log(estimate) / SE that rounding allows."""
    with np.errstate(divide="ignore"):
        return Span(*np.log(printed(estimate).size())).over(printed(se))


def _is_exponentiated(statistic: Statistic, estimate: Floats, se: Floats) -> bool:
    if not _could_be_ratios(estimate):
        return False
    estimate = np.where(estimate > 0, estimate, np.nan)
    shown, logged = statistic.span(), log_ratio(estimate, se)
    logged = logged.size() if statistic.kind == "wald" else logged
    by_delta_method = logged.over(Span(*(1 / np.array(printed(estimate))[::-1])))
    return bool(logged.meets(shown).all() or by_delta_method.meets(shown).all())


def _null_is_a_ratio(draft: Draft) -> bool:
    """Tell whether emmeans' null of 1 stands beside an estimate whose log has been taken."""
    is_column = draft.null is not None and "null" not in draft.given
    return is_column and draft.sheet.has("ratio") and not np.any(draft.null_or_zero <= 0)


def _is_statsmodels_contrast(draft: Draft, statistic: Statistic) -> bool:
    """In `t_test(...).summary_frame()` nothing but a right-hand side can move the statistic."""
    if not draft.sheet.has("coef", "std err", "Conf. Int. Low") or "estimate" in draft.given:
        return False
    is_exact = is_unrounded(statistic.values).any() and is_unrounded(draft.rows(draft.se)).any()
    return bool(is_exact) and not draft.has_new_se


def tested_value(draft: Draft, statistic: Statistic) -> Values:
    """Give the value that t was computed against, without which t does not fix the SE.

    The interval gives the SE a second time, so it tells whether t tested the null wanted now, or
    0. Any other value is recovered if the numbers are exact, and asked for otherwise.
    """
    sheet = draft.sheet
    df = np.inf if statistic.kind in ("z", "wald") else draft.df
    if not sheet.has("lower", "upper") or df is None:
        return draft.null_or_zero
    estimate, t, draft.is_joint = draft.rows(draft.estimate), draft.rows(draft.t), True
    with np.errstate(all="ignore"):
        if has_log_interval(sheet, estimate, np.log(estimate) / t):
            refuse_exponentiated(draft)
    lower, upper = sheet.clues("lower"), sheet.clues("upper")
    bound = np.where(np.isinf(lower), upper, lower)
    sides = np.where(np.isinf(lower) | np.isinf(upper), 1.0, 2.0)
    reach = np.abs(bound - estimate)
    reach_span = around(reach, rounding_error(bound) + rounding_error(estimate) + 1e-6 * reach)
    candidates = [
        (value, printed(estimate).minus(value).size().over(statistic.span().size()))
        for value in ([0.0] if draft.null is None else [draft.null, 0.0])
    ]
    tested = np.full(len(t), np.nan)
    for level in _USUAL_LEVELS:
        critical = _critical(df, level, sides)
        implied = reach_span.over(exactly(critical))
        for value, se_span in candidates:
            tested = np.where(np.isnan(tested) & se_span.meets(implied), value, tested)
        if not np.isnan(tested).any():
            return tested
    for level in _USUAL_LEVELS:
        se = reach / _critical(df, level, sides)
        found = np.isnan(tested) & is_unrounded(t) & is_typed_value(estimate, se, t)
        tested = np.where(found, hidden_null(estimate, se, t, 1e-8), tested)
    if draft.null is None:
        refuse(
            np.isnan(tested),
            t,
            "The test statistic must agree with the estimate and its confidence interval",
            "If the test was against a value other than 0, pass it as null=. If the interval is "
            "adjusted or of an unusual level, pass null=0. For a ratio, pass ratio=True.",
            draft.index,
        )
        draft.null = tested
    return np.where(np.isnan(tested), draft.null, tested)


def _critical(df: Values, level: float, sides: Floats) -> Floats:
    return np.asarray(t_quantile(df, 1 - (1 - level) / sides))
