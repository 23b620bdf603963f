"""The values of t at which B crosses a threshold.

B need not rise with t. A two-sided prior gives it a trough, and under a heavy-tailed likelihood
it falls back towards 1 far from the prior. So every crossing is sought.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull.engine.solvers import climb, find_roots
from bayesnull.planning.study import Study

# Distances in t from a landmark. B turns sharply only near one.
_STEPS = np.array([0.75, 1.5, 2.25, 3, 4, 5.5, 8, 12, 20, 40, 100, 400, 3e3, 1e5, 1e8, 1e12])
_OFFSETS = np.concatenate([-_STEPS[::-1], [0], _STEPS])


class Crossings(NamedTuple):
    """Where log B crosses one level, in each of several cases."""

    starts_above: Mask
    """For each case, whether B is above the level at the lowest t."""
    case: Codes
    t: Floats
    direction: Codes
    """1 where B rises through the level, and -1 where it falls."""

    def is_above(self, case: int, t: Floats) -> Mask:
        """Say which results of one case have a B above the level."""
        own = self.case == case
        above = np.full(len(t), self.starts_above[case])
        for crossing in self.t[own]:
            above ^= t > crossing
        return above


def crossings(
    study: Study, n: Codes, se: Floats, span: Floats, levels: Sequence[float]
) -> list[Crossings]:
    """Solve log B = level for each case: an n, an observed SE, and two t between which to look."""

    def log_bf(case: Any, u: Floats) -> Floats:
        return study.log_bf(np.sinh(u) * se[case], se[case], n[case])

    case, t = _grid(study.landmarks[:, None] / se, span)
    u = np.arcsinh(t)
    values = log_bf(case, u)

    def solve(level: float) -> Crossings:
        three = np.flatnonzero(case[:-2] == case[2:]) + np.arange(3)[:, None]
        # B may cross and come back between two points, so follow each turn towards the level.
        side = np.where(values[three[1]] > level, -1, 1)
        nearness = side * (values[three] - level)
        turns = (nearness[1] > nearness[0]) & (nearness[1] >= nearness[2])
        side, three, turning = side[turns], three[:, turns], case[three[1, turns]]
        place, height = climb(
            lambda which, x: side[which] * (log_bf(turning[which], x) - level),
            u[three],
            nearness[:, turns],
            goal=np.zeros(len(side)),
        )
        owner, x = np.append(case, turning), np.append(u, place)
        order = np.lexsort((x, owner))
        owner, x, excess = owner[order], x[order], np.append(values - level, side * height)[order]
        above = excess > 0
        left = np.flatnonzero((above[1:] != above[:-1]) & (owner[1:] == owner[:-1]))
        ends = x[left], x[left + 1], excess[left], excess[left + 1]
        # scipy's find_root would double the time that a plan takes.
        roots = find_roots(lambda which, x: log_bf(owner[left[which]], x) - level, *ends)
        first = np.searchsorted(owner, np.arange(len(se)))
        return Crossings(above[first], owner[left], np.sinh(roots), np.where(above[left], -1, 1))

    with np.errstate(all="ignore"):
        return [solve(level) for level in levels]


def _grid(landmarks: Floats, span: Floats) -> tuple[Codes, Floats]:
    """Lay out each case's values of t in order, two points past each end of its span."""
    points = landmarks[:, None] + _OFFSETS[:, None]
    halfway = np.pad((landmarks[1:] + landmarks[:-1]) / 2, [(1, 1), (0, 0)])
    halfway[0], halfway[-1] = -np.inf, np.inf
    is_nearest = (points > halfway[:-1, None]) & (points <= halfway[1:, None])
    t = np.sort(np.where(is_nearest, points, np.nan).reshape(-1, landmarks.shape[1]), axis=0)
    rank = np.arange(len(t))[:, None]
    kept = (rank >= (t < span[0]).sum(axis=0) - 2) & (rank < (t <= span[1]).sum(axis=0) + 2)
    case, at = np.nonzero((kept & ~np.isnan(t)).T)
    return case, t[at, case]
