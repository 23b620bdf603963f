"""Each row's estimate and interval, beside its Bayes factor."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from bayesnull._util.arrays import Floats
from bayesnull.present import rounding
from bayesnull.present.finding import COMBINED_NAMES, RATIOS, SCALES, Finding
from bayesnull.present.plots import look

MOST_ROWS = 200


def plot_forest(
    findings: Sequence[Finding], intervals: Floats, quantity: str | None, ax: Axes | None
) -> Axes:
    """Draw each row's estimate and 95% limits. A combined finding comes last, as a diamond."""
    scale = findings[0].scale if len({finding.scale for finding in findings}) == 1 else None
    is_ratio = scale in RATIOS and quantity is None
    nulls = np.nan_to_num([0.0 if quantity == "Cohen's d" else f.null for f in findings])
    values, nulls = (np.exp(intervals), np.exp(nulls)) if is_ratio else (intervals, nulls)
    places = np.array([at + 0.5 * bool(finding.combined) for at, finding in enumerate(findings)])
    names = [
        COMBINED_NAMES[each.combined[0]] if each.combined else look.fitted(each.term or "", 26)
        for each in findings
    ]
    ax = look.prepared(
        ax, 1.2 + (0.42 if any("\n" in name for name in names) else 0.32) * len(places)
    )
    for finding, y, (estimate, lower, upper) in zip(findings, places, values, strict=True):
        colour = look.VERDICT_COLOURS[finding.verdict]
        if finding.combined:
            corners = [lower, estimate, upper, estimate], y + np.array([0, 0.3, 0, -0.3])
            ax.fill(*corners, color=colour, gid="pooled", zorder=3)
        else:
            ax.plot([lower, upper], [y, y], color=colour, linewidth=1.6, gid="interval")
            ax.plot(estimate, y, "s", color=colour, markersize=6, gid="estimate")
    if np.ptp(nulls[~np.isnan(intervals[:, 0])]) == 0:
        ax.axvline(nulls[0], color=look.INK, linestyle=":", linewidth=1.2, gid="null")
    else:
        ax.vlines(nulls, places - 0.4, places + 0.4, color=look.INK, linestyle=":", gid="null")
    if is_ratio:
        _log_axis(ax)
    name = RATIOS[scale] if scale and is_ratio else SCALES.get(scale or "", "Estimate")
    label = quantity or name.replace("*", "")
    ax.set(xlabel=f"{label[0].upper()}{label[1:]}, with 95% CI", ylim=(places[-1] + 0.7, -0.7))
    ax.set_yticks(places, names, **look.PLAIN)
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", left=False)
    for finding, y in zip(findings, places, strict=True):
        ax.annotate(
            _evidence(finding),
            (1.02, y),
            xycoords=ax.get_yaxis_transform(),
            va="center_baseline",
            fontsize="small",
            gid="value",
        )
    return ax


def _evidence(finding: Finding) -> str:
    verdict = finding.verdict if finding.verdict == "insensitive" else f"supports {finding.verdict}"
    b = rounding.bayes_factor(finding.log_bf, finding.threshold)
    return f"B = {b}, {'opposite direction' if finding.opposite else verdict}"


def _log_axis(ax: Axes) -> None:
    ax.set_xscale("log")
    low, high = ax.get_xlim()
    decades = math.log10(high / low)
    steps = (1,) if decades > 3 else (1, 2, 5) if decades > 0.9 else (1, 1.2, 1.5, 2, 3, 4, 5, 6, 8)
    # Over a narrow range, a log axis is nearly linear and has too few round ratios of its own.
    even = MaxNLocator(6, steps=[1, 2, 5, 10])
    ax.xaxis.set_major_locator(LogLocator(subs=steps) if decades > 0.4 else even)
    ax.xaxis.set_minor_locator(NullLocator())
    ax.xaxis.set_major_formatter(FuncFormatter(lambda ratio, _: f"{ratio:g}"))
