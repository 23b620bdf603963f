"""Rival theories beside the likelihood, and the raw data behind them."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import AutoLocator, LogLocator, NullLocator
from scipy.stats import qmc, t

from bayesnull._util.arrays import Floats
from bayesnull.gallistel import rivals
from bayesnull.gallistel.study import Study
from bayesnull.present import rounding
from bayesnull.present.plots import look
from bayesnull.present.plots.densities import covering_grid, draw_likelihood, window
lazy from bayesnull.gallistel.deviations import Panel

_DOTS = 1000
_MARKERS = "os^D"
# A normal likelihood's 95% region ends where it has fallen to 1/20 of its peak.
_LEVELS = (1 / 20, 1 / 2)


def plot_priors(study: Study, at: int, ax: Axes | None) -> Axes:
    """Draw what each theory predicts for a group's mean, as densities, over its likelihood."""
    ranges, seen, limits = _ranges(study, at)
    means = covering_grid([*ranges, seen], limits)
    priors = np.exp(_log_priors(study, at, means))
    ax = look.prepared(ax, look.height_for(len(priors)))
    # A likelihood has no scale of its own, and as a density it could dwarf the priors or vanish.
    shading = draw_likelihood(ax, means, study.mean(at).log_density(means), priors.max())
    lines = _draw_curves(ax, study, at, means, priors, "Prior density")
    look.add_legend(ax, [shading, *lines], ["Likelihood (rescaled)", *_names(study)])
    return ax


def plot_products(study: Study, at: int, ax: Axes | None) -> Axes:
    """Draw each theory's prior times the likelihood, whose area is its evidence from this group."""
    ranges, seen, _ = _ranges(study, at)
    means = covering_grid([*ranges, seen])
    heights = _log_priors(study, at, means) + study.mean(at).log_density(means)
    visible = means[heights.max(axis=0) > heights.max() - np.log(2000)]
    means = covering_grid([*ranges, seen, (visible[0], visible[-1])], (visible[0], visible[-1]))
    heights = _log_priors(study, at, means) + study.mean(at).log_density(means)
    products = np.exp(heights - heights.max())
    ax = look.prepared(ax, look.height_for(len(products)))
    lines = _draw_curves(ax, study, at, means, products, "Prior × likelihood, relative to peak")
    for line, product in zip(lines, products, strict=True):
        ax.fill_between(means, product, color=line.get_color(), alpha=0.12, linewidth=0)
    alone = [each._replace(predictions={at: each.predictions[at]}) for each in study.theories]
    areas = [study.log_evidence(theory) for theory in alone]
    labels = [
        f"{look.fitted(name, 34, 1)} (area {rounding.bayes_factor(area - areas[0], 1)})"
        for name, area in zip(_names(study), areas, strict=True)
    ]
    look.add_legend(ax, lines, labels)
    return ax


def plot_joint(study: Study, pair: Sequence[int], ax: Axes | None) -> Axes:
    """Draw joint priors as dots, since an exact theory's lies on a line and has no density."""
    ax = look.prepared(ax, look.height_for(len(study.theories)) + 1.2)
    shares = qmc.Halton(3, scramble=False).random(_DOTS + 1)[1:].T
    handles: list[Artist] = [Patch(facecolor="#CFCFCF", edgecolor=look.INK)]
    for number, theory in enumerate(study.theories):
        estimate, se, df = study.mean(theory.control)
        control = t.ppf(shares[0], df, estimate, se)
        x, y = (
            _predicted(theory.predictions[at], control, share)
            for at, share in zip(pair, shares[1:], strict=True)
        )
        colour, marker = look.series_style(number)["color"], _MARKERS[number % len(_MARKERS)]
        ax.scatter(x, y, 5, colour, marker=marker, alpha=0.55, linewidths=0, label=str(theory.name))
        handles.append(Line2D([], [], color=colour, marker=marker, linestyle=""))
    grids, letters = [], min(look.letters_across(ax), 40)
    for at, name, axis in zip(pair, "xy", (ax.xaxis, ax.yaxis), strict=True):
        ranges, seen, limits = _ranges(study, at)
        ax.set(**{f"{name}lim": covering_grid([*ranges, seen], limits)[[0, -1]]})
        axis.set_label_text(look.fitted(f"Mean of {study.name(at)}", letters, 1), **look.PLAIN)
        grids.append(study.mean(at).estimate + study.mean(at).se * np.linspace(-8, 8, 161))
    across, up = (study.mean(at).log_density(grid) for at, grid in zip(pair, grids, strict=True))
    height = np.exp(across - across.max() + (up - up.max())[:, None])
    ax.contourf(*grids, height, [*_LEVELS, 1], colors=["#E2E2E2", "#BDBDBD"], zorder=0)
    ax.contour(*grids, height, _LEVELS, colors=look.INK, linewidths=0.8).set_gid("likelihood")
    look.add_legend(ax, handles, ["Likelihood (1/2 and 1/20 of peak)", *_names(study)])
    return ax


