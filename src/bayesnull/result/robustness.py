"""B against the size of H1: regions, the largest B and the whole curve."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from bayesnull._util.arrays import Codes, Floats, Values, pick
from bayesnull._util.checks import as_numbers, check_limit, refuse
from bayesnull._util.progress import block_size, by_blocks, each_block
from bayesnull.engine.curves import Curves
from bayesnull.engine.regions import peak, region

MOST_POINTS = 20_000_000
_DEFAULT_POINTS = 99
_REGION_ROWS = 16_384
# A region's end further than this from the rest of the curve, in log size, is left off it.
_NEARBY = np.log(1e3)


class Stretchable(Protocol):
    """Rows whose H1 has a size."""

    @property
    def curves(self) -> Curves:
        """Log B as H1 is stretched."""

    @property
    def log_bf(self) -> Floats:
        """Log B at H1's own size."""

    @property
    def size(self) -> Values:
        """H1's own size."""

    @property
    def threshold(self) -> Values:
        """The B above which the data support H1."""


def regions(analysis: Stretchable, rows: Codes) -> Floats:
    """Give the lower and upper ends of the robustness region of each of `rows`."""

    def ends(part: Codes) -> Floats:
        level = np.log(pick(analysis.threshold, part))
        return _sizes(analysis, part, region(analysis.curves, part, analysis.log_bf[part], level))

    return _pairs(ends, analysis, rows, _REGION_ROWS, "Robustness regions")


def peaks(analysis: Stretchable, rows: Codes) -> Floats:
    """Give the size at which each of `rows` has its largest log B, and that value."""

    def best(part: Codes) -> Floats:
        x, height = peak(analysis.curves, part)
        return np.array([_sizes(analysis, part, x), height])

    return _pairs(best, analysis, rows, _REGION_ROWS // 8, "Largest B")


def _pairs(
    find: Callable[[Codes], Floats], analysis: Stretchable, rows: Codes, most: int, label: str
) -> Floats:
    """Find two numbers for each of `rows` that has a result."""
    pairs = np.full((2, len(rows)), np.nan)

    def fill(block: slice) -> None:
        if len(at := block.start + np.flatnonzero(~np.isnan(analysis.log_bf[rows[block]]))):
            pairs[:, at] = find(rows[at])

    with np.errstate(all="ignore"):
        each_block(fill, len(rows), block_size(len(rows), most), label)
    return pairs


def _sizes(analysis: Stretchable, rows: Codes, x: Floats) -> Floats:
    return np.where(x == np.inf, x, np.exp(x + np.log(pick(analysis.size, rows))))


def sensitivity_curves(analysis: Stretchable, rows: Codes, sizes: Any) -> tuple[Floats, Floats]:
    """Give sizes and log B, with `rows` down and sizes across."""
    own = np.broadcast_to(pick(analysis.size, rows), len(rows))
    refuse(own == 0, own, "The prior's size must be above 0", "Point(0) cannot be stretched.")
    if sizes is not None:
        sizes = np.ravel(as_numbers(sizes, "sizes"))
        fix = "The prior itself sets the direction."
        refuse(~((sizes > 0) & (sizes < np.inf)), sizes, "sizes must be positive and finite", fix)
    points = len(rows) * (_DEFAULT_POINTS + 2 if sizes is None else len(sizes))
    check_limit(points, MOST_POINTS, "The number of points", "Take fewer rows or sizes.")
    with np.errstate(all="ignore"):
        sizes = _default_sizes(analysis, rows, own) if sizes is None else sizes + 0 * own[:, None]
        x, row = np.log(sizes / own[:, None]).ravel(), np.repeat(rows, sizes.shape[1])
        log_bf = by_blocks(lambda at: analysis.curves.at(row[at], x[at]), len(x), "Sensitivity")
    return sizes, log_bf.reshape(sizes.shape)


def _default_sizes(analysis: Stretchable, rows: Codes, own: Floats) -> Floats:
    """Cover the prior's own size, the region's ends, and every turn of the curve."""
    (start, stop), limits, _ = analysis.curves.terrain(rows)
    start, stop = np.minimum(start, -np.log(10)), np.maximum(stop + 1, np.log(10))
    lower, upper = np.log(regions(analysis, rows) / own)
    start = np.where(lower > start - _NEARBY, np.minimum(start, lower - 1), start)
    stop = np.where(upper < stop + _NEARBY, np.maximum(stop, upper + 1), stop)
    start, stop = np.clip(start, *limits), np.clip(stop, *limits)
    grid = own * np.exp(np.linspace(start, stop, _DEFAULT_POINTS))
    best = peaks(analysis, rows)[0]
    best = np.where((best > 0) & (best < np.inf), best, np.sqrt(grid[0] * grid[1]))
    return np.sort(np.vstack([grid, own, best]).T, axis=1)
