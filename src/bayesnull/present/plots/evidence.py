"""Plots on the log axis of B: a bar for each row, and curves."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullFormatter, NullLocator
from numpy.typing import NDArray

from bayesnull._util.arrays import Codes, Floats, Values
from bayesnull._util.checks import check_limit
from bayesnull._util.verdicts import VERDICTS, verdict_codes
from bayesnull.present import rounding
from bayesnull.present.finding import SEVERAL, Finding
from bayesnull.present.plots import look
from bayesnull.present.sentences import region

DECADE = math.log(10)
MOST_BARS = 100_000
_MOST_LABELS = 60
# Longer bars are cut, so that one huge B leaves the rest legible.
_LONGEST = 6 * DECADE
_KEY = ("Supports H0", "Insensitive", "Supports H1")
_PRIORS = ("first H1", "second H1")
_COLOURS = [look.VERDICT_COLOURS[verdict] for verdict in VERDICTS]
# Past this log B, matplotlib's log scale is close to overflowing.
_LARGEST = 100 * DECADE


def plot_bars(
    log_bf: Floats,
    threshold: Values,
    notations: Sequence[str | None],
    name_rows: Callable[[Codes], Sequence[str]],
    heading: str | None,
    ax: Axes | None,
) -> Axes:
    """Draw one bar per row for each prior. `log_bf` has one or two priors down, and rows across.

    The threshold is one value, or one per row.
    """
    priors, count = log_bf.shape
    check_limit(count, MOST_BARS, "The number of bars", "Draw a histogram of log_bf10 instead.")
    labelled = count <= _MOST_LABELS
    rows = np.arange(count)
    if not labelled:
        rows = np.asarray(MaxNLocator(integer=True).tick_values(0, count - 1), dtype=int)
        rows = rows[(rows >= 0) & (rows < count)]
    names = [look.fitted(name, 26) for name in name_rows(rows)]
    pitch = 0.38 if priors == 2 or any("\n" in name for name in names) else 0.28
    ax = look.prepared(ax, 1.7 + pitch * count if labelled else 6)

    thresholds = np.broadcast_to(threshold, count)
    least, most = thresholds.min(), thresholds.max()
    ends = np.clip(log_bf, *np.array([-1, 1]) * max(_LONGEST, 2 * math.log(most)))
    low, high = padded_range(ends, most)
    if labelled:
        # Each B is written past the end of its bar.
        room = 0.12 * (high - low) * 60 / min(look.letters_across(ax), 60)
        low, high = low - room * (np.nanmin(ends) < 0), high + room * (np.nanmax(ends) >= 0)
    place = evidence_axis(ax, ax.xaxis, low, high, least)
    if least < most:
        levels, edges = np.log(thresholds).repeat(2), np.arange(count + 1).repeat(2)[1:-1] - 0.5
        sides = place(-levels), place(levels)
        ax.fill_betweenx(edges, *sides, color=look.BAND, linewidth=0, zorder=0, gid="row bands")
    kinds = verdict_codes(log_bf, thresholds)
    if labelled:
        tips = np.where(abs(ends) < abs(log_bf), 0.025 * (high - low) * np.sign(ends), 0)
        keys = _draw_bars(ax, place(0.0), place(ends), place(ends + tips), kinds)
        _write_values(ax, place(ends + tips), log_bf, thresholds)
    else:
        cut = np.where(log_bf > ends, high, np.where(log_bf < ends, low, ends))
        keys = _draw_lines(ax, place(0.0), place(cut), kinds)
    ax.set_ylim(count - 0.4, -0.6)
    ax.set_yticks(rows, names, **look.PLAIN)
    ax.tick_params(axis="y", left=not labelled)
    ax.set_ylabel(look.fitted(heading or ("" if labelled else "Row"), 30, 1), **look.PLAIN)

    handles: list[Artist] = [Patch(color=colour) for colour in _COLOURS]
    labels = list(_KEY)
    models = [name and f"H1: {look.notation(name)}" for name in notations]
    if priors == 2:
        handles += keys
        labels += [models[0] or "First H1", models[1] or "Second H1"]
    elif models[0]:
        ax.set_title(models[0], loc="left", fontsize="medium", **look.PLAIN)
    look.add_legend(ax, handles, labels)
    return ax


def _centres(priors: int, count: int) -> tuple[Floats, float]:
    """Give each bar's place across the rows, and half its thickness."""
    half = 0.36 / priors
    return np.arange(count) + half * (2 * np.arange(priors)[:, None] - priors + 1), half


