"""Rival theories beside a group's likelihood, and the distributions of raw data."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import check_limit
from bayesnull.present.plots import look
from bayesnull.present.plots.densities import draw_likelihood


def plot_rivals(
    means: Floats,
    log_priors: Mapping[str, Floats],
    log_likelihood: Floats,
    group: str,
    ax: Axes | None,
) -> Axes:
    """Draw what each theory predicts for a group's mean, as densities, over its likelihood."""
    check_limit(len(log_priors), look.MOST_SERIES, "The number of theories", "Plot fewer.")
    ax = look.prepared(ax, look.height_for(len(log_priors)))
    # A likelihood has no scale of its own, and as a density it could dwarf the priors or vanish.
    tallest = np.exp(np.max(list(log_priors.values())))
    handles = [draw_likelihood(ax, means, log_likelihood, tallest)]
    for number, (name, log_density) in enumerate(log_priors.items()):
        handles += ax.plot(means, np.exp(log_density), label=name, **look.series_style(number))
    ax.set_xlabel(look.fitted(f"Mean of {group}", look.letters_across(ax), 1), **look.PLAIN)
    ax.set(ylabel="Prior density", ylim=(0, None), xmargin=0)
    look.add_legend(ax, handles, ["Likelihood (rescaled)", *log_priors])
    return ax


def plot_cumulative(samples: Mapping[str, Floats], outcome: str, ax: Axes | None) -> Axes:
    """Draw each group's empirical cumulative distribution."""
    ax = look.prepared(ax, look.height_for(len(samples)))
    everything = np.concatenate(list(samples.values()))
    margin = 0.04 * (np.ptp(everything) or abs(everything[0]) or 1)
    handles = []
    for number, (name, values) in enumerate(samples.items()):
        steps, counts = np.unique(values, return_counts=True)
        x = np.r_[everything.min() - margin, steps, everything.max() + margin]
        y = np.r_[0, counts.cumsum(), len(values)] / len(values)
        handles += ax.step(x, y, where="post", label=name, **look.series_style(number))
    ax.set_xlabel(look.fitted(outcome, look.letters_across(ax), 1), **look.PLAIN)
    ax.set(ylabel="Cumulative fraction", ylim=(-0.01, 1.03), xmargin=0)
    labels = [f"{name} (n = {len(values):,})" for name, values in samples.items()]
    look.add_legend(ax, handles, labels)
    return ax
