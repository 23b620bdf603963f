"""Maximum-likelihood meta-d′ (Maniscalco & Lau 2012) for all subjects at once.

The model gives the chance of being confident for each stimulus and response. It has meta-d′, a
type 1 criterion held at the observed c / d′ times meta-d′, and a confidence criterion on each side
of that. For a fixed meta-d′ the two criteria are separate concave problems, so they are solved
exactly, and only meta-d′ is searched for.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import log_ndtr, ndtri, ndtri_exp

from bayesnull._util.arrays import Codes, Floats
from bayesnull._util.progress import blocks

LIMIT = 5.0
PADDING = 0.25

_GRID = np.linspace(-LIMIT, LIMIT, 21)
_GOLDEN = (np.sqrt(5) - 1) / 2
_GOLDEN_STEPS = 30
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

    def profile(meta_d: Floats) -> Floats:
        return _best_log_likelihood(meta_d * reach, guesses, confident)

    # A strong response bias can give the profile two peaks, so refine each side of zero.
    heights = np.array([profile(value) for value in _GRID])
    peaks = []
    for side in (_GRID <= 0, _GRID >= 0):
        best = _GRID[side][heights[side].argmax(axis=0)]
        step = _GRID[1] - _GRID[0]
        ends = np.clip([best - step, best + step], _GRID[side][0], _GRID[side][-1])
        peaks.append(_golden_section(profile, *ends))
    (negative, left), (positive, right) = peaks
    return np.where(left > right, negative, positive)


def _best_log_likelihood(depth: Floats, guesses: Floats, confident: Floats) -> Floats:
    """Maximise over each response's gap between its confidence and type 1 criteria.

    Axes: stimulus, response, subject. P(confident) is Φ(depth − gap) / Φ(depth).
    """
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


def _golden_section(
    height: Callable[[Floats], Floats], low: Floats, high: Floats
) -> tuple[Floats, Floats]:
    """Give the place and height of the peak in each interval."""
    best = low + _GOLDEN * (high - low)
    top = height(best)
    near, far = high, low
    for _ in range(_GOLDEN_STEPS):
        probe = best + (1 - _GOLDEN) * (far - best)
        found = height(probe)
        better = found > top
        near, far = np.where(better, best, probe), np.where(better, far, near)
        best, top = np.where(better, probe, best), np.where(better, found, top)
    return best, top