def _predicted(prediction: rivals.Prediction, control: Floats, shares: Floats) -> Floats:
    """Give a group's mean at each control mean, for these quantiles of the prediction."""
    if isinstance(prediction, rivals.Factor):
        lower, upper = prediction.limits()
        if prediction.axis == "log":
            return np.asarray(control * lower * (upper / lower) ** shares)
        return control * (lower + (upper - lower) * shares)
    if prediction.lower == prediction.upper:
        return control + prediction.lower
    ranges = [rivals.extent(prediction, spreads) for spreads in (3, 30, 300, 3000)]
    edges = np.union1d(covering_grid(ranges), np.clip(np.array(prediction.gaps), *ranges[-1]))
    masses = np.exp(prediction.log_density((edges[1:] + edges[:-1]) / 2)) * np.diff(edges)
    return control + np.interp(shares, np.r_[0, masses.cumsum()] / masses.sum(), edges)


def _ranges(
    study: Study, at: int
) -> tuple[list[tuple[float, float]], tuple[float, float], tuple[float, float]]:
    """Give where each theory puts a group's mean, where the data do, and limits for an axis."""
    estimate, se, _ = study.mean(at)
    ranges = [
        rivals.predicted_range(study.mean(theory.control), theory.predictions[at])
        for theory in study.theories
    ]
    seen = estimate - 4 * se, estimate + 4 * se
    return ranges, seen, window([*seen, *(np.clip(estimate, *ends) for ends in ranges)])


def _log_priors(study: Study, at: int, means: Floats) -> Floats:
    return np.array(
        [
            rivals.log_prior(study.mean(each.control), each.predictions[at], means)
            for each in study.theories
        ]
    )


def _names(study: Study) -> list[str]:
    return [str(theory.name) for theory in study.theories]


def _draw_curves(
    ax: Axes, study: Study, at: int, means: Floats, curves: Floats, label: str
) -> list[Line2D]:
    lines = []
    for number, (name, curve) in enumerate(zip(_names(study), curves, strict=True)):
        lines += ax.plot(means, curve, label=name, **look.series_style(number))
    ax.set_xlabel(
        look.fitted(f"Mean of {study.name(at)}", look.letters_across(ax), 1), **look.PLAIN
    )
    ax.set(ylabel=label, ylim=(0, None), xmargin=0)
    return lines


def mark_folds(ax: Axes) -> None:
    """Mark doublings on a log axis of factors, if it spans too few powers of ten to read."""
    if (largest := ax.get_xlim()[1]) < 1e4:
        ax.xaxis.set_major_locator(LogLocator(2) if largest > 4 else AutoLocator())
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_locator(NullLocator())


def plot_panels(panels: Sequence[Panel], ticks: Sequence[str], x: str, y: str) -> Figure:
    """Draw deviations from a baseline, with one panel for each group and the same axes in all."""
    rows = math.ceil(len(panels) / max(5, math.isqrt(len(panels))))
    columns = math.ceil(len(panels) / rows)
    size = max(5.5, 0.8 + 1.7 * columns), max(3.6, 1.0 + 1.7 * rows)
    figure = plt.figure(figsize=size, layout="constrained")
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for number, (ax, panel) in enumerate(zip(grid, panels, strict=False)):
        look.prepared(ax)
        ax.axhspan(-panel.sd, panel.sd, color="#E2E2E2", linewidth=0, gid="baseline SD")
        ax.axhline(0, color=look.INK, linestyle="--", linewidth=0.9)
        ax.plot(
            panel.x, panel.deviations, "o", color=look.BLUE, ms=3.5, alpha=0.7, gid="deviations"
        )
        ax.set_title(look.fitted(panel.name, 20), fontsize="medium", **look.PLAIN)
        ax.margins(x=0.12)
        ax.tick_params(labelbottom=number + columns >= len(panels))
        if ticks:
            names = [look.fitted(tick, 12, 1) for tick in ticks]
            ax.set_xticks(range(len(ticks)), names, rotation=90, **look.PLAIN)
    for ax in grid[len(panels) :]:
        ax.remove()
    figure.supxlabel(look.fitted(x, 50, 1), fontsize="medium", **look.PLAIN)
    figure.supylabel(look.fitted(y, 40), fontsize="medium", **look.PLAIN)
    keys = [Line2D([], [], color=look.INK, linestyle="--", linewidth=0.9), Patch(color="#E2E2E2")]
    labels = ["Baseline mean", "±1 SD of baseline"]
    figure.legend(keys, labels, loc="outside upper right", ncols=2, frameon=False, fontsize="small")
    return figure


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
