"""Use a confidence interval to vouch for an SE taken from t."""

import numpy as np
from scipy.special import stdtrit

from bayesnull.adapters.tables.agreement import Statistic
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.nulls import hidden_null, is_typed_value
from bayesnull.adapters.tables.rounding import Span, around, is_unrounded, printed, rounding_error
from bayesnull.errors.checks import Floats, refuse

_USUAL_LEVELS = (0.95, 0.9, 0.99, 0.8, 0.975, 0.999)


def check_null_against_interval(draft: Draft, statistic: Statistic) -> None:
    """Make sure that estimate / t is the SE, which it is not if t tests another null.

    The interval gives the SE a second time. Where the two differ, the null is recovered if the
    numbers are exact, and asked for otherwise.
    """
    sheet = draft.sheet
    df = np.inf if statistic.kind in ("z", "wald") else draft.df
    if not sheet.has("lower", "upper") or df is None or draft.null is not None:
        return
    estimate, t = draft.rows(draft.estimate), draft.rows(draft.t)
    lower, upper = sheet.clues("lower"), sheet.clues("upper")
    bound = np.where(np.isinf(lower), upper, lower)
    sides = np.where(np.isinf(lower) | np.isinf(upper), 1, 2)
    reach = np.abs(bound - estimate)
    se_span = printed(estimate).size().over(statistic.span().size())
    reach_span = around(reach, rounding_error(bound) + rounding_error(estimate) + 1e-6 * reach)
    fits = np.zeros(len(t), dtype=bool)
    for level in _USUAL_LEVELS:
        critical = _critical(df, level, sides)
        fits |= se_span.meets(reach_span.over(Span(critical, critical)))
        if fits.all():
            return
    null = np.where(fits, 0.0, np.nan)
    for level in _USUAL_LEVELS:
        se = reach / _critical(df, level, sides)
        found = np.isnan(null) & is_unrounded(t) & is_typed_value(estimate, se, t)
        null = np.where(found, hidden_null(estimate, se, t, 1e-8), null)
    refuse(
        np.isnan(null),
        t,
        "The test statistic must agree with the estimate and its confidence interval",
        "If the test was against a value other than 0, pass it as null=. If the interval is "
        "adjusted or of an unusual level, pass null=0. For a ratio, pass its log as estimate=.",
        draft.index,
    )
    draft.null = null


def _critical(df: Floats, level: float, sides: Floats) -> Floats:
    return stdtrit(np.minimum(df, 1e10), 1 - (1 - level) / sides)
