"""Evidence per row, as bars that diverge from B = 1."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from bayesnull.errors.checks import check_limit
from bayesnull.present import rounding
from bayesnull.present.finding import Finding
from bayesnull.present.plots import look

MOST_BARS = 20_000
_MOST_LABELS = 60
_MOST_DECADES = 6


def check_bar_count(rows: int) -> None:
    """Refuse more bars than a picture can hold."""
    check_limit(rows, MOST_BARS, "The number of bars", "Draw a histogram of log_bf10 instead.")


def plot_bars(series: Sequence[Sequence[Finding]], ax: Axes | None) -> Axes:
    """Draw one bar per row for each prior. The second prior's bars are hollow."""
    rows, count = series[0], len(series)
    labelled = len(rows) <= _MOST_LABELS
    names = [look.fitted(row.term or "", 26) for row in rows[:_MOST_LABELS]]
    pitch = 0.38 if count == 2 or any("\n" in name for name in names) else 0.28
    ax = look.prepared(ax, 1.6 + pitch * len(rows) if labelled else 6)
    log_bf = np.array([[finding.log_bf for finding in findings] for findings in series])
    threshold = rows[0].threshold
    low, high = look.evidence_axis(ax, ax.xaxis, log_bf, threshold, -_MOST_DECADES, _MOST_DECADES)
    height = (0.72 if labelled else 1.0) / count
    for number, findings in enumerate(series):
        centres = np.arange(len(rows)) + (number - (count - 1) / 2) * height
        ends = np.exp(np.clip(np.nan_to_num(log_bf[number]), low, high))
        corners = [
            [(1, y - height / 2), (x, y - height / 2), (x, y + height / 2), (1, y + height / 2)]
            for x, y in zip(ends, centres, strict=True)
        ]
        colours = [look.VERDICT_COLOURS[finding.verdict] for finding in findings]
        faces, edge = ("white" if number else colours), (0.9 if labelled or number else 0)
        ax.add_collection(
            PolyCollection(
                corners, facecolors=faces, edgecolors=colours, linewidths=edge, zorder=2
            ),
            autolim=False,
        )
        if labelled:
            for finding, y in zip(findings, centres, strict=True):
                _annotate(ax, finding, y)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    if labelled:
        ax.set_yticks(range(len(rows)), names, **look.PLAIN)
        ax.tick_params(axis="y", length=0)
    else:
        ax.set_ylabel("Row")
    _add_key(ax, series)
    return ax


def _annotate(ax: Axes, finding: Finding, y: float) -> None:
    """Write B beside the bar's foot, where there is room however long the bar is."""
    if finding.verdict is not None:
        right = finding.log_bf < 0
        ax.annotate(
            rounding.bayes_factor(finding.log_bf, finding.threshold),
            (1, y),
            xytext=(4 if right else -4, 0),
            textcoords="offset points",
            ha="left" if right else "right",
            va="center_baseline",
            fontsize="small",
            color=look.INK,
        )


def _add_key(ax: Axes, series: Sequence[Sequence[Finding]]) -> None:
    key = {"Supports H0": look.ORANGE, "Insensitive": look.GREY, "Supports H1": look.BLUE}
    handles, labels = [Patch(color=colour) for colour in key.values()], list(key)
    notations = [{finding.notation or "" for finding in findings} for findings in series]
    names = [found.pop() if len(found) == 1 else None for found in notations]
    if len(series) == 2:
        handles += [Patch(facecolor=face, edgecolor=look.INK) for face in (look.INK, "white")]
        labels += [names[0] or "First prior", names[1] or "Second prior"]
    elif names[0]:
        ax.set_title(f"H1: {names[0]}", loc="left", fontsize="medium", **look.PLAIN)
    look.add_legend(ax, handles, labels)
