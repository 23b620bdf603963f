"""B against the number of participants."""

from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from bayesnull._util.arrays import Floats
from bayesnull._util.verdicts import VERDICTS, verdict_codes
from bayesnull.present.plots import look
from bayesnull.present.plots.evidence import band_label, draw_curve


def plot_running(
    n: Floats, log_bf: Floats, threshold: float, crossing: int | None, ax: Axes | None
) -> Axes:
    """Draw the running B. `crossing` is the position where it first passes a threshold."""
    ax = look.prepared(ax)
    at = -1 if crossing is None else crossing
    point = draw_curve(ax, n, log_bf, log_bf, threshold, (n[at], log_bf[at]))
    label = f"No crossing by n = {n[at]:,.0f}"
    if crossing is not None:
        verdict = VERDICTS[verdict_codes(log_bf[at], threshold)]
        point.set_color(look.VERDICT_COLOURS[verdict])
        label = f"First crossing: {verdict} at n = {n[at]:,.0f}"
    ax.set_xlabel("Participants")
    ax.xaxis.set_major_locator(
        MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
    )
    look.add_legend(ax, [point, Patch(color=look.BAND)], [label, band_label(threshold)])
    return ax