def _draw_bars(
    ax: Axes, foot: float, ends: Floats, tips: Floats, kinds: NDArray[np.int8]
) -> list[Artist]:
    """Draw bars that end in a point if they were cut. The second prior's are hollow."""
    centres, half = _centres(*ends.shape)
    feet = np.full_like(ends, foot)
    x = np.stack([feet, ends, tips, ends, feet], axis=-1)
    y = centres[..., None] + half * np.array([-1, -1, 0, 1, 1])
    for number, corners in enumerate(np.stack([x, y], axis=-1)):
        known = ~np.isnan(ends[number])
        colours = np.take(_COLOURS, kinds[number, known]).tolist()
        faces = "white" if number else colours
        bars = PolyCollection(corners[known], facecolors=faces, edgecolors=colours, linewidths=0.9)
        ax.add_collection(bars, autolim=False).set(zorder=2, gid=_PRIORS[number])
    return [Patch(facecolor=face, edgecolor=look.INK) for face in (look.INK, "white")]


def _draw_lines(ax: Axes, foot: float, ends: Floats, kinds: NDArray[np.int8]) -> list[Artist]:
    """Draw lines, which stay visible however many there are. A second prior gets dots."""
    rows = np.arange(ends.shape[1])
    width = float(np.clip(220 / len(rows), 0.5, 2.5))
    for kind in (0, 2, 1):
        at = rows[kinds[0] == kind]
        x = np.column_stack([np.full(len(at), foot), ends[0, at], np.full(len(at), np.nan)])
        (line,) = ax.plot(x.ravel(), at.repeat(3), color=_COLOURS[kind], gid=VERDICTS[kind])
        line.set(linewidth=width, solid_capstyle="butt")
    if len(ends) == 1:
        return []
    dots = ax.plot(ends[1], rows, ".", color=look.INK, markersize=2 + width, gid=_PRIORS[1])
    return [Line2D([], [], color=look.GREY), *dots]


def _write_values(ax: Axes, ends: Floats, log_bf: Floats, thresholds: Floats) -> None:
    """Write B at the end of each bar."""
    centres = _centres(*log_bf.shape)[0]
    for prior, row in np.argwhere(~np.isnan(log_bf)):
        value = log_bf[prior, row]
        ax.annotate(
            rounding.bayes_factor(value, thresholds[row]),
            (ends[prior, row], centres[prior, row]),
            xytext=(-3 if value < 0 else 3, 0),
            textcoords="offset points",
            ha="right" if value < 0 else "left",
            va="center_baseline",
            fontsize="small",
            color=look.INK,
            gid="value",
        )


def plot_sensitivity(
    finding: Finding, sizes: Floats, log_bf: Floats, size_name: str, ax: Axes | None
) -> Axes:
    """Draw the curve, with the thresholds, the chosen size and the robustness region."""
    ax = look.prepared(ax)
    order = np.argsort(sizes)
    left, right = min(sizes.min(), finding.size / 1.2), max(sizes.max(), finding.size * 1.2)
    ax.set(xscale="log", xlim=(left, right))
    if left > 1e-4 and right < 1e6 and right > 20 * left:
        ax.xaxis.set_major_formatter(FuncFormatter(lambda size, _: f"{size:g}"))
        ax.xaxis.set_minor_formatter(NullFormatter())
    # A curve that runs off to an extreme would flatten the part around the chosen size.
    lowest, highest = min(1.5 * finding.log_bf, 0) - 2 * DECADE, max(2 * finding.log_bf, 0)
    shown = np.clip(log_bf, lowest, highest + 8 * DECADE)
    mark = finding.size, finding.log_bf
    chosen = draw_curve(ax, sizes[order], log_bf[order], shown, finding.threshold, mark)
    colour = look.VERDICT_COLOURS[finding.verdict]
    ends = max(finding.lower, left), min(finding.upper, right)
    band = ax.axvspan(*ends, 0, 0.03, color=colour, linewidth=0, gid="region")
    for end in {finding.lower, finding.upper} & set(ends):
        ax.axvline(end, color=colour, linestyle="--", linewidth=0.9, gid="region end")
    chosen.set_color(colour)
    ax.set_xlabel(f"Size of H1 ({size_name})" if size_name else "Size of H1")
    look.add_title(ax, finding)
    labels = [
        "Chosen"
        if finding.notation == SEVERAL
        else f"Chosen: {look.notation(finding.notation or '')}",
        f"RR {look.notation(region(finding))}",
        band_label(finding.threshold),
    ]
    look.add_legend(ax, [chosen, band, Patch(color=look.BAND)], labels)
    return ax


