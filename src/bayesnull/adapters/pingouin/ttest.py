"""`pg.ttest`: its units come from a rounded interval, and its design from its effect size."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import nctdtr, stdtr

from bayesnull._util.arrays import Floats, Mask
from bayesnull._util.checks import refuse
from bayesnull._util.printed import t_quantile
from bayesnull.adapters.tables.draft import Draft, derive_units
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
from bayesnull.adapters.tables.sheet import Sheet, key

_NUMBER = r"(?:np\.float64\()?([-+]?(?:inf|\d+\.?\d*(?:e[-+]?\d+)?))\)?"
_PAIR = rf"^\s*[\[(]\s*{_NUMBER}(?:\s*,\s*|\s+){_NUMBER}\s*[\])]\s*$"
# pingouin rounds the usual interval to two decimals.
_COARSEST = 0.01
SE_TOLERANCE = 0.02
_FIX = (
    "Pass the mean difference as estimate= (for one sample, the mean, with the value tested as "
    "null=), or start from the raw data with frame.bayesnull.ttest(...)."
)
# The heading rounds the level, so CI98 may be 97.5%. Nothing in use rounds to these.
_PLAIN_PERCENTS = (80, 90, 95)
_UNROUNDED = 1e-6
_EXACT = 1e-9
_ALPHA = 0.05


class Interval(NamedTuple):
    """Its limits, the error in each from rounding, and the level in its heading."""

    lower: Floats
    upper: Floats
    error: Floats
    percent: Floats


def interval_columns(sheet: Sheet) -> list[int]:
    """Find the columns headed CI95, CI90% and so on."""
    return [at for at, text in enumerate(sheet.headings) if re.fullmatch(r"ci\d{2,3}", key(text))]


def read_interval(sheet: Sheet) -> Interval:
    """Read the pairs, also as the text that CSV makes of them. Anything else is missing."""
    limits = np.full((len(sheet.frame), 2), np.nan)
    percent = np.full(len(limits), np.nan)
    # Tests at several levels that were stacked have a column each.
    for position in interval_columns(sheet):
        column = sheet.at(position)
        filled = column.notna().to_numpy()
        if filled.any():
            limits[filled] = _pairs(column[filled])
            percent[filled] = int(key(sheet.headings[position])[2:])
    errors = np.where(np.isinf(limits), np.inf, rounding_error(limits, _COARSEST))
    return Interval(limits[:, 0], limits[:, 1], errors.min(axis=1), percent)


def _pairs(cells: pd.Series) -> Floats:
    try:
        return np.array(cells.tolist(), dtype=float).reshape(len(cells), 2)
    except ValueError:
        return cells.astype(str).str.extract(_PAIR).astype(float).to_numpy()


def is_ttest(sheet: Sheet) -> bool:
    """Recognise the table."""
    has_mark = sheet.has("cohen_d") or bool(interval_columns(sheet))
    return has_mark and sheet.has("t", "dof") and not sheet.has("A", "B")


def fill_ttest(draft: Draft) -> None:
    """Take the SE from the interval and the effect as T × SE, unless the estimate is given."""
    draft.take("t")
    draft.take("df", "dof")
    interval = read_interval(draft.sheet)
    if draft.n_eff is None:
        draft.n_eff = _effective_n(draft, interval)
    if "estimate" in draft.given and "se" not in draft.given:
        draft.se = None
    if draft.estimate is None and draft.se is None:
        _fill_from_interval(draft, interval)
    elif draft.se is None and "t" not in draft.given:
        _fill_from_estimate(draft, interval)
    elif draft.estimate is None:
        draft.offer(estimate=draft.null_or_zero + draft.rows(draft.t) * draft.rows(draft.se))


def _sides(interval: Interval) -> Floats:
    return np.where(np.isinf(interval.lower) | np.isinf(interval.upper), 1.0, 2.0)


def _critical(df: Floats, interval: Interval, shift: float = 0.0) -> Floats:
    level = np.minimum(interval.percent + shift, 100) / 100
    return np.asarray(t_quantile(df, np.minimum(1 - (1 - level) / _sides(interval), 1 - 1e-15)))


def _effective_n(draft: Draft, interval: Interval) -> Floats:
    t, df = draft.rows(draft.t), draft.sheet.numbers("dof")
    d, power = draft.sheet.clues("cohen_d"), draft.sheet.clues("power")
    n_eff = one_sample_n(t, d, df)
    rest = np.isnan(n_eff)
    if draft.sheet.has("power") and rest.any():
        n_eff[rest] = paired_n(d[rest], df[rest], power[rest], _sides(interval)[rest])
    # Last, because a few whole-number pairs can fit two groups by chance.
    return np.where(np.isnan(n_eff), two_group_n(t, d, df), n_eff)


def _may_be_one_sample(draft: Draft) -> Mask:
    """Mark the rows whose interval may be shifted by a tested value that the table omits."""
    d = draft.sheet.clues("cohen_d")
    root_n = np.sqrt(draft.rows(draft.df) + 1)
    return printed(draft.rows(draft.t), 0.1).size().over(printed(d)).meets(exactly(root_n))


def _fill_from_interval(draft: Draft, interval: Interval) -> None:
    t, df = draft.rows(draft.t), draft.sheet.numbers("dof")
    with np.errstate(all="ignore"):
        two_sided = _sides(interval) == 2
        se, error = np.where(two_sided, _from_width(t, df, interval), _from_limit(draft, interval))
        unknown = ~(error <= SE_TOLERANCE * (se - error)) | ~(se > 0)
        centre = np.where(two_sided, (interval.lower + interval.upper) / 2, np.nan)
    if draft.needs_units:
        refuse(
            unknown & ~np.isnan(t),
            np.char.mod("[%g, ", interval.lower).astype(object)
            + np.char.mod("%g]", interval.upper),
            "A pg.ttest table has no estimate, so its rounded interval must fix the SE within 2%",
            _FIX,
            draft.index,
        )
    se = np.where(unknown, np.nan, se)
    tested = np.where(
        interval.error < _UNROUNDED * se, hidden_null(centre, se, t, precision=1e-7), 0.0
    )
    if draft.null is not None and np.any(draft.null):
        slack = interval.error + np.abs(t) * error + se * rounding_error(t, 0.1)
        tested = _tested_value(draft, around(centre - t * se, slack), tested)
    elif np.any(tested):
        draft.offer(null=tested)
    draft.offer(estimate=tested + t * se, se=se)


def _from_width(t: Floats, df: Floats, interval: Interval) -> tuple[Floats, Floats]:
    """Give the SE of two-sided tests, and its greatest error."""
    critical = _critical(df, interval)
    reach, centre = (interval.upper - interval.lower) / 2, (interval.upper + interval.lower) / 2
    se, error = reach / critical, interval.error / critical
    is_exact = interval.error < _UNROUNDED * se
    is_sure = np.isin(interval.percent, _PLAIN_PERCENTS) | is_exact & is_typed_value(centre, se, t)
    # Otherwise an exact interval around T × SE shows its own level.
    level = 100 * (1 - 2 * stdtr(df, -reach * t / centre))
    is_centred = ~is_sure & is_exact & (np.abs(level - interval.percent) <= 0.5 + _UNROUNDED)
    return np.where(is_centred, centre / t, se), np.where(is_sure | is_centred, error, np.inf)


def _from_limit(draft: Draft, interval: Interval) -> tuple[Floats, Floats]:
    """Give the SE of one-sided tests, whose limit is null + (T ∓ critical) × SE, and its error."""
    is_upper = np.isinf(interval.lower)
    one_sample = _may_be_one_sample(draft)
    tested = np.where(one_sample, np.nan if draft.null is None else draft.null, 0.0)
    t = draft.rows(draft.t)
    steps = t + np.where(is_upper, 1, -1) * _critical(draft.sheet.numbers("dof"), interval)
    se = (np.where(is_upper, interval.upper, interval.lower) - tested) / steps
    error = (interval.error + se * rounding_error(t, 0.1)) / np.abs(steps)
    return se, np.where(np.isin(interval.percent, _PLAIN_PERCENTS), error, np.inf)


def _tested_value(draft: Draft, implied: Span, recovered: Floats) -> Floats:
    """Decide whether a given null is the value that T tested, or a new one."""
    null = draft.null_or_zero
    is_tested = _may_be_one_sample(draft) & implied.meets(exactly(null))
    refuse(
        ~is_tested & ~implied.meets(exactly(recovered)),
        draft.null,
        "null must be the value that this one-sample test was run against",
        "To test another value, run pg.ttest against it.",
        draft.index,
    )
    return np.where(is_tested, null, recovered)


def _fill_from_estimate(draft: Draft, interval: Interval) -> None:
    """Take SE = effect / T, refusing an estimate that the interval contradicts."""
    one_sample = _may_be_one_sample(draft)
    # Two samples are always tested against 0, whatever null is wanted now.
    tested = np.where(one_sample, draft.null_or_zero, 0.0)
    derive_units(draft, tested)
    estimate = draft.rows(draft.estimate)
    se = printed(estimate).minus(tested).size()
    se = se.over(printed(draft.rows(draft.t), 0.1).size())
    df = draft.sheet.numbers("dof")
    critical = Span(_critical(df, interval, -0.5), _critical(df, interval, 0.5))
    limit = np.where(np.isinf(interval.lower), interval.upper, interval.lower)
    with np.errstate(invalid="ignore"):
        width = around((interval.upper - interval.lower) / 2, interval.error)
    reach = around(np.abs(limit - estimate), interval.error + rounding_error(estimate))
    # One limit cannot contradict a sample's mean once its null has been stated.
    fits_limit = se.meets(reach.over(critical)) | (one_sample & (draft.null is not None))
    refuse(
        ~np.where(_sides(interval) == 2, se.meets(width.over(critical)), fits_limit),
        draft.estimate,
        "estimate must agree with the table's T and interval",
        "Give x − y in the data's units. For one sample, also pass the value tested as null= "
        "(0 if you have subtracted it).",
        draft.index,
    )


def one_sample_n(t: Floats, d: Floats, df: Floats) -> Floats:
    """Give n where t² / d² is df + 1, as it is for one sample. Elsewhere NaN."""
    return _confirmed(df + 1, t, d)


def two_group_n(t: Floats, d: Floats, df: Floats) -> Floats:
    """Give n1 n2 / (n1 + n2) where t² / d² equals it for whole groups with a pooled variance."""
    total = np.where(df == np.rint(df), df + 2, np.nan)
    with np.errstate(all="ignore"):
        smaller = np.rint((total - np.sqrt(np.maximum(total**2 - 4 * total * (t / d) ** 2, 0))) / 2)
        return _confirmed(smaller * (total - smaller) / total, t, d)


def paired_n(d: Floats, df: Floats, power: Floats, sides: Floats) -> Floats:
    """Give the number of pairs where the reported power is that of df + 1 pairs, and only that."""
    critical = t_quantile(df, 1 - _ALPHA / sides)

    def has_power_of(n_eff: Floats) -> Mask:
        shift = d * np.sqrt(n_eff)
        above, below = np.nan_to_num([nctdtr(df, sign * shift, -critical) for sign in (-1, 1)])
        options = np.where(sides == 2, above + below, [above, below])
        return np.isclose(power, options, rtol=0, atol=_EXACT).any(axis=0)

    # Near a power of 1 every design looks alike, so equal groups must be ruled out.
    is_paired = (df == np.rint(df)) & has_power_of(df + 1) & ~has_power_of((df + 2) / 4)
    # In a rounded table, a power of 1 proves nothing.
    is_paired &= is_unrounded(d) | (power < 1 - 1e-7)
    return np.where(is_paired, df + 1, np.nan)


def _confirmed(n_eff: Floats, t: Floats, d: Floats) -> Floats:
    agrees = (t != 0) & np.isclose(n_eff * d**2, t**2, rtol=_EXACT, atol=0)
    return np.where(agrees, n_eff, np.nan)
