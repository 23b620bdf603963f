"""Recover an estimate and its SE from what papers print: a ratio, an interval or a p-value."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.checks import Labels, as_number, as_numbers, check_proportion, refuse
from bayesnull.errors import BayesNullError

_MOST_DECIMALS = 12


def t_quantile(df: Values, chance: Values) -> Values:
    """Give quantiles of t, each worked out once: they are slow, and few rows differ in both."""
    pairs = np.asarray(df + 1j * np.asarray(chance))
    if not pairs.ndim:
        return stdtrit(df, chance)
    codes, distinct = pd.factorize(pairs.ravel(), use_na_sentinel=False)
    return stdtrit(distinct.real, distinct.imag)[codes].reshape(pairs.shape)


def on_log_scale(ratio: Values, name: str, labels: Labels = None) -> Values:
    """Take the log of a ratio, or of one end of its interval."""
    fix = "If it is a log already, leave ratio= out."
    refuse(ratio <= 0, ratio, f"With ratio=True, {name} must be positive", fix, labels)
    return np.log(ratio)


def interval_ends(ci: Any) -> tuple[Any, Any]:
    """Unpack the argument `ci`."""
    if not isinstance(ci, tuple | list) or len(ci) != 2:
        raise BayesNullError("ci must be a pair, (lower, upper), of values or column names.")
    return ci[0], ci[1]


def se_from_interval(
    estimate: Values,
    lower: Values,
    upper: Values,
    df: Values,
    level: float = 0.95,
    ratio: bool = False,
    labels: Labels = None,
) -> Values:
    """Give the SE, of the log if `ratio` is set. The three numbers are as they were printed."""
    level = as_number(level, "level")
    check_proportion(level, "level")
    fix = "Give a two-sided interval, as ci=(lower, upper)."
    refuse(
        np.isinf(lower) | np.isinf(upper), upper - lower, "ci must have a finite width", fix, labels
    )
    refuse(upper <= lower, upper, "The upper end of ci must be above the lower", fix, labels)
    printed = np.broadcast_arrays(estimate, lower, upper)
    slack = _half_last_digit(*printed)
    with np.errstate(all="ignore"):
        logs = np.log(printed)
        log_slack = slack * (1 / printed[0] + 0.5 / printed[1] + 0.5 / printed[2])
    if ratio:
        for name, values in (("estimate", estimate), ("ci", lower)):
            on_log_scale(values, name, labels)
        (estimate, lower, upper), slack = logs, log_slack
        fix = "Check the numbers. If they are not ratios, leave ratio= out."
    else:
        slack = 2 * slack
        refuse(
            _is_centred(logs, log_slack, 1e-4) & ~_is_centred(printed, slack, 1e-4),
            estimate,
            "The estimate must be in the middle of its interval",
            "It is in the middle of their logs, so it is a ratio: pass ratio=True.",
            labels,
        )
        fix = "Check the numbers. For an odds, hazard or risk ratio, pass ratio=True."
    # Profile and bootstrap intervals are a little lopsided.
    is_off = (
        ~_is_centred((estimate, lower, upper), slack, 0.1) | (estimate < lower) | (estimate > upper)
    )
    rule = "The estimate must be near the middle of its interval"
    refuse(is_off & ~np.isnan(estimate + lower + upper), printed[0], rule, fix, labels)
    return (upper - lower) / (2 * t_quantile(df, (1 + level) / 2))


def read_p(p: Any, name: str = "p") -> Floats:
    """Read exact p-values, refusing a bound such as "< .05"."""
    cells = np.asarray(p)
    if cells.dtype.kind in "OUT":
        text = pd.Series(cells.ravel()).astype(str)
        refuse(
            text.str.contains("[<>≤≥]|^\\s*n\\.?s", case=False).to_numpy().reshape(cells.shape),
            cells,
            f"{name} must be exact",
            "A bound does not fix the SE. Give se=, t= or ci= instead.",
            p.index if isinstance(p, pd.Series) else None,
        )
    return as_numbers(p, name)


def se_from_p(effect: Values, p: Values, df: Values, labels: Labels = None) -> Values:
    """Give the SE from estimate − null and its two-sided p."""
    fix = "Give se=, t= or ci= instead."
    refuse((p <= 0) | (p >= 1), p, "To give the SE, p must be between 0 and 1", fix, labels)
    refuse(effect == 0, effect, "To give the SE from p, estimate − null must not be 0", fix, labels)
    return np.abs(effect / stdtrit(df, p / 2))


def _is_centred(numbers: Iterable[Values], slack: Values, share: float) -> Any:
    estimate, lower, upper = numbers
    return np.abs((lower + upper) / 2 - estimate) <= share * (upper - lower) + slack


def _half_last_digit(*numbers: Floats) -> Floats:
    """Give the most that rounding can have moved each row's numbers."""
    slack, open_rows = np.zeros(numbers[0].size), np.arange(numbers[0].size)
    stacked = np.reshape(numbers, (len(numbers), -1))
    for decimals in range(_MOST_DECIMALS):
        scaled = stacked[:, open_rows] * 10.0**decimals
        is_whole = (abs(scaled - np.round(scaled)) <= 2e-7 * abs(scaled)).all(axis=0)
        slack[open_rows[is_whole]] = 0.5001 * 0.1**decimals
        open_rows = open_rows[~is_whole]
    return slack.reshape(numbers[0].shape)
