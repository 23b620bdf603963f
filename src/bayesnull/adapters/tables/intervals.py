"""Use a confidence interval to vouch for an SE taken from t."""

import numpy as np
from scipy.special import stdtrit

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import refuse
from bayesnull.adapters.tables.agreement import Statistic, has_log_interval, refuse_exponentiated
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.nulls import hidden_null, is_typed_value
from bayesnull.adapters.tables.rounding import Span, around, is_unrounded, printed, rounding_error

_USUAL_LEVELS = (0.95, 0.9, 0.99, 0.8, 0.975, 0.999)


def tested_value(draft: Draft, statistic: Statistic) -> Floats:
    """Give the value that t was computed against, without which t does not fix the SE.

    The interval gives the SE a second time, so it tells whether t tested the null wanted now, or
    0. Any other value is recovered if the numbers are exact, and asked for otherwise.
    """
    sheet = draft.sheet
    df = np.inf if statistic.kind in ("z", "wald") else draft.df
    if not sheet.has("lower", "upper") or df is None:
        return draft.null_or_zero
    estimate, t = draft.rows(draft.estimate), draft.rows(draft.t)
    with np.errstate(all="ignore"):
        if has_log_interval(sheet, estimate, np.log(estimate) / t):
            refuse_exponentiated(draft)
    lower, upper = sheet.clues("lower"), sheet.clues("upper")
    bound = np.where(np.isinf(lower), upper, lower)
    sides = np.where(np.isinf(lower) | np.isinf(upper), 1, 2)
    reach = np.abs(bound - estimate)
    reach_span = around(reach, rounding_error(bound) + rounding_error(estimate) + 1e-6 * reach)
    candidates = [
        (value, printed(estimate).minus(value).size().over(statistic.span().size()))
        for value in ([0.0] if draft.null is None else [draft.null, 0.0])
    ]
    tested = np.full(len(t), np.nan)
    for level in _USUAL_LEVELS:
        critical = _critical(df, level, sides)
        implied = reach_span.over(Span(critical, critical))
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
            "adjusted or of an unusual level, pass null=0. For a ratio, pass its log as estimate=.",
            draft.index,
        )
        draft.null = tested
    return np.where(np.isnan(tested), draft.null, tested)


def _critical(df: Floats, level: float, sides: Floats) -> Floats:
    return stdtrit(np.minimum(df, 1e10), 1 - (1 - level) / sides)
