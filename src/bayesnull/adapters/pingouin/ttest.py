"""`pg.ttest`, whose only trace of the data's units is a rounded interval."""

import numpy as np
from scipy.special import stdtr, stdtrit

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import refuse
from bayesnull.adapters.pingouin.interval import Interval, interval_columns, read_interval
from bayesnull.adapters.pingouin.sizes import one_sample_n, paired_n, two_group_n
from bayesnull.adapters.tables.completion import derive_units
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.nulls import hidden_null, is_typed_value
from bayesnull.adapters.tables.rounding import Marks, Span, around, printed, rounding_error
from bayesnull.adapters.tables.sheet import Sheet

SE_TOLERANCE = 0.02
_FIX = (
    "Pass the mean difference as estimate= (for one sample, the mean, with the value tested as "
    "null=), or start from the raw data with frame.bayesnull.ttest(...)."
)
# The heading rounds the level, so CI98 may be 97.5%. Nothing in use rounds to these.
_PLAIN_PERCENTS = (80, 90, 95)
_UNROUNDED = 1e-6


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
        draft.offer(estimate=draft.null_or_zero + draft.t * draft.se)


def _sides(interval: Interval) -> Floats:
    return np.where(np.isinf(interval.lower) | np.isinf(interval.upper), 1, 2)


def _critical(df: Floats, interval: Interval, shift: float = 0.0) -> Floats:
    level = np.minimum(interval.percent + shift, 100) / 100
    return stdtrit(df, np.minimum(1 - (1 - level) / _sides(interval), 1 - 1e-15))


def _effective_n(draft: Draft, interval: Interval) -> Floats:
    t, df = draft.rows(draft.t), draft.rows(draft.sheet.numbers("dof"))
    d, power = draft.sheet.clues("cohen_d"), draft.sheet.clues("power")
    if d is None:
        return None
    n_eff = one_sample_n(t, d, df)
    rest = np.isnan(n_eff)
    if power is not None and rest.any():
        n_eff[rest] = paired_n(d[rest], df[rest], power[rest], _sides(interval)[rest])
    # Last, because a few whole-number pairs can fit two groups by chance.
    return np.where(np.isnan(n_eff), two_group_n(t, d, df), n_eff)


def _may_be_one_sample(draft: Draft) -> Marks:
    """Mark the rows whose interval may be shifted by a tested value that the table omits."""
    d = draft.sheet.clues("cohen_d")
    if d is None:
        return draft.rows(True)
    root_n = np.sqrt(draft.df + 1)
    return printed(draft.rows(draft.t), 0.1).size().over(printed(d)).meets(Span(root_n, root_n))


def _fill_from_interval(draft: Draft, interval: Interval) -> None:
    t, df = draft.rows(draft.t), draft.rows(draft.sheet.numbers("dof"))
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
    steps = draft.t + np.where(is_upper, 1, -1) * _critical(draft.sheet.numbers("dof"), interval)
    se = (np.where(is_upper, interval.upper, interval.lower) - tested) / steps
    error = (interval.error + se * rounding_error(draft.t, 0.1)) / np.abs(steps)
    return se, np.where(np.isin(interval.percent, _PLAIN_PERCENTS), error, np.inf)


def _tested_value(draft: Draft, implied: Span, recovered: Floats) -> Floats:
    """Decide whether a given null is the value that T tested, or a new one."""
    is_tested = _may_be_one_sample(draft) & implied.meets(Span(draft.null, draft.null))
    refuse(
        ~is_tested & ~implied.meets(Span(recovered, recovered)),
        draft.null,
        "null must be the value that this one-sample test was run against",
        "To test another value, run pg.ttest against it.",
        draft.index,
    )
    return np.where(is_tested, draft.null, recovered)


def _fill_from_estimate(draft: Draft, interval: Interval) -> None:
    """Take SE = effect / T, refusing an estimate that the interval contradicts."""
    one_sample = _may_be_one_sample(draft)
    # Two samples are always tested against 0, whatever null is wanted now.
    tested = np.where(one_sample, draft.null_or_zero, 0.0)
    derive_units(draft, tested)
    se = printed(draft.rows(draft.estimate)).minus(tested).size()
    se = se.over(printed(draft.t, 0.1).size())
    df = draft.sheet.numbers("dof")
    critical = Span(_critical(df, interval, -0.5), _critical(df, interval, 0.5))
    limit = np.where(np.isinf(interval.lower), interval.upper, interval.lower)
    with np.errstate(invalid="ignore"):
        width = around((interval.upper - interval.lower) / 2, interval.error)
    reach = around(np.abs(limit - draft.estimate), interval.error + rounding_error(draft.estimate))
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
