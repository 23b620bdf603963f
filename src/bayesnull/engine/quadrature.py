"""Adaptive integration of many positive functions at once, in log space.

The range is cut into segments that start at a landmark and run outwards. Each is mapped to
y in (0, 1] by offset = width · (1 / y − 1), which suits light and heavy tails alike, and is
integrated by a Gauss-Lobatto rule. That rule includes both ends of a panel, so a peak can never
hide on a boundary. Panels are split while their Legendre series has not died away.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import legendre

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.progress import blocks

# Takes (rows, anchors, offsets). The point is anchor + offset, kept apart so that a very narrow
# peak far from zero loses no digits. Offsets have nodes down, and panels across.
type LogIntegrand = Callable[[Any, Floats, Floats], Floats]

_ORDER = 48
_TOLERANCE = 1e-9
_PANELS_IN_CACHE = 2000
# numpy takes a maximum sooner against an array than against a number.
_FLOOR = np.full(_PANELS_IN_CACHE, -500.0)
# Past these, rounding noise is being chased.
_MOST_ROUNDS, _MOST_PANELS_A_ROW = 120, 600
# An open end is cut this many spans out, where even two Cauchy tails have nothing left.
_FAR = 1e10
_WIDEST = 1e4
# No segment runs past the reciprocal of this in widths, whose square still fits a float.
_LEAST_Y = 1e-150


def _lobatto() -> tuple[Floats, Floats]:
    """Give (1, node) pairs on [0, 1], and weights for the area and four Legendre coefficients."""
    last = legendre.Legendre.basis(_ORDER - 1)
    nodes = np.concatenate([[-1.0], np.sort(last.deriv().roots().real), [1.0]])
    weights = 1 / (_ORDER * (_ORDER - 1) * last(nodes) ** 2)
    degrees = [0, _ORDER - 13, _ORDER - 12, _ORDER - 3, _ORDER - 2]
    polynomials = legendre.legvander(nodes, _ORDER)[:, degrees] * np.sqrt(2 * np.array(degrees) + 1)
    pairs = np.vander((nodes + 1) / 2, 2, increasing=True)
    return pairs, np.ascontiguousarray(polynomials.T * weights)


_NODES, _WEIGHTS = _lobatto()


def integrate(
    log_f: LogIntegrand,
    anchors: Floats,
    widths: Floats,
    lower: Values,
    upper: Values,
    one_scale: Any = False,
) -> Floats:
    """Give the log of each row's integral from `lower` to `upper`.

    `anchors` and `widths` have landmarks down and rows across. They say where the integrand may
    peak, inside the limits, and on what scale it changes there. `one_scale` marks rows known to
    have no feature much finer or wider than that, for which fewer panels are safe.
    """
    count = anchors.shape[1]
    result = np.full(count, np.nan)
    one_scale = np.broadcast_to(one_scale, count)
    rows, panels = _segments(anchors, widths, lower, upper)
    _estimate(log_f, rows, panels, one_scale)
    for _ in range(_MOST_ROUNDS):
        _, _, start, stop, log_area, error = panels
        top = np.full(count, -np.inf)
        np.maximum.at(top, rows, log_area)
        share = np.exp(log_area - top[rows])
        total = np.bincount(rows, share, count)
        result[rows] = (top + np.log(total))[rows]

        allowed = total * (_TOLERANCE + 1e-14 * abs(top))
        rough = (share * error > allowed[rows]) & (stop - start > 1e-15 * stop)
        rough &= (np.bincount(rows, minlength=count) < _MOST_PANELS_A_ROW)[rows]
        if not np.count_nonzero(rough):
            break
        # A row keeps all its panels until it ends: a first total can be far too large.
        kept = np.bincount(rows[rough], minlength=count).astype(bool)[rows] & ~rough
        new_rows, halves = np.tile(rows[rough], 2), _split(panels[:, rough])
        _estimate(log_f, new_rows, halves, one_scale)
        rows, panels = np.concatenate([rows[kept], new_rows]), np.hstack([panels[:, kept], halves])
    return result


def _segments(anchors: Floats, widths: Floats, lower: Values, upper: Values) -> tuple[Any, Floats]:
    """Lay out the first panels: anchor, signed width, y from and to, log area and error."""
    if len(anchors) > 2:
        # A wide landmark must not step over a narrow one beside it.
        widths = np.min(widths + abs(anchors - anchors[:, None]), axis=1)
    if len(unsorted := np.flatnonzero((anchors[1:] < anchors[:-1]).any(axis=0))):
        order = np.argsort(anchors[:, unsorted], axis=0, kind="stable"), unsorted
        anchors, widths = anchors.copy(), widths.copy()
        anchors[:, unsorted], widths[:, unsorted] = anchors[order], widths[order]
    far = _FAR * (anchors[-1] - anchors[0] + widths.max(axis=0))
    # Panels can be split only so far, so even the widest must resolve its neighbour's tail.
    widths = np.minimum(widths, _WIDEST * (widths[::-1] + (anchors[-1] - anchors[0])))
    gaps = np.diff(anchors, axis=0) / 2
    lengths = np.vstack(
        [np.minimum(anchors[0] - lower, far), gaps, gaps, np.minimum(upper - anchors[-1], far)]
    )
    side, rows = np.nonzero(lengths > 0)
    landmark, length = side % len(anchors), lengths[side, rows]
    width = np.minimum(widths[landmark, rows], 4 * length)
    panels = np.ones((6, len(rows)))
    panels[0] = anchors[landmark, rows]
    panels[1] = np.where(side < len(anchors), -width, width)
    panels[2] = np.maximum(width / (width + length), _LEAST_Y)
    return rows, panels


def _split(panels: Floats) -> Floats:
    """Cut panels in two. Those that span many decades of y are cut by decades."""
    _, _, start, stop, _, _ = panels
    middle = np.maximum(stop * np.minimum(0.5, 4 * stop), np.sqrt(start) * np.sqrt(stop))
    halves = np.tile(panels, 2)
    halves[3, : len(middle)] = halves[2, len(middle) :] = middle
    return halves


def _estimate(log_f: LogIntegrand, rows: Any, panels: Floats, one_scale: Any) -> None:
    """Fill in each panel's log area and relative error."""
    anchor, width, start, stop, log_area, error = panels
    span = stop - start
    sums = np.empty((len(_WEIGHTS), len(rows)))
    for block in blocks(len(rows), _PANELS_IN_CACHE):
        reciprocal = _NODES @ (start[block], span[block])
        offset = np.divide(1, reciprocal, out=reciprocal) - 1
        offset *= width[block]
        values = log_f(rows[block], anchor[block], offset)
        log_area[block] = top = np.maximum(values.max(axis=0), -1e300)
        values -= top
        # The floor spares exp its slow path for underflow.
        np.exp(np.maximum(values, _FLOOR[: len(top)], out=values), out=values)
        values *= np.square(reciprocal, out=reciprocal)
        sums[:, block] = _WEIGHTS @ values
    log_area += np.log(sums[0] * span) + np.log(abs(width))
    earlier, last = abs(sums[1:]).reshape(2, 2, -1).sum(axis=1) / sums[0]
    # The rule is exact to twice the degree seen, so a series that decays has much less error.
    # A faint feature on another scale could hide under that decay.
    decay = last / np.maximum(np.maximum(earlier, last), 1e-300)
    error[:] = last * np.where(one_scale[rows], decay * decay, 0.1)
