"""B against the size of H1, and against the number of participants."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from bayesnull.errors.checks import Floats
from bayesnull.present import rounding
from bayesnull.present.finding import Finding
from bayesnull.present.plots import look

_LOWEST_DECADE, _HIGHEST_DECADE = -3, 200


def plot_sensitivity(finding: Finding, sizes: Floats, log_bf: Floats, ax: Axes | None) -> Axes:
    """Draw the curve, with the thresholds, the chosen size and the robustness region."""
    ax = look.prepared(ax)
    order = np.argsort(sizes)
    left, right = min(sizes.min(), finding.size / 1.2), max(sizes.max(), finding.size * 1.2)
    ax.set(xscale="log", xlim=(left, right))
    chosen = _draw_curve(
        ax, sizes[order], log_bf[order], finding.threshold, (finding.size, finding.log_bf)
    )
    colour = look.VERDICT_COLOURS[finding.verdict]
    ends = max(finding.lower, left), min(finding.upper, right)
    region = ax.axvspan(*ends, 0, 0.035, color=colour, linewidth=0)
    for end in {finding.lower, finding.upper} & set(ends):
        ax.axvline(end, color=colour, linestyle="--", linewidth=0.9)
    chosen.set_color(colour)
    ax.set_xlabel("Size of H1")
    look.add_title(ax, finding)
    labels = [
        f"Chosen: {finding.notation}",
        f"RR {rounding.region(finding.lower, finding.upper, finding.size)}",
        _band_label(finding.threshold),
    ]
    look.add_legend(ax, [chosen, region, Patch(color=look.BAND)], labels)
    return ax


def plot_running(
    n: Floats, log_bf: Floats, threshold: float, crossing: int | None, ax: Axes | None
) -> Axes:
    """Draw the running B. `crossing` is the position where it first passes a threshold."""
    ax = look.prepared(ax)
    at = -1 if crossing is None else crossing
    point = _draw_curve(ax, n, log_bf, threshold, (n[at], log_bf[at]))
    label = f"No crossing by n = {n[at]:,}"
    if crossing is not None:
        verdict = "H1" if log_bf[at] > 0 else "H0"
        point.set_color(look.VERDICT_COLOURS[verdict])
        label = f"First crossing: {verdict} at n = {n[at]:,}"
    ax.set_xlabel("Participants")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    look.add_legend(ax, [point, Patch(color=look.BAND)], [label, _band_label(threshold)])
    return ax


def _draw_curve(
    ax: Axes, x: Floats, log_bf: Floats, threshold: float, mark: tuple[float, float]
) -> Line2D:
    floor = float(
        np.clip(np.nan_to_num(mark[1] / np.log(10)) - 1, -_HIGHEST_DECADE, _LOWEST_DECADE)
    )
    shown = np.append(log_bf, mark[1])
    low, high = look.evidence_axis(ax, ax.yaxis, shown, threshold, floor, _HIGHEST_DECADE)
    ax.plot(x, np.exp(np.clip(log_bf, low - 30, high + 30)), color=look.INK, linewidth=1.6)
    height = np.exp(np.clip(mark[1], low, high))
    return ax.plot(mark[0], height, "o", color=look.GREY, markersize=8, clip_on=False, zorder=4)[0]


def _band_label(threshold: float) -> str:
    return f"Insensitive: 1/{threshold:g} to {threshold:g}"
