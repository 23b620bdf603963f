"""Priors beside the likelihood, and the distributions of raw data."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bayesnull._util.arrays import Floats, Values
from bayesnull.present import rounding
from bayesnull.present.finding import SCALES, Estimate, Finding
from bayesnull.present.plots import look
from bayesnull.priors import Form

_POINTS = 301
# A prior is followed for this many times the span of the data, the null and its own centre.
_REACH = 12


def covering_grid(
    ranges: Iterable[tuple[Values, Values]], limits: Any = (-np.inf, np.inf)
) -> Floats:
    """Give points that cover all ranges, and resolve each one however narrow it is."""
    spans = np.clip(np.array(list(ranges), dtype=float), *limits)
    low, high = spans.min(), spans.max()
    margin = 0.05 * (high - low)
    left, right = np.clip([low - margin, high + margin], *limits)
    starts, stops = spans.T
    # Points just outside each range make the edge of a bounded prior vertical.
    edges = np.clip(np.nextafter(spans, [-np.inf, np.inf]), *limits)
    around = np.clip(np.linspace(2 * starts - stops, 2 * stops - starts, _POINTS), left, right)
    whole, inside = np.linspace(left, right, _POINTS), np.linspace(starts, stops, _POINTS)
    return np.unique([*whole, *inside.flat, *around.flat, *edges.flat])


def window(core: Any) -> tuple[float, float]:
    """Give limits at which to cut a wide prior, so that the `core` points stay legible."""
    reach = _REACH * np.ptp(core)
    return np.min(core) - reach, np.max(core) + reach


def plot_prior_and_likelihood(
    finding: Finding,
    priors: Mapping[str, Form],
    log_likelihood: Callable[[Floats], Floats],
    peaks: Iterable[Sequence[float]],
    limits: tuple[Values, Values],
    ax: Axes | None,
) -> Axes:
    """Draw each curve against the effect, scaled to a peak of 1. The priors are H1, then any H0."""
    ranges = [(0.0, 0.0), *((peak - 4 * width, peak + 4 * width) for peak, width in peaks)]
    core = np.append(np.array(ranges), [_centre(form) for form in priors.values()])
    left, right = window(core)
    limits = np.maximum(limits[0], left), np.minimum(limits[1], right)
    effects = covering_grid([*ranges, *(form.extent(3.5) for form in priors.values())], limits)
    standardized = finding.is_standardized
    null = 0.0 if standardized or np.isnan(finding.null) else finding.null
    ax = look.prepared(ax)
    handles = [draw_likelihood(ax, null + effects, log_likelihood(effects))]
    for number, form in enumerate(priors.values()):
        style = look.series_style(number)
        style["gid"] = ("H1", "H0")[number]
        if form.lower == form.upper:
            handles += ax.plot(
                np.full(2, null + form.lower), [0, 1], marker="o", markevery=[1], **style
            )
        else:
            # One point past each limit takes the line down to the axis, where it ends.
            drawn = (effects >= np.nextafter(form.lower, -np.inf)) & (
                effects <= np.nextafter(form.upper, np.inf)
            )
            heights = _relative(form.log_density(effects[drawn]))
            handles += ax.plot(null + effects[drawn], heights, **style)
    handles.append(ax.axvline(null, color=look.INK, linestyle=":", linewidth=1.2, gid="null"))
    ax.set_xlabel(_axis_label(finding, null))
    ax.set(ylabel="Plausibility, relative to peak", ylim=(0, 1.06), xmargin=0)
    look.add_title(ax, finding)
    marked = f"Null ({rounding.constant(null)})"
    look.add_legend(ax, handles, ["Likelihood", *map(look.notation, priors), marked])
    return ax


def plot_posterior(
    finding: Finding,
    prior: Form,
    log_posterior: Callable[[Floats], Floats],
    estimate: Estimate,
    label: str | None,
    ax: Axes | None,
) -> Axes:
    """Draw the two densities, and shade the posterior's interval."""
    sd, median, lower, upper, level = estimate
    core = lower - 2 * sd, upper + 2 * sd
    left, right = window(np.array([*core, 0.0, _centre(prior)]))
    limits = np.maximum(left, prior.lower), np.minimum(right, prior.upper)
    effects = np.union1d(covering_grid([core, prior.extent(3)], limits), [lower, median, upper])
    null = 0.0 if finding.is_standardized or np.isnan(finding.null) else finding.null
    density, inside = np.exp(log_posterior(effects)), (effects >= lower) & (effects <= upper)
    ax, style = look.prepared(ax), look.series_style(0)
    style["gid"] = "posterior"
    before = np.exp(prior.log_density(effects))
    handles: list[Artist] = [
        *ax.plot(null + effects, before, color=look.GREY, linestyle="--", gid="prior"),
        *ax.plot(null + effects, density, **style),
        ax.fill_between(
            null + effects[inside], density[inside], color=style["color"], alpha=0.2, gid="interval"
        ),
    ]
    ax.axvline(null, color=look.INK, linestyle=":", linewidth=1.2, gid="null")
    ax.set(xlabel=label or _axis_label(finding, null), ylabel="Density, given H1", xmargin=0.02)
    ax.set_ylim(0, 1.06 * np.max(density[np.isfinite(density)]))
    low, middle, high = (rounding.measurement(null + value, sd) for value in (lower, median, upper))
    names = [f"Prior: {finding.notation}", f"Posterior, median {middle}"]
    look.add_legend(
        ax, handles, [*map(look.notation, [*names, f"{level * 100:g}% [{low}, {high}]"])]
    )
    return ax


def _axis_label(finding: Finding, null: float) -> str:
    quantity = "Proportion" if finding.likelihood == "binomial" else "True value"
    quantity = SCALES.get(finding.scale or "", quantity if null else "Effect").replace("*", "")
    quantity = (
        "Cohen's d" if finding.is_standardized else "Difference" if finding.df1 >= 1 else quantity
    )
    return f"{quantity}, root mean square" if finding.df1 > 1 else quantity


def _centre(form: Form) -> Values:
    return np.clip(form.bulk()[0] if form.bulk()[1] < np.inf else 0.0, form.lower, form.upper)


def draw_likelihood(ax: Axes, x: Floats, log_likelihood: Floats, height: float = 1.0) -> Artist:
    """Shade a likelihood, scaled so that its peak has this height."""
    heights = height * _relative(log_likelihood)
    return ax.fill_between(
        x, heights, facecolor="#CFCFCF", edgecolor=look.GREY, linewidth=1, gid="likelihood"
    )


def _relative(log_values: Floats) -> Floats:
    """Scale to a peak of 1. A density that is infinite at an end is scaled by the rest."""
    finite = np.isfinite(log_values)
    if (log_values == np.inf).any():
        top = np.quantile(log_values[finite], 0.98)
    else:
        top = log_values[finite].max()
    return np.exp(np.minimum(log_values - top, 1))
