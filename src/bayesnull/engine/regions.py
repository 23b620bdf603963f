"""Robustness regions and the largest B, found along the curve of B against the size of H1."""

from typing import Any

import numpy as np

from bayesnull._util.arrays import Codes, Floats, Values
from bayesnull.engine.curves import Curves
from bayesnull.engine.solvers import climb, could_reach, find_roots

# In log size. Turns of the curve are further apart than this, so each one shows in the steps.
_STEP = 0.5
_POINTS_A_ROUND = 128
_PEAK_POINTS = 64


def region(curves: Curves, rows: Any, own: Floats, log_threshold: Values) -> Floats:
    """Give the x below and above 0 where each row's verdict first changes, or ±inf."""
    floor = np.where(own > log_threshold, log_threshold, -log_threshold)
    ceiling = np.where(own < -log_threshold, -log_threshold, log_threshold)
    floor[own < -log_threshold], ceiling[own > log_threshold] = -np.inf, np.inf
    walks = _Walks(curves, rows, own, floor, ceiling)
    return (walks.sign * walks.distances()).reshape(2, -1)


def peak(curves: Curves, rows: Any) -> tuple[Floats, Floats]:
    """Give the x of each row's largest log B, and that value. An end of the curve is ±inf."""
    (start, stop), limits, (small_end, _) = curves.terrain(rows)
    along = np.linspace(0, 1, _PEAK_POINTS)[:, None] + np.zeros(len(rows))
    x = np.clip(_from_paces(start - 2 + along * (stop - start + 4), start, stop), *limits)
    values = _filled(curves.at(np.tile(rows, _PEAK_POINTS), x.ravel()), -np.inf).reshape(x.shape)
    best = values.argmax(axis=0)
    around = np.clip(best + np.arange(-1, 2)[:, None], 0, _PEAK_POINTS - 1)
    place, height = climb(
        lambda which, at: _filled(curves.at(rows[which], at), -np.inf),
        np.take_along_axis(x, around, 0),
        np.take_along_axis(values, around, 0),
    )
    # A curve that only levels off has no peak, whatever rounding makes of its last points.
    first = np.where(np.isnan(small_end), values[0], small_end)
    at_small, at_large = height < first + 1e-8, height < values[-1] + 1e-6
    place = np.where(at_small, -np.inf, np.where(at_large, np.inf, place))
    return place, np.where(at_small, first, height)


def _filled(log_bf: Floats, otherwise: Values) -> Floats:
    """Pass over the sizes at which a gap swallows a bounded prior, so that it has no B."""
    return np.where(np.isnan(log_bf), otherwise, log_bf)


def _from_paces(paces: Floats, start: Values, stop: Values) -> Floats:
    """Map even paces to places: even inside the window, and ever further apart outside it."""
    inside = np.clip(paces, start, stop)
    beyond = paces - inside
    return inside + np.copysign(np.expm1(np.minimum(1.5 * abs(beyond), 20)) / 1.5, beyond)


