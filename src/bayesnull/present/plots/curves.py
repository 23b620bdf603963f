"""B against the size of H1, and against the number of participants."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from bayesnull._util.arrays import Floats
from bayesnull.present import rounding
from bayesnull.present.finding import SEVERAL, Finding
from bayesnull.present.plots import look
from bayesnull.present.plots.scale import DECADE, evidence_axis, padded_range
from bayesnull.present.sentences import region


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
    chosen = _draw_curve(ax, sizes[order], log_bf[order], shown, finding.threshold, mark)
    colour = look.VERDICT_COLOURS[finding.verdict]
    ends = max(finding.lower, left), min(finding.upper, right)
    band = ax.axvspan(*ends, 0, 0.03, color=colour, linewidth=0)
    for end in {finding.lower, finding.upper} & set(ends):
        ax.axvline(end, color=colour, linestyle="--", linewidth=0.9)
    chosen.set_color(colour)
    ax.set_xlabel(f"Size of H1 ({size_name})" if size_name else "Size of H1")
    look.add_title(ax, finding)
    labels = [
        "Chosen"
        if finding.notation == SEVERAL
        else f"Chosen: {look.notation(finding.notation or '')}",
        f"RR {look.notation(region(finding))}",
        _band_label(finding.threshold),
    ]
    look.add_legend(ax, [chosen, band, Patch(color=look.BAND)], labels)
    return ax


def plot_running(
    n: Floats, log_bf: Floats, threshold: float, crossing: int | None, ax: Axes | None
) -> Axes:
    """Draw the running B. `crossing` is the position where it first passes a threshold."""
    ax = look.prepared(ax)
    at = -1 if crossing is None else crossing
    point = _draw_curve(ax, n, log_bf, log_bf, threshold, (n[at], log_bf[at]))
    label = f"No crossing by n = {n[at]:,.0f}"
    if crossing is not None:
        verdict = "H1" if log_bf[at] > 0 else "H0"
        point.set_color(look.VERDICT_COLOURS[verdict])
        label = f"First crossing: {verdict} at n = {n[at]:,.0f}"
    ax.set_xlabel("Participants")
    ax.xaxis.set_major_locator(
        MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
    )
    look.add_legend(ax, [point, Patch(color=look.BAND)], [label, _band_label(threshold)])
    return ax


def _draw_curve(
    ax: Axes, x: Floats, log_bf: Floats, shown: Floats, threshold: float, mark: tuple[float, float]
) -> Line2D:
    """Draw a curve on an axis that covers `shown`, and give the marker of one point."""
    place = evidence_axis(
        ax, ax.yaxis, *padded_range(np.append(shown, mark[1]), threshold), threshold
    )
    ax.plot(x, place(log_bf), color=look.INK, linewidth=1.6)
    return ax.plot(mark[0], place(mark[1]), "o", color=look.GREY, markersize=8, zorder=4)[0]


def _band_label(threshold: float) -> str:
    text = rounding.constant(threshold)
    return f"Insensitive: 1/{text} to {text}"
