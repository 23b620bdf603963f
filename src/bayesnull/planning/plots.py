"""Evidence against the number of participants."""

import math
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bayesnull._util.arrays import Floats
from bayesnull._util.verdicts import VERDICTS, verdict_codes
from bayesnull.errors import BayesNullError
from bayesnull.planning import wording
from bayesnull.planning.study import Rule, Study
from bayesnull.present.markup import markup_for
from bayesnull.present.plots import look
from bayesnull.present.plots.evidence import band_label, draw_curve, evidence_axis

_DASHES: dict[str, Literal["-", "--"]] = {"H1": "-", "H0": "--"}
_MOST_MARKERS = 12
_write = markup_for("text").write


def plot_running(
    n: Floats, log_bf: Floats, upper: float, lower: float, crossing: int | None, ax: Axes | None
) -> Axes:
    """Draw the running B. `crossing` is the position where it first passes a threshold."""
    ax = look.prepared(ax)
    at = -1 if crossing is None else crossing
    shown = np.append(log_bf, math.log(lower))
    point = draw_curve(ax, n, log_bf, shown, upper, (n[at], log_bf[at]), lower)
    label = f"No crossing by n = {n[at]:,.0f}"
    if crossing is not None:
        verdict = VERDICTS[verdict_codes(log_bf[at], upper, lower)]
        point.set_color(look.VERDICT_COLOURS[verdict])
        label = f"First crossing: {verdict} at n = {n[at]:,.0f}"
    _count_participants(ax)
    look.add_legend(ax, [point, Patch(color=look.BAND)], [label, band_label(upper, lower)])
    return ax


def plot_outcomes(table: pd.DataFrame, study: Study, threshold: float, ax: Axes | None) -> Axes:
    """Draw each verdict's chance against n. Colour is the verdict, and dash the truth."""
    ax = look.prepared(ax, 4.4)
    for truth, dash in _DASHES.items():
        chances = table.loc[[truth]].droplevel("truth").sort_index()
        marker = "o" if len(chances) <= _MOST_MARKERS else ""
        for verdict in VERDICTS:
            (line,) = ax.plot(chances.index, chances[verdict], dash + marker)
            line.set(color=look.VERDICT_COLOURS[verdict], gid=f"{verdict} if {truth}", ms=4)
            line.set_markerfacecolor("white" if truth == "H0" else line.get_color())
    _count_participants(ax)
    _show_shares(ax, "Chance of each verdict")
    handles = [Patch(color=look.VERDICT_COLOURS[verdict]) for verdict in reversed(VERDICTS)]
    dashes = [Line2D([], [], color=look.INK, linestyle=dash) for dash in _DASHES.values()]
    h1, h0 = (_write(wording.passing(bound)) for bound in (threshold, 1 / threshold))
    labels = [f"Supports H1: {h1}", "Insensitive", f"Supports H0: {h0}", *_truths(study)]
    look.add_legend(ax, [*handles, *dashes], labels)
    return ax


def plot_stopping(
    studies: pd.DataFrame, paths: pd.DataFrame, study: Study, rule: Rule, ax: Axes | None
) -> Axes:
    """Draw some studies' paths, and below them the share of all studies that have ended."""
    ax = look.prepared(ax, 5.8)
    if (space := ax.get_subplotspec()) is None:
        raise BayesNullError("This plot has two panels, so ax must come from plt.subplots().")
    panels = space.subgridspec(2, 1, height_ratios=[2, 1])
    ax.set_subplotspec(panels[0])
    below = look.prepared(ax.figure.add_subplot(panels[1], sharex=ax))

    lower, upper = math.log(rule.lower), math.log(rule.upper)
    margin = 0.3 * (upper - lower)
    place = evidence_axis(ax, ax.yaxis, lower - margin, upper + margin, rule.upper, rule.lower)
    ticks = {rule.lower: _write(wording.passing(rule.lower)), 1.0: "1"}
    ticks[rule.upper] = _write(wording.passing(rule.upper))
    ax.set_yticks(place(np.log(list(ticks))), [text.split()[-1] for text in ticks.values()])

    ends = studies.loc[paths.index.unique()]
    for _, path in pd.concat([paths, ends]).groupby(level=0):
        truth = path["truth"].iloc[-1]
        # A last B may be far off the axis, where its marker would be lost.
        heights = place(
            path["log_bf10"].clip(lower - 0.9 * margin, upper + 0.9 * margin).to_numpy()
        )
        (line,) = ax.plot(path["n"], heights, "-o", markevery=[-1], ms=3.5, gid=f"path if {truth}")
        line.set(color=look.VERDICT_COLOURS[truth], linewidth=0.8, alpha=0.6, markeredgewidth=0)
    handles = []
    for truth, dash in _DASHES.items():
        shares = studies["n"][studies["truth"] == truth].value_counts(normalize=True).sort_index()
        n, ended = [rule.looks[0], *shares.index], [0, *shares.cumsum()]
        colour = look.VERDICT_COLOURS[truth]
        handles += below.step(n, ended, dash, where="post", color=colour, gid=f"n if {truth}")
    ax.tick_params(labelbottom=False)
    ax.set_title(f"{len(ends):,} of {len(studies):,} simulated studies", loc="left", size="medium")
    _count_participants(below)
    _show_shares(below, "Studies ended")
    look.add_legend(below, handles, _truths(study))
    return ax


def _truths(study: Study) -> list[str]:
    texts = (t"{name}: {wording.assumed(study, name)}" for name in study.truths)
    return [look.notation(_write(text)) for text in texts]


def _count_participants(ax: Axes) -> None:
    ax.set_xlabel("Participants")
    ax.xaxis.set_major_locator(
        MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
    )


def _show_shares(ax: Axes, label: str) -> None:
    ax.set(ylabel=label, ylim=(-0.03, 1.03))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y", color=look.BAND)
