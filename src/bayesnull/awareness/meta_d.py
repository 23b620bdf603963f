"""Maximum-likelihood meta-d′ (Maniscalco & Lau 2012) for all subjects at once.

The model gives the chance of being confident for each stimulus and response. It has meta-d′, a
type 1 criterion held at the observed c / d′ times meta-d′, and a confidence criterion on each side
of that. For a fixed meta-d′ the two criteria are separate concave problems, so they are solved
exactly, and only meta-d′ is searched for.
"""

import numpy as np
from scipy.special import log_ndtr, ndtri, ndtri_exp
lazy from scipy.optimize.elementwise import find_minimum

from bayesnull._util.arrays import Codes, Floats, Values
from bayesnull._util.progress import blocks

LIMIT = 5.0
PADDING = 0.25

_SIZES = np.linspace(0, LIMIT, 11)
_NEWTON_STEPS = 50
_SIGNS = np.array([-1.0, 1.0])


def meta_d_prime(counts: Codes) -> Floats:
    """Fit each subject. Axes: subject, stimulus, response, (guess, confident).

    A table with an empty cell gets `PADDING` added to all eight. The result is NaN where
    d′ is zero, since c / d′ is then undefined.
    """
    padded = counts + PADDING * (counts == 0).any(axis=(1, 2, 3), keepdims=True)
    responses = padded.sum(axis=-1)
    z = ndtri(responses[..., 1] / responses.sum(axis=-1))
    d_prime = z[:, 1] - z[:, 0]
    defined = np.flatnonzero(np.abs(d_prime) > 1e-12)
    result = np.full(len(counts), np.nan)
    for block in blocks(len(defined), 2_000, "meta-d′"):
        rows = defined[block]
        result[rows] = _fit(padded[rows], -z[rows].mean(axis=1) / d_prime[rows])
    return result


def _fit(counts: Floats, relative_criterion: Floats) -> Floats:
    # Subjects go last, so that sums over the short axes add whole arrays.
    guesses, confident = np.ascontiguousarray(counts.transpose(3, 1, 2, 0))
    # How far each stimulus' mean lies into each response's side, per unit of meta-d′.
    reach = (_SIGNS[:, None, None] / 2 - relative_criterion) * _SIGNS[:, None]

    def cost(size: Floats, sign: Floats, subject: Codes) -> Floats:
        # `take` keeps subjects last in memory too, which indexing would not.
        own = (values.take(subject, axis=-1) for values in (reach, guesses, confident))
        return -_best_log_likelihood(sign * _reflected(size), *own)

    # A strong response bias can give the profile two peaks, so refine each side of zero.
    sides = np.outer(_SIGNS, _SIZES)
    heights = [[_best_log_likelihood(x, reach, guesses, confident) for x in side] for side in sides]
    best, step = _SIZES[np.argmax(heights, axis=1)], _SIZES[1]
    found = find_minimum(
        cost,
        (best - step, best, best + step),
        args=(_SIGNS[:, None], np.arange(len(counts))),
        tolerances={"xatol": 2e-7, "xrtol": 0},
    )
    # A profile that is flat to rounding gives no bracket, and its grid point is as good as any.
    negative, positive = _reflected(np.where(found.success, found.x, best))
    left, right = np.where(found.success, -found.f_x, np.max(heights, axis=1))
    return np.where(left > right, -negative, positive)


def _reflected(size: Floats) -> Floats:
    """Mirror sizes at 0 and `LIMIT`, so that a peak at either end can be bracketed."""
    return LIMIT - abs(LIMIT - abs(size))


def _best_log_likelihood(
    meta_d: Values, reach: Floats, guesses: Floats, confident: Floats
) -> Floats:
    """Maximise over each response's gap between its confidence and type 1 criteria.

    Axes: stimulus, response, subject. P(confident) is Φ(depth − gap) / Φ(depth).
    """
    depth = meta_d * reach
    log_response = log_ndtr(depth)
    trials = guesses + confident
    # The gap that fits one stimulus exactly; the best for both lies between the two.
    exact = depth - ndtri_exp(np.log(confident / trials) + log_response)
    low, high = exact.min(axis=0), exact.max(axis=0)
    gap = (exact * trials).sum(axis=0) / trials.sum(axis=0)
    for _ in range(_NEWTON_STEPS):
        x = depth - gap
        log_tail = log_ndtr(x)
        log_p = log_tail - log_response
        q = -np.expm1(log_p)
        hazard = np.exp(-x * x / 2 - log_tail) / np.sqrt(2 * np.pi)
        excess = guesses / q - trials
        slope = (hazard * excess).sum(axis=0)
        bend = (hazard * (hazard * guesses * (1 - q) / q**2 - (x + hazard) * excess)).sum(axis=0)
        step = slope / bend
        if np.max(step * slope) < 1e-10:
            break
        low, high = np.where(slope > 0, gap, low), np.where(slope > 0, high, gap)
        gap = np.where((gap + step >= low) & (gap + step <= high), gap + step, (low + high) / 2)
    # The last term is what one more Newton step would gain.
    return ((confident * log_p + guesses * np.log(q)).sum(axis=0) + step * slope / 2).sum(axis=0)
