"""Roots and peaks of many functions at once. `f(which, x)` evaluates functions `which`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayesnull._util.arrays import Floats

type Functions = Callable[[Any, Floats], Floats]

_MOST_STEPS = 100


def find_roots(
    f: Functions, a: Floats, b: Floats, fa: Floats, fb: Floats, tolerance: float = 1e-9
) -> Floats:
    """Find a root in each bracket, by the method of Chandrupatla (1997)."""
    roots = np.empty(len(a))
    which: Any = np.arange(len(a))
    fraction = np.clip(np.nan_to_num(fa / (fa - fb), nan=0.5), 0.01, 0.99)
    for _ in range(_MOST_STEPS):
        if not len(which):
            break
        x = a + fraction * (b - a)
        fx = f(which, x)
        same_side = (fx > 0) == (fa > 0)
        c, fc = np.where(same_side, a, b), np.where(same_side, fa, fb)
        b, fb = np.where(same_side, b, a), np.where(same_side, fb, fa)
        a, fa = x, fx

        # Inverse quadratic interpolation where the three points allow it, else bisection.
        span, along, rise = b - a, (a - b) / (c - b), (fa - fb) / (fc - fb)
        smooth = (rise * rise < along) & (np.square(1 - rise) < 1 - along)
        step = fa / (fc - fb) * (fc / (fa - fb) + (c - a) / span * fb / (fc - fa))
        fraction = np.where(smooth, step, 0.5)
        move = fraction * span
        roots[which] = np.where(fa == 0, a, a + move)
        going = np.flatnonzero((abs(move) > tolerance) & (fa != 0))
        if len(going) < len(which):
            which, a, b, fa, fb, fraction = (v[going] for v in (which, a, b, fa, fb, fraction))
    return roots


def climb(
    f: Functions, x: Floats, fx: Floats, goal: Floats | None = None, tolerance: float = 1e-7
) -> tuple[Floats, Floats]:
    """Close in on peaks. `x` and `fx` are three points each, with the middle one highest.

    With a `goal`, stop as soon as a peak is known to pass it or to fall short of it.
    """
    place, height = x[1].copy(), fx[1].copy()
    which = np.arange(len(place))
    for _ in range(_MOST_STEPS):
        going = abs(x[2] - x[0]) > tolerance
        if goal is not None:
            short = goal[which] - fx[1]
            going &= (short >= 0) & could_reach(short, fx)
        which, x, fx = which[going], x[:, going], fx[:, going]
        if not len(which):
            break
        five, values = np.empty((2, 5, len(which)))
        five[::2], values[::2] = x, fx
        five[1::2] = (x[1:] + x[:-1]) / 2
        values[1::2] = f(np.tile(which, 2), five[1::2].ravel()).reshape(2, -1)
        around = values[1:4].argmax(axis=0) + np.arange(3)[:, None]
        x, fx = np.take_along_axis(five, around, 0), np.take_along_axis(values, around, 0)
        place[which], height[which] = x[1], fx[1]
    return place, height


def could_reach(short: Floats, fx: Floats) -> Any:
    """Say whether a peak between three points might be `short` above the middle one.

    A concave peak is within one drop of the middle point if the spacing is even. Three drops
    allow for uneven spacing.
    """
    return short < 3 * (fx[1] - np.minimum(fx[0], fx[2]))
