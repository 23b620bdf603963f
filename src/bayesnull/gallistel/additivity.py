"""Whether two factors add (Gallistel 2009, Illustration 3)."""

from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats
from bayesnull._util.checks import check_choice
from bayesnull._util.frames import takes_polars
from bayesnull._util.names import listing
from bayesnull.api.bayes_factor import bayes_factor
from bayesnull.designs.columns import (
    ColumnNames,
    as_list,
    find_columns,
    measured_rows,
    read_compared,
    read_outcome,
    read_subjects,
)
from bayesnull.designs.groups import (
    Groups,
    combine,
    group_means,
    group_moments,
    one_each,
    ratio,
    split_by,
)
from bayesnull.designs.labels import read_labels
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.errors import BayesNullError, warn
from bayesnull.priors import Uniform
from bayesnull.result import BayesFactor

_ROUNDING = (16 * np.finfo(float).eps) ** 2


@takes_polars
def additivity(
    data: pd.DataFrame,
    dv: Hashable,
    *,
    x: Hashable,
    factor: Hashable,
    levels: Sequence[object],
    subject: Hashable | None = None,
    by: ColumnNames = None,
    converge: Literal["high", "low", "either"] = "either",
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    threshold: float = 3,
) -> BayesFactor:
    """Test that two conditions have the same slope, against lines that converge.

    H1 is uniform over the slope differences that keep the lines from crossing within the
    range tested. That limit comes from the gap between the lines, not from the
    slope difference under test. H0 is additivity.

    Parameters
    ----------
    data : DataFrame
        Long data.
    dv, x, factor : column name
        The outcome, the numeric predictor, and the column of conditions.
    levels : pair
        ``(a, b)`` tests a's slope minus b's.
    subject : column name, optional
        Pools subjects: each one's slope difference is a score, tested across subjects.
    by : column name or list, optional
        Gives one row per group. Use ``by="subject"`` for a test per subject.
    converge : {"high", "low", "either"}
        The end of `x` towards which H1 lets the lines converge. Name one only if the theory
        does: lines that converge at the other end then count against H1.
    likelihood, threshold
        As in `bayes_factor`.

    Returns
    -------
    BayesFactor
        Its ``prior`` holds the limit, and ``sensitivity()`` varies it.

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> data = pd.DataFrame({"shelf": [1, 2, 3, 4, 5] * 2, "ring": ["wide"] * 5 + ["tight"] * 5})
    >>> data["grasp"] = [0.92, 0.79, 0.71, 0.58, 0.50, 0.61, 0.50, 0.38, 0.31, 0.20]
    >>> result = bn.additivity(data, "grasp", x="shelf", factor="ring", levels=("wide", "tight"))
    >>> result.prior.notation, result.evidence
    ('U[-0.15, 0.15]', 'H0')
    """
    check_choice(converge, "converge", ("high", "low", "either"))
    groups, lines = _compare_lines(data, dv, x, factor, levels, subject, by)
    untested = np.isnan(lines.gap + lines.se)
    if untested.all():
        raise BayesNullError(
            "The lines have no gap to close, so additivity cannot be tested. "
            "It needs a factor that has an effect."
        )
    high = -lines.gap / (lines.highest - lines.pivot) * (converge != "low")
    low = lines.gap / (lines.pivot - lines.lowest) * (converge != "high")
    index = groups.index()
    if index is not None and untested.any():
        warn(
            f"There is no result for {listing(index[untested], 5)}. Additivity needs two lines "
            "with a gap between them, and enough data to give their slopes an SE."
        )
    estimate, se, df, lower, upper = (
        values[0] if index is None else pd.Series(values, index=index)
        for values in (*lines[:3], np.minimum(high, low) + 0.0, np.maximum(high, low) + 0.0)
    )
    prior = Uniform(lower, upper)
    return bayes_factor(estimate, se, df, prior=prior, likelihood=likelihood, threshold=threshold)


class Lines(NamedTuple):
    """The first condition's line minus the second's, for each group."""

    difference: Floats
    se: Floats
    df: Floats
    gap: Floats
    """The distance between the lines at `pivot`. `_compare_lines` gives NaN for none."""
    pivot: Floats
    """The x at which the gap's error is independent of the slope difference's."""
    lowest: Floats
    highest: Floats
    noise: Floats
    """The square of the largest slope that rounding error alone could give."""