class _Walks:
    """Walks from each row's own size, one down and one up, until log B leaves its band."""

    def __init__(self, curves: Curves, rows: Any, own: Floats, floor: Floats, ceiling: Floats):
        def paired(down: Values, up: Values) -> Floats:
            both = np.empty((2, len(rows)))
            both[0], both[1] = down, up
            return both.ravel()

        (start, stop), (lowest, highest), ends = curves.terrain(rows)
        self.curves, self.rows, self.sign = curves, np.tile(rows, 2), paired(-1, 1)
        self.own, self.floor, self.ceiling = (paired(v, v) for v in (own, floor, ceiling))
        # From here on, places are distances along the walk. The window is widened to hold the
        # start, so that steps begin small.
        self.edge = np.maximum(paired(-start, stop), 0)
        self.limit, self.back = paired(-lowest, highest), paired(highest, -lowest)
        self.end = paired(*ends)
        # The monotone stretch before the window is crossed in one step.
        self.entry = np.maximum(paired(-stop, start) - 2 * _STEP, 0)
        # Two places around each walk's exit, log B at both, and the level crossed.
        self.exits = np.full((5, len(self.rows)), np.nan)
        self.beyond = np.full(len(self.rows), np.inf)

    def at(self, walks: Any, distance: Floats) -> Floats:
        """Evaluate log B along the walks."""
        log_bf = self.curves.at(self.rows[walks], self.sign[walks] * distance)
        return _filled(log_bf, self.own[walks])

    def distances(self) -> Floats:
        """Give how far each walk gets."""
        self._march()
        walks = np.flatnonzero(~np.isnan(self.exits[0]))
        inner, outer, f_inner, f_outer, level = self.exits[:, walks]
        self.beyond[walks] = find_roots(
            lambda which, distance: self.at(walks[which], distance) - level[which],
            *(inner, outer, f_inner - level, f_outer - level),
        )
        return self.beyond

    def _places(self, walks: Any, paces: Codes) -> Floats:
        places = _from_paces(self.entry[walks] + _STEP * paces[:, None], -np.inf, self.edge[walks])
        return np.minimum(places, self.limit[walks])

    def _march(self) -> None:
        walks = np.arange(len(self.rows))
        # A point behind the start shows a turn that lies within the first step.
        behind = -np.minimum(_STEP, self.back)
        x, f = np.vstack([behind, 0 * behind]), np.vstack([self.at(walks, behind), self.own])
        taken = 0
        while len(walks):
            # Few walks take many steps at a time. The places visited are the same.
            count = min(max(_POINTS_A_ROUND // len(walks), 2), 12)
            ahead = self._places(walks, np.arange(taken + 1, taken + count + 1))
            values = self.at(np.tile(walks, count), ahead.ravel()).reshape(ahead.shape)
            x, f = np.vstack([x[-2:], ahead]), np.vstack([f[-2:], values])
            taken += count
            going = ~(self._record_exits(walks, x, f) | self._finished(walks, x, f))
            walks, x, f = walks[going], x[-2:, going], f[-2:, going]

    def _record_exits(self, walks: Any, x: Floats, f: Floats) -> Any:
        """Bracket the first exit among these steps, and say which walks have one."""
        floor, ceiling = self.floor[walks], self.ceiling[walks]
        leaves = (f[2:] < floor) | (f[2:] > ceiling)
        inner, f_inner, outer, f_outer = x[1:-1].copy(), f[1:-1].copy(), x[2:].copy(), f[2:].copy()

        # Between steps that stay in the band, a turn of the curve may still leave it.
        rises = np.diff(f, axis=0) > 0
        step, walk = np.nonzero(rises[1:] != rises[:-1])
        up = np.where(rises[step, walk], 1.0, -1.0)
        goal = np.where(up > 0, ceiling[walk], -floor[walk])
        three = step + np.arange(3)[:, None]
        heights = up * f[three, walk]
        near = could_reach(goal - heights[1], heights) & (heights[1] <= goal)
        if np.count_nonzero(near):
            step, walk, up, goal = step[near], walk[near], up[near], goal[near]
            place, height = climb(
                lambda which, at: up[which] * self.at(walks[walk[which]], at),
                *(x[three[:, near], walk], heights[:, near], goal),
            )
            passes = (height > goal) & (place > 0)
            step, walk, place = step[passes], walk[passes], place[passes]
            before = step + (place > x[step + 1, walk])
            leaves[step, walk] = True
            inner[step, walk], f_inner[step, walk] = x[before, walk], f[before, walk]
            outer[step, walk], f_outer[step, walk] = place, (up * height)[passes]

        left = leaves.any(axis=0)
        walk = np.flatnonzero(left)
        first = leaves[:, walk].argmax(axis=0), walk
        level = np.where(f_outer[first] > ceiling[walk], ceiling[walk], floor[walk])
        self.exits[:, walks[walk]] = (
            *(inner[first], outer[first], f_inner[first], f_outer[first], level),
        )
        return left

    def _finished(self, walks: Any, x: Floats, f: Floats) -> Any:
        """Say which walks can no longer leave the band, or can go no further."""
        end, floor, limit = self.end[walks], self.floor[walks], self.limit[walks]
        settled = (x[-2] >= self.edge[walks]) & (end >= floor) & (end <= self.ceiling[walks])
        stopped = ~(x[-1] < limit)
        # So wide an H1 makes log B fall in a straight line, which can be followed further.
        falling = np.flatnonzero(stopped & (end < floor) & (end == -np.inf))
        if len(falling):
            last = f[-1, falling]
            slope = self.at(walks[falling], limit[falling] - 1) - last
            self.beyond[walks[falling]] = limit[falling] + (last - floor[falling]) / slope
        return settled | stopped
