"""The log axis of B."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from bayesnull._util.arrays import Floats
from bayesnull.present.plots import look

DECADE = math.log(10)
# Past this log B, matplotlib's log scale is close to overflowing.
_LARGEST = 100 * DECADE


def evidence_axis(
    ax: Axes, axis: Axis, low: float, high: float, threshold: float
) -> Callable[[Floats], Any]:
    """Show log B from `low` to `high`, and shade the insensitive band.

    Give the function that places a log B on the axis. That is B itself, unless B is too large for
    a float. The axis then holds its common logarithm, and says so.
    """
    level, name = math.log(threshold), "x" if axis is ax.xaxis else "y"
    fits = max(-low, high) < _LARGEST

    def place(log_bf: Floats) -> Any:
        near = np.clip(log_bf, 2 * low - high, 2 * high - low)
        return np.exp(near) if fits else near / DECADE

    if fits:
        ax.set(**{f"{name}scale": "log"})
        axis.set_major_locator(FixedLocator(_ticks(low, high, threshold)))
        axis.set_major_formatter(FuncFormatter(_odds))
        axis.set_minor_locator(NullLocator())
    ax.set(**{f"{name}lim": place(np.array([low, high]))})
    span, line = (ax.axvspan, ax.axvline) if name == "x" else (ax.axhspan, ax.axhline)
    span(place(-level), place(level), color=look.BAND, linewidth=0, zorder=0)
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