def _compare_lines(
    data: pd.DataFrame,
    dv: Hashable,
    x: Hashable,
    factor: Hashable,
    levels: Sequence[object],
    subject: Hashable | None,
    by: ColumnNames,
) -> tuple[Groups, Lines]:
    """Fit both lines in each `by=` group. With `subject`, fit each subject's and average them."""
    columns = find_columns(
        data, dv=[dv], x=[x], factor=[factor], subject=as_list(subject), by=as_list(by)
    )
    y, place = read_outcome(columns["dv"][0]), read_outcome(columns["x"][0])
    measured = measured_rows(y, dv) & measured_rows(place, x)
    labels = read_compared(columns["factor"][0], levels)
    side = labels.only(labels.locate(levels)).codes
    units = groups = split_by(columns["by"], len(data))
    if columns["subject"]:
        keys = [*map(read_labels, columns["by"]), read_subjects(columns["subject"][0], measured)]
        units = combine(keys, len(data))
    rows = measured & (side >= 0) & (units.codes >= 0)
    lines = _fit(units.codes[rows], side[rows], place[rows], y[rows], len(units))
    if columns["subject"]:
        fitted = ~np.isnan(lines.difference)
        if fitted.any() and (lost := np.count_nonzero(np.isfinite(lines.lowest) & ~fitted)):
            warn(f"Subjects left out for lacking two values of {x!r} in each condition: {lost}.")
        lines = _across(
            lines, one_each(units.codes[rows], groups.codes[rows], len(units)), len(groups)
        )
    if not (lines.se > 0).any():
        raise BayesNullError(
            f"The slopes cannot be compared. Both conditions need two or more values of {x!r}, "
            "with scatter about the lines, and subject= needs two or more such subjects."
        )
    apart = np.square(ratio(lines.gap, lines.highest - lines.lowest)) > lines.noise
    se, gap = np.where(lines.se > 0, lines.se, np.nan), np.where(apart, lines.gap, np.nan)
    return groups, lines._replace(se=se, gap=gap)


def _fit(unit: Codes, side: Codes, x: Floats, y: Floats, count: int) -> Lines:
    line = 2 * unit + side

    def total(values: Floats) -> Floats:
        return np.bincount(line, values, 2 * count)

    (n, mean_x), (_, mean_y) = group_means(line, x, 2 * count), group_means(line, y, 2 * count)
    dx, dy = x - mean_x[line], y - mean_y[line]
    precision = total(dx * dx)
    precision[precision <= _ROUNDING * total(x * x)] = np.nan
    slope = total(dx * dy) / precision
    squares = total(np.square(dy - slope[line] * dx))
    squares[squares <= _ROUNDING * total(y * y)] = 0
    mean_x, mean_y, slope, squares, variance = (
        values.reshape(count, 2).T for values in (mean_x, mean_y, slope, squares, 1 / precision)
    )
    df = n.reshape(count, 2).sum(axis=1) - 4.0
    pivot = (mean_x * variance).sum(axis=0) / variance.sum(axis=0)
    heights = mean_y + slope * (pivot - mean_x)
    se = np.sqrt(ratio(squares.sum(axis=0), df) * variance.sum(axis=0))
    ends, df = _range(unit, x, x, count), np.where(df > 0, df, np.nan)
    noise = _ROUNDING * (total(y * y).reshape(count, 2).T * variance).sum(axis=0)
    return Lines(slope[0] - slope[1], se, df, heights[0] - heights[1], pivot, *ends, noise)


def _across(lines: Lines, group: Codes, count: int) -> Lines:
    """Average subjects' lines, taking the error from how they differ."""
    fitted = ~np.isnan(lines.difference)
    group, lines = group[fitted], Lines(*(values[fitted] for values in lines))
    n, difference, squares = group_moments(group, lines.difference, count)
    squares[squares <= np.bincount(group, lines.noise, count)] = 0
    pivot = group_means(group, lines.pivot, count)[1]
    gaps = lines.gap + lines.difference * (pivot[group] - lines.pivot)
    gap, noise = (group_means(group, values, count)[1] for values in (gaps, lines.noise))
    se, df = np.sqrt(ratio(squares, n * (n - 1))), np.where(n > 1, n - 1, np.nan)
    ends = _range(group, lines.lowest, lines.highest, count)
    return Lines(difference, se, df, gap, pivot, *ends, noise)


def _range(group: Codes, lows: Floats, highs: Floats, count: int) -> tuple[Floats, Floats]:
    lowest, highest = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(lowest, group, lows)
    np.maximum.at(highest, group, highs)
    return lowest, highest
