"""The one look that all plots share. It is set on each axes, never on matplotlib's style."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator
from matplotlib.transforms import offset_copy

from bayesnull.errors.checks import Floats
from bayesnull.present import rounding
from bayesnull.present.finding import Finding
from bayesnull.present.markup import markup_for
from bayesnull.present.sentences import conclusion

# From the colour-blind-safe palette of Okabe and Ito.
BLUE, ORANGE, INK, GREY, BAND = "#0072B2", "#D55E00", "#222222", "#8C8C8C", "#EFEFEF"
VERDICT_COLOURS = {"H1": BLUE, "H0": ORANGE, "insensitive": GREY, None: GREY}
_COLOURS = (BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", INK)
_DASHES = ("-", "--", "-.", ":")
# Keeps users' text from being read as mathtext or TeX.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}


def series_style(number: int) -> dict[str, Any]:
    """Tell lines apart by both colour and dash."""
    colour, dash = _COLOURS[number % len(_COLOURS)], _DASHES[number % len(_DASHES)]
    return {"color": colour, "linestyle": dash, "linewidth": 1.8}


def prepared(ax: Axes | None, height: float = 4.0) -> Axes:
    """Style the caller's axes, or those of a new figure."""
    if ax is None:
        ax = plt.subplots(figsize=(6.4, height), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def fitted(text: str, width: int, lines: int = 2) -> str:
    """Wrap a label, and cut out its middle if it is still too long."""
    text = markup_for("text").escape(text)
    if len(text) > (room := (width - 4) * lines):
        text = f"{text[: room // 2]}…{text[-(room // 2) :]}"
    return textwrap.fill(text, width)


def add_legend(ax: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """Put a legend below the axes, where it hides no data."""
    below = offset_copy(ax.transAxes, ax.get_figure(), y=-36, units="points")  # type: ignore[arg-type]
    texts = [fitted(label, 34) for label in labels]
    legend = ax.legend(
        handles,
        # Some versions of matplotlib drop a label that starts with an underscore.
        [""] * len(texts),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=below,
        ncols=3 if max(map(len, texts)) < 24 else 2,
        frameon=False,
        fontsize="small",
    )
    for artist, text in zip(legend.get_texts(), texts, strict=True):
        artist.set(text=text, **PLAIN)


def add_title(ax: Axes, finding: Finding) -> None:
    """Say what was found."""
    name = "" if finding.term is None else f"{fitted(finding.term, 60, 1)}\n"
    b = rounding.bayes_factor(finding.log_bf, finding.threshold)
    ax.set_title(f"{name}B = {b}: {conclusion(finding)}", loc="left", fontsize="medium", **PLAIN)


def evidence_axis(
    ax: Axes, axis: Axis, log_bf: Floats, threshold: float, floor: float = -12, ceiling: float = 12
) -> tuple[float, float]:
    """Make one axis a log scale of B, shading the insensitive band. Give its range in log B.

    `floor` and `ceiling` are the most decades shown, so that one huge B leaves the rest legible.
    """
    level, decade = math.log(threshold), math.log(10)
    low = min(max(np.nanmin(log_bf, initial=0), floor * decade), -level)
    high = max(min(np.nanmax(log_bf, initial=0), ceiling * decade), level)
    margin = 0.12 * (high - low)
    low, high, name = low - margin, high + margin, "x" if axis is ax.xaxis else "y"
    ax.set(**{f"{name}scale": "log"})
    ax.set(**{f"{name}lim": np.exp([low, high])})
    span, line = (ax.axvspan, ax.axvline) if name == "x" else (ax.axhspan, ax.axhline)
    span(1 / threshold, threshold, color=BAND, linewidth=0, zorder=0)
    line(1, color=INK, linewidth=0.6, zorder=1)

    gap = (high - low) / 11
    stride = math.ceil(gap / decade)
    powers = range(math.ceil(low / decade / stride), math.floor(high / decade / stride) + 1)
    ticks = [10.0 ** (stride * power) for power in powers]
    if level > 0.7 * gap:
        ticks = [tick for tick in ticks if abs(abs(math.log(tick)) - level) > 0.7 * gap]
        ticks += [1 / threshold, threshold]
    axis.set_major_locator(FixedLocator(sorted(ticks)))
    axis.set_major_formatter(FuncFormatter(_odds))
    axis.set_minor_locator(NullLocator())
    axis.set_label_text("Bayes factor, H1 over H0")
    return low, high


def _odds(b: float, _: object) -> str:
    if abs(decades := math.log10(b)) > 3.5:
        return f"$10^{{{round(decades)}}}$"
    return f"{b:g}" if b >= 1 else f"1/{1 / b:g}"
