"""The one look that all plots share. It is set on each axes, never on matplotlib's style."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.transforms import offset_copy

from bayesnull.errors import BayesNullError
from bayesnull.present import rounding
from bayesnull.present.finding import Finding
from bayesnull.present.markup import markup_for
from bayesnull.present.sentences import conclusion

# From the colour-blind-safe palette of Okabe and Ito.
BLUE, ORANGE, INK, GREY, BAND = "#0072B2", "#D55E00", "#222222", "#8C8C8C", "#EFEFEF"
VERDICT_COLOURS = {"H1": BLUE, "H0": ORANGE, "insensitive": GREY, None: GREY}
_COLOURS = (BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", INK)
_DASHES = ("-", "--", "-.", ":")
MOST_SERIES = len(_COLOURS) * len(_DASHES)
# Keeps users' text from being read as mathtext or TeX.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
# A legend entry's handle and padding take as much room as this many letters.
_HANDLE = 8


def series_style(number: int) -> dict[str, Any]:
    """Tell lines apart by both colour and dash."""
    colour, dash = _COLOURS[number % len(_COLOURS)], _DASHES[number % len(_DASHES)]
    return {"color": colour, "linestyle": dash, "linewidth": 1.8}


def prepared(ax: Axes | None, height: float = 4.0) -> Axes:
    """Style the caller's axes, or those of a new figure."""
    if ax is None:
        ax = plt.subplots(figsize=(6.4, height), layout="constrained")[1]
    elif not isinstance(ax, Axes):
        raise BayesNullError(
            f"ax must be one matplotlib Axes, not {type(ax).__name__}. "
            "Make it with fig, ax = plt.subplots(), or leave it out."
        )
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def height_for(series: int) -> float:
    """Give a figure height that leaves room for a long legend."""
    return 4.0 + 0.04 * max(series - 3, 0)


def fitted(text: str, width: int, lines: int = 2) -> str:
    """Wrap a label, and cut out its middle if it is still too long."""
    text = markup_for("text").write(t"{text}")
    kept = len(wrapped := textwrap.wrap(text, width)) > lines and width * lines // 2
    while len(wrapped) > lines:
        kept -= 1
        wrapped = textwrap.wrap(f"{text[:kept]}…{text[-kept:]}", width)
    return "\n".join(wrapped)


def notation(text: str) -> str:
    """Set a prior's notation or a region."""
    return markup_for("text").write(t"{text:number}").replace("inf]", "∞]").replace("[-inf", "[-∞")


def letters_across(ax: Axes) -> int:
    """Estimate how many letters of ordinary text fit across the axes."""
    points = ax.bbox.width * 72 / ax.figure.dpi
    return max(int(points / (0.54 * plt.rcParams["font.size"])), 24)


def add_legend(ax: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """Put a legend below the axes, or inside them if the figure would not make room for it."""
    texts = [fitted(label, 34) for label in labels]
    place: dict[str, Any] = {"loc": "best", "framealpha": 0.85, "edgecolor": "none"}
    figure: Any = ax.figure.figure
    if isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine | TightLayoutEngine):
        drop = 3.6 * plt.rcParams["font.size"]
        place = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "bbox_transform": offset_copy(ax.transAxes, figure, y=-drop, units="points"),
            "ncols": _columns(texts, 1.4 * letters_across(ax)),
            "columnspacing": 1.2,
            "frameon": False,
        }
    legend = ax.legend(handles, texts, fontsize="small", **place)
    for text in legend.get_texts():
        text.set(**PLAIN)


def _columns(texts: Sequence[str], room: float) -> int:
    """Find the fewest rows that fit, with columns filled from the top as matplotlib does."""
    widths = [_HANDLE + max(map(len, text.split("\n"))) for text in texts]
    for rows in range(1, len(texts)):
        if sum(max(widths[at : at + rows]) for at in range(0, len(texts), rows)) <= room:
            return math.ceil(len(texts) / rows)
    return 1


def add_title(ax: Axes, finding: Finding) -> None:
    """Say what was found."""
    name = "" if finding.term is None else f"{fitted(finding.term, letters_across(ax), 1)}\n"
    b = rounding.bayes_factor(finding.log_bf, finding.threshold)
    ax.set_title(f"{name}B = {b}: {conclusion(finding)}", loc="left", fontsize="medium", **PLAIN)