def draw_curve(
    ax: Axes,
    x: Floats,
    log_bf: Floats,
    shown: Floats,
    threshold: float,
    mark: tuple[float, float],
    h0_threshold: float | None = None,
) -> Line2D:
    """Draw a curve on an axis that covers `shown`, and give the marker of one point."""
    place = evidence_axis(
        ax, ax.yaxis, *padded_range(np.append(shown, mark[1]), threshold), threshold, h0_threshold
    )
    ax.plot(x, place(log_bf), color=look.INK, linewidth=1.6, gid="curve")
    return ax.plot(mark[0], place(mark[1]), "o", color=look.GREY, ms=8, zorder=4, gid="mark")[0]


def band_label(threshold: float, h0_threshold: float | None = None) -> str:
    """Name the shaded band in a legend."""
    text = rounding.constant(threshold)
    reciprocal = text if h0_threshold is None else rounding.constant(1 / h0_threshold)
    return f"Insensitive: 1/{reciprocal} to {text}"


def evidence_axis(
    ax: Axes,
    axis: Axis,
    low: float,
    high: float,
    threshold: float,
    h0_threshold: float | None = None,
) -> Callable[[Values], Any]:
    """Show log B from `low` to `high`, and shade the insensitive band.

    Give the function that places a log B on the axis. That is B itself, unless B is too large for
    a float. The axis then holds its common logarithm, and says so.
    """
    level, name = math.log(threshold), "x" if axis is ax.xaxis else "y"
    floor = -level if h0_threshold is None else math.log(h0_threshold)
    fits = max(-low, high) < _LARGEST

    def place(log_bf: Values) -> Any:
        near = np.clip(log_bf, 2 * low - high, 2 * high - low)
        return np.exp(near) if fits else near / DECADE

    if fits:
        ax.set(**{f"{name}scale": "log"})
        ticks = list(_ticks(low, high, threshold))
        if h0_threshold and not math.isclose(floor, -level):
            ticks = [h0_threshold, *(tick for tick in ticks if not h0_threshold / 3 < tick < 1)]
        axis.set_major_locator(FixedLocator(ticks))
        axis.set_major_formatter(FuncFormatter(_odds))
        axis.set_minor_locator(NullLocator())
    ax.set(**{f"{name}lim": place(np.array([low, high]))})
    span, line = (ax.axvspan, ax.axvline) if name == "x" else (ax.axhspan, ax.axhline)
    span(place(floor), place(level), color=look.BAND, linewidth=0, zorder=0, gid="band")
    line(place(0.0), color=look.INK, linewidth=0.6, zorder=1)
    axis.set_label_text(("" if fits else r"$\log_{10}$ ") + "Bayes factor, H1 over H0")
    return place


def padded_range(log_bf: Floats, threshold: float) -> tuple[float, float]:
    """Give a range that holds these values and both thresholds."""
    level = math.log(threshold)
    known = log_bf[np.isfinite(log_bf)]
    low, high = known.min(initial=-level), known.max(initial=level)
    margin = 0.1 * (high - low)
    return low - margin, high + margin


def _ticks(low: float, high: float, threshold: float) -> list[float]:
    """Mark powers of ten and, where there is room, the thresholds and 30."""
    locator = MaxNLocator(9, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
    powers = np.asarray(locator.tick_values(low / DECADE, high / DECADE), dtype=float)
    wanted = [1.0, threshold, 1 / threshold, *10 ** powers[powers == powers.round()]]
    wanted += [30, 1 / 30] * bool(high - low < 4 * DECADE)
    ticks: list[float] = []
    for tick in wanted:
        apart = all(abs(math.log(tick / other)) > (high - low) / 14 for other in ticks)
        if low <= math.log(tick) <= high and apart:
            ticks.append(tick)
    return sorted(ticks)


def _odds(b: float, _: object) -> str:
    decades = math.log10(b)
    if abs(decades) > 3.5 and math.isclose(decades, round(decades)):
        return f"$10^{{{round(decades)}}}$"
    return f"{b:g}" if b >= 1 else f"1/{1 / b:g}"
